/* SPDX-License-Identifier: MIT */
/* Where the rest of the library meets prints and profiles. */
#ifndef TT_RECORDS_RECORDS_H
#define TT_RECORDS_RECORDS_H

#include "../internal.h"

/* names.c */
int tt_names_pack(struct tt_device *dev, const struct tt_program_config *config,
		  const struct tt_image *images, struct drm_tt_program_create *args);

/* reader.c */
int tt_records_open(struct tt_device *dev);
void tt_records_close(struct tt_device *dev);
int tt_records_expect_prints(struct tt_device *dev);
void tt_records_note_call(struct tt_device *dev, uint32_t type, int64_t start_ns, uint64_t seq,
			  int result);

/* The time to give tt_records_end_call(), or 0 if the device has no use for it. */
static inline int64_t tt_records_begin_call(const struct tt_device *dev)
{
	return __atomic_load_n(&dev->reading, __ATOMIC_ACQUIRE) ? tt_deadline(0) : 0;
}

/* After a submit or a wait, which is TT_RECORD_*. This leaves tt_error() alone. */
static inline void tt_records_end_call(struct tt_device *dev, uint32_t type, int64_t start_ns,
				       uint64_t seq, int result)
{
	if (start_ns)
		tt_records_note_call(dev, type, start_ns, seq, result);
}

#endif
