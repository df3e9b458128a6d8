// SPDX-License-Identifier: GPL-2.0
/* The administrator's view of queues and clients. */

#include <linux/seq_file.h>
#include <linux/string_helpers.h>

#include <drm/drm_debugfs.h>

#include "tt_client.h"
#include "tt_debugfs.h"
#include "tt_queue.h"
#include "tt_records.h"
#include "tt_sched.h"

struct tt_device *tt_seq_device(struct seq_file *seq)
{
	return to_tt_device(((struct drm_debugfs_entry *)seq->private)->dev);
}

/* Names are users' text, and this goes to the administrator's terminal. */
void tt_seq_text(struct seq_file *seq, const char *text)
{
	seq_escape_str(seq, text, ESCAPE_HEX | ESCAPE_NAP, NULL);
}

static const char *tt_queue_state(struct tt_queue *queue)
{
	if (queue->halted)
		return "halted";
	if (list_empty(&queue->jobs))
		return "idle";
	return tt_sched_running(queue) ? "running" : "fenced";
}

static int tt_debugfs_queue(struct seq_file *seq, void *unused)
{
	struct tt_device *tdev = tt_seq_device(seq);
	struct tt_queue *queue;

	seq_printf(seq, "%5s %-16s %7s %-7s %12s %12s %8s %9s %9s\n", "queue", "command", "pid",
		   "state", "submitted", "completed", "failures", "ring_used", "ring_size");

	guard(spinlock_irqsave)(&tdev->job_lock);

	tt_sched_poll(tdev);
	tt_for_each_queue(tdev, queue) {
		struct tt_client *client = queue->client;

		seq_printf(seq, "%5u %-16s %7d %-7s %12llu %12llu %8lu %9u %9u\n", queue->slot,
			   client ? client->comm : "[driver]", client ? pid_vnr(client->pid) : 0,
			   tt_queue_state(queue), queue->submitted, queue->completed,
			   queue->num_failures, queue->ring.tail - queue->ring.head,
			   queue->ring.size);
	}
	return 0;
}

static int tt_debugfs_clients(struct seq_file *seq, void *unused)
{
	struct tt_device *tdev = tt_seq_device(seq);
	struct tt_client *client;

	seq_printf(seq, "%-16s %7s %6s %-7s %10s %10s %13s %10s %13s\n", "command", "pid", "uid",
		   "state", "jobs", "busy_ms", "dram_bytes", "l1_bytes", "host_bytes");

	guard(spinlock_irqsave)(&tdev->job_lock);

	list_for_each_entry(client, &tdev->clients, link)
		seq_printf(seq, "%-16s %7d %6u %-7s %10llu %10llu %13lld %10lld %13lld\n",
			   client->comm, pid_vnr(client->pid),
			   from_kuid_munged(seq_user_ns(seq), client->uid),
			   client->closed ? "closing" : client->stale ? "stale" : "open",
			   client->jobs_done, div_u64(client->busy_ns, NSEC_PER_MSEC),
			   atomic64_read(&client->memory[DRM_TT_MEMORY_DRAM]),
			   atomic64_read(&client->memory[DRM_TT_MEMORY_L1]),
			   atomic64_read(&client->memory[DRM_TT_MEMORY_HOST]));
	return 0;
}

static const struct drm_debugfs_info tt_debugfs_files[] = {
	{ .name = "queue", .show = tt_debugfs_queue },
	{ .name = "clients", .show = tt_debugfs_clients },
	{ .name = "profiler", .show = tt_profiler_show },
	{ .name = "watcher", .show = tt_watcher_show },
};

/* DRM never calls a driver's debugfs_init for an accel node. */
void tt_debugfs_init(struct tt_device *tdev)
{
	drm_debugfs_add_files(&tdev->drm, tt_debugfs_files, ARRAY_SIZE(tt_debugfs_files));
}
