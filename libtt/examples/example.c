// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "example.h"

#define MAX_TILES (1 << 20)

void *example_alloc(size_t size)
{
	return must(calloc(1, size ?: 1));
}

float example_random(float low, float high)
{
	static unsigned short state[3] = { 1, 2, 3 };

	return low + (high - low) * (float)erand48(state);
}

void example_save(const char *path, const void *data, size_t size)
{
	FILE *file;

	if (!path)
		return;
	file = fopen(path, "we");
	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		err(EXIT_FAILED, "cannot write %s", path);
}

struct example_options example_options(int argc, char **argv, const char *summary, uint32_t tiles)
{
	static const struct option long_options[] = {
		{ "tiles", required_argument, NULL, 't' },
		{ "out", required_argument, NULL, 'o' },
		{ "check", no_argument, NULL, 'c' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct example_options options = { .tiles = tiles };
	int option;

	while ((option = getopt_long(argc, argv, "h", long_options, NULL)) != -1) {
		switch (option) {
		case 't':
			options.tiles = parse_number("--tiles", optarg, 1, MAX_TILES);
			break;
		case 'o':
			options.out = optarg;
			break;
		case 'c':
			options.flags = TT_PROGRAM_CHECK;
			break;
		case 'h':
			printf("usage: %s [--tiles N] [--out FILE] [--check]\n%s\n\n"
			       "  --tiles N   data tiles to work on (default: %u)\n"
			       "  --out FILE  save the bits of the result\n"
			       "  --check     run the kernels with their checks\n",
			       program_invocation_short_name, summary, tiles);
			exit(0);
		default:
			errx(EXIT_USAGE, "try --help");
		}
	}
	if (optind != argc)
		errx(EXIT_USAGE, "unexpected \"%s\"; try --help", argv[optind]);
	return options;
}

double parse_real(const char *option, const char *text, double min, double max)
{
	char *end;
	double value = strtod(text, &end);

	if (!*text || *end || !(value >= min && value <= max))
		errx(EXIT_USAGE, "%s must be a number from %g to %g, not \"%s\"", option, min, max,
		     text);
	return value;
}

int parse_choice(const char *option, const char *text, const char *const *words)
{
	const char *all = words[0];

	for (int i = 0; words[i]; i++) {
		if (!strcmp(text, words[i]))
			return i;
		if (i)
			all = format("%s%s%s", all, words[i + 1] ? ", " : " or ", words[i]);
	}
	errx(EXIT_USAGE, "%s must be %s, not \"%s\"", option, all, text);
}

void exit_with_usage(const char *usage, bool asked)
{
	fputs(usage, asked ? stdout : stderr);
	exit(asked ? 0 : EXIT_USAGE);
}
