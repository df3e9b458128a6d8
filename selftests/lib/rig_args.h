/* SPDX-License-Identifier: GPL-2.0 */
/* What the rig's host side and its kernels share. */
#ifndef TT_TEST_RIG_ARGS_H
#define TT_TEST_RIG_ARGS_H

#include <stdint.h>

#define RIG_SUM_ROUNDS	3

/* Each tile of a launch writes one, at the launch's entry plus its own index. */
struct rig_entry {
	uint64_t start;		/* cycles; written as soon as the kernel starts */
	uint64_t end;
	uint32_t value;
	uint32_t pad[11];
};

enum rig_mischief {
	RIG_BEHAVE,
	RIG_ASSERT,
	RIG_WRECK_TILE,		/* overwrite this tile's firmware, and hang */
	RIG_HALT_DISPATCH,	/* hold the cores of the service column in reset */
	RIG_WRECK_DISPATCH,	/* overwrite their L1 */
	RIG_WRITE_FOREVER,	/* keep writing the log, which may be a host buffer */
	RIG_PEEK,		/* log the word at the target */
	RIG_POKE,		/* write the value there */
};

/* The top byte of a target. */
enum rig_memory {
	RIG_IN_HOST,
	RIG_IN_DRAM,
	RIG_IN_L1,
};

/* The common arguments of every kernel. */
struct rig_args {
	uint32_t log[8];
	uint32_t entry;
	uint32_t value;
	uint32_t gate;		/* wait until this word of L1 is not 0 */
	uint32_t delay;		/* cycles */
	uint32_t mischief;
	uint32_t service_x;
	uint32_t target[2];
	uint32_t hang_mask;	/* the sum: which cores stop half way */
};

#endif
