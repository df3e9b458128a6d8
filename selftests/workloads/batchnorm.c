// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "workloads.h"

/* Neither the number of cores nor the split between reader and writer may change a bit. */
static const char *const splits[] = {
	"", "--cores 1", "--cores 2 --fetch-in writer", "--cores 7 --check", "--fetch-in writer",
};

CASES_FIXTURE(cases);

FIXTURE_VARIANT_ADD(cases, default) {
	{ 0xa7985b5ddf312325 },
	{ "" },
};

FIXTURE_VARIANT_ADD(cases, whole_tiles) {
	{ 0x1231b840109ba325 },
	{ "--shape 5,8,32,32 --eps 1" },
};

FIXTURE_VARIANT_ADD(cases, padded) {
	{ 0xd536c2098e1473cf },
	{ "--shape 7,3,23,23 --eps 2.34 --no-weight" },
};

FIXTURE_VARIANT_ADD(cases, three_tiles_of_a_plane) {
	{ 0xe982f96ecac14b25 },
	{ "--shape 3,5,64,120 --no-bias" },
};

FIXTURE_VARIANT_ADD(cases, many_channels) {
	{ 0x272e9515f183cb25 },
	{ "--shape 1,128,14,14 --no-weight --no-bias" },
};

FIXTURE_VARIANT_ADD(cases, fp32_whole_tiles) {
	{ 0x30472f482208c0fa },
	{ "--shape 3,2,32,32 --dtype fp32 --eps 0" },
};

FIXTURE_VARIANT_ADD(cases, fp32_padded) {
	{ 0xeccecdc0664c8949 },
	{ "--shape 2,3,120,120 --dtype fp32 --eps 1 --no-bias" },
};

FIXTURE_VARIANT_ADD(cases, fp32_plain) {
	{ 0xedbb4701b78be7ad },
	{ "--shape 7,3,23,23 --dtype fp32 --no-weight --no-bias" },
};

FIXTURE_VARIANT_ADD(cases, training) {
	{ 0x0a91be875a8ce465 },
	{ "--shape 5,8,32,32 --training --out-mean out-mean --out-var out-var" },
};

FIXTURE_VARIANT_ADD(cases, training_padded) {
	{ 0xb40ead0311c6bd45 },
	{ "--shape 7,3,23,23 --training --momentum 0.5 --eps 1 --no-mean --no-bias",
	  "--out-var out-var" },
};

FIXTURE_VARIANT_ADD(cases, training_no_momentum) {
	{ 0x9a44fc3752f4578d },
	{ "--shape 3,5,64,120 --training --momentum 0 --no-weight --out-mean out-mean",
	  "--out-var out-var" },
};

FIXTURE_VARIANT_ADD(cases, training_one_running_value) {
	{ 0xd20cbb2f30eaac4f },
	{ "--shape 1,129,14,14 --training --no-var --out-mean out-mean" },
};

FIXTURE_VARIANT_ADD(cases, training_fp32) {
	{ 0x29beeae3a38acf2c },
	{ "--shape 2,3,120,120 --training --dtype fp32 --momentum 0.5 --out-mean out-mean",
	  "--out-var out-var" },
};

FIXTURE_VARIANT_ADD(cases, training_fp32_plain) {
	{ 0xa905896a5a9c3f98 },
	{ "--shape 3,2,32,32 --training --dtype fp32 --no-mean --no-var --no-weight --no-bias" },
};

TEST_F_TIMEOUT(cases, on_any_cores, CASE_SECONDS)
{
	for (size_t i = 0; i < ARRAY_SIZE(splits); i++)
		ASSERT_CASE("batchnorm", splits[i]);
}

/* Training with many channels, which once hung the vendor's kernels. */
CASES_FIXTURE(wide);

FIXTURE_VARIANT_ADD(wide, 1x128x28x28) {
	{ 0x9b4a10614711c325 },
	{ "--shape 1,128,28,28 --training" },
};

FIXTURE_VARIANT_ADD(wide, 1x128x112x112) {
	{ 0x1e84d245bf8c2325 },
	{ "--shape 1,128,112,112 --training" },
};

FIXTURE_VARIANT_ADD(wide, 1x256x56x56) {
	{ 0xffa15bd322a82325 },
	{ "--shape 1,256,56,56 --training" },
};

