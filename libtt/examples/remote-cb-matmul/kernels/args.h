/* SPDX-License-Identifier: MIT */
/* What the host program and the kernels agree on. */
#ifndef REMOTE_CB_MATMUL_ARGS_H
#define REMOTE_CB_MATMUL_ARGS_H

#include <stdint.h>

enum {
	CB_STAGE = 0,		/* on the sender: blocks on their way from DRAM */
	CB_ACTIVATIONS = 0,
	CB_WEIGHTS,		/* lies on the remote buffer's ring */
	CB_TOKENS,		/* one for each block; compute pops it when it is done with that */
	CB_OUT = 16,
	CB_REMOTE = 31,
};

#define STAGED_BLOCKS 3

/* The common arguments of all kernels. Sizes are in tiles. */
struct layer_args {
	uint32_t layers;
	uint32_t blocks;	/* in a layer */
	uint32_t block_depth;
	uint32_t rows;
	uint32_t columns;	/* of each receiver */
	uint32_t receivers;
	uint32_t weights;	/* address, in DRAM bank 0 */
	uint32_t results[8];	/* accessor: by layer, tile row and tile column */
};

#endif
