/* SPDX-License-Identifier: MIT */
/* What the dispatcher, the copier and the movers agree on. */
#ifndef TT_DISPATCH_COPY_H
#define TT_DISPATCH_COPY_H

#include "link.h"

/* Of one queue, at once. A power of two. */
#define MAX_QUEUE_COPIES	8
/* But for fills, which need no buffer. */
#define MAX_PIECE_SIZE		(64 * 1024)

static inline bool layout_is_paged(const struct tt_layout *layout)
{
	return layout->memory == TT_LAYOUT_DRAM || layout->memory == TT_LAYOUT_L1;
}

/* Whether a run of whole pages is one range in each bank, with nothing but padding between them. */
static inline bool layout_fills_by_bank(const struct tt_layout *layout)
{
	return layout_is_paged(layout) && !layout->row_pages && layout->page_size &&
	       layout->stride - layout->page_size < NOC_READ_ALIGN;
}

/* A command stays in its queue's buffer until the copy has ended. @buffer has ID_BLOCKING. */
static inline void copy_read_command(u32 buffer, u32 addr, u32 dst, u32 size)
{
	u32 node = dispatcher_node(), span = stream_span(addr, size);

	noc_read(buffer, node, addr, dst, span);
	if (span < size)
		noc_read(buffer, node, stream_start(addr), dst + span, size - span);
	noc_await(buffer, ID_BLOCKING);
	barrier();
}

#endif
