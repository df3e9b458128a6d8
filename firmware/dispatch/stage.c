// SPDX-License-Identifier: MIT
/*
 * Putting launch commands in the workers' staging area.
 *
 * A multicast costs far more to start than to lengthen. So a block takes as much of the queue's
 * stream as has been fetched, as it is, and later launches find their commands already there.
 * A block has its granules on every tile, wherever it was sent. It can always be sent again, since
 * the stream's buffer keeps a command until it has run.
 *
 * A small command with nothing behind it is not worth a multicast. Its tiles pull it instead.
 *
 * A group may be larger than that buffer, so its members are kept in the spare L1 of a service
 * tile. They all go to one block, each on its own tiles, so their semaphores have one address.
 */
#include "dispatcher.h"

#define NUM_GRANULES		(WORKER_STAGING_SIZE / GRANULE_SIZE)
/* The other granules are for launches that have their tiles, so those that wait hold up nobody. */
#define COMMON_GRANULES		(BIT(NUM_GRANULES - 8) - 1)

#define GROUP_STORE_SIZE	(TT_MAX_GROUP * MAX_LAUNCH_SIZE)
#define GROUP_STORES_END \
	(SERVICE_BUFFERS + \
	 DIV_ROUND_UP(TT_MAX_QUEUES, MIN_SERVICE_TILES - FEEDER_TILE) * GROUP_STORE_SIZE)

_Static_assert(GROUP_STORES_END <= SERVICE_SCRATCH, "");
_Static_assert(GROUP_STORES_END + FEEDER_L1_SIZE <= L1_SIZE, "");
_Static_assert(NUM_GRANULES == 32 && MAX_LAUNCH_SIZE % TT_CMD_ALIGN == 0, "");

static u32 used_granules;
static fast8 block_users[NUM_GRANULES];
static u8 block_granules[NUM_GRANULES];

/* Returns the first of @count free granules in a row among @pool, or NUM_GRANULES. */
static u32 find_granules(u32 count, u32 pool)
{
	u32 free = pool & ~used_granules, starts = free;

	for (u32 i = 1; i < count; i++)
		starts &= free >> i;
	return starts ? lowest_bit(starts) : NUM_GRANULES;
}

/* Returns the block, or NUM_GRANULES. */
static u32 take_block(u32 size, u32 pool)
{
	u32 count = DIV_ROUND_UP(size, GRANULE_SIZE), block = find_granules(count, pool);

	if (block == NUM_GRANULES)
		return block;
	used_granules |= (BIT(count) - 1) << block;
	block_granules[block] = count;
	block_users[block] = 1;
	return block;
}

static void use_block(struct queue *queue, u32 block, u32 size, u32 used)
{
	queue->block = block;
	queue->block_left = size - used;
	queue->command = block * GRANULE_SIZE + used;
}

void block_hold(u32 block)
{
	block_users[block]++;
}

void block_release(u32 block)
{
	if (!--block_users[block])
		used_granules &= ~((BIT(block_granules[block]) - 1) << block);
}

void stage_drop(struct queue *queue)
{
	if (queue->ahead_size)
		block_release(queue->ahead);
	if (queue->block_mask)
		block_release(queue->block);
	queue->ahead_size = 0;
	queue->block_mask = 0;
	queue->block_left = 0;
	queue->foretold = 0;
}

/* Give up the queue's block, for the one that was sent ahead if that has anything left. */
noinline void stage_next_block(struct queue *queue)
{
	u32 used = (u16)(queue_stream(queue)->position - queue->ahead_position);

	if (used >= queue->ahead_size) {
		stage_drop(queue);
		return;
	}
	block_release(queue->block);
	use_block(queue, queue->ahead, queue->ahead_size, used);
	queue->block_ticket = queue->ahead_ticket;
	queue_needs(queue, queue->ahead_ticket);
	queue->ahead_size = 0;
	queue->foretold = 0;
}

/* Send @size bytes, from the next command on. */
static void feed_block(const struct queue *queue, u32 block, u32 size, u32 flags)
{
	feed_add(dispatcher_tile() | FEED_STREAM | flags, queue->head,
		 WORKER_STAGING + block * GRANULE_SIZE, size, queue->block_mask);
}

