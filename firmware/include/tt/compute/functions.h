/* SPDX-License-Identifier: MIT */
/*
 * Elementary functions as SFPU programs. Each takes its argument in L0, a second in L4, and
 * leaves the result in L0. They work in fp32, with fewer terms when Dst holds bf16. Polynomials
 * are minimax fits for the result's relative error, highest power first.
 */
#ifndef TT_COMPUTE_FUNCTIONS_H
#define TT_COMPUTE_FUNCTIONS_H

#include <tt/compute/arithmetic.h>

#define TT_LN2		0.693147181f

/* One step of Horner's rule in L2. The load of L3 fills the previous step's second cycle. */
TT_INLINE void tt_sfpu_term(struct tt_sfpu *s, uint32_t x, float coefficient)
{
	tt_sfpu_set_coefficient(s, TT_L3, coefficient);
	tt_sfpu_mad(s, TT_L2, TT_L2, x, TT_L3);
}

/* Limit @vd from above; a canonical NaN becomes the limit. Uses L3. */
TT_INLINE void tt_sfpu_at_most(struct tt_sfpu *s, uint32_t vd, float limit)
{
	tt_sfpu_set(s, TT_L3, limit);
	tt_sfpu_emit(s, SFPSORT(vd, TT_L3));
}

/* exp(x) = 2^k exp(r), with r in [0, ln 2). A NaN must be canonical. Uses L1 to L3. */
TT_INLINE void tt_sfpu_exp_canonical(struct tt_sfpu *s)
{
	/* Adding this leaves a small number's nearest integer in the low bits. */
	const float rounder = 0x1.8p23f;

	tt_sfpu_set(s, TT_L1, -88.0f);
	tt_sfpu_emit(s, SFPSORT(TT_L1, TT_L0));
	tt_sfpu_set(s, TT_L1, 1 / TT_LN2);
	/* The exponent's bias, less a half to round down, but so that x = 0 gives k = 0. */
	tt_sfpu_set(s, TT_L2, 126.50001f);
	tt_sfpu_mad(s, TT_L1, TT_L0, TT_L1, TT_L2);
	/* Beyond this r grows instead, and the last product overflows. */
	tt_sfpu_at_most(s, TT_L1, 254.0f);
	tt_sfpu_emit(s, SFPADDI(TT_L1, tt_float_bits(rounder) >> 16));
	tt_sfpu_set(s, TT_L2, -(rounder + 127));
	tt_sfpu_add(s, TT_L2, TT_L1, TT_L2);
	tt_sfpu_emit(s, SFPSHFT_IMM(TT_L1, 23));
	if (TT_FP32_DEST) {
		/* ln 2 in two parts, of which the first is short enough for an exact product. */
		tt_sfpu_set(s, TT_L3, -0.693359375f);
		tt_sfpu_mad(s, TT_L0, TT_L2, TT_L3, TT_L0);
		tt_sfpu_set(s, TT_L3, 0.000212194440f);
		tt_sfpu_mad(s, TT_L0, TT_L2, TT_L3, TT_L0);
		tt_sfpu_set_coefficient(s, TT_L2, 0.00194877002f);
		tt_sfpu_term(s, TT_L0, 0.00779227261f);
		tt_sfpu_term(s, TT_L0, 0.041914992f);
		tt_sfpu_term(s, TT_L0, 0.166610137f);
		tt_sfpu_term(s, TT_L0, 0.500005841f);
		tt_sfpu_term(s, TT_L0, 0.999999821f);
	} else {
		tt_sfpu_set(s, TT_L3, -TT_LN2);
		tt_sfpu_mad(s, TT_L0, TT_L2, TT_L3, TT_L0);
		tt_sfpu_set_coefficient(s, TT_L2, 0.231415436f);
		tt_sfpu_term(s, TT_L0, 0.473813236f);
		tt_sfpu_term(s, TT_L0, 1.00284159f);
	}
	tt_sfpu_mad(s, TT_L2, TT_L2, TT_L0, SFP_ONE);
	tt_sfpu_mul(s, TT_L0, TT_L2, TT_L1);
}

TT_INLINE void tt_sfpu_exp(struct tt_sfpu *s)
{
	tt_sfpu_sortable(s, TT_L0);
	tt_sfpu_exp_canonical(s);
	tt_sfpu_settle(s, TT_L0);
}

