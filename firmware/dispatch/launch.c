// SPDX-License-Identifier: MIT
/*
 * Starting launches. A launch is staged as soon as it is the next command of its queue, and sent
 * once it has landed, its queue's earlier work allows it, and it has its tiles.
 */
#include "dispatcher.h"

#define ALL_SLOTS		(BIT(NUM_SLOTS) - 1)
/* These many slots are kept for queues that have none. */
#define SPARE_SLOTS		8

/*
 * A launch that is sent before the one ahead of it is done cannot be taken back for another queue.
 * So a queue gets far ahead only while its launches take less than this.
 */
#define BRIEF_CYCLES		8192

enum start {
	START_LATER,
	START_ALONE,		/* on tiles that it has to be granted */
	START_PIPELINED,	/* each tile runs it after the queue's last launch */
	START_ARMED,		/* the sequencer sends it when that launch is done */
};

struct slot slots[NUM_SLOTS];
u32 busy_slots;

/* Counts from just below its wrap. */
static u32 launches;
#define FIRST_LAUNCH_NUMBER	(-16)

/* Whether the next launch may take over the tiles of the queue's last one. */
static bool may_follow(const struct queue *queue)
{
	const struct slot *last = &slots[queue->last_slot];

	return queue->slots & BIT(queue->last_slot) && last->tiles.mask == queue->mask &&
	       !last->tiles.members && !queue->group_complete && !queue->armed &&
	       !(first_waiter && tiles_wanted(queue, last->tiles));
}

static enum start __hot how_to_start(const struct queue *queue, u32 flags, bool has_table)
{
	u32 depth = __builtin_popcount(queue->slots);

	if (queue_is_idle(queue))
		return START_ALONE;
	if (depth && __builtin_popcount(busy_slots) >= NUM_SLOTS - SPARE_SLOTS)
		return START_LATER;
	if (!queue_may_overlap(queue, flags) || (has_table && queue->copies))
		return queue->brief && queue->serial && !queue->copies && may_follow(queue) ?
			START_ARMED : START_LATER;

	if (may_follow(queue))
		return depth < (queue->brief ? PIPELINE_LANES : 2) ? START_PIPELINED : START_LATER;
	return tiles_holders(queue_tiles(queue), queue->slots) ? START_LATER : START_ALONE;
}

/* Turns a launch that cannot have its tiles into one that is merely staged. */
static enum start grant(struct queue *queue, enum start start)
{
	if (start != START_ALONE || likely(tiles_are_free(queue) && busy_slots != ALL_SLOTS))
		return start;
	tiles_wait(queue);
	queue_set_blocked(queue, queue_is_idle(queue));
	return START_LATER;
}

/* Returns whether the launch can be sent. If it is only waiting for its data, it keeps its tiles. */
static bool is_ready(struct queue *queue, enum start start, enum staging staging)
{
	if (start == START_LATER || unlikely(staging == STAGE_REFUSED))
		return false;
	queue_set_blocked(queue, staging == STAGE_NO_ROOM && queue_is_idle(queue));
	if (likely(staging == STAGED && feed_has_landed(queue)))
		return true;
	if (start == START_ALONE)
		tiles_wait(queue);
	return false;
}

/* The launch that follows @cmd, if only an END lies between and it is within @size bytes. */
static const struct tt_cmd_launch *peek(struct queue *queue, const struct tt_cmd_launch *cmd,
					u32 size, u32 *offset)
{
	const struct tt_cmd_launch *next;

	*offset = cmd->cmd.size;
	if (*offset >= size)
		return NULL;
	next = queue_command(queue, *offset);
	if (next->cmd.type == TT_CMD_END) {
		*offset += TT_CMD_ALIGN;
		if (*offset >= size || next->cmd.size != TT_CMD_ALIGN)
			return NULL;
		next = queue_command(queue, *offset);
	}
	if (next->cmd.type != TT_CMD_LAUNCH || next->cmd.flags & TT_CMD_GROUP ||
	    *offset + next->cmd.size > size)
		return NULL;
	return next;
}

static bool same_tiles(const struct tt_cmd_launch *a, const struct tt_cmd_launch *b)
{
	return a->tiles.x == b->tiles.x && a->tiles.y == b->tiles.y &&
	       a->tiles.width == b->tiles.width && a->tiles.height == b->tiles.height;
}

static u32 order_tiles(u32 mask)
{
	return ORDER_TILES(__builtin_ctz(mask), 31 - __builtin_clz(mask & 0xffff),
			   __builtin_ctz(mask >> 16), 15 - __builtin_clz(mask));
}

HW_INLINE void write_order(u32 index, u32 member, u32 what, u32 where)
{
	volatile struct tt_launch_order *order = &shared->slot_orders[index][member];
	u32 number = FIRST_LAUNCH_NUMBER + launches++, time = slots[index].time;

	order->what = what | ORDER_VALID | index << ORDER_SLOT_SHIFT;
	order->where = where;
	order->number = number;
	order->time = time;
}

HW_INLINE u32 take_slot(struct queue *queue, u32 image_start, u32 image_end)
{
	u32 index = __builtin_ctz(~busy_slots);
	struct slot *slot = &slots[index];

	slot->time = reg_read(TILE_CLOCK_LO);
	slot->queue = queue;
	slot->tiles = (struct tiles){ queue->mask, NULL };
	slot->image_start = image_start;
	slot->image_end = image_end;
	slot->block = queue->block;
	slot->end_flags = 0;
	block_hold(queue->block);
	busy_slots |= BIT(index);
	return index;
}

