// SPDX-License-Identifier: MIT
/*
 * The feeder takes commands and code to rectangles of workers, in order. It gives credit for a
 * message only when its data has landed, so its credit word says how far the feed has come.
 *
 * It cuts the data into chunks, and reads each into a bounce buffer. A chunk's packets take the two
 * NoCs in turn. Each NoC has one multicast in flight, since two that meet can hang it, but that may
 * be a linked chain of packets, which reserves its path and awaits its answers only once.
 */
#include "link.h"

#define BOUNCE(count)	(L1_SIZE - FEEDER_L1_SIZE + (count) % NUM_CHUNKS * CHUNK_BUFFER_SIZE)

#define GAP_CYCLES	700

_Static_assert(STREAM_BUFFER_SIZE <= NOC_MAX_PACKET, "commands are one packet");

struct chunk {
	u32 src;
	u32 dst;
	u32 size;
	u32 bounce;
	u32 noc;		/* of its first packet */
	u32 ctrl;
	u32 nodes[NUM_NOCS];	/* the rectangle */
	u32 tiles;
	u32 mask;
	u32 flags;		/* FEED_* */
	bool ends_job;
};

static struct link dispatcher;
static struct chunk chunks[NUM_CHUNKS];
/* Counts of chunks. */
static u32 landed, sent, read;
/* How much of the dispatcher's next message earlier chunks have taken. */
static u32 job_done;
/* What each NIU's count will be when all its writes have landed. No other core's count there. */
static u32 write_acks[NUM_NOCS];

HW_INLINE struct chunk *chunk_at(u32 count)
{
	return &chunks[count % NUM_CHUNKS];
}

HW_INLINE u32 id_of(u32 count)
{
	return ID_CHUNK + count % NUM_CHUNKS;
}

HW_INLINE bool is_one_packet(const struct chunk *chunk)
{
	return chunk->size <= NOC_MAX_PACKET;
}

HW_INLINE void aim_chunk(struct chunk *chunk, u32 where)
{
	u32 x0 = ORDER_FIRST_X(where), x1 = ORDER_LAST_X(where);
	u32 y0 = ORDER_FIRST_Y(where), y1 = ORDER_LAST_Y(where);
	u32 first = NOC_NODE(params->noc_x[x0], params->noc_y[y0]);
	u32 last = NOC_NODE(params->noc_x[x1], params->noc_y[y1]);

	chunk->ctrl = first == last ? NIU_WRITE : DISPATCH_MULTICAST;
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		chunk->nodes[noc] = first == last ? first : noc_rectangle(noc, first, last);
	chunk->tiles = (x1 - x0 + 1) * (y1 - y0 + 1);
	chunk->mask = ((2u << x1) - BIT(x0)) | ((2u << y1) - BIT(y0)) << 16;
}

/* Commands may wrap around the end of their stream's buffer. */
HW_INLINE void read_commands(const struct chunk *chunk)
{
	u32 buffer = BRISC_BUFFER(chunk->noc), bounce = chunk->bounce;
	u32 size = chunk->size, span = stream_span(chunk->src, size);
	u32 node = params->service[FEED_SOURCE(chunk->flags)];

	noc_read(buffer, node, chunk->src, bounce, span);
	if (span < size)
		noc_read(buffer, node, stream_start(chunk->src), bounce + span, size - span);
}

HW_INLINE void read_packets(const struct chunk *chunk)
{
	u32 source = FEED_SOURCE(chunk->flags), noc = chunk->noc, size = chunk->size;
	bool dram = chunk->flags & FEED_FROM_DRAM;
	u32 src = dram ? noc_dram_addr(source, chunk->src) : chunk->src;

	for (u32 done = 0; done < size; done += NOC_MAX_PACKET, noc ^= 1) {
		u32 node = dram ? params->dram[noc][source] : params->service[source];

		noc_read(BRISC_BUFFER(noc), node, src + done, chunk->bounce + done,
			 min(size - done, NOC_MAX_PACKET));
	}
}

/* Begin to read the next chunk of the dispatcher's next message. */
static noinline void read_chunk(void)
{
	const volatile struct message *message = dispatcher.next;
	u32 where = message->word[2], left = FEED_SIZE(where) - job_done;
	u32 size = min(left, MAX_CHUNK_SIZE);
	struct chunk *chunk = chunk_at(read);

	chunk->src = message->word[0] + job_done;
	chunk->dst = message->word[1] + job_done;
	chunk->size = size;
	chunk->bounce = BOUNCE(read) + chunk->src % NOC_READ_ALIGN;
	chunk->noc = read % NUM_NOCS;
	chunk->flags = MESSAGE_QUEUE(message->head);
	chunk->ends_job = size == left;

	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		noc_use_id(BRISC_BUFFER(noc), id_of(read));
	if (chunk->flags & FEED_STREAM)
		read_commands(chunk);
	else
		read_packets(chunk);
	aim_chunk(chunk, where);

	job_done = chunk->ends_job ? 0 : job_done + size;
	if (chunk->ends_job)
		link_expect(&dispatcher, dispatcher.taken + 1);
	read++;
}

