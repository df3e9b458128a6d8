// SPDX-License-Identifier: GPL-2.0
/* A checked kernel may write the buffers that exist, whenever they were made, and no others. */
#include "obey.h"

#define SIZE	1024
#define OUTSIDE	"the destination is outside the launch's own buffers"

TT_EMBED_KERNEL(kernel, "obey.elf");

TT_FIXTURE(buffers);

static struct tt_program *checked(struct tt_device *dev)
{
	return test_program(dev, (struct tt_program_config){ .brisc = kernel });
}

/* There are more of them than a page of the list holds. */
TEST_F(buffers, made_before_and_after_the_program)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE), *buffers[300];
	void *data = scramble(self->queue, near);
	struct tt_program *program = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++) {
		if (i == 20)
			program = checked(self->dev);
		buffers[i] = dram_page(self->dev, SIZE);
	}
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i += 23) {
		ASSERT_CLEAN(obey(self->queue, program, order_for(WRITE, buffers[i], near, SIZE)));
		ASSERT_SAME(data, test_contents(self->queue, buffers[i]), SIZE);
	}
}

/* The list is a tree of address ranges, whose borders many of these cross. */
TEST_F(buffers, both_ends_of_many_sizes)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE), *buffers[200] = {};
	struct tt_program *program = checked(self->dev);

	for (size_t i = 0; i < 2 * ARRAY_SIZE(buffers); i++) {
		size_t at = i < ARRAY_SIZE(buffers) ? i : test_random() % ARRAY_SIZE(buffers);

		tt_buffer_destroy(buffers[at]);
		buffers[at] = dram_page(self->dev, 64 * test_between(1, 1 << test_between(0, 9)));
	}
	for (size_t i = 0; i < 2 * ARRAY_SIZE(buffers); i++) {
		struct order order = order_for(WRITE, buffers[i / 2], near, 64);
		struct tt_launch launch = launch_for(program, &order);

		order.offset = i % 2 ? tt_buffer_info(buffers[i / 2])->size - 64 : 0;
		tt_batch_launch(self->batch, &launch);
	}
	ASSERT_CLEAN(tt_submit_and_wait(self->queue, self->batch));
}

TEST_F(buffers, destroyed_one_lasts_until_earlier_work_ends)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE);
	struct tt_buffer *far = dram_page(self->dev, SIZE);
	struct order order = order_for(WRITE, far, near, SIZE);
	struct tt_launch launch = launch_for(checked(self->dev), &order);
	uint32_t addr = address(far);
	struct tt_queue *gate;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &gate));
	tt_batch_wait(self->batch, gate, 1);
	tt_batch_launch(self->batch, &launch);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	tt_buffer_destroy(far);

	tt_batch_clear(self->batch);
	tt_batch_signal(self->batch, 1);
	ASSERT_OK(tt_submit_and_wait(gate, self->batch));
	ASSERT_CLEAN(tt_wait(self->queue, 0, TT_FOREVER));
	EXPECT_FAULT(tt_run(self->queue, &launch), "to %#x in DRAM bank 0: " OUTSIDE, addr);
}

TEST_F(buffers, recording_sees_changes)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE), *later;
	struct order order = order_for(WRITE, dram_page(self->dev, SIZE), near, SIZE);
	struct tt_launch launch = launch_for(checked(self->dev), &order);
	void *data = scramble(self->queue, near);
	struct tt_recording *recording;

	tt_batch_launch(self->batch, &launch);
	ASSERT_OK(tt_recording_create(self->batch, &recording));

	later = dram_page(self->dev, SIZE);
	tt_buffer_accessor(later, order.accessor);
	tt_batch_clear(self->batch);
	tt_batch_set_args(self->batch, recording, 0, &launch);
	tt_batch_replay(self->batch, recording);
	ASSERT_CLEAN(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_SAME(data, test_contents(self->queue, later), SIZE);

	tt_buffer_destroy(later);
	EXPECT_FAULT(tt_submit_and_wait(self->queue, self->batch), OUTSIDE);
}

