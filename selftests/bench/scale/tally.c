// SPDX-License-Identifier: GPL-2.0
/* Launches that leave proof of having run, once each and in order. */
#include "kernels/tally.h"
#include "scale.h"

TT_EMBED_KERNEL(tally_kernel, "tally.elf");

struct tally tally_create(struct trial *trial, struct drm_tt_tiles tiles)
{
	struct tally tally = { .tiles = tiles };

	check(tt_buffer_create(trial->dev, &(struct tt_buffer_config){
		.size = tt_tiles_count(tiles) * sizeof(uint32_t),
		.memory = DRM_TT_MEMORY_L1,
		.page_size = sizeof(uint32_t),
		.tiles = tiles,
	}, &tally.words));
	return tally;
}

struct tt_program *tally_program(struct trial *trial, uint32_t semaphore)
{
	struct tt_program *program;

	check(tt_program_create(trial->dev, &(struct tt_program_config){
		.brisc = tally_kernel, .semaphores = &semaphore, .num_semaphores = 1,
	}, &program));
	return program;
}

/* Add a launch to the trial's batch. @semaphore is what @program was created with. */
void tally_launch(struct trial *trial, struct tally *tally, struct tt_program *program,
		  uint32_t semaphore)
{
	uint32_t args[] = { tt_buffer_info(tally->words)->address, ++tally->launches };

	tt_batch_launch(trial->batch, &(struct tt_launch){
		.program = program,
		.tiles = tally->tiles,
		.brisc = { .common = args, .num_common = ARRAY_SIZE(args) },
	});
	tally->expected = tally_step(tally->expected, tally->launches, semaphore);
}

void tally_check(struct trial *trial, const struct tally *tally)
{
	uint32_t words[DRM_TT_MAX_GRID * DRM_TT_MAX_GRID], count = tt_tiles_count(tally->tiles);

	check(tt_read(trial->queue, tally->words, 0, words, count * sizeof(*words)));
	for (uint32_t i = 0; i < count; i++)
		if (words[i] != tally->expected)
			errx(EXIT_FAILED, "%s: after %u launches tile %u has %#x, not %#x",
			     trial->name, tally->launches, i, words[i], tally->expected);
}
