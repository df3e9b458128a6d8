// SPDX-License-Identifier: GPL-2.0
/* DRAM cannot add. */
#include "scene.h"

void kernel_main(void)
{
	noc_semaphore_inc(dram_page(0), 1); /* blamed */
	noc_async_atomic_barrier();
}