TEST_F(buffers, another_file_is_outside)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE);
	struct tt_program *program = checked(self->dev);
	struct tt_device *other;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	EXPECT_FAULT(obey(self->queue, program,
			  order_for(WRITE, dram_page(other, SIZE), near, SIZE)), OUTSIDE);
	tt_close(other);
}

static struct tt_buffer_config random_config(enum drm_tt_memory memory, bool sharded)
{
	struct tt_buffer_config config = { .memory = memory, .page_size = 64 * test_between(1, 8) };
	uint32_t pages = test_between(10, 60);

	config.size = (uint64_t)pages * config.page_size;
	if (memory == DRM_TT_MEMORY_L1) {
		config.tiles = tt_tiles(test_between(2, 4), test_between(0, 3), test_between(1, 3),
					test_between(1, 3));
	} else if (memory == DRM_TT_MEMORY_DRAM) {
		config.first_bank = test_between(0, 2);
		config.num_banks = test_between(1, 4);
	}
	if (sharded) {
		config.row_pages = test_between(3, 9);
		config.shard_rows = test_between(1, 4);
		config.shard_columns = test_between(1, 3);
	}
	return config;
}

TEST_F(buffers, every_page_of_every_layout_and_no_more)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, 32 << 10);
	struct tt_program *program = checked(self->dev);
	void *data = scramble(self->queue, near);

	for (int i = 0; i < 10; i++) {
		enum drm_tt_memory memory = i % 5 / 2;
		struct tt_buffer_config config = random_config(memory, i % 5 % 2);
		struct tt_buffer *far = test_buffer(self->dev, config);
		struct order order = order_for(WRITE_PAGE, far, near, config.size);
		uint32_t pages = config.size / config.page_size;

		/* Its last page is one too many, and not even the first is written. */
		order.page = 1;
		EXPECT_FAULT(obey(self->queue, program, order), "used page %u of the", pages);
		ASSERT_SAME(test_alloc(config.size), test_contents(self->queue, far), config.size);

		order.page = 0;
		ASSERT_CLEAN(obey(self->queue, program, order));
		ASSERT_SAME(data, test_contents(self->queue, far), config.size);
	}
}

TEST_F(buffers, host_buffer_has_an_end)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE);
	struct tt_buffer *far = test_buffer(self->dev, (struct tt_buffer_config){
		.memory = DRM_TT_MEMORY_HOST, .size = 4096 });
	struct tt_program *program = checked(self->dev);
	struct order order = order_for(WRITE, far, near, SIZE);

	order.offset = 4096 - SIZE + 64;
	EXPECT_FAULT(obey(self->queue, program, order),
		     "in host memory: the destination passes the end of its buffer by 64 bytes");
	order.deed = READ;
	EXPECT_FAULT(obey(self->queue, program, order),
		     "the source passes the end of its buffer by 64 bytes");
	order.offset -= 64;
	ASSERT_CLEAN(obey(self->queue, program, order));
}

TEST_F(buffers, imported_one_is_inside)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE), *far;
	struct tt_program *program = checked(self->dev);
	void *data = scramble(self->queue, near), *mapped;
	struct tt_device *other;
	int fd;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	far = test_buffer(other, (struct tt_buffer_config){
		.memory = DRM_TT_MEMORY_HOST, .size = SIZE });
	ASSERT_OK(tt_buffer_map(far, &mapped));
	ASSERT_OK(fd = tt_buffer_export(far));
	ASSERT_OK(tt_buffer_import(self->dev, fd, &far));

	ASSERT_CLEAN(obey(self->queue, program, order_for(WRITE, far, near, SIZE)));
	ASSERT_SAME(data, mapped, SIZE);
	close(fd);
	tt_close(other);
}

TEST_HARNESS_MAIN
