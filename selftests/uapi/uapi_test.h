/* SPDX-License-Identifier: GPL-2.0 */
/* A fixture for calls that libtt would never make. */
#ifndef TT_TEST_UAPI_H
#define TT_TEST_UAPI_H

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

FIXTURE(uapi) {
	struct rig *rig;
	struct raw raw;
	const struct drm_tt_limits *limits;
	uint32_t queue;
	uint32_t buffer;
	uint32_t program;
};

TT_TRANSPORT_VARIANTS(uapi);

FIXTURE_SETUP(uapi)
{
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

#endif
