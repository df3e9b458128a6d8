// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "results.h"

void kernel_main(void)
{
	uint32_t common = 0, per_tile = 0, semaphores = 0;
	volatile struct result *result = my_result();

	for (uint32_t i = 0; i < tt_env->num_common_args; i++)
		common = mix(common, get_common_arg_val(i));
	for (uint32_t i = 0; i < tt_env->num_args; i++)
		per_tile = mix(per_tile, get_arg_val(i));
	/* Spoil the semaphores, for the next launch to set again. */
	for (uint32_t i = 0; TT_CORE == 0 && i < tt_env->num_semaphores; i++)
		semaphores = mix(semaphores, (*(volatile uint32_t *)get_semaphore(i))++);

	result->runs++;
	result->common = common;
	result->per_tile = per_tile;
	result->semaphores = semaphores;
	result->history = mix(result->history, common);
	result->value = get_tile_index();
}
