// SPDX-License-Identifier: GPL-2.0
/*
 * Eight processes mix operations on a few tiles and check every result, while a ninth hangs,
 * faults and is cancelled. 10,000 operations in all, or a million with TT_TEST_FULL=1.
 */
#include <signal.h>

#include "rig.h"
#include "tt_test.h"

#define WORKERS		8
#define BATCH		25
#define SIZE		(48 << 10)

struct worker {
	struct rig *rig;
	struct tt_buffer *buffers[2];
	uint8_t *shadows[2];		/* what each buffer must hold */
	uint8_t *noise;
	uint32_t logged[4 * BATCH];
};

static void add_operation(struct worker *worker, uint32_t index)
{
	uint32_t size = test_between(1, 4000), to = test_between(0, SIZE - size);
	uint32_t from = test_between(0, SIZE - size), side = test_random() & 1;
	struct rig_step step = { .entry = 4 * index, .value = test_random() };
	struct tt_batch *batch = worker->rig->batch;
	uint8_t *shadow = worker->shadows[side];

	switch (test_between(0, 4)) {
	case 0:
		rig_must(tt_batch_write(batch, worker->buffers[side], to, worker->noise + from,
					size, 0));
		memcpy(shadow + to, worker->noise + from, size);
		break;
	case 1:
		rig_must(tt_batch_copy(batch, worker->buffers[side], to, worker->buffers[!side],
				       from, size, 0));
		memcpy(shadow + to, worker->shadows[!side] + from, size);
		break;
	case 2:
		rig_must(tt_batch_fill(batch, worker->buffers[side], to, index * 0x01010101, size,
				       0));
		memset(shadow + to, (int)index, size);
		break;
	default:
		step.tiles = tt_tiles(test_between(0, 2), test_between(0, 1), test_between(1, 2),
				      test_between(1, 2));
		step.flags = test_random() & DRM_TT_OP_INDEPENDENT;
		rig_add(worker->rig, step);
		for (uint32_t i = 0; i < tt_tiles_count(step.tiles); i++)
			worker->logged[step.entry + i] = step.value;
	}
}

static bool run_batch(struct worker *worker, uint8_t *scratch)
{
	struct rig_entry *log = (void *)(scratch + 2 * SIZE);
	struct rig *rig = worker->rig;

	for (uint32_t i = 0; i < BATCH; i++)
		add_operation(worker, i);
	for (size_t side = 0; side < 2; side++)
		rig_must(tt_batch_read(rig->batch, worker->buffers[side], 0, scratch + side * SIZE,
				       SIZE, 0));
	rig_must(tt_batch_read(rig->batch, rig->log, 0, log, sizeof(*log) * 4 * BATCH, 0));
	rig_must(rig_wait(rig->queue, rig_submit(rig, rig->queue)));

	for (uint32_t i = 0; i < 4 * BATCH; i++) {
		if (log[i].value != worker->logged[i])
			return false;
	}
	return !memcmp(scratch, worker->shadows[0], SIZE) &&
	       !memcmp(scratch + SIZE, worker->shadows[1], SIZE);
}

static void work(uint32_t flags, void *operations)
{
	struct worker worker = { .rig = rig_open(NULL, flags), .noise = test_random_bytes(SIZE) };
	uint8_t *scratch = test_alloc(3 * SIZE);

	for (int side = 0; side < 2; side++) {
		worker.shadows[side] = test_alloc(SIZE);
		worker.buffers[side] = test_buffer(worker.rig->dev, (struct tt_buffer_config){
			.size = SIZE, .page_size = test_between(100, 3000),
			.memory = side ? DRM_TT_MEMORY_L1 : DRM_TT_MEMORY_DRAM,
			.tiles = side ? tt_tiles(0, 0, 3, 2) : (struct drm_tt_tiles){},
		});
	}
	rig_child_ready();

	for (uint32_t done = 0; done < *(uint32_t *)operations; done += BATCH) {
		if (!run_batch(&worker, scratch))
			_exit(2);
	}
}

static void misbehave(uint32_t flags, void *unused)
{
	struct rig *rig = rig_open(NULL, flags);

	rig_child_ready();
	for (uint32_t round = 0;; round++) {
		tt_batch_set_timeout(rig->batch, 30);
		rig_submit_step(rig, rig->queue, (struct rig_step){
			.tiles = tt_tiles(round % 3, 0, 2, 2),
			.hang_mask = round % 6 < 5 ? 1 << round % 6 : 0,
			.mischief = RIG_ASSERT,
		});
		if (round % 4 == 3)
			rig_must(tt_cancel(rig->queue));
		if (!rig_wait(rig->queue, 0))
			_exit(2);
		usleep(30000);
	}
}

RIG_FIXTURE(soak);

TEST_F_TIMEOUT(soak, every_result_is_right_beside_a_misbehaving_client, 7200)
{
	uint32_t operations = test_scale(10000, 1000000) / WORKERS / 2;
	struct drm_tt_status before = rig_status(self->rig);
	pid_t rogue = rig_spawn(misbehave, variant->flags, NULL), workers[WORKERS];

	for (int i = 0; i < WORKERS; i++) {
		/* Each child goes on from a different point of the seeded sequence. */
		test_random();
		workers[i] = rig_spawn(work, variant->flags, &operations);
	}
	for (int i = 0; i < WORKERS; i++)
		EXPECT_EQ(0, rig_reap(workers[i]));
	kill(rogue, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, rig_reap(rogue));

	EXPECT_GT(rig_status(self->rig).hangs, before.hangs);
	EXPECT_EQ(before.resets, rig_status(self->rig).resets);
	EXPECT_TRUE(rig_memory_returns(self->rig, &before));
}

TEST_HARNESS_MAIN
