// SPDX-License-Identifier: GPL-2.0
/* What an administrator can watch: tracepoints, counters and debugfs. */
#include <fcntl.h>
#include <poll.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define TRACING	"/sys/kernel/tracing"

RIG_FIXTURE(monitoring);

static char *contents(const char *folder, struct rig *rig, const char *name)
{
	const char *address = tt_device_info(rig->dev)->pci_address;

	return test_run("cat", test_format("%s/%s/%s", folder, address, name)).out;
}

static char *event(struct rig *rig, const char *name)
{
	const char *address = tt_device_info(rig->dev)->pci_address;

	return test_format("%s: card=%u", name, admin_card_number(address));
}

TEST_F(monitoring, tracepoints_follow_a_job_from_submit_to_completion)
{
	struct rig *rig = self->rig;
	char *trace;

	admin_write(TRACING "/events/tt_accel/enable", "1");
	rig_add(rig, (struct rig_step){ .delay = 100000 });
	ASSERT_OK(tt_submit_and_wait(rig->queue, rig->batch));
	/* The job can be seen to end just before its interrupt arrives. */
	usleep(200000);
	admin_write(TRACING "/events/tt_accel/enable", "0");
	trace = test_run("cat", TRACING "/trace").out;
	close(open(TRACING "/trace", O_WRONLY | O_TRUNC));

	trace = strstr(trace, event(rig, "tt_submit"));
	ASSERT_NE(NULL, trace);
	trace = strstr(trace, event(rig, "tt_doorbell"));
	ASSERT_NE(NULL, trace);
	EXPECT_CONTAINS(trace, event(rig, "tt_interrupt"));
	trace = strstr(trace, event(rig, "tt_complete"));
	ASSERT_NE(NULL, trace);
	EXPECT_CONTAINS(trace, "seq=1 error=0");
}

TEST_F(monitoring, a_hang_is_a_pollable_event_with_a_count_and_an_owner)
{
	struct rig *rig = self->rig;
	const char *address = tt_device_info(rig->dev)->pci_address;
	struct pollfd hangs = {
		.fd = open(test_format("/sys/bus/pci/devices/%s/hangs", address), O_RDONLY),
		.events = POLLPRI,
	};
	char before[32] = "";

	ASSERT_LT(0, read(hangs.fd, before, sizeof(before) - 1));
	tt_batch_set_timeout(rig->batch, 100);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_EQ(1, poll(&hangs, 1, RIG_PATIENCE_MS));
	ASSERT_EQ(-ETIMEDOUT, rig_wait(rig->queue, 0));

	EXPECT_EQ(strtoul(before, NULL, 10) + 1,
		  strtoul(contents("/sys/bus/pci/devices", rig, "hangs"), NULL, 10));
	EXPECT_EQ(getpid(), rig_status(rig).last_error_pid);
}

TEST_F(monitoring, debugfs_lists_queues_and_clients)
{
	struct rig *rig = self->rig;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	EXPECT_CONTAINS(contents("/sys/kernel/debug/accel", rig, "queue"),
			test_format(" %d running", getpid()));
	EXPECT_CONTAINS(contents("/sys/kernel/debug/accel", rig, "clients"),
			test_format(" %d      0 open", getpid()));
}

TEST_HARNESS_MAIN
