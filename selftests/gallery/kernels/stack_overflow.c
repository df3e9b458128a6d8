// SPDX-License-Identifier: GPL-2.0
/* Each frame fits, but the recursion has no end. */
#include "scene.h"

static __attribute__((noinline)) u32 descend(u32 depth) /* blamed */
{
	volatile u32 frame[64];

	frame[0] = depth;
	return depth == ZERO - 1 ? 0 : descend(depth + 1) + frame[0];
}

void kernel_main(void)
{
	descend(0);
}
