// SPDX-License-Identifier: GPL-2.0
/* One page is waited for, and two are popped. */
#include "scene.h"

void kernel_main(void)
{
	cb_reserve_back(1, 2);
	cb_push_back(1, 2);
	cb_wait_front(1, 1);
	cb_pop_front(1, 1);
	cb_pop_front(1, 1); /* blamed */
}
