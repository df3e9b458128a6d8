/* SPDX-License-Identifier: MIT */
/* What the larger examples share. These functions end the program if they fail. */
#ifndef TT_WORKLOAD_H
#define TT_WORKLOAD_H

#include "example.h"

struct card {
	struct tt_device *dev;
	struct tt_queue *queue;
	struct tt_batch *batch;
	struct tt_buffer *clock;
	uint32_t timeout_ms;	/* of the jobs that card_begin() begins */
	bool warm_up;		/* run them twice, and time the run whose code is already in L1 */
};

/* Row-major matrices of floats. */
struct matrices {
	float *values;
	size_t planes;
	size_t rows;
	size_t columns;
};

/* Make a queue and a batch on @dev, or on the default card if that is NULL. */
struct card card_open(struct tt_device *dev, uint32_t timeout_ms);
/* Check the number of workers that the user asked for; 0 means all. */
uint32_t card_workers(const struct card *card, uint32_t wanted);
/* Begin a job in the card's batch; then run it, and return the cycles that it took. */
void card_begin(struct card *card);
uint64_t card_finish(struct card *card);

/* Tiles in DRAM, or wherever @placement says if that is not NULL. */
struct tt_buffer *card_create(const struct card *card, enum tt_format format, size_t tiles,
			      const struct tt_buffer_config *placement);
/* Also round @from as the card will see it. */
struct tt_buffer *card_upload(const struct card *card, enum tt_format format, struct matrices from,
			      const struct tt_buffer_config *placement);
void card_download(const struct card *card, enum tt_format format, struct tt_buffer *buffer,
		   struct matrices to);

static inline size_t count_values(struct matrices matrices)
{
	return matrices.planes * matrices.rows * matrices.columns;
}

static inline uint32_t divide_up(uint64_t a, uint64_t b)
{
	return (a + b - 1) / b;
}

float *new_values(size_t count);
/* The same for the same @seed, on any machine. */
float *random_values(size_t count, float low, float high, uint64_t seed);
/* With values between -@bound and @bound. */
struct matrices random_matrices(size_t planes, size_t rows, size_t columns, float bound,
				uint64_t seed);
/* A file of little-endian float32. */
float *read_values(const char *option, const char *path, size_t count);

#endif
