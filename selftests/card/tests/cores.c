// SPDX-License-Identifier: GPL-2.0
/* The cores: results, caches, sleep, and what they refuse. */
#include <unistd.h>

#include "both_chips.h"

TEST_F(card, arithmetic)
{
	static const struct {
		uint32_t instruction, a, b, result;
	} cases[] = {
		{ R_TYPE(0, 0), -1, 3, 2 },
		{ R_TYPE(0x20, 0), 1, 3, -2 },
		{ R_TYPE(0, 1), 1, 33, 2 },
		{ R_TYPE(0, 2), -1, 0, 1 },
		{ R_TYPE(0, 3), -1, 0, 0 },
		{ R_TYPE(0, 4), 6, 3, 5 },
		{ R_TYPE(0, 5), -4, 1, 0x7ffffffe },
		{ R_TYPE(0x20, 5), -4, 1, -2 },
		{ R_TYPE(0, 6), 6, 3, 7 },
		{ R_TYPE(0, 7), 6, 3, 2 },
		{ I_TYPE(0xfff, 3), 5, 0, 1 },
		{ I_TYPE(0x41f, 5), 0x80000000, 0, -1 },
		{ R_TYPE(1, 0), -3, 5, -15 },
		{ R_TYPE(1, 1), -1, -1, 0 },
		{ R_TYPE(1, 2), -1, -1, -1 },
		{ R_TYPE(1, 3), -1, -1, -2 },
		{ R_TYPE(1, 4), -7, 2, -3 },
		{ R_TYPE(1, 4), 7, 0, -1 },
		{ R_TYPE(1, 4), 0x80000000, -1, 0x80000000 },
		{ R_TYPE(1, 5), -7, 2, 0x7ffffffc },
		{ R_TYPE(1, 6), -7, 2, -1 },
		{ R_TYPE(1, 6), 0x80000000, -1, 0 },
		{ R_TYPE(1, 7), 7, 0, 7 },
		{ LOAD(0), FLAG + 3, 0, -127 },
		{ LOAD(1), FLAG + 2, 0, 0xffff8182 },
		{ LOAD(4), FLAG + 1, 0, 0x83 },
		{ LOAD(5), FLAG, 0, 0x8384 },
	};

	power_on();
	poke(TILE, FLAG, 0x81828384);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run_instruction(cases[i].instruction, cases[i].a, cases[i].b);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(cases[i].result, result(TILE, 0))
		TH_LOG("instruction %#x", cases[i].instruction);
	}
}

TEST_F(card, bit_manipulation_is_blackholes_alone)
{
	static const struct {
		uint32_t instruction, a, b, result;
	} cases[] = {
		{ R_TYPE(0x10, 2), 3, 1, 7 },
		{ R_TYPE(0x10, 4), 3, 1, 13 },
		{ R_TYPE(0x10, 6), 3, 1, 25 },
		{ R_TYPE(0x20, 7), 6, 3, 4 },
		{ R_TYPE(0x20, 6), 1, -1, 1 },
		{ R_TYPE(0x20, 4), 6, 3, ~5U },
		{ R_TYPE(5, 4), -1, 1, -1 },
		{ R_TYPE(5, 5), -1, 1, 1 },
		{ R_TYPE(5, 6), -1, 1, 1 },
		{ R_TYPE(5, 7), -1, 1, -1 },
		{ R_TYPE(0x30, 1), 0x80000001, 1, 3 },
		{ R_TYPE(0x30, 5), 3, 32, 3 },
		{ I_TYPE(0x601, 5), 3, 0, 0x80000001 },
		{ I_TYPE(0x600, 1), 0, 0, 32 },
		{ I_TYPE(0x601, 1), 8, 0, 3 },
		{ I_TYPE(0x602, 1), 0xf1, 0, 5 },
		{ I_TYPE(0x604, 1), 0x180, 0, -128 },
		{ I_TYPE(0x605, 1), 0x18000, 0, -32768 },
		{ 0x08054433, -1, 0, 0xffff },
		{ I_TYPE(0x287, 5), 0x00100001, 0, 0x00ff00ff },
		{ I_TYPE(0x698, 5), 0x01020304, 0, 0x04030201 },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char words[64];

		snprintf(words, sizeof(words), "RV32IM (%#010x)", cases[i].instruction);
		run_instruction(cases[i].instruction, cases[i].a, cases[i].b);
		if (chip == &wormhole) {
			EXPECT_TRUE(refused(TILE, words));
			continue;
		}
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(cases[i].result, result(TILE, 0))
		TH_LOG("instruction %#x", cases[i].instruction);
	}
}

