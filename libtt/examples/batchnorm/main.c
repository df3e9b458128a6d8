// SPDX-License-Identifier: MIT
#include <err.h>
#include <float.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batchnorm.h"

/* Far more than a card holds. */
#define MAX_TILES (1U << 26)

static const char usage[] =
	"Usage: batchnorm [OPTION]...\n"
	"Run y = (x - mean) / sqrt(var + eps) * weight + bias on the card, and check it.\n"
	"\n"
	"  --shape N,C,H,W     of x and y (2,8,96,96)\n"
	"  --dtype bf16|fp32   on the card (bf16)\n"
	"  --eps E             (1e-5)\n"
	"  --training          use the batch's statistics, and update the running ones\n"
	"  --momentum M        the batch's share of the new running values (0.1)\n"
	"  --cores N           worker tiles (all)\n"
	"  --all-cards         deal the channels to every card\n"
	"  --fetch-in reader|writer   which kernel fetches the per-channel values (reader)\n"
	"\n"
	"Files are raw little-endian float32, in row-major order.\n"
	"  --x FILE            without it, all inputs that have no file are seeded\n"
	"  --mean FILE, --var FILE      C running values each; inference needs both\n"
	"  --weight FILE, --bias FILE   C values each; optional\n"
	"  --no-mean, --no-var, --no-weight, --no-bias   leave out a seeded input\n"
	"  --out FILE          save y\n"
	"  --out-mean FILE, --out-var FILE   save the running values after training\n"
	"\n"
	"  --check             run kernels that check their every transfer\n"
	"  --timeout SECONDS   the job's time limit\n"
	"  --deadlock          run a broken compute kernel, to see its report\n";

static const char *const parameter_options[] = { "--mean", "--var", "--weight", "--bias" };

enum {
	OPT_FILE = 256,
	OPT_WITHOUT = OPT_FILE + NUM_PARAMETERS,
	OPT_SAVE = OPT_WITHOUT + NUM_PARAMETERS,
};

struct options {
	const char *x;
	const char *out;
	const char *files[NUM_PARAMETERS];
	const char *saved[VAR + 1];
	bool without[NUM_PARAMETERS];
	uint32_t timeout_ms;
	bool all_cards;
};

static void parse_shape(struct batchnorm *bn, const char *text)
{
	uint32_t *sizes[] = { &bn->batch_size, &bn->channels, &bn->height, &bn->width };
	char *copy = must(strdup(text)), *rest = copy;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		char *size = strsep(&rest, ",");

		if (!rest != (i == ARRAY_SIZE(sizes) - 1))
			errx(EXIT_USAGE, "--shape must be N,C,H,W, not \"%s\"", text);
		*sizes[i] = parse_number("each size in --shape", size + strspn(size, " "), 0,
					 MAX_TILES);
	}
	free(copy);
	if ((double)batchnorm_planes(bn, NULL).planes * tt_tilized_count(bn->height, bn->width) >
	    MAX_TILES)
		errx(EXIT_USAGE, "--shape %s has more than the limit of %u tiles", text, MAX_TILES);
}

