// SPDX-License-Identifier: MIT
/* For each tile of C in this worker's run, stream its row of A and its column of B. */
#include "common.h"

void kernel_main(void)
{
	const struct matmul_args *args = common_args();
	struct TensorAccessor a = TensorAccessor((u32)args->accessors[MATRIX_A]);
	struct TensorAccessor b = TensorAccessor((u32)args->accessors[MATRIX_B]);
	struct tt_range run = own_run(args);

	DeviceZoneScopedN("read");
	for (u32 tile = run.first; tile < run.first + run.count; tile++) {
		u32 row = tile / args->n, column = tile % args->n;

		for (u32 k = 0; k < args->k; k++) {
			cb_reserve_back(CB_A, 1);
			cb_reserve_back(CB_B, 1);
			noc_async_read_tile(row * args->k + k, &a, get_write_ptr(CB_A));
			noc_async_read_tile(k * args->n + column, &b, get_write_ptr(CB_B));
			noc_async_read_barrier();
			cb_push_back(CB_A, 1);
			cb_push_back(CB_B, 1);
		}
	}
}
