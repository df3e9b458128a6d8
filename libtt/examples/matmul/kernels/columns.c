// SPDX-License-Identifier: MIT
/* The top row of workers multicasts B down the columns. Each worker also stores its part of C. */
#include "share.h"

/* One row of a strip, in units. */
struct units {
	u32 row;
	u32 column;
	u32 count;
};

static void write_units(const struct matmul_args *args, const struct TensorAccessor *c,
			struct units units)
{
	DeviceZoneScopedSumN2("write");

	for (u32 unit = units.column; unit < units.column + units.count; unit++) {
		cb_wait_front(CB_C, UNIT_TILES);
		for (u32 i = 0; i < UNIT_TILES; i++) {
			u32 row = units.row * UNIT + i / UNIT, column = unit * UNIT + i % UNIT;

			if (row < args->m && column < args->n)
				noc_async_write_tile(row * args->n + column, c,
						     get_read_page_ptr(CB_C, i));
		}
		noc_async_writes_flushed();
		cb_pop_front(CB_C, UNIT_TILES);
	}
}

void kernel_main(void)
{
	const struct matmul_args *args = common_args();
	struct TensorAccessor c = TensorAccessor((u32)args->accessors[MATRIX_C]);
	u32 x = get_relative_logical_x();
	struct operand b = {
		.tiles = TensorAccessor((u32)args->accessors[MATRIX_B]),
		.cb = CB_B,
		.lines = args->n,
		.line_stride = 1,
		.k_stride = args->n,
	};
	struct units previous = { 0 };

	operand_place(&b, x, 0, 1, tt_env->tiles.height);
	for (u32 strip = 0; strip < args->unit_columns; strip += args->strip) {
		for (u32 row = 0; row < args->unit_rows; row++) {
			struct units next = {
				.row = get_relative_logical_y() * args->unit_rows + row,
				.column = x * args->unit_columns + strip,
				.count = min(args->strip, args->unit_columns - strip),
			};

			/* Results are stored one step late, so that compute never waits for B. */
			for (u32 i = 0; i < next.count && (!row || !args->keep); i++)
				share_unit(args, &b, (next.column + i) * UNIT);
			write_units(args, &c, previous);
			previous = next;
		}
	}
	write_units(args, &c, previous);
	noc_async_full_barrier();
}
