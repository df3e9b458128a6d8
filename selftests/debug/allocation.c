// SPDX-License-Identifier: GPL-2.0
/*
 * Each allocation and user copy of probe and of each call fails once. That must then fail cleanly
 * or do without, and kmemleak looks for what was left when the guest ends.
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <xf86drm.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define FAILSLAB	"/sys/kernel/debug/failslab"
#define FAIL_PAGES	"/sys/kernel/debug/fail_page_alloc"

#define ALL_CALLERS	32
/* Enough for the allocators, and for one helper of Linux's between them and the driver. */
#define NEAR_CALLERS	7

struct scene {
	struct rig *rig;
	uint32_t flags;
	uint32_t syncobj;
	void *memory;
	int dma_buf;
	int bind;
	const char *address;
};

static void set_for_both(const char *option, unsigned long value)
{
	admin_write(test_format(FAILSLAB "/%s", option), test_format("%#lx", value));
	admin_write(test_format(FAIL_PAGES "/%s", option), test_format("%#lx", value));
}

/* Finds where a function of Linux begins and ends. */
static void find_function(const char *name, unsigned long *start, unsigned long *end)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	const char *wanted = test_format(" %s\n", name);
	char line[256];

	while (fgets(line, sizeof(line), symbols) && !strstr(line, wanted))
		;
	*start = strtoul(line, NULL, 16);
	if (!fgets(line, sizeof(line), symbols))
		errx(1, "Linux has no %s()", name);
	*end = strtoul(line, NULL, 16);
	fclose(symbols);
}

/* With a @depth, only those allocations fail that have the driver among so many callers. */
static void allow_failures(unsigned int depth)
{
	unsigned long start, end;

	set_for_both("verbose", 0);
	admin_write("/sys/kernel/debug/fail_usercopy/verbose", "0");
	admin_write(FAILSLAB "/ignore-gfp-wait", "N");
	admin_write(FAIL_PAGES "/ignore-gfp-wait", "N");
	/* A page fault that finds no page calls the OOM killer. */
	admin_write(FAIL_PAGES "/min-order", depth ? "0" : "1");

	/* The checks of the DMA API would turn themselves off. */
	find_function("add_dma_entry", &start, &end);
	set_for_both("reject-start", start);
	set_for_both("reject-end", end);

	start = strtoul(test_read_file("/sys/module/tt_accel/sections/.text", NULL), NULL, 16);
	end = start + strtoul(test_read_file("/sys/module/tt_accel/coresize", NULL), NULL, 10);
	set_for_both("require-start", depth ? start : 0);
	set_for_both("require-end", depth ? end : ULONG_MAX);
	set_for_both("stacktrace-depth", depth ?: ALL_CALLERS);
}

/* Returns how many of the attempts failed. The last, with no failure injected, must succeed. */
static unsigned int fail_each(int (*attempt)(struct scene *scene), struct scene *scene)
{
	int control = rig_must(open("/proc/thread-self/fail-nth", O_RDWR));
	unsigned int failures = 0;

	for (unsigned int nth = 1;; nth++) {
		char text[16], left[16] = "";
		bool spared;
		int result;

		rig_must(pwrite(control, text, sprintf(text, "%u", nth), 0));
		result = attempt(scene);

		/* If the failure is still due, it can strike these two calls instead. */
		spared = pread(control, left, sizeof(left) - 1, 0) < 0 || *left != '0';
		if (pwrite(control, "0", 1, 0) < 0)
			spared = true;

		if (scene->bind && !result)
			admin_unbind(scene->address);
		if (spared) {
			rig_must(result);
			close(control);
			return failures;
		}
		failures += result < 0;
	}
}

static int open_with_a_queue(struct scene *scene)
{
	struct tt_device *dev = NULL;
	struct tt_queue *queue;
	int ret;

	ret = tt_open(tt_device_info(scene->rig->dev)->pci_address, scene->flags, &dev) ?:
	      tt_queue_create(dev, NULL, &queue);
	tt_close(dev);
	return ret;
}

static int create_buffers(struct scene *scene)
{
	int ret = 0;

	for (int memory = 0; memory <= DRM_TT_MEMORY_HOST && !ret; memory++) {
		struct tt_buffer_config config = {
			.size = 8192, .page_size = 512, .memory = memory,
		};
		struct tt_buffer *buffer = NULL;

		if (memory == DRM_TT_MEMORY_L1)
			config.tiles = tt_tiles(0, 0, 2, 1);
		ret = tt_buffer_create(scene->rig->dev, &config, &buffer);
		tt_buffer_destroy(buffer);
	}
	return ret;
}

TT_EMBED_KERNEL(stepper, "stepper.elf");

static int create_program(struct scene *scene)
{
	struct tt_cb cb = { .num_pages = 1, .page_size = 16, .buffer = scene->rig->gates };
	struct tt_program_config config = { .brisc = stepper, .cbs = &cb, .num_cbs = 1 };
	struct tt_program *program = NULL;
	int ret = tt_program_create(scene->rig->dev, &config, &program);

	tt_program_destroy(program);
	return ret;
}

static int record(struct scene *scene)
{
	struct tt_recording *recording = NULL;
	int ret;

	for (uint32_t i = 0; i < 3; i++)
		rig_add(scene->rig, (struct rig_step){ .entry = i });
	ret = tt_batch_fill(scene->rig->batch, scene->rig->log, 0, 0, 64, 0) ?:
	      tt_recording_create(scene->rig->batch, &recording);
	tt_batch_clear(scene->rig->batch);
	tt_recording_destroy(recording);
	return ret;
}

