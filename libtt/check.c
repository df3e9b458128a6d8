// SPDX-License-Identifier: MIT
/*
 * What checked kernels need from the host: the list of their device's buffers, and delays. The list
 * is made with the first checked program. It is in host memory, so it changes without a job, and is
 * right for every queue and every recording at once.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include <abi/check.h>

#include "internal.h"

#define PAGE_CHUNKS	(TT_HOST_PAGE_SIZE / sizeof(struct tt_check_chunk))
#define MAX_DELAY	1000000000

struct tt_check_slot {
	struct tt_check_buffer *entry;	/* NULL while it is free */

	STAILQ_ENTRY(tt_check_slot) link;
};

STAILQ_HEAD(slot_list, tt_check_slot);

/* The host's side of a struct tt_check_chunk, since kernels can write to that. */
struct list_chunk {
	struct tt_check_chunk *shared;
	struct list_chunk *next;
	struct list_chunk *children[1 << TT_CHECK_DIGIT_BITS];
	struct tt_check_slot slots[TT_CHECK_CHUNK_BUFFERS];
};

/* Each is a buffer of its own, so that it is in one piece for the card. */
struct list_page {
	struct list_page *earlier;
	struct tt_check_chunk *shared;
	uint64_t bus_addr;
	size_t used;
	struct list_chunk chunks[PAGE_CHUNKS];
};

/*
 * The device's lock guards it. A destroyed buffer lasts until earlier work has ended, so its slot
 * goes to @destroyed, then to @draining until every queue has reached its needed_seq, and is
 * then free.
 */
struct tt_check_list {
	struct list_chunk *root;
	uint64_t root_addr;
	struct list_page *last;
	struct slot_list destroyed;
	struct slot_list draining;
};

/* The mapping keeps the page, and the handle lasts until the device is closed. */
static int map_page(struct tt_device *dev, struct list_page *page)
{
	struct drm_tt_bo_create create = {
		.size = TT_HOST_PAGE_SIZE, .memory = DRM_TT_MEMORY_HOST,
	};
	struct drm_tt_bo_info info = {};
	struct tt_layout layout;
	int ret = tt_ioctl(dev, DRM_IOCTL_TT_BO_CREATE, &create);

	if (ret)
		return ret;
	info.handle = create.handle;
	ret = tt_ioctl(dev, DRM_IOCTL_TT_BO_INFO, &info);
	memcpy(&layout, info.accessor, sizeof(layout));
	page->bus_addr = (uint64_t)layout.addr_hi << 32 | layout.addr;
	if (!ret) {
		page->shared = mmap(NULL, TT_HOST_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
				    dev->fd, (off_t)info.mmap_offset);
		if (page->shared != MAP_FAILED)
			return 0;
		ret = tt_fail_errno("cannot map the list of buffers for checked kernels");
	}
	drmCloseBufferHandle(dev->fd, create.handle);
	return ret;
}

static int add_page(struct tt_device *dev, struct tt_check_list *list)
{
	struct list_page *page = calloc(1, sizeof(*page));
	int ret;

	if (!page)
		return tt_fail_memory();
	ret = map_page(dev, page);
	if (ret) {
		free(page);
		return ret;
	}
	page->earlier = list->last;
	list->last = page;
	return 0;
}

/* Make sure that there is a chunk at @link, which kernels know as @shared_link. */
static int need_chunk(struct tt_device *dev, struct list_chunk **link, uint64_t *shared_link)
{
	struct tt_check_list *list = dev->check_list;
	struct list_page *page;
	int ret;

	if (*link)
		return 0;
	ret = list->last && list->last->used < PAGE_CHUNKS ? 0 : add_page(dev, list);
	if (ret)
		return ret;

	page = list->last;
	*link = &page->chunks[page->used];
	(*link)->shared = &page->shared[page->used];
	__atomic_store_n(shared_link, page->bus_addr + page->used++ * sizeof(*page->shared),
			 __ATOMIC_RELAXED);
	return 0;
}

static struct tt_check_slot *take_slot(struct list_chunk *chunk)
{
	for (size_t i = 0; i < TT_CHECK_CHUNK_BUFFERS; i++) {
		if (!chunk->slots[i].entry) {
			chunk->slots[i].entry = &chunk->shared->buffers[i];
			return &chunk->slots[i];
		}
	}
	return NULL;
}