TT_INLINE void tt_sfpu_recip(struct tt_sfpu *s)
{
	tt_sfpu_emit(s, SFPMOV(TT_L4, TT_L0));
	tt_sfpu_invert(s, TT_L0, TT_L4, true);
	tt_sfpu_keep_nan(s, TT_L0, TT_L4);
}

TT_INLINE void tt_sfpu_div(struct tt_sfpu *s)
{
	/* The reciprocal of a huge divisor would be flushed. */
	tt_sfpu_emit(s, SFPEXEXP(TT_L1, TT_L4));
	tt_sfpu_emit(s, SFPIADD_IMM(TT_L1, TT_L1, -64, SFPIADD_IF_NOT_NEGATIVE));
	tt_sfpu_set(s, TT_L1, 1 / 0x1p32f);
	tt_sfpu_scale(s, TT_L0, TT_L1);
	tt_sfpu_mul(s, TT_L4, TT_L4, TT_L1);
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_invert(s, TT_L1, TT_L4, true);
	if (TT_FP32_DEST)
		tt_sfpu_emit(s, SFPMOV(TT_L5, TT_L0));
	tt_sfpu_scale(s, TT_L0, TT_L1);
	tt_sfpu_settle(s, TT_L0);
	if (TT_FP32_DEST) {
		/* Correct by the remainder, where that is neither zero nor beyond the numbers. */
		tt_sfpu_msub(s, TT_L2, TT_L0, TT_L4, TT_L5);
		tt_sfpu_emit(s, SFPEXEXP_BIASED(TT_L3, TT_L2));
		tt_sfpu_emit(s, SFPIADD_IMM(TT_L3, TT_L3, -1, SFPIADD_IF_NOT_NEGATIVE));
		tt_sfpu_emit(s, SFPIADD_IMM(TT_L3, TT_L3, -254, SFPIADD_IF_NEGATIVE));
		tt_sfpu_mad(s, TT_L0, TT_L2, TT_L1, TT_L0);
		tt_sfpu_emit(s, SFPENCC_ALL);
	}
	tt_sfpu_keep_nan(s, TT_L0, TT_L4);
}

/*
 * Mend a function that is defined for positive numbers, given its argument in L4. @at_zero gets
 * the sign of the zero if @signed_zero.
 */
TT_INLINE void tt_sfpu_positive_domain(struct tt_sfpu *s, float at_zero, bool signed_zero,
				       bool vanishes)
{
	tt_sfpu_emit(s, SFPEXEXP(TT_L1, TT_L4));
	tt_sfpu_emit(s, SFPIADD_IMM(TT_L2, TT_L1, -128, SFPIADD_IF_NOT_NEGATIVE));
	tt_sfpu_emit(s, SFPMOV(TT_L0, TT_L4));
	if (vanishes) {
		tt_sfpu_emit(s, SFPEXMAN_STORED(TT_L2, TT_L4));
		tt_sfpu_emit(s, SFPSETCC_ZERO(TT_L2));
		tt_sfpu_emit(s, SFPMOV(TT_L0, SFP_ZERO));
	}
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L4));
	tt_sfpu_set_bits(s, TT_L0, TT_NAN_BITS);
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_emit(s, SFPIADD_IMM(TT_L2, TT_L1, 126, SFPIADD_IF_NEGATIVE));
	tt_sfpu_set(s, TT_L0, at_zero);
	if (signed_zero) {
		tt_sfpu_emit(s, SFPSETSGN(TT_L4, TT_L0));
		tt_sfpu_emit(s, SFPMOV(TT_L0, TT_L4));
	}
	tt_sfpu_emit(s, SFPENCC_ALL);
}

/*
 * Newton's method for y = 1 / sqrt(x), from a seed made by halving the exponent. The last round
 * corrects x * y instead if @times_x, which gives sqrt(x).
 */
TT_INLINE void tt_sfpu_root(struct tt_sfpu *s, bool times_x)
{
	const int rounds = TT_FP32_DEST ? 3 : 2;

	tt_sfpu_emit(s, SFPMOV(TT_L4, TT_L0));
	tt_sfpu_emit(s, SFPSHFT_IMM(TT_L0, -1));
	tt_sfpu_set_bits(s, TT_L1, 0x5f370000);
	tt_sfpu_emit(s, SFPISUB(TT_L0, TT_L1, SFPIADD_ALWAYS));
#pragma GCC unroll 3
	for (int round = 1; round <= rounds; round++) {
		uint32_t estimate = times_x && round == rounds ? TT_L1 : TT_L0;

		tt_sfpu_mul(s, TT_L1, TT_L4, TT_L0);
		tt_sfpu_mul(s, TT_L2, TT_L0, TT_SFPU_HALF);
		tt_sfpu_msub(s, TT_L2, TT_L1, TT_L2, TT_SFPU_HALF);
		tt_sfpu_mad(s, TT_L0, estimate, TT_L2, estimate);
	}
}

