// SPDX-License-Identifier: GPL-2.0
/* The vector unit's floating point instructions. */
#include "sfpu.h"

/* Guard, round and sticky bits below the last place. */
#define EXTRA_BITS 3

/* Lost bits stick to the last place, unless all are lost. */
static __always_inline uint32_t shift_sticky(uint32_t x, int32_t places)
{
	uint32_t rest;

	places = tx_min(places, 31);
	rest = x >> places;
	return rest | ((rest != 0) & (rest << places != x));
}

/* The sign is left to the caller. A result below the least normal number is zero. */
static __always_inline uint32_t normalise(uint32_t sum, int32_t exponent, bool ieee)
{
	int32_t excess = tx_top_bit(sum | 1) - (23 + EXTRA_BITS), right, left;
	uint32_t digits, result;

	exponent += excess;
	excess += ieee & (exponent <= 0);
	right = tx_max(excess, 0);
	left = tx_max(-excess, 0);
	digits = sum << left >> right | ((right > 0) & ((sum & (ieee ? right | 1 : 1)) != 0));
	result = (uint32_t)tx_max(exponent, 0) << 23 | (digits >> EXTRA_BITS & TX_MANTISSA);
	result += (digits & 7) + (result & 1) > 4;
	result &= tx_mask_if((sum != 0) & (ieee | (exponent >= 0)));
	return tx_pick((sum != 0) & (exponent >= 255), TX_EXPONENT, tx_flush_to_zero(result));
}

/*
 * a x b + c. The product keeps only three extra bits, and overflows or underflows on its own
 * before the addition. Unless @ieee, every zero is positive, and a NaN is whatever the adder made
 * of its operands, with the exponent and the last bit set.
 */
static __always_inline uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c, bool ieee)
{
	const int32_t infinity = TX_EXPONENT;
	uint32_t sign = (a ^ b) & TX_SIGN, digits_a = tx_digits(a), digits_b = tx_digits(b);
	uint32_t product = (uint32_t)((uint64_t)digits_a * digits_b >> (23 - EXTRA_BITS)) |
			   (digits_a * digits_b << (9 + EXTRA_BITS) != 0);
	int32_t exponent = tx_min(tx_exponent(a) + tx_exponent(b) - 127, 255);
	int32_t greater_factor = tx_max(tx_magnitude(a), tx_magnitude(b));
	bool infinite = greater_factor == infinity, overflows = infinite | (exponent == 255);
	bool no_product = (product == 0) | (exponent < 0);
	bool invalid = (greater_factor > infinity) | (infinite & (product == 0)) |
		       ((ieee ? infinite : overflows) & (c == (sign ^ (TX_SIGN | TX_EXPONENT))));
	int32_t common = tx_max((int32_t)tx_pick(no_product, 0, exponent), tx_exponent(c));
	int32_t sum = tx_signed(sign, shift_sticky(tx_pick(no_product, 0, product),
						   tx_max(common - exponent, 0))) +
		      tx_signed(c, shift_sticky(tx_digits(c) << EXTRA_BITS,
						common - tx_exponent(c)));
	uint32_t size = normalise(tx_signed(sum, sum), common, ieee), result, nan;

	if (ieee) {
		result = size | tx_pick(sum, sum & TX_SIGN, sign & c);
		nan = TX_NAN;
	} else {
		result = size | (sum & TX_SIGN & tx_mask_if(size));
		nan = size | tx_pick(invalid, sign, c & TX_SIGN) | TX_EXPONENT | 1;
	}
	result = tx_pick(overflows, sign | TX_EXPONENT, result);
	result = tx_pick(tx_magnitude(c) == infinity, c, result);
	return tx_pick(invalid | (tx_magnitude(c) > infinity), nan, result);
}

/* Bit 0 of @negate negates the product and bit 1 the addend. */
TX_VECTORISED static void multiply_lanes(const struct tensix *tx, const uint32_t *a,
					 const uint32_t *b, const uint32_t *c, unsigned int negate,
					 uint32_t *restrict out)
{
	if (tx->chip->sfpu_ieee)
		for (int i = 0; i < TX_LANES; i++)
			out[i] = multiply_add(a[i] ^ negate << 31, b[i], c[i] ^ negate >> 1 << 31,
					      true);
	else
		for (int i = 0; i < TX_LANES; i++)
			out[i] = multiply_add(a[i], b[i], c[i], false);
}

