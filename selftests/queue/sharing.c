// SPDX-License-Identifier: GPL-2.0
/* Several clients of one user on one card. */
#include <signal.h>

#include "rig.h"
#include "tt_test.h"

#define WORKERS	8

RIG_FIXTURE(sharing);

static void work_and_check(uint32_t flags, void *index)
{
	uint32_t mine = *(uint32_t *)index;
	struct rig *rig = rig_open(NULL, flags);

	rig_child_ready();
	for (uint32_t round = 1; round <= 10; round++) {
		struct drm_tt_tiles tiles = tt_tiles((mine + round) % 3, mine % 2, 2, 2);
		uint32_t value = mine << 16 | round;

		rig_submit_step(rig, rig->queue,
				(struct rig_step){ .tiles = tiles, .value = value });
		if (!rig_computes(rig, tiles) || rig_entry(rig, 3).value != value)
			_exit(1);
	}
}

TEST_F(sharing, processes_on_overlapping_tiles_each_get_their_own_results)
{
	pid_t children[WORKERS];

	for (uint32_t i = 0; i < WORKERS; i++)
		children[i] = rig_spawn(work_and_check, variant->flags, &i);
	for (uint32_t i = 0; i < WORKERS; i++)
		EXPECT_EQ(0, rig_reap(children[i]));
}

static void queue_behind_the_parent(uint32_t flags, void *unused)
{
	struct rig *rig = rig_open(NULL, flags);

	rig_submit_step(rig, rig->queue, (struct rig_step){});
	rig_child_ready();
	tt_wait(rig->queue, 0, TT_FOREVER);
}

TEST_F(sharing, interrupting_a_queued_process_leaves_the_running_job_alone)
{
	struct rig *rig = self->rig;
	struct drm_tt_status before = rig_status(rig);
	pid_t child;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .value = 4 });
	rig_await_start(rig, 0);
	child = rig_spawn(queue_behind_the_parent, variant->flags, NULL);
	kill(child, SIGINT);
	EXPECT_EQ(128 + SIGINT, rig_reap(child));
	EXPECT_TRUE(rig_memory_returns(rig, &before));

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_EQ(4, rig_entry(rig, 0).value);
}

TEST_F(sharing, l1_buffers_survive_another_clients_programs)
{
	struct rig *rig = self->rig, *other = rig_open(NULL, variant->flags);
	struct drm_tt_tiles tiles = tt_tiles(0, 0, 2, 1);
	struct tt_buffer_config all_that_is_left = {
		.memory = DRM_TT_MEMORY_L1, .tiles = tiles,
		.page_size = rig_status(rig).l1_free - 4096,
	};
	struct tt_buffer *buffer;
	void *data;

	all_that_is_left.size = 2ULL * all_that_is_left.page_size;
	buffer = test_buffer(rig->dev, all_that_is_left);
	data = test_random_bytes(all_that_is_left.size);
	ASSERT_OK(tt_write(rig->queue, buffer, 0, data, all_that_is_left.size));

	EXPECT_TRUE(rig_computes(other, tiles));
	rig_submit_step(other, other->queue, (struct rig_step){ .tiles = tiles, .hang_mask = 16 });
	EXPECT_EQ(-ETIME, tt_wait(other->queue, 0, tt_deadline(50)));
	tt_close(other->dev);
	EXPECT_TRUE(rig_computes(rig, tiles));

	ASSERT_SAME(data, test_contents(rig->queue, buffer), all_that_is_left.size);
}

TEST_F(sharing, the_card_serves_64_queues_and_says_when_they_are_gone)
{
	struct rig *rigs[] = { self->rig, rig_open(NULL, variant->flags) };
	const struct drm_tt_limits *limits = tt_device_limits(self->rig->dev);
	struct tt_queue *queues[2][30], *extra;
	struct tt_device *third;

	ASSERT_EQ(64, limits->card_queues);
	for (uint32_t r = 0; r < 2; r++) {
		for (uint32_t q = 0; q < 30; q++) {
			queues[r][q] = rig_queue(rigs[r], limits->min_ring_size);
			rig_submit_step(rigs[r], queues[r][q], (struct rig_step){
				.tiles = tt_tiles(q % 5, r, 1, 1), .entry = q, .value = q + 1,
				.gate = 1,
			});
		}
	}
	ASSERT_OK(tt_open(NULL, variant->flags, &third));
	EXPECT_ERROR(-ENOSPC, "all 64 queues", tt_queue_create(third, NULL, &extra));

	for (uint32_t r = 0; r < 2; r++) {
		rig_open_gate(rigs[r], 1);
		for (uint32_t q = 0; q < 30; q++) {
			ASSERT_OK(rig_wait(queues[r][q], 0));
			ASSERT_EQ(q + 1, rig_entry(rigs[r], q).value);
		}
	}

	tt_queue_destroy(queues[1][0]);
	ASSERT_OK(tt_queue_create(third, NULL, &extra));
	tt_queue_destroy(extra);
	queues[1][0] = rig_queue(rigs[1], 0);
	tt_queue_destroy(queues[0][0]);
	EXPECT_ERROR(-ENOSPC, "limit of 32 queues", tt_queue_create(rigs[1]->dev, NULL, &extra));
}

TEST_F(sharing, a_claim_keeps_others_out_but_lets_them_ask)
{
	struct rig *rig = self->rig;
	struct drm_tt_status status;
	struct tt_device *other;
	struct tt_queue *queue;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	ASSERT_OK(tt_claim(rig->dev, 0));
	EXPECT_ERROR(-EBUSY, "claimed", tt_queue_create(other, NULL, &queue));
	EXPECT_ERROR(-EBUSY, "claimed", tt_claim(other, 0));
	ASSERT_OK(tt_device_status(other, &status));
	EXPECT_TRUE(status.flags & DRM_TT_STATUS_CLAIMED);
	EXPECT_TRUE(rig_computes(rig, tt_tiles(0, 0, 1, 1)));

	ASSERT_OK(tt_claim(rig->dev, DRM_TT_CLAIM_RELEASE));
	ASSERT_OK(tt_queue_create(other, NULL, &queue));
	EXPECT_ERROR(-EBUSY, "other clients", tt_claim(rig->dev, 0));
	tt_close(other);
	ASSERT_OK(tt_claim(rig->dev, 0));
}

TEST_F(sharing, fdinfo_tells_a_busy_client_from_an_idle_one)
{
	struct rig *busy = self->rig, *idle = rig_open(NULL, variant->flags);
	uint32_t size = tt_device_info(busy->dev)->dram_banks << 16;

	test_buffer(busy->dev, (struct tt_buffer_config){ .size = size, .page_size = 4096 });
	rig_submit_step(busy, busy->queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIME, tt_wait(busy->queue, 0, tt_deadline(100)));
	rig_open_gate(busy, 1);
	ASSERT_OK(rig_wait(busy->queue, 0));

	EXPECT_GE(rig_usage(busy, "drm-engine-tensix:"), 100000000);
	EXPECT_EQ(0, rig_usage(idle, "drm-engine-tensix:"));
	EXPECT_EQ(size, rig_usage(busy, "drm-total-dram:") - rig_usage(idle, "drm-total-dram:"));
	/* A rig has 256 KiB, rounded up to the same amount in every bank. */
	EXPECT_EQ(256 >> 4, rig_usage(idle, "drm-total-dram:") >> 14);
}

TEST_HARNESS_MAIN
