/* SPDX-License-Identifier: MIT */
/* Every worker tile has one struct tt_mailbox, where the firmware file's header says. */
#ifndef TT_ABI_MAILBOX_H
#define TT_ABI_MAILBOX_H

#include "record.h"
#include "watch.h"

/* A tile's orders take these in turn. */
#define TT_LAUNCH_LANES		2

/* Launches are numbered from just below the wrap. */
#define TT_FIRST_LAUNCH		((u32)-16)

/* Tells a tile to run a staged launch. It is one unit, so it lands whole. */
struct tt_launch_order {
	u32 what;		/* these two are between dispatcher and worker only */
	u32 where;
	u32 number;		/* counts the card's launches */
	u32 time;		/* the low half of the cycle counter when it was dispatched */
};

/* Addresses are in L1. */
struct tt_running_launch {
	u32 queue;
	u32 program_id;
	u32 image_l1;
	u32 command;		/* its struct tt_cmd_launch, with semaphores and arguments */
};

struct tt_mailbox {
	struct tt_watch watch[TT_NUM_CORES];
	/* The launch that runs, while any core's state is not TT_CORE_IDLE; else the last. */
	struct tt_running_launch running;
	u32 pad[4];
	struct tt_launch_order launches[TT_LAUNCH_LANES];
	/* Where the profiler's and the print buffers are. */
	struct tt_record_mailbox records;
	/* What WATCHER_RING_BUFFER_PUSH() was given last. */
	u32 recent[TT_NUM_CORES][TT_RECENT_VALUES];
};

#endif
