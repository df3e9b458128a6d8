// SPDX-License-Identifier: MIT
/* Store this tile's run of results from circular buffer 16. */
#include <tt/kernel.h>

void kernel_main(void)
{
	struct TensorAccessor out = TensorAccessor(get_common_arg_addr(0));
	uint32_t first = get_arg_val(0), count = get_arg_val(1);

	for (uint32_t i = first; i < first + count; i++) {
		cb_wait_front(16, 1);
		noc_async_write_tile(i, &out, get_read_ptr(16));
		noc_async_writes_flushed();
		cb_pop_front(16, 1);
	}
	noc_async_write_barrier();
}
