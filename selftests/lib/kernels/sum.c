// SPDX-License-Identifier: GPL-2.0
/*
 * All five cores in a pipeline: add the value, a bf16 number, to itself, and log how many results
 * are right. A core that is told to hang does so half way, while the others hold what they hold.
 */
#include <tt/kernel.h>

#include "../rig_args.h"

#define TILE_WORDS	512
#define BF16_DOUBLING	0x80

static void maybe_hang(const struct rig_args *args, u32 round)
{
	if (round == 1 && args->hang_mask & 1 << TT_CORE) {
		for (;;)
			;
	}
}

#if TT_CORE == 1
static void run_round(const struct rig_args *args, u32 round)
{
	volatile u32 *words;

	cb_reserve_back(0, 1);
	words = (void *)get_write_ptr(0);
	for (u32 i = 0; !round && i < TILE_WORDS; i++)
		words[i] = args->value * 0x10001;
	maybe_hang(args, round);
	cb_push_back(0, 1);
}
#elif TT_CORE == 0
static void run_round(const struct rig_args *args, u32 round)
{
	struct TensorAccessor log = TensorAccessor((u32)args->log);
	volatile struct rig_entry *entry = (void *)get_write_ptr(1);
	volatile u32 *words;
	u32 right = 0;

	cb_wait_front(16, 1);
	maybe_hang(args, round);
	if (round == RIG_SUM_ROUNDS - 1) {
		words = (void *)get_read_ptr(16);
		for (u32 i = 0; i < TILE_WORDS; i++)
			right += words[i] == (args->value + BF16_DOUBLING) * 0x10001 ? 2 : 0;
		entry->value = right;
		noc_async_write_page(args->entry + get_tile_index(), &log, (u32)entry);
		noc_async_write_barrier();
	}
	cb_pop_front(16, 1);
}
#else
static void run_round(const struct rig_args *args, u32 round)
{
	cb_wait_front(0, 1);
	tile_regs_acquire();
	MATH(maybe_hang(args, round));
	add_tiles(0, 0, 0, 0, 0);
	UNPACK(maybe_hang(args, round));
	tile_regs_commit();
	cb_pop_front(0, 1);

	cb_reserve_back(16, 1);
	tile_regs_wait();
	pack_tile(0, 16);
	PACK(maybe_hang(args, round));
	tile_regs_release();
	cb_push_back(16, 1);
}
#endif

void kernel_main(void)
{
	for (u32 round = 0; round < RIG_SUM_ROUNDS; round++)
		run_round((const void *)get_common_arg_addr(0), round);
}