TT_INLINE void tt_sfpu_sqrt(struct tt_sfpu *s)
{
	tt_sfpu_root(s, true);
	tt_sfpu_positive_domain(s, 0.0f, true, false);
}

TT_INLINE void tt_sfpu_rsqrt(struct tt_sfpu *s)
{
	tt_sfpu_root(s, false);
	tt_sfpu_positive_domain(s, __builtin_inff(), true, true);
}

/* log(x) = k ln 2 + log(1 + f), with 1 + f in [sqrt(1/2), sqrt(2)). */
TT_INLINE void tt_sfpu_log(struct tt_sfpu *s)
{
	const uint32_t low_end = 0x3f350000;

	tt_sfpu_emit(s, SFPMOV(TT_L4, TT_L0));
	tt_sfpu_set_bits(s, TT_L1, tt_float_bits(1.0f) - low_end);
	tt_sfpu_emit(s, SFPIADD(TT_L1, TT_L0, SFPIADD_ALWAYS));
	tt_sfpu_emit(s, SFPEXMAN_STORED(TT_L0, TT_L1));
	tt_sfpu_set_bits(s, TT_L2, low_end);
	tt_sfpu_emit(s, SFPIADD(TT_L0, TT_L2, SFPIADD_ALWAYS));
	tt_sfpu_emit(s, SFPADDI(TT_L0, tt_float_bits(-1.0f) >> 16));
	tt_sfpu_emit(s, SFPEXEXP_BIASED(TT_L1, TT_L1));
	tt_sfpu_emit(s, SFPCAST(TT_L1, TT_L1));
	tt_sfpu_emit(s, SFPADDI(TT_L1, tt_float_bits(-127.0f) >> 16));
	if (TT_FP32_DEST) {
		tt_sfpu_set_coefficient(s, TT_L2, 0.0873484313f);
		tt_sfpu_term(s, TT_L0, -0.143075213f);
		tt_sfpu_term(s, TT_L0, 0.149179742f);
		tt_sfpu_term(s, TT_L0, -0.165705085f);
		tt_sfpu_term(s, TT_L0, 0.199620724f);
		tt_sfpu_term(s, TT_L0, -0.250017554f);
		tt_sfpu_term(s, TT_L0, 0.333339512f);
		tt_sfpu_term(s, TT_L0, -0.499999911f);
	} else {
		tt_sfpu_set_coefficient(s, TT_L2, 0.178406134f);
		tt_sfpu_term(s, TT_L0, -0.26991424f);
		tt_sfpu_term(s, TT_L0, 0.335707188f);
		tt_sfpu_term(s, TT_L0, -0.499535948f);
	}
	tt_sfpu_mul(s, TT_L3, TT_L0, TT_L0);
	tt_sfpu_mad(s, TT_L0, TT_L2, TT_L3, TT_L0);
	tt_sfpu_set(s, TT_L3, TT_LN2);
	tt_sfpu_mad(s, TT_L0, TT_L1, TT_L3, TT_L0);
	tt_sfpu_positive_domain(s, -__builtin_inff(), false, false);
}

TT_INLINE void tt_sfpu_square(struct tt_sfpu *s)
{
	tt_sfpu_mul(s, TT_L0, TT_L0, TT_L0);
	tt_sfpu_settle(s, TT_L0);
}

TT_INLINE void tt_sfpu_abs(struct tt_sfpu *s)
{
	tt_sfpu_emit(s, SFPCLEARSGN(TT_L0, TT_L0));
}

TT_INLINE void tt_sfpu_relu(struct tt_sfpu *s)
{
	tt_sfpu_sortable(s, TT_L0);
	tt_sfpu_emit(s, SFPMOV(TT_L1, SFP_ZERO));
	tt_sfpu_emit(s, SFPSORT(TT_L1, TT_L0));
}

