/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_WATCHER_H
#define TT_WATCHER_H

#include "tt_fw.h"

struct seq_file;
struct tt_call;
struct tt_dump;
struct tt_program;

/* A queue's last hang. Under job_lock, unless marked. */
struct tt_queue_report {
	u64 hangs;
	u64 saved;			/* @dump is of this hang */
	struct tt_dump *dump;		/* NULL if there was no memory for it */
	struct list_head waiters;	/* for @saved to reach @hangs */

	bool sampled;			/* it has not been restarted since a sample began */

	u64 seq;
	int error;
	u32 timeout_ms;
	u32 deadlocked_tile;
	unsigned long since;		/* jiffies */

	/* Under reset_lock: how long the driver's copies have made no progress. */
	struct tt_fw_asked stalled;
	u64 stalled_hang;
	u64 stalled_seq;
};

int tt_watcher_init(struct tt_device *tdev);
void tt_watcher_stop(struct tt_device *tdev);

int tt_watcher_add_program(struct tt_call *call, struct tt_program *program,
			   const struct drm_tt_program_create *args);
void tt_watcher_remove_program(struct tt_program *program);

/* These need job_lock. */
void tt_watcher_note_round(struct tt_device *tdev, u64 longest_ns);
void tt_watcher_note_hang(struct tt_queue *queue, int error);

bool tt_watcher_holds(struct tt_queue *queue);
void tt_dump_put(struct tt_dump *dump);

int tt_get_report_call(struct tt_call *call, void *data);
int tt_watch_call(struct tt_call *call, void *data);
int tt_watcher_show(struct seq_file *seq, void *unused);

#endif
