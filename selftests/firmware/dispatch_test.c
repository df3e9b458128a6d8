// SPDX-License-Identifier: GPL-2.0
/* Launches, copies and resets, with the prefetcher and the dispatcher together and apart. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <kselftest_harness.h>

#include <worker/map.h>

#include "rig.h"

/* The rig limits the card's time, so this need only outlast a loaded machine. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 600

#define NUM_QUEUES	6
#define TILE(x, y)	((struct tt_rect){ x, y, 1, 1 })
/* As in worker/order.h, which only a tile can compile. */
#define ORDER_FORETOLD	2

/* What the probes' logs must hold if each tile ran its launches in the order of their queueing. */
static struct probe_log expected[TT_MAX_GRID][TT_MAX_GRID][TT_NUM_CORES];

static void expect(const struct rig_launch *launch)
{
	const struct tt_rect tiles = launch->tiles;

	for (u32 tile = 0; tile < tiles.width * tiles.height; tile++) {
		for (u32 core = 0; core < TT_NUM_CORES; core++) {
			struct probe_log *log = &expected[tiles.y + tile / tiles.width]
							 [tiles.x + tile % tiles.width][core];
			u32 first = (core < TT_TRISC0 ? core : TT_TRISC0) * launch->num_args;

			if (!(launch->program->core_mask >> core & 1))
				continue;
			log->runs++;
			log->hash = probe_mix(log->hash, launch->value);
			for (u32 i = 0; i < launch->num_args; i++)
				log->hash = probe_mix(log->hash,
						      rig_arg(launch->value, tile, first + i));
			if (launch->num_semaphores)
				log->semaphore = launch->value;
		}
	}
}

static void launch(struct rig_queue *queue, struct rig_launch launch)
{
	rig_launch(queue, &launch);
	expect(&launch);
}

/* With @ordered false, only the counts are compared. Returns how many logs are wrong. */
static u32 wrong_logs(bool ordered)
{
	u32 wrong = 0;

	for (u32 i = 0; i < RIG_WIDTH * RIG_HEIGHT * TT_NUM_CORES; i++) {
		u32 core = i % TT_NUM_CORES, x = i / TT_NUM_CORES % RIG_WIDTH;
		u32 y = i / TT_NUM_CORES / RIG_WIDTH;
		struct probe_log log = rig_log(x, y, core), *want = &expected[y][x][core];

		wrong += log.runs != want->runs ||
			 (ordered && (log.hash != want->hash || log.semaphore != want->semaphore));
	}
	return wrong;
}

static u32 below(u32 limit)
{
	return random() % limit;
}

static struct tt_rect random_rect(struct tt_rect within)
{
	u32 x = below(within.width), y = below(within.height);

	return (struct tt_rect){ within.x + x, within.y + y, 1 + below(within.width - x),
				 1 + below(within.height - y) };
}

static u32 queue_state(const struct rig_queue *queue)
{
	return rig_read(rig.params->service[0],
			rig.header.control + offsetof(struct tt_fw_control, state[queue->id]));
}

FIXTURE(card) {
	struct rig_queue queues[NUM_QUEUES];
	struct tt_cmd_launch programs[8];
};

FIXTURE_VARIANT(card) {
	const char *chip;
	u32 flags;
};

FIXTURE_VARIANT_ADD(card, together) {
	.chip = "blackhole",
};

FIXTURE_VARIANT_ADD(card, split) {
	.chip = "blackhole",
	.flags = TT_BOOT_SPLIT,
};

FIXTURE_VARIANT_ADD(card, wormhole) {
	.chip = "wormhole",
};

FIXTURE_SETUP(card)
{
	srandom(atoi(getenv("TT_SEED") ?: "1") + variant->flags);
	ASSERT_TRUE(rig_boot(variant->chip, variant->flags));
	for (u32 i = 0; i < NUM_QUEUES; i++)
		ASSERT_TRUE(rig_reset(&self->queues[i], TT_MAX_QUEUES - 1 - 11 * i));
	/* Their images overlap, and they use different cores. */
	for (u32 i = 0; i < 8; i++) {
		self->programs[i] = rig_program(i / 2 * 24576 + i % 2 * 1024, 64 << i, i);
		self->programs[i].core_mask = i < 2 ? RIG_ALL_CORES : 1 + below(RIG_ALL_CORES);
	}
}

