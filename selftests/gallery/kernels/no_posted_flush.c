// SPDX-License-Identifier: GPL-2.0
/* A write barrier does not cover posted writes. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write_posted(SCRATCH, get_noc_addr(get_write_ptr(0)), 1024); /* blamed */
	noc_async_write_barrier();
}
