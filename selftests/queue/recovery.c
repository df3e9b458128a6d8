// SPDX-License-Identifier: GPL-2.0
/* A hang, a cancel or a kill costs one client's job, and the card goes on. */
#include <signal.h>

#include "rig.h"
#include "tt_test.h"

#define SHORT_LIMIT_MS	150
#define ALL_CORES	0x1f

RIG_FIXTURE(recovery);

static int run_with_limit(struct rig *rig, uint32_t ms, struct rig_step step)
{
	tt_batch_set_timeout(rig->batch, ms);
	return rig_wait(rig->queue, rig_submit_step(rig, rig->queue, step));
}

TEST_F(recovery, from_a_hang_in_any_core_needs_no_reset)
{
	static const uint32_t masks[] = { 1, 2, 4, 8, 16, ALL_CORES };
	struct drm_tt_tiles tiles = tt_tiles(1, 1, 2, 2);
	struct rig *rig = self->rig;
	struct drm_tt_status before = rig_status(rig);

	for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
		struct rig_step hang = { .tiles = tiles, .hang_mask = masks[i], .value = 0x4000 };
		int64_t earliest = tt_deadline(SHORT_LIMIT_MS);

		EXPECT_ERROR(-ETIMEDOUT, "150 ms", run_with_limit(rig, SHORT_LIMIT_MS, hang));
		EXPECT_GE(tt_deadline(0), earliest);
		ASSERT_TRUE(rig_computes(rig, tiles))
			TH_LOG("after a hang of cores %#x", masks[i]);
	}
	EXPECT_EQ(before.hangs + ARRAY_SIZE(masks), rig_status(rig).hangs);
	EXPECT_EQ(before.resets, rig_status(rig).resets);
	EXPECT_EQ(getpid(), rig_status(rig).last_error_pid);
	EXPECT_EQ(ETIMEDOUT, rig_status(rig).last_error);
}

TEST_F(recovery, from_a_hang_on_every_tile)
{
	struct rig *rig = self->rig;
	struct rig_step hang = { .tiles = tt_all_tiles(rig->dev), .hang_mask = 8 };

	EXPECT_EQ(-ETIMEDOUT, run_with_limit(rig, SHORT_LIMIT_MS, hang));
	EXPECT_TRUE(rig_computes(rig, hang.tiles));
}

TEST_F(recovery, cancel_stops_a_hang_in_any_core)
{
	struct rig *rig = self->rig;

	for (uint32_t core = 0; core < DRM_TT_NUM_CORES; core++) {
		rig_submit_step(rig, rig->queue, (struct rig_step){ .hang_mask = 1 << core });
		ASSERT_EQ(-ETIME, tt_wait(rig->queue, 0, tt_deadline(30)));
		ASSERT_OK(tt_cancel(rig->queue));
		EXPECT_ERROR(-ECANCELED, "cancelled", rig_wait(rig->queue, 0));
		ASSERT_TRUE(rig_computes(rig, tt_tiles(0, 0, 1, 1)));
	}
}

TEST_F(recovery, a_job_submitted_just_after_a_cancel_runs)
{
	struct rig *rig = self->rig;
	uint64_t hung = rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 }), next;

	ASSERT_OK(tt_cancel(rig->queue));
	next = rig_submit_step(rig, rig->queue, (struct rig_step){ .entry = 1, .value = 5 });
	ASSERT_OK(rig_wait(rig->queue, next));
	EXPECT_EQ(5, rig_entry(rig, 1).value);
	EXPECT_EQ(-ECANCELED, rig_wait(rig->queue, hung));
}

