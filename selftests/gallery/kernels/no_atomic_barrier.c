// SPDX-License-Identifier: GPL-2.0
/* A write barrier does not cover atomics. */
#include "scene.h"

void kernel_main(void)
{
	noc_semaphore_inc(get_noc_addr(get_semaphore(0)), 1); /* blamed */
	noc_async_write_barrier();
}
