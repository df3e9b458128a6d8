// SPDX-License-Identifier: MIT
/* The cores cannot make misaligned accesses. These are weak, so a kernel may have its own. */
#include <stdint.h>

/* One build serves both chips, so it allows for Wormhole's erratum. */
#include <hw/wormhole/narrow.h>

#include "string.h"

#define WEAK __attribute__((weak))

WEAK void *memcpy(void *dst, const void *src, size_t size)
{
	const uint8_t *from = src;
	uint8_t *to = dst;

	if (!(((uintptr_t)to | (uintptr_t)from) & 3)) {
		for (; size >= 4; size -= 4, to += 4, from += 4)
			*(uint32_t *)to = *(const uint32_t *)from;
	}
	while (size--)
		*to++ = *from++;
	return dst;
}

WEAK void *memmove(void *dst, const void *src, size_t size)
{
	const uint8_t *from = src;
	uint8_t *to = dst;

	if (to < from) {
		while (size--)
			*to++ = *from++;
	} else {
		while (size--)
			to[size] = from[size];
	}
	return dst;
}

WEAK void *memset(void *dst, int value, size_t size)
{
	uint32_t word = (uint8_t)value * 0x01010101U;
	uint8_t *to = dst;

	for (; size && (uintptr_t)to & 3; size--)
		*to++ = value;
	for (; size >= 4; size -= 4, to += 4)
		*(uint32_t *)to = word;
	while (size--)
		*to++ = value;
	return dst;
}

WEAK int memcmp(const void *a, const void *b, size_t size)
{
	const uint8_t *left = a, *right = b;

	for (size_t i = 0; i < size; i++) {
		if (left[i] != right[i])
			return left[i] - right[i];
	}
	return 0;
}

WEAK size_t strlen(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}
