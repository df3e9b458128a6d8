// SPDX-License-Identifier: GPL-2.0
/* Buffers in host memory: our own shmem objects, and imported dma-bufs. */

#include <linux/dma-buf.h>
#include <linux/module.h>
#include <linux/pagemap.h>
#include <linux/slab.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_gem.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_owner.h"

/* Bytes in the host buffers of all cards, but for imports. */
static atomic64_t tt_host_memory;

static bool tt_host_memory_try_take(u64 size)
{
	if (atomic64_add_return(size, &tt_host_memory) <= tt_max_host_memory())
		return true;

	atomic64_sub(size, &tt_host_memory);
	return false;
}

static int tt_host_memory_take(struct tt_call *call, u64 size)
{
	if (tt_host_memory_try_take(size))
		return 0;

	tt_cleanup_now(call->tdev);
	if (tt_host_memory_try_take(size))
		return 0;

	return tt_refuse(call, -ENOSPC,
			 "%llu bytes on top of %lld in host buffers would pass the limit of %llu",
			 size, atomic64_read(&tt_host_memory), tt_max_host_memory());
}

static size_t tt_host_bo_table_size(const struct tt_bo *bo)
{
	return bo->map.size / TT_HOST_PAGE_SIZE * sizeof(*bo->map.pages);
}

/* Kernels find the pages of scattered memory through a table in DRAM. */
static int tt_host_bo_describe(struct tt_call *call, struct tt_bo *bo)
{
	struct tt_block *table;

	if (!bo->map.pages) {
		bo->layout.memory = TT_LAYOUT_HOST;
		bo->layout.addr = lower_32_bits(bo->map.addr);
		bo->layout.addr_hi = upper_32_bits(bo->map.addr);
		return 0;
	}

	table = tt_sysmem_upload(call, 0, bo->map.pages, tt_host_bo_table_size(bo));
	if (IS_ERR(table))
		return PTR_ERR(table);

	bo->block = table;
	bo->layout.memory = TT_LAYOUT_HOST_TABLE;
	bo->layout.addr = tt_block_addr(table);
	return 0;
}

/* Let the card reach the buffer. From then on the buffer holds the card. */
static int tt_host_bo_bind(struct tt_call *call, struct tt_bo *bo, u32 page_size)
{
	int err = tt_bo_check_count(call) ?: tt_owner_hold(call);

	if (err)
		return err;

	bo->map.size = bo->shmem.base.size;
	err = tt_dma_map(call->tdev, &bo->map);
	if (err) {
		err = tt_dma_explain(call, &bo->map, err);
		goto release_card;
	}

	/* A bounce buffer would not follow what either side writes. */
	if (tt_dma_is_bounced(call->tdev, &bo->map))
		err = tt_refuse(call, -ERANGE, "the memory is out of the card's reach");
	else
		err = tt_host_bo_describe(call, bo);
	if (err)
		goto unmap;

	bo->layout.page_size = page_size ?: TT_HOST_PAGE_SIZE;
	bo->layout.stride = bo->layout.page_size;
	bo->layout.num_banks = 1;
	tt_bo_charge(bo, call->client, bo->map.size);
	return 0;

unmap:
	tt_dma_unmap(call->tdev, &bo->map);
release_card:
	tt_owner_release(call->client);
	return err;
}

static void tt_host_bo_unshare(void *data)
{
	struct tt_client *client = data;

	atomic_dec(&client->buffers);
	tt_owner_release(client);
}

/*
 * Another file takes up a bound buffer. Its hold makes it stale at a reset that takes the table,
 * and a table that an earlier reset took is written again.
 */
static int tt_host_bo_share(struct tt_call *call, struct tt_bo *bo)
{
	int err;

	if (!uid_eq(bo->client->uid, call->client->uid))
		return -EBUSY;

	err = tt_bo_check_count(call) ?: tt_owner_hold(call);
	if (err)
		return err;

	atomic_inc(&call->client->buffers);
	if (bo->block && READ_ONCE(bo->client->stale))
		err = tt_sysmem_write(call, bo->block, 0, bo->map.pages, tt_host_bo_table_size(bo));
	if (err)
		tt_host_bo_unshare(call->client);
	return err;
}

/* A new import is bound here, since only now is its file known. */
static int tt_host_bo_open(struct drm_gem_object *object, struct drm_file *file)
{
	struct tt_call call = tt_call_begin(file);
	struct tt_bo *bo = to_tt_bo(object);
	int err = 0;

	if (!bo->client)
		err = tt_host_bo_bind(&call, bo, 0);
	else if (bo->client != call.client)
		err = tt_host_bo_share(&call, bo);

	kfree(call.message);
	return err;
}

static void tt_host_bo_close(struct drm_gem_object *object, struct drm_file *file)
{
	struct tt_client *client = file->driver_priv;

	tt_bo_close(object, file);
	if (to_tt_bo(object)->client != client)
		tt_defer_put(client, tt_host_bo_unshare, client);
}

