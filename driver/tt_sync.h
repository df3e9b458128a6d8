/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SYNC_H
#define TT_SYNC_H

#include <linux/types.h>

struct drm_tt_array;
struct tt_call;
struct tt_job;
struct tt_job_sync;
struct tt_queue;

/* The syncobjs that a submit signals, from parsing until its fence is in them. */
struct tt_signals {
	struct dma_fence *fence;
	struct tt_signal *list;
	u32 count;
};

int tt_sync_parse(struct tt_call *call, struct tt_job *job, const struct drm_tt_array *syncs,
		  struct tt_signals *signals);
void tt_signals_finish(struct tt_signals *signals, bool submitted);
void tt_sync_free(struct tt_job_sync *sync);

/* These need job_lock. */
void tt_sync_arm(struct tt_job_sync *sync, u64 seq);
int tt_sync_check(struct tt_job_sync *sync);
void tt_sync_signal(struct tt_job_sync *sync, int error);
bool tt_sync_overdue(struct tt_queue *queue);

#endif
