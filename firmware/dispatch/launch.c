// SPDX-License-Identifier: MIT
/*
 * Starting launches. A launch is staged as soon as it is the next command of its queue, and sent
 * once its queue's earlier work allows it and it has its tiles. The sequencer waits for its command
 * and its image to land.
 *
 * If all that it waits for is the end of an earlier launch, its gate, then it is offered to the
 * sequencer, which sends it at that moment. The queue gets past it only then, so it can be
 * withdrawn when another queue comes for the tiles.
 */
#include "dispatcher.h"

#define ALL_SLOTS		(BIT(NUM_SLOTS) - 1)
/* The other slots are kept for queues that have none. */
#define COMMON_SLOTS		(ALL_SLOTS >> 8)

/* Enough to hide the dispatcher's slower turns, and the time that new code takes to arrive. */
#define MAX_OFFERS		3

/* The next block is sent when this little of the last is left, so that it lands in time. */
#define AHEAD_COMMANDS		3
#define AHEAD_SIZE		512

enum start {
	START_LATER,
	START_ALONE,		/* on tiles that it has to be granted */
	START_BEHIND,		/* it follows the queue's last launch, with nobody in its way */
};

struct slot slots[NUM_SLOTS];
u32 busy_slots;

static u32 launches;

HW_INLINE bool slots_are_scarce(void)
{
	return (busy_slots & COMMON_SLOTS) == COMMON_SLOTS;
}

/* One that @overlaps the last launch must have the same tiles, each of which keeps the order. */
HW_INLINE bool may_follow(const struct queue *queue, bool overlaps)
{
	const struct tiles *last = &slots[queue->last_slot].tiles;
	struct tiles tiles = { queue->mask, NULL };

	if (!queue->slots || !queue->serial || slots_are_scarce() || (!overlaps && queue->copies) ||
	    (unlikely(first_waiter) && tiles_wanted(queue, tiles)))
		return false;
	if (last->mask == tiles.mask && !last->members)
		return true;
	return !overlaps && !tiles_holders(tiles, busy_slots & ~queue->slots);
}

/* A launch that cannot have its tiles is merely staged. */
static noinline enum start grant(struct queue *queue)
{
	if (tiles_are_free(queue) && busy_slots != ALL_SLOTS)
		return START_ALONE;
	tiles_wait(queue);
	queue_set_blocked(queue, queue_is_idle(queue));
	return START_LATER;
}

/* @overlaps is whether it need not wait for the queue's earlier commands. */
HW_INLINE enum start start_alone(struct queue *queue, bool overlaps)
{
	if (queue_is_idle(queue))
		return likely(!busy_slots && (!first_waiter || first_waiter == queue)) ?
		       START_ALONE : grant(queue);
	if (!overlaps || tiles_holders(queue_tiles(queue), queue->slots) ||
	    (queue->slots && slots_are_scarce()))
		return START_LATER;
	return grant(queue);
}

HW_INLINE bool may_overlap(const struct queue *queue, u32 flags, bool has_table)
{
	return queue_may_overlap(queue, flags) && !(queue->copies && has_table);
}

/* Whether the launch can be sent. If it only lacks room for its command, it keeps its tiles. */
HW_INLINE bool is_ready(struct queue *queue, enum start start, enum staging staging)
{
	if (start == START_LATER || unlikely(staging == STAGE_REFUSED))
		return false;
	queue_set_blocked(queue, staging == STAGE_NO_ROOM && queue_is_idle(queue));
	if (unlikely(staging != STAGED) && start == START_ALONE)
		tiles_wait(queue);
	return staging == STAGED;
}

/* The first two words of a command, which are all that the busiest paths look at. */
struct header {
	u32 cmd;
	u32 tiles;
};

#define HEADER_SIZE(cmd)	((cmd) >> 16)
/* The type, whether it is in a group, and the bits of the size that must be 0. */
#define HEADER_KIND(cmd)	((cmd) & (0xff | TT_CMD_GROUP << 8 | (TT_CMD_ALIGN - 1) << 16))
#define HEADER_IS_END(cmd)	(((cmd) & ~(0xff << 8)) == (TT_CMD_END | TT_CMD_ALIGN << 16))

