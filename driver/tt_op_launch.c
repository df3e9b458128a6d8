// SPDX-License-Identifier: GPL-2.0
/* Operations that run programs: launch, replay, and changing recorded arguments. */

#include <linux/nospec.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_gem.h"
#include "tt_job.h"
#include "tt_op.h"
#include "tt_program.h"
#include "tt_recording.h"
#include "tt_records.h"

#define TT_TABLE_ALIGN		64
#define TT_TABLES_CHUNK		SZ_32K		/* per bank */

static_assert(sizeof(struct tt_cmd_launch) + TT_MAX_SEMAPHORES * TT_SEMAPHORE_STRIDE +
	      TT_NUM_ARG_SETS * TT_MAX_COMMON_ARGS * sizeof(u32) + TT_MAX_INLINE_TABLE <=
	      TT_CMD_MAX_SIZE);

static u32 tt_args_size(const u16 *words)
{
	return (words[0] + words[1] + words[2]) * sizeof(u32);
}

static int tt_args_check(struct tt_call *call, const struct drm_tt_args *args)
{
	u32 per_tile = max3(args->num_per_tile[0], args->num_per_tile[1], args->num_per_tile[2]);
	u32 common = max3(args->num_common[0], args->num_common[1], args->num_common[2]);

	if (per_tile > TT_MAX_ARGS)
		return tt_refuse(call, -EINVAL,
				 "%u arguments per tile are more than a kernel's limit of %u",
				 per_tile, TT_MAX_ARGS);
	if (common > TT_MAX_COMMON_ARGS)
		return tt_refuse(call, -EINVAL,
				 "%u common arguments are more than a kernel's limit of %u",
				 common, TT_MAX_COMMON_ARGS);
	return tt_check_zero(call, args->pad, "padding");
}

static u32 tt_table_stride(const struct drm_tt_args *args)
{
	return ALIGN(tt_args_size(args->num_per_tile), TT_TABLE_ALIGN);
}

static int tt_table_upload(struct tt_encoder *encoder, u8 flags, u32 addr,
			   const struct drm_tt_args *args, u32 num_tiles)
{
	struct tt_user_rows rows = {
		.addr = args->per_tile,
		.count = num_tiles,
		.size = tt_args_size(args->num_per_tile),
		.stride = tt_table_stride(args),
	};
	struct tt_place table = {
		.layout = {
			.memory = TT_LAYOUT_DRAM,
			.addr = addr,
			.page_size = rows.stride,
			.stride = rows.stride,
			.num_banks = encoder->call->tdev->topology.num_dram_banks,
		},
	};

	return tt_encode_upload(encoder, flags, table, &rows);
}

/* Put per-tile arguments in DRAM, from where all tiles can fetch them at once. */
static noinline int tt_table_create(struct tt_encoder *encoder, const struct drm_tt_args *args,
				    u32 num_tiles, u32 *addr)
{
	struct tt_device *tdev = encoder->call->tdev;
	u32 size = DIV_ROUND_UP(num_tiles, tdev->topology.num_dram_banks) * tt_table_stride(args);

	if (!encoder->tables || size > encoder->tables->node.size - encoder->tables_used) {
		/* Only a long array of operations is worth allocating ahead for. */
		u32 chunk = encoder->tables ? max_t(u32, size, TT_TABLES_CHUNK) : size;
		struct tt_block *block = tt_sysmem_alloc(tdev, encoder->call, chunk);
		int err;

		if (IS_ERR(block))
			return PTR_ERR(block);

		err = tt_resource_add(encoder->recording ? &encoder->recording->resources :
							   &encoder->job->resources,
				      tt_sysmem_free, block);
		if (err)
			return err;

		encoder->tables = block;
		encoder->tables_used = 0;
	}

	*addr = tt_block_addr(encoder->tables) + encoder->tables_used;
	encoder->tables_used += size;
	return tt_table_upload(encoder, TT_CMD_INDEPENDENT, *addr, args, num_tiles);
}

static bool tt_rects_overlap(const struct tt_rect *a, const struct tt_rect *b)
{
	return a->x < b->x + b->width && b->x < a->x + a->width &&
	       a->y < b->y + b->height && b->y < a->y + a->height;
}

static int tt_group_join(struct tt_encoder *encoder, const struct tt_rect *tiles)
{
	if (encoder->group_size == TT_MAX_GROUP)
		return tt_refuse(encoder->call, -EINVAL,
				 "a group has more than the limit of %u launches",
				 TT_MAX_GROUP);

	for (unsigned int i = 0; i < encoder->group_size; i++) {
		const struct tt_rect *other = &encoder->group_tiles[i];

		if (tt_rects_overlap(tiles, other))
			return tt_refuse(encoder->call, -EINVAL,
					 "%ux%u tiles at (%u,%u) overlap %ux%u at (%u,%u) in the same group",
					 tiles->width, tiles->height, tiles->x, tiles->y,
					 other->width, other->height, other->x, other->y);
	}
	encoder->group_tiles[encoder->group_size++] = *tiles;
	return 0;
}

