/* SPDX-License-Identifier: MIT */
/*
 * Where a buffer's pages are. Copy commands use this, and so do kernels, which
 * get it as arguments: it is part of what compiled programs rely on.
 */
#ifndef TT_ABI_LAYOUT_H
#define TT_ABI_LAYOUT_H

#include "types.h"

enum tt_layout_memory {
	/* Bank b is DRAM bank first.x + b. */
	TT_LAYOUT_DRAM,
	/* Bank b is the b-th tile of a rectangle @width wide whose corner is first. */
	TT_LAYOUT_L1,
	/* One range of host memory, at bus address addr_hi:addr. */
	TT_LAYOUT_HOST,
	/*
	 * Scattered host memory, for kernels only. DRAM bank first.x has a table
	 * at addr with the 64-bit bus address of each TT_HOST_PAGE_SIZE bytes.
	 */
	TT_LAYOUT_HOST_TABLE,

	/* The rest are for copy commands only, and have no pages. */

	/* Host memory, as the struct tt_segment list that follows the command. */
	TT_LAYOUT_SEGMENTS,
	/* Source only: the bytes that follow the command. */
	TT_LAYOUT_INLINE,
	/* Source only: the word in addr, repeated. */
	TT_LAYOUT_PATTERN,
	/* Source only: the 64-bit cycle counter. */
	TT_LAYOUT_CLOCK,
};

#define TT_HOST_PAGE_SIZE	4096

struct tt_layout {
	u32 addr;		/* of the first page, in every bank */
	u32 addr_hi;		/* or, where it has no use, see TT_LAYOUT_PAGES() */
	u32 page_size;
	u32 stride;		/* page_size, padded */
	u8 memory;		/* enum tt_layout_memory */
	u8 width;
	struct {
		u8 x;
		u8 y;
	} first;
	u32 num_banks;
	u32 row_pages;		/* 0 if interleaved */
	u16 shard_rows;
	u16 shard_columns;
};

/* Return the address of @page in DRAM or L1, and its bank in @bank. */
static inline u32 tt_layout_locate(const struct tt_layout *layout, u32 page, u32 *bank)
{
	u32 shard = page, shard_pages = 1, within = 0;

	if (layout->row_pages) {
		u32 rows = layout->shard_rows, columns = layout->shard_columns;
		u32 row = page / layout->row_pages, column = page % layout->row_pages;

		shard = row / rows * ((layout->row_pages - 1) / columns + 1) + column / columns;
		shard_pages = rows * columns;
		within = row % rows * columns + column % columns;
	}
	*bank = shard % layout->num_banks;
	return layout->addr + (shard / layout->num_banks * shard_pages + within) * layout->stride;
}

#endif
