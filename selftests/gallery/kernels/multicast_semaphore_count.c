// SPDX-License-Identifier: GPL-2.0
/* Without loopback, the sender is no receiver. */
#include "scene.h"

void kernel_main(void)
{
	u64 dst = get_worker_multicast_addr(0, 0, 4, 4, SCRATCH);

	noc_semaphore_set_multicast(get_semaphore(0), dst, 16); /* blamed */
	noc_async_write_barrier();
}
