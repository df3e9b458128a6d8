// SPDX-License-Identifier: MIT
#include <tt/kernel.h>

void kernel_main(void)
{
	struct tt_range mine = get_tile_share(get_common_arg_val(0), get_common_arg_val(1));
	struct TensorAccessor y = TensorAccessor(get_common_arg_addr(2));

	for (uint32_t i = 0; i < mine.count; i++) {
		cb_wait_front(16, 1);
		noc_async_write_tile(mine.first + i, &y, get_read_ptr(16));
		noc_async_write_barrier();
		cb_pop_front(16, 1);
	}
}
