// SPDX-License-Identifier: MIT
/* The dispatcher's loop, its start and its end. */
#include "dispatcher.h"

struct link prefetcher, completer, sequencer, copier;
struct queue near_queues[NUM_NEAR_QUEUES];
struct queue far_queues[TT_MAX_QUEUES - NUM_NEAR_QUEUES] __bulky;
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
	/* A queue that is following has its commands, and its next launch's end will move it. */
	if (!queue->foretold || !queue->slots)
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

HW_INLINE void hear_sequencer(void)
{
	struct message message;
	struct queue *queue;

	link_take(&sequencer, &message);
	queue = slots[message.word[0]].queue;
	if (likely(MESSAGE_TYPE(message.head) == MSG_DONE))
		launch_done(message.word[0]);
	else
		queue_fault(queue, TT_FAULT_KERNEL);
	if (unlikely(first_ready || !queue->foretold || !launch_follow(queue)))
		wake_after_answer(queue);
}

static noinline void step_first_ready(void)
{
	struct queue *queue = first_ready;

	first_ready = queue->next_ready;
	queue->ready = false;
	if (!(queue->foretold && launch_follow(queue)) && queue_step(queue))
		queue_wake(queue);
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
	connect(&copier, LINK_COPIER, params->service[COPIER_TILE]);
	for (u32 id = 0; id < TT_MAX_QUEUES; id++) {
		queue_of(id)->id = id;
		scratch->counters[id] = 0;
	}
	memset(scratch->resident_counts, 0, sizeof(scratch->resident_counts));
	grid_mask = rect_mask((struct tt_rect){ 0, 0, params->grid_width, params->grid_height });

	feed_init();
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
		u32 from_sequencer = sequencer.next->tag;
		u32 from_prefetcher = prefetcher.next->tag;
		u32 from_copier = copier.next->tag;

		if (from_sequencer == sequencer.next_tag)
			hear_sequencer();
		if (unlikely(from_prefetcher == prefetcher.next_tag))
			hear_prefetcher();
		if (unlikely(from_copier == copier.next_tag))
			hear_copier();
		if (feed_landed != feed_queued)
			feed_poll();
		if (first_ready)
			step_first_ready();
	}
}

void __noreturn serve(void)
{
	start();
	dispatch();
}
