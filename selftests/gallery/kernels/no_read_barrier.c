// SPDX-License-Identifier: GPL-2.0
/* Only one of two transaction ids is waited for. */
#include "scene.h"

void kernel_main(void)
{
	for (u32 id = 1; id <= 2; id++) {
		noc_async_read_set_trid(id);
		noc_async_read(dram_page(id), get_write_page_ptr(0, id - 1), 1024); /* blamed */
	}
	noc_async_read_barrier_with_trid(1);
}
