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
 * So a queue gets only one ahead, and past a barrier only while its launches are brief.
 */
#define WINDOW			2
#define BRIEF_CYCLES		8192

/* The next block is sent when this little of the last is left, so that it lands in time. */
#define AHEAD_COMMANDS		4
#define AHEAD_SIZE		768

enum start {
	START_LATER,
	START_ALONE,		/* on tiles that it has to be granted */
	START_PIPELINED,	/* each tile runs it after the queue's last launch */
	START_ARMED,		/* the sequencer sends it when that launch is done */
};

struct slot slots[NUM_SLOTS];
u32 busy_slots;

static u32 launches;

/* Whether the queue's last launch is still in flight, and nobody else waits for its tiles. */
HW_INLINE bool keeps_tiles(const struct queue *queue)
{
	return queue->slots & BIT(queue->last_slot) &&
	       !(unlikely(first_waiter) && tiles_wanted(queue, slots[queue->last_slot].tiles));
}

static bool may_follow(const struct queue *queue)
{
	const struct tiles *last = &slots[queue->last_slot].tiles;

	return last->mask == queue->mask && !last->members && !queue->group_complete &&
	       keeps_tiles(queue);
}

HW_INLINE bool window_is_full(const struct queue *queue)
{
	return queue->armed ||
	       count_bits(queue->slots) >= WINDOW ||
	       count_bits(busy_slots) >= NUM_SLOTS - SPARE_SLOTS;
}

static enum start how_to_start(const struct queue *queue, u32 flags, bool has_table)
{
	bool overlaps = queue_may_overlap(queue, flags) && !(has_table && queue->copies);

	if (queue_is_idle(queue))
		return START_ALONE;
	if (may_follow(queue) && !window_is_full(queue)) {
		if (overlaps)
			return START_PIPELINED;
		if (queue->brief && queue->serial && !queue->copies)
			return START_ARMED;
	}
	if (!overlaps || tiles_holders(queue_tiles(queue), queue->slots) ||
	    (queue->slots && count_bits(busy_slots) >= NUM_SLOTS - SPARE_SLOTS))
		return START_LATER;
	return START_ALONE;
}

/* Turns a launch that cannot have its tiles into one that is merely staged. */
static enum start grant(struct queue *queue, enum start start)
{
	if (start != START_ALONE || (!busy_slots && (!first_waiter || first_waiter == queue)) ||
	    (tiles_are_free(queue) && busy_slots != ALL_SLOTS))
		return start;
	tiles_wait(queue);
	queue_set_blocked(queue, queue_is_idle(queue));
	return START_LATER;
}

/* Returns whether the launch can be sent. If it only waits for its data, it keeps its tiles. */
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

/* The first two words of a command, which are all that the busiest paths look at. */
struct header {
	u32 cmd;
	u32 tiles;
};

#define HEADER_SIZE(cmd)	((cmd) >> 16)
#define HEADER_FLAGS(cmd)	((cmd) >> 8 & 0xff)
/* The type, whether it is in a group, and the bits of the size that must be 0. */
#define HEADER_KIND(cmd)	((cmd) & (0xff | TT_CMD_GROUP << 8 | (TT_CMD_ALIGN - 1) << 16))
#define HEADER_IS_END(cmd)	(((cmd) & ~(0xff << 8)) == (TT_CMD_END | TT_CMD_ALIGN << 16))

/*
 * Returns how far from the next command the first launch is, if at most an END comes before it, and
 * it is on @tiles and within @size bytes. Otherwise returns @size.
 */
HW_INLINE u32 peek(const struct queue *queue, u32 offset, u32 size, u32 tiles)
{
	struct header next = *(const struct header *)queue_command(queue, offset);

	if (HEADER_IS_END(next.cmd) && !queue->replay_left) {
		offset += TT_CMD_ALIGN;
		next = *(const struct header *)queue_command(queue, offset);
	}
	if (offset >= size || HEADER_KIND(next.cmd) != TT_CMD_LAUNCH || next.tiles != tiles ||
	    HEADER_SIZE(next.cmd) - 1 >= size - offset)
		return size;
	return offset;
}

