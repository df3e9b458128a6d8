// SPDX-License-Identifier: GPL-2.0
/* NoC requests: what they move, the orders in which they may land, and the errata. */
#include "rig.h"
#include "kselftest_harness.h"

#define MAGIC 0x600dda7a

static const struct request write_word = { CTRL_WRITE, OTHER, TARGET, SOURCE, 4 };

static bool transfer(struct request request)
{
	start_requests(TILE, NIU0, request, 1, 0);
	return finished(TILE);
}

TEST(data_goes_round_l1_dram_and_host)
{
	static uint8_t data[16384], back[sizeof(data)];
	uint32_t size = sizeof(data) - 7;

	power_on("reorder", "50");
	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = i * 7 + i / 251;
	memcpy(&host_memory[0xfc3], data, size);
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, PCIE, 0xfc3, SOURCE + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, DRAM0, 0xe0000f03, SOURCE + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, DRAM0, 0xe0000f03, TARGET + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, OTHER, TARGET + 19, TARGET + 3, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_READ, OTHER, TARGET + 19, 0x50003, size }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, 0x80003, 0x50003, size }));
	EXPECT_EQ(0, memcmp(&host_memory[0x80003], data, size));
	EXPECT_EQ(0, host_memory[0x80003 + size]);
	noc_read(DRAM0_NOC1, 0xe0000f03, back, size);
	EXPECT_EQ(0, memcmp(back, data, size));
}

TEST(atomic_adds_and_returns)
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

TEST(multicast_reaches_its_rectangle_on_both_nocs)
{
	power_on();
	for (uint32_t noc = 0; noc < 2; noc++) {
		uint32_t rectangle =
			noc ? RECTANGLE(XY(4, 5), XY(2, 3)) : RECTANGLE(XY(2, 3), XY(4, 5));

		poke(TILE, SOURCE, MAGIC + noc);
		start_requests(TILE, noc ? NIU1 : NIU0,
			       (struct request){ CTRL_MULTICAST, rectangle, TARGET, SOURCE, 4 }, 1,
			       0);
		ASSERT_TRUE(finished(TILE));
		for (uint32_t x = 1; x <= 5; x++)
			for (uint32_t y = 2; y <= 6; y++)
				EXPECT_EQ(x >= 2 && x <= 4 && y >= 3 && y <= 5,
					  peek(XY(x, y), TARGET) == MAGIC + noc);
	}
	EXPECT_EQ(0, card_statistic("crossed-multicasts"));
}

TEST(multicast_wraps_and_skips_its_sender)
{
	power_on();
	poke(TILE, SOURCE, MAGIC);
	set_request(TILE, 0,
		    (struct request){ CTRL_MULTICAST, RECTANGLE(XY(16, 2), XY(2, 2)), TARGET,
				      SOURCE, 4 });
	start(TILE, "requests", NIU0, 1, 1, NIU_WRITE_ACKS, 2);
	ASSERT_TRUE(finished(TILE));
	for (uint32_t x = 1; x <= 16; x += x == 7 ? 3 : 1)
		EXPECT_EQ(x == 16 || x == 2, peek(XY(x, 2), TARGET) == MAGIC);
}

TEST(crossing_multicasts_are_counted)
{
	struct request request = { CTRL_MULTICAST, RECTANGLE(XY(3, 3), XY(6, 6)), TARGET, SOURCE,
				   4096 };

	power_on();
	start_requests(XY(1, 2), NIU0, request, 1, 50000);
	start_requests(XY(2, 2), NIU0, request, 1, 50000);
	EXPECT_TRUE(finished(XY(1, 2)));
	EXPECT_TRUE(finished(XY(2, 2)));
	EXPECT_EQ(1, card_statistic("crossed-multicasts"));
}

TEST(missing_read_barrier_is_caught)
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

TEST(sending_an_unconfirmed_store_is_caught)
{
	power_on();
	set_request(TILE, 0, write_word);
	start(TILE, "store_then_send", 1, MAGIC);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(MAGIC, peek(OTHER, TARGET));
	start(TILE, "store_then_send", 0, MAGIC + 1);
	EXPECT_TRUE(refused(TILE, "may pass the store"));
}

TEST(sent_does_not_mean_that_the_source_is_free)
{
	power_on();
	set_request(TILE, 0, (struct request){ CTRL_POSTED, OTHER, TARGET, SOURCE, 16384 });
	for (uint32_t strict = 0; strict < 2; strict++) {
		poke(TILE, SOURCE + 16380, MAGIC);
		start(TILE, "send_then_reuse", strict ? NIU_OUTGOING : NIU_POSTED_SENT, !strict);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(strict ? MAGIC : 0, peek(OTHER, TARGET + 16380));
	}
}

