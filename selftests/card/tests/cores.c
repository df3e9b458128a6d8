// SPDX-License-Identifier: GPL-2.0
/* The cores: results, caches, sleep, and what they refuse. */
#include <unistd.h>

#include "rig.h"
#include "kselftest_harness.h"

#define FUNCTION 0x10600
#define RET 0x00008067
#define LI_S0(value) ((value) << 20 | 0x413)
#define ADD_TO_S0(value) ((value) << 20 | 0x40413)

/* s0 = a0 OP a1, and s0 = a0 OP immediate. */
#define R_TYPE(funct7, funct3) \
	((uint32_t)(funct7) << 25 | 11 << 20 | 10 << 15 | (funct3) << 12 | 0x433)
#define I_TYPE(imm, funct3) ((uint32_t)(imm) << 20 | 10 << 15 | (funct3) << 12 | 0x413)
#define LOAD(funct3) (10 << 15 | (funct3) << 12 | 0x403)
#define AMO(funct5) ((uint32_t)(funct5) << 27 | 11 << 20 | 10 << 15 | 2 << 12 | 0x42f)

static void run_instruction(uint32_t instruction, uint32_t a, uint32_t b)
{
	poke(TILE, FUNCTION, instruction);
	poke(TILE, FUNCTION + 4, RET);
	start(TILE, "one_instruction", a, b, FUNCTION);
}

TEST(arithmetic)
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

TEST(refused_instructions)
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
		{ 0xb0002473, 0, "CSR 0xb00" },
		{ 0x7c051073, 0x10, "bits 0x10 of CSR" },
		{ AMO(2), FLAG, "instruction (0x10b5242f)" },
		{ AMO(0), RAM, "atomic at 0xffb00000" },
		{ LOAD(2), FLAG + 2, "misaligned 4-byte load" },
		{ LOAD(0), CLOCK, "1-byte load at register" },
		{ LOAD(2), 0x180000, "0x180000, an unmapped address" },
		{ LOAD(2), 0xffb13138, "PC snapshot" },
		{ LOAD(2), 0xffb14000, "alias of private RAM" },
		{ LOAD(2), 0xffb12238, "0xffb12238, an unsupported control" },
		{ LOAD(2), NIU0 + 0x20c, "unsupported NIU register" },
		{ LOAD(2), STREAM0, "unsupported stream register" },
		{ LOAD(2), 0xffec0004, "mailbox" },
		{ 0x00050067, RAM, "jump to 0xffb00000" },
	};

	power_on();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run_instruction(cases[i].instruction, cases[i].a, 0);
		EXPECT_TRUE(refused(TILE, cases[i].words));
	}
}

TEST(only_the_core_at_fault_stops)
{
	power_on();
	poke(OTHER, FLAG, 0);
	start(OTHER, "poll", FLAG, FLAG);
	run_instruction(0x00100073, 0, 0);
	EXPECT_TRUE(refused(TILE, "tile (1,2) BRISC stopped at PC 0x10600: ebreak"));
	poke(OTHER, FLAG, 1);
	EXPECT_TRUE(finished(OTHER));
	run_instruction(LI_S0(7), 0, 0);
	EXPECT_TRUE(finished(TILE));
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

TEST(instruction_cache_is_stale_until_invalidated)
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
TEST(megabytes_of_different_code)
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

TEST(erratum_unused_coprocessor_wait)
{
	power_on();
	start_on(TILE, TRISC0, "coprocessor_wait", ARGUMENTS(1));
	EXPECT_TRUE(finished(TILE));
	start_on(TILE, TRISC0, "coprocessor_wait", ARGUMENTS(0));
	EXPECT_TRUE(refused(TILE, "erratum: load from 0xffe80020"));
}

TEST(erratum_fused_replay_load)
{
	power_on();
	start_on(TILE, TRISC0, "record_replay", ARGUMENTS(1 << 18));
	EXPECT_TRUE(finished(TILE));
	start_on(TILE, TRISC0, "record_replay", ARGUMENTS(0));
	EXPECT_TRUE(refused(TILE, "erratum: fused Tensix instructions"));
}

TEST(mailbox_blocks_until_written)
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

TEST(polling_grid_is_idle_and_wakes)
{
	uint32_t grid = RECTANGLE(XY(1, 2), XY(16, 11));

	power_on();
	poke(grid, FLAG, 0);
	start(grid, "poll", FLAG, FLAG);
	ASSERT_TRUE(settle());
	EXPECT_EQ(140, card_statistic("sleeps"));

	/* Writing what is there already wakes nobody. */
	poke(grid, FLAG, 0);
	ASSERT_TRUE(settle());
	EXPECT_EQ(140, card_statistic("sleeps"));

	poke(XY(16, 11), FLAG, 5);
	EXPECT_TRUE(finished(XY(16, 11)));
	EXPECT_EQ(5, result(XY(16, 11), 1));
	EXPECT_FALSE(finished(XY(15, 11)));
}

TEST(long_loop_with_calls_sleeps)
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

TEST(stream_register_wakes_a_sleeper)
{
	power_on();
	poke(TILE, STREAM0 + STREAM_LOAD, 0);
	start(TILE, "poll", STREAM0 + STREAM_COUNT, STREAM0 + STREAM_COUNT);
	ASSERT_TRUE(settle());
	poke(TILE, STREAM0 + STREAM_ADD, 3 << 6);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(3, result(TILE, 1));
}

TEST(progress_in_private_ram_is_no_spin)
{
	power_on();
	start(TILE, "count_in_ram", 100000);
	ASSERT_TRUE(finished(TILE));
	EXPECT_EQ(100000, result(TILE, 0));
}

TEST(sleep_changes_no_cycle_count)
{
	uint32_t both = RECTANGLE(XY(1, 2), XY(2, 2));

	power_on();
	for (uint32_t wait = 10000; wait < 10030; wait++) {
		uint32_t delay[2];

		for (int awake = 0; awake < 2; awake++) {
			uint32_t begin;

			poke(both, FLAG, 0);
			settle();
			begin = now();
			start(XY(1 + awake, 2), awake ? "poll_counting" : "poll", FLAG, FLAG);
			libttsim_clock(wait);
			poke(both, FLAG, 1);
			ASSERT_TRUE(finished(XY(1 + awake, 2)));
			delay[awake] = result(XY(1 + awake, 2), 0) - begin;
		}
		/* To within one turn of the loop. */
		EXPECT_LE(abs((int)(delay[0] - delay[1])), 12);
	}
}

TEST(idle_counter_follows_elapsed_time)
{
	uint32_t before;

	power_on();
	before = peek(TILE, CLOCK);
	ASSERT_FALSE(card_run(1000));
	usleep(10000);
	EXPECT_GE(peek(TILE, CLOCK) - before, 13500000);
}

TEST_HARNESS_MAIN
