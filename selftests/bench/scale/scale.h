/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SCALE_H
#define TT_SCALE_H

#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>
#include <tt/tt.h>

#include "tool.h"

/* A slow virtual card must not end a large job. */
#define TIMEOUT_MS	(30 * 60 * 1000)

struct cost {
	int64_t process;	/* CPU nanoseconds of this process and its children */
	int64_t machine;	/* of every task, the driver's workers included */
};

/* One sweep at one size through one interface, on a device of its own. */
struct trial {
	const char *name;
	uint32_t size;
	uint32_t open_flags;
	struct tt_device *dev;
	struct tt_queue *queue;
	struct tt_batch *batch;
	struct tt_buffer *clock;
	struct tt_queue *gate;
	struct cost cost;
};

/* A word on each tile that every launch changes, and what it should be by now. */
struct tally {
	struct tt_buffer *words;
	struct drm_tt_tiles tiles;
	uint32_t launches;
	uint32_t expected;
};

/* measure.c */
void trial_open(struct trial *trial);
void trial_close(struct trial *trial);
void measure_calibrate(void);
void measure_begin(struct trial *trial);
void measure_end(struct trial *trial);
/* Print the last measurement for each of @units. @cycles is 0 if the card was not timed. */
void measure_print(const struct trial *trial, const char *step, double units, uint64_t cycles);
void measure_end_and_print(struct trial *trial, const char *step, double units);
/* Hold the queue, so that the card's time does not include the host's submitting. */
void card_hold(struct trial *trial);
/* Run all that was submitted since, wait for it, and stop the card's time. */
void card_release(struct trial *trial);
uint64_t card_cycles(struct trial *trial);

/* tally.c */
struct tally tally_create(struct trial *trial, struct drm_tt_tiles tiles);
struct tt_program *tally_program(struct trial *trial, uint32_t semaphore);
void tally_launch(struct trial *trial, struct tally *tally, struct tt_program *program,
		  uint32_t semaphore);
void tally_check(struct trial *trial, const struct tally *tally);

void sweep_tiles(struct trial *trial);
void sweep_submits(struct trial *trial);
void sweep_batch(struct trial *trial);
void sweep_recording(struct trial *trial);
void sweep_processes(struct trial *trial);
void sweep_ttctl(struct trial *trial);
void sweep_wait(struct trial *trial);
void sweep_transfer(struct trial *trial);
void sweep_unaligned(struct trial *trial);
void sweep_odd_pages(struct trial *trial);
void sweep_buffers(struct trial *trial);
void sweep_host_buffers(struct trial *trial);
void sweep_shared_buffers(struct trial *trial);
void sweep_checked(struct trial *trial);
void sweep_programs(struct trial *trial);
void sweep_zones(struct trial *trial);
void sweep_zone_flood(struct trial *trial);

#endif
