/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_GEM_H
#define TT_GEM_H

#include <drm/drm_gem_shmem_helper.h>

#include "firmware/abi/layout.h"

#include "tt_dma.h"
#include "uapi/tt_accel.h"

struct tt_block;
struct tt_call;
struct tt_client;

struct tt_bo {
	struct drm_gem_shmem_object shmem;	/* unless it is our own host memory, only base */
	enum drm_tt_memory memory;
	u64 size;
	struct tt_layout layout;
	struct tt_client *client;	/* charged for it; set once it has its memory */
	u64 charge;

	/* Its card memory or, for scattered host memory, the table of its pages. */
	struct tt_block *block;
	struct tt_dma_map map;		/* host memory only */
};

static inline struct tt_bo *to_tt_bo(struct drm_gem_object *object)
{
	return container_of(object, struct tt_bo, shmem.base);
}

static inline bool tt_bo_read_only(const struct tt_bo *bo)
{
	return bo->memory == DRM_TT_MEMORY_HOST && bo->map.direction == DMA_TO_DEVICE;
}

int tt_tiles_check(struct tt_call *call, const struct drm_tt_tiles *tiles);
struct tt_bo *tt_bo_lookup(struct tt_call *call, u32 handle);
void tt_bo_put(void *bo);
int tt_bo_create_call(struct tt_call *call, void *data);
int tt_bo_info_call(struct tt_call *call, void *data);

/* Shared with tt_gem_host.c. */
int tt_bo_check_count(struct tt_call *call);
void tt_bo_charge(struct tt_bo *bo, struct tt_client *client, u64 bytes);
void tt_bo_uncharge(struct tt_bo *bo);
void tt_bo_close(struct drm_gem_object *object, struct drm_file *file);

struct tt_bo *tt_host_bo_create(struct tt_call *call, const struct drm_tt_bo_create *args);
struct drm_gem_object *tt_host_bo_alloc(struct drm_device *drm, size_t size);
struct drm_gem_object *tt_host_bo_import(struct drm_device *drm, struct dma_buf *dma_buf);

#endif