static int tt_group_end(struct tt_encoder *encoder)
{
	int err = tt_cmdbuf_append(encoder->cmds, &encoder->group);

	encoder->group.size = 0;
	encoder->group_size = 0;
	return err;
}

static noinline int tt_launch_record(struct tt_encoder *encoder, struct tt_program *program,
				     const struct tt_cmd_launch *cmd, const void *common)
{
	struct tt_recording *recording = encoder->recording;
	struct tt_recorded_args *recorded = &recording->ops[encoder->index];

	recorded->offset = common - encoder->cmds->data;
	recorded->table_addr = cmd->table_addr;
	recorded->num_tiles = cmd->tiles.width * cmd->tiles.height;
	memcpy(recorded->num_common, cmd->num_common, sizeof(recorded->num_common));
	memcpy(recorded->num_per_tile, cmd->num_args, sizeof(recorded->num_per_tile));
	return tt_resource_add(&recording->resources, tt_program_put, tt_program_get(program));
}

static int tt_launch_note_records(struct tt_encoder *encoder, struct tt_program *program)
{
	if (encoder->recording)
		encoder->recording->records = true;
	else
		encoder->job->records = true;
	return tt_records_add_program(program);
}

static int tt_plan_make(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	const struct drm_tt_op_launch *launch = &op->launch;
	const struct drm_tt_args *args = &launch->args;
	struct tt_launch_plan *plan = &encoder->plan;
	struct tt_program *program = plan->program;
	struct tt_call *call = encoder->call;
	u32 table_size;
	int err;

	/* The job's place on its client's list keeps the program for the job. */
	if (!program || launch->program != plan->op.launch.program)
		program = xa_load(&call->client->programs, launch->program);
	if (!program)
		return tt_client_unknown(call, "program", launch->program);

	err = tt_check_zero(call, launch->pad, "padding") ?: tt_tiles_check(call, &launch->tiles) ?:
	      tt_args_check(call, args);
	if (!err && (program->prints || op->flags & DRM_TT_OP_PROFILE))
		err = tt_launch_note_records(encoder, program);
	if (err)
		return err;

	plan->program = program;
	plan->op = *op;
	plan->cmd = program->launch;
	plan->cmd.tiles = (struct tt_rect){
		.x = launch->tiles.x,
		.y = launch->tiles.y,
		.width = launch->tiles.width,
		.height = launch->tiles.height,
	};
	memcpy(plan->cmd.num_common, args->num_common, sizeof(args->num_common));
	memcpy(plan->cmd.num_args, args->num_per_tile, sizeof(args->num_per_tile));

	table_size = launch->tiles.width * launch->tiles.height * tt_args_size(args->num_per_tile);
	if (table_size > TT_MAX_INLINE_TABLE) {
		plan->cmd.table_stride = tt_table_stride(args);
		table_size = 0;
	}
	plan->inline_table_size = table_size;
	plan->common_size = tt_args_size(args->num_common);
	plan->size = sizeof(plan->cmd) + plan->cmd.num_semaphores * TT_SEMAPHORE_STRIDE +
		     plan->common_size + table_size;
	return 0;
}

static __always_inline int tt_launch_encode(struct tt_encoder *encoder, struct tt_cmdbuf *cmds,
					    const struct drm_tt_args *args)
{
	struct tt_launch_plan *plan = &encoder->plan;
	struct tt_cmd_launch *cmd;
	struct tt_cmd header;
	void *payload;
	int err;

	if (plan->cmd.table_stride) {
		err = tt_table_create(encoder, args, plan->cmd.tiles.width * plan->cmd.tiles.height,
				      &plan->cmd.table_addr);
		if (err)
			return err;
	}

	cmd = tt_cmd_add(cmds, TT_CMD_LAUNCH, encoder->flags, plan->size);
	if (IS_ERR(cmd))
		return PTR_ERR(cmd);

	header = cmd->cmd;
	*cmd = plan->cmd;
	cmd->cmd = header;

	payload = cmd + 1;
	for (unsigned int i = 0; i < plan->cmd.num_semaphores; i++) {
		memcpy_and_pad(payload, TT_SEMAPHORE_STRIDE, &plan->program->semaphores[i],
			       sizeof(u32), 0);
		payload += TT_SEMAPHORE_STRIDE;
	}

	err = tt_copy_in_words(encoder->call, payload, args->common, plan->common_size,
			       "common arguments") ?:
	      tt_copy_in_words(encoder->call, payload + plan->common_size, args->per_tile,
			       plan->inline_table_size, "per-tile arguments");
	if (!err && encoder->recording)
		err = tt_launch_record(encoder, plan->program, cmd, payload);
	return err;
}

