// SPDX-License-Identifier: GPL-2.0
/* User memory that is pinned and mapped for the length of one job. */

#include <linux/dma-mapping.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "tt_call.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_pin.h"
#include "tt_queue.h"

struct tt_pin {
	struct tt_device *tdev;
	struct mm_struct *mm;		/* charged for num_pages */
	struct sg_table sgt;
	struct tt_dma_map map;
	unsigned long num_pages;
	unsigned long pinned;
	struct page *pages[];
};

static bool tt_pin_try_charge(unsigned long pages)
{
	if (atomic64_add_return(pages, &current->mm->pinned_vm) <=
	    rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT || capable(CAP_IPC_LOCK))
		return true;

	atomic64_sub(pages, &current->mm->pinned_vm);
	return false;
}

static int tt_pin_charge(struct tt_call *call, unsigned long pages)
{
	if (tt_pin_try_charge(pages))
		return 0;

	/* Jobs that have ended may not have given their pages back yet. */
	tt_cleanup_now(call->tdev);
	if (tt_pin_try_charge(pages))
		return 0;

	return tt_refuse(call, -ENOMEM,
			 "pinning %lu bytes on top of %lld would pass RLIMIT_MEMLOCK, which is %lu",
			 pages << PAGE_SHIFT, atomic64_read(&current->mm->pinned_vm) << PAGE_SHIFT,
			 rlimit(RLIMIT_MEMLOCK));
}

static void tt_pin_free(void *data)
{
	struct tt_pin *pin = data;

	tt_dma_unmap(pin->tdev, &pin->map);
	sg_free_table(&pin->sgt);
	unpin_user_pages_dirty_lock(pin->pages, pin->pinned, pin->map.direction != DMA_TO_DEVICE);
	atomic64_sub(pin->num_pages, &pin->mm->pinned_vm);
	mmdrop(pin->mm);
	kvfree(pin);
}

static int tt_pin_pages(struct tt_call *call, struct tt_pin *pin, u64 start, u64 size,
			bool write)
{
	unsigned int flags = FOLL_LONGTERM | (write ? FOLL_WRITE : 0);
	int err;

	while (pin->pinned < pin->num_pages) {
		unsigned long addr = (start & PAGE_MASK) + (pin->pinned << PAGE_SHIFT);
		int got = pin_user_pages_fast(addr, pin->num_pages - pin->pinned, flags,
					      pin->pages + pin->pinned);

		if (got == -ENOMEM || got == -EINTR)
			return got;
		if (got <= 0)
			return tt_refuse(call, -EFAULT,
					 "the memory at %#lx cannot be pinned for %s",
					 addr, write ? "writing" : "reading");
		pin->pinned += got;
	}

	/* Only these bytes, so that a bounce buffer cannot spoil the rest of a partial page. */
	err = sg_alloc_table_from_pages_segment(&pin->sgt, pin->pages, pin->num_pages,
						offset_in_page(start), size,
						tt_dma_max_segment(call->tdev), GFP_KERNEL_ACCOUNT);
	if (err)
		return err;

	err = tt_dma_map(call->tdev, &pin->map);
	if (err == -ENOMEM) {
		/* Jobs that have ended may still have their share of a small window. */
		tt_cleanup_now(call->tdev);
		err = tt_dma_map(call->tdev, &pin->map);
	}
	return tt_dma_explain(call, &pin->map, err);
}

/* The mapping begins with the page that holds @addr. */
const struct tt_dma_map *tt_pin_user(struct tt_call *call, struct tt_job *job, u64 addr, u64 size,
				     bool write)
{
	unsigned long pages;
	struct tt_pin *pin;
	int err;

	if (size > (u64)totalram_pages() << PAGE_SHIFT || !access_ok(u64_to_user_ptr(addr), size))
		return ERR_PTR(tt_refuse(call, -EFAULT, "%llu bytes at %#llx are not user memory",
					 size, addr));
	if (size > tt_max_host_buffer_size(call->tdev))
		return ERR_PTR(tt_refuse(call, -ENOMEM,
					 "a copy of %llu bytes of user memory is more than the limit of %llu",
					 size, tt_max_host_buffer_size(call->tdev)));

	pages = PFN_UP(offset_in_page(addr) + size);
	err = tt_pin_charge(call, pages);
	if (err)
		return ERR_PTR(err);

	pin = kvzalloc(struct_size(pin, pages, pages), GFP_KERNEL_ACCOUNT);
	if (!pin) {
		atomic64_sub(pages, &current->mm->pinned_vm);
		return ERR_PTR(-ENOMEM);
	}

	mmgrab(current->mm);
	pin->mm = current->mm;
	pin->tdev = call->tdev;
	pin->num_pages = pages;
	pin->map.sgt = &pin->sgt;
	pin->map.size = (u64)pages << PAGE_SHIFT;
	pin->map.direction = write ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE;
	INIT_LIST_HEAD(&pin->map.link);

	err = tt_resource_add(&job->resources, tt_pin_free, pin) ?:
	      tt_pin_pages(call, pin, addr, size, write);
	return err ? ERR_PTR(err) : &pin->map;
}

/* Before the job's end is announced. Unmapping comes later, and does not do this. */
void tt_pins_sync_for_cpu(struct tt_job *job)
{
	struct tt_resource *resource;

	list_for_each_entry(resource, &job->resources, link) {
		struct tt_pin *pin = resource->object;

		if (resource->put == tt_pin_free && pin->map.direction != DMA_TO_DEVICE)
			dma_sync_sgtable_for_cpu(pin->tdev->drm.dev, &pin->sgt, pin->map.direction);
	}
}
