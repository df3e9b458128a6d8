// SPDX-License-Identifier: GPL-2.0
/* The table, the trace and the CSV, from libtt and from ttctl. */
#include <json-c/json.h>

#include "scenarios.h"

TT_EMBED_KERNEL(stage_brisc, "stage_brisc.elf");
TT_EMBED_KERNEL(stage_ncrisc, "stage_ncrisc.elf");
TT_EMBED_KERNEL(stage_compute, "stage_compute.elf");

#define CSV_COLUMNS "PCIe slot, core_x, core_y, RISC processor type, timer_id, " \
	"time[cycles since reset], data, run host ID, trace id, trace id counter, zone name, " \
	"type, source line, source file, meta data"

enum {
	SLOT, X, Y, RISC, TIMER, TIME, DATA, RUN, TRACE, COUNTER, ZONE, TYPE, LINE, SOURCE, META,
	NUM_COLUMNS
};

TT_FIXTURE(output);

static struct json_object *parse_strictly(const char *text)
{
	struct json_tokener *tokener = json_tokener_new();
	static struct json_object *object;

	json_object_put(object);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	object = json_tokener_parse_ex(tokener, text, (int)strlen(text) + 1);
	if (!object)
		errx(1, "bad JSON: %s", json_tokener_error_desc(json_tokener_get_error(tokener)));
	json_tokener_free(tokener);
	return object;
}

/* The first event of the trace in @text that has @name, or NULL. */
static struct json_object *find_event(struct json_object *trace, const char *name)
{
	struct json_object *events = json_object_object_get(trace, "traceEvents");

	for (size_t i = 0; i < json_object_array_length(events); i++) {
		struct json_object *event = json_object_array_get_idx(events, i);

		if (!strcmp(json_object_get_string(json_object_object_get(event, "name")), name))
			return event;
	}
	return NULL;
}

static double number(struct json_object *event, const char *key)
{
	return json_object_get_double(json_object_object_get(event, key));
}

static char *pipeline_table(FIXTURE_DATA(output) * self, uint32_t reader, uint32_t math,
			    uint32_t writer, bool gelu)
{
	const uint32_t words[][3] = { { 16, writer }, { 16, reader }, { 16, math, gelu } };
	const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 4 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};
	struct tt_program *program = test_program(self->dev, (struct tt_program_config){
		.brisc = stage_brisc, .ncrisc = stage_ncrisc, .compute = stage_compute,
		.cbs = cbs, .num_cbs = 2,
	});

	rig_must(tt_run(self->queue, &(struct tt_launch){
		program, tt_tiles(0, 0, 2, 1), { .common = words[0], .num_common = 2 },
		{ .common = words[1], .num_common = 2 }, { .common = words[2], .num_common = 3 },
		DRM_TT_OP_PROFILE,
	}));
	return profile_text(collect(self->dev)->profile, TT_PROFILE_TABLE);
}

TEST_F(output, the_table_names_the_slow_stage)
{
	char *table = pipeline_table(self, 5000, 0, 0, false);

	EXPECT_CONTAINS(table, "Bottleneck: reader (NCRISC, stage_ncrisc.elf)");
	EXPECT_CONTAINS(strstr(table, "    compute (TRISC") ?: "", "data in its input CB 0\n");
	EXPECT_CONTAINS(table, "wait: CB 0 data");
	EXPECT_CONTAINS(table, " 0 dropped\n");

	table = pipeline_table(self, 0, 5000, 0, false);
	EXPECT_CONTAINS(table, "Bottleneck: compute");
	EXPECT_CONTAINS(table, "space in its output CB 0\n");
	EXPECT_CONTAINS(table, "data in its input CB 16\n");

	EXPECT_CONTAINS(pipeline_table(self, 1200, 0, 1200, true), "Bottleneck: compute");

	table = pipeline_table(self, 0, 0, 5000, false);
	EXPECT_CONTAINS(table, "Bottleneck: writer (BRISC");
	EXPECT_CONTAINS(table, "space in its output CB 16\n");
}