TX_VECTORISED static uint64_t run_multiplier(struct tensix *tx, uint32_t insn, const uint32_t *a,
					     const uint32_t *b, const uint32_t *c,
					     unsigned int negate)
{
	uint32_t out[TX_LANES];

	multiply_lanes(tx, a, b, c, negate, out);
	return sfpu_late_result(tx, insn, out);
}

static uint64_t sfpmad(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int a = sfpu_va(insn), b = sfpu_vb(insn), c = sfpu_vc(insn);
	const struct tx_sfpu *sfpu = &tx->sfpu;

	tx_require(tx, insn >> 24 != OP_SFPADD || a == SFPU_REG_ONE || b == SFPU_REG_ONE,
		   "one factor must be L10");
	tx_require(tx, insn >> 24 != OP_SFPMUL || c == SFPU_REG_ZERO, "the addend must be L9");
	return run_multiplier(tx, insn, sfpu->lreg[a], sfpu->lreg[b], sfpu->lreg[c],
			      sfpu_mode(insn));
}

TX_VECTORISED static uint64_t with_immediate(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const struct tx_sfpu *sfpu = &tx->sfpu;
	bool multiply = insn >> 24 == OP_SFPMULI;
	uint32_t immediate[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		immediate[i] = tx_bits(insn, 23, 8) << 16;
	return run_multiplier(tx, insn, immediate,
			      sfpu->lreg[multiply ? sfpu_vd(insn) : SFPU_REG_ONE],
			      sfpu->lreg[multiply ? SFPU_REG_ZERO : sfpu_vd(insn)], 0);
}

/* Of three registers, the one for a size below 1, below 2, or above. */
static __always_inline uint32_t table_entry(const struct tx_sfpu *sfpu, unsigned int first,
					    int lane, uint32_t size)
{
	return tx_pick(size < TX_ONE, sfpu->lreg[first][lane],
		       tx_pick(size < tx_float_bits(2), sfpu->lreg[first + 1][lane],
			       sfpu->lreg[first + 2][lane]));
}

/* A sign, three bits of negated exponent and four of mantissa; all ones is zero. */
static __always_inline uint32_t byte_coefficient(uint32_t x)
{
	return tx_pick(x == 0xff, 0,
		       x >> 7 << 31 | (127 - tx_bits(x, 6, 4)) << 23 | tx_bits(x, 3, 0) << 19);
}

/* Like fp16, but it is the greatest exponent that stands for zero. */
static __always_inline uint32_t half_coefficient(uint32_t x)
{
	uint32_t wide = tx_fp16_to_src(x);

	return tx_pick(tx_exponent(wide) == 31, wide & ~TX_EXPONENT, wide + (TX_REBIAS << 23));
}

/* A line through |L3| with coefficients from L0-L2, and the sign of L3. */
TX_VECTORISED static uint64_t sfplut(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *x = tx->sfpu.lreg[3];
	uint32_t size[TX_LANES], slope[TX_LANES], offset[TX_LANES], out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		uint32_t entry = table_entry(&tx->sfpu, 0, i, tx_magnitude(x[i]));

		size[i] = tx_magnitude(x[i]);
		slope[i] = byte_coefficient(tx_bits(entry, 15, 8));
		offset[i] = byte_coefficient(tx_bits(entry, 7, 0));
	}
	multiply_lanes(tx, slope, size, offset, 0, out);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_magnitude(out[i]) | (x[i] & TX_SIGN);
	return sfpu_late_result(tx, insn, out);
}

/* Six lines through |L3|, which change at 0.5, 1, 1.5, 2 and 3: two to a register. */
TX_VECTORISED static uint64_t sfplutfp32(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t size[TX_LANES], slope[TX_LANES], offset[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		uint32_t x = tx_magnitude(tx->sfpu.lreg[3][i]);
		uint32_t middle = tx_pick(x < TX_ONE, tx_float_bits(0.5F),
					  tx_pick(x < tx_float_bits(2), tx_float_bits(1.5F),
						  tx_float_bits(3)));
		unsigned int shift = tx_pick(x < middle, 16, 0);

		size[i] = x;
		slope[i] = half_coefficient(table_entry(&tx->sfpu, 0, i, x) << shift);
		offset[i] = half_coefficient(table_entry(&tx->sfpu, 4, i, x) << shift);
	}
	return run_multiplier(tx, insn, slope, size, offset, 0);
}

