// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "language.h"

void kernel_main(void)
{
	my_result()->value = exercise(get_common_arg_val(0));
	my_result()->history = tt_here();
	my_result()->runs++;
}
