/* SPDX-License-Identifier: MIT */
/*
 * Printing from a kernel. The host does the formatting, so floats cost no code here.
 *
 * DPRINT(format, ...)		as printf, with a literal format and up to 16 arguments
 * DPRINT_DATA0, DPRINT_DATA1	the same, on BRISC or on NCRISC only
 * DPRINT_UNPACK, DPRINT_MATH, DPRINT_PACK	the same, on one of the compute cores only
 *
 * Each argument brings its own size, so "%u" suits any unsigned integer. BF16(bits) and F32(bits)
 * make a float of its bits. WORDS(array, count) and FLOATS(array, count) put each element through
 * one conversion, with spaces between.
 */
#ifndef TT_PRINT_H
#define TT_PRINT_H

#include <tt/profiler_names.h>
#include <tt/profiler_noc.h>

#define F32(bits)		((struct tt_print_arg){ TT_PRINT_FLOAT, (bits), 0 })
#define BF16(bits)		F32((u32)(bits) << 16)
#define WORDS(array, count)	((struct tt_print_arg){ TT_PRINT_INT32S, (u32)(array), (count) })
#define FLOATS(array, count)	((struct tt_print_arg){ TT_PRINT_FLOATS, (u32)(array), (count) })

HW_INLINE struct tt_print_arg tt_print_int32(u32 value)
{
	return (struct tt_print_arg){ TT_PRINT_INT32, value, 0 };
}

HW_INLINE struct tt_print_arg tt_print_int64(u64 value)
{
	return (struct tt_print_arg){ TT_PRINT_INT64, value, value >> 32 };
}

HW_INLINE struct tt_print_arg tt_print_pointer(const volatile void *value)
{
	return tt_print_int32((u32)value);
}

HW_INLINE struct tt_print_arg tt_print_float(float value)
{
	union { float value; u32 bits; } as = { value };

	return F32(as.bits);
}

HW_INLINE struct tt_print_arg tt_print_double(double value)
{
	union { double value; u64 bits; } as = { value };

	return (struct tt_print_arg){ TT_PRINT_DOUBLE, as.bits, as.bits >> 32 };
}

HW_INLINE struct tt_print_arg tt_print_string(const char *value)
{
	return (struct tt_print_arg){ TT_PRINT_STRING, (u32)value, 0 };
}

HW_INLINE struct tt_print_arg tt_print_as_is(struct tt_print_arg value)
{
	return value;
}

#define TT_POINTER_TYPE_CLASS	5

#define TT_PRINT_SCALAR(x)							\
	__builtin_choose_expr(__builtin_classify_type(x) == TT_POINTER_TYPE_CLASS, \
			      tt_print_pointer,					\
			      __builtin_choose_expr(sizeof(0 ? (x) : (x)) > 4,	\
						    tt_print_int64, tt_print_int32))

#define TT_PRINT_ARG(x) _Generic((x), default : TT_PRINT_SCALAR(x),		\
	float : tt_print_float,							\
	double : tt_print_double,						\
	char * : tt_print_string,						\
	const char * : tt_print_string,						\
	struct tt_print_arg : tt_print_as_is)(x)

#define TT_PRINT_1(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_2(__VA_ARGS__))
#define TT_PRINT_2(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_3(__VA_ARGS__))
#define TT_PRINT_3(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_4(__VA_ARGS__))
#define TT_PRINT_4(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_5(__VA_ARGS__))
#define TT_PRINT_5(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_6(__VA_ARGS__))
#define TT_PRINT_6(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_7(__VA_ARGS__))
#define TT_PRINT_7(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_8(__VA_ARGS__))
#define TT_PRINT_8(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_9(__VA_ARGS__))
#define TT_PRINT_9(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_10(__VA_ARGS__))
#define TT_PRINT_10(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_11(__VA_ARGS__))
#define TT_PRINT_11(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_12(__VA_ARGS__))
#define TT_PRINT_12(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_13(__VA_ARGS__))
#define TT_PRINT_13(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_14(__VA_ARGS__))
#define TT_PRINT_14(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_15(__VA_ARGS__))
#define TT_PRINT_15(x, ...)	TT_PRINT_ARG(x), __VA_OPT__(TT_PRINT_16(__VA_ARGS__))
#define TT_PRINT_16(x)		TT_PRINT_ARG(x)

#define DPRINT(format, ...) do {						\
	const struct tt_print_arg tt_args[] = { __VA_OPT__(TT_PRINT_1(__VA_ARGS__)) }; \
										\
	tt_recorder()->print(TT_NAME(TT_NAME_PRINT, format, 0), tt_args,	\
			     sizeof(tt_args) / sizeof(struct tt_print_arg));	\
} while (0)

#define TT_PRINT_ON(core, ...) do {						\
	if (TT_CORE == (core))							\
		DPRINT(__VA_ARGS__);						\
} while (0)

#define DPRINT_DATA0(...)	TT_PRINT_ON(TT_BRISC, __VA_ARGS__)
#define DPRINT_DATA1(...)	TT_PRINT_ON(TT_NCRISC, __VA_ARGS__)
#define DPRINT_UNPACK(...)	TT_PRINT_ON(TT_TRISC0, __VA_ARGS__)
#define DPRINT_MATH(...)	TT_PRINT_ON(TT_TRISC1, __VA_ARGS__)
#define DPRINT_PACK(...)	TT_PRINT_ON(TT_TRISC2, __VA_ARGS__)

#endif
