// SPDX-License-Identifier: GPL-2.0
/* Every place that takes a handle refuses one that is stale, or another file's. */
#include "uapi_test.h"

/* Past the handles that the rig's file has of its own. */
#define OBJECTS	8

struct handles {
	uint32_t queue, buffer, program, recording, syncobj;
};

FIXTURE_VARIANT_ADD(uapi, io_uring) { TT_OPEN_IO_URING };
FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

/* Create several of each kind, and return the last. */
static struct handles create_objects(struct tt_device *dev)
{
	struct drm_tt_program_create program = raw_empty_program(dev);
	struct drm_tt_bo_create buffer = {
		.size = 64, .page_size = 64, .memory = DRM_TT_MEMORY_L1, .tiles = ONE_TILE,
	};
	struct drm_tt_recording_create recording = {};
	struct drm_tt_queue_create queue = {};
	int fd = tt_device_fd(dev);
	uint32_t syncobj;

	for (int i = 0; i < OBJECTS; i++) {
		rig_must(drmIoctl(fd, DRM_IOCTL_TT_QUEUE_CREATE, &queue));
		rig_must(drmIoctl(fd, DRM_IOCTL_TT_BO_CREATE, &buffer));
		rig_must(drmIoctl(fd, DRM_IOCTL_TT_PROGRAM_CREATE, &program));
		rig_must(drmIoctl(fd, DRM_IOCTL_TT_RECORDING_CREATE, &recording));
		rig_must(drmSyncobjCreate(fd, DRM_SYNCOBJ_CREATE_SIGNALED, &syncobj));
	}
	return (struct handles){
		queue.handle, buffer.handle, program.handle, recording.handle, syncobj,
	};
}

#define OBJECT(object) (&(struct drm_tt_object){ .handle = object })
#define UNKNOWN(kind) test_format("no " #kind " with handle %u", bad.kind)

static void expect_calls_refused(struct __test_metadata *_metadata, FIXTURE_DATA(uapi) * self,
				 struct handles bad)
{
	struct drm_tt_cb cbs[] = { { .page_size = 16, .num_pages = 1, .handle = bad.buffer } };
	struct drm_tt_program_create program = raw_empty_program(self->rig->dev);
	struct drm_tt_sync syncs[] = { { .handle = bad.syncobj } };

	EXPECT_SUBMIT_REFUSED(-ENOENT, UNKNOWN(queue), .queue = bad.queue);
	EXPECT_REFUSED(-ENOENT, UNKNOWN(queue), DRM_IOCTL_TT_WAIT,
		       &(struct drm_tt_wait){ .queue = bad.queue });
	EXPECT_REFUSED(-ENOENT, UNKNOWN(queue), DRM_IOCTL_TT_GET_REPORT,
		       &(struct drm_tt_get_report){ .queue = bad.queue });
	EXPECT_REFUSED(-ENOENT, UNKNOWN(queue), DRM_IOCTL_TT_QUEUE_CANCEL, OBJECT(bad.queue));
	EXPECT_REFUSED(-ENOENT, UNKNOWN(queue), DRM_IOCTL_TT_QUEUE_DESTROY, OBJECT(bad.queue));
	EXPECT_REFUSED(-ENOENT, UNKNOWN(program), DRM_IOCTL_TT_PROGRAM_DESTROY,
		       OBJECT(bad.program));
	EXPECT_REFUSED(-ENOENT, UNKNOWN(recording), DRM_IOCTL_TT_RECORDING_DESTROY,
		       OBJECT(bad.recording));
	EXPECT_REFUSED(-ENOENT, UNKNOWN(buffer), DRM_IOCTL_TT_BO_INFO,
		       &(struct drm_tt_bo_info){ .handle = bad.buffer });

