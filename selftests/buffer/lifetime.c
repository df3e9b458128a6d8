// SPDX-License-Identifier: GPL-2.0
/* Memory starts as zeros, lasts while the card needs it, and runs out with an explanation. */
#include "copy_pages.h"

#define PAGE	1024
#define PAGES	24
#define SIZE	(PAGES * PAGE)

TT_FIXTURE(lifetime);

static struct tt_buffer_config config_in(enum drm_tt_memory memory)
{
	return (struct tt_buffer_config){
		.size = SIZE,
		.memory = memory,
		.page_size = PAGE,
		.tiles = memory == DRM_TT_MEMORY_L1 ? tt_tiles(1, 1, 2, 2) : tt_tiles(0, 0, 0, 0),
	};
}

/* Freed memory comes back in the background, so keep asking until the same place is given. */
TEST_F(lifetime, reused_memory_reads_as_zero)
{
	void *secret = test_random_bytes(SIZE), *zeros = test_alloc(SIZE);

	for (int memory = DRM_TT_MEMORY_DRAM; memory <= DRM_TT_MEMORY_HOST; memory++) {
		uint32_t used[100], count = 0;
		bool reused = false;

		while (!reused) {
			struct tt_buffer *buffer = test_buffer(self->dev, config_in(memory));

			ASSERT_LT(count, ARRAY_SIZE(used));
			used[count] = tt_buffer_info(buffer)->address;
			for (uint32_t i = 0; i < count; i++)
				reused |= used[i] == used[count];
			count++;
			ASSERT_SAME(zeros, test_contents(self->queue, buffer), SIZE);
			ASSERT_OK(tt_write(self->queue, buffer, 0, secret, SIZE));
			tt_buffer_destroy(buffer);
		}
	}
}

/* The job is held on the card while its source is destroyed and others are made in its place. */
TEST_F(lifetime, destroyed_buffer_lasts_while_a_kernel_needs_it)
{
	struct tt_queue *other;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &other));
	for (int memory = DRM_TT_MEMORY_DRAM; memory <= DRM_TT_MEMORY_HOST; memory++) {
		struct tt_buffer *src = test_buffer(self->dev, config_in(memory));
		struct tt_buffer *dst = test_buffer(self->dev, config_in(DRM_TT_MEMORY_DRAM));
		void *bytes = test_random_bytes(SIZE), *noise = test_random_bytes(SIZE);

		ASSERT_OK(tt_write(self->queue, src, 0, bytes, SIZE));
		tt_batch_clear(self->batch);
		tt_batch_wait(self->batch, other, memory + 1);
		add_copy_pages(self->dev, self->batch, dst, src, PAGE, PAGES);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));

		tt_buffer_destroy(src);
		for (int i = 0; i < 2; i++)
			ASSERT_OK(tt_write(other, test_buffer(self->dev, config_in(memory)), 0,
					   noise, SIZE));
		EXPECT_EQ(-ETIME, tt_wait(self->queue, 0, 0));

		tt_batch_clear(self->batch);
		tt_batch_signal(self->batch, memory + 1);
		ASSERT_OK(tt_submit(other, self->batch, NULL));
		ASSERT_SAME(bytes, test_contents(self->queue, dst), SIZE);
	}
}

/* Else the room for circular buffers would depend on how soon a buffer followed another. */
TEST_F(lifetime, freed_l1_leaves_no_gap)
{
	struct tt_buffer_config config = config_in(DRM_TT_MEMORY_L1);
	struct tt_buffer *buffer = test_buffer(self->dev, config);
	uint64_t first = tt_buffer_info(buffer)->address;

	for (int i = 0; i < 20; i++) {
		tt_buffer_destroy(buffer);
		buffer = test_buffer(self->dev, config);
		ASSERT_EQ(first, tt_buffer_info(buffer)->address);
	}
}

TEST_F(lifetime, running_out_says_what_is_free)
{
	const struct drm_tt_device *info = tt_device_info(self->dev);
	struct tt_buffer_config l1 = {
		.size = info->l1_size / 3 * 2 & -PAGE,
		.memory = DRM_TT_MEMORY_L1,
		.page_size = PAGE,
		.tiles = tt_tiles(0, 0, 1, 1),
	};
	struct tt_buffer_config dram = { .size = info->dram_size + 8 * PAGE, .page_size = PAGE };
	struct tt_buffer *buffer, *none;

	ASSERT_OK(tt_buffer_create(self->dev, &l1, &buffer));
	EXPECT_ERROR(-ENOSPC, test_format("%llu", (unsigned long long)l1.size),
		     tt_buffer_create(self->dev, &l1, &none));
	EXPECT_CONTAINS(tt_error(), "free");
	EXPECT_CONTAINS(tt_error(), "largest");
	EXPECT_EQ(NULL, none);

	/* What was freed can be had again at once. */
	tt_buffer_destroy(buffer);
	ASSERT_OK(tt_buffer_create(self->dev, &l1, &buffer));

	EXPECT_ERROR(-ENOSPC, "largest", tt_buffer_create(self->dev, &dram, &none));
}

TEST_F(lifetime, another_devices_buffer_is_refused)
{
	struct tt_buffer *ours = test_buffer(self->dev, config_in(DRM_TT_MEMORY_DRAM)), *theirs;
	struct tt_device *other;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	theirs = test_buffer(other, config_in(DRM_TT_MEMORY_DRAM));
	EXPECT_ERROR(-EINVAL, "another device",
		     tt_write(self->queue, theirs, 0, test_random_bytes(SIZE), SIZE));
	ASSERT_SAME(test_alloc(SIZE), test_contents(self->queue, ours), SIZE);

	theirs = test_buffer(other, config_in(DRM_TT_MEMORY_HOST));
	EXPECT_ERROR(-EINVAL, "another device",
		     tt_read(self->queue, theirs, 0, test_alloc(SIZE), SIZE));
	tt_close(other);
}

TEST_HARNESS_MAIN
