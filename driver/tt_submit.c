// SPDX-License-Identifier: GPL-2.0
/* Turning a submit into a job. */

#include "tt_call.h"
#include "tt_client.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_op.h"
#include "tt_queue.h"
#include "tt_records.h"
#include "tt_sched.h"
#include "tt_submit.h"
#include "tt_sync.h"
#include "tt_wait.h"

static int tt_submit_job(struct tt_call *call, struct tt_job *job, struct drm_tt_submit *args,
			 struct tt_signals *signals)
{
	bool notify = args->flags & DRM_TT_SUBMIT_NOTIFY, waits_on_card;
	int err;

	err = args->syncs.count ? tt_sync_parse(call, job, &args->syncs, signals) : 0;
	err = err ?: tt_ops_encode(call, job, NULL, &args->ops, &waits_on_card);
	if (err)
		return err;

	/* Userspace decides when such a job ends, and a fence must never depend on that. */
	if (signals->count && waits_on_card)
		return tt_refuse(call, -EINVAL,
				 "a job that waits for another queue's counter cannot signal a syncobj");

	if (args->timeout_ms)
		job->timeout_ms = args->timeout_ms;

	if (job->records)
		tt_records_job_queued(job);
	err = tt_sched_submit(job, notify || signals->count, &args->seq);
	if (err && job->records)
		tt_records_job_ended(job);
	switch (err) {
	case 0:
		return 0;
	case -EBUSY:
		return tt_refuse(call, err,
				 "the queue is full: it holds at most %u bytes of unfinished jobs",
				 TT_MAX_QUEUED_SIZE);
	case -ENOENT:
		return tt_client_unknown(call, "queue", args->queue);
	default:
		return tt_wait_explain_last_failure(call, job->queue, err);
	}
}

int tt_submit_call(struct tt_call *call, void *data)
{
	struct drm_tt_submit *args = data;
	struct tt_signals signals = {};
	struct tt_queue *queue;
	struct tt_job *job;
	int err;

	err = tt_check_zero(call, args->flags & ~DRM_TT_SUBMIT_NOTIFY, "unknown flags") ?:
	      tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	queue = tt_queue_lookup(call, args->queue);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	job = tt_job_create(queue, call->client);
	tt_queue_put(queue);
	if (!job)
		return -ENOMEM;

	err = tt_submit_job(call, job, args, &signals);
	if (signals.list)
		tt_signals_finish(&signals, !err);
	if (err)
		tt_job_free(job);
	return err;
}
