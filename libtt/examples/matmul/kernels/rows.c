// SPDX-License-Identifier: MIT
/* The left column of workers multicasts A along the rows. */
#include "share.h"

void kernel_main(void)
{
	const struct matmul_args *args = common_args();
	u32 y = get_relative_logical_y();
	struct operand a = {
		.tiles = TensorAccessor((u32)args->accessors[MATRIX_A]),
		.cb = CB_A,
		.lines = args->m,
		.line_stride = args->k,
		.k_stride = 1,
	};

	operand_place(&a, 0, y, tt_env->tiles.width, 1);
	for (u32 strip = 0; strip < args->unit_columns; strip += args->strip)
		for (u32 row = 0; row < args->unit_rows; row++)
			share_unit(args, &a, (y * args->unit_rows + row) * UNIT);
	noc_async_full_barrier();
}
