// SPDX-License-Identifier: GPL-2.0
/* Syncobjs, timelines and sync files. */
#include <poll.h>
#include <xf86drm.h>

#include "rig.h"
#include "tt_test.h"

RIG_FIXTURE(sync);

static uint32_t new_syncobj(struct rig *rig)
{
	uint32_t handle;

	rig_must(drmSyncobjCreate(tt_device_fd(rig->dev), 0, &handle));
	return handle;
}

/* Signal @point of @syncobj when a step that is held at gate 1 ends. */
static void submit_producer(struct rig *rig, uint32_t syncobj, uint64_t point)
{
	rig_must(tt_batch_sync(rig->batch, syncobj, point, DRM_TT_SYNC_SIGNAL));
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
}

static void submit_consumer(struct rig *rig, struct tt_queue *queue, uint32_t syncobj,
			    uint64_t point)
{
	rig_must(tt_batch_sync(rig->batch, syncobj, point, 0));
	rig_submit_step(rig, queue, (struct rig_step){
		.tiles = tt_tiles(1, 1, 1, 1), .entry = 1, .value = 9,
	});
}

TEST_F(sync, a_fence_holds_back_its_queue_and_no_other)
{
	struct rig *rig = self->rig;
	struct tt_queue *consumer = rig_queue(rig, 0), *bystander = rig_queue(rig, 0);
	uint32_t syncobj = new_syncobj(rig);

	submit_producer(rig, syncobj, 0);
	submit_consumer(rig, consumer, syncobj, 0);
	rig_submit_step(rig, consumer,
			(struct rig_step){ .tiles = tt_tiles(2, 1, 1, 1), .entry = 2 });
	rig_submit_step(rig, bystander,
			(struct rig_step){ .tiles = tt_tiles(1, 1, 2, 1), .entry = 3 });
	ASSERT_OK(rig_wait(bystander, 0));
	EXPECT_EQ(0, rig_entry(rig, 1).start);
	EXPECT_EQ(0, rig_entry(rig, 2).start);

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(consumer, 0));
	EXPECT_GT(rig_entry(rig, 1).start, rig_entry(rig, 0).end);
	EXPECT_GT(rig_entry(rig, 2).start, rig_entry(rig, 1).end);
}

TEST_F(sync, timeline_points_signal_in_order)
{
	struct rig *rig = self->rig;
	struct tt_queue *consumer = rig_queue(rig, 0);
	uint32_t timeline = new_syncobj(rig);
	int fd = tt_device_fd(rig->dev);
	uint64_t point = 3;

	ASSERT_OK(tt_batch_sync(rig->batch, timeline, point, DRM_TT_SYNC_SIGNAL));
	rig_submit(rig, rig->queue);
	submit_producer(rig, timeline, 8);
	submit_consumer(rig, consumer, timeline, 8);

	ASSERT_EQ(0, drmSyncobjTimelineWait(fd, &timeline, &point, 1, tt_deadline(RIG_PATIENCE_MS),
					    0, NULL));
	ASSERT_EQ(0, drmSyncobjQuery(fd, &timeline, &point, 1));
	EXPECT_EQ(3, point);
	EXPECT_EQ(-ETIME, tt_wait(consumer, 0, tt_deadline(50)));

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(consumer, 0));
	ASSERT_EQ(0, drmSyncobjQuery(fd, &timeline, &point, 1));
	EXPECT_EQ(8, point);
}

static void consume_in_child(uint32_t flags, void *syncobj_fd)
{
	struct rig *rig = rig_open(NULL, flags);
	uint32_t syncobj;

	rig_must(drmSyncobjFDToHandle(tt_device_fd(rig->dev), *(int *)syncobj_fd, &syncobj));
	submit_consumer(rig, rig->queue, syncobj, 0);
	if (tt_wait(rig->queue, 0, tt_deadline(100)) != -ETIME)
		_exit(2);
	rig_child_ready();
	rig_must(rig_wait(rig->queue, 0));
	_exit(rig_entry(rig, 1).value);
}

