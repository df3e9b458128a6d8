// SPDX-License-Identifier: MIT
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ttctl.h"

static const char usage[] =
	"usage: ttctl run [KERNEL.c] [--ncrisc K.c] [--compute K.c] [OPTION]...\n"
	"Compile kernels, launch them and show their prints. KERNEL.c runs on BRISC.\n"
	"\n"
	"  --cores WxH           tiles to run on (default: 1x1)\n"
	"  --arg N               the next argument of every kernel, an integer or a float\n"
	"  --cb ID:PAGES:PAGE_BYTES[:FORMAT]\n"
	"                        a circular buffer of bf16, fp32, bfp8 or int32; the default is\n"
	"                        fp32 for 4096-byte pages, bfp8 for 1088 and otherwise bf16\n"
	"  --repeat N            launch N times, or until one fails\n"
	"  --timeout SECONDS     time limit of each launch\n"
	"  --check               check NoC transfers, circular buffers, arguments and the stack\n"
	"  --stacks              like --check, and show how much stack each kernel used\n"
	"  --profile FILE        show a table of zones, and write FILE.json or FILE.csv\n"
	"  --print-tiles X,Y[,WxH], --print-cores brisc,ncrisc,trisc0,trisc1,trisc2\n"
	"                        show only the prints of these\n"
	"  -D NAME=VALUE, -I FOLDER, --dynamic-noc, --fidelity 1..4, --fp32-dest\n"
	"                        as for tt-cc\n";

struct run {
	const char *sources[DRM_TT_NUM_KERNELS];
	struct strings cc_flags;
	struct tt_cb cbs[DRM_TT_MAX_CBS];
	uint32_t num_cbs;
	uint32_t *args;
	uint32_t num_args;
	uint32_t width, height;
	uint32_t repeat;
	uint32_t timeout_ms;
	const char *profile;
	bool check;
	bool stacks;
};

enum {
	OPT_NCRISC = 256,
	OPT_COMPUTE,
	OPT_CORES,
	OPT_ARG,
	OPT_CB,
	OPT_REPEAT,
	OPT_TIMEOUT,
	OPT_CHECK,
	OPT_STACKS,
	OPT_PROFILE,
	OPT_PRINT_TILES,
	OPT_PRINT_CORES,
	OPT_DYNAMIC_NOC,
	OPT_FIDELITY,
	OPT_FP32_DEST,
};

static const struct option options[] = {
	{ "ncrisc", required_argument, NULL, OPT_NCRISC },
	{ "compute", required_argument, NULL, OPT_COMPUTE },
	{ "cores", required_argument, NULL, OPT_CORES },
	{ "arg", required_argument, NULL, OPT_ARG },
	{ "cb", required_argument, NULL, OPT_CB },
	{ "repeat", required_argument, NULL, OPT_REPEAT },
	{ "timeout", required_argument, NULL, OPT_TIMEOUT },
	{ "check", no_argument, NULL, OPT_CHECK },
	{ "stacks", no_argument, NULL, OPT_STACKS },
	{ "profile", required_argument, NULL, OPT_PROFILE },
	{ "print-tiles", required_argument, NULL, OPT_PRINT_TILES },
	{ "print-cores", required_argument, NULL, OPT_PRINT_CORES },
	{ "dynamic-noc", no_argument, NULL, OPT_DYNAMIC_NOC },
	{ "fidelity", required_argument, NULL, OPT_FIDELITY },
	{ "fp32-dest", no_argument, NULL, OPT_FP32_DEST },
	COMMON_OPTIONS,
};

