// SPDX-License-Identifier: GPL-2.0
/* tt-cc. What its output does on a card is tested in selftests/launch/. */
#include <glob.h>
#include <sys/stat.h>

#include "tt_test.h"

#define cc(...) test_run(test_built("bin/tt-cc"), __VA_ARGS__)

#define EXPECT_EXIT(expected, words, run) do {			\
	struct test_output output_ = (run);			\
								\
	EXPECT_EQ(expected, output_.status)			\
		TH_LOG("%s", output_.err);			\
	EXPECT_CONTAINS(output_.err, words);			\
} while (0)

FIXTURE(compiler) {};

FIXTURE_SETUP(compiler)
{
	test_enter_scratch_folder();
	setenv("XDG_CACHE_HOME", test_format("%s/cache", getcwd(test_alloc(4096), 4096)), 1);
}

FIXTURE_TEARDOWN(compiler)
{
}

/* Write k.c, with @body on line 4. */
static void write_kernel(const char *outside, const char *body)
{
	test_write_text("k.c", test_format("#include <tt/kernel.h>\n%s\n%s {\n%s\n}\n", outside,
					   "void kernel_main(void)", body));
}

static bool same_files(const char *a, const char *b)
{
	size_t a_size, b_size;
	const char *a_bytes = test_read_file(a, &a_size), *b_bytes = test_read_file(b, &b_size);

	return a_size == b_size && !memcmp(a_bytes, b_bytes, a_size);
}

TEST_F(compiler, empty_kernel_is_small_on_every_core)
{
	struct test_output output;
	const char *total;

	write_kernel("", "");
	output = cc("k.c");
	ASSERT_EQ(0, output.status);
	EXPECT_STREQ("", output.err);
	EXPECT_CONTAINS(output.out, "blackhole brisc: code");
	EXPECT_CONTAINS(output.out, "wormhole brisc: code");

	output = cc("k.c", "--chip", "wormhole");
	ASSERT_EQ(0, output.status);
	EXPECT_EQ(NULL, strstr(output.out, "blackhole"));
	EXPECT_EQ(0, memcmp(test_read_file("k.elf", NULL), "\177ELF", 4));
	total = strstr(output.out, "; ");
	ASSERT_NE(NULL, total);
	EXPECT_LT(strtoul(total + 2, NULL, 10), 256);

	output = cc("k.c", "--core", "compute");
	ASSERT_EQ(0, output.status);
	EXPECT_CONTAINS(output.out, "blackhole trisc0: code");
	EXPECT_CONTAINS(output.out, "wormhole trisc2: code");
}

TEST_F(compiler, options_reach_the_source)
{
	write_kernel("_Static_assert(WANTED, \"wanted\");", "");
	EXPECT_EXIT(0, "", cc("k.c", "-DWANTED=TT_CORE == 0 && !TT_NOC_INDEX && !TT_CHECK"));
	EXPECT_EXIT(0, "", cc("k.c", "--core=ncrisc", "-DWANTED=TT_CORE == 1 && TT_NOC_INDEX"));
	EXPECT_EXIT(0, "", cc("k.c", "--noc=1", "--dynamic-noc", "--check", "--no-profile",
			      "-DWANTED=TT_NOC_INDEX & TT_DYNAMIC_NOC & TT_CHECK & TT_NO_PROFILE"));
	EXPECT_EXIT(0, "", cc("k.c", "--core=compute", "--fidelity=2", "--fp32-dest",
			      "-DWANTED=TT_CORE >= 2 && TT_MATH_FIDELITY == 2 && TT_FP32_DEST"));
	EXPECT_EXIT(2, "wanted", cc("k.c", "--core=compute", "-DWANTED=TT_CORE != 4"));

	write_kernel("void wrong(void);",
		     "if (get_compile_time_arg_val(0) != 10 || get_compile_time_arg_val(1) != -2u) wrong();");
	EXPECT_EXIT(0, "", cc("k.c", "--arg", "010", "--arg", "-2"));
	EXPECT_EXIT(2, "wrong", cc("k.c", "--arg", "0x10", "--arg", "-2"));
}

