// SPDX-License-Identifier: GPL-2.0
/* cb_reserve_back() is missing. */
#include "scene.h"

void kernel_main(void)
{
	cb_push_back(1, 1); /* blamed */
}
