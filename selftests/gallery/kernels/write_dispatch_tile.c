// SPDX-License-Identifier: GPL-2.0
/* The tile beside the last worker runs the dispatch firmware. */
#include "scene.h"

void kernel_main(void)
{
	u32 x = tt_env->noc_x[tt_env->grid_width - 1] + 1, y = tt_env->noc_y[0];

	noc_async_write(SCRATCH, get_noc_addr(x, y, SCRATCH), 64); /* blamed */
	noc_async_write_barrier();
}