TEST_F(compiler, refuses_instructions_that_the_cores_lack)
{
	static const char *const refused[] = {
		".insn i 0x0f, 1, x0, x0, 0",		/* fence.i */
		".insn r 0x2f, 2, 8, a0, a1, x0",	/* lr.w */
		".insn r 0x53, 0, 12, x1, x2, x3",	/* fdiv.s */
		".insn r 0x33, 1, 5, a0, a1, a2",	/* clmul */
		".insn i 0x03, 3, a0, 0(a1)",		/* ld */
		"wfi",
	};

	write_kernel("static inline void helper(void) { __asm__(CODE); }", "helper();");
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		EXPECT_EXIT(2, "k.c:2: helper() has instruction",
			    cc("k.c", test_format("-DCODE=\"%s\"", refused[i])));
	EXPECT_NE(0, access("k.elf", F_OK));
	EXPECT_EXIT(2, "compressed", cc("k.c", "-DCODE=\".option rvc; c.nop; c.nop\""));

	EXPECT_EXIT(0, "", cc("k.c", "--chip=blackhole", "-DCODE=\"fence\""));
	EXPECT_EXIT(2, "which brisc lacks on wormhole", cc("k.c", "-DCODE=\"fence\""));

	/* A Tensix no-op. */
	EXPECT_EXIT(0, "", cc("k.c", "--core=compute", "-DCODE=\".word 0x08000000\""));
	EXPECT_EXIT(2, "which ncrisc lacks",
		    cc("k.c", "--core=ncrisc", "-DCODE=\".word 0x08000000\""));
}

/* Neither simulator lets a load pass a store, so only the code can show this. */
TEST_F(compiler, narrow_stores_are_waited_for_on_wormhole)
{
	struct test_output output;

	write_kernel("static volatile short half;", "*(char *)get_arg_val(0) = 1; half = 2;");
	ASSERT_EQ(0, cc("k.c", "--chip=wormhole").status);
	output = test_run("riscv64-unknown-elf-objdump", "-d", "k.elf");
	EXPECT_CONTAINS(output.out, "lb\tzero,0(");
	EXPECT_CONTAINS(output.out, "lh\tzero,0(");
}

/* The compiler makes the shift a load of the upper half. */
TEST_F(compiler, narrow_loads_wait_for_stores_on_wormhole)
{
	struct test_output output;

	write_kernel("static int word __attribute__((used));",
		     "word = get_arg_val(0); invalidate_l1_cache(); word = (u32)word >> 16;");
	ASSERT_EQ(0, cc("k.c", "--chip=wormhole").status);
	output = test_run("riscv64-unknown-elf-objdump", "-d", "--no-addresses",
			  "--no-show-raw-insn", "k.elf");
	EXPECT_CONTAINS(output.out, "\tsw\tzero,-4(sp)\n\tlw\tzero,-4(sp)\n\tlhu\t");
}

TEST_F(compiler, refuses_narrow_accesses_that_it_cannot_make_safe)
{
	write_kernel("static char byte __attribute__((used));", "__asm__(CODE : : : \"a0\");");
	EXPECT_EXIT(0, "", cc("k.c", "-DCODE=\"lb a0, byte; LHU a0, 2(sp); sb zero, byte, a0\""));
	EXPECT_EXIT(2, "k.c:4: kernel_main() has a load that can pass a store on wormhole",
		    cc("k.c", "-DCODE=\".insn i 0x03, 5, a0, 2(sp)\""));
	EXPECT_EXIT(2, "k.c:4: kernel_main() has a store that a load can pass on wormhole",
		    cc("k.c", "-DCODE=\".insn s 0x23, 0, a0, 1(sp)\""));

	write_kernel("static volatile NUMBER x;", "x = x * x / 3;");
	EXPECT_EXIT(0, "", cc("k.c", "-DNUMBER=double"));
	EXPECT_EXIT(0, "", cc("k.c", "-DNUMBER=long long"));
	EXPECT_EXIT(0, "", cc("k.c", "-DNUMBER=long double", "--chip=blackhole"));
	EXPECT_EXIT(2, "long double is not supported on wormhole",
		    cc("k.c", "-DNUMBER=long double"));
}

