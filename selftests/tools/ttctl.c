// SPDX-License-Identifier: GPL-2.0
/* ttctl, the examples and the choice of a card, as a user meets them. */
#include <json-c/json.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "rig.h"
#include "tt_test.h"

#define ttctl(...) test_run(test_built("bin/ttctl"), __VA_ARGS__)

TEST(card_is_chosen_by_index_address_node_or_environment)
{
	struct tt_device *first, *dev;
	const char *address;

	ASSERT_OK(tt_open("0", 0, &first));
	address = tt_device_info(first)->pci_address;
	for (int i = 0; i < 4; i++) {
		char *node = test_format("/proc/self/fd/%d", tt_device_fd(first));
		const char *name = i == 0 ? address : i == 1 ? address + 5 : i == 2 ? node : NULL;

		setenv("TT_DEVICE", i < 3 ? "9999" : address, 1);
		ASSERT_OK(tt_open(name, 0, &dev));
		EXPECT_STREQ(address, tt_device_info(dev)->pci_address);
		tt_close(dev);
	}
	tt_close(first);

	setenv("TT_DEVICE", "9999", 1);
	EXPECT_ERROR(-ENODEV, "no card 9999", tt_open(NULL, 0, &dev));
	EXPECT_ERROR(-ENODEV, "ffff:ff:1f.7", tt_open("ffff:ff:1f.7", 0, &dev));
	EXPECT_ERROR(-ENODEV, "not a card", tt_open("/dev/null", 0, &dev));
	EXPECT_ERROR(-EINVAL, "\"first\"", tt_open("first", 0, &dev));
}

TEST(io_uring_is_the_default_and_the_environment_turns_it_off)
{
	for (int ioctls = 0; ioctls <= 1; ioctls++) {
		struct tt_queue *queue;
		struct tt_device *dev;

		setenv("TT_IOCTL", ioctls ? "1" : "0", 1);
		ASSERT_OK(tt_open(NULL, 0, &dev));
		ASSERT_OK(tt_queue_create(dev, NULL, &queue));
		EXPECT_EQ(!ioctls, tt_queue_uses_io_uring(queue));
		tt_close(dev);
	}
}

TEST(ioctls_serve_where_io_uring_is_forbidden)
{
	struct tt_queue *queue;
	struct tt_device *dev;

	test_forbid_io_uring();
	EXPECT_EQ(0, test_run(test_built("examples/vecadd")).status);

	ASSERT_OK(tt_open(NULL, TT_OPEN_IO_URING, &dev));
	EXPECT_ERROR(-EPERM, "io_uring", tt_queue_create(dev, NULL, &queue));
	tt_close(dev);
}

TEST(tiles_for_a_count_are_the_fewest_that_suffice)
{
	struct drm_tt_tiles all;
	struct tt_device *dev;

	ASSERT_OK(tt_open(NULL, 0, &dev));
	all = tt_all_tiles(dev);
	for (uint32_t width = 1; width <= all.width; width++) {
		for (uint32_t tiles = width; tiles <= width * all.height; tiles += width)
			EXPECT_EQ(tiles, tt_tiles_count(tt_tiles_for(dev, tiles)));
	}
	EXPECT_EQ(18, tt_tiles_count(tt_tiles_for(dev, 17)));
	EXPECT_EQ(tt_tiles_count(all), tt_tiles_count(tt_tiles_for(dev, UINT64_MAX)));
	tt_close(dev);
}

TEST(info_describes_the_card)
{
	struct test_output text = ttctl("info"), json = ttctl("info", "--json", "--device", "0");
	json_object *all = json_tokener_parse(json.out), *value;
	const struct drm_tt_device *info;
	struct tt_device *dev;

	ASSERT_OK(tt_open("0", 0, &dev));
	info = tt_device_info(dev);
	EXPECT_EQ(0, text.status);
	EXPECT_CONTAINS(text.out, info->pci_address);
	EXPECT_CONTAINS(text.out, test_format("%ux%u", info->grid_width, info->grid_height));
	EXPECT_EQ(info->dispatch_tiles + 1,
		  test_count(text.out, "  D") - test_count(text.out, "  DRAM"));
	EXPECT_EQ(NULL, strstr(text.out, "PROBLEM"));

	EXPECT_EQ(0, json.status);
	ASSERT_EQ(0, json_pointer_get(all, "/cards/0/dram_size", &value));
	EXPECT_EQ(info->dram_size, json_object_get_uint64(value));
	ASSERT_EQ(0, json_pointer_get(all, "/cards/0/limits/args", &value));
	EXPECT_EQ(tt_device_limits(dev)->args, json_object_get_uint64(value));
	json_object_put(all);

	test_await_empty_card();
	ASSERT_OK(tt_claim(dev, 0));
	EXPECT_CONTAINS(ttctl("info").out, "claimed");
	tt_close(dev);
}

