// SPDX-License-Identifier: GPL-2.0
/* What the driver holds for a client is charged to the client's cgroup. */
#include <err.h>
#include <sys/stat.h>

#include "admin.h"
#include "raw.h"
#include "rig.h"
#include "tt_test.h"

#define ROOT	"/sys/fs/cgroup"
#define MIB	(1 << 20)

FIXTURE(cgroup) {
	const char *path;
	struct rig *rig;
	struct raw raw;
};

FIXTURE_SETUP(cgroup)
{
	test_await_empty_card();
	self->path = test_format(ROOT "/tt-test-%d", getpid());
	admin_write(ROOT "/cgroup.subtree_control", "+memory");
	ASSERT_EQ(0, mkdir(self->path, 0755));
	admin_write(test_format("%s/cgroup.procs", self->path), "0");
	self->rig = rig_open(NULL, TT_OPEN_IOCTL);
	raw_init(&self->raw, self->rig->dev, TT_OPEN_IOCTL);
}

FIXTURE_TEARDOWN(cgroup)
{
	tt_close(self->rig->dev);
	admin_write(ROOT "/cgroup.procs", "0");
	EXPECT_EQ(0, rmdir(self->path));
}

static long charged(const char *cgroup)
{
	FILE *file = fopen(test_format("%s/memory.current", cgroup), "re");
	char text[32] = "";

	if (!file || !fgets(text, sizeof(text), file))
		errx(1, "cannot read the charge of %s", cgroup);
	fclose(file);
	return strtol(text, NULL, 10);
}

/* Each CPU charges up to 256 KiB ahead, so the steps are large and the check is loose. */
#define EXPECT_CHARGED(bytes, work) do {						\
	long before = charged(self->path);						\
											\
	work;										\
	EXPECT_LT((bytes) / 2, charged(self->path) - before);				\
} while (0)

static void create_programs(struct raw *raw, struct tt_device *dev, void *names, int count)
{
	struct drm_tt_program_create args = raw_empty_program(dev);

	args.names = (uintptr_t)names;
	args.names_size = MIB;
	while (count--)
		rig_must(raw_call(raw, DRM_IOCTL_TT_PROGRAM_CREATE, &args));
}

static void create_queues(struct rig *rig, int count)
{
	while (count--)
		rig_queue(rig, MIB);
}

static void submit_again(struct rig *rig, int count)
{
	while (count--)
		rig_must(tt_submit(rig->queue, rig->batch, NULL));
}

TEST_F(cgroup, pays_for_buffers_programs_rings_and_queued_work)
{
	struct tt_buffer_config host = { .size = 8 * MIB, .memory = DRM_TT_MEMORY_HOST };
	struct drm_tt_names *names = memset(test_alloc(MIB), 1, MIB);
	struct rig *rig = self->rig;

	*names = (struct drm_tt_names){ .version = DRM_TT_NAMES_VERSION };
	EXPECT_CHARGED(8 * MIB, test_buffer(rig->dev, host));
	EXPECT_CHARGED(8 * MIB, create_programs(&self->raw, rig->dev, names, 8));
	EXPECT_CHARGED(8 * MIB, create_queues(rig, 8));

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	for (int i = 0; i < 64; i++)
		ASSERT_OK(tt_batch_write(rig->batch, rig->log, 16384, names, 16384, 0));
	EXPECT_CHARGED(8 * MIB, submit_again(rig, 8));
}

TEST_HARNESS_MAIN
