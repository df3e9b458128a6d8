// SPDX-License-Identifier: MIT
/*
 * An image stays in L1 and runs many times, so its variables are set up at every launch. tt-cc
 * links this only into kernels that have variables or pointers in their data.
 */
#include <abi/kernel.h>

#include "note.h"

extern char tt_image[];
extern const uint32_t tt_data_initial[];
extern uint32_t tt_data[], tt_data_end[], tt_bss[], tt_bss_end[];
extern const struct tt_kernel_pointer tt_pointers[], tt_pointers_end[];

void tt_kernel_entry(const struct tt_kernel_env *env);
void tt_kernel_prepare(const struct tt_kernel_env *env);

__attribute__((section(".text.tt_prepare")))
void tt_kernel_prepare(const struct tt_kernel_env *env)
{
	const uint32_t *initial = tt_data_initial;

	/* Both are whole 16-byte units, which L1 takes as one store. */
	for (uint32_t *to = tt_data; to != tt_data_end; to += 4, initial += 4) {
		uint32_t a = initial[0], b = initial[1], c = initial[2], d = initial[3];

		to[0] = a;
		to[1] = b;
		to[2] = c;
		to[3] = d;
	}
	for (uint32_t *to = tt_bss; to != tt_bss_end; to += 4) {
		to[0] = 0;
		to[1] = 0;
		to[2] = 0;
		to[3] = 0;
	}
	for (const struct tt_kernel_pointer *p = tt_pointers; p != tt_pointers_end; p++)
		*(char **)(tt_image + p->place) = tt_image + p->target;

	tt_kernel_entry(env);
}
