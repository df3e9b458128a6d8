/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WATCHER_CASES_H
#define WATCHER_CASES_H

/* Each buffer has two bf16 tiles. */
enum { CB_IN, CB_OUT, CB_UNUSED, NUM_CBS, CB_REMOTE = 31 };

/* The first common argument. The second is a number, for some. */
enum which {
	NOTHING,
	MIXED_WAITS,
	ONE_RETURNS_EARLY,	/* the tile with that index */
	ONE_ASSERTS,		/* likewise */
	RESERVE_TOO_MANY,
	MISCOUNT_RECEIVERS,
	SCRIBBLE,		/* on the mailbox, at random from that seed */
	PAUSE_TWICE,

	/* These deadlock. */
	PUSH_THREE,		/* on the tile with that index; the others wait on a semaphore */
	OUTPUT_NOT_DRAINED,
	INPUT_RUNS_DRY,

	/* These do not. */
	SFPU_LOOPS,
	MATH_DELAYS,
	READER_AWAITS_SEMAPHORE,
	READER_AWAITS_REMOTE_CB,
	PING_PONG,
	FED_FROM_AFAR,		/* the first tile by others, which poll or rally for ever */
};

#endif
