// SPDX-License-Identifier: MIT
/*
 * Putting launch commands in the workers' staging area.
 *
 * A multicast costs far more to start than to lengthen. So a block takes as much of the queue's
 * stream as has been fetched, as it is, and later launches find their commands already there.
 * A block has its granules on every tile, wherever it was sent. It can always be sent again, since
 * the stream's buffer keeps a command until it has run.
 *
 * A group may be larger than that buffer, so its members are kept in the spare L1 of a service
 * tile. They all go to one block, each on its own tiles, which puts their semaphores at one address.
 */
#include "dispatcher.h"

#define NUM_GRANULES		(WORKER_STAGING_SIZE / GRANULE_SIZE)
#define MAX_BLOCK_SIZE		STREAM_BUFFER_SIZE
/* The other granules are for launches that have their tiles, so those that wait hold up nobody. */
#define COMMON_GRANULES		(BIT(NUM_GRANULES - 8) - 1)

#define GROUP_STORE_SIZE	(TT_MAX_GROUP * MAX_LAUNCH_SIZE)

_Static_assert(NUM_GRANULES == 32 && MAX_LAUNCH_SIZE % TT_CMD_ALIGN == 0, "");

static u32 used_granules;
static u8 block_users[NUM_GRANULES], block_granules[NUM_GRANULES];

/* Returns the first of @count free granules in a row among @pool, or NUM_GRANULES. */
static u32 find_granules(u32 count, u32 pool)
{
	u32 free = pool & ~used_granules, starts = free;

	for (u32 i = 1; i < count; i++)
		starts &= free >> i;
	return starts ? __builtin_ctz(starts) : NUM_GRANULES;
}

static bool take_block(struct queue *queue, u32 size, u32 pool)
{
	u32 count = DIV_ROUND_UP(size, GRANULE_SIZE), block = find_granules(count, pool);

	if (block == NUM_GRANULES)
		return false;
	used_granules |= (BIT(count) - 1) << block;
	block_granules[block] = count;
	block_users[block] = 1;
	queue->block = block;
	queue->block_size = size;
	queue->block_position = queue_stream(queue)->position;
	return true;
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

/* The block must have landed. */
void stage_drop(struct queue *queue)
{
	if (queue->block_mask)
		block_release(queue->block);
	queue->block_mask = 0;
	queue->foretold = 0;
	queue->group_staged = 0;
}

static u32 block_address(const struct queue *queue)
{
	return WORKER_STAGING + queue->block * GRANULE_SIZE;
}

static enum staging noinline send_block(struct queue *queue, u32 size, bool granted)
{
	u32 src = (u32)queue_command(queue, 0), span;
	u32 most = max(size, stream_span(src, stream_available(queue_stream(queue))));

	if (!feed_has_room(queue, 2))
		return STAGE_LATER;
	/* With nothing more to come for now, the next launches may well be a different job's. */
	if (queue->block_mask && (u16)(queue_stream(queue)->position - queue->block_position) + size <=
				 queue->block_size)
		queue->wide = true;
	else if (most - size <= TT_CMD_ALIGN)
		queue->wide = false;
	stage_drop(queue);

	if (!take_block(queue, min(most, MAX_BLOCK_SIZE), COMMON_GRANULES) &&
	    !take_block(queue, size, granted ? ~0u : COMMON_GRANULES))
		return STAGE_NO_ROOM;
	queue->block_mask = queue->wide ? grid_mask : queue->mask;

	span = stream_span(src, queue->block_size);
	feed_add(CHUNK_LOCAL, src, block_address(queue), span, queue->block_mask);
	if (span < queue->block_size)
		feed_add(CHUNK_LOCAL, stream_start(src), block_address(queue) + span,
			 queue->block_size - span, queue->block_mask);
	queue->ticket = feed_queued;
	return STAGED;
}

/* See to it that the queue's next command, of @size bytes, gets to its tiles. */
enum staging __hot stage_launch(struct queue *queue, u32 size, bool granted)
{
	u32 within = (u16)(queue_stream(queue)->position - queue->block_position);

	if (likely(mask_covers(queue->block_mask, queue->mask) && within + size <= queue->block_size))
		return STAGED;
	return send_block(queue, size, granted);
}

/* The queues are dealt out over the tiles that have no stream buffers. */
static u32 store_node(const struct queue *queue)
{
	return params->service[COPIER_TILE + queue->id % (params->num_service - COPIER_TILE)];
}

static u32 store_address(const struct queue *queue, u32 member)
{
	return SERVICE_BUFFERS + member * MAX_LAUNCH_SIZE +
	       queue->id / (params->num_service - COPIER_TILE) * GROUP_STORE_SIZE;
}

void stage_keep_member(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	u32 dst = store_address(queue, queue->group_size), size = cmd->cmd.size;
	u32 span = stream_span((u32)cmd, size);

	feed_write_now((u32)cmd, store_node(queue), dst, span);
	if (span < size)
		feed_write_now(stream_start((u32)cmd), store_node(queue), dst + span, size - span);
}

enum staging stage_group(struct queue *queue, bool granted)
{
	const struct group *group = &scratch->groups[queue->id];

	if (!queue->block_mask) {
		u32 size = 0;

		for (u32 i = 0; i < queue->group_size; i++)
			size = max(size, group->members[i].cmd.size);
		if (!take_block(queue, size, granted ? ~0u : COMMON_GRANULES))
			return STAGE_NO_ROOM;
		queue->block_mask = queue->mask;
	}

	for (u32 i = queue->group_staged; i < queue->group_size; i = ++queue->group_staged) {
		if (!feed_has_room(queue, 1))
			return STAGE_LATER;
		feed_add(store_node(queue), store_address(queue, i), block_address(queue),
			 group->members[i].cmd.size, group->masks[i]);
		queue->ticket = feed_queued;
	}
	return STAGED;
}
