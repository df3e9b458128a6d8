/* SPDX-License-Identifier: MIT */
/*
 * Element-wise sums, differences and products on the matrix unit. Unpacking takes longer than the
 * eight instructions of a phase, so these are pushed directly: with no MOP to set up, a kernel can
 * change operation at every tile for free.
 */
#ifndef TT_COMPUTE_ELTWISE_H
#define TT_COMPUTE_ELTWISE_H

#include <tt/compute/dst.h>

enum tt_eltwise_op { ELWADD, ELWSUB, ELWMUL };

/* Which part of the second operand stands for all of it: column 0, row 0 or element 0. */
enum tt_bcast { BCAST_NONE, BCAST_COL, BCAST_ROW, BCAST_SCALAR };

/* Whether the tile in Dst is the first or the second operand. */
enum tt_dest_reuse { DEST_TO_SRCA, DEST_TO_SRCB };

/* Where the next eight rows lie. Four times the first changes nothing, so moves name that. */
enum tt_eltwise_mod {
	TT_ELTWISE_NEXT_PHASE,
	TT_ELTWISE_SAME_FACE,
	TT_ELTWISE_RIGHT_FACE,
	TT_ELTWISE_LOWER_FACE,
};

TT_INLINE void tt_eltwise_mode(enum tt_bcast bcast)
{
	static const struct {
		int same, right, lower;
	} src_b[] = {
		[BCAST_NONE] = { 8, 8, 8 },
		[BCAST_COL] = { 8, -8, 24 },
		[BCAST_ROW] = { 0, 16, -16 },
		[BCAST_SCALAR] = { 0, 0, 0 },
	};

	if (tt_math_in_mode(TT_MODE_ELTWISE + bcast))
		return;
	tt_set_addr_mod(TT_ELTWISE_NEXT_PHASE,
			(struct tt_addr_mod){ .phase = 1, .rewind_src = true });
	tt_set_addr_mod(TT_ELTWISE_SAME_FACE, TT_SRC_STEP(8, src_b[bcast].same));
	tt_set_addr_mod(TT_ELTWISE_RIGHT_FACE, TT_SRC_STEP(8, src_b[bcast].right));
	tt_set_addr_mod(TT_ELTWISE_LOWER_FACE, TT_SRC_STEP(8, src_b[bcast].lower));
	tt_math_enter_mode(TT_MODE_ELTWISE + bcast);
}

/* Unpack the second operand as far as the last value that a broadcast reads. */
TT_INLINE void tt_eltwise_unpack_second(enum tt_bcast bcast, uint32_t cb, uint32_t tile)
{
	uint32_t rows = bcast == BCAST_COL ? 3 * TT_FACE_ROWS :
			bcast == BCAST_ROW ? TT_FACE_ROWS + 1 : 1;

	if (bcast == BCAST_NONE) {
		tt_unpack_tile(TENSIX_SRCB, cb, tile);
		return;
	}
	tt_unpack_prepare(TENSIX_SRCB, get_dataformat(cb), 0);
	tt_unpack_head(TENSIX_SRCB, get_read_page_ptr(cb, tile), 16 * rows);
}

/* Combine the two banks into the selected tile, and release them. */
TT_INLINE void tt_eltwise_run(enum tt_eltwise_op op, enum tt_bcast bcast, uint32_t idst,
			      bool written)
{
	uint32_t insn = op == ELWADD ? TENSIX_ELWADD(0, 0) :
			op == ELWSUB ? TENSIX_ELWSUB(0, 0) : TENSIX_ELWMUL(0, 0);
	int phases = op == ELWMUL ? TT_MATH_FIDELITY : 1;

	if (bcast == BCAST_COL || bcast == BCAST_SCALAR)
		insn |= TENSIX_BCAST_COLUMN;
	if (bcast == BCAST_ROW || bcast == BCAST_SCALAR)
		insn |= TENSIX_BCAST_ROW;

	/* A product is added to what is there. */
	if (op == ELWMUL && written)
		tt_math_clear_tile(idst, TT_ELTWISE_NEXT_PHASE);

#pragma GCC unroll 4
	for (int phase = 0; phase < phases; phase++) {
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_SAME_FACE) | 0);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_RIGHT_FACE) | 8);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_SAME_FACE) | 16);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_LOWER_FACE) | 24);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_SAME_FACE) | 32);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_RIGHT_FACE) | 40);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_SAME_FACE) | 48);
		tensix_push(insn | TENSIX_FPU_MOD(TT_ELTWISE_NEXT_PHASE) | 56);
	}
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A | TENSIX_RELEASE_B));
}

/**
 * binary_tiles() - Set a tile of Dst to a + b, a - b or a * b
 * @op: which
 * @bcast: what part of b to use
 * @cb_a: a's circular buffer
 * @cb_b: b's
 * @tile_a: pages past the front of @cb_a
 * @tile_b: pages past the front of @cb_b
 * @idst: where the result goes
 */
