// SPDX-License-Identifier: GPL-2.0
/* What only a Blackhole has. */
#include "rig.h"
#include "kselftest_harness.h"

#define BOOT_STATUS 0x80030408
#define POWER(flags) (0x21 | 3 << 8 | (flags) << 16)

TEST(identity)
{
	power_on();
	EXPECT_EQ(2, bar_read(CARD_BAR0_BASE + 0x1fd04044) & 63);
	EXPECT_EQ(2, peek(PCIE, 0xffffffffff000044) & 63);
	EXPECT_EQ(5, peek(ARC, BOOT_STATUS) & 7);
	EXPECT_EQ(0x3fff, telemetry(34));
	EXPECT_EQ(0xff, telemetry(36));
	EXPECT_TRUE(read_is_fatal(aim(PCIE, 0xf800000000000054, 1), "in no window"));
}

TEST(power_flags)
{
	power_on("powered", "0");
	EXPECT_EQ(800, telemetry(14));
	EXPECT_TRUE(read_is_fatal(aim(TILE, 0, 1), "Tensix clocks are off"));
	EXPECT_TRUE(read_is_fatal(aim(DRAM0, 0, 1), "GDDR PHY is asleep"));
	ASSERT_EQ(0, arc_message(POWER(7), 0));
	EXPECT_EQ(1350, telemetry(14));

	poke(TILE, FLAG, 0);
	start(TILE, "poll", FLAG, FLAG);
	ASSERT_EQ(0, arc_message(0x21 | 1 << 8, 0));
	EXPECT_EQ(800, telemetry(14));
	EXPECT_NE(ALL_HELD, peek(TILE, SOFT_RESET));
	ASSERT_EQ(0, arc_message(POWER(3), 0));
	ASSERT_EQ(0, arc_message(POWER(7), 0));
	EXPECT_EQ(ALL_HELD, peek(TILE, SOFT_RESET));
}

TEST(fused_columns_come_last)
{
	/* Raw columns 1 and 13. */
	power_on("fused-columns", "0x81");
	EXPECT_EQ(0x3f7e, telemetry(34));
	EXPECT_EQ(XY(2, 5), peek(XY(1, 5), NIU0 + 0x44) & 0xfff);
	EXPECT_EQ(XY(10, 5), peek(XY(7, 5), NIU0 + 0x44) & 0xfff);
	EXPECT_EQ(XY(16, 5), peek(XY(14, 5), NIU0 + 0x44) & 0xfff);
	EXPECT_EQ(XY(0, 6), peek(XY(14, 5), NIU1 + 0x44) & 0xfff);
	EXPECT_EQ(XY(14, 5), peek(XY(14, 5), NIU1 + 0x148));
	EXPECT_TRUE(read_is_fatal(aim(XY(15, 5), 0, 1), "fused off"));
}

TEST(fused_dram_channel_comes_last)
{
	power_on("fused-dram", "1");
	EXPECT_EQ(0xfd, telemetry(36));
	EXPECT_EQ(0x5551, telemetry(22));
	EXPECT_TRUE(read_is_fatal(aim(XY(18, 22), 0, 1), "fused off"));

	/* Channel 5 shares its rows, and channel 6 moves up. */
	poke(XY(9, 2), 0, 5);
	poke(XY(9, 9), 0, 6);
	EXPECT_EQ(5, peek(XY(17, 21), 0));
	EXPECT_EQ(6, peek(XY(17, 16), 0));
}

TEST(large_window_spans_a_dram_channel)
{
	uint64_t config = CARD_BAR0_BASE + 0x1fc00000 + 12 * 203;

	power_on();
	bar_write(config + 4, DRAM0 | 1 << 27);
	bar_write(CARD_BAR4_BASE + (1ULL << 32) + 0xfe000000, MAGIC);
	EXPECT_EQ(MAGIC, peek(DRAM0, 0xfe000000));
}

