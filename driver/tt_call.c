// SPDX-License-Identifier: GPL-2.0
/* The two entries from userspace, ioctl and io_uring, over one table of calls. */

#include <linux/io_uring/cmd.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include <drm/drm_file.h>
#include <drm/drm_print.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_device.h"
#include "tt_gem.h"
#include "tt_owner.h"
#include "tt_program.h"
#include "tt_query.h"
#include "tt_queue.h"
#include "tt_recording.h"
#include "tt_records.h"
#include "tt_reset.h"
#include "tt_submit.h"
#include "tt_wait.h"
#include "tt_waiter.h"
#include "tt_watcher.h"

#define TT_CALL_URING		BIT(0)
#define TT_CALL_NEEDS_MEMORY	BIT(1)	/* refused once the file's memory is lost */

struct tt_call_desc {
	int (*run)(struct tt_call *call, void *args);
	unsigned int flags;
};

static const struct tt_call_desc tt_calls[TT_NUM_CALLS] = {
	[DRM_TT_QUERY] = { tt_query_call },
	[DRM_TT_CLAIM] = { tt_claim_call },
	[DRM_TT_RESET] = { tt_reset_call },
	[DRM_TT_BO_CREATE] = { tt_bo_create_call, TT_CALL_NEEDS_MEMORY },
	[DRM_TT_BO_INFO] = { tt_bo_info_call },
	[DRM_TT_PROGRAM_CREATE] = { tt_program_create_call, TT_CALL_NEEDS_MEMORY },
	[DRM_TT_PROGRAM_DESTROY] = { tt_program_destroy_call },
	[DRM_TT_RECORDING_CREATE] = { tt_recording_create_call, TT_CALL_NEEDS_MEMORY },
	[DRM_TT_RECORDING_DESTROY] = { tt_recording_destroy_call },
	[DRM_TT_QUEUE_CREATE] = { tt_queue_create_call, TT_CALL_NEEDS_MEMORY },
	[DRM_TT_QUEUE_DESTROY] = { tt_queue_destroy_call },
	[DRM_TT_QUEUE_CANCEL] = { tt_queue_cancel_call },
	[DRM_TT_SUBMIT] = { tt_submit_call, TT_CALL_NEEDS_MEMORY | TT_CALL_URING },
	[DRM_TT_WAIT] = { tt_wait_call, TT_CALL_URING },
	[DRM_TT_GET_REPORT] = { tt_get_report_call, TT_CALL_URING },
	[DRM_TT_READ_RECORDS] = { tt_read_records_call, TT_CALL_URING },
	[DRM_TT_WATCH] = { tt_watch_call },
};

/* A later sentence replaces an earlier one, which it may quote. */
void tt_explain(struct tt_call *call, const char *format, ...)
{
	char *earlier = call->message;
	va_list args;

	va_start(args, format);
	call->message = kvasprintf(GFP_KERNEL, format, args);
	va_end(args);
	kfree(earlier);
}

static int tt_struct_refused(struct tt_call *call, int err, u64 from, size_t size)
{
	if (err == -E2BIG)
		return tt_refuse(call, -EINVAL,
				 "the struct at %#llx is not zero past the %zu bytes that this driver knows",
				 from, size);
	return tt_refuse(call, err, "cannot read the struct at %#llx", from);
}

/* Read @count elements of @size bytes, from the one at @index. */
int tt_array_read(struct tt_call *call, const struct drm_tt_array *array, u32 index, u32 count,
		  void *to, size_t size)
{
	u64 from = array->ptr + (u64)index * array->stride;

	if (array->stride == size)
		return tt_copy_in_words(call, to, from, count * size, "an array");

	for (; count; count--, to += size, from += array->stride) {
		int err = copy_struct_from_user(to, size, u64_to_user_ptr(from), array->stride);

		if (err)
			return tt_struct_refused(call, err, from, size);
	}
	return 0;
}

static int tt_call_run(struct tt_call *call, const struct tt_call_desc *desc, void *args)
{
	if (desc->flags & TT_CALL_NEEDS_MEMORY && READ_ONCE(call->client->stale))
		return -ESTALE;
	return desc->run(call, args);
}

