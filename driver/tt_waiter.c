// SPDX-License-Identifier: GPL-2.0
/* Waiting with a deadline, for both entries. */

#include <linux/io_uring/cmd.h>
#include <linux/sched/signal.h>

#include "tt_client.h"
#include "tt_compat.h"
#include "tt_limits.h"
#include "tt_waiter.h"

static struct tt_waiter **tt_waiter_of(struct io_uring_cmd *cmd)
{
	return io_uring_cmd_to_pdu(cmd, struct tt_waiter *);
}

/* Returns false if someone else has taken it off its list. */
static bool tt_waiter_delist(struct tt_waiter *waiter)
{
	guard(spinlock_irqsave)(waiter->lock);

	if (list_empty(&waiter->link))
		return false;
	list_del_init(&waiter->link);
	return true;
}

static void tt_waiter_complete(struct io_uring_cmd *cmd, int result, unsigned int issue_flags)
{
	struct tt_waiter *waiter = *tt_waiter_of(cmd);

	hrtimer_cancel(&waiter->deadline);
	atomic_dec(&waiter->call.client->waits);
	/* This stops cancellation from finding the waiter, so it comes first. */
	io_uring_cmd_done(cmd, result, issue_flags);
	waiter->ops->free(waiter);
}

static void tt_waiter_finish(struct io_uring_cmd *cmd, unsigned int issue_flags, bool dead)
{
	struct tt_waiter *waiter = *tt_waiter_of(cmd);
	int result = -ECANCELED;

	if (!dead) {
		result = waiter->ops->finish(waiter, &waiter->call, &waiter->args);
		result = tt_uring_return(&waiter->call, &waiter->args, result);
	}
	tt_waiter_complete(cmd, result, issue_flags);
}

TT_DEFINE_TASK_WORK(tt_waiter_task_work, tt_waiter_finish)

/* The waiter must be on its list. Safe in interrupts. */
void tt_waiter_wake(struct tt_waiter *waiter)
{
	lockdep_assert_held(waiter->lock);

	list_del_init(&waiter->link);
	if (waiter->task)
		wake_up_process(waiter->task);
	else
		io_uring_cmd_do_in_task_lazy(waiter->call.uring, tt_waiter_task_work);
}

/* The ring is being torn down. What the command waited for goes on without it. */
void tt_waiter_cancel(struct io_uring_cmd *cmd, unsigned int issue_flags)
{
	if (tt_waiter_delist(*tt_waiter_of(cmd)))
		tt_waiter_complete(cmd, -ECANCELED, issue_flags);
}

static enum hrtimer_restart tt_waiter_expired(struct hrtimer *timer)
{
	struct tt_waiter *waiter = container_of(timer, struct tt_waiter, deadline);

	guard(spinlock_irqsave)(waiter->lock);
	if (!list_empty(&waiter->link))
		tt_waiter_wake(waiter);
	return HRTIMER_NORESTART;
}

static void tt_waiter_pend(struct tt_waiter *waiter, struct tt_call *call,
			   const union tt_uring_args *args, s64 deadline_ns)
{
	waiter->task = NULL;
	waiter->call = *call;
	waiter->args = *args;
	hrtimer_setup(&waiter->deadline, tt_waiter_expired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	*tt_waiter_of(call->uring) = waiter;
	io_uring_cmd_mark_cancelable(call->uring, call->issue_flags);

	guard(spinlock_irqsave)(waiter->lock);
	waiter->ops->enlist(waiter);
	if (list_empty(&waiter->link))
		tt_waiter_wake(waiter);
	else if (deadline_ns != S64_MAX)
		hrtimer_start(&waiter->deadline, deadline_ns, HRTIMER_MODE_ABS);
}

static int tt_waiter_sleep(struct tt_waiter *waiter, s64 deadline_ns)
{
	ktime_t deadline = deadline_ns;
	bool expired = false;

	waiter->task = current;
	scoped_guard(spinlock_irqsave, waiter->lock)
		waiter->ops->enlist(waiter);

	for (;;) {
		set_current_state(TASK_INTERRUPTIBLE);
		if (expired || list_empty(&waiter->link) || signal_pending(current))
			break;
		expired = !schedule_hrtimeout(deadline_ns == S64_MAX ? NULL : &deadline,
					      HRTIMER_MODE_ABS);
	}
	__set_current_state(TASK_RUNNING);

	return tt_waiter_delist(waiter) && !expired ? -ERESTARTSYS : 0;
}

/*
 * Wait, then finish the call and free @waiter, whose ops and lock the caller has
 * set. For io_uring that happens later, and the result here is -EIOCBQUEUED.
 */
int tt_waiter_run(struct tt_waiter *waiter, struct tt_call *call, void *args, s64 deadline_ns)
{
	int ret = 0;

	INIT_LIST_HEAD(&waiter->link);

	if (deadline_ns > 0 && !call->uring) {
		ret = tt_waiter_sleep(waiter, deadline_ns);
	} else if (deadline_ns > 0) {
		/* Lists of waiters are walked with interrupts off. */
		if (atomic_add_unless(&call->client->waits, 1, TT_MAX_WAITS)) {
			tt_waiter_pend(waiter, call, args, deadline_ns);
			return -EIOCBQUEUED;
		}
		ret = tt_refuse(call, -ENOSPC,
				"this file already has the limit of %u pending commands",
				TT_MAX_WAITS);
	}

	ret = ret ?: waiter->ops->finish(waiter, call, args);
	waiter->ops->free(waiter);
	return ret;
}
