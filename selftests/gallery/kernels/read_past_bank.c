// SPDX-License-Identifier: GPL-2.0
/* The top of a DRAM bank is not for use. */
#include "scene.h"

void kernel_main(void)
{
	u64 src = get_noc_addr_from_bank_id(true, 1, DRAM_BANK_SIZE - 64);

	noc_async_read(src, SCRATCH, 128); /* blamed */
	noc_async_read_barrier();
}
