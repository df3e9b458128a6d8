// SPDX-License-Identifier: MIT
/* Receiver: show compute each block where it landed, and return it once compute is done. */
#include "common.h"

void kernel_main(void)
{
	const struct layer_args *args = common_args();
	u32 tiles = share_tiles(args);

	for (u32 layer = 0; layer < args->layers; layer++) {
		DeviceZoneScopedN("receive layer");

		resize_remote_receiver_cb_interface(CB_REMOTE, tiles * get_tile_size(CB_WEIGHTS));
		align_local_cbs_to_remote_cb(CB_REMOTE, CB_WEIGHTS);
		for (u32 block = 1; block <= args->blocks; block++) {
			remote_cb_wait_front(CB_REMOTE, block);
			cb_reserve_back(CB_TOKENS, 1);
			cb_push_back(CB_TOKENS, 1);
			cb_reserve_back(CB_WEIGHTS, tiles);
			cb_push_back(CB_WEIGHTS, tiles);
		}
		for (u32 block = 1; block <= args->blocks; block++) {
			cb_reserve_back(CB_TOKENS, block);
			remote_cb_pop_front(CB_REMOTE, 1);
		}
	}
	update_remote_cb_config_in_l1(CB_REMOTE);
	noc_async_atomic_barrier();
}
