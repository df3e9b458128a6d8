/* SPDX-License-Identifier: GPL-2.0 */
/* A fixture for calls that libtt would never make. */
#ifndef TT_TEST_UAPI_H
#define TT_TEST_UAPI_H

#include <xf86drm.h>

#include "raw.h"
#include "rig.h"
#include "tt_test.h"

#define UNMAPPED	0x1000
#define NO_SUCH_HANDLE	9999
#define POINTER(p)	((uintptr_t)(p))
#define ARRAY_OF(a)	{ POINTER(a), ARRAY_SIZE(a), sizeof((a)[0]) }
#define RESIZED(request, size) \
	_IOC(_IOC_DIR(request), _IOC_TYPE(request), _IOC_NR(request), size)

#define EXPECT_REFUSED(error, words, request, ...) do {					\
	EXPECT_EQ(error, raw_call(&self->raw, request, __VA_ARGS__))			\
		TH_LOG("%s", self->raw.message);					\
	EXPECT_CONTAINS(self->raw.message, words);					\
} while (0)

#define ASSERT_CALL(request, ...) do {							\
	int result_ = raw_call(&self->raw, request, __VA_ARGS__);			\
											\
	ASSERT_EQ(0, result_)								\
		TH_LOG("%s", self->raw.message);					\
} while (0)

#define ONE_TILE	{ .width = 1, .height = 1 }

#define EXPECT_SUBMIT_REFUSED(error, words, ...) \
	EXPECT_REFUSED(error, words, DRM_IOCTL_TT_SUBMIT, &(struct drm_tt_submit){ __VA_ARGS__ })

#define EXPECT_OPS_REFUSED(error, words, ...) do {					\
	struct drm_tt_op ops[] = { __VA_ARGS__ };					\
											\
	EXPECT_SUBMIT_REFUSED(error, words, .queue = self->queue, .ops = ARRAY_OF(ops)); \
} while (0)

#define EXPECT_OP_REFUSED(error, words, op_type, ...) \
	EXPECT_OPS_REFUSED(error, words, { .type = DRM_TT_OP_##op_type, __VA_ARGS__ })

/* Submit a job with these fields, and wait for its success. */
#define ASSERT_RUNS(on_queue, ...) do {							\
	ASSERT_CALL(DRM_IOCTL_TT_SUBMIT, &(struct drm_tt_submit){			\
		.queue = on_queue, __VA_ARGS__						\
	});										\
	ASSERT_CALL(DRM_IOCTL_TT_WAIT, &(struct drm_tt_wait){				\
		.queue = on_queue, .deadline_ns = TT_FOREVER,				\
	});										\
} while (0)

FIXTURE(uapi) {
	struct rig *rig;
	struct raw raw;
	const struct drm_tt_limits *limits;
	uint32_t queue;
	uint32_t buffer;
	uint32_t program;
};

/* Each program adds the entries that it tests. */
FIXTURE_VARIANT(uapi) {
	uint32_t flags;
};

FIXTURE_SETUP(uapi)
{
	test_await_empty_card();
	self->rig = rig_open(NULL, variant->flags);
	raw_init(&self->raw, self->rig->dev, variant->flags);
	self->limits = tt_device_limits(self->rig->dev);
	self->queue = tt_queue_handle(self->rig->queue);
	self->buffer = tt_buffer_info(self->rig->log)->handle;
	self->program = tt_program_handle(self->rig->step);
}

/* Nothing that was refused may have reached the card. */
FIXTURE_TEARDOWN(uapi)
{
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 1, 1)));
	tt_close(self->rig->dev);
}

/* A kind of object that a file can have only so many of. */
struct counted {
	const char *plural;
	uint32_t limit;
	unsigned int create;
	void *args;
	const __u32 *handle;	/* in @args */
	unsigned int destroy;	/* 0 for a buffer */
};

/* A new file gets the last one allowed but not the next, and destroying one makes room for one. */
static inline void expect_count_limited(struct __test_metadata *_metadata,
					FIXTURE_DATA(uapi) * self, struct counted kind)
{
	const char *words = test_format("limit of %u %s", kind.limit, kind.plural);
	struct tt_device *dev;
	uint32_t last;

	ASSERT_OK(tt_open(NULL, TT_OPEN_IOCTL, &dev));
	self->raw.fd = tt_device_fd(dev);
	for (uint32_t i = 0; i < kind.limit; i++)
		ASSERT_CALL(kind.create, kind.args);
	last = *kind.handle;
	EXPECT_REFUSED(-ENOSPC, words, kind.create, kind.args);

	if (kind.destroy)
		ASSERT_CALL(kind.destroy, &(struct drm_tt_object){ .handle = last });
	else
		rig_must(drmCloseBufferHandle(self->raw.fd, last));
	ASSERT_CALL(kind.create, kind.args);
	EXPECT_REFUSED(-ENOSPC, words, kind.create, kind.args);
	tt_close(dev);
}

#endif