/* Seven bits of the reciprocal of the middle of the interval that seven bits of input select. */
TX_VECTORISED static uint64_t sfparecip(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		float middle = (float)(int32_t)tx_bits(in[i], 22, 16) + 128.5F;
		uint32_t digits = (int32_t)(32768 / middle + 0.5F) - 128;
		int32_t exponent = 253 - tx_exponent(in[i]);
		uint32_t size = tx_pick(exponent > 0, (uint32_t)exponent << 23 | digits << 16, 0);

		out[i] = (in[i] & TX_SIGN) | tx_pick(in[i] & TX_EXPONENT, size, TX_EXPONENT);
	}
	return sfpu_result(tx, insn, out);
}

static __always_inline uint32_t with_exponent(uint32_t x, uint32_t exponent)
{
	return (x & ~TX_EXPONENT) | (exponent << 23 & TX_EXPONENT);
}

TX_VECTORISED static uint64_t sfpdivp2(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	int32_t operand = sfpu_immediate(insn);
	bool add = sfpu_mode(insn);
	uint32_t out[TX_LANES];

	tx_require(tx, operand == (int8_t)operand, "%d does not fit an exponent", operand);
	for (int i = 0; i < TX_LANES; i++) {
		int32_t old = tx_exponent(in[i]);

		out[i] = with_exponent(in[i], tx_pick(add, tx_pick(old == 255, old, old + operand),
						      operand));
	}
	return sfpu_result(tx, insn, out);
}

TX_VECTORISED static uint64_t sfpexexp(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_exponent(in[i]) - (tx_bit(insn, 0) ? 0 : 127);
	sfpu_result(tx, insn, out);
	if (tx_bit(insn, 1))
		sfpu_set_flags(&tx->sfpu, out, tx_bit(insn, 3));
	return 0;
}

TX_VECTORISED static uint64_t sfpexman(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		out[i] = (in[i] & TX_MANTISSA) | (tx_bit(insn, 0) ? 0 : TX_HIDDEN_BIT);
	return sfpu_result(tx, insn, out);
}

/* VC with one field replaced: by the immediate (mode 1), or else from VD. */
TX_VECTORISED static uint64_t set_field(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum sfpu_opcode which = insn >> 24;
	uint32_t field = which == OP_SFPSETEXP ? TX_EXPONENT :
			 which == OP_SFPSETSGN ? TX_SIGN : TX_MANTISSA;
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)], *old = tx->sfpu.lreg[sfpu_vd(insn)];
	uint32_t immediate = (uint32_t)sfpu_immediate(insn) << __builtin_ctz(field);
	unsigned int mode = sfpu_mode(insn), shift = which == OP_SFPSETEXP && !mode ? 23 : 0;
	uint32_t out[TX_LANES];

	if (mode != 1)
		sfpu_require_no_immediate(tx, insn);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = (in[i] & ~field) |
			 (tx_pick(mode == 1, immediate, old[i] << shift) & field);
	return sfpu_result(tx, insn, out);
}

/* Halves round away from zero. */
static __always_inline uint32_t round_to_bf16(uint32_t x)
{
	return tx_pick(tx_exponent(x) == 255, x & ~TX_MANTISSA,
		       (tx_flush_to_zero(x) + 0x8000) & TX_BF16_BITS);
}

static __always_inline uint32_t round_to_integer(uint32_t x, int32_t limit, uint32_t sign)
{
	int32_t places = tx_min(tx_max(127 + 22 - tx_exponent(x), 0), 31);
	uint32_t size = tx_min((int32_t)((tx_digits(x) >> places) + 1) >> 1, limit);

	return size | (x & sign & tx_mask_if(size));
}

