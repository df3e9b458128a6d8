/* SPDX-License-Identifier: MIT */
/*
 * Messages between two cores, of one tile or of two.
 *
 * A sender may be LINK_MESSAGES ahead of its credit word, in which the receiver counts the messages
 * that it has taken. The word's top bit says that the receiver has terminated: it has ended its own
 * work, though it still takes messages. So counts have 31 bits, and link_unpaid() is the one place
 * that compares them.
 */
#ifndef TT_DISPATCH_LINK_H
#define TT_DISPATCH_LINK_H

#include "service.h"

/* Just below the wrap of every count and tag. */
#define LINK_FIRST_COUNT	(CREDIT_TERMINATED - 8)
#define LINK_CREDIT_BATCH	(LINK_MESSAGES / 4)

/* With the meaning of the words. */
enum message_type {
	/* To the prefetcher. */
	MSG_START,		/* ring's address, low | log2 of its size, and high; position */
	MSG_STOP,
	MSG_FREED,		/* stream, position before which its buffer is free */
	MSG_REPLAY,		/* bank, address, size */
	MSG_TERMINATE,		/* to the copier too */
	/* From it. */
	MSG_FILLED,		/* stream, position up to which its buffer is full */
	MSG_OBEYED,		/* it has started the queue, or has stopped it and its reads */

	/* To the completer. */
	MSG_END,		/* sequence number, low and high; head | END_IRQ */
	MSG_RESET,		/* the same */
	MSG_PROGRESS,		/* head */
	MSG_FAULT,		/* enum tt_queue_fault */
	MSG_QUEUE_STATE,	/* enum tt_queue_state */
	MSG_FW_STATE,		/* enum tt_fw_state */

	/*
	 * To the sequencer. Each launch is answered with one MSG_DONE, cancelled or not, so the
	 * slots keep this link from filling.
	 */
	MSG_LAUNCH,		/* slot | orders << 8, slot before it | gate << 8, feed's ticket */
	MSG_WITHDRAW,		/* slot, which may have passed its gate already */
	MSG_CANCEL,		/* a mask of slots */
	MSG_RESTART,		/* send the order of NO_SLOT */
	/* From it. */
	MSG_DONE,		/* these have no words, and a slot in place of the queue */
	MSG_FAULTED,

	/* To the feeder, with a service tile or FEED_FROM_DRAM | bank in place of the queue. */
	MSG_FEED,		/* source, destination, ORDER_TILES() | words */

	/* To the copier. */
	MSG_COPY,		/* address of the command, its size, bytes to copy */
	MSG_ABORT,
	/* From it, and from a mover. */
	MSG_COPIED,		/* 1 if the command made no sense */
	MSG_TERMINATED,

	/* To a mover. */
	MSG_FIRST_PIECE,	/* address of the command | its units << 24, offset, bytes */
	MSG_PIECE,		/* the same, of the command that it has */
};

#define END_IRQ			1
#define FEED_FROM_DRAM		0x80
#define FEED_AHEAD		0x40	/* nothing waits for it yet */
#define FEED_STREAM		0x20	/* from a stream's buffer, around whose end it may wrap */
#define FEED_SOURCE(source)	((source) & 0x1f)
#define FEED_SIZE(word)		(((word) & 0xffff) * 4)

#define MESSAGE_TYPE(head)	((head) & 0xff)
#define MESSAGE_QUEUE(head)	((head) >> 8 & 0xff)
#define MESSAGE_TAG(head)	((head) >> 16)

struct link {
	volatile struct channel *out;
	volatile struct channel *in;
	const volatile struct message *next;	/* where the next will come, and its tag */
	u32 next_tag;
	u32 sent;
	u32 taken;
	u32 credit;		/* as last read */
	u32 terminated;		/* CREDIT_TERMINATED if this end has */
	u32 peer;		/* its node, or 0 if it is this tile */
	u32 buffer;
};

void link_init(struct link *link, enum link_id id, enum link_end end, u32 peer, u32 buffer);
void link_push(const struct link *link, const volatile void *words, u32 size);
void link_pay(struct link *link);
void link_terminate(struct link *link);

/* The top bit keeps zeroed memory from passing for a message. */
static inline u32 link_tag(u32 count)
{
	return (u16)count | BIT(15);
}

static inline u32 link_unpaid(const struct link *link)
{
	return (link->sent - link->credit) & ~CREDIT_TERMINATED;
}

static inline bool link_has_room(struct link *link)
{
	if (likely(link_unpaid(link) < LINK_MESSAGES))
		return true;
	link->credit = link->out->credit;
	return link_unpaid(link) < LINK_MESSAGES;
}

static inline bool link_is_balanced(struct link *link)
{
	link->credit = link->out->credit;
	return !link_unpaid(link);
}

static inline bool link_peer_terminated(const struct link *link)
{
	return link->out->credit & CREDIT_TERMINATED;
}

static inline volatile struct message *link_outgoing(const struct link *link)
{
	return &link->out->messages[link->sent % LINK_MESSAGES];
}

static inline u32 link_head(const struct link *link, enum message_type type, u32 queue)
{
	return link_tag(link->sent) << 16 | queue << 8 | type;
}

/* For a link within one tile, which is known to have room. */
HW_INLINE const volatile struct message *link_send_here(struct link *link, enum message_type type,
							u32 queue, u32 a, u32 b, u32 c)
{
	volatile struct message *message = link_outgoing(link);
	u32 head = link_head(link, type, queue);

	link->sent++;
	/* A core's stores reach L1 in order, so the head vouches for the words. */
	message->word[0] = a;
	message->word[1] = b;
	message->word[2] = c;
	message->head = head;
	return message;
}

/* This waits for room, so only one end of a link may call it without asking link_has_room(). */
HW_INLINE void link_send(struct link *link, enum message_type type, u32 queue, u32 a, u32 b, u32 c)
{
	const volatile struct message *message;

	while (unlikely(!link_has_room(link)))
		;
	message = link_send_here(link, type, queue, a, b, c);
	if (link->peer)
		link_push(link, message, sizeof(*message));
}

static inline void link_expect(struct link *link, u32 count)
{
	link->taken = count;
	link->next = &link->in->messages[count % LINK_MESSAGES];
	link->next_tag = link_tag(count);
}

/* Get past the next message, whose tag has been seen. */
HW_INLINE void link_skip(struct link *link)
{
	link_expect(link, link->taken + 1);
	if (unlikely(link->taken % LINK_CREDIT_BATCH == 0))
		link_pay(link);
}

HW_INLINE void link_take(struct link *link, struct message *message)
{
	const volatile struct message *next = link->next;

	message->word[0] = next->word[0];
	message->word[1] = next->word[1];
	message->word[2] = next->word[2];
	message->head = next->head;
	link_skip(link);
}

HW_INLINE bool link_receive(struct link *link, struct message *message)
{
	if (link->next->tag != link->next_tag)
		return false;
	link_take(link, message);
	return true;
}

#endif