/*
 * Returns how far from the next command the first launch is, if at most an END comes before it, and
 * it is on @tiles and within @size bytes. Otherwise returns 0.
 */
HW_INLINE u32 peek(const struct queue *queue, u32 offset, u32 size, u32 tiles)
{
	struct header next = *(const struct header *)queue_command(queue, offset);

	if (HEADER_IS_END(next.cmd) && !queue->replay_left) {
		offset += TT_CMD_ALIGN;
		next = *(const struct header *)queue_command(queue, offset);
	}
	if (unlikely(offset >= size || HEADER_KIND(next.cmd) != TT_CMD_LAUNCH ||
		     next.tiles != tiles || HEADER_SIZE(next.cmd) - 1 >= size - offset))
		return 0;
	return offset;
}

HW_INLINE void write_order(u32 index, u32 member, u32 what, u32 where)
{
	volatile struct tt_launch_order *order = &shared->slot_orders[index][member];
	u32 time = reg_read(TILE_CLOCK_LO), number = TT_FIRST_LAUNCH + launches++;

	order->what = what | ORDER_VALID | index << ORDER_SLOT_SHIFT;
	order->where = where | ORDER_VALID;
	order->number = number;
	order->time = time;
}

/* Its image is left to the caller. */
HW_INLINE u32 take_slot(struct queue *queue, u32 before, u32 gate)
{
	u32 index = lowest_bit(~busy_slots), block = queue->block, mask = queue->mask;
	struct slot *slot = &slots[index];

	busy_slots |= BIT(index);
	queue->slots |= BIT(index);
	queue->last_slot = index;
	queue->barrier = false;
	slot->queue = queue;
	slot->tiles = (struct tiles){ mask, NULL };
	slot->block = block;
	slot->flags = 0;
	slot->before = before;
	slot->gate = gate;
	slot->held = NO_SLOT;
	block_hold(block);
	return index;
}

/* Returns what send() must wait for: until this store lands, the counter says done. */
HW_INLINE u32 set_counter(u32 index, u32 tiles)
{
	stream_set(LAUNCH_STREAM(index), COUNT_DONE - tiles);
	return reg_read(STREAM_REG(LAUNCH_STREAM(index), STREAM_RECEIVED));
}

HW_INLINE void send(const struct queue *queue, u32 index, u32 members, u32 read_back, u32 before,
		    u32 gate)
{
	u32 ticket = unlikely(feed_is_pending(queue->ticket)) ? queue->ticket : feeder.credit;

	load_complete(read_back);
	link_send_here(&sequencer, MSG_LAUNCH, 0, index | members << 8, before | gate << 8, ticket);
}

/* The queue has been granted its tiles, for a launch that it is about to send. */
static void got_tiles(struct queue *queue)
{
	queue->serial = !queue->slots;
	if (queue->waiting)
		tiles_stop_waiting(queue);
}

/* The queue's last launch must be the last to finish. It is left to write the record. */
void __hot launch_add_end(struct queue *queue, const struct tt_cmd_end *cmd)
{
	slots[queue->last_slot].flags |= SLOT_ENDS | (cmd->cmd.flags & TT_CMD_IRQ ? END_IRQ : 0);
	scratch->slot_seq[queue->last_slot] = cmd->seq;
	queue->barrier = true;
}

/* Get past @span bytes of a launch that is beyond recall. */
HW_INLINE void pass(struct queue *queue, u32 span)
{
	queue_advance(queue, span);
	/* A launch that was foretold is known to be well formed, and on the same tiles. */
	if (unlikely(!queue->foretold) && !queue->offers)
		queue->mask = 0;
}

