// SPDX-License-Identifier: MIT
/* ttctl report and ttctl watch. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ttctl.h"

#define MAX_FILE_SIZE (64 << 20)

static const char report_usage[] =
	"usage: ttctl report [--json] [FILE]\n"
	"Decode the dump of a failed job. FILE may be -, and is by default the card's dump in\n"
	"/sys/class/devcoredump, which only root can read.\n\n"
	"  --json                print JSON\n";

static const char watch_usage[] =
	"usage: ttctl watch [OPTION]...\n"
	"Show what each core is doing, without stopping the card.\n\n"
	LOOK_USAGE
	"  --idle                include tiles that have finished\n"
	"  --resume              look once, and let the cores in PAUSE() go on\n";

/* devcoredump's files give no size, and a pipe has none. */
static struct bytes read_dump(const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	struct bytes bytes = { must(malloc(MAX_FILE_SIZE + 1)), 0 };

	if (file)
		bytes.size = fread(bytes.data, 1, MAX_FILE_SIZE + 1, file);
	if (!file || ferror(file))
		err(EXIT_USAGE, "%s", path);
	if (bytes.size > MAX_FILE_SIZE)
		errx(EXIT_USAGE, "%s is not a dump: it is over %d MiB", path, MAX_FILE_SIZE >> 20);
	fclose(file);
	return bytes;
}

static char *find_devcoredump(void)
{
	struct tt_device *dev = open_device();
	char *path = format("/sys/bus/pci/devices/%s/devcoredump/data",
			    tt_device_info(dev)->pci_address);

	if (access(path, F_OK))
		errx(EXIT_FAILED, "card %s has no dump: Linux keeps one for five minutes",
		     tt_device_info(dev)->pci_address);
	tt_close(dev);
	return path;
}

/* Print @report, and destroy it. */
static void show_report(struct tt_report *report, bool json)
{
	check_written(tt_report_write(report, json ? TT_REPORT_JSON : TT_REPORT_TEXT, stdout));
	tt_report_destroy(report);
}

int report_command(int argc, char **argv)
{
	static const struct option options[] = { { "json", no_argument, NULL, 'j' },
						 COMMON_OPTIONS };
	struct tt_report *report;
	bool json = false;
	struct bytes dump;
	char *path;

	while (next_option(argc, argv, "", options, report_usage) != -1)
		json = true;
	path = optind < argc ? format("%s", argv[optind++]) : find_devcoredump();
	no_more_arguments(argc, argv);

	dump = read_dump(path);
	if (tt_report_parse(dump.data, dump.size, &report))
		errx(EXIT_USAGE, "%s: %s", path, tt_error());
	show_report(report, json);
	free(dump.data);
	free(path);
	return 0;
}

int watch_command(int argc, char **argv)
{
	static const struct option options[] = {
		LOOK_OPTIONS,
		{ "idle", no_argument, NULL, 'a' },
		{ "resume", no_argument, NULL, 'r' },
		COMMON_OPTIONS
	};
	struct looks looks = DEFAULT_LOOKS;
	struct tt_device *dev;
	uint32_t flags = 0;
	int option;

	while ((option = next_option(argc, argv, "", options, watch_usage)) != -1) {
		if (!parse_look_option(&looks, option))
			flags |= option == 'a' ? DRM_TT_WATCH_IDLE : DRM_TT_WATCH_RESUME;
	}
	no_more_arguments(argc, argv);
	if (flags & DRM_TT_WATCH_RESUME && !looks.count)
		looks.count = 1;

	dev = open_device();
	while (next_look(&looks)) {
		struct tt_report *report;

		check(tt_report_watch(dev, flags, &report));
		show_report(report, looks.json);
	}
	tt_close(dev);
	return 0;
}
