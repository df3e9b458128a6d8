// SPDX-License-Identifier: MIT
/* Receiver: sum a layer's blocks in Dst. An output larger than Dst takes several passes. */
#include "common.h"

/* Make @columns tiles of a row of the output. The last pass gives the blocks back. */
static void multiply_pass(const struct layer_args *args, u32 row, u32 column, u32 columns,
			  bool last)
{
	u32 tiles = share_tiles(args), a = row * args->blocks * args->block_depth;

	tile_regs_acquire();
	for (u32 block = 0; block < args->blocks; block++) {
		u32 b = last ? 0 : block * tiles;

		cb_wait_front(CB_WEIGHTS, b + tiles);
		for (u32 k = 0; k < args->block_depth; k++, b += args->columns)
			matmul_block(CB_ACTIVATIONS, CB_WEIGHTS, a++, b + column, 0, false, columns,
				     1, 1);
		if (last) {
			cb_pop_front(CB_WEIGHTS, tiles);
			cb_wait_front(CB_TOKENS, 1);
			cb_pop_front(CB_TOKENS, 1);
		}
	}
	tile_regs_commit();
	cb_reserve_back(CB_OUT, columns);
	tile_regs_wait();
	pack_tile_block(0, CB_OUT, columns);
	tile_regs_release();
	cb_push_back(CB_OUT, columns);
}

void kernel_main(void)
{
	const struct layer_args *args = common_args();
	u32 activations = get_num_pages(CB_ACTIVATIONS);

	for (u32 layer = 0; layer < args->layers; layer++) {
		DeviceZoneScopedN("multiply layer");

		cb_wait_front(CB_ACTIVATIONS, activations);
		cb_wait_front(CB_WEIGHTS, 1);
		align_local_cbs_to_remote_cb(CB_REMOTE, CB_WEIGHTS);
		for (u32 row = 0; row < args->rows; row++) {
			for (u32 column = 0; column < args->columns; column += DST_TILES) {
				u32 left = args->columns - column;

				multiply_pass(args, row, column,
					      left < DST_TILES ? left : DST_TILES,
					      row + 1 == args->rows && left <= DST_TILES);
			}
		}
		cb_pop_front(CB_ACTIVATIONS, activations);
	}
}
