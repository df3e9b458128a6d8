/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel in obey.c is told to do, as its common arguments. */
#ifndef CHECK_ORDER_H
#define CHECK_ORDER_H

#include <stdint.h>

enum deed {
	READ,
	WRITE,
	READ_WITH_STATE,
	WRITE_WITH_STATE,
	ADD,
	MULTICAST,	/* down a column, from row @first to row @last in the NoC's direction */
	WRITE_PAGE,
	RECURSE,	/* @size calls deep */
	PAUSE_THEN_WRITE,
};

struct order {
	/* The far end is @offset into @page. */
	uint32_t accessor[8];
	uint32_t page;
	uint32_t offset;
	uint32_t local;
	uint32_t size;
	uint32_t deed;
	uint32_t noc;
	/* First move one good packet, so that the checks have met the buffer. */
	uint32_t warm_up;
	uint32_t no_barrier;
	uint32_t idle_cycles;	/* before returning */
	uint32_t first;
	uint32_t last;
	uint32_t receivers;
};

#define WARM_UP_SIZE 64

#endif
