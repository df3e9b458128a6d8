// SPDX-License-Identifier: GPL-2.0
/* What each kind of record holds. */
#include "scenarios.h"

TT_EMBED_KERNEL(many, "many.elf");
TT_EMBED_KERNEL(without, "without.elf");

TT_FIXTURE(zones);

static bool holds(const struct entry *outer, const struct entry *inner)
{
	return outer->raw.cycles <= inner->raw.cycles &&
	       inner->raw.cycles + inner->raw.value <= outer->raw.cycles + outer->raw.value &&
	       outer->start_ns <= inner->start_ns && inner->end_ns <= outer->end_ns;
}

TEST_F(zones, nest_inside_the_kernel_on_all_five_cores)
{
	static const char *const kernels[] = { "BRISC-KERNEL", "NCRISC-KERNEL", "TRISC-KERNEL",
					       "TRISC-KERNEL", "TRISC-KERNEL" };
	struct tt_program *program = on_all_cores(self->dev, "nesting");
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(program, tt_tiles(2, 1, 1, 1), NESTED, 3)));
	got = collect(self->dev);
	EXPECT_EQ(0, got->dropped);
	for (uint32_t core = 0; core < DRM_TT_NUM_CORES; core++) {
		const struct entry *kernel = find(got, DRM_TT_RECORD_KERNEL, core, kernels[core]);
		const struct entry *outer = find(got, DRM_TT_RECORD_ZONE, core, "outer");
		const struct entry *inner = find(got, DRM_TT_RECORD_ZONE, core, "inner");

		EXPECT_EQ(3, count(got, DRM_TT_RECORD_ZONE, core, "outer"));
		EXPECT_EQ(6, count(got, DRM_TT_RECORD_ZONE, core, "inner"));
		EXPECT_EQ(kernel->raw.cycles,
			  find(got, DRM_TT_RECORD_START, core, NULL)->raw.cycles);
		EXPECT_TRUE(holds(kernel, outer));
		EXPECT_TRUE(holds(outer, inner));
		EXPECT_LT(inner->raw.value, outer->raw.value);
		EXPECT_LT(kernel->raw.value, 100000);
		EXPECT_EQ(2, inner->raw.x);
		EXPECT_EQ(1, inner->raw.y);
		EXPECT_STREQ("nesting", inner->name.program);
		EXPECT_CONTAINS(inner->name.file, "kernels/zones.c");
		EXPECT_EQ(inner->name.line + 8, outer->name.line);
	}
}

TEST_F(zones, sums_events_and_data_keep_their_values)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, KINDS, 20)));
	got = collect(self->dev);
	for (uint32_t core = 0; core < DRM_TT_NUM_CORES; core++) {
		const struct entry *sum = find(got, DRM_TT_RECORD_SUM, core, "sum");
		const struct entry *second = find(got, DRM_TT_RECORD_SUM, core, "second sum");

		EXPECT_EQ(3, count(got, DRM_TT_RECORD_SUM, core, NULL));
		EXPECT_EQ(20, sum->sum.repeats);
		EXPECT_EQ(20, second->sum.repeats);
		EXPECT_EQ(1, find(got, DRM_TT_RECORD_SUM, core, "later sum")->sum.repeats);
		EXPECT_GE(second->sum.longest, 3000);
		EXPECT_LT(second->sum.longest, 3500);
		EXPECT_GE(second->raw.value, 3000 + 19 * 100);
		EXPECT_GT(sum->raw.value, second->raw.value);
		EXPECT_LT(sum->raw.value, find(got, DRM_TT_RECORD_KERNEL, core, NULL)->raw.value);
		EXPECT_EQ(77, find(got, DRM_TT_RECORD_EVENT, core, NULL)->raw.value);
		EXPECT_EQ(0x123456789abcdef0,
			  find(got, DRM_TT_RECORD_DATA, core, "wide")->raw.value);
	}
}

