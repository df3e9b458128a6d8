// SPDX-License-Identifier: GPL-2.0
/*
 * Checking a user's operations and turning them into commands. Each is copied
 * from userspace once, and only the copy is used.
 */

#include <linux/nospec.h>
#include <linux/sched/signal.h>

#include "tt_call.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_op.h"
#include "tt_queue.h"
#include "tt_recording.h"

#define TT_OPS_PER_READ	12U

static_assert(DRM_TT_OP_INDEPENDENT == TT_CMD_INDEPENDENT && DRM_TT_OP_GROUP == TT_CMD_GROUP &&
	      DRM_TT_OP_PROFILE == TT_CMD_PROFILE);

static int tt_encode_event(struct tt_encoder *encoder, enum tt_cmd_type type, u32 slot, u32 value)
{
	struct tt_cmd_event *cmd = tt_cmd_add(encoder->cmds, type, 0, sizeof(*cmd));

	if (IS_ERR(cmd))
		return PTR_ERR(cmd);

	cmd->queue = slot;
	cmd->value = value;
	return 0;
}

static int tt_op_wait(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	struct tt_queue *other = tt_queue_lookup(encoder->call, op->event.queue);

	if (IS_ERR(other))
		return PTR_ERR(other);

	/* The reference keeps the slot from going to another queue. */
	encoder->waits_on_card = true;
	return tt_resource_add(&encoder->job->resources, tt_queue_put, other) ?:
	       tt_encode_event(encoder, TT_CMD_WAIT, other->slot, op->event.value);
}

static int tt_op_signal(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	return tt_check_zero(encoder->call, op->event.queue, "its queue") ?:
	       tt_encode_event(encoder, TT_CMD_SIGNAL, encoder->job->queue->slot, op->event.value);
}

struct tt_op_desc {
	int (*encode)(struct tt_encoder *encoder, const struct drm_tt_op *op);
	const char *name;
	u8 words;			/* of the union that it uses */
	u8 flags;
	bool recordable;
};

#define TT_OP(function, member, allowed_flags, can_record) {			\
	.encode = tt_op_##function,						\
	.name = #function,							\
	.words = sizeof_field(struct drm_tt_op, member) / sizeof(u64),		\
	.flags = allowed_flags,							\
	.recordable = can_record,						\
}

static const struct tt_op_desc tt_ops[] = {
	[DRM_TT_OP_LAUNCH] = TT_OP(launch, launch, DRM_TT_OP_INDEPENDENT | DRM_TT_OP_GROUP |
				   DRM_TT_OP_PROFILE, true),
	[DRM_TT_OP_COPY] = TT_OP(copy, copy, DRM_TT_OP_INDEPENDENT, true),
	[DRM_TT_OP_FILL] = TT_OP(fill, fill, DRM_TT_OP_INDEPENDENT, true),
	[DRM_TT_OP_TIMESTAMP] = TT_OP(timestamp, timestamp, 0, true),
	[DRM_TT_OP_WAIT] = TT_OP(wait, event, 0, false),
	[DRM_TT_OP_SIGNAL] = TT_OP(signal, event, 0, false),
	[DRM_TT_OP_REPLAY] = TT_OP(replay, replay, 0, false),
	[DRM_TT_OP_SET_ARGS] = TT_OP(set_args, set_args, 0, false),
};

