// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <xf86drm.h>

#include "internal.h"
#include "records/records.h"
#include "report/report.h"

static void destroy_object(struct tt_object *object)
{
	tt_queue_destroy((struct tt_queue *)object);
}

int tt_queue_create(struct tt_device *dev, const struct tt_queue_config *config,
		    struct tt_queue **out)
{
	struct drm_tt_queue_create args = { .ring_size = config ? config->ring_size : 0 };
	struct tt_queue *queue = calloc(1, sizeof(*queue));
	int ret;

	*out = NULL;
	if (!queue)
		return tt_fail_memory();
	ret = tt_uring_open(queue, dev->flags) ?: tt_ioctl(dev, DRM_IOCTL_TT_QUEUE_CREATE, &args);
	if (ret) {
		tt_uring_close(queue);
		free(queue);
		return ret;
	}

	if (config)
		queue->config = *config;
	queue->handle = args.handle;
	STAILQ_INIT(&queue->watchers);
	queue->scratch.object.dev = dev;
	queue->submit.error = (uintptr_t)queue->submit_message;
	queue->submit.queue = args.handle;
	tt_object_add(dev, &dev->queues, &queue->object, destroy_object);
	*out = queue;
	return 0;
}

void tt_queue_destroy(struct tt_queue *queue)
{
	if (!queue)
		return;
	tt_watchers_end(queue);
	drmIoctl(queue->object.dev->fd, DRM_IOCTL_TT_QUEUE_DESTROY,
		 &(struct drm_tt_object){ .handle = queue->handle });
	tt_uring_close(queue);
	if (queue->wait && queue->wait->result != TT_PENDING)
		free(queue->wait);
	tt_buffer_destroy(queue->bounce);
	tt_batch_release(&queue->scratch);
	tt_object_remove(&queue->object);
	free(queue);
}

uint32_t tt_queue_handle(const struct tt_queue *queue)
{
	return queue->handle;
}

int tt_queue_uses_io_uring(const struct tt_queue *queue)
{
	return queue->has_ring;
}

int tt_cancel(struct tt_queue *queue)
{
	__atomic_store_n(&queue->cancelled_seq, __atomic_load_n(&queue->last_seq, __ATOMIC_RELAXED),
			 __ATOMIC_RELAXED);
	return tt_ioctl(queue->object.dev, DRM_IOCTL_TT_QUEUE_CANCEL,
			&(struct drm_tt_object){ .handle = queue->handle });
}

int64_t tt_deadline(uint32_t ms)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec + ms * 1000000LL;
}

static __attribute__((cold)) int fail_job(struct tt_queue *queue, int error, const char *message)
{
	tt_report_remember(queue, error);
	return tt_fail_driver(error, message);
}

/* Return the failure, if any, that an abandoned wait has taken from the driver. */
static __attribute__((cold, noinline)) int check_unread(struct tt_queue *queue)
{
	char message[DRM_TT_ERROR_SIZE] = "";
	struct drm_tt_wait look = {
		.error = (uintptr_t)message, .queue = queue->handle, .seq = queue->unread_seq,
	};
	int ret = drmIoctl(queue->object.dev->fd, DRM_IOCTL_TT_WAIT, &look) ? -errno : 0;

	if (ret == -ETIME)
		return 0;
	queue->unread_seq = 0;
	/* Like the driver, do not tell the owner of its own cancel. */
	if (!ret || (ret == -ECANCELED &&
		     look.seq <= __atomic_load_n(&queue->cancelled_seq, __ATOMIC_RELAXED)))
		return 0;
	return fail_job(queue, ret, message);
}

static int prepare_wait(struct tt_queue *queue, uint64_t seq, int64_t deadline_ns)
{
	struct tt_waiting *wait = queue->wait;

	if (wait && wait->result == TT_PENDING) {
		if (queue->has_ring && wait->args.seq == seq &&
		    wait->args.deadline_ns == deadline_ns)
			return 0;
		wait = NULL;
	}
	if (!wait) {
		wait = calloc(1, sizeof(*wait));
		if (!wait)
			return tt_fail_memory();
		wait->args.error = (uintptr_t)wait->message;
		wait->args.queue = queue->handle;
		wait->args.spin_ns = MIN(queue->config.spin_ns, queue->object.dev->limits.spin_ns);
		queue->wait = wait;
	}
	wait->args.seq = seq;
	wait->args.deadline_ns = deadline_ns;
	*wait->message = '\0';
	return 0;
}

static int finish_wait(struct tt_queue *queue, uint64_t seq, int ret)
{
	if (!ret || tt_has_report(ret))
		tt_check_job_ended(queue, seq);
	if (ret == -EINTR && queue->has_ring)
		queue->unread_seq = MAX(queue->unread_seq, seq);
	if (queue->unread_seq && seq >= queue->unread_seq && ret != -EINTR && ret != -ETIME &&
	    ret != -EINVAL) {
		if (!ret && seq > queue->unread_seq)
			return check_unread(queue);
		queue->unread_seq = 0;
	}
	return ret ? fail_job(queue, ret, queue->wait->message) : 0;
}

