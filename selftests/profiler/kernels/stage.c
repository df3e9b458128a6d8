// SPDX-License-Identifier: GPL-2.0
/* A pipeline through circular buffers 0 and 16. Each stage is told its cycles for a tile. */
#include <tt/kernel.h>

static inline void spend(u32 cycles)
{
	for (u64 end = tile_clock() + cycles; tile_clock() < end;)
		;
}

void kernel_main(void)
{
	for (u32 i = 0; i < get_common_arg_val(0); i++) {
#if TT_CORE == 1
		cb_reserve_back(0, 2);
		spend(get_common_arg_val(1));
		cb_push_back(0, 2);
#elif TT_CORE == 0
		cb_wait_front(16, 1);
		spend(get_common_arg_val(1));
		cb_pop_front(16, 1);
#else
		cb_wait_front(0, 2);
		tile_regs_acquire();
		for (u32 cycles = 0; cycles <= get_common_arg_val(1); cycles += 64)
			matmul_tiles(0, 0, 0, 1, 0);
		/* This keeps only the math core busy, while the other two run ahead. */
		if (get_common_arg_val(2))
			gelu_tile(0);
		tile_regs_commit();
		cb_pop_front(0, 2);

		cb_reserve_back(16, 1);
		tile_regs_wait();
		pack_tile(0, 16);
		tile_regs_release();
		cb_push_back(16, 1);
#endif
	}
}
