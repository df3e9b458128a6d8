/* SPDX-License-Identifier: MIT */
/* Blackhole: the Tensix instruction fields and configuration words that differ between chips. */
#ifndef TT_HW_BLACKHOLE_TENSIX_FIELDS_H
#define TT_HW_BLACKHOLE_TENSIX_FIELDS_H

/* Conditions of STALLWAIT. */
#define TENSIX_WAIT_SCALAR		(1u << 0)
#define TENSIX_WAIT_UNPACK_A		(1u << 1)
#define TENSIX_WAIT_UNPACK_B		(1u << 2)
#define TENSIX_WAIT_PACK		(1u << 3)
#define TENSIX_WAIT_FPU			(1u << 4)
#define TENSIX_WAIT_SRCA_VALID		(1u << 7)
#define TENSIX_WAIT_SRCB_VALID		(1u << 8)
#define TENSIX_WAIT_CORE_STORES		(1u << 10)
#define TENSIX_WAIT_SFPU		(1u << 11)

/* Where an instruction names its address modifier. */
#define TENSIX_ADDR_MODS		8
#define TENSIX_FPU_MOD(mod)		((mod) << 14)
#define TENSIX_POOL_MOD(mod)		((mod) << 15)
#define TENSIX_SFPU_MOD(mod)		((mod) << 13)

#define TENSIX_ZEROACC_32BIT		(1u << 18)

#define TENSIX_MOVB2D_4_ROWS		(4u << 11)

/* Which rows of an aligned group of four a PACR reads. */
#define TENSIX_PACR_ALL_ROWS		(0x0u << 8)
#define TENSIX_PACR_EVEN_ROWS		(0x5u << 8)
#define TENSIX_PACR_ODD_ROWS		(0xau << 8)

/* Wait for the unpacker's bank and zero it; with TENSIX_UNPACR_ZERO_GIVE, hand it to the FPU. */
#define TENSIX_UNPACR_ZERO(src, flags)	TENSIX_OP(0x43, (src) << 23 | (flags) | 0x21)
#define TENSIX_UNPACR_ZERO_GIVE		(1u << 8)

/* Per-thread words, which SETC16 writes. */
#define TENSIX_THREAD_CONFIG_BANK	0
#define TENSIX_THREAD_DST_OFFSET	1
#define TENSIX_THREAD_SRCA_FORMAT_FIXED	2
#define TENSIX_THREAD_SRCB_FORMAT_FIXED	3
#define TENSIX_THREAD_SRCA_SET		5
#define  TENSIX_SRCA_SET_FROM_ADDRESS	(1u << 2)
#define TENSIX_THREAD_KEEP_VALID	7
#define TENSIX_THREAD_MOD_SRC(mod)	(12 + (mod))
#define TENSIX_THREAD_MOD_DST(mod)	(28 + (mod))
#define TENSIX_THREAD_MOD_PACK(mod)	(37 + (mod))
#define  TENSIX_PACK_MOD_ROWS(n)	(n)
#define  TENSIX_PACK_MOD_REWIND		(1u << 5)
#define  TENSIX_PACK_MOD_NEXT_LINE	(1u << 6)
#define TENSIX_THREAD_UNPACK_CONTEXT	41
#define TENSIX_THREAD_MOD_BIAS(mod)	(47 + (mod))

/* Shared words. An L1 address in any of them is in 16-byte units, less one. */
#define TENSIX_CFG_FORMAT_OVERRIDE	0
#define TENSIX_CFG_ALU			1
#define  TENSIX_ALU_SRCA(format)	((format) << 17)
#define  TENSIX_ALU_SRCB(format)	((format) << 21)
#define  TENSIX_ALU_PACK(format)	((format) << 25)
#define  TENSIX_ALU_DST_32BIT		(3u << 29)
#define TENSIX_CFG_ZEROS_AND_RELU	2	/* its upper bytes belong to the cores */
#define  TENSIX_SRC_KEEP_DENORMALS	(1u << 0)
#define TENSIX_CFG_DST_ACCESS		220

#define TENSIX_CFG_PACK_IN_XY		12	/* strides in bytes; the second is in 31:16 */
#define TENSIX_CFG_PACK_IN_ZW		13
#define TENSIX_CFG_PACK_OUT_XY		14
#define TENSIX_CFG_PACK_OUT_ZW		15
#define TENSIX_CFG_PACK_OUT_BASE	17
#define TENSIX_CFG_PACK_READ		18
#define  TENSIX_PACK_READ_32BIT		(1u << 0)
#define TENSIX_CFG_PACK_ROW_MASKS	20
#define TENSIX_CFG_PACK_EDGE		24
#define  TENSIX_PACK_EDGE_KEEP_ALL	0xffffu
#define TENSIX_CFG_PACK_COUNTERS	28
#define  TENSIX_PACK_FACE_ROWS(n)	((n) << 8)
#define TENSIX_CFG_PACK_SECTIONS	68
#define  TENSIX_PACK_EXPONENT_BYTES(n)	((n) / 16 << 16)
#define TENSIX_CFG_PACK_ADDRESS		69
#define TENSIX_CFG_PACK_FORMATS		70
#define  TENSIX_PACK_FORMATS(in, out)	((in) << 8 | (out) << 4 | 1)
#define TENSIX_CFG_PACK_FILTERS		71
#define TENSIX_CFG_PACK_DST_OFFSET	180

#define TENSIX_CFG_UNPACK_TILE(src)	(64 + 48 * (src))
#define  TENSIX_UNPACK_TILE(format, x)	((x) << 16 | 0x10 | (format))
#define TENSIX_CFG_UNPACK_DIMS(src)	(65 + 48 * (src))
#define  TENSIX_UNPACK_DIMS(y, z)	((z) << 16 | (y))
#define TENSIX_CFG_UNPACK_MODE(src)	(72 + 48 * (src))
#define  TENSIX_UNPACK_FULL_SPEED	(2u << 4)
#define  TENSIX_UNPACK_TRANSPOSE	(1u << 8)
#define  TENSIX_UNPACK_PITCH(bytes)	((bytes) / 16 << 16 | 1u << 9)
#define  TENSIX_UNPACK_MAX_PITCH	0xfff0
#define TENSIX_CFG_UNPACK_PATH(src)	(73 + 48 * (src))
#define  TENSIX_UNPACK_UNCOMPRESSED	0x000f000fu
#define  TENSIX_UNPACK_TO_DST		(1u << 4)
#define TENSIX_CFG_UNPACK_ADDRESS(src)	(76 + 48 * (src))
#define TENSIX_CFG_UNPACK_OUT_ZW(src)	(57 + 2 * (src))
#define TENSIX_CFG_UNPACK_A_OUT_XY	56
#define TENSIX_CFG_UNPACK_A_COUNTERS	50
#define  TENSIX_UNPACK_ADD_COUNTERS	(1u << 8)
#define TENSIX_CFG_UNPACK_A_TARGET	84
#define  TENSIX_UNPACK_TARGET_ROW(row)	(((row) + 4) * 16)
#define TENSIX_CFG_UNPACK_A_X_DIM	86
#define TENSIX_CFG_UNPACK_A_OFFSET	92

/* Vector instructions and modes that only this chip has. */
#define SFPARECIP(vd, vc)		SFP_OP(0x99, vd, vc, 0, 0)
#define SFPSHFT_FROM(vd, vc, left)	SFP_OP(0x7a, vd, vc, left, 5)
#define SFPMAD_NEGATE_PRODUCT		1

#endif
