// SPDX-License-Identifier: GPL-2.0
/* No chip has a Tensix tile there. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(get_noc_addr(8, 28, SCRATCH), SCRATCH, 64); /* blamed */
	noc_async_read_barrier();
}
