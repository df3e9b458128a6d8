/* SPDX-License-Identifier: MIT */
/*
 * Commands, which only the driver writes.
 *
 * A queue's ring is a stream of bytes in host memory. Positions in it count
 * bytes and run freely through 2^32. A command may wrap around the ring's end,
 * and the tail is always at the end of a command.
 *
 * A command starts when all earlier commands of its queue have ended, unless it
 * is marked independent. Queues never wait for each other, except for tiles,
 * for a turn at copying, and where TT_CMD_WAIT says so.
 */
#ifndef TT_ABI_RING_H
#define TT_ABI_RING_H

#include "layout.h"

#define TT_CMD_ALIGN		64
#define TT_CMD_MAX_SIZE		8192

enum tt_cmd_type {
	TT_CMD_LAUNCH = 1,
	TT_CMD_COPY,
	TT_CMD_WAIT,
	TT_CMD_SIGNAL,
	TT_CMD_REPLAY,
	TT_CMD_END,
	TT_CMD_PROGRESS,
	/* The rest come on the control queue only. */
	TT_CMD_QUEUE_RESET,
	TT_CMD_TERMINATE,
};

/* Launch, copy: need not wait for earlier commands, but for a launch's own tiles. */
#define TT_CMD_INDEPENDENT	(1 << 0)
/*
 * Launch: the next command is a launch on other tiles. No member of a group
 * starts until all can, and all have their semaphores at one address. The first
 * member says whether the group is independent.
 */
#define TT_CMD_GROUP		(1 << 1)
/* Launch: keep profiler records. */
#define TT_CMD_PROFILE		(1 << 2)
/* End: raise an interrupt after the record. */
#define TT_CMD_IRQ		(1 << 3)

struct tt_cmd {
	u8 type;
	u8 flags;
	u16 size;		/* with what follows it; a multiple of TT_CMD_ALIGN */
};

#define TT_MAX_ARGS		1024	/* per tile and set */
#define TT_MAX_COMMON_ARGS	256	/* per set */
#define TT_MAX_INLINE_TABLE	2048	/* bytes */
#define TT_MAX_GROUP		16

/*
 * After it come the semaphores' first values, TT_SEMAPHORE_STRIDE apart; the
 * common words of each set; and, if table_addr is 0, a packed row of per-tile
 * words for each tile. Every tile has its semaphores before any tile starts.
 *
 * A launch that has a table in DRAM is never independent of a copy before it,
 * whatever its flags say, since that copy may be what writes the table.
 */
struct tt_cmd_launch {
	struct tt_cmd cmd;
	struct tt_rect tiles;
	u32 program_id;		/* never 0; equal ids mean equal images */
	u32 image_l1;		/* 64-aligned; images of different programs may overlap */
	u32 image_size;		/* a multiple of 64 */
	u32 image_dram;		/* 64-aligned, in bank image_bank */
	u8 image_bank;
	u8 core_mask;
	u8 num_semaphores;
	u8 image_flags;		/* as in the image, which a tile may not have yet */
	u16 num_common[TT_NUM_ARG_SETS];
	u16 num_args[TT_NUM_ARG_SETS];
	u32 table_addr;		/* rows are pages, interleaved over all DRAM banks */
	u32 table_stride;	/* a multiple of 64 */
	u32 reserved[4];	/* zero in the ring; the dispatcher may use them */
};

#define TT_MAX_COPY_SIZE	(1U << 30)
#define TT_MAX_PAGE_SIZE	(1U << 30)

struct tt_copy_side {
	struct tt_layout layout;
	u32 page;		/* where to begin: 0 without pages */
	u32 offset;		/* within that page */
};

struct tt_segment {
	u64 addr;
	u32 size;
	u32 pad;
};

/*
 * Any alignment and size. The destination is DRAM, L1 or the host, and only one
 * side has bytes after the command. It has ended when its data has landed.
 */
struct tt_cmd_copy {
	struct tt_cmd cmd;
	u32 size;		/* not 0 */
	struct tt_copy_side src;
	struct tt_copy_side dst;
	u32 pad[10];
};

/* SIGNAL sets its own queue's counter. WAIT holds until (s32)(counter - value) >= 0. */
struct tt_cmd_event {
	struct tt_cmd cmd;
	u32 queue;
	u32 value;
};

/*
 * Run launches and copies that lie in DRAM. They are not fetched until earlier
 * copies of this queue have ended, since those may change their arguments.
 */
struct tt_cmd_replay {
	struct tt_cmd cmd;
	u32 bank;
	u32 addr;		/* 64-aligned */
	u32 size;
};

/*
 * Write the queue's record with this sequence number. TT_CMD_PROGRESS is a bare
 * struct tt_cmd that waits for nothing and can come between any two commands,
 * inside a group too: it writes the record with a new head, and interrupts.
 */
struct tt_cmd_end {
	struct tt_cmd cmd;
	u32 pad;
	u64 seq;
};

/*
 * Drop all that @queue has fetched, stop its copy, and reset and scrub the tiles
 * that run its launches. Other queues carry on. When this command has ended the
 * card touches no memory for the old work, and reads the ring from @position.
 * It sets the queue's doorbell to that, so ring it only afterwards.
 */
struct tt_cmd_queue_reset {
	struct tt_cmd cmd;
	u32 queue;
	u64 ring_addr;
	u32 ring_size;		/* a power of two, or 0 to turn the queue off */
	u32 position;
	u64 seq;		/* as if an END had carried it */
	u32 clear_counter;	/* set the counter that SIGNAL sets to 0 */
	u32 pad;
};

#endif