	program.cbs = (struct drm_tt_array)ARRAY_OF(cbs);
	EXPECT_REFUSED(-ENOENT, UNKNOWN(buffer), DRM_IOCTL_TT_PROGRAM_CREATE, &program);
	for (; syncs[0].flags <= DRM_TT_SYNC_SIGNAL; syncs[0].flags++)
		EXPECT_SUBMIT_REFUSED(-ENOENT, UNKNOWN(syncobj), .queue = self->queue,
				      .syncs = ARRAY_OF(syncs));
}

static void expect_operations_refused(struct __test_metadata *_metadata, FIXTURE_DATA(uapi) * self,
				      struct handles bad)
{
	const struct {
		const char *words;
		struct drm_tt_op op;
	} cases[] = {
		{ UNKNOWN(program), { DRM_TT_OP_LAUNCH, .launch = { bad.program, 0, ONE_TILE } } },
		{ UNKNOWN(buffer), { DRM_TT_OP_COPY, .copy = { bad.buffer, self->buffer } } },
		{ UNKNOWN(buffer), { DRM_TT_OP_COPY, .copy = { self->buffer, bad.buffer } } },
		{ UNKNOWN(buffer), { DRM_TT_OP_FILL, .fill.dst = bad.buffer } },
		{ UNKNOWN(buffer), { DRM_TT_OP_TIMESTAMP, .timestamp.dst = bad.buffer } },
		{ UNKNOWN(queue), { DRM_TT_OP_WAIT, .event.queue = bad.queue } },
		{ UNKNOWN(recording), { DRM_TT_OP_REPLAY, .replay.recording = bad.recording } },
		{ UNKNOWN(recording), { DRM_TT_OP_SET_ARGS, .set_args.recording = bad.recording } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct drm_tt_array ops = { POINTER(&cases[i].op), 1, sizeof(cases[i].op) };

		EXPECT_SUBMIT_REFUSED(-ENOENT, cases[i].words, .queue = self->queue, .ops = ops);
		if (cases[i].op.type < DRM_TT_OP_WAIT)
			EXPECT_REFUSED(-ENOENT, cases[i].words, DRM_IOCTL_TT_RECORDING_CREATE,
				       &(struct drm_tt_recording_create){ .ops = ops });
	}
}

/* The held job keeps the objects themselves alive. */
TEST_F(uapi, stale)
{
	struct handles stale = create_objects(self->rig->dev);

	rig_submit_step(self->rig, self->rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_CALL(DRM_IOCTL_TT_QUEUE_DESTROY, OBJECT(stale.queue));
	ASSERT_CALL(DRM_IOCTL_TT_PROGRAM_DESTROY, OBJECT(stale.program));
	ASSERT_CALL(DRM_IOCTL_TT_RECORDING_DESTROY, OBJECT(stale.recording));
	rig_must(drmCloseBufferHandle(self->raw.fd, stale.buffer));
	rig_must(drmSyncobjDestroy(self->raw.fd, stale.syncobj));

	expect_calls_refused(_metadata, self, stale);
	expect_operations_refused(_metadata, self, stale);
	rig_open_gate(self->rig, 1);
}

TEST_F(uapi, foreign)
{
	struct handles foreign;
	struct tt_device *other;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	foreign = create_objects(other);
	expect_calls_refused(_metadata, self, foreign);
	expect_operations_refused(_metadata, self, foreign);
	tt_close(other);
}

TEST_F(uapi, zero_or_with_padding)
{
	static const unsigned int requests[] = {
		DRM_IOCTL_TT_PROGRAM_DESTROY, DRM_IOCTL_TT_RECORDING_DESTROY,
		DRM_IOCTL_TT_QUEUE_DESTROY, DRM_IOCTL_TT_QUEUE_CANCEL,
	};

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		EXPECT_REFUSED(-ENOENT, "handle 0", requests[i], OBJECT(0));
		EXPECT_REFUSED(-EINVAL, "padding", requests[i],
			       &(struct drm_tt_object){ .handle = 1, .pad = 1 });
	}
}

TEST_HARNESS_MAIN
