/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every kernel of the gallery is given, besides a semaphore and circular buffers 0 and 1, of
 * two and four pages. A comment marks the line that its report must blame.
 */
#ifndef GALLERY_SCENE_H
#define GALLERY_SCENE_H

#define SCENE_PAGE_SIZE	1024
#define DRAM_PAGES	16
/* An L1 buffer on the first four columns and rows. */
#define SCRATCH_SIZE	4096

#ifdef TT_CORE
#include <tt/kernel.h>

#define SCRATCH		get_arg_val(0)
#define ZERO		get_arg_val(1)

#if TT_IS_DATA_MOVEMENT
TT_INLINE struct TensorAccessor dram(void)
{
	return TensorAccessor(get_common_arg_addr(0));
}

TT_INLINE u64 dram_page(u32 page)
{
	struct TensorAccessor pages = dram();

	return get_noc_addr(page, &pages);
}

TT_INLINE u64 neighbour(u32 addr)
{
	return get_worker_noc_addr(get_absolute_logical_x() + 1, get_absolute_logical_y(), addr);
}
#endif

#endif

#endif
