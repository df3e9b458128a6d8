// SPDX-License-Identifier: MIT
/* Sender: give each receiver its columns of every block. It shares NoC 0 with the other core. */
#include "common.h"

void kernel_main(void)
{
	const struct layer_args *args = common_args();
	u32 tiles = share_tiles(args) * args->receivers, tile_size = get_tile_size(CB_STAGE);

	for (u32 layer = 0; layer < args->layers; layer++) {
		DeviceZoneScopedN("send layer");

		resize_remote_sender_cb_interface(CB_REMOTE, share_tiles(args) * tile_size);
		for (u32 block = 0; block < args->blocks; block++) {
			cb_wait_front(CB_STAGE, tiles);
			remote_cb_reserve_back(CB_REMOTE, 1);
			remote_cb_push_back_and_write_pages(CB_REMOTE, get_read_ptr(CB_STAGE), 1,
							    args->block_depth, args->columns,
							    tile_size);
			cb_pop_front(CB_STAGE, tiles);
		}
	}
	remote_cb_sender_barrier(CB_REMOTE);
	update_remote_cb_config_in_l1(CB_REMOTE);
	noc_async_atomic_barrier();
}
