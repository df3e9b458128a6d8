// SPDX-License-Identifier: GPL-2.0
/* Where Wormhole's coprocessor differs from Blackhole's. */
#include <kselftest_harness.h>

#include "rig.h"

#define PACR_FACES(packers) (0x41000001 | (packers) << 8)
#define ELWADD_ONTO_DST (ELWADD | 1 << 21)
#define UNPACK_A_AND_KEEP 0x42000081
#define CLEAR_A 0x43000001
#define GIVE_A 0x43000007
#define SETDVALID_B 0x57000002
#define STALL_FOR_PACKERS (STALL_FOR(3) | 0xf << 3)
#define SFPLOADI_L0(mode, value) (0x71000000 | (mode) << 16 | (value))
#define SFPSTORE_L0(format) (0x72004000 | (format) << 16)
#define SFPMAD_FROM_L0 0x84002310
#define SFPROTATE_L0 0x94000003
#define SFPMOV_FROM_L2 0x7c000210

enum { UNPACKER0_IDLE = 1, UNPACKER1_IDLE = 2, FPU_IDLE = 7, SRCA_FREE = 8, SFPU_IDLE = 14 };

FIXTURE(wormhole)
{
	struct rig *rig;
};

FIXTURE_SETUP(wormhole)
{
	self->rig = malloc(sizeof(*self->rig));
	ASSERT_NE(NULL, self->rig);
	rig_power_on(self->rig, TENSIX_WORMHOLE, 1);
	rig_set_up_bf16(self->rig);
	ASSERT_STREQ("", self->rig->fault);
}

FIXTURE_TEARDOWN(wormhole)
{
	tensix_destroy(self->rig->tx);
	free(self->rig);
}

/* Each block of eight rows holds its number in A, counting from 1, and 0 in B. */
static void number_the_blocks(struct rig *rig)
{
	for (int i = 0; i < RIG_TILE_VALUES; i++)
		rig->l1[RIG_TILE_A / 2 + i] = rig_bf16(i / 128 + 1);
	rig_fill_sources(rig);
}

static const uint16_t *packed(struct rig *rig)
{
	rig_settle(rig);
	rig_push(rig, PACKER, RUN_MOP);
	rig_settle(rig);
	return &rig->l1[RIG_TILE_OUT / 2];
}

TEST_F(wormhole, four_packers_write_a_face_each)
{
	struct rig *rig = self->rig;

	number_the_blocks(rig);
	for (int i = 0; i < 8; i++)
		rig_push(rig, MATH, ELWADD);
	EXPECT_EQ(0, memcmp(&rig->l1[RIG_TILE_A / 2], packed(rig), 2048));
	EXPECT_TRUE(rig_outcome_is(rig, ""));
}

TEST_F(wormhole, each_packer_moves_16_bytes_a_cycle)
{
	for (uint32_t packers = 1; packers <= 15; packers += 14) {
		uint64_t start = self->rig->cycle;

		rig_push(self->rig, PACKER, PACR_FACES(packers));
		EXPECT_EQ(2U + 512 / 16, rig_cycles_since(self->rig, PACKER, start));
	}
}

TEST_F(wormhole, an_unpacker_keeps_to_its_throttle)
{
	for (uint32_t throttle = 0; throttle <= 2; throttle++) {
		uint64_t start;

		rig_configure(self->rig, 60, throttle << 4 | 5);
		start = self->rig->cycle;
		rig_push(self->rig, UNPACKER, UNPACK_A_AND_KEEP);
		EXPECT_EQ(3U + (2048 / 16 >> throttle),
			  rig_cycles_since(self->rig, UNPACKER, start));
	}
}

TEST_F(wormhole, a_bias_switches_to_the_other_four_modifiers)
{
	static const int blocks[] = { 1, 2, 4, 5 };
	struct rig *rig = self->rig;
	const uint16_t *out;

	/* Modifier 0 steps SrcA by one block and modifier 4 by two, and each leads to the other. */
	number_the_blocks(rig);
	rig_push(rig, MATH, SETC16(15, 16), SETC16(27, 8), SETC16(48, 1), SETC16(52, 1));
	rig_push(rig, MATH, ELWADD, ELWADD, ELWADD, ELWADD);
	out = packed(rig);
	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		EXPECT_EQ(rig_bf16(blocks[i]), out[128 * i]);
}

TEST_F(wormhole, clearing_a_bank_waits_until_the_fpu_holds_none)
{
	struct rig *rig = self->rig;

	rig_fill_sources(rig);
	rig_push(rig, UNPACKER, STALL_FOR(SRCA_FREE), NOP, STALL_FOR(UNPACKER0_IDLE));
	EXPECT_TRUE(rig_drain(rig, UNPACKER));
	rig_push(rig, UNPACKER, CLEAR_A);
	EXPECT_FALSE(rig_drain(rig, UNPACKER));
	rig_push(rig, MATH, RELEASE_SOURCES);
	EXPECT_TRUE(rig_drain(rig, UNPACKER));
}

