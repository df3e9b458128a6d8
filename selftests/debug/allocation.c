// SPDX-License-Identifier: GPL-2.0
/*
 * Each allocation and user copy of each call fails once. The call must then fail cleanly or do
 * without, and kmemleak looks for what was left when the guest ends.
 */
#include <fcntl.h>
#include <xf86drm.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define FAILSLAB	"/sys/kernel/debug/failslab"
#define FAIL_PAGES	"/sys/kernel/debug/fail_page_alloc"

struct scene {
	struct rig *rig;
	uint32_t flags;
	uint32_t syncobj;
	void *memory;
};

static void allow_failures(void)
{
	admin_write(FAILSLAB "/verbose", "0");
	admin_write(FAILSLAB "/ignore-gfp-wait", "N");
	admin_write("/sys/kernel/debug/fail_usercopy/verbose", "0");
	admin_write(FAIL_PAGES "/verbose", "0");
	admin_write(FAIL_PAGES "/ignore-gfp-wait", "N");
	admin_write(FAIL_PAGES "/min-order", "1");
}

/* Returns how many of the attempts failed. The last, with no failure injected, must succeed. */
static unsigned int fail_each(int (*attempt)(struct scene *scene), struct scene *scene)
{
	int control = rig_must(open("/proc/thread-self/fail-nth", O_RDWR));
	unsigned int failures = 0;

	allow_failures();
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
		struct tt_buffer_config config = { .size = 8192, .page_size = 512, .memory =
						   memory };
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

RIG_FIXTURE(allocation);

TEST_F_TIMEOUT(allocation, fails_once_in_each_call, 1200)
{
	static int (*const attempts[])(struct scene *) = {
		open_with_a_queue, create_buffers, create_program, record, submit,
	};
	struct drm_tt_status before = rig_status(self->rig);
	struct scene scene = { .rig = rig_open(NULL, variant->flags), .flags = variant->flags };

	scene.memory = test_random_bytes(65536);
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

TEST_HARNESS_MAIN
