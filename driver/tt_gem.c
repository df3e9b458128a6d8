// SPDX-License-Identifier: GPL-2.0
/* Buffers in general, and those in the card's DRAM and L1. */

#include <linux/slab.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_gem.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_limits.h"

#define TT_L1_ALIGN	16

int tt_tiles_check(struct tt_call *call, const struct drm_tt_tiles *tiles)
{
	const struct tt_topology *topology = &call->tdev->topology;

	if (tiles->chip)
		return tt_refuse(call, -EOPNOTSUPP, "chip %u: remote chips are not supported",
				 tiles->chip);
	if (tiles->type == DRM_TT_TILE_ETHERNET)
		return tt_refuse(call, -EOPNOTSUPP, "Ethernet cores are not supported");
	if (tiles->type != DRM_TT_TILE_TENSIX)
		return tt_refuse(call, -EINVAL, "there is no tile type %u", tiles->type);

	if (!tiles->width || !tiles->height || tiles->x + tiles->width > topology->grid_width ||
	    tiles->y + tiles->height > topology->grid_height)
		return tt_refuse(call, -EINVAL,
				 "%ux%u tiles at (%u,%u) are not within the grid of %ux%u",
				 tiles->width, tiles->height, tiles->x, tiles->y,
				 topology->grid_width, topology->grid_height);
	return 0;
}

struct tt_bo *tt_bo_lookup(struct tt_call *call, u32 handle)
{
	struct drm_gem_object *object = drm_gem_object_lookup(call->file, handle);

	return object ? to_tt_bo(object) : ERR_PTR(tt_client_unknown(call, "buffer", handle));
}

void tt_bo_put(void *bo)
{
	drm_gem_object_put(&((struct tt_bo *)bo)->shmem.base);
}

/* Threads that race can each pass the limit by one. */
int tt_bo_check_count(struct tt_call *call)
{
	if (atomic_read(&call->client->buffers) >= TT_MAX_BUFFERS)
		tt_cleanup_now(call->tdev);
	if (atomic_read(&call->client->buffers) >= TT_MAX_BUFFERS)
		return tt_refuse(call, -ENOSPC, "this file already has the limit of %u buffers",
				 TT_MAX_BUFFERS);
	return 0;
}

void tt_bo_charge(struct tt_bo *bo, struct tt_client *client, u64 bytes)
{
	bo->client = client;
	bo->charge = bytes;
	atomic_inc(&client->buffers);
	atomic64_add(bytes, &client->memory[bo->memory]);
}

void tt_bo_uncharge(struct tt_bo *bo)
{
	atomic_dec(&bo->client->buffers);
	atomic64_sub(bo->charge, &bo->client->memory[bo->memory]);
}

/* Any job of the file may have the buffer's address among its arguments. */
void tt_bo_close(struct drm_gem_object *object, struct drm_file *file)
{
	drm_gem_object_get(object);
	tt_defer_put(file->driver_priv, tt_bo_put, to_tt_bo(object));
}

static void tt_card_bo_free(struct drm_gem_object *object)
{
	struct tt_bo *bo = to_tt_bo(object);
	struct tt_block *block = bo->block;

	tt_bo_uncharge(bo);
	drm_gem_object_release(object);
	kfree(bo);
	tt_block_free(block);
}

static struct dma_buf *tt_card_bo_export(struct drm_gem_object *object, int flags)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static const struct drm_gem_object_funcs tt_card_bo_funcs = {
	.free = tt_card_bo_free,
	.close = tt_bo_close,
	.export = tt_card_bo_export,
};

static int tt_layout_set_banks(struct tt_call *call, const struct drm_tt_bo_create *args,
			       struct tt_layout *layout)
{
	unsigned int banks = call->tdev->topology.num_dram_banks;

	if (args->memory == DRM_TT_MEMORY_L1) {
		layout->memory = TT_LAYOUT_L1;
		layout->stride = ALIGN(args->page_size, TT_L1_ALIGN);
		layout->first.x = args->tiles.x;
		layout->first.y = args->tiles.y;
		layout->width = args->tiles.width;
		layout->num_banks = args->tiles.width * args->tiles.height;
		return tt_check_zero(call, args->first_bank | args->num_banks,
				     "the DRAM banks of a buffer in L1") ?:
		       tt_tiles_check(call, &args->tiles);
	}

	if (args->first_bank >= banks || args->first_bank + args->num_banks > banks)
		return tt_refuse(call, -EINVAL,
				 "%u banks from bank %u are not within the %u of DRAM",
				 args->num_banks, args->first_bank, banks);

	layout->memory = TT_LAYOUT_DRAM;
	layout->stride = ALIGN(args->page_size, call->tdev->chip->dram_align);
	layout->first.x = args->first_bank;
	layout->num_banks = args->num_banks ?: banks - args->first_bank;
	return 0;
}

/* Work out the layout but for its address, and how many bytes it needs in each bank. */
static int tt_layout_plan(struct tt_call *call, const struct drm_tt_bo_create *args,
			  struct tt_layout *layout, u64 *bank_size)
{
	u64 pages, shards, bank_pages;
	int err;

