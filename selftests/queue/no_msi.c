// SPDX-License-Identifier: GPL-2.0
/* A card whose interrupts never arrive, from probe on, although Linux has enabled them. */
#include <poll.h>
#include <xf86drm.h>

#include "rig.h"
#include "tt_test.h"

RIG_FIXTURE(no_msi);

TEST_F(no_msi, every_kind_of_waiter_learns_of_the_end)
{
	struct rig *rig = self->rig;
	struct pollfd ended = { .events = POLLIN };
	int fd = tt_device_fd(rig->dev);
	uint32_t syncobj;

	/* Nothing but the wait itself enters the driver after each submit. */
	ASSERT_OK(rig_wait(rig->queue, rig_submit_step(rig, rig->queue, (struct rig_step){
		.entry = 0, .value = 5, .delay = 100000,
	})));

	ended.fd = tt_wait_fd(rig->queue, rig_submit_step(rig, rig->queue, (struct rig_step){
		.entry = 1, .value = 6, .delay = 100000,
	}));
	ASSERT_OK(ended.fd);
	ASSERT_EQ(1, poll(&ended, 1, RIG_PATIENCE_MS));

	ASSERT_EQ(0, drmSyncobjCreate(fd, 0, &syncobj));
	ASSERT_OK(tt_batch_sync(rig->batch, syncobj, 0, DRM_TT_SYNC_SIGNAL));
	rig_submit_step(rig, rig->queue, (struct rig_step){
		.entry = 2, .value = 7, .delay = 100000,
	});
	ASSERT_EQ(0, drmSyncobjWait(fd, &syncobj, 1, tt_deadline(RIG_PATIENCE_MS), 0, NULL));

	for (uint32_t entry = 0; entry < 3; entry++)
		EXPECT_EQ(5 + entry, rig_entry(rig, entry).value);
	EXPECT_EQ(0, rig_status(rig).interrupts);
}

TEST_F(no_msi, a_hang_is_ended_and_the_next_job_runs)
{
	struct rig *rig = self->rig;

	tt_batch_set_timeout(rig->batch, 100);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIMEDOUT, rig_wait(rig->queue, 0));
	EXPECT_TRUE(rig_computes(rig, tt_tiles(0, 0, 2, 2)));
}

TEST_HARNESS_MAIN
