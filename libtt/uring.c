// SPDX-License-Identifier: MIT
/* A queue's submits and waits as io_uring commands. */
#include <poll.h>
#include <stdlib.h>

#include "internal.h"

#define RING_ENTRIES 8

/* Give the queue a ring if it can have one, as TT_OPEN_* @flags say. */
int tt_uring_open(struct tt_queue *queue, uint32_t flags)
{
	if (flags & TT_OPEN_IOCTL)
		return 0;
	errno = -io_uring_queue_init(RING_ENTRIES, &queue->ring, IORING_SETUP_COOP_TASKRUN);
	queue->has_ring = !errno;
	return errno && flags & TT_OPEN_IO_URING ? tt_fail_errno("io_uring is not available") : 0;
}

static inline struct io_uring_sqe *add_command(struct tt_queue *queue, uint32_t request, void *args)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&queue->ring);

	/* The payload is a struct drm_tt_uring_cmd, whose first word liburing calls addr3. */
	*sqe = (struct io_uring_sqe){
		.opcode = IORING_OP_URING_CMD,
		.fd = queue->object.dev->fd,
		.cmd_op = request,
		.user_data = (uintptr_t)args,
		.addr3 = (uintptr_t)args,
	};
	queue->in_flight++;
	return sqe;
}

static void add_submit(struct tt_queue *queue)
{
	queue->submit_result = TT_PENDING;
	add_command(queue, DRM_IOCTL_TT_SUBMIT, &queue->submit);
}

static void add_wait(struct tt_queue *queue)
{
	queue->wait->result = TT_PENDING;
	add_command(queue, DRM_IOCTL_TT_WAIT, &queue->wait->args);
}

static inline void reap(struct tt_queue *queue)
{
	unsigned int head, count = 0;
	struct io_uring_cqe *cqe;

	io_uring_for_each_cqe(&queue->ring, head, cqe) {
		void *args = io_uring_cqe_get_data(cqe);

		if (args == &queue->submit)
			queue->submit_result = cqe->res;
		else if (args == queue->wait)
			queue->wait->result = cqe->res;
		else if (args == &queue->report_result)
			queue->report_result = cqe->res;
		else
			free(args);
		count++;
	}
	io_uring_cq_advance(&queue->ring, count);
	queue->in_flight -= count;
}

/* Commands that were not taken must never run later, so a failed ring is given up for ioctls. */
static __attribute__((cold)) int abandon(struct tt_queue *queue, int error)
{
	io_uring_queue_exit(&queue->ring);
	queue->has_ring = false;
	return error;
}

/* Hand over the commands, and sleep until @count completions are there or a signal comes. */
static inline int enter(struct tt_queue *queue, unsigned int count)
{
	int ret = io_uring_submit_and_wait(&queue->ring, count);

	if (ret < 0 && ret != -EINTR)
		return abandon(queue, ret);
	reap(queue);
	return 0;
}

static inline int await(struct tt_queue *queue, const int *result, unsigned int count)
{
	int ret = enter(queue, count);

	while (!ret && *result == TT_PENDING)
		ret = enter(queue, 1);
	return ret ?: *result;
}

int tt_uring_submit(struct tt_queue *queue)
{
	add_submit(queue);
	return await(queue, &queue->submit_result, 0);
}

/* Return the submit's answer, and leave the wait's in its struct. */
int tt_uring_submit_and_wait(struct tt_queue *queue)
{
	int ret;

	add_submit(queue);
	add_wait(queue);
	ret = await(queue, &queue->wait->result, 2);
	return queue->submit_result == TT_PENDING ? ret : queue->submit_result;
}

/* A wait that a signal left pending is resumed. */
int tt_uring_wait(struct tt_queue *queue)
{
	struct pollfd ring = { .fd = queue->ring.ring_fd, .events = POLLIN };
	int ret = 0;

	if (queue->wait->result != TT_PENDING)
		add_wait(queue);
	while (!ret) {
		ret = enter(queue, 0);
		if (queue->wait->result != TT_PENDING)
			break;
		/* Unlike io_uring_enter(), this sleeps on through a stop or a debugger. */
		if (!ret && poll(&ring, 1, -1) < 0)
			ret = -errno;
	}
	return ret ?: queue->wait->result;
}

int tt_uring_get_report(struct tt_queue *queue, struct drm_tt_get_report *args)
{
	queue->report_result = TT_PENDING;
	io_uring_sqe_set_data(add_command(queue, DRM_IOCTL_TT_GET_REPORT, args),
			      &queue->report_result);
	return await(queue, &queue->report_result, 1);
}

/* The queue is destroyed, so its abandoned waits end. Until then they may write a message. */
void tt_uring_close(struct tt_queue *queue)
{
	while (queue->has_ring && queue->in_flight)
		enter(queue, 1);
	if (queue->has_ring)
		io_uring_queue_exit(&queue->ring);
}
