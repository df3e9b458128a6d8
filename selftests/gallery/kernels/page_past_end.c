// SPDX-License-Identifier: GPL-2.0
/* The loop runs once too often. */
#include "scene.h"

void kernel_main(void)
{
	struct TensorAccessor pages = dram();

	for (u32 page = 0; page <= DRAM_PAGES; page++)
		noc_async_read_page(page, &pages, get_write_ptr(0)); /* blamed */
	noc_async_read_barrier();
}
