/* SPDX-License-Identifier: GPL-2.0 */
/* What the vector unit's instructions share: operand fields, lane flags and writing a result. */
#ifndef CARD_TENSIX_SFPU_H
#define CARD_TENSIX_SFPU_H

#include "regs.h"

#define SFPU_WRITABLE_REGS 8
#define SFPU_REG_ZERO 9
#define SFPU_REG_ONE 10

enum sfpu_opcode {
	OP_SFPLOAD = 0x70,
	OP_SFPLOADI = 0x71,
	OP_SFPSTORE = 0x72,
	OP_SFPLUT = 0x73,
	OP_SFPMULI = 0x74,
	OP_SFPDIVP2 = 0x76,
	OP_SFPIADD = 0x79,
	OP_SFPSHFT = 0x7a,
	OP_SFPMOV = 0x7c,
	OP_SFPAND = 0x7e,
	OP_SFPOR = 0x7f,
	OP_SFPSETEXP = 0x82,
	OP_SFPSETMAN = 0x83,
	OP_SFPADD = 0x85,
	OP_SFPMUL = 0x86,
	OP_SFPSETSGN = 0x89,
	OP_SFPTRANSP = 0x8c,
	OP_SFPXOR = 0x8d,
	OP_SFPSTOCHRND = 0x8e,
	OP_SFPNOP = 0x8f,
	OP_SFPCAST = 0x90,
	OP_SFPCONFIG = 0x91,
	OP_SFPSWAP = 0x92,
	OP_SFPSHFT2 = 0x94,
	OP_SFPLUTFP32 = 0x95,
	OP_SFPLE = 0x96,
};

/* The modes of SFPLOAD and SFPSTORE. */
enum access_mode {
	AS_CONFIGURED = 0,
	AS_FP16 = 1,
	AS_BF16 = 2,
	AS_FP32 = 3,
	AS_INT32 = 4,
	AS_UINT16 = 6,
	AS_RAW32 = 7,
	AS_RAW32_SWAPPED = 9,
	AS_SIGN_MAGNITUDE = 12,
	AS_LOW_HALF = 14,
	AS_HIGH_HALF = 15,
};

/* Bits of the lane configuration. */
#define SFPU_SWAP_INDICES BIT(2)
#define SFPU_SWAP_REVERSED BIT(8)

/* The first four opcodes have their register and mode in the high bits. */
static __always_inline unsigned int sfpu_vd(uint32_t insn)
{
	return insn >> 24 <= OP_SFPLUT ? tx_bits(insn, 23, 20) : tx_bits(insn, 7, 4);
}

static __always_inline unsigned int sfpu_mode(uint32_t insn)
{
	return insn >> 24 <= OP_SFPLUT ? tx_bits(insn, 19, 16) : tx_bits(insn, 3, 0);
}

static __always_inline unsigned int sfpu_va(uint32_t insn)
{
	return tx_bits(insn, 19, 16);
}

static __always_inline unsigned int sfpu_vb(uint32_t insn)
{
	return tx_bits(insn, 15, 12);
}

static __always_inline unsigned int sfpu_vc(uint32_t insn)
{
	return tx_bits(insn, 11, 8);
}

static __always_inline int32_t sfpu_immediate(uint32_t insn)
{
	return (int32_t)(insn << 8) >> 20;
}

static __always_inline void sfpu_require_no_immediate(struct tensix *tx, uint32_t insn)
{
	tx_require(tx, !sfpu_immediate(insn), "this mode takes no immediate");
}

static __always_inline void sfpu_merge(struct tx_sfpu *sfpu, unsigned int reg,
				       const uint32_t *restrict value)
{
	for (int i = 0; i < TX_LANES; i++)
		sfpu->lreg[reg][i] ^= (sfpu->lreg[reg][i] ^ value[i]) & sfpu->enabled[i];
}

static __always_inline void sfpu_require_writable(struct tensix *tx, uint32_t insn)
{
	tx_require(tx, sfpu_vd(insn) < SFPU_WRITABLE_REGS, "L%u is a constant", sfpu_vd(insn));
}

static inline void sfpu_require_all_lanes(struct tensix *tx)
{
	uint32_t all = ~0U;

	for (int i = 0; i < TX_LANES; i++)
		all &= tx->sfpu.enabled[i];
	tx_require(tx, all, "configuring only some lanes is not supported");
}

/* Writes the enabled lanes of the instruction's destination. Returns 0, for "done". */
static __always_inline uint64_t sfpu_result(struct tensix *tx, uint32_t insn,
					    const uint32_t *restrict value)
{
	sfpu_require_writable(tx, insn);
	sfpu_merge(&tx->sfpu, sfpu_vd(insn), value);
	return 0;
}

/* The multiplier delivers a cycle later than the rest. */
static __always_inline uint64_t sfpu_late_result(struct tensix *tx, uint32_t insn,
						 const uint32_t *restrict value)
{
	tx->sfpu.late_reg = sfpu_vd(insn);
	tx->sfpu.late_until = tx->now + 2;
	tx->sfpu.rotating = insn >> 24 == OP_SFPSHFT2 && !tx->chip->sfpu_interlock;
	tx->issuing->after_late = tx->issuing->head + 1;
	return sfpu_result(tx, insn, value);
}

static __always_inline void sfpu_flags_changed(struct tx_sfpu *sfpu)
{
	uint32_t always = tx_mask_if(!sfpu->flags.used);

	for (int i = 0; i < TX_LANES; i++)
		sfpu->enabled[i] = sfpu->flags.lane[i] | always;
}

/* Sets each enabled lane's flag to bit 31 of @value, or to its inverse. */
static __always_inline void sfpu_set_flags(struct tx_sfpu *sfpu, const uint32_t *restrict value,
					   bool invert)
{
	for (int i = 0; i < TX_LANES; i++) {
		uint32_t flag = (uint32_t)((int32_t)value[i] >> 31) ^ tx_mask_if(invert);

		sfpu->flags.lane[i] ^= (sfpu->flags.lane[i] ^ flag) & sfpu->enabled[i];
	}
	sfpu_flags_changed(sfpu);
}

/* One step of a lane's linear feedback shift register. */
static __always_inline uint32_t sfpu_next_random(uint32_t x)
{
	return ~(x >> 31 ^ x >> 21 ^ x >> 1 ^ x) << 31 | x >> 1;
}

static __always_inline void sfpu_step_random(struct tx_sfpu *sfpu)
{
	for (int i = 0; i < TX_LANES; i++)
		sfpu->random[i] = tx_pick(sfpu->enabled[i], sfpu_next_random(sfpu->random[i]),
					  sfpu->random[i]);
}

#endif