static enum tt_format parse_format(const char *name, uint32_t page_size)
{
	static const struct {
		const char *name;
		enum tt_format format;
	} formats[] = {
		{ "bf16", TT_FORMAT_BF16 },
		{ "fp32", TT_FORMAT_FP32 },
		{ "bfp8", TT_FORMAT_BFP8 },
		{ "int32", TT_FORMAT_INT32 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (name ? !strcmp(name, formats[i].name) :
			   page_size == tt_tile_size(formats[i].format))
			return formats[i].format;
	}
	if (name)
		errx(EXIT_USAGE, "--cb's FORMAT must be bf16, fp32, bfp8 or int32, not \"%s\"",
		     name);
	return TT_FORMAT_BF16;
}

static void parse_cb(struct run *run, const char *text)
{
	char *copy = must(strdup(text)), *rest = copy;
	const char *id = strsep(&rest, ":"), *pages = strsep(&rest, ":");
	const char *size = strsep(&rest, ":");
	struct tt_cb *cb;

	if (!size)
		errx(EXIT_USAGE, "--cb must be ID:PAGES:PAGE_BYTES, not \"%s\"", text);
	if (run->num_cbs == DRM_TT_MAX_CBS)
		errx(EXIT_USAGE, "there can be at most %d circular buffers", DRM_TT_MAX_CBS);
	cb = &run->cbs[run->num_cbs++];
	cb->index = parse_number("--cb's ID", id, 0, DRM_TT_MAX_CBS - 1);
	cb->num_pages = parse_number("--cb's PAGES", pages, 1, UINT32_MAX);
	cb->page_size = parse_number("--cb's PAGE_BYTES", size, 1, UINT32_MAX);
	cb->format = parse_format(rest, cb->page_size);
	free(copy);
}

static void parse_cores(struct run *run, char *text)
{
	char *times = strchr(text, 'x');

	if (!times)
		errx(EXIT_USAGE, "--cores must be WxH, such as 2x3, not \"%s\"", text);
	*times = '\0';
	run->width = parse_number("--cores' width", text, 1, UINT32_MAX);
	run->height = parse_number("--cores' height", times + 1, 1, UINT32_MAX);
}

static uint32_t parse_timeout(const char *text)
{
	char *end;
	double ms = ceil(strtod(text, &end) * 1000);

	if (*end || !(ms >= 1 && ms <= UINT32_MAX))
		errx(EXIT_USAGE, "--timeout must be more than 0 and at most %u seconds, not \"%s\"",
		     UINT32_MAX / 1000, text);
	return (uint32_t)ms;
}

static void set_source(struct run *run, enum drm_tt_kernel kernel, const char *path)
{
	if (run->sources[kernel])
		errx(EXIT_USAGE, "%s and %s are for the same core", run->sources[kernel], path);
	run->sources[kernel] = path;
}

static void parse_option(struct run *run, int option)
{
	switch (option) {
	case OPT_NCRISC:
		set_source(run, DRM_TT_KERNEL_NCRISC, optarg);
		break;
	case OPT_COMPUTE:
		set_source(run, DRM_TT_KERNEL_COMPUTE, optarg);
		break;
	case OPT_CORES:
		parse_cores(run, optarg);
		break;
	case OPT_ARG:
		run->args = must(reallocarray(run->args, run->num_args + 1, sizeof(*run->args)));
		run->args[run->num_args++] = parse_word("--arg", optarg);
		break;
	case OPT_CB:
		parse_cb(run, optarg);
		break;
	case OPT_REPEAT:
		run->repeat = parse_number("--repeat", optarg, 1, UINT32_MAX);
		break;
	case OPT_TIMEOUT:
		run->timeout_ms = parse_timeout(optarg);
		break;
	case OPT_STACKS:
		run->stacks = true;
		__attribute__((fallthrough));
	case OPT_CHECK:
		strings_add(&run->cc_flags, "--check");
		run->check = true;
		break;
	case OPT_PROFILE:
		check_profile_path(optarg);
		run->profile = optarg;
		break;
	case OPT_PRINT_TILES:
	case OPT_PRINT_CORES:
		setenv(option == OPT_PRINT_TILES ? "TT_PRINT_TILES" : "TT_PRINT_CORES", optarg, 1);
		break;
	case OPT_DYNAMIC_NOC:
		strings_add(&run->cc_flags, "--dynamic-noc");
		break;
	case OPT_FIDELITY:
		strings_add(&run->cc_flags, "--fidelity", optarg);
		break;
	case OPT_FP32_DEST:
		strings_add(&run->cc_flags, "--fp32-dest");
		break;
	default:
		strings_add(&run->cc_flags, option == 'D' ? "-D" : "-I", optarg);
	}
}

static void check_limits(const struct run *run, const struct tt_device *dev)
{
	const struct drm_tt_device *info = tt_device_info(dev);

	if (run->width > info->grid_width || run->height > info->grid_height)
		errx(EXIT_USAGE, "--cores %ux%u does not fit the grid of %ux%u", run->width,
		     run->height, info->grid_width, info->grid_height);
	if (run->num_args > tt_device_limits(dev)->args)
		errx(EXIT_USAGE, "%u arguments are over the limit of %u", run->num_args,
		     tt_device_limits(dev)->args);
}

/* Compile the kernels side by side. Each keeps its source's name, for messages and profiles. */
static void compile(const struct run *run, uint32_t arch, struct tt_kernel *const *kernels)
{
	static const char *const cores[] = { "brisc", "ncrisc", "compute" };
	char *compiler = format("%s/bin/tt-cc", install_prefix());
	char *outputs[DRM_TT_NUM_KERNELS] = {};
	pid_t pids[DRM_TT_NUM_KERNELS] = {};
	int status = 0;

	for (int i = 0; i < DRM_TT_NUM_KERNELS; i++) {
		struct strings argv = {};

		if (!run->sources[i])
			continue;
		outputs[i] = scratch_file();
		strings_add(&argv, compiler, "--quiet", "--cache", "--chip", tt_arch_name(arch),
			    "--core", cores[i], "-o", outputs[i]);
		strings_add_all(&argv, run->cc_flags.items);
		strings_add(&argv, "--", run->sources[i]);
		pids[i] = start_program(&argv);
		free(argv.items);
	}
	for (int i = 0; i < DRM_TT_NUM_KERNELS; i++) {
		int one = pids[i] ? wait_program(pids[i], compiler) : 0;

		status = status ?: one;
	}
	if (status)
		exit(status);

	for (int i = 0; i < DRM_TT_NUM_KERNELS; i++) {
		struct bytes file;

		if (!outputs[i])
			continue;
		file = read_scratch(outputs[i]);
		*kernels[i] = (struct tt_kernel){ run->sources[i], file.data,
						  file.data + file.size,
						  keep_kernel(&file, outputs[i]) };
	}
}

/* Every kernel of every tile gets the same words, both as its own and as common arguments. */
static struct tt_args spread_args(const struct run *run, const struct tt_device *dev)
{
	size_t words = (size_t)run->width * run->height * run->num_args;
	uint32_t *table = must(calloc(words + 1, sizeof(*table)));
	uint32_t common = tt_device_limits(dev)->common_args;