/* Send or offer the launch that follows the queue's offers. */
HW_INLINE void order(struct queue *queue, const struct tt_cmd_launch *cmd, u32 before, u32 gate,
		     bool pulled)
{
	struct header header = *(const struct header *)cmd;
	u32 image = cmd->image_l1, image_size = cmd->image_size;
	u32 offset = queue->offered, command = queue->command + offset;
	u32 what = command | queue->id << ORDER_QUEUE_SHIFT, index = take_slot(queue, before, gate);
	u32 size = HEADER_SIZE(header.cmd), next = 0, where, read_back;
	struct slot *slot = &slots[index];

	slot->image_start = image;
	slot->image_end = image + image_size;
	if (likely(queue->foretold && queue->foretold == command))
		what |= ORDER_FORETOLD;
	/* The order names the next command, so its block must land first too. */
	if (unlikely(queue->ahead_size) &&
	    (!feed_is_pending(queue->ahead_ticket) || queue->block_left < offset + 2 * size))
		stage_next_block(queue);

	/* The workers will pull the next launch's table, which a copy may be writing. */
	if (likely(queue->serial && !queue->copies))
		next = peek(queue, offset + size, queue->block_left, header.tiles);
	queue->foretold = next ? queue->command + next : 0;
	where = order_tiles(header.tiles) | queue->foretold;
	if (pulled) {
		what |= ORDER_PULL;
		where |= ((u32)cmd - SERVICE_BUFFERS) % QUEUE_BUFFERS_SIZE | ORDER_PULL_SIZE(size);
		slot->flags = SLOT_PULLS;
		queue->lends = true;
	}
	read_back = set_counter(index, (header.tiles >> 16 & 0xff) * (header.tiles >> 24));
	write_order(index, 0, what, where);
	send(queue, index, 1, read_back, before, gate);

	if (next > offset + size) {
		launch_add_end(queue, queue_command(queue, offset + size));
		size += TT_CMD_ALIGN;
	}
	if (unlikely(queue->block_left <= offset + max((AHEAD_COMMANDS + 1) * size, AHEAD_SIZE)) &&
	    queue->block_left && !queue->ahead_size && !pulled)
		stage_ahead(queue);
	if (unlikely(gate == NO_SLOT)) {
		pass(queue, size);
		return;
	}
	slots[gate].held = index;
	slot->span = size;
	queue->offered = offset + size;
	queue->offers++;
}

/* An independent launch may run one ahead, but no more, since that cannot be taken back. */
HW_INLINE u32 find_gate(const struct queue *queue, bool overlaps)
{
	u32 last = queue->last_slot;

	if (likely(!overlaps))
		return last;
	return queue->slots == BIT(last) ? NO_SLOT : slots[last].before;
}

/*
 * Offer the launch behind the queue's offers, if it was foretold. Nobody else then waits for its
 * tiles, and its command is staged.
 */
noinline bool __hot launch_offer_next(struct queue *queue)
{
	const struct tt_cmd_launch *cmd = queue_command(queue, queue->offered);
	u32 flags = cmd->cmd.flags, gate;

	if (unlikely(!queue->foretold || queue->offers == MAX_OFFERS || slots_are_scarce() ||
		     image_stage(queue, cmd, queue->mask, false) != STAGED))
		return false;
	gate = find_gate(queue, queue_may_overlap(queue, flags));
	if (unlikely(slots[gate].held != NO_SLOT))
		return false;
	order(queue, cmd, queue->last_slot, gate, false);
	return queue->offers < MAX_OFFERS;
}

bool launch_step(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	bool overlaps = may_overlap(queue, cmd->cmd.flags, cmd->table_addr);
	u32 before = NO_SLOT, gate = NO_SLOT;
	enum start start = START_BEHIND;
	enum staging staging;
	bool pulled;

	if (may_follow(queue, overlaps)) {
		before = queue->last_slot;
		gate = find_gate(queue, overlaps);
	} else {
		start = start_alone(queue, overlaps);
	}
	staging = stage_launch(queue, cmd->cmd.size, start == START_ALONE);
	pulled = staging == STAGE_BY_PULL;
	if (likely(staging == STAGED || pulled))
		staging = image_stage(queue, cmd, queue->mask, start == START_ALONE);
	if (!is_ready(queue, start, staging))
		return false;
	if (start == START_ALONE)
		got_tiles(queue);
	order(queue, cmd, before, gate, pulled);
	return true;
}