static u32 order_tiles(u32 mask)
{
	return ORDER_TILES(lowest_bit(mask), highest_bit(mask & 0xffff),
			   lowest_bit(mask >> 16), highest_bit(mask >> 16));
}

HW_INLINE void write_order(u32 index, u32 member, u32 what, u32 where, u32 time)
{
	volatile struct tt_launch_order *order = &shared->slot_orders[index][member];
	u32 number = TT_FIRST_LAUNCH + launches++;

	order->what = what | ORDER_VALID | index << ORDER_SLOT_SHIFT;
	order->where = where;
	order->number = number;
	order->time = time;
}

HW_INLINE u32 take_slot(struct queue *queue, u32 mask, u32 image_start, u32 image_end, u32 time)
{
	u32 index = lowest_bit(~busy_slots);
	struct slot *slot = &slots[index];

	slot->queue = queue;
	slot->tiles = (struct tiles){ mask, NULL };
	slot->block = queue->block;
	slot->end_flags = 0;
	slot->image_start = image_start;
	slot->image_end = image_end;
	slot->time = time;
	block_hold(queue->block);
	busy_slots |= BIT(index);
	return index;
}

HW_INLINE void send(struct queue *queue, enum start start, u32 index, u32 members, u32 tiles)
{
	link_send_here(&sequencer, MSG_LAUNCH, 0, index | members << 8, tiles,
		       start == START_ARMED ? queue->last_slot : NUM_SLOTS);
	queue->armed = start == START_ARMED;
	queue->slots |= BIT(index);
	queue->last_slot = index;
	queue->barrier = false;
}

/* The queue's next launch has been sent. */
static void got_tiles(struct queue *queue, enum start start)
{
	if (start == START_ALONE) {
		queue->serial = queue->slots == BIT(queue->last_slot);
		tiles_stop_waiting(queue);
	}
	queue->looked_ahead = false;
	queue->mask = 0;
}

HW_INLINE void send_launch(struct queue *queue, enum start start, u32 mask, u32 where)
{
	const struct tt_cmd_launch *cmd = queue_command(queue, 0);
	struct header header = *(const struct header *)cmd;
	u32 image = cmd->image_l1, image_size = cmd->image_size, time = reg_read(TILE_CLOCK_LO);
	u32 what = queue->command | queue->id << ORDER_QUEUE_SHIFT, lane = HEAD_LANE, index, next;

	if (start == START_PIPELINED)
		lane = queue->lane == HEAD_LANE ? 0 : (queue->lane + 1) % PIPELINE_LANES;
	queue->lane = lane;
	what |= lane << ORDER_LANE_SHIFT;
	if (queue->foretold && queue->foretold == queue->command)
		what |= ORDER_FORETOLD;
	index = take_slot(queue, mask, image, image + image_size, time);

	if (unlikely(queue->ahead_size) && !feed_is_pending(queue->ahead_ticket))
		stage_next_block(queue);
	/* The workers will pull the next launch's table, which a copy may be writing. */
	next = peek(queue, HEADER_SIZE(header.cmd), queue->block_left, header.tiles);
	next = next < queue->block_left && !queue->copies ? queue->command + next : 0;
	queue->foretold = next;

	write_order(index, 0, what, where | next, time);
	send(queue, start, index, 1, mask_tiles(mask));
	queue_advance(queue, HEADER_SIZE(header.cmd));
}

/* The queue's last launch must be the last to finish. */
void __hot launch_add_end(struct queue *queue, const struct tt_cmd_end *cmd)
{
	slots[queue->last_slot].end_flags |=
		SLOT_ENDS | (cmd->cmd.flags & TT_CMD_IRQ ? END_IRQ : 0);
	scratch->slot_seq[queue->last_slot] = cmd->seq;
	queue->barrier = true;
	queue_advance(queue, cmd->cmd.size);
}

/*
 * The short way for a launch that was foretold: it is known to be well formed, staged, and on the
 * tiles of the one before. Returns false if the queue needs a step of the ordinary kind.
 */
