// SPDX-License-Identifier: MIT
/*
 * The sequencer sends orders to the relays, and watches the counters that the workers report to. It
 * holds a launch back until its gate is done and its data has landed, so that the dispatcher is not
 * on the path from either to its start.
 */
#define FAN_BUFFER(noc)		SEQUENCER_BUFFER(noc)

#include "fan.h"
#include "link.h"

#define RING_SIZE		(RELAY_ORDERS * ORDER_SIZE)

#define COUNTER(slot)		STREAM_REG(LAUNCH_STREAM(slot), STREAM_COUNT)
#define COUNTER_SLOT(counter)	(((counter) - COUNTER(0)) / (COUNTER(1) - COUNTER(0)))

_Static_assert(SERVICE_ORDERS % RING_SIZE == 0, "");

struct launch {
	/* Each of these names a slot, or NO_SLOT. */
	fast8 before;		/* on the same tiles, and not done */
	fast8 after;		/* it is watched only when this is done, so they end in order */
	fast8 gate;		/* what it was given to wait for */
	fast8 held;		/* what waits for it */
	u32 ticket;
	u32 orders;
};

static struct link dispatcher;
static struct stop relays[TT_MAX_GRID];
static u32 near_relays;

static struct launch launches[NUM_SLOTS];
static u32 unanswered;
/* Those that wait only for the feeder, or for another that does. */
static u32 unfed;

/* With none, the first is the counter of NO_SLOT, which stays 0. */
static u32 watched[NUM_SLOTS];
static u32 num_watched;

/* The gate of the launch whose first requests are in the command buffers, or NO_SLOT. */
static u32 aimed_for;
static struct fan aimed;

HW_INLINE void aim(struct fan *fan, const volatile struct tt_launch_order *order)
{
	u32 where = order->where;

	fan_choose(fan, relays, near_relays, ORDER_FIRST_Y(where), ORDER_LAST_Y(where));
	fan_aim(fan, order);
}

static noinline void send(u32 slot, u32 count)
{
	struct fan fan;

	for (u32 i = 0; i < count; i++) {
		aim(&fan, &shared->slot_orders[slot][i]);
		fan_fire(&fan);
		fan_send(&fan);
		fan_advance(&fan, SERVICE_ORDERS, RING_SIZE);
	}
	aimed_for = NO_SLOT;
}

HW_INLINE bool is_fed(const struct launch *launch)
{
	u32 landed = shared->channels[LINK_FEEDER][LINK_MASTER].credit;

	return launch->ticket - landed - 1 >= LINK_MESSAGES && !(unfed & BIT(launch->before));
}

/* The launch has passed its gate. */
HW_INLINE void release(u32 slot)
{
	if (likely(is_fed(&launches[slot]))) {
		unfed &= ~BIT(slot);
		send(slot, launches[slot].orders);
	} else {
		unfed |= BIT(slot);
	}
}

HW_INLINE void answer(u32 slot)
{
	unanswered &= ~BIT(slot);
	link_send_here(&dispatcher, MSG_DONE, slot, 0, 0, 0);
}

HW_INLINE void stop_watching(u32 index)
{
	watched[index] = watched[--num_watched];
	if (!num_watched)
		watched[0] = COUNTER(NO_SLOT);
}

HW_INLINE void aim_past(u32 gate)
{
	u32 slot = launches[gate].held;

	if (unlikely(!is_fed(&launches[slot])))
		return;
	aim(&aimed, shared->slot_orders[slot]);
	aimed_for = gate;
}

/* The launch at @index is done, and what it held back has been sent. */
HW_INLINE void retire(u32 index, u32 slot)
{
	u32 after = launches[slot].after;

	if (unlikely(after == NO_SLOT)) {
		stop_watching(index);
		return;
	}
	watched[index] = COUNTER(after);
	launches[after].before = NO_SLOT;
	if (likely(launches[after].held != NO_SLOT))
		aim_past(after);
}

HW_INLINE void take(const struct message *message)
{
	u32 slot = message->word[0] & 0xff, before = message->word[1] & 0xff;
	u32 gate = message->word[1] >> 8, running = unanswered;

	if (likely(running & BIT(before))) {
		launches[before].after = slot;
	} else {
		before = NO_SLOT;
		watched[num_watched++] = COUNTER(slot);
	}
	launches[slot] = (struct launch){
		before, NO_SLOT, gate, NO_SLOT, message->word[2], message->word[0] >> 8
	};
	unanswered = running | BIT(slot);

	if (unlikely(!(running & BIT(gate)))) {
		release(slot);
		return;
	}
	launches[gate].held = slot;
	if (aimed_for == NO_SLOT)
		aim_past(gate);
}

