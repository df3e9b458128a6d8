// SPDX-License-Identifier: GPL-2.0
/* Good transfers pass and bad ones are caught, on every core, in every NoC mode, on both NoCs. */
#include "obey.h"

#define SIZE	4096
#define L1_END	0x180000

TT_EMBED_KERNEL(brisc_0, "brisc_0.elf");
TT_EMBED_KERNEL(brisc_1, "brisc_1.elf");
TT_EMBED_KERNEL(brisc_dynamic, "brisc_dynamic.elf");
TT_EMBED_KERNEL(ncrisc_0, "ncrisc_0.elf");
TT_EMBED_KERNEL(ncrisc_1, "ncrisc_1.elf");
TT_EMBED_KERNEL(ncrisc_dynamic, "ncrisc_dynamic.elf");
TT_EMBED_KERNEL(unchecked, "unchecked.elf");

TT_FIXTURE(transfers);

/* Bit 0 of a way is the NoC, bit 1 dynamic mode and bit 2 NCRISC. */
#define NUM_WAYS 8

static struct tt_program *program_for(struct tt_device *dev, int way)
{
	const struct tt_kernel kernels[NUM_WAYS] = {
		brisc_0, brisc_1, brisc_dynamic, brisc_dynamic,
		ncrisc_0, ncrisc_1, ncrisc_dynamic, ncrisc_dynamic,
	};
	struct tt_program_config config = {};

	*(way & 4 ? &config.ncrisc : &config.brisc) = kernels[way];
	return test_program(dev, config);
}

TEST_F_TIMEOUT(transfers, with_state, 600)
{
	struct tt_buffer *far = l1_buffer(self->dev, NEXT_DOOR, SIZE);
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE);
	const struct drm_tt_device *info = tt_device_info(self->dev);
	char *beyond = test_format("%#x on NoC (%u,%u)", L1_END - 1024, info->noc_x[2],
				   info->noc_y[1]);

	for (int i = 0; i < 2 * NUM_WAYS; i++) {
		int way = i / 2, writes = i % 2;
		struct tt_program *program = program_for(self->dev, way);
		struct order order =
			order_for(writes ? WRITE_WITH_STATE : READ_WITH_STATE, far, near, SIZE);
		void *data = scramble(self->queue, writes ? near : far);

		order.noc = way & 1;
		order.warm_up = order.local;
		ASSERT_CLEAN(obey(self->queue, program, order));
		ASSERT_SAME(data, test_contents(self->queue, writes ? far : near), SIZE);

		order.offset = L1_END - 1024 - address(far);
		order.size = 2048;
		if (writes)
			EXPECT_FAULT(obey(self->queue, program, order),
				     "write of 2048 bytes on NoC %d from %#x here to %s: the destination passes the end of L1",
				     way & 1, order.local, beyond);
		else
			EXPECT_FAULT(obey(self->queue, program, order),
				     "read of 2048 bytes on NoC %d from %s to %#x here: the source passes the end of L1",
				     way & 1, beyond, order.local);
		EXPECT_CONTAINS(test_report(self->queue), way & 4 ? "\n  NCRISC " : "\n  BRISC ");
	}
}

/* A good transfer comes first, so that the bad one meets the quick inline checks. */
TEST_F(transfers, bad_after_good)
{
	static const struct {
		enum deed deed;
		bool dram;
		uint32_t offset, local, size;
		const char *words;
	} cases[] = {
		{ READ, true, 32, 16, 64, "equal modulo" },
		{ READ, false, 8, 0, 64, "equal modulo 16" },
		{ READ, true, 0, 0, 0, "at least 1 byte" },
		{ READ, true, 0, 0, SIZE + 1, "end of its buffer by 1 byte\n" },
		{ READ, true, 0xff000000, 0, 64, "the source passes the end of the bank" },
		{ WRITE, true, 4, 0, 64, "equal modulo 16" },
		{ WRITE, true, 0, 0, 0, "at least 1 byte" },
		{ WRITE, true, 16, 0, SIZE, "end of its buffer by 16 bytes" },
		{ WRITE, true, 0, L1_END, 64, "the source passes the end of L1" },
		{ WRITE, false, 0, 0, -64, "the source passes the end of L1" },
		{ ADD, false, 2, 0, 4, "a multiple of 4" },
		{ ADD, false, SIZE, 0, 4, "outside the launch's own buffers" },
	};
	/* L1 is given out from the top, and this leaves room above the others. */
	struct tt_buffer *top = l1_buffer(self->dev, tt_tiles(0, 0, 1, 1), SIZE);
	struct tt_buffer *near = l1_buffer(self->dev, HOME, SIZE);
	struct tt_buffer *far[] = {
		l1_buffer(self->dev, NEXT_DOOR, SIZE), dram_page(self->dev, SIZE),
	};
	struct tt_program *program = program_for(self->dev, 0);

	ASSERT_GT(address(top), address(near));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct order order = order_for(cases[i].deed, far[cases[i].dram], near,
					       cases[i].size);

		order.warm_up = order.local;
		order.offset = cases[i].offset;
		order.local += cases[i].local;
		EXPECT_FAULT(obey(self->queue, program, order), "%s", cases[i].words);
	}
}

