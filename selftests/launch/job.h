/* SPDX-License-Identifier: GPL-2.0 */
/* A launch whose kernels leave a struct result for each core. */
#ifndef LAUNCH_JOB_H
#define LAUNCH_JOB_H

#include "kernels/results.h"
#include "tt_test.h"

struct tile_results {
	struct result cores[DRM_TT_NUM_CORES];
};

struct job {
	struct tt_launch launch;
	struct tt_buffer *results;
	struct tt_cb cb;
};

#define PROGRAM(name) ((struct tt_program_config){			\
	.brisc = name##_brisc, .ncrisc = name##_ncrisc, .compute = name##_compute })

static inline struct tt_program *job_program(struct tt_device *dev, const struct job *job,
					     struct tt_program_config config)
{
	config.cbs = &job->cb;
	config.num_cbs = 1;
	return test_program(dev, config);
}

static inline struct job make_job(struct tt_device *dev, struct drm_tt_tiles tiles,
				  struct tt_program_config config)
{
	struct job job = {
		.launch.tiles = tiles,
		.results = test_buffer(dev, (struct tt_buffer_config){
			.size = tt_tiles_count(tiles) * sizeof(struct tile_results),
			.memory = DRM_TT_MEMORY_L1,
			.page_size = sizeof(struct tile_results),
			.tiles = tiles,
		}),
	};

	job.cb = (struct tt_cb){ .num_pages = 1, .page_size = sizeof(struct tile_results),
				 .buffer = job.results };
	job.launch.program = job_program(dev, &job, config);
	return job;
}

static inline struct tile_results *job_results(struct tt_queue *queue, const struct job *job)
{
	return test_contents(queue, job->results);
}

static inline uint32_t hash_words(const uint32_t *words, uint32_t count)
{
	uint32_t hash = 0;

	for (uint32_t i = 0; i < count; i++)
		hash = mix(hash, words[i]);
	return hash;
}

static inline struct tt_args random_args(struct drm_tt_tiles tiles, uint32_t common,
					 uint32_t per_tile)
{
	return (struct tt_args){
		.common = test_random_bytes(common * sizeof(uint32_t)),
		.per_tile = test_random_bytes(tt_tiles_count(tiles) * sizeof(uint32_t) * per_tile),
		.num_common = common,
		.num_per_tile = per_tile,
	};
}

/* For the kernel "report": every core has run @runs times, last with the launch's arguments. */
static inline void check_reports(struct __test_metadata *_metadata, struct tt_queue *queue,
				 const struct job *job, uint32_t runs)
{
	const struct tile_results *tiles = job_results(queue, job);
	const struct tt_launch *launch = &job->launch;
	const struct tt_args *of_core[] = { &launch->brisc, &launch->ncrisc, &launch->compute,
					    &launch->compute, &launch->compute };

	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		const struct tt_args *args = of_core[core];
		uint32_t common = hash_words(args->common, args->num_common);

		for (size_t tile = 0; tile < tt_tiles_count(launch->tiles); tile++) {
			const struct result *result = &tiles[tile].cores[core];
			uint32_t own = hash_words(args->per_tile + tile * args->num_per_tile,
						  args->num_per_tile);

			ASSERT_EQ(runs, result->runs)
				TH_LOG("tile %zu, core %d", tile, core);
			ASSERT_EQ(tile, result->value);
			ASSERT_EQ(common, result->common)
				TH_LOG("tile %zu, core %d, %u words", tile, core, args->num_common);
			ASSERT_EQ(own, result->per_tile)
				TH_LOG("tile %zu, core %d, %u words", tile, core,
				       args->num_per_tile);
		}
	}
}

#endif
