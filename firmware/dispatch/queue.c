// SPDX-License-Identifier: MIT
/* Taking a queue's commands in order. Each step returns true if it has got past one. */
#include "dispatcher.h"

/* The queues that are held by a WAIT. */
static struct queue_set event_waiters;

static noinline void free_stream(struct queue *queue, u32 id)
{
	struct stream *stream = &queue->streams[id];

	/* A mover, a worker or the feeder may still read its command. */
	if (queue->copies || queue->lends || queue->halted ||
	    !feed_has_landed(queue, queue->block_ticket))
		return;
	stream->freed = stream->position;
	link_send(&prefetcher, MSG_FREED, queue->id, id, stream->position, 0);
}

void queue_give_credit(struct queue *queue)
{
	for (u32 id = 0; id < NUM_QUEUE_STREAMS; id++)
		if (stream_owed(&queue->streams[id]) >= CREDIT_BATCH)
			free_stream(queue, id);
}

void queue_find_head(struct queue *queue)
{
	queue->head =
		stream_address(queue->id, queue_stream_id(queue), queue_stream(queue)->position);
}

noinline void queue_tidy(struct queue *queue)
{
	/* A block never goes past the end of its recording. */
	if (!queue->block_left && queue->block_mask)
		stage_next_block(queue);
	queue_find_head(queue);
	queue_give_credit(queue);
}

noinline void queue_consume(struct queue *queue, u32 size)
{
	queue_advance(queue, size);
}

void __cold queue_fault(struct queue *queue, enum tt_queue_fault fault)
{
	if (queue->halted)
		return;
	launch_withdraw(queue->slots);
	queue->halted = true;
	tiles_stop_waiting(queue);
	tiles_released(0);
	queue_set_blocked(queue, false);
	link_send(&completer, MSG_FAULT, queue->id, fault, 0, 0);
}

void queue_set_blocked(struct queue *queue, bool blocked)
{
	if (likely(queue->blocked == blocked))
		return;
	queue->blocked = blocked;
	link_send(&completer, MSG_QUEUE_STATE, queue->id,
		  blocked ? TT_QUEUE_BLOCKED : TT_QUEUE_ACTIVE, 0, 0);
}

noinline void queue_write_record(struct queue *queue, enum message_type type, u64 seq, u32 irq)
{
	link_send(&completer, type, queue->id, seq, seq >> 32,
		  queue->streams[RING_STREAM].position | irq);
}

/* The fault belongs to the job after the last that ended, so let earlier jobs end first. */
static bool __cold refuse(struct queue *queue)
{
	if (queue_is_idle(queue))
		queue_fault(queue, TT_FAULT_COMMAND);
	return false;
}

static bool end_step(struct queue *queue, const struct tt_cmd_end *cmd)
{
	u32 irq = cmd->cmd.flags & TT_CMD_IRQ ? END_IRQ : 0;
	u64 seq = cmd->seq;

	/* If one launch will be the last to finish, leave the record to it and go on. */
	if (queue->copies || (queue->slots && !queue->serial))
		return false;
	if (queue->slots) {
		launch_add_end(queue, cmd);
		queue_consume(queue, cmd->cmd.size);
		return true;
	}
	queue_consume(queue, cmd->cmd.size);
	queue_write_record(queue, MSG_END, seq, irq);
	return true;
}

static bool copy_step(struct queue *queue, const struct tt_cmd_copy *cmd)
{
	u32 size = cmd->cmd.size;

	if (size < sizeof(*cmd) || cmd->size - 1 >= TT_MAX_COPY_SIZE)
		return refuse(queue);
	if (queue_may_overlap(queue, cmd->cmd.flags) ? queue->copies == MAX_QUEUE_COPIES :
						       !queue_is_idle(queue))
		return false;
	link_send(&copier, MSG_COPY, queue->id, (u32)cmd, size, cmd->size);
	queue->copies++;
	queue->barrier = false;
	queue_consume(queue, size);
	return true;
}

static bool replay_step(struct queue *queue, const struct tt_cmd_replay *cmd)
{
	u32 size = cmd->size;

	if (cmd->bank >= params->num_dram_banks || (cmd->addr | size) % TT_CMD_ALIGN)
		return refuse(queue);
	if (queue->copies)
		return false;
	link_send(&prefetcher, MSG_REPLAY, queue->id, cmd->bank, cmd->addr, size);
	stage_drop(queue);
	queue_consume(queue, cmd->cmd.size);
	queue->replay_left = size;
	queue_find_head(queue);
	queue->barrier = true;
	return true;
}

static bool event_step(struct queue *queue, const struct tt_cmd_event *cmd)
{
	if (cmd->cmd.type == TT_CMD_SIGNAL) {
		scratch->counters[queue->id] = cmd->value;
		queue_set_wake(&event_waiters);
	} else if (cmd->queue >= TT_MAX_QUEUES) {
		return refuse(queue);
	} else if (!reached(scratch->counters[cmd->queue], cmd->value)) {
		queue_set_add(&event_waiters, queue);
		return false;
	}
	queue_consume(queue, cmd->cmd.size);
	return true;
}

