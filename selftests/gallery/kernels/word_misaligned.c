// SPDX-License-Identifier: GPL-2.0
/* An offset in words was added to an address in bytes. */
#include "scene.h"

void kernel_main(void)
{
	noc_inline_dw_write(neighbour(SCRATCH + 1), 7); /* blamed */
	noc_async_write_barrier();
}
