// SPDX-License-Identifier: GPL-2.0
/* Ways in which a wait ends. No failure is lost, and the next job always runs. */
#include <poll.h>

#include "job.h"
#include "rig.h"

TT_EMBED_KERNEL(spin, "spin.elf");

TT_FIXTURE(waiting);

static const uint32_t endless = 1, brief;

/* Leave a launch that never ends in the batch, and return a brief one. */
static struct job prepare(struct _test_data_waiting *self)
{
	struct job job = make_job(self->dev, tt_tiles(1, 1, 1, 1),
				  (struct tt_program_config){ .brisc = spin });

	job.launch.brisc = (struct tt_args){ .common = &endless, .num_common = 1 };
	tt_batch_launch(self->batch, &job.launch);
	job.launch.brisc.common = &brief;
	return job;
}

static void next_job_runs(struct __test_metadata *_metadata, struct tt_queue *queue,
			  const struct job *job)
{
	ASSERT_OK(tt_run(queue, &job->launch));
	EXPECT_EQ(1, job_results(queue, job)->cores[0].runs);
}

static bool readable(int fd, int ms)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, ms) == 1;
}

TEST_F(waiting, uses_the_interface_that_was_asked_for)
{
	EXPECT_EQ(variant->flags == TT_OPEN_IO_URING, tt_queue_uses_io_uring(self->queue));
}

TEST_F(waiting, endless_kernel_times_out)
{
	struct job job = prepare(self);
	int64_t earliest = tt_deadline(150);

	tt_batch_set_timeout(self->batch, 150);
	EXPECT_ERROR(-ETIMEDOUT, "time", tt_submit_and_wait(self->queue, self->batch));
	EXPECT_GE(tt_deadline(0), earliest);
	next_job_runs(_metadata, self->queue, &job);
}

TEST_F(waiting, deadline_leaves_the_job_running_until_cancelled)
{
	struct job job = prepare(self);
	int64_t deadline;
	uint64_t seq;

	ASSERT_OK(tt_submit(self->queue, self->batch, &seq));
	EXPECT_EQ(-ETIME, tt_wait(self->queue, seq, 0));
	deadline = tt_deadline(50);
	EXPECT_EQ(-ETIME, tt_wait(self->queue, seq, deadline));
	EXPECT_GE(tt_deadline(0), deadline);
	EXPECT_EQ(-EINVAL, tt_wait(self->queue, seq + 1, TT_FOREVER));

	ASSERT_OK(tt_cancel(self->queue));
	EXPECT_ERROR(-ECANCELED, "cancel", tt_wait(self->queue, seq, TT_FOREVER));
	next_job_runs(_metadata, self->queue, &job);
}

static void interrupt_two_waits(struct __test_metadata *_metadata, struct tt_queue *queue)
{
	timer_t timer = test_interrupt_often();

	EXPECT_EQ(-EINTR, tt_wait(queue, 0, TT_FOREVER));
	EXPECT_EQ(-EINTR, tt_wait(queue, 0, tt_deadline(RIG_PATIENCE_MS)));
	timer_delete(timer);
}

TEST_F(waiting, signal_interrupts_it)
{
	struct job job = prepare(self);

	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	interrupt_two_waits(_metadata, self->queue);
	ASSERT_OK(tt_cancel(self->queue));
	next_job_runs(_metadata, self->queue, &job);
}

TEST_F(waiting, interrupted_wait_hides_no_failure)
{
	struct rig *rig = rig_open(NULL, variant->flags);

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .mischief = RIG_ASSERT });
	rig_await_start(rig, 0);
	interrupt_two_waits(_metadata, rig->queue);
	rig_open_gate(rig, 1);

	/* This gets the tile only once the job has failed. */
	rig_add(rig, (struct rig_step){});
	ASSERT_OK(tt_submit_and_wait(rig->side, rig->batch));
	EXPECT_EQ(-EREMOTEIO, tt_submit_and_wait(rig->queue, rig->batch));
	ASSERT_OK(tt_submit_and_wait(rig->queue, rig->batch));
	tt_close(rig->dev);
}

TEST_F(waiting, descriptor_polls_readable_and_hides_no_failure)
{
	struct job job = prepare(self);
	int64_t earliest = tt_deadline(150);
	int fd;

	tt_batch_set_timeout(self->batch, 150);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	fd = tt_wait_fd(self->queue, 0);
	ASSERT_OK(fd);
	EXPECT_TRUE(readable(fd, RIG_PATIENCE_MS));
	EXPECT_GE(tt_deadline(0), earliest);
	close(fd);

	EXPECT_EQ(-ETIMEDOUT, tt_run(self->queue, &job.launch));
	next_job_runs(_metadata, self->queue, &job);
}

TEST_F(waiting, spinning_queue)
{
	struct job job = prepare(self);
	struct tt_queue *queue;

	ASSERT_OK(tt_queue_create(self->dev, &(struct tt_queue_config){ .spin_ns = UINT32_MAX },
				  &queue));
	next_job_runs(_metadata, queue, &job);
}

TEST_F(waiting, destroying_the_queue_stops_its_job)
{
	struct job job = prepare(self);
	struct tt_queue *queue;
	int fd;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &queue));
	ASSERT_OK(tt_submit(queue, self->batch, NULL));
	fd = tt_wait_fd(queue, 0);
	ASSERT_OK(fd);
	EXPECT_FALSE(readable(fd, 50));
	tt_queue_destroy(queue);
	/* Nothing is left that could wait on the next queue, which gets the same handle. */
	EXPECT_TRUE(readable(fd, 0));
	next_job_runs(_metadata, self->queue, &job);
}

TEST_HARNESS_MAIN
