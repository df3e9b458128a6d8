/* SPDX-License-Identifier: MIT */
/*
 * How records cross the NoC. This shares nothing with the data movement library, so that the
 * library can be profiled, and it leaves nothing changed that the library relies on.
 */
#ifndef TT_PROFILER_SEND_H
#define TT_PROFILER_SEND_H

#include <stdbool.h>

#include <hw/niu.h>

/* The transaction id of records, whose counters are theirs alone. */
#define NIU_ID_RECORDS		14

/* A write changes the command buffer up to here. Not every chip has all of those registers. */
#define TT_BORROWED_WORDS	(NIU_LENGTH / 4 + 1)
#define TT_IS_BORROWED(word)	((word) >= NIU_PACKET_TAG / 4 || (word) % 3 < NIU_ADDRESS_WORDS)

/* What a command buffer held, which may be a kernel's with-state transfer. */
struct tt_borrowed {
	uint32_t buffer;
	uint32_t words[TT_BORROWED_WORDS];
};

/* In either NoC mode, the second of a data movement core's command buffers is its own. */
HW_INLINE void tt_send_begin(struct tt_borrowed *borrowed, uint32_t noc, uint32_t core,
			     bool dynamic)
{
	uint32_t buffer = NIU_BUFFER(noc, 2 * core + 1);

	/* Keep one base for all its registers. */
	__asm__("" : "+r"(buffer));
	/* In dedicated mode, the end of a linked chain may still be in the first or the third. */
	while ((reg_read(buffer + NIU_CMD_CTRL) |
		(dynamic ? 0 : reg_read(NIU_BUFFER(noc, 0) + NIU_CMD_CTRL) |
			       reg_read(NIU_BUFFER(noc, 2) + NIU_CMD_CTRL))) & 1)
		;
	borrowed->buffer = buffer;
#pragma GCC unroll 16
	for (uint32_t i = 0; i < TT_BORROWED_WORDS; i++)
		if (TT_IS_BORROWED(i))
			borrowed->words[i] = reg_read(buffer + 4 * i);
	reg_write(buffer + NIU_PACKET_TAG, NIU_TAG(NIU_ID_RECORDS));
}

/* Give the buffer back, and wait only until the writes have left L1. */
HW_INLINE void tt_send_end(struct tt_borrowed *borrowed, uint32_t noc)
{
	borrowed->words[NIU_CTRL / 4] &= ~NIU_CTRL_RESERVED;
	niu_wait(borrowed->buffer);
#pragma GCC unroll 16
	for (uint32_t i = 0; i < TT_BORROWED_WORDS; i++)
		if (TT_IS_BORROWED(i))
			reg_write(borrowed->buffer + 4 * i, borrowed->words[i]);
	while (niu_counter(noc, NIU_OUTGOING(NIU_ID_RECORDS)))
		;
}

#endif
