// SPDX-License-Identifier: GPL-2.0
/* The life of a job and of what it uses. tt_sched.c runs it. */

#include <linux/completion.h>
#include <linux/slab.h>

#include <drm/drm_drv.h>

#include "tt_client.h"
#include "tt_job.h"
#include "tt_queue.h"
#include "tt_sched.h"
#include "tt_sync.h"

/* Takes over the caller's reference, and puts it on failure. */
int tt_resource_add(struct list_head *resources, void (*put)(void *object), void *object)
{
	struct tt_resource *resource = kmalloc(sizeof(*resource), GFP_KERNEL_ACCOUNT);

	if (!resource) {
		put(object);
		return -ENOMEM;
	}

	*resource = (struct tt_resource){ .put = put, .object = object };
	list_add_tail(&resource->link, resources);
	return 0;
}

void tt_resources_put(struct list_head *resources)
{
	struct tt_resource *resource, *next;

	list_for_each_entry_safe(resource, next, resources, link) {
		resource->put(resource->object);
		kfree(resource);
		cond_resched();
	}
}

/* Call @put once all work that @client has submitted so far has ended. */
void tt_defer_put(struct tt_client *client, void (*put)(void *object), void *object)
{
	struct tt_device *tdev = client->tdev;
	struct tt_resource *resource;

	resource = kmalloc(sizeof(*resource), GFP_KERNEL_ACCOUNT | __GFP_NOFAIL);
	*resource = (struct tt_resource){ .put = put, .object = object };

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		struct tt_job *newest;

		if (list_empty(&client->jobs))
			break;

		newest = list_last_entry(&client->jobs, struct tt_job, client_link);
		list_add_tail(&resource->link, &newest->deferred);
		if (!list_empty(&tdev->done_jobs))
			tt_cleanup_kick(tdev);
		return;
	}

	kfree(resource);
	put(object);
}

struct tt_job *tt_job_create(struct tt_queue *queue, struct tt_client *client)
{
	struct tt_job *job;

	job = kmalloc(sizeof(*job), client ? GFP_KERNEL_ACCOUNT : GFP_KERNEL);
	if (!job)
		return NULL;

	memset(job, 0, offsetof(struct tt_job, cmds));
	job->queue = tt_queue_get(queue);
	job->timeout_ms = READ_ONCE(tt_timeout_ms);
	INIT_LIST_HEAD(&job->resources);
	INIT_LIST_HEAD(&job->deferred);
	tt_cmdbuf_init(&job->cmds);

	if (client) {
		guard(spinlock_irqsave)(&queue->tdev->job_lock);
		job->client = tt_client_get(client);
		list_add_tail(&job->client_link, &client->jobs);
	}

	/* A short default for users must not make the driver's own work fail. */
	if (!queue->client)
		job->timeout_ms = max(job->timeout_ms, 10 * tt_boot_timeout_ms);
	return job;
}

struct tt_job *tt_system_job_create(struct tt_device *tdev)
{
	return tt_job_create(tdev->queues[TT_SYSTEM_QUEUE], NULL);
}

/* For a job that has ended, or was never submitted. */
void tt_job_free(struct tt_job *job)
{
	struct tt_client *client = job->client;
	struct tt_queue *queue = job->queue;

	if (client) {
		guard(spinlock_irqsave)(&queue->tdev->job_lock);

		if (!list_is_first(&job->client_link, &client->jobs))
			list_splice_tail_init(&job->deferred,
					      &list_prev_entry(job, client_link)->deferred);
		list_del(&job->client_link);
	}

	tt_resources_put(&job->resources);
	tt_resources_put(&job->deferred);
	tt_sync_free(job->sync);
	tt_cmdbuf_fini(&job->cmds);
	kfree(job);
	tt_queue_put(queue);
	if (client)
		tt_client_put(client);
}

/* Submit a job of the driver's own. It is freed whatever happens. */
int tt_job_start(struct tt_job *job, bool notify)
{
	u64 seq;
	int err = tt_sched_submit(job, notify, &seq);

	if (err)
		tt_job_free(job);
	return err;
}

/*
 * The same, and wait for it; the watchdog bounds the wait. If building the job
 * failed with @err, only free it.
 */
int tt_job_run(struct tt_job *job, int err)
{
	DECLARE_COMPLETION_ONSTACK(ended);
	int result;

	if (err) {
		tt_job_free(job);
		return err;
	}

	job->result = &result;
	job->ended = &ended;
	err = tt_job_start(job, true);
	if (err)
		return err;

	wait_for_completion(&ended);
	return result == -ENODEV || !result ? result : -EIO;
}

void tt_cleanup_work(struct work_struct *work)
{
	struct tt_device *tdev = container_of(work, struct tt_device, cleanup);
	struct tt_job *job, *next;
	LIST_HEAD(jobs);

	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		list_splice_init(&tdev->done_jobs, &jobs);

	list_for_each_entry_safe(job, next, &jobs, link) {
		tt_job_free(job);
		cond_resched();
	}
	drm_dev_put(&tdev->drm);
}

/* Cleanup may drop the last client, so it has a reference to the device of its own. */
void tt_cleanup_kick(struct tt_device *tdev)
{
	drm_dev_get(&tdev->drm);
	if (!queue_work(tt_cleanup_wq, &tdev->cleanup))
		drm_dev_put(&tdev->drm);
}

void tt_cleanup_now(struct tt_device *tdev)
{
	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		tt_sched_poll(tdev);
	tt_cleanup_kick(tdev);
	flush_work(&tdev->cleanup);
}

/* Before reporting that something has run out, release all that no job needs any more. */
void tt_reclaim(struct tt_device *tdev)
{
	struct tt_job *behind_clears;

	tt_cleanup_now(tdev);
	behind_clears = tt_system_job_create(tdev);
	if (behind_clears && !tt_job_run(behind_clears, 0))
		tt_cleanup_now(tdev);
}
