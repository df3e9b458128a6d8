// SPDX-License-Identifier: GPL-2.0
/* These corners suit NoC 0, and NCRISC has NoC 1. */
#include "scene.h"

void kernel_main(void)
{
	const u8 *x = tt_env->noc_x, *y = tt_env->noc_y;
	u64 dst = get_noc_multicast_addr(x[0], y[2], x[2], y[3], SCRATCH);

	noc_async_write_multicast(SCRATCH, dst, 1024, 6); /* blamed */
	noc_async_write_barrier();
}
