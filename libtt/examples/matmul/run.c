// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "kernels/args.h"
#include "matmul.h"

TT_EMBED_KERNEL(mm_simple_reader, "simple_reader.elf");
TT_EMBED_KERNEL(mm_simple_compute, "simple_compute.elf");
TT_EMBED_KERNEL(mm_simple_writer, "simple_writer.elf");
TT_EMBED_KERNEL(mm_rows, "rows.elf");
TT_EMBED_KERNEL(mm_block_compute, "block_compute.elf");
TT_EMBED_KERNEL(mm_columns, "columns.elf");

/* Deeper blocks hide more of a multicast's round trips, but keep compute waiting at first. */
#define MAX_BLOCK_DEPTH		12
#define MAX_STRIP		8
/* The host checks a sample once all of it would take more multiplications than this. */
#define MAX_CHECKED_TERMS	(1 << 23)
#define TOLERANCE		0.002
#define MIN_CORRELATION		0.99

/* The pages of each circular buffer. */
struct depths {
	uint32_t a;
	uint32_t b;
	uint32_t c;
};

/* The rectangle of at most @workers that leaves each the fewest units, and is then the smallest. */
static struct drm_tt_tiles choose_grid(const struct card *card, uint32_t workers,
				       struct matmul_args *args)
{
	struct drm_tt_tiles all = tt_all_tiles(card->dev), best = all;
	uint64_t least = UINT64_MAX;

	for (uint32_t height = 1; height <= all.height; height++) {
		for (uint32_t width = 1; width <= all.width && width * height <= workers; width++) {
			uint32_t rows = divide_up(args->m, UNIT * height);
			uint32_t columns = divide_up(args->n, UNIT * width);
			uint64_t cost = (uint64_t)rows * columns * (workers + 1) + width * height;

			if (cost >= least)
				continue;
			least = cost;
			best = tt_tiles(0, 0, width, height);
			args->unit_rows = rows;
			args->unit_columns = columns;
		}
	}
	return best;
}

/* Keep the widest strip of B that fits in L1. If none does, stream both operands. */
static struct depths choose_strip(const struct card *card, struct matmul_args *args)
{
	uint32_t blocks = divide_up(args->k, MAX_BLOCK_DEPTH), block;
	struct drm_tt_status status;

	check(tt_device_status(card->dev, &status));
	args->block_depth = divide_up(args->k, blocks);
	block = UNIT * args->block_depth;
	for (args->strip = MIN(args->unit_columns, MAX_STRIP); args->strip; args->strip--) {
		struct depths depths = { 2 * blocks * block, args->strip * blocks * block,
					 2 * args->strip * UNIT_TILES };

		args->keep = depths.a + depths.b + depths.c <=
			     status.l1_free / tt_tile_size(TT_FORMAT_BF16);
		if (args->keep)
			return depths;
	}
	args->strip = 1;
	return (struct depths){ 2 * block, 2 * block, 2 * UNIT_TILES };
}

static struct tt_program *create_program(const struct card *card, const struct matmul *mm,
					 struct depths depths)
{
	bool multicast = mm->mode == MATMUL_MULTICAST;
	const struct tt_cb cbs[] = {
		{ .index = CB_A, .format = TT_FORMAT_BF16, .num_pages = depths.a },
		{ .index = CB_B, .format = TT_FORMAT_BF16, .num_pages = depths.b },
		{ .index = CB_C, .format = TT_FORMAT_BF16, .num_pages = depths.c },
	};
	const struct tt_program_config config = {
		.name = "matmul",
		.ncrisc = multicast ? mm_rows : mm_simple_reader,
		.compute = multicast ? mm_block_compute : mm_simple_compute,
		.brisc = multicast ? mm_columns : mm_simple_writer,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs),
		.num_semaphores = multicast ? 2 * SEMS_PER_OPERAND : 0,
		.flags = mm->check ? TT_PROGRAM_CHECK : 0,
	};
	struct tt_program *program;

	check(tt_program_create(card->dev, &config, &program));
	return program;
}

static void multiply(struct card *card, struct matmul *mm, struct matmul_args *args)
{
	struct tt_launch launch = { .brisc = { (uint32_t *)args, NULL, sizeof(*args) / 4, 0 } };
	struct depths depths = { 2, 2, 2 };

	if (mm->mode == MATMUL_MULTICAST) {
		launch.tiles = choose_grid(card, mm->workers, args);
		mm->workers = tt_tiles_count(launch.tiles);
		depths = choose_strip(card, args);
	} else {
		mm->workers = mm->mode == MATMUL_SINGLE ? 1 : MIN(mm->workers, args->m * args->n);
		launch.tiles = tt_tiles_for(card->dev, mm->workers);
		args->workers = mm->workers;
	}
	launch.program = create_program(card, mm, depths);
	launch.ncrisc = launch.brisc;
	launch.compute = launch.brisc;
	launch.compute.num_common = offsetof(struct matmul_args, accessors) / 4;

	card_begin(card);
	tt_batch_launch(card->batch, &launch);
	mm->cycles = card_finish(card);
	tt_program_destroy(launch.program);
}

void matmul_run(struct card *card, struct matmul *mm)
{
	struct matmul_args args = {
		.m = divide_up(mm->m, TT_TILE_SIDE),
		.n = divide_up(mm->n, TT_TILE_SIDE),
		.k = divide_up(mm->k, TT_TILE_SIDE),
	};
	struct tt_buffer *buffers[ARRAY_SIZE(args.accessors)];

	mm->workers = card_workers(card, mm->cores);
	buffers[MATRIX_C] = card_create(card, TT_FORMAT_BF16, (size_t)args.m * args.n, NULL);
	mm->a = random_matrices(1, mm->m, mm->k, 0.5f, 1);
	mm->b = random_matrices(1, mm->k, mm->n, 0.5f, 2);
	mm->c = (struct matrices){ new_values((size_t)mm->m * mm->n), 1, mm->m, mm->n };
	buffers[MATRIX_A] = card_upload(card, TT_FORMAT_BF16, mm->a, NULL);
	buffers[MATRIX_B] = card_upload(card, TT_FORMAT_BF16, mm->b, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		tt_buffer_accessor(buffers[i], args.accessors[i]);

	multiply(card, mm, &args);
	card_download(card, TT_FORMAT_BF16, buffers[MATRIX_C], mm->c);
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		tt_buffer_destroy(buffers[i]);
}

bool matmul_verify(const struct matmul *mm, struct agreement *sums)
{
	*sums = (struct agreement){ 0 };
	compare_product(sums, mm->a, mm->b, mm->c.values, mm->n, TOLERANCE, MAX_CHECKED_TERMS);
	return product_agrees(sums, MIN_CORRELATION);
}
