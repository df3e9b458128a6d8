// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Watcher
 *
 * Kernels note in their tile's mailbox where they are and what they wait for,
 * and nobody reads that until a job is slow or has failed. Then one copy command
 * fetches every mailbox, and the few words that they point to are read by MMIO.
 *
 * Saving a dump allocates, and recovery signals fences, so recovery never waits
 * for it. It only passes over a hung queue, for a bounded time, while a work
 * item saves the evidence.
 */

#include <linux/devcoredump.h>
#include <linux/vmalloc.h>

#include <drm/drm_managed.h>

#include "tt_client.h"
#include "tt_job.h"
#include "tt_sched.h"
#include "tt_waiter.h"
#include "tt_watchdog.h"
#include "tt_watcher_priv.h"

int tt_watcher_add_program(struct tt_call *call, struct tt_program *program,
			   const struct drm_tt_program_create *args)
{
	program->origins = kvmalloc(args->origins_size, GFP_KERNEL_ACCOUNT);
	if (!program->origins)
		return -ENOMEM;

	program->origins_size = args->origins_size;
	return tt_copy_in(call, program->origins, args->origins, args->origins_size, "origins") ?:
	       xa_err(xa_store(&call->tdev->watcher->programs, program->launch.program_id, program,
			       GFP_KERNEL_ACCOUNT));
}

void tt_watcher_remove_program(struct tt_program *program)
{
	xa_cmpxchg(&program->client->tdev->watcher->programs, program->launch.program_id, program,
		   NULL, 0);
	kvfree(program->origins);
}

struct tt_program *tt_watcher_get_program(struct tt_watcher *watcher, u32 id)
{
	struct tt_program *program;

	xa_lock(&watcher->programs);
	program = xa_load(&watcher->programs, id);
	if (program && !kref_get_unless_zero(&program->ref))
		program = NULL;
	xa_unlock(&watcher->programs);
	return program;
}

/* The queue's running job is about to be doomed. */
void tt_watcher_note_hang(struct tt_queue *queue, int error)
{
	struct tt_queue_report *report = &queue->report;
	struct tt_job *job = tt_sched_running(queue);

	if (!queue->client || !job)
		return;

	report->hangs++;
	report->seq = job->seq;
	report->error = error;
	report->timeout_ms = job->timeout_ms;
	report->since = jiffies;
	queue_work(tt_cleanup_wq, &queue->tdev->watcher->save);
}

/* Whether recovery should leave a hung queue's tiles as they are, for now. */
bool tt_watcher_holds(struct tt_queue *queue)
{
	struct tt_queue_report *report = &queue->report;
	struct tt_device *tdev = queue->tdev;
	struct tt_queue *copies = tdev->queues[TT_RECORDS_QUEUE];

	lockdep_assert_held(&tdev->reset_lock);

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		if (report->saved == report->hangs ||
		    time_after(jiffies, report->since + msecs_to_jiffies(tt_boot_timeout_ms)))
			return false;

		if (report->stalled_hang != report->hangs ||
		    report->stalled_seq != copies->completed || !tt_sched_running(copies)) {
			report->stalled_hang = report->hangs;
			report->stalled_seq = copies->completed;
			report->stalled = (struct tt_fw_asked){ .jiffies = jiffies };
			return true;
		}
	}
	return !tt_fw_overdue(tdev, &report->stalled);
}

/* Whether recovery has not yet touched the tiles of the queue's hang number @hang. */
static bool tt_evidence_stands(struct tt_queue *queue, u64 hang)
{
	struct tt_device *tdev = queue->tdev;

	guard(mutex)(&tdev->reset_lock);
	guard(spinlock_irqsave)(&tdev->job_lock);
	return tdev->state == TT_CARD_RUNNING && queue->hang && queue->report.hangs == hang;
}

static enum drm_tt_dump_cause tt_dump_cause(int error)
{
	switch (error) {
	case -ETIMEDOUT:
		return DRM_TT_CAUSE_TIMEOUT;
	case -EDEADLK:
		return DRM_TT_CAUSE_DEADLOCK;
	case -EREMOTEIO:
		return DRM_TT_CAUSE_FAULT;
	default:
		return DRM_TT_CAUSE_FIRMWARE;
	}
}

static struct tt_dump *tt_dump_hang(struct tt_queue *queue, const struct tt_queue_report *hang)
{
	struct tt_device *tdev = queue->tdev;
	struct drm_tt_dump *header;
	struct tt_dump *dump;

