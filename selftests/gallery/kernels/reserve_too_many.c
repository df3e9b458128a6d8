// SPDX-License-Identifier: GPL-2.0
/* The circular buffer has two pages. */
#include "scene.h"

void kernel_main(void)
{
	WAYPOINT("CRBW");
	cb_reserve_back(0, 3); /* blamed */
}
