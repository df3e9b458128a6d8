/* SPDX-License-Identifier: GPL-2.0 */
/* Scripts of compute operations, which a kernel and a reference on the host both follow. */
#ifndef COMPUTE_SCRIPT_H
#define COMPUTE_SCRIPT_H

#include <stdint.h>

enum script_cb { CB_A, CB_B, CB_SCALERS, CB_OUT, SCRIPT_CBS };

enum script_op {
	OP_ACQUIRE,
	OP_PACK,		/* commit, pack @a tiles, and release */
	OP_COPY,		/* tile @a of buffer @kind */
	OP_TRANSPOSE,		/* likewise */
	OP_ELTWISE,		/* A[a] @kind B[b], with broadcast @how */
	OP_REUSE_FIRST,		/* Dst @kind B[b], with broadcast @how */
	OP_REUSE_SECOND,	/* A[a] @kind Dst */
	OP_MATMUL_TILES,	/* A[a] times B[b], which is transposed if @how */
	OP_MATMUL_BLOCK,	/* likewise, @kind tiles wide and @value high */
	OP_REDUCE,		/* of A[a], by pool @kind over dimension @how */
	OP_UNARY,		/* function @kind */
	OP_BINARY,		/* Dst[a] @kind Dst[b] */
	OP_WITH_SCALAR,		/* Dst @kind @value, for a sum or a product */
	OP_FILL,		/* with @value */
	OP_SUM_TILE,
	OP_SPREAD_TILE,
	OP_TYPECAST,		/* from format @kind to format @how */
	OP_TILIZE,		/* the first @a tiles' worth of A */
	OP_UNTILIZE,		/* the first @a tiles of A */
	OP_OWN_REPLAY,		/* A[a] + B[b], through the low level */
	OP_ABANDON,		/* leave the coprocessor in state @kind, and fail */
};

enum script_mess {
	MATH_LACKS_BOTH, MATH_LACKS_ONE, UNPACKER_LACKS_A_BANK, AFTER_AN_UNPACK_TO_DST,
	WITHIN_A_PRODUCT, WITHIN_AN_OUTPUT, SCRIPT_MESSES
};

enum script_arithmetic { ADD, SUBTRACT, MULTIPLY, DIVIDE };
enum script_bcast { WHOLE, COLUMN_0, ROW_0, ELEMENT_0 };
enum script_pool { SUM, MAXIMUM };
enum script_dim { EACH_ROW, EACH_COLUMN, EVERYTHING };

enum script_function {
	F_EXP, F_LOG, F_SQRT, F_RSQRT, F_RECIP, F_SQUARE, F_ABS, F_RELU, F_GELU, F_SIGMOID, F_TANH,
	SCRIPT_FUNCTIONS
};

/* Tiles of A from one row of OP_MATMUL_BLOCK to the next. */
#define SCRIPT_BLOCK_STRIDE 2

struct step {
	uint32_t op : 5;
	uint32_t idst : 3;
	uint32_t kind : 4;
	uint32_t how : 4;
	uint32_t a : 8;
	uint32_t b : 8;
	uint32_t value;
};

/* The kernel's arguments. */
struct script {
	uint32_t pages[SCRIPT_CBS];
	uint32_t num_steps;
	struct step steps[256];
};

#endif
