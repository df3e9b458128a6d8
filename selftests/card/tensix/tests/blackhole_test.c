// SPDX-License-Identifier: GPL-2.0
/* The coprocessor's timing, the races that it catches, and what it refuses, on Blackhole. */
#include <kselftest_harness.h>

#include "rig.h"

#define MVMUL_AT(row) (0x26004000 | (row))
#define PACR_LAST 0x41008001
#define FEED_A 0x43000121
#define RELEASE_A 0x36400000
#define SET_GPR0(value) (0x45000000 | (value) << 8)
#define ADD_TO_GPR0(gpr) (0x58000000 | (gpr) << 6)
#define SFPLOAD_L0 0x70022000
#define SFPSTORE_L0 0x72022000

enum { UNPACKER0_IDLE = 1, PACKER_IDLE = 3, FPU_IDLE = 4, SRCA_VALID = 7, STORES_DONE = 10 };

FIXTURE(tensix)
{
	struct rig *rig;
};

FIXTURE_SETUP(tensix)
{
	self->rig = malloc(sizeof(*self->rig));
	ASSERT_NE(NULL, self->rig);
	rig_power_on(self->rig, TENSIX_BLACKHOLE, 1);
	rig_set_up_bf16(self->rig);
	ASSERT_STREQ("", self->rig->fault);
}

FIXTURE_TEARDOWN(tensix)
{
	tensix_destroy(self->rig->tx);
	free(self->rig);
}

TEST_F(tensix, three_threads_add_two_tiles)
{
	struct rig *rig = self->rig;
	int wrong = 0;

	for (int i = 0; i < RIG_TILE_VALUES; i++) {
		rig->l1[RIG_TILE_A / 2 + i] = rig_bf16(i % 101);
		rig->l1[RIG_TILE_B / 2 + i] = rig_bf16(-(i % 37));
	}
	/* The consumers start first, so each has to wait. */
	rig_push(rig, PACKER, WAIT_FOR_POST(BLOCK_PACK), RUN_MOP, STALL_FOR(PACKER_IDLE), SEMGET);
	for (int i = 0; i < 8; i++)
		rig_push(rig, MATH, ELWADD);
	rig_push(rig, MATH, RELEASE_SOURCES, STALL_FOR(FPU_IDLE), SEMPOST);
	rig_push(rig, UNPACKER, UNPACK_A, UNPACK_B);

	ASSERT_TRUE(rig_outcome_is(rig, ""));
	for (int i = 0; i < RIG_TILE_VALUES; i++)
		wrong += rig->l1[RIG_TILE_OUT / 2 + i] != rig_bf16(i % 101 - i % 37);
	EXPECT_EQ(0, wrong);
	EXPECT_EQ(0U, rig_load(rig, PACKER, RIG_SEMAPHORE(0)));
}

TEST_F(tensix, unpackers_share_64_bytes_a_cycle)
{
	uint64_t start = self->rig->cycle;

	rig_push(self->rig, UNPACKER, UNPACK_A, UNPACK_B, UNPACK_A, UNPACK_B);
	/* A cycle to the gate, and two for the first address. */
	EXPECT_EQ(3U + 4 * 2048 / 64, rig_cycles_since(self->rig, UNPACKER, start));
}

TEST_F(tensix, packer_moves_64_bytes_a_cycle)
{
	uint64_t start = self->rig->cycle;

	rig_push(self->rig, PACKER, RUN_MOP, RUN_MOP);
	EXPECT_EQ(2U + 2 * 2048 / 64, rig_cycles_since(self->rig, PACKER, start));
}

TEST_F(tensix, fpu_stalls_only_on_a_block_just_written)
{
	struct rig *rig = self->rig;
	uint64_t start;

	rig_fill_sources(rig);
	start = rig->cycle;
	for (int i = 0; i < 20; i++)
		rig_push(rig, MATH, MVMUL_AT(i % 5 * 8));
	EXPECT_EQ(20U + 5, rig_cycles_since(rig, MATH, start));

	start = rig->cycle;
	for (int i = 0; i < 20; i++)
		rig_push(rig, MATH, MVMUL_AT(0));
	EXPECT_EQ(1U + 20 * 5, rig_cycles_since(rig, MATH, start));
}

