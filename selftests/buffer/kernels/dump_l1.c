// SPDX-License-Identifier: GPL-2.0
/* Each tile stores its own L1, from a given address, as its page of a buffer. */
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor dst = TensorAccessor(get_common_arg_addr(0));

	noc_async_write_page(get_tile_index(), &dst, get_common_arg_val(TT_ACCESSOR_WORDS));
	noc_async_write_barrier();
}