static json_object *top_row(pid_t pid)
{
	json_object *all = json_tokener_parse(ttctl("top", "--json", "--interval=200").out);
	json_object *row = NULL;

	for (int i = 0; !json_pointer_getf(all, &row, "/cards/0/processes/%d", i); i++) {
		if (json_object_get_int(json_object_object_get(row, "pid")) == pid)
			return row;
	}
	return NULL;
}

TEST(top_shows_a_process_with_the_sum_of_its_files)
{
	struct rig *rig = rig_open(NULL, 0);
	json_object *idle, *busy;
	struct tt_device *second;

	prctl(PR_SET_NAME, "a\033[2J b");
	idle = top_row(getpid());
	ASSERT_NE(NULL, idle);
	EXPECT_STREQ("a?[2J b", json_object_get_string(json_object_object_get(idle, "command")));
	EXPECT_EQ(0, json_object_get_int(json_object_object_get(idle, "busy_percent")));

	ASSERT_OK(tt_open(NULL, 0, &second));
	test_buffer(second, (struct tt_buffer_config){ .size = 3 << 20, .page_size = 4096 });
	ASSERT_LE(0, dup(tt_device_fd(second)));
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	do {
		busy = top_row(getpid());
		ASSERT_NE(NULL, busy);
	} while (json_object_get_int(json_object_object_get(busy, "busy_percent")) < 50);
	EXPECT_EQ(3 << 20, json_object_get_int(json_object_object_get(busy, "dram")) -
			   json_object_get_int(json_object_object_get(idle, "dram")));
	EXPECT_CONTAINS(ttctl("top", "--interval=1").out, "  a?[2J b\n");

	rig_open_gate(rig, 1);
	EXPECT_EQ(0, rig_wait(rig->queue, 0));
}

TEST(long_work_shows_progress_on_a_terminal)
{
	char *tool = test_built("bin/ttctl"), *seen = test_alloc(1 << 16);
	size_t size = 0;
	int terminal;
	pid_t pid;

	test_enter_scratch_folder();
	test_write_text("k.c", "#include <tt/kernel.h>\nvoid kernel_main(void)\n{\n}\n");
	setenv("TERM", "vt100", 1);
	pid = forkpty(&terminal, NULL, NULL, NULL);
	ASSERT_LE(0, pid);
	if (!pid)
		_exit(execlp(tool, tool, "run", "k.c", "--repeat=4000000000", NULL));

	while (!strstr(seen, " of 4000000000 done, ")) {
		ssize_t more = read(terminal, seen + size, (1 << 16) - 1 - size);

		ASSERT_LT(0, more)
			TH_LOG("the terminal has: %s", seen);
		size += more;
	}
	EXPECT_CONTAINS(seen, "ttctl: running, ");
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	test_await_empty_card();
}

TEST(bad_usage_exits_2_and_names_the_word)
{
	static const char *const cases[][4] = {
		{ "frobnicate", "frobnicate" },
		{ "extra", "info", "extra" },
		{ "no card 9999", "info", "--device=9999" },
		{ "at least one kernel", "run" },
		{ "absent.c", "run", "absent.c" },
		{ "99x1", "run", "k.c", "--cores=99x1" },
		{ "12abc", "run", "k.c", "--arg=12abc" },
		{ "ID:PAGES:PAGE_BYTES", "run", "k.c", "--cb=1:2" },
		{ "--timeout", "run", "k.c", "--timeout=nan" },
		{ "--interval", "top", "--interval=0" },
		{ "warm", "reset", "--level=warm" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct test_output output = ttctl(cases[i][1], cases[i][2], cases[i][3]);

		EXPECT_EQ(2, output.status);
		EXPECT_CONTAINS(output.err, cases[i][0]);
	}
}

TEST(run_prints_passes_arguments_and_times_out)
{
	struct test_output output;

	test_enter_scratch_folder();
	test_write_text("a kernel.c",
			"\xef\xbb\xbf#include <tt/kernel.h>\r\n"
			"void kernel_main(void)\r\n{\r\n"
			"\tDPRINT(\"tile %u got %d %x and %u\\n\", get_tile_index(), (int)get_arg_val(0),\r\n"
			"\t       get_common_arg_val(1), SEVEN + get_tile_size(3));\r\n"
			"\twhile (!get_arg_val(0))\r\n\t\tinvalidate_l1_cache();\r\n}\r\n");

	output = ttctl("run", "a kernel.c", "-D", "SEVEN=7", "--cb", "3:2:2048", "--arg", "0",
		       "--arg", "0", "--timeout", "0.5");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "time");

	output = ttctl("run", "a kernel.c", "-D", "SEVEN=7", "--cb", "3:2:2048", "--arg", "-5",
		       "--arg", "1.5", "--cores", "2x2", "--repeat", "3");
	EXPECT_EQ(0, output.status);
	EXPECT_STREQ("", output.err);
	EXPECT_EQ(12, test_count(output.out, "\n"));
	EXPECT_EQ(3, test_count(output.out, "tile 3 got -5 3fc00000 and 2055\n"));

	output = ttctl("run", "a kernel.c", "-D", "SEVEN=7", "--cb", "3:1000:2048");
	EXPECT_EQ(2, output.status);
	EXPECT_CONTAINS(output.err, "2048000");
}

