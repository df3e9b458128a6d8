// SPDX-License-Identifier: GPL-2.0
/* Reports for the administrator: devcoredump and debugfs, and who may watch. */
#include "../watcher/watched.h"
#include "admin.h"

TT_FIXTURE(watcher);

static char *dump_path(struct tt_device *dev)
{
	return test_format("/sys/bus/pci/devices/%s/devcoredump/data",
			   tt_device_info(dev)->pci_address);
}

static void dismiss_dump(const char *path)
{
	if (!access(path, F_OK))
		admin_write(path, "1");
	while (!access(path, F_OK))
		usleep(1000);
}

TEST_F(watcher, devcoredump_has_the_owners_report)
{
	char *path = dump_path(self->dev), *ttctl = test_built("bin/ttctl");

	dismiss_dump(path);
	EXPECT_CONTAINS(test_run(ttctl, "report").err, "has no dump");

	ASSERT_EQ(-EREMOTEIO, run(self->dev, self->queue,
				  (struct job){ .which = RESERVE_TOO_MANY }));
	EXPECT_CONTAINS(test_run(ttctl, "report", path).out, at("too many", "in cb_reserve_back"));
	EXPECT_STREQ(report_of(self->queue, TT_REPORT_TEXT), test_run(ttctl, "report").out);
	EXPECT_STREQ(report_of(self->queue, TT_REPORT_JSON),
		     test_run(ttctl, "report", "--json").out);
	dismiss_dump(path);
}

TEST_F(watcher, debugfs_shows_a_running_job_and_leaves_it_running)
{
	char *path = test_format("/sys/kernel/debug/accel/%s/watcher",
				 tt_device_info(self->dev)->pci_address);
	char *text;

	submit(self->dev, self->queue, (struct job){
		.which = MIXED_WAITS, 0, tt_tiles(2, 3, 1, 1), .name = "a\302\2332J",
	});
	await_live(self->dev, "held 1");
	await_live(self->dev, "value 4");

	text = test_run("cat", path).out;
	EXPECT_CONTAINS(text, ": a\\xc2\\x9b2J\n");
	EXPECT_CONTAINS(text, "\n 2,3 ");
	EXPECT_CONTAINS(text, "SEMA     semaphore 1: wanted 9, value 4\n");
	EXPECT_CONTAINS(text, "pages in circular buffer 2: wanted 2, held 1, capacity 2\n");
	EXPECT_EQ(-ETIME, tt_wait(self->queue, 0, 0));
}

static void is_refused_a_look(uint32_t flags, void *unused)
{
	struct tt_report *report;
	struct tt_device *dev;

	admin_become(1001);
	rig_child_ready();
	rig_must(tt_open(NULL, flags, &dev));
	if (tt_report_watch(dev, DRM_TT_WATCH_RESUME, &report) != -EPERM)
		errx(1, "another user could watch, or was refused wrongly: %s", tt_error());
}

TEST_F(watcher, another_user_may_not_watch)
{
	EXPECT_EQ(0, rig_reap(rig_spawn(is_refused_a_look, variant->flags, NULL)));
}

TEST_F(watcher, dead_dispatch_leaves_no_evidence)
{
	tt_batch_set_timeout(self->batch, 100);
	admin_inject("hang-noc");
	EXPECT_EQ(-ETIMEDOUT, tt_submit_and_wait(self->queue, self->batch));
	admin_inject("none");
	EXPECT_CONTAINS(report_of(self->queue, TT_REPORT_TEXT), "There is no evidence");
	dismiss_dump(dump_path(self->dev));
	ASSERT_OK(tt_reset(self->dev, DRM_TT_RESET_CHIP));
}

TEST_HARNESS_MAIN
