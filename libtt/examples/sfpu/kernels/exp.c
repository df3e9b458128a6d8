// SPDX-License-Identifier: MIT
/* Take the exponential of each tile, on the vector unit. */
#include <tt/kernel.h>

void kernel_main(void)
{
	uint32_t count = get_arg_val(1);

	init_sfpu(0, 16);
	for (uint32_t i = 0; i < count; i++) {
		cb_wait_front(0, 1);
		tile_regs_acquire();
		copy_tile(0, 0, 0);
		exp_tile(0);
		tile_regs_commit();
		cb_pop_front(0, 1);

		cb_reserve_back(16, 1);
		tile_regs_wait();
		pack_tile(0, 16);
		tile_regs_release();
		cb_push_back(16, 1);
	}
}
