// SPDX-License-Identifier: GPL-2.0
/* Many tiles, many launches and many processes. Figures are for one launch. */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "scale.h"

#define TILES_LAUNCHES		100
#define PROCESS_LAUNCHES	500
#define PROCESS_BATCH		10
#define MAX_WAITING_SHARE	0.02

static void launch_held(struct trial *trial, struct drm_tt_tiles tiles, uint32_t submits,
			uint32_t per_submit)
{
	struct tt_program *program = tally_program(trial, 0);
	struct tally tally = tally_create(trial, tiles);

	card_hold(trial);
	measure_begin(trial);
	for (uint32_t i = 0; i < submits; i++) {
		tt_batch_clear(trial->batch);
		for (uint32_t j = 0; j < per_submit; j++)
			tally_launch(trial, &tally, program, 0);
		check(tt_submit(trial->queue, trial->batch, NULL));
	}
	card_release(trial);
	measure_end(trial);
	tally_check(trial, &tally);
	measure_print(trial, "launch", tally.launches, card_cycles(trial));
}

void sweep_tiles(struct trial *trial)
{
	struct drm_tt_tiles tiles = tt_tiles_for(trial->dev, trial->size);

	trial->size = tt_tiles_count(tiles);
	launch_held(trial, tiles, 1, TILES_LAUNCHES);
}

void sweep_submits(struct trial *trial)
{
	launch_held(trial, tt_tiles(0, 0, 1, 1), trial->size, 1);
}

void sweep_batch(struct trial *trial)
{
	launch_held(trial, tt_tiles(0, 0, 1, 1), 1, trial->size);
}

void sweep_recording(struct trial *trial)
{
	struct tally tally = tally_create(trial, tt_tiles(0, 0, 1, 1));
	struct tt_program *program = tally_program(trial, 0);
	struct tt_recording *recording;

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++)
		tally_launch(trial, &tally, program, 0);
	check(tt_recording_create(trial->batch, &recording));
	measure_end_and_print(trial, "record", trial->size);

	card_hold(trial);
	measure_begin(trial);
	tt_batch_replay(trial->batch, recording);
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	measure_end(trial);
	tally_check(trial, &tally);
	measure_print(trial, "replay", trial->size, card_cycles(trial));
}

/* All use the same tile, and none launches before @start ends. */
static void run_process(struct trial *trial, uint32_t number, int start)
{
	struct pollfd started = { .fd = start };
	struct tt_program *program;
	struct tally tally;

	trial_open(trial);
	program = tally_program(trial, number);
	tally = tally_create(trial, tt_tiles(0, 0, 1, 1));
	if (poll(&started, 1, -1) != 1)
		err(EXIT_FAILED, "poll");

	while (tally.launches < PROCESS_LAUNCHES) {
		tt_batch_clear(trial->batch);
		for (int i = 0; i < PROCESS_BATCH; i++)
			tally_launch(trial, &tally, program, number);
		check(tt_submit_and_wait(trial->queue, trial->batch));
	}
	tally_check(trial, &tally);
	trial_close(trial);
}

void sweep_processes(struct trial *trial)
{
	pid_t *children = must(calloc(trial->size, sizeof(*children)));
	int start[2];

	trial_close(trial);
	if (pipe(start))
		err(EXIT_FAILED, "pipe");
	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++) {
		children[i] = fork();
		if (children[i] < 0)
			err(EXIT_FAILED, "fork");
		if (children[i])
			continue;
		close(start[1]);
		run_process(trial, i, start[0]);
		_exit(0);
	}
	close(start[0]);
	close(start[1]);
	for (uint32_t i = 0; i < trial->size; i++)
		if (wait_program(children[i], "a launching process"))
			errx(EXIT_FAILED, "process %u of %u failed", i + 1, trial->size);
	measure_end_and_print(trial, "launch", (double)trial->size * PROCESS_LAUNCHES);
	free(children);
}

static uint64_t jobs_done(struct trial *trial)
{
	struct drm_tt_status status;

	check(tt_device_status(trial->dev, &status));
	return status.jobs;
}

static void run_ttctl(const struct trial *trial, const char *kernel, uint32_t repeat)
{
	char *prefix = install_prefix(), *ttctl = format("%s/bin/ttctl", prefix);
	char *count = format("%u", repeat);
	struct strings argv = {};

	strings_add(&argv, "env", trial->open_flags == TT_OPEN_IOCTL ? "TT_IOCTL=1" : "TT_IOCTL=0",
		    ttctl, "run", "--repeat", count, kernel);
	if (run_program(&argv))
		errx(EXIT_FAILED, "ttctl run failed");
	free((void *)argv.items);
	free(count);
	free(ttctl);
	free(prefix);
}

void sweep_ttctl(struct trial *trial)
{
	static char *kernel;
	uint64_t jobs;

	/* The first run fills the compiler's cache. */
	if (!kernel) {
		FILE *file;

		kernel = format("%sempty.c", (char *)must(cache_folder("scale")));
		file = fopen(kernel, "we");
		if (!file || fputs("void kernel_main(void) {}\n", file) < 0 || fclose(file))
			err(EXIT_FAILED, "%s", kernel);
		run_ttctl(trial, kernel, 1);
	}

	jobs = jobs_done(trial);
	measure_begin(trial);
	run_ttctl(trial, kernel, trial->size);
	measure_end(trial);
	jobs = jobs_done(trial) - jobs;
	if (jobs < trial->size)
		errx(EXIT_FAILED, "ttctl ran %ju jobs of %u", (uintmax_t)jobs, trial->size);
	measure_print(trial, "launch", trial->size, 0);
}

static void finish_waiting(struct trial *trial, const char *step, bool timed_out)
{
	measure_end_and_print(trial, step, trial->size);
	if (!timed_out)
		errx(EXIT_FAILED, "a wait ended before its time");
	if ((double)trial->cost.process > MAX_WAITING_SHARE * 1e6 * trial->size)
		errx(EXIT_FAILED, "waiting took over %g%% of a CPU", 100 * MAX_WAITING_SHARE);
}

/* Figures are for one millisecond. */
void sweep_wait(struct trial *trial)
{
	struct pollfd ended = { .events = POLLIN };

	card_hold(trial);
	measure_begin(trial);
	finish_waiting(trial, "tt_wait",
		       tt_wait(trial->queue, 0, tt_deadline(trial->size)) == -ETIME);

	measure_begin(trial);
	ended.fd = tt_wait_fd(trial->queue, 0);
	check(ended.fd);
	finish_waiting(trial, "poll", !poll(&ended, 1, (int)trial->size));

	card_release(trial);
	if (poll(&ended, 1, TIMEOUT_MS) != 1)
		errx(EXIT_FAILED, "poll missed the end of a job");
	close(ended.fd);
}
