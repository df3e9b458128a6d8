/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_DMA_H
#define TT_DMA_H

#include <linux/dma-direction.h>
#include <linux/list.h>
#include <linux/scatterlist.h>

struct dma_buf_attachment;
struct tt_call;
struct tt_device;

/* Host memory that the card can reach. Size and offsets count from its first page's start. */
struct tt_dma_map {
	struct list_head link;		/* in dma_maps while mapped */
	struct sg_table *sgt;
	struct dma_buf_attachment *attachment;	/* if another driver owns the pages */
	enum dma_data_direction direction;
	u64 size;
	dma_addr_t addr;		/* if contiguous; otherwise... */
	u64 *pages;			/* ...the address of each TT_HOST_PAGE_SIZE bytes */
};

/* Zeroed memory of the driver's own, contiguous for both sides. */
struct tt_dma_buffer {
	void *cpu;
	struct sg_table sgt;
	struct tt_dma_map map;
};

int tt_dma_init(struct tt_device *tdev);
unsigned int tt_dma_max_segment(struct tt_device *tdev);
int tt_dma_map(struct tt_device *tdev, struct tt_dma_map *map);
int tt_dma_explain(struct tt_call *call, const struct tt_dma_map *map, int err);
bool tt_dma_is_bounced(struct tt_device *tdev, const struct tt_dma_map *map);
void tt_dma_unmap(struct tt_device *tdev, struct tt_dma_map *map);
u64 tt_dma_run(const struct tt_dma_map *map, u64 offset, u64 size, u64 *addr);
void tt_dma_unplug(struct tt_device *tdev);

int tt_dma_alloc(struct tt_device *tdev, struct tt_dma_buffer *buffer, size_t size,
		 enum dma_data_direction direction);
void tt_dma_free(struct tt_device *tdev, struct tt_dma_buffer *buffer);

#endif
