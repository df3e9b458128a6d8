// SPDX-License-Identifier: GPL-2.0
#include "workloads.h"

CASES_FIXTURE(cases);

FIXTURE_VARIANT_ADD(cases, default) {
	{ 0xcbe83237b1fb2325, 0x220c210089492325 },
	{ "" },
};

FIXTURE_VARIANT_ADD(cases, ragged) {
	{ 0x1ca0e04897795ecd, 0x22d3b08255535ecd },
	{ "--m 333 --n 130 --k 417 --cores 7 --check" },
};

FIXTURE_VARIANT_ADD(cases, too_deep_for_l1) {
	{ 0xc1a4cce7eb39f325, 0x5044d59fbef4f325 },
	{ "--m 96 --n 96 --k 4200 --cores 2" },
};

FIXTURE_VARIANT_ADD(cases, several_strips) {
	{ 0xe41bcfc826fa4b25, 0x65720a5030f44b25 },
	{ "--m 96 --n 1200 --k 40 --cores 2" },
};

/* All modes sum in the same order. */
TEST_F_TIMEOUT(cases, in_every_mode, CASE_SECONDS)
{
	static const char *const modes[] = { "single", "multi", "multicast" };

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		ASSERT_CASE("matmul", test_format("--mode %s", modes[i]));
}

SCRATCH_FIXTURE(matmul);

TEST_F_TIMEOUT(matmul, random_sizes, CASE_SECONDS)
{
	for (int round = 0; round < 6; round++)
		ASSERT_PASSES("matmul", "--m %u --n %u --k %u --cores %u --mode %s",
			      test_between(1, 300), test_between(1, 300), test_between(1, 100),
			      test_between(1, 30), round % 3 ? "multicast" : "multi");
}

TEST_F(matmul, bad_input)
{
	EXPECT_REFUSED("matmul", "--m 0", "--m");
	EXPECT_REFUSED("matmul", "--mode fast", "single, multi or multicast");
	EXPECT_REFUSED("matmul", "--cores 999", "999");
}

TEST_HARNESS_MAIN
