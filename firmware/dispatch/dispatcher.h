/* SPDX-License-Identifier: MIT */
/*
 * The dispatcher is one loop that never waits, except to reset tiles. It takes the queues that
 * can move in turn, one command each. A queue that cannot move is woken by what it waits for, so
 * it costs nothing meanwhile.
 */
#ifndef TT_DISPATCH_DISPATCHER_H
#define TT_DISPATCH_DISPATCHER_H

#include <abi/program.h>

#include "copy.h"

#define MAX_LAUNCH_SIZE								\
	(sizeof(struct tt_cmd_launch) + TT_MAX_SEMAPHORES * TT_SEMAPHORE_STRIDE +	\
	 TT_NUM_ARG_SETS * TT_MAX_COMMON_ARGS * 4 + TT_MAX_INLINE_TABLE)

#define MAX_RESIDENTS		128

/* A group's tiles are all its members' masks together as a first test, and then a list of them. */
struct tiles {
	u32 mask;
	const u32 *members;	/* ended by 0; NULL for one rectangle */
};

struct stream {
	u32 position;		/* of the next command */
	fast16 filled;		/* at least the low halves of positions */
	fast16 freed;
};

struct queue {
	struct queue *next_ready;
	struct stream streams[NUM_QUEUE_STREAMS];
	u32 head;		/* the address of the next command */
	u32 replay_left;	/* while not 0, commands come from REPLAY_STREAM */
	u32 slots;		/* of its launches that have been sent */

	/* The launch that is next. */
	u32 mask;		/* its tiles, or 0 if it has not been looked at */
	u32 ticket;		/* of the last feed that it needs */
	struct queue *next_waiter;
	u32 blockers;		/* slots that were in its way at first, and still run */

	/*
	 * The part of its stream, from the next command on, that lies in the workers' staging area.
	 * Offsets are in that area.
	 */
	u32 block_mask;		/* on which tiles; 0 if none */
	u32 block_ticket;
	fast16 block_left;
	fast16 command;
	fast16 foretold;	/* what its last order named as the next command, or 0 */
	/* The block that will take over from it, on the same tiles. */
	u16 ahead_position;
	fast16 ahead_size;	/* 0 if none */
	u8 ahead;		/* a block is named by its first granule */
	fast8 block;
	u32 ahead_ticket;

	/* Launches from the next command on that the sequencer holds back, and their bytes. */
	fast16 offered;
	fast8 offers;

	fast8 id;
	fast8 last_slot;
	fast8 copies;
	fast8 halted;		/* by a fault or a reset */
	fast8 barrier;		/* the next command is not independent, whatever it says */
	fast8 serial;		/* its launches in flight end in order */
	u8 group_size;		/* members taken from the stream so far */

	bool on : 1;
	bool unanswered : 1;	/* the prefetcher has been told to start or stop it */
	bool wide : 1;		/* it launches on changing tiles, so blocks go to them all */
	bool blocked : 1;	/* as the driver was told */
	bool ready;		/* in the list of those that may be able to move */
	bool lends;		/* tiles may still pull a command from its buffer */
	bool group_complete;
	bool waiting;		/* in the list of those that wait for tiles */
};

struct slot {
	struct queue *queue;
	struct tiles tiles;
	u32 image_start;
	u32 image_end;
	fast16 span;		/* of an offer: its bytes, and those of an END that follows */
	fast8 block;
	fast8 flags;		/* SLOT_* */
	/* Other slots, or NO_SLOT. */
	fast8 before;		/* the launch that it was sent behind */
	fast8 gate;		/* while it is an offer, what it waits for */
	fast8 held;		/* the offer that waits for it */
};

#define SLOT_ENDS		BIT(1)	/* an END follows its launch; | END_IRQ */
#define SLOT_RECALLED		BIT(2)	/* the sequencer has been told to withdraw it */
#define SLOT_PULLS		BIT(3)

struct queue_set {
	u32 words[DIV_ROUND_UP(TT_MAX_QUEUES, 32)];
};

/* An image that is in L1, or on its way there. */
struct resident {
	u32 program_id;
	u32 mask;
	u32 start;
	u32 end;
	u32 ticket;
};

struct group {
	struct tt_cmd_launch members[TT_MAX_GROUP];
	u32 masks[TT_MAX_GROUP + 1];
};

/* What is too large, or too seldom used, for private RAM. */
struct l1_scratch {
	/* For a reset of tiles. */
	u8 firmware[WORKER_CODE_END];
	u32 soft_reset[NOC_WRITE_ALIGN / 4];
	u32 rectangles[TT_MAX_GRID * TT_MAX_GRID];

