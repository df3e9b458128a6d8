/* SPDX-License-Identifier: MIT */
/* The unpack thread: from L1 to SrcA, SrcB or Dst, a whole tile to a bank. */
#ifndef TT_COMPUTE_UNPACK_H
#define TT_COMPUTE_UNPACK_H

#include <tt/compute/state.h>

/* A set-up is a format code, these, and TENSIX_UNPACK_TRANSPOSE or TENSIX_UNPACK_PITCH(). */
#define TT_UNPACK_FORMAT	0xfu
#define TT_UNPACK_TO_DST	(1u << 11)
#define TT_UNPACK_BY_ROW	(1u << 12)	/* an instruction moves one row of a face */

static inline void tt_unpack_start(void)
{
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_UNPACK_CONTEXT, 0));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_SRCA_SET, TENSIX_SRCA_SET_FROM_ADDRESS));
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_UNPACK_A | TENSIX_ADC_UNPACK_B));
	tensix_push(TENSIX_ADC_CLEAR_ZW(TENSIX_ADC_UNPACK_A | TENSIX_ADC_UNPACK_B));
	tt_set_config(TENSIX_CFG_UNPACK_A_COUNTERS, TENSIX_UNPACK_ADD_COUNTERS);
	tt_set_config(TENSIX_CFG_UNPACK_A_OFFSET, 0);
	tt_set_config(TENSIX_CFG_UNPACK_OUT_ZW(TENSIX_SRCB), 0);
	tt_set_config(TENSIX_CFG_UNPACK_PATH(TENSIX_SRCB), TENSIX_UNPACK_UNCOMPRESSED);
}

TT_OUTLINE void tt_unpack_configure(uint32_t src, uint32_t setup)
{
	uint32_t in = tt_wire_format(setup & TT_UNPACK_FORMAT);
	uint32_t mode = setup & ~(TT_UNPACK_FORMAT | TT_UNPACK_TO_DST | TT_UNPACK_BY_ROW);
	bool to_dst = setup & TT_UNPACK_TO_DST, by_row = setup & TT_UNPACK_BY_ROW;
	uint32_t out = in == TENSIX_FP32 && !to_dst ? TT_SRC_FORMAT : in;
	uint32_t row_bytes = 16 * tt_value_bytes(out);
	uint32_t x_dim = by_row ? 16 : 256;

	ASSERT(tt_format_is_supported(setup & TT_UNPACK_FORMAT));
	ASSERT((setup & TT_UNPACK_FORMAT) != TENSIX_INT32 || to_dst);
	tt_finish(TENSIX_WAIT_UNPACK_A << src);
	tt_set_config(TENSIX_CFG_UNPACK_TILE(src), TENSIX_UNPACK_TILE(in, x_dim));
	tt_set_config(TENSIX_CFG_UNPACK_DIMS(src), TENSIX_UNPACK_DIMS(by_row ? 16 : 1, 4));
	tt_set_config(TENSIX_CFG_UNPACK_MODE(src), mode | out);
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_UNPACK_A << src, by_row ? 16 : TT_TILE_VALUES));
	if (src == TENSIX_SRCA) {
		tt_set_config(TENSIX_CFG_UNPACK_A_X_DIM, x_dim);
		tt_set_config(TENSIX_CFG_UNPACK_A_TARGET, TENSIX_UNPACK_TARGET_ROW(0));
		/* The steps that tilizing and untilizing take. */
		tt_set_config(TENSIX_CFG_UNPACK_A_OUT_XY, TENSIX_STRIDES(0, row_bytes));
		tt_set_config(TENSIX_CFG_UNPACK_OUT_ZW(TENSIX_SRCA), 3 * row_bytes);
		tt_set_config(TENSIX_CFG_UNPACK_PATH(TENSIX_SRCA),
			      TENSIX_UNPACK_UNCOMPRESSED | (to_dst ? TENSIX_UNPACK_TO_DST : 0));
	}
	tt_compute.setup[src] = setup;
}

/* Set an unpacker up for a format, unless it already is. */
TT_INLINE void tt_unpack_prepare(uint32_t src, uint32_t format, uint32_t how)
{
	uint32_t setup = format | TENSIX_UNPACK_FULL_SPEED | how;

	if (tt_unlikely(tt_compute.setup[src] != setup))
		tt_unpack_configure(src, setup);
}

/* An UNPACR reads its address before the thread goes on, so this need not wait for earlier ones. */
TT_INLINE void tt_unpack_from(uint32_t src, uint32_t address)
{
	tt_set_config(TENSIX_CFG_UNPACK_ADDRESS(src), TENSIX_L1_ADDRESS(address));
	tensix_push(TENSIX_NOP);
}

/* Fill a bank from a prepared unpacker, and hand it to the FPU. */
TT_INLINE void tt_unpack_page(uint32_t src, uint32_t cb, uint32_t tile)
{
	tt_unpack_from(src, get_read_page_ptr(cb, tile));
	tensix_push(TENSIX_UNPACR(src, TENSIX_UNPACR_GIVE));
}

/* Like tt_unpack_page(), for only the first values of a tile. The rest of the bank is left. */
TT_INLINE void tt_unpack_head(uint32_t src, uint32_t address, uint32_t values)
{
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_UNPACK_A << src, values));
	tt_unpack_from(src, address);
	tensix_push(TENSIX_UNPACR(src, TENSIX_UNPACR_GIVE));
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_UNPACK_A << src, TT_TILE_VALUES));
}

/**
 * tt_unpack_tile() - Unpack a tile and hand it to the FPU; for the unpack thread
 * @src: TENSIX_SRCA or TENSIX_SRCB
 * @cb: the circular buffer
 * @tile: pages past its front
 *
 * The math thread must release the bank before the kernel ends.
 */
TT_INLINE void tt_unpack_tile(uint32_t src, uint32_t cb, uint32_t tile)
{
	tt_unpack_prepare(src, get_dataformat(cb), 0);
	tt_unpack_page(src, cb, tile);
}

/* Math can only write to a bank that it has been given. Give it one, with anything in it. */
TT_INLINE void tt_unpack_give(uint32_t src)
{
	if (TENSIX_UNPACR_ZERO_GIVE) {
		tensix_push(TENSIX_UNPACR_ZERO(src) | TENSIX_UNPACR_ZERO_GIVE);
		return;
	}
	/* Any plain set-up will do, and any address. */
	if ((tt_compute.setup[src] & ~TT_UNPACK_FORMAT) != TENSIX_UNPACK_FULL_SPEED)
		tt_unpack_prepare(src, TENSIX_BF16, 0);
	tt_unpack_head(src, 16, 16);
}

#endif