TEST_F(output, the_table_adds_up)
{
	uint64_t total = 0, longest = 0;
	const struct entries *got;

	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, "sums"),
					       tt_tiles(0, 0, 3, 2), NESTED, 50)));
	got = collect(self->dev);
	for_each_entry(entry, got) {
		if (matches(entry, DRM_TT_RECORD_ZONE, DRM_TT_CORE_TRISC1, "outer")) {
			total += entry->raw.value;
			longest = entry->raw.value > longest ? entry->raw.value : longest;
		}
	}
	EXPECT_CONTAINS(profile_text(got->profile, TT_PROFILE_TABLE),
			test_format("  TRISC1   %10d %14lu %11lu %11lu  outer\n", 300, total,
				    (total + 150) / 300, longest));
	EXPECT_CONTAINS(profile_text(got->profile, TT_PROFILE_TABLE_JSON),
			test_format("\"TRISC1\",\"name\":\"outer\",\"count\":300,\"total\":%lu,",
				    total));
}

TEST_F(output, the_trace_has_host_and_card_on_one_timeline)
{
	struct json_object *trace, *submit, *wait, *kernel;

	ASSERT_OK(tt_profile_start(self->dev));
	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, NULL), ONE_TILE, KINDS, 2)));
	trace = parse_strictly(profile_text(collect(self->dev)->profile, TT_PROFILE_TRACE_JSON));
	submit = find_event(trace, "submit");
	wait = find_event(trace, "wait");
	kernel = find_event(trace, "NCRISC-KERNEL");
	ASSERT_TRUE(submit && wait && kernel);
	EXPECT_TRUE(find_event(trace, "DISPATCH") && find_event(trace, "second sum"));
	EXPECT_EQ(getpid(), (int)number(submit, "pid"));
	EXPECT_TRUE(number(submit, "ts") <= number(kernel, "ts"));
	EXPECT_TRUE(number(kernel, "dur") > 0);
	EXPECT_TRUE(number(kernel, "ts") + number(kernel, "dur") <=
		    number(wait, "ts") + number(wait, "dur"));
}

/* Read it as tt-metal's scripts do: by column, pairing starts and ends with a stack. */
TEST_F(output, the_csv_is_that_of_tt_metal)
{
	const struct drm_tt_device *card = tt_device_info(self->dev);
	struct tt_program *program = on_all_cores(self->dev, NULL);
	char *text, *row, *stack[4][NUM_COLUMNS];
	int depth = 0, zones = 0;

	for (int i = 0; i < 2; i++)
		ASSERT_OK(tt_run(self->queue, scenario(program, tt_tiles(3, 2, 1, 1), NESTED, 4)));
	text = profile_text(collect(self->dev)->profile, TT_PROFILE_CSV);
	EXPECT_CONTAINS(text, ",TRISC_2,");
	row = strsep(&text, "\n");
	EXPECT_EQ(row, strstr(row, test_format("ARCH: %s", tt_arch_name(card->arch))));
	EXPECT_CONTAINS(row, test_format(", CHIP_FREQ[MHz]: %u, Max Compute Cores: %u",
					 card->max_clock_mhz,
					 card->grid_width * card->grid_height));
	EXPECT_STREQ(CSV_COLUMNS, strsep(&text, "\n"));

	while (*(row = strsep(&text, "\n"))) {
		char *field[NUM_COLUMNS];

		for (int i = 0; i < NUM_COLUMNS; i++)
			field[i] = strsep(&row, ",");
		ASSERT_TRUE(field[META] && !row);
		ASSERT_STREQ(test_format("%u %u", card->noc_x[3], card->noc_y[2]),
			     test_format("%s %s", field[X], field[Y]));
		if (!strcmp(field[TYPE], "ZONE_START")) {
			static const char *const nesting[] = { "-FW", "-KERNEL", "outer", "inner" };

			ASSERT_LT(depth, 4);
			EXPECT_CONTAINS(field[ZONE], nesting[depth]);
			memcpy(stack[depth++], field, sizeof(field));
		} else if (!strcmp(field[TYPE], "ZONE_END")) {
			ASSERT_GT(depth--, 0);
			ASSERT_STREQ(stack[depth][ZONE], field[ZONE]);
			ASSERT_STREQ(stack[depth][TIMER], field[TIMER]);
			ASSERT_STREQ(stack[depth][RUN], field[RUN]);
			ASSERT_LE(strtoull(stack[depth][TIME], NULL, 10),
				  strtoull(field[TIME], NULL, 10));
			zones++;
		} else {
			ASSERT_STREQ("TS_DATA", field[TYPE]);
			ASSERT_EQ(3, depth);
		}
	}
	EXPECT_EQ(0, depth);
	EXPECT_EQ(2 * 5 * (2 + 4 * 3), zones);
}

