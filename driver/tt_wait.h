/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_WAIT_H
#define TT_WAIT_H

#include <linux/types.h>

struct tt_call;
struct tt_queue;

int tt_wait_call(struct tt_call *call, void *data);
int tt_wait_explain_last_failure(struct tt_call *call, struct tt_queue *queue, int error);

/* These need job_lock. */
void tt_wait_wake(struct tt_queue *queue);
u64 tt_wait_first(struct tt_queue *queue);

#endif