static void parse_options(int argc, char **argv, struct batchnorm *bn, struct options *options)
{
	static const struct option known[] = {
		{ "shape", required_argument, NULL, 's' },
		{ "dtype", required_argument, NULL, 'd' },
		{ "eps", required_argument, NULL, 'e' },
		{ "training", no_argument, NULL, 't' },
		{ "momentum", required_argument, NULL, 'm' },
		{ "cores", required_argument, NULL, 'c' },
		{ "all-cards", no_argument, NULL, 'a' },
		{ "fetch-in", required_argument, NULL, 'f' },
		{ "x", required_argument, NULL, 'x' },
		{ "mean", required_argument, NULL, OPT_FILE + MEAN },
		{ "var", required_argument, NULL, OPT_FILE + VAR },
		{ "weight", required_argument, NULL, OPT_FILE + WEIGHT },
		{ "bias", required_argument, NULL, OPT_FILE + BIAS },
		{ "no-mean", no_argument, NULL, OPT_WITHOUT + MEAN },
		{ "no-var", no_argument, NULL, OPT_WITHOUT + VAR },
		{ "no-weight", no_argument, NULL, OPT_WITHOUT + WEIGHT },
		{ "no-bias", no_argument, NULL, OPT_WITHOUT + BIAS },
		{ "out", required_argument, NULL, 'o' },
		{ "out-mean", required_argument, NULL, OPT_SAVE + MEAN },
		{ "out-var", required_argument, NULL, OPT_SAVE + VAR },
		{ "check", no_argument, NULL, 'k' },
		{ "timeout", required_argument, NULL, 'T' },
		{ "deadlock", no_argument, NULL, 'D' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 's':
			parse_shape(bn, optarg);
			break;
		case 'd':
			bn->format = PARSE_CHOICE("--dtype", optarg, "bf16", "fp32") ?
				     TT_FORMAT_FP32 : TT_FORMAT_BF16;
			break;
		case 'e':
			bn->eps = parse_real("--eps", optarg, 0, FLT_MAX);
			break;
		case 't':
			bn->training = true;
			break;
		case 'm':
			bn->momentum = parse_real("--momentum", optarg, 0, 1);
			break;
		case 'c':
			bn->cores = parse_number("--cores", optarg, 1, UINT16_MAX);
			break;
		case 'a':
			options->all_cards = true;
			break;
		case 'f':
			bn->fetch_in_writer = PARSE_CHOICE("--fetch-in", optarg, "reader",
							   "writer");
			break;
		case 'x':
			options->x = optarg;
			break;
		case OPT_FILE ... OPT_WITHOUT - 1:
			options->files[option - OPT_FILE] = optarg;
			break;
		case OPT_WITHOUT ... OPT_SAVE - 1:
			options->without[option - OPT_WITHOUT] = true;
			break;
		case OPT_SAVE ... OPT_SAVE + VAR:
			options->saved[option - OPT_SAVE] = optarg;
			break;
		case 'o':
			options->out = optarg;
			break;
		case 'k':
			bn->check = true;
			break;
		case 'T':
			options->timeout_ms = 1000 * parse_real("--timeout", optarg, 0.001, 1e6);
			break;
		case 'D':
			bn->deadlock = true;
			break;
		default:
			exit_with_usage(usage, option == 'h');
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "\"%s\" is not an option; see --help", argv[optind]);
}

static void load_parameter(struct batchnorm *bn, const struct options *options, enum parameter p)
{
	const char *name = parameter_options[p];

	if (options->files[p] && options->without[p])
		errx(EXIT_USAGE, "%s and --no%s exclude each other", name, name + 1);
	if (options->files[p])
		bn->parameters[p] = read_values(name, options->files[p], bn->channels);
	else if (!options->x && !options->without[p])
		bn->parameters[p] = batchnorm_random_parameter(bn, p);

	if (p > VAR)
		return;
	if (!bn->training && !bn->parameters[p])
		errx(EXIT_USAGE, "inference needs the running statistics, and %s is missing", name);
	if (options->saved[p] && !(bn->training && bn->parameters[p]))
		errx(EXIT_USAGE, "--out%s needs --training and %s", name + 1, name);
}

/* Say so before the host spends time and memory on what cannot run. */
static void check_size(const struct card *card, const struct batchnorm *bn, uint32_t channels)
{
	uint64_t tiles = tt_tilized_count(bn->height, bn->width) * bn->batch_size * channels;
	uint64_t needed = 2 * tiles * tt_tile_size(bn->format);
	uint64_t dram = tt_device_info(card->dev)->dram_size;

	if (needed > dram)
		errx(EXIT_USAGE, "x and y need %" PRIu64 " bytes, but the card has %" PRIu64,
		     needed, dram);
}

/* Returns the number of cards. */
static uint32_t run(struct batchnorm *bn, const struct options *options)
{
	uint32_t count = options->all_cards ? tt_device_count() ?: 1 : 1;
	struct card *cards = must(calloc(count, sizeof(*cards)));

	for (uint32_t i = 0; i < count; i++) {
		char *index = format("%u", i);
		struct tt_device *dev;

		check(tt_open(options->all_cards ? index : NULL, 0, &dev));
		cards[i] = card_open(dev, options->timeout_ms);
		check_size(&cards[i], bn, tt_split_work(bn->channels, count, i).count);
		free(index);
	}
	progress("running", 0, 0);
	if (!options->x)
		bn->x = batchnorm_random_x(bn);
	if (count > 1)
		batchnorm_run_split(cards, count, bn);
	else
		batchnorm_run(cards, bn);

	for (uint32_t i = 0; i < count; i++)
		tt_close(cards[i].dev);
	free(cards);
	return count;
}

int main(int argc, char **argv)
{
	struct batchnorm bn = {
		.batch_size = 2, .channels = 8, .height = 96, .width = 96,
		.format = TT_FORMAT_BF16, .eps = 0.00001f, .momentum = 0.1f,
	};
	struct options options = { 0 };
	size_t values, compared;
	uint32_t cards;

	progress_init();
	parse_options(argc, argv, &bn, &options);
	values = count_values(batchnorm_planes(&bn, NULL));
	if (options.x)
		bn.x = read_values("--x", options.x, values);
	for (int p = 0; p < NUM_PARAMETERS; p++)
		load_parameter(&bn, &options, p);
	cards = run(&bn, &options);

	example_save(options.out, bn.y, values * sizeof(float));
	for (int p = MEAN; p <= VAR; p++)
		example_save(options.saved[p], bn.running[p], bn.channels * sizeof(float));
	progress("checking the result", 0, 0);
	if (!batchnorm_verify(&bn, &compared))
		return EXIT_FAILED;
	printf("batchnorm %ux%ux%ux%u %s %s: %u data tiles on %u cores in %" PRIu64 " cycles\n",
	       bn.batch_size, bn.channels, bn.height, bn.width,
	       bn.format == TT_FORMAT_BF16 ? "bf16" : "fp32",
	       bn.training ? "training" : "inference", bn.tiles,
	       bn.tiles < bn.workers ? bn.tiles : bn.workers, bn.cycles);
	if (options.all_cards)
		printf("cards: %u\n", cards);
	printf("passed: %zu of %zu values compared with the host's\n", compared, values);
	return 0;
}
