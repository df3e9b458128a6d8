// SPDX-License-Identifier: GPL-2.0
/* A fence signals in bounded time, whatever time limit its job has. */
#include <xf86drm.h>

#include "rig.h"
#include "tt_test.h"

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 900

TEST(a_job_with_a_fence_fails_at_the_limit_and_one_without_runs_on)
{
	struct rig *rig = rig_open(NULL, 0);
	struct tt_queue *unfenced = rig_queue(rig, 0);
	uint32_t limit = tt_device_limits(rig->dev)->fence_timeout_ms, syncobj;
	int64_t earliest = tt_deadline(limit);
	int sync_file;

	tt_batch_set_timeout(rig->batch, 2 * limit);
	rig_submit_step(rig, unfenced, (struct rig_step){
		.tiles = tt_tiles(1, 0, 1, 1), .entry = 1, .gate = 1,
	});
	ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(rig->dev), 0, &syncobj));
	ASSERT_OK(tt_batch_sync(rig->batch, syncobj, 0, DRM_TT_SYNC_SIGNAL));
	tt_batch_set_timeout(rig->batch, 2 * limit);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_EQ(0, drmSyncobjExportSyncFile(tt_device_fd(rig->dev), syncobj, &sync_file));

	EXPECT_ERROR(-ECANCELED, "too late",
		     tt_wait(rig->queue, 0, tt_deadline(limit + RIG_PATIENCE_MS)));
	EXPECT_GE(tt_deadline(0), earliest);
	EXPECT_EQ(-ECANCELED, test_fence_status(sync_file));

	rig_open_gate(rig, 1);
	EXPECT_EQ(0, rig_wait(unfenced, 0));
	EXPECT_TRUE(rig_computes(rig, tt_tiles(0, 0, 2, 1)));
	tt_close(rig->dev);
}

TEST_HARNESS_MAIN
