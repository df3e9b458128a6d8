// SPDX-License-Identifier: GPL-2.0
/* Reset, suspend, unbind and removal, with work, mappings and waiters outstanding. */
#include <fcntl.h>
#include <signal.h>
#include <xf86drm.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

RIG_FIXTURE(lifecycle);

/* Exits with the errno that its wait ends in, if its fence and mapping behave. */
static void wait_on_a_held_job(uint32_t flags, void *tile)
{
	struct rig *rig = rig_open(NULL, flags);
	struct tt_buffer *host = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = 8192, .memory = DRM_TT_MEMORY_HOST,
	});
	uint32_t syncobj, *words;
	int sync_file, error;

	rig_must(tt_buffer_map(host, (void **)&words));
	words[1500] = 42;
	rig_must(drmSyncobjCreate(tt_device_fd(rig->dev), 0, &syncobj));
	rig_must(tt_batch_sync(rig->batch, syncobj, 0, DRM_TT_SYNC_SIGNAL));
	rig_add(rig, (struct rig_step){ .tiles = tt_tiles(*(int *)tile, 1, 1, 1), .gate = 1 });
	rig_must(tt_batch_read(rig->batch, rig->log, 0, test_alloc(65536), 65536, 0));
	rig_submit(rig, rig->queue);
	rig_must(drmSyncobjExportSyncFile(tt_device_fd(rig->dev), syncobj, &sync_file));
	rig_await_start(rig, 0);

	rig_child_ready();
	error = tt_wait(rig->queue, 0, TT_FOREVER);
	_exit(test_fence_status(sync_file) == error && words[1500] == 42 ? -error : 255);
}

static pid_t spawn_waiter(uint32_t flags)
{
	static int tile;
	pid_t child = rig_spawn(wait_on_a_held_job, flags, &tile);

	/* Its wait is the next thing that it sleeps in. */
	while (!strstr(test_run("cat", test_format("/proc/%d/stat", child)).out, ") S "))
		usleep(RIG_POLL_US);
	tile++;
	return child;
}

static bool fresh_client_computes(uint32_t flags)
{
	struct rig *rig = rig_open(NULL, flags);
	bool right = rig_computes(rig, tt_tiles(0, 0, 3, 2));

	tt_close(rig->dev);
	return right;
}

TEST_F(lifecycle, restart_of_dispatch_loses_jobs_but_no_memory)
{
	struct rig *rig = self->rig;

	for (int split = 1; split >= 0; split--) {
		pid_t waiter = spawn_waiter(variant->flags);

		admin_write(ADMIN_OPTIONS "/split_dispatch", split ? "1" : "0");
		rig_submit_step(rig, rig->queue, (struct rig_step){ .value = 5 + split });
		ASSERT_OK(rig_wait(rig->queue, 0));
		ASSERT_OK(tt_reset(rig->dev, DRM_TT_RESET_DISPATCH));

		EXPECT_EQ(EIO, rig_reap(waiter));
		EXPECT_EQ(5 + split, rig_entry(rig, 0).value);
		EXPECT_TRUE(rig_computes(rig, tt_all_tiles(rig->dev)));
	}
}

TEST_F(lifecycle, reset_of_all_tiles_loses_only_l1)
{
	struct tt_buffer_config config = { .size = 4096, .page_size = 4096 };
	void *data = test_random_bytes(config.size);
	struct tt_buffer *buffer;
	struct tt_device *dev;
	struct tt_queue *queue;

	ASSERT_OK(tt_open(NULL, variant->flags, &dev));
	ASSERT_OK(tt_queue_create(dev, NULL, &queue));
	buffer = test_buffer(dev, config);
	ASSERT_OK(tt_write(queue, buffer, 0, data, config.size));

	ASSERT_OK(tt_reset(dev, DRM_TT_RESET_TENSIX));
	if (tt_device_info(dev)->flags & DRM_TT_DEVICE_TILE_RESET)
		ASSERT_SAME(data, test_contents(queue, buffer), config.size);
	else
		EXPECT_ERROR(-ESTALE, "open the card again",
			     tt_read(queue, buffer, 0, data, config.size));
	EXPECT_ERROR(-ESTALE, "open the card again",
		     tt_submit(self->rig->queue, self->rig->batch, NULL));
	tt_close(dev);
	EXPECT_TRUE(fresh_client_computes(variant->flags));
}

static void expect_memory_lost(struct __test_metadata *_metadata, struct rig *rig, uint32_t flags)
{
	struct tt_buffer_config config = { .size = 64, .page_size = 64 };
	struct tt_buffer *buffer;

	EXPECT_TRUE(rig_status(rig).flags & DRM_TT_STATUS_STALE);
	EXPECT_ERROR(-ESTALE, "open the card again", tt_submit(rig->queue, rig->batch, NULL));
	EXPECT_ERROR(-ESTALE, "open the card again", tt_buffer_create(rig->dev, &config, &buffer));
	EXPECT_TRUE(fresh_client_computes(flags));
}

