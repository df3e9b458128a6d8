// SPDX-License-Identifier: GPL-2.0
/* The rectangle is a row too tall. */
#include "scene.h"

void kernel_main(void)
{
	u64 dst = get_worker_multicast_addr(0, 1, 1, tt_env->grid_height, SCRATCH);

	noc_async_write_multicast(SCRATCH, dst, 1024, tt_env->grid_height); /* blamed */
	noc_async_write_barrier();
}
