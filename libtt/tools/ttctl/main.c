// SPDX-License-Identifier: MIT
/* ttctl: choosing a command, and what the commands share. */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../json.h"
#include "ttctl.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "info", info_command, "show the cards, and anything that would stop a job" },
	{ "top", top_command, "show each process's busy time and memory" },
	{ "run", run_command, "compile and launch kernels, and show their prints" },
	{ "profile", profile_command, "run a program and show where its kernels' time went" },
	{ "watch", watch_command, "show what each core is doing" },
	{ "report", report_command, "decode the dump of a failed job" },
	{ "reset", reset_command, "reset a card" },
	{ "cdi", cdi_command, "describe the cards to container runtimes" },
};

const char *device_name;

int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *usage)
{
	char all[64];
	int option;

	snprintf(all, sizeof(all), "%sd:h", letters);
	while ((option = getopt_long(argc, argv, all, options, NULL)) == 'd')
		device_name = optarg;
	if (option == '?')
		errx(EXIT_USAGE, "try \"ttctl %s --help\"", argv[0]);
	if (option == 'h') {
		fputs(usage, stdout);
		puts("  -d, --device CARD     an index, PCI address or node (default: $TT_DEVICE)");
		exit(0);
	}
	return option;
}

void no_more_arguments(int argc, char **argv)
{
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected \"%s\"; try \"ttctl %s --help\"", argv[optind],
		     argv[0]);
}

struct tt_device *open_device(void)
{
	struct tt_device *dev;
	int ret = tt_open(device_name, 0, &dev);

	if ((ret == -ENODEV || ret == -ENOENT) && tt_device_count())
		ret = -EINVAL;
	check(ret);
	return dev;
}

bool device_is_chosen(void)
{
	const char *chosen = getenv("TT_DEVICE");

	return device_name || (chosen && *chosen);
}

struct tt_device **open_devices(void)
{
	unsigned int count = device_is_chosen() ? 1 : tt_device_count() ?: 1;
	struct tt_device **devs = must(calloc(count + 1, sizeof(void *)));

	devs[0] = open_device();
	for (unsigned int i = 1; i < count; i++) {
		char index[16];

		snprintf(index, sizeof(index), "%u", i);
		check(tt_open(index, 0, &devs[i]));
	}
	return devs;
}

void close_devices(struct tt_device **devs)
{
	for (size_t i = 0; devs[i]; i++)
		tt_close(devs[i]);
	free(devs);
}

void check_written(int ret)
{
	if (ret)
		errx(EXIT_FAILED, "%s", tt_error());
}

void show_json(json_object *object, int layout)
{
	if (print_json(stdout, object, layout))
		errx(EXIT_FAILED, "out of memory");
}

bool parse_look_option(struct looks *looks, int option)
{
	if (option == 'j')
		looks->json = true;
	else if (option == 'n')
		looks->count = parse_number("--count", optarg, 1, UINT32_MAX);
	else if (option == 'i')
		looks->interval_ms = parse_number("--interval", optarg, 1, INT_MAX / 1000);
	else
		return false;
	return true;
}

bool next_look(struct looks *looks)
{
	bool redraw = !looks->count && !looks->json && isatty(STDOUT_FILENO);

	if (fflush(stdout) || (!redraw && looks->taken == (looks->count ?: 1)))
		return false;
	if (looks->taken++)
		usleep(looks->interval_ms * 1000);
	if (redraw)
		fputs("\033[H\033[J", stdout);
	return true;
}

static void list_commands(FILE *file)
{
	fputs("usage: ttctl COMMAND [OPTION]...\n\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(file, "  %-8s %s\n", commands[i].name, commands[i].summary);
	fputs("\n\"ttctl COMMAND --help\" gives a command's options.\n"
	      "Exit status: 0 on success, 1 if the work failed, 2 for bad usage or input.\n", file);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		list_commands(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		list_commands(stdout);
		return 0;
	}
	progress_init();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		int status;

		if (strcmp(argv[1], commands[i].name) != 0)
			continue;
		status = commands[i].run(argc - 1, argv + 1);
		if (fflush(stdout) || ferror(stdout))
			err(EXIT_FAILED, "cannot write to standard output");
		return status;
	}
	errx(EXIT_USAGE, "there is no command \"%s\"; try --help", argv[1]);
}
