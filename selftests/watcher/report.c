// SPDX-License-Identifier: GPL-2.0
/* What the report of a failed job says, and the live view. */
#include <json-c/json.h>
#include <xf86drm.h>

#include "watched.h"

TT_EMBED_KERNEL(other_build, "other.elf");

TT_FIXTURE(report);

#define RUN(...) run(self->dev, self->queue, (struct job){ .which = __VA_ARGS__ })
#define SUBMIT(...) submit(self->dev, self->queue, (struct job){ .which = __VA_ARGS__ })

#define TIME_OUT(words, ...) \
	time_out(self->dev, self->queue, words, (struct job){ .which = __VA_ARGS__ })

/* Let a job time out, once it has got as far as @words, and return its report. */
static char *time_out(struct tt_device *dev, struct tt_queue *queue, const char *words,
		      struct job job)
{
	char *text = "";

	for_each_time_limit(ms) {
		job.timeout_ms = 2 * ms;
		if (run(dev, queue, job) != -ETIMEDOUT)
			errx(1, "no timeout: %s", tt_error());
		text = report_of(queue, TT_REPORT_TEXT);
		if (strstr(text, words))
			break;
	}
	return text;
}

static const char *member(const char *json, const char *pointer)
{
	struct json_object *root = json_tokener_parse(json), *found;
	const char *text = "(missing)";

	if (!json_pointer_get(root, pointer, &found))
		text = test_format("%s", json_object_get_string(found));
	json_object_put(root);
	return text;
}

TEST_F(report, timeout_says_what_each_core_does_and_outlasts_recovery)
{
	char *text, *json;

	text = TIME_OUT("after waypoint SPIN", MIXED_WAITS);
	ASSERT_OK(RUN(NOTHING));
	EXPECT_STREQ(text, report_of(self->queue, TT_REPORT_TEXT));

	EXPECT_CONTAINS(text, "Report of a timeout after ");
	EXPECT_CONTAINS(text, test_format(" of report[%d]", getpid()));
	EXPECT_CONTAINS(text, at("mixed semaphore", "after waypoint SEMA waits for semaphore 1: "));
	EXPECT_CONTAINS(text, ": wanted at least 9, value 4\n");
	EXPECT_CONTAINS(text, at("mixed buffer", "in cb_wait_front() waits for pages in "));
	EXPECT_CONTAINS(text, "circular buffer 2: wanted 2, held 1, capacity 2\n");
	EXPECT_CONTAINS(text, at("spin", "after waypoint SPIN is running, and was last seen here"));
	EXPECT_CONTAINS(text, "TRISC0 compute.elf has finished");
	EXPECT_CONTAINS(text, "circular buffer 2 holds 1 of 2 pages: 1 pushed, 0 popped");
	EXPECT_CONTAINS(text, "have 0 and 0 requests unanswered");

	json = report_of(self->queue, TT_REPORT_JSON);
	EXPECT_STREQ("timeout", member(json, "/cause"));
	EXPECT_STREQ("4", member(json, "/groups/0/cores/0/wait/value"));
	EXPECT_STREQ("NCRISC", member(json, "/groups/0/cores/1/core"));
	EXPECT_STREQ("1", member(json, "/groups/0/cores/1/wait/held"));
	EXPECT_STREQ("SPIN", member(json, "/groups/0/cores/3/waypoint"));
}

TEST_F(report, tiles_are_folded_and_the_odd_one_comes_first)
{
	const struct drm_tt_device *info = tt_device_info(self->dev);
	struct tt_queue *bystander;
	char *text, *odd;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &bystander));
	submit(self->dev, bystander,
	       (struct job){ .which = ONE_RETURNS_EARLY, 99, tt_tiles(0, 5, 1, 1) });
	text = TIME_OUT("\n11 tiles", ONE_RETURNS_EARLY, 11, tt_tiles(1, 1, 4, 3));

	odd = test_format("\nTile (4,3), NoC (%u,%u), program cases:\n  BRISC  brisc.elf has fin",
			  info->noc_x[4], info->noc_y[3]);
	EXPECT_EQ(strchr(text, '\n') + 1, strstr(text, odd))
		TH_LOG("%s", text);
	EXPECT_CONTAINS(text, "\n11 tiles (1-4,1-2) (1-3,3), NoC (");
	EXPECT_STREQ("(missing)", member(report_of(self->queue, TT_REPORT_JSON), "/groups/2"));
}

