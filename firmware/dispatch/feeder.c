// SPDX-License-Identifier: MIT
/*
 * The feeder takes commands and code to rectangles of workers, in order. It gives credit for a
 * message only when its data has landed, so its credit word says how far the feed has come.
 *
 * It cuts the data into chunks of one packet, and reads each into a bounce buffer. Chunks take the
 * two NoCs in turn, and each NoC has one in flight, since multicasts that meet can hang it.
 */
#include "link.h"

#define NUM_BOUNCES	(NUM_NOCS * NUM_CHUNK_IDS)
#define BOUNCE(index)	(L1_SIZE - FEEDER_L1_SIZE + (index) * (FEEDER_L1_SIZE / NUM_BOUNCES))

#define GAP_CYCLES	700

_Static_assert(STREAM_BUFFER_SIZE <= NOC_MAX_PACKET, "commands are one chunk");

/* What is left to read of a message. */
struct job {
	u32 src;
	u32 dst;
	u32 size;
	u32 nodes[NUM_NOCS];	/* of the source */
	u32 first;		/* the corners of the rectangle */
	u32 last;
	u32 tiles;
	u32 mask;
	u32 flags;		/* FEED_* */
};

struct chunk {
	u32 bounce;
	u32 dst;
	u32 size;
	u32 ctrl;
	u32 node;
	u32 tiles;
	u32 mask;
	bool ahead;
	bool ends_job;
};

static struct link dispatcher;
static struct job job;
static struct chunk chunks[NUM_BOUNCES];
/* Counts of chunks. */
static u32 landed, sent, read;
/* What each NIU's count will be when all its writes have landed. No other core's count there. */
static u32 write_acks[NUM_NOCS];

static bool take_job(void)
{
	const volatile struct message *message = dispatcher.next;
	u32 head = message->head, source = MESSAGE_QUEUE(head), where, x0, x1, y0, y1;

	if (MESSAGE_TAG(head) != dispatcher.next_tag)
		return false;
	where = message->word[2];
	job.src = message->word[0];
	if (source & FEED_FROM_DRAM)
		job.src = noc_dram_addr(FEED_SOURCE(source), job.src);
	job.dst = message->word[1];
	job.size = FEED_SIZE(where);
	job.flags = source;
	link_expect(&dispatcher, dispatcher.taken + 1);

	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		job.nodes[noc] = source & FEED_FROM_DRAM ?
				 params->dram[noc][FEED_SOURCE(source)] :
				 params->service[FEED_SOURCE(source)];
	x0 = ORDER_FIRST_X(where);
	x1 = ORDER_LAST_X(where);
	y0 = ORDER_FIRST_Y(where);
	y1 = ORDER_LAST_Y(where);
	job.first = NOC_NODE(params->noc_x[x0], params->noc_y[y0]);
	job.last = NOC_NODE(params->noc_x[x1], params->noc_y[y1]);
	job.tiles = (x1 - x0 + 1) * (y1 - y0 + 1);
	job.mask = ((2u << x1) - BIT(x0)) | ((2u << y1) - BIT(y0)) << 16;
	return true;
}

static u32 id_of(u32 count)
{
	return ID_CHUNK + count / NUM_NOCS % NUM_CHUNK_IDS;
}

static bool buffer_is_busy(u32 noc)
{
	return reg_read(BRISC_BUFFER(noc) + NIU_CMD_CTRL) & 1;
}

static void read_chunk(void)
{
	u32 index = read % NUM_BOUNCES, noc = read % NUM_NOCS, size, span, bounce;

	if (read - landed == NUM_BOUNCES || (!job.size && !take_job()) || buffer_is_busy(noc))
		return;
	size = min(job.size, NOC_MAX_PACKET);
	bounce = BOUNCE(index) + job.src % NOC_READ_ALIGN;
	noc_use_id(BRISC_BUFFER(noc), id_of(read));
	span = job.flags & FEED_STREAM ? stream_span(job.src, size) : size;
	noc_read(BRISC_BUFFER(noc), job.nodes[noc], job.src, bounce, span);
	if (span < size)
		noc_read(BRISC_BUFFER(noc), job.nodes[noc], stream_start(job.src), bounce + span,
			 size - span);

	chunks[index] = (struct chunk){
		.bounce = bounce,
		.dst = job.dst,
		.size = size,
		.ctrl = job.tiles == 1 ? NIU_WRITE : NIU_MULTICAST,
		.node = job.tiles == 1 ? job.first : noc_rectangle(noc, job.first, job.last),
		.tiles = job.tiles,
		.mask = job.mask,
		.ahead = job.flags & FEED_AHEAD && job.tiles != 1,
		.ends_job = size == job.size,
	};
	job.src += size;
	job.dst += size;
	job.size -= size;
	read++;
}

/* Whether the next chunk must wait for those in flight. One that it overwrites must land first. */
static bool is_held_up(const struct chunk *chunk)
{
	const struct chunk *other = &chunks[landed % NUM_BOUNCES];

	if (sent - landed != 1)
		return sent != landed;
	return chunk->dst < other->dst + other->size && other->dst < chunk->dst + chunk->size &&
	       masks_overlap(chunk->mask, other->mask);
}

/*
 * A multicast holds up its NIU for about as long as lies between the relay's orders for two brief
 * launches. So one that can wait begins just after an order.
 */
static void await_gap(void)
{
	u32 relayed = stream_count(RELAYED_STREAM), start = reg_read(TILE_CLOCK_LO);

	while (stream_count(RELAYED_STREAM) == relayed &&
	       reg_read(TILE_CLOCK_LO) - start < GAP_CYCLES)
		;
}

static bool send_chunk(void)
{
	const struct chunk *chunk = &chunks[sent % NUM_BOUNCES];
	u32 noc = sent % NUM_NOCS;

	if (sent == read || is_held_up(chunk) || buffer_is_busy(noc) ||
	    niu_counter(noc, NIU_OUTSTANDING(id_of(sent))))
		return false;
	noc_use_id(BRISC_BUFFER(noc), NIU_ID_MULTICAST);
	if (chunk->ahead && landed == sent)
		await_gap();
	noc_write(BRISC_BUFFER(noc), chunk->ctrl, chunk->bounce, chunk->node, chunk->dst,
		  chunk->size);
	write_acks[noc] += chunk->tiles;
	sent++;
	return true;
}

static void land_chunk(void)
{
	u32 noc = landed % NUM_NOCS;

	if (niu_counter(noc, NIU_WRITE_ACKS) != write_acks[noc] ||
	    !chunks[landed++ % NUM_BOUNCES].ends_job)
		return;
	/* This NoC is idle now, and the other may be busy with a multicast. */
	niu_atomic_add(BRISC_BUFFER(noc), NIU_ATOMIC_POSTED, own_node, 0, dispatcher.peer,
		       (u32)&dispatcher.in->credit, 1);
}

void __noreturn serve(void)
{
	link_init(&dispatcher, LINK_FEEDER, LINK_SERVANT, dispatcher_node(), 0);
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		write_acks[noc] = niu_counter(noc, NIU_WRITE_ACKS);

	for (;;) {
		if (landed != sent)
			land_chunk();
		if (!send_chunk())
			read_chunk();
	}
}