TEST_F(transfers, multicast_wraps_round_the_edge)
{
	uint32_t rows = tt_device_info(self->dev)->grid_height;
	struct tt_buffer *column = l1_buffer(self->dev, tt_tiles(1, 0, 1, rows), 64);

	for (int noc = 0; noc < 2; noc++) {
		struct tt_program *program = program_for(self->dev, noc);
		struct order order = order_for(MULTICAST, column, column, 64);
		char (*expected)[64] = scramble(self->queue, column);

		/* The last two rows and the first. */
		order.first = noc ? 0 : rows - 2;
		order.last = noc ? rows - 2 : 0;
		order.receivers = 4;
		EXPECT_FAULT(obey(self->queue, program, order),
			     "claims 4 receivers, but the rectangle has 3");
		ASSERT_SAME(expected, test_contents(self->queue, column), rows * 64);

		order.receivers = 3;
		ASSERT_CLEAN(obey(self->queue, program, order));
		for (uint32_t i = rows - 2; i <= rows; i++)
			memcpy(expected[i % rows], expected[1], 64);
		ASSERT_SAME(expected, test_contents(self->queue, column), rows * 64);
	}
}

/* Half of the runs idle until the write has long landed. */
TEST_F_TIMEOUT(transfers, missing_barrier_is_caught_every_time, 600)
{
	struct tt_buffer *far = l1_buffer(self->dev, NEXT_DOOR, 64);
	struct order order = order_for(WRITE, far, l1_buffer(self->dev, HOME, 64), 64);
	struct tt_program *programs[NUM_WAYS];

	for (int way = 0; way < NUM_WAYS; way++)
		programs[way] = program_for(self->dev, way);
	order.no_barrier = true;
	for (int run = 0; run < 100; run++) {
		order.noc = run & 1;
		order.idle_cycles = run / NUM_WAYS % 2 * 3000;
		EXPECT_FAULT(obey(self->queue, programs[run % NUM_WAYS], order),
			     "returned with no final barrier after its write on NoC %u", order.noc);
	}
}

/* Without checks, a long read is left in flight, and the next kernel reads into the same L1. */
TEST_F(transfers, transfers_in_flight_spare_the_next_kernel)
{
	const uint32_t size = 256 << 10, tail = size - SIZE;
	struct tt_program *program = test_program(self->dev,
						  (struct tt_program_config){ .brisc = unchecked });
	struct tt_buffer *near = l1_buffer(self->dev, HOME, size);
	struct tt_buffer *slow = dram_page(self->dev, size);
	struct tt_buffer *quick = l1_buffer(self->dev, NEXT_DOOR, SIZE);
	struct tt_buffer *out = dram_page(self->dev, size);
	struct order orders[] = {
		order_for(READ, slow, near, size), order_for(READ, quick, near, SIZE),
		/* The same for the source of a write. */
		order_for(WRITE, out, near, size), order_for(READ, slow, near, SIZE),
	};
	char *expected = scramble(self->queue, slow);

	memcpy(expected + tail, scramble(self->queue, quick), SIZE);
	orders[0].no_barrier = true;
	orders[1].local += tail;
	orders[2].no_barrier = true;
	orders[3].local += tail;
	for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
		struct tt_launch launch = launch_for(program, &orders[i]);

		tt_batch_launch(self->batch, &launch);
	}
	ASSERT_CLEAN(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_SAME(expected, test_contents(self->queue, out), size);
}

TEST_HARNESS_MAIN