static void __cold withdraw(u32 slot)
{
	const struct launch *launch = &launches[slot];

	if (!(unanswered & BIT(slot) && unanswered & BIT(launch->gate)) ||
	    launches[launch->gate].held != slot)
		return;
	launches[launch->gate].held = NO_SLOT;
	launches[launch->before].after = NO_SLOT;
	aimed_for = NO_SLOT;
	answer(slot);
}

/* These are all of a queue's launches, so no other waits for them. */
static void __cold cancel(u32 slots)
{
	for (u32 index = num_watched; index--;)
		if (slots & BIT(COUNTER_SLOT(watched[index])))
			stop_watching(index);
	for_each_bit(slot, slots & unanswered)
		answer(slot);
	unfed &= ~slots;
	aimed_for = NO_SLOT;
}

HW_INLINE void obey(void)
{
	struct message message;

	link_take(&dispatcher, &message);
	if (likely(MESSAGE_TYPE(message.head) == MSG_LAUNCH))
		take(&message);
	else if (MESSAGE_TYPE(message.head) == MSG_WITHDRAW)
		withdraw(message.word[0]);
	else if (MESSAGE_TYPE(message.head) == MSG_CANCEL)
		cancel(message.word[0]);
	else
		send(NO_SLOT, 1);
}

static noinline void end_launch(u32 index, u32 count)
{
	u32 slot = COUNTER_SLOT(watched[index]), held = launches[slot].held;

	if (unlikely(count != COUNT_DONE)) {
		link_send_here(&dispatcher, MSG_FAULTED, slot, 0, 0, 0);
		stop_watching(index);
		return;
	}
	answer(slot);
	if (aimed_for == slot)
		aimed_for = NO_SLOT;
	if (held != NO_SLOT)
		release(held);
	retire(index, slot);
}

/* Look at the next counter after the one at @index, and return its place. */
HW_INLINE u32 take_turn(u32 index)
{
	u32 count;

	index = min(index - 1, max(num_watched, 1) - 1);
	count = reg_read(watched[index]);
	if (count >= COUNT_DONE)
		end_launch(index, count);
	return index;
}

/*
 * The only launch that runs is the gate of the one that has been aimed. All that its end needs is
 * worked out before that comes. Returns false if the dispatcher calls first, or on a fault.
 */
HW_INLINE bool await_gate(u32 gate, u32 silence)
{
	const volatile struct message *call = dispatcher.next;
	volatile struct message *done = (void *)in_register((u32)link_outgoing(&dispatcher));
	u32 head = in_register(link_head(&dispatcher, MSG_DONE, gate));
	u32 counter = watched[0], count, heard;
	struct fan fan = aimed;

	fan_hold(&fan);
	for (;;) {
		count = reg_read(counter);
		heard = call->head;
		if (count == COUNT_DONE)
			break;
		if (unlikely(count > COUNT_DONE || heard != silence))
			return false;
	}
	fan_fire(&fan);
	done->head = head;
	fan_send(&fan);

	dispatcher.sent++;
	unanswered &= ~BIT(gate);
	aimed_for = NO_SLOT;
	fan_advance(&fan, SERVICE_ORDERS, RING_SIZE);
	retire(0, gate);
	return true;
}

static noinline void __noreturn __hot sequence(void)
{
	for (u32 index = 0;;) {
		u32 head = dispatcher.next->head, gate = aimed_for;

		if (likely(MESSAGE_TAG(head) != dispatcher.next_tag && !unfed && num_watched == 1 &&
			   watched[0] == COUNTER(gate)) &&
		    await_gate(gate, head))
			continue;
		if (dispatcher.next->tag == dispatcher.next_tag) {
			obey();
			continue;
		}
		for_each_bit(slot, unfed)
			release(slot);
		index = take_turn(index);
	}
}

void __noreturn serve(void)
{
	near_relays = params->grid_height / 2;
	for (u32 y = 0; y < params->grid_height; y++)
		relays[y] = (struct stop){
			params->service[y], (u32)&relay_orders[FIRST_RELAY_ORDER % RELAY_ORDERS]
		};
	stream_set(LAUNCH_STREAM(NO_SLOT), 0);
	watched[0] = COUNTER(NO_SLOT);
	aimed_for = NO_SLOT;
	fan_init();
	link_init(&dispatcher, LINK_SEQUENCER, LINK_SERVANT, own_node, 0);
	sequence();
}
