// SPDX-License-Identifier: GPL-2.0
/* Many records, full buffers, long kernels and the two clocks. */
#include <json-c/json.h>

#include "scenarios.h"

TT_FIXTURE(streaming);

/* A stale or torn record would have another step's value, or be out of order. */
static void check_steps(struct __test_metadata *_metadata, const struct entries *got,
			struct drm_tt_tiles tiles)
{
	struct { uint64_t cycles; int64_t step; } last[DRM_TT_MAX_GRID][DRM_TT_NUM_CORES] = {};

	for_each_entry(entry, got) {
		uint32_t step = entry->raw.value % (1 << STEP_BITS), core = entry->raw.core;
		uint32_t tile = entry->raw.y * tiles.width + entry->raw.x;

		if (entry->raw.type == DRM_TT_RECORD_START)
			last[tile][core].step = -1;
		if (entry->raw.type == DRM_TT_RECORD_ZONE)
			ASSERT_LT(entry->raw.value, 100000);
		if (entry->raw.type != DRM_TT_RECORD_DATA)
			continue;
		ASSERT_EQ(STEP_VALUE(step, core, tile), entry->raw.value);
		ASSERT_GT((int64_t)step, last[tile][core].step);
		ASSERT_GT(entry->raw.cycles, last[tile][core].cycles);
		last[tile][core].step = step;
		last[tile][core].cycles = entry->raw.cycles;
	}
}

TEST_F(streaming, ten_thousand_records_on_each_core_all_arrive)
{
	struct drm_tt_tiles tiles = tt_tiles(0, 0, 2, 1);
	struct tt_program *program = on_all_cores(self->dev, NULL);
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(program, tiles, NESTED, 2500)));
	got = collect(self->dev);
	EXPECT_EQ(0, got->dropped);
	for (uint32_t core = 0; core < DRM_TT_NUM_CORES; core++)
		EXPECT_EQ(2 * 10000, count_nested(got, core));
	check_steps(_metadata, got, tiles);
}

/* Each launch fills more than half of the ring in DRAM, and positions pass 2^32 on the way. */
TEST_F(streaming, no_record_of_an_earlier_lap_is_taken)
{
	struct tt_program *program = on_brisc(self->dev, brisc);
	const struct entries *got;

	ASSERT_OK(tt_profile_start(self->dev));
	for (int launch = 0; launch < 3; launch++) {
		ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, NESTED, 9000)));
		got = collect(self->dev);
		EXPECT_EQ(0, got->dropped);
		EXPECT_EQ(9000 * RECORDS_PER_STEP, count_nested(got, ANY_CORE));
		check_steps(_metadata, got, ONE_TILE);
	}

	/* Where these records should be, the ring holds well-formed ones of the lap before. */
	ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, UNLANDED, 10)));
	got = collect(self->dev);
	EXPECT_EQ(0, count_nested(got, ANY_CORE));
	EXPECT_GE(got->dropped, 10 * RECORDS_PER_STEP);
}

TEST_F(streaming, kept_and_dropped_add_up_and_the_trace_opens)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	struct tt_launch *launch = scenario(program, ONE_TILE, NESTED, 2500);
	static const uint32_t busy[] = { BUSY, 400000, 0 };
	struct json_object *trace, *other;
	const struct entries *got;

	/* While BRISC neither waits in the library nor records, the TRISCs have only their L1. */
	launch->brisc.common = busy;
	ASSERT_OK(tt_run(self->queue, launch));
	got = collect(self->dev);

	EXPECT_GT(got->dropped, 0);
	EXPECT_EQ(4 * 10000, count_nested(got, ANY_CORE) + got->dropped);
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_START, ANY_CORE, NULL));
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	check_steps(_metadata, got, ONE_TILE);

	trace = json_tokener_parse(profile_text(got->profile, TT_PROFILE_TRACE_JSON));
	ASSERT_NE(NULL, trace);
	other = json_object_object_get(trace, "otherData");
	EXPECT_EQ(got->dropped, json_object_get_uint64(json_object_object_get(other, "dropped")));
	json_object_put(trace);
}

