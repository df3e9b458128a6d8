/* SPDX-License-Identifier: MIT */
/* Matrix products. The FPU computes SrcB x SrcA, so the left operand goes to SrcB. */
#ifndef TT_COMPUTE_MATMUL_H
#define TT_COMPUTE_MATMUL_H

#include <tt/compute/dst.h>

#define TT_MATMUL_PHASE_LENGTH 16

/* Each of the two terms of a result has its own set of address modifiers. */
enum tt_matmul_mod {
	TT_MATMUL_SAME_FACE,
	TT_MATMUL_LOWER_FACE,
	TT_MATMUL_RIGHT_COLUMNS,
	TT_MATMUL_OTHER_TERM,
};

/* Add a column of two faces of SrcB, times one face of SrcA, to a column of faces of Dst. */
TT_INLINE void tt_matmul_face_column(uint32_t row, uint32_t mods, enum tt_matmul_mod next)
{
	tensix_push(TENSIX_MVMUL(row, mods + TT_MATMUL_SAME_FACE));
	tensix_push(TENSIX_MVMUL(row + 8, mods + TT_MATMUL_LOWER_FACE));
	tensix_push(TENSIX_MVMUL(row + 32, mods + TT_MATMUL_SAME_FACE));
	tensix_push(TENSIX_MVMUL(row + 40, mods + next));
}

/*
 * Record one phase. It visits all eight blocks of Dst before it returns to any, which hides the
 * FPU's latency. The unpacker transposes within faces only; their order is made up for here.
 */
TT_OUTLINE void tt_matmul_configure(bool transposed)
{
	int across = transposed ? 32 : 16, down = transposed ? -16 : 16;

#pragma GCC unroll 2
	for (uint32_t mods = 0; mods < TENSIX_ADDR_MODS; mods += TT_ADDR_MODS) {
		tt_write_addr_mod(mods + TT_MATMUL_SAME_FACE, TT_SRC_STEP(0, 8), false);
		tt_write_addr_mod(mods + TT_MATMUL_LOWER_FACE, TT_SRC_STEP(0, 24), false);
		tt_write_addr_mod(mods + TT_MATMUL_RIGHT_COLUMNS, TT_SRC_STEP(across, -40), false);
	}
	tt_write_addr_mod(TT_MATMUL_OTHER_TERM, TT_SRC_STEP(down, -24), true);
	tt_write_addr_mod(TT_ADDR_MODS + TT_MATMUL_OTHER_TERM,
			  (struct tt_addr_mod){ .phase = 1, .rewind_src = true }, true);
	tt_replay_record(0, TT_MATMUL_PHASE_LENGTH, false);
#pragma GCC unroll 2
	for (uint32_t mods = 0; mods < TENSIX_ADDR_MODS; mods += TT_ADDR_MODS) {
		tt_matmul_face_column(0, mods, TT_MATMUL_RIGHT_COLUMNS);
		tt_matmul_face_column(TT_FACE_ROWS, mods, TT_MATMUL_OTHER_TERM);
	}
	tt_math_enter_mode(TT_MODE_MATMUL + transposed);
}

/*
 * One operand's tile stays in its bank while the other's tiles pass by. The longer side of the
 * block is the one that passes, which leaves the unpackers the least to do.
 */
TT_INLINE void tt_matmul_unpack(uint32_t cb0, uint32_t cb1, uint32_t tile0, uint32_t tile1,
				bool transpose, uint32_t cols, uint32_t rows, uint32_t inner)
{
	tt_unpack_prepare(TENSIX_SRCB, get_dataformat(cb0), 0);
	tt_unpack_prepare(TENSIX_SRCA, get_dataformat(cb1),
			  transpose ? TENSIX_UNPACK_TRANSPOSE : 0);
	if (cols >= rows) {
		for (uint32_t row = 0; row < rows; row++) {
			tt_unpack_page(TENSIX_SRCB, cb0, tile0 + row * inner);
			for (uint32_t col = 0; col < cols; col++)
				tt_unpack_page(TENSIX_SRCA, cb1, tile1 + col);
		}
	} else {
		for (uint32_t col = 0; col < cols; col++) {
			tt_unpack_page(TENSIX_SRCA, cb1, tile1 + col);
			for (uint32_t row = 0; row < rows; row++)
				tt_unpack_page(TENSIX_SRCB, cb0, tile0 + row * inner);
		}
	}
}

TT_INLINE void tt_matmul_product(uint32_t dst_row, uint32_t release)
{
	tt_math_set_offset(dst_row);
#pragma GCC unroll 4
	for (int phase = 0; phase < TT_SUM_FIDELITY; phase++)
		tt_replay(0, TT_MATMUL_PHASE_LENGTH);
	tensix_push(TENSIX_REWIND(release));
}

TT_INLINE void tt_matmul_math(uint32_t idst, bool transpose, uint32_t cols, uint32_t rows)
{
	bool by_rows = cols >= rows;
	uint32_t held = by_rows ? rows : cols, passing = by_rows ? cols : rows;
	uint32_t held_step = (by_rows ? cols : 1) * TT_TILE_ROWS;
	uint32_t passing_step = (by_rows ? 1 : cols) * TT_TILE_ROWS;
	uint32_t first = tt_compute.half + idst * TT_TILE_ROWS;

	ASSERT(cols >= 1 && cols <= DST_TILES && rows >= 1 && rows <= DST_TILES);
	tt_math_claim(idst, cols * rows);
	if (!tt_math_in_mode(TT_MODE_MATMUL + transpose))
		tt_matmul_configure(transpose);
	for (uint32_t i = 0; i < held; i++, first += held_step) {
		uint32_t row = first;

		for (uint32_t j = 1; j < passing; j++, row += passing_step)
			tt_matmul_product(row, by_rows ? TENSIX_RELEASE_A : TENSIX_RELEASE_B);
		tt_matmul_product(row, TENSIX_RELEASE_A | TENSIX_RELEASE_B);
	}
}

/**
 * matmul_block() - Add the product of a column of tiles and a row of tiles to a block in Dst
 * @cb0: the left operand's circular buffer
 * @cb1: the right operand's
 * @tile0: the column's first tile, in pages past the front
 * @tile1: the row's first tile; the others follow it
 * @idst: the block's first tile; it lies there row by row
 * @transpose: whether to transpose each tile of the right operand
 * @cols: the block's width in tiles
 * @rows: its height
 * @inner: the pages from one tile of the column to the next
 *
 * Call it once for each step along the inner dimension.
 */
TT_INLINE void matmul_block(uint32_t cb0, uint32_t cb1, uint32_t tile0, uint32_t tile1,
			    uint32_t idst, bool transpose, uint32_t cols, uint32_t rows,
			    uint32_t inner)
{
	TT_OPERATION(!TT_IS_PACK);

	if (TT_IS_UNPACK)
		tt_matmul_unpack(cb0, cb1, tile0, tile1, transpose, cols, rows, inner);
	if (TT_IS_MATH)
		tt_matmul_math(idst, transpose, cols, rows);
}

/**
 * matmul_tiles() - Add the product of two tiles to a tile of Dst
 * @cb0: the left operand's circular buffer
 * @cb1: the right operand's; it is transposed if the last mm_init() said so
 * @tile0: pages past the front of @cb0
 * @tile1: pages past the front of @cb1
 * @idst: the sum
 */
TT_INLINE void matmul_tiles(uint32_t cb0, uint32_t cb1, uint32_t tile0, uint32_t tile1,
			    uint32_t idst)
{
	matmul_block(cb0, cb1, tile0, tile1, idst, tt_compute.matmul_transposed, 1, 1, 1);
}

#endif
