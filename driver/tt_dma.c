// SPDX-License-Identifier: GPL-2.0
/*
 * Host memory mapped for the card. Kernels can reach whatever is mapped, so a
 * mapping has the least access that serves, and is truly gone when unmapped.
 *
 * A card may reach only the first 4 GiB of the bus. An IOMMU puts any page there.
 * Without one, the driver's own memory and host buffers come from those 4 GiB,
 * and user memory above them passes through Linux's bounce buffers.
 */

#include <linux/delay.h>
#include <linux/dma-buf.h>
#include <linux/dma-mapping.h>
#include <linux/iommu.h>
#include <linux/slab.h>

#include <drm/drm_prime.h>

#include "firmware/abi/layout.h"

#include "tt_call.h"
#include "tt_device.h"

/* A lazy IOMMU domain keeps unmapped addresses until a timer fires. This allows for a late one. */
#define TT_LAZY_FREE_MS		10
#define TT_LAZY_FREE_MAX_MS	500

int tt_dma_init(struct tt_device *tdev)
{
	struct device *dev = tdev->drm.dev;
	struct iommu_domain *domain = iommu_get_domain_for_dev(dev);
	int err;

	err = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(tdev->chip->dma_bits));
	if (err)
		return err;

	tdev->dma_reusable = jiffies;

	/* So that an IOMMU makes each buffer one range. */
	dma_set_max_seg_size(dev, UINT_MAX);
	dma_set_seg_boundary(dev, ULONG_MAX);
	dma_set_min_align_mask(dev, PAGE_SIZE - 1);
	if (!(domain && iommu_is_dma_domain(domain)) && dma_addressing_limited(dev))
		tdev->dma_zone = __GFP_DMA32;
	return 0;
}

/* A bounce buffer has a greatest size. */
unsigned int tt_dma_max_segment(struct tt_device *tdev)
{
	return min_t(size_t, dma_max_mapping_size(tdev->drm.dev), UINT_MAX);
}

/* Mappings keep each byte's place in its page, so only the two ends can be partial pages. */
static int tt_dma_list_pages(struct tt_dma_map *map)
{
	size_t count = map->size / TT_HOST_PAGE_SIZE, next = 0;
	dma_addr_t first = sg_dma_address(map->sgt->sgl);
	struct scatterlist *sg;
	unsigned int i;

	map->addr = round_down(first, PAGE_SIZE);
	if (round_up(first + drm_prime_get_contiguous_size(map->sgt), PAGE_SIZE) >=
	    map->addr + map->size)
		return 0;

	map->pages = kvmalloc_array(count, sizeof(*map->pages), GFP_KERNEL_ACCOUNT);
	if (!map->pages)
		return -ENOMEM;

	for_each_sgtable_dma_sg(map->sgt, sg, i) {
		dma_addr_t page = i ? sg_dma_address(sg) : map->addr;
		dma_addr_t end = sg_dma_address(sg) + sg_dma_len(sg);

		if (!IS_ALIGNED(page, TT_HOST_PAGE_SIZE))
			return -EINVAL;
		for (; page < end && next < count; page += TT_HOST_PAGE_SIZE)
			map->pages[next++] = page;
		if (page != end && next < count)
			return -EINVAL;
	}
	return next == count ? 0 : -EINVAL;
}

static void tt_dma_revoke(struct tt_device *tdev, struct tt_dma_map *map)
{
	struct iommu_domain *domain = iommu_get_domain_for_dev(tdev->drm.dev);

	lockdep_assert_held(&tdev->dma_lock);

	list_del_init(&map->link);
	if (map->attachment)
		dma_buf_unmap_attachment_unlocked(map->attachment, map->sgt, map->direction);
	else
		dma_unmap_sgtable(tdev->drm.dev, map->sgt, map->direction, DMA_ATTR_SKIP_CPU_SYNC);

	/* A lazy domain would let the card use the pages after their owner has freed them. */
	if (domain && domain->type == IOMMU_DOMAIN_DMA_FQ) {
		iommu_flush_iotlb_all(domain);
		WRITE_ONCE(tdev->dma_reusable, jiffies + msecs_to_jiffies(TT_LAZY_FREE_MAX_MS));
	}
}

static int tt_dma_grant(struct tt_device *tdev, struct tt_dma_map *map)
{
	int err;

	guard(mutex)(&tdev->dma_lock);

	if (tdev->dma_gone)
		return -ENODEV;

	if (map->attachment) {
		map->sgt = dma_buf_map_attachment_unlocked(map->attachment, map->direction);
		err = PTR_ERR_OR_ZERO(map->sgt);
		/* It needed bounce buffers, and there were too few. */
		if (err == -EIO && tdev->dma_zone)
			err = -ERANGE;
	} else {
		/* Users may pin a page twice, and write to it again before it is unmapped. */
		err = dma_map_sgtable(tdev->drm.dev, map->sgt, map->direction,
				      DMA_ATTR_SKIP_CPU_SYNC | DMA_ATTR_NO_WARN);
		/* That is how a lack of bounce buffers is reported. */
		if (err == -EIO && tdev->dma_zone)
			err = -ENOMEM;
		if (!err)
			dma_sync_sgtable_for_device(tdev->drm.dev, map->sgt, map->direction);
	}
	if (err)
		return err;

	list_add(&map->link, &tdev->dma_maps);
	return tt_dma_list_pages(map);
}

