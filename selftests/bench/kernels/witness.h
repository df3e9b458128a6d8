/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WITNESS_H
#define WITNESS_H

#include <stdint.h>

/* Each core of each tile has one. */
struct witness {
	uint32_t runs;
	uint32_t sum;
};

static inline uint32_t witness_add(uint32_t sum, uint32_t word)
{
	return sum * 31 + word;
}

#endif
