// SPDX-License-Identifier: MIT
/*
 * The feed takes chunks to rectangles of workers, in order, without the dispatcher waiting.
 *
 * A chunk from elsewhere is first read into a bounce buffer. Chunks then take the two NoCs in turn,
 * and each NoC has one in flight, since multicasts that meet can hang it.
 */
#include "dispatcher.h"

#define NUM_CHUNKS	32
#define FIRST_TICKET	(-NUM_CHUNKS)

/* Counts of chunks: landed <= sent <= read <= queued. */
u32 feed_queued, feed_landed;
static u32 feed_read, feed_sent;

static struct chunk chunks[NUM_CHUNKS];
/* What each NIU's count will be when all its writes have landed. No other core's count there. */
static u32 write_acks[NUM_NOCS];
static struct queue_set waiters;
/* The first that any of them waits for. */
static u32 wake_ticket;

void feed_init(void)
{
	feed_queued = FIRST_TICKET;
	feed_read = FIRST_TICKET;
	feed_sent = FIRST_TICKET;
	feed_landed = FIRST_TICKET;
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		write_acks[noc] = niu_counter(noc, NIU_WRITE_ACKS);
}

static void wake_at(const struct queue *queue, u32 ticket)
{
	if (!feed_is_pending(wake_ticket) || reached(wake_ticket, ticket))
		wake_ticket = ticket;
	queue_set_add(&waiters, queue);
}

/* If these return false, then the queue is woken when it is worth asking again. */
bool feed_has_room(struct queue *queue, u32 count)
{
	if (feed_queued - feed_landed + count <= NUM_CHUNKS)
		return true;
	wake_at(queue, feed_queued + count - NUM_CHUNKS);
	return false;
}

bool feed_has_landed(struct queue *queue)
{
	if (likely(!feed_is_pending(queue->ticket)))
		return true;
	wake_at(queue, queue->ticket);
	return false;
}

/* @src is as aligned as the NoC needs, and @size is one packet at the most. */
void feed_add(u32 node, u32 src, u32 dst, u32 size, u32 mask)
{
	while (feed_queued - feed_landed == NUM_CHUNKS)
		feed_poll();
	chunks[feed_queued++ % NUM_CHUNKS] = (struct chunk){ src, dst, mask, size, node };
}

static u32 source_of(const struct chunk *chunk)
{
	return chunk->node & ~CHUNK_FENCE;
}

static u32 id_of(u32 count)
{
	return ID_CHUNK + count / NUM_NOCS % NUM_CHUNK_IDS;
}

static bool buffer_is_busy(u32 noc)
{
	return reg_read(BRISC_BUFFER(noc) + NIU_CMD_CTRL) & 1;
}

static bool read_chunk(void)
{
	const struct chunk *chunk = &chunks[feed_read % NUM_CHUNKS];
	u32 noc = feed_read % NUM_NOCS, node = source_of(chunk), src = chunk->src;

	if (node == CHUNK_LOCAL)
		return true;
	if (feed_read - feed_landed >= NUM_BOUNCES || buffer_is_busy(noc))
		return false;
	if (node & CHUNK_DRAM) {
		src = noc_dram_addr(node & ~CHUNK_DRAM, src);
		node = params->dram[noc][node & ~CHUNK_DRAM];
	}
	noc_use_id(BRISC_BUFFER(noc), id_of(feed_read));
	noc_read(BRISC_BUFFER(noc), node, src, (u32)scratch->bounces[feed_read % NUM_BOUNCES],
		 chunk->size);
	return true;
}

static u32 node_at(u32 column, u32 row)
{
	return NOC_NODE(params->noc_x[column], params->noc_y[row]);
}

static bool send_chunk(void)
{
	const struct chunk *chunk = &chunks[feed_sent % NUM_CHUNKS];
	u32 noc = feed_sent % NUM_NOCS, src = chunk->src, mask = chunk->mask, first, last;

	if (feed_sent - feed_landed >= (chunk->node & CHUNK_FENCE ? 1 : NUM_NOCS) ||
	    buffer_is_busy(noc))
		return false;
	if (source_of(chunk) != CHUNK_LOCAL) {
		if (niu_counter(noc, NIU_OUTSTANDING(id_of(feed_sent))))
			return false;
		src = (u32)scratch->bounces[feed_sent % NUM_BOUNCES];
	}

	first = node_at(lowest_bit(mask), lowest_bit(mask >> 16));
	last = node_at(highest_bit(mask & 0xffff), highest_bit(mask >> 16));
	noc_use_id(BRISC_BUFFER(noc), NIU_ID_MULTICAST);
	noc_write(BRISC_BUFFER(noc), first == last ? NIU_WRITE : NIU_MULTICAST, src,
		  first == last ? first : noc_rectangle(noc, first, last), chunk->dst, chunk->size);
	write_acks[noc] += mask_tiles(mask);
	return true;
}

noinline void feed_poll(void)
{
	u32 noc = feed_landed % NUM_NOCS;

	if (feed_landed != feed_sent && niu_counter(noc, NIU_WRITE_ACKS) == write_acks[noc]) {
		if (++feed_landed == wake_ticket)
			queue_set_wake(&waiters);
	}
	/* Reads go first: a multicast holds up its NIU while it reserves its path. */
	while (feed_read != feed_queued && read_chunk())
		feed_read++;
	if (feed_sent != feed_read && send_chunk())
		feed_sent++;
}

void feed_drain(void)
{
	while (feed_landed != feed_queued)
		feed_poll();
}

/* Write to another service tile, and wait until it has landed. */
void feed_write_now(u32 src, u32 node, u32 dst, u32 size)
{
	u32 noc = noc_between(own_node, node);

	noc_use_id(BRISC_BUFFER(noc), ID_BLOCKING);
	noc_write(BRISC_BUFFER(noc), NIU_WRITE, src, node, dst, size);
	write_acks[noc]++;
	noc_await(BRISC_BUFFER(noc), ID_BLOCKING);
}
