/* SPDX-License-Identifier: MIT */
/*
 * Printing a tile that lies in a circular buffer, a line for each row.
 *
 * DPRINT_TILE(cb, address)		all of it; the address is get_read_ptr(cb), for example
 * DPRINT_TSLICE(cb, address, ...)	the part that the fields of a struct SliceRange give
 *
 *	DPRINT_TSLICE(cb, get_read_page_ptr(cb, 1), .h1 = 2, .w1 = 32, .ws = 8);
 */
#ifndef TT_PRINT_TILE_H
#define TT_PRINT_TILE_H

#include <hw/tensix_isa.h>
#include <tt/cb.h>
#include <tt/print.h>

/* Rows from h0 up to but without h1, in steps of hs or else 1. Columns likewise. */
struct SliceRange {
	u32 h0, h1, hs;
	u32 w0, w1, ws;
};

/* Sixteen values share an exponent. Each has a sign and seven bits, one before the point. */
TT_INLINE u32 tt_bfp8_bits(const volatile u8 *tile, u32 index)
{
	u32 value = tile[64 + index], sign = value >> 7 << 31, magnitude = value & 0x7f;
	s32 exponent = tile[index / 16];

	if (!magnitude)
		return sign ? 0xff800000 : 0;
	for (; !(magnitude & 0x40); magnitude <<= 1)
		exponent--;
	return exponent > 0 ? sign | exponent << 23 | (magnitude & 0x3f) << 17 : sign;
}

/* Store the bits of a row's values, as floats unless they are integers, and return how many. */
TT_OUTLINE u32 tt_tile_row(u32 *values, u32 format, u32 address, u32 row,
			   const struct SliceRange *range)
{
	u32 count = 0;

	dcache_invalidate();
	for (u32 column = range->w0; column < range->w1 && column < 32; column += range->ws ?: 1) {
		u32 index = row / 16 * 512 + column / 16 * 256 + row % 16 * 16 + column % 16;

		if (format == TENSIX_BF16)
			values[count++] = (u32)((const volatile u16 *)address)[index] << 16;
		else if (format == TENSIX_BFP8)
			values[count++] = tt_bfp8_bits((const volatile u8 *)address, index);
		else
			values[count++] = ((const volatile u32 *)address)[index];
		if (range->ws >= 32)
			break;
	}
	return count;
}

/* Inline, so that only a kernel that calls it counts as one that prints. */
TT_INLINE void tt_print_slice(u32 cb, u32 address, struct SliceRange range)
{
	u32 values[32], format = get_dataformat(cb), step = range.hs > 32 ? 32 : range.hs ?: 1;

	for (u32 row = range.h0; row < range.h1 && row < 32; row += step) {
		u32 count = tt_tile_row(values, format, address, row, &range);

		if (format == TENSIX_INT32)
			DPRINT("%2u: %d\n", row, WORDS(values, count));
		else
			DPRINT("%2u: %g\n", row, FLOATS(values, count));
	}
}

#define DPRINT_TSLICE(cb, address, ...) \
	tt_print_slice(cb, address, (struct SliceRange){ __VA_ARGS__ })
#define DPRINT_TILE(cb, address)	DPRINT_TSLICE(cb, address, .h1 = 32, .w1 = 32)

#endif