HW_INLINE void send(struct queue *queue, enum start start, u32 index, u32 members, u32 tiles)
{
	link_send(&sequencer, MSG_LAUNCH, 0, index | members << 8, tiles,
		  start == START_ARMED ? queue->last_slot : NUM_SLOTS);

	if (start == START_ALONE) {
		queue->serial = !queue->slots;
		tiles_stop_waiting(queue);
	}
	queue->armed = start == START_ARMED;
	queue->slots |= BIT(index);
	queue->last_slot = index;
	queue->barrier = false;
	queue->looked_ahead = false;
	queue->mask = 0;
}

static void __hot send_launch(struct queue *queue, const struct tt_cmd_launch *cmd,
			      enum start start)
{
	u32 within = (u16)(queue_stream(queue)->position - queue->block_position), offset;
	u32 command = queue->block * GRANULE_SIZE + within, mask = queue->mask;
	const struct tt_cmd_launch *next = peek(queue, cmd, queue->block_size - within, &offset);
	u32 index = take_slot(queue, cmd->image_l1, cmd->image_l1 + cmd->image_size);
	u32 what = command | queue->id << ORDER_QUEUE_SHIFT;

	if (start != START_PIPELINED)
		queue->lane = HEAD_LANE;
	else
		queue->lane = queue->lane == HEAD_LANE ? 0 : (queue->lane + 1) % PIPELINE_LANES;
	what |= queue->lane << ORDER_LANE_SHIFT;
	if (command && command == queue->foretold)
		what |= ORDER_FORETOLD;

	/* The workers will pull the next launch's table, which a copy may be writing. */
	queue->foretold = next && same_tiles(cmd, next) && !queue->copies ? command + offset : 0;
	write_order(index, 0, what, order_tiles(mask) | queue->foretold);
	send(queue, start, index, 1, mask_tiles(mask));
	queue_consume(queue, cmd->cmd.size);
}

static void noinline look_ahead(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	u32 offset;
	const struct tt_cmd_launch *next =
		peek(queue, cmd, stream_available(queue_stream(queue)), &offset);

	if (next && next->program_id != cmd->program_id)
		image_look_ahead(queue, cmd, next);
}

bool __hot launch_step(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	enum start start = grant(queue, how_to_start(queue, cmd->cmd.flags, cmd->table_addr));
	bool granted = start == START_ALONE;
	enum staging staging = stage_launch(queue, cmd->cmd.size, granted);

	if (likely(staging == STAGED))
		staging = image_stage(queue, cmd, queue->mask, granted);
	if (likely(is_ready(queue, start, staging))) {
		send_launch(queue, cmd, start);
		return true;
	}
	/* While images are on their way, keep the next one coming. */
	if (staging == STAGED && feed_queued != feed_landed && !queue->looked_ahead)
		look_ahead(queue, cmd);
	return false;
}

static void send_group(struct queue *queue, const struct group *group)
{
	u32 what = queue->block * GRANULE_SIZE | HEAD_LANE << ORDER_LANE_SHIFT |
		   queue->id << ORDER_QUEUE_SHIFT;
	u32 index = take_slot(queue, ~0u, 0), count = queue->group_size, tiles = 0;
	struct slot *slot = &slots[index];

	for (u32 i = 0; i < count; i++) {
		const struct tt_cmd_launch *cmd = &group->members[i];

		slot->image_start = min(slot->image_start, cmd->image_l1);
		slot->image_end = max(slot->image_end, cmd->image_l1 + cmd->image_size);
		scratch->slot_members[index][i] = group->masks[i];
		tiles += mask_tiles(group->masks[i]);
		write_order(index, i, what, order_tiles(group->masks[i]));
	}
	scratch->slot_members[index][count] = 0;
	slot->tiles.members = scratch->slot_members[index];

	send(queue, START_ALONE, index, count, tiles);
	queue->group_size = 0;
	queue->group_complete = false;
	stage_drop(queue);
}

bool noinline group_step(struct queue *queue)
{
	const struct group *group = &scratch->groups[queue->id];
	enum staging staging;
	enum start start;
	u32 tables = 0;

	for (u32 i = 0; i < queue->group_size; i++)
		tables |= group->members[i].table_addr;
	start = grant(queue, how_to_start(queue, group->members[0].cmd.flags, tables));

	staging = stage_group(queue, start == START_ALONE);
	for (u32 i = 0; i < queue->group_size && staging == STAGED; i++)
		staging = image_stage(queue, &group->members[i], group->masks[i],
				      start == START_ALONE);
	if (!is_ready(queue, start, staging))
		return false;
	send_group(queue, group);
	return true;
}

void __hot launch_done(u32 index)
{
	struct slot *slot = &slots[index];
	struct queue *queue = slot->queue;
	u32 now = reg_read(TILE_CLOCK_LO);

	busy_slots &= ~BIT(index);
	queue->slots &= ~BIT(index);
	if (!(queue->slots & (queue->slots - 1)))
		queue->armed = false;
	if (slot->end_flags && !queue->halted)
		queue_write_record(queue, MSG_END, scratch->slot_seq[index],
				   slot->end_flags & END_IRQ);
	queue->brief = now - slot->time < BRIEF_CYCLES;
	block_release(slot->block);
	if (first_waiter)
		tiles_released(BIT(index));
}
