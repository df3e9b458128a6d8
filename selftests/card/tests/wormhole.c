// SPDX-License-Identifier: GPL-2.0
/* What only a Wormhole has. */
#include "rig.h"
#include "kselftest_harness.h"

#define WINDOW_CONFIG (CARD_BAR0_BASE + 0x1fc00000)
#define POST_CODE 0x1ff30060
#define STATIC_VC (1ULL << 29)
#define CODE_RAM 0xffc00000

FIXTURE(card) {};

FIXTURE_SETUP(card)
{
	chip = &wormhole;
}

FIXTURE_TEARDOWN(card)
{
}

static uint32_t raw_place(uint32_t tile, uint32_t niu)
{
	return peek(tile, niu + chip->niu_node_id) & 0xfff;
}

TEST(default_is_an_n150_that_needs_no_power_message)
{
	chip = &wormhole;
	ASSERT_EQ(NULL, card_set_option("chip", "wormhole"));
	libttsim_init();
	EXPECT_EQ(0xc0de, bar_read(CARD_BAR0_BASE + POST_CODE) >> 16);
	EXPECT_EQ(1, __builtin_popcount(arc_message(0x57, 0)));
	EXPECT_EQ(0x180, telemetry(1));
	EXPECT_EQ(0x555, telemetry(22));
	EXPECT_EQ(UINT32_MAX, telemetry(34));
	EXPECT_EQ(500, arc_message(0x34, 0));
	poke(tensix(7, 8), FLAG, MAGIC);
	EXPECT_EQ(MAGIC, peek(tensix(7, 8), FLAG));
}

TEST_F(card, fused_rows_come_last)
{
	uint32_t rectangle = RECTANGLE(XY(19, 18), XY(25, 25));

	/* Raw rows 10 and 7, as in the ISA documentation's example. */
	power_on("fused-rows", "0x104");
	EXPECT_EQ(0x104, arc_message(0x57, 0));
	EXPECT_EQ(0x14, libttsim_pci_config_rd32(0, 0x2c) >> 16);
	EXPECT_EQ(XY(1, 5), raw_place(XY(18, 22), NIU0));
	EXPECT_EQ(XY(6, 8), raw_place(XY(22, 23), NIU0));
	EXPECT_EQ(XY(9, 11), raw_place(XY(25, 25), NIU0));
	EXPECT_EQ(XY(3, 3), raw_place(XY(22, 23), NIU1));
	EXPECT_EQ(XY(25, 25), peek(XY(9, 11), NIU0 + chip->niu_logical_id));
	EXPECT_EQ(0x4c1, peek(TILE, NIU0 + 0x110));
	EXPECT_EQ(0x832, peek(TILE, NIU1 + 0x110));
	EXPECT_TRUE(read_is_fatal(aim(XY(18, 26), 0, 1), "fused off"));

	/* A multicast steps over them. */
	EXPECT_TRUE(transfer((struct request){ CTRL_MULTICAST, rectangle, TARGET, SOURCE, 4 }));
}

