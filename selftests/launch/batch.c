// SPDX-License-Identifier: GPL-2.0
/* Batches, recordings, groups and independent launches. */
#include <xf86drm.h>

#include "job.h"

TT_EMBED_KERNEL(report_brisc, "report_brisc.elf");
TT_EMBED_KERNEL(report_ncrisc, "report_ncrisc.elf");
TT_EMBED_KERNEL(report_compute, "report_compute.elf");
TT_EMBED_KERNEL(meet, "meet.elf");

TT_FIXTURE(batch);

/* One variable serves as the argument of every launch, so the batch must copy it. */
TEST_F(batch, runs_in_order_with_the_arguments_it_was_given)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 2, 2), PROGRAM(report));
	uint32_t word, history = 0;

	job.launch.compute = (struct tt_args){ .common = &word, .num_common = 1 };
	for (word = 0; word < 300; word++) {
		job.launch.ncrisc = random_args(job.launch.tiles, 0, word % 5);
		ASSERT_OK(tt_batch_launch(self->batch, &job.launch));
	}
	word--;

	for (uint32_t run = 1; run <= 2; run++) {
		uint64_t seq;

		ASSERT_OK(tt_submit(self->queue, self->batch, &seq));
		ASSERT_OK(tt_wait(self->queue, seq, TT_FOREVER));
		check_reports(_metadata, self->queue, &job, 300 * run);
		for (uint32_t i = 0; i < 300; i++)
			history = mix(history, hash_words(&i, 1));
		EXPECT_EQ(history, job_results(self->queue, &job)[3].cores[4].history);
	}
}

/* The driver checks a run of like launches once. The largest tables go by way of DRAM. */
TEST_F(batch, like_launches_each_get_their_own_arguments)
{
	static const uint32_t per_tile[] = { 0, 3, 200 };
	struct job job = make_job(self->dev, tt_tiles(0, 0, 2, 2), PROGRAM(report));
	uint32_t runs = 0, history = 0;

	for (size_t i = 0; i < ARRAY_SIZE(per_tile); i++) {
		tt_batch_clear(self->batch);
		for (uint32_t common = 1; common < 40; common += 7) {
			for (uint32_t like = test_between(2, 15); like; like--, runs++) {
				job.launch.brisc = random_args(job.launch.tiles, common,
							       per_tile[i]);
				history = mix(history, hash_words(job.launch.brisc.common, common));
				tt_batch_launch(self->batch, &job.launch);
			}
		}
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		check_reports(_metadata, self->queue, &job, runs);
		EXPECT_EQ(history, job_results(self->queue, &job)[3].cores[0].history);
	}
}

TEST_F(batch, failed_addition_fails_the_submit_and_nothing_runs)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), PROGRAM(report));
	struct tt_recording *recording;

	tt_batch_launch(self->batch, &job.launch);
	EXPECT_EQ(-EINVAL, tt_batch_fill(self->batch, NULL, 0, 0, 4, 0));
	tt_batch_launch(self->batch, &job.launch);
	EXPECT_ERROR(-EINVAL, "operation 1", tt_submit(self->queue, self->batch, NULL));
	EXPECT_ERROR(-EINVAL, "operation 1", tt_submit_and_wait(self->queue, self->batch));
	EXPECT_ERROR(-EINVAL, "operation 1", tt_recording_create(self->batch, &recording));

	tt_batch_clear(self->batch);
	tt_batch_launch(self->batch, &job.launch);
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	check_reports(_metadata, self->queue, &job, 1);
}

TEST_F(batch, timestamps_bracket_a_launch)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), PROGRAM(report));
	struct tt_buffer *buffer = test_buffer(self->dev, (struct tt_buffer_config){
		.size = 16, .page_size = 16 });
	struct drm_tt_clock before, after;
	const uint64_t *times;

	job.launch.brisc = random_args(job.launch.tiles, 0, 1000);
	tt_batch_timestamp(self->batch, buffer, 0);
	tt_batch_launch(self->batch, &job.launch);
	tt_batch_timestamp(self->batch, buffer, 8);
	ASSERT_OK(tt_device_clock(self->dev, &before));
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_OK(tt_device_clock(self->dev, &after));

	times = test_contents(self->queue, buffer);
	EXPECT_LE(before.cycles, times[0]);
	EXPECT_LT(times[0] + 1000, times[1]);
	EXPECT_LE(times[1], after.cycles);
}

