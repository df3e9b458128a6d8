// SPDX-License-Identifier: GPL-2.0
/* Handing dumps out: to a queue's owner, and to the card's user. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include "tt_client.h"
#include "tt_waiter.h"
#include "tt_watcher_priv.h"

struct tt_report_wait {
	struct tt_waiter base;
	struct tt_queue *queue;
};

static struct tt_queue *tt_waited_queue(struct tt_waiter *waiter)
{
	return container_of(waiter, struct tt_report_wait, base)->queue;
}

static int tt_dump_copy_out(struct tt_call *call, const struct tt_dump *dump, u64 to, u32 size,
			    u32 *full_size)
{
	*full_size = dump->header.size;
	size = min(size, dump->header.size);
	if (copy_to_user(u64_to_user_ptr(to), tt_dump_bytes(dump), size))
		return tt_refuse(call, -EFAULT, "cannot write %u bytes of the dump at %#llx", size,
				 to);
	return 0;
}

static void tt_report_enlist(struct tt_waiter *waiter)
{
	struct tt_queue_report *report = &tt_waited_queue(waiter)->report;

	if (report->saved != report->hangs)
		list_add_tail(&waiter->link, &report->waiters);
}

static int tt_report_finish(struct tt_waiter *waiter, struct tt_call *call, void *data)
{
	struct tt_queue_report *report = &tt_waited_queue(waiter)->report;
	struct tt_dump *dump __free(tt_dump) = NULL;
	struct drm_tt_get_report *args = data;

	scoped_guard(spinlock_irqsave, waiter->lock) {
		dump = report->dump;
		if (dump)
			kref_get(&dump->ref);
	}

	if (dump)
		return tt_dump_copy_out(call, dump, args->data, args->size, &args->full_size);
	if (READ_ONCE(report->saved))
		return -ENOMEM;
	return tt_refuse(call, -ENODATA,
			 "no job of this queue has timed out, deadlocked or faulted");
}

static void tt_report_free(struct tt_waiter *waiter)
{
	tt_queue_put(tt_waited_queue(waiter));
	kfree(container_of(waiter, struct tt_report_wait, base));
}

static const struct tt_waiter_ops tt_report_ops = {
	.enlist = tt_report_enlist,
	.finish = tt_report_finish,
	.free = tt_report_free,
};

int tt_get_report_call(struct tt_call *call, void *data)
{
	struct drm_tt_get_report *args = data;
	struct tt_report_wait *wait;
	struct tt_queue *queue;
	int err;

	err = tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	queue = tt_queue_lookup(call, args->queue);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	wait = kmalloc(sizeof(*wait), GFP_KERNEL_ACCOUNT);
	if (!wait) {
		tt_queue_put(queue);
		return -ENOMEM;
	}

	wait->base.ops = &tt_report_ops;
	wait->base.lock = &call->tdev->job_lock;
	wait->queue = queue;
	return tt_waiter_run(&wait->base, call, args, S64_MAX);
}

/* With @uid valid, show only what is that user's. */
struct tt_dump *tt_dump_live(struct tt_device *tdev, u32 flags, kuid_t uid)
{
	struct tt_watcher *watcher = tdev->watcher;
	struct tt_dump *dump;

	/* The card does not change hands meanwhile. */
	scoped_cond_guard(mutex_intr, return ERR_PTR(-ERESTARTSYS), &tdev->owner.takeover_lock) {
		if (!atomic_read(&tdev->owner.holds))
			return tt_dump_create(tdev) ?: ERR_PTR(-ENOMEM);
		if (uid_valid(uid) && !uid_eq(uid, tdev->owner.uid))
			return ERR_PTR(-EPERM);

		guard(mutex)(&watcher->lock);
		dump = tt_dump_tiles(watcher, NULL, flags & DRM_TT_WATCH_IDLE);
		if (!IS_ERR(dump) && flags & DRM_TT_WATCH_RESUME)
			tt_look_resume(watcher);
	}
	return dump;
}

int tt_watch_call(struct tt_call *call, void *data)
{
	struct tt_dump *dump __free(tt_dump) = NULL;
	struct drm_tt_watch *args = data;
	int err;

	err = tt_check_zero(call, args->flags & ~(DRM_TT_WATCH_IDLE | DRM_TT_WATCH_RESUME),
			    "unknown flags") ?:
	      tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	dump = tt_dump_live(call->tdev, args->flags, call->client->uid);
	if (dump == ERR_PTR(-EPERM) && capable(CAP_SYS_ADMIN))
		dump = tt_dump_live(call->tdev, args->flags, INVALID_UID);
	if (dump == ERR_PTR(-EPERM))
		return tt_refuse(call, -EPERM,
				 "the card serves another user, and watching that needs CAP_SYS_ADMIN");
	if (IS_ERR(dump))
		return PTR_ERR(dump);
	return tt_dump_copy_out(call, dump, args->data, args->size, &args->full_size);
}
