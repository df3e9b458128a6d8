// SPDX-License-Identifier: GPL-2.0
/* The program has one semaphore. */
#include "scene.h"

void kernel_main(void)
{
	noc_semaphore_wait(get_semaphore(1), 0); /* blamed */
}
