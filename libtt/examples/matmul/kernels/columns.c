// SPDX-License-Identifier: MIT
/* The top row of workers multicasts B down the columns. On NoC 0, each is fed by its own column. */
#include "share.h"

void kernel_main(void)
{
	const struct matmul_args *args = common_args();
	struct operand b = {
		.tiles = TensorAccessor((u32)args->accessors[MATRIX_B]),
		.cb = CB_B,
		.lines = args->n,
		.line_stride = 1,
		.k_stride = args->n,
	};

	operand_place(&b, get_relative_logical_x(), 0, 1, tt_env->tiles.height);
	/* If B is not kept, a strip is one unit wide, and comes again for every row. */
	for (u32 unit = 0; unit < args->unit_columns; unit++) {
		for (u32 left = args->keep ? 1 : args->unit_rows; left; left--) {
			u32 next = unit + (left == 1);

			share_unit(args, &b, column_of(unit),
				   next < args->unit_columns ? column_of(next) : UNKNOWN_LINE);
		}
	}
	noc_async_full_barrier();
}
