/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SCHED_H
#define TT_SCHED_H

#include <linux/ktime.h>

struct tt_device;
struct tt_job;
struct tt_queue;

int tt_sched_submit(struct tt_job *job, bool notify, u64 *seq);

/* These need job_lock. */
bool tt_sched_poll_queue(struct tt_queue *queue);
bool tt_sched_poll(struct tt_device *tdev);
struct tt_job *tt_sched_running(struct tt_queue *queue);
void tt_sched_charge(struct tt_queue *queue, ktime_t now, bool blocked);
void tt_sched_hang(struct tt_queue *queue, int error);
void tt_sched_fail(struct tt_queue *queue, int error);
void tt_sched_cancel(struct tt_queue *queue);
void tt_sched_end_doomed(struct tt_queue *queue);
void tt_sched_resume(struct tt_queue *queue);

#endif
