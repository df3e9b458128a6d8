/* SPDX-License-Identifier: MIT */
#ifndef BATCHNORM_H
#define BATCHNORM_H

#include "workload.h"
#include "kernels/args.h"

struct batchnorm {
	uint32_t batch_size;
	uint32_t channels;
	uint32_t height;
	uint32_t width;
	enum tt_format format;
	float eps;
	float momentum;
	bool training;
	bool fetch_in_writer;
	bool deadlock;		/* run the broken compute kernel */
	bool check;		/* run the checked kernels */
	uint32_t cores;		/* 0 for all */

	/* Running it rounds these to the format. A parameter may be NULL. */
	float *x;
	float *parameters[NUM_PARAMETERS];

	/* Results. */
	float *y;
	float *running[VAR + 1];	/* after training, for those that were given */
	uint32_t tiles;
	uint32_t workers;
	uint64_t cycles;
};

static inline struct matrices batchnorm_planes(const struct batchnorm *bn, float *values)
{
	return (struct matrices){ values, (size_t)bn->batch_size * bn->channels, bn->height,
				  bn->width };
}

/* Seeded inputs. */
float *batchnorm_random_x(const struct batchnorm *bn);
float *batchnorm_random_parameter(const struct batchnorm *bn, enum parameter parameter);

void batchnorm_run(struct card *card, struct batchnorm *bn);
/* Deal the channels to @count cards. The cycles are the slowest one's. */
void batchnorm_run_split(struct card *cards, uint32_t count, struct batchnorm *bn);

/* Compare the results with the host's, and name the first that is wrong. */
bool batchnorm_verify(const struct batchnorm *bn, size_t *compared);

#endif