TX_VECTORISED static uint64_t sfpstochrnd(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	static const int32_t limits[8] = { [2] = 255, [3] = 127, [6] = 65535, [7] = 32767 };
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	unsigned int mode = sfpu_mode(insn);
	uint32_t out[TX_LANES];

	tx_require(tx, !tx_bits(insn, 22, 21), "only rounding to nearest is supported");
	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_pick(mode == 1, round_to_bf16(in[i]),
				 round_to_integer(in[i], limits[mode], mode << 31));
	sfpu_step_random(&tx->sfpu);
	return sfpu_result(tx, insn, out);
}

/* From sign and magnitude to fp32 (mode 0), or to two's complement and back. */
TX_VECTORISED static uint64_t sfpcast(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		out[i] = (in[i] & TX_SIGN) | tx_pick(sfpu_mode(insn), tx_signed(in[i], in[i]),
						     tx_float_bits((float)tx_magnitude(in[i])));
	return sfpu_result(tx, insn, out);
}

/* VD against VC: sets the flags (mode 1) or writes a mask. */
TX_VECTORISED static uint64_t compare(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *c = tx->sfpu.lreg[sfpu_vc(insn)], *d = tx->sfpu.lreg[sfpu_vd(insn)];
	uint32_t invert = tx_mask_if(insn >> 24 == OP_SFPLE), out[TX_LANES];

	sfpu_require_writable(tx, insn);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_mask_if(tx_rank(d[i]) > tx_rank(c[i])) ^ invert;
	if (sfpu_mode(insn) != 1)
		return sfpu_result(tx, insn, out);
	sfpu_set_flags(&tx->sfpu, out, false);
	return 0;
}

#define C TX_READS_VC
#define CD (TX_READS_VC | TX_READS_VD)
#define ABC (TX_READS_VA | TX_READS_VB | TX_READS_VC)

const struct tx_insn tx_sfpu_float_insns[] = {
	{ OP_SFPLUT, "SFPLUT", sfplut, 0xff0000, TX_SFPU, 2, 0, 0x0010 },
	{ OP_SFPMULI, "SFPMULI", with_immediate, 0xffffff, TX_SFPU, 2, TX_READS_VD, 0x0001 },
	{ 0x75, "SFPADDI", with_immediate, 0xffffff, TX_SFPU, 2, TX_READS_VD, 0x0001 },
	{ OP_SFPDIVP2, "SFPDIVP2", sfpdivp2, 0xffffff, TX_SFPU, 1, C, 0x0003 },
	{ 0x77, "SFPEXEXP", sfpexexp, 0x000fff, TX_SFPU, 1, C, 0x0407 },
	{ 0x78, "SFPEXMAN", sfpexman, 0x000fff, TX_SFPU, 1, C, 0x0003 },
	{ OP_SFPSETEXP, "SFPSETEXP", set_field, 0x0fffff, TX_SFPU, 1, CD, 0x0007 },
	{ OP_SFPSETMAN, "SFPSETMAN", set_field, 0x000fff, TX_SFPU, 1, CD, 0x0003 },
	{ 0x84, "SFPMAD", sfpmad, 0x0fffff, TX_SFPU, 2, ABC, 0x000f },
	{ OP_SFPADD, "SFPADD", sfpmad, 0x0fffff, TX_SFPU, 2, ABC, 0x000f },
	{ OP_SFPMUL, "SFPMUL", sfpmad, 0x0fffff, TX_SFPU, 2, ABC, 0x0003 },
	{ OP_SFPSETSGN, "SFPSETSGN", set_field, 0x001fff, TX_SFPU, 1, CD, 0x0003 },
	{ OP_SFPSTOCHRND, "SFPSTOCHRND", sfpstochrnd, 0x60ffff, TX_SFPU, 1, C, 0x00ce },
	{ OP_SFPCAST, "SFPCAST", sfpcast, 0x000fff, TX_SFPU, 1, C, 0x0009 },
	{ OP_SFPLUTFP32, "SFPLUTFP32", sfplutfp32, 0x0000ff, TX_SFPU, 2, 0, 0x0004 },
	{ OP_SFPLE, "SFPLE", compare, 0x000fff, TX_SFPU, 1, CD, 0x0102 },
	{ 0x97, "SFPGT", compare, 0x000fff, TX_SFPU, 1, CD, 0x0102 },
	{ 0x99, "SFPARECIP", sfparecip, 0x000fff, TX_SFPU, 1, C, 0x0001 },
	{}
};
