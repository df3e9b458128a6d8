/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_RECORDING_H
#define TT_RECORDING_H

#include "tt_cmd.h"

struct tt_block;
struct tt_call;
struct tt_client;

/* Where a recorded launch's arguments are, so that they can be changed. */
struct tt_recorded_args {
	u32 offset;			/* of the common words in the recording; 0 if no launch */
	u32 table_addr;			/* 0 if the per-tile words follow those */
	u16 num_tiles;
	u16 num_common[TT_NUM_ARG_SETS];
	u16 num_per_tile[TT_NUM_ARG_SETS];
};

struct tt_recording {
	struct tt_client *client;	/* holds the card for it */
	struct list_head resources;	/* programs, buffers and argument tables */
	struct tt_cmdbuf *cmds;		/* only while it is being made */
	struct tt_block *block;
	bool records;			/* a launch of it prints or is profiled */
	u32 bank;
	u32 size;
	u32 num_ops;
	struct tt_recorded_args ops[] __counted_by(num_ops);
};

void tt_recording_put(void *recording);
int tt_recording_create_call(struct tt_call *call, void *data);
int tt_recording_destroy_call(struct tt_call *call, void *data);

#endif
