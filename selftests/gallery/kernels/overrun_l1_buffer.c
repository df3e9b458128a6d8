// SPDX-License-Identifier: GPL-2.0
/* The write begins in the last 64 bytes of a buffer. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, neighbour(SCRATCH + SCRATCH_SIZE - 64), 256); /* blamed */
	noc_async_write_barrier();
}