TEST_F(output, names_stay_text)
{
	struct tt_program *program = on_all_cores(self->dev, "\xc2\x9dtitle");
	const struct tt_profile *profile;
	struct json_object *trace;
	char *text;

	ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, ODD_NAMES, 0)));
	profile = collect(self->dev)->profile;

	text = profile_text(profile, TT_PROFILE_TABLE);
	EXPECT_CONTAINS(text, "Program \\xc2\\x9dtitle,");
	EXPECT_CONTAINS(text, "  " ODD_NAME_QUOTES "\n");
	EXPECT_CONTAINS(text, "  red\\x1b[31m\\x0aline\\xc2\\x9b\\xff\n");

	text = profile_text(profile, TT_PROFILE_CSV);
	EXPECT_CONTAINS(text, ",\"say \"\"a,b\"\" 100% \\ caf\xc3\xa9\",ZONE_START,");
	EXPECT_CONTAINS(text, ",red\\x1b[31m\\x0aline\\xc2\\x9b\\xff,ZONE_END,");
	EXPECT_CONTAINS(text, ",'=SUM(A1),");

	parse_strictly(profile_text(profile, TT_PROFILE_TABLE_JSON));
	trace = parse_strictly(profile_text(profile, TT_PROFILE_TRACE_JSON));
	EXPECT_NE(NULL, find_event(trace, ODD_NAME_QUOTES));
	EXPECT_NE(NULL, find_event(trace, "red\x1b[31m\nline\xc2\x9b\\xff"));
}

TEST_F(output, a_full_disk_is_an_error)
{
	FILE *full = fopen("/dev/full", "w");

	ASSERT_NE(NULL, full);
	EXPECT_ERROR(-ENOSPC, "No space",
		     tt_profile_write(collect(self->dev)->profile, TT_PROFILE_CSV, full));
	fclose(full);
}

static void write_kernel(uint32_t flags)
{
	static const char source[] =
		"#include <tt/kernel.h>\n"
		"void kernel_main(void) { DeviceZoneScopedN(\"mine\"); DPRINT(\"hi\\n\"); }\n";

	setenv("TT_IOCTL", flags & TT_OPEN_IOCTL ? "1" : "0", 1);
	test_enter_scratch_folder();
	test_write_text("my kernel.c", source);
}

TEST_F(output, ttctl_profiles_a_kernel_and_unchanged_programs)
{
	char *ttctl = test_built("bin/ttctl");
	struct test_output result;

	write_kernel(variant->flags);
	result = test_run(ttctl, "run", "my kernel.c", "--cores", "2x1", "--profile", "a b.csv");
	ASSERT_EQ(0, result.status)
		TH_LOG("%s", result.err);
	EXPECT_CONTAINS(result.out, "(1,0) BRISC: hi\n");
	EXPECT_CONTAINS(result.out, "  mine\n");
	EXPECT_CONTAINS(test_read_file("a b.csv", NULL), ",mine,ZONE_END,2,");

	result = test_run(ttctl, "profile", "-o", "t.json", "--", "sh", "-c",
			  "\"$0\" run 'my kernel.c' && \"$0\" run 'my kernel.c'; exit 3", ttctl);
	EXPECT_EQ(1, result.status);
	EXPECT_CONTAINS(result.err, "status 3");
	EXPECT_CONTAINS(result.out, "  BRISC             2 ");
	EXPECT_NE(NULL, find_event(parse_strictly(test_read_file("t.json", NULL)), "mine"));
}

TEST(ttctl_refuses_bad_use_before_running_anything)
{
	char *ttctl = test_built("bin/ttctl");
	struct test_output result;

	test_enter_scratch_folder();
	EXPECT_EQ(2, test_run(ttctl, "profile").status);
	result = test_run(ttctl, "profile", "-o", "out.txt", "--", "touch", "ran");
	EXPECT_EQ(2, result.status);
	EXPECT_CONTAINS(result.err, ".csv or .json");
	result = test_run(ttctl, "profile", "-o", "missing/out.csv", "--", "touch", "ran");
	EXPECT_EQ(2, result.status);
	EXPECT_CONTAINS(result.err, "missing/out.csv");
	EXPECT_NE(0, access("ran", F_OK));

	test_write_text("old.csv", "old");
	result = test_run(ttctl, "profile", "-o", "old.csv", "--", "./no such program");
	EXPECT_EQ(2, result.status);
	EXPECT_CONTAINS(result.err, "no such program");
	EXPECT_STREQ("old", test_read_file("old.csv", NULL));
}

TEST_HARNESS_MAIN