TEST_F(batch, recording_replays_with_changed_arguments)
{
	/* A small table of per-tile arguments and a large one take different ways to the tiles. */
	for (uint32_t words = 2; words <= 200; words *= 100) {
		struct drm_tt_tiles tiles = tt_tiles(1, 1, 3, 2);
		struct job job = make_job(self->dev, tiles, PROGRAM(report));
		struct tt_recording *recording;
		struct tt_launch change;

		tt_batch_clear(self->batch);
		tt_batch_launch(self->batch, &job.launch);
		job.launch.brisc = random_args(tiles, 3, words);
		job.launch.compute = random_args(tiles, 1, 1);
		tt_batch_launch(self->batch, &job.launch);
		ASSERT_OK(tt_recording_create(self->batch, &recording));
		tt_program_destroy(job.launch.program);

		tt_batch_clear(self->batch);
		tt_batch_replay(self->batch, recording);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		check_reports(_metadata, self->queue, &job, 2);

		job.launch.brisc = random_args(tiles, 3, words);
		job.launch.compute = random_args(tiles, 1, 1);
		tt_batch_set_args(self->batch, recording, 1, &job.launch);
		tt_batch_replay(self->batch, recording);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		check_reports(_metadata, self->queue, &job, 6);

		/* The per-tile words stay as they were last set. */
		job.launch.brisc.common = test_random_bytes(3 * sizeof(uint32_t));
		change = job.launch;
		change.brisc.per_tile = NULL;
		change.compute.per_tile = NULL;
		tt_batch_clear(self->batch);
		tt_batch_set_args(self->batch, recording, 1, &change);
		tt_batch_replay(self->batch, recording);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		tt_recording_destroy(recording);
		check_reports(_metadata, self->queue, &job, 8);
	}
}

TEST_F(batch, changed_arguments_must_fit_the_recording)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 2, 1), PROGRAM(report));
	struct tt_recording *recording;
	struct tt_launch change;

	job.launch.brisc = random_args(job.launch.tiles, 2, 2);
	tt_batch_launch(self->batch, &job.launch);
	ASSERT_OK(tt_recording_create(self->batch, &recording));

	change = job.launch;
	change.tiles.width = 1;
	EXPECT_ERROR(-EINVAL, "2 tiles, not 1",
		     tt_batch_set_args(self->batch, recording, 0, &change));
	change = job.launch;
	change.brisc.num_common = 1;
	tt_batch_clear(self->batch);
	tt_batch_set_args(self->batch, recording, 0, &change);
	EXPECT_ERROR(-EINVAL, "record", tt_submit(self->queue, self->batch, NULL));
}

TEST_F(batch, group_starts_together)
{
	static const uint32_t places[2][2] = { { 0, 0 }, { 1, 0 } };
	struct job job = make_job(self->dev, tt_tiles(0, 0, 2, 1), (struct tt_program_config){
		.brisc = meet, .num_semaphores = 1 });
	const struct tile_results *results;
	struct tt_recording *recording;

	for (uint32_t i = 0; i < 20; i++) {
		uint32_t x = i % 2;

		job.launch.tiles = tt_tiles(x, 0, 1, 1);
		job.launch.brisc = (struct tt_args){ .common = places[!x], .num_common = 2 };
		job.launch.flags = x ? 0 : DRM_TT_OP_GROUP;
		tt_batch_launch(self->batch, &job.launch);
	}
	ASSERT_OK(tt_recording_create(self->batch, &recording));
	tt_batch_replay(self->batch, recording);
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	results = job_results(self->queue, &job);
	EXPECT_EQ(20, results[0].cores[0].runs);
	EXPECT_EQ(20, results[1].cores[0].runs);
}

TEST_F(batch, independent_launches_keep_their_order_on_each_tile)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 4, 1), PROGRAM(report));
	const struct tile_results *results;
	uint32_t history[4] = {};

	job.launch.flags = DRM_TT_OP_INDEPENDENT;
	for (int i = 0; i < 100; i++) {
		uint32_t x = test_between(0, 3), width = test_between(1, 4 - x);
		struct tt_args *args = &job.launch.ncrisc;

		job.launch.tiles = tt_tiles(x, 0, width, 1);
		*args = random_args(job.launch.tiles, test_between(1, 60), 0);
		tt_batch_launch(self->batch, &job.launch);
		for (; width; width--, x++)
			history[x] = mix(history[x], hash_words(args->common, args->num_common));
	}
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	results = job_results(self->queue, &job);
	for (int x = 0; x < 4; x++)
		EXPECT_EQ(history[x], results[x].cores[DRM_TT_CORE_NCRISC].history);
}

/* The third queue's launch comes last: it waits for the second, which waits for the first. */
TEST_F(batch, events_and_syncobjs_order_queues)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), PROGRAM(report));
	struct tt_queue *second, *third;
	uint32_t syncobj;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &second));
	ASSERT_OK(tt_queue_create(self->dev, NULL, &third));
	ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(self->dev), 0, &syncobj));

	job.launch.brisc = random_args(job.launch.tiles, 4, 0);
	tt_batch_wait(self->batch, second, 5);
	tt_batch_launch(self->batch, &job.launch);
	ASSERT_OK(tt_submit(third, self->batch, NULL));
	EXPECT_EQ(-ETIME, tt_wait(third, 0, tt_deadline(30)));

	tt_batch_clear(self->batch);
	for (int i = 0; i < 500; i++)
		tt_batch_launch(self->batch, &(struct tt_launch){
			.program = job.launch.program,
			.tiles = job.launch.tiles,
		});
	tt_batch_sync(self->batch, syncobj, 3, DRM_TT_SYNC_SIGNAL);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));

	tt_batch_clear(self->batch);
	tt_batch_sync(self->batch, syncobj, 3, 0);
	tt_batch_signal(self->batch, 5);
	ASSERT_OK(tt_submit(second, self->batch, NULL));
	check_reports(_metadata, third, &job, 501);
}

TEST_HARNESS_MAIN