TEST_F(compiler, refuses_what_cannot_be_relocated)
{
	write_kernel("static int x __attribute__((used));", "__asm__(\"lui a0, %hi(x)\");");
	EXPECT_EXIT(2, "k.c:4: kernel_main() uses the absolute address of x", cc("k.c"));
	write_kernel("struct __attribute__((packed)) odd { char c; void *p; };",
		     "static struct odd s __attribute__((used, aligned(4))) = { 0, &s };");
	EXPECT_EXIT(2, "not aligned", cc("k.c"));
	write_kernel("void __attribute__((constructor)) early(void) { WAYPOINT(\"A\"); }", "");
	EXPECT_EXIT(2, "constructors", cc("k.c"));
	write_kernel("static char x __attribute__((used, aligned(128)));", "");
	EXPECT_EXIT(2, "128", cc("k.c"));
}

TEST_F(compiler, overflow_names_region_size_and_limit)
{
	struct test_output output;

	write_kernel("static char big[2000000] __attribute__((used));", "");
	output = cc("k.c");
	EXPECT_EXIT(2, "region L1 code overflows on brisc", output);
	EXPECT_CONTAINS(output.err, "zeroed 2000000");
	EXPECT_CONTAINS(output.err, "the limit is");

	write_kernel("", "volatile char big[4000]; big[get_arg_val(0)] = big[1];");
	output = cc("k.c", "--core=compute");
	EXPECT_EXIT(2, "region stack overflows: the limit on trisc0", output);
	EXPECT_CONTAINS(output.err, "size of 40");

	/* Each frame fits by itself. */
	write_kernel("__attribute__((noipa))\n"
		     "int f(int i) { volatile char b[5000]; return b[i] = 1; }",
		     "volatile char big[2100]; big[f(get_arg_val(0))] = 1; big[0] = f(0);");
	EXPECT_EXIT(2, "overflows on brisc: nested calls need 71", cc("k.c"));
}

static bool has_l1_stack(struct __test_metadata *_metadata, const char *core, const char *chip)
{
	EXPECT_EXIT(0, "", cc("k.c", "--core", core, "--chip", chip));
	return strstr(test_run("riscv64-unknown-elf-nm", "k.elf").out, "on_l1_stack");
}

TEST_F(compiler, stack_goes_to_l1_only_if_it_may_not_fit)
{
	write_kernel("", "noc_async_write_multicast(0, get_arg_val(0), get_arg_val(1), 2, true);");
	EXPECT_FALSE(has_l1_stack(_metadata, "brisc", "wormhole"));
	write_kernel("", "volatile char big[1000]; big[get_arg_val(0)] = 1; big[1] = big[0];");
	EXPECT_FALSE(has_l1_stack(_metadata, "brisc", "wormhole"));
	EXPECT_FALSE(has_l1_stack(_metadata, "compute", "blackhole"));
	EXPECT_TRUE(has_l1_stack(_metadata, "compute", "wormhole"));
}

TEST_F(compiler, takes_files_as_users_save_them)
{
	ASSERT_EQ(0, mkdir("my $dir #1", 0700));
	test_write_text("my $dir #1/a header.h", "\xef\xbb\xbf#define TWO \\\r\n 2\r\n");
	test_write_text("my $dir #1/-it's \"k\".c",
			"\xef\xbb\xbf#include <tt/kernel.h>\r\n#include \"a header.h\"\r\n"
			"_Static_assert(TWO == 2, \"\");\r\nvoid kernel_main(void)\r\n{\r\n}");
	EXPECT_EXIT(0, "", cc("my $dir #1/-it's \"k\".c", "-o", "out put", "--deps", "d"));
	EXPECT_CONTAINS(test_read_file("d", NULL), "out\\ put: ");
	EXPECT_CONTAINS(test_read_file("d", NULL), "\nmy\\ $$dir\\ \\#1/a\\ header.h:\n");
}

