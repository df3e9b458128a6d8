/* SPDX-License-Identifier: MIT */
#ifndef REMOTE_CB_MATMUL_COMMON_H
#define REMOTE_CB_MATMUL_COMMON_H

#include <tt/kernel.h>

#include "args.h"

static inline const struct layer_args *common_args(void)
{
	return (const struct layer_args *)get_common_arg_addr(0);
}

/* One receiver's part of a block. */
static inline u32 share_tiles(const struct layer_args *args)
{
	return args->block_depth * args->columns;
}

#endif
