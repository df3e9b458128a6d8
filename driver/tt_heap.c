// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Card memory
 *
 * An allocation takes the same addresses in every bank, so one address finds a
 * buffer anywhere. DRAM has a heap for buffers and, above it, "sysmem" for
 * programs, recordings and argument tables. In L1, circular buffers grow up
 * from the firmware's heap_base and buffers grow down from the end. Launches
 * take turns on a tile, so the circular buffers of all programs overlap, and
 * only the largest need counts.
 *
 * A buffer is cleared when it is freed, so that no later kernel finds its data,
 * and again when it is allocated, since any kernel can write to free memory.
 */

#include <linux/seq_buf.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_owner.h"

#define TT_SYSMEM_SIZE		SZ_256M		/* per bank, but at most an eighth of it */
#define TT_BLOCK_ALIGN		64
#define TT_HOLDERS_SHOWN	4

static void tt_heap_init(struct tt_heap *heap, u32 start, u32 end)
{
	heap->start = start;
	heap->end = end;
	heap->unclean_end = start;
	drm_mm_init(&heap->mm, start, end - start);
}

void tt_heaps_init(struct tt_device *tdev)
{
	u32 bank = tdev->chip->dram_bank_size, sysmem = bank - min_t(u32, TT_SYSMEM_SIZE, bank / 8);

	/* No buffer is at 0, so that an address that was never set is not a valid one. */
	tt_heap_init(&tdev->dram, SZ_4K, sysmem);
	tt_heap_init(&tdev->sysmem, sysmem, bank);
	tt_heap_init(&tdev->l1, tdev->fw.header.heap_base, tdev->chip->l1_size);
	tdev->code_next = tdev->fw.header.code_base;
}

void tt_heaps_fini(struct tt_device *tdev)
{
	if (!drm_mm_initialized(&tdev->dram.mm))
		return;

	drm_mm_takedown(&tdev->dram.mm);
	drm_mm_takedown(&tdev->sysmem.mm);
	drm_mm_takedown(&tdev->l1.mm);
}

/* Zero @size bytes from @addr in each of @banks. */
static int tt_heap_add_clear(struct tt_job *job, struct tt_layout banks, u32 addr, u32 size)
{
	static const struct tt_place zeros = { .layout.memory = TT_LAYOUT_PATTERN };
	int err = 0;

	banks.row_pages = 0;
	for (u32 done = 0; done < size && !err; done += banks.page_size) {
		banks.addr = addr + done;
		banks.page_size = min(size - done, TT_MAX_PAGE_SIZE);
		banks.stride = banks.page_size;
		err = tt_cmd_copy(&job->cmds, 0, (struct tt_place){ .layout = banks }, zeros,
				  (u64)banks.page_size * banks.num_banks);
	}
	return err;
}

static int tt_heap_clear(struct tt_device *tdev, const struct tt_layout *banks, u32 addr, u32 size)
{
	struct tt_job *job = tt_system_job_create(tdev);

	return job ? tt_job_run(job, tt_heap_add_clear(job, *banks, addr, size)) : -ENOMEM;
}

static void tt_heap_mark_unclean(struct tt_heap *heap, const struct drm_mm_node *node)
{
	heap->unclean_end = max_t(u32, heap->unclean_end, node->start + node->size);
}

/* After a user: clear the DRAM that was not cleared as it was freed, or was never freed. */
int tt_heap_clear_leftovers(struct tt_device *tdev)
{
	struct tt_heap *heaps[] = { &tdev->dram, &tdev->sysmem };
	struct tt_layout banks = {
		.memory = TT_LAYOUT_DRAM,
		.num_banks = tdev->topology.num_dram_banks,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(heaps); i++) {
		struct tt_heap *heap = heaps[i];
		struct drm_mm_node *node;
		int err;

		guard(mutex)(&heap->lock);
		drm_mm_for_each_node(node, &heap->mm) {
			if (container_of(node, struct tt_block, node)->client)
				tt_heap_mark_unclean(heap, node);
		}
		err = tt_heap_clear(tdev, &banks, heap->start, heap->unclean_end - heap->start);
		if (err)
			return err;
		heap->unclean_end = heap->start;
	}
	return 0;
}

static struct tt_cb_space *tt_cb_space_largest(struct tt_device *tdev)
{
	return rb_entry_safe(rb_last(&tdev->cb_users), struct tt_cb_space, node);
}

/* The lowest address that a block may have. */
static u32 tt_heap_floor(struct tt_device *tdev, struct tt_heap *heap)
{
	struct tt_cb_space *largest = heap == &tdev->l1 ? tt_cb_space_largest(tdev) : NULL;

	return largest ? largest->end : heap->start;
}

static u32 tt_heap_free(struct tt_device *tdev, struct tt_heap *heap)
{
	return heap->end - tt_heap_floor(tdev, heap) - heap->used;
}

u64 tt_heap_dram_free(struct tt_device *tdev)
{
	guard(mutex)(&tdev->dram.lock);
	return (u64)tt_heap_free(tdev, &tdev->dram) * tdev->topology.num_dram_banks;
}

