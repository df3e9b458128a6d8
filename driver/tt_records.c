// SPDX-License-Identifier: GPL-2.0
/* When records are collected, and how long their programs are remembered. */

#include <linux/memcontrol.h>
#include <linux/random.h>
#include <linux/slab.h>

#include <drm/drm_managed.h>

#include "tt_client.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_program.h"
#include "tt_query.h"
#include "tt_records_priv.h"

#define TT_RECORDS_TICK	msecs_to_jiffies(10)

void tt_source_free(struct tt_source *source)
{
	struct tt_label *label;
	unsigned long key;

	xa_for_each(&source->labels, key, label)
		kvfree(label);
	xa_destroy(&source->labels);
	kfree(source);
}

/* No record of this program is still to come. */
static void tt_source_finish(struct tt_records *records, struct tt_source *source)
{
	struct tt_label *label;
	unsigned long key;

	xa_erase(&records->sources, source->id);
	xa_for_each(&source->labels, key, label) {
		if (label->name != DRM_TT_RECORD_NO_NAME)
			ida_free(&source->sink->names, label->name);
	}
	tt_sink_put(source->sink);
	source->sink = NULL;
	kvfree(source->names);
	source->names = NULL;
	tt_profiler_keep(records, source);
}

static void tt_records_release(struct drm_device *drm, void *data)
{
	struct tt_records *records = data;
	struct tt_source *source, *next;
	unsigned long id;

	scoped_guard(mutex, &records->lock) {
		xa_for_each(&records->sources, id, source)
			tt_source_finish(records, source);
	}
	list_for_each_entry_safe(source, next, &records->history, recent)
		tt_source_free(source);
	xa_destroy(&records->sources);
	tt_sysmem_free(records->rings);
	kvfree(records->streams);
	kfree(records->consumed);
}

/* This only reserves the rings. They need no clearing, and the rest waits for the first record. */
int tt_records_init(struct tt_device *tdev)
{
	const struct tt_topology *topology = &tdev->topology;
	struct tt_records *records;
	struct tt_block *rings;
	int err;

	records = drmm_kzalloc(&tdev->drm, sizeof(*records), GFP_KERNEL);
	if (!records)
		return -ENOMEM;

	records->tdev = tdev;
	records->generation = get_random_u32() | 1;
	records->num_streams = topology->grid_width * topology->grid_height * TT_NUM_CORES;
	records->dram_size = DIV_ROUND_UP(records->num_streams, topology->num_dram_banks) *
			     TT_RECORD_DRAM_UNITS * sizeof(struct tt_unit);
	INIT_DELAYED_WORK(&records->work, tt_records_drain);
	INIT_LIST_HEAD(&records->sinks);
	INIT_LIST_HEAD(&records->history);
	xa_init(&records->sources);
	init_waitqueue_head(&records->synced);
	spin_lock_init(&records->wait_lock);

	err = drmm_mutex_init(&tdev->drm, &records->lock) ?:
	      drmm_add_action_or_reset(&tdev->drm, tt_records_release, records);
	if (err)
		return err;

	rings = tt_sysmem_alloc(tdev, NULL, records->dram_size);
	if (IS_ERR(rings))
		return PTR_ERR(rings);
	records->rings = rings;
	records->dram_addr = tt_block_addr(rings);
	tdev->records = records;
	return 0;
}

/* The card is gone and its jobs have failed. */
void tt_records_stop(struct tt_device *tdev)
{
	struct tt_records *records = tdev->records;
	struct tt_sink *sink;

	if (!records)
		return;

	disable_delayed_work_sync(&records->work);
	tt_dma_free(tdev, &records->staging);

	guard(mutex)(&records->lock);
	records->stopped = true;
	wake_up_all(&records->synced);
	list_for_each_entry(sink, &records->sinks, link)
		tt_sink_publish(sink);
}

void tt_records_boot_params(struct tt_device *tdev, struct tt_boot_params *params)
{
	params->records_addr = tdev->records->dram_addr;
	params->records_generation = tdev->records->generation;

	/* A wipe takes the only account of how far the rings were written since the last look. */
	if (params->flags & TT_BOOT_WIPE && !xa_empty(&tdev->records->sources))
		WRITE_ONCE(tdev->records->unseen, true);
}

void tt_records_kick(struct tt_records *records)
{
	mod_delayed_work(system_unbound_wq, &records->work, 0);
}

void tt_records_soon(struct tt_records *records)
{
	queue_delayed_work(system_unbound_wq, &records->work, TT_RECORDS_TICK);
}

static bool tt_records_synced(struct tt_records *records, u32 ticket)
{
	return READ_ONCE(records->stopped) ||
	       (s32)(READ_ONCE(records->syncs_drained) - ticket) >= 0;
}

