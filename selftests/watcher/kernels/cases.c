// SPDX-License-Identifier: GPL-2.0
/* Ways to hang, for each core. Tests find a line by its comment. */
#include <tt/kernel.h>
#if TT_CORE >= 2
#include <tt/compute.h>
#endif

#include "cases.h"
#include "limit.h"

static inline void push(u32 cb, u32 pages)
{
	while (pages--) {
		cb_reserve_back(cb, 1); /* push */
		cb_push_back(cb, 1);
	}
}

static inline void pop(u32 cb, u32 pages)
{
	while (pages--) {
		cb_wait_front(cb, 1); /* pop */
		cb_pop_front(cb, 1);
	}
}

#if TT_CORE == 0
static void scribble(u32 seed)
{
	static const u32 addresses[] = { 0, 3, 31, 32, 0x17fffc, 0x180000, 0xffb00000, 0xffb20204,
					 0xffb20ff0, 0xffb90204, 0xfffffffc };
	volatile struct tt_watch *watch = tt_env->watch;

	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		seed = seed * 1664525 + 1013904223;
		watch[core].pc = seed;
		watch[core].waypoint = seed | 0x1b;
		watch[core].pushed = seed >> 27;
		watch[core].wait = (seed >> 8) % 11;
		watch[core].wait_on = addresses[(seed >> 16) % (sizeof(addresses) / 4)];
		watch[core].detail[0] = watch[core].wait_on;
		watch[core].fault = TT_CORE_FAULT_ASSERT;
		watch[core].state = core == TT_TRISC2 ? seed >> 24 & 7 : TT_CORE_RUNNING;
	}
}

/* Each side looks the same whenever it waits. */
static void rally(u32 tile, u32 row)
{
	u32 semaphore = get_semaphore(0);

	for (u32 serves = tile == 1;; serves = true) {
		if (serves)
			noc_semaphore_inc(get_worker_noc_addr(3 - tile, row, semaphore), 1);
		noc_semaphore_wait(semaphore, 1);
		noc_semaphore_set(semaphore, 0);
	}
}

/* The launch is on the first three tiles of @row. */
static void feed_from_afar(u32 tile, u32 row)
{
	u64 count = get_worker_noc_addr(0, row, STREAM_REG(CB_IN, STREAM_RECEIVED));

	if (!tile) {
		pop(CB_IN, ~0U);
	} else if (row > 1) {
		rally(tile, row);
	} else if (tile == 1) {
		noc_inline_dw_write(count, 1);
		noc_async_write_barrier();
		while (!*(volatile u32 *)get_semaphore(0))
			;
		noc_inline_dw_write(count, 2);
	}
}

static void run(enum which which, u32 number)
{
	u32 tile = get_tile_index(), page = get_write_ptr(CB_IN);

	switch (which) {
	case MIXED_WAITS:
		noc_semaphore_set(get_semaphore(1), 4);
		WAYPOINT("SEMA");
		noc_semaphore_wait_min(get_semaphore(1), 9); /* mixed semaphore */
		break;
	case ONE_RETURNS_EARLY:
		if (tile != number)
			noc_semaphore_wait(get_semaphore(0), 1);
		break;
	case ONE_ASSERTS:
		forbid(tile, number);
		noc_semaphore_wait(get_semaphore(0), 1);
		break;
	case RESERVE_TOO_MANY:
		cb_reserve_back(CB_OUT, 3); /* too many */
		break;
	case MISCOUNT_RECEIVERS:
		noc_async_write_multicast(page,
					  get_worker_multicast_addr(1, 0, 2, 1, page, TT_NOC_INDEX),
					  64, 5);
		noc_async_write_barrier(); /* barrier */
		break;
	case SCRIBBLE:
		for (;;)
			scribble(number + tile * 0x9e3779b9);
	case PAUSE_TWICE:
		for (u32 i = 0; i < 40; i++)
			WATCHER_RING_BUFFER_PUSH(0x100 + i);
		PAUSE(); /* first pause */
		PAUSE(); /* second pause */
		break;
	case PUSH_THREE:
		if (tile == number)
			push(CB_OUT, 3);
		noc_semaphore_wait(get_semaphore(0), 1);
		break;
	case INPUT_RUNS_DRY:
	case MATH_DELAYS:
	case SFPU_LOOPS:
		pop(CB_OUT, ~0U);
		break;
	case READER_AWAITS_SEMAPHORE:
	case READER_AWAITS_REMOTE_CB:
	case PING_PONG:
		pop(CB_IN, ~0U);
		break;
	case FED_FROM_AFAR:
		feed_from_afar(tile, number);
		break;
	default:
		break;
	}
}
#elif TT_CORE == 1
static void run(enum which which, u32 number)
{
	switch (which) {
	case MIXED_WAITS:
		push(CB_UNUSED, 1);
		cb_wait_front(CB_UNUSED, 2); /* mixed buffer */
		break;
	case INPUT_RUNS_DRY:
		push(CB_IN, number);
		break;
	case READER_AWAITS_SEMAPHORE:
		noc_semaphore_wait(get_semaphore(0), 1);
		push(CB_IN, 1);
		break;
	case READER_AWAITS_REMOTE_CB:
		resize_remote_receiver_cb_interface(CB_REMOTE, 64);
		remote_cb_wait_front(CB_REMOTE, 1);
		push(CB_IN, 1);
		break;
	case OUTPUT_NOT_DRAINED:
	case MATH_DELAYS:
	case SFPU_LOOPS:
	case PING_PONG:
		push(CB_IN, ~0U);
		break;
	default:
		break;
	}
}
#else
static inline void spin(void)
{
	for (;;)
		WAYPOINT("SPIN"); /* spin */
}

static void run(enum which which, u32 number __attribute__((unused)))
{
	if (which == MIXED_WAITS && TT_IS_MATH)
		spin();
	if (which < OUTPUT_NOT_DRAINED || which > MATH_DELAYS)
		return;

	for (;;) {
		cb_wait_front(CB_IN, 1); /* compute input */
		tile_regs_acquire(); /* acquire */
		copy_tile(CB_IN, 0, 0);
		cb_pop_front(CB_IN, 1);
		for (u32 i = 0; which == MATH_DELAYS && TT_IS_MATH && i < ~0U; i++)
			__asm__ volatile("");
		for (u32 i = 0; i < (which == SFPU_LOOPS && TT_IS_MATH ? ~0U : 1); i++)
			abs_tile(0);
		tile_regs_commit();
		tile_regs_wait();
		cb_reserve_back(CB_OUT, 1); /* compute output */
		pack_tile(0, CB_OUT);
		tile_regs_release();
		cb_push_back(CB_OUT, 1);
	}
}
#endif

void kernel_main(void)
{
	run(get_common_arg_val(0), get_common_arg_val(1));
}