TEST_F(compiler, bad_usage_or_source_exits_2_and_loses_nothing)
{
	char *source;

	write_kernel("", "");
	source = test_read_file("k.c", NULL);
	EXPECT_EXIT(2, "one source file", cc("-q"));
	EXPECT_EXIT(2, "absent.c", cc("absent.c"));
	EXPECT_EXIT(2, "regular file", cc("."));
	EXPECT_EXIT(2, "erisc", cc("k.c", "--core", "erisc"));
	EXPECT_EXIT(2, "grayskull", cc("k.c", "--chip", "grayskull"));
	EXPECT_EXIT(2, "1 to 4", cc("k.c", "--fidelity", "5"));
	EXPECT_EXIT(2, "4294967296", cc("k.c", "--arg", "4294967296"));
	EXPECT_EXIT(2, "would be overwritten", cc("k.c", "-o", "./k.c"));
	EXPECT_STREQ(source, test_read_file("k.c", NULL));
	EXPECT_EXIT(1, "/dev/full", cc("k.c", "-o", "/dev/full"));

	ASSERT_EQ(0, cc("k.c").status);
	EXPECT_EXIT(2, "already compiled", cc("k.elf", "-o", "again"));

	test_write_text("k.elf", "earlier");
	write_kernel("", "oops");
	EXPECT_EXIT(2, "k.c:4", cc("k.c"));
	test_write_text("k.c", "int main(void) { return 0; }\n");
	EXPECT_EXIT(2, "kernel_main", cc("k.c"));
	EXPECT_STREQ("earlier", test_read_file("k.elf", NULL));
}

/* Put a compiler first on the PATH that leaves a mark and runs the real one. */
static void wrap_compiler(const char *comment)
{
	static const char script[] = ": >ran\nPATH=${PATH#*:} exec ${0##*/} \"$@\"\n";

	test_write_text("riscv64-unknown-elf-gcc",
			test_format("#!/bin/sh\n# %s\n%s", comment, script));
	chmod("riscv64-unknown-elf-gcc", 0700);
}

static bool compiles(struct __test_metadata *_metadata, const char *output, const char *define)
{
	EXPECT_EXIT(0, "a warning", cc("k.c", "--cache", "-o", output, define));
	return !unlink("ran");
}

TEST_F(compiler, cache_notices_a_changed_header_define_or_compiler)
{
	glob_t entries;

	setenv("PATH", test_format(".:%s", getenv("PATH")), 1);
	wrap_compiler("one");
	test_write_text("h.h", "#define A 1\n#warning a warning\n");
	write_kernel("#include \"h.h\"", "*(volatile int *)get_arg_val(0) = A + B;");

	EXPECT_TRUE(compiles(_metadata, "first", "-DB=1"));
	EXPECT_FALSE(compiles(_metadata, "again", "-DB=1"));
	EXPECT_TRUE(same_files("first", "again"));

	ASSERT_EQ(0, glob("cache/tt_accel/kernels/*", 0, NULL, &entries));
	ASSERT_EQ(0, truncate(entries.gl_pathv[0], 5000));
	globfree(&entries);
	EXPECT_TRUE(compiles(_metadata, "again", "-DB=1"));
	EXPECT_TRUE(same_files("first", "again"));

	EXPECT_TRUE(compiles(_metadata, "again", "-DB=2"));
	EXPECT_FALSE(same_files("first", "again"));

	test_write_text("h.h", "#define A 5\n#warning a warning\n");
	EXPECT_TRUE(compiles(_metadata, "again", "-DB=1"));
	EXPECT_FALSE(same_files("first", "again"));
	EXPECT_FALSE(compiles(_metadata, "again", "-DB=1"));

	wrap_compiler("another");
	EXPECT_TRUE(compiles(_metadata, "again", "-DB=1"));

	setenv("XDG_CACHE_HOME", "/dev/null/nowhere", 1);
	EXPECT_TRUE(compiles(_metadata, "again", "-DB=1"));
}

TEST_F(compiler, cache_notices_a_header_that_hides_another)
{
	static const char *const headers[] = { "second/h.h", "first/h.h", "h.h" };

	ASSERT_EQ(0, mkdir("first", 0700) || mkdir("second", 0700));
	write_kernel("#include \"h.h\"", "");
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++) {
		test_write_text(headers[i], test_format("#warning number %zu\n", i));
		EXPECT_EXIT(0, test_format("number %zu", i),
			    cc("k.c", "--cache", "-I./first", "-Isecond/"));
	}
}

TEST_HARNESS_MAIN
