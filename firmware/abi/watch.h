/* SPDX-License-Identifier: MIT */
/*
 * What a core says about itself, from which reports are built. Compiled kernels
 * write this, so the struct never changes and the enums only grow.
 */
#ifndef TT_ABI_WATCH_H
#define TT_ABI_WATCH_H

#include "types.h"

enum tt_core_state {
	TT_CORE_IDLE,
	TT_CORE_RUNNING,
	TT_CORE_DRAINING,	/* the kernel has returned, but its Tensix thread is not empty */
	TT_CORE_FAULTED,
};

/* With the meaning of wait_on and wait_for. */
enum tt_wait_kind {
	TT_WAIT_NONE,
	TT_WAIT_CB_DATA,	/* buffer, pages */
	TT_WAIT_CB_SPACE,	/* buffer, pages */
	TT_WAIT_SEMAPHORE,	/* address, value to equal */
	TT_WAIT_SEMAPHORE_MIN,	/* address, value to reach */
	TT_WAIT_NOC,		/* address of an NIU's counter, value to equal */
	TT_WAIT_REMOTE_CB_DATA,	/* address of the count, value to reach */
	TT_WAIT_REMOTE_CB_SPACE,	/* likewise */
	TT_WAIT_TENSIX,		/* Tensix semaphore, 0 */
	TT_WAIT_PAUSE,		/* for the host to set wait to TT_WAIT_NONE */
};

/* With the meaning of detail[]. */
enum tt_core_fault {
	TT_CORE_FAULT_NONE,
	TT_CORE_FAULT_ASSERT,		/* address of the text "FILE\0EXPRESSION\0", line */
	TT_CORE_FAULT_CB_REQUEST,	/* buffer, pages wanted, capacity */
	TT_CORE_FAULT_CB_MISUSE,	/* buffer, pages, pages held */
	TT_CORE_FAULT_ARG_INDEX,	/* index, count, 1 if common */
	TT_CORE_FAULT_SEMAPHORE_INDEX,	/* index, count */
	TT_CORE_FAULT_NOC,		/* rule, size, local address, node, address low, high */
	TT_CORE_FAULT_NO_BARRIER,	/* address of an NIU's counter, transfers not waited for */
	TT_CORE_FAULT_STACK,		/* bytes used, bytes of stack */
};

#define TT_FAULT_DETAILS	6

struct tt_watch {
	/* The kernel writes these, wait last. It sets wait to TT_WAIT_NONE when it goes on. */
	u32 pc;			/* of the blocking call's caller, or of the fault */
	u32 wait_on;
	u32 wait_for;
	u32 wait;		/* enum tt_wait_kind */
	u32 waypoint;		/* up to four characters, the first in the low byte */
	u32 stack_used;		/* bytes, or 0 if the kernel does not measure it */

	/* The firmware writes these. It zeroes pc, wait and waypoint between kernels. */
	u32 state;		/* enum tt_core_state */
	u32 fault;		/* enum tt_core_fault */
	u32 detail[TT_FAULT_DETAILS];
	u32 pad[2];
};

#endif