/* Give @buffer the first free slot on the way to its addresses, where kernels find it soonest. */
static int place(struct tt_buffer *buffer, const struct tt_check_buffer *entry)
{
	struct tt_device *dev = buffer->object.dev;
	struct list_chunk *chunk = dev->check_list->root;
	uint32_t first = entry->addr, last = first + entry->size - 1;
	/* A scattered buffer stands for every host address. */
	bool narrow = entry->memory != TT_LAYOUT_HOST_TABLE && !entry->size_hi && first < last;

	while (!(buffer->slot = take_slot(chunk))) {
		uint32_t digit = TT_CHECK_DIGIT(first);
		struct list_chunk **link = &chunk->next;
		uint64_t *shared_link = &chunk->shared->next;
		int ret;

		narrow &= digit == TT_CHECK_DIGIT(last);
		if (narrow) {
			link = &chunk->children[digit];
			shared_link = &chunk->shared->children[digit];
			first <<= TT_CHECK_DIGIT_BITS;
			last <<= TT_CHECK_DIGIT_BITS;
		}
		ret = need_chunk(dev, link, shared_link);
		if (ret)
			return ret;
		chunk = *link;
	}
	return 0;
}

static uint64_t divide_up(uint64_t a, uint64_t b)
{
	return (a + b - 1) / b;
}

void tt_check_bound_accessor(struct drm_tt_bo_info *info)
{
	struct tt_layout layout;
	uint64_t pages;

	memcpy(&layout, info->accessor, sizeof(layout));
	pages = divide_up(info->size, layout.page_size);
	TT_LAYOUT_PAGES(&layout) = pages <= UINT32_MAX ? pages : 0;
	memcpy(info->accessor, &layout, sizeof(layout));
}

static uint64_t bank_size(const struct tt_layout *layout)
{
	uint64_t shards = TT_LAYOUT_PAGES(layout), shard_pages = 1;

	if (layout->row_pages) {
		shards = divide_up(divide_up(shards, layout->row_pages), layout->shard_rows) *
			 divide_up(layout->row_pages, layout->shard_columns);
		shard_pages = (uint64_t)layout->shard_rows * layout->shard_columns;
	}
	return divide_up(shards, layout->num_banks) * shard_pages * layout->stride;
}

static void describe(const struct drm_tt_bo_info *info, struct tt_check_buffer *entry)
{
	struct tt_layout layout;
	uint64_t size;

	memcpy(&layout, info->accessor, sizeof(layout));
	size = info->memory == DRM_TT_MEMORY_HOST ? info->size : bank_size(&layout);
	entry->addr = layout.addr;
	entry->size = size;
	entry->size_hi = size >> 32;
	entry->memory = layout.memory;
	if (layout.memory == TT_LAYOUT_DRAM)
		entry->where = TT_CHECK_BANKS(layout.first.x, layout.num_banks);
	else if (layout.memory == TT_LAYOUT_L1)
		entry->where = TT_CHECK_TILES(layout.first.x, layout.first.y, layout.width,
					      layout.num_banks / layout.width);
	else
		entry->where = layout.addr_hi;
	entry->flags = info->flags & DRM_TT_BO_READ_ONLY ? TT_CHECK_READ_ONLY : 0;
}

int tt_check_add_locked(struct tt_buffer *buffer)
{
	struct tt_check_list *list = buffer->object.dev->check_list;
	struct tt_check_buffer entry;
	int ret;

	if (!list || !list->root || buffer->slot)
		return 0;
	describe(&buffer->info, &entry);
	ret = place(buffer, &entry);
	if (ret)
		return ret;
	*buffer->slot->entry = entry;
	/* A running kernel may be reading, so the entry comes alive last. */
	__atomic_store_n(&buffer->slot->entry->flags, entry.flags | TT_CHECK_LIVE,
			 __ATOMIC_RELEASE);
	return 0;
}

static bool drained(struct tt_device *dev)
{
	struct tt_object *object;

	LIST_FOREACH(object, &dev->queues, link) {
		const struct tt_queue *queue = (struct tt_queue *)object;

		if (__atomic_load_n(&queue->ended_seq, __ATOMIC_RELAXED) < queue->needed_seq)
			return false;
	}
	return true;
}

static void forget_destroyed(struct tt_device *dev, struct tt_check_list *list)
{
	struct tt_check_slot *slot;
	struct tt_object *object;

	while (drained(dev)) {
		STAILQ_FOREACH(slot, &list->draining, link) {
			slot->entry->flags = 0;
			slot->entry = NULL;
		}
		STAILQ_INIT(&list->draining);
		if (STAILQ_EMPTY(&list->destroyed))
			return;

		STAILQ_CONCAT(&list->draining, &list->destroyed);
		LIST_FOREACH(object, &dev->queues, link) {
			struct tt_queue *queue = (struct tt_queue *)object;

			queue->needed_seq = __atomic_load_n(&queue->last_seq, __ATOMIC_RELAXED);
		}
	}
}