TEST(misuse_of_a_command_buffer_is_caught)
{
	power_on();
	set_request(TILE, 0, write_word);
	start(TILE, "fire_then_count", 0);
	EXPECT_TRUE(refused(TILE, "may overtake the store to CMD_CTRL"));
	start(TILE, "refill_while_busy", 0);
	EXPECT_TRUE(refused(TILE, "while it is busy"));
}

TEST(flag_at_the_end_of_a_packet_proves_nothing)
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
	set_request(TILE, 0, write_word);
	set_request(TILE, 1, second);
	for (int i = 0; i < 100; i++) {
		poke(OTHER, TARGET, 0);
		poke(OTHER, FLAG, 0);
		poke(OTHER, STREAM0 + STREAM_LOAD, 0);
		start(OTHER, "poll", flag, TARGET);
		start(TILE, "two_requests", 0);
		count += !finished(OTHER) || result(OTHER, 1) != MAGIC;
	}
	return count;
}

TEST(what_may_pass_a_write_on_its_vc)
{
	struct request to_register = { CTRL_INLINE, OTHER, STREAM0 + STREAM_ADD, 0, 4, 64 };
	struct request atomic = { CTRL_ATOMIC, OTHER, FLAG, ATOMIC_RETURN, ATOMIC_ADD, 1 };
	struct request short_write = { CTRL_WRITE, OTHER, FLAG, SOURCE, 4 };

	power_on("reorder", "50");
	EXPECT_LT(0, overtakes(to_register, STREAM0 + STREAM_COUNT));
	EXPECT_LT(0, overtakes(atomic, FLAG));
	EXPECT_LT(0, overtakes(short_write, FLAG));
}

TEST(what_never_passes_a_write_on_its_vc)
{
	power_on("reorder", "50");
	set_request(TILE, 0, write_word);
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

TEST(endless_requests_leave_a_short_backlog)
{
	static const struct request requests[] = {
		{ CTRL_READ, OTHER, SOURCE, TARGET, 16384 },
		{ CTRL_READ, DRAM0, 0, TARGET, 16384 },
		{ CTRL_POSTED, DRAM0, 0, SOURCE, 16384 },
		{ CTRL_POSTED, PCIE, 0, SOURCE, 16384 },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		uint64_t stopped;

		start_requests(TILE, NIU0, requests[i], UINT32_MAX, 0);
		libttsim_clock(1000000);
		poke(TILE, SOFT_RESET, ALL_HELD);
		stopped = now();
		ASSERT_TRUE(settle());
		EXPECT_LT(now() - stopped, 20000);
	}
}

#define PICK(...) \
	((const uint32_t[]){ __VA_ARGS__ })[random() % ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ }))]

static struct request wild_request(void)
{
	return (struct request){
		.ctrl = PICK(CTRL_READ, CTRL_WRITE, CTRL_POSTED, CTRL_INLINE, CTRL_ATOMIC,
			     CTRL_MULTICAST, CTRL_WRITE | CTRL_LINKED),
		.remote = PICK(TILE, OTHER, XY(2, 2), DRAM0, ARC, RECTANGLE(TILE, OTHER), random()),
		.addr = PICK(0, CODE, REQUESTS, 0x17fff0, SOFT_RESET, NIU0 + NIU_CMD_CTRL,
			     STREAM0 + STREAM_LOAD, 0x10000000, 0x80030100, random()),
		.local = PICK(0, CODE, TARGET, 0x17fff0, random()),
		.length = PICK(4, 4, 16384, ATOMIC_ADD, random() % 200),
		.data = PICK(0, 1, random()),
	};
}

/* They overwrite code, restart cores and fire other tiles' NIUs, and resets come in between. */
TEST(wild_requests_never_end_the_card)
{
	power_on("reorder", "20");
	srandom(1);
	for (int round = 0; round < 100; round++) {
		for (int i = 0; i < 30; i++)
			start_requests(XY(1 + i % 3, 2 + i / 3 % 3), NIU0, wild_request(), 20, 0);
		libttsim_clock(5000);
		ASSERT_EQ(0, arc_message(0xaf, 0));
		ASSERT_EQ(0, arc_message(0x20, 0));
	}
	EXPECT_LT(1000, card_statistic("packets"));
	EXPECT_LT(100, card_statistic("refusals"));
	libttsim_exit();
}

