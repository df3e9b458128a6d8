/* SPDX-License-Identifier: MIT */
/*
 * What tt-cc --check adds to a kernel: here for its stack and circular buffers, and in
 * check_noc.h for its transfers. Without it, every tt_check_*() call compiles to nothing.
 */
#ifndef TT_CHECK_H
#define TT_CHECK_H

#include <abi/check.h>
#include <tt/debug.h>

/* For a function that must not call _mcount(). */
#define TT_UNMEASURED		__attribute__((no_instrument_function))
/* Room for the compiler's and the firmware's routines, which do not call it either. */
#define TT_CHECK_STACK_MARGIN	192

#define TT_CHECK_RANGES		4
#define TT_CHECK_NODES		8

enum tt_cb_end {
	TT_CB_FRONT,
	TT_CB_BACK,
};

/* Card memory that was found to be the launch's own. */
struct tt_check_range {
	u32 addr;
	u32 size;
	u32 where;		/* as in struct tt_check_buffer */
};

/* Transfers of one kind that no barrier has covered yet. */
struct tt_check_debt {
	u32 pc;			/* of the last */
	u32 ids;		/* mask of their transaction ids */
};

/* A node that was looked up. */
struct tt_check_node {
	u32 key;
	u32 where;		/* as in struct tt_check_buffer */
};

enum tt_check_fetch {
	TT_CHECK_UNFETCHED,
	TT_CHECK_FETCHING,
	TT_CHECK_FETCHED,
};

struct tt_check_noc {
	u32 transfer[TT_FAULT_DETAILS];	/* the one being checked, as a fault would give it */
	u32 pc;			/* of the call that the kernel is in */

	/* From here on, it begins as zero. */
	u32 local;		/* the start and size of the L1 that is likely to be read into... */
	u32 local_size;
	struct tt_check_range remote;	/* ...and of what is likely to be written */
	u8 fetch;		/* enum tt_check_fetch, of the list of buffers */
	u8 victim;
	u8 live;		/* 0 with delays, so that no node is known and no check is quick */
	struct tt_check_range ranges[TT_CHECK_RANGES];
	struct tt_check_node nodes[TT_CHECK_NODES];
	struct tt_check_debt debts[TT_DYNAMIC_NOC + 1][TT_NOC_OP_POSTED_WRITE + 1];
};

/* It lies in private RAM, below the stack. */
struct tt_check_state {
	u32 lowest_sp;
	u16 granted[TT_MAX_CBS][2];	/* pages waited for or reserved, by enum tt_cb_end */
	struct tt_check_noc noc;	/* on data movement cores only */
};

#define TT_PRIVATE_CHECKER	(TT_PRIVATE_END + TT_FIRMWARE_VARIABLES_SIZE)
#define tt_checker		((struct tt_check_state *)TT_PRIVATE_CHECKER)

/* Of the linker script. */
extern char tt_data[], tt_bss_end[], tt_stack_top[];

#if TT_L1_STACK
#define TT_CHECK_STACK_TOP	((u32)tt_stack_top)
#define TT_CHECK_STACK_FLOOR	((u32)tt_bss_end + TT_CHECK_STACK_MARGIN)
#define TT_CHECK_LOAD_BOUND	"lla"
#else
#define TT_CHECK_LOAD_BOUND	"li"
#define TT_CHECK_STACK_TOP \
	(PRIVATE_RAM_BASE + (TT_IS_DATA_MOVEMENT ? PRIVATE_RAM_LARGE : PRIVATE_RAM_SMALL))
#define TT_CHECK_STACK_FLOOR						\
	(TT_PRIVATE_CHECKER + TT_CHECK_STACK_MARGIN +			\
	 (TT_IS_DATA_MOVEMENT ? sizeof(*tt_checker) : offsetof(struct tt_check_state, noc)))
#endif

/* The stack has reached @sp for the first time, in the function that has @pc. */
TT_OUTLINE TT_UNMEASURED void tt_check_deeper(u32 sp, u32 pc)
{
	tt_checker->lowest_sp = sp;
	tt_env->watch->stack_used = TT_CHECK_STACK_TOP - sp;
	if (sp < TT_CHECK_STACK_FLOOR)
		tt_fault(TT_CORE_FAULT_STACK, pc, TT_CHECK_STACK_TOP - sp,
			 TT_CHECK_STACK_TOP - TT_CHECK_STACK_FLOOR, 0);
}

/*
 * Under -pg, every function that is not inlined calls this between making its frame and using it.
 * It has no frame of its own, and reports an overflow on a fresh stack, so nothing is overwritten.
 */
void _mcount(void);