void tt_check_remove_locked(struct tt_buffer *buffer)
{
	struct tt_device *dev = buffer->object.dev;

	if (!buffer->slot)
		return;
	STAILQ_INSERT_TAIL(&dev->check_list->destroyed, buffer->slot, link);
	forget_destroyed(dev, dev->check_list);
}

void tt_check_job_ended(struct tt_queue *queue, uint64_t seq)
{
	struct tt_device *dev = queue->object.dev;

	__atomic_store_n(&queue->ended_seq, MAX(queue->ended_seq, seq), __ATOMIC_RELAXED);
	if (!__atomic_load_n(&dev->check_list, __ATOMIC_RELAXED))
		return;
	pthread_mutex_lock(&dev->lock);
	forget_destroyed(dev, dev->check_list);
	pthread_mutex_unlock(&dev->lock);
}

/* Lists begin with the newest, which are the likeliest to be used. */
static int add_existing(struct tt_object_list *objects)
{
	struct tt_object *object;
	int ret = 0;

	LIST_FOREACH(object, objects, link)
		if (!ret && object->destroy == tt_buffer_destroy_object)
			ret = tt_check_add_locked((struct tt_buffer *)object);
	return ret;
}

static int list_buffers_locked(struct tt_device *dev)
{
	struct tt_check_list *list = dev->check_list;

	if (!list) {
		list = calloc(1, sizeof(*list));
		if (!list)
			return tt_fail_memory();
		STAILQ_INIT(&list->destroyed);
		STAILQ_INIT(&list->draining);
		__atomic_store_n(&dev->check_list, list, __ATOMIC_RELAXED);
	}
	return need_chunk(dev, &list->root, &list->root_addr) ?: add_existing(&dev->objects);
}

void tt_check_close(struct tt_device *dev)
{
	struct list_page *page = dev->check_list ? dev->check_list->last : NULL;

	for (struct list_page *earlier; page; page = earlier) {
		earlier = page->earlier;
		munmap(page->shared, TT_HOST_PAGE_SIZE);
		free(page);
	}
	free(dev->check_list);
}

/* Read TT_CHECK_DELAY, such as "write=500,x=1,ncrisc", into @config and the mask @cores. */
static int parse_delays(char *words, struct tt_check_config *config, uint32_t *cores)
{
	enum { X = TT_CHECK_DELAYS, Y, BRISC, NCRISC };
	static char *const keys[] = {
		[TT_NOC_OP_READ] = "read", [TT_NOC_OP_WRITE] = "write",
		[TT_NOC_OP_ATOMIC] = "atomic", [X] = "x", [Y] = "y",
		[BRISC] = "brisc", [NCRISC] = "ncrisc", NULL
	};

	while (*words) {
		char *word = words, *value, *end = NULL;
		int key = getsubopt(&words, keys, &value);
		unsigned long number = value ? strtoul(value, &end, 10) : 0;

		if (key >= BRISC && !value)
			*cores |= 1 << (key - BRISC);
		else if (key < 0 || key >= BRISC || end == value || *end ||
			 number > (key < X ? MAX_DELAY : DRM_TT_MAX_GRID - 1))
			return tt_fail(-EINVAL,
				       "TT_CHECK_DELAY has \"%s\": it takes read=, write= and atomic= with up to %d cycles, x= and y= with a tile's place, brisc and ncrisc",
				       word, MAX_DELAY);
		else if (key < X)
			config->delay[key] = number;
		else
			*(key == X ? &config->x : &config->y) = number;
	}
	return 0;
}

int tt_check_configure(struct tt_device *dev, struct tt_image *images)
{
	struct tt_check_config config = { .x = TT_CHECK_ANY, .y = TT_CHECK_ANY };
	uint32_t cores = 0;
	char *words;
	int ret;

	if (!images[DRM_TT_CORE_BRISC].check_offset && !images[DRM_TT_CORE_NCRISC].check_offset)
		return 0;
	words = strdup(secure_getenv("TT_CHECK_DELAY") ?: "");
	ret = words ? parse_delays(words, &config, &cores) : tt_fail_memory();
	free(words);
	if (ret)
		return ret;

	pthread_mutex_lock(&dev->lock);
	ret = list_buffers_locked(dev);
	config.buffers = ret ? 0 : dev->check_list->root_addr;
	pthread_mutex_unlock(&dev->lock);

	for (int core = DRM_TT_CORE_BRISC; core <= DRM_TT_CORE_NCRISC; core++) {
		struct tt_check_config own = config;

		if (cores && !(cores & 1 << core))
			memset(own.delay, 0, sizeof(own.delay));
		if (images[core].check_offset)
			memcpy(images[core].data + images[core].check_offset, &own, sizeof(own));
	}
	return ret;
}