u32 tt_heap_l1_free(struct tt_device *tdev)
{
	guard(mutex)(&tdev->l1.lock);
	return tt_heap_free(tdev, &tdev->l1);
}

static u32 tt_heap_largest_hole(struct tt_device *tdev, struct tt_heap *heap)
{
	u64 floor = tt_heap_floor(tdev, heap), largest = 0, start, end;
	struct drm_mm_node *node;

	drm_mm_for_each_hole(node, &heap->mm, start, end) {
		if (end > floor)
			largest = max(largest, end - max(start, floor));
	}
	return largest;
}

/* Append to the call's message a map of who holds L1, from the bottom up. */
static void tt_heap_explain_l1(struct tt_call *call)
{
	struct tt_cb_space *largest = tt_cb_space_largest(call->tdev);
	struct tt_heap *heap = &call->tdev->l1;
	DECLARE_SEQ_BUF(map, 384);
	struct drm_mm_node *node;
	unsigned int buffers = 0;

	if (largest)
		seq_buf_printf(&map, "; circular buffers of program \"%s\" of %s[%d] hold %u",
			       largest->program, largest->client->comm,
			       pid_vnr(largest->client->pid), largest->end - heap->start);

	drm_mm_for_each_node(node, &heap->mm) {
		struct tt_client *client = container_of(node, struct tt_block, node)->client;

		if (buffers++ < TT_HOLDERS_SHOWN)
			seq_buf_printf(&map, "; a buffer of %s[%d] holds %llu at %#llx",
				       client->comm, pid_vnr(client->pid), node->size, node->start);
	}
	if (buffers > TT_HOLDERS_SHOWN)
		seq_buf_printf(&map, "; and %u more", buffers - TT_HOLDERS_SHOWN);

	if (call->message)
		tt_explain(call, "%s%s", call->message, seq_buf_str(&map));
}

static void tt_heap_explain_full(struct tt_call *call, struct tt_heap *heap, u64 size)
{
	struct tt_device *tdev = call->tdev;
	bool l1 = heap == &tdev->l1;

	guard(mutex)(&heap->lock);

	tt_explain(call,
		   "out of %s: %llu bytes are needed in each %s, %u are free, and the largest free block has %u",
		   l1 ? "L1" : heap == &tdev->dram ? "DRAM" : "DRAM for programs and recordings",
		   size, l1 ? "tile" : "bank", tt_heap_free(tdev, heap),
		   tt_heap_largest_hole(tdev, heap));
	if (l1)
		tt_heap_explain_l1(call);
}

static int tt_block_insert(struct tt_block *block, u64 size, enum drm_mm_insert_mode mode)
{
	struct tt_heap *heap = block->heap;
	int err;

	guard(mutex)(&heap->lock);

	err = drm_mm_insert_node_in_range(&heap->mm, &block->node, size, 0, 0,
					  tt_heap_floor(block->tdev, heap), heap->end, mode);
	if (!err)
		heap->used += size;
	return err;
}

/* @call is NULL for the driver's own memory. */
static struct tt_block *tt_block_create(struct tt_device *tdev, struct tt_call *call,
					struct tt_heap *heap, u64 size)
{
	enum drm_mm_insert_mode mode = DRM_MM_INSERT_BEST;
	struct tt_block *block = kzalloc(sizeof(*block), GFP_KERNEL_ACCOUNT);
	int err;

	if (!block)
		return ERR_PTR(-ENOMEM);

	block->tdev = tdev;
	block->heap = heap;
	block->client = call ? call->client : NULL;
	size = ALIGN(size, TT_BLOCK_ALIGN);

	/* Users' sysmem stays low, so that little must be cleared after them. */
	if (heap == &tdev->l1 || !call)
		mode = DRM_MM_INSERT_HIGH;
	else if (heap == &tdev->sysmem)
		mode = DRM_MM_INSERT_LOW;

	/* A block placed below one that is being freed would keep circular buffers from both. */
	if (heap == &tdev->l1 && READ_ONCE(heap->used))
		tt_reclaim(tdev);

	err = tt_block_insert(block, size, mode);
	if (err && call) {
		tt_reclaim(tdev);
		err = tt_block_insert(block, size, mode);
		if (err)
			tt_heap_explain_full(call, heap, size);
	}
	if (err) {
		kfree(block);
		return ERR_PTR(err);
	}
	return block;
}

static void tt_block_destroy(struct tt_block *block, bool clean)
{
	struct tt_heap *heap = block->heap;

	scoped_guard(mutex, &heap->lock) {
		if (!clean)
			tt_heap_mark_unclean(heap, &block->node);
		heap->used -= block->node.size;
		drm_mm_remove_node(&block->node);
	}
	kfree(block);
}

static void tt_block_release(void *data)
{
	struct tt_block *block = data;
	struct tt_client *client = block->client;

	tt_block_destroy(block, !block->clear_error);
	tt_owner_release(client);
}