/* For failures that mean the same wherever they arise. */
static const char *tt_general_cause(int err)
{
	switch (err) {
	case -ESTALE:
		return "a reset of the card took this file's memory: open the card again";
	case -ENODEV:
		return "the card is gone";
	case -EIO:
		return "the card failed, and Linux's log says how";
	case -ENOMEM:
		return "Linux is out of memory";
	default:
		return "";
	}
}

/* Every call's arguments begin with the pointer for its error message. */
static __cold void tt_call_tell(struct tt_call *call, const void *args, int result)
{
	const char *message = call->message ?: tt_general_cause(result);
	void __user *error = u64_to_user_ptr(*(const u64 *)args);
	size_t length = strnlen(message, DRM_TT_ERROR_SIZE - 1);

	drm_dbg_driver(&call->tdev->drm, "%pe: %s\n", ERR_PTR(result), message);

	/* A bad pointer for the message must not hide the cause. */
	if (error && !copy_to_user(error, message, length))
		put_user('\0', (char __user *)error + length);
}

static __always_inline int tt_call_return(struct tt_call *call, const void *args, int result)
{
	if (result)
		tt_call_tell(call, args, result);
	if (unlikely(call->message))
		kfree(call->message);
	return result;
}

struct tt_call tt_call_begin(struct drm_file *file)
{
	struct tt_client *client = file->driver_priv;

	return (struct tt_call){ .tdev = client->tdev, .client = client, .file = file };
}

static int tt_ioctl(struct drm_file *file, enum drm_tt_ioctl_id id, void *args)
{
	struct tt_call call = tt_call_begin(file);

	return tt_call_return(&call, args, tt_call_run(&call, &tt_calls[id], args));
}

