/* SPDX-License-Identifier: MIT */
/*
 * How a compiled kernel meets the firmware. Programs outlive releases, so
 * nothing here changes: new fields go at the end, with a new TT_KERNEL_ABI.
 *
 * A kernel is position-independent. It is entered at its first byte as
 *
 *	void entry(const struct tt_kernel_env *env);
 *
 * on the firmware's stack in private RAM, and returns when it is done. Beyond
 * the usual calling convention it may change gp and tp. On entry:
 *
 * - The first TT_KERNEL_PRIVATE_SIZE bytes of private RAM are the kernel's, and
 *   hold anything.
 * - Its image may have run before, so its writable data holds anything too.
 * - Both counters of stream n are 0 for each circular buffer n of the program.
 *   Streams from TT_MAX_CBS up are the firmware's.
 * - The NIUs are idle, and the firmware leaves them alone until every kernel of
 *   the tile has returned. Command buffers hold anything, tags included.
 *
 * The firmware drains a TRISC's Tensix thread after its kernel. It also lets no
 * later kernel start on the tile while a transfer is outstanding, but hardware
 * cannot count multicasts: those carry NIU_ID_MULTICAST, and a kernel's library
 * waits for all that it has issued before it returns.
 */
#ifndef TT_ABI_KERNEL_H
#define TT_ABI_KERNEL_H

#include "boot.h"
#include "program.h"
#include "record.h"
#include "watch.h"

#define TT_KERNEL_ABI		1
#define TT_KERNEL_PRIVATE_SIZE	1024
/* The most of a core's private RAM that the firmware takes: for variables, and with its frames. */
#define TT_FIRMWARE_VARIABLES_SIZE 384
#define TT_FIRMWARE_PRIVATE_SIZE 640
/* The L1 that a program's image may take. */
#define TT_KERNEL_CODE_SIZE	(200 * 1024)
/* Anyone may write the sink and nobody reads it. It is aligned, at one address on all workers. */
#define TT_SINK_SIZE		64

/*
 * What one core has issued on one NoC, for TT_PROGRAM_DYNAMIC_NOC. At the start
 * of such a launch BRISC's equal the NIU's counters and NCRISC's are 0, so a
 * barrier waits until the counter equals the sum of the two.
 */
struct tt_noc_counts {
	u32 reads;
	u32 write_acks;
	u32 pad0[2];
	u32 atomics;
	u32 pad1[3];
};

/* Each core has its own, in private RAM. A node is a NoC position, x | y << 6. */
struct tt_kernel_env {
	u32 abi;			/* TT_KERNEL_ABI of the firmware */

	/* These change with each launch. All pointers are to L1. */
	const u32 *args;		/* 4-aligned */
	const u32 *common_args;
	u32 num_args;
	u32 num_common_args;
	u32 semaphores;			/* address, the same on every tile of the launch */
	u32 num_semaphores;
	const struct tt_program_image *program;	/* circular buffers, flags and entries */
	struct tt_rect tiles;		/* of the launch */
	u32 flags;			/* TT_CMD_PROFILE */
	u32 launch;			/* its number, if it is profiled */

	/* These never change. */
	volatile struct tt_watch *watch;
	volatile struct tt_noc_counts (*noc_counts)[2];	/* [NoC][TT_BRISC or TT_NCRISC] */
	/* Report an enum tt_core_fault at @pc and end the job. @detail may be NULL. */
	void (*fault)(u32 kind, u32 pc, const u32 detail[TT_FAULT_DETAILS])
		__attribute__((noreturn));
	u32 stack_limit;		/* the lowest address that the stack may use */
	u32 heap_base;			/* L1 below this is firmware, arguments and code */
	u32 sink;			/* TT_SINK_SIZE bytes of L1 */
	u16 node;
	u8 core;			/* enum tt_core_id */
	u8 x;				/* logical */
	u8 y;
	u8 num_dram_banks;
	u8 grid_width;
	u8 grid_height;
	u8 noc_x[TT_MAX_GRID];		/* by logical column */
	u8 noc_y[TT_MAX_GRID];
	u16 dram_node[2][TT_MAX_DRAM_BANKS];	/* the one endpoint that each NoC may use */

	/* The only part that a kernel changes. */
	struct tt_recorder recorder;

	volatile u32 *recent;		/* this core's TT_RECENT_VALUES in the mailbox */
};

#endif
