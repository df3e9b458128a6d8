/* SPDX-License-Identifier: GPL-2.0 */
/* Parts of a chip's table that are the same on each, but for the word where they begin. */
#ifndef CARD_TENSIX_LAYOUT_H
#define CARD_TENSIX_LAYOUT_H

#include "chip.h"

#define TX_ALL 0xffffffff
#define TX_WORDS(first, last) ((2ULL << (last)) - (1ULL << (first)))

#define TX_REFUSED_ALU_MODES \
	{ 0, 0x00000200, "overriding the SrcB format" }, \
	{ 0, 0x00004000, "overriding the Dst format" }, \
	{ 1, 0x00000007, "stochastic rounding" }, \
	{ 1, 0x00007ff8, "a legacy rounding mode" }

#define TX_FPU_FIELDS \
	[FPU_OVERRIDE_A_FORMAT] = { 0, 0, 4 }, \
	[FPU_OVERRIDE_A] = { 0, 4, 1 }, \
	[FPU_FORMAT_A] = { 1, 17, 4 }, \
	[FPU_FORMAT_B] = { 1, 21, 4 }, \
	[FPU_DST_32] = { 1, 29, 1 }, \
	[FPU_INTEGER] = { 1, 31, 1 }, \
	[FPU_KEEP_DENORMALS] = { 2, 0, 1 }

#define TX_SFPU_FIELDS \
	[SFPU_FORMAT] = { 1, 21, 4 }, \
	[SFPU_DST_32] = { 1, 30, 1 }

#define TX_UNPACKER_FIELDS(base) \
	[UNP_IN_FORMAT] = { (base), 0, 4 }, \
	[UNP_NO_EXPONENTS] = { (base), 5, 1 }, \
	[UNP_Y_DIM] = { (base) + 1, 0, 8 }, \
	[UNP_Z_DIM] = { (base) + 1, 16, 8 }, \
	[UNP_OUT_FORMAT] = { (base) + 8, 0, 4 }, \
	[UNP_THROTTLE] = { (base) + 8, 4, 2 }, \
	[UNP_TRANSPOSE] = { (base) + 8, 8, 1 }, \
	[UNP_TILIZE] = { (base) + 8, 9, 1 }, \
	[UNP_ADVANCE_ROW] = { (base) + 8, 10, 1 }, \
	[UNP_UPSAMPLE] = { (base) + 8, 12, 2 }, \
	[UNP_FORMAT_OVERRIDE] = { (base) + 8, 14, 1 }, \
	[UNP_INTERLEAVE] = { (base) + 8, 15, 1 }, \
	[UNP_UNCOMPRESSED0] = { (base) + 9, 0, 1 }, \
	[UNP_UNCOMPRESSED1] = { (base) + 9, 1, 1 }, \
	[UNP_FORCE_EXPONENT] = { (base) + 9, 8, 1 }, \
	[UNP_BASE0] = { (base) + 12, 0, 32 }, \
	[UNP_BASE1] = { (base) + 13, 0, 32 }, \
	[UNP_OFFSET0] = { (base) + 28, 0, 16 }, \
	[UNP_OFFSET1] = { (base) + 29, 0, 16 }

#define TX_UNPACKER0_FIELDS(base) \
	TX_UNPACKER_FIELDS(base), \
	[UNP_SHIFT0] = { (base) + 8, 16, 4 }, \
	[UNP_ROW_STRIDE] = { (base) + 8, 16, 12 }, \
	[UNP_SHIFT1] = { (base) + 8, 20, 4 }, \
	[UNP_TO_DST0] = { (base) + 9, 4, 1 }, \
	[UNP_TO_DST1] = { (base) + 9, 5, 1 }, \
	[UNP_DEST0] = { (base) + 20, 0, 16 }, \
	[UNP_DEST1] = { (base) + 20, 16, 16 }, \
	[UNP_X_DIM0] = { (base) + 22, 0, 16 }, \
	[UNP_X_DIM1] = { (base) + 22, 16, 16 }

#define TX_UNPACKER1_FIELDS(base) \
	TX_UNPACKER_FIELDS(base), \
	[UNP_X_DIM0] = { (base), 16, 16 }, \
	[UNP_X_DIM1] = { (base), 16, 16 }

#endif
