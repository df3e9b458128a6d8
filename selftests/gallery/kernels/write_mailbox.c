// SPDX-License-Identifier: GPL-2.0
/* A stray pointer leads into the mailbox. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(dram_page(0), (u32)tt_env->watch, 64); /* blamed */
	noc_async_read_barrier();
}