	struct group groups[TT_MAX_QUEUES];
	u32 slot_members[NUM_SLOTS][TT_MAX_GROUP + 1];
	u64 slot_seq[NUM_SLOTS];
	u32 counters[TT_MAX_QUEUES];	/* that SIGNAL sets */
	struct resident residents[MAX_RESIDENTS];
	u8 resident_hints[256];
	u8 resident_counts[256];	/* by the low byte of the program's id */
};

#define scratch		((struct l1_scratch *)SERVICE_SCRATCH)

_Static_assert(SERVICE_SCRATCH + sizeof(struct l1_scratch) <= L1_SIZE - COMPLETER_L1_SIZE, "");
_Static_assert(SERVICE_SCRATCH + sizeof(struct l1_scratch) <= L1_SIZE - COPIER_L1_SIZE, "");

/* dispatcher.c */
extern struct link prefetcher, completer, sequencer, feeder, copier;
extern u32 grid_mask;

/* The driver hands out the lowest ids first, so those get what private RAM there is. */
#define NUM_NEAR_QUEUES		(PRIVATE_RAM_LARGE >= 8192 ? TT_MAX_QUEUES : 12)
#define NUM_FAR_QUEUES		(TT_MAX_QUEUES - NUM_NEAR_QUEUES)

extern struct queue near_queues[], far_queues[];

static inline struct queue *queue_of(u32 id)
{
	if (!NUM_FAR_QUEUES || likely(id < NUM_NEAR_QUEUES))
		return &near_queues[id];
	return &far_queues[id - NUM_NEAR_QUEUES];
}

void queue_wake(struct queue *queue);
void queue_set_wake(struct queue_set *set);
void __noreturn dispatch_terminate(void);

static inline void queue_set_add(struct queue_set *set, const struct queue *queue)
{
	set->words[queue->id / 32] |= BIT(queue->id % 32);
}

/* queue.c */
bool queue_step(struct queue *queue);
void queue_consume(struct queue *queue, u32 size);
void queue_tidy(struct queue *queue);
void queue_find_head(struct queue *queue);
void queue_give_credit(struct queue *queue);
void queue_fault(struct queue *queue, enum tt_queue_fault fault);
void queue_set_blocked(struct queue *queue, bool blocked);
void queue_write_record(struct queue *queue, enum message_type type, u64 seq, u32 irq);

static inline u32 queue_stream_id(const struct queue *queue)
{
	return queue->replay_left ? REPLAY_STREAM : RING_STREAM;
}

static inline struct stream *queue_stream(struct queue *queue)
{
	return &queue->streams[queue_stream_id(queue)];
}

/* How many bytes the stream's buffer holds from the next command on. */
static inline u32 stream_available(const struct stream *stream)
{
	return (u16)(stream->filled - stream->position);
}

/* The command @offset bytes after the next. Its first TT_CMD_ALIGN bytes never wrap. */
static inline const void *queue_command(const struct queue *queue, u32 offset)
{
	return (const void *)(stream_start(queue->head) |
			      (queue->head + offset) % STREAM_BUFFER_SIZE);
}

/* Credit for less is given only when the stream cannot go on without it. */
#define CREDIT_BATCH		(STREAM_BUFFER_SIZE / 4u)

static inline u32 stream_owed(const struct stream *stream)
{
	return (u16)(stream->position - stream->freed);
}

/* Get past the next command. What is seldom needed is left to queue_tidy(). */
HW_INLINE void queue_advance(struct queue *queue, u32 size)
{
	struct stream *stream = queue_stream(queue);
	u32 left = queue->block_left;
	bool due = left <= size;

	stream->position += size;
	queue->head = (u32)queue_command(queue, size);
	queue->command += size;
	queue->block_left = left - min(left, size);
	if (queue->replay_left) {
		queue->replay_left -= size;
		due |= !queue->replay_left;
	}
	if (unlikely(due || stream_owed(stream) >= CREDIT_BATCH))
		queue_tidy(queue);
}

static inline bool queue_is_idle(const struct queue *queue)
{
	return !(queue->slots | queue->copies);
}

/* Whether a command with @flags need not wait for the queue's earlier ones. */
static inline bool queue_may_overlap(const struct queue *queue, u32 flags)
{
	return flags & TT_CMD_INDEPENDENT && !queue->barrier;
}

/* launch.c */
extern struct slot slots[NUM_SLOTS];
extern u32 busy_slots;

bool launch_step(struct queue *queue, const struct tt_cmd_launch *cmd);
bool launch_offer_next(struct queue *queue);
void launch_add_end(struct queue *queue, const struct tt_cmd_end *cmd);
bool group_step(struct queue *queue);
void launch_withdraw(u32 slot_bits);
void launch_done(u32 slot);

