// SPDX-License-Identifier: GPL-2.0
/* The destination is one word into a page, and the source is not. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, dram_page(1) + 4, 64); /* blamed */
	noc_async_write_barrier();
}
