// SPDX-License-Identifier: MIT
/*
 * The copier cuts copies into pieces and gives each to a free mover, taking the queues in turn.
 * A mover reads its piece and then writes it, so it takes several at once to keep a link busy.
 */
#include "copy.h"

#define BUFFER			TRISC2_BUFFER

/* Larger pieces cost less to hand out, but keep other queues waiting for longer. */
#define HOST_PIECE_SIZE		(16 * 1024)
#define FILL_PIECE_SIZE		(256 * 1024)
#define PIECE_PAGES		256
/* Up to this size, a copy is not worth a look at its command. */
#define SMALL_COPY_SIZE		2048

struct job {
	u32 command;		/* as in MSG_FIRST_PIECE */
	u32 size;
	u32 handed_out;		/* bytes */
	u32 piece_size;
	u32 busy_movers;
	u32 informed_movers;	/* those that have its command */
	u32 failed;
};

/* Its jobs are a ring: retired <= current <= added. */
struct queue {
	u8 retired;
	u8 current;
	u8 added;
	bool listed;
	struct queue *next;
};

struct mover {
	struct link link;
	struct job *job;	/* the last that it had a piece of */
	u32 queue;
};

struct l1_scratch {
	struct tt_cmd_copy cmd;
	struct job jobs[TT_MAX_QUEUES][MAX_QUEUE_COPIES];
};

#define scratch		((struct l1_scratch *)(L1_SIZE - COPIER_L1_SIZE))

_Static_assert(sizeof(struct l1_scratch) <= COPIER_L1_SIZE, "");

static struct link dispatcher;
static struct queue queues[TT_MAX_QUEUES];
static struct mover movers[MAX_MOVERS];
static u32 all_movers, busy_movers, num_unreported;
static fast8 terminating;

/* The queues that have pieces to hand out. */
static struct queue *first, *last;

static struct job *job_of(u32 queue, u32 index)
{
	return &scratch->jobs[queue][index % MAX_QUEUE_COPIES];
}

static void enlist(struct queue *queue)
{
	if (queue->listed || queue->current == queue->added)
		return;
	queue->listed = true;
	queue->next = NULL;
	*(first ? &last->next : &first) = queue;
	last = queue;
}

static u32 limit_pages(const struct tt_layout *layout, u32 size)
{
	if (!layout_is_paged(layout) || layout->page_size >= size / PIECE_PAGES)
		return size;
	return max(layout->page_size, 1) * PIECE_PAGES;
}

static u32 piece_size(u32 addr)
{
	const struct tt_layout *src = &scratch->cmd.src.layout, *dst = &scratch->cmd.dst.layout;

	copy_read_command(BUFFER, addr, (u32)&scratch->cmd, sizeof(scratch->cmd));
	if (src->memory == TT_LAYOUT_PATTERN && layout_fills_by_bank(dst))
		return dst->stride > FILL_PIECE_SIZE ? FILL_PIECE_SIZE :
		       FILL_PIECE_SIZE / dst->stride * dst->page_size;
	return limit_pages(src, limit_pages(dst, layout_is_paged(src) && layout_is_paged(dst) ?
						 MAX_PIECE_SIZE : HOST_PIECE_SIZE));
}

static void add_job(u32 id, const struct message *message)
{
	u32 addr = message->word[0], size = message->word[2];

	*job_of(id, queues[id].added++) = (struct job){
		.command = addr | message->word[1] / TT_CMD_ALIGN << 24,
		.size = size,
		.piece_size = size <= SMALL_COPY_SIZE ? size : piece_size(addr),
	};
	enlist(&queues[id]);
}

static void hand_out(void)
{
	u32 index = lowest_bit(all_movers & ~busy_movers), id = first - queues, size;
	struct mover *mover = &movers[index];
	struct queue *queue = first;
	struct job *job = job_of(id, queue->current);

	first = queue->next;
	queue->listed = false;
	if (queue->current == queue->added)
		return;

	size = min(job->piece_size, job->size - job->handed_out);
	link_send(&mover->link,
		  mover->job == job && job->informed_movers & BIT(index) ? MSG_PIECE :
									   MSG_FIRST_PIECE,
		  id, job->command, job->handed_out, size);
	mover->job = job;
	mover->queue = id;
	busy_movers |= BIT(index);
	job->busy_movers |= BIT(index);
	job->informed_movers |= BIT(index);
	job->handed_out += size;
	if (job->handed_out == job->size)
		queue->current++;
	enlist(queue);
}

/* Returns false if a job has ended that cannot be reported yet. */
static bool retire(u32 id)
{
	struct queue *queue = &queues[id];

	while (queue->retired != queue->current && !job_of(id, queue->retired)->busy_movers) {
		if (!link_has_room(&dispatcher))
			return false;
		link_send(&dispatcher, MSG_COPIED, id, job_of(id, queue->retired++)->failed, 0, 0);
	}
	return true;
}

static void __cold retire_all(void)
{
	num_unreported = 0;
	for (u32 id = 0; id < TT_MAX_QUEUES; id++)
		num_unreported += !retire(id);
}

static void collect(void)
{
	for_each_bit(index, busy_movers) {
		struct mover *mover = &movers[index];
		struct message message;

		if (!link_receive(&mover->link, &message))
			continue;
		busy_movers &= ~BIT(index);
		mover->job->busy_movers &= ~BIT(index);
		mover->job->failed |= message.word[0];
		num_unreported += !retire(mover->queue);
	}
}

static noinline void obey(const struct message *message)
{
	u32 id = MESSAGE_QUEUE(message->head);

	switch (MESSAGE_TYPE(message->head)) {
	case MSG_COPY:
		add_job(id, message);
		break;
	case MSG_ABORT:
		queues[id].current = queues[id].added;
		num_unreported += !retire(id);
		break;
	default:
		terminating = true;
	}
}

void __noreturn serve(void)
{
	link_init(&dispatcher, LINK_COPIER, LINK_SERVANT, dispatcher_node(), BUFFER);
	for (u32 i = 0; i < min(params->num_service - FIRST_MOVER_TILE, MAX_MOVERS); i++) {
		link_init(&movers[i].link, LINK_MOVER + i, LINK_MASTER,
			  params->service[FIRST_MOVER_TILE + i], BUFFER);
		all_movers |= BIT(i);
	}
	noc_use_id(BUFFER, ID_BLOCKING);

	while (!terminating) {
		struct message message;

		if (link_receive(&dispatcher, &message))
			obey(&message);
		if (first && busy_movers != all_movers && !terminating)
			hand_out();
		else
			collect();
		if (unlikely(num_unreported))
			retire_all();
	}

	while (busy_movers)
		collect();
	link_send(&dispatcher, MSG_TERMINATED, 0, 0, 0, 0);
	halt();
}
