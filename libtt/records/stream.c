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

/* The bytes in the UTF-8 character at @text, or 0 if it is malformed. */
static size_t decode_utf8(const unsigned char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t size = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;

	*code = text[0];
	if (text[0] < 0x80)
		return 1;
	if (text[0] < 0xc0 || text[0] >= 0xf8)
		return 0;
	*code &= 0x7f >> size;
	for (size_t i = 1; i < size; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	return *code < least[size] || *code > 0x10ffff || *code >> 11 == 0xd800 >> 11 ? 0 : size;
}

/* Controls of C0 and C1, and those that break lines or reverse the text after them. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* Copy @text with \xNN for each byte that is not UTF-8, and if @controls for those too. */
char *tt_escape_text(const char *text, bool controls)
{
	char *copy = malloc(4 * strlen(text) + 1), *to = copy;

	if (!copy)
		return NULL;
	while (*text) {
		uint32_t code;
		size_t size = decode_utf8((const unsigned char *)text, &code);

		if (!size || (controls && is_control(code))) {
			to += sprintf(to, "\\x%02x", (unsigned char)*text++);
		} else {
			to = mempcpy(to, text, size);
			text += size;
		}
	}
	*to = '\0';
	return copy;
}
