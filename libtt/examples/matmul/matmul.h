/* SPDX-License-Identifier: MIT */
#ifndef MATMUL_H
#define MATMUL_H

#include "product.h"

enum matmul_mode { MATMUL_SINGLE, MATMUL_MULTI, MATMUL_MULTICAST };

/* c = a b, of seeded bf16 values, at the default fidelity and summed in fp32. */
struct matmul {
	uint32_t m;
	uint32_t n;
	uint32_t k;
	enum matmul_mode mode;
	uint32_t cores;		/* at most; 0 for all */
	bool check;		/* run the checked kernels */

	/* Running it fills these in. */
	struct matrices a;
	struct matrices b;
	struct matrices c;
	uint32_t workers;
	uint64_t cycles;
};

void matmul_run(struct card *card, struct matmul *mm);

/* Compare the result with the host's, and say what is wrong. */
bool matmul_verify(const struct matmul *mm, struct agreement *sums);

#endif