FIXTURE_TEARDOWN(card)
{
}

static struct rig_launch random_launch(const struct tt_cmd_launch *program, struct tt_rect tiles)
{
	struct rig_launch launch = {
		.flags = below(3) ? 0 : TT_CMD_INDEPENDENT,
		.tiles = tiles,
		.program = program,
		.action = below(8) ? PROBE_LOG : PROBE_SPIN,
		.actors = below(RIG_ALL_CORES),
		.value = below(1500),
		.num_semaphores = below(4) ? 0 : below(TT_MAX_SEMAPHORES + 1),
		.num_args = below(TT_MAX_INLINE_TABLE / 12 / (tiles.width * tiles.height) + 1),
	};

	if (below(2))
		launch.num_args = 0;
	if (!below(16)) {
		launch.num_args = 1 + below(below(4) ? 8 : TT_MAX_ARGS);
		launch.table_addr = rig_table(launch.value, tiles.width * tiles.height,
					      launch.num_args);
	}
	return launch;
}

/* Runs of launches, groups, recordings and ends, all within @area. */
static void random_work(struct rig_queue *queue, const struct tt_cmd_launch *programs,
			struct tt_rect area, u32 runs)
{
	while (runs--) {
		const struct tt_cmd_launch *program = &programs[below(8)];
		struct tt_rect tiles = below(4) ? random_rect(area) : area;
		u32 kind = below(4), count = kind ? 1 + below(20) : tiles.height, size = 0;
		u8 *recording = calloc(count, TT_CMD_MAX_SIZE);

		for (u32 i = 0; i < count; i++) {
			struct tt_rect row = { tiles.x, tiles.y + i, tiles.width, 1 };
			struct rig_launch next = random_launch(program, kind ? tiles : row);

			if (!kind && i + 1 < count)
				next.flags |= TT_CMD_GROUP;
			if (kind == 1)
				size += rig_encode(recording + size, &next);
			else
				rig_launch(queue, &next);
			expect(&next);
			if (kind == 2 && below(2))
				rig_end(queue);
			if (kind != 1 && !below(16))
				rig_put(queue, &(struct tt_cmd){ TT_CMD_PROGRESS, 0, 0 }, 4);
			if (!below(4))
				program = &programs[below(8)];
		}
		if (size) {
			struct tt_cmd_replay replay = {
				{ TT_CMD_REPLAY, 0, 0 }, 0, rig_upload(recording, size), size
			};

			rig_put(queue, &replay, sizeof(replay));
		}
		free(recording);
		if (!below(8))
			rig_ring(queue);
	}
	rig_end(queue);
	rig_ring(queue);
}

TEST_F(card, one_queue_keeps_order_and_arguments)
{
	random_work(self->queues, self->programs, RIG_GRID, 60);
	ASSERT_TRUE(RIG_AWAIT(rig_has_ended(self->queues)));
	EXPECT_EQ(0, wrong_logs(true));
	EXPECT_EQ(self->queues[0].tail, rig.status->queues[self->queues[0].id].head);
}

/* Their tiles pull most of these commands, while more come in behind them. */
TEST_F(card, lone_launches_keep_their_arguments)
{
	for (u32 round = 0; round < 150; round++) {
		struct rig_launch lone = random_launch(&self->programs[below(8)],
						       random_rect(RIG_GRID));

		if (!lone.table_addr)
			lone.num_args = below(12) / (lone.tiles.width * lone.tiles.height);
		launch(self->queues, lone);
		rig_end(self->queues);
		rig_ring(self->queues);
		rig_run(below(3000));
		if (!below(30))
			random_work(self->queues, self->programs, RIG_GRID, 3);
		if (below(4))
			ASSERT_TRUE(RIG_AWAIT(rig_has_ended(self->queues)));
	}
	ASSERT_TRUE(RIG_AWAIT(rig_has_ended(self->queues)));
	EXPECT_EQ(0, wrong_logs(true));
}

TEST_F(card, queues_share_tiles)
{
	for (u32 round = 0; round < 4; round++)
		for (u32 i = 0; i < NUM_QUEUES; i++)
			random_work(&self->queues[i], self->programs, RIG_GRID, 4);
	for (u32 i = 0; i < NUM_QUEUES; i++)
		ASSERT_TRUE(RIG_AWAIT(rig_has_ended(&self->queues[i])));
	EXPECT_EQ(0, wrong_logs(false));
}

