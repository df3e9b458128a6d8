/* SPDX-License-Identifier: MIT */
/* What a kernel tells the watcher: where it is, what it waits for, and that it has failed. */
#ifndef TT_DEBUG_H
#define TT_DEBUG_H

#include <tt/core.h>
#include <tt/profiler.h>

#define TT_REQUIRE(cond, text)								\
	do {										\
		if (tt_unlikely(!(cond)))						\
			tt_fault(TT_CORE_FAULT_ASSERT, tt_here(), (u32)(__FILE__ "\0" text), \
				 __LINE__, 0);						\
	} while (0)

/**
 * ASSERT() - End the job at once, with file, line and expression, unless a condition holds
 * @cond: evaluated once, in every build
 */
#define ASSERT(cond) TT_REQUIRE(cond, #cond)

/**
 * WAYPOINT() - Leave a mark that reports show for this core
 * @name: a string literal of up to four characters
 */
#define WAYPOINT(name)								\
	do {									\
		_Static_assert(sizeof(name) <= 5, "a waypoint has at most 4 characters"); \
		tt_waypoint(name "\0\0\0");					\
	} while (0)

TT_INLINE void tt_waypoint(const char *name)
{
	volatile struct tt_watch *watch = tt_env->watch;

	watch->pc = tt_here();
	watch->waypoint = (u8)name[0] | (u8)name[1] << 8 | (u8)name[2] << 16 | (u32)name[3] << 24;
}

TT_INLINE void tt_note_wait(u32 pc, enum tt_wait_kind kind, u32 wait_on, u32 wait_for)
{
	volatile struct tt_watch *watch = tt_env->watch;

	watch->pc = pc;
	watch->wait_on = wait_on;
	watch->wait_for = wait_for;
	watch->wait = kind;
}

/*
 * Every wait of the library spins here, in sight of the watcher and the profiler. Call it only
 * once @cond has been found false. @pc is tt_here() of the call that the kernel made, and @kind
 * gives @wait_on and @wait_for their meaning.
 */
#define TT_SPIN_UNTIL(cond, pc, kind, wait_on, wait_for) \
	TT_SPIN_WORKING(cond, false, pc, kind, wait_on, wait_for)

/* The same, but the profiler leaves out the first part of the wait, while @working holds. */
#define TT_SPIN_WORKING(cond, working, pc, kind, wait_on, wait_for)	\
	do {								\
		struct tt_stopwatch tt_stopwatch = tt_wait_begin();	\
									\
		tt_note_wait(pc, kind, wait_on, wait_for);		\
		while (!(cond)) {					\
			if (working)					\
				tt_stopwatch = tt_wait_begin();		\
			tt_wait_poll();					\
		}							\
		tt_env->watch->wait = TT_WAIT_NONE;			\
		tt_wait_end(tt_stopwatch, kind, wait_on);		\
	} while (0)

/* The same with the first test, for a wait that is all inline. */
#define TT_WAIT_UNTIL(cond, kind, wait_on, wait_for)					\
	do {										\
		if (tt_unlikely(!(cond)))						\
			TT_SPIN_UNTIL(cond, tt_here(), kind, wait_on, wait_for);	\
	} while (0)

/* Read a word of L1 that someone else writes. */
TT_INLINE u32 tt_l1_poll(u32 addr)
{
	dcache_invalidate();
	return *(volatile u32 *)addr;
}

#endif
