/* SPDX-License-Identifier: MIT */
/* The compute library's state, and what circular buffers need from it. */
#ifndef TT_COMPUTE_SYNC_H
#define TT_COMPUTE_SYNC_H

#include <stdbool.h>

#include <hw/tensix_isa.h>
#include <tt/core.h>

/* The library's only scalar register, on each thread. */
#define TT_GPR 0

/*
 * What a thread remembers of the coprocessor. An operation compares the set-up that it needs with
 * this, so a kernel cannot get wrong results by leaving out an init or reconfig call.
 */
struct tt_compute_state {
	uint32_t setup[2];	/* per unpacker; math and pack use the first; 0 is unknown */
	uint32_t half;		/* first row of this thread's half of Dst */
	uint32_t written;	/* math: a bit for each tile that holds a result */
	bool started;
	bool matmul_transposed;
	uint16_t packed[TT_MAX_CBS];	/* calls of pack_tile() since each buffer's last push */
};

/* A compute core has no use for the NoCs' share of private RAM, which is faster than L1. */
#define tt_compute (*(struct tt_compute_state *)TT_PRIVATE_NOCS)

_Static_assert(sizeof(struct tt_compute_state) <= TT_PRIVATE_END - TT_PRIVATE_NOCS,
	       "the compute library overflows its share of private RAM");

TT_INLINE bool tt_operation_begin(bool pushes)
{
	if (pushes)
		__asm__ volatile("addi gp, gp, 1\n\tsw gp, %0" : "=m"(tt_env->watch->operation));
	return pushes;
}

TT_INLINE void tt_operation_end(const bool *pushes)
{
	if (*pushes)
		tt_env->watch->operation = 0;
}

/*
 * A core that pushes to a full queue stalls, which from outside looks like a slow loop. So until
 * the end of the block, tell the watcher that a core for which @pushes holds runs only bounded
 * library code. gp counts these blocks, so that progress shows. They do not nest.
 */
#define TT_OPERATION(pushes) \
	const bool tt_operation __attribute__((cleanup(tt_operation_end))) = \
		tt_operation_begin(pushes)

/**
 * tt_tensix_store_reg_after() - Store to a register once this thread's data has moved
 * @reg_addr: a stream register
 * @value: 16 bits
 *
 * The store follows all earlier unpacks or packs of this thread. The core does not wait.
 */
static inline void tt_tensix_store_reg_after(uint32_t reg_addr, uint32_t value)
{
	TT_OPERATION(true);

	tensix_push(TENSIX_SETDMAREG_LOW(TT_GPR, value));
	tensix_push(TENSIX_SETDMAREG_HIGH(TT_GPR, 0));
	if (TT_IS_UNPACK)
		tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_SCALAR | TENSIX_BLOCK_UNPACK,
					     TENSIX_WAIT_UNPACK_A | TENSIX_WAIT_UNPACK_B));
	else
		tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_SCALAR | TENSIX_BLOCK_PACK,
					     TENSIX_WAIT_PACK));
	tensix_push(TENSIX_STOREREG(TT_GPR, reg_addr));
}

/**
 * tt_pack_restart() - Make the next pack_tile() write the first reserved page
 * @cb: the circular buffer that was just pushed
 */
static inline void tt_pack_restart(uint32_t cb)
{
	tt_compute.packed[cb] = 0;
}

#endif
