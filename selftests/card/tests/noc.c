// SPDX-License-Identifier: GPL-2.0
/* NoC requests: what they move, the orders in which they may land, and the errata. */
#include <unistd.h>

#include "both_chips.h"

#define WRITE_WORD ((struct request){ CTRL_WRITE, OTHER, TARGET, SOURCE, 4 })

TEST_F(card, data_goes_round_l1_dram_and_host)
{
	static uint8_t data[16384], back[sizeof(data)];
	uint32_t size = chip->packet_size - 7;

	power_on("reorder", "50");
	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = i * 7 + i / 251;
	memcpy(&host_memory[0xfc3], data, size);
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, PCIE, HOST(0xfc3), SOURCE + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, DRAM0, 0x70000f03, SOURCE + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, DRAM0, 0x70000f03, TARGET + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, OTHER, TARGET + 19, TARGET + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, OTHER, TARGET + 19, 0x50003, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, HOST(0x80003), 0x50003, size }));
	EXPECT_EQ(0, memcmp(&host_memory[0x80003], data, size));
	EXPECT_EQ(0, host_memory[0x80003 + size]);
	noc_read(DRAM0_NOC1, 0x70000f03, back, size);
	EXPECT_EQ(0, memcmp(back, data, size));
}

TEST_F(card, atomic_adds_and_returns)
{
	power_on();
	poke(OTHER, FLAG, 40);
	start_requests(TILE, NIU1,
		       (struct request){ CTRL_ATOMIC, OTHER, FLAG, ATOMIC_RETURN, ATOMIC_ADD, 2 },
		       3, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(46, peek(OTHER, FLAG));
	EXPECT_EQ(44, peek(TILE, ATOMIC_RETURN));
}

TEST_F(card, multicast_reaches_its_rectangle_on_both_nocs)
{
	power_on();
	for (uint32_t noc = 0; noc < 2; noc++) {
		uint32_t first = tensix(1, 1), last = tensix(3, 3);
		uint32_t rectangle = noc ? RECTANGLE(last, first) : RECTANGLE(first, last);

		poke(TILE, SOURCE, MAGIC + noc);
		start_requests(TILE, noc ? NIU1 : NIU0,
			       (struct request){ CTRL_MULTICAST, rectangle, TARGET, SOURCE, 4 }, 1,
			       0);
		ASSERT_TRUE(finished(TILE));
		for (uint32_t x = 0; x <= 4; x++)
			for (uint32_t y = 0; y <= 4; y++)
				EXPECT_EQ(x >= 1 && x <= 3 && y >= 1 && y <= 3,
					  peek(tensix(x, y), TARGET) == MAGIC + noc);
	}
	EXPECT_EQ(0, card_statistic("crossed-multicasts"));
}

TEST_F(card, multicast_wraps_and_skips_its_sender)
{
	uint32_t last = chip->columns - 1, rectangle = RECTANGLE(tensix(last, 0), tensix(1, 0));

	power_on();
	poke(TILE, SOURCE, MAGIC);
	set_request(TILE, 0, (struct request){ CTRL_MULTICAST, rectangle, TARGET, SOURCE, 4 });
	start(TILE, "requests", NIU0, 1, 1, NIU_WRITE_ACKS, 2);
	ASSERT_TRUE(finished(TILE));
	for (uint32_t x = 0; x <= last; x++)
		EXPECT_EQ(x == last || x == 1, peek(tensix(x, 0), TARGET) == MAGIC);
}

TEST_F(card, crossing_multicasts_are_counted)
{
	struct request request = { CTRL_MULTICAST, RECTANGLE(tensix(2, 1), tensix(5, 4)), TARGET,
				   SOURCE, 4096 };

	power_on();
	start_requests(TILE, NIU0, request, 1, 50000);
	start_requests(tensix(1, 0), NIU0, request, 1, 50000);
	EXPECT_TRUE(finished(TILE));
	EXPECT_TRUE(finished(tensix(1, 0)));
	EXPECT_EQ(1, card_statistic("crossed-multicasts"));
}

TEST_F(card, missing_read_barrier_is_caught)
{
	power_on();
	poke(OTHER, SOURCE, MAGIC);
	set_request(TILE, 0, (struct request){ CTRL_READ, OTHER, SOURCE, TARGET, 4 });
	for (uint32_t barrier = 0; barrier < 2; barrier++) {
		poke(TILE, TARGET, 0);
		start(TILE, "read_then_use", barrier);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(barrier ? MAGIC : 0, result(TILE, 0));
	}
}

TEST_F(card, sending_an_unconfirmed_store_is_caught)
{
	power_on();
	set_request(TILE, 0, WRITE_WORD);
	start(TILE, "store_then_send", 1, MAGIC);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(MAGIC, peek(OTHER, TARGET));
	start(TILE, "store_then_send", 0, MAGIC + 1);
	EXPECT_TRUE(refused(TILE, "may pass the store"));
}

TEST_F(card, sent_does_not_mean_that_the_source_is_free)
{
	power_on();
	set_request(TILE, 0, (struct request){ CTRL_POSTED, OTHER, TARGET, SOURCE, 8192 });
	for (uint32_t strict = 0; strict < 2; strict++) {
		poke(TILE, SOURCE + 8188, MAGIC);
		start(TILE, "send_then_reuse", strict ? NIU_OUTGOING : NIU_POSTED_SENT, !strict);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(strict ? MAGIC : 0, peek(OTHER, TARGET + 8188));
	}
}

TEST_F(card, misuse_of_a_command_buffer_is_caught)
{
	power_on();
	set_request(TILE, 0, WRITE_WORD);
	start(TILE, "fire_then_count", 0);
	EXPECT_TRUE(refused(TILE, "may overtake the store to CMD_CTRL"));
	start(TILE, "refill_while_busy", 0);
	EXPECT_TRUE(refused(TILE, "while it is busy"));
}

TEST_F(card, flag_at_the_end_of_a_packet_proves_nothing)
{
	power_on("reorder", "6");
	poke(TILE, SOURCE, MAGIC);
	poke(TILE, SOURCE + 4092, 1);
	poke(OTHER, TARGET, 0);
	poke(OTHER, TARGET + 4092, 0);
	start(OTHER, "poll", TARGET + 4092, TARGET);
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, OTHER, TARGET, SOURCE, 4096 }));
	ASSERT_TRUE(finished(OTHER));
	EXPECT_EQ(0, result(OTHER, 1));
	EXPECT_EQ(MAGIC, peek(OTHER, TARGET));
}

