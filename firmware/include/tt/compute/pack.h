/* SPDX-License-Identifier: MIT */
/* The pack thread: from Dst to L1. */
#ifndef TT_COMPUTE_PACK_H
#define TT_COMPUTE_PACK_H

#include <tt/compute/expand.h>

/* The other two are for lines.h. */
enum tt_pack_mod {
	TT_PACK_NEXT_ROWS,
	TT_PACK_REWIND,
};

/* Give a word of every packer the same value. */
#define tt_set_packers(word, value)						\
	do {									\
		tt_set_config(word(0), value);					\
		_Pragma("GCC unroll 4")						\
		for (uint32_t n_ = 1; n_ < TENSIX_PACKERS; n_++)		\
			tensix_push(TENSIX_WRCFG(word(n_), TT_GPR));		\
	} while (0)

TT_INLINE void tt_pack_set_mod(uint32_t mod, uint32_t value)
{
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_PACK(mod), value));
}

/* Where there are several packers, each takes one face of a tile. */
static inline void tt_pack_start(void)
{
	tt_pack_set_mod(TT_PACK_NEXT_ROWS, TENSIX_PACK_MOD_ROWS(4));
	tt_pack_set_mod(TT_PACK_REWIND, TENSIX_PACK_MOD_REWIND);
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_PACK, TENSIX_PACR_X_COUNT));
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_PACK));
	tensix_push(TENSIX_ADC_CLEAR_ZW(TENSIX_ADC_PACK));
	tt_set_config(TENSIX_CFG_PACK_READ, TT_FP32_DEST ? TENSIX_PACK_READ_32BIT : 0);
	tt_set_config(TENSIX_CFG_PACK_EDGE, TENSIX_PACK_EDGE_KEEP_ALL);
	tt_set_packers(TENSIX_CFG_PACK_COUNTERS, TENSIX_PACK_FACE_ROWS(TT_FACE_ROWS));
	tt_clear_config(TENSIX_CFG_PACK_ZEROS, TENSIX_CFG_PACK_DST_OFFSET(0));
#pragma GCC unroll 4
	for (uint32_t n = 0; n < TENSIX_PACKERS; n++)
		tensix_push(TENSIX_WRCFG(TENSIX_CFG_PACK_FILTERS(n), TT_GPR));
#pragma GCC unroll 4
	for (uint32_t n = 0; n < TENSIX_PACKERS; n++) {
		/* A tile of bfp8 has an exponent for each row, and then 256 bytes for each face. */
		tt_set_config(TENSIX_CFG_PACK_SECTIONS(n),
			      TENSIX_PACK_DATA_AFTER(TT_TILE_ROWS - n * TT_FACE_ROWS + n * 256));
		if (n)
			tt_set_config(TENSIX_CFG_PACK_DST_OFFSET(n), n * TT_FACE_ROWS);
	}
}

/* Say how many bytes after the first face's output the right and the lower faces' begin. */
TT_INLINE void tt_pack_place_faces(uint32_t right, uint32_t lower)
{
#pragma GCC unroll 4
	for (uint32_t n = 1; n < TENSIX_PACKERS; n++)
		tt_set_config(TENSIX_CFG_PACK_ADDRESS(n),
			      TENSIX_L1_ADDRESS(n % 2 * right + n / 2 * lower));
}

TT_INLINE void tt_pack_place_tile(uint32_t format)
{
	uint32_t face = format == TENSIX_BFP8 ? TT_FACE_ROWS : 256 * tt_value_bytes(format);

	tt_pack_place_faces(face, 2 * face);
}

/* Only a PACR that begins an output reads this, so the previous one may be in flight. */
TT_INLINE void tt_pack_to(uint32_t address)
{
	tt_set_config(TENSIX_CFG_PACK_ADDRESS(0),
		      TENSIX_L1_ADDRESS(address) | TENSIX_PACK_OTHERS_RELATIVE);
	tensix_push(TENSIX_NOP);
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
			.inner = TT_TILE_ROWS / (TENSIX_PACKERS * TENSIX_PACR_ROWS),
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
	tt_set_packers(TENSIX_CFG_PACK_FORMATS, TENSIX_PACK_FORMATS(between, out));
	tt_set_config(TENSIX_CFG_PACK_IN_XY, TENSIX_STRIDES(0, row_bytes));
	tt_set_config(TENSIX_CFG_PACK_IN_ZW, TENSIX_STRIDES(0, TT_TILE_ROWS * row_bytes));
	tt_pack_place_tile(out);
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
	tensix_push(TENSIX_SETADC(TENSIX_ADC_PACK, TENSIX_ADC_IN_W,
				  tt_compute.half / TT_TILE_ROWS + idst));
	tt_pack_to(address);
}

#endif