TEST_F(recovery, cancel_stops_a_copy_a_replay_and_a_wait)
{
	struct rig *rig = self->rig;
	size_t size = 256 << 20;
	struct tt_buffer *big = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = size, .page_size = 1 << 16,
	});
	uint64_t resets = rig_status(rig).resets;
	struct tt_recording *recording;

	for (uint32_t i = 0; i < 500; i++)
		rig_add(rig, (struct rig_step){ .entry = i, .gate = i == 3 });
	ASSERT_OK(tt_recording_create(rig->batch, &recording));
	tt_batch_clear(rig->batch);

	for (uint32_t kind = 0; kind < 3; kind++) {
		for (uint32_t i = 0; kind == 0 && i < 10000; i++)
			ASSERT_OK(tt_batch_copy(rig->batch, big, 0, big, size / 2, size / 2, 0));
		if (kind == 1)
			ASSERT_OK(tt_batch_replay(rig->batch, recording));
		if (kind == 2)
			ASSERT_OK(tt_batch_wait(rig->batch, rig->side, 1));
		rig_submit(rig, rig->queue);

		ASSERT_EQ(-ETIME, tt_wait(rig->queue, 0, tt_deadline(50)));
		ASSERT_OK(tt_cancel(rig->queue));
		EXPECT_EQ(-ECANCELED, rig_wait(rig->queue, 0));
		ASSERT_TRUE(rig_computes(rig, tt_tiles(0, 0, 1, 1)));
	}
	EXPECT_EQ(0, rig_entry(rig, 4).start);
	EXPECT_EQ(resets, rig_status(rig).resets);
}

TEST_F(recovery, no_later_success_hides_a_failure)
{
	struct rig *rig = self->rig;
	uint64_t hangs = rig_status(rig).hangs, good, failed, behind;

	good = rig_submit_step(rig, rig->queue, (struct rig_step){ .value = 1 });
	failed = rig_submit_step(rig, rig->queue, (struct rig_step){
		.entry = 1, .gate = 1, .mischief = RIG_ASSERT,
	});
	behind = rig_submit_step(rig, rig->queue, (struct rig_step){ .entry = 2 });
	rig_open_gate(rig, 1);
	ASSERT_EVENTUALLY(rig_status(rig).hangs > hangs);

	/* Nobody has waited, so the next submit brings the news. Then the queue works again. */
	EXPECT_ERROR(-EREMOTEIO, "job 2", tt_submit(rig->queue, rig->batch, NULL));
	ASSERT_OK(rig_wait(rig->queue, rig_submit(rig, rig->queue)));

	ASSERT_OK(rig_wait(rig->queue, good));
	EXPECT_EQ(-EREMOTEIO, rig_wait(rig->queue, failed));
	EXPECT_ERROR(-EREMOTEIO, "behind it", rig_wait(rig->queue, behind));
	EXPECT_EQ(0, rig_entry(rig, 2).start);
}

TEST_F(recovery, a_forgotten_failure_is_not_called_a_success)
{
	struct rig *rig = self->rig;

	for (uint32_t i = 0; i < 70; i++) {
		ASSERT_OK(tt_batch_wait(rig->batch, rig->side, 1));
		rig_submit(rig, rig->queue);
		ASSERT_OK(tt_cancel(rig->queue));
	}
	EXPECT_EQ(-ECANCELED, rig_wait(rig->queue, 70));
	EXPECT_ERROR(-ENODATA, "forgotten", rig_wait(rig->queue, 1));
}

TEST_F(recovery, another_client_keeps_its_running_and_queued_work)
{
	struct rig *rig = self->rig, *other = rig_open(NULL, variant->flags);
	struct drm_tt_tiles shared = tt_tiles(0, 0, 2, 2);
	struct tt_queue *queued = rig_queue(other, 0);

	rig_submit_step(other, other->queue, (struct rig_step){
		.tiles = tt_tiles(2, 0, 1, 1), .gate = 1, .value = 11,
	});
	rig_await_start(other, 0);
	rig_submit_step(rig, rig->queue, (struct rig_step){
		.tiles = shared, .gate = 1, .mischief = RIG_ASSERT,
	});
	rig_await_start(rig, 0);
	for (uint32_t i = 0; i < 8; i++)
		rig_add(other,
			(struct rig_step){ .tiles = shared, .entry = 4 + 4 * i, .value = 20 + i });
	rig_submit(other, queued);

	rig_open_gate(rig, 1);
	EXPECT_EQ(-EREMOTEIO, rig_wait(rig->queue, 0));
	ASSERT_OK(rig_wait(queued, 0));
	for (uint32_t i = 0; i < 32; i++)
		EXPECT_EQ(20 + i / 4, rig_entry(other, 4 + i).value);

	rig_open_gate(other, 1);
	ASSERT_OK(rig_wait(other->queue, 0));
	EXPECT_EQ(11, rig_entry(other, 0).value);
}

