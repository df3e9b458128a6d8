// SPDX-License-Identifier: GPL-2.0
/* Nothing has reserved this L1. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(dram_page(0), 0x100000, 1024); /* blamed */
	noc_async_read_barrier();
}
