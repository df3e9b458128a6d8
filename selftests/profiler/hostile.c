// SPDX-License-Identifier: GPL-2.0
/* Bad calls, bad tables, and garbage from the card and in files. */
#include <glob.h>

#include "raw.h"
#include "scenarios.h"

TT_FIXTURE(hostile);

TEST_F(hostile, bad_reads_are_refused_and_lose_nothing)
{
	struct drm_tt_record *first = test_alloc(DRM_TT_RECORD_MAX_SIZE);
	struct drm_tt_read_records args = { .flags = 1 << 7 };
	int64_t deadline;
	struct raw raw;

	raw_init(&raw, self->dev, variant->flags);
	EXPECT_EQ(-EINVAL, raw_call(&raw, DRM_IOCTL_TT_READ_RECORDS, &args));
	EXPECT_CONTAINS(raw.message, "flags 0x80");
	args = (struct drm_tt_read_records){ .data = (uintptr_t)first, .size = 4096 };
	EXPECT_EQ(-EINVAL, raw_call(&raw, DRM_IOCTL_TT_READ_RECORDS, &args));
	EXPECT_CONTAINS(raw.message, "4096 bytes");
	args = (struct drm_tt_read_records){ .data = 8, .size = DRM_TT_RECORD_MAX_SIZE };
	EXPECT_EQ(-EFAULT, raw_call(&raw, DRM_IOCTL_TT_READ_RECORDS, &args));

	args.data = (uintptr_t)first;
	ASSERT_EQ(0, raw_call(&raw, DRM_IOCTL_TT_READ_RECORDS, &args));
	EXPECT_EQ(sizeof(*first), args.filled);
	EXPECT_EQ(DRM_TT_RECORD_VERSION, first->type);
	EXPECT_EQ(DRM_TT_RECORDS_VERSION, first->value);

	deadline = tt_deadline(30);
	args.deadline_ns = deadline;
	ASSERT_EQ(0, raw_call(&raw, DRM_IOCTL_TT_READ_RECORDS, &args));
	EXPECT_EQ(0, args.filled);
	EXPECT_GE(tt_deadline(0), deadline);
}

static int create_with_names(struct raw *raw, struct tt_device *dev, struct drm_tt_names names,
			     uint32_t size)
{
	struct drm_tt_program_create args = raw_empty_program(dev);

	args.names = (uintptr_t)&names;
	args.names_size = size;
	return raw_call(raw, DRM_IOCTL_TT_PROGRAM_CREATE, &args);
}

TEST_F(hostile, bad_name_tables_are_refused)
{
	const uint32_t size = sizeof(struct drm_tt_names);
	const struct drm_tt_names good = { .version = DRM_TT_NAMES_VERSION }, bad[] = {
		{ .version = DRM_TT_NAMES_VERSION + 1 },
		{ .version = DRM_TT_NAMES_VERSION, .flags = 2 },
		{ .version = DRM_TT_NAMES_VERSION, .kernels[1].offset = 2 },
		{ .version = DRM_TT_NAMES_VERSION, .kernels[2] = { 8, 0xfffffffc, 0 } },
		{ .version = DRM_TT_NAMES_VERSION, .kernels[3].source = size },
	};
	struct raw raw;

	raw_init(&raw, self->dev, variant->flags);
	EXPECT_EQ(0, create_with_names(&raw, self->dev, good, size));
	EXPECT_EQ(0, create_with_names(&raw, self->dev, good, 0));
	EXPECT_EQ(-EINVAL, create_with_names(&raw, self->dev, good, size - 4));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-EINVAL, create_with_names(&raw, self->dev, bad[i], size));
		EXPECT_CONTAINS(raw.message, "table");
	}
}

static void write_all_formats(const struct tt_profile *profile)
{
	FILE *nowhere = fopen("/dev/null", "w");

	for (int format = TT_PROFILE_TABLE; format <= TT_PROFILE_CSV; format++) {
		int result = tt_profile_write(profile, format, nowhere);

		rig_must(result == -EBADMSG ? 0 : result);
	}
	fclose(nowhere);
}

TEST_F(hostile, garbage_from_a_kernel_spoils_only_its_own_profile)
{
	struct tt_program *program = on_all_cores(self->dev, NULL);
	struct drm_tt_tiles tiles = tt_tiles(0, 0, 4, 2);

	for (int round = 0; round < 3; round++) {
		const struct entries *got;

		ASSERT_OK(tt_run(self->queue, scenario(program, tiles, SCRIBBLE, test_random())));
		got = collect(self->dev);
		EXPECT_GT(got->dropped, 0);
		write_all_formats(got->profile);

		ASSERT_OK(tt_run(self->queue, scenario(program, tiles, NESTED, 100)));
		got = collect(self->dev);
		EXPECT_EQ(0, got->dropped);
		EXPECT_EQ(8 * 5 * 100 * RECORDS_PER_STEP, count_nested(got, ANY_CORE));
	}
}

/* Profile into the current folder, and return the one file. */
static char *capture(uint32_t flags, size_t *size)
{
	struct tt_program *program;
	struct tt_device *dev;
	struct tt_queue *queue;
	glob_t files;
	char *data;

	setenv("TT_PROFILE_DIR", ".", 1);
	rig_must(tt_open(NULL, flags, &dev));
	rig_must(tt_queue_create(dev, NULL, &queue));
	program = on_all_cores(dev, NULL);
	rig_must(tt_run(queue, scenario(program, ONE_TILE, KINDS, 2)));
	rig_must(tt_run(queue, scenario(program, ONE_TILE, NESTED, 2)));
	tt_close(dev);
	if (glob("*.records", 0, NULL, &files) || files.gl_pathc != 1)
		errx(1, "TT_PROFILE_DIR did not get one file");
	data = test_read_file(files.gl_pathv[0], size);
	globfree(&files);
	return data;
}

static int load(const void *data, size_t size)
{
	struct tt_profile *profile;
	int result;

	test_write_file("file", data, size);
	rig_must(tt_profile_create(&profile));
	result = tt_profile_load(profile, "file");
	if (!result)
		write_all_formats(profile);
	tt_profile_destroy(profile);
	return result;
}

TEST_F(hostile, damaged_files_are_read_or_refused)
{
	char *good, *data;
	size_t size;

	test_enter_scratch_folder();
	good = capture(variant->flags, &size);
	data = test_alloc(size);
	ASSERT_OK(load(good, size));
	ASSERT_OK(load(good, size - 5));
	EXPECT_ERROR(-EBADMSG, "holds no profiler records", load("", 0));
	memcpy(data, good, size);
	((struct drm_tt_record *)data)->value = 9;
	EXPECT_ERROR(-EBADMSG, "version 9", load(data, size));
}

TEST_HARNESS_MAIN
