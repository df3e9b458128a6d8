// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vm.h"

#define MIN_MEMORY_MIB	256
#define MAX_MEMORY_MIB	(256 << 10)
#define MAX_UID		(UINT32_MAX - 1)

/* A simulated card runs thousands of times slower than a real one. */
#define DEFAULT_MODULE_OPTIONS	"timeout_ms=120000 boot_timeout_ms=20000"

static const char usage[] =
	"usage: tt-vm [OPTION]... [-- COMMAND...]\n"
	"Run COMMAND, or a shell, in a Linux guest that has a virtual Tenstorrent card.\n"
	"\n"
	"  --chip NAME[,NAME]...     blackhole (default) or wormhole; a list gives one card each\n"
	"  --cards N                 the number of cards, 1 to 4\n"
	"  --sim LIBTTSIM.so         use the vendor's simulator in place of the card model\n"
	"  --seed N                  seed the model's garbage and its reordering\n"
	"  --card-option [N:]K=V     set an option of the model, on all cards or on card N\n"
	"  --iommu on|off            give the guest an IOMMU (default on)\n"
	"  --allow-dma-faults        report DMA faults, but do not fail\n"
	"  --kernel stock|debug      Debian's Linux (default), or one with KASAN and lockdep\n"
	"  --memory SIZE             guest memory, such as 512M or 4G (default 2G)\n"
	"  --icount                  one CPU, whose clock advances 1 ns per instruction\n"
	"  --linux-option WORD       add to Linux's command line\n"
	"  --module-option K=V       pass an option to tt_accel.ko\n"
	"  --no-driver               do not load tt_accel.ko\n"
	"  --uid N                   run COMMAND as user N (default root)\n"
	"  --owner N                 the guest user who owns your files (default as --uid)\n"
	"  --deadline SECONDS        fail if the guest runs for longer\n"
	"  --verbose                 show Linux's log on standard error\n"
	"\n"
	"The guest sees the host's files, and can write to the current directory and a private\n"
	"/tmp. The exit status is COMMAND's, or 1 after a Linux warning, a DMA fault or the death\n"
	"of a card, or 2 for bad usage.\n";

static const struct option long_options[] = {
	{ "allow-dma-faults", no_argument, NULL, 'a' },
	{ "card-option", required_argument, NULL, 'C' },
	{ "cards", required_argument, NULL, 'n' },
	{ "chip", required_argument, NULL, 'c' },
	{ "deadline", required_argument, NULL, 'd' },
	{ "help", no_argument, NULL, 'h' },
	{ "icount", no_argument, NULL, 'I' },
	{ "iommu", required_argument, NULL, 'i' },
	{ "kernel", required_argument, NULL, 'k' },
	{ "linux-option", required_argument, NULL, 'L' },
	{ "memory", required_argument, NULL, 'm' },
	{ "module-option", required_argument, NULL, 'M' },
	{ "no-driver", no_argument, NULL, 'N' },
	{ "owner", required_argument, NULL, 'o' },
	{ "seed", required_argument, NULL, 'S' },
	{ "sim", required_argument, NULL, 's' },
	{ "uid", required_argument, NULL, 'u' },
	{ "verbose", no_argument, NULL, 'v' },
	{}
};

/* Returns a string that lasts as long as the process. */
char *text(const char *format, ...)
{
	va_list args;
	char *string;
	int size;

	va_start(args, format);
	size = vasprintf(&string, format, args);
	va_end(args);
	if (size < 0)
		err(EXIT_FAILURE, NULL);
	return string;
}

static uint64_t parse_number(const char *name, const char *word, uint64_t min, uint64_t max)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(word, &end, strncmp(word, "0x", 2) == 0 ? 16 : 10);
	if (!isdigit((unsigned char)*word) || *end || errno || value < min || value > max)
		errx(EXIT_USAGE, "--%s takes a number from %ju to %ju, not \"%s\"", name, min, max,
		     word);
	return value;
}

static const char *parse_choice(const char *name, const char *word, const char *one,
				const char *other)
{
	if (strcmp(word, one) != 0 && strcmp(word, other) != 0)
		errx(EXIT_USAGE, "--%s takes %s or %s, not \"%s\"", name, one, other, word);
	return word;
}

static uint64_t parse_memory(const char *word)
{
	char *unit;
	uint64_t count = strtoull(word, &unit, 10);
	uint64_t mib = strcasecmp(unit, "G") == 0 ? count << 10 : count;

	if ((*unit && strcasecmp(unit, "M") != 0 && strcasecmp(unit, "G") != 0) ||
	    count > MAX_MEMORY_MIB || mib < MIN_MEMORY_MIB || mib > MAX_MEMORY_MIB)
		errx(EXIT_USAGE, "--memory takes a size from %uM to %uG, not \"%s\"",
		     MIN_MEMORY_MIB, MAX_MEMORY_MIB >> 10, word);
	return mib << 20;
}

