// SPDX-License-Identifier: GPL-2.0
/* Stack marks, PAUSE() and injected delays. */
#include "obey.h"

#define DELAY 50000

TT_EMBED_KERNEL(kernel, "obey.elf");

TT_FIXTURE(aids);

static int create(struct tt_device *dev, uint32_t flags, struct tt_program **program)
{
	struct tt_program_config config = { .brisc = kernel, .flags = flags };

	return tt_program_create(dev, &config, program);
}

TEST_F(aids, stack_mark_follows_the_depth)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, 64);
	static const uint32_t depths[] = { 5, 1 };
	unsigned long used[2];
	struct tt_program *program;

	ASSERT_OK(create(self->dev, TT_PROGRAM_CHECK, &program));
	for (int i = 0; i < 2; i++) {
		char *marks;

		ASSERT_CLEAN(obey(self->queue, program, order_for(RECURSE, near, near, depths[i])));
		marks = test_live_report(self->dev, DRM_TT_WATCH_IDLE, TT_REPORT_STACKS);
		ASSERT_NE(NULL, strstr(marks, "has used "));
		used[i] = strtoul(strstr(marks, "has used ") + 9, NULL, 10);
	}
	/* A frame has 256 bytes of array, and a few registers. */
	EXPECT_GE(used[0] - used[1], 4 * 256);
	EXPECT_LE(used[0] - used[1], 4 * (256 + 32));
}

TEST_F(aids, pause_waits_for_the_host)
{
	struct tt_buffer *near = l1_buffer(self->dev, HOME, 64), *far = dram_page(self->dev, 64);
	struct order order = order_for(PAUSE_THEN_WRITE, far, near, 64);
	void *data = scramble(self->queue, near);
	struct tt_launch launch = launch_for(NULL, &order);
	struct tt_queue *reader;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &reader));
	ASSERT_OK(create(self->dev, TT_PROGRAM_CHECK, &launch.program));
	tt_batch_launch(self->batch, &launch);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	while (!strstr(test_live_report(self->dev, 0, TT_REPORT_TEXT), "in PAUSE() is paused")) {
		ASSERT_EQ(-ETIME, tt_wait(self->queue, 0, tt_deadline(10)))
			TH_LOG("it did not pause");
	}
	ASSERT_SAME(test_alloc(64), test_contents(reader, far), 64);

	test_live_report(self->dev, DRM_TT_WATCH_RESUME, TT_REPORT_TEXT);
	ASSERT_CLEAN(tt_wait(self->queue, 0, TT_FOREVER));
	ASSERT_SAME(data, test_contents(reader, far), 64);

	/* Without checks it does nothing. */
	ASSERT_OK(create(self->dev, 0, &launch.program));
	ASSERT_CLEAN(tt_run(self->queue, &launch));
}

/* No transfer takes nearly as long as the delay by itself. */
TEST_F(aids, delays_hit_what_they_name)
{
	static const struct {
		const char *setting;
		uint32_t deeds;
	} cases[] = {
		{ "read=%d", 1 << READ },
		{ "write=%d,x=1,y=1,brisc", 1 << WRITE },
		{ "atomic=%d", 1 << ADD },
		{ "read=%d,x=2", 0 },
		{ "read=%d,ncrisc", 0 },
	};
	static const enum deed deeds[] = { READ, WRITE, ADD };
	struct tt_buffer *near = l1_buffer(self->dev, HOME, 64), *clock = dram_page(self->dev, 64);
	struct tt_buffer *far = l1_buffer(self->dev, NEXT_DOOR, 64);
	struct tt_program *program;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const uint64_t *times;

		setenv("TT_CHECK_DELAY", test_format(cases[i].setting, DELAY), 1);
		ASSERT_OK(create(self->dev, TT_PROGRAM_CHECK, &program));
		tt_batch_clear(self->batch);
		tt_batch_timestamp(self->batch, clock, 0);
		for (size_t n = 0; n < ARRAY_SIZE(deeds); n++) {
			struct order order = order_for(deeds[n], far, near, 64);
			struct tt_launch launch = launch_for(program, &order);

			order.warm_up = order.local;
			tt_batch_launch(self->batch, &launch);
			tt_batch_timestamp(self->batch, clock, 16 * (n + 1));
		}
		ASSERT_CLEAN(tt_submit_and_wait(self->queue, self->batch));
		times = test_contents(self->queue, clock);
		for (size_t n = 0; n < ARRAY_SIZE(deeds); n++) {
			EXPECT_EQ(cases[i].deeds >> deeds[n] & 1,
				  times[2 * n + 2] - times[2 * n] >= 2 * DELAY)
				TH_LOG("%s, deed %d", cases[i].setting, deeds[n]);
		}
	}
}

TEST_F(aids, bad_delays_are_refused)
{
	static const char *const settings[] = { "reads=5", "read", "read=", "read=-1", "write=5x",
						"x=16", "brisc=1" };
	struct tt_program *program;

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		setenv("TT_CHECK_DELAY", settings[i], 1);
		EXPECT_ERROR(-EINVAL, test_format("TT_CHECK_DELAY has \"%s\"", settings[i]),
			     create(self->dev, TT_PROGRAM_CHECK, &program));
	}
}

TEST_HARNESS_MAIN
