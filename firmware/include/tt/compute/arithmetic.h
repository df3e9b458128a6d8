/* SPDX-License-Identifier: MIT */
/*
 * The SFPU's arithmetic, made the same on every chip. Without SFP_IEEE a bare product or sum has
 * lost the sign of a zero, and its NaN is one that neither sorts last nor survives in a bf16.
 * Where a result needs those, the steps here put them back.
 */
#ifndef TT_COMPUTE_ARITHMETIC_H
#define TT_COMPUTE_ARITHMETIC_H

#include <tt/compute/vector.h>

#define TT_NAN_BITS	0x7fc00000u

TT_INLINE void tt_sfpu_mad(struct tt_sfpu *s, uint32_t vd, uint32_t a, uint32_t b, uint32_t c)
{
	tt_sfpu_emit(s, SFPMAD(vd, a, b, c));
}

/* vd = c - a * b. It is quickest if @a is not the latest product. */
TT_INLINE void tt_sfpu_msub(struct tt_sfpu *s, uint32_t vd, uint32_t a, uint32_t b, uint32_t c)
{
	if (SFP_EXTENDED) {
		tt_sfpu_emit(s, SFPMAD(vd, a, b, c) | SFPMAD_NEGATE_PRODUCT);
		return;
	}
	tt_sfpu_emit(s, SFPNEG(TT_SCRATCH, a));
	tt_sfpu_mad(s, vd, TT_SCRATCH, b, c);
}

/* Adding -0, unlike +0, keeps the sign of a zero product. */
TT_INLINE void tt_sfpu_mul(struct tt_sfpu *s, uint32_t vd, uint32_t a, uint32_t b)
{
	tt_sfpu_mad(s, vd, a, b, TT_SFPU_MINUS_ZERO);
}

TT_INLINE void tt_sfpu_add(struct tt_sfpu *s, uint32_t vd, uint32_t a, uint32_t b)
{
	tt_sfpu_mad(s, vd, SFP_ONE, a, b);
}

/* vd = x << left, or right for a negative count. */
TT_INLINE void tt_sfpu_shift(struct tt_sfpu *s, uint32_t vd, uint32_t x, int left)
{
	if (!SFP_EXTENDED)
		tt_sfpu_emit(s, SFPMOV(vd, x));
	tt_sfpu_emit(s, SFP_EXTENDED ? SFPSHFT_FROM(vd, x, left) : SFPSHFT_IMM(vd, left));
}

/* Where @x is a NaN, @vd becomes the canonical one. This and its callers enable all lanes. */
TT_INLINE void tt_sfpu_keep_nan(struct tt_sfpu *s, uint32_t vd, uint32_t x)
{
	tt_sfpu_emit(s, SFPCLEARSGN(TT_SCRATCH, x));
	tt_sfpu_emit(s, SFPISUB(TT_SCRATCH, TT_SFPU_INFINITY, SFPIADD_IF_NEGATIVE));
	tt_sfpu_set_bits(s, vd, TT_NAN_BITS);
	tt_sfpu_emit(s, SFPENCC_ALL);
}

/* Make the NaN of a product or sum the canonical one. */
TT_INLINE void tt_sfpu_quiet(struct tt_sfpu *s, uint32_t vd)
{
	if (!SFP_IEEE)
		tt_sfpu_keep_nan(s, vd, vd);
}

/* Make a product or sum fit for tt_sfpu_round(). */
TT_INLINE void tt_sfpu_settle(struct tt_sfpu *s, uint32_t vd)
{
	if (!TT_FP32_DEST)
		tt_sfpu_quiet(s, vd);
}

/* Make any NaN the canonical one, which sorts above every number. This may flush a denormal. */
TT_INLINE void tt_sfpu_sortable(struct tt_sfpu *s, uint32_t vd)
{
	if (SFP_IEEE)
		tt_sfpu_mul(s, vd, vd, SFP_ONE);
	tt_sfpu_quiet(s, vd);
}

