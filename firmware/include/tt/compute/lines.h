/* SPDX-License-Identifier: MIT */
/*
 * Between tiles and row-major lines of 32 values. Neither unit can do all of the reordering on
 * every chip, so the order in which such a tile lies in Dst depends on the kind of packer.
 *
 * tt_unpack_arranged()		unpack to SrcA or Dst, from the address that is already set
 * TT_UNPACK_FOR_LINES		how to unpack a tile that tt_pack_lines() will write
 * tt_pack_tilized()		write a tile that was unpacked with TENSIX_UNPACK_PITCH()
 * tt_pack_lines()		write lines that lie @pitch bytes apart
 */
#ifndef TT_COMPUTE_LINES_H
#define TT_COMPUTE_LINES_H

#include <tt/compute/pack.h>
#include <tt/compute/unpack.h>

#define TT_PACK_NEXT_LINE		(TT_PACK_REWIND + 1)
#define TT_PACK_NEXT_LINE_AND_ROWS	(TT_PACK_REWIND + 2)

#if TENSIX_PACKERS == 1

/* The unpacker reads a line as two rows, and the packer takes the even or the odd of four rows. */
#define TT_UNPACK_FOR_LINES TT_UNPACK_BY_ROW

TT_INLINE void tt_pack_lines_start(void)
{
	tt_pack_set_mod(TT_PACK_NEXT_LINE, TENSIX_PACK_MOD_NEXT_LINE);
	tt_pack_set_mod(TT_PACK_NEXT_LINE_AND_ROWS,
			TENSIX_PACK_MOD_NEXT_LINE | TENSIX_PACK_MOD_ROWS(4));
}

/* Each four rows get the left halves of two of the tile's lines, and then their right halves. */
static inline void tt_unpack_line_pairs(uint32_t last_flags)
{
	const uint32_t first = TENSIX_UNPACR_STEP_IN_Y | TENSIX_UNPACR_STEP_OUT_Y;
	const uint32_t second = TENSIX_UNPACR_STEP_IN_Y | TENSIX_UNPACR_STEP_OUT_Z;

	for (uint32_t face = 0; face < 4; face++) {
		tensix_push(TENSIX_SETADC(TENSIX_ADC_UNPACK_A, TENSIX_ADC_OUT_Y,
					  face / 2 * 32 + face % 2 * 2));
		tensix_push(TENSIX_SETADC(TENSIX_ADC_UNPACK_A, TENSIX_ADC_OUT_Z, 0));
#pragma GCC unroll 15
		for (int row = 0; row < TT_FACE_ROWS - 1; row++)
			tensix_push(TENSIX_UNPACR(TENSIX_SRCA, row % 2 ? second : first));
		tensix_push(TENSIX_UNPACR(TENSIX_SRCA, second | (face == 3 ? last_flags : 0)));
	}
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_UNPACK_A));
	tensix_push(TENSIX_ADC_CLEAR_ZW(TENSIX_ADC_UNPACK_A));
}

TT_INLINE void tt_unpack_arranged(uint32_t format __attribute__((unused)),
				  uint32_t address __attribute__((unused)), uint32_t how,
				  uint32_t last_flags)
{
	if (how & TT_UNPACK_BY_ROW)
		tt_unpack_line_pairs(last_flags);
	else
		tensix_push(TENSIX_UNPACR(TENSIX_SRCA, last_flags));
}

static inline void tt_pack_tilized(void)
{
#pragma GCC unroll 4
	for (uint32_t face = 0; face < 4; face++) {
		uint32_t side = face % 2 ? TENSIX_PACR_ODD_ROWS : TENSIX_PACR_EVEN_ROWS;

		tensix_push(TENSIX_SETADC(TENSIX_ADC_PACK, TENSIX_ADC_IN_Y, face / 2 * 32));
#pragma GCC unroll 7
		for (int i = 0; i < 7; i++)
			tensix_push(TENSIX_PACR(TT_PACK_NEXT_ROWS, side));
		tensix_push(TENSIX_PACR(TT_PACK_REWIND, side | (face == 3 ? TENSIX_PACR_LAST : 0)));
	}
}

static inline void tt_pack_lines(uint32_t format __attribute__((unused)),
				 uint32_t address __attribute__((unused)), uint32_t pitch)
{
	tt_set_config(TENSIX_CFG_PACK_OUT_XY, TENSIX_STRIDES(0, pitch));
	tensix_push(TENSIX_NOP);
#pragma GCC unroll 4
	for (int pair = 0; pair < 16; pair++) {
		tensix_push(TENSIX_PACR(TT_PACK_NEXT_LINE,
					TENSIX_PACR_EVEN_ROWS | TENSIX_PACR_LAST));
		tensix_push(TENSIX_PACR(TT_PACK_NEXT_LINE_AND_ROWS,
					TENSIX_PACR_ODD_ROWS | TENSIX_PACR_LAST));
	}
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_PACK));
}

#else

/* The unpacker reads half of each line, and a packer takes a face: Dst holds an ordinary tile. */
#define TT_UNPACK_FOR_LINES 0

TT_INLINE void tt_pack_lines_start(void)
{
	tt_pack_set_mod(TT_PACK_NEXT_LINE, TENSIX_PACK_MOD_ROWS(1));
}

TT_INLINE void tt_unpack_arranged(uint32_t format, uint32_t address, uint32_t how,
				  uint32_t last_flags)
{
	uint32_t right = 16 * tt_value_bytes(format);
	uint32_t lower = TT_FACE_ROWS * TENSIX_UNPACK_PITCH_OF(how);

	if (how) {
		tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_UNPACK_A, TT_TILE_VALUES / 4));
#pragma GCC unroll 3
		for (uint32_t face = 1; face < 4; face++) {
			tensix_push(TENSIX_UNPACR(TENSIX_SRCA, 0));
			tensix_push(TENSIX_SETADC(TENSIX_ADC_UNPACK_A, TENSIX_ADC_OUT_Y,
						  face * TT_FACE_ROWS));
			tt_unpack_from(TENSIX_SRCA, address + face % 2 * right + face / 2 * lower);
		}
	}
	tensix_push(TENSIX_UNPACR(TENSIX_SRCA, last_flags));
	if (how) {
		tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_UNPACK_A));
		tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_UNPACK_A, TT_TILE_VALUES));
	}
}

static inline void tt_pack_tilized(void)
{
	tt_mop_run_loops();
}

static inline void tt_pack_lines(uint32_t format, uint32_t address, uint32_t pitch)
{
	const uint32_t half_lines = TENSIX_PACR_ALL_ROWS | TENSIX_PACR_LAST;

	tt_pack_place_faces(16 * tt_value_bytes(format), TT_FACE_ROWS * pitch);
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_PACK, 16));
	for (uint32_t row = 1; row < TT_FACE_ROWS; row++) {
		tensix_push(TENSIX_PACR(TT_PACK_NEXT_LINE, half_lines));
		tt_pack_to(address + row * pitch);
	}
	tensix_push(TENSIX_PACR(TT_PACK_REWIND, half_lines));
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_PACK, TENSIX_PACR_X_COUNT));
	tt_pack_place_tile(format);
}

#endif

#endif
