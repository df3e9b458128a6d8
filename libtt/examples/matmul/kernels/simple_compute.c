// SPDX-License-Identifier: MIT
#include "common.h"

void kernel_main(void)
{
	u32 depth = common_args()->k;

	DeviceZoneScopedN("multiply");
	mm_init(CB_A, CB_B, CB_C);
	for (u32 count = own_run(common_args()).count; count; count--) {
		tile_regs_acquire();
		for (u32 k = 0; k < depth; k++) {
			cb_wait_front(CB_A, 1);
			cb_wait_front(CB_B, 1);
			matmul_tiles(CB_A, CB_B, 0, 0, 0);
			cb_pop_front(CB_A, 1);
			cb_pop_front(CB_B, 1);
		}
		tile_regs_commit();
		cb_reserve_back(CB_C, 1);
		tile_regs_wait();
		pack_tile(0, CB_C);
		tile_regs_release();
		cb_push_back(CB_C, 1);
	}
}