/* Looks at words all over the image, but for the kernels' code, on two corners of @tiles. */
static u32 wrong_image_words(const struct tt_cmd_launch *program, struct tt_rect tiles)
{
	u32 header = (sizeof(struct tt_program_image) + 63) & -64, wrong = 0;
	u32 kernel_size = (program->image_size - header) / TT_NUM_CORES;

	for (u32 at = header; at < program->image_size; at += 4 + 4 * below(256)) {
		u32 x = tiles.x + below(2) * (tiles.width - 1), y = tiles.y + tiles.height - 1;
		u32 node = rig.params->noc_x[x] | rig.params->noc_y[y] << 6;

		if ((at - header) % kernel_size >= 2048)
			wrong += rig_read(node, program->image_l1 + at) !=
				 rig_arg(program->program_id, 0, at / 4);
	}
	return wrong;
}

/* The feeder's linked multicasts share their NIUs with the orders for one row. */
TEST_F(card, images_of_any_size_land_amid_another_queues_orders)
{
	struct tt_rect column = { RIG_WIDTH - 1, 0, 1, RIG_HEIGHT };

	for (u32 round = 0; round < 12; round++) {
		struct tt_cmd_launch program = rig_program(0, 2048 + round * 3200 + below(3200), 0);
		struct tt_rect tiles = random_rect((struct tt_rect){ 0, 0, column.x, RIG_HEIGHT });

		for (u32 i = 0; i < 30; i++)
			launch(&self->queues[1], (struct rig_launch){
				.tiles = column, .program = self->programs, .value = i,
			});
		rig_ring(&self->queues[1]);
		launch(self->queues, (struct rig_launch){ .tiles = tiles, .program = &program });
		ASSERT_TRUE(rig_finish(self->queues));
		ASSERT_TRUE(rig_finish(&self->queues[1]));
		EXPECT_EQ(0, wrong_image_words(&program, tiles));
	}
	EXPECT_EQ(0, wrong_logs(true));
}

TEST_F(card, resets_leave_other_tiles_alone)
{
	struct rig_queue *victim = &self->queues[NUM_QUEUES - 1];
	const u32 last = RIG_WIDTH - 1, third = last / 3;

	for (u32 round = 0; round < 6; round++) {
		for (u32 i = 0; i < 3; i++)
			random_work(&self->queues[i], self->programs,
				    (struct tt_rect){ third * i, 0, third, RIG_HEIGHT }, 4);
		for (u32 i = 0; i < 6; i++)
			rig_launch(victim, &(struct rig_launch){
				.flags = round % 2 ? TT_CMD_INDEPENDENT : 0,
				.tiles = { last, 0, 1, RIG_HEIGHT }, .program = self->programs,
				.action = PROBE_HANG, .actors = 1 << round % TT_NUM_CORES,
				.bare = i < round,
			});
		rig_ring(victim);
		rig_run(below(20000));
		ASSERT_TRUE(rig_reset(victim, victim->id));
	}
	for (u32 i = 0; i < 3; i++)
		ASSERT_TRUE(RIG_AWAIT(rig_has_ended(&self->queues[i])));
	for (u32 y = 0; y < RIG_HEIGHT; y++)
		for (u32 core = 0; core < TT_NUM_CORES; core++)
			expected[y][last][core] = rig_log(last, y, core);
	launch(victim, (struct rig_launch){ .tiles = RIG_GRID, .program = self->programs });
	ASSERT_TRUE(rig_finish(victim));
	EXPECT_EQ(0, wrong_logs(true));
}

