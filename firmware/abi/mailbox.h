/* SPDX-License-Identifier: MIT */
/* Every worker tile has one struct tt_mailbox, where the firmware file's header says. */
#ifndef TT_ABI_MAILBOX_H
#define TT_ABI_MAILBOX_H

#include "record.h"
#include "watch.h"

#define TT_LAUNCH_SLOTS		8

/* One launch, as the dispatcher stages it on a tile. Addresses are in L1. */
struct tt_launch_msg {
	u32 program_id;
	u32 image_l1;
	struct tt_rect tiles;
	u8 queue;
	u8 core_mask;
	u8 flags;		/* TT_CMD_PROFILE */
	u8 num_semaphores;
	u32 semaphores;
	u32 dispatch[11];	/* between dispatcher and worker only */
};

struct tt_mailbox {
	struct tt_launch_msg launches[TT_LAUNCH_SLOTS];
	struct tt_watch watch[TT_NUM_CORES];
	/* The slot that runs, while any core's state is not TT_CORE_IDLE. */
	u32 running;
	u32 pad[15];
	/* Where the profiler's and the print buffers are. */
	struct tt_record_mailbox records;
};

#endif
