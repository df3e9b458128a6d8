/* SPDX-License-Identifier: MIT */
/*
 * Sums and maxima. The FPU reduces the columns of a face to a row. Other shapes pass through the
 * result tile's right-hand faces, which are zero again afterwards, so the packer needs no mask.
 */
#ifndef TT_COMPUTE_REDUCE_H
#define TT_COMPUTE_REDUCE_H

#include <tt/compute/arithmetic.h>

enum tt_pool { POOL_SUM, POOL_MAX };

/* Each row to column 0, each column to row 0, or everything to element 0. */
enum tt_reduce_dim { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };

/* On to the next face of SrcA, or to the next eight rows of SrcB. */
enum tt_reduce_mod {
	TT_REDUCE_NEXT = TT_MOD_HOLD + 1,
	TT_REDUCE_NEXT_PHASE,
};

#define TT_UPPER_RIGHT_FACE	16
#define TT_LOWER_RIGHT_FACE	48

TT_INLINE void tt_reduce_unpack(enum tt_pool pool, enum tt_reduce_dim dim, uint32_t cb,
				uint32_t scaler_cb, uint32_t tile, uint32_t scaler_tile)
{
	/* The FPU scales what it takes the maximum of, too. */
	static const uint16_t ones[16] __attribute__((aligned(16))) = { [0 ... 15] = 0x3f80 };
	/* Row sums are the tile times a column of scalers; row maxima, those of its transpose. */
	bool as_product = dim == REDUCE_ROW && pool == POOL_SUM;
	uint32_t src = as_product ? TENSIX_SRCB : TENSIX_SRCA;
	uint32_t scaler_src = as_product ? TENSIX_SRCA : TENSIX_SRCB;
	uint32_t format = pool == POOL_SUM ? get_dataformat(scaler_cb) : TENSIX_BF16;
	uint32_t scalers = pool == POOL_SUM ? get_read_page_ptr(scaler_cb, scaler_tile) :
					      (uintptr_t)ones;

	tt_unpack_prepare(src, get_dataformat(cb),
			  dim == REDUCE_ROW && !as_product ? TENSIX_UNPACK_TRANSPOSE : 0);
	tt_unpack_prepare(scaler_src, format, as_product ? TENSIX_UNPACK_TRANSPOSE : 0);
	tt_unpack_page(src, cb, tile);
	tensix_push(TENSIX_UNPACR_ZERO(scaler_src));
	tt_unpack_head(scaler_src, scalers, 16);
}

TT_INLINE void tt_reduce_mode(bool by_rows)
{
	uint32_t mode = by_rows ? TT_MODE_REDUCE_ROWS : TT_MODE_REDUCE_FACES;

	if (tt_math_in_mode(mode))
		return;
	tt_set_addr_mod(TT_MOD_HOLD, (struct tt_addr_mod){ 0 });
	tt_set_addr_mod(TT_REDUCE_NEXT, by_rows ? TT_SRC_STEP(0, 8) : TT_SRC_STEP(16, 0));
	tt_set_addr_mod(TT_REDUCE_NEXT_PHASE,
			(struct tt_addr_mod){ .phase = 1, .rewind_src = true });
	tt_math_enter_mode(mode);
}

/* Start two rows of Dst, which may be the same, from the value that changes no result. */
TT_INLINE void tt_reduce_seed(enum tt_pool pool, uint32_t row0, uint32_t row1)
{
	struct tt_sfpu s = { 0 };

	tt_sfpu_after_fpu();
	tt_sfpu_set(&s, TT_L0, pool == POOL_MAX ? -__builtin_inff() : 0.0f);
	tt_sfpu_store(&s, TT_L0, row0, TT_MOD_HOLD);
	tt_sfpu_store(&s, TT_L0, row0 + 2, TT_MOD_HOLD);
	if (row1 != row0) {
		tt_sfpu_store(&s, TT_L0, row1, TT_MOD_HOLD);
		tt_sfpu_store(&s, TT_L0, row1 + 2, TT_MOD_HOLD);
	}
	tt_fpu_after_sfpu();
}

/* Fold the columns of each face of SrcA into a row of Dst. The three rows below become zero. */
TT_INLINE void tt_reduce_faces(enum tt_pool pool, uint32_t row0, uint32_t row1, uint32_t row2,
			       uint32_t row3)
{
	uint32_t insn = pool == POOL_MAX ? TENSIX_GMPOOL(0, 0) : TENSIX_GAPOOL(0, 0);

	for (int phase = 0; phase < (pool == POOL_MAX ? 1 : TT_SUM_FIDELITY); phase++) {
		tensix_push(insn | TENSIX_POOL_MOD(TT_REDUCE_NEXT) | row0);
		tensix_push(insn | TENSIX_POOL_MOD(TT_REDUCE_NEXT) | row1);
		tensix_push(insn | TENSIX_POOL_MOD(TT_REDUCE_NEXT) | row2);
		tensix_push(insn | TENSIX_POOL_MOD(TT_REDUCE_NEXT_PHASE) | row3);
	}
}

TT_INLINE void tt_reduce_row_sums(void)
{
	for (int phase = 0; phase < TT_SUM_FIDELITY; phase++) {
#pragma GCC unroll 8
		for (uint32_t row = 0; row < TT_TILE_ROWS; row += 8)
			tensix_push(TENSIX_MVMUL(row & ~TT_UPPER_RIGHT_FACE,
						 row == TT_TILE_ROWS - 8 ? TT_REDUCE_NEXT_PHASE :
									   TT_REDUCE_NEXT));
	}
}

