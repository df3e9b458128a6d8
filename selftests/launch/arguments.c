// SPDX-License-Identifier: GPL-2.0
/* Each core of each tile sees its own arguments and semaphores. */
#include "job.h"

TT_EMBED_KERNEL(report_brisc, "report_brisc.elf");
TT_EMBED_KERNEL(report_ncrisc, "report_ncrisc.elf");
TT_EMBED_KERNEL(report_compute, "report_compute.elf");

TT_FIXTURE(arguments);

TEST_F(arguments, whole_grid)
{
	struct drm_tt_tiles all = tt_all_tiles(self->dev);
	struct job job = make_job(self->dev, all, PROGRAM(report));

	ASSERT_OK(tt_run(self->queue, &job.launch));
	check_reports(_metadata, self->queue, &job, 1);

	job.launch.ncrisc = random_args(all, 0, 1);
	ASSERT_OK(tt_run(self->queue, &job.launch));
	check_reports(_metadata, self->queue, &job, 2);

	job.launch.brisc = random_args(all, 8, 3);
	job.launch.compute = random_args(all, 1, 17);
	ASSERT_OK(tt_run(self->queue, &job.launch));
	check_reports(_metadata, self->queue, &job, 3);
}

static uint32_t random_count(uint32_t limit)
{
	const uint32_t most[] = { 0, 3, 40, limit };

	return test_between(0, most[test_random() % ARRAY_SIZE(most)]);
}

TEST_F(arguments, random_counts_and_rectangles)
{
	const struct drm_tt_limits *limits = tt_device_limits(self->dev);
	struct drm_tt_tiles all = tt_all_tiles(self->dev);

	for (int i = 0; i < 6; i++) {
		uint32_t width = test_between(1, 4), height = test_between(1, 3);
		uint32_t x = test_between(0, all.width - width);
		uint32_t y = test_between(0, all.height - height);
		struct drm_tt_tiles tiles = tt_tiles(x, y, width, height);
		struct job job = make_job(self->dev, tiles, PROGRAM(report));
		struct tt_args *args[] = { &job.launch.brisc, &job.launch.ncrisc,
					   &job.launch.compute };

		for (uint32_t run = 1; run <= 4; run++) {
			for (size_t k = 0; k < ARRAY_SIZE(args); k++)
				*args[k] = random_args(tiles, random_count(limits->common_args),
						       random_count(limits->args));
			ASSERT_OK(tt_run(self->queue, &job.launch));
			check_reports(_metadata, self->queue, &job, run);
		}
	}
}

TEST_F(arguments, at_and_over_the_limits)
{
	const struct drm_tt_limits *limits = tt_device_limits(self->dev);
	struct drm_tt_tiles tiles = tt_tiles(2, 1, 3, 2);
	struct job job = make_job(self->dev, tiles, PROGRAM(report));
	struct tt_launch over;

	EXPECT_GE(limits->args, 1024);
	job.launch.brisc = random_args(tiles, limits->common_args, limits->args);
	job.launch.ncrisc = random_args(tiles, limits->common_args, limits->args);
	job.launch.compute = random_args(tiles, limits->common_args, limits->args);
	ASSERT_OK(tt_run(self->queue, &job.launch));

	over = job.launch;
	over.ncrisc.num_per_tile++;
	EXPECT_ERROR(-EINVAL, test_format("ncrisc has %u per-tile arguments, over the limit of %u",
					  limits->args + 1, limits->args),
		     tt_run(self->queue, &over));
	over = job.launch;
	over.compute.num_common = 0x10001;
	EXPECT_ERROR(-EINVAL, "compute has 65537 common", tt_run(self->queue, &over));
	over = job.launch;
	over.brisc.common = NULL;
	EXPECT_ERROR(-EINVAL, "NULL", tt_run(self->queue, &over));
	check_reports(_metadata, self->queue, &job, 1);
}

TEST_F(arguments, only_the_programs_cores_run)
{
	for (uint32_t mask = 1; mask < 8; mask++) {
		struct tt_program_config config = {};
		const struct tile_results *results;
		struct job job;

		if (mask & 1)
			config.brisc = report_brisc;
		if (mask & 2)
			config.ncrisc = report_ncrisc;
		if (mask & 4)
			config.compute = report_compute;
		job = make_job(self->dev, tt_tiles(0, 0, 1, 1), config);
		ASSERT_OK(tt_run(self->queue, &job.launch));
		results = job_results(self->queue, &job);
		for (int core = 0; core < DRM_TT_NUM_CORES; core++)
			EXPECT_EQ(mask >> (core < 2 ? core : 2) & 1, results->cores[core].runs);
	}
}

TEST_F(arguments, semaphores_start_afresh_at_every_launch)
{
	struct tt_program_config config = PROGRAM(report);

	config.semaphores = test_random_bytes(DRM_TT_MAX_SEMAPHORES * sizeof(uint32_t));
	for (uint32_t count = 1; count <= DRM_TT_MAX_SEMAPHORES; count += 5) {
		const struct tile_results *results;
		struct job job;

		config.num_semaphores = count;
		job = make_job(self->dev, tt_tiles(1, 0, 2, 1), config);
		tt_batch_clear(self->batch);
		for (int i = 0; i < 20; i++)
			tt_batch_launch(self->batch, &job.launch);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		results = job_results(self->queue, &job);
		EXPECT_EQ(hash_words(config.semaphores, count), results[0].cores[0].semaphores);
		EXPECT_EQ(hash_words(config.semaphores, count), results[1].cores[0].semaphores);
	}
}

TEST_HARNESS_MAIN
