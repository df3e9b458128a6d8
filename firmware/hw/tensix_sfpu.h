/* SPDX-License-Identifier: MIT */
/* Instructions of the Tensix vector unit (SFPU): 32 lanes of 32 bits, in registers 0 to 7. */
#ifndef TT_HW_TENSIX_SFPU_H
#define TT_HW_TENSIX_SFPU_H

#include "tensix_isa.h"

/* Registers that can only be read. SFPCONFIG copies register 0 to one of 11 to 14. */
#define SFP_ZERO			9
#define SFP_ONE				10
#define SFP_LANE_TIMES_2		15

#define SFP_OP(opcode, vd, vc, imm, mode)						\
	TENSIX_OP(opcode, ((imm) & 0xfff) << 12 | (vc) << 8 | (vd) << 4 | (mode))
#define SFP_OPCODE(insn)		((insn) >> 24)
#define SFP_VD(insn)			((insn) >> 4 & 0xf)
#define SFP_VC(insn)			((insn) >> 8 & 0xf)
#define SFP_VB(insn)			((insn) >> 12 & 0xf)
#define SFP_VA(insn)			((insn) >> 16 & 0xf)

/* An access covers four rows of Dst: their even columns, or the odd if bit 1 of @row is set. */
#define SFP_AS_BF16			2
#define SFP_AS_FP32			3
#define SFP_AS_BITS			4
#define SFP_DST_OP(opcode, vd, as, row, mod)						\
	TENSIX_OP(opcode, (vd) << 20 | (as) << 16 | TENSIX_SFPU_MOD(mod) | (row))
#define SFPLOAD(vd, as, row, mod)	SFP_DST_OP(0x70, vd, as, row, mod)
#define SFPSTORE(vd, as, row, mod)	SFP_DST_OP(0x72, vd, as, row, mod)

#define SFPLOADI_BF16			0
#define SFPLOADI_FP16			1
#define SFPLOADI_UNSIGNED		2
#define SFPLOADI_LOW_HALF		10
#define SFPLOADI(vd, mode, imm)		TENSIX_OP(0x71, (vd) << 20 | (mode) << 16 | (imm))

/* Floating point: two cycles, rounded to nearest even, with denormals flushed. */
#define SFPMULI(vd, bf16)		TENSIX_OP(0x74, (bf16) << 8 | (vd) << 4)
#define SFPADDI(vd, bf16)		TENSIX_OP(0x75, (bf16) << 8 | (vd) << 4)
#define SFPMAD(vd, va, vb, vc)		SFP_OP(0x84, vd, vc, (va) << 4 | (vb), 0)

/* Fields of a float. */
#define SFPEXEXP(vd, vc)		SFP_OP(0x77, vd, vc, 0, 0)
#define SFPEXEXP_BIASED(vd, vc)		SFP_OP(0x77, vd, vc, 0, 1)
#define SFPEXMAN(vd, vc)		SFP_OP(0x78, vd, vc, 0, 0)	/* with the hidden bit */
#define SFPEXMAN_STORED(vd, vc)		SFP_OP(0x78, vd, vc, 0, 1)
#define SFPSETSGN(vd, vc)		SFP_OP(0x89, vd, vc, 0, 0)	/* vd keeps its sign */
#define SFPCLEARSGN(vd, vc)		SFP_OP(0x89, vd, vc, 0, 1)
#define SFPCAST(vd, vc)			SFP_OP(0x90, vd, vc, 0, 0)	/* from sign, magnitude */

/* Integers. Unless given SFPIADD_ALWAYS, an addition also leaves only some lanes enabled. */
#define SFPIADD_IF_NEGATIVE		0
#define SFPIADD_ALWAYS			4
#define SFPIADD_IF_NOT_NEGATIVE		8
#define SFPIADD(vd, vc, cond)		SFP_OP(0x79, vd, vc, 0, cond)
#define SFPIADD_IMM(vd, vc, imm, cond)	SFP_OP(0x79, vd, vc, imm, (cond) | 1)
#define SFPISUB(vd, vc, cond)		SFP_OP(0x79, vd, vc, 0, (cond) | 2)	/* vc - vd */
#define SFPIABS(vd, vc)			SFP_OP(0x7d, vd, vc, 0, 0)
#define SFPSHFT(vd, vc)			SFP_OP(0x7a, vd, vc, 0, 0)	/* left by vc */
#define SFPSHFT_IMM(vd, left)		SFP_OP(0x7a, vd, 0, left, 1)
#define SFPAND(vd, vc)			SFP_OP(0x7e, vd, vc, 0, 0)
#define SFPOR(vd, vc)			SFP_OP(0x7f, vd, vc, 0, 0)
#define SFPNOT(vd, vc)			SFP_OP(0x80, vd, vc, 0, 0)
#define SFPXOR(vd, vc)			SFP_OP(0x8d, vd, vc, 0, 0)

