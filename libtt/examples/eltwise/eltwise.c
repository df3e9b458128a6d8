// SPDX-License-Identifier: MIT
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "example.h"

TT_EMBED_KERNEL(reader, "reader.elf");
TT_EMBED_KERNEL(writer, "writer.elf");
TT_EMBED_KERNEL(add, "add.elf");
TT_EMBED_KERNEL(mul, "mul.elf");

struct work {
	struct tt_device *dev;
	struct tt_batch *batch;
	struct example_options options;
	size_t size;
};

static struct tt_buffer *create_buffer(const struct work *work)
{
	struct tt_buffer_config config = {
		.size = work->size,
		.page_size = tt_tile_size(TT_FORMAT_BF16),
	};
	struct tt_buffer *buffer;

	check(tt_buffer_create(work->dev, &config, &buffer));
	return buffer;
}

/* Add the steps that combine @input with a buffer full of @operand, and return the result. */
static struct tt_buffer *combine(const struct work *work, const char *name, struct tt_kernel op,
				 struct tt_buffer *input, float operand)
{
	static const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 1, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};
	struct tt_buffer *operands = create_buffer(work), *result = create_buffer(work);
	uint32_t inputs[2 * DRM_TT_ACCESSOR_WORDS], output[DRM_TT_ACCESSOR_WORDS];
	uint32_t runs[DRM_TT_MAX_GRID * DRM_TT_MAX_GRID][2];
	struct tt_launch launch = {
		.tiles = tt_tiles_for(work->dev, work->options.tiles),
		.ncrisc = { inputs, runs[0], 2 * DRM_TT_ACCESSOR_WORDS, 2 },
		.brisc = { output, runs[0], DRM_TT_ACCESSOR_WORDS, 2 },
		.compute = { NULL, runs[0], 0, 2 },
	};
	uint32_t workers = tt_tiles_count(launch.tiles);

	check(tt_program_create(work->dev, &(struct tt_program_config){
		.name = name,
		.ncrisc = reader,
		.brisc = writer,
		.compute = op,
		.cbs = cbs,
		.num_cbs = 3,
		.flags = work->options.flags,
	}, &launch.program));

	tt_buffer_accessor(operands, tt_buffer_accessor(input, inputs));
	tt_buffer_accessor(result, output);
	for (uint32_t i = 0; i < workers; i++) {
		struct tt_range run = tt_split_work(work->options.tiles, workers, i);

		runs[i][0] = run.first;
		runs[i][1] = run.count;
	}

	tt_batch_fill(work->batch, operands, 0, tt_float_to_bf16(operand) * 0x10001U, work->size,
		      0);
	tt_batch_launch(work->batch, &launch);
	return result;
}

int main(int argc, char **argv)
{
	struct work work = {
		.options = example_options(argc, argv,
					   "Add -1 to bf16 tiles, then multiply them by 2.", 2048),
	};
	size_t values = (size_t)work.options.tiles * TT_TILE_VALUES;
	struct tt_buffer *input, *sum, *product;
	struct tt_queue *queue;
	uint16_t *x, *y;

	work.size = values * sizeof(*x);
	x = example_alloc(work.size);
	y = example_alloc(work.size);
	for (size_t i = 0; i < values; i++)
		x[i] = tt_float_to_bf16(example_random(0, 1));

	check(tt_open(NULL, 0, &work.dev));
	check(tt_queue_create(work.dev, NULL, &queue));
	check(tt_batch_create(work.dev, &work.batch));
	input = create_buffer(&work);
	sum = combine(&work, "eltwise_add", add, input, -1);
	product = combine(&work, "eltwise_mul", mul, sum, 2);

	check(tt_write(queue, input, 0, x, work.size));
	check(tt_submit(queue, work.batch, NULL));
	check(tt_read(queue, product, 0, y, work.size));
	tt_close(work.dev);

	example_save(work.options.out, y, work.size);
	for (size_t i = 0; i < values; i++) {
		float expected = (tt_bf16_to_float(x[i]) - 1) * 2, got = tt_bf16_to_float(y[i]);

		if (!(fabsf(got - expected) <= 0.01F + 0.001F * fabsf(expected)))
			errx(EXIT_FAILED, "tile %zu, value %zu is %g instead of %g",
			     i / TT_TILE_VALUES, i % TT_TILE_VALUES, got, expected);
	}
	printf("eltwise: %u tiles are within 0.01 + 0.1%% of (x - 1) * 2\n", work.options.tiles);
	free(x);
	free(y);
	return 0;
}
