// SPDX-License-Identifier: GPL-2.0
/* What waits for what, within a queue and between queues. */
#include <sys/param.h>

#include "rig.h"
#include "tt_test.h"

RIG_FIXTURE(order);

TEST_F(order, every_tile_ends_a_launch_before_any_starts_the_next)
{
	struct rig *rig = self->rig;
	struct drm_tt_tiles all = tt_all_tiles(rig->dev);
	uint32_t count = tt_tiles_count(all);
	uint64_t last_end = 0, first_start = UINT64_MAX;
	struct rig_entry *log;

	rig_add(rig, (struct rig_step){ .tiles = tt_tiles(2, 1, 1, 1), .delay = 5000 });
	rig_add(rig, (struct rig_step){ .tiles = all, .entry = 1, .value = 1 });
	rig_add(rig, (struct rig_step){ .tiles = all, .entry = 1 + count, .value = 2 });
	ASSERT_OK(rig_wait(rig->queue, rig_submit(rig, rig->queue)));

	log = test_contents(rig->queue, rig->log);
	for (uint32_t i = 1; i <= count; i++) {
		ASSERT_EQ(1, log[i].value);
		ASSERT_EQ(2, log[i + count].value);
		ASSERT_GT(log[i].start, log[0].end);
		last_end = MAX(last_end, log[i].end);
		first_start = MIN(first_start, log[i + count].start);
	}
	EXPECT_GT(first_start, last_end);
}

TEST_F(order, independent_launch_passes_one_that_is_held)
{
	struct rig *rig = self->rig;

	rig_add(rig, (struct rig_step){ .gate = 1, .value = 1 });
	rig_add(rig, (struct rig_step){
		.tiles = tt_tiles(1, 0, 1, 1), .entry = 1, .flags = DRM_TT_OP_INDEPENDENT,
	});
	rig_add(rig, (struct rig_step){ .tiles = tt_tiles(2, 0, 1, 1), .entry = 2, .value = 3 });
	rig_submit(rig, rig->queue);

	rig_await_start(rig, 1);
	EXPECT_EQ(0, rig_entry(rig, 0).end);
	EXPECT_EQ(0, rig_entry(rig, 2).start);
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_GT(rig_entry(rig, 2).start, rig_entry(rig, 0).end);
}

TEST_F(order, queues_run_together_on_disjoint_tiles_and_in_turn_on_shared_ones)
{
	struct rig *rig = self->rig;
	struct tt_queue *beside = rig_queue(rig, 0), *behind = rig_queue(rig, 0);

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	rig_await_start(rig, 0);
	rig_submit_step(rig, behind,
			(struct rig_step){ .tiles = tt_tiles(0, 0, 2, 1), .entry = 1 });
	rig_submit_step(rig, beside,
			(struct rig_step){ .tiles = tt_tiles(0, 1, 3, 2), .entry = 8 });

	ASSERT_OK(rig_wait(beside, 0));
	EXPECT_ERROR(-ETIME, "had not ended", tt_wait(behind, 0, 0));
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(behind, 0));
	EXPECT_GT(rig_entry(rig, 1).start, rig_entry(rig, 0).end);
}

TEST_F(order, copies_overlap_with_compute)
{
	struct rig *rig = self->rig;
	size_t size = 1 << 20;
	void *data = test_random_bytes(size);
	struct tt_buffer *buffer = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = size, .page_size = 2048,
	});

	rig_submit_step(rig, rig->queue, (struct rig_step){
		.tiles = tt_all_tiles(rig->dev), .gate = 1,
	});
	rig_await_start(rig, 0);
	ASSERT_OK(tt_write(rig->side, buffer, 0, data, size));
	ASSERT_SAME(data, test_contents(rig->side, buffer), size);

	EXPECT_EQ(-ETIME, tt_wait(rig->queue, 0, 0));
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
}

TEST_F(order, wait_on_the_card_holds_one_queue_until_another_signals)
{
	struct rig *rig = self->rig;
	struct tt_queue *producer = rig_queue(rig, 0);

	/* The counter is compared across its wrap. */
	for (uint32_t round = 0, value = 0x70000000; round < 4; round++, value += 0x70000000) {
		ASSERT_OK(tt_batch_wait(rig->batch, producer, value));
		rig_submit_step(rig, rig->queue, (struct rig_step){ .entry = 2 * round });
		ASSERT_EQ(-ETIME, tt_wait(rig->queue, 0, tt_deadline(50)));

		rig_add(rig, (struct rig_step){ .entry = 2 * round + 1, .delay = 2000 });
		ASSERT_OK(tt_batch_signal(rig->batch, value));
		rig_submit(rig, producer);
		ASSERT_OK(rig_wait(rig->queue, 0));
		ASSERT_GT(rig_entry(rig, 2 * round).start, rig_entry(rig, 2 * round + 1).end);
	}
}