TEST(lost_output_is_a_failure)
{
	FILE *full = fopen("/dev/full", "w");
	struct tt_report *report;
	struct tt_device *dev;

	EXPECT_EQ(1, test_run("sh", "-c", "\"$0\" watch >/dev/full",
			      test_built("bin/ttctl")).status);

	ASSERT_OK(tt_open(NULL, 0, &dev));
	ASSERT_OK(tt_report_watch(dev, 0, &report));
	setbuf(full, NULL);
	ASSERT_EQ(EOF, fputc('x', full));
	errno = 0;
	EXPECT_ERROR(-EIO, "cannot write", tt_report_write(report, TT_REPORT_STACKS, full));
	tt_report_destroy(report);
	tt_close(dev);
}

TEST(profile_that_cannot_be_saved_is_still_shown)
{
	struct test_output output;

	test_enter_scratch_folder();
	ASSERT_EQ(0, symlink("/dev/full", "full.csv"));
	test_write_text("k.c", "#include <tt/kernel.h>\nvoid kernel_main(void) { ASSERT(0); }\n");
	output = ttctl("run", "k.c", "--check", "--profile", "full.csv");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "full.csv");
	EXPECT_CONTAINS(output.err, "ttctl: job 1 ");
	EXPECT_CONTAINS(output.err, "failed the assertion");

	output = ttctl("profile", "-o", "full.csv", "--", "true");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.out, "0 records kept");
}

TEST(profile_is_saved_through_a_new_link)
{
	test_enter_scratch_folder();
	ASSERT_EQ(0, symlink("today.csv", "latest.csv"));
	EXPECT_EQ(0, ttctl("profile", "-o", "latest.csv", "--", "true").status);
	EXPECT_CONTAINS(test_read_file("today.csv", NULL), "ARCH: ");
}

TEST(failure_is_seen_under_a_parent_that_ignores_children)
{
	struct test_output output = test_run("env", "--ignore-signal=CHLD", test_built("bin/ttctl"),
					     "profile", "--", "false");

	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "status 1");
}

TEST(profile_is_loaded_only_from_a_regular_file)
{
	struct tt_profile *profile;

	test_enter_scratch_folder();
	ASSERT_EQ(0, mkfifo("pipe", 0600));
	ASSERT_OK(tt_profile_create(&profile));
	EXPECT_ERROR(-EBADMSG, "not a regular file", tt_profile_load(profile, "."));
	EXPECT_ERROR(-EBADMSG, "not a regular file", tt_profile_load(profile, "pipe"));
	EXPECT_ERROR(-ENOENT, "absent: No such file", tt_profile_load(profile, "absent"));
	tt_profile_destroy(profile);
}

TEST(examples_pass_and_save_their_results)
{
	static const char *const names[] = { "examples/loopback", "examples/eltwise" };

	test_enter_scratch_folder();
	EXPECT_EQ(0, test_run(test_built("examples/vecadd")).status);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		char *example = test_built(names[i]), *plain, *checked;
		size_t size;

		EXPECT_EQ(0, test_run(example, "--tiles", "37", "--out", "plain").status);
		EXPECT_EQ(0, test_run(example, "--tiles=37", "--out=checked", "--check").status);
		plain = test_read_file("plain", NULL);
		checked = test_read_file("checked", &size);
		ASSERT_EQ(37 * 2048, size);
		ASSERT_SAME(plain, checked, size);
	}
}

TEST_HARNESS_MAIN
