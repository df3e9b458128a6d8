// SPDX-License-Identifier: GPL-2.0
/* These corners suit NoC 0, and NCRISC has NoC 1. */
#include "scene.h"

void kernel_main(void)
{
	u64 dst = get_noc_multicast_addr(1, 4, 3, 5, SCRATCH);

	noc_async_write_multicast(SCRATCH, dst, 1024, 6); /* blamed */
	noc_async_write_barrier();
}