static void tt_host_bo_free(struct drm_gem_object *object)
{
	struct tt_bo *bo = to_tt_bo(object);
	struct tt_client *client = bo->client;

	if (client) {
		tt_dma_unmap(client->tdev, &bo->map);
		tt_sysmem_free(bo->block);
		tt_bo_uncharge(bo);
	}

	if (object->import_attach) {
		drm_prime_gem_destroy(object, NULL);
		drm_gem_object_release(object);
		kfree(bo);
	} else {
		if (bo->map.sgt) {
			sg_free_table(bo->map.sgt);
			kfree(bo->map.sgt);
			drm_gem_shmem_unpin(&bo->shmem);
			atomic64_sub(object->size, &tt_host_memory);
		}
		drm_gem_shmem_free(&bo->shmem);
	}

	if (client)
		tt_owner_release(client);
}

static const struct drm_gem_object_funcs tt_host_bo_funcs = {
	.free = tt_host_bo_free,
	.open = tt_host_bo_open,
	.close = tt_host_bo_close,
	.print_info = drm_gem_shmem_object_print_info,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = drm_gem_shmem_object_mmap,
	.vm_ops = &drm_gem_shmem_vm_ops,
};

static const struct drm_gem_object_funcs tt_imported_bo_funcs = {
	.free = tt_host_bo_free,
	.open = tt_host_bo_open,
	.close = tt_host_bo_close,
};

struct drm_gem_object *tt_host_bo_alloc(struct drm_device *drm, size_t size)
{
	struct tt_bo *bo = kzalloc(sizeof(*bo), GFP_KERNEL_ACCOUNT);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	bo->memory = DRM_TT_MEMORY_HOST;
	bo->size = size;
	bo->map.direction = DMA_BIDIRECTIONAL;
	bo->shmem.base.funcs = &tt_host_bo_funcs;
	return &bo->shmem.base;
}

/* The shmem helper could map the pages too, but would unmap them lazily, or after unbind. */
static int tt_host_bo_get_pages(struct tt_call *call, struct tt_bo *bo)
{
	struct sg_table *sgt;
	int err;

	err = tt_host_memory_take(call, bo->shmem.base.size);
	if (err)
		return err;

	err = drm_gem_shmem_pin(&bo->shmem);
	if (err)
		goto give_back;

	sgt = drm_gem_shmem_get_sg_table(&bo->shmem);
	if (!IS_ERR(sgt)) {
		bo->map.sgt = sgt;
		return 0;
	}

	err = PTR_ERR(sgt);
	drm_gem_shmem_unpin(&bo->shmem);
give_back:
	atomic64_sub(bo->shmem.base.size, &tt_host_memory);
	return err;
}

struct tt_bo *tt_host_bo_create(struct tt_call *call, const struct drm_tt_bo_create *args)
{
	u64 limit = tt_max_host_buffer_size(call->tdev);
	struct drm_gem_shmem_object *shmem;
	struct tt_bo *bo;
	int err;

	if (args->first_bank || args->num_banks || args->row_pages || args->shard_rows ||
	    args->shard_columns)
		return ERR_PTR(tt_refuse(call, -EINVAL, "a host buffer has no banks or shards"));
	if (args->size > limit)
		return ERR_PTR(tt_refuse(call, -ENOSPC,
					 "a host buffer of %llu bytes is more than the limit of %llu",
					 args->size, limit));

	shmem = drm_gem_shmem_create(&call->tdev->drm, args->size);
	if (IS_ERR(shmem))
		return ERR_CAST(shmem);

	if (call->tdev->dma_zone)
		mapping_set_gfp_mask(shmem->base.filp->f_mapping,
				     GFP_USER | call->tdev->dma_zone | __GFP_RETRY_MAYFAIL |
				     __GFP_NOWARN);

	bo = to_tt_bo(&shmem->base);
	bo->size = args->size;
	err = tt_host_bo_get_pages(call, bo) ?: tt_host_bo_bind(call, bo, args->page_size);
	if (err) {
		tt_bo_put(bo);
		return ERR_PTR(err);
	}
	return bo;
}

/* DRM's own import would map the pages writable, and before asking whose card it is. */
struct drm_gem_object *tt_host_bo_import(struct drm_device *drm, struct dma_buf *dma_buf)
{
	struct drm_gem_object *object = dma_buf->priv;
	struct dma_buf_attachment *attachment;
	struct tt_bo *bo;

	if (dma_buf->owner == THIS_MODULE && object->dev == drm) {
		drm_gem_object_get(object);
		return object;
	}

	if (!PAGE_ALIGNED(dma_buf->size) ||
	    dma_buf->size > tt_max_host_buffer_size(to_tt_device(drm)))
		return ERR_PTR(-EINVAL);

	object = tt_host_bo_alloc(drm, dma_buf->size);
	if (IS_ERR(object))
		return object;
	bo = to_tt_bo(object);

	attachment = dma_buf_attach(dma_buf, drm->dev);
	if (IS_ERR(attachment)) {
		kfree(bo);
		return ERR_CAST(attachment);
	}

	get_dma_buf(dma_buf);
	bo->map.attachment = attachment;
	if (!(dma_buf->file->f_mode & FMODE_WRITE))
		bo->map.direction = DMA_TO_DEVICE;

	object->funcs = &tt_imported_bo_funcs;
	object->import_attach = attachment;
	object->resv = dma_buf->resv;
	drm_gem_private_object_init(drm, object, dma_buf->size);
	return object;
}
