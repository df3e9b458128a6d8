/* SPDX-License-Identifier: MIT */
/* A program's image, which the driver builds and the dispatcher copies to L1 as it is. */
#ifndef TT_ABI_PROGRAM_H
#define TT_ABI_PROGRAM_H

#include "types.h"

#define TT_MAX_CBS		32
#define TT_MAX_SEMAPHORES	16

/* Each semaphore has a 16-byte unit to itself, as NoC atomics need. */
#define TT_SEMAPHORE_STRIDE	16

struct tt_cb_config {
	u32 addr;		/* 64-aligned, or 16-aligned if it lies on a buffer */
	u32 page_size;
	u32 num_pages;		/* 0 if the program has no such buffer */
	u32 format;
};

#define TT_PROGRAM_DYNAMIC_NOC	(1 << 0)
/* NoC 1 is BRISC's and NoC 0 NCRISC's. Records go out on a core's own NoC. */
#define TT_PROGRAM_SWAPPED_NOCS	(1 << 1)

/* The kernels follow, each 64-aligned and with room for its mem_size. */
struct tt_program_image {
	u32 entry[TT_NUM_CORES];	/* L1 address of each kernel, or 0 */
	u32 cb_mask;
	u32 flags;
	u32 reserved;
	struct tt_cb_config cbs[TT_MAX_CBS];
};

#endif
