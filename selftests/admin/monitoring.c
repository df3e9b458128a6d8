// SPDX-License-Identifier: GPL-2.0
/* What an administrator can watch: tracepoints, counters, sensors and debugfs. */
#include <fcntl.h>
#include <glob.h>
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

static bool interrupted_after_doorbell(struct rig *rig)
{
	char *rest = strstr(test_run("cat", TRACING "/trace").out, event(rig, "tt_doorbell"));

	return rest && strstr(rest, event(rig, "tt_interrupt"));
}

TEST_F(monitoring, tracepoints_follow_a_job_from_submit_to_completion)
{
	struct rig *rig = self->rig;
	bool has_msi = tt_device_info(rig->dev)->flags & DRM_TT_DEVICE_MSI;
	char *trace;

	admin_write(TRACING "/events/tt_accel/enable", "1");
	rig_add(rig, (struct rig_step){ .delay = 100000 });
	ASSERT_OK(tt_submit_and_wait(rig->queue, rig->batch));
	/* The job can be seen to end just before its interrupt arrives. */
	ASSERT_EVENTUALLY(!has_msi || interrupted_after_doorbell(rig));
	admin_write(TRACING "/events/tt_accel/enable", "0");
	trace = test_run("cat", TRACING "/trace").out;
	close(open(TRACING "/trace", O_WRONLY | O_TRUNC));

	trace = strstr(trace, event(rig, "tt_submit"));
	ASSERT_NE(NULL, trace);
	trace = strstr(trace, event(rig, "tt_doorbell"));
	ASSERT_NE(NULL, trace);
	EXPECT_EQ(has_msi, !!strstr(trace, event(rig, "tt_interrupt")));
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

TEST_F(monitoring, sensors_are_in_hwmons_units)
{
	static const struct {
		const char *name;
		long low, high;
	} sensors[] = {
		{ "temp1_input", 5000, 125000 },
		{ "in0_input", 500, 1200 },
		{ "power1_input", 1000000, 600000000 },
		{ "fan1_input", 0, 20000 },	/* some boards have no fan */
	};

	for (size_t i = 0; i < ARRAY_SIZE(sensors); i++) {
		glob_t found;
		long value;

		ASSERT_EQ(0, glob(test_format("/sys/bus/pci/devices/%s/hwmon/*/%s",
					      tt_device_info(self->rig->dev)->pci_address,
					      sensors[i].name), 0, NULL, &found));
		value = strtol(test_run("cat", found.gl_pathv[0]).out, NULL, 10);
		EXPECT_LE(sensors[i].low, value);
		EXPECT_GE(sensors[i].high, value);
		globfree(&found);
	}
}

TEST_F(monitoring, the_clock_drops_when_idle_and_rises_for_a_job)
{
	struct rig *rig = self->rig;
	uint32_t full = tt_device_info(rig->dev)->max_clock_mhz;

	ASSERT_EVENTUALLY(rig_status(rig).clock_mhz < full);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_EVENTUALLY(rig_status(rig).clock_mhz >= full);
	rig_open_gate(rig, 1);
	EXPECT_EQ(0, rig_wait(rig->queue, 0));
}

TEST_HARNESS_MAIN