TEST_F(card, queues_outlive_a_neighbour_that_hangs_on_their_tiles)
{
	struct rig_queue *victim = &self->queues[NUM_QUEUES - 1];
	struct tt_rect area = { 0, 0, 4, 3 };
	u8 *host = rig_alloc(65536);

	for (u32 round = 0; round < 12; round++) {
		for (u32 i = 0; i < NUM_QUEUES - 1; i++) {
			rig_copy(&self->queues[i], rig_dram(2 << 28, 512, 0, RIG_BANKS),
				 rig_host(host), 1 + below(65536));
			random_work(&self->queues[i], self->programs, area, 1);
		}
		rig_launch(victim, &(struct rig_launch){
			.tiles = random_rect(area), .program = self->programs,
			.action = round % 3 ? PROBE_HANG : PROBE_FAULT, .actors = RIG_ALL_CORES,
		});
		/* This one is held back, for other tiles, and never runs. */
		rig_launch(victim, &(struct rig_launch){
			.tiles = random_rect(area), .program = self->programs,
		});
		rig_ring(victim);
		rig_run(below(200000));
		ASSERT_TRUE(rig_reset(victim, victim->id));
	}
	for (u32 i = 0; i < NUM_QUEUES - 1; i++)
		ASSERT_TRUE(RIG_AWAIT(rig_has_ended(&self->queues[i])));
	EXPECT_EQ(0, wrong_logs(false));
}

/* More than there are slots or blocks, and each is rung the moment that it is on. */
TEST_F(card, all_queues_can_wait_for_tiles_at_once)
{
	static struct rig_queue queues[TT_MAX_QUEUES];

	for (u32 id = 1; id < TT_MAX_QUEUES; id++) {
		ASSERT_TRUE(rig_reset(&queues[id], id));
		launch(&queues[id], (struct rig_launch){
			.tiles = TILE(id % 5, id % 2), .program = &self->programs[id % 2],
			.action = PROBE_SPIN, .actors = 1, .value = id <= 10 ? 500000 : 0,
		});
		rig_end(&queues[id]);
		rig_ring(&queues[id]);
	}
	for (u32 id = 1; id < TT_MAX_QUEUES; id++)
		ASSERT_TRUE(RIG_AWAIT(rig_has_ended(&queues[id])));
	EXPECT_EQ(0, wrong_logs(false));
}

TEST_F(card, a_hung_tile_blocks_only_those_that_need_it)
{
	struct rig_queue *hung = &self->queues[0], *all = &self->queues[1],
			 *other = &self->queues[2];
	struct tt_cmd_launch brisc = self->programs[0];

	brisc.core_mask = 1 << TT_BRISC;
	rig_launch(hung, &(struct rig_launch){
		.tiles = TILE(3, 3), .program = &brisc, .action = PROBE_HANG, .actors = 1 });
	rig_launch(hung, &(struct rig_launch){ .tiles = RIG_GRID, .program = &brisc });
	rig_ring(hung);
	rig_run(20000);
	launch(all,
	       (struct rig_launch){ .tiles = RIG_GRID, .program = self->programs, .num_args = 1 });
	rig_end(all);
	rig_ring(all);
	ASSERT_TRUE(RIG_AWAIT(queue_state(all) == TT_QUEUE_BLOCKED));
	EXPECT_EQ(TT_QUEUE_ACTIVE, queue_state(hung));

	launch(other, (struct rig_launch){ .tiles = TILE(4, 3), .program = &self->programs[1] });
	ASSERT_TRUE(rig_finish(other));

	/* What was staged for the queue that waits must not be taken on trust. */
	for (u32 addr = WORKER_STAGING; addr < WORKER_STAGING + 0x2000; addr += 4)
		rig_write(rig_node(3, 3), addr, ~0u);
	for (u32 addr = 0; addr < 0x400; addr += 4)
		rig_write(rig_node(3, 3), addr, ~0u);
	ASSERT_TRUE(rig_reset(hung, hung->id));
	ASSERT_TRUE(RIG_AWAIT(rig_has_ended(all)));
	EXPECT_EQ(TT_QUEUE_ACTIVE, queue_state(all));
	EXPECT_EQ(0, wrong_logs(false));
}

TEST_F(card, a_flood_delays_another_queue_by_one_launch)
{
	struct rig_launch slow = {
		.tiles = TILE(0, 0), .program = self->programs, .action = PROBE_SPIN, .actors = 1,
		.value = 30000,
	};
	u32 before;

	for (u32 i = 0; i < 20; i++)
		rig_launch(&self->queues[0], &slow);
	rig_ring(&self->queues[0]);
	ASSERT_TRUE(RIG_AWAIT(rig_log(0, 0, TT_BRISC).runs == 3));
	rig_run(10000);

	before = rig_log(0, 0, TT_BRISC).runs;
	rig_launch(&self->queues[1],
		   &(struct rig_launch){ .tiles = RIG_GRID, .program = self->programs });
	ASSERT_TRUE(rig_finish(&self->queues[1]));
	EXPECT_EQ(before + 2, rig_log(0, 0, TT_BRISC).runs);
}

