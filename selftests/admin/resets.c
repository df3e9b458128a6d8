// SPDX-License-Identifier: GPL-2.0
/* Each level of reset, during each kind of operation and of call. */
#include <signal.h>
#include <xf86drm.h>

#include "rig.h"
#include "tt_test.h"

#define SIZE		(1 << 20)
/* Enough that a simulated card is still at it when the reset comes. */
#define REPEATS		100

enum kind {
	LAUNCH, GROUP, WRITE, READ, COPY, FILL, REPLAY, WAIT, FENCE, NUM_KINDS,
};

struct scene {
	struct rig *rig;
	struct tt_buffer *dram;
	struct tt_buffer *host;
	struct tt_recording *recording;
	struct tt_queue *queues[NUM_KINDS];
	uint32_t syncobj;
};

static void add_transfer(struct scene *scene, enum kind kind)
{
	struct tt_batch *batch = scene->rig->batch;

	if (kind == FILL)
		rig_must(tt_batch_fill(batch, scene->dram, 0, 1, SIZE, 0));
	else
		rig_must(tt_batch_copy(batch, kind == READ ? scene->host : scene->dram, 0,
				       kind == WRITE ? scene->host : scene->dram, SIZE, SIZE, 0));
}

static void start(struct scene *scene, enum kind kind)
{
	struct rig_step held = { .entry = kind, .gate = 1 };
	struct rig *rig = scene->rig;

	switch (kind) {
	case LAUNCH:
		rig_must(tt_batch_sync(rig->batch, scene->syncobj, 0, DRM_TT_SYNC_SIGNAL));
		held.flags = DRM_TT_OP_PROFILE;
		break;
	case GROUP:
		rig_add(rig, (struct rig_step){
			.tiles = tt_tiles(0, 1, 1, 1), .entry = NUM_KINDS, .flags = DRM_TT_OP_GROUP,
		});
		break;
	case REPLAY:
		rig_must(tt_batch_replay(rig->batch, scene->recording));
		break;
	case WAIT:
		rig_must(tt_batch_wait(rig->batch, rig->queue, 1));
		break;
	case FENCE:
		rig_must(tt_batch_sync(rig->batch, scene->syncobj, 0, 0));
		break;
	default:
		for (int i = 0; i < REPEATS; i++)
			add_transfer(scene, kind);
	}

	/* No job can end well, and each has pinned memory to give back. */
	held.tiles = tt_tiles(kind % 4, 2 * (kind / 4), 1, 1);
	rig_add(rig, held);
	rig_must(tt_batch_read(rig->batch, rig->log, 0, test_alloc(8192), 8192, 0));
	rig_submit(rig, scene->queues[kind]);
}

static void set_the_scene(struct scene *scene)
{
	struct rig *rig = rig_open(NULL, 0);
	struct tt_buffer_config config = { .size = 2 * SIZE, .page_size = 4096 };

	scene->rig = rig;
	scene->dram = test_buffer(rig->dev, config);
	config.memory = DRM_TT_MEMORY_HOST;
	scene->host = test_buffer(rig->dev, config);
	rig_must(drmSyncobjCreate(tt_device_fd(rig->dev), 0, &scene->syncobj));
	rig_add(rig, (struct rig_step){ .tiles = tt_tiles(1, 1, 1, 1), .gate = 1, .entry = 20 });
	rig_must(tt_recording_create(rig->batch, &scene->recording));
	tt_batch_clear(rig->batch);

	for (enum kind kind = 0; kind < NUM_KINDS; kind++)
		scene->queues[kind] = rig_queue(rig, 0);
}

/* Makes every call that waits for the card, until killed. Exits if one fails in a wrong way. */
static void call_forever(uint32_t flags, void *unused)
{
	struct tt_buffer_config config = { .size = 4096, .page_size = 4096 };

	rig_child_ready();
	for (;; usleep(1000)) {
		struct tt_recording *recording;
		struct tt_report *report = NULL;
		struct tt_buffer *buffer;
		struct tt_device *dev;
		struct tt_queue *queue;
		struct tt_batch *batch;
		int ret;

		rig_must(tt_open(NULL, flags, &dev));
		ret = tt_queue_create(dev, NULL, &queue) ?: tt_batch_create(dev, &batch) ?:
		      tt_buffer_create(dev, &config, &buffer) ?:
		      tt_batch_fill(batch, buffer, 0, 0, 64, 0) ?:
		      tt_recording_create(batch, &recording) ?: tt_report_watch(dev, 0, &report);
		if (ret != -EIO && ret != -ESTALE)
			rig_must(ret);
		tt_report_destroy(report);
		tt_close(dev);
	}
}

FIXTURE(reset) {
	struct tt_device *dev;
};

FIXTURE_VARIANT(reset) {
	enum drm_tt_reset_level level;
};

FIXTURE_VARIANT_ADD(reset, dispatch) { DRM_TT_RESET_DISPATCH };
FIXTURE_VARIANT_ADD(reset, tensix) { DRM_TT_RESET_TENSIX };
FIXTURE_VARIANT_ADD(reset, chip) { DRM_TT_RESET_CHIP };

FIXTURE_SETUP(reset)
{
	test_await_empty_card();
	ASSERT_OK(tt_open(NULL, 0, &self->dev));
}

FIXTURE_TEARDOWN(reset)
{
	tt_close(self->dev);
}

TEST_F(reset, ends_every_kind_of_operation)
{
	struct rig *fresh = rig_open(NULL, 0);
	struct drm_tt_status before = rig_status(fresh);
	struct scene scene = {};
	pid_t caller;

	tt_close(fresh->dev);
	caller = rig_spawn(call_forever, 0, NULL);
	set_the_scene(&scene);
	for (enum kind kind = 0; kind < NUM_KINDS; kind++)
		start(&scene, kind);
	ASSERT_OK(tt_reset(self->dev, variant->level));

	for (enum kind kind = 0; kind < NUM_KINDS; kind++)
		EXPECT_ERROR(-EIO, "reset", rig_wait(scene.queues[kind], 0));
	EXPECT_EQ(0, drmSyncobjWait(tt_device_fd(scene.rig->dev), &scene.syncobj, 1, 0, 0, NULL));
	kill(caller, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, rig_reap(caller));
	tt_close(scene.rig->dev);

	test_await_empty_card();
	fresh = rig_open(NULL, 0);
	EXPECT_TRUE(rig_memory_returns(fresh, &before));
	EXPECT_TRUE(rig_computes(fresh, tt_tiles(0, 0, 4, 5)));
}

TEST(a_bad_request_resets_nothing)
{
	struct rig *rig = rig_open(NULL, 0);
	uint64_t resets = rig_status(rig).resets;

	EXPECT_ERROR(-EINVAL, "level 3", tt_reset(rig->dev, DRM_TT_RESET_CHIP + 1));
	EXPECT_EQ(-1, drmIoctl(tt_device_fd(rig->dev), DRM_IOCTL_TT_RESET,
			       &(struct drm_tt_reset){ .pad = 1 }));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(resets, rig_status(rig).resets);
}

TEST_HARNESS_MAIN
