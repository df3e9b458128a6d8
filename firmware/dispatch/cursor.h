/* SPDX-License-Identifier: MIT */
/* Walking one side of a copy, in runs of bytes that lie together. */
#ifndef TT_DISPATCH_CURSOR_H
#define TT_DISPATCH_CURSOR_H

#include "copy.h"

struct cursor {
	/* The rest of the current run. */
	u32 node;
	u32 addr;
	u32 addr_hi;
	u32 left;

	struct tt_layout layout;
	const u16 *dram;	/* the endpoints for its NoC, from the layout's first bank */
	u32 pcie;		/* the node for its NoC */
	u32 page;		/* the first after the run */
	u32 bank;		/* of the run */
	u32 page_addr;
	bool alternates;	/* each page is in the next bank */
	const struct tt_segment *segment, *segments_end;
};

bool cursor_seek(struct cursor *cursor, const struct tt_cmd_copy *cmd,
		 const struct tt_copy_side *side, u32 offset, u32 noc);
void cursor_forget(void);
void cursor_seek_page(struct cursor *cursor, u32 page);
bool cursor_find_run(struct cursor *cursor);

/* Begin the run at page_addr in the cursor's bank. */
static inline void cursor_enter_page(struct cursor *cursor)
{
	const struct tt_layout *layout = &cursor->layout;
	u32 bank = cursor->bank;

	if (layout->memory == TT_LAYOUT_DRAM) {
		cursor->node = cursor->dram[bank];
		cursor->addr = noc_dram_addr(layout->first.x + bank, cursor->page_addr);
		return;
	}
	cursor->node = NOC_NODE(params->noc_x[layout->first.x + bank % layout->width],
				params->noc_y[layout->first.y + bank / layout->width]);
	cursor->addr = cursor->page_addr;
}

/* Go on to the next run if this one is used up. Returns false if there is none. */
HW_INLINE bool cursor_refill(struct cursor *cursor)
{
	if (cursor->left)
		return true;
	if (!cursor->alternates)
		return cursor_find_run(cursor);

	if (++cursor->bank == cursor->layout.num_banks) {
		cursor->bank = 0;
		cursor->page_addr += cursor->layout.stride;
	}
	cursor->page++;
	cursor_enter_page(cursor);
	cursor->left = cursor->layout.page_size;
	return true;
}

HW_INLINE void cursor_advance(struct cursor *cursor, u32 size)
{
	cursor->addr += size;
	cursor->addr_hi += cursor->addr < size;
	cursor->left -= size;
}

static inline u64 cursor_address(const struct cursor *cursor)
{
	return (u64)cursor->addr_hi << 32 | cursor->addr;
}

#endif