TEST(tensix_reset_stops_traffic_and_keeps_dram)
{
	power_on();
	poke(DRAM0, 0, MAGIC);
	start_requests(TILE, NIU0, (struct request){ CTRL_WRITE, OTHER, TARGET, SOURCE, 16384 },
		       1000000, 0);
	ASSERT_EQ(0, arc_message(0xaf, 0));
	EXPECT_TRUE(settle());
	EXPECT_TRUE(read_is_fatal(aim(TILE, 0, 1), "ARC message 0x20"));
	ASSERT_EQ(0, arc_message(0x20, 0));
	EXPECT_EQ(ALL_HELD, peek(TILE, SOFT_RESET));
	EXPECT_EQ(MAGIC, peek(DRAM0, 0));
	EXPECT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, 0x100, SOURCE, 4 }));
}

TEST(window_0_bypasses_the_iatu)
{
	power_on();
	bar_write(CARD_BAR2_BASE + 0x1010, 0xffff);
	bar_write(CARD_BAR2_BASE + 0x1014, 0x8000);
	bar_write(CARD_BAR2_BASE + 0x1004, 1U << 31);
	poke(TILE, SOURCE, MAGIC);
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, 0x10, SOURCE, 4 }));
	EXPECT_EQ(MAGIC, host_word(0x10));
}

TEST(atomics)
{
	/* By funct5: what -2 becomes with the operand 3. */
	static const uint32_t cases[][2] = { { 0, 1 },	  { 1, 3 },    { 4, -3 },
					     { 8, -1 },	  { 0xc, 2 },  { 0x10, -2 },
					     { 0x14, 3 }, { 0x18, 3 }, { 0x1c, -2 } };

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		poke(TILE, FLAG, -2);
		run_instruction(AMO(cases[i][0]), FLAG, 3);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ((uint32_t)-2, result(TILE, 0));
		EXPECT_EQ(cases[i][1], peek(TILE, FLAG));
	}
}

TEST(pc_snapshot_shows_where_a_core_spins)
{
	power_on("pc-snapshots", "1");
	run_instruction(0x0000006f, 0, 0);
	ASSERT_TRUE(settle());
	EXPECT_EQ(FUNCTION, peek(TILE, 0xffb13138));
}

TEST(missing_fence_is_caught)
{
	power_on();
	poke(TILE, FLAG, 0);
	start(TILE, "poll_without_fence", FLAG, 0);
	ASSERT_TRUE(settle());
	poke(TILE, FLAG, 1);
	EXPECT_TRUE(refused(TILE, "stale data cache line: a fence is missing"));

	/* With the cache off, none is needed. */
	poke(TILE, FLAG, 0);
	start(TILE, "poll_without_fence", FLAG, 8);
	ASSERT_TRUE(settle());
	poke(TILE, FLAG, 1);
	EXPECT_TRUE(finished(TILE));
}

TEST(erratum_fused_replay_load)
{
	power_on();
	start_on(TILE, TRISC0, "record_replay", ARGUMENTS(1 << 18));
	EXPECT_TRUE(finished(TILE));
	start_on(TILE, TRISC0, "record_replay", ARGUMENTS(0));
	EXPECT_TRUE(refused(TILE, "erratum: fused Tensix instructions"));
}

TEST(refused_uses_of_the_extensions)
{
	static const struct {
		uint32_t instruction, a;
		const char *words;
	} cases[] = {
		{ 0xb0002473, 0, "CSR 0xb00" },
		{ 0x7c051073, 0x10, "bits 0x10 of CSR" },
		{ AMO(2), FLAG, "instruction (0x10b5242f)" },
		{ AMO(0), RAM, "atomic at 0xffb00000" },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run_instruction(cases[i].instruction, cases[i].a, 0);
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

TEST(noc_errata)
{
	power_on();
	transfer((struct request){ CTRL_INLINE, OTHER, TARGET, 0, 0xf });
	EXPECT_TRUE(refused(TILE, "erratum: inline write to L1"));
	transfer((struct request){ CTRL_READ, DRAM0_NOC1, 0, TARGET, 4 });
	EXPECT_TRUE(refused(TILE, "erratum BH-76: NoC 0"));
	start_requests(TILE, NIU1, (struct request){ CTRL_READ, DRAM0, 0, TARGET, 4 }, 1, 0);
	EXPECT_TRUE(refused(TILE, "erratum SYS-1419"));
}

TEST_HARNESS_MAIN
