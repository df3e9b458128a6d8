/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_CLIENT_H
#define TT_CLIENT_H

#include <linux/kref.h>
#include <linux/sched.h>
#include <linux/xarray.h>

#include "tt_device.h"

struct drm_file;
struct drm_printer;
struct tt_call;

/* An open file of the card. It outlives the file while its work and memory do. */
struct tt_client {
	struct kref ref;
	struct tt_device *tdev;
	struct pid *pid;		/* of the process that opened it */
	char comm[TASK_COMM_LEN];
	kuid_t uid;
	bool raw_io;			/* it had CAP_SYS_RAWIO then */

	struct xarray queues;
	struct xarray programs;
	struct xarray recordings;
	struct tt_sink *sink;		/* of its profiler and print records, once it has any */

	atomic_t holds;			/* on the card; see tt_owner.c */
	atomic_t buffers;
	atomic_t waits;			/* io_uring commands that are pending */
	atomic64_t memory[DRM_TT_MEMORY_HOST + 1];

	/* Under job_lock. */
	struct list_head link;		/* in tdev->clients */
	struct list_head jobs;		/* from creation to cleanup, oldest first */
	u64 busy_ns;
	u64 jobs_done;
	bool closed;
	bool stale;			/* its card memory was lost */
};

int tt_client_open(struct drm_device *drm, struct drm_file *file);
void tt_client_close(struct drm_device *drm, struct drm_file *file);
void tt_client_show_fdinfo(struct drm_printer *p, struct drm_file *file);
void tt_client_put(struct tt_client *client);
int tt_client_add(struct tt_call *call, struct xarray *table, u32 limit, const char *what,
		  void *(*create)(struct tt_call *call, const void *args), const void *args,
		  u32 *handle);
int tt_client_unknown(struct tt_call *call, const char *what, u32 handle);
void *tt_client_remove(struct tt_call *call, struct xarray *table,
		       const struct drm_tt_object *args, const char *what);

static inline struct tt_client *tt_client_get(struct tt_client *client)
{
	kref_get(&client->ref);
	return client;
}

#endif