/* How often in 100 trials the word that @second sets at @flag is seen before an earlier write. */
static unsigned int overtakes(struct request second, uint32_t flag)
{
	unsigned int count = 0;

	poke(TILE, SOURCE, MAGIC);
	set_request(TILE, 0, WRITE_WORD);
	set_request(TILE, 1, second);
	for (int i = 0; i < 100; i++) {
		poke(OTHER, TARGET, 0);
		poke(OTHER, FLAG, 0);
		poke(OTHER, STREAM_LOAD, 0);
		start(OTHER, "poll", flag, TARGET);
		start(TILE, "two_requests", 0);
		count += !finished(OTHER) || result(OTHER, 1) != MAGIC;
	}
	return count;
}

TEST_F(card, what_may_pass_a_write_on_its_vc)
{
	struct request to_register = { CTRL_INLINE, OTHER, STREAM_ADD, 0, 4, 64 };
	struct request atomic = { CTRL_ATOMIC, OTHER, FLAG, ATOMIC_RETURN, ATOMIC_ADD, 1 };
	struct request short_write = { CTRL_WRITE, OTHER, FLAG, SOURCE, 4 };

	power_on("reorder", "50");
	EXPECT_LT(0, overtakes(to_register, STREAM_COUNT));
	EXPECT_LT(0, overtakes(atomic, FLAG));
	EXPECT_LT(0, overtakes(short_write, FLAG));
}

TEST_F(card, what_never_passes_a_write_on_its_vc)
{
	power_on("reorder", "50");
	set_request(TILE, 0, WRITE_WORD);
	for (uint32_t i = 0; i < 200; i++) {
		poke(TILE, SOURCE, i);
		poke(TILE, SOURCE + 16, ~i);
		if (i % 2)
			set_request(TILE, 1,
				    (struct request){ CTRL_READ, OTHER, TARGET, TARGET, 4 });
		else
			set_request(TILE, 1,
				    (struct request){ CTRL_WRITE, OTHER, TARGET, SOURCE + 16, 4 });
		start(TILE, "two_requests", 0);
		ASSERT_TRUE(finished(TILE));
		ASSERT_EQ(i % 2 ? i : ~i, peek(i % 2 ? TILE : OTHER, TARGET));
	}
}

