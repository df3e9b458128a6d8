/* SPDX-License-Identifier: GPL-2.0 */
#ifndef COPY_PAGES_H
#define COPY_PAGES_H

#include "tt_test.h"

TT_EMBED_KERNEL(copy_pages, "copy_pages.elf");

/* Add a launch whose kernel copies pages between two buffers, finding them by their accessors. */
static void add_copy_pages(struct tt_device *dev, struct tt_batch *batch, struct tt_buffer *dst,
			   struct tt_buffer *src, uint32_t page_size, uint32_t pages)
{
	struct tt_cb cb = { .num_pages = 1, .page_size = (page_size + 63) & -64 };
	uint32_t args[2 * DRM_TT_ACCESSOR_WORDS + 1];

	*tt_buffer_accessor(dst, tt_buffer_accessor(src, args)) = pages;
	tt_batch_launch(batch, &(struct tt_launch){
		.program = test_program(dev, (struct tt_program_config){
			.brisc = copy_pages,
			.cbs = &cb,
			.num_cbs = 1,
		}),
		.tiles = tt_tiles(0, 0, 1, 1),
		.brisc = { .common = args, .num_common = ARRAY_SIZE(args) },
	});
}

#endif
