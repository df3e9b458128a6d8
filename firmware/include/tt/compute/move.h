/* SPDX-License-Identifier: MIT */
/* Operations that only move values: copy, transpose, tilize and untilize. */
#ifndef TT_COMPUTE_MOVE_H
#define TT_COMPUTE_MOVE_H

#include <tt/compute/dst.h>

/* Whether a buffer's values are too wide for SrcA, and Dst can take them whole. */
TT_INLINE bool tt_bypasses_src(uint32_t cb)
{
	return TT_FP32_DEST && tt_wire_format(get_dataformat(cb)) == TENSIX_FP32;
}

TT_INLINE void tt_math_copy_src_a(uint32_t idst, bool swap_faces)
{
	tt_math_plain_mode();
	tt_math_select(idst);
#pragma GCC unroll 8
	for (uint32_t row = 0; row < TT_TILE_ROWS; row += 8) {
		uint32_t face = row / TT_FACE_ROWS;
		bool swapped = swap_faces && (face == 1 || face == 2);

		tensix_push(TENSIX_MOVA2D_8(row, swapped ? row ^ 48 : row, TT_MOD_HOLD));
	}
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A));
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
	if (how & TT_UNPACK_BY_ROW)
		tt_unpack_line_pairs(last_flags);
	else
		tensix_push(TENSIX_UNPACR(TENSIX_SRCA, last_flags));
	if (bypass) {
		tt_finish(TENSIX_WAIT_UNPACK_A);
		tensix_push(TENSIX_SEMPOST(TT_SEM_RETURNED));
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_SRCA_SET, TENSIX_SRCA_SET_FROM_ADDRESS));
	}
}

/**
 * copy_tile() - Copy a tile to Dst; with TT_FP32_DEST, an fp32 or int32 keeps every bit
 * @cb: the circular buffer
 * @tile: pages past its front
 * @idst: where it goes
 */
TT_INLINE void copy_tile(uint32_t cb, uint32_t tile, uint32_t idst)
{
	if (TT_IS_UNPACK)
		tt_unpack_load(cb, get_read_page_ptr(cb, tile), 0, idst);
	if (TT_IS_MATH)
		tt_math_load(cb, idst);
}

/**
 * transpose_wh_tile() - Copy a tile to Dst, with rows for columns
 * @cb: the circular buffer
 * @tile: pages past its front
 * @idst: where it goes
 */
TT_INLINE void transpose_wh_tile(uint32_t cb, uint32_t tile, uint32_t idst)
{
	if (TT_IS_UNPACK) {
		tt_unpack_prepare(TENSIX_SRCA, get_dataformat(cb), TENSIX_UNPACK_TRANSPOSE);
		tt_unpack_page(TENSIX_SRCA, cb, tile);
	}
	if (TT_IS_MATH)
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
		if (TT_IS_UNPACK)
			tt_unpack_load(in_cb, get_read_ptr(in_cb) + tile * line,
				       TENSIX_UNPACK_PITCH(tiles * line), 0);
		if (TT_IS_MATH)
			tt_math_load(in_cb, 0);
		tile_regs_commit();
		tile_regs_wait();
		if (TT_IS_PACK) {
			tt_pack_aim(0, out_cb, get_write_page_ptr(out_cb, tile));
			tt_pack_faces_from_lines();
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
		if (TT_IS_UNPACK)
			tt_unpack_load(in_cb, get_read_page_ptr(in_cb, tile), TT_UNPACK_BY_ROW, 0);
		if (TT_IS_MATH)
			tt_math_load(in_cb, 0);
		tile_regs_commit();
		tile_regs_wait();
		if (TT_IS_PACK) {
			tt_pack_aim(0, out_cb, get_write_ptr(out_cb) + tile * line);
			tt_pack_lines(tiles * line);
		}
		tile_regs_release();
	}
}

#endif
