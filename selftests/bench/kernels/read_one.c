// SPDX-License-Identifier: GPL-2.0
/* Feed this tile's run of one buffer to circular buffer 0. */
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor in = TensorAccessor(get_common_arg_addr(0));
	u32 first = get_arg_val(0), count = get_arg_val(1);

	for (u32 i = first; i < first + count; i++) {
		cb_reserve_back(0, 1);
		noc_async_read_tile(i, &in, get_write_ptr(0));
		noc_async_read_barrier();
		cb_push_back(0, 1);
	}
}