TEST_F(report, assertion_names_its_header_and_its_build)
{
	struct tt_report *last;
	char *json[2], *text;

	ASSERT_EQ(-EREMOTEIO, RUN(ONE_ASSERTS, 2, tt_tiles(0, 0, 2, 2)));
	json[0] = report_of(self->queue, TT_REPORT_JSON);
	EXPECT_STREQ("1", member(json[0], "/groups/0/tiles/0/y"));
	EXPECT_STREQ("tile != forbidden", member(json[0], "/groups/0/cores/0/fault/expression"));
	EXPECT_STREQ("11", member(json[0], "/groups/0/cores/0/line"));

	ASSERT_EQ(-EREMOTEIO, RUN(ONE_ASSERTS, .brisc = &other_build));
	json[1] = report_of(self->queue, TT_REPORT_JSON);
	EXPECT_STRNE(member(json[0], "/groups/0/cores/0/build_id"),
		     member(json[1], "/groups/0/cores/0/build_id"));

	tt_queue_destroy(self->queue);
	ASSERT_OK(tt_report_last(&last));
	text = test_report_text(last, TT_REPORT_TEXT);
	EXPECT_CONTAINS(text, "limit.h:9 failed the assertion at ");
	EXPECT_CONTAINS(text, "limit.h:9: tile - forbidden\n");
}

TEST_F(report, lines_come_only_from_the_build_that_ran)
{
	const struct tt_kernel file = { .path = "my kernel.elf" };
	char *text;

	test_enter_scratch_folder();
	test_write_file(file.path, brisc_kernel.data, brisc_kernel.end - brisc_kernel.data);
	ASSERT_EQ(-EREMOTEIO, RUN(RESERVE_TOO_MANY, .brisc = &file));
	EXPECT_CONTAINS(report_of(self->queue, TT_REPORT_TEXT),
			at("too many", "in cb_reserve_back() asked for more pages than "));

	test_write_file(file.path, other_build.data, other_build.end - other_build.data);
	text = report_of(self->queue, TT_REPORT_TEXT);
	EXPECT_CONTAINS(text, "BRISC  my kernel.elf+0x");
	EXPECT_CONTAINS(text, "circular buffer 1 has: wanted 3, capacity 2");
	EXPECT_CONTAINS(text, "/my kernel.elf, so without source lines");

	ASSERT_EQ(0, unlink(file.path));
	EXPECT_STREQ(text, report_of(self->queue, TT_REPORT_TEXT));
}

TEST_F(report, barrier_has_its_count)
{
	char *text = TIME_OUT(": 3 outstanding", MISCOUNT_RECEIVERS);

	EXPECT_CONTAINS(text, at("barrier", "in noc_async_write_barrier() waits in a write barr"));
	EXPECT_CONTAINS(text, ": 3 outstanding\n");
	ASSERT_OK(RUN(NOTHING));
}

TEST_F(report, an_overwritten_mailbox_harms_nothing)
{
	struct drm_tt_status before, after;
	char *text;

	ASSERT_OK(tt_device_status(self->dev, &before));
	text = TIME_OUT("after waypoint ", SCRIBBLE, test_random(), tt_tiles(0, 0, 6, 4));
	EXPECT_CONTAINS(text, "after waypoint ");
	for (const char *c = text; *c; c++)
		ASSERT_TRUE((unsigned char)*c >= ' ' || *c == '\n');

	ASSERT_OK(RUN(NOTHING, 0, tt_tiles(0, 0, 6, 4)));
	ASSERT_OK(tt_device_status(self->dev, &after));
	EXPECT_EQ(before.resets, after.resets);
}

