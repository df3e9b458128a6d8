/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_OP_H
#define TT_OP_H

#include "tt_cmd.h"
#include "uapi/tt_accel.h"

struct tt_block;
struct tt_call;
struct tt_job;
struct tt_program;
struct tt_recording;

/* The state of turning one array of operations into commands. */
struct tt_encoder {
	struct tt_call *call;
	struct tt_job *job;
	struct tt_recording *recording;	/* if one is being made */
	struct tt_cmdbuf *cmds;		/* the job's, or the recording's */
	u32 index;			/* of the operation */
	u8 flags;			/* TT_CMD_* for it */
	bool waits_on_card;

	/* The program of the last launch, which the next is likely to name too. */
	struct tt_program *program;
	u32 program_handle;

	/* The DRAM from which argument tables are being cut. */
	struct tt_block *tables;
	u32 tables_used;

	/* A job's group is gathered here, so that uploads of its tables come before it. */
	unsigned int group_size;
	struct tt_rect group_tiles[TT_MAX_GROUP];
	struct tt_cmdbuf group;
};

/* Rows in user memory, which are padded to @stride on the card. */
struct tt_user_rows {
	u64 addr;
	u32 count;
	u32 size;
	u32 stride;
};

int tt_ops_check(struct tt_call *call, const struct drm_tt_array *ops);
int tt_ops_encode(struct tt_call *call, struct tt_job *job, struct tt_recording *recording,
		  const struct drm_tt_array *ops, bool *waits_on_card);

/* tt_op_launch.c */
int tt_op_launch(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_replay(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_set_args(struct tt_encoder *encoder, const struct drm_tt_op *op);

/* tt_op_copy.c */
int tt_op_copy(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_fill(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_timestamp(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_encode_upload(struct tt_encoder *encoder, u8 flags, struct tt_place dst,
		     const struct tt_user_rows *rows);

#endif
