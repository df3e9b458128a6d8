// SPDX-License-Identifier: GPL-2.0
/* An empty kernel of at least SIZE bytes. With WITNESS, it adds what it was given to a sum. */
#include <tt/kernel.h>

#include "witness.h"

static const char ballast[SIZE] = { 1 };

void kernel_main(void)
{
#ifdef WITNESS
	struct witness *witness = (struct witness *)get_common_arg_val(0) + tt_env->core;
	uint32_t sum = witness->sum;

	for (uint32_t i = 0; i < tt_env->num_args; i++)
		sum = witness_add(sum, get_arg_val(i));
	for (uint32_t cb = 0; cb < get_common_arg_val(1); cb++)
		sum = witness_add(sum, tt_env->program->cbs[cb].num_pages);
	for (uint32_t i = 0; i < tt_env->num_semaphores; i++)
		sum = witness_add(sum, *(volatile uint32_t *)get_semaphore(i));
	witness->sum = sum;
	witness->runs++;
#endif
	__asm__ volatile("" : : "m"(ballast));
}
