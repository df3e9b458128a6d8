// SPDX-License-Identifier: GPL-2.0
/* NoC column 8 holds no Tensix tiles. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(get_noc_addr(8, 5, SCRATCH), SCRATCH, 64); /* blamed */
	noc_async_read_barrier();
}
