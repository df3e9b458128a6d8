// SPDX-License-Identifier: MIT
/*
 * Descriptors that tell of a job's end. A thread waits for each: that serves ioctls too, and unlike
 * io_uring's task work it cannot interrupt an event loop.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <xf86drm.h>

#include "internal.h"

struct tt_watcher {
	struct drm_tt_wait wait;
	int device;
	int event;		/* the thread's own, since the caller may close the other */
	pthread_t thread;

	STAILQ_ENTRY(tt_watcher) link;
};

static void *watch(void *data)
{
	struct tt_watcher *watcher = data;

	drmIoctl(watcher->device, DRM_IOCTL_TT_WAIT, &watcher->wait);
	eventfd_write(watcher->event, 1);
	close(watcher->event);
	return NULL;
}

/* Free the oldest watchers, as long as @join finds them ended. */
static void reap(struct tt_queue *queue, int (*join)(pthread_t, void **))
{
	struct tt_watcher *watcher;

	while ((watcher = STAILQ_FIRST(&queue->watchers)) && !join(watcher->thread, NULL)) {
		STAILQ_REMOVE_HEAD(&queue->watchers, link);
		free(watcher);
	}
}

/* A watcher that outlived the queue's handle could take a failure from the next queue to get it. */
void tt_watchers_end(struct tt_queue *queue)
{
	if (STAILQ_EMPTY(&queue->watchers))
		return;
	drmIoctl(queue->object.dev->fd, DRM_IOCTL_TT_QUEUE_CANCEL,
		 &(struct drm_tt_object){ .handle = queue->handle });
	reap(queue, pthread_join);
}

/* Have a thread write to a duplicate of @fd. Returns 0 or a negative errno. */
static int add_watcher(struct tt_queue *queue, uint64_t seq, int fd)
{
	struct tt_watcher *watcher = malloc(sizeof(*watcher));
	int ret;

	if (!watcher)
		return -ENOMEM;
	*watcher = (struct tt_watcher){
		.wait = { .queue = queue->handle, .seq = seq, .deadline_ns = TT_FOREVER },
		.device = queue->object.dev->fd,
		.event = fcntl(fd, F_DUPFD_CLOEXEC, 0),
	};
	ret = watcher->event < 0 ? -errno : tt_thread_create(&watcher->thread, watch, watcher);
	if (!ret) {
		STAILQ_INSERT_TAIL(&queue->watchers, watcher, link);
		return 0;
	}
	if (watcher->event >= 0)
		close(watcher->event);
	free(watcher);
	return ret;
}

int tt_wait_fd(struct tt_queue *queue, uint64_t seq)
{
	int fd, ret;

	seq = seq ?: queue->last_seq;
	if (seq > queue->last_seq)
		return tt_fail(-EINVAL, "job %llu has not been submitted", (unsigned long long)seq);
	reap(queue, pthread_tryjoin_np);

	fd = eventfd(0, EFD_CLOEXEC);
	if (fd < 0)
		return tt_fail_errno("cannot watch a job");
	ret = add_watcher(queue, seq, fd);
	if (ret) {
		close(fd);
		errno = -ret;
		return tt_fail_errno("cannot watch a job");
	}
	queue->unread_seq = MAX(queue->unread_seq, seq);
	return fd;
}
