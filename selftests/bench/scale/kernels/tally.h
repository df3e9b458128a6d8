/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SCALE_TALLY_H
#define TT_SCALE_TALLY_H

#include <stdint.h>

/* A launch that is lost, repeated, out of order or given another's value changes the result. */
static inline uint32_t tally_step(uint32_t tally, uint32_t argument, uint32_t semaphore)
{
	return (tally * 31 + argument) * 31 + semaphore;
}

#endif
