// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "records.h"

static size_t padded(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

static bool prints(const struct tt_image *image)
{
	size_t size = image->names_size;
	struct drm_tt_name entry;

	for (size_t at = 0; at + sizeof(entry) <= size; at += padded(entry.size ?: 1)) {
		memcpy(&entry, image->names + at, sizeof(entry));
		if (entry.type == DRM_TT_NAME_PRINT)
			return true;
	}
	return false;
}

static const char *source(const struct tt_program_config *config, int core)
{
	return tt_core_kernel(config, core)->path ?: "";
}

/* Give @args a name table, which the caller frees even after a failure. */
int tt_names_pack(struct tt_device *dev, const struct tt_program_config *config,
		  const struct tt_image *images, struct drm_tt_program_create *args)
{
	size_t size = sizeof(struct drm_tt_names), at = size;
	struct drm_tt_names *table;

	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		size += padded(images[core].names_size) + padded(strlen(source(config, core)) + 1);
	if (size > dev->limits.names_size)
		return tt_fail(-EINVAL,
			       "zone names and print formats take %zu bytes, over the limit of %u",
			       size, dev->limits.names_size);
	table = calloc(1, size);
	if (!table)
		return tt_fail_memory();

	table->version = DRM_TT_NAMES_VERSION;
	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		const struct tt_image *image = &images[core];
		size_t source_size = strlen(source(config, core)) + 1;

		table->kernels[core].offset = at;
		table->kernels[core].size = image->names_size;
		if (image->names_size)
			memcpy((char *)table + at, image->names, image->names_size);
		at += padded(image->names_size);
		table->kernels[core].source = at;
		memcpy((char *)table + at, source(config, core), source_size);
		at += padded(source_size);
		if (prints(image))
			table->flags |= DRM_TT_NAMES_PRINT;
	}
	args->names = (uintptr_t)table;
	args->names_size = size;
	return table->flags & DRM_TT_NAMES_PRINT ? tt_records_expect_prints(dev) : 0;
}
