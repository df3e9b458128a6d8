// SPDX-License-Identifier: MIT
/*
 * The left column of workers multicasts A along the rows, and each worker stores its part of C.
 * Both belong on NoC 1, which goes along columns first: on NoC 0, all of A would come down one
 * column of links, and all of C down DRAM's two.
 */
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
			u32 row = units.row * UNIT + i / UNIT, column = column_of(unit) + i % UNIT;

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
	u32 y = get_relative_logical_y();
	struct operand a = {
		.tiles = TensorAccessor((u32)args->accessors[MATRIX_A]),
		.cb = CB_A,
		.lines = args->m,
		.line_stride = args->k,
		.k_stride = 1,
	};
	struct units previous = { 0 };

	operand_place(&a, 0, y, tt_env->tiles.width, 1);
	for (u32 strip = 0; strip < args->unit_columns; strip += args->strip) {
		for (u32 row = 0; row < args->unit_rows; row++) {
			struct units next = {
				.row = y * args->unit_rows + row,
				.column = strip,
				.count = min(args->strip, args->unit_columns - strip),
			};

			/* Results are stored one step late, so that compute never waits for A. */
			share_unit(args, &a, next.row * UNIT, UNKNOWN_LINE);
			write_units(args, &c, previous);
			previous = next;
		}
	}
	write_units(args, &c, previous);
	noc_async_full_barrier();
}