static void send_group(struct queue *queue, const struct group *group)
{
	u32 what = queue->command | queue->id << ORDER_QUEUE_SHIFT;
	u32 index = take_slot(queue, NO_SLOT, NO_SLOT), count = queue->group_size, tiles = 0;
	struct slot *slot = &slots[index];

	slot->image_start = ~0u;
	slot->image_end = 0;
	for (u32 i = 0; i < count; i++) {
		const struct tt_cmd_launch *cmd = &group->members[i];

		slot->image_start = min(slot->image_start, cmd->image_l1);
		slot->image_end = max(slot->image_end, cmd->image_l1 + cmd->image_size);
		scratch->slot_members[index][i] = group->masks[i];
		tiles += cmd->tiles.width * cmd->tiles.height;
		write_order(index, i, what, order_tiles(((const struct header *)cmd)->tiles));
	}
	scratch->slot_members[index][count] = 0;
	slot->tiles.members = scratch->slot_members[index];

	send(queue, index, count, set_counter(index, tiles), NO_SLOT, NO_SLOT);
	queue->mask = 0;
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
	start = start_alone(queue, may_overlap(queue, group->members[0].cmd.flags, tables));

	staging = stage_group(queue, start == START_ALONE);
	for (u32 i = 0; i < queue->group_size && staging == STAGED; i++)
		staging = image_stage(queue, &group->members[i], group->masks[i],
				      start == START_ALONE);
	if (!is_ready(queue, start, staging))
		return false;
	got_tiles(queue);
	send_group(queue, group);
	return true;
}

/*
 * Take back the offers of the queues that have the slots in @slot_bits, the newest first. One that
 * has not passed its gate yet is answered as done.
 */
void launch_withdraw(u32 slot_bits)
{
	for_each_bit(holder, slot_bits) {
		struct queue *queue = slots[holder].queue;
		u32 index = queue->last_slot;

		if (!queue->offers || queue->halted || slots[index].flags & SLOT_RECALLED)
			continue;
		queue->foretold = 0;
		for (u32 left = queue->offers; left; left--, index = slots[index].before) {
			slots[index].flags |= SLOT_RECALLED;
			link_send_here(&sequencer, MSG_WITHDRAW, 0, index, 0, 0);
		}
	}
}

static void __cold withdrawn(struct queue *queue, const struct slot *slot)
{
	slots[slot->gate].held = NO_SLOT;
	queue->last_slot = slot->before;
	queue->offered -= slot->span;
	queue->offers--;
	queue->barrier = true;
}

HW_INLINE void ended(struct queue *queue, u32 index)
{
	const struct slot *slot = &slots[index];

	if (slot->flags) {
		if (slot->flags & SLOT_ENDS)
			queue_write_record(queue, MSG_END, scratch->slot_seq[index],
					   slot->flags & END_IRQ);
		if (slot->flags & SLOT_PULLS)
			queue->lends = false;
	}
	if (likely(slot->held != NO_SLOT)) {
		struct slot *held = &slots[slot->held];
		u32 span = held->span;

		held->gate = NO_SLOT;
		queue->offered -= span;
		queue->offers--;
		pass(queue, span);
	}
}

void __hot launch_done(u32 index)
{
	struct slot *slot = &slots[index];
	struct queue *queue = slot->queue;

	busy_slots &= ~BIT(index);
	queue->slots &= ~BIT(index);
	block_release(slot->block);
	if (likely(!queue->halted && slot->gate == NO_SLOT))
		ended(queue, index);
	else if (!queue->halted)
		withdrawn(queue, slot);
	if (unlikely(first_waiter))
		tiles_released(BIT(index));
}