/* DRM does not tell a handler which ioctl it serves. */
#define TT_IOCTL_ENTRY(id)								\
static int tt_ioctl_##id(struct drm_device *drm, void *args, struct drm_file *file)	\
{											\
	return tt_ioctl(file, DRM_TT_##id, args);					\
}

TT_IOCTL_ENTRY(QUERY)
TT_IOCTL_ENTRY(CLAIM)
TT_IOCTL_ENTRY(RESET)
TT_IOCTL_ENTRY(BO_CREATE)
TT_IOCTL_ENTRY(BO_INFO)
TT_IOCTL_ENTRY(PROGRAM_CREATE)
TT_IOCTL_ENTRY(PROGRAM_DESTROY)
TT_IOCTL_ENTRY(RECORDING_CREATE)
TT_IOCTL_ENTRY(RECORDING_DESTROY)
TT_IOCTL_ENTRY(QUEUE_CREATE)
TT_IOCTL_ENTRY(QUEUE_DESTROY)
TT_IOCTL_ENTRY(QUEUE_CANCEL)
TT_IOCTL_ENTRY(SUBMIT)
TT_IOCTL_ENTRY(WAIT)
TT_IOCTL_ENTRY(GET_REPORT)
TT_IOCTL_ENTRY(READ_RECORDS)
TT_IOCTL_ENTRY(WATCH)

/* No flags: an accel file is not a render client, so DRM_AUTH would admit only root. */
const struct drm_ioctl_desc tt_ioctls[TT_NUM_CALLS] = {
	DRM_IOCTL_DEF_DRV(TT_QUERY, tt_ioctl_QUERY, 0),
	DRM_IOCTL_DEF_DRV(TT_CLAIM, tt_ioctl_CLAIM, 0),
	DRM_IOCTL_DEF_DRV(TT_RESET, tt_ioctl_RESET, 0),
	DRM_IOCTL_DEF_DRV(TT_BO_CREATE, tt_ioctl_BO_CREATE, 0),
	DRM_IOCTL_DEF_DRV(TT_BO_INFO, tt_ioctl_BO_INFO, 0),
	DRM_IOCTL_DEF_DRV(TT_PROGRAM_CREATE, tt_ioctl_PROGRAM_CREATE, 0),
	DRM_IOCTL_DEF_DRV(TT_PROGRAM_DESTROY, tt_ioctl_PROGRAM_DESTROY, 0),
	DRM_IOCTL_DEF_DRV(TT_RECORDING_CREATE, tt_ioctl_RECORDING_CREATE, 0),
	DRM_IOCTL_DEF_DRV(TT_RECORDING_DESTROY, tt_ioctl_RECORDING_DESTROY, 0),
	DRM_IOCTL_DEF_DRV(TT_QUEUE_CREATE, tt_ioctl_QUEUE_CREATE, 0),
	DRM_IOCTL_DEF_DRV(TT_QUEUE_DESTROY, tt_ioctl_QUEUE_DESTROY, 0),
	DRM_IOCTL_DEF_DRV(TT_QUEUE_CANCEL, tt_ioctl_QUEUE_CANCEL, 0),
	DRM_IOCTL_DEF_DRV(TT_SUBMIT, tt_ioctl_SUBMIT, 0),
	DRM_IOCTL_DEF_DRV(TT_WAIT, tt_ioctl_WAIT, 0),
	DRM_IOCTL_DEF_DRV(TT_GET_REPORT, tt_ioctl_GET_REPORT, 0),
	DRM_IOCTL_DEF_DRV(TT_READ_RECORDS, tt_ioctl_READ_RECORDS, 0),
	DRM_IOCTL_DEF_DRV(TT_WATCH, tt_ioctl_WATCH, 0),
};

static unsigned int tt_uring_id(const struct io_uring_cmd *cmd)
{
	return _IOC_NR(cmd->cmd_op) - DRM_COMMAND_BASE;
}

/* As with tt_get_few_words(), this is far quicker than copy_to_user(). */
static int tt_uring_put_args(void __user *to, const union tt_uring_args *args, size_t size)
{
	if (size % sizeof(u64))
		return copy_to_user(to, args, size) ? -EFAULT : 0;
	if (!user_write_access_begin(to, size))
		return -EFAULT;

	for (size_t i = 0; i < size / sizeof(u64); i++)
		unsafe_put_user(((const u64 *)args)[i], (u64 __user *)to + i, fault);
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

/* Copy the outputs back, as drm_ioctl() does for the other entry. */
int tt_uring_return(struct tt_call *call, const union tt_uring_args *args, int result)
{
	size_t size = min(_IOC_SIZE(call->uring->cmd_op),
			  _IOC_SIZE(tt_ioctls[tt_uring_id(call->uring)].cmd));

	if (!result)
		result = tt_uring_put_args(call->user_args, args, min(size, sizeof(*args)));
	return tt_call_return(call, args, result);
}

int tt_uring_cmd(struct io_uring_cmd *cmd, unsigned int issue_flags)
{
	struct tt_call call = tt_call_begin(cmd->file->private_data);
	unsigned int id = tt_uring_id(cmd);
	const struct drm_tt_uring_cmd *payload;
	union tt_uring_args args = {};
	size_t size;
	int ret = 0;
	u64 from;

	if (issue_flags & IO_URING_F_CANCEL) {
		tt_waiter_cancel(cmd, issue_flags);
		return 0;
	}

	if (_IOC_TYPE(cmd->cmd_op) != DRM_IOCTL_BASE || id >= TT_NUM_CALLS)
		return -EOPNOTSUPP;
	id = array_index_nospec(id, TT_NUM_CALLS);
	if (!(tt_calls[id].flags & TT_CALL_URING))
		return -EOPNOTSUPP;

	/* Userspace can still write the SQE, so each field is read once. */
	payload = (const void *)cmd->sqe->cmd;
	from = READ_ONCE(payload->arg);
	if (READ_ONCE(payload->pad) || cmd->flags & IORING_URING_CMD_MASK)
		return -EINVAL;

	call.uring = cmd;
	call.issue_flags = issue_flags;
	call.user_args = u64_to_user_ptr(from);

	size = min(_IOC_SIZE(tt_ioctls[id].cmd), sizeof(args));
	if (_IOC_SIZE(cmd->cmd_op) != size || !tt_get_few_words(&args, call.user_args, size))
		ret = copy_struct_from_user(&args, size, call.user_args, _IOC_SIZE(cmd->cmd_op));
	if (ret)
		ret = tt_struct_refused(&call, ret, from, size);
	else if (READ_ONCE(call.tdev->state) == TT_CARD_GONE)
		ret = -ENODEV;
	else
		ret = tt_call_run(&call, &tt_calls[id], &args);

	return ret == -EIOCBQUEUED ? ret : tt_uring_return(&call, &args, ret);
}
