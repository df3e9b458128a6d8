// SPDX-License-Identifier: GPL-2.0
/* 16 bytes are enough between tiles, but not from DRAM. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(dram_page(2), SCRATCH + 16, 256); /* blamed */
	noc_async_read_barrier();
}