TEST_F(card, refused_instructions)
{
	static const struct {
		uint32_t instruction, a;
		const char *words;
	} cases[] = {
		{ 0x00100073, 0, "ebreak" },
		{ 0x00000073, 0, "ecall" },
		{ 0x0000100f, 0, "fence.i" },
		{ 0x0f50000f, 0, "kind of fence" },
		{ 0xffffffff, 0, "illegal or unsupported instruction (0xffffffff)" },
		{ LOAD(2), FLAG + 2, "misaligned 4-byte load" },
		{ LOAD(0), CLOCK, "1-byte load at register" },
		{ LOAD(2), 0x180000, "0x180000, an unmapped address" },
		{ LOAD(2), 0xffb13138, "PC snapshot" },
		{ LOAD(2), 0xffb14000, "alias of private RAM" },
		{ LOAD(2), 0xffb12238, "0xffb12238, an unsupported control" },
		{ LOAD(2), NIU0 + 0x20c, "unsupported NIU register" },
		{ LOAD(2), STREAM0 + 4, "unsupported stream register" },
		{ LOAD(2), 0xffec0004, "mailbox" },
		{ 0x00050067, RAM, "jump to 0xffb00000" },
		{ 0x00050067, 0xffc00000, "jump to 0xffc00000" },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run_instruction(cases[i].instruction, cases[i].a, 0);
		EXPECT_TRUE(refused(TILE, cases[i].words));
	}
}

TEST_F(card, only_the_core_at_fault_stops)
{
	char words[64];

	power_on();
	poke(OTHER, FLAG, 0);
	start(OTHER, "poll", FLAG, FLAG);
	run_instruction(0x00100073, 0, 0);
	snprintf(words, sizeof(words), "tile (%u,%u) BRISC stopped at PC 0x10600: ebreak",
		 TILE % 64, TILE / 64);
	EXPECT_TRUE(refused(TILE, words));
	poke(OTHER, FLAG, 1);
	EXPECT_TRUE(finished(OTHER));
	run_instruction(LI_S0(7), 0, 0);
	EXPECT_TRUE(finished(TILE));
}

TEST_F(card, reset_pc_can_be_moved)
{
	power_on();
	start(TILE, "store_word", chip->trisc0_reset_pc, FUNCTION);
	ASSERT_TRUE(finished(TILE));
	start(TILE, "store_word", chip->trisc0_reset_pc + 12, 1);
	ASSERT_TRUE(finished(TILE));
	poke(TILE, FUNCTION, 0x00100073);
	start_on(TILE, TRISC0, "load_word", ARGUMENTS(FLAG));
	EXPECT_TRUE(refused(TILE, "TRISC0 stopped at PC 0x10600: ebreak"));
}

TEST_F(card, instruction_cache_is_stale_until_invalidated)
{
	power_on();
	for (uint32_t invalidate = 0; invalidate < 2; invalidate++) {
		poke(TILE, FUNCTION, LI_S0(1));
		poke(TILE, FUNCTION + 4, RET);
		start(TILE, "patch_and_call", FUNCTION, LI_S0(2), invalidate);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(1, result(TILE, 1));
		EXPECT_EQ(invalidate ? 2 : 1, result(TILE, 0));
	}
}

/* More lines of code than the decoder keeps, while another core's cache must stay usable. */
TEST_F(card, megabytes_of_different_code)
{
	static uint32_t code[1 << 18];

	power_on();
	poke(OTHER, FLAG, 0);
	start(OTHER, "poll", FLAG, FLAG);
	for (uint32_t round = 0; round < 6; round++) {
		uint32_t sum = 0;

		srandom(round + 1);
		code[0] = LI_S0(0);
		for (size_t i = 1; i < ARRAY_SIZE(code) - 1; i++) {
			uint32_t addend = random() % 2048;

			code[i] = ADD_TO_S0(addend);
			sum += addend;
		}
		code[ARRAY_SIZE(code) - 1] = RET;
		noc_write(TILE, TARGET, code, sizeof(code));
		start(TILE, "one_instruction", 0, 0, TARGET);
		ASSERT_TRUE(finished(TILE));
		EXPECT_EQ(sum, result(TILE, 0));
	}
	poke(OTHER, FLAG, 9);
	ASSERT_TRUE(finished(OTHER));
	EXPECT_EQ(9, result(OTHER, 1));
}