/* The caller sets size, direction, and sgt or attachment, and zeroes the rest. */
int tt_dma_map(struct tt_device *tdev, struct tt_dma_map *map)
{
	unsigned long reusable = READ_ONCE(tdev->dma_reusable);
	int err;

	INIT_LIST_HEAD(&map->link);
	while ((err = tt_dma_grant(tdev, map)) == -ENOMEM && list_empty(&map->link) &&
	       time_before(jiffies, reusable))
		msleep(TT_LAZY_FREE_MS);
	if (err)
		tt_dma_unmap(tdev, map);
	return err;
}

/* Say why tt_dma_map() returned @err, and return that. */
int tt_dma_explain(struct tt_call *call, const struct tt_dma_map *map, int err)
{
	if (err != -ENOMEM)
		return err;
	return tt_refuse(call, err, "there is no room for %llu more bytes in %s", map->size,
			 call->tdev->dma_zone ? "Linux's bounce buffers (swiotlb)" :
						"the card's window on host memory");
}

bool tt_dma_is_bounced(struct tt_device *tdev, const struct tt_dma_map *map)
{
	struct scatterlist *sg;
	unsigned int i;

	/* Unplugging frees an import's table. */
	guard(mutex)(&tdev->dma_lock);
	if (!tdev->dma_zone || list_empty(&map->link))
		return false;

	for_each_sgtable_dma_sg(map->sgt, sg, i) {
		if (dma_need_sync(tdev->drm.dev, sg_dma_address(sg)))
			return true;
	}
	return false;
}

void tt_dma_unmap(struct tt_device *tdev, struct tt_dma_map *map)
{
	scoped_guard(mutex, &tdev->dma_lock) {
		if (!list_empty(&map->link))
			tt_dma_revoke(tdev, map);
	}
	kvfree(map->pages);
	map->pages = NULL;
}

/* Return how many of @size bytes from @offset are contiguous on the bus, and where. */
u64 tt_dma_run(const struct tt_dma_map *map, u64 offset, u64 size, u64 *addr)
{
	const u64 *page;
	u64 run;

	if (!map->pages) {
		*addr = map->addr + offset;
		return size;
	}

	page = &map->pages[offset / TT_HOST_PAGE_SIZE];
	*addr = *page + offset % TT_HOST_PAGE_SIZE;
	run = TT_HOST_PAGE_SIZE - offset % TT_HOST_PAGE_SIZE;
	while (run < size && *++page == *addr + run)
		run += TT_HOST_PAGE_SIZE;
	return min(run, size);
}

/* Buffers can outlive the binding to the device, but their mappings must not. */
void tt_dma_unplug(struct tt_device *tdev)
{
	struct tt_dma_map *map, *next;

	guard(mutex)(&tdev->dma_lock);
	tdev->dma_gone = true;
	list_for_each_entry_safe(map, next, &tdev->dma_maps, link)
		tt_dma_revoke(tdev, map);
}

int tt_dma_alloc(struct tt_device *tdev, struct tt_dma_buffer *buffer, size_t size,
		 enum dma_data_direction direction)
{
	unsigned int order = get_order(size);
	struct page *page;
	int err;

	page = alloc_pages(GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN |
			   tdev->dma_zone, order);
	if (!page)
		return -ENOMEM;

	err = sg_alloc_table(&buffer->sgt, 1, GFP_KERNEL);
	if (err)
		goto free_pages;
	sg_set_page(buffer->sgt.sgl, page, PAGE_SIZE << order, 0);

	buffer->map = (struct tt_dma_map){
		.sgt = &buffer->sgt,
		.direction = direction,
		.size = PAGE_SIZE << order,
	};
	err = tt_dma_map(tdev, &buffer->map);
	if (err)
		goto free_table;

	buffer->cpu = page_address(page);
	return 0;

free_table:
	sg_free_table(&buffer->sgt);
free_pages:
	__free_pages(page, order);
	return err;
}

/* Does nothing to a zeroed struct. */
void tt_dma_free(struct tt_device *tdev, struct tt_dma_buffer *buffer)
{
	if (!buffer->cpu)
		return;

	tt_dma_unmap(tdev, &buffer->map);
	sg_free_table(&buffer->sgt);
	free_pages((unsigned long)buffer->cpu, get_order(buffer->map.size));
	buffer->cpu = NULL;
}
