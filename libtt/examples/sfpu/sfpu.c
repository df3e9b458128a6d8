// SPDX-License-Identifier: MIT
/* An element-wise function on one tile's vector unit. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "example.h"

TT_EMBED_KERNEL(reader, "reader.elf");
TT_EMBED_KERNEL(writer, "writer.elf");
TT_EMBED_KERNEL(exp_kernel, "exp.elf");

/* The library's bound for a result in bf16. */
#define RELATIVE_ERROR 0.004F

static void exp_on_card(const uint16_t *x, uint16_t *y, size_t size, struct example_options options)
{
	static const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};
	struct tt_program_config program = {
		.name = "sfpu_exp",
		.ncrisc = reader,
		.brisc = writer,
		.compute = exp_kernel,
		.cbs = cbs,
		.num_cbs = 2,
		.flags = options.flags,
	};
	struct tt_buffer_config config = { .size = size, .page_size = size / options.tiles };
	uint32_t from[DRM_TT_ACCESSOR_WORDS], to[DRM_TT_ACCESSOR_WORDS];
	uint32_t run[] = { 0, options.tiles };
	struct tt_launch launch = {
		.tiles = tt_tiles(0, 0, 1, 1),
		.ncrisc = { from, run, DRM_TT_ACCESSOR_WORDS, 2 },
		.brisc = { to, run, DRM_TT_ACCESSOR_WORDS, 2 },
		.compute = { NULL, run, 0, 2 },
	};
	struct tt_buffer *input, *output;
	struct tt_device *dev;
	struct tt_queue *queue;

	check(tt_open(NULL, 0, &dev));
	check(tt_queue_create(dev, NULL, &queue));
	check(tt_program_create(dev, &program, &launch.program));
	check(tt_buffer_create(dev, &config, &input));
	check(tt_buffer_create(dev, &config, &output));
	tt_buffer_accessor(input, from);
	tt_buffer_accessor(output, to);

	check(tt_write(queue, input, 0, x, size));
	check(tt_run(queue, &launch));
	check(tt_read(queue, output, 0, y, size));
	tt_close(dev);
}

int main(int argc, char **argv)
{
	struct example_options options =
		example_options(argc, argv, "Take exp() of bf16 tiles in 0..1, on one core.", 64);
	size_t values = (size_t)options.tiles * TT_TILE_VALUES, size = values * sizeof(uint16_t);
	uint16_t *x = example_alloc(size), *y = example_alloc(size);
	float worst = 0;

	for (size_t i = 0; i < values; i++)
		x[i] = tt_float_to_bf16(example_random(0, 1));
	exp_on_card(x, y, size, options);
	example_save(options.out, y, size);

	for (size_t i = 0; i < values; i++) {
		float expected = expf(tt_bf16_to_float(x[i])), got = tt_bf16_to_float(y[i]);

		if (!(fabsf(got - expected) <= RELATIVE_ERROR * expected))
			errx(EXIT_FAILED, "tile %zu, value %zu is %g instead of %g",
			     i / TT_TILE_VALUES, i % TT_TILE_VALUES, got, expected);
		worst = fmaxf(worst, fabsf(got - expected));
	}
	printf("sfpu: %u tiles are within %.4f of exp(x)\n", options.tiles, worst);
	free(x);
	free(y);
	return 0;
}
