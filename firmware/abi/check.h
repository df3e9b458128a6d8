/* SPDX-License-Identifier: MIT */
/*
 * What libtt tells a checked kernel. Launches name no buffers, so libtt lists all of its device's
 * in host memory, and a kernel reads the list when it meets an address that it does not know.
 * Compiled kernels rely on this, so it never changes.
 */
#ifndef TT_ABI_CHECK_H
#define TT_ABI_CHECK_H

#include "layout.h"
#include "watch.h"

/* The loader fills in the start of this section of a checked image. */
#define TT_CHECK_SECTION	".tt_check"
#define TT_CHECK_ANY		0xffff
/* Reads, writes and atomics, by enum tt_noc_op. */
#define TT_CHECK_DELAYS		3

struct tt_check_config {
	u64 buffers;			/* bus address of the root's struct tt_check_chunk */
	u32 delay[TT_CHECK_DELAYS];	/* cycles before each transfer... */
	u16 x;				/* ...on this logical column, or TT_CHECK_ANY, */
	u16 y;				/* and row */
};

/* A set of tiles is a mask of logical columns, below a mask of rows. */
#define TT_CHECK_TILES(x, y, width, height) \
	(((1U << (width)) - 1) << (x) | ((1U << (height)) - 1) << (16 + (y)))
/* A set of DRAM banks is a mask too, with a bit that no row has. */
#define TT_CHECK_DRAM		(1U << 31)
#define TT_CHECK_BANKS(first, count) (TT_CHECK_DRAM | ((1U << (count)) - 1) << (first))

#define TT_CHECK_LIVE		(1 << 0)
#define TT_CHECK_READ_ONLY	(1 << 1)

/* It is one unit, so the card reads it whole. */
struct tt_check_buffer {
	u32 addr;
	u32 where;		/* its banks or its tiles, or else the address's high half */
	u32 size;		/* in each bank */
	u16 size_hi;
	u8 memory;		/* enum tt_layout_memory */
	u8 flags;
};

#define TT_CHECK_CHUNK_BUFFERS	11
#define TT_CHECK_DIGIT_BITS	3
#define TT_CHECK_DIGIT(key)	((u32)(key) >> (32 - TT_CHECK_DIGIT_BITS))

/*
 * The list is a tree over the low 32 bits of addresses, highest digit first. A buffer is in any
 * node whose range holds all of it, so a search follows one path, and no entry ever moves. A node
 * is a chain of chunks, of which the first has the children. Links are bus addresses, or 0.
 */
struct tt_check_chunk {
	u64 next;
	u64 pad;
	u64 children[1 << TT_CHECK_DIGIT_BITS];
	struct tt_check_buffer buffers[TT_CHECK_CHUNK_BUFFERS];
};

/* An accessor has its buffer's pages, or 0 if unknown, in a word that its layout does not use. */
#define TT_LAYOUT_PAGES(layout) \
	(*((layout)->memory == TT_LAYOUT_HOST ? &(layout)->row_pages : &(layout)->addr_hi))

#endif
