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
	TT_WAIT_CB_DATA,	/* buffer, TT_CB_WAIT(pages, pops) */
	TT_WAIT_CB_SPACE,	/* buffer, TT_CB_WAIT(pages, pushes) */
	TT_WAIT_SEMAPHORE,	/* address, value to equal */
	TT_WAIT_SEMAPHORE_MIN,	/* address, value to reach */
	TT_WAIT_NOC,		/* address of an NIU's counter, value to equal */
	TT_WAIT_REMOTE_CB_DATA,	/* address of the count, value to reach */
	TT_WAIT_REMOTE_CB_SPACE,	/* likewise */
	TT_WAIT_TENSIX,		/* Tensix semaphore, 0 */
	TT_WAIT_PAUSE,		/* for the host to set wait to TT_WAIT_NONE */
};

/* A compute core's own count runs ahead of the stream's, which the coprocessor writes. */
#define TT_CB_WAIT(pages, own_count)	((pages) | (u32)(own_count) << 16)
#define TT_CB_WAIT_PAGES(wait_for)	((wait_for) & 0xffff)
#define TT_CB_WAIT_COUNT(wait_for)	((wait_for) >> 16)

/* With the meaning of detail[]. */
enum tt_core_fault {
	TT_CORE_FAULT_NONE,
	TT_CORE_FAULT_ASSERT,		/* address of the text "FILE\0EXPRESSION\0", line */
	TT_CORE_FAULT_CB_REQUEST,	/* buffer, pages wanted, capacity */
	TT_CORE_FAULT_CB_POP,		/* buffer, pages, pages waited for */
	TT_CORE_FAULT_ARG_INDEX,	/* index, count, 1 if common */
	TT_CORE_FAULT_SEMAPHORE_INDEX,	/* index, count */
	TT_CORE_FAULT_NOC,		/* enum tt_noc_detail */
	/* The pc is that of the last of the transfers. */
	TT_CORE_FAULT_NO_BARRIER,	/* enum tt_noc_op, NoC, mask of their transaction ids */
	TT_CORE_FAULT_STACK,		/* bytes used, bytes of stack */
	TT_CORE_FAULT_CB_PUSH,		/* buffer, pages, pages reserved */
	TT_CORE_FAULT_CB_UNDEFINED,	/* buffer */
	TT_CORE_FAULT_CB_PAGE,		/* buffer, page, capacity */
	TT_CORE_FAULT_CB_SHARED,	/* buffer, 1 for a second producer or 0 for a consumer */
	TT_CORE_FAULT_PAGE,		/* page, pages in the buffer, its struct tt_layout.addr */
};

enum tt_noc_op {
	TT_NOC_OP_READ,
	TT_NOC_OP_WRITE,
	TT_NOC_OP_ATOMIC,
	TT_NOC_OP_POSTED_WRITE,
	TT_NOC_OP_MULTICAST,
};

/* What a transfer that was not sent would have done wrong. */
enum tt_noc_rule {
	TT_NOC_RULE_NONE,
	TT_NOC_RULE_TARGET,	/* no working worker, endpoint of this NoC's DRAM, or host */
	TT_NOC_RULE_RANGE,	/* past the end of L1 or of a DRAM bank */
	TT_NOC_RULE_LENGTH,	/* no bytes */
	TT_NOC_RULE_REGISTER,	/* to or from a register, but not one aligned word */
	TT_NOC_RULE_CONGRUENT,	/* the two addresses differ modulo the figure */
	TT_NOC_RULE_ALIGNED,	/* the remote address is no multiple of the figure */
	TT_NOC_RULE_NOT_L1,	/* an atomic that is not aimed at L1 */
	TT_NOC_RULE_RECTANGLE,	/* figure 0: a corner is no worker; 1: it covers dispatch tiles */
	TT_NOC_RULE_RECEIVERS,	/* the figure is how many there really are */
	TT_NOC_RULE_FIRMWARE,	/* writes firmware, its registers, arguments or code */
	TT_NOC_RULE_MAILBOX,
	TT_NOC_RULE_OUTSIDE,	/* begins in none of the launch's buffers */
	TT_NOC_RULE_OVERRUN,	/* begins in one, and passes its end by the figure */
	TT_NOC_RULE_READ_ONLY,
};

enum tt_noc_detail {
	TT_NOC_DETAIL_WHAT,	/* TT_NOC_WHAT_* */
	TT_NOC_DETAIL_SIZE,
	TT_NOC_DETAIL_LOCAL,
	TT_NOC_DETAIL_NODE,	/* x | y << 6, a multicast's start << 12, and TT_NODE_* */
	TT_NOC_DETAIL_ADDR,
	TT_NOC_DETAIL_ADDR_HI,	/* of a multicast: the receivers that the kernel gave */
};

#define TT_NOC_WHAT_RULE(what)		((what) & 0x1f)
#define TT_NOC_WHAT_OP(what)		((what) >> 5 & 7)
#define TT_NOC_WHAT_NOC(what)		((what) >> 8 & 1)
/* The rule is broken at this tile's end of the transfer. */
#define TT_NOC_WHAT_LOCAL		(1U << 9)
#define TT_NOC_WHAT_FIGURE(what)	((what) >> 10)
#define TT_NOC_MAX_FIGURE		TT_NOC_WHAT_FIGURE(~0U)
#define TT_NOC_WHAT(rule, op, noc, figure) ((rule) | (op) << 5 | (noc) << 8 | (figure) << 10)

/* A node with none of these holds NoC coordinates. */
#define TT_NODE_LOGICAL		(1U << 24)	/* logical ones, which are not in the grid */
#define TT_NODE_BANK		(1U << 25)	/* a DRAM bank's number */
#define TT_NODE_HOST		(1U << 26)

#define TT_FAULT_DETAILS	6

struct tt_watch {
	/* The kernel writes these, wait last. It sets wait to TT_WAIT_NONE when it goes on. */
	u32 pc;			/* of the blocking call's caller, or of the fault */
	u32 wait_on;
	u32 wait_for;
	u32 wait;		/* enum tt_wait_kind */
	u32 waypoint;		/* up to four characters, the first in the low byte */
	u32 stack_used;		/* the most so far, in bytes, while a checked kernel runs; or 0 */

	/* The firmware writes these. It zeroes pc, wait, waypoint and pushed between kernels. */
	u32 state;		/* enum tt_core_state */
	u32 fault;		/* enum tt_core_fault */
	union {
		u32 detail[TT_FAULT_DETAILS];
		/* Until then the kernel's: a count while inside a compute operation, else 0. */
		u32 operation;
	};

	/* The kernel writes these too. */
	u32 pushed;		/* how many values, to its ring in the mailbox */
	u16 stack_last;		/* stack_used of the last checked kernel that returned, or 0 */
	u16 stack_size;		/* of the last checked kernel that started, or 0 */
};

/* The n-th value that a core has pushed, counted from 0, is at n % TT_RECENT_VALUES. */
#define TT_RECENT_VALUES	32

#endif
