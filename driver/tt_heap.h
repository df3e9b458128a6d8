/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_HEAP_H
#define TT_HEAP_H

#include <linux/rbtree.h>

#include <drm/drm_mm.h>

#include "tt_cmd.h"

struct tt_call;
struct tt_client;
struct tt_heap;

/* The same range of addresses in every bank of DRAM, or in every tile's L1. */
struct tt_block {
	struct drm_mm_node node;
	struct tt_device *tdev;
	struct tt_heap *heap;

	/* A buffer's block only. */
	struct tt_client *client;	/* holds the card for it */
	struct tt_layout banks;		/* those in use */
	int clear_error;
};

/* The bottom of L1's heap, which a program needs for its circular buffers. */
struct tt_cb_space {
	struct rb_node node;
	u32 end;			/* 0 if it needs none */
	const char *program;
	struct tt_client *client;
};

void tt_heaps_init(struct tt_device *tdev);
void tt_heaps_fini(struct tt_device *tdev);
int tt_heap_clear_leftovers(struct tt_device *tdev);
u64 tt_heap_dram_free(struct tt_device *tdev);
u32 tt_heap_l1_free(struct tt_device *tdev);

struct tt_block *tt_block_alloc(struct tt_call *call, const struct tt_layout *banks, u64 size);
void tt_block_free(struct tt_block *block);

struct tt_block *tt_sysmem_alloc(struct tt_device *tdev, struct tt_call *call, u64 size);
int tt_sysmem_write(struct tt_call *call, const struct tt_block *block, unsigned int bank,
		    const void *data, size_t size);
struct tt_block *tt_sysmem_upload(struct tt_call *call, unsigned int bank, const void *data,
				  size_t size);
void tt_sysmem_free(void *block);

int tt_cb_space_reserve(struct tt_call *call, struct tt_cb_space *space, u64 size);
void tt_cb_space_release(struct tt_device *tdev, struct tt_cb_space *space);
u32 tt_code_place(struct tt_device *tdev, u32 size);

static inline u32 tt_block_addr(const struct tt_block *block)
{
	return block->node.start;
}

#endif