static char *find_equals(const char *name, char *word)
{
	char *equals = strchr(word, '=');

	if (!equals || equals == word)
		errx(EXIT_USAGE, "--%s takes NAME=VALUE, not \"%s\"", name, word);
	return equals;
}

static void parse_card_option(struct card_option *option, const char *word)
{
	char *name = text("%s", word);
	char *equals = find_equals("card-option", name);
	bool one_card = isdigit((unsigned char)name[0]) && name[1] == ':';

	*equals = '\0';
	option->card = one_card ? name[0] - '0' : -1;
	option->name = one_card ? name + 2 : name;
	option->value = equals + 1;
}

static void assign_chips(struct options *options, char *list)
{
	unsigned int named = 0;

	while (list) {
		if (named == MAX_CARDS)
			errx(EXIT_USAGE, "--chip names more than %u cards", MAX_CARDS);
		options->chips[named++] = parse_choice("chip", strsep(&list, ","), "blackhole",
						       "wormhole");
	}
	if (!options->cards)
		options->cards = named ?: 1;
	if (named > 1 && named != options->cards)
		errx(EXIT_USAGE, "--chip names %u cards, but --cards asks for %u", named,
		     options->cards);
	for (unsigned int i = 1; named == 1 && i < options->cards; i++)
		options->chips[i] = options->chips[0];

	for (size_t i = 0; i < options->card_option_count; i++)
		if (options->card_options[i].card >= (int)options->cards)
			errx(EXIT_USAGE, "--card-option: there is no card %d",
			     options->card_options[i].card);
}

static char *absolute(const char *path)
{
	char *resolved = realpath(path, NULL);

	if (!resolved)
		err(EXIT_USAGE, "%s", path);
	return resolved;
}

char *kernel_file(const struct options *options, const char *name)
{
	return text("%s/lib/tt-vm/%s/%s", options->prefix, options->kernel, name);
}

static void require_kernel_file(const struct options *options, const char *name)
{
	const char *path = kernel_file(options, name);

	if (access(path, R_OK))
		err(EXIT_USAGE, "\"make%s\" has not built %s",
		    strcmp(options->kernel, "debug") == 0 ? " debug-kernel" : "", path);
}

static void apply_option(struct options *options, int letter, const char *name)
{
	switch (letter) {
	case 'a':
		options->allow_dma_faults = true;
		break;
	case 'C':
		parse_card_option(&options->card_options[options->card_option_count++], optarg);
		break;
	case 'd':
		options->deadline = parse_number(name, optarg, 1, INT_MAX);
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	case 'I':
		options->icount = true;
		break;
	case 'i':
		options->iommu = strcmp(parse_choice(name, optarg, "on", "off"), "on") == 0;
		break;
	case 'k':
		options->kernel = parse_choice(name, optarg, "stock", "debug");
		break;
	case 'L':
		options->linux_options = text("%s %s", options->linux_options, optarg);
		break;
	case 'M':
		find_equals(name, optarg);
		options->module_options = text("%s %s", options->module_options, optarg);
		break;
	case 'm':
		options->memory = parse_memory(optarg);
		break;
	case 'N':
		options->load_driver = false;
		break;
	case 'n':
		options->cards = parse_number(name, optarg, 1, MAX_CARDS);
		break;
	case 'o':
		options->owner = parse_number(name, optarg, 0, MAX_UID);
		break;
	case 'S':
		options->seed = text("%ju", parse_number(name, optarg, 0, UINT64_MAX));
		break;
	case 's':
		options->card_library = absolute(optarg);
		break;
	case 'u':
		options->uid = parse_number(name, optarg, 0, MAX_UID);
		break;
	case 'v':
		options->verbose = true;
		break;
	default:
		errx(EXIT_USAGE, "try \"tt-vm --help\"");
	}
}

void options_parse(struct options *options, int argc, char **argv)
{
	static const char *const shell[] = { "bash", NULL };
	char *chips = NULL;
	int letter, index = 0;

	*options = (struct options){
		.card_options = calloc(argc, sizeof(struct card_option)),
		.kernel = "stock",
		.linux_options = "",
		.module_options = DEFAULT_MODULE_OPTIONS,
		.memory = 2ULL << 30,
		.iommu = true,
		.load_driver = true,
		.owner = UINT32_MAX,
		.prefix = dirname(dirname(absolute("/proc/self/exe"))),
		.cwd = absolute("."),
	};
	while ((letter = getopt_long(argc, argv, "+h", long_options, &index)) != -1) {
		if (letter == 'c')
			chips = text("%s", optarg);
		else
			apply_option(options, letter, long_options[index].name);
	}

	assign_chips(options, chips);
	options->command = optind < argc ? (const char *const *)&argv[optind] : shell;
	if (options->owner == UINT32_MAX)
		options->owner = options->uid;
	if (!options->card_library)
		options->card_library = text("%s/lib/tt-vm/libttcard.so", options->prefix);
	require_kernel_file(options, "linux");
	require_kernel_file(options, "initramfs");
	if (options->load_driver)
		require_kernel_file(options, "tt_accel.ko");
}