FIXTURE_VARIANT_ADD(wide, 1x512x7x7) {
	{ 0xc1d0023a5463cb25 },
	{ "--shape 1,512,7,7 --training" },
};

FIXTURE_VARIANT_ADD(wide, 1x1024x14x14) {
	{ 0x331895955be16325 },
	{ "--shape 1,1024,14,14 --training" },
};

FIXTURE_VARIANT_ADD(wide, 1x2048x7x7) {
	{ 0xd08d5a463b68c325 },
	{ "--shape 1,2048,7,7 --training" },
};

TEST_F_TIMEOUT(wide, on_any_cores, CASE_SECONDS)
{
	for (size_t i = 0; i < ARRAY_SIZE(splits) - 1; i++)
		ASSERT_CASE("batchnorm", splits[i]);
}

SCRATCH_FIXTURE(batchnorm);

/* Each bit of the round leaves one input out. */
TEST_F_TIMEOUT(batchnorm, random_shapes_and_every_mix_of_inputs, CASE_SECONDS)
{
	for (int round = 0; round < 20; round++)
		ASSERT_PASSES("batchnorm", "--shape %u,%u,%u,%u --cores %u %s %s %s %s %s %s %s",
			      test_between(1, 3), test_between(1, 4), test_between(1, 70),
			      test_between(1, 70), test_between(1, 20),
			      test_random() % 2 ? "--dtype fp32" : "",
			      test_random() % 2 ? "--fetch-in writer" : "",
			      round & 1 ? "--no-weight" : "", round & 2 ? "--no-bias" : "",
			      round & 4 ? "--no-mean" : "", round & 8 ? "--no-var" : "",
			      round < 16 ? "--training" : "");
}

#define ASSERT_CLOSE(want, got) do {					\
	double want_ = (want), got_ = (got);				\
									\
	ASSERT_TRUE(fabs(got_ - want_) <= fabs(want_) / 100000)		\
		TH_LOG("%s is %.9g, not %.9g", #got, got_, want_);	\
} while (0)

static void write_constant(const char *path, float value, size_t count)
{
	float *values = test_alloc(count * sizeof(float));

	for (size_t i = 0; i < count; i++)
		values[i] = value;
	test_write_file(path, values, count * sizeof(float));
}

static float *read_floats(const char *path, size_t *count)
{
	float *values = (float *)test_read_file(path, count);

	*count /= sizeof(float);
	return values;
}

TEST_F_TIMEOUT(batchnorm, fp32_constants_from_files, CASE_SECONDS)
{
	static const struct {
		size_t channels;
		const char *eps;
		double y;
	} cases[] = { { 1, "1e-5", 1.2848017 }, { 4, "1", 0.8226228 } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		size_t channels = cases[i].channels, count;
		float *y;

		write_constant("x", 1, 3 * channels * 64 * 120);
		write_constant("mean", 0.00030171126, channels);
		write_constant("var", 0.1262342343, channels);
		write_constant("weight", 0.246943565369, channels);
		write_constant("bias", 0.59, channels);
		ASSERT_PASSES("batchnorm", "--shape 3,%zu,64,120 --dtype fp32 --eps %s %s",
			      channels, cases[i].eps,
			      "--x x --mean mean --var var --weight weight --bias bias --out out");
		y = read_floats("out", &count);
		ASSERT_EQ(3 * channels * 64 * 120, count);
		for (size_t at = 0; at < count; at++)
			ASSERT_CLOSE(cases[i].y, y[at]);
	}
}

/* x is 1, 2, 3, 6: the mean is 3, and the variance 3.5, or 14/3 without its bias. */
TEST_F(batchnorm, training_by_hand)
{
	const float x[] = { 1, 2, 3, 6 }, want[] = { -1, -0.5, 0, 1.5 };
	size_t count;
	float *y;

	test_write_file("x", x, sizeof(x));
	write_constant("old", 10, 1);
	ASSERT_PASSES("batchnorm", "--shape 2,1,1,2 --dtype fp32 --training --momentum 0.25 %s",
		      "--eps 0.5 --x x --mean old --var old --out y --out-mean m --out-var v");
	y = read_floats("y", &count);
	ASSERT_EQ(ARRAY_SIZE(want), count);
	for (size_t i = 0; i < count; i++)
		ASSERT_CLOSE(want[i], y[i]);
	ASSERT_CLOSE(7.5 + 3.0 / 4, *read_floats("m", &count));
	ASSERT_CLOSE(7.5 + 14.0 / 3 / 4, *read_floats("v", &count));
	ASSERT_CLOSE(10, *read_floats("old", &count));
}

