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

/* All that a launch says but its arguments' values, checked and made into a command. */
struct tt_launch_plan {
	struct tt_program *program;	/* NULL if there is no plan */
	struct drm_tt_op op;
	struct tt_cmd_launch cmd;
	u32 size;			/* of the command and all that follows it */
	u32 common_size;
	u32 inline_table_size;
};

/* The state of turning one array of operations into commands. */
struct tt_encoder {
	struct tt_call *call;
	struct tt_job *job;
	struct tt_recording *recording;	/* if one is being made */
	struct tt_cmdbuf *cmds;		/* the job's, or the recording's */
	u32 index;			/* of the operation */
	u8 flags;			/* TT_CMD_* for it */
	bool waits_on_card;

	/* The DRAM from which argument tables are being cut. */
	struct tt_block *tables;
	u32 tables_used;

	/* A job's group is gathered here, so that uploads of its tables come before it. */
	unsigned int group_size;
	struct tt_rect group_tiles[TT_MAX_GROUP];
	struct tt_cmdbuf group;

	/* The last launch's, since a loop launches the same again with other arguments. */
	struct tt_launch_plan plan;
};

/* Rows in user memory, which are padded to @stride on the card. */
struct tt_user_rows {
	u64 addr;
	u32 count;
	u32 size;
	u32 stride;
};

/* Whether @op differs from the plan's in no more than where its arguments are. */
static inline bool tt_plan_fits(const struct tt_launch_plan *plan, const struct drm_tt_op *op)
{
	static_assert(offsetof(struct drm_tt_op, launch.args.common) ==
		      offsetof(struct drm_tt_op, words[2]));
	static_assert(offsetof(struct drm_tt_op, launch.args.per_tile) ==
		      offsetof(struct drm_tt_op, words[3]));

	return plan->program && op->type == plan->op.type && op->flags == plan->op.flags &&
	       op->words[0] == plan->op.words[0] && op->words[1] == plan->op.words[1] &&
	       op->words[4] == plan->op.words[4] && op->words[5] == plan->op.words[5];
}

int tt_ops_check(struct tt_call *call, const struct drm_tt_array *ops);
int tt_ops_encode(struct tt_call *call, struct tt_job *job, struct tt_recording *recording,
		  const struct drm_tt_array *ops, bool *waits_on_card);

/* tt_op_launch.c */
int tt_op_launch(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_launch_again(struct tt_encoder *encoder, const struct drm_tt_op *op,
		       const struct drm_tt_op *end);
int tt_op_replay(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_set_args(struct tt_encoder *encoder, const struct drm_tt_op *op);

/* tt_op_copy.c */
int tt_op_copy(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_fill(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_op_timestamp(struct tt_encoder *encoder, const struct drm_tt_op *op);
int tt_encode_upload(struct tt_encoder *encoder, u8 flags, struct tt_place dst,
		     const struct tt_user_rows *rows);

#endif
