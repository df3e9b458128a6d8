// SPDX-License-Identifier: MIT
/* The dispatcher's loop, its start and its end. */
#include "dispatcher.h"

struct link prefetcher, completer, sequencer, feeder, copier;
struct queue near_queues[NUM_NEAR_QUEUES];
struct queue far_queues[NUM_FAR_QUEUES] __bulky;
u32 grid_mask;

static struct queue *first_ready, *last_ready;

void queue_wake(struct queue *queue)
{
	if (queue->ready)
		return;
	queue->ready = true;
	queue->next_ready = NULL;
	*(first_ready ? &last_ready->next_ready : &first_ready) = queue;
	last_ready = queue;
}

void queue_set_wake(struct queue_set *set)
{
	for (u32 i = 0; i < sizeof(set->words) / sizeof(set->words[0]); i++) {
		for_each_bit(bit, set->words[i])
			queue_wake(queue_of(32 * i + bit));
		set->words[i] = 0;
	}
}

/* A reset goes on when the last of its queue's work has answered. */
static void wake_after_answer(struct queue *queue)
{
	queue_wake(queue->halted ? queue_of(TT_CONTROL_QUEUE) : queue);
}

static noinline void hear_prefetcher(void)
{
	struct message message;
	struct queue *queue;

	link_take(&prefetcher, &message);
	queue = queue_of(MESSAGE_QUEUE(message.head));
	if (unlikely(MESSAGE_TYPE(message.head) == MSG_OBEYED)) {
		queue->unanswered = false;
		queue_wake(queue_of(TT_CONTROL_QUEUE));
		return;
	}
	queue->streams[message.word[0]].filled = message.word[1];
	queue_wake(queue);
}

static noinline void hear_copier(void)
{
	struct message message;
	struct queue *queue;

	link_take(&copier, &message);
	queue = queue_of(MESSAGE_QUEUE(message.head));
	queue->copies--;
	if (message.word[0])
		queue_fault(queue, TT_FAULT_COMMAND);
	queue_give_credit(queue);
	wake_after_answer(queue);
}

/* Returns the queue of the launch that has ended. */
HW_INLINE struct queue *hear_sequencer(u32 head)
{
	u32 slot = MESSAGE_QUEUE(head);
	struct queue *queue = slots[slot].queue;

	link_skip(&sequencer);
	if (likely(MESSAGE_TYPE(head) == MSG_DONE))
		launch_done(slot);
	else
		queue_fault(queue, TT_FAULT_KERNEL);
	return queue;
}

HW_INLINE struct queue *take_first_ready(void)
{
	struct queue *queue = first_ready;

	first_ready = queue->next_ready;
	queue->ready = false;
	return queue;
}

/* A queue goes on by itself for as long as no other can move. */
HW_INLINE void run(struct queue *queue)
{
	while (queue_step(queue)) {
		if (unlikely(first_ready)) {
			queue_wake(queue);
			break;
		}
	}
}

/* The prefetcher needs credit for all that it has sent before it terminates. */
static void pay_prefetcher(void)
{
	struct message message;

	if (link_receive(&prefetcher, &message))
		link_pay(&prefetcher);
}

/* The prefetcher may terminate before, during or after this end does. */
void __noreturn __cold dispatch_terminate(void)
{
	struct message message;

	link_send(&prefetcher, MSG_TERMINATE, 0, 0, 0, 0);
	link_send(&copier, MSG_TERMINATE, 0, 0, 0, 0);
	link_pay(&prefetcher);
	do
		pay_prefetcher();
	while (!link_receive(&copier, &message) || MESSAGE_TYPE(message.head) != MSG_TERMINATED);
	feed_drain();

	link_terminate(&prefetcher);
	while (!link_peer_terminated(&prefetcher) || !link_is_balanced(&prefetcher))
		pay_prefetcher();
	link_send(&completer, MSG_FW_STATE, 0, TT_FW_STOPPED, 0, 0);
	halt();
}

static void connect(struct link *link, enum link_id id, u32 node)
{
	link_init(link, id, LINK_MASTER, node, BRISC_BUFFER(noc_between(own_node, node)));
}

static void __cold start(void)
{
	connect(&prefetcher, LINK_PREFETCHER, params->service[HOST_TILE]);
	connect(&completer, LINK_COMPLETER, params->service[HOST_TILE]);
	connect(&sequencer, LINK_SEQUENCER, own_node);
	connect(&feeder, LINK_FEEDER, params->service[FEEDER_TILE]);
	connect(&copier, LINK_COPIER, params->service[COPIER_TILE]);
	for (u32 id = 0; id < TT_MAX_QUEUES; id++) {
		queue_of(id)->id = id;
		scratch->counters[id] = 0;
	}
	memset(scratch->resident_counts, 0, sizeof(scratch->resident_counts));
	grid_mask = rect_mask((struct tt_rect){ 0, 0, params->grid_width, params->grid_height });

	workers_boot();
	queue_turn_on(queue_of(TT_CONTROL_QUEUE), &(struct tt_cmd_queue_reset){
		.ring_addr = params->control_ring_addr,
		.ring_size = params->control_ring_size,
		.position = params->control_position,
		.seq = params->control_seq,
	});
	while (prefetcher.next->tag != prefetcher.next_tag)
		;
	hear_prefetcher();
	link_send(&completer, MSG_FW_STATE, 0, TT_FW_READY, 0, 0);
}

static noinline void __noreturn __hot dispatch(void)
{
	for (;;) {
		/* Read all three before looking at any, so that the loads overlap. */
		u32 from_sequencer = sequencer.next->head;
		u32 from_prefetcher = prefetcher.next->tag;
		u32 from_copier = copier.next->tag;
		struct queue *queue = NULL;

		if (unlikely(feeder.credit != feeder.sent))
			feed_poll();
		if (MESSAGE_TAG(from_sequencer) == sequencer.next_tag)
			queue = hear_sequencer(from_sequencer);
		if (unlikely(from_prefetcher == prefetcher.next_tag))
			hear_prefetcher();
		if (unlikely(from_copier == copier.next_tag))
			hear_copier();

		if (queue && unlikely(first_ready || queue->halted))
			wake_after_answer(queue);
		if (unlikely(first_ready))
			queue = take_first_ready();
		if (queue)
			run(queue);
	}
}

void __noreturn serve(void)
{
	start();
	dispatch();
}
