// SPDX-License-Identifier: GPL-2.0
/*
 * Another thread keeps changing a word of a call's input between a good value and a bad one. Each
 * call must act on one reading: it does what the good value says, or is refused.
 */
#include <pthread.h>
#include <stdatomic.h>

#include "uapi_test.h"

#define EACH_OUTCOME	20

struct flipper {
	volatile uint32_t *word;
	uint32_t good;
	uint32_t bad;
	atomic_bool stop;
};

FIXTURE_VARIANT_ADD(uapi, io_uring) { TT_OPEN_IO_URING };
FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

static void *flip(void *data)
{
	struct flipper *flipper = data;
	const uint32_t values[] = { flipper->good, flipper->bad };

	for (unsigned int i = 0; !flipper->stop; i++)
		*flipper->word = values[i % 2];
	return NULL;
}

static void race(struct __test_metadata *_metadata, struct raw *raw, unsigned int request,
		 void *args, void *word, uint32_t bad)
{
	struct flipper flipper = { .word = word, .good = *(uint32_t *)word, .bad = bad };
	unsigned int accepted = 0, refused = 0;
	pthread_t thread;
	int result = 0;

	ASSERT_EQ(0, pthread_create(&thread, NULL, flip, &flipper));
	while (accepted < EACH_OUTCOME || refused < EACH_OUTCOME) {
		result = raw_call(raw, request, args);
		if (result && result != -EINVAL)
			break;
		accepted += !result;
		refused += !!result;
		usleep(200);
	}
	flipper.stop = true;
	pthread_join(thread, NULL);
	*flipper.word = flipper.good;
	EXPECT_TRUE(!result || result == -EINVAL)
		TH_LOG("%s", raw->message);
}

#define RACE(request, args, field, bad) race(_metadata, &self->raw, request, args, &(field), bad)

TEST_F(uapi, operations)
{
	struct tt_buffer_config config = { .size = 64, .page_size = 64, .num_banks = 1 };
	struct tt_buffer *first = test_buffer(self->rig->dev, config);
	struct tt_buffer *neighbour = test_buffer(self->rig->dev, config);
	struct drm_tt_op ops[] = {
		{ .type = DRM_TT_OP_FILL, .fill = { tt_buffer_info(first)->handle, ~0U, 0, 64 } },
	};
	struct drm_tt_submit submit = { .queue = self->queue, .ops = ARRAY_OF(ops) };
	struct drm_tt_recording_create recording = { .ops = ARRAY_OF(ops) };
	struct drm_tt_op replay[] = { { .type = DRM_TT_OP_REPLAY } };

	ASSERT_EQ(tt_buffer_info(first)->address + 64, tt_buffer_info(neighbour)->address);
	RACE(DRM_IOCTL_TT_SUBMIT, &submit, ops[0].fill.offset, 64);
	RACE(DRM_IOCTL_TT_SUBMIT, &submit, submit.ops.count, UINT32_MAX);
	RACE(DRM_IOCTL_TT_RECORDING_CREATE, &recording, ops[0].fill.offset, 64);
	for (uint32_t handle = 1; handle <= EACH_OUTCOME; handle++) {
		replay[0].replay.recording = handle;
		ASSERT_RUNS(self->queue, .ops = ARRAY_OF(replay));
	}
	EXPECT_EQ(~0U, *(uint32_t *)test_contents(self->rig->queue, first));
	ASSERT_SAME(test_alloc(64), test_contents(self->rig->queue, neighbour), 64);
}

TEST_F(uapi, syncobjs_and_waits)
{
	struct drm_tt_sync syncs[] = { { .flags = DRM_TT_SYNC_SIGNAL } };
	struct drm_tt_submit submit = { .queue = self->queue, .syncs = ARRAY_OF(syncs) };
	struct drm_tt_wait wait = { .queue = self->queue, .deadline_ns = TT_FOREVER };

	rig_must(drmSyncobjCreate(self->raw.fd, 0, &syncs[0].handle));
	RACE(DRM_IOCTL_TT_SUBMIT, &submit, syncs[0].flags, UINT32_MAX);
	/* It would wait for ever for a job that has not been submitted. */
	RACE(DRM_IOCTL_TT_WAIT, &wait, wait.seq, UINT32_MAX);
}

/* The bad values would take the driver far outside its own memory. */
TEST_F(uapi, programs)
{
	struct drm_tt_program_create args = raw_empty_program(self->rig->dev);
	struct drm_tt_cb cbs[] = { { .page_size = 16, .num_pages = 1 } };
	struct drm_tt_names names = { .version = DRM_TT_NAMES_VERSION };

	args.cbs = (struct drm_tt_array)ARRAY_OF(cbs);
	args.names = POINTER(&names);
	args.names_size = sizeof(names);
	RACE(DRM_IOCTL_TT_PROGRAM_CREATE, &args, cbs[0].index, INT32_MAX);
	RACE(DRM_IOCTL_TT_PROGRAM_CREATE, &args, names.kernels[0].source, INT32_MAX);
}

TEST_HARNESS_MAIN
