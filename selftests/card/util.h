/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CARD_UTIL_H
#define CARD_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1U << (n))
#define container_of(ptr, type, member) ((type *)((char *)(ptr) - offsetof(type, member)))
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define __cold __attribute__((cold))
#define __printf(fmt, args) __attribute__((format(printf, fmt, args)))

/* A cycle that never comes. */
#define NEVER UINT64_MAX

static inline uint64_t min64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint32_t bits(uint64_t value, unsigned int high, unsigned int low)
{
	return (value >> low) & ((2ULL << (high - low)) - 1);
}

static inline uint32_t get32(const void *from)
{
	uint32_t value;

	memcpy(&value, from, sizeof(value));
	return value;
}

static inline void put32(void *to, uint32_t value)
{
	memcpy(to, &value, sizeof(value));
}

/* Whether [addr, addr + len) lies within [0, size). */
static inline bool fits(uint64_t addr, uint64_t len, uint64_t size)
{
	return addr <= size && len <= size - addr;
}

/* The finalizer of SplitMix64. */
static inline uint64_t scramble(uint64_t value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
	value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
	return value ^ value >> 31;
}

#endif
