/* SPDX-License-Identifier: GPL-2.0 */
/* Each core leaves its result in circular buffer 0, which lies on a buffer that the host reads. */
#ifndef RESULTS_H
#define RESULTS_H

#include <stdint.h>

struct result {
	uint32_t runs;
	uint32_t common;	/* the hash of its common arguments */
	uint32_t per_tile;
	uint32_t semaphores;
	uint32_t history;	/* the hash of @common of every run, in order */
	uint32_t value;
	uint32_t pad[2];
};

static inline uint32_t mix(uint32_t hash, uint32_t word)
{
	return (hash ^ word) * 16777619 + 1;
}

#ifdef TT_CORE
static inline volatile struct result *my_result(void)
{
	return (volatile struct result *)tt_env->program->cbs[0].addr + TT_CORE;
}
#endif

#endif
