// SPDX-License-Identifier: MIT
/*
 * The dispatcher's end of the feeder's link. A ticket is the count of messages that had been sent
 * on it, and is pending until the feeder has given credit for them all.
 */
#include "dispatcher.h"

static struct queue_set waiters;
static bool has_waiters;

/* @size is a multiple of 4, and @src and @dst are congruent as the NoC needs. */
noinline void feed_add(u32 source, u32 src, u32 dst, u32 size, u32 mask)
{
	while (unlikely(feeder.sent - feeder.credit == LINK_MESSAGES))
		feed_poll();
	link_send(&feeder, MSG_FEED, source, src, dst, mask_order_tiles(mask) | size / 4);
}

/* If this returns false, then the queue is woken when it is worth asking again. */
bool feed_has_landed(struct queue *queue, u32 ticket)
{
	if (likely(!feed_is_pending(ticket)))
		return true;
	queue_set_add(&waiters, queue);
	has_waiters = true;
	return false;
}

void feed_poll(void)
{
	u32 credit = feeder.out->credit;

	if (unlikely(has_waiters) && credit != feeder.credit) {
		has_waiters = false;
		queue_set_wake(&waiters);
	}
	feeder.credit = credit;
}

void feed_drain(void)
{
	while (feeder.credit != feeder.sent)
		feed_poll();
}