TEST_F(lifecycle, ttctl_reset_wakes_waiters_and_reopening_works)
{
	pid_t waiter = spawn_waiter(variant->flags);

	EXPECT_EQ(0, test_run(test_built("bin/ttctl"), "reset", "--level", "chip").status);
	EXPECT_EQ(EIO, rig_reap(waiter));
	expect_memory_lost(_metadata, self->rig, variant->flags);
}

TEST_F(lifecycle, suspend_wakes_waiters_and_reopening_works)
{
	pid_t waiter = spawn_waiter(variant->flags);

	admin_write("/sys/module/suspend/parameters/pm_test_delay", "0");
	admin_write("/sys/power/pm_test", "devices");
	admin_write("/sys/power/state", "freeze");
	admin_write("/sys/power/pm_test", "none");
	EXPECT_EQ(EIO, rig_reap(waiter));
	expect_memory_lost(_metadata, self->rig, variant->flags);
}

static void lose_the_card(struct __test_metadata *_metadata, struct rig *rig, uint32_t flags,
			  bool remove)
{
	pid_t waiters[] = { spawn_waiter(TT_OPEN_IO_URING), spawn_waiter(TT_OPEN_IOCTL) };
	const char *address = admin_pci_address();
	int debugfs = open(test_format("/sys/kernel/debug/accel/%s/queue", address), O_RDONLY);
	struct drm_tt_status status;
	char text[64];

	ASSERT_LE(0, debugfs);
	if (remove)
		admin_write(test_format("/sys/bus/pci/devices/%s/remove", address), "1");
	else
		admin_unbind(address);

	EXPECT_EQ(ENODEV, rig_reap(waiters[0]));
	EXPECT_EQ(ENODEV, rig_reap(waiters[1]));
	EXPECT_EQ(-ENODEV, tt_submit(rig->queue, rig->batch, NULL));
	EXPECT_EQ(-ENODEV, tt_device_status(rig->dev, &status));
	EXPECT_EQ(-1, read(debugfs, text, sizeof(text)));

	if (remove) {
		admin_write("/sys/bus/pci/rescan", "1");
		admin_await_card(address);
	} else {
		admin_bind(address);
	}
	EXPECT_TRUE(fresh_client_computes(flags));
}

TEST_F(lifecycle, unbind_gives_everyone_enodev)
{
	lose_the_card(_metadata, self->rig, variant->flags, false);
}

TEST_F(lifecycle, removal_gives_everyone_enodev)
{
	lose_the_card(_metadata, self->rig, variant->flags, true);
}

/* Whatever fails, it tries again: no call may hang, or harm Linux. */
static void load_the_card(uint32_t flags, void *unused)
{
	struct tt_buffer_config config = { .size = 128 << 10, .page_size = 2048 };
	void *data = test_alloc(config.size);

	rig_child_ready();
	for (;; usleep(1000)) {
		struct tt_buffer *buffer;
		struct tt_device *dev;
		struct tt_queue *queue;

		if (tt_open(NULL, flags, &dev))
			continue;
		config.memory = config.memory ? DRM_TT_MEMORY_DRAM : DRM_TT_MEMORY_HOST;
		if (!tt_queue_create(dev, NULL, &queue) &&
		    !tt_buffer_create(dev, &config, &buffer) &&
		    !tt_write(queue, buffer, 0, data, config.size))
			tt_read(queue, buffer, 0, data, config.size);
		tt_close(dev);
	}
}

/* TT_TEST_FULL=1 makes it 100 over the two variants. */
TEST_F_TIMEOUT(lifecycle, rebinding_under_load, 900)
{
	pid_t load[] = {
		rig_spawn(load_the_card, variant->flags, NULL),
		rig_spawn(load_the_card, variant->flags, NULL),
	};
	const char *address = admin_pci_address();

	for (uint32_t i = test_scale(3, 50); i; i--) {
		usleep(test_between(0, 100000));
		admin_unbind(address);
		admin_bind(address);
		ASSERT_TRUE(fresh_client_computes(variant->flags));
	}
	for (size_t i = 0; i < ARRAY_SIZE(load); i++) {
		kill(load[i], SIGKILL);
		EXPECT_EQ(128 + SIGKILL, rig_reap(load[i]));
	}
}

TEST_F(lifecycle, without_msi_a_timer_notices)
{
	const char *address = admin_pci_address();
	struct rig *rig;

	admin_unbind(address);
	admin_write(ADMIN_OPTIONS "/msi", "0");
	admin_bind(address);
	admin_write(ADMIN_OPTIONS "/msi", "1");

	rig = rig_open(NULL, variant->flags);
	EXPECT_FALSE(tt_device_info(rig->dev)->flags & DRM_TT_DEVICE_MSI);
	EXPECT_TRUE(rig_computes(rig, tt_all_tiles(rig->dev)));
	EXPECT_EQ(0, rig_status(rig).interrupts);
	tt_close(rig->dev);

	admin_unbind(address);
	admin_bind(address);
}

TEST_HARNESS_MAIN
