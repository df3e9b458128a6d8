// SPDX-License-Identifier: GPL-2.0
/* Open files and their tables of handles. */

#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/slab.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_print.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_job.h"
#include "tt_owner.h"
#include "tt_program.h"
#include "tt_queue.h"
#include "tt_recording.h"
#include "tt_records.h"

int tt_client_open(struct drm_device *drm, struct drm_file *file)
{
	struct tt_device *tdev = to_tt_device(drm);
	struct tt_client *client;

	client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	if (!client)
		return -ENOMEM;

	kref_init(&client->ref);
	drm_dev_get(drm);
	client->tdev = tdev;
	client->pid = get_pid(task_tgid(current));
	client->uid = current_euid();
	client->raw_io = ns_capable_noaudit(&init_user_ns, CAP_SYS_RAWIO);
	xa_init_flags(&client->queues, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&client->programs, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&client->recordings, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	INIT_LIST_HEAD(&client->jobs);

	/* The name reaches logs and terminals. */
	get_task_comm(client->comm, current);
	for (char *c = client->comm; *c; c++) {
		if (!isascii(*c) || !isgraph(*c))
			*c = '?';
	}

	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		list_add_tail(&client->link, &tdev->clients);
	file->driver_priv = client;
	return 0;
}

static void tt_client_release(struct kref *ref)
{
	struct tt_client *client = container_of(ref, struct tt_client, ref);
	struct tt_device *tdev = client->tdev;

	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		list_del(&client->link);
	tt_records_free_client(client);
	put_pid(client->pid);
	kfree(client);
	drm_dev_put(&tdev->drm);
}

void tt_client_put(struct tt_client *client)
{
	kref_put(&client->ref, tt_client_release);
}

static void tt_client_drop_all(struct tt_client *client, struct xarray *table,
			       void (*put)(void *object))
{
	unsigned long handle;
	void *object;

	xa_for_each(table, handle, object) {
		tt_defer_put(client, put, object);
		cond_resched();
	}
	xa_destroy(table);
}

/* Returns at once. Memory is released as the cancelled jobs end. */
void tt_client_close(struct drm_device *drm, struct drm_file *file)
{
	struct tt_client *client = file->driver_priv;
	struct tt_queue *queue;
	unsigned long handle;

	scoped_guard(spinlock_irqsave, &client->tdev->job_lock)
		client->closed = true;

	xa_for_each(&client->queues, handle, queue)
		tt_queue_close(queue);

	tt_client_drop_all(client, &client->queues, tt_queue_put);
	tt_client_drop_all(client, &client->recordings, tt_recording_put);
	tt_client_drop_all(client, &client->programs, tt_program_put);
	tt_records_close(client);
	tt_owner_unclaim(client);
	tt_client_put(client);
}

/*
 * Make an object with @create and give it a handle in @table. The handle is reserved first, so that
 * a call past the limit does no work. Until it is filled, it names nothing.
 */
int tt_client_add(struct tt_call *call, struct xarray *table, u32 limit, const char *what,
		  void *(*create)(struct tt_call *call, const void *args), const void *args,
		  u32 *handle)
{
	void *object;
	u32 reserved;
	int err;

	err = xa_alloc(table, &reserved, NULL, XA_LIMIT(1, limit), GFP_KERNEL);
	if (err == -EBUSY)
		return tt_refuse(call, -ENOSPC, "this file already has the limit of %u %ss",
				 limit, what);
	if (err)
		return err;

	object = create(call, args);
	if (IS_ERR(object)) {
		xa_release(table, reserved);
		return PTR_ERR(object);
	}

	xa_store(table, reserved, object, GFP_KERNEL);
	*handle = reserved;
	return 0;
}

int tt_client_unknown(struct tt_call *call, const char *what, u32 handle)
{
	return tt_refuse(call, -ENOENT, "this file has no %s with handle %u", what, handle);
}

/* Take the object that @args names out of @table. */
void *tt_client_remove(struct tt_call *call, struct xarray *table,
		       const struct drm_tt_object *args, const char *what)
{
	int err = tt_check_zero(call, args->pad, "padding");
	void *object;

	if (err)
		return ERR_PTR(err);

	/* A handle that is only reserved must stay so. */
	xa_lock(table);
	object = xa_load(table, args->handle) ? __xa_erase(table, args->handle) : NULL;
	xa_unlock(table);
	return object ?: ERR_PTR(tt_client_unknown(call, what, args->handle));
}

void tt_client_show_fdinfo(struct drm_printer *p, struct drm_file *file)
{
	static const char * const regions[] = {
		[DRM_TT_MEMORY_DRAM] = "dram",
		[DRM_TT_MEMORY_L1] = "l1",
		[DRM_TT_MEMORY_HOST] = "system",
	};
	struct tt_client *client = file->driver_priv;

	drm_printf(p, "drm-engine-tensix:\t%llu ns\n", READ_ONCE(client->busy_ns));
	for (unsigned int i = 0; i < ARRAY_SIZE(regions); i++) {
		u64 size = atomic64_read(&client->memory[i]);
		struct drm_memory_stats stats = { .private = size, .resident = size };

		drm_print_memory_stats(p, &stats, DRM_GEM_OBJECT_RESIDENT, regions[i]);
	}
}
