// SPDX-License-Identifier: GPL-2.0
/* Syncobjs: the fences that hold a job back, and the one that it signals. */

#include <linux/dma-fence-chain.h>
#include <linux/module.h>
#include <linux/slab.h>

#include <drm/drm_syncobj.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_compat.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_queue.h"
#include "tt_sync.h"
#include "tt_watchdog.h"

/* It can outlive the job, the file and the device. */
struct tt_fence {
	struct dma_fence base;
	spinlock_t lock;		/* of base */
};

struct tt_job_sync {
	struct tt_queue *queue;
	struct tt_fence *fence;		/* if the job signals */
	bool armed;			/* fence is initialized */
	struct list_head link;		/* in queue->fenced */
	unsigned long deadline;

	struct dma_fence_cb callback;
	bool listening;			/* callback is on waits[passed] */
	u32 passed;
	u32 num_waits;
	struct dma_fence *waits[];
};

struct tt_signal {
	struct drm_syncobj *syncobj;
	struct dma_fence_chain *chain;	/* for a timeline */
	u64 point;
};

static const char *tt_fence_name(struct dma_fence *fence)
{
	return KBUILD_MODNAME;
}

static void tt_fence_release(struct dma_fence *fence)
{
	dma_fence_free(fence);
	module_put(THIS_MODULE);
}

static const struct dma_fence_ops tt_fence_ops = {
	TT_FENCE_OPS_64BIT
	.get_driver_name = tt_fence_name,
	.get_timeline_name = tt_fence_name,
	.release = tt_fence_release,
};

static int tt_sync_add_wait(struct tt_call *call, struct tt_job_sync *sync,
			    const struct drm_tt_sync *user)
{
	int err = drm_syncobj_find_fence(call->file, user->handle, user->point, 0,
					 &sync->waits[sync->num_waits]);

	if (err == -ENOENT)
		return tt_client_unknown(call, "syncobj", user->handle);
	if (err)
		return tt_refuse(call, err, "syncobj %u has no fence at point %llu yet",
				 user->handle, user->point);

	sync->num_waits++;
	return 0;
}

static int tt_sync_add_signal(struct tt_call *call, struct tt_signals *signals,
			      const struct drm_tt_sync *user)
{
	struct tt_signal *signal = &signals->list[signals->count];

	signal->syncobj = drm_syncobj_find(call->file, user->handle);
	if (!signal->syncobj)
		return tt_client_unknown(call, "syncobj", user->handle);

	signals->count++;
	if (!user->point)
		return 0;

	signal->point = user->point;
	signal->chain = dma_fence_chain_alloc();
	return signal->chain ? 0 : -ENOMEM;
}

/* There is at least one. All is allocated here, so that nothing fails once the job is queued. */
int tt_sync_parse(struct tt_call *call, struct tt_job *job, const struct drm_tt_array *syncs,
		  struct tt_signals *signals)
{
	struct drm_tt_sync user;
	struct tt_job_sync *sync;
	int err;

	err = tt_array_check(call, syncs, sizeof(user), TT_MAX_SYNCS, "syncobjs");
	if (err)
		return err;

	sync = kzalloc(struct_size(sync, waits, syncs->count), GFP_KERNEL_ACCOUNT);
	signals->list = kcalloc(syncs->count, sizeof(*signals->list), GFP_KERNEL);
	job->sync = sync;
	if (!sync || !signals->list)
		return -ENOMEM;
	sync->queue = job->queue;

	for (u32 i = 0; i < syncs->count; i++) {
		err = tt_array_read(call, syncs, i, 1, &user, sizeof(user)) ?:
		      tt_check_zero(call, user.flags & ~DRM_TT_SYNC_SIGNAL, "unknown flags") ?:
		      (user.flags ? tt_sync_add_signal(call, signals, &user) :
				    tt_sync_add_wait(call, sync, &user));
		if (err)
			return err;
	}
	if (!signals->count)
		return 0;