/* Submit a step whose tiles are held, and return once the card has come to it. */
static void line_up(struct rig *rig, struct tt_queue *queue, struct rig_step step)
{
	uint32_t mark = RIG_ENTRIES - 1 - step.entry;

	rig_must(tt_batch_timestamp(rig->batch, rig->log, mark * sizeof(struct rig_entry)));
	rig_submit_step(rig, queue, step);
	rig_await_start(rig, mark);
}

TEST_F(order, a_flood_delays_another_queue_by_one_launch)
{
	struct rig *rig = self->rig;
	struct tt_queue *other = rig_queue(rig, 0);
	const uint32_t flood = 200;
	struct rig_entry *log;
	uint32_t before = 0;

	rig_add(rig, (struct rig_step){ .gate = 1 });
	for (uint32_t i = 1; i < flood; i++)
		rig_add(rig, (struct rig_step){ .entry = i });
	rig_submit(rig, rig->queue);
	rig_await_start(rig, 0);
	line_up(rig, other, (struct rig_step){ .entry = flood });

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(other, 0));
	ASSERT_OK(rig_wait(rig->queue, 0));
	log = test_contents(rig->queue, rig->log);
	for (uint32_t i = 0; i < flood; i++)
		before += log[i].start < log[flood].start;
	EXPECT_EQ(1, before);
}

/* Brief launches let a queue send ahead. That must cost others no more when one turns out long. */
TEST_F(order, a_queue_that_sends_ahead_is_only_one_launch_ahead)
{
	struct rig *rig = self->rig;
	struct tt_queue *other = rig_queue(rig, 0);
	const uint32_t flood = 40, held = 20;

	for (uint32_t round = 0; round < 2; round++) {
		uint32_t first = round * (flood + 1), ahead = 0;
		struct rig_entry *log;

		for (uint32_t i = 0; i < flood; i++)
			rig_add(rig, (struct rig_step){
				.entry = first + i, .gate = i == held ? 1 + round : 0,
				.flags = round ? DRM_TT_OP_INDEPENDENT : 0,
			});
		rig_submit(rig, rig->queue);
		rig_await_start(rig, first + held);
		line_up(rig, other, (struct rig_step){ .entry = first + flood });

		rig_open_gate(rig, 1 + round);
		ASSERT_OK(rig_wait(other, 0));
		log = (struct rig_entry *)test_contents(rig->queue, rig->log) + first;
		for (uint32_t i = held + 1; i < flood; i++)
			ahead += log[i].start < log[flood].start;
		EXPECT_LE(ahead, 1);
	}
}

TEST_F(order, a_launch_on_all_tiles_is_not_starved_by_small_ones)
{
	struct rig *rig = self->rig;
	struct tt_queue *floods[] = { rig_queue(rig, 0), rig_queue(rig, 0) };
	const uint32_t flood = 100;
	struct rig_entry *log;
	uint32_t ahead = 0;
	uint64_t cleared;

	for (uint32_t q = 0; q < 2; q++) {
		for (uint32_t i = 0; i < flood; i++)
			rig_add(rig, (struct rig_step){
				.tiles = tt_tiles(q, 0, 1, 1), .entry = q * flood + i,
				.gate = !i, .delay = 1000 + 700 * q,
			});
		rig_submit(rig, floods[q]);
		rig_await_start(rig, q * flood);
	}
	line_up(rig, rig->queue, (struct rig_step){
		.tiles = tt_all_tiles(rig->dev), .entry = 2 * flood,
	});

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(floods[0], 0));
	ASSERT_OK(rig_wait(floods[1], 0));
	ASSERT_OK(rig_wait(rig->queue, 0));

	/* Once what stood in its way has ended, each flood gets in one more launch at most. */
	log = test_contents(rig->queue, rig->log);
	cleared = MAX(log[0].end, log[flood].end);
	for (uint32_t i = 0; i < 2 * flood; i++)
		ahead += log[i].start > cleared && log[i].start < log[2 * flood].start;
	EXPECT_LE(ahead, 2);
	EXPECT_LT(log[2 * flood].start, log[flood - 1].start);
}

