/* SPDX-License-Identifier: MIT */
/* What the firmware's programs would take from a C library, or from Linux. */
#ifndef TT_UTIL_H
#define TT_UTIL_H

#include <stddef.h>

#include <abi/types.h>
#include <hw/chip.h>

#define __noreturn		__attribute__((__noreturn__))
#define __cold			__attribute__((__cold__, __noinline__))
#define __hot			__attribute__((__hot__))
#define __aligned(bytes)	__attribute__((__aligned__(bytes)))
#define noinline		__attribute__((__noinline__))
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)
#define barrier()		({ __asm__ volatile("" : : : "memory"); })

#define BIT(n)			(1u << (n))
#define ALIGN(x, unit)		(((x) + (unit) - 1) & -(unit))
#define DIV_ROUND_UP(x, unit)	(((x) + (unit) - 1) / (unit))

#define for_each_bit(bit, mask) \
	for (u32 _left = (mask), bit; _left && (bit = lowest_bit(_left), 1); _left &= _left - 1)

static inline u32 min(u32 a, u32 b)
{
	return a < b ? a : b;
}

static inline u32 max(u32 a, u32 b)
{
	return a > b ? a : b;
}

/* Have @value worked out here and kept in a register, rather than on a path that cannot wait. */
static inline u32 in_register(u32 value)
{
	__asm__ volatile("" : "+r"(value));
	return value;
}

/* The compiler can share this load, but not narrow it. */
static inline u32 whole_word(const void *aligned)
{
	u32 word = *(const u32 *)aligned;

	__asm__("" : "+r"(word));
	return word;
}

/* A narrow field of an aligned struct. Where those are slow to load, neighbours share a word. */
#define fast_read(object, field) ({							\
	const u32 _at = offsetof(typeof(*(object)), field);				\
	const u8 *_word = (const u8 *)(object) + _at / 4 * 4;				\
											\
	sizeof(fast8) == 1 ? (object)->field :						\
			     (typeof((object)->field))(whole_word(_word) >> _at % 4 * 8); \
})

/* For words that run freely through 2^32. */
static inline bool reached(u32 count, u32 goal)
{
	return (s32)(count - goal) >= 0;
}

static inline void __noreturn halt(void)
{
	for (;;)
		;
}

void *memcpy(void *dst, const void *src, size_t size);
void *memset(void *dst, int byte, size_t size);

#endif
