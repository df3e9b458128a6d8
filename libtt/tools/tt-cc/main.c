// SPDX-License-Identifier: MIT
/* tt-cc: compile a kernel. This file has the command line and the output files. */
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tt_accel.h>

#include "cc.h"

const struct chip chips[NUM_CHIPS] = {
	{
		.name = "blackhole",
		.arch = DRM_TT_ARCH_BLACKHOLE,
		.pci_device = 0xb140,
		.march = "rv32im_zicsr_zba_zbb",
		.extensions = true,
		.private_ram = { 8192, 8192, 4096, 4096, 4096 },
	},
	{
		.name = "wormhole",
		.arch = DRM_TT_ARCH_WORMHOLE,
		.pci_device = 0x401e,
		.march = "rv32im",
		.loads_pass_stores = true,
		.private_ram = { 4096, 4096, 2048, 2048, 2048 },
	},
};

const char *const core_names[TT_NUM_CORES] = { "brisc", "ncrisc", "trisc0", "trisc1", "trisc2" };

#define COMPUTE_CORES (1 << TT_TRISC0 | 1 << TT_TRISC1 | 1 << TT_TRISC2)

static const char usage[] =
	"usage: tt-cc [OPTION]... KERNEL.c\n"
	"Compile a kernel for the cores of a Tensix tile.\n"
	"\n"
	"  -o FILE          write FILE (default: KERNEL.elf in this folder)\n"
	"  --core CORE      brisc (default), ncrisc or compute\n"
	"  --chip CHIP      blackhole or wormhole (default: both, in one file)\n"
	"  -D NAME[=VALUE], -I FOLDER, -O LEVEL, -W WARNING   as for gcc\n"
	"  --arg N          the next argument for get_compile_time_arg_val()\n"
	"  --noc 0|1        a data movement kernel's NoC (default: brisc 0, ncrisc 1)\n"
	"  --dynamic-noc    share both NoCs with the tile's other data movement kernel\n"
	"  --fidelity 1..4  passes of a compute kernel's multiplications\n"
	"  --fp32-dest      give a compute kernel 32-bit Dst registers\n"
	"  --check          check NoC transfers, circular buffers, arguments and the stack\n"
	"  --with-check     build with and without those checks, for the host to choose\n"
	"  --no-profile     leave the profiler out\n"
	"  --deps FILE      write a make rule that names every file read\n"
	"  --cache          reuse an earlier build if nothing that it read has changed\n"
	"  -q, --quiet      do not print sizes\n"
	"\n"
	"Exit status: 0 on success, 1 if a tool or the output failed, 2 for bad usage or source.\n";

enum {
	OPT_CORE = 256,
	OPT_CHIP,
	OPT_ARG,
	OPT_NOC,
	OPT_DYNAMIC_NOC,
	OPT_FIDELITY,
	OPT_FP32_DEST,
	OPT_CHECK,
	OPT_WITH_CHECK,
	OPT_NO_PROFILE,
	OPT_DEPS,
	OPT_CACHE,
};