	for (size_t i = 0; i < words; i++)
		table[i] = run->args[i % run->num_args];
	return (struct tt_args){
		.common = table,
		.per_tile = table,
		.num_common = run->num_args < common ? run->num_args : common,
		.num_per_tile = run->num_args,
	};
}

/* A failed launch has a profile too. Returns false if it could not be saved. */
static bool finish_profile(const struct run *run, struct tt_device *dev)
{
	struct tt_profile *profile;
	bool saved;

	if (!run->profile)
		return true;
	check(tt_profile_create(&profile));
	check(tt_profile_collect(profile, dev));
	saved = show_profile(profile, run->profile, false);
	tt_profile_destroy(profile);
	return saved;
}

/* Returns the exit status. */
static int launch_all(const struct run *run, struct tt_device *dev, struct tt_program *program)
{
	struct tt_args args = spread_args(run, dev), none = {};
	struct tt_launch launch = {
		.program = program,
		.tiles = tt_tiles(0, 0, run->width, run->height),
		.brisc = run->sources[DRM_TT_KERNEL_BRISC] ? args : none,
		.ncrisc = run->sources[DRM_TT_KERNEL_NCRISC] ? args : none,
		.compute = run->sources[DRM_TT_KERNEL_COMPUTE] ? args : none,
		.flags = run->profile ? DRM_TT_OP_PROFILE : 0,
	};
	struct tt_queue *queue;
	uint32_t count = 0;
	int ret = 0, status;

	check(tt_queue_create(dev, &(struct tt_queue_config){ .timeout_ms = run->timeout_ms },
			      &queue));
	if (run->profile)
		check(tt_profile_start(dev));
	while (!ret && count < run->repeat) {
		progress("running", count++, run->repeat);
		ret = run->check ? run_with_pauses(dev, queue, &launch) : tt_run(queue, &launch);
	}
	progress_end();
	free((void *)args.per_tile);

	if (ret && run->repeat > 1)
		warnx("launch %u of %u failed", count, run->repeat);
	status = complain(ret);
	if (!finish_profile(run, dev))
		status = status ?: EXIT_FAILED;
	if (!ret && run->stacks)
		show_stacks(dev);
	return status;
}

int run_command(int argc, char **argv)
{
	static struct run run = { .width = 1, .height = 1, .repeat = 1 };
	static struct tt_program_config config = { .num_semaphores = DRM_TT_MAX_SEMAPHORES };
	struct tt_kernel *const kernels[] = { &config.brisc, &config.ncrisc, &config.compute };
	struct tt_program *program;
	struct tt_device *dev;
	int option, status;

	while ((option = next_option(argc, argv, "D:I:", options, usage)) != -1)
		parse_option(&run, option);
	while (optind < argc)
		set_source(&run, DRM_TT_KERNEL_BRISC, argv[optind++]);
	if (!run.sources[0] && !run.sources[1] && !run.sources[2])
		errx(EXIT_USAGE, "give at least one kernel; try \"ttctl run --help\"");

	dev = open_device();
	check_limits(&run, dev);
	progress("compiling", 0, 0);
	compile(&run, tt_device_info(dev)->arch, kernels);
	config.cbs = run.cbs;
	config.num_cbs = run.num_cbs;
	progress("waiting for the card", 0, 0);
	check(tt_program_create(dev, &config, &program));
	status = launch_all(&run, dev, program);
	tt_close(dev);
	return status;
}
