/* SPDX-License-Identifier: MIT */
/* Operations that only move values: copy, transpose, tilize and untilize. */
#ifndef TT_COMPUTE_MOVE_H
#define TT_COMPUTE_MOVE_H

#include <tt/compute/vector.h>

/* Whether a buffer's values are too wide for SrcA, and Dst can take them whole. */
TT_INLINE bool tt_bypasses_src(uint32_t cb)
{
	return TT_FP32_DEST && tt_wire_format(get_dataformat(cb)) == TENSIX_FP32;
}

/* Where a row lies once the upper right and lower left faces have changed places. */
TT_INLINE uint32_t tt_mirrored_row(uint32_t row)
{
	uint32_t face = row / TT_FACE_ROWS;

	return face == 1 || face == 2 ? row ^ 3 * TT_FACE_ROWS : row;
}

TT_INLINE void tt_math_copy_src_a(uint32_t idst, bool mirror)
{
	tt_math_plain_mode();
	tt_math_select(idst);
	tt_math_keep_bits(true);
#pragma GCC unroll 8
	for (uint32_t row = 0; row < TT_TILE_ROWS; row += 8)
		tensix_push(TENSIX_MOVA2D_8(row, mirror ? tt_mirrored_row(row) : row, TT_MOD_HOLD));
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A));
	tt_math_keep_bits(false);
}

TT_INLINE void tt_math_load(uint32_t cb, uint32_t idst)
{
	if (!tt_bypasses_src(cb)) {
		tt_math_copy_src_a(idst, false);
		return;
	}
	tt_math_claim(idst, 1);
	tt_finish(TENSIX_WAIT_FPU | TENSIX_WAIT_SFPU);
	tensix_push(TENSIX_SEMPOST(TT_SEM_LENT));
	tt_take(TT_SEM_RETURNED);
}

TT_INLINE void tt_unpack_load(uint32_t cb, uint32_t address, uint32_t how, uint32_t idst)
{
	bool bypass = tt_bypasses_src(cb);
	uint32_t last_flags = bypass ? 0 : TENSIX_UNPACR_GIVE;

	tt_unpack_prepare(TENSIX_SRCA, get_dataformat(cb), how | (bypass ? TT_UNPACK_TO_DST : 0));
	if (bypass)
		tt_set_config(TENSIX_CFG_UNPACK_A_TARGET,
			      TENSIX_UNPACK_TARGET_ROW(tt_compute.half + idst * TT_TILE_ROWS));
	tt_unpack_from(TENSIX_SRCA, address);
	if (bypass) {
		tt_take(TT_SEM_LENT);
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_SRCA_SET, 0));
	}
	tt_unpack_arranged(get_dataformat(cb), address, how, last_flags);
	if (bypass) {
		tt_finish(TENSIX_WAIT_UNPACK_A);
		tensix_push(TENSIX_SEMPOST(TT_SEM_RETURNED));
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_SRCA_SET, TENSIX_SRCA_SET_FROM_ADDRESS));
	}
}

/* A macro, so that only the unpack core evaluates @address. */
#define tt_load_tile(cb, address, how, idst)			\
	do {							\
		TT_OPERATION(!TT_IS_PACK);			\
								\
		if (TT_IS_UNPACK)				\
			tt_unpack_load(cb, address, how, idst);	\
		if (TT_IS_MATH)					\
			tt_math_load(cb, idst);			\
	} while (0)

/**
 * copy_tile() - Copy a tile to Dst; with TT_FP32_DEST, an fp32 or int32 keeps every bit
 * @cb: the circular buffer
 * @tile: pages past its front
 * @idst: where it goes
 */
TT_INLINE void copy_tile(uint32_t cb, uint32_t tile, uint32_t idst)
{
	tt_load_tile(cb, get_read_page_ptr(cb, tile), 0, idst);
}

/* For a vector of each face: move the low halves up, and mirror the faces. */
TT_INLINE void tt_transpose_raise_low_halves(struct tt_sfpu *s)
{
#pragma GCC unroll 4
	for (uint32_t face = 0; face < 4; face++) {
		tt_sfpu_put(s, SFPLOAD(face, SFP_AS_BITS, face * TT_FACE_ROWS, TT_MOD_HOLD));
		tt_sfpu_emit(s, SFPSHFT_IMM(face, 16));
	}
#pragma GCC unroll 4
	for (uint32_t face = 0; face < 4; face++)
		tt_sfpu_put(s, SFPSTORE(face, SFP_AS_BITS, tt_mirrored_row(face * TT_FACE_ROWS),
					face == 3 ? TT_MOD_NEXT_VECTOR : TT_MOD_HOLD));
}

/* Put the high bits from SrcA above the low halves in eight rows of Dst. */
TT_INLINE void tt_transpose_merge(uint32_t row)
{
#pragma GCC unroll 4
	for (uint32_t i = 0; i < 4; i++) {
		tensix_push(SFPLOAD(i, SFP_AS_BITS, row + 2 * i, TT_MOD_HOLD));
		tensix_push(SFPSHFT_IMM(i, -16));
	}
	tt_fpu_after_sfpu();
	tensix_push(TENSIX_MOVA2D_8(row, tt_mirrored_row(row), TT_MOD_HOLD));
	tt_sfpu_after_fpu();
#pragma GCC unroll 4
	for (uint32_t i = 0; i < 4; i++) {
		tensix_push(SFPLOAD(TT_L4, SFP_AS_BITS, row + 2 * i, TT_MOD_HOLD));
		tensix_push(SFPOR(TT_L4, i));
		tensix_push(SFPSTORE(TT_L4, SFP_AS_BITS, row + 2 * i, TT_MOD_HOLD));
	}
}

