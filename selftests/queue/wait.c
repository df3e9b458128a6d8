// SPDX-License-Identifier: GPL-2.0
/* Ways of waiting for a job. */
#include <poll.h>
#include <sys/resource.h>

#include "rig.h"
#include "tt_test.h"

#define MAX_SLEEPS	3

RIG_FIXTURE(waiting);

static long wakeups(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

TEST_F(waiting, sleeps_until_its_deadline_and_the_job_runs_on)
{
	struct rig *rig = self->rig;
	long sleeps = 0;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .value = 7 });

	/* It sleeps, and is not woken to look. Page faults and stalls can spoil a count. */
	for_each_time_limit(ms) {
		int64_t deadline = tt_deadline(2 * ms);
		long before = wakeups();

		EXPECT_ERROR(-ETIME, "job 1 had not ended", tt_wait(rig->queue, 0, deadline));
		sleeps = wakeups() - before;
		EXPECT_GE(tt_deadline(0), deadline);
		if (sleeps >= 1 && sleeps <= MAX_SLEEPS)
			break;
	}
	EXPECT_GE(sleeps, 1);
	EXPECT_LE(sleeps, MAX_SLEEPS);

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_EQ(7, rig_entry(rig, 0).value);
}

TEST_F(waiting, is_interrupted_by_a_signal)
{
	struct rig *rig = self->rig;
	timer_t timer;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	timer = test_interrupt_often();
	EXPECT_EQ(-EINTR, tt_wait(rig->queue, 0, TT_FOREVER));
	timer_delete(timer);

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
}

TEST_F(waiting, by_poll)
{
	struct rig *rig = self->rig;
	uint64_t seq = rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	struct pollfd ended = { .fd = tt_wait_fd(rig->queue, seq), .events = POLLIN };

	ASSERT_OK(ended.fd);
	EXPECT_EQ(0, poll(&ended, 1, 100));

	/* A submit looks at the watched job, and finding it unfinished is no failure to tell of. */
	EXPECT_EQ(-EINVAL, tt_wait_fd(rig->queue, seq + 1));
	rig_submit_step(rig, rig->queue, (struct rig_step){});
	EXPECT_CONTAINS(tt_error(), "has not been submitted");

	rig_open_gate(rig, 1);
	ASSERT_EQ(1, poll(&ended, 1, RIG_PATIENCE_MS));
	ASSERT_OK(tt_wait(rig->queue, seq, 0));
}

TEST_F(waiting, can_spin_first)
{
	struct rig *rig = self->rig;
	struct tt_queue_config config = { .spin_ns = tt_device_limits(rig->dev)->spin_ns };
	struct tt_queue *queue;

	ASSERT_OK(tt_queue_create(rig->dev, &config, &queue));
	for (uint32_t i = 0; i < 20; i++) {
		ASSERT_OK(rig_wait(queue,
				   rig_submit_step(rig, queue, (struct rig_step){ .value = i })));
		ASSERT_EQ(i, rig_entry(rig, 0).value);
	}

	/* The spin is bounded, and then the wait sleeps as any other. */
	rig_submit_step(rig, queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIME, tt_wait(queue, 0, tt_deadline(50)));
}

TEST_F(waiting, only_the_job_waited_for_interrupts)
{
	struct rig *rig = self->rig;
	int64_t start = tt_deadline(0);
	uint64_t before, looks;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	before = rig_status(rig).interrupts;
	for (uint32_t i = 0; i < 100; i++)
		rig_submit_step(rig, rig->queue, (struct rig_step){ .delay = 2000 });
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));

	/* The gate's, the last job's, late ones of the rig's, and the watcher's every 200 ms. */
	looks = (tt_deadline(0) - start) / 200000000;
	EXPECT_LE(rig_status(rig).interrupts - before, 5 + 3 * looks);
}

TEST_F(waiting, for_a_job_that_was_never_submitted_is_refused)
{
	EXPECT_ERROR(-EINVAL, "job 5 has not been submitted", rig_wait(self->rig->queue, 5));
}

TEST_HARNESS_MAIN
