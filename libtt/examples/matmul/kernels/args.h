/* SPDX-License-Identifier: MIT */
/* What the matrix product's host program and kernels agree on. All sizes are in tiles. */
#ifndef MATMUL_ARGS_H
#define MATMUL_ARGS_H

#include <stdint.h>

enum { CB_A, CB_B, CB_C = 16 };

/*
 * With multicast, C is made in units of UNIT x UNIT, each summed in Dst over all of k. A worker
 * goes through its units strip by strip, and through a strip row by row. The operands come in
 * blocks of UNIT x block_depth, stored step by step along k.
 */
#define UNIT		2
#define UNIT_TILES	(UNIT * UNIT)

/* Semaphores, which only count up: A's pair, then B's. */
enum { SEM_READY, SEM_SENT, SEMS_PER_OPERAND };

struct matmul_args {
	uint32_t m;
	uint32_t n;
	uint32_t k;
	uint32_t workers;	/* without multicast, they each make a run of C */

	uint32_t unit_rows;	/* of each worker */
	uint32_t unit_columns;
	uint32_t strip;		/* its width in units */
	uint32_t block_depth;
	/* Whether a row of A stays in L1 across a strip, and a strip of B down all the rows. */
	uint32_t keep;

	/* Compute kernels get no more than the above. */
	uint32_t accessors[3][8];
};

enum { MATRIX_A, MATRIX_B, MATRIX_C };

#endif
