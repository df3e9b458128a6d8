// SPDX-License-Identifier: GPL-2.0
/* A flush frees the source, but says nothing of arrival. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_write(SCRATCH, get_noc_addr(get_write_ptr(0)), 1024); /* blamed */
	noc_async_writes_flushed();
}
