// SPDX-License-Identifier: MIT
#include "common.h"

void kernel_main(void)
{
	struct TensorAccessor c = TensorAccessor((u32)common_args()->accessors[MATRIX_C]);
	u32 first = get_arg_val(ARG_FIRST), end = first + get_arg_val(ARG_COUNT);

	DeviceZoneScopedN("write");
	for (u32 tile = first; tile < end; tile++) {
		cb_wait_front(CB_C, 1);
		noc_async_write_tile(tile, &c, get_read_ptr(CB_C));
		noc_async_writes_flushed();
		cb_pop_front(CB_C, 1);
	}
	noc_async_write_barrier();
}
