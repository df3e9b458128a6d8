/* SPDX-License-Identifier: GPL-2.0 */
/* C that needs relocation, start-up code or the runtime library. Host and card both compile it. */
#ifndef LANGUAGE_H
#define LANGUAGE_H

#include <string.h>

#include "results.h"

static uint32_t counter = 41;
static uint8_t zeroed[70];
static uint8_t aligned[5] __attribute__((aligned(64))) = { 1, 2, 3, 4, 5 };
static uint32_t *counter_pointer = &counter;
static const char *const names[] = { "none", "one", "a second", "and the third" };

static uint32_t use_floats(uint32_t x)
{
	return (uint32_t)((float)(x & 0xffff) / 3.7F) + (uint32_t)((double)x / 1234.5);
}

static uint32_t divide_wide(uint32_t x)
{
	uint64_t wide = (uint64_t)x << 29 | x;

	return wide / (x % 1000 + 3) + (uint64_t)(-(int64_t)wide % (x | 1));
}

static uint32_t use_strings(uint32_t x)
{
	const char *name = names[x % 4];
	uint32_t hash = 0;

	memset(zeroed + x % 5, (int)x, x % 23);
	memcpy(zeroed + 30 + x % 7, name, strlen(name));
	memmove(zeroed + 28 + x % 9, zeroed + 32, x % 17);
	for (size_t i = 0; i < sizeof(zeroed); i++)
		hash = mix(hash, zeroed[i]);
	return mix(hash, memcmp(name, names[x / 4 % 4], x % 5) > 0);
}

static uint32_t choose(uint32_t x)
{
	switch (x % 8) {
	case 0:
		return counter += x;
	case 1:
		return *counter_pointer ^= x;
	case 2:
		return aligned[x % 5]++;
	case 3:
		return zeroed[x % 70]--;
	case 4:
		counter_pointer = &counter;
		return x >> 3;
	case 5:
		return __builtin_popcount(x) + __builtin_clz(x | 1);
	default:
		return counter * x;
	}
}

/* More stack than the private RAM of every chip's compute cores has. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static __attribute__((noinline)) uint32_t recurse(uint32_t x, uint32_t depth)
{
	volatile uint32_t frame[50];
	uint32_t hash;

	for (size_t i = 0; i < 50; i++)
		frame[i] = x + i;
	hash = depth ? recurse(mix(x, depth), depth - 1) : 0;
	for (size_t i = 0; i < 50; i++)
		hash = mix(hash, frame[i]);
	return hash;
}

static uint32_t (*const steps[])(uint32_t) = { use_floats, divide_wide, use_strings, choose };

/* This changes its variables, so the host can call it only once. */
static uint32_t exercise(uint32_t hash)
{
	uint8_t *volatile address = aligned;

	for (int i = 0; i < 64; i++)
		hash = mix(hash, steps[hash >> 9 & 3](hash >> 3));
	return recurse(hash, 7) + (uintptr_t)address % 64;
}

#endif
