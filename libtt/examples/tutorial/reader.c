// SPDX-License-Identifier: MIT
#include <tt/kernel.h>

void kernel_main(void)
{
	struct tt_range mine = get_tile_share(get_common_arg_val(0), get_common_arg_val(1));
	struct TensorAccessor x = TensorAccessor(get_common_arg_addr(2));

	for (uint32_t i = 0; i < mine.count; i++) {
		cb_reserve_back(0, 1);
		noc_async_read_tile(mine.first + i, &x, get_write_ptr(0));
		noc_async_read_barrier();
		cb_push_back(0, 1);
	}
}
