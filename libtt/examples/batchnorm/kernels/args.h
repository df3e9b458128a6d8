/* SPDX-License-Identifier: MIT */
/* What batch norm's host program and kernels agree on. */
#ifndef BATCHNORM_ARGS_H
#define BATCHNORM_ARGS_H

#include <stdint.h>

/* A tile for each channel, with the value in element 0. Each is also a circular buffer's index. */
enum parameter { MEAN, VAR, WEIGHT, BIAS, NUM_PARAMETERS };

enum {
	CB_X = NUM_PARAMETERS,
	CB_PLANE,	/* a plane's mean, gain and bias, each spread over an fp32 tile */
	CB_MASKS,	/* 1 for a value and 0 for padding, in each kind of tile */
	CB_SCRATCH,
	CB_BATCH,	/* the batch's mean and variance */
	CB_Y = 16,	/* for the statistics kernels: the new running values */
};

enum { PLANE_MEAN, PLANE_GAIN, PLANE_BIAS, PLANE_TILES };

/* A mask's number is the sum of these. */
enum { MASK_LAST_COLUMN = 1, MASK_LAST_ROW = 2, NUM_MASKS = 4 };

struct accessor_words {
	uint32_t words[8];
};

/* The common arguments of all kernels. Floats are passed as their bits. */
struct batchnorm_args {
	uint32_t units;			/* data tiles, or channels for the statistics */
	uint32_t workers;		/* that share them */
	uint32_t batch_size;
	uint32_t channels;
	uint32_t tile_columns;		/* in a plane */
	uint32_t plane_tiles;
	uint32_t present;		/* bit p is set if parameter p is given */
	uint32_t fetch_in_writer;
	uint32_t eps;
	uint32_t per_value;		/* 1 / the values in a channel */
	uint32_t keep;			/* 1 - momentum */
	uint32_t take[VAR + 1];		/* the share of the batch's value in the running one */

	/* Compute kernels get no more than the above. */
	struct accessor_words x;
	struct accessor_words y;
	struct accessor_words masks;
	struct accessor_words parameters[NUM_PARAMETERS];
	struct accessor_words batch[VAR + 1];
};

#endif
