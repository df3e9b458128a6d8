// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "internal.h"

void tt_buffer_destroy_object(struct tt_object *object)
{
	tt_buffer_destroy((struct tt_buffer *)object);
}

/* Takes over @handle, even if it fails. */
static int wrap_handle(struct tt_device *dev, uint32_t handle, struct tt_buffer **out)
{
	struct drm_tt_bo_info info = { .handle = handle };
	struct tt_buffer *buffer = malloc(sizeof(*buffer));
	int ret = buffer ? tt_ioctl(dev, DRM_IOCTL_TT_BO_INFO, &info) : tt_fail_memory();

	if (ret) {
		drmCloseBufferHandle(dev->fd, handle);
		free(buffer);
		return ret;
	}
	info.error = 0;
	tt_check_bound_accessor(&info);
	*buffer = (struct tt_buffer){
		.object = { .dev = dev, .destroy = tt_buffer_destroy_object },
		.info = info,
		.dma_buf = -1,
		.references = 1,
	};
	*out = buffer;
	return 0;
}

int tt_buffer_create(struct tt_device *dev, const struct tt_buffer_config *config,
		     struct tt_buffer **buffer)
{
	struct drm_tt_bo_create args = {
		.size = config->size,
		.memory = config->memory,
		.page_size = config->page_size,
		.tiles = config->tiles,
		.first_bank = config->first_bank,
		.num_banks = config->num_banks,
		.row_pages = config->row_pages,
		.shard_rows = config->shard_rows,
		.shard_columns = config->shard_columns,
	};
	int ret;

	*buffer = NULL;
	if ((config->first_bank | config->num_banks) > UINT16_MAX)
		return tt_fail(-EINVAL, "%u banks from bank %u: the card has %u", config->num_banks,
			       config->first_bank, dev->info.dram_banks);
	if ((config->shard_rows | config->shard_columns) > UINT16_MAX)
		return tt_fail(-EINVAL, "a shard of %u x %u pages has a side over the limit of %u",
			       config->shard_rows, config->shard_columns, UINT16_MAX);

	ret = tt_ioctl(dev, DRM_IOCTL_TT_BO_CREATE, &args) ?: wrap_handle(dev, args.handle, buffer);
	if (ret)
		return ret;

	pthread_mutex_lock(&dev->lock);
	LIST_INSERT_HEAD(&dev->objects, &(*buffer)->object, link);
	ret = tt_check_add_locked(*buffer);
	pthread_mutex_unlock(&dev->lock);
	if (ret) {
		tt_buffer_destroy(*buffer);
		*buffer = NULL;
	}
	return ret;
}

static int compare_handles(const void *a, const void *b)
{
	uint32_t left = ((const struct tt_buffer *)a)->info.handle;
	uint32_t right = ((const struct tt_buffer *)b)->info.handle;

	return (left > right) - (left < right);
}

static int share_locked(struct tt_buffer *buffer)
{
	return tsearch(buffer, &buffer->object.dev->shared, compare_handles) ? 0 : tt_fail_memory();
}

static void free_buffer(struct tt_buffer *buffer)
{
	tdelete(buffer, &buffer->object.dev->shared, compare_handles);
	tt_check_remove_locked(buffer);
	if (buffer->map)
		munmap(buffer->map, buffer->info.size);
	if (buffer->dma_buf >= 0)
		close(buffer->dma_buf);
	drmCloseBufferHandle(buffer->object.dev->fd, buffer->info.handle);
	free(buffer);
}

void tt_buffer_destroy(struct tt_buffer *buffer)
{
	struct tt_device *dev;

	if (!buffer)
		return;
	dev = buffer->object.dev;
	/* Close under the lock, or an import could be given the dying handle. */
	pthread_mutex_lock(&dev->lock);
	if (!--buffer->references) {
		LIST_REMOVE(&buffer->object, link);
		free_buffer(buffer);
	}
	pthread_mutex_unlock(&dev->lock);
}

