/* SPDX-License-Identifier: GPL-2.0 */
/* The arguments of the one kernel that these tests run. */
#ifndef PROBE_H
#define PROBE_H

/* Its common arguments. With none, it returns at once. */
enum {
	PROBE_ACTION,
	PROBE_CORE,		/* which core acts; the others only log */
	PROBE_VALUE,
	PROBE_ARGS,
};

enum probe_action {
	PROBE_LOG,		/* add the value and the tile's arguments to the core's log */
	PROBE_SPIN,		/* for as many cycles as the value says, and then log */
	PROBE_LAG,		/* spin for long on the tile at that node, and then log */
	PROBE_HANG,
	PROBE_FAULT,
	PROBE_JAM,		/* queue the value for the Tensix thread, twice over */
};

/* One for each core, from the start of the heap. */
struct probe_log {
	u32 runs;
	u32 hash;		/* of all that it was given, in order */
	u32 time;		/* when it last ended */
	u32 semaphore;		/* as it found the first */
};

static inline u32 probe_mix(u32 hash, u32 word)
{
	return hash * 31 + word;
}

#endif
