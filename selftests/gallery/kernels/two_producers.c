// SPDX-License-Identifier: GPL-2.0
/* BRISC and NCRISC both run this, and push to one circular buffer. */
#include "scene.h"

void kernel_main(void)
{
	noc_semaphore_wait(get_semaphore(0), TT_CORE);
	cb_reserve_back(1, 1);
	cb_push_back(1, 1); /* blamed */
	noc_semaphore_set(get_semaphore(0), 1);
}
