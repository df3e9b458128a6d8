/* SPDX-License-Identifier: MIT */
/* A kernel's <string.h>: the functions that the compiler itself may call. */
#ifndef TT_KERNEL_STRING_H
#define TT_KERNEL_STRING_H

#include <stddef.h>

void *memcpy(void *dst, const void *src, size_t size);
void *memmove(void *dst, const void *src, size_t size);
void *memset(void *dst, int value, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);

#endif
