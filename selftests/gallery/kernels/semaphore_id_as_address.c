// SPDX-License-Identifier: GPL-2.0
/* get_semaphore() is missing. */
#include "scene.h"

void kernel_main(void)
{
	noc_semaphore_inc(neighbour(4), 1); /* blamed */
	noc_async_atomic_barrier();
}
