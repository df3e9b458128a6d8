// SPDX-License-Identifier: GPL-2.0
/* Write a value to the start of a buffer. */
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor buffer = TensorAccessor(get_common_arg_addr(1));
	u32 word = get_write_ptr(0);

	*(volatile u32 *)word = get_common_arg_val(0);
	noc_async_write_bytes(0, &buffer, 0, word, sizeof(u32));
	noc_async_write_barrier();
}
