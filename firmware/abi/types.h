/* SPDX-License-Identifier: MIT */
/* The driver and the firmware both compile abi/. Both are little-endian. */
#ifndef TT_ABI_TYPES_H
#define TT_ABI_TYPES_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
#endif

/* Bit n of a core mask, and the index of every per-core array. */
enum tt_core_id {
	TT_BRISC,
	TT_NCRISC,
	TT_TRISC0,
	TT_TRISC1,
	TT_TRISC2,
	TT_NUM_CORES,
};

/* Sets of arguments: BRISC's, NCRISC's, and the one that the TRISCs share. */
#define TT_NUM_ARG_SETS	3

/* Worker tiles, in logical coordinates. They are numbered row by row. */
struct tt_rect {
	u8 x;
	u8 y;
	u8 width;
	u8 height;
};

#endif
