// SPDX-License-Identifier: GPL-2.0
/* debugfs "profiler", and records across a reset. */
#include "../profiler/scenarios.h"

TT_FIXTURE(profiler);

static char *debugfs(struct tt_device *dev)
{
	const char *card = tt_device_info(dev)->pci_address;
	struct test_output result;

	result = test_run("cat", test_format("/sys/kernel/debug/accel/%s/profiler", card));
	if (result.status)
		errx(1, "%s", result.err);
	return result.out;
}

/* From the heading of the program @name of this process. */
static char *section(struct tt_device *dev, const char *name)
{
	char *heading = test_format("Program %s, of process %d ", name, getpid());

	return strstr(debugfs(dev), heading) ?: "";
}

/* Profile a program of another client, which is gone afterwards. */
static void come_and_go(uint32_t flags, const char *name, enum scenario which, uint32_t steps)
{
	struct tt_device *dev;
	struct tt_queue *queue;

	rig_must(tt_open(NULL, flags, &dev));
	rig_must(tt_queue_create(dev, NULL, &queue));
	rig_must(tt_run(queue, scenario(on_all_cores(dev, name), tt_tiles(0, 0, 2, 2), which,
					steps)));
	tt_close(dev);
}

TEST_F(profiler, shows_zones_by_name_after_their_client_has_gone)
{
	char *text;

	come_and_go(variant->flags, "gone", NESTED, 10);
	text = section(self->dev, "gone");
	EXPECT_CONTAINS(text, "  TRISC2           80 ");
	EXPECT_CONTAINS(text, "  inner\n");
	EXPECT_CONTAINS(text, "  NCRISC-KERNEL\n");
	EXPECT_CONTAINS(text, "  DISPATCH\n");
	EXPECT_CONTAINS(text, ", 20 kernels, 801 other records\n");
	EXPECT_CONTAINS(text, "  0 records dropped");
}

TEST_F(profiler, takes_nothing_from_the_owner_and_agrees_with_it)
{
	const struct entries *got;
	char *text, *table;

	ASSERT_OK(tt_run(self->queue, scenario(on_all_cores(self->dev, "kept"), ONE_TILE, KINDS,
					       5)));
	text = section(self->dev, "kept");
	EXPECT_STREQ(text, section(self->dev, "kept"));

	got = collect(self->dev);
	EXPECT_EQ(5, count(got, DRM_TT_RECORD_SUM, ANY_CORE, "sum"));
	table = strchr(profile_text(got->profile, TT_PROFILE_TABLE), '\n') + 1;
	for (char *row; *(row = strsep(&table, "\n"));)
		EXPECT_CONTAINS(text, test_format("%s\n", row));
}

TEST_F(profiler, names_stay_text)
{
	char *text;

	come_and_go(variant->flags, "odd\x9b", ODD_NAMES, 0);
	text = section(self->dev, "odd\\x9b");
	EXPECT_CONTAINS(text, "  red\\x1b[31m\\x0aline\\xc2\\x9b\\xff\n");
	EXPECT_EQ(NULL, strchr(text, '\x1b'));
}

TEST_F(profiler, forgets_old_programs)
{
	for (int i = 0; i < 40; i++) {
		struct tt_program *program = test_program(self->dev, (struct tt_program_config){
			.name = test_format("p%d", i), .brisc = brisc,
		});

		ASSERT_OK(tt_run(self->queue, scenario(program, ONE_TILE, NOTHING, 0)));
		tt_program_destroy(program);
	}
	ASSERT_EVENTUALLY(!*section(self->dev, "p0"));
	EXPECT_CONTAINS(section(self->dev, "p39"), "BRISC-KERNEL");
}

TEST_F(profiler, works_after_every_kind_of_reset)
{
	for (int level = DRM_TT_RESET_DISPATCH; level <= DRM_TT_RESET_CHIP; level++) {
		char *name = test_format("after reset %d", level);

		come_and_go(variant->flags, "before", NESTED, 30);
		ASSERT_OK(tt_reset(self->dev, level));
		come_and_go(variant->flags, name, NESTED, 100);
		EXPECT_CONTAINS(section(self->dev, name), ", 20 kernels, 8001 other records\n");
	}
}

TEST_HARNESS_MAIN
