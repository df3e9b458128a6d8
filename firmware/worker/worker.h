/* SPDX-License-Identifier: MIT */
/* The firmware that all five cores of a worker tile run. BRISC leads, and the others follow. */
#ifndef TT_WORKER_WORKER_H
#define TT_WORKER_WORKER_H

#include <abi/kernel.h>
#include <util.h>

#include "order.h"

#define NUM_TRISCS		3

/* For what BRISC runs at every launch. It only fits the instruction cache if it lies together. */
#define __lead			__hot __attribute__((__section__(".text.hot.lead")))

/* BRISC's word to the other cores, and a count that rises to 0 as their kernels return. */
#define SIGNAL_REG		STREAM_REG(TT_MAX_CBS, STREAM_SCRATCH)
#define RUNNING_STREAM		(TT_MAX_CBS + 1)
#define RUNNING_REG		STREAM_REG(RUNNING_STREAM, STREAM_COUNT)

/* A signal has the bits of an order that name its command, and says what order to expect. */
#define ORDER_NAME		(ORDER_COMMAND_MASK | ORDER_FORETOLD | ORDER_VALID)
#define SIGNAL_READY		(1u << 2)	/* without it, only prepare */
#define SIGNAL_LANE		(1u << 4)
#define SIGNAL_CORES_SHIFT	16
#define SIGNAL_SERIAL_STEP	(1u << 21)
#define SIGNAL_SERIAL_MASK	(7u << 21)

struct worker_shared {
	u8 sink[TT_SINK_SIZE];
	struct tt_noc_counts noc_counts[NUM_NOCS][2];
	u32 scrub_job[NUM_TRISCS];
	u32 reported;		/* the time at which the tile last reported a launch */
};

#define tile_config	((const struct worker_config *)WORKER_CONFIG)
#define tile_mailbox	((volatile struct tt_mailbox *)WORKER_MAILBOX)
#define tile_shared	((volatile struct worker_shared *)WORKER_SHARED)

/* Each core has its own, as of every variable. */
extern struct tt_kernel_env env;

static inline const struct tt_cmd_launch *staged_command(u32 word)
{
	return (const void *)(WORKER_STAGING + (word & ORDER_COMMAND_MASK));
}

static inline volatile struct tt_launch_order *signalled_order(u32 signal)
{
	return &tile_mailbox->launches[!!(signal & SIGNAL_LANE)];
}

HW_INLINE void call_kernel(u32 entry)
{
	((void (*)(const struct tt_kernel_env *))entry)(&env);
}

/* This tile's place among the tiles of the launch. */
static inline u32 tile_index(struct tt_rect tiles)
{
	return (env.y - tiles.y) * tiles.width + env.x - tiles.x;
}

/* core.c */
void __noreturn worker_main(u32 core);
void core_prepare(const struct tt_cmd_launch *cmd);
void cores_start(u32 core_mask);
void cores_hold(u32 core_mask);
void tell_dispatcher(u32 stream, u32 addend);

/* lead.c */
void __noreturn lead_tile(void);

/* settle.c */
void niu_close_chain(u32 noc);
void niu_settle(u32 noc);

/* scrub.c */
void scrub_tile(void);
void __noreturn scrub_serve(u32 trisc);

#endif
