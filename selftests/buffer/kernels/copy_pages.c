// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor src = TensorAccessor(get_common_arg_addr(0));
	struct TensorAccessor dst = TensorAccessor(get_common_arg_addr(TT_ACCESSOR_WORDS));
	uint32_t pages = get_common_arg_val(2 * TT_ACCESSOR_WORDS);

	for (uint32_t page = 0; page < pages; page++) {
		noc_async_read_page(page, &src, get_write_ptr(0));
		noc_async_read_barrier();
		noc_async_write_page(page, &dst, get_write_ptr(0));
		noc_async_write_barrier();
	}
}