static const struct option long_options[] = {
	{ "core", required_argument, NULL, OPT_CORE },
	{ "chip", required_argument, NULL, OPT_CHIP },
	{ "arg", required_argument, NULL, OPT_ARG },
	{ "noc", required_argument, NULL, OPT_NOC },
	{ "dynamic-noc", no_argument, NULL, OPT_DYNAMIC_NOC },
	{ "fidelity", required_argument, NULL, OPT_FIDELITY },
	{ "fp32-dest", no_argument, NULL, OPT_FP32_DEST },
	{ "check", no_argument, NULL, OPT_CHECK },
	{ "with-check", no_argument, NULL, OPT_WITH_CHECK },
	{ "no-profile", no_argument, NULL, OPT_NO_PROFILE },
	{ "deps", required_argument, NULL, OPT_DEPS },
	{ "cache", no_argument, NULL, OPT_CACHE },
	{ "quiet", no_argument, NULL, 'q' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

struct options {
	struct job job;
	const char *output;
	const char *deps;
	struct strings includes;
	char *args;
	int noc;
	bool cache;
	bool quiet;
};

static uint32_t parse_core(const char *name)
{
	if (!strcmp(name, "compute"))
		return COMPUTE_CORES;
	for (int core = TT_BRISC; core <= TT_NCRISC; core++) {
		if (!strcmp(name, core_names[core]))
			return 1 << core;
	}
	errx(EXIT_USAGE, "--core must be brisc, ncrisc or compute, not \"%s\"", name);
}

static uint32_t parse_chips(char *list)
{
	uint32_t mask = 0;

	while (list) {
		const char *name = strsep(&list, ",");
		int i = 0;

		while (strcmp(name, chips[i].name)) {
			if (++i == NUM_CHIPS)
				errx(EXIT_USAGE, "--chip must be blackhole or wormhole, not \"%s\"",
				     name);
		}
		mask |= 1 << i;
	}
	return mask;
}

static void add_arg(struct options *options, const char *text)
{
	char *earlier = options->args;

	options->args = format("%s%s%uu", earlier ?: "-DKERNEL_COMPILE_TIME_ARGS=",
			       earlier ? "," : "", parse_word("--arg", text));
	free(earlier);
}

static void parse_option(struct options *options, int option)
{
	struct job *job = &options->job;

	switch (option) {
	case 'D':
	case 'I':
	case 'O':
	case 'W':
		if (!*optarg)
			errx(EXIT_USAGE, "-%c needs a value", option);
		if (option == 'I')
			strings_add(&options->includes, optarg);
		else
			strings_add(&job->flags, format("-%c%s", option, optarg));
		break;
	case 'o':
		options->output = optarg;
		break;
	case 'q':
		options->quiet = true;
		break;
	case 'h':
		fputs(usage, stdout);
		exit(0);
	case OPT_CORE:
		job->cores = parse_core(optarg);
		break;
	case OPT_CHIP:
		job->chips = parse_chips(optarg);
		break;
	case OPT_ARG:
		add_arg(options, optarg);
		break;
	case OPT_NOC:
		options->noc = (int)parse_number("--noc", optarg, 0, 1);
		break;
	case OPT_DYNAMIC_NOC:
		strings_add(&job->flags, "-DTT_DYNAMIC_NOC=1");
		break;
	case OPT_FIDELITY:
		strings_add(&job->flags, format("-DTT_MATH_FIDELITY=%u",
						parse_number("--fidelity", optarg, 1, 4)));
		break;
	case OPT_FP32_DEST:
		strings_add(&job->flags, "-DTT_FP32_DEST=1");
		break;
	case OPT_CHECK:
	case OPT_WITH_CHECK:
		job->checked = true;
		job->plain = option == OPT_WITH_CHECK;
		break;
	case OPT_NO_PROFILE:
		strings_add(&job->flags, "-DTT_NO_PROFILE=1");
		break;
	case OPT_DEPS:
		options->deps = optarg;
		break;
	case OPT_CACHE:
		options->cache = true;
		break;
	default:
		errx(EXIT_USAGE, "try --help");
	}
}

/* The compiler would spend minutes on complaints about each byte. */
static bool is_binary(const char *path)
{
	FILE *file = fopen(path, "re");
	char start[512];
	size_t size;

	if (!file)
		err(EXIT_USAGE, "%s", path);
	size = fread(start, 1, sizeof(start), file);
	fclose(file);
	return memchr(start, '\0', size);
}

static void parse_command_line(struct options *options, int argc, char **argv)
{
	struct job *job = &options->job;
	struct stat source;
	int option;

	while ((option = getopt_long(argc, argv, "D:I:O:W:o:qh", long_options, NULL)) != -1)
		parse_option(options, option);
	if (optind != argc - 1)
		errx(EXIT_USAGE, "give one source file; try --help");

	job->source = argv[optind];
	if (stat(job->source, &source))
		err(EXIT_USAGE, "%s", job->source);
	if (!S_ISREG(source.st_mode))
		errx(EXIT_USAGE, "%s: not a regular file", job->source);
	if (is_binary(job->source))
		errx(EXIT_USAGE, "%s is not C source: is it already compiled?", job->source);

	if (job->cores != COMPUTE_CORES) {
		if (options->noc < 0)
			options->noc = job->cores == 1 << TT_NCRISC;
		strings_add(&job->flags, format("-DTT_NOC_INDEX=%d", options->noc));
	} else if (options->noc >= 0) {
		errx(EXIT_USAGE, "--noc is for brisc and ncrisc: a compute kernel has no NoC");
	}
	if (options->args)
		strings_add(&job->flags, options->args);
	if (!options->output) {
		const char *name = basename(job->source), *dot = strrchr(name, '.');
		int length = dot ? dot - name : (int)strlen(name);

		options->output = format("%.*s.elf", length, name);
	}
}

static void find_folders(struct job *job, const struct strings *includes)
{
	int length = basename(job->source) - job->source;

	job->share = format("%s/share/tt_accel", install_prefix());
	job->firmware = realpath(format("%s/firmware", job->share), NULL);
	if (!job->firmware)
		err(EXIT_FAILED, "cannot find the device library in %s", job->share);
	strings_add(&job->folders, format("%.*s.", length, job->source));
	strings_add_all(&job->folders, includes->items);
	strings_add(&job->folders, format("%s/include", job->firmware), job->firmware,
		    format("%s/kernel", job->firmware));
}

static FILE *create(const char *path, const struct strings *inputs)
{
	struct stat output, input;
	FILE *file;

	for (size_t i = 0; i < inputs->count && !stat(path, &output); i++) {
		if (!stat(inputs->items[i], &input) && input.st_dev == output.st_dev &&
		    input.st_ino == output.st_ino)
			errx(EXIT_USAGE, "%s is an input, and would be overwritten", path);
	}
	file = fopen(path, "we");
	if (!file)
		err(EXIT_FAILED, "cannot write %s", path);
	return file;
}

static void finish(FILE *file, const char *path)
{
	if (ferror(file) || fclose(file))
		err(EXIT_FAILED, "cannot write %s", path);
}

static void put_make_word(FILE *file, const char *word, const char *after)
{
	for (; *word; word++) {
		if (strchr(" \t#", *word))
			fputc('\\', file);
		if (*word == '$')
			fputc('$', file);
		fputc(*word, file);
	}
	fputs(after, file);
}

static void write_deps(const struct options *options, const struct strings *deps)
{
	FILE *file = create(options->deps, deps);

	put_make_word(file, options->output, ": \\\n ");
	for (size_t i = 0; i < deps->count; i++)
		put_make_word(file, deps->items[i], i + 1 < deps->count ? " \\\n " : "\n");
	/* Empty rules keep make going after a file is removed. */
	for (size_t i = 0; i < deps->count; i++)
		put_make_word(file, deps->items[i], ":\n");
	finish(file, options->deps);
}

int main(int argc, char **argv)
{
	struct options options = {
		.job = { .chips = (1 << NUM_CHIPS) - 1, .cores = 1 << TT_BRISC, .plain = true },
		.noc = -1,
	};
	static struct result result;
	static char *cached;
	FILE *file;

	parse_command_line(&options, argc, argv);
	find_folders(&options.job, &options.includes);
	elf_version(EV_CURRENT);

	cached = options.cache ? cache_path(&options.job) : NULL;
	if (!cached || !cache_load(&options.job, cached, &result)) {
		struct timespec started;
		int status;

		clock_gettime(CLOCK_REALTIME, &started);
		status = build(&options.job, &result);
		if (status) {
			fputs(result.warnings.data, stderr);
			return status;
		}
		if (cached)
			cache_store(&options.job, cached, &result, &started);
	}
	fwrite(result.warnings.data, 1, result.warnings.size, stderr);

	if (options.deps)
		write_deps(&options, &result.deps);
	file = create(options.output, &result.deps);
	fwrite(result.file.data, 1, result.file.size, file);
	finish(file, options.output);
	if (!options.quiet)
		print_sizes(options.job.source, &result.file);
	return 0;
}
