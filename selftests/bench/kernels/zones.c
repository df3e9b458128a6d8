// SPDX-License-Identifier: GPL-2.0
/* Empty zones in a loop, which remains if they are compiled out. */
#include <tt/kernel.h>

void kernel_main(void)
{
	for (u32 left = get_common_arg_val(0); left; left--) {
		DeviceZoneScopedN("zone");

		__asm__ volatile("");
	}
}
