/* SPDX-License-Identifier: GPL-2.0 */
/* Looking into profiles. Each helper ends the test if it cannot do its job. */
#ifndef PROFILES_H
#define PROFILES_H

#include <err.h>

#include "kernels/scenario.h"
#include "rig.h"
#include "tt_test.h"

#define ANY_CORE	DRM_TT_NUM_CORES

struct entry {
	struct drm_tt_record raw;
	union {
		struct drm_tt_record_sum sum;
		struct drm_tt_record_noc noc;
	};
	struct tt_profile_name name;
	int64_t start_ns;
	int64_t end_ns;
};

struct entries {
	struct tt_profile *profile;
	struct entry *all;
	size_t count;
	uint64_t dropped;
};

#define for_each_entry(each, entries) \
	for (const struct entry *(each) = (entries)->all; \
	     (each) < (entries)->all + (entries)->count; (each)++)

static inline int add_entry(const struct tt_profile_record *record, void *data)
{
	struct entries *entries = data;
	struct entry *entry;

	if (record->raw->type == DRM_TT_RECORD_DROPPED) {
		entries->dropped += record->raw->value;
		return 0;
	}
	if (!(entries->count & (entries->count - 1)))
		entries->all = reallocarray(entries->all, 2 * entries->count + 1, sizeof(*entry));
	if (!entries->all)
		err(1, "entries");
	entry = &entries->all[entries->count++];
	*entry = (struct entry){ .raw = *record->raw, .name = *record->name,
				 .start_ns = record->start_ns, .end_ns = record->end_ns };
	if (record->raw->type == DRM_TT_RECORD_SUM)
		memcpy(&entry->sum, record->raw + 1, sizeof(entry->sum));
	if (record->raw->type == DRM_TT_RECORD_NOC)
		memcpy(&entry->noc, record->raw + 1, sizeof(entry->noc));
	return 0;
}

/* The records since the last call, which last until the next. */
static inline const struct entries *collect(struct tt_device *dev)
{
	static struct entries entries;

	tt_profile_destroy(entries.profile);
	free(entries.all);
	entries = (struct entries){};
	rig_must(tt_profile_create(&entries.profile));
	rig_must(tt_profile_collect(entries.profile, dev));
	rig_must(tt_profile_for_each(entries.profile, add_entry, &entries));
	return &entries;
}

/* @text may be NULL for any. */
static inline bool matches(const struct entry *entry, int type, uint32_t core, const char *text)
{
	return entry->raw.type == type && (core == ANY_CORE || entry->raw.core == core) &&
	       (!text || !strcmp(entry->name.text, text));
}

static inline size_t count(const struct entries *entries, int type, uint32_t core, const char *text)
{
	size_t found = 0;

	for_each_entry(entry, entries)
		found += matches(entry, type, core, text);
	return found;
}

static inline const struct entry *find(const struct entries *entries, int type, uint32_t core,
				       const char *text)
{
	for_each_entry(entry, entries) {
		if (matches(entry, type, core, text))
			return entry;
	}
	errx(1, "no record of type %d and name %s on core %u", type, text ?: "any", core);
}

static inline char *profile_text(const struct tt_profile *profile, enum tt_profile_format format)
{
	char *text, *kept;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	rig_must(tt_profile_write(profile, format, file));
	fclose(file);
	kept = memcpy(test_alloc(size + 1), text, size);
	free(text);
	return kept;
}

#endif
