// SPDX-License-Identifier: GPL-2.0
/* The card as a driver meets it: PCI, ARC, fuses, resets, and injected faults. */
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"
#include "kselftest_harness.h"

#define PCIE_NODE_ID (CARD_BAR0_BASE + 0x1fd04044)
#define BOOT_STATUS 0x80030408
#define POWER(flags) (0x21 | 3 << 8 | (flags) << 16)
#define MAGIC 0x600dda7a

static const struct request to_host = { CTRL_WRITE, PCIE, 0x100, SOURCE, 4 };
static const struct request msi = { CTRL_WRITE, PCIE, MSI_ADDRESS, SOURCE, 4 };

static uint32_t host_word(uint32_t addr)
{
	uint32_t value;

	memcpy(&value, &host_memory[addr], sizeof(value));
	return value;
}

/* Whether a copy of the card dies of a read at @addr, with @words in its message. */
static bool read_is_fatal(uint64_t addr, const char *words)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(bar_read(addr) & 0);
	waitpid(child, &status, 0);
	return WIFEXITED(status) && WEXITSTATUS(status) == 1 && strstr(messages(), words);
}

TEST(identity)
{
	power_on();
	EXPECT_EQ(0xb1401e52, libttsim_pci_config_rd32(0, 0));
	EXPECT_EQ(0x00401e52, libttsim_pci_config_rd32(0, 0x2c));
	libttsim_pci_config_wr32(0, 0x10, UINT32_MAX);
	EXPECT_EQ(0xe000000c, libttsim_pci_config_rd32(0, 0x10));
	EXPECT_EQ(2, bar_read(PCIE_NODE_ID) & 63);
	EXPECT_EQ(2, peek(PCIE, 0xffffffffff000044) & 63);
	EXPECT_EQ(5, peek(ARC, BOOT_STATUS) & 7);
	EXPECT_EQ(0x3fff, telemetry(34));
	EXPECT_EQ(0xff, telemetry(36));
	for (uint32_t i = 0; i < 20; i++)
		EXPECT_EQ(i + 1, arc_message(0x90, i));
	libttsim_exit();
}