#if TT_CHECK
TT_UNMEASURED __attribute__((used, naked, noipa))
void _mcount(void)
{
	__asm__("li	a0, %0\n"
		"lw	a0, 0(a0)\n"
		"bltu	sp, a0, 1f\n"
		"ret\n"
		"1:\n"
		"mv	a0, sp\n"
		"addi	a1, ra, -4\n"
		TT_CHECK_LOAD_BOUND " a2, %1\n"
		"bgeu	sp, a2, 2f\n"
		TT_CHECK_LOAD_BOUND " sp, %2\n"
		"2:\n"
		"j	%3"
		: : "i"(TT_PRIVATE_CHECKER + offsetof(struct tt_check_state, lowest_sp)),
		    "X"(TT_CHECK_STACK_FLOOR), "X"(TT_CHECK_STACK_TOP), "X"(tt_check_deeper));
}

TT_DEFINE_HOOKS(tt_check_ready);
#endif

/* The start-up code calls these three: first, before kernel_main(), and last. */
TT_INLINE void tt_check_begin(const struct tt_kernel_env *env)
{
	if (!TT_CHECK)
		return;
	tt_env = env;
	tt_checker->lowest_sp = TT_CHECK_STACK_TOP;
	env->watch->stack_size = TT_CHECK_STACK_TOP - TT_CHECK_STACK_FLOOR;
	_mcount();
}

TT_INLINE void tt_check_start(void)
{
	if (TT_CHECK && TT_IS_DATA_MOVEMENT)
		TT_RUN_HOOKS(tt_check_ready);
}

TT_INLINE void tt_check_end(void)
{
	if (!TT_CHECK)
		return;
	tt_env->watch->stack_last = TT_CHECK_STACK_TOP - tt_checker->lowest_sp;
	tt_env->watch->stack_used = 0;
}

TT_INLINE void tt_check_cb_setup(void)
{
	if (!TT_CHECK)
		return;
#pragma GCC unroll 32
	for (u32 cb = 0; cb < TT_MAX_CBS; cb++)
		*(u32 *)tt_checker->granted[cb] = 0;
}

TT_INLINE void tt_check_cb_defined(u32 cb, bool defined)
{
	if (TT_CHECK && tt_unlikely(!defined))
		tt_fault(TT_CORE_FAULT_CB_UNDEFINED, tt_here(), cb, 0, 0);
}

TT_INLINE void tt_check_cb_page(u32 cb, u32 page, u32 capacity)
{
	if (TT_CHECK && tt_unlikely(page >= capacity))
		tt_fault(TT_CORE_FAULT_CB_PAGE, tt_here(), cb, page, capacity);
}

/* The kernel asks where to put pages, so its next read is likely to go there. */
TT_INLINE void tt_check_cb_expect(u32 end, u32 size)
{
	if (!TT_CHECK || !TT_IS_DATA_MOVEMENT)
		return;
	tt_checker->noc.local = end - size;
	tt_checker->noc.local_size = size;
}

/* Pass on @there, which says whether the core has seen @pages at @end. */
TT_INLINE bool tt_check_cb_grant(u32 cb, enum tt_cb_end end, u32 pages, bool there)
{
	if (TT_CHECK && there && pages > tt_checker->granted[cb][end])
		tt_checker->granted[cb][end] = pages;
	return there;
}

/*
 * Before a push or a pop, which this core has done @count pages of. It goes by what the core has
 * asked for, and not by what happens to be there, so luck hides nothing.
 */
TT_INLINE void tt_check_cb_move(u32 cb, enum tt_cb_end end, u32 pages, u16 count)
{
	if (!TT_CHECK)
		return;

	u32 reg = STREAM_REG(cb, end == TT_CB_BACK ? STREAM_RECEIVED : STREAM_ACKED);
	u32 granted = tt_checker->granted[cb][end];

	if (tt_unlikely(pages > granted))
		tt_fault(end == TT_CB_BACK ? TT_CORE_FAULT_CB_PUSH : TT_CORE_FAULT_CB_POP,
			 tt_here(), cb, pages, granted);
	tt_checker->granted[cb][end] = granted - pages;
	/* A compute core's own counts reach the registers late. */
	if (TT_IS_DATA_MOVEMENT && (u16)reg_read(reg) != count)
		tt_fault(TT_CORE_FAULT_CB_SHARED, tt_here(), cb, end, 0);
}

/**
 * PAUSE() - In a checked kernel, wait until the host lets this core go on
 */
TT_INLINE void PAUSE(void)
{
	if (!TT_CHECK)
		return;
	tt_note_wait(tt_here(), TT_WAIT_PAUSE, 0, 0);
	while (tt_l1_poll((u32)&tt_env->watch->wait) == TT_WAIT_PAUSE)
		tt_wait_poll();
}

/**
 * WATCHER_RING_BUFFER_PUSH() - Keep a word among this core's latest, which reports show
 * @value: the word
 *
 * It works in every build.
 */
TT_INLINE void WATCHER_RING_BUFFER_PUSH(u32 value)
{
	volatile struct tt_watch *watch = tt_env->watch;
	u32 pushed = watch->pushed;

	tt_env->recent[pushed % TT_RECENT_VALUES] = value;
	watch->pushed = pushed + 1;
}

#endif
