// SPDX-License-Identifier: GPL-2.0
/* Local variables are in private RAM, and not in L1. */
#include "scene.h"

void kernel_main(void)
{
	u32 words[4] __attribute__((aligned(16))) = { 1, 2, 3, 4 };

	noc_async_write((u32)words, dram_page(0), sizeof(words)); /* blamed */
	noc_async_write_barrier();
}