static bool control_step(struct queue *queue, const struct tt_cmd *cmd)
{
	const struct tt_cmd_queue_reset *reset = (const void *)cmd;

	if (cmd->type == TT_CMD_TERMINATE)
		dispatch_terminate();
	if (reset->queue == TT_CONTROL_QUEUE || reset->queue >= TT_MAX_QUEUES ||
	    reset->ring_size & (reset->ring_size - 1) ||
	    (reset->ring_size | reset->ring_addr | reset->position) % TT_CMD_ALIGN)
		return refuse(queue);
	if (!reset_step(reset))
		return false;
	queue_consume(queue, cmd->size);
	return true;
}

static noinline bool other_step(struct queue *queue, const struct tt_cmd *cmd)
{
	u32 type = cmd->type;

	if (type == TT_CMD_PROGRESS && !queue->replay_left) {
		queue_consume(queue, cmd->size);
		link_send(&completer, MSG_PROGRESS, queue->id,
			  queue->streams[RING_STREAM].position, 0, 0);
		return true;
	}
	if (queue->group_size)
		return refuse(queue);
	if (type == TT_CMD_COPY)
		return copy_step(queue, (const void *)cmd);
	if (queue->replay_left)
		return refuse(queue);
	if (type == TT_CMD_REPLAY)
		return replay_step(queue, (const void *)cmd);

	if (!queue_is_idle(queue))
		return false;
	if (type == TT_CMD_WAIT || type == TT_CMD_SIGNAL)
		return event_step(queue, (const void *)cmd);
	if (queue->id == TT_CONTROL_QUEUE &&
	    (type == TT_CMD_QUEUE_RESET || type == TT_CMD_TERMINATE))
		return control_step(queue, cmd);
	return refuse(queue);
}

/* The next command is not all there. If the prefetcher lacks credit, it never will be. */
static bool starve(struct queue *queue)
{
	struct stream *stream = queue_stream(queue);

	if (stream_owed(stream) && (u16)(stream->filled - stream->freed) == STREAM_BUFFER_SIZE)
		free_stream(queue, queue_stream_id(queue));
	return false;
}

static bool launch_is_valid(const struct tt_cmd_launch *cmd, u32 size)
{
	struct tt_rect tiles = cmd->tiles;

	return size <= MAX_LAUNCH_SIZE && tiles.width && tiles.height &&
	       tiles.x + tiles.width <= params->grid_width &&
	       tiles.y + tiles.height <= params->grid_height;
}

static noinline bool member_step(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	struct group *group = &scratch->groups[queue->id];
	u32 index = queue->group_size;
	bool last = !(cmd->cmd.flags & TT_CMD_GROUP);

	if (!last && index == TT_MAX_GROUP - 1)
		return refuse(queue);
	/* The feeder may still read the last group's members. */
	if (!feed_has_landed(queue, queue->block_ticket))
		return false;
	stage_drop(queue);
	stage_keep_member(queue, cmd);
	group->members[index] = *cmd;
	group->masks[index] = rect_mask(cmd->tiles);
	group->masks[index + 1] = 0;
	queue->group_size++;
	queue_consume(queue, cmd->cmd.size);

	queue->group_complete = last;
	for (u32 i = 0; last && i <= index; i++)
		queue->mask |= group->masks[i];
	return true;
}

static noinline bool examine(struct queue *queue)
{
	u32 available = stream_available(queue_stream(queue)), size;
	const struct tt_cmd_launch *launch = queue_command(queue, 0);
	struct tt_cmd cmd = launch->cmd;

	if (!available)
		return starve(queue);

	size = cmd.size;
	if (unlikely(size % TT_CMD_ALIGN || size - 1 >= TT_CMD_MAX_SIZE ||
		     (queue->replay_left && size > queue->replay_left)))
		return refuse(queue);
	if (unlikely(size > available))
		return starve(queue);

	if (cmd.type == TT_CMD_END && likely(!(queue->group_size | queue->replay_left)))
		return end_step(queue, (const void *)launch);
	if (cmd.type != TT_CMD_LAUNCH)
		return other_step(queue, &launch->cmd);
	if (unlikely(!launch_is_valid(launch, size)))
		return refuse(queue);
	if (unlikely(cmd.flags & TT_CMD_GROUP || queue->group_size))
		return member_step(queue, launch);
	queue->mask = rect_mask(launch->tiles);
	return launch_step(queue, launch);
}

bool queue_step(struct queue *queue)
{
	if (unlikely(queue->halted))
		return false;
	if (likely(queue->offers))
		return launch_offer_next(queue);
	if (!queue->mask)
		return examine(queue);
	if (unlikely(queue->group_complete))
		return group_step(queue);
	return launch_step(queue, queue_command(queue, 0));
}
