// SPDX-License-Identifier: GPL-2.0
/* The checks as users meet them: in ttctl run, and in the examples, where they must stay silent. */
#include "tt_test.h"

static struct test_output run_checked(const char *source)
{
	test_enter_scratch_folder();
	test_write_text("broken.c", source);
	return test_run(test_built("bin/ttctl"), "run", "broken.c", "--check", "--cb", "0:2:1024");
}

TEST(ttctl_reports_a_bad_transfer)
{
	static const char source[] =
		"#include <tt/kernel.h>\n"
		"void kernel_main(void)\n"
		"{\n"
		"	DPRINT(\"before\\n\");\n"
		"	noc_async_write(get_write_ptr(0), get_noc_addr(0x100), 48);\n"
		"	noc_async_write_barrier();\n"
		"}\n";
	struct test_output run = run_checked(source);

	EXPECT_EQ(1, run.status);
	EXPECT_CONTAINS(run.out, "before");
	EXPECT_CONTAINS(run.err, "Tile (0,0)");
	EXPECT_CONTAINS(run.err, "broken.c:5 ");
	EXPECT_CONTAINS(run.err, "write of 48 bytes");
	EXPECT_CONTAINS(run.err, "to 0x100 on NoC (");
	EXPECT_CONTAINS(run.err, "): it would overwrite the firmware");
}

TEST(ttctl_reports_a_missing_barrier)
{
	static const char source[] =
		"#include <tt/kernel.h>\n"
		"void kernel_main(void)\n"
		"{\n"
		"	static u32 words[16] __attribute__((aligned(16)));\n"
		"	noc_async_read(get_noc_addr(get_write_ptr(0)), (u32)words, 64);\n"
		"}\n";
	struct test_output run = run_checked(source);

	EXPECT_EQ(1, run.status);
	EXPECT_CONTAINS(run.err, "broken.c:5 ");
	EXPECT_CONTAINS(run.err, "call noc_async_read_barrier()");
}

FIXTURE(examples) {
};

/* Prints are always on. */
FIXTURE_SETUP(examples)
{
	setenv("TT_PROFILE", "1", 1);
}

FIXTURE_TEARDOWN(examples)
{
}

TEST_F_TIMEOUT(examples, run_clean, 600)
{
	static const char *const commands[] = {
		"loopback",
		"vecadd",
		"eltwise --tiles 140",
		"sfpu --tiles 8",
		"mop-probe 0x110 0x1249",
		"batchnorm --shape 2,3,40,70 --cores 7",
		"batchnorm --shape 2,3,40,70 --training --dtype fp32 --fetch-in writer",
		"matmul --mode single --m 64 --n 64 --k 96",
		"matmul --mode multi --m 96 --n 64 --k 64",
		"matmul --m 200 --n 170 --k 130",
		"remote-cb-matmul --m 32 --k 2048 --n 128 --num-blocks 8 --cb-num-blocks 10 --cb-padding 256 --num-tests 1 --data-type 1 --num-receivers 2 --num-layers 15",
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		char *words = test_format("examples/%s", commands[i]);
		const char *argv[32] = { test_built(strsep(&words, " ")), "--check" };
		struct test_output run;

		for (int n = 2; words; n++)
			argv[n] = strsep(&words, " ");
		run = test_run_argv(argv);
		EXPECT_EQ(0, run.status)
			TH_LOG("%s", commands[i]);
		EXPECT_STREQ("", run.err);
	}
}

TEST_HARNESS_MAIN
