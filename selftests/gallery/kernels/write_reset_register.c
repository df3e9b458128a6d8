// SPDX-License-Identifier: GPL-2.0
/* The register would stop the neighbour's firmware. */
#include "scene.h"

void kernel_main(void)
{
	noc_inline_dw_write(neighbour(TILE_SOFT_RESET), TILE_RESET_ALL); /* blamed */
	noc_async_write_barrier();
}
