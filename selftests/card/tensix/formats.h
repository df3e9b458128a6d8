/* SPDX-License-Identifier: GPL-2.0 */
/* Data formats. A datum in transit is left-aligned in 32 bits, so its sign is always bit 31. */
#ifndef CARD_TENSIX_FORMATS_H
#define CARD_TENSIX_FORMATS_H

#include "state.h"

enum tx_format {
	TX_FP32 = 0,
	TX_FP16 = 1,
	TX_BFP8A = 2,
	TX_TF32 = 4,
	TX_BF16 = 5,
	TX_BFP8 = 6,
	TX_BFP4 = 7,
	TX_INT32 = 8,
	TX_INT16 = 9,
	TX_FP8 = 10,
	TX_INT8 = 14,
	TX_BFP2 = 15,
};

/* Sets of formats. */
#define TX_FORMAT(name) BIT(TX_##name)
#define TX_WIDE_FLOATS \
	(TX_FORMAT(FP32) | TX_FORMAT(TF32) | TX_FORMAT(BF16) | TX_FORMAT(BFP8) | TX_FORMAT(BFP4))
#define TX_NARROW_FLOATS (TX_FORMAT(FP16) | TX_FORMAT(FP8))
#define TX_BLOCK_FLOATS (TX_FORMAT(BFP8) | TX_FORMAT(BFP4) | TX_FORMAT(BFP2))

#define TX_SIGN 0x80000000U
#define TX_EXPONENT 0x7f800000U
#define TX_MANTISSA 0x007fffffU
#define TX_HIDDEN_BIT 0x00800000U
#define TX_BF16_BITS 0xffff0000U
#define TX_TF32_BITS 0xffffe000U
#define TX_FP16_EXPONENT 0x7c000000U
#define TX_ONE 0x3f800000U
#define TX_NAN 0x7fc00000U
/* The difference between the biases of 8-bit and 5-bit exponents. */
#define TX_REBIAS 112

const char *tx_format_name(unsigned int format);

static __always_inline unsigned int tx_format_bits(unsigned int format)
{
	if (format % 4 < 3)
		return 32 >> format % 4;
	return format < 8 ? 4 : 2;
}

static __always_inline uint32_t tx_mask_if(bool condition)
{
	return -(uint32_t)condition;
}

/* Unlike ?:, this never becomes a branch that stops a loop from being vectorised. */
static __always_inline uint32_t tx_pick(bool condition, uint32_t yes, uint32_t no)
{
	return (yes & tx_mask_if(condition)) | (no & ~tx_mask_if(condition));
}

static __always_inline int32_t tx_min(int32_t a, int32_t b)
{
	return a < b ? a : b;
}

static __always_inline int32_t tx_max(int32_t a, int32_t b)
{
	return a > b ? a : b;
}

static __always_inline int32_t tx_exponent(uint32_t x)
{
	return (int32_t)tx_bits(x, 30, 23);
}

static __always_inline int32_t tx_magnitude(uint32_t x)
{
	return (int32_t)(x & ~TX_SIGN);
}

/* @magnitude, negated if bit 31 of @sign is set. */
static __always_inline int32_t tx_signed(uint32_t sign, uint32_t magnitude)
{
	uint32_t negative = (int32_t)sign >> 31;

	return (int32_t)((magnitude ^ negative) - negative);
}

/* Orders sign-magnitude numbers, and so floats, with -0 below +0. */
static __always_inline int32_t tx_rank(uint32_t x)
{
	return (int32_t)(x ^ (uint32_t)((int32_t)x >> 31) >> 1);
}

static __always_inline uint32_t tx_float_bits(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

static __always_inline float tx_float(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

/*
 * The highest set bit of 0 < @x < 2^31, by a conversion that every host can vectorise. Clearing the
 * bit below it keeps the conversion from rounding up to the next power of two.
 */
static __always_inline int32_t tx_top_bit(uint32_t x)
{
	return tx_exponent(tx_float_bits((float)(int32_t)(x & ~(x >> 1)))) - 127;
}

static __always_inline uint32_t tx_flush_to_zero(uint32_t x)
{
	return x & tx_mask_if(x & TX_EXPONENT);
}

/* The mantissa with its hidden bit; zero for a denormal. */
static __always_inline uint32_t tx_digits(uint32_t x)
{
	return tx_pick(x & TX_EXPONENT, (x & TX_MANTISSA) | TX_HIDDEN_BIT, 0);
}

static __always_inline uint32_t tx_flush_keeping_sign(uint32_t x)
{
	return x & (tx_mask_if(x & TX_EXPONENT) | TX_SIGN);
}

/* Truncates, and saturates: this fp16 has no infinity. */
static __always_inline uint32_t tx_fp32_to_fp16(uint32_t x)
{
	int32_t rebiased = tx_magnitude(x) - (TX_REBIAS << 23);

	return (x & TX_SIGN) | (tx_min(tx_max(rebiased, 0), 0x0fffffff) << 3 & TX_BF16_BITS);
}

/* Src holds fp16 with its exponent widened but not rebiased. */
static __always_inline uint32_t tx_fp16_to_src(uint32_t x)
{
	return (x & TX_SIGN) | (x & 0x7fff0000) >> 3;
}

static __always_inline uint32_t tx_src_to_fp16(uint32_t x)
{
	return (x & TX_SIGN) | (x << 3 & 0x7fff0000);
}

/* A denormal stays a denormal. */
static __always_inline uint32_t tx_fp16_to_fp32(uint32_t x)
{
	return tx_fp16_to_src(x) + (TX_REBIAS << 23 & tx_mask_if(x & TX_FP16_EXPONENT));
}

/* Dst keeps the mantissa of its upper 16 bits above their exponent, which has @width bits. */
static __always_inline uint32_t tx_to_dst_order(uint32_t x, unsigned int width)
{
	uint32_t field = x & 0x7fff0000;

	return (x & 0x8000ffff) | ((field << width | field >> (15 - width)) & 0x7fff0000);
}

static __always_inline uint32_t tx_from_dst_order(uint32_t x, unsigned int width)
{
	return tx_to_dst_order(x, 15 - width);
}

#endif
