// SPDX-License-Identifier: GPL-2.0
/* The program has circular buffers 0 and 1. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(dram_page(0), get_write_ptr(16), 1024); /* blamed */
	noc_async_read_barrier();
}
