/* SPDX-License-Identifier: MIT */
/* The pack thread: from Dst to L1. */
#ifndef TT_COMPUTE_PACK_H
#define TT_COMPUTE_PACK_H

#include <tt/compute/expand.h>

enum tt_pack_mod {
	TT_PACK_NEXT_ROWS,
	TT_PACK_REWIND,
	TT_PACK_NEXT_LINE,
	TT_PACK_NEXT_LINE_AND_ROWS,
};

TT_INLINE void tt_pack_set_mod(enum tt_pack_mod mod, uint32_t value)
{
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_PACK(mod), value));
}

static inline void tt_pack_start(void)
{
	tt_pack_set_mod(TT_PACK_NEXT_ROWS, TENSIX_PACK_MOD_ROWS(4));
	tt_pack_set_mod(TT_PACK_REWIND, TENSIX_PACK_MOD_REWIND);
	tt_pack_set_mod(TT_PACK_NEXT_LINE, TENSIX_PACK_MOD_NEXT_LINE);
	tt_pack_set_mod(TT_PACK_NEXT_LINE_AND_ROWS,
			TENSIX_PACK_MOD_NEXT_LINE | TENSIX_PACK_MOD_ROWS(4));
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_PACK, 16));
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_PACK));
	tensix_push(TENSIX_ADC_CLEAR_ZW(TENSIX_ADC_PACK));
	tt_set_config(TENSIX_CFG_PACK_READ, TT_FP32_DEST ? TENSIX_PACK_READ_32BIT : 0);
	tt_set_config(TENSIX_CFG_PACK_EDGE, TENSIX_PACK_EDGE_KEEP_ALL);
	tt_set_config(TENSIX_CFG_PACK_COUNTERS, TENSIX_PACK_FACE_ROWS(TT_FACE_ROWS));
	tt_set_config(TENSIX_CFG_PACK_SECTIONS, TENSIX_PACK_EXPONENT_BYTES(TT_TILE_ROWS));
	tt_set_config(TENSIX_CFG_PACK_OUT_XY, 0);
	/* The register still holds zero. */
	tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_OUT_ZW, TT_GPR));
	tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_OUT_BASE, TT_GPR));
	tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_ROW_MASKS, TT_GPR));
	tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_FILTERS, TT_GPR));
	tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_DST_OFFSET, TT_GPR));
}

/* Offsets a format code, so that no set-up is zero. */
#define TT_PACK_SETUP(format) ((format) + 1)

TT_OUTLINE void tt_pack_configure(uint32_t format)
{
	uint32_t out = tt_wire_format(format);
	/* The packer converts twice. Only the first step can round to bf16; the second cuts. */
	uint32_t between = TT_FP32_DEST && out != TENSIX_BF16 ? TENSIX_FP32 : TENSIX_BF16;
	uint32_t row_bytes = 16 * tt_value_bytes(between);

	ASSERT(tt_format_is_supported(format));
	if (!tt_compute.setup[0])
		tt_mop_set_loops(&(const struct tt_mop_loops){
			.outer = 1,
			.inner = TT_TILE_ROWS / 4,
			.start = TENSIX_NOP,
			.end0 = TENSIX_NOP,
			.end1 = TENSIX_NOP,
			.loop0 = TENSIX_PACR(TT_PACK_NEXT_ROWS, TENSIX_PACR_ALL_ROWS),
			.loop1 = TENSIX_NOP,
			.last0 = TENSIX_PACR(TT_PACK_REWIND,
					     TENSIX_PACR_ALL_ROWS | TENSIX_PACR_LAST),
			.last1 = TENSIX_NOP,
		});
	tt_finish(TENSIX_WAIT_PACK);
	tensix_push(TENSIX_RMWCIB(TENSIX_CFG_ALU, 3, TENSIX_ALU_PACK(0xfu),
				  TENSIX_ALU_PACK(between)));
	tt_set_config(TENSIX_CFG_PACK_FORMATS, TENSIX_PACK_FORMATS(between, out));
	tt_set_config(TENSIX_CFG_PACK_IN_XY, row_bytes << 16);
	tt_set_config(TENSIX_CFG_PACK_IN_ZW, TT_TILE_ROWS * row_bytes << 16);
	tt_compute.setup[0] = TT_PACK_SETUP(format);
}

TT_INLINE void tt_pack_prepare(uint32_t format)
{
	if (tt_unlikely(tt_compute.setup[0] != TT_PACK_SETUP(format)))
		tt_pack_configure(format);
}

/* Aim the packer at a tile of Dst and an address in a circular buffer. */
TT_INLINE void tt_pack_aim(uint32_t idst, uint32_t cb, uint32_t address)
{
	ASSERT(idst < DST_TILES);
	tt_pack_prepare(get_dataformat(cb));
	/* Only a tile's first PACR reads the address, so the previous tile may be in flight. */
	tensix_push(TENSIX_SETADC(TENSIX_ADC_PACK, TENSIX_ADC_IN_W,
				  tt_compute.half / TT_TILE_ROWS + idst));
	tt_set_l1_address(TENSIX_CFG_PACK_ADDRESS, address);
}

/* Write faces from a tile that Dst holds in row-major order, each line in two rows. */
static inline void tt_pack_faces_from_lines(void)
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

/* Write lines that lie @pitch bytes apart, from a tile in the order of tt_unpack_line_pairs(). */
static inline void tt_pack_lines(uint32_t pitch)
{
	tt_set_config(TENSIX_CFG_PACK_OUT_XY, pitch << 16);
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

#endif