/* The launches that the sequencer holds back are withdrawn, and end later with their records. */
TEST_F(card, a_flood_of_brief_launches_gives_way_after_a_long_one)
{
	struct rig_queue *flood = &self->queues[0], *other = &self->queues[1];
	const u32 brief = 10;

	for (u32 round = 0; round < 4; round++) {
		u32 flags = round % 2 ? TT_CMD_INDEPENDENT : 0, first = expected[0][0][0].runs;
		u64 before = flood->seq;

		for (u32 i = 0; i < 2 * brief; i++) {
			launch(flood, (struct rig_launch){
				.flags = flags, .tiles = TILE(0, 0), .program = self->programs,
				.action = PROBE_SPIN, .actors = 1, .value = i < brief ? i : 50000,
			});
			if (round >= 2)
				rig_end(flood);
		}
		rig_end(flood);
		rig_ring(flood);
		ASSERT_TRUE(RIG_AWAIT(rig_log(0, 0, TT_BRISC).runs == first + brief));
		rig_run(10000);

		launch(other, (struct rig_launch){ .tiles = RIG_GRID, .program = self->programs });
		ASSERT_TRUE(rig_finish(other));
		/* The one that ran, and the other queue's. After an END, none is independent. */
		EXPECT_EQ(first + brief + 2 + (round == 1), rig_log(0, 0, TT_BRISC).runs);
		EXPECT_EQ(before + (round >= 2 ? brief + 1 : 0), rig.status->queues[flood->id].seq);
		ASSERT_TRUE(RIG_AWAIT(rig_has_ended(flood)));
	}
	EXPECT_EQ(0, wrong_logs(false));
}

/* Each launch's kernels note when they end, and one tile takes long over the first. */
TEST_F(card, no_tile_starts_before_all_have_finished)
{
	struct rig_launch late = {
		.tiles = RIG_GRID, .program = self->programs, .action = PROBE_LAG, .actors = 1,
	};
	struct tt_cmd_launch others = self->programs[1];

	self->programs[0].core_mask = 1 << TT_BRISC;
	others.core_mask = 1 << TT_TRISC1;
	for (u32 round = 0; round < 8; round++) {
		struct tt_rect next = round % 2 ? random_rect(RIG_GRID) : RIG_GRID;
		u32 x = below(RIG_WIDTH), y = below(RIG_HEIGHT), ended;

		late.value = rig_node(x, y);
		rig_launch(self->queues, &late);
		rig_launch(self->queues, &(struct rig_launch){ .tiles = next, .program = &others });
		ASSERT_TRUE(rig_finish(self->queues));

		ended = rig_log(x, y, TT_BRISC).time;
		for (y = next.y; y < next.y + next.height; y++)
			for (x = next.x; x < next.x + next.width; x++)
				ASSERT_GT((s32)(rig_log(x, y, TT_TRISC1).time - ended), 0);
	}
}

/* Whether tile (0, 0) runs @second as it prepared it on finishing @first. */
static bool runs_as_foretold(struct rig_queue *queue, const struct tt_cmd_launch *first,
			     const struct tt_cmd_launch *second)
{
	u32 lanes = rig.header.mailbox + offsetof(struct tt_mailbox, launches), what = 0;

	rig_launch(queue, &(struct rig_launch){ .tiles = TILE(0, 0), .program = first });
	rig_launch(queue, &(struct rig_launch){
		.tiles = TILE(0, 0), .program = second, .action = PROBE_SPIN, .actors = 1,
		.value = 200000,
	});
	rig_end(queue);
	rig_ring(queue);
	rig_run(100000);
	for (u32 lane = 0; lane < TT_LAUNCH_LANES; lane++)
		what |= rig_read(rig_node(0, 0), lanes + lane * sizeof(struct tt_launch_order));
	if (!what || !RIG_AWAIT(rig_has_ended(queue)))
		errx(1, "the second launch did not run");
	return what & ORDER_FORETOLD;
}

