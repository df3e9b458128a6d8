// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "matmul.h"

#define MAX_SIZE 65536

static const char usage[] =
	"Usage: matmul [OPTION]...\n"
	"Multiply seeded bf16 matrices of M x K and K x N on the card, and check the product.\n"
	"\n"
	"  --m M, --n N, --k K   any sizes (640 each)\n"
	"  --mode single         on one worker tile\n"
	"  --mode multi          deal the product's tiles among workers, which each read for itself\n"
	"  --mode multicast      share the operands along rows and columns of workers (default)\n"
	"  --cores N             use at most N worker tiles (all)\n"
	"  --out FILE            save the product as raw little-endian float32, row by row\n"
	"  --check               run kernels that check their every transfer\n";

int main(int argc, char **argv)
{
	static const struct option known[] = {
		{ "m", required_argument, NULL, 'm' },
		{ "n", required_argument, NULL, 'n' },
		{ "k", required_argument, NULL, 'k' },
		{ "mode", required_argument, NULL, 'M' },
		{ "cores", required_argument, NULL, 'c' },
		{ "out", required_argument, NULL, 'o' },
		{ "check", no_argument, NULL, 'C' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct matmul mm = { .m = 640, .n = 640, .k = 640, .mode = MATMUL_MULTICAST };
	const char *out = NULL;
	struct agreement sums;
	struct card card;
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 'm':
			mm.m = parse_number("--m", optarg, 1, MAX_SIZE);
			break;
		case 'n':
			mm.n = parse_number("--n", optarg, 1, MAX_SIZE);
			break;
		case 'k':
			mm.k = parse_number("--k", optarg, 1, MAX_SIZE);
			break;
		case 'M':
			mm.mode = PARSE_CHOICE("--mode", optarg, "single", "multi", "multicast");
			break;
		case 'c':
			mm.cores = parse_number("--cores", optarg, 1, UINT16_MAX);
			break;
		case 'o':
			out = optarg;
			break;
		case 'C':
			mm.check = true;
			break;
		default:
			exit_with_usage(usage, option == 'h');
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "\"%s\" is not an option; see --help", argv[optind]);

	progress_init();
	progress("running", 0, 0);
	card = card_open(NULL, 0);
	matmul_run(&card, &mm);
	tt_close(card.dev);

	example_save(out, mm.c.values, count_values(mm.c) * sizeof(float));
	progress("checking the result", 0, 0);
	if (!matmul_verify(&mm, &sums))
		return EXIT_FAILED;
	printf("matmul %ux%ux%u: on %u cores in %" PRIu64 " cycles\n", mm.m, mm.n, mm.k, mm.workers,
	       mm.cycles);
	printf("passed: %.0f of %zu values compared with the host's, PCC %.6f\n", sums.count,
	       count_values(mm.c), correlation(&sums));
	return 0;
}
