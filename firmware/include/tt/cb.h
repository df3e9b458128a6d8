/* SPDX-License-Identifier: MIT */
/*
 * Circular buffers between the cores of a tile. Each has one producer and one consumer, which
 * share only two free-running 16-bit counts of pages, in the registers of the buffer's stream.
 * In a compute kernel the unpack core consumes and the pack core produces.
 */
#ifndef TT_CB_H
#define TT_CB_H

#include <tt/check.h>
#include <tt/compute/sync.h>
#include <tt/debug.h>

#define TT_CB_PRODUCES	(TT_IS_DATA_MOVEMENT || TT_IS_PACK)
#define TT_CB_CONSUMES	(TT_IS_DATA_MOVEMENT || TT_IS_UNPACK)

/* One core's view of a buffer. */
struct tt_cb_state {
	u32 front;
	u32 back;
	u32 end;
	u32 size;
	u32 page_size;
	union {
		struct {
			u16 num_pages;
			u16 popped;
		};
		/* With this zero, no wait is satisfied, and so each finds the fault. */
		u32 defined;
	};
	u16 pushed;
};

#define tt_cb_states ((struct tt_cb_state *)TT_PRIVATE_CBS)

_Static_assert(TT_MAX_CBS * sizeof(struct tt_cb_state) <= TT_PRIVATE_NOCS - TT_PRIVATE_CBS,
	       "the circular buffers overflow their share of private RAM");

TT_OUTLINE void tt_cb_setup(void)
{
	const struct tt_cb_config *config = tt_env->program->cbs;
	struct tt_cb_state *state = tt_cb_states;

#pragma GCC unroll 32
	for (u32 cb = 0; cb < TT_MAX_CBS; cb++)
		state[cb].defined = 0;
	tt_check_cb_setup();

	for (u32 mask = tt_env->program->cb_mask; mask; mask >>= 1, config++, state++) {
		if (!(mask & 1))
			continue;

		u32 addr = config->addr, page_size = config->page_size, pages = config->num_pages;

		state->front = addr;
		state->back = addr;
		state->size = pages * page_size;
		state->end = addr + pages * page_size;
		state->page_size = page_size;
		state->num_pages = pages;
		state->pushed = 0;
	}
}

TT_INLINE struct tt_cb_state *tt_cb(u32 cb)
{
	TT_ADD_HOOK(tt_setup, tt_cb_setup);
	/* An index that is a constant, as most are, is checked for free. */
	if (__builtin_constant_p(cb))
		ASSERT(cb < TT_MAX_CBS);
	tt_check_cb_defined(cb, cb < TT_MAX_CBS && tt_cb_states[cb].defined);
	return &tt_cb_states[cb];
}

/* The address that is @pages past @addr, going round. */
TT_INLINE u32 tt_cb_step(const struct tt_cb_state *state, u32 addr, u32 pages)
{
	if (__builtin_constant_p(pages) && !pages)
		return addr;
	addr += pages * state->page_size;
	return addr >= state->end ? addr - state->size : addr;
}

/**
 * cb_pages_available_at_front() - Ask whether cb_wait_front() would return at once
 * @cb: the buffer
 * @pages: how many
 *
 * Return: true if they are there. Still call cb_wait_front() before reading them.
 */
TT_INLINE bool cb_pages_available_at_front(u32 cb, u32 pages)
{
	const struct tt_cb_state *state = tt_cb(cb);
	u16 held = reg_read(STREAM_REG(cb, STREAM_RECEIVED)) - state->popped;

	return tt_check_cb_grant(cb, TT_CB_FRONT, pages, held >= pages);
}

/**
 * cb_pages_reservable_at_back() - Ask whether cb_reserve_back() would return at once
 * @cb: the buffer
 * @pages: how many
 *
 * Return: true if there is room for them.
 */
