// SPDX-License-Identifier: GPL-2.0
/* A kernel's arguments, its tagged writes, and the mistakes that end its job at once. */
#include "kernels/mistakes.h"
#include "tt_test.h"

TT_EMBED_KERNEL(arguments_brisc, "arguments_brisc.elf");
TT_EMBED_KERNEL(arguments_ncrisc, "arguments_ncrisc.elf");
TT_EMBED_KERNEL(arguments_compute, "arguments_compute.elf");
TT_EMBED_KERNEL(mistakes_ncrisc, "mistakes_ncrisc.elf");
TT_EMBED_KERNEL(mistakes_compute, "mistakes_compute.elf");
TT_EMBED_KERNEL(tagged, "tagged.elf");

/* Of the first and third compile-time argument in build.mk. */
#define COMPILE_TIME_PRODUCT (11 * 13)

TT_FIXTURE(kernel);

static struct tt_args random_args(uint32_t tiles, uint32_t num_common, uint32_t num_per_tile)
{
	uint32_t *common = test_random_bytes(num_common * sizeof(uint32_t));

	common[0] = num_common;
	common[1] = num_per_tile;
	return (struct tt_args){ common, test_random_bytes(sizeof(uint32_t) * tiles * num_per_tile),
				 num_common, num_per_tile };
}

static uint32_t hash_args(struct tt_args args, uint32_t tile)
{
	uint32_t hash = COMPILE_TIME_PRODUCT + tile;

	for (uint32_t i = 0; i < args.num_common; i++)
		hash = hash * 31 + args.common[i];
	for (uint32_t i = 0; i < args.num_per_tile; i++)
		hash = hash * 31 + args.per_tile[tile * args.num_per_tile + i];
	return hash;
}

TEST_F(kernel, sees_all_its_arguments)
{
	const struct drm_tt_limits *limits = tt_device_limits(self->dev);
	struct tt_launch launch = { .tiles = tt_tiles(2, 1, 3, 2) };
	uint32_t tiles = tt_tiles_count(launch.tiles), (*hashes)[16];
	struct tt_cb cb = { .num_pages = 1, .page_size = sizeof(*hashes) };
	struct tt_args *sets[] = { &launch.brisc, &launch.ncrisc, &launch.compute };

	ASSERT_LE(1024, limits->args);
	cb.buffer = test_buffer(self->dev, (struct tt_buffer_config){
		.size = tiles * sizeof(*hashes), .memory = DRM_TT_MEMORY_L1,
		.page_size = sizeof(*hashes), .tiles = launch.tiles });
	launch.program = test_program(self->dev, (struct tt_program_config){
		.brisc = arguments_brisc, .ncrisc = arguments_ncrisc, .compute = arguments_compute,
		.cbs = &cb, .num_cbs = 1 });

	for (int round = 0; round < 6; round++) {
		uint32_t most = limits->args >> 2 * round;

		for (size_t set = 0; set < ARRAY_SIZE(sets); set++)
			*sets[set] = round ? random_args(tiles, test_between(2, 40),
							 test_between(1, most)) :
					     random_args(tiles, limits->common_args, limits->args);
		ASSERT_OK(tt_run(self->queue, &launch));
		hashes = test_contents(self->queue, cb.buffer);
		for (uint32_t tile = 0; tile < tiles; tile++)
			for (int core = 0; core < DRM_TT_NUM_CORES; core++)
				ASSERT_EQ(hash_args(*sets[core < 2 ? core : 2], tile),
					  hashes[tile][core]);
	}
}

static int make_mistake(struct tt_device *dev, struct tt_queue *queue, bool compute,
			uint32_t mistake)
{
	const struct tt_cb cb = { .index = 3, .format = TT_FORMAT_BF16, .num_pages = 2 };
	struct tt_program_config config = {
		.cbs = &cb, .num_cbs = 1, .num_semaphores = 1,
		.flags = mistake == NO_SUCH_ARGUMENT ? TT_PROGRAM_CHECK : 0,
	};
	struct tt_launch launch = { .tiles = tt_tiles(1, 1, 1, 1) };

	if (compute)
		config.compute = mistakes_compute;
	else
		config.ncrisc = mistakes_ncrisc;
	*(compute ? &launch.compute : &launch.ncrisc) = (struct tt_args){ &mistake, NULL, 1, 0 };
	launch.program = test_program(dev, config);
	return tt_run(queue, &launch);
}

TEST_F(kernel, mistakes_end_the_job_at_once)
{
	for (int compute = 0; compute < 2; compute++) {
		for (int mistake = 1; mistake < (compute ? ANOTHER_CORES_NOC : NUM_MISTAKES);
		     mistake++) {
			int ret = make_mistake(self->dev, self->queue, compute, mistake);

			EXPECT_EQ(-EREMOTEIO, ret)
				TH_LOG("mistake %d: %s", mistake, tt_error());
			ASSERT_OK(make_mistake(self->dev, self->queue, compute, NO_MISTAKE));
		}
	}
}

/* Wormhole's PCIe tile answers with the wrong transaction id. */
TEST_F(kernel, tagged_writes_reach_the_host)
{
	struct tt_buffer *out = test_buffer(self->dev, (struct tt_buffer_config){
		.memory = DRM_TT_MEMORY_HOST, .size = 3UL * 64, .page_size = 64 });
	uint32_t accessor[8];
	struct tt_launch launch = {
		.program = test_program(self->dev, (struct tt_program_config){ .brisc = tagged }),
		.tiles = tt_tiles(0, 0, 1, 1),
		.brisc = { .common = accessor, .num_common = ARRAY_SIZE(accessor) },
	};
	void *words;

	tt_buffer_accessor(out, accessor);
	ASSERT_OK(tt_run(self->queue, &launch));
	ASSERT_OK(tt_buffer_map(out, &words));
	for (uint32_t i = 0; i < 3 * 16; i++)
		ASSERT_EQ(100 + i % 16, ((uint32_t *)words)[i]);
}

TEST_HARNESS_MAIN
