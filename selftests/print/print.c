// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <poll.h>
#include <sys/mman.h>

#include "../../libtt/records/print.h"
#include "kernels/scenario.h"
#include "rig.h"
#include "tt_test.h"

TT_EMBED_KERNEL(brisc, "brisc.elf");
TT_EMBED_KERNEL(ncrisc, "ncrisc.elf");
TT_EMBED_KERNEL(compute, "compute.elf");

#define ONE_TILE	tt_tiles(0, 0, 1, 1)
#define BRISC_ONLY	((struct tt_program_config){ .brisc = brisc })
#define ALL_CORES \
	((struct tt_program_config){ .brisc = brisc, .ncrisc = ncrisc, .compute = compute })

TT_FIXTURE(print);

static uint32_t launch_flags;

static void add_launch(FIXTURE_DATA(print) * self, struct tt_program_config config,
		       struct drm_tt_tiles tiles, enum scenario which, uint32_t number)
{
	const uint32_t words[] = { which, number };
	struct tt_args args = { .common = words, .num_common = 2 };
	struct tt_launch launch = {
		test_program(self->dev, config), tiles, args, args, args, launch_flags,
	};

	tt_batch_launch(self->batch, &launch);
}

/* Run the batch, and return what is on standard output at the moment that the wait returns. */
static char *output(FIXTURE_DATA(print) * self, int expected)
{
	int file = memfd_create("stdout", 0), real = dup(STDOUT_FILENO), result;
	char *text;

	fflush(stdout);
	dup2(file, STDOUT_FILENO);
	result = tt_submit_and_wait(self->queue, self->batch);
	dup2(real, STDOUT_FILENO);
	if (result != expected)
		errx(1, "the job gave %d: %s", result, tt_error());
	text = test_read_file(test_format("/proc/self/fd/%d", file), NULL);
	close(file);
	close(real);
	tt_batch_clear(self->batch);
	return text;
}

TEST_F(print, formats_as_printf_does)
{
	char *text, *longest;

	add_launch(self, BRISC_ONLY, tt_tiles(4, 3, 1, 1), FORMATS, 42);
	text = output(self, 0);
	longest = strstr(text, "(4,3) BRISC: xxx");
	ASSERT_NE(NULL, longest);
	EXPECT_GT(strlen(longest), WIDE_BYTES);
	EXPECT_CONTAINS(longest, "x... 42\n");
	*longest = '\0';
	EXPECT_STREQ("(4,3) BRISC: plain 100%\n"
		     "(4,3) BRISC: 42 -42    2a 7   | z -1 0x2a\n"
		     "(4,3) BRISC: 180388626432 -420000000000\n"
		     "(4,3) BRISC: 1.500000 3.14 -3 1.000000e+00 inf\n"
		     "(4,3) BRISC: stack, con,    5, |\n"
		     "(4,3) BRISC: 01 ab 2a\n"
		     "(4,3) BRISC: 0123456789012345\n"
		     "(4,3) BRISC: two\n"
		     "(4,3) BRISC: lines\n", text);
}

static void check_lines(struct __test_metadata *_metadata, char *text, struct drm_tt_tiles tiles,
			uint32_t count)
{
	uint32_t (*next)[DRM_TT_NUM_CORES] = test_alloc(tt_tiles_count(tiles) * sizeof(*next));

	ASSERT_EQ(tt_tiles_count(tiles) * 5 * count, test_count(text, "\n"));
	for (char *line; *(line = strsep(&text, "\n"));) {
		char *rest, expected[64];
		uint32_t x = strtoul(line + 1, &rest, 10), y = strtoul(rest + 1, &rest, 10);
		uint32_t core = rest[2] == 'B' ? 0 : rest[2] == 'N' ? 1 : 2 + rest[7] - '0';
		uint32_t tile = y * tiles.width + x;

		ASSERT_TRUE(tile < tt_tiles_count(tiles) && core < DRM_TT_NUM_CORES);
		sprintf(expected, ": line %u of tile %u", next[tile][core]++, tile);
		ASSERT_STREQ(expected, strchr(line, ':'));
	}
}

TEST_F(print, lines_of_every_core_stay_whole_and_in_order)
{
	add_launch(self, ALL_CORES, tt_all_tiles(self->dev), LINES, 3);
	check_lines(_metadata, output(self, 0), tt_all_tiles(self->dev), 3);
}

