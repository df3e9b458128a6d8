// SPDX-License-Identifier: GPL-2.0
/* How the cost of each feature grows with its size. See Documentation/scaling.rst. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "scale.h"

#define MAX_SIZES	4

struct sweep {
	const char *name;
	void (*run)(struct trial *trial);
	const char *size_is;
	uint32_t sizes[MAX_SIZES];
};

static const struct sweep sweeps[] = {
	{ "tiles", sweep_tiles, "tiles in a launch, at most all", { 1, 12, 60, 256 } },
	{ "submits", sweep_submits, "launches, a submit each", { 1, 1000, 100000 } },
	{ "batch", sweep_batch, "launches in one submit", { 1, 1000, 100000 } },
	{ "recording", sweep_recording, "launches in a recording", { 1, 1000, 100000 } },
	{ "processes", sweep_processes, "processes that launch at once", { 1, 4, 16 } },
	{ "transfer", sweep_transfer, "bytes, in 2 KiB pages", { 4, 1 << 16, 1 << 24, 1 << 30 } },
	{ "unaligned", sweep_unaligned, "bytes, at odd addresses", { 5, 65539, 16777213 } },
	{ "odd-pages", sweep_odd_pages, "likewise, in pages of 1001", { 5, 65539, 16777213 } },
	{ "buffers", sweep_buffers, "buffers in DRAM", { 10, 300, 10000 } },
	{ "host-buffers", sweep_host_buffers, "buffers on the host", { 10, 300, 10000 } },
	{ "shared", sweep_shared_buffers, "buffers shared as dma-bufs", { 10, 300, 4000 } },
	{ "checked", sweep_checked, "buffers beside a checked kernel", { 10, 300, 3000 } },
	{ "programs", sweep_programs, "programs", { 10, 300, 10000 } },
	{ "zones", sweep_zones, "profiler records, over the grid", { 100, 10000, 1000000 } },
	{ "zone-flood", sweep_zone_flood, "likewise, from ten tiles", { 1000000 } },
	{ "ttctl", sweep_ttctl, "the N of ttctl run --repeat N", { 1, 100, 10000 } },
	{ "wait", sweep_wait, "milliseconds of waiting", { 5000 } },
};

struct choices {
	uint32_t size;
	uint32_t interfaces;	/* TT_OPEN_* */
};

static void print_help(void)
{
	puts("usage: tt-scale [--size N] [--io-uring | --ioctl] [SWEEP...]\n"
	     "Measure how costs grow with size, and check that the work was done.\n\n"
	     "  --size N      only this size\n"
	     "  --io-uring    only this interface\n"
	     "  --ioctl       likewise\n\n"
	     "The sweeps, and what their sizes count:\n");
	for (size_t i = 0; i < ARRAY_SIZE(sweeps); i++)
		printf("  %-14s%s\n", sweeps[i].name, sweeps[i].size_is);
}

static void run_size(const struct sweep *sweep, uint32_t size, uint32_t open_flags)
{
	struct trial trial = { .name = sweep->name, .size = size, .open_flags = open_flags };

	if (!size)
		return;
	trial_open(&trial);
	sweep->run(&trial);
	trial_close(&trial);
}

static void run_sweep(const struct sweep *sweep, const struct choices *choices)
{
	static const uint32_t interfaces[] = { TT_OPEN_IO_URING, TT_OPEN_IOCTL };

	for (size_t i = 0; i < ARRAY_SIZE(interfaces); i++) {
		if (choices->interfaces && !(choices->interfaces & interfaces[i]))
			continue;
		for (size_t j = 0; j < MAX_SIZES && !choices->size; j++)
			run_size(sweep, sweep->sizes[j], interfaces[i]);
		run_size(sweep, choices->size, interfaces[i]);
	}
}

static const struct sweep *find_sweep(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(sweeps); i++)
		if (!strcmp(name, sweeps[i].name))
			return &sweeps[i];
	errx(EXIT_USAGE, "there is no sweep \"%s\"; try --help", name);
}

static struct choices parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "size", required_argument, NULL, 's' },
		{ "io-uring", no_argument, NULL, 'u' },
		{ "ioctl", no_argument, NULL, 'i' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct choices choices = {};

	for (;;) {
		switch (getopt_long(argc, argv, "h", options, NULL)) {
		case -1:
			return choices;
		case 's':
			choices.size = parse_number("--size", optarg, 1, INT32_MAX);
			break;
		case 'u':
			choices.interfaces |= TT_OPEN_IO_URING;
			break;
		case 'i':
			choices.interfaces |= TT_OPEN_IOCTL;
			break;
		case 'h':
			print_help();
			exit(0);
		default:
			exit(EXIT_USAGE);
		}
	}
}

int main(int argc, char **argv)
{
	struct choices choices = parse_options(argc, argv);

	for (int i = optind; i < argc; i++)
		find_sweep(argv[i]);

	setlinebuf(stdout);
	measure_calibrate();
	printf("%-13s %-12s %-9s %10s %12s %12s %12s\n", "sweep", "step", "interface", "size",
	       "process ns", "machine ns", "card cycles");
	for (int i = optind; i < argc; i++)
		run_sweep(find_sweep(argv[i]), &choices);
	for (size_t i = 0; optind == argc && i < ARRAY_SIZE(sweeps); i++)
		run_sweep(&sweeps[i], &choices);
	return 0;
}