TT_INLINE bool cb_pages_reservable_at_back(u32 cb, u32 pages)
{
	const struct tt_cb_state *state = tt_cb(cb);
	u16 held = state->pushed - reg_read(STREAM_REG(cb, STREAM_ACKED));

	return tt_check_cb_grant(cb, TT_CB_BACK, pages,
				 (s32)(state->num_pages - held) >= (s32)pages && (s32)pages >= 0);
}

TT_INLINE void tt_cb_require_capacity(u32 cb, u32 pages, u32 pc)
{
	u32 capacity = cb < TT_MAX_CBS ? tt_cb_states[cb].num_pages : 0;

	if (pages > capacity)
		tt_fault(TT_CORE_FAULT_CB_REQUEST, pc, cb, pages, capacity);
}

/*
 * A compute core runs ahead of the coprocessor. Until that has carried out the core's own pops or
 * pushes it has work, and a profile must not blame the buffer's other end.
 */
TT_INLINE bool tt_cb_catching_up(u32 cb, u32 counter, u16 count)
{
	return !TT_IS_DATA_MOVEMENT && tt_profiling() &&
	       (u16)reg_read(STREAM_REG(cb, counter)) != count;
}

TT_OUTLINE void tt_cb_wait_for_data(u32 cb, u32 pages, u32 pc)
{
	tt_cb_require_capacity(cb, pages, pc);
	TT_SPIN_WORKING(cb_pages_available_at_front(cb, pages),
			tt_cb_catching_up(cb, STREAM_ACKED, tt_cb_states[cb].popped), pc,
			TT_WAIT_CB_DATA, cb, TT_CB_WAIT(pages, tt_cb_states[cb].popped));
}

TT_OUTLINE void tt_cb_wait_for_space(u32 cb, u32 pages, u32 pc)
{
	tt_cb_require_capacity(cb, pages, pc);
	TT_SPIN_WORKING(cb_pages_reservable_at_back(cb, pages),
			tt_cb_catching_up(cb, STREAM_RECEIVED, tt_cb_states[cb].pushed), pc,
			TT_WAIT_CB_SPACE, cb, TT_CB_WAIT(pages, tt_cb_states[cb].pushed));
}

/**
 * cb_reserve_back() - Wait for room at the back of a circular buffer
 * @cb: the buffer
 * @pages: how many; more than it has ends the job
 */
TT_INLINE void cb_reserve_back(u32 cb, u32 pages)
{
	if (TT_CB_PRODUCES && tt_unlikely(!cb_pages_reservable_at_back(cb, pages)))
		tt_cb_wait_for_space(cb, pages, tt_here());
}

/**
 * cb_push_back() - Hand reserved pages to the consumer
 * @cb: the buffer
 * @pages: how many
 *
 * Reads into them must have passed their barrier. Stores and packs need nothing more.
 */
TT_INLINE void cb_push_back(u32 cb, u32 pages)
{
	if (!TT_CB_PRODUCES)
		return;

	/* Stores to the pages must land before the count, by whichever way that goes. */
	u32 settling = tt_l1_settle_begin();
	struct tt_cb_state *state = tt_cb(cb);
	u16 pushed = state->pushed + pages;

	tt_check_cb_move(cb, TT_CB_BACK, pages, state->pushed);
	state->pushed = pushed;
	state->back = tt_cb_step(state, state->back, pages);
	tt_l1_settle_end(settling);
	if (TT_IS_PACK) {
		tt_tensix_store_reg_after(STREAM_REG(cb, STREAM_RECEIVED), pushed);
		tt_pack_restart(cb);
	} else {
		reg_write(STREAM_REG(cb, STREAM_RECEIVED), pushed);
	}
}

/**
 * cb_wait_front() - Wait for pages at the front of a circular buffer
 * @cb: the buffer
 * @pages: how many, counted from the front until the next pop; more than it has ends the job
 */