/* Allocate @size zeroed bytes in each of @banks, for a buffer. */
struct tt_block *tt_block_alloc(struct tt_call *call, const struct tt_layout *banks, u64 size)
{
	struct tt_device *tdev = call->tdev;
	struct tt_block *block;
	int err;

	err = tt_owner_hold(call);
	if (err)
		return ERR_PTR(err);

	block = tt_block_create(tdev, call, banks->memory == TT_LAYOUT_L1 ? &tdev->l1 : &tdev->dram,
				size);
	if (IS_ERR(block)) {
		tt_owner_release(call->client);
		return block;
	}

	block->banks = *banks;
	err = tt_heap_clear(tdev, banks, block->node.start, block->node.size);
	if (err) {
		tt_block_release(block);
		return ERR_PTR(err);
	}
	return block;
}

/* No job may be using the block. It becomes free once it has been cleared. */
void tt_block_free(struct tt_block *block)
{
	struct tt_job *job = tt_system_job_create(block->tdev);

	block->clear_error = -ECANCELED;
	if (!job) {
		tt_block_release(block);
		return;
	}

	job->result = &block->clear_error;
	if (tt_resource_add(&job->resources, tt_block_release, block) ||
	    tt_heap_add_clear(job, block->banks, block->node.start, block->node.size))
		tt_job_free(job);
	else
		tt_job_start(job, false);
}

/*
 * Allocate @size bytes in every bank, not cleared. The caller holds the card for
 * as long as the block lasts, unless the block is the driver's own and @call is NULL.
 */
struct tt_block *tt_sysmem_alloc(struct tt_device *tdev, struct tt_call *call, u64 size)
{
	return tt_block_create(tdev, call, &tdev->sysmem, size);
}

/* Return once @data is in @bank of @block. */
int tt_sysmem_write(struct tt_call *call, const struct tt_block *block, unsigned int bank,
		    const void *data, size_t size)
{
	struct tt_job *job = tt_job_create(call->tdev->queues[TT_SYSTEM_QUEUE], call->client);
	struct tt_place place = tt_place_in_bank(bank, tt_block_addr(block));

	return job ? tt_job_run(job, tt_cmd_write(&job->cmds, 0, place, data, size)) : -ENOMEM;
}

/* Allocate sysmem, and write @data to @bank of it. */
struct tt_block *tt_sysmem_upload(struct tt_call *call, unsigned int bank, const void *data,
				  size_t size)
{
	struct tt_block *block = tt_sysmem_alloc(call->tdev, call, size);
	int err;

	if (IS_ERR(block))
		return block;

	err = tt_sysmem_write(call, block, bank, data, size);
	if (err) {
		tt_sysmem_free(block);
		return ERR_PTR(err);
	}
	return block;
}

void tt_sysmem_free(void *data)
{
	struct tt_block *block = data;

	if (block)
		tt_block_destroy(block, !block->client);
}

static bool tt_cb_space_less(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct tt_cb_space, node)->end <
	       rb_entry(b, struct tt_cb_space, node)->end;
}

/* How many bytes lie below the lowest buffer. */
static u32 tt_cb_space_room(struct tt_heap *heap)
{
	struct drm_mm_node *lowest;

	lowest = list_first_entry_or_null(drm_mm_nodes(&heap->mm), struct drm_mm_node, node_list);
	return (lowest ? lowest->start : heap->end) - heap->start;
}

static bool tt_cb_space_try(struct tt_device *tdev, struct tt_cb_space *space, u64 size)
{
	guard(mutex)(&tdev->l1.lock);

	if (size > tt_cb_space_room(&tdev->l1))
		return false;

	space->end = tdev->l1.start + ALIGN(size, TT_BLOCK_ALIGN);
	rb_add(&space->node, &tdev->cb_users, tt_cb_space_less);
	return true;
}

int tt_cb_space_reserve(struct tt_call *call, struct tt_cb_space *space, u64 size)
{
	struct tt_device *tdev = call->tdev;

	if (!size || tt_cb_space_try(tdev, space, size))
		return 0;

	tt_reclaim(tdev);
	if (tt_cb_space_try(tdev, space, size))
		return 0;

	guard(mutex)(&tdev->l1.lock);
	tt_explain(call,
		   "out of L1: circular buffers need %llu bytes in each tile, and %u of %u are free for them",
		   size, tt_cb_space_room(&tdev->l1), tdev->l1.end - tdev->l1.start);
	tt_heap_explain_l1(call);
	return -ENOSPC;
}

void tt_cb_space_release(struct tt_device *tdev, struct tt_cb_space *space)
{
	guard(mutex)(&tdev->l1.lock);
	if (space->end)
		rb_erase(&space->node, &tdev->cb_users);
}

/*
 * Images go round the code region, so that programs created together, which
 * tend to run together, do not evict each other. @size fits the region.
 */
u32 tt_code_place(struct tt_device *tdev, u32 size)
{
	guard(mutex)(&tdev->l1.lock);

	if (size > tdev->fw.header.heap_base - tdev->code_next)
		tdev->code_next = tdev->fw.header.code_base;
	tdev->code_next += size;
	return tdev->code_next - size;
}