TEST_F(tensix, a_signal_is_not_put_off)
{
	struct rig *rig = self->rig;
	uint64_t start = rig->cycle;

	rig_push(rig, PACKER, RUN_MOP, STALL_FOR(PACKER_IDLE), STOREREG);
	while (!rig->signalled_at && tensix_next_event(rig->tx) != TENSIX_IDLE) {
		rig->cycle = tensix_next_event(rig->tx);
		tensix_run(rig->tx, rig->cycle);
	}
	EXPECT_EQ(rig->cycle, rig->signalled_at);
	EXPECT_EQ(start + 4 + 2048 / 64, rig->signalled_at);
}

TEST_F(tensix, mop_and_replay_expand)
{
	/* Two passes of: start, loop0, loop1, loop0, last, end0. Loop1 replays two additions. */
	static const uint32_t words[] = { 2, 2, ADD_TO_GPR0(1), ADD_TO_GPR0(2), NOP, ADD_TO_GPR0(3),
					  0x04078020, ADD_TO_GPR0(5), ADD_TO_GPR0(6) };
	struct rig *rig = self->rig;

	for (unsigned int i = 0; i < 9; i++) {
		rig_store(rig, MATH, RIG_MOP(i), words[i]);
		rig_store(rig, MATH, RIG_GPR(i), i ? 1U << 4 * (i - 1) : 0);
	}
	rig_push(rig, MATH, 0x04078021, ADD_TO_GPR0(4), ADD_TO_GPR0(4), RUN_MOP);
	ASSERT_TRUE(rig_outcome_is(rig, ""));
	EXPECT_EQ(0x114422U, rig_load(rig, MATH, RIG_GPR(0)));
}

TEST_F(tensix, a_wait_holds_only_the_units_in_its_mask)
{
	struct rig *rig = self->rig;

	rig_store(rig, MATH, RIG_GPR(0), 0);
	rig_push(rig, MATH, WAIT_FOR_POST(BLOCK_FPU), SET_GPR0(1), ZEROACC_ALL, SET_GPR0(2));
	EXPECT_FALSE(rig_drain(rig, MATH));
	EXPECT_EQ(1U, rig_load(rig, MATH, RIG_GPR(0)));
}

TEST_F(tensix, a_wait_and_a_full_fifo_survive_core_reset)
{
	struct rig *rig = self->rig;
	unsigned int accepted = 0;

	rig_store(rig, MATH, RIG_GPR(0), 0);
	rig_push(rig, MATH, WAIT_FOR_POST(BLOCK_ALL));
	for (unsigned int i = 1; i <= 40; i++)
		accepted += rig_store(rig, MATH, RIG_PUSH, SET_GPR0(i)) == TENSIX_DONE;
	/* One stands at the gate. */
	EXPECT_EQ(28U + 1, accepted);

	tensix_core_reset(rig->tx, MATH, rig->cycle);
	EXPECT_FALSE(rig_drain(rig, MATH));
	rig_store(rig, PACKER, RIG_SEMAPHORE(0), 0);
	EXPECT_TRUE(rig_drain(rig, MATH));
	EXPECT_EQ(accepted, rig_load(rig, MATH, RIG_GPR(0)));
}

/* No register shows who holds a bank, so firmware releases until it blocks, then feeds one. */
TEST_F(tensix, held_banks_can_be_emptied_blind)
{
	struct rig *rig = self->rig;

	for (unsigned int unpacked = 0; unpacked < 6; unpacked++) {
		unsigned int asked = 0;

		for (unsigned int i = 0; i < unpacked; i++)
			rig_push(rig, UNPACKER, UNPACK_A);
		tensix_core_reset(rig->tx, UNPACKER, rig->cycle);
		do {
			asked++;
			rig_push(rig, MATH, STALL_FOR(SRCA_VALID), RELEASE_A);
		} while (rig_drain(rig, MATH) && asked < 9);
		EXPECT_EQ(unpacked + 1, asked);

		rig_push(rig, UNPACKER, FEED_A);
		EXPECT_TRUE(rig_drain(rig, UNPACKER) && rig_drain(rig, MATH));
		EXPECT_TRUE(rig_outcome_is(rig, ""));
	}
}

