// SPDX-License-Identifier: GPL-2.0
/* One tile of many fails. */
#include "scene.h"

void kernel_main(void)
{
	for (u32 i = 1; i <= 40; i++)
		WATCHER_RING_BUFFER_PUSH(i);
	ASSERT(get_tile_index() != 6); /* blamed */
}
