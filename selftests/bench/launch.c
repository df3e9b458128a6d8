// SPDX-License-Identifier: GPL-2.0
/*
 * Card cycles per launch on all tiles, in steady state. The timed kernels are empty, so the same
 * launches are first made with kernels that note what they were given.
 */
#include <err.h>
#include <stdlib.h>

#include "bench.h"
#include "kernels/witness.h"

TT_EMBED_KERNEL(small_brisc, "small_brisc.elf");
TT_EMBED_KERNEL(small_ncrisc, "small_ncrisc.elf");
TT_EMBED_KERNEL(small_compute, "small_compute.elf");
TT_EMBED_KERNEL(large_brisc, "large_brisc.elf");
TT_EMBED_KERNEL(large_ncrisc, "large_ncrisc.elf");
TT_EMBED_KERNEL(large_compute, "large_compute.elf");
TT_EMBED_KERNEL(witness_brisc, "witness_brisc.elf");
TT_EMBED_KERNEL(witness_ncrisc, "witness_ncrisc.elf");
TT_EMBED_KERNEL(witness_compute, "witness_compute.elf");

#define NUM_LAUNCHES	256
#define NUM_WITNESSED	24
#define MAX_PROGRAMS	64
#define WITNESS_PAGE	64

struct workload {
	uint32_t programs;	/* taken in turn, each with other buffers and semaphores */
	uint32_t cbs;
	uint32_t semaphores;
	uint32_t args[DRM_TT_NUM_KERNELS];
	uint32_t flags;
	bool large;
	bool unrecorded;
};

struct run {
	struct card *card;
	const struct workload *work;
	struct tt_program *programs[MAX_PROGRAMS];
	struct tt_buffer *witnesses;	/* or NULL */
};

static uint32_t cb_pages(uint32_t program, uint32_t cb)
{
	return 1 + (program + cb) % 4;
}

static uint32_t argument(uint32_t launch, uint32_t tile, uint32_t kernel, uint32_t word)
{
	return launch * 1000003 + tile * 4099 + kernel * 1031 + word;
}

static void create_programs(struct run *run, struct tt_program_config config)
{
	uint32_t semaphores[DRM_TT_MAX_SEMAPHORES];
	struct tt_cb cbs[DRM_TT_MAX_CBS];

	config.cbs = cbs;
	config.num_cbs = run->work->cbs;
	config.semaphores = semaphores;
	config.num_semaphores = run->work->semaphores;
	for (uint32_t program = 0; program < run->work->programs; program++) {
		for (uint32_t i = 0; i < config.num_cbs; i++)
			cbs[i] = (struct tt_cb){ .index = i,
						 .format = TT_FORMAT_BF16,
						 .num_pages = cb_pages(program, i) };
		for (uint32_t i = 0; i < config.num_semaphores; i++)
			semaphores[i] = program + i;
		check(tt_program_create(run->card->dev, &config, &run->programs[program]));
	}
}

static void add_launch(const struct run *run, uint32_t index)
{
	const struct workload *work = run->work;
	struct tt_launch launch = {
		.program = run->programs[index % work->programs],
		.tiles = tt_all_tiles(run->card->dev),
		.flags = work->flags,
	};
	struct tt_args *args[] = { &launch.brisc, &launch.ncrisc, &launch.compute };
	uint32_t tiles = tt_tiles_count(launch.tiles), *tables[DRM_TT_NUM_KERNELS];
	uint32_t common[] = { run->witnesses ? tt_buffer_info(run->witnesses)->address : 0,
			      work->cbs };

	for (uint32_t kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++) {
		uint32_t count = work->args[kernel];

		tables[kernel] = example_alloc(sizeof(uint32_t) * (tiles * count + 1));
		for (uint32_t i = 0; i < tiles * count; i++)
			tables[kernel][i] = argument(index, i / count, kernel, i % count);
		*args[kernel] = (struct tt_args){
			.per_tile = tables[kernel], .num_per_tile = count,
			.common = common, .num_common = run->witnesses ? ARRAY_SIZE(common) : 0,
		};
	}
	check(tt_batch_launch(run->card->batch, &launch));
	for (uint32_t kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++)
		free(tables[kernel]);
}

static double time_launches(const struct run *run, uint32_t count)
{
	struct tt_recording *recording = NULL;
	struct card *card = run->card;
	struct tt_queue *gate;
	double cycles;

	if (!run->work->unrecorded) {
		tt_batch_clear(card->batch);
		for (uint32_t i = 0; i < count; i++)
			add_launch(run, i);
		check(tt_recording_create(card->batch, &recording));
	}

	gate = gate_hold(card);
	if (recording)
		tt_batch_replay(card->batch, recording);
	for (uint32_t i = 0; !recording && i < count; i++) {
		add_launch(run, i);
		check(tt_submit(card->queue, card->batch, NULL));
		tt_batch_clear(card->batch);
	}
	cycles = gate_release(card, gate);
	if (recording)
		tt_recording_destroy(recording);
	return cycles;
}