TEST_F(order, a_long_copy_delays_another_queues_by_a_piece)
{
	struct rig *rig = self->rig;
	struct tt_queue *other = rig_queue(rig, 0);
	size_t size = 64 << 20;
	struct tt_buffer *big = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = size, .page_size = 4096,
	});
	uint64_t stamps[3];

	ASSERT_OK(tt_batch_wait(rig->batch, rig->queue, 1));
	ASSERT_OK(tt_batch_fill(rig->batch, rig->log, 4096, 7, 4096, 0));
	ASSERT_OK(tt_batch_timestamp(rig->batch, rig->log, 8));
	rig_submit(rig, other);

	ASSERT_OK(tt_batch_timestamp(rig->batch, rig->log, 0));
	ASSERT_OK(tt_batch_signal(rig->batch, 1));
	ASSERT_OK(tt_batch_copy(rig->batch, big, 0, big, size / 2, size / 2, 0));
	ASSERT_OK(tt_batch_timestamp(rig->batch, rig->log, 16));
	ASSERT_OK(rig_wait(rig->queue, rig_submit(rig, rig->queue)));
	ASSERT_OK(rig_wait(other, 0));

	ASSERT_OK(tt_read(rig->queue, rig->log, 0, stamps, sizeof(stamps)));
	EXPECT_LT(stamps[1] - stamps[0], (stamps[2] - stamps[0]) / 10);
}

TEST_F_TIMEOUT(order, empty_submits_all_complete_through_the_smallest_ring, 900)
{
	struct rig *rig = self->rig;
	struct tt_queue *queue = rig_queue(rig, tt_device_limits(rig->dev)->min_ring_size);
	uint64_t count = test_scale(3000, 1000000), jobs = rig_status(rig).jobs;

	for (uint64_t i = 1; i <= count; i++)
		ASSERT_EQ(i, rig_submit(rig, queue));
	ASSERT_OK(tt_wait(queue, 0, TT_FOREVER));
	EXPECT_EQ(jobs + count, rig_status(rig).jobs);
}

/* Positions and sequence numbers start just below their wraps, so this crosses them too. */
TEST_F(order, jobs_of_any_size_stay_in_order_through_the_smallest_ring)
{
	struct rig *rig = self->rig;
	struct tt_queue *queue = rig_queue(rig, tt_device_limits(rig->dev)->min_ring_size);
	size_t size = 64 << 10;
	uint8_t *expected = test_alloc(size), *data = test_random_bytes(size);
	struct tt_buffer *buffer = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = size, .page_size = 1024,
	});
	uint32_t steps = 0;
	struct rig_entry *log;

	rig_submit_step(rig, queue, (struct rig_step){ .gate = 1, .entry = steps++ });
	for (uint32_t job = 0; job < 60; job++) {
		for (uint32_t ops = job % 20 ? test_between(0, 3) : 40; ops; ops--) {
			uint32_t length = test_between(1, 12000);
			uint32_t from = test_between(0, size - length);
			uint32_t to = test_between(0, size - length) & ~15;

			ASSERT_OK(tt_batch_write(rig->batch, buffer, to, data + from, length, 0));
			memcpy(expected + to, data + from, length);
			rig_add(rig, (struct rig_step){ .entry = steps, .value = steps });
			steps++;
		}
		rig_submit(rig, queue);
	}

	/* All that is now backed up behind the gate. */
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(queue, 0));
	ASSERT_SAME(expected, test_contents(queue, buffer), size);
	log = test_contents(queue, rig->log);
	for (uint32_t i = 1; i < steps; i++) {
		ASSERT_EQ(i, log[i].value);
		ASSERT_GT(log[i].start, log[i - 1].end);
	}
}

TEST_F(order, a_job_is_not_complete_before_its_work_is)
{
	struct rig *rig = self->rig;

	for (uint32_t i = 0; i < 40; i++)
		rig_submit_step(rig, rig->queue, (struct rig_step){
			.entry = i, .value = i + 1, .gate = i == 20, .delay = 500,
		});
	for (uint32_t i = 0; i < 40; i++) {
		if (i == 20) {
			ASSERT_EQ(-ETIME, tt_wait(rig->queue, i + 1, tt_deadline(50)));
			rig_open_gate(rig, 1);
		}
		ASSERT_OK(rig_wait(rig->queue, i + 1));
		ASSERT_EQ(i + 1, rig_entry(rig, i).value);
	}
}

TEST_HARNESS_MAIN
