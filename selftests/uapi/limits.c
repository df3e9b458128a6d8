// SPDX-License-Identifier: GPL-2.0
/*
 * Limits on what a file piles up are where a query says.
 * Those on a single call are with its other refusals.
 */
#include "uapi_test.h"

TEST_F(uapi, pending_commands)
{
	struct drm_tt_wait wait = { .queue = self->queue, .deadline_ns = TT_FOREVER };
	struct drm_tt_uring_cmd payload = { .arg = POINTER(&wait) };
	struct rig *rig = self->rig;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	wait.error = POINTER(self->raw.message);
	for (uint32_t i = 0; i <= self->limits->waits; i++)
		raw_send(&self->raw, DRM_IOCTL_TT_WAIT, payload);
	EXPECT_EQ(-ENOSPC, raw_receive(&self->raw));
	EXPECT_CONTAINS(self->raw.message, test_format("%u pending", self->limits->waits));

	ASSERT_OK(tt_cancel(rig->queue));
	for (uint32_t i = 0; i < self->limits->waits; i++)
		ASSERT_EQ(-ECANCELED, raw_receive(&self->raw));
}

TEST_F(uapi, host_memory)
{
	struct drm_tt_bo_create some = { .size = 1 << 20, .memory = DRM_TT_MEMORY_HOST };
	struct drm_tt_bo_create rest = some;

	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &some);
	rest.size = self->limits->host_memory - some.size + 1;
	/* On a large machine, the limit on one buffer comes first. */
	EXPECT_REFUSED(-ENOSPC, "limit of", DRM_IOCTL_TT_BO_CREATE, &rest);
	if (rest.size <= self->limits->host_buffer_size)
		EXPECT_CONTAINS(self->raw.message, test_format("%llu", self->limits->host_memory));
}

/* The jobs are copies out of the ring, which wait behind a held one. */
TEST_F(uapi, queued_work)
{
	uint32_t piece = 16384, count = 256, accepted = 0;
	struct drm_tt_op *ops = test_alloc(count * sizeof(*ops));
	struct drm_tt_submit submit = {
		.queue = self->queue, .ops = { POINTER(ops), count, sizeof(*ops) },
	};
	uint64_t data = POINTER(test_alloc(piece));
	int result;

	for (uint32_t i = 0; i < count; i++)
		ops[i] = (struct drm_tt_op){
			.type = DRM_TT_OP_COPY, .copy = { self->buffer, 0, piece, data, piece },
		};
	tt_batch_set_timeout(self->rig->batch, 1000 * TEST_TIMEOUT_DEFAULT);
	rig_submit_step(self->rig, self->rig->queue, (struct rig_step){ .gate = 1 });
	while (!(result = raw_call(&self->raw, DRM_IOCTL_TT_SUBMIT, &submit))) {
		accepted += count * piece;
		ASSERT_GE(self->limits->queued_size, accepted);
	}
	EXPECT_EQ(-EBUSY, result);
	EXPECT_CONTAINS(self->raw.message, test_format("%u bytes", self->limits->queued_size));
	EXPECT_LT(self->limits->queued_size / 10 * 9, accepted);

	ASSERT_OK(tt_cancel(self->rig->queue));
	EXPECT_EQ(-ECANCELED, raw_call(&self->raw, DRM_IOCTL_TT_WAIT, &(struct drm_tt_wait){
		.queue = self->queue, .deadline_ns = TT_FOREVER,
	}));
}

/* Returns how many calls succeeded, of at most @most. */
static uint32_t repeat(struct raw *raw, unsigned int request, void *args, uint32_t most)
{
	uint32_t count = 0;

	while (count < most && !raw_call(raw, request, args))
		count++;
	return count;
}

/* The rig has two queues. Only TT_TEST_FULL=1 has the time to reach the limit on recordings. */
TEST_F_TIMEOUT(uapi, handles, 3600)
{
	struct drm_tt_recording_create recording = {};
	struct drm_tt_queue_create queue = {};
	uint32_t most = getenv("TT_TEST_FULL") ? UINT32_MAX : 100;

	EXPECT_EQ(self->limits->queues - 2,
		  repeat(&self->raw, DRM_IOCTL_TT_QUEUE_CREATE, &queue, UINT32_MAX));
	EXPECT_REFUSED(-ENOSPC, test_format("%u queues", self->limits->queues),
		       DRM_IOCTL_TT_QUEUE_CREATE, &queue);
	EXPECT_EQ(most < self->limits->recordings ? most : self->limits->recordings,
		  repeat(&self->raw, DRM_IOCTL_TT_RECORDING_CREATE, &recording, most));
}

TEST_HARNESS_MAIN
