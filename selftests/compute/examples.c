// SPDX-License-Identifier: GPL-2.0
/* The sfpu and mop-probe examples, as users run them. */
#include "known_bits.h"

#define RANDOM_TRIALS 150

FIXTURE(examples) {
	char *sfpu, *probe;
};

FIXTURE_VARIANT(examples) {
	const char *use_ioctl;
};

FIXTURE_VARIANT_ADD(examples, io_uring) { "0" };
FIXTURE_VARIANT_ADD(examples, ioctl) { "1" };

FIXTURE_SETUP(examples)
{
	ASSERT_EQ(0, setenv("TT_IOCTL", variant->use_ioctl, 1));
	self->sfpu = test_built("examples/sfpu");
	self->probe = test_built("examples/mop-probe");
}

FIXTURE_TEARDOWN(examples)
{
}

static char *succeed(struct __test_metadata *_metadata, struct test_output output)
{
	ASSERT_EQ(0, output.status)
		TH_LOG("%s", output.err);
	EXPECT_STREQ("", output.err);
	return output.out;
}

TEST_F(examples, sfpu_checks_itself)
{
	size_t size;
	char *bits;

	test_enter_scratch_folder();
	EXPECT_CONTAINS(succeed(_metadata, test_run(self->sfpu, "--out", "y")), "64 tiles");
	bits = test_read_file("y", &size);
	expect_known_bits(_metadata, "examples/sfpu", bits, size);
	succeed(_metadata, test_run(self->sfpu, "--check", "--tiles", "5"));
}

TEST_F(examples, probe_gives_the_tapes_that_the_specification_implies)
{
	static const struct {
		const char *a, *b, *tape;
	} trials[] = {
		{ "0x3", "0", "0 0 0 0 0 0 0 0" },
		{ "0x5001", "0x200", "7 7 7 7 7 0 0 0" },
		{ "0x7002", "0x1a200", "7 3 10 7 3 10 7 0" },
		{ "0x410", "0x98200", "7 7 7 10 0 0 0 0" },
		{ "0x320", "0x98200", "7 7 3 7 7 10 0 0" },
		{ "0x310", "0x5a200", "7 3 7 3 7 10 0 0" },
		{ "0x220", "0x5a200", "7 3 7 7 7 3 7 10" },
		{ "0x120", "0x4825a", "3 7 10 7 3 7 10 7" },
		{ "0x220", "0x902c0", "7 3 7 3 0 0 0 0" },
		{ "0x320", "0x200", "7 7 7 7 0 0 0 0" },
		{ "0x430", "0x98200", "7 7 7 3 7 7 7 3" },
		{ "0x20210", "0x18200", "17 0 0 0 0 0 0 0" },
		/* The longest expansion: 495 products, in place and four times round Dst. */
		{ "0x20ff0", "0xdb6db", "4950 0 0 0 0 0 0 0" },
		{ "0xff0", "0xdb6db", "40 40 40 40 40 40 40 40" },
	};
	const char *argv[2 * ARRAY_SIZE(trials) + 3] = { self->probe, "--check" };
	const char *tapes = "";

	for (size_t i = 0; i < ARRAY_SIZE(trials); i++) {
		argv[2 + 2 * i] = trials[i].a;
		argv[3 + 2 * i] = trials[i].b;
		tapes = test_format("%s%s\n", tapes, trials[i].tape);
	}
	EXPECT_STREQ(tapes, succeed(_metadata, test_run_argv(argv)));
}

/* The probe fails unless each tile equals its own expansion, which the test above pins down. */
TEST_F(examples, probe_agrees_with_the_host_on_random_trials)
{
	const char *argv[2 * RANDOM_TRIALS + 2] = { self->probe };
	unsigned short seed[3] = { 1, 2, 3 };
	char *tapes;

	for (int i = 0; i < RANDOM_TRIALS; i++) {
		/* Mostly templates that advance, and short enough to show their ends. */
		long most = i % 8 ? 3 : 15, a = nrand48(seed) & (i % 5 ? 0x1f000 : 0x7f003);

		a |= (1 + nrand48(seed) % most) << 4;
		a |= (1 + nrand48(seed) % most) << 8;
		argv[1 + 2 * i] = test_format("%#lx", a);
		argv[2 + 2 * i] = test_format("%ld", nrand48(seed) & (i % 3 ? 0xdb6db : 0x1fffff));
	}
	tapes = succeed(_metadata, test_run_argv(argv));
	expect_known_bits(_metadata, "examples/mop-probe", tapes, strlen(tapes));
}

TEST_F(examples, probe_refuses_bad_words)
{
	static const struct {
		const char *a, *b, *words;
	} cases[] = {
		{ NULL, NULL, "pairs of words" },
		{ "0x410", NULL, "pairs of words" },
		{ "0x410", "add", "WORD_B" },
		{ "0x100000000", "0", "WORD_A" },
		{ "0x400", "0x200", "outer count 0" },
		{ "0x10", "0x200", "inner count 0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct test_output output = test_run(self->probe, cases[i].a, cases[i].b);

		EXPECT_EQ(2, output.status);
		EXPECT_STREQ("", output.out);
		EXPECT_CONTAINS(output.err, cases[i].words);
	}
}

TEST_HARNESS_MAIN
