/* SPDX-License-Identifier: MIT */
/* Wormhole: the Tensix instruction fields and configuration words that differ between chips. */
#ifndef TT_HW_WORMHOLE_TENSIX_FIELDS_H
#define TT_HW_WORMHOLE_TENSIX_FIELDS_H

/* Conditions of STALLWAIT. */
#define TENSIX_WAIT_SCALAR		(1u << 0)
#define TENSIX_WAIT_UNPACK_A		(1u << 1)
#define TENSIX_WAIT_UNPACK_B		(1u << 2)
#define TENSIX_WAIT_PACK		(0xfu << 3)
#define TENSIX_WAIT_FPU			(1u << 7)
#define TENSIX_WAIT_SRCA_VALID		(1u << 10)
#define TENSIX_WAIT_SRCB_VALID		(1u << 11)
#define TENSIX_WAIT_CORE_STORES		(1u << 13)
#define TENSIX_WAIT_SFPU		(1u << 14)

/* An instruction reaches one of two sets of address modifiers. A bias of 1 switches sets. */
#define TENSIX_MODS_IN_SET		4
#define TENSIX_FPU_MOD(mod)		(((mod) & 3) << 15)
#define TENSIX_POOL_MOD(mod)		TENSIX_FPU_MOD(mod)
#define TENSIX_SFPU_MOD(mod)		(((mod) & 3) << 14)

/*
 * Erratum: a 32-bit sum that cancels to exactly minus one last place comes out 2^27 times too
 * large. Among numbers of like size, only the fourth pass of a product has bits that low.
 */
#define TENSIX_FPU_MISNORMALISES	1

/* ZEROACC counts faces of 16 bits from the start of Dst. */
#define TENSIX_ZEROACC_IN_HALF		0
#define TENSIX_ZEROACC_32BIT		0

#define TENSIX_MOVB2D_4_ROWS		(4u << 12)

/* Four packers, each of which reads up to a face. X counts through all of its rows. */
#define TENSIX_PACKERS			4
#define TENSIX_PACR_ROWS		16
#define TENSIX_PACR_X_COUNT		256
#define TENSIX_PACR_ALL_ROWS		(0xfu << 8)
#define TENSIX_PACR_CLOSE		(1u << 1)	/* end the output, and add nothing to it */

/*
 * Wait until the FPU holds no bank, and zero the unpacker's. Only an UNPACR is safe for handing it
 * over: anything else is undefined for SrcA if the last one wrote to Dst (erratum TEN-3868).
 */
#define TENSIX_UNPACR_ZERO(src)		TENSIX_OP(0x43, (src) << 23 | 0x01)
#define TENSIX_UNPACR_ZERO_GIVE		0

/* Per-thread words. */
#define TENSIX_THREAD_SRCA_SET		3
#define TENSIX_THREAD_MOD_SRC(mod)	(7 + 2 * (mod))
#define TENSIX_THREAD_MOD_DST(mod)	(23 + (mod))
#define TENSIX_THREAD_MOD_PACK(mod)	(31 + (mod))
#define TENSIX_THREAD_UNPACK_CONTEXT	39
#define TENSIX_THREAD_MOD_BIAS(mod)	(48 + (mod))
/* Add nothing to a modifier's number or to the phase, and let a release free its bank. */
#define TENSIX_MATH_DEFAULTS \
	TENSIX_SETC16(2, 0), TENSIX_SETC16(6, 0), TENSIX_SETC16(5, 0)

/* Shared words. Those named ZEROS are lists of words that select nothing which is wanted. */
#define TENSIX_STRIDES(first, second)	((second) << 12 | (first))	/* in bytes */
#define TENSIX_CFG_MATH_ZEROS		TENSIX_CFG_FORMAT_OVERRIDE

#define TENSIX_CFG_PACK_IN_XY		8
#define TENSIX_CFG_PACK_IN_ZW		9
#define TENSIX_CFG_PACK_READ		14
#define TENSIX_CFG_PACK_ZEROS		16
#define TENSIX_CFG_PACK_EDGE		20
#define TENSIX_CFG_PACK_COUNTERS(n)	(24 + (n))
#define TENSIX_CFG_PACKER(n)		(56 + (n) % 2 * 28 + (n) / 2 * 40)
#define  TENSIX_PACK_OTHERS_RELATIVE	(1u << 31)	/* to this address of packer 0 */
#define TENSIX_CFG_PACK_DST_OFFSET(n)	(152 + (n))

#define TENSIX_CFG_UNPACK_A_COUNTERS	41
#define TENSIX_CFG_UNPACK_A_OUT_XY	44
#define TENSIX_CFG_UNPACK_OUT_ZW(src)	(45 + 2 * (src))
#define TENSIX_CFG_UNPACKER(src)	(52 + 40 * (src))

/*
 * The vector unit never waits for a result. Its multiplier makes every zero positive, and of a NaN
 * it promises only that the lowest bit is set.
 */
#define SFP_INTERLOCK			0
#define SFP_IEEE			0
#define SFP_EXTENDED			0

#endif
