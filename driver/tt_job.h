/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_JOB_H
#define TT_JOB_H

#include <linux/list.h>
#include <linux/workqueue.h>

#include "tt_cmd.h"

struct completion;
struct tt_client;
struct tt_job_sync;
struct tt_queue;

/* Something that must last until the card has finished with it. */
struct tt_resource {
	struct list_head link;
	void (*put)(void *object);	/* called in process context */
	void *object;
};

/*
 * A job takes no references to the buffers and programs that it names: its
 * arguments are opaque, so it could not know them all. Instead it is on its
 * client's list before it looks any up, and whatever the client then destroys
 * is deferred until every job on that list is gone.
 */
struct tt_job {
	struct tt_queue *queue;
	struct tt_client *client;	/* whose handles it uses, if anyone's */
	struct list_head link;		/* in one of the queue's lists, then in done_jobs */
	struct list_head client_link;
	struct list_head resources;	/* released with this job */
	struct list_head deferred;	/* released with this job and all older ones */
	struct tt_job_sync *sync;	/* if it has syncobjs */
	int *result;			/* the driver's own jobs: set when it ends... */
	struct completion *ended;	/* ...and completed; either may be NULL */
	u64 seq;
	int error;			/* once it is doomed */
	bool records;			/* a launch of it prints or is profiled */
	bool collected;			/* and its records are being fetched */
	u32 timeout_ms;
	u32 written;			/* bytes of cmds that are in the ring */
	struct tt_cmdbuf cmds;
};

int tt_resource_add(struct list_head *resources, void (*put)(void *object), void *object);
void tt_resources_put(struct list_head *resources);
void tt_defer_put(struct tt_client *client, void (*put)(void *object), void *object);

struct tt_job *tt_job_create(struct tt_queue *queue, struct tt_client *client);
struct tt_job *tt_system_job_create(struct tt_device *tdev);
void tt_job_free(struct tt_job *job);
int tt_job_start(struct tt_job *job, bool notify);
int tt_job_run(struct tt_job *job, int err);

void tt_cleanup_work(struct work_struct *work);
void tt_cleanup_kick(struct tt_device *tdev);
void tt_cleanup_now(struct tt_device *tdev);
void tt_reclaim(struct tt_device *tdev);

#endif
