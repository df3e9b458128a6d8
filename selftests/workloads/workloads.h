/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running the examples, each of which checks its own result. The tests also hold the output to
 * its bits: every hash in this folder is of a run on the vendor's simulator, never on our model.
 */
#ifndef TT_TEST_WORKLOADS_H
#define TT_TEST_WORKLOADS_H

#include <inttypes.h>

#include "tt_test.h"

#define MAX_WORDS	40
#define CASE_SECONDS	300

/* Run an example with the words of @line. Runs take turns at io_uring and ioctls. */
static inline struct test_output run_example(const char *name, const char *line)
{
	const char *argv[MAX_WORDS + 1] = { test_built(test_format("examples/%s", name)) };
	char *rest = test_format("%s", line);
	static unsigned int runs;

	for (int i = 1; i < MAX_WORDS; i++)
		argv[i] = strtok_r(i == 1 ? rest : NULL, " ", &rest);
	setenv("TT_IOCTL", (strlen(line) + runs++) % 2 ? "1" : "0", 1);
	return test_run_argv(argv);
}

/* FNV-1a, by 32-bit words, of the files that exist among these. It removes them. */
static inline uint64_t hash_outputs(void)
{
	static const char *const paths[] = { "out", "out-mean", "out-var" };
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		const uint32_t *words;
		size_t size;

		if (access(paths[i], F_OK))
			continue;
		words = (uint32_t *)test_read_file(paths[i], &size);
		for (size_t word = 0; word < size / sizeof(*words); word++)
			hash = (hash ^ words[word]) * 0x100000001b3;
		unlink(paths[i]);
	}
	return hash;
}

/* Takes the command line as printf() would. Gives what the example printed. */
#define ASSERT_PASSES(name, ...) ({						\
	const char *line_ = test_format(__VA_ARGS__);				\
	struct test_output output_ = run_example(name, line_);			\
										\
	ASSERT_EQ(0, output_.status)						\
		TH_LOG("%s %s: %s", name, line_, output_.err);			\
	EXPECT_CONTAINS(output_.out, "passed");					\
	output_.out;								\
})

#define EXPECT_BITS(hash) do {							\
	uint64_t got_ = hash_outputs();						\
										\
	EXPECT_EQ(hash, got_)							\
		TH_LOG("the output's hash is 0x%016" PRIx64, got_);		\
} while (0)

#define EXPECT_REFUSED(name, line, words) do {					\
	struct test_output output_ = run_example(name, line);			\
										\
	EXPECT_EQ(2, output_.status)						\
		TH_LOG("%s %s: %s", name, line, output_.err);			\
	EXPECT_CONTAINS(output_.err, words);					\
} while (0)

/* A fixture that works in a scratch folder. */
#define SCRATCH_FIXTURE(name)							\
	FIXTURE(name) {};							\
	FIXTURE_SETUP(name)							\
	{									\
		test_enter_scratch_folder();					\
	}									\
	FIXTURE_TEARDOWN(name) {}						\
	struct tt_device

/* The same, with cases that each have a command line and, for test_by_chip(), its hashes. */
#define CASES_FIXTURE(name)							\
	FIXTURE_VARIANT(name) {							\
		uint64_t hashes[2];						\
		const char *parts[3];						\
	};									\
	SCRATCH_FIXTURE(name);							\
	struct tt_device

/* Run this case with @more options. Gives what the example printed. */
#define ASSERT_CASE(name, more) ({							\
	const char *out_ = ASSERT_PASSES(name, "%s %s %s %s --out out", variant->parts[0],	\
					 variant->parts[1] ?: "", variant->parts[2] ?: "", more); \
											\
	EXPECT_BITS(test_by_chip(variant->hashes[0], variant->hashes[1]));			\
	out_;										\
})

#endif