noinline bool __hot launch_follow(struct queue *queue)
{
	const struct tt_cmd_launch *cmd;
	enum start start;
	u32 word, mask;

	if (unlikely(queue->halted || queue->mask || !queue->serial))
		return false;
	if (likely(keeps_tiles(queue))) {
		mask = slots[queue->last_slot].tiles.mask;
	} else {
		/* After a long launch: go on at once if nobody else has come for any tile. */
		if (busy_slots || first_waiter || queue->foretold != queue->command)
			return false;
		cmd = queue_command(queue, 0);
		mask = rect_mask(cmd->tiles);
	}
	do {
		if (unlikely(!queue->foretold))
			return false;
		if (queue->foretold != queue->command)
			launch_add_end(queue, queue_command(queue, 0));
		cmd = queue_command(queue, 0);
		word = ((const struct header *)cmd)->cmd;
		if (unlikely(!image_is_at_hand(cmd->program_id, mask)) &&
		    !image_is_there(queue, cmd->program_id, mask))
			return false;

		if (unlikely(!queue->slots))
			start = START_ALONE;
		else if (queue_may_overlap(queue, HEADER_FLAGS(word)))
			start = START_PIPELINED;
		else
			start = START_ARMED;
		if (window_is_full(queue) || (start == START_ARMED && !queue->brief))
			break;
		if (unlikely(feed_is_pending(queue->ticket)))
			return false;
		send_launch(queue, start, mask, order_tiles(mask));
	} while (!window_is_full(queue));

	if (unlikely(queue->block_left <= max(AHEAD_COMMANDS * HEADER_SIZE(word), AHEAD_SIZE)) &&
	    queue->block_left && !queue->ahead_size)
		stage_ahead(queue);
	/* Without a foretold launch, there may be something else to do or to stage. */
	return queue->foretold;
}

static noinline void look_ahead(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	const struct header *header = (const struct header *)cmd;
	u32 size = stream_available(queue_stream(queue));
	u32 offset = peek(queue, HEADER_SIZE(header->cmd), size, header->tiles);
	const struct tt_cmd_launch *next = queue_command(queue, offset);

	if (offset < size && next->program_id != cmd->program_id)
		image_look_ahead(queue, cmd, next);
}

bool launch_step(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	enum start start = grant(queue, how_to_start(queue, cmd->cmd.flags, cmd->table_addr));
	bool granted = start == START_ALONE;
	enum staging staging = stage_launch(queue, cmd->cmd.size, granted);

	if (likely(staging == STAGED))
		staging = image_stage(queue, cmd, queue->mask, granted);
	if (likely(is_ready(queue, start, staging))) {
		send_launch(queue, start, queue->mask, order_tiles(queue->mask));
		got_tiles(queue, start);
		return true;
	}
	/* While images are on their way, keep the next one coming. */
	if (staging == STAGED && !queue->looked_ahead)
		look_ahead(queue, cmd);
	return false;
}

static void send_group(struct queue *queue, const struct group *group)
{
	u32 what = queue->command | HEAD_LANE << ORDER_LANE_SHIFT | queue->id << ORDER_QUEUE_SHIFT;
	u32 index = take_slot(queue, queue->mask, ~0u, 0, reg_read(TILE_CLOCK_LO));
	u32 count = queue->group_size, tiles = 0;
	struct slot *slot = &slots[index];

	for (u32 i = 0; i < count; i++) {
		const struct tt_cmd_launch *cmd = &group->members[i];

		slot->image_start = min(slot->image_start, cmd->image_l1);
		slot->image_end = max(slot->image_end, cmd->image_l1 + cmd->image_size);
		scratch->slot_members[index][i] = group->masks[i];
		tiles += mask_tiles(group->masks[i]);
		write_order(index, i, what, order_tiles(group->masks[i]), slot->time);
	}
	scratch->slot_members[index][count] = 0;
	slot->tiles.members = scratch->slot_members[index];

	send(queue, START_ALONE, index, count, tiles);
	got_tiles(queue, START_ALONE);
	queue->group_size = 0;
	queue->group_complete = false;
	stage_drop(queue);
}

noinline bool group_step(struct queue *queue)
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
	if (unlikely(first_waiter))
		tiles_released(BIT(index));
}