#define SFPMOV(vd, vc)			SFP_OP(0x7c, vd, vc, 0, 0)
#define SFPNEG(vd, vc)			SFP_OP(0x7c, vd, vc, 0, 1)
#define SFPSORT(min, max)		SFP_OP(0x92, min, max, 0, 1)
#define SFPROTATE(vd, vc)		SFP_OP(0x94, vd, vc, 0, 3)	/* in groups of 8 lanes */
/* In each column of lanes, exchange register and row: among 0 to 3, and among 4 to 7. */
#define SFPTRANSP			SFP_OP(0x8c, 0, 0, 0, 0)
#define SFPNOP				SFP_OP(0x8f, 0, 0, 0, 0)
#define SFPCONFIG(vd)			SFP_OP(0x91, vd, 0, 0, 0)
#define SFPCONFIG_PLAIN_LANES		SFP_OP(0x91, 15, 0, 0, 1)

/* Conditions test a register's bits as an integer, and disable the lanes that fail. */
#define SFPSETCC_NEGATIVE(vc)		SFP_OP(0x7b, 0, vc, 0, 0)
#define SFPSETCC_ZERO(vc)		SFP_OP(0x7b, 0, vc, 0, 6)
#define SFPENCC_ALL			SFP_OP(0x8a, 0, 0, 3, 10)

/* Only where SFP_EXTENDED is set. */
#define SFPARECIP(vd, vc)		SFP_OP(0x99, vd, vc, 0, 0)
#define SFPSHFT_FROM(vd, vc, left)	SFP_OP(0x7a, vd, vc, left, 5)
#define SFPMAD_NEGATE_PRODUCT		1

/* Whether @insn, which is no load or store, might read @reg. */
static inline __attribute__((always_inline)) int sfp_reads(uint32_t insn, uint32_t reg)
{
	switch (SFP_OPCODE(insn)) {
	case SFP_OPCODE(SFPMAD(0, 0, 0, 0)):
		return reg == SFP_VA(insn) || reg == SFP_VB(insn) || reg == SFP_VC(insn);
	case SFP_OPCODE(SFPCONFIG(0)):
		return reg == 0;
	case SFP_OPCODE(SFPTRANSP):
		return 1;
	case SFP_OPCODE(SFPENCC_ALL):
		return 0;
	default:
		return reg == SFP_VD(insn) || reg == SFP_VC(insn);
	}
}

/*
 * Whether an SFPNOP must separate two instructions. Even a unit with an interlock does not wait for
 * a rotation, nor for a two-cycle result that goes to one of these readers.
 */
static inline __attribute__((always_inline)) int sfp_needs_gap(uint32_t first, uint32_t second)
{
	uint32_t writer = SFP_OPCODE(first), reader = SFP_OPCODE(second);

	if (writer == SFP_OPCODE(SFPROTATE(0, 0)))
		return 1;
	if (writer != SFP_OPCODE(SFPMAD(0, 0, 0, 0)) && writer != SFP_OPCODE(SFPMULI(0, 0)) &&
	    writer != SFP_OPCODE(SFPADDI(0, 0)))
		return 0;
	if (!SFP_INTERLOCK || reader == SFP_OPCODE(SFPCONFIG(0)) ||
	    reader == SFP_OPCODE(SFPSORT(0, 0)) || reader == SFP_OPCODE(SFPROTATE(0, 0)) ||
	    reader == SFP_OPCODE(SFPIADD(0, 0, 0)) || reader == SFP_OPCODE(SFPSHFT(0, 0)))
		return sfp_reads(second, SFP_VD(first));
	return 0;
}

#endif
