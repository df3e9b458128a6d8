// SPDX-License-Identifier: MIT
/* Feed this tile's run of two buffers to circular buffers 0 and 1. */
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor a = TensorAccessor(get_common_arg_addr(0));
	struct TensorAccessor b = TensorAccessor(get_common_arg_addr(TT_ACCESSOR_WORDS));
	uint32_t first = get_arg_val(0), count = get_arg_val(1);

	for (uint32_t i = first; i < first + count; i++) {
		cb_reserve_back(0, 1);
		cb_reserve_back(1, 1);
		noc_async_read_tile(i, &a, get_write_ptr(0));
		noc_async_read_tile(i, &b, get_write_ptr(1));
		noc_async_read_barrier();
		cb_push_back(0, 1);
		cb_push_back(1, 1);
	}
}