TT_INLINE void tt_sfpu_sigmoid(struct tt_sfpu *s)
{
	tt_sfpu_msub(s, TT_L0, TT_L0, SFP_ONE, SFP_ZERO);
	tt_sfpu_quiet(s, TT_L0);
	tt_sfpu_exp_canonical(s);
	tt_sfpu_add(s, TT_L4, TT_L0, SFP_ONE);
	tt_sfpu_invert(s, TT_L0, TT_L4, true);
	tt_sfpu_keep_nan(s, TT_L0, TT_L4);
}

/* 1 - 2 / (exp(2|x|) + 1), or a series where that would cancel. */
TT_INLINE void tt_sfpu_tanh(struct tt_sfpu *s)
{
	tt_sfpu_emit(s, SFPMOV(TT_L5, TT_L0));
	tt_sfpu_emit(s, SFPCLEARSGN(TT_L4, TT_L0));
	tt_sfpu_at_most(s, TT_L4, 10.0f);
	tt_sfpu_add(s, TT_L0, TT_L4, TT_L4);
	tt_sfpu_exp_canonical(s);
	tt_sfpu_mad(s, TT_L1, TT_L0, TT_SFPU_HALF, TT_SFPU_HALF);
	tt_sfpu_invert(s, TT_L0, TT_L1, false);
	tt_sfpu_msub(s, TT_L0, SFP_ONE, TT_L0, SFP_ONE);

	tt_sfpu_set(s, TT_L1, 0.625f);
	tt_sfpu_emit(s, SFPISUB(TT_L1, TT_L4, SFPIADD_IF_NEGATIVE));
	tt_sfpu_mul(s, TT_L1, TT_L4, TT_L4);
	if (TT_FP32_DEST) {
		tt_sfpu_set_coefficient(s, TT_L2, -0.00570498686f);
		tt_sfpu_term(s, TT_L1, 0.020639088f);
		tt_sfpu_term(s, TT_L1, -0.0537397154f);
		tt_sfpu_term(s, TT_L1, 0.133314416f);
		tt_sfpu_term(s, TT_L1, -0.333332807f);
	} else {
		tt_sfpu_set_coefficient(s, TT_L2, 0.108370833f);
		tt_sfpu_term(s, TT_L1, -0.330466777f);
	}
	tt_sfpu_mul(s, TT_L1, TT_L1, TT_L4);
	tt_sfpu_mad(s, TT_L0, TT_L2, TT_L1, TT_L4);
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L5));
	tt_sfpu_emit(s, SFPNEG(TT_L0, TT_L0));
	tt_sfpu_emit(s, SFPENCC_ALL);
	tt_sfpu_keep_nan(s, TT_L0, TT_L5);
}

/*
 * The exact GELU, as max(x, 0) - a Q(a) with a = |x|. The normal distribution's tail Q(a) is
 * exp(-a^2 / 2) times a polynomial in t = 1 / (1 + a / 4), so the error stays relative.
 */
TT_INLINE void tt_sfpu_gelu(struct tt_sfpu *s)
{
	tt_sfpu_emit(s, SFPCLEARSGN(TT_L4, TT_L0));
	tt_sfpu_relu(s);
	tt_sfpu_emit(s, SFPMOV(TT_L5, TT_L0));
	tt_sfpu_at_most(s, TT_L4, 14.0f);
	tt_sfpu_mul(s, TT_L0, TT_L4, TT_SFPU_HALF);
	tt_sfpu_mad(s, TT_L6, TT_L0, TT_SFPU_HALF, SFP_ONE);
	tt_sfpu_msub(s, TT_L0, TT_L0, TT_L4, SFP_ZERO);
	tt_sfpu_exp_canonical(s);
	tt_sfpu_invert(s, TT_L1, TT_L6, false);
	if (TT_FP32_DEST) {
		tt_sfpu_set_coefficient(s, TT_L2, -0.0298470668f);
		tt_sfpu_term(s, TT_L1, 0.0466561951f);
		tt_sfpu_term(s, TT_L1, 0.0740680248f);
		tt_sfpu_term(s, TT_L1, 0.0123767545f);
		tt_sfpu_term(s, TT_L1, 0.111905888f);
		tt_sfpu_term(s, TT_L1, 0.0839655027f);
		tt_sfpu_term(s, TT_L1, 0.101233535f);
		tt_sfpu_term(s, TT_L1, 0.0996409357f);
	} else {
		tt_sfpu_set_coefficient(s, TT_L2, 0.240692973f);
		tt_sfpu_term(s, TT_L1, -0.101692133f);
		tt_sfpu_term(s, TT_L1, 0.178523362f);
		tt_sfpu_term(s, TT_L1, 0.0811849535f);
		tt_sfpu_term(s, TT_L1, 0.101265676f);
	}
	tt_sfpu_mul(s, TT_L1, TT_L1, TT_L4);
	tt_sfpu_mul(s, TT_L2, TT_L2, TT_L1);
	tt_sfpu_msub(s, TT_L0, TT_L0, TT_L2, TT_L5);
	tt_sfpu_settle(s, TT_L0);
}