TEST_F(card, erratum_unused_coprocessor_wait)
{
	power_on();
	start_on(TILE, TRISC0, "coprocessor_wait", ARGUMENTS(1));
	EXPECT_TRUE(finished(TILE));
	start_on(TILE, TRISC0, "coprocessor_wait", ARGUMENTS(0));
	EXPECT_TRUE(refused(TILE, "erratum: load from 0xffe80020"));
}

TEST_F(card, mailbox_blocks_until_written)
{
	power_on();
	start_on(TILE, TRISC0, "load_word", ARGUMENTS(0xffec0000));
	ASSERT_TRUE(settle());
	EXPECT_EQ(0, peek(TILE, DONE));

	/* BRISC: lui t0, 0xffec1; li s0, 77; sw s0, 0(t0); j . */
	noc_write(TILE, 0, (uint32_t[]){ 0xffec12b7, LI_S0(77), 0x0082a023, 0x6f }, 16);
	poke(TILE, SOFT_RESET, ALL_HELD & ~0x1800);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(77, result(TILE, 0));
}

TEST_F(card, polling_grid_is_idle_and_wakes)
{
	uint32_t last = tensix(chip->columns - 1, chip->rows - 1), grid = RECTANGLE(TILE, last);

	power_on();
	poke(grid, FLAG, 0);
	start(grid, "poll", FLAG, FLAG);
	ASSERT_TRUE(settle());
	EXPECT_EQ(chip->columns * chip->rows, card_statistic("sleeps"));

	/* Writing what is there already wakes nobody. */
	poke(grid, FLAG, 0);
	ASSERT_TRUE(settle());
	EXPECT_EQ(chip->columns * chip->rows, card_statistic("sleeps"));

	poke(last, FLAG, 5);
	EXPECT_TRUE(finished(last));
	EXPECT_EQ(5, result(last, 1));
	EXPECT_FALSE(finished(last - 1));
}

TEST_F(card, long_loop_with_calls_sleeps)
{
	static const uint32_t zeros[4 * 130];

	power_on();
	noc_write(TILE, TARGET, zeros, sizeof(zeros));
	start(TILE, "poll_many", TARGET, 130);
	ASSERT_TRUE(settle());
	poke(TILE, TARGET + 16 * 129, 1);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(TARGET + 16 * 129, result(TILE, 0));
}

TEST_F(card, stream_register_wakes_a_sleeper)
{
	power_on();
	poke(TILE, STREAM_LOAD, 0);
	start(TILE, "poll", STREAM_COUNT, STREAM_COUNT);
	ASSERT_TRUE(settle());
	poke(TILE, STREAM_ADD, 3 << 6);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(3, result(TILE, 1));
}

TEST_F(card, progress_in_private_ram_is_no_spin)
{
	power_on();
	start(TILE, "count_in_ram", 100000);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(100000, result(TILE, 0));
}

TEST_F(card, sleep_changes_no_cycle_count)
{
	uint32_t both = RECTANGLE(TILE, tensix(1, 0));

	power_on();
	for (uint32_t wait = 10000; wait < 10030; wait++) {
		uint32_t delay[2];

		for (int awake = 0; awake < 2; awake++) {
			uint32_t begin;

			poke(both, FLAG, 0);
			settle();
			begin = now();
			start(tensix(awake, 0), awake ? "poll_counting" : "poll", FLAG, FLAG);
			libttsim_clock(wait);
			poke(both, FLAG, 1);
			ASSERT_TRUE(finished(tensix(awake, 0)));
			delay[awake] = result(tensix(awake, 0), 0) - begin;
		}
		/* To within one turn of the loop. */
		EXPECT_LE(abs((int)(delay[0] - delay[1])), 12);
	}
}

TEST_F(card, idle_counter_follows_elapsed_time)
{
	uint32_t before;

	power_on();
	before = peek(TILE, CLOCK);
	ASSERT_FALSE(card_run(1000));
	/* The bridge does not run the card after this. */
	libttsim_pci_config_rd32(0, 0);
	usleep(10000);
	EXPECT_GE(peek(TILE, CLOCK) - before, chip->busy_mhz * 10000);
}

TEST_HARNESS_MAIN