TEST_F(streaming, an_absent_reader_blocks_nothing_and_memory_is_bounded)
{
	struct drm_tt_tiles tiles = tt_tiles(0, 0, 6, 2);
	const size_t kernels = 5 * (size_t)tt_tiles_count(tiles);
	const struct entries *got;
	struct tt_device *other;
	struct tt_queue *queue;

	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, NULL), tiles, NESTED,
					       2000)));

	/* Another client's records come after these, so the driver must get through them all. */
	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	ASSERT_OK(tt_queue_create(other, NULL, &queue));
	ASSERT_OK(tt_run(queue, scenario(on_all_cores(other, NULL), tiles, NESTED, 1)));
	EXPECT_EQ(kernels * RECORDS_PER_STEP, count_nested(collect(other), ANY_CORE));
	tt_close(other);

	got = collect(self->dev);
	EXPECT_LT(got->count * sizeof(struct drm_tt_record), DRM_TT_RECORDS_BUFFER_SIZE);
	EXPECT_GT(got->dropped, 0);
	EXPECT_EQ(kernels * 2000 * RECORDS_PER_STEP, count_nested(got, ANY_CORE) + got->dropped);
	EXPECT_EQ(kernels, count(got, DRM_TT_RECORD_START, ANY_CORE, NULL));
	EXPECT_EQ(kernels, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
}

static void await_early_zones(struct __test_metadata *_metadata, struct tt_device *dev)
{
	int64_t deadline = tt_deadline(RIG_PATIENCE_MS);

	for (size_t early = 0; early < 5 * 5;) {
		const struct entries *got = collect(dev);

		early += count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "early");
		ASSERT_EQ(0, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
		ASSERT_LT(tt_deadline(0), deadline);
	}
}

TEST_F(streaming, records_arrive_while_the_kernel_runs)
{
	struct tt_buffer *gate = start_gated(self->dev, self->queue, self->batch,
					     on_all_cores(self->dev, NULL));
	const struct entries *got;

	await_early_zones(_metadata, self->dev);
	EXPECT_EQ(-ETIME, tt_wait(self->queue, 0, 0));
	open_gate(self->dev, gate);
	ASSERT_OK(tt_wait(self->queue, 0, TT_FOREVER));

	got = collect(self->dev);
	EXPECT_EQ(0, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "early"));
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "held"));
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_WAIT, ANY_CORE, "wait: a semaphore"));
}

TEST_F(streaming, a_hung_kernel_leaves_its_records_and_the_tile_profiles_again)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	const struct entries *got = NULL;

	for_each_time_limit(ms) {
		tt_batch_clear(self->batch);
		tt_batch_set_timeout(self->batch, ms);
		start_gated(self->dev, self->queue, self->batch, program);
		ASSERT_EQ(-ETIMEDOUT, tt_wait(self->queue, 0, TT_FOREVER));
		ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, NESTED, 100)));
		got = collect(self->dev);
		if (count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "early") == 25)
			break;
	}
	EXPECT_EQ(0, got->dropped);
	EXPECT_EQ(5 * 5, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "early"));
	EXPECT_EQ(5 * 100, count(got, DRM_TT_RECORD_ZONE, ANY_CORE, "outer"));
	EXPECT_EQ(10, count(got, DRM_TT_RECORD_START, ANY_CORE, NULL));
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	EXPECT_CONTAINS(profile_text(got->profile, TT_PROFILE_TABLE), "(1 more did not end)");
}

