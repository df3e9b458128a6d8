// SPDX-License-Identifier: GPL-2.0
/* The launch does not include the neighbour, so its circular buffer may be in use. */
#include "scene.h"

void kernel_main(void)
{
	cb_reserve_back(0, 1);
	noc_async_write(SCRATCH, neighbour(get_write_ptr(0)), 1024); /* blamed */
	noc_async_write_barrier();
}
