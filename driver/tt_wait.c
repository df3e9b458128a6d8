// SPDX-License-Identifier: GPL-2.0
/* Waiting for a job, and telling how it ended. */

#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "tt_irq.h"
#include "tt_limits.h"
#include "tt_queue.h"
#include "tt_sched.h"
#include "tt_wait.h"
#include "tt_waiter.h"

struct tt_wait {
	struct tt_waiter base;
	struct tt_queue *queue;
	u64 seq;
};

#define to_tt_wait(waiter) container_of(waiter, struct tt_wait, base)

/* The earliest job that someone waits for, or 0. */
u64 tt_wait_first(struct tt_queue *queue)
{
	struct tt_wait *wait = list_first_entry_or_null(&queue->waiters, struct tt_wait, base.link);

	return wait ? wait->seq : 0;
}

void tt_wait_wake(struct tt_queue *queue)
{
	struct tt_wait *wait, *next;

	list_for_each_entry_safe(wait, next, &queue->waiters, base.link) {
		if (wait->seq > queue->completed)
			break;
		tt_waiter_wake(&wait->base);
	}
}

static int tt_explain_failure(struct tt_call *call, const struct tt_failure *failure)
{
	const char *rest = failure->last > failure->first ?
			   ", and the jobs queued behind it were dropped" : "";
	const char *fate;

	switch (failure->error) {
	case -ETIMEDOUT:
		return tt_refuse(call, -ETIMEDOUT,
				 "timeout: job %llu passed its time limit of %u ms%s",
				 failure->first, failure->timeout_ms, rest);
	case -EREMOTEIO:
		fate = "ended in a kernel's fault";
		break;
	case -EDEADLK:
		fate = "ended in a deadlock";
		break;
	case -ECANCELED:
		fate = "was cancelled, or waited for a fence that failed or came too late";
		break;
	case -ENODEV:
		fate = "was lost when the card was removed";
		break;
	default:
		fate = "was lost when the card was reset";
	}
	return tt_refuse(call, failure->error, "job %llu %s%s", failure->first, fate, rest);
}

/* If @error is that of the queue's last failure, say what happened. Returns @error. */
int tt_wait_explain_last_failure(struct tt_call *call, struct tt_queue *queue, int error)
{
	struct tt_failure failure;

	scoped_guard(spinlock_irqsave, &queue->tdev->job_lock)
		failure = *tt_queue_failure(queue, queue->num_failures - 1);
	return failure.error == error ? tt_explain_failure(call, &failure) : error;
}

/* For a job that has ended. Returning the last failure counts as reporting it. */
static int tt_wait_outcome(struct tt_queue *queue, u64 seq, struct tt_failure *found)
{
	if (seq && seq <= queue->forgotten)
		return -ENODATA;

	for (unsigned long age = 0; age < TT_FAILURES_KEPT; age++) {
		struct tt_failure *failure = tt_queue_failure(queue, queue->num_failures - 1 - age);

		if (!failure->error || seq > failure->last)
			break;
		if (seq >= failure->first) {
			if (!age)
				queue->unreported = 0;
			*found = *failure;
			return failure->error;
		}
	}
	return 0;
}

static int tt_wait_result(struct tt_call *call, struct tt_queue *queue, u64 seq)
{
	struct tt_failure failure = {};
	int result = -ETIME;

	scoped_guard(spinlock_irqsave, &queue->tdev->job_lock) {
		tt_sched_poll_queue(queue);
		if (seq <= queue->completed)
			result = tt_wait_outcome(queue, seq, &failure);
	}

	if (result == -ETIME)
		return tt_refuse(call, result, "job %llu had not ended by the deadline", seq);
	if (result == -ENODATA)
		return tt_refuse(call, result,
				 "job %llu was more than %u failures ago, so its outcome is forgotten",
				 seq, TT_FAILURES_KEPT);
	return result ? tt_explain_failure(call, &failure) : 0;
}

static void tt_wait_enlist(struct tt_waiter *waiter)
{
	struct tt_wait *wait = to_tt_wait(waiter), *earlier;
	struct tt_queue *queue = wait->queue;

	if (wait->seq <= queue->completed)
		return;

	list_for_each_entry_reverse(earlier, &queue->waiters, base.link) {
		if (earlier->seq <= wait->seq)
			break;
	}
	list_add(&waiter->link, &earlier->base.link);
	tt_irq_arm(queue);
}

static int tt_wait_finish(struct tt_waiter *waiter, struct tt_call *call, void *args)
{
	return tt_wait_result(call, to_tt_wait(waiter)->queue, to_tt_wait(waiter)->seq);
}

static void tt_wait_free(struct tt_waiter *waiter)
{
	tt_queue_put(to_tt_wait(waiter)->queue);
	kfree(to_tt_wait(waiter));
}

static const struct tt_waiter_ops tt_wait_ops = {
	.enlist = tt_wait_enlist,
	.finish = tt_wait_finish,
	.free = tt_wait_free,
};

/* Look at least once, and for @spin_ns, whether the job has ended. */
static bool tt_wait_spin(struct tt_queue *queue, u64 seq, u32 spin_ns)
{
	ktime_t end = spin_ns ? ktime_add_ns(ktime_get(), spin_ns) : 0;

	for (;;) {
		scoped_guard(spinlock_irqsave, &queue->tdev->job_lock)
			tt_sched_poll_queue(queue);
		if (READ_ONCE(queue->completed) >= seq)
			return true;
		if (!spin_ns || need_resched() || signal_pending(current) || ktime_get() > end)
			return false;
		cpu_relax();
	}
}

static int tt_wait_for(struct tt_call *call, struct tt_queue *queue, struct drm_tt_wait *args)
{
	u64 submitted = READ_ONCE(queue->submitted), seq = args->seq ?: submitted;
	struct tt_wait *wait;

	if (seq > submitted)
		return tt_refuse(call, -EINVAL,
				 "job %llu has not been submitted: the last was %llu",
				 seq, submitted);

	if (tt_wait_spin(queue, seq, args->spin_ns))
		return tt_wait_result(call, queue, seq);

	wait = kmalloc(sizeof(*wait), GFP_KERNEL_ACCOUNT);
	if (!wait)
		return -ENOMEM;

	wait->base.ops = &tt_wait_ops;
	wait->base.lock = &call->tdev->job_lock;
	wait->queue = tt_queue_get(queue);
	wait->seq = seq;
	return tt_waiter_run(&wait->base, call, args, args->deadline_ns);
}

int tt_wait_call(struct tt_call *call, void *data)
{
	struct drm_tt_wait *args = data;
	struct tt_queue *queue;
	int ret;

	if (args->spin_ns > TT_MAX_SPIN_NS)
		return tt_refuse(call, -EINVAL, "a spin of %u ns is more than the limit of %u",
				 args->spin_ns, TT_MAX_SPIN_NS);

	queue = tt_queue_lookup(call, args->queue);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	ret = tt_wait_for(call, queue, args);
	tt_queue_put(queue);
	return ret;
}
