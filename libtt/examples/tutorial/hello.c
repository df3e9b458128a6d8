// SPDX-License-Identifier: MIT
#include <tt/kernel.h>

void kernel_main(void)
{
	DPRINT("hello from tile %u\n", get_tile_index());
}
