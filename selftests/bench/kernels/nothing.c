// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

void kernel_main(void)
{
}
