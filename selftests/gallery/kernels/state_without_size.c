// SPDX-License-Identifier: GPL-2.0
/* This set_state call is not the one for single packets. */
#include "scene.h"

void kernel_main(void)
{
	noc_async_read_set_state(neighbour(0));
	noc_async_read_one_packet_with_state(SCRATCH, SCRATCH); /* blamed */
	noc_async_read_barrier();
}