/* That is many times what a core's ring in L1 holds. */
TEST_F(print, none_is_lost_even_while_profiling)
{
	launch_flags = DRM_TT_OP_PROFILE;
	add_launch(self, ALL_CORES, ONE_TILE, LINES, 600);
	check_lines(_metadata, output(self, 0), ONE_TILE, 600);
	EXPECT_EQ(0, tt_print_dropped(self->dev));
}

TEST_F(print, launches_print_in_order)
{
	add_launch(self, BRISC_ONLY, ONE_TILE, UNFINISHED, 0);
	add_launch(self, BRISC_ONLY, ONE_TILE, SILENT, 0);
	add_launch(self, BRISC_ONLY, ONE_TILE, OWN_LINE, 0);
	add_launch(self, BRISC_ONLY, ONE_TILE, UNFINISHED, 0);
	EXPECT_STREQ("(0,0) BRISC: no newline\n(0,0) BRISC: data0\n(0,0) BRISC: no newline\n",
		     output(self, 0));
}

TEST_F(print, can_be_limited_to_cores_and_tiles)
{
	struct tt_print_config config = { .tiles = tt_tiles(1, 1, 1, 1) };

	ASSERT_OK(tt_print_configure(self->dev, &config));
	add_launch(self, ALL_CORES, tt_tiles(0, 0, 3, 3), OWN_LINE, 0);
	char *text = output(self, 0);

	EXPECT_EQ(5, test_count(text, "\n"));
	EXPECT_CONTAINS(text, "(1,1) NCRISC: data1\n");
	EXPECT_CONTAINS(text, "(1,1) TRISC0: unpack\n");
	EXPECT_CONTAINS(text, "(1,1) TRISC2: pack\n");

	tt_close(self->dev);
	setenv("TT_PRINT_CORES", "trisc3", 1);
	EXPECT_ERROR(-EINVAL, "TT_PRINT_CORES", tt_open(NULL, variant->flags, &self->dev));
	setenv("TT_PRINT_CORES", "trisc1", 1);
	setenv("TT_PRINT_TILES", "2,", 1);
	EXPECT_ERROR(-EINVAL, "TT_PRINT_TILES", tt_open(NULL, variant->flags, &self->dev));
	setenv("TT_PRINT_TILES", "2,1,1x1", 1);
	ASSERT_OK(tt_open(NULL, variant->flags, &self->dev));
	ASSERT_OK(tt_queue_create(self->dev, NULL, &self->queue));
	ASSERT_OK(tt_batch_create(self->dev, &self->batch));
	add_launch(self, ALL_CORES, tt_tiles(0, 0, 3, 3), OWN_LINE, 0);
	EXPECT_STREQ("(2,1) TRISC1: math\n", output(self, 0));
}

static char *expected_row(enum tt_format format, const void *values, int row, int first, int end)
{
	char *text = test_format("(0,0) BRISC: %2d:", row);

	for (int at = row * TT_TILE_SIDE + first; at < row * TT_TILE_SIDE + end; at++)
		text = format == TT_FORMAT_INT32 ?
			       test_format("%s %d", text, ((const int32_t *)values)[at]) :
			       test_format("%s %g", text, ((const float *)values)[at]);
	return text;
}

TEST_F(print, shows_tiles_and_slices_in_every_format)
{
	static const enum tt_format formats[] = { TT_FORMAT_FP32, TT_FORMAT_BF16, TT_FORMAT_BFP8,
						  TT_FORMAT_INT32 };
	float values[TT_TILE_VALUES];
	char tile[4096];

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct tt_cb cb = { .format = formats[i], .num_pages = 1 };
		struct tt_program_config config = { .brisc = brisc, .cbs = &cb, .num_cbs = 1 };
		char *text;

		for (int at = 0; at < TT_TILE_VALUES; at++)
			values[at] = ((float)test_between(0, 4000) - 2000) / 16;
		ASSERT_OK(tt_tilize(tile, cb.format, values, 1, TT_TILE_SIDE, TT_TILE_SIDE));
		ASSERT_OK(tt_untilize(values, cb.format, tile, 1, TT_TILE_SIDE, TT_TILE_SIDE));
		cb.buffer = test_buffer(self->dev, (struct tt_buffer_config){
			.size = sizeof(tile), .page_size = sizeof(tile), .memory = DRM_TT_MEMORY_L1,
			.tiles = ONE_TILE,
		});
		ASSERT_OK(tt_write(self->queue, cb.buffer, 0, tile, tt_tile_size(cb.format)));
		add_launch(self, config, ONE_TILE, TILE, 0);
		text = output(self, 0);
		ASSERT_EQ(TT_TILE_SIDE + 2, test_count(text, "\n"));
		for (int row = 0; row < TT_TILE_SIDE; row++)
			ASSERT_STREQ(expected_row(cb.format, values, row, 0, TT_TILE_SIDE),
				     strsep(&text, "\n"));
		EXPECT_STREQ(expected_row(cb.format, values, 1, 15, 17), strsep(&text, "\n"));
		EXPECT_STREQ(expected_row(cb.format, values, 17, 15, 17), strsep(&text, "\n"));
	}
}

