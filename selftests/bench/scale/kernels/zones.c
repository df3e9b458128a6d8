// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

static void step(void)
{
	DeviceZoneScopedN("step");
}

void kernel_main(void)
{
	for (u32 left = get_common_arg_val(0); left; left--)
		step();
}
