// SPDX-License-Identifier: GPL-2.0
/* Host CPU time and card cycles. Under tt-vm --icount a nanosecond is an instruction. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "scale.h"

/* Long enough for the driver's next round, which frees the jobs that have ended. */
#define SETTLE_US		30000
#define CALIBRATIONS		4
#define SCHEDSTAT_RUN_FIELD	7

static struct cost overhead;

void trial_open(struct trial *trial)
{
	check(tt_open(NULL, trial->open_flags, &trial->dev));
	check(tt_queue_create(trial->dev, &(struct tt_queue_config){ .timeout_ms = TIMEOUT_MS },
			      &trial->queue));
	check(tt_batch_create(trial->dev, &trial->batch));
	check(tt_buffer_create(trial->dev, &(struct tt_buffer_config){
		.size = 2 * sizeof(uint64_t), .page_size = 2 * sizeof(uint64_t),
	}, &trial->clock));
}

void trial_close(struct trial *trial)
{
	tt_close(trial->dev);
	trial->dev = NULL;
}

static int64_t nanoseconds(struct timeval time)
{
	return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

static int64_t process_time(void)
{
	struct rusage children;
	struct timespec own;

	getrusage(RUSAGE_CHILDREN, &children);
	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
	return own.tv_sec * 1000000000LL + own.tv_nsec + nanoseconds(children.ru_utime) +
	       nanoseconds(children.ru_stime);
}

/* Linux adds a task's time to this only when the task leaves its CPU, so sleep first. */
static int64_t machine_time(void)
{
	char line[512];
	int64_t sum = 0;
	FILE *file;

	usleep(SETTLE_US);
	file = fopen("/proc/schedstat", "re");
	if (!file)
		err(EXIT_FAILED, "/proc/schedstat");
	while (fgets(line, sizeof(line), file)) {
		char *field = line;

		if (strncmp(line, "cpu", 3))
			continue;
		for (int i = 0; i < SCHEDSTAT_RUN_FIELD; i++)
			strsep(&field, " ");
		sum += field ? strtoll(field, NULL, 10) : 0;
	}
	fclose(file);
	return sum;
}

void measure_begin(struct trial *trial)
{
	trial->cost.machine = machine_time();
	trial->cost.process = process_time();
}

void measure_end(struct trial *trial)
{
	trial->cost.process = process_time() - trial->cost.process - overhead.process;
	trial->cost.machine = machine_time() - trial->cost.machine - overhead.machine;
}

void measure_calibrate(void)
{
	struct cost least = { INT64_MAX, INT64_MAX };
	struct trial empty;

	for (int i = 0; i < CALIBRATIONS; i++) {
		measure_begin(&empty);
		measure_end(&empty);
		least.process = MIN(least.process, empty.cost.process);
		least.machine = MIN(least.machine, empty.cost.machine);
	}
	overhead = least;
}

static void print_figure(double value)
{
	printf(" %12.*f", value < 10 ? 3 : 0, value);
}

void measure_print(const struct trial *trial, const char *step, double units, uint64_t cycles)
{
	printf("%-13s %-12s %-9s %10u", trial->name, step,
	       trial->open_flags == TT_OPEN_IOCTL ? "ioctl" : "io_uring", trial->size);
	print_figure((double)trial->cost.process / units);
	print_figure((double)trial->cost.machine / units);
	if (cycles)
		print_figure((double)cycles / units);
	putchar('\n');
}

void measure_end_and_print(struct trial *trial, const char *step, double units)
{
	measure_end(trial);
	measure_print(trial, step, units, 0);
}

void card_hold(struct trial *trial)
{
	check(tt_queue_create(trial->dev, NULL, &trial->gate));
	tt_batch_clear(trial->batch);
	tt_batch_wait(trial->batch, trial->gate, 1);
	tt_batch_timestamp(trial->batch, trial->clock, 0);
	check(tt_submit(trial->queue, trial->batch, NULL));
	tt_batch_clear(trial->batch);
}

void card_release(struct trial *trial)
{
	tt_batch_clear(trial->batch);
	tt_batch_timestamp(trial->batch, trial->clock, sizeof(uint64_t));
	check(tt_submit(trial->queue, trial->batch, NULL));
	tt_batch_clear(trial->batch);
	tt_batch_signal(trial->batch, 1);
	check(tt_submit(trial->gate, trial->batch, NULL));
	tt_batch_clear(trial->batch);
	check(tt_wait(trial->queue, 0, TT_FOREVER));
}

uint64_t card_cycles(struct trial *trial)
{
	uint64_t times[2];

	tt_queue_destroy(trial->gate);
	check(tt_read(trial->queue, trial->clock, 0, times, sizeof(times)));
	return times[1] - times[0];
}