/* The outcome of a job on @queue that waits, for twice its limit, behind one on the rig's. */
static int outwait_the_limit(struct rig *rig, struct tt_queue *queue)
{
	int result = -ETIMEDOUT;
	uint32_t gate = 1;

	for_each_time_limit(ms) {
		rig_submit_step(rig, rig->queue, (struct rig_step){ .entry = gate, .gate = gate });
		rig_await_start(rig, gate);
		tt_batch_set_timeout(rig->batch, ms);
		rig_submit_step(rig, queue, (struct rig_step){});
		tt_wait(queue, 0, tt_deadline(2 * ms));
		rig_open_gate(rig, gate++);
		result = rig_wait(queue, 0);
		if (result != -ETIMEDOUT)
			break;
	}
	return result;
}

TEST_F(recovery, waiting_for_tiles_does_not_count_against_the_limit)
{
	EXPECT_EQ(0, outwait_the_limit(self->rig, rig_queue(self->rig, 0)));
}

TEST_F(recovery, waiting_for_earlier_jobs_does_not_count_against_the_limit)
{
	EXPECT_EQ(0, outwait_the_limit(self->rig, self->rig->queue));
}

TEST_F(recovery, a_long_job_within_its_limit_is_left_alone)
{
	uint32_t ms = test_scale(600, 60000);
	struct rig *rig = self->rig;

	tt_batch_set_timeout(rig->batch, ms + RIG_PATIENCE_MS);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .value = 3 });
	ASSERT_EQ(-ETIME, tt_wait(rig->queue, 0, tt_deadline(ms)));

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_EQ(3, rig_entry(rig, 0).value);
}

TEST_F(recovery, close_stops_the_clients_work)
{
	struct rig *rig = self->rig;
	struct drm_tt_status before = rig_status(rig);
	struct rig *other = rig_open(NULL, variant->flags);

	rig_submit_step(other, other->queue, (struct rig_step){ .gate = 1 });
	rig_await_start(other, 0);
	tt_close(other->dev);

	EXPECT_TRUE(rig_computes(rig, tt_tiles(0, 0, 1, 1)));
	EXPECT_TRUE(rig_memory_returns(rig, &before));
	EXPECT_EQ(before.resets, rig_status(rig).resets);
}

TEST_F(recovery, from_a_kernel_that_wrecks_its_tiles_firmware)
{
	struct rig *rig = self->rig;
	uint64_t resets = rig_status(rig).resets;
	struct rig_step wreck = { .tiles = tt_tiles(3, 2, 2, 1), .mischief = RIG_WRECK_TILE };

	EXPECT_EQ(-ETIMEDOUT, run_with_limit(rig, SHORT_LIMIT_MS, wreck));
	EXPECT_TRUE(rig_computes(rig, tt_all_tiles(rig->dev)));
	EXPECT_EQ(resets, rig_status(rig).resets);
}

static void lose_dispatch(struct __test_metadata *_metadata, struct rig *rig, uint32_t flags,
			  enum rig_mischief mischief)
{
	struct rig *other = rig_open(NULL, flags);
	uint64_t resets = rig_status(rig).resets;

	ASSERT_OK(rig_wait(other->queue, rig_submit_step(other, other->queue, (struct rig_step){
		.entry = 1, .value = 77,
	})));
	rig_submit_step(other, other->queue, (struct rig_step){
		.tiles = tt_tiles(1, 0, 1, 1), .gate = 1,
	});
	rig_await_start(other, 0);