TEST(errata_and_broken_rules)
{
	static const struct {
		uint32_t niu;
		struct request request;
		const char *words;
	} cases[] = {
		{ NIU0, { CTRL_INLINE, OTHER, TARGET, 0, 4 }, "erratum: inline write to L1" },
		{ NIU0,
		  { CTRL_WRITE | 1U << 31, OTHER, TARGET, SOURCE, 4 },
		  "erratum: accumulation" },
		{ NIU0, { CTRL_READ, DRAM0_NOC1, 0, TARGET, 4 }, "erratum BH-76: NoC 0" },
		{ NIU1, { CTRL_READ, DRAM0, 0, TARGET, 4 }, "erratum SYS-1419" },
		{ NIU0,
		  { CTRL_READ, DRAM0, 32, TARGET, 4 },
		  "0x20 and 0x40000 are not congruent modulo 64" },
		{ NIU0,
		  { CTRL_READ, PCIE, 16, TARGET, 4 },
		  "0x10 and 0x40000 are not congruent modulo 64" },
		{ NIU0, { CTRL_WRITE, OTHER, 4, SOURCE, 4 }, "not congruent modulo 16" },
		{ NIU0, { CTRL_WRITE, OTHER, TARGET, SOURCE, 16385 }, "request of 16385 bytes" },
		{ NIU0, { CTRL_WRITE, OTHER, 0x17fff0, SOURCE, 32 }, "past the end of L1" },
		{ NIU0, { CTRL_WRITE, OTHER, TARGET, RAM, 4 }, "outside L1" },
		{ NIU0, { CTRL_WRITE, DRAM0, 0xff000000, SOURCE, 4 }, "past the end of DRAM" },
		{ NIU0, { CTRL_WRITE, OTHER, SOFT_RESET, SOURCE, 8 }, "one aligned word" },
		{ NIU0, { CTRL_READ, OTHER, 0xffba0000, TARGET, 4 }, "NoC read at 0xffba0000" },
		{ NIU0, { CTRL_READ, XY(30, 30), 0, TARGET, 4 }, "name no tile" },
		{ NIU0, { CTRL_READ, XY(8, 3), 0, TARGET, 4 }, "is not Tensix, DRAM" },
		{ NIU0, { CTRL_READ, XY(16, 2), 0, TARGET, 4 }, "fused off" },
		{ NIU0, { CTRL_READ, PCIE, 8ULL << 58, TARGET, 4 }, "PCIe window 8" },
		{ NIU0, { CTRL_READ & ~0x10, OTHER, 0, TARGET, 4 }, "must ask for its response" },
		{ NIU0, { CTRL_WRITE | 4, OTHER, TARGET, SOURCE, 4 }, "byte-enable" },
		{ NIU0, { CTRL_INLINE, PCIE, 0, 0, 4 }, "inline write to a tile that is not" },
		{ NIU0, { CTRL_ATOMIC, DRAM0, 0, TARGET, ATOMIC_ADD }, "other than Tensix L1" },
		{ NIU0, { CTRL_ATOMIC, OTHER, 4, TARGET, ATOMIC_ADD }, "misaligned NoC atomic" },
		{ NIU0, { CTRL_ATOMIC, OTHER, 0, TARGET, 0x107d }, "operation 0x107d" },
		{ NIU0,
		  { CTRL_MULTICAST & ~0x100, RECTANGLE(OTHER, OTHER), TARGET, SOURCE, 4 },
		  "without path reservation" },
	};

	power_on("fused-columns", "1");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		start_requests(TILE, cases[i].niu, cases[i].request, 1, 0);
		EXPECT_TRUE(refused(TILE, cases[i].words));
	}
}

TEST(erratum_two_endpoints_for_one_noc)
{
	power_on();
	set_request(TILE, 0, (struct request){ CTRL_READ, DRAM0_NOC1, 0, TARGET, 4 });
	set_request(TILE, 1, (struct request){ CTRL_READ, XY(17, 12), 0, TARGET, 4 });
	start(TILE, "requests", NIU1, 2, 1, NIU_READ_RESPONSES, 2);
	EXPECT_TRUE(refused(TILE, "erratum BH-76: NoC 1 uses endpoints 1 and 0"));
}

TEST(erratum_linked_chain_changes_destination)
{
	power_on();
	set_request(TILE, 0,
		    (struct request){ CTRL_WRITE | CTRL_LINKED, OTHER, TARGET, SOURCE, 4 });
	set_request(TILE, 1, write_word);
	start(TILE, "two_requests", 0);
	EXPECT_TRUE(finished(TILE));
	set_request(TILE, 1, (struct request){ CTRL_WRITE, XY(5, 5), TARGET, SOURCE, 4 });
	start(TILE, "two_requests", 0);
	EXPECT_TRUE(refused(TILE, "erratum: a linked chain"));
}

TEST_HARNESS_MAIN