/* Stops the tiles, and returns for how many cycles their packets go on. */
static uint64_t backlog(uint32_t tiles)
{
	uint64_t stopped = now();

	poke(tiles, SOFT_RESET, ALL_HELD);
	return settle() ? now() - stopped : UINT64_MAX;
}

TEST_F(card, endless_requests_leave_a_short_backlog)
{
	const struct request requests[] = {
		{ CTRL_READ, OTHER, SOURCE, TARGET, chip->packet_size },
		{ CTRL_READ, DRAM0, 0, TARGET, chip->packet_size },
		{ CTRL_POSTED, DRAM0, 0, SOURCE, chip->packet_size },
		{ CTRL_POSTED, PCIE, HOST(0), SOURCE, chip->packet_size },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		start_requests(TILE, NIU0, requests[i], UINT32_MAX, 0);
		libttsim_clock(1000000);
		EXPECT_LT(backlog(TILE), 30000);
	}
}

/* Each tile's acknowledgment takes the sender a cycle, and a chain is sent faster than that. */
TEST_F(card, endless_multicasts_leave_a_short_backlog)
{
	uint32_t grid = RECTANGLE(TILE, tensix(chip->columns - 1, chip->rows - 1));
	struct request request = { CTRL_MULTICAST | CTRL_LINKED, grid, TARGET, SOURCE, 4 };

	power_on();
	start_requests(TILE, NIU0, request, UINT32_MAX, 0);
	libttsim_clock(10000);
	EXPECT_LT(50, card_statistic("multicasts"));
	EXPECT_LT(backlog(TILE), 5000);
}

/* Both NoCs together deliver them faster than the channel takes them. */
TEST_F(card, endless_short_writes_leave_a_short_backlog)
{
	power_on();
	for (uint32_t i = 0; i < 24; i++) {
		struct request request = { CTRL_POSTED, i % 2 ? DRAM0_NOC1 : DRAM0, 0, SOURCE, 4 };

		start_requests(tensix(i % 6, i / 6), i % 2 ? NIU1 : NIU0, request, UINT32_MAX, 0);
	}
	libttsim_clock(500000);
	EXPECT_LT(backlog(RECTANGLE(TILE, tensix(5, 3))), 100000);
}

#define PICK(...) \
	((const uint32_t[]){ __VA_ARGS__ })[random() % ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ }))]

static struct request wild_request(void)
{
	return (struct request){
		.ctrl = PICK(CTRL_READ, CTRL_WRITE, CTRL_POSTED, CTRL_INLINE, CTRL_ATOMIC,
			     CTRL_MULTICAST, CTRL_WRITE | CTRL_LINKED),
		.remote = PICK(TILE, OTHER, TILE + 1, DRAM0, ARC, RECTANGLE(TILE, OTHER), random()),
		.addr = PICK(0, CODE, REQUESTS, chip->l1_size - 16, SOFT_RESET,
			     NIU0 + chip->niu_cmd_ctrl, STREAM_LOAD, 0x10000000, 0x80030100,
			     0xffb11010, random()),
		.local = PICK(0, CODE, TARGET, chip->l1_size - 16, random()),
		.length = PICK(4, 4, 0xf, chip->packet_size, ATOMIC_ADD, random() % 200),
		.data = PICK(0, 1, random()),
	};
}

static bool reset_tiles(void)
{
	if (chip == &blackhole)
		return !arc_message(0xaf, 0) && !arc_message(0x20, 0);
	/* The response is lost if this process is too slow to read it. */
	arc_message(0x56, 0);
	while (libttsim_pci_config_rd32(0, 0) == UINT32_MAX)
		usleep(1000);
	return peek(TILE, SOFT_RESET) == ALL_HELD;
}