int tt_wait(struct tt_queue *queue, uint64_t seq, int64_t deadline_ns)
{
	int64_t began = tt_records_begin_call(queue->object.dev);
	int ret;

	seq = seq ?: queue->last_seq;
	ret = prepare_wait(queue, seq, deadline_ns);
	if (ret)
		return ret;
	if (queue->has_ring)
		ret = tt_uring_wait(queue);
	else if (ioctl(queue->object.dev->fd, DRM_IOCTL_TT_WAIT, &queue->wait->args))
		ret = -errno;
	tt_records_end_call(queue->object.dev, TT_RECORD_HOST_WAIT, began, seq, ret);
	return finish_wait(queue, seq, ret);
}

int tt_wait_through_signals(struct tt_queue *queue, uint64_t seq)
{
	int ret;

	do {
		ret = tt_wait(queue, seq, TT_FOREVER);
	} while (ret == -EINTR);
	return ret;
}

static inline int prepare_submit(struct tt_queue *queue, const struct tt_batch *batch,
				 uint32_t flags)
{
	if (batch->error)
		return tt_fail_driver(batch->error, batch->message);
	if (batch->object.dev != queue->object.dev)
		return tt_fail(-EINVAL, "the batch and the queue belong to different devices");

	queue->submit.flags = flags;
	queue->submit.ops = tt_array(&batch->ops, struct drm_tt_op);
	queue->submit.syncs = tt_array(&batch->syncs, struct drm_tt_sync);
	queue->submit.timeout_ms = batch->timeout_ms ?: queue->config.timeout_ms;
	*queue->submit_message = '\0';
	return queue->unread_seq ? check_unread(queue) : 0;
}

static __attribute__((cold)) int fail_submit(struct tt_queue *queue, int error)
{
	/* A job can refuse a submit before it has ended. Its failure is then no longer unread. */
	if (tt_has_report(error) || error == -EIO || error == -ECANCELED)
		queue->unread_seq = 0;
	return fail_job(queue, error, queue->submit_message);
}

static inline int finish_submit(struct tt_queue *queue, int ret)
{
	if (ret)
		return fail_submit(queue, ret);
	__atomic_store_n(&queue->last_seq, queue->submit.seq, __ATOMIC_RELAXED);
	return 0;
}

int tt_submit_flags(struct tt_queue *queue, const struct tt_batch *batch, uint32_t flags)
{
	int64_t began = tt_records_begin_call(queue->object.dev);
	int ret = prepare_submit(queue, batch, flags);

	if (ret)
		return ret;
	do {
		if (queue->has_ring)
			ret = tt_uring_submit(queue);
		else if (ioctl(queue->object.dev->fd, DRM_IOCTL_TT_SUBMIT, &queue->submit))
			ret = -errno;
		else
			ret = 0;
	} while (ret == -EINTR);
	tt_records_end_call(queue->object.dev, TT_RECORD_HOST_SUBMIT, began, queue->submit.seq,
			    ret);
	return finish_submit(queue, ret);
}

int tt_submit(struct tt_queue *queue, const struct tt_batch *batch, uint64_t *seq)
{
	int ret = tt_submit_flags(queue, batch, 0);

	if (!ret && seq)
		*seq = queue->last_seq;
	return ret;
}

int tt_submit_and_wait(struct tt_queue *queue, const struct tt_batch *batch)
{
	/* If the submit is refused, a wait for this number is too, and hides no failure. */
	uint64_t seq = queue->last_seq + 1;
	int ret = -EINTR;

	/* Prints and profiles need to see the submit and the wait apart. */
	if (queue->has_ring && !tt_records_begin_call(queue->object.dev)) {
		ret = prepare_submit(queue, batch, DRM_TT_SUBMIT_NOTIFY) ?:
		      prepare_wait(queue, seq, TT_FOREVER);
		if (ret)
			return ret;
		ret = finish_submit(queue, tt_uring_submit_and_wait(queue));
		if (!ret && queue->last_seq == seq && queue->has_ring)
			return finish_wait(queue, seq, queue->wait->result);
	}
	if (ret == -EINTR)
		ret = tt_submit_flags(queue, batch, DRM_TT_SUBMIT_NOTIFY);
	return ret ?: tt_wait_through_signals(queue, queue->last_seq);
}

int tt_run(struct tt_queue *queue, const struct tt_launch *launch)
{
	tt_batch_clear(&queue->scratch);
	return tt_batch_launch(&queue->scratch, launch) ?:
	       tt_submit_and_wait(queue, &queue->scratch);
}
