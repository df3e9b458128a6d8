// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "tally.h"

void kernel_main(void)
{
	volatile u32 *tally = (void *)get_common_arg_val(0);

	*tally = tally_step(*tally, get_common_arg_val(1), *(volatile u32 *)get_semaphore(0));
}