TEST_F(print, the_last_line_before_a_hang_arrives)
{
	char *text = "";

	for_each_time_limit(ms) {
		add_launch(self, ALL_CORES, ONE_TILE, HANG, 0);
		tt_batch_set_timeout(self->batch, ms);
		text = output(self, -ETIMEDOUT);
		if (test_count(text, "\n") == 5)
			break;
	}
	EXPECT_EQ(5, test_count(text, "\n"));
	EXPECT_CONTAINS(text, "(0,0) TRISC1: last words\n");
}

/* Holding the file's lock stops the reader, as a full pipe would. */
TEST_F_TIMEOUT(print, with_a_stopped_reader_the_kernel_ends_and_losses_are_counted, 300)
{
	const uint32_t lines = DRM_TT_RECORDS_BUFFER_SIZE / WIDE_BYTES / 5;
	struct tt_print_config config = {};
	size_t size, kept;
	int done, quiet, result;
	char *text;

	config.file = open_memstream(&text, &size);
	ASSERT_OK(tt_print_configure(self->dev, &config));
	add_launch(self, ALL_CORES, ONE_TILE, WIDE_LINES, lines);
	quiet = memfd_create("stderr", 0);
	flockfile(config.file);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	done = tt_wait_fd(self->queue, 0);
	ASSERT_EQ(1, poll(&(struct pollfd){ .fd = done, .events = POLLIN }, 1, -1));

	done = dup(STDERR_FILENO);
	dup2(quiet, STDERR_FILENO);
	funlockfile(config.file);
	result = tt_wait(self->queue, 0, TT_FOREVER);
	dup2(done, STDERR_FILENO);
	ASSERT_OK(result);

	kept = test_count(text, "\n");
	EXPECT_GT(tt_print_dropped(self->dev), 0);
	EXPECT_EQ(5 * lines, kept + tt_print_dropped(self->dev));
	EXPECT_CONTAINS(test_read_file(test_format("/proc/self/fd/%d", quiet), NULL),
			"prints were dropped");
	ASSERT_OK(tt_print_configure(self->dev, &(struct tt_print_config){}));
	fclose(config.file);
	free(text);
}

static char *format(const char *text, const void *args, size_t size)
{
	static char result[1 << 20];
	FILE *file = fmemopen(result, sizeof(result), "w");

	tt_print_format(file, text, args, size);
	fputc('\0', file);
	fclose(file);
	return result;
}

TEST(a_wrong_format_does_no_harm)
{
	const struct drm_tt_print_arg args[] = {
		{ DRM_TT_PRINT_INT32, 7, 0 }, { DRM_TT_PRINT_FLOAT, 0x40200000, 0 },
		{ DRM_TT_PRINT_STRING, 100, 0 },
	};

	EXPECT_STREQ("%n %q 0x7 2.5 %s %", format("%n %q %s %d %s %", args, sizeof(args)));
	EXPECT_STREQ("7.0 %1$d", format("%.1f %1$d", args, sizeof(*args)));
	EXPECT_EQ(4096, strlen(format("%99999999999d", args, sizeof(args))));
}

TEST(random_formats_and_arguments_give_bounded_text)
{
	static const char letters[] = "%%%%%*.-+#0123hlLdsxfgcpnb$ ";

	for (uint32_t round = test_scale(2000, 200000); round; round--) {
		struct drm_tt_print_arg args[8];
		char text[24] = {};

		for (size_t i = 0; i < sizeof(text) - 1; i++)
			text[i] = letters[test_between(0, sizeof(letters) - 2)];
		for (size_t i = 0; i < ARRAY_SIZE(args); i++)
			args[i] = (struct drm_tt_print_arg){ test_between(0, 8),
							     test_random() >> test_between(0, 31),
							     test_random() };
		ASSERT_LT(strlen(format(text, args, test_between(0, sizeof(args)))), 24 * 4500);
	}
}

TEST_HARNESS_MAIN
