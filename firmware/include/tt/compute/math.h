/* SPDX-License-Identifier: MIT */
/*
 * What the math thread's operations share. Each leaves the row counters and the fidelity phase at
 * zero, and names rows of Dst relative to an offset that selects the tile.
 */
#ifndef TT_COMPUTE_MATH_H
#define TT_COMPUTE_MATH_H

#include <tt/compute/expand.h>

/* Address modifiers. TT_MODE_PLAIN has both, and TT_MODE_REDUCE_FACES the first. */
#define TT_MOD_HOLD		0
#define TT_MOD_NEXT_VECTOR	1

#define TT_SRC_STEP(a, b)	((struct tt_addr_mod){ .src_a = (a), .src_b = (b) })

/* The SFPU's programmable constants. */
#define TT_SFPU_HALF_BF16_ULP	11
#define TT_SFPU_MINUS_ZERO	12
#define TT_SFPU_INFINITY	13
#define TT_SFPU_HALF		14

TT_INLINE void tt_sfpu_set_constant(uint32_t reg, uint32_t mode, uint32_t imm)
{
	tensix_push(SFPLOADI(0, mode, imm));
	tensix_push(SFPCONFIG(reg));
}

/* Make sure that modifier 0 means the first, whatever an earlier kernel left half done. */
TT_INLINE void tt_math_choose_first_mods(void)
{
	if (TENSIX_MODS_IN_SET < TENSIX_ADDR_MODS) {
		tt_write_addr_mod(0, (struct tt_addr_mod){ 0 }, false);
		tt_write_addr_mod(TENSIX_MODS_IN_SET, (struct tt_addr_mod){ 0 }, true);
		tensix_push(TENSIX_ZEROACC_FACE(0, 0));
		return;
	}
#pragma GCC unroll 8
	for (int mod = 0; mod < TENSIX_ADDR_MODS; mod++)
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_BIAS(mod), 0));
}

static inline void tt_math_start(void)
{
	tensix_push_all(TENSIX_MATH_DEFAULTS);
	tt_math_choose_first_mods();
	tt_set_config(TENSIX_CFG_ALU, TENSIX_ALU_SRCA(TT_SRC_FORMAT) |
		      TENSIX_ALU_SRCB(TT_SRC_FORMAT) | (TT_FP32_DEST ? TENSIX_ALU_DST_32BIT : 0));
	tt_clear_config(TENSIX_CFG_MATH_ZEROS);
	tensix_push(TENSIX_RMWCIB(TENSIX_CFG_ZEROS_AND_RELU, 0, 0xff, 0));
	tensix_push(TENSIX_REWIND(0));

	tensix_push(SFPENCC_ALL);
	tensix_push(SFPCONFIG_PLAIN_LANES);
	tensix_push(SFPNOP);
	tt_sfpu_set_constant(TT_SFPU_HALF_BF16_ULP, SFPLOADI_UNSIGNED, 0x8000);
	tt_sfpu_set_constant(TT_SFPU_MINUS_ZERO, SFPLOADI_BF16, 0x8000);
	tt_sfpu_set_constant(TT_SFPU_INFINITY, SFPLOADI_BF16, 0x7f80);
	tt_sfpu_set_constant(TT_SFPU_HALF, SFPLOADI_BF16, 0x3f00);
}

TT_INLINE bool tt_math_in_mode(uint32_t mode)
{
	return tt_compute.setup[0] == mode;
}

/* Call this once the mode's address modifiers are set. */
TT_INLINE void tt_math_enter_mode(uint32_t mode)
{
	tt_compute.setup[0] = mode;
}

TT_INLINE void tt_math_plain_mode(void)
{
	if (tt_math_in_mode(TT_MODE_PLAIN))
		return;
	tt_set_addr_mod(TT_MOD_HOLD, (struct tt_addr_mod){ 0 });
	tt_set_addr_mod(TT_MOD_NEXT_VECTOR, (struct tt_addr_mod){ .dst = 2 });
	tt_math_enter_mode(TT_MODE_PLAIN);
}

/* Moves from Src turn denormals and -0 into 0, unless told otherwise. Arithmetic needs that. */
TT_INLINE void tt_math_keep_bits(bool keep)
{
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_CONFIG | TENSIX_BLOCK_FPU, TENSIX_WAIT_FPU));
	tensix_push(TENSIX_RMWCIB(TENSIX_CFG_ZEROS_AND_RELU, 0, TENSIX_SRC_KEEP_DENORMALS,
				  keep ? TENSIX_SRC_KEEP_DENORMALS : 0));
}

/* Transpose the face at @row of Dst, through a bank of SrcB that the FPU holds. */
TT_INLINE void tt_math_transpose_face(uint32_t row)
{
#pragma GCC unroll 4
	for (uint32_t i = 0; i < TT_FACE_ROWS; i += 4)
		tensix_push(TENSIX_MOVD2B_4(row + i, TT_FACE_ROWS + i, TT_MOD_HOLD));
	tensix_push(TENSIX_TRNSPSRCB);
#pragma GCC unroll 4
	for (uint32_t i = 0; i < TT_FACE_ROWS; i += 4)
		tensix_push(TENSIX_MOVB2D_4(row + i, TT_FACE_ROWS + i, TT_MOD_HOLD));
}

/* Mark the selected tile as empty. This applies address modifier @mod four or eight times. */
TT_INLINE void tt_math_clear_tile(uint32_t idst, uint32_t mod)
{
	uint32_t faces = TT_FP32_DEST && !TENSIX_ZEROACC_32BIT ? 8 : 4;
	uint32_t base = TENSIX_ZEROACC_IN_HALF ? 0 : tt_compute.half / TT_FACE_ROWS;

#pragma GCC unroll 8
	for (uint32_t face = 0; face < faces; face++)
		tensix_push(TENSIX_ZEROACC_FACE(base + idst * faces + face, mod) |
			    (TT_FP32_DEST ? TENSIX_ZEROACC_32BIT : 0));
}

/* Note that tiles are about to hold results. Return whether any did before. */
TT_INLINE bool tt_math_claim(uint32_t idst, uint32_t tiles)
{
	uint32_t before = tt_compute.written, mask;

	ASSERT(idst < DST_TILES && tiles <= DST_TILES - idst);
	mask = ((1u << tiles) - 1) << idst;
	tt_compute.written = before | mask;
	return before & mask;
}

TT_INLINE void tt_math_set_offset(uint32_t row)
{
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_DST_OFFSET, 0) + row);
}

/**
 * tt_math_select() - Make row 0 of instructions mean a tile's first row; for the math thread
 * @idst: the tile
 *
 * Return: whether the tile has been written since tile_regs_acquire().
 */
TT_INLINE bool tt_math_select(uint32_t idst)
{
	tt_math_set_offset(tt_compute.half + idst * TT_TILE_ROWS);
	return tt_math_claim(idst, 1);
}

#endif
