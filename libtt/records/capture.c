// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture.h"

/* As in the driver, the last of the room is kept for kernels' starts and ends, and for notices. */
#define LIMIT_ZONES	((size_t)TT_PROFILE_MAX_SIZE / 8 * 7)
#define LIMIT_KERNELS	((size_t)TT_PROFILE_MAX_SIZE - 4096)
#define LIMIT_NOTICES	((size_t)TT_PROFILE_MAX_SIZE)

#define FIRST_CAPACITY	(1 << 14)

static bool append(struct tt_capture *capture, const void *records, size_t size, size_t limit)
{
	size_t capacity = capture->capacity;

	if (capture->size + size > limit)
		return false;
	while (capacity < capture->size + size)
		capacity *= 2;
	if (capacity > capture->capacity) {
		char *data = realloc(capture->data, capacity);

		if (!data)
			return false;
		capture->data = data;
		capture->capacity = capacity;
	}
	memcpy(capture->data + capture->size, records, size);
	capture->size += size;
	return true;
}

static bool begin(struct tt_capture *capture)
{
	struct {
		struct drm_tt_record version, device;
		struct drm_tt_device card;
	} header;

	if (capture->data)
		return true;
	capture->data = malloc(FIRST_CAPACITY);
	if (!capture->data)
		return false;
	capture->capacity = FIRST_CAPACITY;
	capture->generation++;

	header.version = (struct drm_tt_record){
		.size = sizeof(header.version),
		.type = DRM_TT_RECORD_VERSION,
		.value = DRM_TT_RECORDS_VERSION,
	};
	header.device = (struct drm_tt_record){
		.size = sizeof(header.device) + sizeof(header.card),
		.type = TT_RECORD_DEVICE,
		.value = getpid(),
	};
	header.card = *capture->card;
	return append(capture, &header, sizeof(header), LIMIT_NOTICES) &&
	       append(capture, capture->samples, capture->num_samples * sizeof(*capture->samples),
		      LIMIT_NOTICES);
}

/* Older samples are thinned out. */
static void keep_sample(struct tt_capture *capture, const struct drm_tt_record *record)
{
	if (capture->num_samples == TT_KEPT_SAMPLES) {
		capture->num_samples /= 2;
		for (size_t i = 1; i < capture->num_samples; i++)
			capture->samples[i] = capture->samples[2 * i];
	}
	capture->samples[capture->num_samples] = *record;
	capture->samples[capture->num_samples++].size = sizeof(*record);
}

static bool add_named(struct tt_capture *capture, const struct drm_tt_record *record,
		      struct tt_name *name)
{
	size_t limit = record->type <= DRM_TT_RECORD_DISPATCH ? LIMIT_KERNELS : LIMIT_ZONES;

	if (!name || !begin(capture))
		return false;
	if ((uintptr_t)name->cache != capture->generation) {
		if (!append(capture, name->record, name->record->size, limit))
			return false;
		name->cache = (void *)capture->generation;
	}
	return append(capture, record, record->size, limit);
}

/* Keep @record if it belongs in a profile. Until one does, no memory is used. */
void tt_capture_add(struct tt_capture *capture, const struct drm_tt_record *record,
		    struct tt_name *name)
{
	if (tt_record_is_profile(record)) {
		capture->dropped += !add_named(capture, record, name);
	} else if (record->type == DRM_TT_RECORD_DROPPED) {
		capture->dropped += record->value;
	} else if (record->type == DRM_TT_RECORD_CLOCK) {
		if (capture->data)
			append(capture, record, record->size, LIMIT_KERNELS);
		keep_sample(capture, record);
	} else if (record->type == DRM_TT_RECORD_FLUSHED) {
		if (!record->launch)
			capture->num_samples = 0;
	} else if (tt_record_is_call(record) && begin(capture)) {
		append(capture, record, record->size, LIMIT_ZONES);
	}
}

static int finish(struct tt_capture *capture)
{
	struct drm_tt_record dropped = {
		.size = sizeof(dropped),
		.type = DRM_TT_RECORD_DROPPED,
		.name = DRM_TT_RECORD_NO_NAME,
		.value = capture->dropped,
	};

	if (!begin(capture) ||
	    (dropped.value && !append(capture, &dropped, sizeof(dropped), LIMIT_NOTICES)))
		return -ENOMEM;
	capture->dropped = 0;
	return 0;
}

/* Move what there is to the end of a file, which holds all before it. */
int tt_capture_write(struct tt_capture *capture, int fd)
{
	int err = finish(capture);

	for (size_t done = 0; !err && done < capture->size;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, capture->data + done,
							   capture->size - done));

		if (written < 0)
			err = -errno;
		else
			done += written;
	}
	capture->size = 0;
	return err;
}

/* Hand over what there is, to be freed, and begin anew. */
int tt_capture_take(struct tt_capture *capture, void **data, size_t *size)
{
	int err = finish(capture);

	if (err)
		return err;
	*data = realloc(capture->data, capture->size) ?: capture->data;
	*size = capture->size;
	capture->data = NULL;
	capture->size = 0;
	return 0;
}
