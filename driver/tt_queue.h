/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_QUEUE_H
#define TT_QUEUE_H

#include <linux/kref.h>

#include <drm/drm_util.h>

#include "tt_device.h"
#include "tt_watcher.h"

struct tt_call;
struct tt_job;

#define TT_FAILURES_KEPT	64

/* A job that failed, and those that were queued behind it. */
struct tt_failure {
	u64 first;
	u64 last;
	int error;
	u32 timeout_ms;
};

struct tt_queue {
	struct kref ref;
	struct tt_device *tdev;
	struct tt_client *client;	/* NULL for the driver's own */
	unsigned int slot;		/* its number on the card */
	u64 seq_bias;			/* the card's sequence numbers are this much higher */
	u64 fence_context;

	/* The rest is under job_lock. */
	struct tt_ring ring;
	struct list_head jobs;		/* unfinished, oldest first */
	struct tt_job *next;		/* the first that is not wholly in the ring */
	struct list_head doomed;	/* failed, but the card may still be running them */
	struct list_head fenced;	/* struct tt_job_sync of jobs that signal, oldest first */
	struct list_head waiters;	/* struct tt_wait, by sequence number */
	size_t queued_size;

	u64 submitted;			/* sequence numbers */
	u64 written;
	u64 completed;
	u64 notified;			/* the last job that will interrupt unasked */
	u64 armed;			/* the job that the firmware was asked to interrupt for */

	ktime_t charged_until;
	u64 used_ns;			/* of the oldest job's time limit */

	bool halted;			/* the card's side must be reset before it is used */
	bool closed;
	bool signals_lost;		/* the card's counter for SIGNAL must start again */
	int hang;			/* the error that halted it, if the card is to blame */
	int unreported;			/* a failure that its owner has not been told of */
	u64 forgotten;			/* outcomes up to this job are no longer known */
	unsigned long num_failures;
	struct tt_failure failures[TT_FAILURES_KEPT];
	struct tt_queue_report report;
};

int tt_queues_init(struct tt_device *tdev);
void tt_queues_fini(struct tt_device *tdev);
struct tt_queue *tt_queue_lookup(struct tt_call *call, u32 handle);
void tt_queue_put(void *queue);
void tt_queue_close(struct tt_queue *queue);
int tt_queue_restart(struct tt_queue *queue);

int tt_queue_create_call(struct tt_call *call, void *data);
int tt_queue_destroy_call(struct tt_call *call, void *data);
int tt_queue_cancel_call(struct tt_call *call, void *data);

static inline struct tt_queue *tt_queue_get(struct tt_queue *queue)
{
	kref_get(&queue->ref);
	return queue;
}

static inline struct tt_failure *tt_queue_failure(struct tt_queue *queue, unsigned long index)
{
	return &queue->failures[index % TT_FAILURES_KEPT];
}

/* Needs job_lock or reset_lock. */
#define tt_for_each_queue(tdev, queue)						\
	for (unsigned int slot_ = 0; slot_ < TT_MAX_QUEUES; slot_++)		\
		for_each_if(((queue) = (tdev)->queues[slot_]))

#endif
