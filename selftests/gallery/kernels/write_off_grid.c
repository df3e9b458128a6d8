// SPDX-License-Identifier: GPL-2.0
/* The last row has no row below it. */
#include "scene.h"

void kernel_main(void)
{
	u64 below = get_worker_noc_addr(0, tt_env->grid_height, SCRATCH);

	noc_async_write(SCRATCH, below, 32); /* blamed */
	noc_async_write_barrier();
}
