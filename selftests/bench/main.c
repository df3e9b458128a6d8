// SPDX-License-Identifier: GPL-2.0
/* tt-bench: choosing rows, and showing their figures. */
#include <err.h>
#include <getopt.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const struct row {
	const char *name;
	double (*measure)(struct card *card);
	const char *unit;
} rows[] = {
	{ "launch_tiles", bench_launch_tiles, "tiles that each launch row uses" },
	{ "launch_empty", bench_launch_empty, "cycles per launch" },
	{ "launch_32cb", bench_launch_32cb, "with 32 circular buffers" },
	{ "launch_1arg", bench_launch_1arg, "with an argument for each tile" },
	{ "launch_maxed", bench_launch_maxed, "with buffers, semaphores and 384 arguments" },
	{ "launch_unrecorded", bench_launch_unrecorded, "each submitted by itself" },
	{ "launch_new_code", bench_launch_new_code, "with 40 KiB of new code" },
	{ "launch_independent", bench_launch_independent, "without the barrier" },
	{ "round_trip", bench_round_trip, "cycles of a lone launch and a timestamp" },
	{ "host_submit_one", bench_host_submit_one, "ns of CPU to submit a launch" },
	{ "host_submit_batch", bench_host_submit_batch, "the same, 64 at a time" },
	{ "host_submit_mixed", bench_host_submit_mixed, "the same, of two programs in turn" },
	{ "host_replay", bench_host_replay, "to replay 1,000 launches" },
	{ "host_open", bench_host_open, "to open the card and submit a program" },
	{ "host_pin", bench_host_pin, "to pin and submit a MiB of user memory" },
	{ "copy_to_card", bench_copy_to_card, "percent of the link" },
	{ "copy_from_card", bench_copy_from_card, "percent of the link" },
	{ "copy_small_pages", bench_copy_small_pages, "cycles per 32-byte page" },
	{ "batchnorm_bandwidth", bench_batchnorm_bandwidth, "percent of DRAM bandwidth" },
	{ "matmul_peak", bench_matmul_peak, "percent of all worker tiles' peak" },
	{ "op_to_op", bench_op_to_op, "cycles from a tile's last kernel to its next" },
	{ "op_to_op_dispatch", bench_op_to_op_dispatch, "the same from the slowest tile's end" },
	{ "op_to_op_long", bench_op_to_op_long, "op_to_op in the work that tt-metal times" },
	{ "profiler_zone", bench_profiler_zone, "cycles added by a zone" },
	{ "profiler_zone_off", bench_profiler_zone_off, "the same in a launch not profiled" },
	{ "profiler_launch", bench_profiler_launch, "cycles added to a launch by profiling it" },
	{ "profiler_send_posted", bench_profiler_send_posted, "cycles to send 128 records" },
	{ "profiler_send_acknowledged", bench_profiler_send_acknowledged,
	  "the same by an acknowledged write" },
};

static void __attribute__((noreturn)) usage(bool asked)
{
	FILE *file = asked ? stdout : stderr;

	fputs("usage: tt-bench [--json] [NAME]...\nMeasure these on $TT_DEVICE, or all:\n\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		fprintf(file, "  %-28s %s\n", rows[i].name, rows[i].unit);
	exit(asked ? 0 : EXIT_USAGE);
}

static size_t find_row(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (!strcmp(rows[i].name, name))
			return i;
	}
	errx(EXIT_USAGE, "there is no benchmark \"%s\"; try --help", name);
}

/* With @figures, add to that instead of printing. */
static void run_row(const struct row *row, struct json_object *figures)
{
	struct card card = card_open(NULL, 0);
	double figure = row->measure(&card);
	char *text = format("%.1f", figure);

	tt_close(card.dev);
	if (figures)
		json_object_object_add(figures, row->name, json_object_new_double_s(figure, text));
	else
		printf("%-28s %12s  %s\n", row->name, text, row->unit);
	fflush(stdout);
	free(text);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct json_object *figures = NULL;
	bool chosen[ARRAY_SIZE(rows)] = {};
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option != 'j')
			usage(option == 'h');
		figures = figures ?: must(json_object_new_object());
	}
	for (int i = optind; i < argc; i++)
		chosen[find_row(argv[i])] = true;

	/* Each row decides what is profiled. */
	unsetenv("TT_PROFILE");
	unsetenv("TT_PROFILE_DIR");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (chosen[i] || optind == argc)
			run_row(&rows[i], figures);
	}
	if (figures)
		puts(json_object_to_json_string(figures));
	json_object_put(figures);
	return 0;
}
