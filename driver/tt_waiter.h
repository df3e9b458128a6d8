/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_WAITER_H
#define TT_WAITER_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/spinlock.h>

#include "tt_call.h"

struct tt_waiter;

struct tt_waiter_ops {
	/* Under the lock: put the waiter on a list, unless there is nothing to wait for. */
	void (*enlist)(struct tt_waiter *waiter);
	/*
	 * In the caller's task, once woken or at the deadline: look at how
	 * things stand, and return the call's result.
	 */
	int (*finish)(struct tt_waiter *waiter, struct tt_call *call, void *args);
	void (*free)(struct tt_waiter *waiter);
};

/*
 * A call that waits: asleep if it came by ioctl, pending if by io_uring.
 * Whoever takes it off its list, under @lock, is the one who completes it.
 */
struct tt_waiter {
	const struct tt_waiter_ops *ops;
	spinlock_t *lock;		/* guards the list; taken with interrupts off */
	struct list_head link;
	struct task_struct *task;	/* ioctl only */

	/* io_uring only. */
	struct tt_call call;
	union tt_uring_args args;
	struct hrtimer deadline;
};

int tt_waiter_run(struct tt_waiter *waiter, struct tt_call *call, void *args, s64 deadline_ns);
void tt_waiter_wake(struct tt_waiter *waiter);
void tt_waiter_cancel(struct io_uring_cmd *cmd, unsigned int issue_flags);

#endif
