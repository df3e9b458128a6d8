// SPDX-License-Identifier: GPL-2.0
/*
 * Wormhole's configuration layout and instruction set. The words left out are those that the
 * vendor's simulator refuses, so that what runs here also runs there.
 */
#include "layout.h"

static const struct tx_feature refused_writes[] = {
	TX_REFUSED_ALU_MODES,
	{}
};

/* Packer @n has four words from @base on, and one in each of two shared groups. */
#define REFUSED_BY_PACKER(n, base) \
	{ 24 + (n), 0x00800000, "transposing the face order" }, \
	{ (base), 0x0000ffff, "a row start section" }, \
	{ (base) + 2, 0x00000002, "an L1 address offset" }, \
	{ (base) + 2, 0x0000000c, "another thread's counters" }, \
	{ (base) + 2, 0x00001000, "packing without shared exponents" }, \
	{ (base) + 2, 0x00002000, "packing by whole planes" }, \
	{ (base) + 2, 0x00004000, "an output FIFO" }, \
	{ (base) + 2, 0x00008000, "a tile header" }, \
	{ (base) + 2, 0x00010000, "packing from L1" }, \
	{ (base) + 3, 0x0007ffff, "downsampling" }, \
	{ (base) + 3, 0x00080000, "the second read mode" }, \
	{ (base) + 3, 0x00100000, "exponent thresholding" }

static const struct tx_feature refused_packing[] = {
	{ 20, 0x00010000, "masking edges with minus infinity" },
	REFUSED_BY_PACKER(0, 56),
	REFUSED_BY_PACKER(1, 84),
	REFUSED_BY_PACKER(2, 96),
	REFUSED_BY_PACKER(3, 124),
	{}
};

#define PACKER(n, base) \
	{ \
		[PCK_EARLY_FORMAT] = { 1, 25, 4 }, \
		[PCK_RELU] = { 2, 2, 4 }, \
		[PCK_RELU_THRESHOLD] = { 2, 6, 16 }, \
		[PCK_X_STRIDE] = { 8, 0, 12 }, \
		[PCK_Y_STRIDE] = { 8, 12, 12 }, \
		[PCK_Z_STRIDE] = { 9, 0, 12 }, \
		[PCK_W_STRIDE] = { 9, 12, 16 }, \
		[PCK_READ_32] = { 14, 0, 1 }, \
		[PCK_READ_UNSIGNED] = { 14, 1, 1 }, \
		[PCK_READ_RAW] = { 14, 2, 1 }, \
		[PCK_ROUND_10] = { 14, 3, 1 }, \
		[PCK_EDGE_ROWS0] = { 16, 0, 32 }, \
		[PCK_EDGE_ROWS1] = { 17, 0, 32 }, \
		[PCK_EDGE_MASK0] = { 20, 0, 16 }, \
		[PCK_EDGE_SET] = { 20, 17 + 2 * (n), 2 }, \
		[PCK_EDGE_MASK1] = { 21, 0, 16 }, \
		[PCK_FACE_ROWS] = { 24 + (n), 8, 8 }, \
		[PCK_EXPONENT_SECTION] = { (base), 16, 16 }, \
		[PCK_L1_ADDRESS] = { (base) + 1, 0, 32 }, \
		[PCK_OUT_FORMAT] = { (base) + 2, 4, 4 }, \
		[PCK_IN_FORMAT] = { (base) + 2, 8, 4 }, \
		[PCK_ACCUMULATE] = { (base) + 3, 21, 1 }, \
		[PCK_DST_OFFSET] = { 152 + (n), 0, 12 }, \
		[PCK_DST_Z_OFFSET] = { 152 + (n), 12, 6 }, \
	}