TEST_F(report, only_a_hang_has_one_and_it_is_cut_to_fit)
{
	struct drm_tt_dump header[2] = {};
	struct drm_tt_get_report args = { .queue = tt_queue_handle(self->queue),
					  .size = sizeof(*header) };
	struct tt_report *report;

	SUBMIT(MIXED_WAITS);
	ASSERT_OK(tt_cancel(self->queue));
	ASSERT_EQ(-ECANCELED, tt_wait(self->queue, 0, TT_FOREVER));
	EXPECT_ERROR(-ENODATA, "no job of this queue", tt_report_get(self->queue, &report));
	EXPECT_ERROR(-ENODATA, "no job", tt_report_last(&report));

	ASSERT_EQ(-EREMOTEIO, RUN(RESERVE_TOO_MANY));
	EXPECT_EQ(-1, drmIoctl(tt_device_fd(self->dev), DRM_IOCTL_TT_GET_REPORT, &args));
	EXPECT_EQ(EFAULT, errno);
	args.data = (uintptr_t)header;
	ASSERT_EQ(0, drmIoctl(tt_device_fd(self->dev), DRM_IOCTL_TT_GET_REPORT, &args));
	EXPECT_EQ(2, header[0].seq);
	EXPECT_EQ(args.full_size, header[0].size);
	EXPECT_LT(args.size, args.full_size);
	EXPECT_EQ(0, header[1].magic[0]);
}

/* The driver counts a failure before the job has ended, and maybe before it has the dump. */
TEST_F(report, is_waited_for)
{
	struct drm_tt_wait look = { .queue = tt_queue_handle(self->queue) };
	struct tt_report *report;
	int ret;

	SUBMIT(RESERVE_TOO_MANY);
	do {
		ret = tt_report_get(self->queue, &report);
	} while (ret == -ENODATA && drmIoctl(tt_device_fd(self->dev), DRM_IOCTL_TT_WAIT, &look) &&
		 errno == ETIME);
	if (ret == -ENODATA)
		ret = tt_report_get(self->queue, &report);
	ASSERT_OK(ret);
	EXPECT_CONTAINS(test_report_text(report, TT_REPORT_TEXT), "wanted 3, capacity 2");
}

TEST_F(report, pause_shows_live_until_it_is_resumed)
{
	char *first = at("first pause", "in PAUSE() is paused");
	char *second = at("second pause", "in PAUSE() is paused");
	struct test_output watch;
	char *text;

	EXPECT_CONTAINS(live(self->dev, 0), "No kernel is running");
	SUBMIT(PAUSE_TWICE, .flags = TT_PROGRAM_CHECK);
	text = await_live(self->dev, first);
	EXPECT_CONTAINS(text, "BRISC's last 32 of 40 values, newest first: 0x127 0x126 ");
	EXPECT_CONTAINS(text, " 0x109 0x108\n");

	watch = test_run(test_built("bin/ttctl"), "watch", "--json", "--resume");
	EXPECT_STREQ("pause", member(watch.out, "/groups/0/cores/0/wait/kind"));
	await_live(self->dev, second);
	EXPECT_EQ(-ETIME, tt_wait(self->queue, 0, 0));

	live(self->dev, DRM_TT_WATCH_RESUME);
	ASSERT_OK(tt_wait(self->queue, 0, TT_FOREVER));
	EXPECT_CONTAINS(live(self->dev, DRM_TT_WATCH_IDLE), "BRISC  brisc.elf has used ");
}

TEST(ttctl_run_serves_a_pause_and_prints_a_report)
{
	static const char source[] = "#include <tt/kernel.h>\n"
				     "void kernel_main(void)\n{\n"
				     "\tPAUSE();\n"
				     "\tASSERT(get_arg_val(0) < 3);\n}\n";
	struct test_output output;

	test_enter_scratch_folder();
	test_write_text("k.c", source);
	ASSERT_NE(NULL, freopen("/dev/null", "r", stdin));
	output = test_run(test_built("bin/ttctl"), "run", "k.c", "--stacks", "--arg", "3");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "k.c:4 in PAUSE() is paused");
	EXPECT_CONTAINS(output.err, "k.c:5 failed the assertion at k.c:5: get_arg_val(0) < 3");

	output = test_run(test_built("bin/ttctl"), "run", "k.c", "--stacks", "--arg", "2");
	EXPECT_EQ(0, output.status);
	EXPECT_CONTAINS(output.err, "press Enter to go on\n  BRISC  k.c has used ");
}

TEST_HARNESS_MAIN
