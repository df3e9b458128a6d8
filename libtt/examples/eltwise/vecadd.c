// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "example.h"

TT_EMBED_KERNEL(reader, "reader.elf");
TT_EMBED_KERNEL(writer, "writer.elf");
TT_EMBED_KERNEL(add, "add.elf");

int main(void)
{
	struct tt_cb cbs[] = { { .index = 0, .num_pages = 2 }, { .index = 1, .num_pages = 2 },
			       { .index = 16, .num_pages = 2 } };
	struct tt_program_config config = { .ncrisc = reader, .brisc = writer, .compute = add,
					    .cbs = cbs, .num_cbs = 3 };
	static float v[3][4 * TT_TILE_VALUES];
	struct tt_buffer_config dram = { .size = sizeof(v[0]), .page_size = sizeof(v[0]) / 4 };
	uint32_t where[3][DRM_TT_ACCESSOR_WORDS], run[] = { 0, 4 }, wrong = 0;
	struct tt_launch launch = { .tiles = tt_tiles(0, 0, 1, 1),
				    .ncrisc = { where[0], run, 2 * DRM_TT_ACCESSOR_WORDS, 2 },
				    .brisc = { where[2], run, DRM_TT_ACCESSOR_WORDS, 2 },
				    .compute = { NULL, run, 0, 2 } };
	struct tt_buffer *buffers[3];
	struct tt_queue *queue;
	struct tt_device *dev;

	check(tt_open(NULL, 0, &dev));
	check(tt_queue_create(dev, NULL, &queue));
	check(tt_program_create(dev, &config, &launch.program));
	for (int b = 0; b < 3; b++) {
		for (int i = 0; i < 4 * TT_TILE_VALUES; i++)
			v[b][i] = (float)(i % (100 + b));
		check(tt_buffer_create(dev, &dram, &buffers[b]));
		check(tt_write(queue, buffers[b], 0, v[b], sizeof(v[b])));
		tt_buffer_accessor(buffers[b], where[b]);
	}
	check(tt_run(queue, &launch));
	check(tt_read(queue, buffers[2], 0, v[2], sizeof(v[2])));
	tt_close(dev);

	for (int i = 0; i < 4 * TT_TILE_VALUES; i++)
		wrong += v[2][i] != v[0][i] + v[1][i];
	printf("vecadd: %u of %d sums are wrong\n", wrong, 4 * TT_TILE_VALUES);
	return wrong != 0;
}
