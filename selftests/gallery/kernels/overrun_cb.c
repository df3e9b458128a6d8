// SPDX-License-Identifier: GPL-2.0
/* Three pages are read into a circular buffer of two. */
#include "scene.h"

void kernel_main(void)
{
	cb_reserve_back(0, 2);
	noc_async_read(neighbour(SCRATCH), get_write_ptr(0), 3 * 1024); /* blamed */
	noc_async_read_barrier();
}
