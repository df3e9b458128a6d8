// SPDX-License-Identifier: MIT
/*
 * The prefetcher. It keeps the queues' buffers full from their rings and recordings, without
 * looking at the commands. It sends pages against the credit that the dispatcher gives for each
 * buffer, so a queue that does not move holds up no other.
 *
 * Reads land in this tile's L1, at the buffer's address. If the dispatcher is on another tile, they
 * are then written on to the same address there.
 */
#include "link.h"

#define BUFFER		TRISC2_BUFFER
#define ALL_FETCHES	(BIT(NUM_FETCH_IDS) - 1)

struct source {
	u32 position;		/* up to which it has been read, or is being read */
	u32 limit;		/* which the credit allows it to reach */
};

struct queue {
	struct source sources[NUM_QUEUE_STREAMS];
	u32 ring_lo;		/* | log2 of its size */
	u32 ring_hi;
	u32 replay_addr;
	u32 replay_left;
	u16 replay_node;
	u8 fetching;		/* a bit for each stream */
	bool unanswered;	/* it has been started or stopped */
};

struct fetch {
	u32 addr;
	u16 size;
	u8 queue;
	u8 stream;
	bool forwarded;
};

static struct link dispatcher;
static struct queue queues[TT_MAX_QUEUES] __bulky;
static struct fetch fetches[NUM_FETCH_IDS];
static u32 busy_fetches, num_unanswered;
static bool terminating;

/* The queues that are on. */
static u8 active[TT_MAX_QUEUES];
static u32 num_active;

static noinline void fetch(u32 id, u32 stream, u32 node, u64 addr, u32 size)
{
	u32 index = lowest_bit(~busy_fetches);
	struct source *source = &queues[id].sources[stream];
	u32 dst = stream_address(id, stream, source->position);

	size = stream_span(dst, min(size, source->limit - source->position));
	noc_use_id(BUFFER, ID_FETCH + index);
	noc_read(BUFFER, node, addr, dst, size);

	fetches[index] = (struct fetch){ dst, size, id, stream, false };
	busy_fetches |= BIT(index);
	queues[id].fetching |= BIT(stream);
	source->position += size;
	if (stream == REPLAY_STREAM) {
		queues[id].replay_addr += size;
		queues[id].replay_left -= size;
	}
	niu_wait(BUFFER);
}

static bool may_fetch(const struct queue *queue, u32 stream)
{
	const struct source *source = &queue->sources[stream];

	return !(queue->fetching & BIT(stream)) && source->position != source->limit &&
	       busy_fetches != ALL_FETCHES;
}

static void serve_queue(u32 id)
{
	struct queue *queue = &queues[id];
	u32 position = queue->sources[RING_STREAM].position;
	u32 waiting = (shared->control.tail[id] - position) & -TT_CMD_ALIGN;

	if (unlikely(waiting) && may_fetch(queue, RING_STREAM)) {
		u32 size = BIT(queue->ring_lo % TT_CMD_ALIGN), offset = position & (size - 1);
		u64 ring = (u64)queue->ring_hi << 32 | (queue->ring_lo & -TT_CMD_ALIGN);

		fetch(id, RING_STREAM, pcie_node(BUFFER), noc_host_addr(ring + offset),
		      min(waiting, size - offset));
	}
	if (unlikely(queue->replay_left) && may_fetch(queue, REPLAY_STREAM))
		fetch(id, REPLAY_STREAM, queue->replay_node, queue->replay_addr,
		      queue->replay_left);
}

static void retire_fetches(void)
{
	for_each_bit(index, busy_fetches) {
		struct fetch *fetch = &fetches[index];
		struct queue *queue = &queues[fetch->queue];

		if (noc_counter(BUFFER, NIU_OUTSTANDING(ID_FETCH + index)))
			continue;
		if (dispatcher.peer && !fetch->forwarded) {
			noc_use_id(BUFFER, ID_FETCH + index);
			noc_write(BUFFER, NIU_WRITE, fetch->addr, dispatcher.peer, fetch->addr,
				  fetch->size);
			niu_wait(BUFFER);
			fetch->forwarded = true;
		} else if (link_has_room(&dispatcher)) {
			link_send(&dispatcher, MSG_FILLED, fetch->queue, fetch->stream,
				  queue->sources[fetch->stream].position, 0);
			niu_wait(BUFFER);
			queue->fetching &= ~BIT(fetch->stream);
			busy_fetches &= ~BIT(index);
		}
	}
}

static void start_queue(u32 id, const struct message *message)
{
	u32 position = message->word[2];
	struct source source = { position, position + STREAM_BUFFER_SIZE };

	queues[id] = (struct queue){
		.sources = { source, source },
		.ring_lo = message->word[0],
		.ring_hi = message->word[1],
		.unanswered = true,
	};
	shared->control.tail[id] = position;
	active[num_active++] = id;
	num_unanswered++;
}

static void stop_queue(u32 id)
{
	for (u32 i = 0; i < num_active; i++)
		if (active[i] == id)
			active[i] = active[--num_active];
	queues[id].unanswered = true;
	num_unanswered++;
}

static void __cold answer(void)
{
	for (u32 id = 0; id < TT_MAX_QUEUES; id++) {
		if (!queues[id].unanswered || queues[id].fetching || !link_has_room(&dispatcher))
			continue;
		link_send(&dispatcher, MSG_OBEYED, id, 0, 0, 0);
		niu_wait(BUFFER);
		queues[id].unanswered = false;
		num_unanswered--;
	}
}

static void obey(const struct message *message)
{
	u32 id = MESSAGE_QUEUE(message->head);
	struct queue *queue = &queues[id];

	switch (MESSAGE_TYPE(message->head)) {
	case MSG_FREED:
		queue->sources[message->word[0]].limit = message->word[1] + STREAM_BUFFER_SIZE;
		break;
	case MSG_REPLAY:
		queue->replay_node = params->dram[0][message->word[0]];
		queue->replay_addr = noc_dram_addr(message->word[0], message->word[1]);
		queue->replay_left = message->word[2];
		break;
	case MSG_START:
		start_queue(id, message);
		break;
	case MSG_STOP:
		stop_queue(id);
		break;
	default:
		terminating = true;
	}
}

/* The dispatcher may terminate before, during or after this. */
static void __noreturn __cold terminate(void)
{
	while (busy_fetches)
		retire_fetches();
	while (!link_is_balanced(&dispatcher))
		;
	link_terminate(&dispatcher);
	halt();
}

void __noreturn serve(void)
{
	u32 first = 0;

	link_init(&dispatcher, LINK_PREFETCHER, LINK_SERVANT, dispatcher_node(), BUFFER);
	while (!terminating) {
		struct message message;

		if (link_receive(&dispatcher, &message)) {
			niu_wait(BUFFER);
			obey(&message);
			continue;
		}
		if (busy_fetches)
			retire_fetches();
		if (unlikely(num_unanswered))
			answer();

		/* When the ids run out, the next round begins with those that got none. */
		for (u32 i = first; i < num_active && busy_fetches != ALL_FETCHES; first = ++i)
			serve_queue(active[i]);
		if (first >= num_active)
			first = 0;
	}
	terminate();
}