TEST(bad_options_are_explained)
{
	EXPECT_NE(NULL, card_set_option("colour", "red"));
	EXPECT_NE(NULL, card_set_option("chip", "grayskull"));
	EXPECT_NE(NULL, card_set_option("seed", "-1"));
	EXPECT_NE(NULL, card_set_option("seed", ""));
	EXPECT_NE(NULL, card_set_option("fused-columns", "0x3fff"));
	EXPECT_NE(NULL, card_set_option("fused-dram", "8"));
	EXPECT_NE(NULL, card_set_option("fault", "hang"));
	EXPECT_NE(NULL, card_set_option("fault", "hang-noc:2"));
	power_on();
	EXPECT_NE(NULL, card_set_option("seed", "1"));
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

TEST(bad_host_accesses_end_the_card)
{
	power_on();
	EXPECT_TRUE(read_is_fatal(CARD_BAR0_BASE + 0x1fc00000, "offset 0x1fc00000 in BAR0"));
	EXPECT_TRUE(read_is_fatal(aim(RECTANGLE(TILE, OTHER), 0, 1), "read through a multicast"));
	EXPECT_TRUE(read_is_fatal(aim(DRAM0, 0x1ffffe, 1), "cross the end of window 0"));
	EXPECT_TRUE(read_is_fatal(aim(ARC, 0x80030440, 1), "0x80030440 of the ARC tile"));
	EXPECT_TRUE(read_is_fatal(aim(PCIE, 0xf800000000000054, 1), "PCIe window 62"));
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

TEST(garbage_is_seeded)
{
	uint32_t seen[3][2];

	for (int i = 0; i < 3; i++) {
		power_on("seed", i < 2 ? "1" : "2");
		seen[i][0] = peek(TILE, TARGET);
		seen[i][1] = peek(DRAM0, 1 << 30);
		poke(DRAM0, (1 << 30) + 4, 0);
		EXPECT_EQ(seen[i][1], peek(DRAM0, 1 << 30));
		libttsim_exit();
	}
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(seen[0][i], seen[1][i]);
		EXPECT_NE(seen[0][i], seen[2][i]);
	}
}

TEST(cleared_dram_takes_little_host_memory)
{
	static const uint8_t zeros[1024];
	uint32_t size = 64 << 20;
	size_t before;

	power_on();
	before = mallinfo2().uordblks;
	for (uint32_t addr = 0; addr < size; addr += sizeof(zeros)) {
		noc_write(DRAM0, addr, zeros, sizeof(zeros));
		libttsim_clock(200);
	}
	EXPECT_EQ(0, peek(DRAM0, size - 4));
	EXPECT_NE(0, peek(DRAM0, size));
	EXPECT_LT(mallinfo2().uordblks - before, size / 100);
}

TEST(only_strict_windows_keep_writes_in_order)
{
	unsigned int swapped[2] = {};

	power_on("reorder", "50");
	for (uint32_t i = 0; i < 100; i++) {
		uint64_t addr = aim(TILE, FLAG, i % 2);

		bar_write(addr, 1);
		bar_write(addr, 2);
		swapped[i % 2] += bar_read(addr) != 2;
	}
	EXPECT_LT(0, swapped[0]);
	EXPECT_EQ(0, swapped[1]);
}

TEST(large_window_spans_a_dram_channel)
{
	uint64_t config = CARD_BAR0_BASE + 0x1fc00000 + 12 * 203;

	power_on();
	bar_write(config + 4, DRAM0 | 1 << 27);
	bar_write(CARD_BAR4_BASE + (1ULL << 32) + 0xfe000000, MAGIC);
	EXPECT_EQ(MAGIC, peek(DRAM0, 0xfe000000));
}

TEST(iatu_translates_window_4_only)
{
	static const uint32_t region[][2] = {
		{ 0x08, 0x1000 }, { 0x10, 0x1fff }, { 0x14, 0x8000 }, { 0x04, 1U << 31 }
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(region); i++)
		bar_write(CARD_BAR2_BASE + 0x1200 + region[i][0], region[i][1]);
	for (uint64_t window = 0; window <= 4; window += 4) {
		struct request request = { CTRL_WRITE, PCIE, window << 58 | 0x1010, SOURCE, 4 };

		poke(TILE, SOURCE, MAGIC + window);
		start_requests(TILE, NIU0, request, 1, 0);
		ASSERT_TRUE(finished(TILE));
	}
	EXPECT_EQ(MAGIC, host_word(0x1010));
	EXPECT_EQ(MAGIC + 4, host_word(0x8010));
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
	start_requests(TILE, NIU0, to_host, 10, 0);
	EXPECT_TRUE(finished(TILE));
}

TEST(chip_reset_loses_everything)
{
	power_on();
	poke(DRAM0, 0, MAGIC);
	poke(TILE, FLAG, MAGIC);
	libttsim_pci_config_wr32(0, 4, 0x46);
	ASSERT_EQ(0, arc_message(0x56, 0));
	EXPECT_EQ(UINT32_MAX, bar_read(PCIE_NODE_ID));
	while (libttsim_pci_config_rd32(0, 0) == UINT32_MAX)
		usleep(1000);
	EXPECT_EQ(0, libttsim_pci_config_rd32(0, 4));
	EXPECT_EQ(2, arc_message(0x90, 1));
	EXPECT_NE(MAGIC, peek(DRAM0, 0));
	EXPECT_NE(MAGIC, peek(TILE, FLAG));
}

TEST(fault_interrupts_lost_or_repeated)
{
	power_on();
	ASSERT_EQ(NULL, card_set_option("fault", "lose-irq:2"));
	start_requests(TILE, NIU0, msi, 5, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(3, interrupts);
	ASSERT_EQ(NULL, card_set_option("fault", "repeat-irq"));
	start_requests(TILE, NIU0, msi, 5, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(13, interrupts);
}

TEST(fault_reads_give_all_ones)
{
	static const struct {
		const char *fault;
		bool niu, config;
	} cases[] = { { "hang-noc", true, true },
		      { "all-ones", false, true },
		      { "disappear", false, false } };

	power_on();
	poke(TILE, FLAG, MAGIC);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(NULL, card_set_option("fault", cases[i].fault));
		EXPECT_EQ(UINT32_MAX, peek(TILE, FLAG));
		EXPECT_EQ(cases[i].niu, bar_read(PCIE_NODE_ID) != UINT32_MAX);
		EXPECT_EQ(cases[i].config, libttsim_pci_config_rd32(0, 0) != UINT32_MAX);
		ASSERT_EQ(NULL, card_set_option("fault", "none"));
		EXPECT_EQ(MAGIC, peek(TILE, FLAG));
	}
}

TEST(fault_silent_arc)
{
	power_on();
	ASSERT_EQ(NULL, card_set_option("fault", "silent-arc"));
	EXPECT_EQ(-1, arc_message(0x90, 1));
	ASSERT_EQ(NULL, card_set_option("fault", "none"));
	EXPECT_EQ(3, arc_message(0x90, 2));
}

TEST(fault_stalled_dma_resumes)
{
	power_on();
	poke(TILE, SOURCE, MAGIC);
	ASSERT_EQ(NULL, card_set_option("fault", "stall-dma"));
	start_requests(TILE, NIU0, to_host, 8, 0);
	EXPECT_FALSE(finished(TILE));
	EXPECT_EQ(0, host_word(to_host.addr));
	ASSERT_EQ(NULL, card_set_option("fault", "none"));
	EXPECT_TRUE(finished(TILE));
	EXPECT_EQ(MAGIC, host_word(to_host.addr));
}

TEST(fault_garbage)
{
	power_on();
	poke(TILE, SOURCE, MAGIC);
	ASSERT_EQ(NULL, card_set_option("fault", "garbage:2"));
	start_requests(TILE, NIU0, to_host, 1, 0);
	ASSERT_TRUE(settle());
	EXPECT_NE(0, host_word(to_host.addr));
	EXPECT_NE(MAGIC, host_word(to_host.addr));
	EXPECT_NE(MAGIC, peek(TILE, SOURCE));
	EXPECT_EQ(MAGIC, peek(TILE, SOURCE));
}

TEST_HARNESS_MAIN