/*
 * Only Src can transpose, and it holds 19 bits of a value. So a 32-bit tile comes twice: its high
 * bits, transposed, in SrcA, and all of it in Dst, from where its low halves go through SrcB.
 */
TT_OUTLINE void tt_math_transpose_32bit(uint32_t idst)
{
	tt_math_plain_mode();
	tt_math_select(idst);
	for (uint32_t i = 0; i < TT_TILE_VECTORS / 4; i++)
		tt_transpose_raise_low_halves(&(struct tt_sfpu){ 0 });
	tt_finish(TENSIX_WAIT_SFPU | TENSIX_WAIT_SRCB_VALID);
	tensix_push(TENSIX_REWIND(0));
	tt_math_keep_bits(true);
#pragma GCC unroll 4
	for (uint32_t row = 0; row < TT_TILE_ROWS; row += TT_FACE_ROWS)
		tt_math_transpose_face(row);
	tt_sfpu_after_fpu();
	for (uint32_t row = 0; row < TT_TILE_ROWS; row += 8)
		tt_transpose_merge(row);
	tt_fpu_after_sfpu();
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A | TENSIX_RELEASE_B));
	tt_math_keep_bits(false);
}

/**
 * transpose_wh_tile() - Copy a tile to Dst like copy_tile(), with rows for columns
 * @cb: the circular buffer
 * @tile: pages past its front
 * @idst: where it goes
 */
TT_INLINE void transpose_wh_tile(uint32_t cb, uint32_t tile, uint32_t idst)
{
	bool wide = tt_bypasses_src(cb);

	if (wide)
		copy_tile(cb, tile, idst);

	TT_OPERATION(!TT_IS_PACK);

	if (TT_IS_UNPACK) {
		if (wide)
			tt_unpack_give(TENSIX_SRCB);
		tt_unpack_prepare(TENSIX_SRCA, wide ? TENSIX_FP32 : get_dataformat(cb),
				  TENSIX_UNPACK_TRANSPOSE);
		tt_unpack_page(TENSIX_SRCA, cb, tile);
	}
	if (TT_IS_MATH && wide)
		tt_math_transpose_32bit(idst);
	else if (TT_IS_MATH)
		tt_math_copy_src_a(idst, true);
}

/* The bytes of 32 values in a buffer of row-major data that is @tiles wide. */
TT_INLINE uint32_t tt_line_bytes(uint32_t cb, uint32_t tiles)
{
	uint32_t bytes = 32 * tt_value_bytes(get_dataformat(cb));

	ASSERT(get_dataformat(cb) != TENSIX_BFP8);
	ASSERT(tiles <= TENSIX_UNPACK_MAX_PITCH / bytes);
	return bytes;
}

/**
 * tilize_block() - Turn 32 rows of row-major values into tiles
 * @in_cb: holds the rows at its front, in one piece; not bfp8
 * @tiles: the length of a row, in units of 32 values
 * @out_cb: has @tiles pages reserved
 *
 * This acquires and releases Dst itself.
 */
static inline void tilize_block(uint32_t in_cb, uint32_t tiles, uint32_t out_cb)
{
	uint32_t line = tt_line_bytes(in_cb, tiles);

	for (uint32_t tile = 0; tile < tiles; tile++) {
		tile_regs_acquire();
		tt_load_tile(in_cb, get_read_ptr(in_cb) + tile * line,
			     TENSIX_UNPACK_PITCH(tiles * line), 0);
		tile_regs_commit();
		tile_regs_wait();
		if (TT_IS_PACK) {
			TT_OPERATION(true);

			tt_pack_aim(0, out_cb, get_write_page_ptr(out_cb, tile));
			tt_pack_tilized();
		}
		tile_regs_release();
	}
}

/**
 * untilize_block() - Turn a row of tiles into 32 rows of row-major values
 * @in_cb: holds the tiles at its front
 * @tiles: how many
 * @out_cb: has room reserved for the rows, in one piece; not bfp8
 *
 * This acquires and releases Dst itself.
 */
static inline void untilize_block(uint32_t in_cb, uint32_t tiles, uint32_t out_cb)
{
	uint32_t line = tt_line_bytes(out_cb, tiles);

	for (uint32_t tile = 0; tile < tiles; tile++) {
		tile_regs_acquire();
		tt_load_tile(in_cb, get_read_page_ptr(in_cb, tile), TT_UNPACK_FOR_LINES, 0);
		tile_regs_commit();
		tile_regs_wait();
		if (TT_IS_PACK) {
			TT_OPERATION(true);
			uint32_t address = get_write_ptr(out_cb) + tile * line;

			tt_pack_aim(0, out_cb, address);
			tt_pack_lines(get_dataformat(out_cb), address, tiles * line);
		}
		tile_regs_release();
	}
}

#endif