/* In bf16, the mean of squares less the squared mean would be negative here. */
TEST_F_TIMEOUT(batchnorm, training_with_a_small_spread, CASE_SECONDS)
{
	enum { N = 2, C = 64, PLANE = 32 * 32 };
	float (*values)[C][PLANE] = test_alloc(N * sizeof(*values));
	size_t count;

	for (size_t i = 0; i < (size_t)N * C * PLANE; i++)
		((float *)values)[i] = (i / PLANE % 2 ? 5 : -5) +
				       ((int)test_between(0, 346) - 173) * 0.001f;
	test_write_file("x", values, N * sizeof(*values));
	ASSERT_PASSES("batchnorm", "--shape 2,64,32,32 --training --x x --out out");
	values = (void *)read_floats("out", &count);
	ASSERT_EQ(N * C * PLANE, count);
	for (int c = 0; c < C; c++) {
		double sum = 0, squares = 0;

		for (int i = 0; i < N * PLANE; i++) {
			double y = values[i / PLANE][c][i % PLANE];

			sum += y;
			squares += y * y;
		}
		ASSERT_TRUE(fabs(sum / N / PLANE) < 0.01 && fabs(squares / N / PLANE - 1) < 0.02)
			TH_LOG("channel %d: sum %g, sum of squares %g", c, sum, squares);
	}
}

TEST_F(batchnorm, empty_input_gives_empty_output)
{
	size_t count;

	ASSERT_PASSES("batchnorm", "--shape 0,3,8,8 --training --out out");
	read_floats("out", &count);
	EXPECT_EQ(0, count);
}

/* The broken kernel gets by until a core has three tiles of one plane. */
TEST_F_TIMEOUT(batchnorm, broken_kernel_ends_in_an_error, CASE_SECONDS)
{
	struct test_output output;

	ASSERT_PASSES("batchnorm", "--shape 3,5,32,64 --cores 7 --deadlock");
	output = run_example("batchnorm", "--shape 3,5,64,120 --cores 7 --deadlock");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "Report of a deadlock on tile (");
	EXPECT_CONTAINS(strstr(output.err, "TRISC2 ") ?: "",
			"waits for space in circular buffer 7: wanted 1, held 2, capacity 2");
	ASSERT_PASSES("batchnorm", "--shape 3,5,64,120 --cores 7");
}

TEST_F(batchnorm, bad_input)
{
	write_constant("x", 1, 2 * 3 * 4 * 5);
	write_constant("c", 1, 3);
	EXPECT_REFUSED("batchnorm", "--shape 2,3,4,6 --x x",
		       "480 bytes, but 144 float32 values take 576");
	EXPECT_REFUSED("batchnorm", "--shape 2,2,4,5 --bias c",
		       "12 bytes, but 2 float32 values take 8");
	EXPECT_REFUSED("batchnorm", "--shape 2,3,4,5 --x x --mean c", "--var is missing");
	EXPECT_REFUSED("batchnorm", "--x nowhere", "nowhere: No such file");
	EXPECT_REFUSED("batchnorm", "--shape 2,3,4", "N,C,H,W");
	EXPECT_REFUSED("batchnorm", "--shape 2,3,4,5,6", "N,C,H,W");
	EXPECT_REFUSED("batchnorm", "--shape 9999,9999,999,999", "limit");
	EXPECT_REFUSED("batchnorm", "--shape 64,1024,1024,1024", "but the card has");
	EXPECT_REFUSED("batchnorm", "--eps -1", "--eps");
	EXPECT_REFUSED("batchnorm", "--dtype fp16", "bf16 or fp32");
	EXPECT_REFUSED("batchnorm", "--cores 999", "999");
	EXPECT_REFUSED("batchnorm", "--out-mean m", "--training");
}

TEST_HARNESS_MAIN
