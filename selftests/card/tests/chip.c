// SPDX-License-Identifier: GPL-2.0
/* The card as a driver meets it: PCI, ARC, fuses, resets, and injected faults. */
#include <malloc.h>
#include <unistd.h>

#include "both_chips.h"

#define TO_HOST ((struct request){ CTRL_WRITE, PCIE, HOST(0x100), SOURCE, 4 })
#define MSI ((struct request){ CTRL_WRITE, PCIE, HOST(MSI_ADDRESS), SOURCE, 4 })

/* A register that the host reaches without the NoC. */
#define NEAR_REGISTER (CARD_BAR0_BASE + (chip == &wormhole ? 0x1ff30060 : 0x1fd04044))

TEST_F(card, identity)
{
	power_on();
	EXPECT_EQ(chip->ids, libttsim_pci_config_rd32(0, 0));
	EXPECT_EQ(chip->subsystem, libttsim_pci_config_rd32(0, 0x2c));
	libttsim_pci_config_wr32(0, 0x10, UINT32_MAX);
	EXPECT_EQ(0xe000000c, libttsim_pci_config_rd32(0, 0x10));
	EXPECT_EQ(chip->subsystem >> 16, telemetry(1) >> 4);
	for (uint32_t i = 0; i < 20; i++)
		EXPECT_EQ(i + 1, arc_message(0x90, i));
	libttsim_exit();
}

TEST_F(card, bad_options_are_explained)
{
	ASSERT_EQ(NULL, card_set_option("chip", chip->name));
	EXPECT_NE(NULL, card_set_option("colour", "red"));
	EXPECT_NE(NULL, card_set_option("chip", "grayskull"));
	EXPECT_NE(NULL, card_set_option("seed", "-1"));
	EXPECT_NE(NULL, card_set_option("seed", ""));
	EXPECT_NE(NULL, card_set_option("fused-columns", "0x3fff"));
	EXPECT_NE(NULL, card_set_option("fused-rows", "0x3ff"));
	EXPECT_NE(NULL, card_set_option("fused-dram", "8"));
	EXPECT_NE(NULL, card_set_option("fault", "hang"));
	EXPECT_NE(NULL, card_set_option("fault", "hang-noc:2"));
	power_on();
	EXPECT_NE(NULL, card_set_option("seed", "1"));
}

TEST_F(card, clock_goes_down_and_up)
{
	power_on();
	ASSERT_EQ(0, arc_message(0x54, 0));
	EXPECT_EQ(chip->idle_mhz, telemetry(14));
	ASSERT_EQ(0, arc_message(0x52, 0));
	EXPECT_EQ(chip->busy_mhz, telemetry(14));
}

TEST_F(card, bad_host_accesses_end_the_card)
{
	power_on();
	EXPECT_TRUE(read_is_fatal(CARD_BAR0_BASE + 0x1fc00000, "offset 0x1fc00000 in BAR0"));
	EXPECT_TRUE(read_is_fatal(aim(RECTANGLE(TILE, OTHER), 0, 1), "read through a multicast"));
	EXPECT_TRUE(read_is_fatal(aim(DRAM0, 0x1ffffe, 1), "cross the end of window"));
	EXPECT_TRUE(read_is_fatal(aim(ARC, 0x80030440, 1), "0x80030440 of the ARC tile"));
	EXPECT_TRUE(read_is_fatal(aim(PCIE, chip->host_end, 1), "in no window"));
}

TEST_F(card, garbage_is_seeded)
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

TEST_F(card, cleared_dram_takes_little_host_memory)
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

TEST_F(card, only_strict_windows_keep_writes_in_order)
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

TEST_F(card, iatu_regions)
{
	static const uint32_t region[][2] = {
		{ 0x08, 0x1000 }, { 0x10, 0x1fff }, { 0x14, 0x8000 }, { 0x04, 1U << 31 }
	};
	uint64_t window = chip == &wormhole ? HOST(0) : 4ULL << 58;

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(region); i++)
		bar_write(CARD_BAR2_BASE + chip->iatu + 0x200 + region[i][0], region[i][1]);
	poke(TILE, SOURCE, MAGIC);
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, window + 0x1010, SOURCE, 4 }));
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, window + 0x2010, SOURCE, 4 }));
	EXPECT_EQ(0, host_word(0x1010));
	EXPECT_EQ(MAGIC, host_word(0x8010));
	EXPECT_EQ(MAGIC, host_word(0x2010));

	transfer((struct request){ CTRL_READ, PCIE, window + 0x1fc0, TARGET, 128 });
	EXPECT_TRUE(refused(TILE, "cross the edge of iATU region 1"));
}

