// SPDX-License-Identifier: GPL-2.0
/* The tile's place in the tensor is used as its place in the circular buffer. */
#include "scene.h"

void kernel_main(void)
{
	tile_regs_acquire();
	copy_tile(0, 5 + ZERO, 0); /* blamed */
	tile_regs_commit();
	tile_regs_wait();
	tile_regs_release();
}