/* Fold L1 into L0, which spoils L1. */
TT_INLINE void tt_reduce_combine(struct tt_sfpu *s, enum tt_pool pool)
{
	if (pool == POOL_MAX)
		tt_sfpu_emit(s, SFPSORT(TT_L1, TT_L0));
	else
		tt_sfpu_add(s, TT_L0, TT_L0, TT_L1);
}

/* Turn the row of maxima in a right-hand face into a column, and fold that into the left face. */
TT_INLINE void tt_reduce_row_maxima(uint32_t right, bool written)
{
	struct tt_sfpu s = { 0 };

	tt_math_transpose_face(right);
	tt_sfpu_after_fpu();
#pragma GCC unroll 4
	for (uint32_t row = right; row < right + TT_FACE_ROWS; row += 4) {
		tt_sfpu_load(&s, TT_L0, row);
		tt_sfpu_load(&s, TT_L1, written ? row - TT_FACE_ROWS : row);
		tt_reduce_combine(&s, POOL_MAX);
		tt_sfpu_store(&s, TT_L0, row - TT_FACE_ROWS, TT_MOD_HOLD);
		tt_sfpu_store(&s, SFP_ZERO, row, TT_MOD_HOLD);
	}
	tt_fpu_after_sfpu();
}

/* Fold the first row of the upper right face into element 0. */
TT_INLINE void tt_reduce_across(enum tt_pool pool, bool written)
{
	struct tt_sfpu s = { 0 };

	tt_sfpu_after_fpu();
	tt_sfpu_load(&s, TT_L0, TT_UPPER_RIGHT_FACE);
	tt_sfpu_load(&s, TT_L1, TT_UPPER_RIGHT_FACE + 2);
	tt_reduce_combine(&s, pool);
	tt_sfpu_emit(&s, SFPMOV(TT_L2, TT_L0));
#pragma GCC unroll 7
	for (int lane = 1; lane < 8; lane++) {
		tt_sfpu_emit(&s, SFPROTATE(TT_L2, TT_L2));
		tt_sfpu_emit(&s, SFPMOV(TT_L1, TT_L2));
		tt_reduce_combine(&s, pool);
	}
	tt_sfpu_store(&s, SFP_ZERO, TT_UPPER_RIGHT_FACE, TT_MOD_HOLD);
	tt_sfpu_store(&s, SFP_ZERO, TT_UPPER_RIGHT_FACE + 2, TT_MOD_HOLD);
	if (written) {
		tt_sfpu_load(&s, TT_L1, 0);
		tt_reduce_combine(&s, pool);
	}
	if (pool == POOL_SUM)
		tt_sfpu_settle(&s, TT_L0);
	tt_sfpu_put(&s, SFPSETCC_ZERO(SFP_LANE_TIMES_2));
	tt_sfpu_round(&s, TT_L0);
	tt_sfpu_store(&s, TT_L0, 0, TT_MOD_HOLD);
	tt_sfpu_emit(&s, SFPENCC_ALL);
	tt_fpu_after_sfpu();
}

TT_INLINE void tt_reduce_math(enum tt_pool pool, enum tt_reduce_dim dim, uint32_t idst)
{
	const uint32_t upper = TT_UPPER_RIGHT_FACE, lower = TT_LOWER_RIGHT_FACE;
	bool written = tt_math_select(idst);

	/* The SFPU may come to read the whole tile. */
	if (!written)
		tt_sfpu_fill(SFP_ZERO);
	tt_reduce_mode(dim == REDUCE_ROW && pool == POOL_SUM);
	if (dim == REDUCE_COL) {
		if (pool == POOL_MAX && !written)
			tt_reduce_seed(pool, 0, upper);
		tt_reduce_faces(pool, 0, upper, 0, upper);
	} else if (dim == REDUCE_SCALAR) {
		tt_reduce_seed(pool, upper, upper);
		tt_reduce_faces(pool, upper, upper, upper, upper);
		tt_reduce_across(pool, written);
	} else if (pool == POOL_SUM) {
		tt_reduce_row_sums();
	} else {
		tt_reduce_seed(pool, upper, lower);
		tt_reduce_faces(pool, upper, upper, lower, lower);
		tt_reduce_row_maxima(upper, written);
		tt_reduce_row_maxima(lower, written);
	}
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A | TENSIX_RELEASE_B));
}

/**
 * reduce_tile() - Fold a tile's sums or maxima into a tile of Dst
 * @pool: which
 * @dim: over what
 * @cb: the circular buffer
 * @scaler_cb: holds a tile whose first 16 values all are the factor for a sum; a maximum
 *	ignores it
 * @tile: pages past the front of @cb
 * @scaler_tile: pages past the front of @scaler_cb
 * @idst: the result. If nothing has written it since tile_regs_acquire() it starts afresh, with
 *	zeros around the result.
 */
TT_INLINE void reduce_tile(enum tt_pool pool, enum tt_reduce_dim dim, uint32_t cb,
			   uint32_t scaler_cb, uint32_t tile, uint32_t scaler_tile, uint32_t idst)
{
	TT_OPERATION(!TT_IS_PACK);

	if (TT_IS_UNPACK)
		tt_reduce_unpack(pool, dim, cb, scaler_cb, tile, scaler_tile);
	if (TT_IS_MATH)
		tt_reduce_math(pool, dim, idst);
}

#endif