/* tiles.c */
static inline bool mask_covers(u32 outer, u32 inner)
{
	return !(inner & ~outer);
}

static inline u32 mask_tiles(u32 mask)
{
	return count_bits(mask & 0xffff) * count_bits(mask >> 16);
}

static inline u32 mask_order_tiles(u32 mask)
{
	return ORDER_TILES(lowest_bit(mask), highest_bit(mask & 0xffff), lowest_bit(mask >> 16),
			   highest_bit(mask >> 16));
}

static inline u32 rect_mask(struct tt_rect rect)
{
	return (BIT(rect.width) - 1) << rect.x | (BIT(rect.height) - 1) << (16 + rect.y);
}

static inline struct tiles queue_tiles(const struct queue *queue)
{
	return (struct tiles){
		queue->mask, queue->group_complete ? scratch->groups[queue->id].masks : NULL
	};
}

extern struct queue *first_waiter;

bool members_overlap(struct tiles a, struct tiles b);

static inline bool tiles_overlap(struct tiles a, struct tiles b)
{
	return masks_overlap(a.mask, b.mask) &&
	       (likely(!a.members && !b.members) || members_overlap(a, b));
}

u32 tiles_holders(struct tiles tiles, u32 among);
bool tiles_wanted(const struct queue *queue, struct tiles tiles);
bool tiles_are_free(const struct queue *queue);
void tiles_wait(struct queue *queue);
void tiles_stop_waiting(struct queue *queue);
void tiles_released(u32 slot_bits);

/* stage.c */
enum staging {
	STAGED,			/* or on its way, with the queue's ticket */
	STAGE_BY_PULL,		/* the launch must be sent at once, as ORDER_PULL */
	STAGE_LATER,		/* the queue will be woken */
	STAGE_NO_ROOM,		/* until a launch is done */
	STAGE_REFUSED,		/* the command makes no sense */
};

enum staging stage_launch(struct queue *queue, u32 size, bool granted);
enum staging stage_group(struct queue *queue, bool granted);
void stage_keep_member(struct queue *queue, const struct tt_cmd_launch *cmd);
void stage_ahead(struct queue *queue);
void stage_next_block(struct queue *queue);
void stage_drop(struct queue *queue);
void block_hold(u32 block);
void block_release(u32 block);

#define GRANULE_SIZE		2048

/* Whether the queue's next command, of @size bytes, is on its tiles or on its way there. */
static inline bool command_is_staged(const struct queue *queue, u32 size)
{
	return mask_covers(queue->block_mask, queue->mask) && size <= queue->block_left;
}

/* image.c */

/* The last that was found, and had landed. It saves a look at the table in L1. */
struct image_at_hand {
	u32 program_id;
	u32 mask;
};

extern struct image_at_hand image_at_hand;

bool image_look_up(struct queue *queue, u32 program_id, u32 mask);
enum staging image_load(struct queue *queue, const struct tt_cmd_launch *cmd, u32 mask,
			bool granted);

/* See to it that the image of @cmd gets to the tiles in @mask. */
HW_INLINE enum staging image_stage(struct queue *queue, const struct tt_cmd_launch *cmd, u32 mask,
				   bool granted)
{
	u32 program_id = cmd->program_id;

	if (likely(program_id == image_at_hand.program_id &&
		   mask_covers(image_at_hand.mask, mask)) ||
	    image_look_up(queue, program_id, mask))
		return STAGED;
	return image_load(queue, cmd, mask, granted);
}

void images_forget(u32 mask);

/* feed.c */
void feed_add(u32 source, u32 src, u32 dst, u32 size, u32 mask);
bool feed_has_landed(struct queue *queue, u32 ticket);
void feed_poll(void);
void feed_drain(void);

static inline u32 feed_ticket(void)
{
	return feeder.sent;
}

/* As of the last feed_poll(). @ticket may be very old. */
static inline bool feed_is_pending(u32 ticket)
{
	return ticket - feeder.credit - 1 < feeder.sent - feeder.credit;
}

/*
 * Have the queue's next launch wait for @ticket too. What its last launch did not wait for may land
 * after the tiles have prepared the next, and a core that guesses a jump can cache the old code
 * meanwhile. So they must prepare again when the order comes.
 */
static inline void queue_needs(struct queue *queue, u32 ticket)
{
	if (!feed_is_pending(ticket) ||
	    (feed_is_pending(queue->ticket) && reached(queue->ticket, ticket)))
		return;
	queue->ticket = ticket;
	queue->foretold = 0;
}

/* reset.c */
void workers_boot(void);
void queue_turn_on(struct queue *queue, const struct tt_cmd_queue_reset *cmd);
bool reset_step(const struct tt_cmd_queue_reset *cmd);

#endif
