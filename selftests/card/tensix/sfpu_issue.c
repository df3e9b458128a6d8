// SPDX-License-Identifier: GPL-2.0
/* What every vector instruction passes first: the interlock, and the hazards that it misses. */
#include "sfpu.h"

#define FIRST_TEMPLATE_REG 12

/* The registers that the interlock believes an instruction to read. */
static uint32_t seen_reads(const struct tx_insn *kind, uint32_t insn)
{
	uint32_t regs = (kind->flags & TX_READS_VA ? BIT(sfpu_va(insn)) : 0) |
			(kind->flags & TX_READS_VB ? BIT(sfpu_vb(insn)) : 0) |
			(kind->flags & TX_READS_VC ? BIT(sfpu_vc(insn)) : 0) |
			(kind->flags & TX_READS_VD ? BIT(sfpu_vd(insn)) : 0);

	switch (kind->opcode) {
	case OP_SFPLUT:
		return 0x0f;
	case OP_SFPLUTFP32:
		return 0x7f;
	case OP_SFPTRANSP:
		return 0xff;
	case OP_SFPSWAP:
		return sfpu_mode(insn) ? 0 : regs;
	case OP_SFPSHFT2:
		return sfpu_mode(insn) == 5 ? regs : 0;
	default:
		return regs;
	}
}

/* The reads that it misses, by the errata. */
static uint32_t unseen_reads(uint32_t insn)
{
	unsigned int mode = sfpu_mode(insn);

	switch (insn >> 24) {
	case OP_SFPIADD:
		return mode & 1 ? 0 : BIT(sfpu_vd(insn));
	case OP_SFPSHFT:
		return mode & 4 ? 0 : BIT(sfpu_vd(insn));
	case OP_SFPAND:
	case OP_SFPOR:
		return mode ? BIT(sfpu_vb(insn)) : 0;
	case OP_SFPCONFIG:
		return mode ? 0 : BIT(0);
	case OP_SFPSWAP:
		return BIT(sfpu_vc(insn)) | BIT(sfpu_vd(insn));
	case OP_SFPSHFT2:
		return BIT(mode == 5 ? sfpu_vb(insn) : sfpu_vc(insn));
	default:
		return 0;
	}
}

/* The registers that it does read. */
static uint32_t all_reads(const struct tx_insn *kind, uint32_t insn)
{
	uint32_t regs = seen_reads(kind, insn) | unseen_reads(insn);
	uint32_t c = BIT(sfpu_vc(insn)), d = BIT(sfpu_vd(insn));
	unsigned int mode = sfpu_mode(insn);

	switch (kind->opcode) {
	case OP_SFPLOAD:
		return mode >= AS_LOW_HALF ? d : 0;
	case OP_SFPLOADI:
		return tx_bit(mode, 3) ? d : 0;
	case OP_SFPSHFT:
		return mode ? d : regs;
	case OP_SFPSETEXP:
	case OP_SFPSETMAN:
	case OP_SFPSETSGN:
		return mode == 1 ? c : regs;
	case OP_SFPSHFT2:
		return c | unseen_reads(insn);
	default:
		return regs;
	}
}

/* Whether it needs the part of the unit that a rotation of lanes holds for a second cycle. */
static bool collides_with_rotation(uint32_t insn)
{
	switch (insn >> 24) {
	case OP_SFPDIVP2 ... OP_SFPSHFT:
	case OP_SFPMOV ... OP_SFPSETMAN:
	case OP_SFPSETSGN:
	case OP_SFPXOR ... OP_SFPSTOCHRND:
	case OP_SFPCAST:
		return true;
	default:
		return insn >> 24 == OP_SFPSHFT2 && sfpu_mode(insn) == 5;
	}
}

/* A slow core is no guard: whenever the thread has to wait, its queue closes the gap. */
static bool may_be_next_cycle(struct tx_thread *th)
{
	return th->after_late && th->head == th->after_late && !tx_op_at(th, th->head)->gap;
}

uint64_t tx_sfpu_issue(struct tensix *tx, struct tx_thread *th, const struct tx_insn *kind,
		       uint32_t insn)
{
	const struct tx_sfpu *sfpu = &tx->sfpu;
	bool interlock = tx->chip->sfpu_interlock;
	unsigned int vd = sfpu_vd(insn);

	if (vd >= FIRST_TEMPLATE_REG && kind->opcode != OP_SFPCONFIG) {
		/* The instruction is not run but kept for SFPLOADMACRO, which is refused. */
		tx_require(tx, kind->opcode > OP_SFPLUT, "L%u cannot be used here", vd);
		sfpu_require_all_lanes(tx);
		return 0;
	}
	tx_require(tx, tx_bit(kind->modes, sfpu_mode(insn)), "mode %u is not supported",
		   sfpu_mode(insn));

	if (interlock && sfpu->late_until > tx->now &&
	    tx_bit(seen_reads(kind, insn), sfpu->late_reg))
		return sfpu->late_until;
	if (sfpu->late_until > tx->now || (!interlock && may_be_next_cycle(th))) {
		uint32_t unguarded = interlock ? unseen_reads(insn) : all_reads(kind, insn);

		tx_require(tx, !tx_bit(unguarded, sfpu->late_reg),
			   "it reads L%u before it is ready: an SFPNOP is missing", sfpu->late_reg);
		tx_require(tx, !sfpu->rotating || !collides_with_rotation(insn),
			   "it follows a rotation of lanes: an SFPNOP is missing");
	}
	if (sfpu->lane_config & SFPU_SWAP_INDICES)
		tx_require(tx,
			   vd / 4 != 1 || kind->opcode < OP_SFPLUT || kind->opcode == OP_SFPCONFIG,
			   "silicon corrupts a write to L%u while swaps track indices", vd);
	return kind->run(tx, th, insn);
}
