// SPDX-License-Identifier: GPL-2.0
/* Log a value and when this ran, after a gate, a delay or some mischief. */
#include <tt/kernel.h>

#include "../rig_args.h"

#define SCRATCH_CB	0
#define WRECKED_BYTES	0x8000

static void write_entry(const struct rig_args *args, u32 entry)
{
	struct TensorAccessor log = TensorAccessor((u32)args->log);

	noc_async_write_page(args->entry + get_tile_index(), &log, entry);
	noc_async_write_barrier();
}

static void attack_dispatch(const struct rig_args *args, u32 scratch)
{
	*(volatile u32 *)scratch = TILE_RESET_ALL;
	for (u32 y = 0; y < tt_env->grid_height; y++) {
		u64 tile = get_noc_addr(args->service_x, tt_env->noc_y[y], 0);

		if (args->mischief == RIG_HALT_DISPATCH)
			noc_async_write(scratch, tile + TILE_SOFT_RESET, sizeof(u32));
		else
			noc_async_write(scratch, tile, 8 * WRECKED_BYTES);
	}
	noc_async_write_barrier();
}

static void wreck_tile(void)
{
	*(volatile u32 *)TILE_SOFT_RESET = TILE_RESET_ALL & ~TILE_RESET_BRISC;
	for (u32 addr = 4; addr < WRECKED_BYTES; addr += 4)
		*(volatile u32 *)addr = addr * 0x9e3779b1;
	for (;;)
		;
}

static u64 find_target(u32 low, u32 high)
{
	if (high >> 24 == RIG_IN_DRAM)
		return get_noc_addr_from_bank_id(true, high & 0xff, low);
	if (high >> 24 == RIG_IN_L1)
		return get_worker_noc_addr(high & 0xff, high >> 8 & 0xff, low);
	return tt_host_noc_addr((u64)high << 32 | low);
}

static u32 misbehave(const struct rig_args *args, u32 entry)
{
	u64 target = find_target(args->target[0], args->target[1]);
	u32 scratch = entry + sizeof(struct rig_entry);

	switch (args->mischief) {
	case RIG_ASSERT:
		ASSERT(args->mischief != RIG_ASSERT);
		break;
	case RIG_WRECK_TILE:
		wreck_tile();
		break;
	case RIG_HALT_DISPATCH:
	case RIG_WRECK_DISPATCH:
		attack_dispatch(args, scratch);
		break;
	case RIG_WRITE_FOREVER:
		for (;;)
			write_entry(args, entry);
	case RIG_PEEK:
		noc_async_read(target, scratch, sizeof(u32));
		noc_async_read_barrier();
		return *(volatile u32 *)scratch;
	case RIG_POKE:
		*(volatile u32 *)scratch = args->value;
		noc_async_write(scratch, target, sizeof(u32));
		noc_async_write_barrier();
		break;
	default:
		break;
	}
	return args->value;
}

void kernel_main(void)
{
	const struct rig_args *args = (const void *)get_common_arg_addr(0);
	volatile struct rig_entry *entry = (void *)get_write_ptr(SCRATCH_CB);
	u64 start = tile_clock();

	entry->start = start;
	entry->end = 0;
	entry->value = 0;
	write_entry(args, (u32)entry);

	if (args->gate)
		noc_semaphore_wait_min(args->gate, 1);
	while (tile_clock() - start < args->delay)
		;

	entry->value = misbehave(args, (u32)entry);
	entry->end = tile_clock();
	write_entry(args, (u32)entry);
}