int tt_op_launch(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	bool grouped = encoder->group_size || op->flags & DRM_TT_OP_GROUP;
	struct tt_launch_plan *plan = &encoder->plan;
	struct tt_cmdbuf *cmds = encoder->cmds;
	int err;

	if (grouped && !encoder->recording)
		cmds = &encoder->group;
	err = tt_plan_make(encoder, op);
	if (!err && grouped)
		err = tt_group_join(encoder, &plan->cmd.tiles);
	err = err ?: tt_launch_encode(encoder, cmds, &op->launch.args);
	if (err || !grouped)
		return err;

	/* Each member must be checked against the others. */
	plan->program = NULL;
	return op->flags & DRM_TT_OP_GROUP ? 0 : tt_group_end(encoder);
}

/* Encode @op, which fits the plan, and those after it that do. The index stops at the last. */
int tt_op_launch_again(struct tt_encoder *encoder, const struct drm_tt_op *op,
		       const struct drm_tt_op *end)
{
	encoder->flags = op->flags;
	for (;; encoder->index++) {
		int err = tt_launch_encode(encoder, encoder->cmds, &op->launch.args);

		if (err || ++op == end || !tt_plan_fits(&encoder->plan, op))
			return err;
	}
}

int tt_op_replay(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	struct tt_call *call = encoder->call;
	struct tt_recording *recording = xa_load(&call->client->recordings, op->replay.recording);
	struct tt_cmd_replay *cmd;

	if (!recording)
		return tt_client_unknown(call, "recording", op->replay.recording);
	if (op->replay.pad || !recording->size)
		return tt_check_zero(call, op->replay.pad, "padding");

	cmd = tt_cmd_add(encoder->cmds, TT_CMD_REPLAY, 0, sizeof(*cmd));
	if (IS_ERR(cmd))
		return PTR_ERR(cmd);

	encoder->job->records |= recording->records;
	cmd->bank = recording->bank;
	cmd->addr = tt_block_addr(recording->block);
	cmd->size = recording->size;
	return 0;
}

/* Overwrite @size bytes of a recording's commands. */
static int tt_recording_patch(struct tt_encoder *encoder, const struct tt_recording *recording,
			      u32 offset, u64 from, u32 size)
{
	struct tt_place dst = tt_place_in_bank(recording->bank, tt_block_addr(recording->block));
	struct tt_user_rows row = { from, 1, size, size };

	dst.offset = offset;
	return from ? tt_encode_upload(encoder, 0, dst, &row) : 0;
}

int tt_op_set_args(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	const struct drm_tt_op_set_args *set = &op->set_args;
	const struct drm_tt_args *args = &set->args;
	const struct tt_recorded_args *recorded;
	struct tt_call *call = encoder->call;
	struct tt_recording *recording;
	u32 common_size;
	int err;

	recording = xa_load(&call->client->recordings, set->recording);
	if (!recording)
		return tt_client_unknown(call, "recording", set->recording);
	if (set->index >= recording->num_ops)
		return tt_refuse(call, -EINVAL,
				 "recording %u has %u operations, so none has index %u",
				 set->recording, recording->num_ops, set->index);

	recorded = &recording->ops[array_index_nospec(set->index, recording->num_ops)];
	if (!recorded->offset)
		return tt_refuse(call, -EINVAL, "operation %u of recording %u is not a launch",
				 set->index, set->recording);

	for (unsigned int i = 0; i < TT_NUM_ARG_SETS; i++) {
		if ((args->common && args->num_common[i] != recorded->num_common[i]) ||
		    (args->per_tile && args->num_per_tile[i] != recorded->num_per_tile[i]))
			return tt_refuse(call, -EINVAL,
					 "kernel %u was recorded with %u common and %u per-tile arguments, not %u and %u",
					 i, recorded->num_common[i], recorded->num_per_tile[i],
					 args->num_common[i], args->num_per_tile[i]);
	}

	common_size = tt_args_size(recorded->num_common);
	err = tt_check_zero(call, args->pad, "padding") ?:
	      tt_recording_patch(encoder, recording, recorded->offset, args->common, common_size);
	if (err || !args->per_tile)
		return err;

	if (recorded->table_addr)
		return tt_table_upload(encoder, 0, recorded->table_addr, args, recorded->num_tiles);
	return tt_recording_patch(encoder, recording, recorded->offset + common_size,
				  args->per_tile,
				  recorded->num_tiles * tt_args_size(recorded->num_per_tile));
}