	sync->fence = kzalloc(sizeof(*sync->fence), GFP_KERNEL_ACCOUNT);
	if (!sync->fence)
		return -ENOMEM;
	signals->fence = &sync->fence->base;
	return 0;
}

/* The job has its number. The extra reference is tt_signals_finish()'s. */
void tt_sync_arm(struct tt_job_sync *sync, u64 seq)
{
	struct tt_fence *fence = sync->fence;

	if (!fence)
		return;

	__module_get(THIS_MODULE);
	spin_lock_init(&fence->lock);
	dma_fence_init64(&fence->base, &tt_fence_ops, &fence->lock, sync->queue->fence_context,
			 seq);
	dma_fence_get(&fence->base);
	sync->armed = true;
	sync->deadline = jiffies + msecs_to_jiffies(TT_FENCE_TIMEOUT_MS);
	list_add_tail(&sync->link, &sync->queue->fenced);
}

void tt_signals_finish(struct tt_signals *signals, bool submitted)
{
	for (u32 i = 0; i < signals->count; i++) {
		struct tt_signal *signal = &signals->list[i];

		if (!submitted)
			dma_fence_chain_free(signal->chain);
		else if (signal->chain)
			drm_syncobj_add_point(signal->syncobj, signal->chain, signals->fence,
					      signal->point);
		else
			drm_syncobj_replace_fence(signal->syncobj, signals->fence);
		drm_syncobj_put(signal->syncobj);
	}
	if (submitted)
		dma_fence_put(signals->fence);
	kfree(signals->list);
}

/* The fence may be signalled under this card's job_lock, or another's. */
static void tt_sync_callback(struct dma_fence *fence, struct dma_fence_cb *callback)
{
	tt_watchdog_kick(container_of(callback, struct tt_job_sync, callback)->queue->tdev);
}

static void tt_sync_stop_listening(struct tt_job_sync *sync)
{
	if (sync->listening)
		dma_fence_remove_callback(sync->waits[sync->passed], &sync->callback);
	sync->listening = false;
}

/* Returns 0 if the job may run, 1 if it must wait, or the error of a fence. */
int tt_sync_check(struct tt_job_sync *sync)
{
	for (; sync->passed < sync->num_waits; sync->passed++) {
		struct dma_fence *fence = sync->waits[sync->passed];
		int status;

		if (!sync->listening)
			sync->listening = !dma_fence_add_callback(fence, &sync->callback,
								  tt_sync_callback);
		if (sync->listening && !test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &fence->flags))
			return 1;

		tt_sync_stop_listening(sync);

		/*
		 * An error is set before its fence signals, and read after. The fence's lock
		 * is no use here: that of DRM's stub fence is not safe under job_lock.
		 */
		smp_rmb();
		status = READ_ONCE(dma_fence_chain_contained(fence)->error);
		if (status < 0)
			return status;
	}
	return 0;
}

void tt_sync_signal(struct tt_job_sync *sync, int error)
{
	tt_sync_stop_listening(sync);
	if (!sync->fence)
		return;

	list_del(&sync->link);
	if (error)
		dma_fence_set_error(&sync->fence->base, error);
	dma_fence_signal(&sync->fence->base);
}

/* A fence must signal in bounded time, whatever its job is queued behind. */
bool tt_sync_overdue(struct tt_queue *queue)
{
	struct tt_job_sync *oldest;

	oldest = list_first_entry_or_null(&queue->fenced, struct tt_job_sync, link);
	return oldest && time_after(jiffies, oldest->deadline);
}

void tt_sync_free(struct tt_job_sync *sync)
{
	if (!sync)
		return;

	for (u32 i = 0; i < sync->num_waits; i++)
		dma_fence_put(sync->waits[i]);
	if (sync->armed)
		dma_fence_put(&sync->fence->base);
	else
		kfree(sync->fence);
	kfree(sync);
}
