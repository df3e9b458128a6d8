// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "stream.h"

static bool holds_strings(const char *text, size_t size, unsigned int count)
{
	while (count--) {
		size_t length = strnlen(text, size);

		if (length == size)
			return false;
		text += length + 1;
		size -= length + 1;
	}
	return true;
}

static bool detail_is_whole(const struct drm_tt_record *record)
{
	const struct drm_tt_record_name *name = tt_record_detail(record);
	size_t size = record->size - sizeof(*record);

	switch (record->type) {
	case DRM_TT_RECORD_NAME:
		return size > sizeof(*name) && holds_strings(name->text, size - sizeof(*name), 3);
	case DRM_TT_RECORD_KERNEL:
		return size >= sizeof(struct drm_tt_record_kernel);
	case DRM_TT_RECORD_SUM:
		return size >= sizeof(struct drm_tt_record_sum);
	case DRM_TT_RECORD_NOC:
		return size >= sizeof(struct drm_tt_record_noc);
	case DRM_TT_RECORD_PRINT:
		return size >= record->value;
	case TT_RECORD_DEVICE:
		return size >= sizeof(struct drm_tt_device);
	case TT_RECORD_HOST_SUBMIT:
	case TT_RECORD_HOST_WAIT:
		return size >= sizeof(struct tt_record_call);
	default:
		return true;
	}
}

/* Return 0 if @record is safe to read, -ENODATA if it is cut short, or -EBADMSG. */
int tt_record_check(const struct drm_tt_record *record, size_t available)
{
	if (available < sizeof(*record))
		return -ENODATA;
	if (record->size < sizeof(*record) || record->size % 8 ||
	    record->size > DRM_TT_RECORD_MAX_SIZE || record->core >= DRM_TT_NUM_CORES ||
	    record->x >= DRM_TT_MAX_GRID || record->y >= DRM_TT_MAX_GRID)
		return -EBADMSG;
	if (available < record->size)
		return -ENODATA;
	return detail_is_whole(record) ? 0 : -EBADMSG;
}

/* The driver hands out the lowest free number, so this is far above any real one. */
#define MAX_NAMES	(1 << 22)
#define PAGE_NAMES	256

static struct tt_name *make_room(struct tt_names *names, uint32_t id)
{
	uint32_t page = id / PAGE_NAMES;

	if (page >= names->num_pages) {
		uint32_t count = 2 * page + 1;
		struct tt_name **grown = reallocarray(names->pages, count, sizeof(void *));

		if (!grown)
			return NULL;
		memset(grown + names->num_pages, 0, (count - names->num_pages) * sizeof(void *));
		names->pages = grown;
		names->num_pages = count;
	}
	if (!names->pages[page])
		names->pages[page] = calloc(PAGE_NAMES, sizeof(struct tt_name));
	return names->pages[page] ? &names->pages[page][id % PAGE_NAMES] : NULL;
}

/* @record, a checked NAME, must last until it is replaced. */
int tt_names_define(struct tt_names *names, const struct drm_tt_record *record)
{
	const struct drm_tt_record_name *detail = tt_record_detail(record);
	const char *text = detail->text + strlen(detail->text) + 1;
	struct tt_name *name;

	if (record->name >= MAX_NAMES)
		return -EBADMSG;
	name = make_room(names, record->name);
	if (!name)
		return -ENOMEM;
	*name = (struct tt_name){
		.name = {
			.program = detail->text,
			.text = text,
			.file = text + strlen(text) + 1,
			.line = detail->line,
			.waits = detail->waits,
			.cb = detail->cb,
		},
		.record = record,
	};
	return 0;
}

struct tt_name *tt_names_find(const struct tt_names *names, uint32_t id)
{
	struct tt_name *page = id / PAGE_NAMES < names->num_pages ? names->pages[id / PAGE_NAMES] :
								    NULL;

	return page && page[id % PAGE_NAMES].record ? &page[id % PAGE_NAMES] : NULL;
}

void tt_names_free(struct tt_names *names, bool with_records)
{
	for (uint32_t page = 0; page < names->num_pages; page++) {
		for (uint32_t i = 0; with_records && names->pages[page] && i < PAGE_NAMES; i++)
			free((void *)names->pages[page][i].record);
		free(names->pages[page]);
	}
	free(names->pages);
}

const char *tt_record_core_name(uint32_t core)
{
	static const char *const names[] = { "BRISC", "NCRISC", "TRISC0", "TRISC1", "TRISC2" };

	return names[core];
}