TEST_F(card, raw_coordinates_differ_by_noc)
{
	power_on();
	poke(XY(5, 2), 0, MAGIC);
	start_requests(TILE, NIU1, (struct request){ CTRL_READ, XY(4, 1), 0, TARGET, 4 }, 1, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(MAGIC, peek(TILE, TARGET));
	EXPECT_TRUE(read_is_fatal(aim(XY(17, 19), 0, 1), "where there is no tile"));
}

TEST_F(card, firing_leaves_raw_coordinates)
{
	power_on();
	start_requests(TILE, NIU1, (struct request){ CTRL_READ, OTHER, 0, TARGET, 4 }, 2, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(XY(6, 8) << 4, peek(TILE, NIU1 + 0x04));
	EXPECT_EQ(XY(8, 10) << 4, peek(TILE, NIU1 + 0x10));
}

TEST_F(card, windows_of_each_size)
{
	static const struct {
		uint64_t window, offset, shift;
	} cases[] = { { 155, 0x09b00000, 20 }, { 165, 0x0ae00000, 21 }, { 185, 0x1e000000, 24 } };

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t shift = cases[i].shift, end = (1ULL << shift) - 4;
		uint64_t config = 0x70000000 >> shift | (uint64_t)DRAM0 << (36 - shift);

		bar_write(WINDOW_CONFIG + 8 * cases[i].window, config);
		bar_write(WINDOW_CONFIG + 8 * cases[i].window + 4, config >> 32);
		bar_write(CARD_BAR0_BASE + cases[i].offset + end, MAGIC + i);
		EXPECT_EQ(MAGIC + i, peek(DRAM0, 0x70000000 + end));
	}
}

TEST_F(card, static_vc_keeps_writes_in_order)
{
	uint64_t config;

	power_on("reorder", "50");
	config = (TILE | STATIC_VC) << 16;
	libttsim_pci_mem_wr_bytes(WINDOW_CONFIG, &config, sizeof(config));
	for (uint32_t i = 0; i < 100; i++) {
		bar_write(CARD_BAR0_BASE + FLAG, 1);
		bar_write(CARD_BAR0_BASE + FLAG, 2);
		ASSERT_EQ(2, bar_read(CARD_BAR0_BASE + FLAG));
	}
}

TEST_F(card, bar4_needs_its_inbound_region)
{
	uint64_t post_code = CARD_BAR4_BASE + POST_CODE - 0x1e000000;

	power_on();
	EXPECT_TRUE(read_is_fatal(post_code, "before inbound iATU region 1"));
	bar_write(CARD_BAR2_BASE + 0x1514, 0x1e000000);
	bar_write(CARD_BAR2_BASE + 0x1504, 0xc8000400);
	EXPECT_EQ(0xc0de, bar_read(post_code) >> 16);
}

TEST_F(card, host_window_ends_below_4_gib)
{
	power_on();
	transfer((struct request){ CTRL_READ, PCIE, HOST(0xfffdffe0), TARGET, 64 });
	EXPECT_TRUE(refused(TILE, "at 0x8fffdffe0 of the PCIe tile, in no window"));
	transfer((struct request){ CTRL_READ, PCIE, 0, TARGET, 64 });
	EXPECT_TRUE(refused(TILE, "at 0 of the PCIe tile, in no window"));
}

TEST_F(card, msi_goes_through_a_region)
{
	power_on();
	bar_write(CARD_BAR2_BASE + 0x1210, 0xfff);
	bar_write(CARD_BAR2_BASE + 0x1214, MSI_ADDRESS);
	bar_write(CARD_BAR2_BASE + 0x1204, 1U << 31);
	ASSERT_TRUE(transfer((struct request){ CTRL_WRITE, PCIE, HOST(0), SOURCE, 4 }));
	EXPECT_EQ(1, interrupts);
}

TEST_F(card, inline_write_to_l1_takes_a_byte_mask)
{
	power_on();
	ASSERT_TRUE(transfer((struct request){ CTRL_INLINE, OTHER, TARGET + 8, 0, 0xf00, MAGIC }));
	EXPECT_EQ(MAGIC, peek(OTHER, TARGET + 8));
	transfer((struct request){ CTRL_INLINE, OTHER, TARGET + 8, 0, 0xf, MAGIC });
	EXPECT_TRUE(refused(TILE, "byte mask 0xf is not that aligned word"));
}

TEST_F(card, erratum_transaction_id_to_the_host)
{
	power_on();
	EXPECT_TRUE(transfer((struct request){ CTRL_POSTED, PCIE, HOST(0), SOURCE, 4, .id = 3 }));
	transfer((struct request){ CTRL_WRITE, PCIE, HOST(0), SOURCE, 4, .id = 3 });
	EXPECT_TRUE(refused(TILE, "erratum: the PCIe and ARC tiles"));
}

TEST_F(card, erratum_load_passes_a_narrow_store)
{
	static const uint32_t places[] = { FLAG, RAM };

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		char words[64];

		start(TILE, "byte_then_word", places[i], 7, 1);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(0x700, result(TILE, 0));
		start(TILE, "byte_then_word", places[i], 7, 0);
		snprintf(words, sizeof(words), "may pass the store to %#x", places[i] + 1);
		EXPECT_TRUE(refused(TILE, words));
	}
}

TEST_F(card, blackholes_extras_are_refused)
{
	static const struct {
		uint32_t instruction, a;
		const char *words;
	} cases[] = {
		{ 0x0ff0000f, 0, "fence, which orders nothing" },
		{ 0x7c052073, 8, "RV32IM (0x7c052073)" },
		{ AMO(0), FLAG, "RV32IM (0x00b5242f)" },
		{ LOAD(2), RAM + 4096, "private RAM that is out of reach" },
		{ LOAD(2), 0xffb12228, "0xffb12228, an unsupported control" },
		{ LOAD(2), NIU0 + 8, "unsupported NIU register" },
		{ LOAD(2), CODE_RAM, "code RAM, which no load" },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run_instruction(cases[i].instruction, cases[i].a, 0);
		EXPECT_TRUE(refused(TILE, cases[i].words));
	}
}

TEST_F(card, ncrisc_runs_from_its_code_ram)
{
	power_on();
	for (uint32_t value = 1; value <= 2; value++) {
		noc_write(TILE, SOURCE, (uint32_t[]){ LI_S0(value), RET }, 8);
		start_on(TILE, NCRISC, "fill_code_ram", ARGUMENTS(SOURCE / 16, 1024, 1, CODE_RAM));
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(value, result(TILE, 0));
		/* Eight units in eleven cycles. */
		EXPECT_LT(abs((int)result(TILE, 1) - 1408), 140);
	}
	start_on(TILE, NCRISC, "fill_code_ram", ARGUMENTS(SOURCE / 16, 1024, 0, CODE_RAM));
	EXPECT_TRUE(refused(TILE, "while the mover fills the code RAM"));
}

TEST_F(card, code_ram_in_use_cannot_be_filled)
{
	power_on();
	poke(TILE, SOURCE, 0x0000006f); /* j . */
	start_on(TILE, NCRISC, "fill_code_ram", ARGUMENTS(SOURCE / 16, 1, 1, CODE_RAM));
	ASSERT_TRUE(settle());

	/* BRISC: lui t0, 0xffb11; li s0, 0x40; sw s0, 16(t0); j . */
	noc_write(TILE, 0, (uint32_t[]){ 0xffb112b7, LI_S0(0x40), 0x0082a823, 0x6f }, 16);
	poke(TILE, SOFT_RESET, 0x7000);
	EXPECT_TRUE(refused(TILE, "while NCRISC runs from it"));
}

TEST_HARNESS_MAIN
