// SPDX-License-Identifier: GPL-2.0
/* A card that misbehaves ends in recovery or a clear error, with every waiter woken. */
#include <linux/netlink.h>
#include <sys/socket.h>
#include <xf86drm.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define PATIENCE ADMIN_OPTIONS "/boot_timeout_ms"

RIG_FIXTURE(faulty_card);

TEST_F(faulty_card, lost_and_repeated_interrupts_change_nothing)
{
	static const char * const faults[] = { "lose-irq", "repeat-irq" };
	uint64_t resets = rig_status(self->rig).resets;

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		admin_inject(faults[i]);
		EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 2, 2)));
		EXPECT_TRUE(rig_computes(rig_open(NULL, variant->flags), tt_tiles(0, 0, 2, 2)));
		admin_inject("none");
	}
	EXPECT_EQ(resets, rig_status(self->rig).resets);
}

TEST_F(faulty_card, a_silent_management_core_stops_no_job)
{
	admin_inject("silent-arc");
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 2, 2)));
	admin_inject("none");
}

/* Whatever became of the card, an administrator's reset brings it back once the fault has ended. */
static void fail_a_job(struct __test_metadata *_metadata, const char *fault)
{
	const char *patience = test_read_file(PATIENCE, NULL);
	struct rig *rig = rig_open(NULL, 0);
	uint32_t syncobj;
	int sync_file, error;

	ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(rig->dev), 0, &syncobj));
	ASSERT_OK(tt_batch_sync(rig->batch, syncobj, 0, DRM_TT_SYNC_SIGNAL));

	/* The driver is impatient only while the card is broken, since the host may be busy. */
	admin_inject(fault);
	admin_write(PATIENCE, "1000");
	tt_batch_set_timeout(rig->batch, 500);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_EQ(0, drmSyncobjExportSyncFile(tt_device_fd(rig->dev), syncobj, &sync_file));
	error = tt_wait(rig->queue, 0, tt_deadline(120000));
	admin_write(PATIENCE, patience);
	admin_inject("none");
	EXPECT_TRUE(error == -ETIMEDOUT || error == -EIO)
		TH_LOG("%s: %s", fault, tt_error());
	EXPECT_EQ(error, test_fence_status(sync_file));

	if (rig_status(rig).flags & DRM_TT_STATUS_WEDGED) {
		EXPECT_GT(0, tt_submit(rig->queue, rig->batch, NULL));
		ASSERT_OK(tt_reset(rig->dev, DRM_TT_RESET_CHIP));
	}
	tt_close(rig->dev);
	EXPECT_TRUE(rig_computes(rig_open(NULL, 0), tt_tiles(0, 0, 2, 2)));
}

FIXTURE(breakdown) {
};

FIXTURE_VARIANT(breakdown) {
	const char *fault;
};

FIXTURE_VARIANT_ADD(breakdown, hung_noc) { "hang-noc" };
FIXTURE_VARIANT_ADD(breakdown, stalled_dma) { "stall-dma" };
FIXTURE_VARIANT_ADD(breakdown, garbage) { "garbage" };
FIXTURE_VARIANT_ADD(breakdown, all_ones) { "all-ones" };
FIXTURE_VARIANT_ADD(breakdown, disappearance) { "disappear" };

FIXTURE_SETUP(breakdown)
{
}

FIXTURE_TEARDOWN(breakdown)
{
	admin_inject("none");
}

TEST_F(breakdown, fails_the_job_and_its_fence)
{
	fail_a_job(_metadata, variant->fault);
}

TEST(a_lost_card_is_a_uevent_and_a_problem_with_a_remedy)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int events = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);
	static const char wedged[] = "WEDGED=bus-reset";
	struct tt_device *dev;
	char event[1024];
	ssize_t size;

	ASSERT_EQ(0, bind(events, (struct sockaddr *)&address, sizeof(address)));
	ASSERT_OK(tt_open(NULL, 0, &dev));
	admin_inject("disappear");
	EXPECT_GT(0, tt_reset(dev, DRM_TT_RESET_CHIP));
	admin_inject("none");
	do {
		size = recv(events, event, sizeof(event), 0);
		ASSERT_LT(0, size);
	} while (!memmem(event, size, wedged, sizeof(wedged)));
	EXPECT_CONTAINS(event, "/accel/accel");

	EXPECT_CONTAINS(test_run(test_built("bin/ttctl"), "info").out, "run \"ttctl reset\"");
	ASSERT_OK(tt_reset(dev, DRM_TT_RESET_CHIP));
	tt_close(dev);
}

TEST_HARNESS_MAIN
