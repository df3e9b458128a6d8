/* SPDX-License-Identifier: MIT */
#ifndef TT_RECORDS_PROFILE_H
#define TT_RECORDS_PROFILE_H

#include "pool.h"
#include "stream.h"

/* Of the JSON formats. */
#define TT_PROFILE_JSON_VERSION	1

/* Takes @data, which is from malloc(), even if it fails. */
int tt_profile_adopt(struct tt_profile *profile, void *data, size_t size);

/* The card of the first capture, or NULL. */
const struct drm_tt_device *tt_profile_card(const struct tt_profile *profile);

/* Tells a profile's cards apart, from 0. */
uint32_t tt_profile_card_index(const struct tt_profile_record *record);

/* Room for a visitor's pointer, which is NULL the first time that it meets a name. */
void **tt_profile_cache(const struct tt_profile_record *record);

int tt_profile_write_table(const struct tt_profile *profile, FILE *file, bool json);
int tt_profile_write_trace(const struct tt_profile *profile, FILE *file);
int tt_profile_write_csv(const struct tt_profile *profile, FILE *file);

#endif
