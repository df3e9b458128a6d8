// SPDX-License-Identifier: MIT
/* The cores cannot make misaligned accesses, and a byte costs as much to store as a word. */
#include "util.h"

/* Returns how many bytes it has copied. It may read up to three past the source's end. */
static u32 copy_words(u32 *dst, const u8 *src, u32 size)
{
	u32 skew = (uintptr_t)src % 4, down = 8 * skew, up = 32 - down;
	const u32 *from = (const u32 *)(src - skew);
	u32 *end = dst + size / 16 * 4;

	/* Four at a time, so that the loads overlap and the stores merge. */
	for (; dst < end; dst += 4, from += 4) {
		u32 a = from[0], b = from[1], c = from[2], d = from[3];

		if (skew) {
			a = a >> down | b << up;
			b = b >> down | c << up;
			c = c >> down | d << up;
			d = d >> down | from[4] << up;
		}
		dst[0] = a;
		dst[1] = b;
		dst[2] = c;
		dst[3] = d;
	}
	return size / 16 * 16;
}

void *memcpy(void *dst, const void *src, size_t size)
{
	const u8 *from = src;
	u8 *to = dst;
	u32 i = 0;

	for (; i < size && (uintptr_t)(to + i) % 4; i++)
		to[i] = from[i];
	for (i += copy_words((u32 *)(to + i), from + i, size - i); i < size; i++)
		to[i] = from[i];
	return dst;
}

void *memset(void *dst, int byte, size_t size)
{
	u8 *to = dst, *end = to + size;

	for (; to < end && (uintptr_t)to % 4; to++)
		*to = byte;
	for (; to + 4 <= end; to += 4)
		*(u32 *)to = (u8)byte * 0x01010101u;
	for (; to < end; to++)
		*to = byte;
	return dst;
}
