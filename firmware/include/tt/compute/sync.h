/* SPDX-License-Identifier: MIT */
/* What circular buffers need from the compute library. */
#ifndef TT_COMPUTE_SYNC_H
#define TT_COMPUTE_SYNC_H

#include <hw/tensix_isa.h>
#include <tt/core.h>

/* The library's only scalar register, on each thread. */
#define TT_GPR 0

/* For each circular buffer, how many tiles pack_tile() has written since the last push. */
static uint16_t tt_packed_tiles[TT_MAX_CBS] __attribute__((unused));

/**
 * tt_tensix_store_reg_after() - Store to a register once this thread's data has moved
 * @reg_addr: a stream register
 * @value: 16 bits
 *
 * The store follows all earlier unpacks or packs of this thread. The core does not wait.
 */
static inline void tt_tensix_store_reg_after(uint32_t reg_addr, uint32_t value)
{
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
	tt_packed_tiles[cb] = 0;
}

#endif