TEST_F(zones, every_tile_has_kernels_and_the_launch_one_dispatch)
{
	struct drm_tt_tiles tiles = tt_all_tiles(self->dev);
	const struct entry *dispatch;
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, NULL), tiles, NESTED, 1)));
	got = collect(self->dev);
	EXPECT_EQ(0, got->dropped);
	EXPECT_EQ(5 * tt_tiles_count(tiles), count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	EXPECT_EQ(5 * tt_tiles_count(tiles) * RECORDS_PER_STEP, count_nested(got, ANY_CORE));
	ASSERT_EQ(1, count(got, DRM_TT_RECORD_DISPATCH, ANY_CORE, NULL));
	dispatch = find(got, DRM_TT_RECORD_DISPATCH, ANY_CORE, NULL);
	EXPECT_GT(dispatch->raw.value, 0);
	for_each_entry(entry, got) {
		ASSERT_EQ(dispatch->raw.launch, entry->raw.launch);
		ASSERT_GE(entry->raw.cycles, dispatch->raw.cycles);
		ASSERT_LT(entry->raw.cycles, dispatch->raw.cycles + 1000000);
	}
}

TEST_F(zones, are_switched_for_each_launch)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	const struct entries *got;

	for (uint32_t steps = 1; steps <= 8; steps *= 2) {
		struct tt_launch *launch = scenario(program, ONE_TILE, NESTED, steps);

		launch->flags = steps == 2 || steps == 8 ? DRM_TT_OP_PROFILE : 0;
		tt_batch_launch(self->batch, launch);
	}
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	got = collect(self->dev);
	EXPECT_EQ(0, got->dropped);
	EXPECT_EQ(2 * 5, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	EXPECT_EQ((2 + 8) * 5, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "outer"));
}

TEST_F(zones, can_be_compiled_out)
{
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(on_brisc(self->dev, without), ONE_TILE, NESTED, 9)));
	got = collect(self->dev);
	EXPECT_EQ(1, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	EXPECT_EQ(0, count_nested(got, ANY_CORE));
}

TEST_F(zones, many_names_stay_apart)
{
	const char *last = "";
	struct tt_program *program = on_brisc(self->dev, many);
	const struct entries *got;
	size_t names = 0;

	ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, MANY_NAMES, 0)));
	got = collect(self->dev);
	for_each_entry(entry, got) {
		if (entry->raw.type != DRM_TT_RECORD_DATA)
			continue;
		ASSERT_GT(0, strcmp(last, entry->name.text));
		last = entry->name.text;
		names++;
	}
	EXPECT_EQ(NUM_MANY_NAMES, names);
}

TEST_F(zones, outlive_their_program)
{
	for (int i = 0; i < 4; i++) {
		struct tt_program *program = on_all_cores(self->dev, test_format("gone %d", i));
		const struct entry *inner;

		ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, NESTED, 1)));
		tt_program_destroy(program);
		inner = find(collect(self->dev), DRM_TT_RECORD_ZONE, DRM_TT_CORE_TRISC2, "inner");
		EXPECT_STREQ(test_format("gone %d", i), inner->name.program);
	}
}

TEST_F(zones, go_only_to_their_owner)
{
	const struct entries *got;
	struct tt_device *other;
	struct tt_queue *queue;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	ASSERT_OK(tt_queue_create(other, NULL, &queue));
	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, "a"), ONE_TILE, NESTED, 2)));
	ASSERT_OK(tt_run(queue, scenario(on_all_cores(other, "b"), ONE_TILE, NESTED, 7)));

	got = collect(other);
	EXPECT_EQ(7 * 5, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "outer"));
	EXPECT_STREQ("b", find(got, DRM_TT_RECORD_START, ANY_CORE, NULL)->name.program);
	got = collect(self->dev);
	EXPECT_EQ(2 * 5, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "outer"));
	EXPECT_STREQ("a", find(got, DRM_TT_RECORD_START, ANY_CORE, NULL)->name.program);
	tt_close(other);
}

TEST_HARNESS_MAIN