	scoped_guard(mutex, &tdev->watcher->lock)
		dump = tt_dump_tiles(tdev->watcher, queue, false);

	if (IS_ERR(dump) || !tt_evidence_stands(queue, hang->hangs)) {
		tt_dump_put(dump);
		dump = tt_dump_create(tdev);
		if (!dump)
			return NULL;
		dump->header.flags = DRM_TT_DUMP_NO_EVIDENCE;
	}

	header = &dump->header;
	header->cause = tt_dump_cause(hang->error);
	header->seq = hang->seq;
	header->timeout_ms = hang->timeout_ms;
	header->pid = pid_nr(queue->client->pid);
	strscpy(header->command, queue->client->comm);
	if (hang->error == -EDEADLK) {
		header->deadlock_x = hang->deadlocked_tile % tdev->topology.grid_width;
		header->deadlock_y = hang->deadlocked_tile / tdev->topology.grid_width;
	}
	return dump;
}

static void tt_dump_to_devcoredump(struct tt_device *tdev, const struct tt_dump *dump)
{
	void *copy = vmalloc(dump->header.size);

	if (copy)
		dev_coredumpv(tdev->drm.dev, memcpy(copy, tt_dump_bytes(dump), dump->header.size),
			      dump->header.size, GFP_KERNEL);
}

static void tt_report_publish(struct tt_queue *queue, u64 hang, struct tt_dump *dump)
{
	struct tt_queue_report *report = &queue->report;
	struct tt_waiter *waiter, *next;

	scoped_guard(spinlock_irqsave, &queue->tdev->job_lock) {
		swap(report->dump, dump);
		report->saved = hang;
		if (report->saved != report->hangs)
			break;
		list_for_each_entry_safe(waiter, next, &report->waiters, link)
			tt_waiter_wake(waiter);
	}
	tt_watchdog_kick(queue->tdev);
	tt_dump_put(dump);
}

static struct tt_queue *tt_next_unsaved(struct tt_device *tdev, struct tt_queue_report *hang)
{
	struct tt_queue *queue;

	guard(spinlock_irqsave)(&tdev->job_lock);

	tt_for_each_queue(tdev, queue) {
		if (queue->report.saved != queue->report.hangs &&
		    kref_get_unless_zero(&queue->ref)) {
			*hang = queue->report;
			return queue;
		}
	}
	return NULL;
}

static void tt_watcher_save(struct work_struct *work)
{
	struct tt_device *tdev = container_of(work, struct tt_watcher, save)->tdev;
	struct tt_queue_report hang;
	struct tt_queue *queue;

	while ((queue = tt_next_unsaved(tdev, &hang))) {
		struct tt_dump *dump = tt_dump_hang(queue, &hang);

		if (dump)
			tt_dump_to_devcoredump(tdev, dump);
		tt_report_publish(queue, hang.hangs, dump);
		tt_queue_put(queue);
	}
}

int tt_watcher_init(struct tt_device *tdev)
{
	u32 num_tiles = tdev->topology.grid_width * tdev->topology.grid_height;
	struct tt_watcher *watcher;
	int err;

	watcher = drmm_kzalloc(&tdev->drm, sizeof(*watcher), GFP_KERNEL);
	if (!watcher)
		return -ENOMEM;

	watcher->tdev = tdev;
	watcher->num_tiles = num_tiles;
	watcher->sample_asked = jiffies;
	watcher->sample_anew = true;
	xa_init(&watcher->programs);
	INIT_WORK(&watcher->save, tt_watcher_save);
	INIT_WORK(&watcher->sample, tt_watcher_sample);
	watcher->tiles = drmm_kcalloc(&tdev->drm, num_tiles, sizeof(*watcher->tiles), GFP_KERNEL);
	if (!watcher->tiles)
		return -ENOMEM;

	err = drmm_mutex_init(&tdev->drm, &watcher->lock) ?:
	      tt_dma_alloc(tdev, &watcher->staging, num_tiles * sizeof(*watcher->tiles),
			   DMA_FROM_DEVICE);
	if (!err)
		tdev->watcher = watcher;
	return err;
}

/* The card is gone, so no job can hang any more, and every look fails at once. */
void tt_watcher_stop(struct tt_device *tdev)
{
	struct tt_watcher *watcher = tdev->watcher;

	if (!watcher)
		return;

	disable_work_sync(&watcher->sample);
	flush_work(&watcher->save);

	guard(mutex)(&watcher->lock);
	tt_dma_free(tdev, &watcher->staging);
}
