// SPDX-License-Identifier: GPL-2.0
/* The scalar unit, which works on a thread's GPRs. */
#include "state.h"

#define OP_ADDDMAREG 0x58

#define REGISTER_BASE 0xffb00000
#define STREAM_BASE 0xffb40000
#define STREAM_SIZE 0x40000

static uint64_t setdmareg(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t *gpr = &th->gpr[tx_bits(insn, 6, 1)];
	unsigned int shift = 16 * tx_bit(insn, 0);

	tx_require(tx, !tx_bit(insn, 7), "reading the packer's state is not supported");
	*gpr = (*gpr & ~(0xffffU << shift)) | tx_bits(insn, 23, 8) << shift;
	return 0;
}

static uint64_t add_or_multiply(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t a = th->gpr[tx_bits(insn, 5, 0)], b = th->gpr[tx_bits(insn, 11, 6)];
	bool add = insn >> 24 == OP_ADDDMAREG;

	tx_require(tx, !tx_bit(insn, 23), "an immediate operand is not supported");
	th->gpr[tx_bits(insn, 17, 12)] = add ? a + b : (a & 0xffff) * (b & 0xffff);
	return 0;
}

static uint64_t dmanop(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	return 0;
}

static uint64_t storereg(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t addr = REGISTER_BASE + 4 * tx_bits(insn, 17, 0);
	uint32_t value = th->gpr[tx_bits(insn, 23, 18)];

	/* These stores tell other cores that a buffer is full or free. */
	for (int unit = TX_UNPACK0; unit <= TX_PACK; unit++)
		tx_require(tx, th->busy_until[unit] <= tx->now,
			   "it overtakes this thread's %s: a STALLWAIT is missing",
			   unit == TX_PACK ? "packing" : "unpacking");
	tx_require(tx,
		   addr - STREAM_BASE < STREAM_SIZE &&
			   tx->params.ops->reg_write(tx->params.tile, addr, value, tx->now),
		   "0x%08x is no supported stream register", addr);
	return 0;
}

const struct tx_insn tx_scalar_insns[] = {
	{ 0x45, "SETDMAREG", setdmareg, 0xffffff, TX_SCALAR, 1, TX_POLLED },
	{ OP_ADDDMAREG, "ADDDMAREG", add_or_multiply, 0x83ffff, TX_SCALAR, 3, TX_POLLED },
	{ 0x5a, "MULDMAREG", add_or_multiply, 0x83ffff, TX_SCALAR, 3, TX_POLLED },
	{ 0x60, "DMANOP", dmanop, 0, TX_SCALAR, 1 },
	{ 0x67, "STOREREG", storereg, 0xffffff, TX_SCALAR, 3, TX_SIGNALS },
	{}
};
