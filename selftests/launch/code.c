// SPDX-License-Identifier: GPL-2.0
/* Kernels run right wherever they are placed, however often, and whatever ran between. */
#include "job.h"
#include "kernels/language.h"

TT_EMBED_KERNEL(language_brisc, "language_brisc.elf");
TT_EMBED_KERNEL(language_ncrisc, "language_ncrisc.elf");
TT_EMBED_KERNEL(language_compute, "language_compute.elf");
TT_EMBED_KERNEL(large, "large.elf");

TT_FIXTURE(code);

TEST_F(code, gives_the_hosts_answer_on_every_core_run_and_address)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), PROGRAM(language));
	struct tt_program_config moved = PROGRAM(language);
	uint32_t seed = test_random(), expected = exercise(seed), first_pc = 0;
	const struct tile_results *results;

	job.launch.brisc = (struct tt_args){ .common = &seed, .num_common = 1 };
	job.launch.ncrisc = job.launch.brisc;
	job.launch.compute = job.launch.brisc;
	for (uint32_t run = 1; run <= 3; run++) {
		ASSERT_OK(tt_run(self->queue, &job.launch));
		results = job_results(self->queue, &job);
		first_pc = results->cores[DRM_TT_CORE_NCRISC].history;
		for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
			EXPECT_EQ(run, results->cores[core].runs);
			EXPECT_EQ(expected, results->cores[core].value);
		}
	}

	moved.brisc = large;
	job.launch.program = job_program(self->dev, &job, moved);
	ASSERT_OK(tt_run(self->queue, &job.launch));
	results = job_results(self->queue, &job);
	EXPECT_NE(first_pc, results->cores[DRM_TT_CORE_NCRISC].history);
	for (int core = DRM_TT_CORE_NCRISC; core < DRM_TT_NUM_CORES; core++) {
		EXPECT_EQ(4, results->cores[core].runs);
		EXPECT_EQ(expected, results->cores[core].value);
	}
}

static struct tt_program_config large_with(uint32_t word)
{
	size_t size = large.end - large.data;
	char *copy = memcpy(test_alloc(size), large.data, size);

	/* There is an image for each chip. */
	for (char *at = copy; (at = memmem(at, copy + size - at, "MARKER:", 8)); at += 8)
		memcpy(at + 8, &word, sizeof(word));
	return (struct tt_program_config){ .brisc = { "large", copy, copy + size } };
}

/* Together the programs are twice what L1 has for code, and they run on overlapping tiles. */
TEST_F(code, programs_evict_each_other)
{
	uint32_t count = 2 * tt_device_limits(self->dev)->program_size / (24 * 1024);
	struct job job = make_job(self->dev, tt_tiles(0, 0, 3, 1), large_with(0));
	struct tt_program **programs = test_alloc(count * sizeof(void *));
	const struct tile_results *results;
	uint32_t history[3] = {};

	for (uint32_t i = 0; i < count; i++)
		programs[i] = job_program(self->dev, &job, large_with(i));
	for (uint32_t i = 0; i < 4 * count; i++) {
		uint32_t which = i < count ? i : test_random() % count;
		uint32_t x = test_between(0, 2), width = test_between(1, 3 - x);

		tt_batch_launch(self->batch, &(struct tt_launch){
			.program = programs[which],
			.tiles = tt_tiles(x, 0, width, 1),
			.flags = test_random() % 2 ? DRM_TT_OP_INDEPENDENT : 0,
		});
		for (; width; width--, x++)
			history[x] = mix(history[x], which);
	}
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	results = job_results(self->queue, &job);
	for (int x = 0; x < 3; x++)
		EXPECT_EQ(history[x], results[x].cores[0].history);
}

TEST_F(code, destroyed_program_still_runs_and_its_successor_is_not_taken_for_it)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), large_with(0));
	uint32_t history = 0;

	for (uint32_t word = 0; word < 8; word++) {
		tt_batch_clear(self->batch);
		tt_batch_launch(self->batch, &job.launch);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		history = mix(history, word);
		tt_program_destroy(job.launch.program);
		job.launch.program = job_program(self->dev, &job, large_with(word + 1));
	}
	EXPECT_EQ(history, job_results(self->queue, &job)->cores[0].history);
}

TEST_F(code, loads_from_a_file)
{
	struct tt_program_config config = large_with(77);
	struct job job;

	test_enter_scratch_folder();
	test_write_file("my kernel.elf", config.brisc.data, config.brisc.end - config.brisc.data);
	config.brisc = (struct tt_kernel){ .path = "my kernel.elf" };
	job = make_job(self->dev, tt_tiles(0, 0, 1, 1), config);
	ASSERT_OK(tt_run(self->queue, &job.launch));
	EXPECT_EQ(mix(0, 77), job_results(self->queue, &job)->cores[0].history);
}

TEST_HARNESS_MAIN