/* vd *= x, with the right sign for a zero. */
TT_INLINE void tt_sfpu_scale(struct tt_sfpu *s, uint32_t vd, uint32_t x)
{
	tt_sfpu_mul(s, SFP_IEEE ? vd : TT_SCRATCH, vd, x);
	if (SFP_IEEE)
		return;
	tt_sfpu_emit(s, SFPXOR(vd, x));
	tt_sfpu_emit(s, SFPSETSGN(vd, TT_SCRATCH));
}

/* vd += x, likewise. */
TT_INLINE void tt_sfpu_increase(struct tt_sfpu *s, uint32_t vd, uint32_t x)
{
	tt_sfpu_add(s, SFP_IEEE ? vd : TT_SCRATCH, vd, x);
	if (SFP_IEEE)
		return;
	tt_sfpu_emit(s, SFPAND(vd, x));
	tt_sfpu_emit(s, SFPAND(vd, TT_SFPU_MINUS_ZERO));
	tt_sfpu_emit(s, SFPOR(vd, TT_SCRATCH));
}

/* vd -= x, likewise. Spoils @x. */
TT_INLINE void tt_sfpu_decrease(struct tt_sfpu *s, uint32_t vd, uint32_t x)
{
	if (SFP_IEEE) {
		tt_sfpu_msub(s, vd, x, SFP_ONE, vd);
		return;
	}
	tt_sfpu_emit(s, SFPNEG(x, x));
	tt_sfpu_increase(s, vd, x);
}

/* Flush a denormal, and make any NaN the canonical one. */
TT_INLINE void tt_sfpu_canonical(struct tt_sfpu *s, uint32_t vd)
{
	tt_sfpu_scale(s, vd, SFP_ONE);
	tt_sfpu_quiet(s, vd);
}

/* Set the reciprocal @vd to infinity where @x is zero, and to zero where it is huge. Uses L2. */
TT_INLINE void tt_sfpu_invert_extremes(struct tt_sfpu *s, uint32_t vd, uint32_t x)
{
	tt_sfpu_emit(s, SFPEXEXP(TT_L2, x));
	tt_sfpu_emit(s, SFPIADD_IMM(TT_SCRATCH, TT_L2, 126, SFPIADD_IF_NEGATIVE));
	tt_sfpu_emit(s, SFPMOV(vd, TT_SFPU_INFINITY));
	tt_sfpu_emit(s, SFPENCC_ALL);
	tt_sfpu_emit(s, SFPIADD_IMM(TT_SCRATCH, TT_L2, -126, SFPIADD_IF_NOT_NEGATIVE));
	tt_sfpu_emit(s, SFPMOV(vd, SFP_ZERO));
	tt_sfpu_emit(s, SFPENCC_ALL);
	tt_sfpu_emit(s, SFPMOV(TT_L2, vd));
	tt_sfpu_emit(s, SFPMOV(vd, x));
	tt_sfpu_emit(s, SFPSETSGN(vd, TT_L2));
}

/*
 * vd = 1 / x, by Newton's method from the hardware's seven bits, or else from the four that come of
 * negating the exponent. Zero and infinity need @extremes, and a NaN gives zero. Uses L2 and L3.
 */
TT_INLINE void tt_sfpu_invert(struct tt_sfpu *s, uint32_t vd, uint32_t x, bool extremes)
{
	if (SFP_EXTENDED) {
		tt_sfpu_emit(s, SFPARECIP(vd, x));
	} else {
		tt_sfpu_set_bits(s, TT_L3, 0x7ef30000);
		tt_sfpu_emit(s, SFPMOV(vd, x));
		tt_sfpu_emit(s, SFPISUB(vd, TT_L3, SFPIADD_ALWAYS));
	}
#pragma GCC unroll 3
	for (int round = SFP_EXTENDED; round <= 1 + TT_FP32_DEST; round++) {
		tt_sfpu_set(s, TT_L3, 2.0f);
		tt_sfpu_msub(s, TT_L2, x, vd, TT_L3);
		/* The hardware's seed is already right there, but the correction is a NaN. */
		if (extremes && SFP_EXTENDED)
			tt_sfpu_emit(s, SFPSORT(TT_L2, TT_L3));
		tt_sfpu_mul(s, vd, vd, TT_L2);
	}
	if (extremes && !SFP_EXTENDED)
		tt_sfpu_invert_extremes(s, vd, x);
}

#endif
