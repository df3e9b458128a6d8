// SPDX-License-Identifier: MIT
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor src = TensorAccessor(get_common_arg_addr(0));
	struct TensorAccessor dst = TensorAccessor(get_common_arg_addr(TT_ACCESSOR_WORDS));
	uint32_t l1 = get_common_arg_val(2 * TT_ACCESSOR_WORDS);
	uint32_t tiles = get_common_arg_val(2 * TT_ACCESSOR_WORDS + 1);

	for (uint32_t i = 0; i < tiles; i++) {
		noc_async_read_tile(i, &src, l1);
		noc_async_read_barrier();
		noc_async_write_tile(i, &dst, l1);
		noc_async_write_barrier();
	}
}