TEST_F(wormhole, races_are_caught)
{
	static const struct rig_race races[] = {
		{ MATH, SFPMAD_TO_L0, SFPNOP, SFPMOV_FROM_L0, "SFPNOP is missing" },
		{ MATH, SFPMAD_TO_L0, SFPNOP, SFPMAD_FROM_L0, "SFPNOP is missing" },
		{ MATH, SFPMAD_TO_L0, SFPNOP, SFPSTORE_L0(2), "SFPNOP is missing" },
		{ MATH, SFPMAD_TO_L0, SFPNOP, SFPLOADI_L0(10, 1), "SFPNOP is missing" },
		{ MATH, SFPROTATE_L0, SFPNOP, SFPMAD_FROM_L0, "SFPNOP is missing" },
		{ MATH, SFPROTATE_L0, SFPNOP, SFPMOV_FROM_L2, "follows a rotation" },
		{ MATH, ELWADD, STALL_FOR(FPU_IDLE), SEMPOST, "access to Dst" },
		{ PACKER, PACR_FACES(15), STALL_FOR_PACKERS, ZEROACC_ALL, "still being packed" },
		{ PACKER, PACR_FACES(1), STALL_FOR(3), STOREREG, "thread's packing" },
		{ PACKER, WRCFG_GPR0(125), NOP, PACR_FACES(15), "word 125: a NOP is missing" },
		{ UNPACKER, UNPACK_B & ~0x40, STALL_FOR(UNPACKER1_IDLE), SETDVALID_B,
		  "still being unpacked" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(races); i++) {
		EXPECT_TRUE(rig_catches(self->rig, &races[i]))
			TH_LOG("race %zu", i);
	}
}

TEST_F(wormhole, a_slow_core_is_no_substitute_for_an_sfpnop)
{
	for (int drained = 0; drained < 2; drained++) {
		rig_push(self->rig, MATH, SFPMAD_TO_L0);
		if (drained)
			rig_drain(self->rig, MATH);
		rig_settle(self->rig);
		rig_push(self->rig, MATH, SFPMOV_FROM_L0);
		EXPECT_TRUE(rig_outcome_is(self->rig, drained ? "" : "SFPNOP is missing"));
	}
}

TEST_F(wormhole, a_wait_for_one_packer_does_not_cover_four)
{
	rig_push(self->rig, PACKER, PACR_FACES(15), STALL_FOR(3), STOREREG);
	EXPECT_TRUE(rig_outcome_is(self->rig, "thread's packing"));
}

TEST_F(wormhole, srca_is_not_given_bare_after_an_unpack_to_dst)
{
	struct rig *rig = self->rig;

	rig_push(rig, UNPACKER, GIVE_A);
	EXPECT_TRUE(rig_outcome_is(rig, ""));
	rig_configure(rig, 52, 0x10);
	rig_configure(rig, 60, 0x20);
	rig_configure(rig, 61, 0x1f);
	rig_push(rig, UNPACKER, SETC16(3, 0), UNPACK_A_AND_KEEP, GIVE_A);
	EXPECT_TRUE(rig_outcome_is(rig, "erratum"));
}

/* The vendor's simulator gives -16 too. The true sum is -2^-23. */
TEST_F(wormhole, a_sum_of_minus_one_last_place_goes_wrong)
{
	struct rig *rig = self->rig;

	rig_configure(rig, 1, 1 << 29 | 5 << 25 | 5 << 21 | 5 << 17);
	rig_configure(rig, 14, 1);
	number_the_blocks(rig);
	rig_push(rig, MATH, SFPLOADI_L0(0, 0xbf80), SFPLOADI_L0(10, 1), SFPSTORE_L0(3),
		 STALL_FOR(SFPU_IDLE), ELWADD_ONTO_DST);
	EXPECT_EQ(rig_bf16(-16), packed(rig)[0]);
	EXPECT_TRUE(rig_outcome_is(rig, ""));
}

TEST_F(wormhole, blackholes_additions_are_refused)
{
	static const struct {
		uint32_t insn;
		const char *words;
	} refusals[] = {
		{ 0x99000000, "SFPARECIP" },
		{ SFPMAD_TO_L0 | 1, "mode 1" },
		{ 0x7a001005, "mode 5" },
		{ 0x43000121, "operand bits" },
		{ 0x10280000, "32-bit face" },
		{ PACR_FACES(5), "packers 0x5" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		rig_push(self->rig, PACKER, refusals[i].insn);
		EXPECT_TRUE(rig_outcome_is(self->rig, refusals[i].words));
	}
}

/* A face's 16 exponents end at 4 GiB, and so its data begins at 0. */
TEST_F(wormhole, packed_exponents_stay_inside_l1)
{
	static const unsigned int format_words[] = { 58, 86, 98, 126 };
	struct rig *rig = self->rig;

	for (size_t i = 0; i < ARRAY_SIZE(format_words); i++)
		rig_configure(rig, format_words[i], 0x561);
	rig_configure(rig, 56, 1 << 16);
	rig_configure(rig, 57, 0x0ffffffe);
	rig_push(rig, PACKER, PACR_FACES(1));
	EXPECT_TRUE(rig_outcome_is(rig, "0xfffffff0, past the end of L1"));
}

TEST_F(wormhole, configuration_words_say_where_cores_start)
{
	struct rig *rig = self->rig;
	uint32_t pc = 0;

	rig_configure(rig, 159, 0x1234);
	EXPECT_FALSE(tensix_reset_pc(rig->tx, MATH, &pc));
	rig_configure(rig, 161, 2);
	EXPECT_FALSE(tensix_reset_pc(rig->tx, UNPACKER, &pc));
	EXPECT_TRUE(tensix_reset_pc(rig->tx, MATH, &pc));
	EXPECT_EQ(0x1234U, pc);
	tensix_reset(rig->tx);
	EXPECT_FALSE(tensix_reset_pc(rig->tx, MATH, &pc));
}

TEST_HARNESS_MAIN
