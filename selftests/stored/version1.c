// SPDX-License-Identifier: GPL-2.0
/*
 * What release 0.1.0 compiled still runs, and what it profiled still opens. Never make these files
 * again: for a new format, add a test like this one, and have store.sh make its files.
 */
#include "tt_test.h"

TT_EMBED_KERNEL(brisc, "selftests/stored/version1/brisc.elf");
TT_EMBED_KERNEL(ncrisc, "selftests/stored/version1/ncrisc.elf");
TT_EMBED_KERNEL(compute, "selftests/stored/version1/compute.elf");
TT_EMBED_KERNEL(records, "selftests/stored/version1/profile");

#define PAGES	4
#define VALUES	(PAGES * TT_TILE_VALUES)

TT_FIXTURE(stored);

/* Run with tile i on page PAGES - 1 - i. The tile whose page is @refused fails an assertion. */
static int run(FIXTURE_DATA(stored) * self, uint32_t flags, uint32_t refused, uint16_t *values)
{
	const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 1 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 1 },
	};
	const struct tt_buffer_config dram = { .size = 2UL * VALUES, .page_size = 2048 };
	struct tt_buffer *x = test_buffer(self->dev, dram), *y = test_buffer(self->dev, dram);
	uint32_t words[2][1 + DRM_TT_ACCESSOR_WORDS] = { { refused } };
	const uint32_t pages[PAGES] = { 3, 2, 1, 0 }, semaphores[] = { 0, 40 };
	struct tt_launch launch = {
		.program = test_program(self->dev, (struct tt_program_config){
			"stored", brisc, ncrisc, compute, cbs, semaphores, 2, 2, flags,
		}),
		.tiles = tt_tiles(1, 1, 2, 2),
		.brisc = { words[0], pages, ARRAY_SIZE(words[0]), 1 },
		.ncrisc = { words[1], pages, ARRAY_SIZE(words[1]), 1 },
		.compute = { NULL, pages, 0, 1 },
		.flags = DRM_TT_OP_PROFILE,
	};

	tt_buffer_accessor(y, &words[0][1]);
	tt_buffer_accessor(x, &words[1][1]);
	for (int i = 0; i < VALUES; i++)
		values[i] = tt_float_to_bf16((float)(i % 7));
	return tt_write(self->queue, x, 0, values, dram.size) ?: tt_run(self->queue, &launch) ?:
	       tt_read(self->queue, y, 0, values, dram.size);
}

struct tally {
	unsigned int kernels, zones, repeats, pages, backwards;
};

static int count(const struct tt_profile_record *record, void *data)
{
	const struct drm_tt_record *raw = record->raw;
	const char *name = record->name->text;
	struct tally *tally = data;

	if (strcmp(record->name->program, "stored") != 0)
		return 0;
	tally->backwards += record->end_ns < record->start_ns;
	tally->kernels += raw->type == DRM_TT_RECORD_KERNEL;
	tally->zones += raw->type == DRM_TT_RECORD_ZONE && !strcmp(name, "whole") &&
			record->name->line == 9;
	if (raw->type == DRM_TT_RECORD_SUM && !strcmp(name, "sum"))
		tally->repeats += ((const struct drm_tt_record_sum *)(raw + 1))->repeats;
	if (raw->type == DRM_TT_RECORD_DATA && raw->value == 0x100000006ULL - raw->x - 2UL * raw->y)
		tally->pages++;
	return 0;
}

static void expect_whole(struct __test_metadata *_metadata, const struct tt_profile *profile)
{
	struct tally tally = {};

	ASSERT_OK(tt_profile_for_each(profile, count, &tally));
	EXPECT_EQ(PAGES * DRM_TT_NUM_CORES, tally.kernels);
	EXPECT_EQ(PAGES * DRM_TT_NUM_CORES, tally.zones);
	EXPECT_EQ(3 * (1 + 2 + 3 + 4), tally.repeats);
	EXPECT_EQ(PAGES, tally.pages);
	EXPECT_EQ(0, tally.backwards);
}

TEST_F(stored, program_computes)
{
	uint16_t values[VALUES];

	ASSERT_OK(run(self, 0, PAGES, values));
	for (int i = 0; i < VALUES; i++)
		ASSERT_EQ(tt_float_to_bf16((float)(4 * (i % 7) * (i % 7))), values[i]);
}

TEST_F(stored, checked_program_prints_and_profiles)
{
	struct tt_print_config prints = {};
	struct tt_profile *profile;
	uint16_t values[VALUES];
	size_t size;
	char *text;

	prints.file = open_memstream(&text, &size);
	ASSERT_OK(tt_print_configure(self->dev, &prints));
	ASSERT_OK(run(self, TT_PROGRAM_CHECK, PAGES, values));
	EXPECT_EQ(tt_float_to_bf16(4), values[1]);
	EXPECT_CONTAINS(text, "(1,2) BRISC: page 1 on tile 2 of row 2\n");

	ASSERT_OK(tt_profile_create(&profile));
	ASSERT_OK(tt_profile_collect(profile, self->dev));
	expect_whole(_metadata, profile);
}

TEST_F(stored, program_reports_its_source)
{
	uint16_t values[VALUES];
	char *report;

	ASSERT_EQ(-EREMOTEIO, run(self, 0, 2, values));
	report = test_report(self->queue);
	EXPECT_CONTAINS(report, "WAIT failed the assertion at stored.c:25: page != refused");
	EXPECT_CONTAINS(report, "0xbeef");
}

TEST(profile_opens_whole)
{
	struct tt_profile *profile;

	test_enter_scratch_folder();
	test_write_file("profile", records.data, records.end - records.data);
	ASSERT_OK(tt_profile_create(&profile));
	ASSERT_OK(tt_profile_load(profile, "profile"));
	expect_whole(_metadata, profile);

	for (int format = TT_PROFILE_TABLE; format <= TT_PROFILE_CSV; format++) {
		size_t size;
		char *text;

		ASSERT_OK(tt_profile_write(profile, format, open_memstream(&text, &size)));
		EXPECT_CONTAINS(text, "whole");
	}
}

TEST_HARNESS_MAIN