/* Preparing invalidates the instruction caches. No model guesses jumps, so look at the order. */
TEST_F(card, tiles_prepare_again_for_code_that_lands_late)
{
	const struct tt_cmd_launch *first = &self->programs[0], *in_its_place = &self->programs[1];
	struct tt_cmd_launch elsewhere = rig_program(0x10000, 0, 0);

	EXPECT_FALSE(runs_as_foretold(self->queues, first, &elsewhere));
	EXPECT_TRUE(runs_as_foretold(self->queues, first, &elsewhere));
	EXPECT_FALSE(runs_as_foretold(self->queues, first, in_its_place));
}

TEST_F(card, a_fault_is_reported_for_its_own_job)
{
	struct rig_queue *queue = self->queues;
	volatile struct tt_queue_record *record = &rig.status->queues[queue->id];
	u32 watch = rig.header.mailbox + offsetof(struct tt_mailbox, watch[TT_TRISC1]);
	struct rig_launch good = { .tiles = RIG_GRID, .program = self->programs }, bad = good;
	u64 last_good = 0;

	for (u32 i = 0; i < 5; i++) {
		rig_launch(queue, &good);
		last_good = rig_end(queue);
	}
	bad.action = PROBE_FAULT;
	bad.actors = 1 << TT_TRISC1;
	bad.value = 0x1234;
	rig_launch(queue, &bad);
	rig_end(queue);
	rig_launch(queue, &good);
	rig_end(queue);
	rig_ring(queue);

	ASSERT_TRUE(RIG_AWAIT(record->fault));
	rig_run(5000);
	EXPECT_EQ(TT_FAULT_KERNEL, record->fault);
	EXPECT_EQ(last_good, record->seq);
	EXPECT_EQ(6, rig_log(5, 5, TT_BRISC).runs);
	EXPECT_EQ(TT_CORE_FAULTED,
		  rig_read(rig_node(5, 5), watch + offsetof(struct tt_watch, state)));
	EXPECT_EQ(0x1234, rig_read(rig_node(5, 5), watch + offsetof(struct tt_watch, pc)));

	ASSERT_TRUE(rig_reset(queue, queue->id));
	rig_launch(queue, &good);
	ASSERT_TRUE(rig_finish(queue));
	EXPECT_EQ(TT_FAULT_NONE, record->fault);
	EXPECT_EQ(7, rig_log(5, 5, TT_BRISC).runs);
}

/* Waits for a semaphore that is 0, for SrcA and for both sources; gives SrcB until it is full. */
static const u32 blackhole_jams[] = { 0xa6ff8005, 0xa2ff8080, 0xa2ff8180, 0x43800121, 0 };
/* Wormhole's way to give a bank does not wait. */
static const u32 wormhole_jams[] = { 0xa6ff8005, 0xa2ff8400, 0xa2ff8c00, 0 };

TEST_F(card, a_reset_frees_the_coprocessor)
{
	struct rig_launch jam = {
		.tiles = TILE(2, 2), .program = self->programs, .action = PROBE_JAM,
	}, drain = jam;
	const u32 *jams = rig.header.pci_device == 0x401e ? wormhole_jams : blackhole_jams;
	const u32 threads[] = { 7, 2, 2, 1 };

	drain.actors = RIG_ALL_CORES & ~3;
	drain.value = 0xa2ff8001;
	for (u32 i = 0; jams[i]; i++) {
		jam.value = jams[i];
		jam.actors = threads[i] << TT_TRISC0;
		rig_launch(self->queues, &jam);
		rig_launch(self->queues, &jam);
		rig_end(self->queues);
		rig_ring(self->queues);
		rig_run(30000);
		ASSERT_FALSE(rig_has_ended(self->queues));

		ASSERT_TRUE(rig_reset(self->queues, self->queues->id));
		rig_launch(self->queues, &drain);
		ASSERT_TRUE(rig_finish(self->queues));
	}
}

