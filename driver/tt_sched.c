// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Scheduling
 *
 * The firmware arbitrates between queues, so the driver only keeps each ring
 * fed. A job is written to its ring in the submitter's context, unless a fence
 * holds it back or the ring is full; then whoever notices the change goes on.
 *
 * A failure dooms every job of the queue, since later ones would run on the
 * missing results of the first. If the card has seen any of them, the queue is
 * halted, and they end only once the watchdog has stopped the card's side. Jobs
 * submitted meanwhile wait, and then run.
 */

#include <linux/completion.h>

#include "tt_client.h"
#include "tt_irq.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_pin.h"
#include "tt_queue.h"
#include "tt_records.h"
#include "tt_sched.h"
#include "tt_sync.h"
#include "tt_trace.h"
#include "tt_wait.h"
#include "tt_watchdog.h"

static size_t tt_job_size(const struct tt_job *job)
{
	return sizeof(*job) + job->cmds.size;
}

static struct tt_job *tt_oldest(struct list_head *jobs)
{
	return list_first_entry_or_null(jobs, struct tt_job, link);
}

/* The job whose time is running: the oldest, once the card has been given some of it. */
struct tt_job *tt_sched_running(struct tt_queue *queue)
{
	struct tt_job *job = tt_oldest(&queue->jobs);

	return job && job->written ? job : NULL;
}

void tt_sched_charge(struct tt_queue *queue, ktime_t now, bool blocked)
{
	s64 elapsed = ktime_sub(now, queue->charged_until);

	queue->charged_until = now;
	if (blocked)
		return;

	queue->used_ns += elapsed;
	if (queue->client)
		WRITE_ONCE(queue->client->busy_ns, queue->client->busy_ns + elapsed);
}

static void tt_sched_end(struct tt_job *job, int error)
{
	struct tt_queue *queue = job->queue;
	struct tt_device *tdev = queue->tdev;

	trace_tt_complete(tdev, queue->slot, job->seq, error);
	WRITE_ONCE(queue->completed, job->seq);
	queue->queued_size -= tt_job_size(job);
	list_move_tail(&job->link, &tdev->done_jobs);

	if (!error && queue->client) {
		tt_pins_sync_for_cpu(job);
		tdev->stats.jobs++;
		queue->client->jobs_done++;
	}
	if (job->records)
		tt_records_job_ended(job);
	if (job->sync)
		tt_sync_signal(job->sync, error);
	if (job->result)
		*job->result = error;
	if (job->ended)
		complete(job->ended);

	/* A job that holds nothing can wait for the watchdog's next round. */
	if (!list_empty(&job->resources) || !list_empty(&job->deferred))
		tt_cleanup_kick(tdev);
}

static void tt_sched_settle(struct tt_queue *queue)
{
	if (list_empty(&queue->jobs) && list_empty(&queue->doomed))
		__clear_bit(queue->slot, queue->tdev->busy);
	tt_wait_wake(queue);
	tt_irq_arm(queue);
}

/* The card must have stopped working on them. */
void tt_sched_end_doomed(struct tt_queue *queue)
{
	struct tt_job *job;

	while ((job = tt_oldest(&queue->doomed)))
		tt_sched_end(job, job->error);
	tt_sched_settle(queue);
}

static void tt_sched_note_failure(struct tt_queue *queue, const struct tt_job *first, int error)
{
	struct tt_failure *failure = tt_queue_failure(queue, queue->num_failures++);

	queue->forgotten = failure->last;
	*failure = (struct tt_failure){
		.first = first->seq,
		.last = queue->submitted,
		.error = error,
		.timeout_ms = first->timeout_ms,
	};
	if (queue->client)
		queue->unreported = error;
}

void tt_sched_fail(struct tt_queue *queue, int error)
{
	struct tt_job *job = tt_oldest(&queue->jobs);

	lockdep_assert_held(&queue->tdev->job_lock);

	if (!job)
		return;

	if (job->written) {
		queue->halted = true;
		tt_watchdog_kick(queue->tdev);
	}
	tt_sched_note_failure(queue, job, error);
	list_for_each_entry(job, &queue->jobs, link)
		job->error = error;
	list_splice_tail_init(&queue->jobs, &queue->doomed);
	queue->next = NULL;

	if (!queue->halted)
		tt_sched_end_doomed(queue);
}

/* A failure for which the card's side is to blame. */
void tt_sched_hang(struct tt_queue *queue, int error)
{
	tt_watcher_note_hang(queue, error);
	queue->hang = error;
	queue->halted = true;
	tt_sched_fail(queue, error);
	tt_watchdog_kick(queue->tdev);
}

void tt_sched_cancel(struct tt_queue *queue)
{
	int unreported;

	tt_sched_poll_queue(queue);

	/* The owner knows of this failure, but may not know of an earlier one. */
	unreported = queue->unreported;
	tt_sched_fail(queue, -ECANCELED);
	queue->unreported = unreported;
}