TT_INLINE void cb_wait_front(u32 cb, u32 pages)
{
	if (!TT_CB_CONSUMES)
		return;
	if (tt_unlikely(!cb_pages_available_at_front(cb, pages)))
		tt_cb_wait_for_data(cb, pages, tt_here());
	/* The data cache may hold these pages as they were a lap ago. */
	dcache_invalidate();
}

/**
 * cb_pop_front() - Give pages back to the producer
 * @cb: the buffer
 * @pages: how many
 *
 * Writes from them must have been flushed. Loads and unpacks need nothing more.
 */
TT_INLINE void cb_pop_front(u32 cb, u32 pages)
{
	if (!TT_CB_CONSUMES)
		return;
	/*
	 * Loads from the pages must end before the count rises. A fence sees to that, and so do the
	 * seven or more instructions from here to the store, which a core cannot have in flight.
	 */
	dcache_invalidate();

	struct tt_cb_state *state = tt_cb(cb);
	u16 popped = state->popped + pages;

	tt_check_cb_move(cb, TT_CB_FRONT, pages, state->popped);
	state->popped = popped;
	state->front = tt_cb_step(state, state->front, pages);
	__asm__ volatile("" : : : "memory");
	if (TT_IS_UNPACK)
		tt_tensix_store_reg_after(STREAM_REG(cb, STREAM_ACKED), popped);
	else
		reg_write(STREAM_REG(cb, STREAM_ACKED), popped);
}

/**
 * get_write_page_ptr() - Find a reserved page
 * @cb: the buffer
 * @page: counted from the back
 *
 * Return: its address in L1. This goes round the end of the buffer, so it is right for any step.
 */
TT_INLINE u32 get_write_page_ptr(u32 cb, u32 page)
{
	tt_check_cb_page(cb, page, tt_cb(cb)->num_pages);
	tt_check_cb_expect(tt_cb(cb)->end, tt_cb(cb)->size);
	return tt_cb_step(tt_cb(cb), tt_cb(cb)->back, page);
}

/**
 * get_read_page_ptr() - Find a page that was waited for
 * @cb: the buffer
 * @page: counted from the front
 *
 * Return: its address in L1. This goes round the end of the buffer, so it is right for any step.
 */
TT_INLINE u32 get_read_page_ptr(u32 cb, u32 page)
{
	tt_check_cb_page(cb, page, tt_cb(cb)->num_pages);
	return tt_cb_step(tt_cb(cb), tt_cb(cb)->front, page);
}

/**
 * get_write_ptr() - Find the first reserved page
 * @cb: the buffer
 *
 * Return: its address in L1. The others follow it if every step divides the buffer's page count.
 */
TT_INLINE u32 get_write_ptr(u32 cb)
{
	tt_check_cb_expect(tt_cb(cb)->end, tt_cb(cb)->size);
	return tt_cb(cb)->back;
}

/**
 * get_read_ptr() - Find the page at the front
 * @cb: the buffer
 *
 * Return: its address in L1. The others follow it if every step divides the buffer's page count.
 */
TT_INLINE u32 get_read_ptr(u32 cb)
{
	return tt_cb(cb)->front;
}

/**
 * get_tile_size() - Get the size of a circular buffer's pages
 * @cb: the buffer
 *
 * Return: bytes.
 */
TT_INLINE u32 get_tile_size(u32 cb)
{
	return tt_env->program->cbs[cb].page_size;
}

/**
 * get_num_pages() - Get the depth of a circular buffer
 * @cb: the buffer
 *
 * Return: pages, or 0 if the program has no such buffer.
 */
TT_INLINE u32 get_num_pages(u32 cb)
{
	return tt_env->program->cbs[cb].num_pages;
}

/**
 * get_dataformat() - Get the format of a circular buffer's data
 * @cb: the buffer
 *
 * Return: the chip's code, such as TENSIX_BF16.
 */
TT_INLINE u32 get_dataformat(u32 cb)
{
	return tt_env->program->cbs[cb].format;
}

#endif