static int tt_op_encode(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	struct tt_call *call = encoder->call;
	const struct tt_op_desc *desc;

	if (!op->type || op->type >= ARRAY_SIZE(tt_ops))
		return tt_refuse(call, -EINVAL, "there is no type of operation %u", op->type);

	desc = &tt_ops[array_index_nospec(op->type, ARRAY_SIZE(tt_ops))];
	if (op->flags & ~desc->flags)
		return tt_refuse(call, -EINVAL, "%s does not take the flags %#x", desc->name,
				 op->flags & ~desc->flags);
	if (encoder->recording && !desc->recordable)
		return tt_refuse(call, -EINVAL, "%s cannot be recorded", desc->name);
	if (encoder->group_size && op->type != DRM_TT_OP_LAUNCH)
		return tt_refuse(call, -EINVAL,
				 "a group cannot go on with %s", desc->name);
	for (unsigned int i = desc->words; i < ARRAY_SIZE(op->words); i++) {
		if (op->words[i])
			return tt_check_zero(call, op->words[i], "the unused end of its union");
	}

	/* Jobs never overlap, so that a failure is always the oldest one's. */
	encoder->flags = op->flags;
	if (!encoder->cmds->size)
		encoder->flags &= ~TT_CMD_INDEPENDENT;
	return desc->encode(encoder, op);
}

/* Operations are read several at a time, because each user copy has a fixed cost. */
static int tt_ops_encode_some(struct tt_encoder *encoder, const struct drm_tt_array *array)
{
	struct drm_tt_op ops[TT_OPS_PER_READ] __uninitialized;
	u32 count = min(array->count - encoder->index, TT_OPS_PER_READ);
	struct tt_call *call = encoder->call;
	int err;

	err = tt_array_read(call, array, encoder->index, count, ops, sizeof(*ops));
	for (u32 first = encoder->index; encoder->index - first < count && !err; encoder->index++) {
		const struct drm_tt_op *op = &ops[encoder->index - first];

		if (tt_plan_fits(&encoder->plan, op))
			err = tt_op_launch_again(encoder, op, ops + count);
		else
			err = tt_op_encode(encoder, op);
		if (err && call->message && array->count > 1)
			tt_explain(call, "operation %u: %s", encoder->index, call->message);
	}
	return err;
}

static int tt_ops_encode_all(struct tt_encoder *encoder, const struct drm_tt_array *ops)
{
	struct tt_call *call = encoder->call;
	int err;

	/* A guess that saves most jobs from growing their buffer. */
	err = tt_cmdbuf_reserve(encoder->cmds, (2 * ops->count + 1) * TT_CMD_ALIGN);

	while (!err && encoder->index < ops->count) {
		err = tt_ops_encode_some(encoder, ops);
		if (!err && encoder->index % (64 * TT_OPS_PER_READ) == 0) {
			cond_resched();
			err = fatal_signal_pending(current) ? -EINTR : 0;
		}
	}

	/* The job's END must fit too. */
	err = err ?: tt_cmdbuf_reserve(&encoder->job->cmds, TT_CMD_ALIGN);
	if (err == -E2BIG)
		return tt_refuse(call, -ENOSPC,
				 "the commands and arguments pass the limit of %u bytes",
				 TT_MAX_QUEUED_SIZE);
	if (!err && encoder->group_size)
		return tt_refuse(call, -EINVAL,
				 "the last operation is grouped with a next, but there is none");
	return err;
}

int tt_ops_check(struct tt_call *call, const struct drm_tt_array *ops)
{
	return tt_array_check(call, ops, sizeof(struct drm_tt_op), TT_MAX_OPS, "operations");
}

/*
 * Append commands to @job or, if it is given, to @recording. Uploads of argument
 * tables go to @job either way.
 */
int tt_ops_encode(struct tt_call *call, struct tt_job *job, struct tt_recording *recording,
		  const struct drm_tt_array *ops, bool *waits_on_card)
{
	struct tt_encoder encoder __uninitialized;
	int err;

	memset(&encoder, 0, offsetof(struct tt_encoder, group_tiles));
	encoder.plan.program = NULL;
	encoder.call = call;
	encoder.job = job;
	encoder.recording = recording;
	encoder.cmds = recording ? recording->cmds : &job->cmds;
	tt_cmdbuf_init(&encoder.group);
	err = tt_ops_check(call, ops) ?: tt_ops_encode_all(&encoder, ops);
	tt_cmdbuf_fini(&encoder.group);

	if (waits_on_card)
		*waits_on_card = encoder.waits_on_card;
	return err;
}
