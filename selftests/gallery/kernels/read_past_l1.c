// SPDX-License-Identifier: GPL-2.0
/* The read is longer than a packet, and only its last bytes are out of range. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read(get_noc_addr(L1_SIZE - 20000), get_write_ptr(0), 20016); /* blamed */
	noc_async_read_barrier();
}
