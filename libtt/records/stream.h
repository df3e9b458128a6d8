/* SPDX-License-Identifier: MIT */
/* Reading a stream of records, whether it comes from the driver or from a file. */
#ifndef TT_RECORDS_STREAM_H
#define TT_RECORDS_STREAM_H

#include <stdbool.h>
#include <tt/tt.h>

/* Follows the VERSION of a capture. The value is the process, and a drm_tt_device follows. */
#define TT_RECORD_DEVICE	DRM_TT_RECORD_USER

/* What follows TT_RECORD_HOST_SUBMIT and TT_RECORD_HOST_WAIT. */
struct tt_record_call {
	int64_t start_ns;
	int64_t end_ns;
};

#define TT_NUM_STREAMS		(DRM_TT_MAX_GRID * DRM_TT_MAX_GRID * DRM_TT_NUM_CORES)

struct tt_name {
	struct tt_profile_name name;
	const struct drm_tt_record *record;	/* that defined it, and holds its strings */
	void *cache;				/* for whoever reads the stream */
};

/* In pages, so that one high number in a file costs little memory. */
struct tt_names {
	struct tt_name **pages;
	uint32_t num_pages;
};

static inline const void *tt_record_detail(const struct drm_tt_record *record)
{
	return record + 1;
}

static inline const struct drm_tt_record *tt_record_next(const struct drm_tt_record *record)
{
	return (const void *)((const char *)record + record->size);
}

/* Which core wrote it, below TT_NUM_STREAMS. */
static inline uint32_t tt_record_stream(const struct drm_tt_record *record)
{
	return (record->x * DRM_TT_MAX_GRID + record->y) * DRM_TT_NUM_CORES + record->core;
}

static inline bool tt_record_is_span(const struct drm_tt_record *record)
{
	return record->type >= DRM_TT_RECORD_KERNEL && record->type <= DRM_TT_RECORD_WAIT;
}

static inline bool tt_record_is_call(const struct drm_tt_record *record)
{
	return record->type == TT_RECORD_HOST_SUBMIT || record->type == TT_RECORD_HOST_WAIT;
}

/* Whether it is a kernel's profiler record. */
static inline bool tt_record_is_profile(const struct drm_tt_record *record)
{
	return record->type >= DRM_TT_RECORD_START && record->type <= DRM_TT_RECORD_NOC;
}

int tt_record_check(const struct drm_tt_record *record, size_t available);
int tt_names_define(struct tt_names *names, const struct drm_tt_record *record);
struct tt_name *tt_names_find(const struct tt_names *names, uint32_t id);
void tt_names_free(struct tt_names *names, bool with_records);
const char *tt_record_core_name(uint32_t core);

#endif