TEST_F(card, chip_reset_loses_everything)
{
	power_on();
	poke(DRAM0, 0, MAGIC);
	poke(TILE, FLAG, MAGIC);
	libttsim_pci_config_wr32(0, 4, 0x46);
	ASSERT_EQ(0, arc_message(0x56, 0));
	EXPECT_EQ(UINT32_MAX, bar_read(NEAR_REGISTER));
	while (libttsim_pci_config_rd32(0, 0) == UINT32_MAX)
		usleep(1000);
	EXPECT_EQ(0, libttsim_pci_config_rd32(0, 4));
	EXPECT_EQ(2, arc_message(0x90, 1));
	EXPECT_NE(MAGIC, peek(DRAM0, 0));
	EXPECT_NE(MAGIC, peek(TILE, FLAG));
}

TEST_F(card, card_whose_msi_never_arrives)
{
	power_on("msi", "0");
	ASSERT_EQ(NULL, card_set_option("fault", "none"));
	poke(TILE, SOURCE, MAGIC);
	ASSERT_TRUE(transfer(MSI));
	ASSERT_TRUE(transfer(TO_HOST));
	EXPECT_EQ(0, interrupts);
	EXPECT_EQ(MAGIC, host_word(0x100));
}

TEST_F(card, fault_interrupts_lost_or_repeated)
{
	power_on();
	ASSERT_EQ(NULL, card_set_option("fault", "lose-irq:2"));
	start_requests(TILE, NIU0, MSI, 5, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(3, interrupts);
	ASSERT_EQ(NULL, card_set_option("fault", "repeat-irq"));
	start_requests(TILE, NIU0, MSI, 5, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(13, interrupts);
}

TEST_F(card, fault_reads_give_all_ones)
{
	static const struct {
		const char *fault;
		bool near, config;
	} cases[] = { { "hang-noc", true, true },
		      { "all-ones", false, true },
		      { "disappear", false, false } };

	power_on();
	poke(TILE, FLAG, MAGIC);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(NULL, card_set_option("fault", cases[i].fault));
		EXPECT_EQ(UINT32_MAX, peek(TILE, FLAG));
		EXPECT_EQ(cases[i].near, bar_read(NEAR_REGISTER) != UINT32_MAX);
		EXPECT_EQ(cases[i].config, libttsim_pci_config_rd32(0, 0) != UINT32_MAX);
		ASSERT_EQ(NULL, card_set_option("fault", "none"));
		EXPECT_EQ(MAGIC, peek(TILE, FLAG));
	}
}

TEST_F(card, fault_can_be_there_from_power_on)
{
	power_on("fault", "hang-noc");
	EXPECT_EQ(UINT32_MAX, peek(TILE, SOFT_RESET));
}

TEST_F(card, fault_silent_arc)
{
	power_on();
	ASSERT_EQ(NULL, card_set_option("fault", "silent-arc"));
	EXPECT_EQ(-1, arc_message(0x90, 1));
	ASSERT_EQ(NULL, card_set_option("fault", "none"));
	EXPECT_EQ(3, arc_message(0x90, 2));
}

TEST_F(card, fault_stalled_dma_resumes)
{
	power_on();
	poke(TILE, SOURCE, MAGIC);
	ASSERT_EQ(NULL, card_set_option("fault", "stall-dma"));
	start_requests(TILE, NIU0, TO_HOST, 8, 0);
	EXPECT_FALSE(finished(TILE));
	EXPECT_EQ(0, host_word(0x100));
	ASSERT_EQ(NULL, card_set_option("fault", "none"));
	EXPECT_TRUE(finished(TILE));
	EXPECT_EQ(MAGIC, host_word(0x100));
}

TEST_F(card, fault_garbage)
{
	power_on();
	poke(TILE, SOURCE, MAGIC);
	ASSERT_EQ(NULL, card_set_option("fault", "garbage:2"));
	start_requests(TILE, NIU0, TO_HOST, 1, 0);
	ASSERT_TRUE(settle());
	EXPECT_NE(0, host_word(0x100));
	EXPECT_NE(MAGIC, host_word(0x100));
	EXPECT_NE(MAGIC, peek(TILE, SOURCE));
	EXPECT_EQ(MAGIC, peek(TILE, SOURCE));
}

TEST_HARNESS_MAIN
