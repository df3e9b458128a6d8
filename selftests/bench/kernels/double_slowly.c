// SPDX-License-Identifier: GPL-2.0
/* Add each tile to itself, and spend as long on it as tt-metal's op-to-op benchmark does. */
#include <tt/kernel.h>

#define NUM_NOPS	2000

TT_INLINE void idle(void)
{
#pragma GCC unroll 16
	for (u32 i = 0; i < NUM_NOPS; i++)
		tensix_push(TENSIX_NOP);
}

void kernel_main(void)
{
	for (u32 left = get_arg_val(1); left; left--) {
		cb_wait_front(0, 1);
		tile_regs_acquire();
		add_tiles(0, 0, 0, 0, 0);
		MATH(idle());
		tile_regs_commit();
		cb_pop_front(0, 1);

		cb_reserve_back(16, 1);
		tile_regs_wait();
		pack_tile(0, 16);
		tile_regs_release();
		cb_push_back(16, 1);
	}
}