HW_INLINE bool buffer_is_busy(u32 noc)
{
	return reg_read(BRISC_BUFFER(noc) + NIU_CMD_CTRL) & 1;
}

/* A read is counted only once its buffer has been taken up. */
HW_INLINE bool has_arrived(u32 count)
{
	return !(buffer_is_busy(0) | buffer_is_busy(1)) &&
	       !(niu_counter(0, NIU_OUTSTANDING(id_of(count))) |
		 niu_counter(1, NIU_OUTSTANDING(id_of(count))));
}

/* Two lone packets can be in flight, one on each NoC, unless the second overwrites the first. */
HW_INLINE bool is_held_up(const struct chunk *chunk)
{
	const struct chunk *other = chunk_at(landed);

	if (sent - landed != 1)
		return sent != landed;
	return !is_one_packet(chunk) || !is_one_packet(other) ||
	       (chunk->dst < other->dst + other->size && other->dst < chunk->dst + chunk->size &&
		masks_overlap(chunk->mask, other->mask));
}

/*
 * A multicast holds up its NIU for about as long as lies between the relay's orders for two brief
 * launches. So one that can wait begins just after an order.
 */
HW_INLINE void await_gap(void)
{
	u32 relayed = stream_count(RELAYED_STREAM), start = reg_read(TILE_CLOCK_LO);

	while (stream_count(RELAYED_STREAM) == relayed &&
	       reg_read(TILE_CLOCK_LO) - start < GAP_CYCLES)
		;
}

/* Send the packet at @done bytes of the chunk, if there is one and its NoC can take it. */
HW_INLINE u32 write_packet(const struct chunk *chunk, u32 noc, u32 done)
{
	u32 next = done + NUM_NOCS * NOC_MAX_PACKET, size = chunk->size;

	if (done >= size || buffer_is_busy(noc))
		return done;
	noc_write(BRISC_BUFFER(noc), chunk->ctrl | (next < size ? NIU_CTRL_LINKED : 0),
		  chunk->bounce + done, chunk->nodes[noc], chunk->dst + done,
		  min(size - done, NOC_MAX_PACKET));
	write_acks[noc] += chunk->tiles;
	return next;
}

/* Neither NoC's chain ever waits for the other's. */
HW_INLINE void write_packets(const struct chunk *chunk)
{
	u32 done0 = chunk->noc * NOC_MAX_PACKET, done1 = done0 ^ NOC_MAX_PACKET;

	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		noc_use_id(BRISC_BUFFER(noc), NIU_ID_MULTICAST);
	do {
		done0 = write_packet(chunk, 0, done0);
		done1 = write_packet(chunk, 1, done1);
	} while (min(done0, done1) < chunk->size);
}

/* Any other request of an NIU with an open chain would break the NoC, so the relay stands still. */
HW_INLINE void borrow_nius(void)
{
	u32 wanted = shared->nius_wanted + 1;

	shared->nius_wanted = wanted;
	while (shared->nius_lent != wanted)
		;
}

HW_INLINE void return_nius(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		niu_wait(BRISC_BUFFER(noc));
	shared->nius_wanted++;
}

static noinline void send_chunk(const struct chunk *chunk)
{
	bool chained = chunk->size > NUM_NOCS * NOC_MAX_PACKET;

	if (chained)
		borrow_nius();
	else if (chunk->flags & FEED_AHEAD && chunk->tiles != 1 && landed == sent)
		await_gap();
	write_packets(chunk);
	if (chained)
		return_nius();
	sent++;
}

HW_INLINE bool is_answered(u32 noc)
{
	return niu_counter(noc, NIU_WRITE_ACKS) == write_acks[noc];
}

HW_INLINE void land_chunk(const struct chunk *chunk)
{
	u32 noc = chunk->noc;

	if (!is_answered(noc) || (!is_one_packet(chunk) && !is_answered(!noc)))
		return;
	/* This NoC is idle now, and the other may be busy with a multicast. */
	if (chunk->ends_job)
		niu_atomic_add(BRISC_BUFFER(noc), NIU_ATOMIC_POSTED, own_node, 0, dispatcher.peer,
			       (u32)&dispatcher.in->credit, 1);
	landed++;
}

void __noreturn serve(void)
{
	link_init(&dispatcher, LINK_FEEDER, LINK_SERVANT, dispatcher_node(), 0);
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		write_acks[noc] = niu_counter(noc, NIU_WRITE_ACKS);

	for (;;) {
		if (landed != sent)
			land_chunk(chunk_at(landed));
		if (sent != read && !is_held_up(chunk_at(sent)) && has_arrived(sent))
			send_chunk(chunk_at(sent));
		else if (read - landed < NUM_CHUNKS && dispatcher.next->tag == dispatcher.next_tag)
			read_chunk();
	}
}