	if (!args->page_size)
		return tt_refuse(call, -EINVAL, "a buffer on the card needs a page size, not 0");

	pages = div_u64(args->size - 1, args->page_size) + 1;
	if (pages > U32_MAX)
		return tt_refuse(call, -EINVAL, "%llu bytes make %llu pages, and the limit is %u",
				 args->size, pages, U32_MAX);

	*layout = (struct tt_layout){
		.page_size = args->page_size,
		.row_pages = args->row_pages,
		.shard_rows = args->shard_rows,
		.shard_columns = args->shard_columns,
	};
	err = tt_layout_set_banks(call, args, layout);
	if (err)
		return err;

	if (!args->row_pages != !args->shard_rows || !args->row_pages != !args->shard_columns ||
	    args->shard_columns > args->row_pages || args->row_pages > pages)
		return tt_refuse(call, -EINVAL,
				 "shards of %u rows and %u columns do not suit %llu pages in rows of %u",
				 args->shard_rows, args->shard_columns, pages, args->row_pages);

	if (args->row_pages) {
		u64 rows = DIV_ROUND_UP_ULL(pages, args->row_pages);

		shards = DIV_ROUND_UP_ULL(rows, args->shard_rows) *
			 DIV_ROUND_UP_ULL(args->row_pages, args->shard_columns);
		bank_pages = DIV_ROUND_UP_ULL(shards, layout->num_banks) * args->shard_rows *
			     args->shard_columns;
	} else {
		bank_pages = DIV_ROUND_UP_ULL(pages, layout->num_banks);
	}

	if (check_mul_overflow(bank_pages, layout->stride, bank_size) || *bank_size > S64_MAX)
		*bank_size = S64_MAX;
	return 0;
}

static struct tt_bo *tt_card_bo_create(struct tt_call *call, const struct drm_tt_bo_create *args)
{
	struct tt_bo *bo __free(kfree) = kzalloc(sizeof(*bo), GFP_KERNEL_ACCOUNT);
	u64 bank_size;
	int err;

	if (!bo)
		return ERR_PTR(-ENOMEM);

	err = tt_layout_plan(call, args, &bo->layout, &bank_size) ?: tt_bo_check_count(call);
	if (err)
		return ERR_PTR(err);

	bo->block = tt_block_alloc(call, &bo->layout, bank_size);
	if (IS_ERR(bo->block))
		return ERR_CAST(bo->block);

	bo->memory = args->memory;
	bo->size = args->size;
	bo->layout.addr = tt_block_addr(bo->block);
	tt_bo_charge(bo, call->client, bank_size * bo->layout.num_banks);
	bo->shmem.base.funcs = &tt_card_bo_funcs;
	drm_gem_private_object_init(&call->tdev->drm, &bo->shmem.base, PAGE_ALIGN(args->size));
	return_ptr(bo);
}

int tt_bo_create_call(struct tt_call *call, void *data)
{
	struct drm_tt_bo_create *args = data;
	struct tt_bo *bo;
	int err;

	if (args->memory > DRM_TT_MEMORY_HOST)
		return tt_refuse(call, -EINVAL, "there is no kind of memory %u", args->memory);
	if (!args->size)
		return tt_refuse(call, -EINVAL, "a buffer cannot have 0 bytes");
	if (args->page_size > TT_MAX_PAGE_SIZE)
		return tt_refuse(call, -EINVAL, "a page of %u bytes is more than the limit of %u",
				 args->page_size, TT_MAX_PAGE_SIZE);
	if (args->memory != DRM_TT_MEMORY_L1 && memchr_inv(&args->tiles, 0, sizeof(args->tiles)))
		return tt_refuse(call, -EINVAL, "only a buffer in L1 has tiles");

	if (args->memory == DRM_TT_MEMORY_HOST)
		bo = tt_host_bo_create(call, args);
	else
		bo = tt_card_bo_create(call, args);
	if (IS_ERR(bo))
		return PTR_ERR(bo);

	err = drm_gem_handle_create(call->file, &bo->shmem.base, &args->handle);
	tt_bo_put(bo);
	return err;
}

int tt_bo_info_call(struct tt_call *call, void *data)
{
	struct drm_tt_bo_info *args = data;
	struct tt_bo *bo = tt_bo_lookup(call, args->handle);

	static_assert(sizeof(args->accessor) == sizeof(bo->layout));

	if (IS_ERR(bo))
		return PTR_ERR(bo);

	args->memory = bo->memory;
	args->size = bo->size;
	args->mmap_offset = drm_vma_node_offset_addr(&bo->shmem.base.vma_node);
	args->address = bo->memory == DRM_TT_MEMORY_HOST ? 0 : bo->layout.addr;
	args->flags = tt_bo_read_only(bo) ? DRM_TT_BO_READ_ONLY : 0;
	memcpy(args->accessor, &bo->layout, sizeof(args->accessor));
	tt_bo_put(bo);
	return 0;
}
