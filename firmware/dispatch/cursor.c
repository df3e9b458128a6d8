// SPDX-License-Identifier: MIT
/* Finding where a byte of a copy is. */
#include "cursor.h"

/* A recording lies in DRAM, where a kernel can damage it. */
static bool layout_is_valid(const struct tt_layout *layout)
{
	if (!layout->page_size || !layout->num_banks ||
	    (layout->row_pages && (!layout->shard_rows || !layout->shard_columns)))
		return false;
	if (layout->memory == TT_LAYOUT_DRAM)
		return layout->num_banks <= TT_MAX_DRAM_BANKS &&
		       layout->first.x + layout->num_banks <= params->num_dram_banks;
	return layout->width && layout->first.x + layout->width <= params->grid_width &&
	       layout->first.y + (layout->num_banks - 1) / layout->width < params->grid_height;
}

/* How many pages from @page on follow each other in one bank without a gap. */
static u32 pages_together(const struct tt_layout *layout, u32 page)
{
	u32 column;

	if (layout->stride != layout->page_size)
		return 1;
	if (!layout->row_pages)
		return layout->num_banks == 1 ? TT_MAX_COPY_SIZE / layout->page_size : 1;
	column = page % layout->row_pages;
	return min(layout->shard_columns - column % layout->shard_columns,
		   layout->row_pages - column);
}

void cursor_seek_page(struct cursor *cursor, u32 page)
{
	u32 pages = pages_together(&cursor->layout, page);

	cursor->page_addr = tt_layout_locate(&cursor->layout, page, &cursor->bank);
	cursor->page = page + pages;
	cursor_enter_page(cursor);
	cursor->addr_hi = 0;
	cursor->left = pages * cursor->layout.page_size;
}

static void aim_at_host(struct cursor *cursor, u64 bus_addr, u32 size)
{
	u64 addr = noc_host_addr(bus_addr);

	cursor->node = cursor->pcie;
	cursor->addr = addr;
	cursor->addr_hi = addr >> 32;
	cursor->left = size;
}

/* Where the last search of the segments ended, since a mover's pieces come in rising order. */
static const struct tt_segment *found;
static u32 found_offset;

void cursor_forget(void)
{
	found = NULL;
}

static bool seek_segment(struct cursor *cursor, const struct tt_cmd_copy *cmd, u32 offset)
{
	if (!found || offset < found_offset) {
		found = (const struct tt_segment *)(cmd + 1);
		found_offset = 0;
	}
	cursor->segments_end = (const struct tt_segment *)((const u8 *)cmd + cmd->cmd.size);
	for (; found < cursor->segments_end; found_offset += found++->size) {
		u32 within = offset - found_offset;

		if (within < found->size) {
			aim_at_host(cursor, found->addr + within, found->size - within);
			cursor->segment = found + 1;
			return true;
		}
	}
	return false;
}

/* Go to byte @offset of the copy, for transfers on @noc. Returns false if @side has none. */
bool cursor_seek(struct cursor *cursor, const struct tt_cmd_copy *cmd,
		 const struct tt_copy_side *side, u32 offset, u32 noc)
{
	const struct tt_layout *layout = &cursor->layout;

	cursor->layout = side->layout;
	cursor->pcie = CHIP_PCIE_NODE(noc);
	cursor->alternates = false;
	offset += side->offset;

	switch (layout->memory) {
	case TT_LAYOUT_DRAM:
	case TT_LAYOUT_L1:
		if (!layout_is_valid(layout))
			return false;
		cursor->dram = &params->dram[noc][layout->first.x % TT_MAX_DRAM_BANKS];
		cursor->alternates = !layout->row_pages && layout->num_banks > 1;
		cursor_seek_page(cursor, side->page + offset / layout->page_size);
		cursor_advance(cursor, offset % layout->page_size);
		return true;
	case TT_LAYOUT_HOST:
		aim_at_host(cursor, ((u64)layout->addr_hi << 32 | layout->addr) +
			    (u64)side->page * layout->page_size + offset, TT_MAX_COPY_SIZE);
		return true;
	case TT_LAYOUT_SEGMENTS:
		return seek_segment(cursor, cmd, offset);
	default:
		return false;
	}
}

bool cursor_find_run(struct cursor *cursor)
{
	if (layout_is_paged(&cursor->layout)) {
		cursor_seek_page(cursor, cursor->page);
		return true;
	}
	if (cursor->layout.memory != TT_LAYOUT_SEGMENTS ||
	    cursor->segment == cursor->segments_end || !cursor->segment->size)
		return false;
	aim_at_host(cursor, cursor->segment->addr, cursor->segment->size);
	cursor->segment++;
	return true;
}
