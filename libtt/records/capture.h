/* SPDX-License-Identifier: MIT */
#ifndef TT_RECORDS_CAPTURE_H
#define TT_RECORDS_CAPTURE_H

#include "stream.h"

#define TT_KEPT_SAMPLES	256

/* A device's profiler records since they were last taken, in the form that profile.c reads. */
struct tt_capture {
	const struct drm_tt_device *card;
	char *data;
	size_t size;
	size_t capacity;
	uint64_t dropped;
	uintptr_t generation;	/* a name's cache has this once the capture defines it */
	/* A kernel may outlast a capture, so the next begins with these. */
	struct drm_tt_record samples[TT_KEPT_SAMPLES];
	unsigned int num_samples;
};

void tt_capture_add(struct tt_capture *capture, const struct drm_tt_record *record,
		    struct tt_name *name);
int tt_capture_write(struct tt_capture *capture, int fd);
int tt_capture_take(struct tt_capture *capture, void **data, size_t *size);

#endif