TEST_F(streaming, a_thousand_tiny_launches_are_all_there)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	struct drm_tt_tiles tiles = tt_tiles(0, 0, 1, 2);
	struct tt_recording *recording;
	const struct entries *got;
	uint32_t launch = 0;

	for (int i = 0; i < 100; i++)
		tt_batch_launch(self->batch, scenario(program, tiles, NESTED, i % 2));
	ASSERT_OK(tt_recording_create(self->batch, &recording));
	tt_batch_clear(self->batch);
	for (int i = 0; i < 10; i++)
		tt_batch_replay(self->batch, recording);
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));

	got = collect(self->dev);
	EXPECT_EQ(0, got->dropped);
	EXPECT_EQ(1000, count(got, DRM_TT_RECORD_DISPATCH, ANY_CORE, NULL));
	EXPECT_EQ(1000 * 10, count(got, DRM_TT_RECORD_KERNEL, ANY_CORE, NULL));
	EXPECT_EQ(500 * 10 * RECORDS_PER_STEP, count_nested(got, ANY_CORE));
	check_steps(_metadata, got, tiles);
	for_each_entry(entry, got) {
		if (entry->raw.type != DRM_TT_RECORD_DISPATCH)
			continue;
		ASSERT_TRUE(!launch || entry->raw.launch == launch + 1);
		launch = entry->raw.launch;
	}
}

/* The pause lets the card slow its clock. */
TEST_F(streaming, every_job_lies_between_its_submit_and_its_wait)
{
	struct tt_program *program = on_brisc(self->dev, brisc);
	int64_t times[20][2];
	size_t job = 0;

	ASSERT_OK(tt_profile_start(self->dev));
	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		usleep(i == 10 ? 1200000 : test_between(0, 10000));
		times[i][0] = tt_deadline(0);
		ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, NESTED,
						       test_between(0, 200))));
		times[i][1] = tt_deadline(0);
	}
	const struct entries *got = collect(self->dev);

	EXPECT_EQ(ARRAY_SIZE(times), count(got, TT_RECORD_HOST_SUBMIT, ANY_CORE, NULL));
	EXPECT_EQ(ARRAY_SIZE(times), count(got, TT_RECORD_HOST_WAIT, ANY_CORE, NULL));
	for_each_entry(entry, got) {
		ASSERT_LE(entry->start_ns, entry->end_ns);
		if (entry->raw.type >= DRM_TT_RECORD_USER)
			continue;
		ASSERT_LT(job, ARRAY_SIZE(times));
		ASSERT_GE(entry->start_ns, times[job][0]);
		ASSERT_LE(entry->end_ns, times[job][1]);
		job += entry->raw.type == DRM_TT_RECORD_KERNEL;
	}
	EXPECT_EQ(ARRAY_SIZE(times), job);
}

TEST_F(streaming, a_zone_can_outlast_32_bits_of_cycles)
{
	struct tt_buffer *gate = start_gated(self->dev, self->queue, self->batch,
					     on_all_cores(self->dev, NULL));
	struct drm_tt_clock began, now, ended;
	const struct entry *held;

	await_early_zones(_metadata, self->dev);
	ASSERT_OK(tt_device_clock(self->dev, &began));
	do {
		usleep(50000);
		ASSERT_OK(tt_device_clock(self->dev, &now));
	} while (now.cycles - began.cycles <= UINT32_MAX);
	open_gate(self->dev, gate);
	ASSERT_OK(tt_wait(self->queue, 0, TT_FOREVER));
	ASSERT_OK(tt_device_clock(self->dev, &ended));

	held = find(collect(self->dev), DRM_TT_RECORD_ZONE, DRM_TT_CORE_TRISC1, "held");
	EXPECT_LT(held->raw.cycles, began.cycles);
	EXPECT_GT(held->raw.cycles + held->raw.value, now.cycles);
	EXPECT_LE(held->raw.cycles + held->raw.value, ended.cycles);
	EXPECT_LE(held->start_ns, (int64_t)began.after_ns);
	EXPECT_GT(held->end_ns - held->start_ns,
		  (int64_t)(now.before_ns - began.after_ns) / 10 * 9);
	EXPECT_LE(held->end_ns, (int64_t)ended.after_ns);
}

TEST_HARNESS_MAIN
