// SPDX-License-Identifier: GPL-2.0
/* The limit that an administrator sets. */
#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define TIMEOUT	ADMIN_OPTIONS "/timeout_ms"

FIXTURE(limits) {
	const char *usual;
};

FIXTURE_SETUP(limits)
{
	self->usual = test_read_file(TIMEOUT, NULL);
	admin_write(TIMEOUT, "100");
}

FIXTURE_TEARDOWN(limits)
{
	admin_write(TIMEOUT, self->usual);
}

TEST_F(limits, the_default_time_limit_ends_a_job_that_names_none)
{
	struct rig *rig = rig_open(NULL, 0);
	int64_t earliest = tt_deadline(100);

	EXPECT_EQ(100, tt_device_limits(rig->dev)->default_timeout_ms);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	EXPECT_ERROR(-ETIMEDOUT, "limit of 100 ms", rig_wait(rig->queue, 0));
	EXPECT_GE(tt_deadline(0), earliest);

	tt_batch_set_timeout(rig->batch, RIG_PATIENCE_MS);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIME, tt_wait(rig->queue, 0, tt_deadline(200)));
	tt_close(rig->dev);
}

TEST_HARNESS_MAIN