static int submit(struct scene *scene)
{
	struct rig *rig = scene->rig;
	int ret;

	rig_add(rig, (struct rig_step){ .flags = DRM_TT_OP_PROFILE });
	ret = tt_batch_write(rig->batch, rig->log, 4096, scene->memory, 32768, 0) ?:
	      tt_batch_read(rig->batch, rig->log, 0, scene->memory + 32768, 100, 0) ?:
	      tt_batch_sync(rig->batch, scene->syncobj, 0, 0) ?:
	      tt_batch_sync(rig->batch, scene->syncobj, 0, DRM_TT_SYNC_SIGNAL) ?:
	      tt_submit_and_wait(rig->queue, rig->batch);
	tt_batch_clear(rig->batch);
	return ret;
}

static int share_a_buffer(struct scene *scene)
{
	struct tt_buffer_config config = { .size = 4096, .memory = DRM_TT_MEMORY_HOST };
	struct tt_buffer *own = NULL, *imported = NULL;
	void *map;
	int ret;

	ret = tt_buffer_import(scene->rig->dev, scene->dma_buf, &imported) ?:
	      tt_buffer_create(scene->rig->dev, &config, &own) ?: tt_buffer_map(own, &map) ?:
	      tt_buffer_export(own);
	if (ret > 0)
		close(ret);
	tt_buffer_destroy(own);
	tt_buffer_destroy(imported);
	return ret;
}

/* So many arguments go to a table in DRAM. The job waits for a counter that it has set itself. */
static int launch_with_a_table(struct scene *scene)
{
	static const uint32_t table[2 * 1024];
	struct rig *rig = scene->rig;
	struct rig_args words = {};
	struct tt_launch launch = {
		rig->step, tt_tiles(0, 0, 2, 1), .brisc = {
			.common = words.log, .num_common = sizeof(words) / sizeof(uint32_t),
			.per_tile = table, .num_per_tile = 1024,
		},
	};
	int ret;

	tt_buffer_accessor(rig->log, words.log);
	ret = tt_batch_launch(rig->batch, &launch) ?: tt_batch_signal(rig->batch, 1) ?:
	      tt_batch_wait(rig->batch, rig->queue, 1) ?:
	      tt_submit_and_wait(rig->queue, rig->batch);
	tt_batch_clear(rig->batch);
	return ret;
}

/* libtt's reports would open files, and a failure inside 9p breaks their paths for good. */
static int ask(struct scene *scene)
{
	struct drm_tt_read_records read = {
		.data = (uintptr_t)scene->memory, .size = DRM_TT_RECORD_MAX_SIZE,
		.flags = DRM_TT_READ_FLUSH,
	};
	struct drm_tt_get_report hang = { .queue = tt_queue_handle(scene->rig->side) };
	struct drm_tt_watch live = { .flags = DRM_TT_WATCH_IDLE };
	int fd = tt_device_fd(scene->rig->dev);
	struct drm_tt_status status;

	return tt_device_status(scene->rig->dev, &status) ?:
	       drmIoctl(fd, DRM_IOCTL_TT_GET_REPORT, &hang) ?:
	       drmIoctl(fd, DRM_IOCTL_TT_WATCH, &live) ?:
	       drmIoctl(fd, DRM_IOCTL_TT_READ_RECORDS, &read);
}

RIG_FIXTURE(allocation);

TEST_F_TIMEOUT(allocation, fails_once_in_each_call, 1200)
{
	static int (*const attempts[])(struct scene *) = {
		open_with_a_queue, create_buffers, create_program, record, submit, share_a_buffer,
		launch_with_a_table, ask,
	};
	struct drm_tt_status before = rig_status(self->rig);
	struct scene scene = { .rig = rig_open(NULL, variant->flags), .flags = variant->flags };

	allow_failures(0);
	scene.memory = test_random_bytes(DRM_TT_RECORD_MAX_SIZE);
	scene.dma_buf = test_udmabuf(8192, &(void *){ NULL });
	rig_submit_step(scene.rig, scene.rig->side, (struct rig_step){ .mischief = RIG_ASSERT });
	ASSERT_EQ(-EREMOTEIO, rig_wait(scene.rig->side, 0));
	ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(scene.rig->dev), DRM_SYNCOBJ_CREATE_SIGNALED,
				      &scene.syncobj));
	for (size_t i = 0; i < ARRAY_SIZE(attempts); i++) {
		unsigned int failures = fail_each(attempts[i], &scene);

		TH_LOG("call %zu failed in %u ways", i, failures);
		EXPECT_GT(failures, 0);
	}

	/* A call that destroys something can fail too, and then closing must free it. */
	tt_close(scene.rig->dev);
	EXPECT_TRUE(rig_memory_returns(self->rig, &before));
	EXPECT_EQ(before.resets, rig_status(self->rig).resets);
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 2, 2)));
}

static int probe(struct scene *scene)
{
	return write(scene->bind, scene->address, strlen(scene->address)) < 0 ? -errno : 0;
}

FIXTURE(probing) {
	const char *address;
};

FIXTURE_SETUP(probing)
{
	self->address = admin_pci_address();
	admin_unbind(self->address);
}

FIXTURE_TEARDOWN(probing)
{
	admin_bind(self->address);
	EXPECT_TRUE(rig_computes(rig_open(NULL, 0), tt_tiles(0, 0, 2, 2)));
}

/* Deeper allocations are Linux's own, and include those of 9p, which reads the firmware. */
TEST_F_TIMEOUT(probing, fails_once_in_probe, 7200)
{
	struct scene scene = { .address = self->address };
	unsigned int failures;

	scene.bind = rig_must(open(ADMIN_DRIVER "/bind", O_WRONLY));
	allow_failures(NEAR_CALLERS);
	failures = fail_each(probe, &scene);
	TH_LOG("probe failed in %u ways", failures);
	EXPECT_GT(failures, 15);
}

TEST_HARNESS_MAIN
