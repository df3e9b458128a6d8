// SPDX-License-Identifier: GPL-2.0
/* Ends only if the same kernel runs at the same time on the tile that the arguments name. */
#include <tt/kernel.h>

#include "results.h"

void kernel_main(void)
{
	uint32_t x = get_common_arg_val(0), y = get_common_arg_val(1);
	uint32_t semaphore = get_semaphore(0);

	noc_semaphore_inc(get_worker_noc_addr(x, y, semaphore), 1);
	noc_semaphore_wait(semaphore, 1);
	my_result()->runs++;
}
