// SPDX-License-Identifier: MIT
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "example.h"

TT_EMBED_KERNEL(copy, "copy.elf");

int main(int argc, char **argv)
{
	struct example_options options = example_options(argc, argv,
		"Copy bf16 tiles from DRAM to DRAM through one tile's worth of L1.", 50);
	size_t page = tt_tile_size(TT_FORMAT_BF16), size = options.tiles * page;
	uint16_t *input = example_alloc(size), *output = example_alloc(size);
	struct tt_buffer_config dram = { .size = size, .page_size = page };
	struct tt_launch launch = { .tiles = tt_tiles(0, 0, 1, 1) };
	uint32_t args[2 * DRM_TT_ACCESSOR_WORDS + 2], *next = args;
	struct tt_buffer *src, *dst, *l1;
	struct tt_queue *queue;
	struct tt_device *dev;

	for (size_t i = 0; i < size / sizeof(*input); i++)
		input[i] = tt_float_to_bf16(example_random(0, 100));

	check(tt_open(NULL, 0, &dev));
	check(tt_queue_create(dev, NULL, &queue));
	check(tt_buffer_create(dev, &dram, &src));
	check(tt_buffer_create(dev, &dram, &dst));
	check(tt_buffer_create(dev, &(struct tt_buffer_config){
		.size = page,
		.memory = DRM_TT_MEMORY_L1,
		.page_size = page,
		.tiles = launch.tiles,
	}, &l1));
	check(tt_program_create(dev, &(struct tt_program_config){
		.name = "loopback",
		.brisc = copy,
		.flags = options.flags,
	}, &launch.program));

	next = tt_buffer_accessor(src, next);
	next = tt_buffer_accessor(dst, next);
	*next++ = tt_buffer_info(l1)->address;
	*next++ = options.tiles;
	launch.brisc = (struct tt_args){ .common = args, .num_common = next - args };

	check(tt_write(queue, src, 0, input, size));
	check(tt_run(queue, &launch));
	check(tt_read(queue, dst, 0, output, size));
	tt_close(dev);

	example_save(options.out, output, size);
	for (size_t i = 0; i < size / sizeof(*input); i++) {
		if (output[i] != input[i])
			errx(EXIT_FAILED, "tile %zu, value %zu is %#06x instead of %#06x",
			     i / TT_TILE_VALUES, i % TT_TILE_VALUES, output[i], input[i]);
	}
	printf("loopback: %u tiles came back bit for bit\n", options.tiles);
	free(input);
	free(output);
	return 0;
}