TT_INLINE void tt_sfpu_sum(struct tt_sfpu *s)
{
	tt_sfpu_increase(s, TT_L0, TT_L4);
	tt_sfpu_settle(s, TT_L0);
}

TT_INLINE void tt_sfpu_difference(struct tt_sfpu *s)
{
	tt_sfpu_decrease(s, TT_L0, TT_L4);
	tt_sfpu_settle(s, TT_L0);
}

TT_INLINE void tt_sfpu_product(struct tt_sfpu *s)
{
	tt_sfpu_scale(s, TT_L0, TT_L4);
	tt_sfpu_settle(s, TT_L0);
}

/* To nearest even, as a host rounds. */
TT_INLINE void tt_sfpu_to_bf16(struct tt_sfpu *s)
{
	tt_sfpu_canonical(s, TT_L0);
	tt_sfpu_put(s, SFPLOADI(TT_L2, SFPLOADI_UNSIGNED, 0x7fff));
	tt_sfpu_shift(s, TT_L1, TT_L0, 15);
	tt_sfpu_emit(s, SFPSHFT_IMM(TT_L1, -31));
	tt_sfpu_emit(s, SFPIADD(TT_L0, TT_L1, SFPIADD_ALWAYS));
	tt_sfpu_emit(s, SFPIADD(TT_L0, TT_L2, SFPIADD_ALWAYS));
	tt_sfpu_set_bits(s, TT_L2, 0xffff0000);
	tt_sfpu_emit(s, SFPAND(TT_L0, TT_L2));
}

/* Towards zero, saturating; a NaN gives the largest int32. */
TT_INLINE void tt_sfpu_to_int32(struct tt_sfpu *s)
{
	tt_sfpu_mul(s, TT_L4, TT_L0, SFP_ONE);
	tt_sfpu_quiet(s, TT_L4);
	tt_sfpu_emit(s, SFPEXEXP(TT_L1, TT_L4));
	tt_sfpu_emit(s, SFPEXMAN(TT_L0, TT_L4));
	tt_sfpu_emit(s, SFPIADD_IMM(TT_L2, TT_L1, -23, SFPIADD_ALWAYS));
	tt_sfpu_emit(s, SFPSHFT(TT_L0, TT_L2));
	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L1));
	tt_sfpu_emit(s, SFPMOV(TT_L0, SFP_ZERO));
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L4));
	tt_sfpu_emit(s, SFPISUB(TT_L0, SFP_ZERO, SFPIADD_ALWAYS));
	tt_sfpu_emit(s, SFPENCC_ALL);

	tt_sfpu_emit(s, SFPIADD_IMM(TT_L2, TT_L1, -31, SFPIADD_IF_NOT_NEGATIVE));
	tt_sfpu_emit(s, SFPNOT(TT_L0, TT_SFPU_MINUS_ZERO));
	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L4));
	tt_sfpu_emit(s, SFPMOV(TT_L0, TT_SFPU_MINUS_ZERO));
	tt_sfpu_emit(s, SFPENCC_ALL);
}

TT_INLINE void tt_sfpu_from_int32(struct tt_sfpu *s)
{
	tt_sfpu_emit(s, SFPIABS(TT_L1, TT_L0));
	tt_sfpu_emit(s, SFPCAST(TT_L2, TT_L1));
	tt_sfpu_emit(s, SFPSETSGN(TT_L0, TT_L2));
	/* The smallest int32 has no magnitude that fits. */
	tt_sfpu_emit(s, SFPSETCC_NEGATIVE(TT_L1));
	tt_sfpu_set(s, TT_L0, -0x1p31f);
	tt_sfpu_emit(s, SFPENCC_ALL);
}

#endif
