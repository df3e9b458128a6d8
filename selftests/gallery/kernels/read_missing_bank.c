// SPDX-License-Identifier: GPL-2.0
/* Banks are counted from 0. */
#include "scene.h"

void kernel_main(void)
{
	u64 src = get_noc_addr_from_bank_id(true, tt_env->num_dram_banks, 0x1000);

	noc_async_read(src, SCRATCH, 64); /* blamed */
	noc_async_read_barrier();
}
