// SPDX-License-Identifier: GPL-2.0
/*
 * Blackhole's configuration layout. The words left out are those that the vendor's simulator
 * refuses, so that what runs here also runs there.
 */
#include "chip.h"

#define ALL 0xffffffff
#define WORDS(first, last) ((2ULL << (last)) - (1ULL << (first)))

static const struct tx_feature refused_writes[] = {
	{ 0, 0x00000200, "overriding the SrcB format" },
	{ 0, 0x00004000, "overriding the Dst format" },
	{ 1, 0x00000007, "stochastic rounding" },
	{ 1, 0x00007ff8, "a legacy rounding mode" },
	{ 119, 0xffbfffff, "configuring a second packer" },
	{}
};

static const struct tx_feature refused_packing[] = {
	{ 24, 0x00010000, "masking edges with minus infinity" },
	{ 28, 0x00800000, "transposing the face order" },
	{ 68, 0x0000ffff, "a row start section" },
	{ 70, 0x00000002, "an L1 address offset" },
	{ 70, 0x00001000, "packing without shared exponents" },
	{ 70, 0x001e2000, "automatic choice of read interfaces" },
	{ 70, 0x00004000, "an output FIFO" },
	{ 70, 0x00408000, "a tile header" },
	{ 70, 0x00010000, "packing from L1" },
	{ 71, 0x0007ffff, "downsampling" },
	{ 71, 0x00100000, "exponent thresholding" },
	{}
};

/* The two unpackers have the same block of words, at @w. */
#define UNPACKER_BLOCK(w)                              \
	[UNP_IN_FORMAT] = { (w), 0, 4 },               \
	[UNP_NO_EXPONENTS] = { (w), 5, 1 },            \
	[UNP_Y_DIM] = { (w) + 1, 0, 8 },               \
	[UNP_Z_DIM] = { (w) + 1, 16, 8 },              \
	[UNP_FP8_E4M3] = { (w) + 7, 22, 1 },           \
	[UNP_OUT_FORMAT] = { (w) + 8, 0, 4 },          \
	[UNP_THROTTLE] = { (w) + 8, 4, 2 },            \
	[UNP_TRANSPOSE] = { (w) + 8, 8, 1 },           \
	[UNP_TILIZE] = { (w) + 8, 9, 1 },              \
	[UNP_ADVANCE_ROW] = { (w) + 8, 10, 1 },        \
	[UNP_UPSAMPLE] = { (w) + 8, 12, 2 },           \
	[UNP_FORMAT_OVERRIDE] = { (w) + 8, 14, 1 },    \
	[UNP_INTERLEAVE] = { (w) + 8, 15, 1 },         \
	[UNP_UNCOMPRESSED0] = { (w) + 9, 0, 1 },       \
	[UNP_UNCOMPRESSED1] = { (w) + 9, 1, 1 },       \
	[UNP_FORCE_EXPONENT] = { (w) + 9, 8, 1 },      \
	[UNP_BASE0] = { (w) + 12, 0, 32 },             \
	[UNP_BASE1] = { (w) + 13, 0, 32 },             \
	[UNP_OFFSET0] = { (w) + 28, 0, 16 },           \
	[UNP_OFFSET1] = { (w) + 29, 0, 16 }

