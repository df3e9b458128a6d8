/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_QUERY_H
#define TT_QUERY_H

struct drm_tt_clock;
struct tt_call;
struct tt_device;

int tt_sample_clock(struct tt_device *tdev, struct drm_tt_clock *clock);
int tt_query_call(struct tt_call *call, void *data);

#endif