TT_INLINE void binary_tiles(enum tt_eltwise_op op, enum tt_bcast bcast, uint32_t cb_a,
			    uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t idst)
{
	TT_OPERATION(!TT_IS_PACK);

	if (TT_IS_UNPACK) {
		tt_unpack_tile(TENSIX_SRCA, cb_a, tile_a);
		tt_eltwise_unpack_second(bcast, cb_b, tile_b);
	}
	if (TT_IS_MATH) {
		tt_eltwise_mode(bcast);
		tt_eltwise_run(op, bcast, idst, tt_math_select(idst));
	}
}

/* Each takes (cb_a, cb_b, tile_a, tile_b, idst); the _bcast forms take a broadcast first. */
#define add_tiles_bcast(...)		binary_tiles(ELWADD, __VA_ARGS__)
#define sub_tiles_bcast(...)		binary_tiles(ELWSUB, __VA_ARGS__)
#define mul_tiles_bcast(...)		binary_tiles(ELWMUL, __VA_ARGS__)
#define add_tiles(...)			add_tiles_bcast(BCAST_NONE, __VA_ARGS__)
#define sub_tiles(...)			sub_tiles_bcast(BCAST_NONE, __VA_ARGS__)
#define mul_tiles(...)			mul_tiles_bcast(BCAST_NONE, __VA_ARGS__)
#define add_tiles_bcast_cols(...)	add_tiles_bcast(BCAST_COL, __VA_ARGS__)
#define sub_tiles_bcast_cols(...)	sub_tiles_bcast(BCAST_COL, __VA_ARGS__)
#define mul_tiles_bcast_cols(...)	mul_tiles_bcast(BCAST_COL, __VA_ARGS__)
#define add_tiles_bcast_rows(...)	add_tiles_bcast(BCAST_ROW, __VA_ARGS__)
#define sub_tiles_bcast_rows(...)	sub_tiles_bcast(BCAST_ROW, __VA_ARGS__)
#define mul_tiles_bcast_rows(...)	mul_tiles_bcast(BCAST_ROW, __VA_ARGS__)
#define add_tiles_bcast_scalar(...)	add_tiles_bcast(BCAST_SCALAR, __VA_ARGS__)
#define sub_tiles_bcast_scalar(...)	sub_tiles_bcast(BCAST_SCALAR, __VA_ARGS__)
#define mul_tiles_bcast_scalar(...)	mul_tiles_bcast(BCAST_SCALAR, __VA_ARGS__)

TT_INLINE void tt_eltwise_reuse(enum tt_eltwise_op op, enum tt_dest_reuse reuse,
				enum tt_bcast bcast, uint32_t cb, uint32_t tile, uint32_t idst)
{
	TT_OPERATION(!TT_IS_PACK);
	bool to_a = reuse == DEST_TO_SRCA;

	if (TT_IS_UNPACK) {
		tt_unpack_give(to_a ? TENSIX_SRCA : TENSIX_SRCB);
		if (to_a)
			tt_eltwise_unpack_second(bcast, cb, tile);
		else
			tt_unpack_tile(TENSIX_SRCA, cb, tile);
	}
	if (!TT_IS_MATH)
		return;
	tt_eltwise_mode(bcast);
	tt_math_select(idst);
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_FPU,
				     to_a ? TENSIX_WAIT_SRCA_VALID : TENSIX_WAIT_SRCB_VALID));
#pragma GCC unroll 16
	for (uint32_t row = 0; row < TT_TILE_ROWS; row += 4)
		tensix_push(to_a ? TENSIX_MOVD2A_4(row, row, TT_ELTWISE_NEXT_PHASE) :
				   TENSIX_MOVD2B_4(row, row, TT_ELTWISE_NEXT_PHASE));
	tt_eltwise_run(op, bcast, idst, true);
}

/**
 * binary_dest_reuse_tiles() - Combine a tile of Dst, in place, with one from a circular buffer
 * @op: the operation
 * @reuse: which operand Dst is
 * @cb: the other's circular buffer
 * @tile: pages past its front
 * @idst: the operand and result
 */
TT_INLINE void binary_dest_reuse_tiles(enum tt_eltwise_op op, enum tt_dest_reuse reuse, uint32_t cb,
				       uint32_t tile, uint32_t idst)
{
	tt_eltwise_reuse(op, reuse, BCAST_NONE, cb, tile, idst);
}

/**
 * binary_dest_reuse_tiles_bcast() - The same, with Dst first and the other operand broadcast
 * @op: the operation
 * @bcast: what part of the second operand to use
 * @cb: its circular buffer
 * @tile: pages past its front
 * @idst: the first operand and result
 */
TT_INLINE void binary_dest_reuse_tiles_bcast(enum tt_eltwise_op op, enum tt_bcast bcast,
					     uint32_t cb, uint32_t tile, uint32_t idst)
{
	tt_eltwise_reuse(op, DEST_TO_SRCA, bcast, cb, tile, idst);
}

#endif