TEST_F(card, commands_that_make_no_sense_are_faults)
{
	struct tt_cmd_launch outside = self->programs[0], no_image = self->programs[0];
	struct tt_cmd_copy no_pages = {
		.cmd.type = TT_CMD_COPY, .size = 64, .src = rig_dram(0, 0, 0, 1),
		.dst = rig_dram(0, 64, 0, 1),
	};
	struct tt_cmd unknown = { 0x55, 0, 0 }, privileged = { TT_CMD_TERMINATE, 0, 0 };
	const struct {
		const void *cmd;
		size_t size;
	} cases[] = {
		{ &outside, sizeof(outside) }, { &no_image, sizeof(no_image) },
		{ &no_pages, sizeof(no_pages) }, { &unknown, 4 }, { &privileged, 4 },
	};

	outside.cmd.type = TT_CMD_LAUNCH;
	outside.tiles = (struct tt_rect){ 1, 0, RIG_WIDTH, 1 };
	no_image.cmd.type = TT_CMD_LAUNCH;
	no_image.tiles = RIG_GRID;
	no_image.image_l1 = 0;
	for (u32 i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		rig_put(self->queues, cases[i].cmd, cases[i].size);
		rig_end(self->queues);
		rig_ring(self->queues);
		ASSERT_TRUE(RIG_AWAIT(rig.status->queues[self->queues->id].fault));
		EXPECT_EQ(TT_FAULT_COMMAND, rig.status->queues[self->queues->id].fault);
		EXPECT_FALSE(rig_has_ended(self->queues));
		ASSERT_TRUE(rig_reset(self->queues, self->queues->id));
	}
}

static struct tt_copy_side random_side(u32 addr, u32 size)
{
	u32 page_size = 1 + below(1 << (3 + below(12))), banks = 1 + below(RIG_BANKS);
	struct tt_copy_side side =
		rig_dram(addr << 28, page_size, below(RIG_BANKS - banks + 1), banks);

	if (below(2) && page_size >= 16 && size < 100000) {
		side.layout.memory = TT_LAYOUT_L1;
		side.layout.addr = rig.header.heap_base + 4096 + (addr - 2) * 600000;
		side.layout.stride = (page_size + 15) & -16;
		side.layout.num_banks = 1 + below(RIG_HEIGHT - 1);
		side.layout.width = 1 + below(4);
		side.layout.first.x = below(RIG_WIDTH - 3);
		side.layout.first.y = below(2);
	}
	if (!below(3)) {
		side.layout.row_pages = 1 + below(6);
		side.layout.shard_rows = 1 + below(2);
		side.layout.shard_columns = 1 + below(side.layout.row_pages);
	}
	side.page = below(3);
	side.offset = below(page_size);
	return side;
}

TEST_F(card, copies_and_fills_take_any_layout_and_alignment)
{
	u8 *in = rig_alloc(1 << 19), *out = rig_alloc(1 << 19);

	for (u32 round = 0; round < 60; round++) {
		u32 size = 1 + below(1 << (1 + below(18))), from = below(64), to = below(64);
		struct tt_copy_side a = random_side(2, size), b = random_side(3, size), hole = b;
		u32 start = below(size), length = 1 + below(size - start);

		for (u32 i = 0; i < size; i++)
			in[from + i] = random();
		memset(out, 0xee, size + 128);
		hole.page += (b.offset + start) / b.layout.page_size;
		hole.offset = (b.offset + start) % b.layout.page_size;
		rig_copy(self->queues, a, rig_host(in + from), size);
		rig_copy(self->queues, b, a, size);
		if (round % 2)
			rig_copy(self->queues, hole,
				 (struct tt_copy_side){
					 .layout = { .memory = TT_LAYOUT_PATTERN,
						     .addr = 0x01010101 * round },
				 },
				 length);
		rig_copy(self->queues, rig_host(out + to), b, size);
		ASSERT_TRUE(rig_finish(self->queues));

		if (round % 2)
			memset(in + from + start, round, length);
		ASSERT_EQ(0, memcmp(in + from, out + to, size)) TH_LOG("round %u", round);
		ASSERT_EQ(0xee, out[to + size]);
	}
}

/* The control word of a linked multicast, in each command buffer, with nonsense around it. */
static void feign_open_multicasts(void)
{
	const u32 linked_multicast = 0x81e2, ctrl = 0x1c;

	for (u32 n = 0; n < 8; n++) {
		u32 buffer = 0xffb20000 + n / 4 * 0x10000 + n % 4 * 0x800;

		for (u32 offset = 0; offset < ctrl - 4; offset += 4)
			rig_write(rig_node(1, 1), buffer + offset, 0xcf4cf4);
		rig_write(rig_node(1, 1), buffer + ctrl, linked_multicast);
	}
}

TEST(boot_takes_no_power_on_value_for_a_command)
{
	EXPECT_TRUE(rig_boot_after(feign_open_multicasts, "blackhole", 0));
}

TEST_HARNESS_MAIN
