/* SPDX-License-Identifier: MIT */
/* Start-up, and the two halves of Dst: math fills one while pack empties the other. */
#ifndef TT_COMPUTE_DST_H
#define TT_COMPUTE_DST_H

#include <tt/compute/lines.h>
#include <tt/compute/math.h>

TT_OUTLINE void tt_compute_start_thread(void)
{
	TT_OPERATION(true);

	tt_compute.started = true;
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_CONFIG_BANK, 0));
	if (TT_IS_MATH) {
		tensix_push(TENSIX_SEMINIT(TT_SEM_COMMITTED, 0, 2));
		tensix_push(TENSIX_SEMINIT(TT_SEM_LENT, 0, 1));
		tensix_push(TENSIX_SEMINIT(TT_SEM_RETURNED, 0, 1));
		tt_math_start();
		tensix_push(TENSIX_SEMINIT(TT_SEM_STARTED, 2, 2));
		return;
	}
	if (TT_IS_UNPACK) {
		tt_unpack_start();
	} else {
		tt_pack_start();
		tt_pack_lines_start();
	}
	/* Until math has been here, the other semaphores and the shared words are stale. */
	tt_take(TT_SEM_STARTED);
}

TT_OUTLINE void tt_compute_setup(void)
{
	tt_compute.setup[0] = 0;
	tt_compute.setup[1] = 0;
	tt_compute.half = 0;
	tt_compute.started = false;
	tt_compute.matmul_transposed = false;
	if (!TT_IS_PACK)
		return;
#pragma GCC unroll 32
	for (uint32_t cb = 0; cb < TT_MAX_CBS; cb++)
		tt_pack_restart(cb);
}

TT_INLINE void tt_compute_start(void)
{
	TT_ADD_HOOK(tt_setup, tt_compute_setup);
	if (!tt_compute.started)
		tt_compute_start_thread();
}

/** tile_regs_acquire() - Give math DST_TILES empty tiles, once pack has released them */
TT_INLINE void tile_regs_acquire(void)
{
	/* A core that stalls on a full queue of instructions is reported as last seen here. */
	tt_env->watch->pc = tt_here();
	tt_compute_start();
	if (!TT_IS_MATH)
		return;

	TT_OPERATION(true);

	tensix_push(TENSIX_SEMWAIT_ROOM(TENSIX_BLOCK_ALL, TT_SEM_COMMITTED));
	/*
	 * Math clears, not pack: Blackhole loses an unpack to Dst that meets another thread's
	 * ZEROACC in the same cycle.
	 */
	tensix_push(TENSIX_ZEROACC_HALF(tt_compute.half / TT_DST_HALF_ROWS));
	tt_compute.written = 0;
}

/** tile_regs_commit() - Pass the tiles from math to pack */
TT_INLINE void tile_regs_commit(void)
{
	TT_OPERATION(TT_IS_MATH);

	if (TT_IS_MATH) {
		tt_finish(TENSIX_WAIT_FPU | TENSIX_WAIT_SFPU);
		tensix_push(TENSIX_SEMPOST(TT_SEM_COMMITTED));
	}
	if (!TT_IS_PACK)
		tt_compute.half ^= TT_DST_HALF_ROWS;
}

/** tile_regs_wait() - Hold pack back until math has committed */
TT_INLINE void tile_regs_wait(void)
{
	TT_OPERATION(TT_IS_PACK);

	if (TT_IS_PACK)
		tensix_push(TENSIX_SEMWAIT_NONZERO(TENSIX_BLOCK_ALL, TT_SEM_COMMITTED));
}

/** tile_regs_release() - Give the tiles back to math, once they are packed */
TT_INLINE void tile_regs_release(void)
{
	TT_OPERATION(TT_IS_PACK);

	if (!TT_IS_PACK)
		return;
	tt_finish(TENSIX_WAIT_PACK);
	tensix_push(TENSIX_SEMGET(TT_SEM_COMMITTED));
	tt_compute.half ^= TT_DST_HALF_ROWS;
}

/**
 * pack_tile_at() - Write a tile to any reserved page, in the buffer's format
 * @idst: the tile
 * @cb: the circular buffer
 * @page: pages past its back
 */
TT_INLINE void pack_tile_at(uint32_t idst, uint32_t cb, uint32_t page)
{
	TT_OPERATION(TT_IS_PACK);

	if (!TT_IS_PACK)
		return;
	tt_pack_aim(idst, cb, get_write_page_ptr(cb, page));
	tt_mop_run_loops();
}

/**
 * pack_tile() - Write a tile to the next reserved page, counting from the last push
 * @idst: the tile
 * @cb: the circular buffer
 */
TT_INLINE void pack_tile(uint32_t idst, uint32_t cb)
{
	if (TT_IS_PACK)
		pack_tile_at(idst, cb, tt_compute.packed[cb]++);
}

/**
 * pack_tile_block() - Call pack_tile() for consecutive tiles
 * @idst: the first
 * @cb: the circular buffer
 * @tiles: how many
 */
TT_INLINE void pack_tile_block(uint32_t idst, uint32_t cb, uint32_t tiles)
{
	for (uint32_t i = 0; i < tiles; i++)
		pack_tile(idst + i, cb);
}

#endif
