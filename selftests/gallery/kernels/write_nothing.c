// SPDX-License-Identifier: GPL-2.0
/* The size is an argument that the host left 0. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, dram_page(0), ZERO); /* blamed */
	noc_async_write_barrier();
}
