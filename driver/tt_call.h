/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_CALL_H
#define TT_CALL_H

#include <linux/uaccess.h>

#include <drm/drm_ioctl.h>

#include "uapi/tt_accel.h"

struct io_uring_cmd;
struct tt_client;
struct tt_device;

#define TT_NUM_CALLS	(DRM_TT_WATCH + 1)

/* The arguments of every call that io_uring can carry. */
union tt_uring_args {
	u64 error;
	struct drm_tt_submit submit;
	struct drm_tt_wait wait;
	struct drm_tt_get_report get_report;
	struct drm_tt_read_records read_records;
};

/* One call from userspace, by either entry. */
struct tt_call {
	struct tt_device *tdev;
	struct tt_client *client;
	struct drm_file *file;
	char *message;			/* why it failed */

	/* io_uring only. */
	struct io_uring_cmd *uring;
	unsigned int issue_flags;
	void __user *user_args;
};

extern const struct drm_ioctl_desc tt_ioctls[TT_NUM_CALLS];

struct tt_call tt_call_begin(struct drm_file *file);
int tt_uring_cmd(struct io_uring_cmd *cmd, unsigned int issue_flags);
int tt_uring_return(struct tt_call *call, const union tt_uring_args *args, int result);

__printf(2, 3) __cold void tt_explain(struct tt_call *call, const char *format, ...);

/* Give the caller a sentence, and evaluate to @err. May sleep. */
#define tt_refuse(call, err, ...)	({ tt_explain(call, __VA_ARGS__); (err); })

static inline int tt_check_zero(struct tt_call *call, u64 value, const char *what)
{
	return value ? tt_refuse(call, -EINVAL, "%s must be zero, not %#llx", what, value) : 0;
}

#define TT_FEW_WORDS_SIZE	128

/*
 * For a few words, copy_from_user() spends far longer on checking @to than on
 * copying. @size is a multiple of 4. Returns false if there are many, or on a fault.
 */
static __always_inline bool tt_get_few_words(void *to, const void __user *from, size_t size)
{
	size_t done;

	if (size > TT_FEW_WORDS_SIZE || !user_read_access_begin(from, size))
		return false;

	for (done = 0; done < round_down(size, sizeof(u64)); done += sizeof(u64)) {
		u64 pair;

		unsafe_get_user(pair, (const u64 __user *)(from + done), fault);
		memcpy(to + done, &pair, sizeof(pair));
	}
	if (done < size)
		unsafe_get_user(*(u32 *)(to + done), (const u32 __user *)(from + done), fault);
	user_read_access_end();
	return true;
fault:
	user_read_access_end();
	return false;
}

static inline int tt_copy_in(struct tt_call *call, void *to, u64 from, size_t size,
			     const char *what)
{
	if (!size || !copy_from_user(to, u64_to_user_ptr(from), size))
		return 0;
	return tt_refuse(call, -EFAULT, "cannot read %zu bytes of %s at %#llx", size, what, from);
}

static __always_inline int tt_copy_in_words(struct tt_call *call, void *to, u64 from, size_t size,
					    const char *what)
{
	if (!size || tt_get_few_words(to, u64_to_user_ptr(from), size))
		return 0;
	return tt_copy_in(call, to, from, size, what);
}

static inline int tt_array_check(struct tt_call *call, const struct drm_tt_array *array,
				 size_t size, u32 limit, const char *what)
{
	if (array->count > limit)
		return tt_refuse(call, -EINVAL, "%u %s are more than the limit of %u",
				 array->count, what, limit);
	if (array->count && (array->stride < size || array->stride > PAGE_SIZE))
		return tt_refuse(call, -EINVAL, "%s have a stride of %u, not %zu to %lu",
				 what, array->stride, size, PAGE_SIZE);
	return 0;
}

int tt_array_read(struct tt_call *call, const struct drm_tt_array *array, u32 index, u32 count,
		  void *to, size_t size);

#endif
