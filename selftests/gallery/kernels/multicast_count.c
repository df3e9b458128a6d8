// SPDX-License-Identifier: GPL-2.0
/* The sender has counted itself, but is not in the rectangle. */
#include "scene.h"

void kernel_main(void)
{
	u64 dst = get_worker_multicast_addr(0, 2, 3, 2, SCRATCH);

	noc_async_write_multicast(SCRATCH, dst, 1024, 7); /* blamed */
	noc_async_write_barrier();
}
