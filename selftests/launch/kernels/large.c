// SPDX-License-Identifier: GPL-2.0
/* The test makes different programs from this one by changing the word after the marker. */
#include <tt/kernel.h>

#include "results.h"

static const struct {
	char ballast[24 * 1024];
	char marker[8];
	uint32_t word;
} constants = { .marker = "MARKER:" };

void kernel_main(void)
{
	const uint32_t *volatile word = &constants.word;

	my_result()->history = mix(my_result()->history, *word);
}