	for_each_time_limit(ms) {
		EXPECT_GT(0, run_with_limit(rig, ms, (struct rig_step){ .mischief = mischief }));
		if (rig_status(rig).resets != resets)
			break;
	}
	EXPECT_ERROR(-EIO, "lost when the card was reset", rig_wait(other->queue, 0));

	/* Memory survives a restart of dispatch. */
	EXPECT_EQ(77, rig_entry(other, 1).value);
	EXPECT_TRUE(rig_computes(rig, tt_all_tiles(rig->dev)));
	EXPECT_TRUE(rig_computes(other, tt_tiles(1, 0, 1, 1)));
	EXPECT_EQ(resets + 1, rig_status(rig).resets);
}

TEST_F(recovery, from_a_kernel_that_halts_dispatch)
{
	lose_dispatch(_metadata, self->rig, variant->flags, RIG_HALT_DISPATCH);
}

TEST_F(recovery, from_a_kernel_that_overwrites_dispatch)
{
	lose_dispatch(_metadata, self->rig, variant->flags, RIG_WRECK_DISPATCH);
}

static void write_host_memory_forever(uint32_t flags, void *unused)
{
	struct rig *rig = rig_open(NULL, flags);
	struct tt_buffer *log = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = 4096, .page_size = sizeof(struct rig_entry), .memory = DRM_TT_MEMORY_HOST,
	});
	volatile struct rig_entry *entry;

	rig_must(tt_buffer_map(log, (void **)&entry));
	rig_submit_step(rig, rig->queue, (struct rig_step){
		.log = log, .mischief = RIG_WRITE_FOREVER,
	});
	while (!entry->start)
		usleep(1000);
	rig_child_ready();
	tt_wait(rig->queue, 0, TT_FOREVER);
}

/* A write after the pages were unmapped would be a DMA fault, which fails the run. */
TEST_F(recovery, cores_stop_before_a_killed_clients_pages_are_released)
{
	struct drm_tt_status before = rig_status(self->rig);
	pid_t child = rig_spawn(write_host_memory_forever, variant->flags, NULL);

	kill(child, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, rig_reap(child));
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 1, 1)));
	EXPECT_TRUE(rig_memory_returns(self->rig, &before));
}

static void work_forever(uint32_t flags, void *data)
{
	size_t size = 256 << 10;
	struct tt_buffer *buffer;
	struct rig *rig;

	rig_child_ready();
	rig = rig_open(NULL, flags);
	for (uint32_t round = 0;; round++) {
		buffer = test_buffer(rig->dev, (struct tt_buffer_config){
			.size = size, .page_size = 2048,
		});
		rig_must(tt_write(rig->queue, buffer, 0, data, size));
		rig_must(tt_batch_read(rig->batch, buffer, 0, data, size, 0));
		rig_submit_step(rig, rig->queue, (struct rig_step){
			.tiles = tt_tiles(0, 0, 2, 2),
			.hang_mask = round == 3 ? 1 << getpid() % 5 : 0,
		});
		tt_buffer_destroy(buffer);
		rig_must(tt_wait(rig->queue, 0, TT_FOREVER));
	}
}

/* 50 kills over the two variants. TT_TEST_FULL=1 makes it 1,000. */
TEST_F_TIMEOUT(recovery, from_kills_at_random_moments, 900)
{
	uint32_t kills = test_scale(25, 500);
	struct drm_tt_status before = rig_status(self->rig);
	void *data = test_random_bytes(256 << 10);

	for (uint32_t i = 0; i < kills; i++) {
		pid_t child = rig_spawn(work_forever, variant->flags, data);
		int signal = i % 2 ? SIGKILL : SIGINT;

		usleep(test_between(0, 80000));
		kill(child, signal);
		ASSERT_EQ(128 + signal, rig_reap(child));
		ASSERT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 2, 2)));
	}
	EXPECT_TRUE(rig_memory_returns(self->rig, &before));
	EXPECT_EQ(before.resets, rig_status(self->rig).resets);
}

TEST_HARNESS_MAIN
