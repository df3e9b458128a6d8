// SPDX-License-Identifier: GPL-2.0
#include "workloads.h"

CASES_FIXTURE(cases);

FIXTURE_VARIANT_ADD(cases, defaults) {
	{ 0xc81278e9e1eb6325 },
	{ "" },
};

FIXTURE_VARIANT_ADD(cases, starts_mid_ring) {
	{ 0x304760baaf266325 },
	{ "--k 2048 --cb-num-blocks 10 --cb-padding 256 --num-tests 3 --data-type 1",
	  "--num-receivers 2 --use-sub-devices" },
};

FIXTURE_VARIANT_ADD(cases, more_output_than_dst) {
	{ 0xa7e7a97e3bbc4325 },
	{ "--m 64 --k 192 --n 480 --num-blocks 3 --cb-num-blocks 4 --cb-padding 0",
	  "--num-receivers 3 --num-layers 3 --check" },
};

FIXTURE_VARIANT_ADD(cases, padding_over_a_block) {
	{ 0x566cf4169b4db325 },
	{ "--k 64 --n 32 --num-blocks 1 --cb-num-blocks 1 --cb-padding 9008 --num-tests 2",
	  "--data-type 1 --num-layers 5" },
};

TEST_F_TIMEOUT(cases, give_the_right_bits, CASE_SECONDS)
{
	ASSERT_CASE("remote-cb-matmul", "");
}

CASES_FIXTURE(reported);

FIXTURE_VARIANT_ADD(reported, checked) {
	{ 0x3c3767ac5204e325 },
	{ "--m 32 --k 2048 --n 128 --num-blocks 8 --cb-num-blocks 10 --cb-padding 256",
	  "--num-tests 1 --data-type 1 --num-receivers 2 --num-layers 15 --check" },
};

/* 120 blocks of 2048 units, and 12 laps that each cost 16 more. */
TEST_F_TIMEOUT(reported, fifteen_layers, CASE_SECONDS)
{
	EXPECT_CONTAINS(ASSERT_CASE("remote-cb-matmul", ""), "sent = acked = 245952");
}

SCRATCH_FIXTURE(remote_cb_matmul);

TEST_F_TIMEOUT(remote_cb_matmul, random_sizes, CASE_SECONDS)
{
	for (int round = 0; round < 6; round++) {
		uint32_t blocks = test_between(1, 4), receivers = test_between(1, 6);
		char *sizes = test_format("--m %u --k %u --n %u --num-blocks %u --num-receivers %u",
					  32 * test_between(1, 2), 32 * blocks * test_between(1, 2),
					  32 * receivers * test_between(1, 2), blocks, receivers);

		ASSERT_PASSES("remote-cb-matmul",
			      "%s --cb-num-blocks %u --cb-padding %u --num-layers %u %s %s", sizes,
			      blocks + test_between(0, 3), 16 * test_between(0, 99),
			      test_between(1, 3), round % 2 ? "--data-type 1" : "--num-tests 2",
			      round < 3 ? "" : "--use-sub-devices");
	}
}

TEST_F(remote_cb_matmul, bad_input)
{
	EXPECT_REFUSED("remote-cb-matmul", "--data-type 2", "--data-type");
	EXPECT_REFUSED("remote-cb-matmul", "--cb-num-blocks 7", "at least --num-blocks, 8");
	EXPECT_REFUSED("remote-cb-matmul", "--k 2000", "multiple of 256");
	EXPECT_REFUSED("remote-cb-matmul", "--num-receivers 3", "multiple of 96");
	EXPECT_REFUSED("remote-cb-matmul", "--k 8192", "out of L1");
}

TEST_HARNESS_MAIN