/* An address modifier has two bits, and Blackhole's additions to the vector unit are missing. */
static const struct tx_variant variants[] = {
	{ 0x08, 0x7fa3fc },		/* MOVD2A */
	{ 0x0a, 0xffa3fc },		/* MOVD2B */
	{ 0x0b, 0x7fa03f },		/* MOVB2A */
	{ 0x10, 0x3983ff },		/* ZEROACC */
	{ 0x12, 0xffa3f8 },		/* MOVA2D */
	{ 0x13, 0xfff3fc },		/* MOVB2D */
	{ 0x26, 0xc183f8 },		/* MVMUL */
	{ 0x27, 0xd983f8 },		/* ELWMUL */
	{ 0x28, 0xf983f8 },		/* ELWADD */
	{ 0x30, 0xf983f8 },		/* ELWSUB */
	{ 0x33, 0xc983fc },		/* GMPOOL */
	{ 0x34, 0xc983fc },		/* GAPOOL */
	{ 0x41, 0x019f93 },		/* PACR */
	{ 0x43, 0x80001f },		/* UNPACR_NOP */
	{ 0x70, 0xffc3fe },		/* SFPLOAD */
	{ 0x72, 0xffc3fe },		/* SFPSTORE */
	{ 0x7a, .modes = 0x0003 },	/* SFPSHFT */
	{ 0x7e, .modes = 0x0001 },	/* SFPAND */
	{ 0x7f, .modes = 0x0001 },	/* SFPOR */
	{ 0x84, .modes = 0x0001 },	/* SFPMAD */
	{ 0x85, .modes = 0x0001 },	/* SFPADD */
	{ 0x86, .modes = 0x0001 },	/* SFPMUL */
	{ 0x90, .modes = 0x0001 },	/* SFPCAST */
	{ 0x94, .modes = 0x0028 },	/* SFPSHFT2 */
	{ 0x96, .refused = true },	/* SFPLE */
	{ 0x97, .refused = true },	/* SFPGT */
	{ 0x98, .refused = true },	/* SFPMUL24 */
	{ 0x99, .refused = true },	/* SFPARECIP */
	{ 0xb8, .refused = true },	/* CFGSHIFTMASK */
	{}
};

