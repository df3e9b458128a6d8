/* SPDX-License-Identifier: MIT */
/* Functions of the tiles in Dst, on the vector unit. Operands must have been written. */
#ifndef TT_COMPUTE_SFPU_H
#define TT_COMPUTE_SFPU_H

#include <tt/compute/functions.h>

TT_INLINE void tt_sfpu_result(struct tt_sfpu *s, uint32_t row)
{
	tt_sfpu_round(s, TT_L0);
	tt_sfpu_store(s, TT_L0, row, TT_MOD_NEXT_VECTOR);
}

/* Replace each value of a tile by @function of it, and of the fp32 whose bits are @scalar. */
#define TT_SFPU_IN_PLACE(function, idst, has_scalar, scalar)				\
	do {										\
		TT_OPERATION(TT_IS_MATH);						\
											\
		if (!TT_IS_MATH)							\
			break;								\
		tt_math_select(idst);							\
		if (has_scalar)								\
			tt_sfpu_set_bits(&(struct tt_sfpu){ 0 }, TT_L4, scalar);	\
		TT_SFPU_FOR_TILE(s, (tt_sfpu_load(&s, TT_L0, 0), function(&s),		\
				     tt_sfpu_result(&s, 0)));				\
	} while (0)

/* Set a tile to @function of tiles @a and @b. It may be one of them. */
#define TT_SFPU_OF_TWO(function, a, b, idst)						\
	do {										\
		TT_OPERATION(TT_IS_MATH);						\
											\
		if (!TT_IS_MATH)							\
			break;								\
		ASSERT((a) < DST_TILES && (b) < DST_TILES);				\
		tt_math_claim(idst, 1);							\
		tt_math_set_offset(tt_compute.half);					\
		TT_SFPU_FOR_TILE(s, (tt_sfpu_load(&s, TT_L0, (a) * TT_TILE_ROWS),	\
				     tt_sfpu_load(&s, TT_L4, (b) * TT_TILE_ROWS),	\
				     function(&s),					\
				     tt_sfpu_result(&s, (idst) * TT_TILE_ROWS)));	\
	} while (0)

static inline void exp_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_exp, idst, false, 0);
}

static inline void log_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_log, idst, false, 0);
}

static inline void sqrt_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_sqrt, idst, false, 0);
}

static inline void rsqrt_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_rsqrt, idst, false, 0);
}

static inline void recip_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_recip, idst, false, 0);
}

static inline void square_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_square, idst, false, 0);
}

static inline void abs_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_abs, idst, false, 0);
}

static inline void relu_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_relu, idst, false, 0);
}

static inline void gelu_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_gelu, idst, false, 0);
}

static inline void sigmoid_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_sigmoid, idst, false, 0);
}

static inline void tanh_tile(uint32_t idst)
{
	TT_SFPU_IN_PLACE(tt_sfpu_tanh, idst, false, 0);
}

static inline void add_unary_tile(uint32_t idst, uint32_t bits)
{
	TT_SFPU_IN_PLACE(tt_sfpu_sum, idst, true, bits);
}

static inline void mul_unary_tile(uint32_t idst, uint32_t bits)
{
	TT_SFPU_IN_PLACE(tt_sfpu_product, idst, true, bits);
}

static inline void add_binary_tile(uint32_t a, uint32_t b, uint32_t idst)
{
	TT_SFPU_OF_TWO(tt_sfpu_sum, a, b, idst);
}

static inline void sub_binary_tile(uint32_t a, uint32_t b, uint32_t idst)
{
	TT_SFPU_OF_TWO(tt_sfpu_difference, a, b, idst);
}

static inline void mul_binary_tile(uint32_t a, uint32_t b, uint32_t idst)
{
	TT_SFPU_OF_TWO(tt_sfpu_product, a, b, idst);
}

static inline void div_binary_tile(uint32_t a, uint32_t b, uint32_t idst)
{
	TT_SFPU_OF_TWO(tt_sfpu_div, a, b, idst);
}

/**
 * fill_tile_bitcast() - Set every value of a tile
 * @idst: the tile
 * @bits: the value, as the bits of an fp32
 */
static inline void fill_tile_bitcast(uint32_t idst, uint32_t bits)
{
	TT_OPERATION(TT_IS_MATH);
	struct tt_sfpu s = { 0 };

	if (!TT_IS_MATH)
		return;
	tt_math_select(idst);
	tt_sfpu_set_bits(&s, TT_L0, bits);
	tt_sfpu_canonical(&s, TT_L0);
	tt_sfpu_round(&s, TT_L0);
	tt_sfpu_fill(TT_L0);
}

/**
 * fill_tile() - Set every value of a tile
 * @idst: the tile
 * @value: the value
 */
TT_INLINE void fill_tile(uint32_t idst, float value)
{
	fill_tile_bitcast(idst, tt_float_bits(value));
}

TT_INLINE void tt_sfpu_typecast(struct tt_sfpu *s, uint32_t from, uint32_t to)
{
	tt_sfpu_put(s, SFPLOAD(TT_L0, SFP_AS_BITS, 0, TT_MOD_HOLD));
	if (from == TENSIX_INT32)
		tt_sfpu_from_int32(s);
	if (to == TENSIX_INT32)
		tt_sfpu_to_int32(s);
	if (to == TENSIX_BF16)
		tt_sfpu_to_bf16(s);
	tt_sfpu_put(s, SFPSTORE(TT_L0, SFP_AS_BITS, 0, TT_MOD_NEXT_VECTOR));
}

/**
 * typecast_tile() - Convert a tile's values
 * @idst: the tile
 * @from: the format that they came from: TENSIX_FP32, _BF16, _BFP8 or _INT32
 * @to: the format that they will be packed as; int32 needs TT_FP32_DEST
 *
 * Exponents are only shared, for bfp8, when the tile is packed.
 */
TT_INLINE void typecast_tile(uint32_t idst, uint32_t from, uint32_t to)
{
	TT_OPERATION(TT_IS_MATH);

	if (!TT_IS_MATH)
		return;
	ASSERT(tt_format_is_supported(from) && tt_format_is_supported(to));
	tt_math_select(idst);
	if (!TT_FP32_DEST || from == to)
		return;
	if (from == TENSIX_INT32)
		TT_SFPU_FOR_TILE(s, tt_sfpu_typecast(&s, TENSIX_INT32, TENSIX_FP32));
	if (to == TENSIX_INT32)
		TT_SFPU_FOR_TILE(s, tt_sfpu_typecast(&s, TENSIX_FP32, TENSIX_INT32));
	if (to == TENSIX_BF16)
		TT_SFPU_FOR_TILE(s, tt_sfpu_typecast(&s, TENSIX_FP32, TENSIX_BF16));
}

#endif
