// SPDX-License-Identifier: GPL-2.0
/* The vector unit's integer and bitwise instructions. */
#include "sfpu.h"

#define OP_SFPNOT 0x80

/* VC plus the immediate (mode bit 0), minus VD (bit 1), or plus VD. Flags follow the sign. */
TX_VECTORISED static uint64_t sfpiadd(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *c = tx->sfpu.lreg[sfpu_vc(insn)], *d = tx->sfpu.lreg[sfpu_vd(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		out[i] = c[i] + tx_pick(tx_bit(insn, 0), sfpu_immediate(insn),
					tx_signed(insn << 30, d[i]));
	sfpu_result(tx, insn, out);
	if (!tx_bit(insn, 2))
		sfpu_set_flags(&tx->sfpu, out, tx_bit(insn, 3));
	return 0;
}

/* Left, or right for a negative amount. */
static __always_inline uint32_t shift(uint32_t x, uint32_t amount, bool arithmetic)
{
	unsigned int places = tx_signed(amount, amount) & 31;

	return tx_pick(amount & TX_SIGN, tx_pick(arithmetic, (int32_t)x >> places, x >> places),
		       x << places);
}

TX_VECTORISED static uint64_t sfpshft(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[tx_bit(insn, 2) ? sfpu_vc(insn) : sfpu_vd(insn)];
	const uint32_t *amount = tx->sfpu.lreg[sfpu_vc(insn)];
	bool immediate = tx_bit(insn, 0);
	uint32_t out[TX_LANES];

	if (!immediate)
		sfpu_require_no_immediate(tx, insn);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = shift(in[i], tx_pick(immediate, sfpu_immediate(insn), amount[i]),
			       tx_bit(insn, 1));
	return sfpu_result(tx, insn, out);
}

TX_VECTORISED static uint64_t sfpshft2(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { ROTATE_LANES = 3, SHIFT_LANES, SHIFT_BITS } mode = sfpu_mode(insn);
	const uint32_t *c = tx->sfpu.lreg[sfpu_vc(insn)], *b = tx->sfpu.lreg[sfpu_vb(insn)];
	uint32_t out[TX_LANES];

	if (mode == SHIFT_BITS) {
		for (int i = 0; i < TX_LANES; i++)
			out[i] = shift(b[i], c[i], false);
		return sfpu_result(tx, insn, out);
	}
	/* Each row of eight lanes moves by one. */
	sfpu_require_no_immediate(tx, insn);
	memcpy(out + 1, c, sizeof(out) - sizeof(*out));
	for (int i = 0; i < TX_LANES; i += 8)
		out[i] = mode == ROTATE_LANES ? c[i + 7] : 0;
	if (tx->chip->sfpu_interlock)
		tx_reserve(tx, TX_SFPU, 1, OP_SFPNOP, OP_SFPNOP);
	return sfpu_late_result(tx, insn, out);
}

/* Of a two's complement number (mode 0), or of a float; a negative NaN stays as it is. */
TX_VECTORISED static uint64_t sfpabs(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		bool nan = tx_magnitude(in[i]) > (int32_t)TX_EXPONENT;

		out[i] = tx_pick(sfpu_mode(insn), tx_pick(nan, in[i], tx_magnitude(in[i])),
				 tx_signed(in[i], in[i]));
	}
	return sfpu_result(tx, insn, out);
}

TX_VECTORISED static uint64_t bitwise(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *b = tx->sfpu.lreg[sfpu_mode(insn) ? sfpu_vb(insn) : sfpu_vd(insn)];
	const uint32_t *c = tx->sfpu.lreg[sfpu_vc(insn)];
	unsigned int opcode = insn >> 24;
	/* The result where both operands have a one, and where just one has. */
	uint32_t both = tx_mask_if(opcode == OP_SFPAND || opcode == OP_SFPOR);
	uint32_t one = tx_mask_if(opcode != OP_SFPAND);
	uint32_t out[TX_LANES];

	if (!sfpu_mode(insn))
		sfpu_require_no_immediate(tx, insn);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_pick(opcode == OP_SFPNOT, ~c[i],
				 (b[i] & c[i] & both) | ((b[i] ^ c[i]) & one));
	return sfpu_result(tx, insn, out);
}

/* Counts leading zeros, without the sign for mode bit 2. Bit 1 flags the lanes that are not 0. */
TX_VECTORISED static uint64_t sfplz(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES], nonzero[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		uint32_t x = in[i] & ~(tx_bit(insn, 2) << 31);

		nonzero[i] = tx_mask_if(x);
		out[i] = tx_pick(x > 1, 30 - tx_top_bit(x >> 1), 32 - x);
	}
	sfpu_result(tx, insn, out);
	if (tx_bit(insn, 1))
		sfpu_set_flags(&tx->sfpu, nonzero, false);
	return 0;
}

/* The low (mode 0) or high 23 bits of the product of two 23-bit numbers. */
TX_VECTORISED static uint64_t sfpmul24(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *a = tx->sfpu.lreg[sfpu_va(insn)], *b = tx->sfpu.lreg[sfpu_vb(insn)];
	unsigned int places = sfpu_mode(insn) ? 23 : 0;
	uint32_t out[TX_LANES];

	tx_require(tx, sfpu_vc(insn) == SFPU_REG_ZERO, "the addend must be L9");
	for (int i = 0; i < TX_LANES; i++)
		out[i] = (uint64_t)(a[i] & TX_MANTISSA) * (b[i] & TX_MANTISSA) >> places &
			 TX_MANTISSA;
	return sfpu_late_result(tx, insn, out);
}

#define C TX_READS_VC
#define CD (TX_READS_VC | TX_READS_VD)
#define AB (TX_READS_VA | TX_READS_VB)

const struct tx_insn tx_sfpu_integer_insns[] = {
	{ OP_SFPIADD, "SFPIADD", sfpiadd, 0xffffff, TX_SFPU, 1, C, 0x0777 },
	{ OP_SFPSHFT, "SFPSHFT", sfpshft, 0xffffff, TX_SFPU, 1, C, 0x00af },
	{ 0x7d, "SFPABS", sfpabs, 0x000fff, TX_SFPU, 1, C, 0x0003 },
	{ OP_SFPAND, "SFPAND", bitwise, 0x00ffff, TX_SFPU, 1, CD, 0x0003 },
	{ OP_SFPOR, "SFPOR", bitwise, 0x00ffff, TX_SFPU, 1, CD, 0x0003 },
	{ OP_SFPNOT, "SFPNOT", bitwise, 0x000ff0, TX_SFPU, 1, C, 0x0001 },
	{ 0x81, "SFPLZ", sfplz, 0x000fff, TX_SFPU, 1, C, 0x0015 },
	{ OP_SFPXOR, "SFPXOR", bitwise, 0x000ff0, TX_SFPU, 1, CD, 0x0001 },
	{ OP_SFPSHFT2, "SFPSHFT2", sfpshft2, 0x00ffff, TX_SFPU, 2, CD, 0x0038 },
	{ 0x98, "SFPMUL24", sfpmul24, 0x0fffff, TX_SFPU, 2, AB, 0x0003 },
	{}
};