/* Write to the ring all that is ready and fits, with one doorbell. */
static void tt_sched_feed(struct tt_queue *queue)
{
	struct tt_job *job;

	while (!queue->halted && (job = queue->next)) {
		bool oldest = list_is_first(&job->link, &queue->jobs);
		int waiting = job->sync ? tt_sync_check(job->sync) : 0;

		/* Jobs ahead of one whose fence has failed are innocent, and finish first. */
		if (waiting < 0 && oldest)
			tt_sched_fail(queue, -ECANCELED);
		if (waiting)
			break;

		if (oldest && !job->written) {
			queue->charged_until = ktime_get();
			queue->used_ns = 0;
		}
		if (job->records)
			tt_records_job_started(job);
		job->written += tt_ring_stream(&queue->ring, job->cmds.data + job->written,
					       job->cmds.size - job->written);
		if (job->written < job->cmds.size)
			break;

		queue->written = job->seq;
		queue->next = list_is_last(&job->link, &queue->jobs) ? NULL :
			      list_next_entry(job, link);
	}
	tt_ring_announce(queue->tdev, &queue->ring, queue->slot);
}

/* Returns whether a job has ended. The record is the card's word, and may be anything. */
static bool tt_sched_retire(struct tt_queue *queue)
{
	const struct tt_queue_record *record = &queue->tdev->fw.status->queues[queue->slot];
	u32 fault = READ_ONCE(record->fault);
	bool ended;
	u64 seq;

	/* A fault is blamed on the job after the last that had ended by then. */
	dma_rmb();
	seq = READ_ONCE(record->seq) - queue->seq_bias;
	tt_ring_set_head(&queue->ring, READ_ONCE(record->head));

	ended = seq > queue->completed && seq <= queue->written;
	if (ended) {
		/* Let nobody read the jobs' results before the record that announces them. */
		dma_rmb();
		tt_sched_charge(queue, ktime_get(), false);
		queue->used_ns = 0;
		while (queue->completed < seq)
			tt_sched_end(tt_oldest(&queue->jobs), 0);
		tt_sched_settle(queue);
	}

	if (fault)
		tt_sched_hang(queue, fault == TT_FAULT_KERNEL ? -EREMOTEIO : -EIO);
	return ended;
}

bool tt_sched_poll_queue(struct tt_queue *queue)
{
	bool ended;

	lockdep_assert_held(&queue->tdev->job_lock);

	/* Every queue is halted unless the card is running. */
	if (queue->halted || list_empty(&queue->jobs))
		return false;

	ended = tt_sched_retire(queue);
	tt_sched_feed(queue);
	return ended;
}

bool tt_sched_poll(struct tt_device *tdev)
{
	bool ended = false;
	unsigned int slot;

	for_each_set_bit(slot, tdev->busy, TT_MAX_QUEUES)
		ended |= tt_sched_poll_queue(tdev->queues[slot]);
	return ended;
}

/* The card has dropped the queue's old work, and now reads the ring from its tail. */
void tt_sched_resume(struct tt_queue *queue)
{
	tt_ring_empty(&queue->ring);
	queue->tdev->fw.status->queues[queue->slot] = (struct tt_queue_record){
		.seq = queue->seq_bias + queue->written,
		.head = queue->ring.head,
	};
	queue->halted = false;
	queue->hang = 0;
	queue->report.sampled = false;
	queue->armed = 0;
	tt_sched_end_doomed(queue);
	tt_sched_feed(queue);
}

static int tt_sched_admit(struct tt_queue *queue, const struct tt_job *job)
{
	enum tt_card_state state = queue->tdev->state;
	int unreported = queue->unreported;

	if (state == TT_CARD_GONE)
		return -ENODEV;
	if (state == TT_CARD_WEDGED)
		return -EIO;
	if (job->client && job->client->stale)
		return -ESTALE;
	if (!queue->client)
		return 0;
	if (queue->closed)
		return -ENOENT;

	queue->unreported = 0;
	if (unreported)
		return unreported;
	if (queue->queued_size && queue->queued_size + tt_job_size(job) > TT_MAX_QUEUED_SIZE)
		return -EBUSY;
	return 0;
}

/* With @notify, the job's end interrupts. On success the job is no longer the caller's. */
int tt_sched_submit(struct tt_job *job, bool notify, u64 *seq)
{
	struct tt_queue *queue = job->queue;
	struct tt_device *tdev = queue->tdev;
	struct tt_cmd_end *end;
	int err;

	end = tt_cmd_add(&job->cmds, TT_CMD_END, notify ? TT_CMD_IRQ : 0, sizeof(*end));
	if (IS_ERR(end))
		return PTR_ERR(end);

	guard(spinlock_irqsave)(&tdev->job_lock);

	if (!queue->halted && !list_empty(&queue->jobs))
		tt_sched_retire(queue);

	err = tt_sched_admit(queue, job);
	if (!err) {
		job->seq = ++queue->submitted;
		*seq = job->seq;
		end->seq = queue->seq_bias + job->seq;
		if (notify)
			queue->notified = job->seq;
		if (job->sync)
			tt_sync_arm(job->sync, job->seq);

		trace_tt_submit(tdev, queue->slot, job->seq, 0);
		list_add_tail(&job->link, &queue->jobs);
		queue->next = queue->next ?: job;
		queue->queued_size += tt_job_size(job);
		__set_bit(queue->slot, tdev->busy);
		tt_watchdog_start(tdev);
		tt_irq_expect(tdev);
	}
	tt_sched_feed(queue);
	return err;
}
