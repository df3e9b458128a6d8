// SPDX-License-Identifier: GPL-2.0
/* Registers cannot be read in bulk. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(neighbour(TILE_CLOCK_LO), SCRATCH, 8); /* blamed */
	noc_async_read_barrier();
}
