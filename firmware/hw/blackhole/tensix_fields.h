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

/* Where an instruction names its address modifier, of which it can reach this many. */
#define TENSIX_MODS_IN_SET		8
#define TENSIX_FPU_MOD(mod)		((mod) << 14)
#define TENSIX_POOL_MOD(mod)		((mod) << 15)
#define TENSIX_SFPU_MOD(mod)		((mod) << 13)

#define TENSIX_FPU_MISNORMALISES	0

/* ZEROACC counts faces within the selected half of Dst, and knows those of 32 bits. */
#define TENSIX_ZEROACC_IN_HALF		1
#define TENSIX_ZEROACC_32BIT		(1u << 18)

#define TENSIX_MOVB2D_4_ROWS		(4u << 11)

/* One packer, which reads some rows of an aligned group of four. X counts within each row. */
#define TENSIX_PACKERS			1
#define TENSIX_PACR_ROWS		4
#define TENSIX_PACR_X_COUNT		16
#define TENSIX_PACR_ALL_ROWS		(0x0u << 8)
#define TENSIX_PACR_EVEN_ROWS		(0x5u << 8)
#define TENSIX_PACR_ODD_ROWS		(0xau << 8)
#define TENSIX_PACR_CLOSE		TENSIX_PACR_LAST	/* it cannot do so without data */

/* Wait for the unpacker's bank and zero it. With the flag, also hand it to the FPU. */
#define TENSIX_UNPACR_ZERO(src)		TENSIX_OP(0x43, (src) << 23 | 0x21)
#define TENSIX_UNPACR_ZERO_GIVE		(1u << 8)

/* Per-thread words. */
#define TENSIX_THREAD_SRCA_SET		5
#define TENSIX_THREAD_MOD_SRC(mod)	(12 + (mod))
#define TENSIX_THREAD_MOD_DST(mod)	(28 + (mod))
#define TENSIX_THREAD_MOD_PACK(mod)	(37 + (mod))
#define TENSIX_THREAD_UNPACK_CONTEXT	41
#define TENSIX_THREAD_MOD_BIAS(mod)	(47 + (mod))
/* Take both Src formats from the ALU's word, and let a release free its bank. */
#define TENSIX_MATH_DEFAULTS \
	TENSIX_SETC16(2, 1), TENSIX_SETC16(3, 1), TENSIX_SETC16(7, 0)

/* Shared words. Those named ZEROS are lists of words that select nothing which is wanted. */
#define TENSIX_STRIDES(first, second)	((second) << 16 | (first))	/* in bytes */
#define TENSIX_CFG_MATH_ZEROS		TENSIX_CFG_FORMAT_OVERRIDE, 220

#define TENSIX_CFG_PACK_IN_XY		12
#define TENSIX_CFG_PACK_IN_ZW		13
#define TENSIX_CFG_PACK_OUT_XY		14
#define TENSIX_CFG_PACK_ZEROS		TENSIX_CFG_PACK_OUT_XY, 15, 17, 20
#define TENSIX_CFG_PACK_READ		18
#define TENSIX_CFG_PACK_EDGE		24
#define TENSIX_CFG_PACK_COUNTERS(n)	28
#define TENSIX_CFG_PACKER(n)		68
#define  TENSIX_PACK_OTHERS_RELATIVE	0
#define TENSIX_CFG_PACK_DST_OFFSET(n)	180

#define TENSIX_CFG_UNPACK_A_COUNTERS	50
#define TENSIX_CFG_UNPACK_A_OUT_XY	56
#define TENSIX_CFG_UNPACK_OUT_ZW(src)	(57 + 2 * (src))
#define TENSIX_CFG_UNPACKER(src)	(64 + 48 * (src))

/* The vector unit waits for most results, keeps the sign of a zero, and makes only one NaN. */
#define SFP_INTERLOCK			1
#define SFP_IEEE			1
/* It has SFPARECIP, SFPSHFT_FROM and SFPMAD_NEGATE_PRODUCT. */
#define SFP_EXTENDED			1

#endif
