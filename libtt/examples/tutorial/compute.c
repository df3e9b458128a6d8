// SPDX-License-Identifier: MIT
#include <tt/kernel.h>

void kernel_main(void)
{
	struct tt_range mine = get_tile_share(get_common_arg_val(0), get_common_arg_val(1));

	for (uint32_t i = 0; i < mine.count; i++) {
		DeviceZoneScopedN("one tile");

		cb_wait_front(0, 1);
		tile_regs_acquire();
		copy_tile(0, 0, 0);
		gelu_tile(0);
		tile_regs_commit();
		cb_pop_front(0, 1);

		cb_reserve_back(16, 1);
		tile_regs_wait();
		pack_tile(0, 16);
		tile_regs_release();
		cb_push_back(16, 1);
	}
}
