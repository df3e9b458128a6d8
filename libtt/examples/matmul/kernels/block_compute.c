// SPDX-License-Identifier: MIT
#include "common.h"

/* Make a unit from blocks that begin @b pages into CB_B. Return the pages of A that it left. */
static u32 multiply_unit(const struct matmul_args *args, u32 b)
{
	u32 block_depth = args->block_depth, block = UNIT * block_depth, a = 0;

	tile_regs_acquire();
	for (u32 k = 0; k < args->k; k += block_depth) {
		u32 end = UNIT * min(block_depth, args->k - k);

		cb_wait_front(CB_A, a + block);
		cb_wait_front(CB_B, b + a + block);
		for (u32 step = a; step < a + end; step += UNIT)
			matmul_block(CB_A, CB_B, step, b + step, 0, false, UNIT, UNIT, 1);
		if (args->keep) {
			a += block;
		} else {
			cb_pop_front(CB_A, block);
			cb_pop_front(CB_B, block);
		}
	}
	tile_regs_commit();
	cb_reserve_back(CB_C, UNIT_TILES);
	tile_regs_wait();
	pack_tile_block(0, CB_C, UNIT_TILES);
	tile_regs_release();
	cb_push_back(CB_C, UNIT_TILES);
	return a;
}

void kernel_main(void)
{
	const struct matmul_args *args = common_args();

	DeviceZoneScopedN("multiply");
	for (u32 strip = 0; strip < args->unit_columns; strip += args->strip) {
		u32 units = min(args->strip, args->unit_columns - strip), kept = 0;

		for (u32 row = 0; row < args->unit_rows; row++) {
			for (u32 unit = 0; unit < units; unit++)
				kept = multiply_unit(args, unit * kept);
			cb_pop_front(CB_A, kept);
		}
		cb_pop_front(CB_B, units * kept);
	}
}
