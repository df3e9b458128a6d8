// SPDX-License-Identifier: GPL-2.0
/* An address was written into the kernel, and no buffer is there. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, get_noc_addr_from_bank_id(true, 3, 0x30000000), 512); /* blamed */
	noc_async_write_barrier();
}
