// SPDX-License-Identifier: GPL-2.0
/* A kernel that uses nothing but the firmware's table. */
#include <abi/kernel.h>
#include <hw/tensix_isa.h>
#include <hw/tile.h>
#include <util.h>

#include "probe.h"

static void __attribute__((__noinline__)) act(const struct tt_kernel_env *env)
{
	volatile struct probe_log *log = (struct probe_log *)env->heap_base + env->core;
	u32 action = env->common_args[PROBE_ACTION], value = env->common_args[PROBE_VALUE];
	u32 hash = probe_mix(log->hash, value);

	if (env->common_args[PROBE_CORE] >> env->core & 1) {
		if (action == PROBE_SPIN)
			clock_wait(value);
		if (action == PROBE_LAG && value == env->node)
			clock_wait(20000);
		if (action == PROBE_FAULT)
			env->fault(TT_CORE_FAULT_ASSERT, value, 0);
		for (u32 i = 0; action == PROBE_JAM && i < 2; i++)
			tensix_push(value);
		if (action == PROBE_HANG)
			halt();
	}

	for (u32 i = 0; i < env->num_args; i++)
		hash = probe_mix(hash, env->args[i]);
	log->hash = hash;
	log->runs++;
	log->time = reg_read(TILE_CLOCK_LO);
	if (env->num_semaphores)
		log->semaphore = *(u32 *)env->semaphores;
}

void entry(const struct tt_kernel_env *env);

void __attribute__((__section__(".text.startup"))) entry(const struct tt_kernel_env *env)
{
	if (env->num_common_args)
		act(env);
}
