// SPDX-License-Identifier: GPL-2.0
/* There is room for both pages, but only by luck. */
#include "scene.h"

void kernel_main(void)
{
	cb_reserve_back(0, 1);
	cb_push_back(0, 2); /* blamed */
}
