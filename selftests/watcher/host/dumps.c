// SPDX-License-Identifier: GPL-2.0
/* Stored dumps open in every later release, and bad files are refused. */
#include "tt_test.h"

/* Never replace this file: add one for each new version. */
TT_EMBED_KERNEL(version1, "selftests/watcher/host/version1.dump");

#define SIZE ((size_t)(version1.end - version1.data))

static char *copy(size_t room)
{
	return memcpy(test_alloc(SIZE + room), version1.data, SIZE);
}

static struct test_output decode(const void *data, size_t size, const char *option)
{
	test_write_file("my dump", data, size);
	return test_run(test_built("bin/ttctl"), "report", "my dump", option);
}

TEST(version_1_opens)
{
	struct test_output output;

	test_enter_scratch_folder();
	output = decode(version1.data, SIZE, NULL);
	EXPECT_EQ(0, output.status);
	EXPECT_CONTAINS(output.out, "Report of a kernel's fault: job 1 of ttctl[");
	EXPECT_CONTAINS(output.out, "\nTile (1,1), NoC (2,3), program stored:");
	EXPECT_CONTAINS(output.out, "WAIT failed the assertion at stored.c:12: tile != 3\n");
	EXPECT_CONTAINS(output.out, "\n3 tiles (0-1,0) (0,1), NoC (1-2,2) (1,3), program stored:");
	EXPECT_CONTAINS(output.out, "space in circular buffer 4: wanted 1, held 2, capacity 2\n");
	EXPECT_CONTAINS(output.out, "last 2 of 2 values, newest first: 0xbeef 0x3\n");
	EXPECT_CONTAINS(output.out, "BRISC  stored.c has used ");
	EXPECT_CONTAINS(decode(version1.data, SIZE, "--json").out, "\"expression\":\"tile != 3\"");
}

TEST(unknown_sections_are_skipped)
{
	struct drm_tt_section later = { .type = 1000, .size = 8 };
	size_t more = sizeof(later) + later.size;
	char *data = copy(more);

	test_enter_scratch_folder();
	memcpy(data + SIZE, &later, sizeof(later));
	((struct drm_tt_dump *)data)->size += more;
	EXPECT_STREQ(decode(version1.data, SIZE, NULL).out, decode(data, SIZE + more, NULL).out);
}

TEST(bad_files_are_refused_by_name)
{
	struct drm_tt_dump *newer = (void *)copy(0);
	struct test_output output;
	struct tt_report *report;

	newer->version = DRM_TT_DUMP_VERSION + 1;
	EXPECT_ERROR(-EINVAL, "newer than", tt_report_parse(newer, SIZE, &report));
	for (size_t size = sizeof(newer->magic); size < SIZE; size++)
		EXPECT_ERROR(-EINVAL, "truncated", tt_report_parse(version1.data, size, &report));

	test_enter_scratch_folder();
	output = decode("", 0, NULL);
	EXPECT_EQ(2, output.status);
	EXPECT_CONTAINS(output.err, "my dump: this is not a dump");
}

TEST_HARNESS_MAIN
