// SPDX-License-Identifier: MIT
/* A queue's submits and waits as io_uring commands. */
#include <poll.h>
#include <string.h>

#include "internal.h"

#define SUBMIT_TAG	0
#define PENDING		1

static inline void add_command(struct tt_queue *queue, uint32_t request, void *args, uint64_t tag)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&queue->ring);

	/* The payload is a struct drm_tt_uring_cmd, whose first word liburing calls addr3. */
	*sqe = (struct io_uring_sqe){
		.opcode = IORING_OP_URING_CMD,
		.fd = queue->object.dev->fd,
		.cmd_op = request,
		.user_data = tag,
		.addr3 = (uintptr_t)args,
	};
	queue->in_flight++;
}

static void add_submit(struct tt_queue *queue)
{
	queue->submit_result = PENDING;
	add_command(queue, DRM_IOCTL_TT_SUBMIT, &queue->submit, SUBMIT_TAG);
}

static void add_wait(struct tt_queue *queue)
{
	queue->wait_result = PENDING;
	add_command(queue, DRM_IOCTL_TT_WAIT, &queue->wait, ++queue->wait_tag);
}

static inline void reap(struct tt_queue *queue)
{
	unsigned int head, count = 0;
	struct io_uring_cqe *cqe;

	io_uring_for_each_cqe(&queue->ring, head, cqe) {
		if (cqe->user_data == SUBMIT_TAG)
			queue->submit_result = cqe->res;
		else if (cqe->user_data == queue->wait_tag)
			queue->wait_result = cqe->res;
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

	while (!ret && *result == PENDING)
		ret = enter(queue, 1);
	return ret ?: *result;
}

int tt_uring_submit(struct tt_queue *queue)
{
	add_submit(queue);
	return await(queue, &queue->submit_result, 0);
}

/* Return the submit's answer, and leave the wait's in wait_result. */
int tt_uring_submit_and_wait(struct tt_queue *queue)
{
	add_submit(queue);
	add_wait(queue);
	queue->wait_result = await(queue, &queue->wait_result, 2);
	return queue->submit_result == PENDING ? queue->wait_result : queue->submit_result;
}

/* With @again, the last wait was for the same thing, and is resumed if a signal left it pending. */
int tt_uring_wait(struct tt_queue *queue, bool again)
{
	struct pollfd ring = { .fd = queue->ring.ring_fd, .events = POLLIN };
	int ret = 0;

	if (!again || queue->wait_result != PENDING)
		add_wait(queue);
	while (!ret) {
		ret = enter(queue, 0);
		if (queue->wait_result != PENDING)
			break;
		/* Unlike io_uring_enter(), this sleeps on through a stop or a debugger. */
		if (!ret && poll(&ring, 1, -1) < 0)
			ret = -errno;
	}
	return ret ?: queue->wait_result;
}

/* The queue is destroyed, so its abandoned waits end. Until then they may write a message. */
void tt_uring_close(struct tt_queue *queue)
{
	while (queue->has_ring && queue->in_flight)
		enter(queue, 1);
	if (queue->has_ring)
		io_uring_queue_exit(&queue->ring);
}