/* The queue's block is nearly used up. Only headers say where commands begin, so they overlap. */
noinline void stage_ahead(struct queue *queue)
{
	u32 size = stream_available(queue_stream(queue)), left = queue->block_left, block;

	/* Wait for enough to be worth a multicast, unless no more will come. */
	if (size <= left || (size - left < min(CREDIT_BATCH, left) && size != queue->replay_left))
		return;
	block = take_block(size, COMMON_GRANULES);
	if (block == NUM_GRANULES)
		return;
	feed_block(queue, block, size, FEED_AHEAD);
	queue->ahead = block;
	queue->ahead_size = size;
	queue->ahead_position = queue_stream(queue)->position;
	queue->ahead_ticket = feed_ticket();
}

/*
 * Not with semaphores, which every tile must have before any starts. Nor while the feeder is busy,
 * perhaps with a block that was given up and had the same place.
 */
static bool can_be_pulled(const struct queue *queue, u32 size)
{
	const struct tt_cmd_launch *cmd = queue_command(queue, 0);

	return queue_is_idle(queue) && !feed_is_pending(feed_ticket()) && size <= MAX_PULL_SIZE &&
	       stream_span(queue->head, size) == size && !cmd->num_semaphores;
}

static noinline enum staging send_block(struct queue *queue, u32 size, bool granted)
{
	u32 most = stream_available(queue_stream(queue)), block;
	bool alone = most - size <= TT_CMD_ALIGN;

	if (queue->ahead_size && size > queue->block_left) {
		stage_next_block(queue);
		if (command_is_staged(queue, size))
			return STAGED;
	}
	/* With nothing more to come for now, the next launches may well be a different job's. */
	if (size <= queue->block_left)
		queue->wide = true;
	else if (alone)
		queue->wide = false;
	stage_drop(queue);

	block = take_block(most, COMMON_GRANULES);
	if (block == NUM_GRANULES) {
		most = size;
		block = take_block(size, granted ? ~0u : COMMON_GRANULES);
		if (block == NUM_GRANULES)
			return STAGE_NO_ROOM;
	}
	if (alone && granted && can_be_pulled(queue, size)) {
		use_block(queue, block, size, 0);
		queue->block_mask = queue->mask;
		return STAGE_BY_PULL;
	}
	use_block(queue, block, most, 0);
	queue->block_mask = queue->wide ? grid_mask : queue->mask;
	feed_block(queue, block, most, 0);
	queue->block_ticket = feed_ticket();
	queue->ticket = feed_ticket();
	return STAGED;
}

/* See to it that the queue's next command, of @size bytes, gets to its tiles. */
enum staging stage_launch(struct queue *queue, u32 size, bool granted)
{
	return command_is_staged(queue, size) ? STAGED : send_block(queue, size, granted);
}

/* The queues are dealt out over the tiles that have no stream buffers. */
static u32 store_tile(const struct queue *queue)
{
	return FEEDER_TILE + queue->id % (params->num_service - FEEDER_TILE);
}

static u32 store_address(const struct queue *queue, u32 member)
{
	return SERVICE_BUFFERS + member * MAX_LAUNCH_SIZE +
	       queue->id / (params->num_service - FEEDER_TILE) * GROUP_STORE_SIZE;
}

void stage_keep_member(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	u32 dst = store_address(queue, queue->group_size), size = cmd->cmd.size;
	u32 node = params->service[store_tile(queue)], span = stream_span((u32)cmd, size);
	u32 buffer = BRISC_BUFFER(noc_between(own_node, node));

	noc_use_id(buffer, ID_BLOCKING);
	noc_write(buffer, NIU_WRITE, (u32)cmd, node, dst, span);
	if (span < size)
		noc_write(buffer, NIU_WRITE, stream_start((u32)cmd), node, dst + span, size - span);
	noc_await(buffer, ID_BLOCKING);
}

enum staging stage_group(struct queue *queue, bool granted)
{
	const struct group *group = &scratch->groups[queue->id];
	u32 size = 0, block;

	if (queue->block_mask)
		return STAGED;
	for (u32 i = 0; i < queue->group_size; i++)
		size = max(size, group->members[i].cmd.size);
	block = take_block(size, granted ? ~0u : COMMON_GRANULES);
	if (block == NUM_GRANULES)
		return STAGE_NO_ROOM;
	use_block(queue, block, size, 0);
	queue->block_mask = queue->mask;

	for (u32 i = 0; i < queue->group_size; i++)
		feed_add(store_tile(queue), store_address(queue, i),
			 WORKER_STAGING + queue->command, group->members[i].cmd.size,
			 group->masks[i]);
	queue->block_ticket = feed_ticket();
	queue->ticket = feed_ticket();
	return STAGED;
}
