// SPDX-License-Identifier: GPL-2.0
/* The address in L1 was never added. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, neighbour(0), 1024); /* blamed */
	noc_async_write_barrier();
}