const struct tx_chip tx_blackhole = {
	.words = {
		[0] = { 0x7fff, .readable = true },
		[1 ... 2] = { ALL, .readable = true },
		[3] = { 0x1fffffff, .readable = true },
		[12 ... 15] = { ALL, .readable = true },
		[17] = { 0x3ffff, .readable = true },
		[18] = { 0xf, .readable = true },
		[20 ... 21] = { ALL },
		[24] = { 0x1ffffff, .readable = true },
		[25] = { 0xffff },
		[28] = { ALL, .readable = true },
		[29 ... 31] = { ALL },
		[50] = { 0x1ff },
		[56 ... 57] = { ALL, .readable = true },
		[59] = { ALL, .readable = true },
		[64 ... 65] = { ALL, .readable = true },
		[66 ... 67] = { .readable = true },
		[68 ... 70] = { ALL, .readable = true },
		[71] = { 0xffdfffff, .readable = true },
		[72] = { ALL, .readable = true },
		[73] = { 0xffff1fff, .readable = true },
		[74 ... 75] = { .readable = true },
		[76 ... 77] = { ALL, .readable = true },
		[84] = { ALL, .readable = true },
		[86] = { ALL, .readable = true },
		[92 ... 93] = { ALL },
		[112 ... 113] = { ALL, .readable = true },
		[114 ... 115] = { .readable = true },
		[119] = { 0xffdfffff, .readable = true },
		[120] = { ALL, .readable = true },
		[121] = { 0xffff1fff, .readable = true },
		[122 ... 123] = { .readable = true },
		[124 ... 125] = { ALL, .readable = true },
		[180 ... 183] = { 0x3ffff, .shared = true },
		[185 ... 186] = { ALL, .shared = true },
		[209 ... 211] = { ALL, .shared = true },
		[220] = { 0xf, .readable = true, .shared = true },
	},
	.refused_writes = refused_writes,
	.refused_packing = refused_packing,
	.unpack[0] = {
		UNPACKER_BLOCK(64),
		[UNP_UNSIGNED] = { 1, 15, 1 },
		[UNP_FORCED_EXPONENT] = { 50, 0, 8 },
		[UNP_DEST_ADDS_COUNTERS] = { 50, 8, 1 },
		[UNP_Y_STRIDE] = { 56, 16, 16 },
		[UNP_Z_STRIDE] = { 57, 0, 16 },
		[UNP_W_STRIDE] = { 57, 16, 16 },
		[UNP_OWN_THROTTLE] = { 70, 3, 1 },
		[UNP_SHIFT0] = { 72, 16, 4 },
		[UNP_SHIFT1] = { 72, 20, 4 },
		[UNP_ROW_STRIDE] = { 72, 16, 12 },
		[UNP_TO_DST0] = { 73, 4, 1 },
		[UNP_TO_DST1] = { 73, 5, 1 },
		[UNP_DEST0] = { 84, 0, 16 },
		[UNP_DEST1] = { 84, 16, 16 },
		[UNP_X_DIM0] = { 86, 0, 16 },
		[UNP_X_DIM1] = { 86, 16, 16 },
	},
	.unpack[1] = {
		UNPACKER_BLOCK(112),
		[UNP_UNSIGNED] = { 1, 16, 1 },
		[UNP_Y_STRIDE] = { 58, 16, 16 },
		[UNP_Z_STRIDE] = { 59, 0, 16 },
		[UNP_W_STRIDE] = { 59, 16, 16 },
		[UNP_FORCED_EXPONENT] = { 62, 0, 8 },
		[UNP_X_DIM0] = { 112, 16, 16 },
		[UNP_X_DIM1] = { 112, 16, 16 },
	},
	.pack = {
		[PCK_EARLY_FORMAT] = { 1, 25, 4 },
		[PCK_RELU] = { 2, 2, 4 },
		[PCK_RELU_THRESHOLD] = { 2, 6, 16 },
		[PCK_X_STRIDE] = { 12, 0, 16 },
		[PCK_Y_STRIDE] = { 12, 16, 16 },
		[PCK_Z_STRIDE] = { 13, 0, 16 },
		[PCK_W_STRIDE] = { 13, 16, 16 },
		[PCK_L1_Y_STRIDE] = { 14, 16, 16 },
		[PCK_L1_BASE] = { 17, 0, 18 },
		[PCK_READ_32] = { 18, 0, 1 },
		[PCK_READ_UNSIGNED] = { 18, 1, 1 },
		[PCK_READ_RAW] = { 18, 2, 1 },
		[PCK_ROUND_10] = { 18, 3, 1 },
		[PCK_EDGE_ROWS0] = { 20, 0, 32 },
		[PCK_EDGE_ROWS1] = { 21, 0, 32 },
		[PCK_EDGE_MASK0] = { 24, 0, 16 },
		[PCK_EDGE_SET] = { 24, 17, 2 },
		[PCK_EDGE_MASK1] = { 25, 0, 16 },
		[PCK_FACE_ROWS] = { 28, 8, 8 },
		[PCK_EXPONENT_SECTION] = { 68, 16, 16 },
		[PCK_L1_ADDRESS] = { 69, 0, 32 },
		[PCK_OUT_FORMAT] = { 70, 4, 4 },
		[PCK_IN_FORMAT] = { 70, 8, 4 },
		[PCK_ACCUMULATE] = { 71, 19, 1 },
		[PCK_FP8_E4M3] = { 71, 23, 1 },
		[PCK_DST_OFFSET] = { 180, 0, 12 },
		[PCK_DST_Z_OFFSET] = { 180, 12, 6 },
		[PCK_DST_REMAP] = { 220, 0, 2 },
	},
	.fpu = {
		[FPU_OVERRIDE_A_FORMAT] = { 0, 0, 4 },
		[FPU_OVERRIDE_A] = { 0, 4, 1 },
		[FPU_FORMAT_A] = { 1, 17, 4 },
		[FPU_FORMAT_B] = { 1, 21, 4 },
		[FPU_DST_32] = { 1, 29, 1 },
		[FPU_INTEGER] = { 1, 31, 1 },
		[FPU_KEEP_DENORMALS] = { 2, 0, 1 },
		[FPU_ZEROACC_ABSOLUTE] = { 220, 3, 1 },
	},
	.sfpu = {
		[SFPU_FORMAT] = { 1, 21, 4 },
		[SFPU_DST_32] = { 1, 30, 1 },
	},
	.thread = {
		[THR_CONFIG_BANK] = { 0, 0, 1 },
		[THR_DST_OFFSET] = { 1, 0, 12 },
		[THR_EXPLICIT_FORMAT_A] = { 2, 0, 1 },
		[THR_EXPLICIT_FORMAT_B] = { 3, 0, 1 },
		[THR_SRCA_BASE] = { 5, 0, 2 },
		[THR_SRCA_ROW_FROM_ADDRESS] = { 5, 2, 1 },
		[THR_KEEP_VALID_A] = { 7, 0, 1 },
		[THR_KEEP_VALID_B] = { 7, 1, 1 },
		[THR_CONTEXT0] = { 41, 0, 4 },
		[THR_CONTEXT1] = { 41, 8, 4 },
	},
	.thread_words = WORDS(0, 3) | WORDS(5, 5) | WORDS(7, 7) | WORDS(12, 19) | WORDS(28, 35) |
			WORDS(37, 41) | WORDS(47, 54),
	.src_modifiers = 12,
	.dst_modifiers = 28,
	.pack_modifiers = 37,
	.bias_modifiers = 47,
	.icache_word = 185,
	.seed_word = 186,
	.scratch_word = 209,
	.fpu_modifier = { 0, 14, 3 },
	.sfpu_modifier = { 0, 13, 3 },
	.wait_unit = {
		[TX_SCALAR] = 1 << 0,
		[TX_UNPACK0] = 1 << 1,
		[TX_UNPACK1] = 1 << 2,
		[TX_PACK] = 1 << 3,
		[TX_FPU] = 1 << 4,
		[TX_SFPU] = 1 << 11,
	},
	.wait_valid = { 1 << 7, 1 << 8 },
	.wait_stores = 1 << 10,
};