const struct tx_chip tx_wormhole = {
	.words = {
		[0] = { 0x7fff, .readable = true },
		[1 ... 2] = { TX_ALL, .readable = true },
		[3] = { 0x3fff, .readable = true },
		[8] = { 0xffffff, .readable = true },
		[9] = { 0xfffffff, .readable = true },
		[10 ... 11] = { .readable = true },
		[14] = { 0xf, .readable = true },
		[16 ... 17] = { TX_ALL },
		[20] = { 0x1ffffff, .readable = true },
		[21 ... 23] = { 0xffff, .readable = true },
		[24 ... 27] = { TX_ALL, .readable = true },
		[41] = { 0x1ff },
		[44] = { 0xffffff, .readable = true },
		[45] = { 0xfffffff, .readable = true },
		[47] = { 0xfffffff, .readable = true },
		[52 ... 53] = { TX_ALL, .readable = true },
		[54 ... 55] = { .readable = true },
		[56 ... 57] = { TX_ALL, .readable = true },
		[58 ... 59] = { 0xff7fffff, .readable = true },
		[60] = { TX_ALL, .readable = true },
		[61] = { 0xff01ff, .readable = true },
		[62 ... 63] = { .readable = true },
		[64 ... 65] = { TX_ALL, .readable = true },
		[72] = { TX_ALL, .readable = true },
		[74] = { TX_ALL, .readable = true },
		[80 ... 81] = { TX_ALL },
		[84 ... 85] = { TX_ALL, .readable = true },
		[86] = { 0xff03ffff, .readable = true },
		[87] = { 0xff7fffff, .readable = true },
		[92 ... 93] = { TX_ALL, .readable = true },
		[94 ... 95] = { .readable = true },
		[96 ... 97] = { TX_ALL, .readable = true },
		[98 ... 99] = { 0xff7fffff, .readable = true },
		[100] = { TX_ALL, .readable = true },
		[101] = { 0xff01ff, .readable = true },
		[102 ... 103] = { .readable = true },
		[104 ... 105] = { TX_ALL, .readable = true },
		[124 ... 125] = { TX_ALL, .readable = true },
		[126] = { 0xff03ffff, .readable = true },
		[127] = { 0xff7fffff, .readable = true },
		[152 ... 155] = { 0x3ffff, .shared = true },
		[157 ... 164] = { TX_ALL, .shared = true },
	},
	.refused_writes = refused_writes,
	.refused_packing = refused_packing,
	.variants = variants,
	.unpack[0] = {
		[UNP_UNSIGNED] = { 1, 15, 1 },
		[UNP_FORCED_EXPONENT] = { 41, 0, 8 },
		[UNP_DEST_ADDS_COUNTERS] = { 41, 8, 1 },
		[UNP_Y_STRIDE] = { 44, 12, 12 },
		[UNP_Z_STRIDE] = { 45, 0, 12 },
		[UNP_W_STRIDE] = { 45, 12, 16 },
		TX_UNPACKER0_FIELDS(52),
	},
	.unpack[1] = {
		[UNP_UNSIGNED] = { 1, 16, 1 },
		[UNP_Y_STRIDE] = { 46, 12, 12 },
		[UNP_Z_STRIDE] = { 47, 0, 12 },
		[UNP_W_STRIDE] = { 47, 12, 16 },
		[UNP_FORCED_EXPONENT] = { 49, 0, 8 },
		TX_UNPACKER1_FIELDS(92),
	},
	.packers = 4,
	.pack = { PACKER(0, 56), PACKER(1, 84), PACKER(2, 96), PACKER(3, 124) },
	.fpu = { TX_FPU_FIELDS },
	.sfpu = { TX_SFPU_FIELDS },
	.thread = {
		[THR_CONFIG_BANK] = { 0, 0, 1 },
		[THR_DST_OFFSET] = { 1, 0, 12 },
		[THR_UPPER_MODIFIERS] = { 2, 0, 1 },
		[THR_SRCA_BASE] = { 3, 0, 2 },
		[THR_SRCA_ROW_FROM_ADDRESS] = { 3, 2, 1 },
		[THR_KEEP_VALID_A] = { 5, 0, 1 },
		[THR_KEEP_VALID_B] = { 5, 1, 1 },
		[THR_PHASE_BASE] = { 6, 0, 2 },
		[THR_CONTEXT0] = { 39, 0, 4 },
		[THR_CONTEXT1] = { 39, 8, 4 },
	},
	.thread_words = TX_WORDS(0, 3) | TX_WORDS(5, 6) | (TX_WORDS(7, 21) & 0xaaaaaaaa) |
			TX_WORDS(23, 34) | TX_WORDS(39, 39) | TX_WORDS(48, 55),
	.src_modifiers = 7,
	.src_modifier_stride = 2,
	.dst_modifiers = 23,
	.pack_modifiers = 31,
	.bias_modifiers = 48,
	.icache_word = 157,
	.seed_word = 164,
	.reset_pc = {
		[TENSIX_CORE_T0] = { { 158, 0, 32 }, { 161, 0, 1 } },
		[TENSIX_CORE_T1] = { { 159, 0, 32 }, { 161, 1, 1 } },
		[TENSIX_CORE_T2] = { { 160, 0, 32 }, { 161, 2, 1 } },
		[TENSIX_CORE_NC] = { { 162, 0, 32 }, { 163, 0, 1 } },
	},
	.fpu_modifier = { 0, 15, 2 },
	.sfpu_modifier = { 0, 14, 2 },
	.movb2d_mode = { 0, 12, 3 },
	.zeroacc_wide = { 0, 21, 1 },
	.wait_unit = {
		[TX_SCALAR] = 1 << 0,
		[TX_UNPACK0] = 1 << 1,
		[TX_UNPACK1] = 1 << 2,
		[TX_PACK] = 0xf << 3,
		[TX_FPU] = 1 << 7,
		[TX_SFPU] = 1 << 14,
	},
	.wait_free = { 1 << 8, 1 << 9 },
	.wait_valid = { 1 << 10, 1 << 11 },
	.wait_stores = 1 << 13,
	.pack_bytes = 16,
	.accumulate_cycles = 5,
	.misnormalises = true,
};
