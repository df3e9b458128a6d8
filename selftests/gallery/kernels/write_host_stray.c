// SPDX-License-Identifier: GPL-2.0
/* No host buffer has this bus address. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, tt_host_noc_addr(0x123456000), 64); /* blamed */
	noc_async_write_barrier();
}