static uint32_t expected_sum(const struct workload *work, uint32_t tile, uint32_t kernel)
{
	uint32_t sum = 0;

	for (uint32_t launch = 0; launch < NUM_WITNESSED; launch++) {
		uint32_t program = launch % work->programs;

		for (uint32_t i = 0; i < work->args[kernel]; i++)
			sum = witness_add(sum, argument(launch, tile, kernel, i));
		for (uint32_t i = 0; i < work->cbs; i++)
			sum = witness_add(sum, cb_pages(program, i));
		for (uint32_t i = 0; i < work->semaphores; i++)
			sum = witness_add(sum, program + i);
	}
	return sum;
}

static void check_workload(struct card *card, const struct workload *work)
{
	struct drm_tt_tiles tiles = tt_all_tiles(card->dev);
	size_t size = (size_t)tt_tiles_count(tiles) * WITNESS_PAGE;
	struct run run = { .card = card, .work = work };
	struct witness *seen = example_alloc(size);

	check(tt_buffer_create(card->dev, &(struct tt_buffer_config){
		.size = size, .memory = DRM_TT_MEMORY_L1, .page_size = WITNESS_PAGE, .tiles = tiles,
	}, &run.witnesses));
	create_programs(&run, (struct tt_program_config){
		.brisc = witness_brisc, .ncrisc = witness_ncrisc, .compute = witness_compute,
	});
	time_launches(&run, NUM_WITNESSED);
	check(tt_read(card->queue, run.witnesses, 0, seen, size));

	for (uint32_t i = 0; i < tt_tiles_count(tiles) * DRM_TT_NUM_CORES; i++) {
		uint32_t tile = i / DRM_TT_NUM_CORES, core = i % DRM_TT_NUM_CORES;
		uint32_t kernel = core < DRM_TT_KERNEL_COMPUTE ? core : DRM_TT_KERNEL_COMPUTE;
		struct witness *witness = &seen[tile * WITNESS_PAGE / sizeof(*seen) + core];

		if (witness->runs != NUM_WITNESSED ||
		    witness->sum != expected_sum(work, tile, kernel))
			errx(EXIT_FAILED,
			     "core %u of tile %u ran %u of %u launches, or saw wrong values", core,
			     tile, witness->runs, NUM_WITNESSED);
	}
	for (uint32_t i = 0; i < work->programs; i++)
		tt_program_destroy(run.programs[i]);
	free(seen);
}

static struct run prepare(struct card *card, const struct workload *work)
{
	struct run run = { .card = card, .work = work };

	check_workload(card, work);
	create_programs(&run, (struct tt_program_config){
		.brisc = work->large ? large_brisc : small_brisc,
		.ncrisc = work->large ? large_ncrisc : small_ncrisc,
		.compute = work->large ? large_compute : small_compute,
	});
	/* Start the cores, and leave the code in L1 if it fits. */
	time_launches(&run, work->programs);
	return run;
}

static double per_launch(struct card *card, struct workload work, uint32_t count)
{
	struct run run = prepare(card, &work);

	return (time_launches(&run, 2 * count) - time_launches(&run, count)) / count;
}

double bench_launch_tiles(struct card *card)
{
	return tt_tiles_count(tt_all_tiles(card->dev));
}

double bench_launch_empty(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = 1 }, NUM_LAUNCHES);
}

double bench_launch_32cb(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = 4, .cbs = 32 }, NUM_LAUNCHES);
}

double bench_launch_1arg(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = 1, .args = { 1 } }, NUM_LAUNCHES);
}

/* Each launch has a table of 200 kB, so fewer are made. */
double bench_launch_maxed(struct card *card)
{
	return per_launch(card, (struct workload){
		.programs = 4, .cbs = 32, .semaphores = 4, .args = { 128, 128, 128 },
	}, NUM_LAUNCHES / 4);
}

double bench_launch_unrecorded(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = 1, .unrecorded = true },
			  NUM_LAUNCHES);
}

double bench_launch_new_code(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = MAX_PROGRAMS, .large = true },
			  MAX_PROGRAMS);
}

double bench_launch_independent(struct card *card)
{
	return per_launch(card, (struct workload){ .programs = 1, .flags = DRM_TT_OP_INDEPENDENT },
			  NUM_LAUNCHES);
}

/*
 * No program can read the card's counter at the doorbell or at the interrupt. So two timestamps
 * stand in for them, around a launch of which nothing has been staged.
 */
double bench_round_trip(struct card *card)
{
	struct workload work = { .programs = 1 };
	struct run run = prepare(card, &work);

	return time_launches(&run, 1);
}

struct tt_launch bench_empty_launch(struct card *card)
{
	struct tt_launch launch = { .tiles = tt_all_tiles(card->dev) };

	check(tt_program_create(card->dev, &(struct tt_program_config){
		.brisc = small_brisc, .ncrisc = small_ncrisc, .compute = small_compute,
	}, &launch.program));
	return launch;
}
