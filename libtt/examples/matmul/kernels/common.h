/* SPDX-License-Identifier: MIT */
#ifndef MATMUL_COMMON_H
#define MATMUL_COMMON_H

#include <tt/kernel.h>

#include "args.h"

static inline const struct matmul_args *common_args(void)
{
	return (const struct matmul_args *)get_common_arg_addr(0);
}

static inline struct tt_range own_run(const struct matmul_args *args)
{
	return get_tile_share(args->m * args->n, args->workers);
}

static inline u32 min(u32 a, u32 b)
{
	return a < b ? a : b;
}

#endif