/* They overwrite code, restart cores and fire other tiles' NIUs, and resets come in between. */
TEST_F(card, wild_requests_never_end_the_card)
{
	power_on("reorder", "20");
	srandom(1);
	for (int round = 0; round < 100; round++) {
		for (int i = 0; i < 30; i++)
			start_requests(tensix(i % 3, i / 3 % 3), NIU0, wild_request(), 20, 0);
		libttsim_clock(5000);
		ASSERT_TRUE(reset_tiles());
	}
	EXPECT_LT(1000, card_statistic("packets"));
	EXPECT_LT(100, card_statistic("refusals"));
	libttsim_exit();
}

TEST_F(card, errata_and_broken_rules)
{
	const struct {
		struct request request;
		const char *words;
	} cases[] = {
		{ { CTRL_WRITE | 1U << 31, OTHER, TARGET, SOURCE, 4 }, "erratum: accumulation" },
		{ { CTRL_READ, DRAM0, chip->far_alignment / 2, TARGET, 4 }, "are not congruent" },
		{ { CTRL_READ, PCIE, HOST(16), TARGET, 4 }, "10 and 0x40000 are not congruent" },
		{ { CTRL_WRITE, OTHER, 4, SOURCE, 4 }, "not congruent modulo 16" },
		{ { CTRL_WRITE, OTHER, TARGET, SOURCE, chip->packet_size + 1 }, "bytes, not 1 to" },
		{ { CTRL_WRITE, OTHER, chip->l1_size - 16, SOURCE, 32 }, "past the end of L1" },
		{ { CTRL_WRITE, OTHER, TARGET, RAM, 4 }, "outside L1" },
		{ { CTRL_WRITE, DRAM0, chip->dram_size, SOURCE, 4 }, "past the end of DRAM" },
		{ { CTRL_WRITE, OTHER, SOFT_RESET, SOURCE, 8 }, "one aligned word" },
		{ { CTRL_READ, OTHER, 0xffba0000, TARGET, 4 }, "NoC read at 0xffba0000" },
		{ { CTRL_READ, XY(30, 30), 0, TARGET, 4 }, "name no tile" },
		{ { CTRL_READ, XY(3, 0), 0, TARGET, 4 }, "is not Tensix, DRAM" },
		{ { CTRL_READ, tensix(chip->columns - 1, chip->rows - 1), 0, TARGET, 4 }, "fused" },
		{ { CTRL_READ, PCIE, chip->host_end, TARGET, 4 }, "in no window" },
		{ { CTRL_READ & ~0x10, OTHER, 0, TARGET, 4 }, "must ask for its response" },
		{ { CTRL_WRITE | 4, OTHER, TARGET, SOURCE, 4 }, "byte-enable" },
		{ { CTRL_INLINE, PCIE, HOST(0), 0, 4 }, "inline write to a tile that is not" },
		{ { CTRL_ATOMIC, DRAM0, 0, TARGET, ATOMIC_ADD }, "other than Tensix L1" },
		{ { CTRL_ATOMIC, OTHER, 4, TARGET, ATOMIC_ADD }, "misaligned NoC atomic" },
		{ { CTRL_ATOMIC, OTHER, 0, TARGET, 0x107d }, "operation 0x107d" },
		{ { CTRL_MULTICAST & ~0x100, RECTANGLE(OTHER, OTHER), TARGET, SOURCE, 4 },
		  "without path reservation" },
	};

	power_on(chip == &wormhole ? "fused-rows" : "fused-columns", "1");
	EXPECT_TRUE(transfer((struct request){ CTRL_READ, DRAM0, chip->far_alignment, TARGET, 4 }));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		start_requests(TILE, NIU0, cases[i].request, 1, 0);
		EXPECT_TRUE(refused(TILE, cases[i].words));
	}
}

TEST_F(card, erratum_linked_chain_changes_destination)
{
	power_on();
	set_request(TILE, 0,
		    (struct request){ CTRL_WRITE | CTRL_LINKED, OTHER, TARGET, SOURCE, 4 });
	set_request(TILE, 1, WRITE_WORD);
	start(TILE, "two_requests", 0);
	EXPECT_TRUE(finished(TILE));
	set_request(TILE, 1, (struct request){ CTRL_WRITE, tensix(4, 3), TARGET, SOURCE, 4 });
	start(TILE, "two_requests", 0);
	EXPECT_TRUE(refused(TILE, "erratum: a linked chain"));
}

TEST_HARNESS_MAIN
