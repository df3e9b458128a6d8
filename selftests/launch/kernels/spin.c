// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "results.h"

void kernel_main(void)
{
	while (get_common_arg_val(0))
		invalidate_l1_cache();
	my_result()->runs++;
}