const struct drm_tt_bo_info *tt_buffer_info(const struct tt_buffer *buffer)
{
	return &buffer->info;
}

uint32_t *tt_buffer_accessor(const struct tt_buffer *buffer, uint32_t *words)
{
	return mempcpy(words, buffer->info.accessor, sizeof(buffer->info.accessor));
}

static int need_host_buffer(const struct tt_buffer *buffer, const char *verb)
{
	if (buffer->info.memory == DRM_TT_MEMORY_HOST)
		return 0;
	return tt_fail(-EINVAL, "only a host buffer can be %s, and this one is in %s", verb,
		       buffer->info.memory == DRM_TT_MEMORY_L1 ? "L1" : "DRAM");
}

static int map_locked(struct tt_buffer *buffer)
{
	int access = buffer->info.flags & DRM_TT_BO_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE;
	bool imported = buffer->dma_buf >= 0;
	void *map = mmap(NULL, buffer->info.size, access, MAP_SHARED,
			 imported ? buffer->dma_buf : buffer->object.dev->fd,
			 imported ? 0 : (off_t)buffer->info.mmap_offset);

	if (map == MAP_FAILED)
		return tt_fail_errno("cannot map a buffer of %llu bytes", buffer->info.size);
	buffer->map = map;
	return 0;
}

int tt_buffer_map(struct tt_buffer *buffer, void **data)
{
	int ret = need_host_buffer(buffer, "mapped");

	pthread_mutex_lock(&buffer->object.dev->lock);
	if (!ret && !buffer->map)
		ret = map_locked(buffer);
	*data = buffer->map;
	pthread_mutex_unlock(&buffer->object.dev->lock);
	return ret;
}

int tt_buffer_export(struct tt_buffer *buffer)
{
	uint32_t access = buffer->info.flags & DRM_TT_BO_READ_ONLY ? 0 : DRM_RDWR;
	int fd, ret = need_host_buffer(buffer, "exported");
	struct tt_device *dev = buffer->object.dev;

	if (ret)
		return ret;
	pthread_mutex_lock(&dev->lock);
	ret = share_locked(buffer);
	pthread_mutex_unlock(&dev->lock);
	if (ret)
		return ret;
	if (drmPrimeHandleToFD(dev->fd, buffer->info.handle, DRM_CLOEXEC | access, &fd))
		return tt_fail_errno("cannot export a buffer");
	return fd;
}

/* DRM gives a file one handle for a dma-buf, however often it is imported. */
static int import_locked(struct tt_device *dev, int fd, struct tt_buffer **out)
{
	struct tt_buffer *buffer, **known;
	uint32_t handle;
	int ret;

	ret = drmPrimeFDToHandle(dev->fd, fd, &handle);
	if (ret && errno == ERANGE)
		return tt_fail(-ERANGE,
			       "dma-buf %d has pages that this card reaches only through an IOMMU",
			       fd);
	if (ret)
		return tt_fail_errno("cannot import descriptor %d as a dma-buf", fd);
	known = (struct tt_buffer **)tfind(&(struct tt_buffer){ .info.handle = handle },
					   &dev->shared, compare_handles);
	if (known) {
		(*known)->references++;
		*out = *known;
		return 0;
	}

	ret = wrap_handle(dev, handle, &buffer);
	if (ret)
		return ret;
	buffer->dma_buf = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	ret = buffer->dma_buf < 0 ? tt_fail_errno("cannot keep the dma-buf open") :
				    share_locked(buffer) ?: tt_check_add_locked(buffer);
	if (ret) {
		free_buffer(buffer);
		return ret;
	}
	LIST_INSERT_HEAD(&dev->objects, &buffer->object, link);
	*out = buffer;
	return 0;
}

int tt_buffer_import(struct tt_device *dev, int fd, struct tt_buffer **buffer)
{
	int ret;

	*buffer = NULL;
	pthread_mutex_lock(&dev->lock);
	ret = import_locked(dev, fd, buffer);
	pthread_mutex_unlock(&dev->lock);
	return ret;
}
