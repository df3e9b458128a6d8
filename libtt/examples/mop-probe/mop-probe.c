// SPDX-License-Identifier: MIT
/* Show what the MOP expander emits, and check that against an expansion made here. */
#include <err.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "example.h"
#include "trial.h"

TT_EMBED_KERNEL(probe, "probe.elf");

#define TRIALS_PER_LAUNCH	64
#define TAPE_SLOTS		8
#define SLOT_VALUES		(TT_TILE_VALUES / TAPE_SLOTS)
/* Instructions until the row counter is back at the first slot. */
#define COUNTER_SLOTS		128

static const char usage[] =
	"usage: mop-probe [--check] WORD_A WORD_B [WORD_A WORD_B]...\n"
	"Run a trial for each pair of words, and print the eight values of its tape.\n"
	"An addition leaves 7 there, a subtraction 3 and a multiplication 10.\n\n"
	"  WORD_A   bits 3:0 mode (0 MOP template 1, 1 repeat loop0, 2 cycle through loop0,\n"
	"           loop1 and last0), 7:4 outer count, 11:8 inner count, 16:12 length in\n"
	"           modes 1 and 2, 18:17 address modifier (only 0 advances)\n"
	"  WORD_B   3 bits each, from bit 0, for start, end0, end1, loop0, loop1, last0 and\n"
	"           last1: 1 add, 2 subtract, 3 multiply, anything else NOP\n"
	"  --check  run the kernel with its checks\n";

struct tape {
	float slots[COUNTER_SLOTS];
	unsigned int position;
};

static void play(struct tape *tape, struct trial trial, enum trial_entry entry)
{
	float *slot = &tape->slots[tape->position % COUNTER_SLOTS];
	enum trial_code code = trial_code(trial, entry);

	if (code == CODE_NOP)
		return;
	*slot = code == CODE_ADD ? 7 : code == CODE_SUBTRACT ? 3 : *slot + 10;
	if (!trial.addr_mod)
		tape->position++;
}

static struct tape expected_tape(struct trial trial)
{
	unsigned int kinds = trial_code(trial, LOOP1) == CODE_NOP ? 1 : 2;
	struct tape tape = {};

	for (uint32_t i = 0; i < trial_rungs(trial); i++)
		play(&tape, trial, trial_rung(trial, i));
	for (unsigned int left = trial.mode == MODE_TEMPLATE ? trial.outer : 0; left; left--) {
		play(&tape, trial, START);
		for (unsigned int i = 0; i + 1 < kinds * trial.inner; i++)
			play(&tape, trial, i % kinds ? LOOP1 : LOOP0);
		play(&tape, trial, left == 1 ? LAST0 : LAST1);
		play(&tape, trial, END0);
		if (trial_code(trial, END0) != CODE_NOP)
			play(&tape, trial, END1);
	}
	return tape;
}

/* Print a trial's tape, and return whether the whole tile is as expected. */
static bool report(size_t number, struct trial trial, const float *tile)
{
	struct tape expected = expected_tape(trial);

	for (size_t slot = 0; slot < TAPE_SLOTS; slot++)
		printf("%g%c", tile[slot * SLOT_VALUES], slot + 1 < TAPE_SLOTS ? ' ' : '\n');
	for (int i = 0; i < TT_TILE_VALUES; i++) {
		if (tile[i] != expected.slots[i / SLOT_VALUES]) {
			warnx("trial %zu: value %d, in slot %d, is %g instead of %g", number, i,
			      i / SLOT_VALUES, tile[i], expected.slots[i / SLOT_VALUES]);
			return false;
		}
	}
	return true;
}

static bool run_trials(const struct trial *trials, size_t count, uint32_t flags)
{
	static float tiles[TRIALS_PER_LAUNCH][TT_TILE_VALUES];
	struct tt_cb cbs[] = {
		{ .index = CB_TAPES, .format = TT_FORMAT_FP32, .num_pages = TRIALS_PER_LAUNCH },
		{ .index = CB_FIVES, .format = TT_FORMAT_BF16, .num_pages = 1 },
		{ .index = CB_TWOS, .format = TT_FORMAT_BF16, .num_pages = 1 },
	};
	struct tt_program_config program = {
		.name = "mop_probe",
		.compute = probe,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs),
		.flags = flags,
	};
	uint32_t args[1 + 2 * TRIALS_PER_LAUNCH];
	struct tt_launch launch = { .tiles = tt_tiles(0, 0, 1, 1), .compute.per_tile = args };
	struct tt_buffer_config tapes = {
		.size = sizeof(tiles),
		.memory = DRM_TT_MEMORY_L1,
		.page_size = sizeof(tiles[0]),
		.tiles = launch.tiles,
	};
	struct tt_device *dev;
	struct tt_queue *queue;
	bool right = true;

	check(tt_open(NULL, 0, &dev));
	check(tt_queue_create(dev, NULL, &queue));
	check(tt_buffer_create(dev, &tapes, &cbs[0].buffer));
	check(tt_program_create(dev, &program, &launch.program));
	for (size_t first = 0; first < count; first += args[0]) {
		args[0] = count - first < TRIALS_PER_LAUNCH ? count - first : TRIALS_PER_LAUNCH;
		memcpy(args + 1, trials + first, args[0] * sizeof(*trials));
		launch.compute.num_per_tile = 1 + 2 * args[0];
		check(tt_run(queue, &launch));
		check(tt_read(queue, cbs[0].buffer, 0, tiles, args[0] * sizeof(tiles[0])));
		for (size_t i = 0; i < args[0]; i++)
			right &= report(first + i + 1, trials[first + i], tiles[i]);
	}
	tt_close(dev);
	return right;
}

static struct trial parse_trial(const char *word_a, const char *word_b)
{
	uint32_t words[] = {
		parse_number("WORD_A", word_a, 0, UINT32_MAX),
		parse_number("WORD_B", word_b, 0, UINT32_MAX),
	};
	struct trial trial;

	_Static_assert(sizeof(trial) == sizeof(words), "a trial is two words");
	memcpy(&trial, words, sizeof(trial));
	if (trial.mode == MODE_TEMPLATE && (!trial.outer || !trial.inner))
		errx(EXIT_USAGE, "%s has outer count %u and inner count %u; neither may be 0",
		     word_a, trial.outer, trial.inner);
	return trial;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "check", no_argument, NULL, 'c' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct trial *trials;
	uint32_t flags = 0;
	size_t count;
	int option;
	bool right;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == 'h')
			return fputs(usage, stdout) < 0;
		if (option != 'c')
			errx(EXIT_USAGE, "try --help");
		flags = TT_PROGRAM_CHECK;
	}
	if (optind == argc || (argc - optind) % 2)
		errx(EXIT_USAGE, "expected pairs of words, but got %d; try --help", argc - optind);

	count = (argc - optind) / 2;
	trials = example_alloc(count * sizeof(*trials));
	for (size_t i = 0; i < count; i++)
		trials[i] = parse_trial(argv[optind + 2 * i], argv[optind + 2 * i + 1]);
	right = run_trials(trials, count, flags);
	free(trials);
	if (fflush(stdout))
		err(EXIT_FAILED, "cannot write the tapes");
	return right ? 0 : EXIT_FAILED;
}
