// SPDX-License-Identifier: MIT
#include "common.h"

void kernel_main(void)
{
	struct TensorAccessor c = TensorAccessor((u32)common_args()->accessors[MATRIX_C]);
	struct tt_range run = own_run(common_args());

	DeviceZoneScopedN("write");
	for (u32 tile = run.first; tile < run.first + run.count; tile++) {
		cb_wait_front(CB_C, 1);
		noc_async_write_tile(tile, &c, get_read_ptr(CB_C));
		noc_async_writes_flushed();
		cb_pop_front(CB_C, 1);
	}
	noc_async_write_barrier();
}