TEST_F(sync, across_processes)
{
	struct rig *rig = self->rig;
	uint32_t syncobj = new_syncobj(rig);
	pid_t child;
	int fd;

	submit_producer(rig, syncobj, 0);
	ASSERT_EQ(0, drmSyncobjHandleToFD(tt_device_fd(rig->dev), syncobj, &fd));
	child = rig_spawn(consume_in_child, variant->flags, &fd);
	rig_open_gate(rig, 1);
	EXPECT_EQ(9, rig_reap(child));
}

TEST_F(sync, as_a_sync_file_that_outlives_its_client)
{
	struct rig *rig = self->rig, *producer = rig_open(NULL, variant->flags);
	uint32_t exported = new_syncobj(producer), imported = new_syncobj(rig);
	struct pollfd fence = { .events = POLLIN };

	submit_producer(producer, exported, 0);
	ASSERT_EQ(0, drmSyncobjExportSyncFile(tt_device_fd(producer->dev), exported, &fence.fd));
	ASSERT_EQ(0, drmSyncobjImportSyncFile(tt_device_fd(rig->dev), imported, fence.fd));
	submit_consumer(rig, rig->queue, imported, 0);
	EXPECT_EQ(0, poll(&fence, 1, 50));

	rig_open_gate(producer, 1);
	ASSERT_EQ(1, poll(&fence, 1, RIG_PATIENCE_MS));
	ASSERT_OK(rig_wait(rig->queue, 0));
	tt_close(producer->dev);
	EXPECT_EQ(1, test_fence_status(fence.fd));
}

TEST_F(sync, a_failure_travels_through_the_fence)
{
	struct rig *rig = self->rig;
	struct tt_queue *consumer = rig_queue(rig, 0);

	for (uint64_t point = 0; point < 2; point++) {
		uint32_t syncobj = new_syncobj(rig);
		int fence;

		tt_batch_set_timeout(rig->batch, 100);
		submit_producer(rig, syncobj, point);
		if (!point)
			ASSERT_EQ(0, drmSyncobjExportSyncFile(tt_device_fd(rig->dev), syncobj,
							      &fence));
		submit_consumer(rig, consumer, syncobj, point);

		EXPECT_ERROR(-ECANCELED, "fence", rig_wait(consumer, 0));
		EXPECT_EQ(-ETIMEDOUT, rig_wait(rig->queue, 0));
		EXPECT_EQ(0, rig_entry(rig, 1).start);
		if (!point)
			EXPECT_EQ(-ETIMEDOUT, test_fence_status(fence));
	}
	EXPECT_TRUE(rig_computes(rig, tt_tiles(0, 0, 2, 2)));
}

TEST_F(sync, a_held_job_can_be_cancelled)
{
	struct rig *rig = self->rig;
	struct tt_queue *consumer = rig_queue(rig, 0);
	uint32_t syncobj = new_syncobj(rig);

	submit_producer(rig, syncobj, 0);
	submit_consumer(rig, consumer, syncobj, 0);
	ASSERT_OK(tt_cancel(consumer));
	EXPECT_EQ(-ECANCELED, rig_wait(consumer, 0));

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	ASSERT_OK(rig_wait(consumer, rig_submit(rig, consumer)));
	EXPECT_EQ(0, rig_entry(rig, 1).start);
}

TEST_F(sync, no_fence_waits_for_userspace)
{
	struct rig *rig = self->rig;
	uint32_t syncobj = new_syncobj(rig);

	ASSERT_OK(tt_batch_sync(rig->batch, syncobj, 4, 0));
	EXPECT_ERROR(-EINVAL, "no fence at point 4", tt_submit(rig->queue, rig->batch, NULL));

	tt_batch_clear(rig->batch);
	ASSERT_OK(tt_batch_wait(rig->batch, rig->side, 1));
	ASSERT_OK(tt_batch_sync(rig->batch, syncobj, 0, DRM_TT_SYNC_SIGNAL));
	EXPECT_ERROR(-EINVAL, "cannot signal", tt_submit(rig->queue, rig->batch, NULL));
}

TEST_HARNESS_MAIN