TEST_F(tensix, reset_brings_back_the_seeded_garbage)
{
	struct rig *rig = self->rig;
	uint32_t garbage = rig_load(rig, MATH, RIG_GPR(7));

	rig_store(rig, MATH, RIG_GPR(7), ~garbage);
	rig_push(rig, MATH, ELWADD);
	tensix_reset(rig->tx);
	EXPECT_EQ(TENSIX_IDLE, tensix_next_event(rig->tx));
	EXPECT_TRUE(rig_drain(rig, MATH));
	EXPECT_EQ(garbage, rig_load(rig, MATH, RIG_GPR(7)));

	tensix_destroy(rig->tx);
	rig_power_on(rig, TENSIX_BLACKHOLE, 2);
	EXPECT_NE(garbage, rig_load(rig, MATH, RIG_GPR(7)));
}

TEST_F(tensix, a_fault_names_the_pusher_and_frees_the_thread)
{
	struct rig *rig = self->rig;
	uint32_t pc = rig->cycle + 2;

	/* The ELWADD would wait for its operands for ever. */
	rig_push(rig, MATH, WAIT_FOR_POST(BLOCK_ALL), 0xb2060000, ELWADD);
	rig_store(rig, PACKER, RIG_SEMAPHORE(0), 0);
	EXPECT_TRUE(rig_outcome_is(rig, "SETC16 (0xb2060000): thread configuration word 6"));
	EXPECT_EQ(MATH, rig->fault_core);
	EXPECT_EQ(pc, rig->fault_pc);
	EXPECT_TRUE(rig_drain(rig, MATH));
}

TEST_F(tensix, config_store_races_with_the_next_push)
{
	struct rig *rig = self->rig;

	rig_store(rig, UNPACKER, RIG_CONFIG(76), 0x200);
	rig_push(rig, UNPACKER, STALL_FOR(STORES_DONE), UNPACK_A);
	EXPECT_TRUE(rig_outcome_is(rig, ""));
	rig_store(rig, UNPACKER, RIG_CONFIG(76), 0x300);
	rig_push(rig, UNPACKER, UNPACK_A);
	EXPECT_TRUE(rig_outcome_is(rig, "overtakes the write of configuration word 76"));
}

TEST_F(tensix, mop_words_race_with_the_expander)
{
	rig_push(self->rig, PACKER, RUN_MOP);
	EXPECT_EQ(TENSIX_REFUSED, rig_store(self->rig, PACKER, RIG_MOP(1), 4));
	EXPECT_TRUE(rig_outcome_is(self->rig, "MOP word 1"));
}