/* Collect all that the card has recorded by now, unless that takes unduly long. */
int tt_records_sync(struct tt_device *tdev)
{
	struct tt_records *records = tdev->records;
	long left;
	u32 ticket;

	scoped_guard(mutex, &records->lock) {
		if (!atomic_read(&records->jobs) && !work_busy(&records->work.work))
			return 0;
		ticket = ++records->syncs;
	}
	tt_records_kick(records);
	left = wait_event_interruptible_timeout(records->synced, tt_records_synced(records, ticket),
						msecs_to_jiffies(tt_boot_timeout_ms));
	if (!left)
		WRITE_ONCE(records->unseen, true);
	return min(left, 0L);
}

static int tt_source_create(struct tt_records *records, struct tt_program *program)
{
	struct tt_client *client = program->client;
	struct tt_sink *sink = tt_sink_of(client);
	struct tt_source *source;
	int err = -ENOMEM;

	source = sink ? kzalloc(sizeof(*source), GFP_KERNEL_ACCOUNT) : NULL;
	if (!source)
		return -ENOMEM;

	source->id = program->launch.program_id;
	source->pid = pid_nr(client->pid);
	strscpy(source->name, program->name);
	strscpy(source->comm, client->comm);
	xa_init(&source->labels);
	INIT_LIST_HEAD(&source->recent);
	source->names_size = program->names_size;
	if (program->names_size)
		source->names = kvmemdup(program->names, program->names_size, GFP_KERNEL_ACCOUNT);
	if (source->names || !program->names_size)
		err = xa_insert(&records->sources, source->id, source, GFP_KERNEL_ACCOUNT);
	if (err) {
		kvfree(source->names);
		kfree(source);
		return err;
	}

	kref_get(&sink->ref);
	source->sink = sink;
	WRITE_ONCE(program->source, source);
	return 0;
}

/* Call before a launch that prints or is profiled. Other programs cost nothing here. */
int tt_records_add_program(struct tt_program *program)
{
	struct tt_records *records = program->client->tdev->records;

	if (READ_ONCE(program->source))
		return 0;

	guard(mutex)(&records->lock);
	return program->source ? 0 : tt_source_create(records, program);
}

/* The program's last launch has ended, but its records may still be on the card. */
void tt_records_retire_program(struct tt_program *program)
{
	struct tt_source *source = program->source;
	struct tt_records *records;

	if (!source)
		return;

	records = source->sink->records;
	llist_add(&source->retired, &records->retired);
	tt_records_soon(records);
}

/*
 * A job that records is about to be queued, and tt_records_job_ended() must follow. The clock's
 * sample keeps its records from mapping to a time before this.
 */
void tt_records_job_queued(struct tt_job *job)
{
	struct tt_sink *sink = job->client->sink;
	struct drm_tt_clock clock;
	int err = tt_sample_clock(job->client->tdev, &clock);

	guard(mutex)(&sink->records->lock);
	sink->jobs_begun++;
	if (!err)
		tt_sink_sample_clock(sink, &clock);
}

/* The card has been given some of the job. Under job_lock. */
void tt_records_job_started(struct tt_job *job)
{
	struct tt_records *records = job->client->sink->records;

	if (job->collected)
		return;
	job->collected = true;
	if (atomic_inc_return(&records->jobs) == 1)
		queue_delayed_work(system_unbound_wq, &records->work, 1);
}

/* Safe in interrupts. */
void tt_records_job_ended(struct tt_job *job)
{
	struct tt_sink *sink = job->client->sink;

	atomic_inc(&sink->jobs_ended);
	tt_records_soon(sink->records);
	/* Whoever sees no job left must see the work that will collect after it. */
	smp_mb__before_atomic();
	atomic_sub(job->collected, &sink->records->jobs);
}

/* Whether anyone but @except is waiting for a pass to end. */
bool tt_records_awaited(struct tt_records *records, const struct tt_sink *except)
{
	struct tt_sink *sink;

	lockdep_assert_held(&records->lock);

	list_for_each_entry(sink, &records->sinks, link) {
		if (sink != except && sink->tickets != sink->tickets_drained)
			return true;
	}
	return records->syncs != records->syncs_drained;
}

/* A pass collects all that was recorded before it began. Note what that will have settled. */
void tt_records_begin_pass(struct tt_records *records)
{
	struct tt_sink *sink;

	lockdep_assert_held(&records->lock);

	records->in_pass = true;
	records->pass_began = jiffies;
	records->retiring = llist_del_all(&records->retired);
	records->syncs_in_pass = records->syncs;
	list_for_each_entry(sink, &records->sinks, link) {
		sink->jobs_in_pass = atomic_read(&sink->jobs_ended);
		sink->tickets_in_pass = sink->tickets;
	}
}

void tt_records_end_pass(struct tt_records *records)
{
	struct tt_source *source, *next;
	struct tt_sink *sink;

	lockdep_assert_held(&records->lock);

	records->in_pass = false;
	list_for_each_entry(sink, &records->sinks, link) {
		sink->jobs_drained = sink->jobs_in_pass;
		sink->tickets_drained = sink->tickets_in_pass;
		tt_sink_publish(sink);
	}
	llist_for_each_entry_safe(source, next, llist_reverse_order(records->retiring), retired)
		tt_source_finish(records, source);
	WRITE_ONCE(records->syncs_drained, records->syncs_in_pass);
	wake_up_all(&records->synced);
}
