// SPDX-License-Identifier: GPL-2.0
/* cb_wait_front() is missing. */
#include "scene.h"

void kernel_main(void)
{
	cb_pop_front(1, 1); /* blamed */
}