TEST_F(tensix, races_are_caught)
{
	static const struct rig_race races[] = {
		{ MATH, ELWADD, STALL_FOR(FPU_IDLE), SEMPOST, "access to Dst" },
		{ MATH, MVMUL_AT(0), STALL_FOR(FPU_IDLE), SFPLOAD_L0, "writing Dst row 0" },
		{ MATH, SFPMAD_TO_L0, SFPNOP, SFPIADD_TO_L0, "SFPNOP is missing" },
		{ PACKER, PACR_LAST, STALL_FOR(PACKER_IDLE), ZEROACC_ALL, "still being packed" },
		{ PACKER, PACR_LAST, STALL_FOR(PACKER_IDLE), SFPSTORE_L0, "still being packed" },
		{ PACKER, PACR_LAST, STALL_FOR(PACKER_IDLE), STOREREG, "thread's packing" },
		{ PACKER, PACR_LAST, STALL_FOR(PACKER_IDLE), WRCFG_GPR0(24), "under the packer" },
		{ PACKER, WRCFG_GPR0(69), NOP, PACR_LAST, "word 69: a NOP is missing" },
		{ UNPACKER, UNPACK_A, STALL_FOR(UNPACKER0_IDLE), STOREREG, "thread's unpacking" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(races); i++) {
		EXPECT_TRUE(rig_catches(self->rig, &races[i]))
			TH_LOG("race %zu", i);
	}
}

TEST_F(tensix, the_interlock_covers_other_readers_of_a_product)
{
	uint64_t start = self->rig->cycle;

	rig_push(self->rig, MATH, SFPMAD_TO_L0, SFPMOV_FROM_L0);
	EXPECT_EQ(1U + 2 + 1, rig_cycles_since(self->rig, MATH, start));
	EXPECT_TRUE(rig_outcome_is(self->rig, ""));
}

TEST_F(tensix, refusals_name_the_feature)
{
	static const struct {
		uint32_t addr;
		uint32_t value;
		const char *words;
	} refusals[] = {
		{ RIG_PUSH, 0x59000000, "SUBDMAREG" },
		{ RIG_PUSH, 0x93000000, "SFPLOADMACRO" },
		{ RIG_PUSH, 0xbf000000, "undefined opcode" },
		{ RIG_PUSH, STALL_FOR(5), "condition 5" },
		{ RIG_PUSH, SEMGET, "semaphore 0 is taken at 0" },
		{ RIG_PUSH, 0xa400000c, "exactly one semaphore" },
		{ RIG_PUSH, 0x01200000, "33 steps" },
		{ RIG_PUSH, RELEASE_A, "releases SrcA" },
		{ RIG_PUSH, 0x41001000, "writing zeros" },
		{ RIG_PUSH, 0x88000000, "flag stack is empty" },
		{ RIG_PUSH + 0x10000, NOP, "hangs" },
		{ RIG_CONFIG(4), 0, "configuration word 4" },
		{ RIG_CONFIG(1), 1, "stochastic rounding" },
	};
	struct rig *rig = self->rig;

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		rig_store(rig, MATH, refusals[i].addr, refusals[i].value);
		EXPECT_TRUE(rig_outcome_is(rig, refusals[i].words));
	}
	EXPECT_EQ(TENSIX_REFUSED, rig_store(rig, TENSIX_CORE_NC, RIG_PUSH, NOP));
}

TEST_F(tensix, transfers_stay_inside_l1)
{
	struct rig *rig = self->rig;

	rig_store(rig, UNPACKER, RIG_CONFIG(76), (RIG_L1_SIZE - 2048) / 16 - 1);
	rig_push(rig, UNPACKER, STALL_FOR(STORES_DONE), UNPACK_A);
	EXPECT_TRUE(rig_outcome_is(rig, ""));
	rig_store(rig, UNPACKER, RIG_CONFIG(76), (RIG_L1_SIZE - 2048) / 16);
	rig_push(rig, UNPACKER, STALL_FOR(STORES_DONE), UNPACK_A);
	EXPECT_TRUE(rig_outcome_is(rig, "past the end of L1"));

	rig_store(rig, PACKER, RIG_CONFIG(69), (RIG_L1_SIZE - 2048) / 16);
	rig_push(rig, PACKER, STALL_FOR(STORES_DONE), RUN_MOP);
	EXPECT_TRUE(rig_outcome_is(rig, "past the end of L1"));
}

/* Tilizing with a row stride of 0 reads the same 16 data again, but goes on through exponents. */
TEST_F(tensix, unpacked_exponents_stay_inside_l1)
{
	struct rig *rig = self->rig;

	rig_configure(rig, 64, 0x16);
	rig_configure(rig, 72, 0x226);
	rig_configure(rig, 86, 0);
	for (uint32_t room = 64; room >= 48; room -= 16) {
		rig_configure(rig, 76, (RIG_L1_SIZE - room) / 16 - 1);
		rig_push(rig, UNPACKER, UNPACK_A);
		EXPECT_TRUE(rig_outcome_is(rig, room == 64 ? "" : "past the end of L1"));
	}
}

TEST_HARNESS_MAIN
