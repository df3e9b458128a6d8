/* SPDX-License-Identifier: MIT */
/*
 * A circular buffer from one tile to several others, each with its own copy of the ring. It
 * outlives programs. A kernel names it by the index that tt_remote_cb_endpoint() was given.
 */
#ifndef TT_REMOTE_CB_H
#define TT_REMOTE_CB_H

#include <abi/remote_cb.h>
#include <tt/cb.h>
#include <tt/noc/semaphore.h>
#include <tt/noc/with_state.h>

TT_INLINE struct tt_remote_cb_state *tt_remote_cb(u32 cb)
{
	struct tt_remote_cb_state *state;

	TT_REQUIRE(cb < TT_MAX_CBS && get_num_pages(cb), "the program has this circular buffer");
	state = (struct tt_remote_cb_state *)tt_env->program->cbs[cb].addr;
	TT_REQUIRE(state->magic == TT_REMOTE_CB_MAGIC, "this tile is an end of a remote buffer");
	return state;
}

/**
 * align_local_cbs_to_remote_cb() - Make a circular buffer show a receiver's ring, uncopied
 * @remote_cb: the remote buffer
 * @local_cb: made by tt_remote_cb_ring(); its page size divides the remote one
 *
 * Each core that uses @local_cb calls this at first and after every resize: the producer before
 * its next push, and the consumer after its next cb_wait_front().
 */
TT_INLINE void align_local_cbs_to_remote_cb(u32 remote_cb, u32 local_cb)
{
	const struct tt_remote_cb_state *remote;
	struct tt_cb_state *local;

	if (!TT_CB_CONSUMES)
		return;
	dcache_invalidate();
	remote = tt_remote_cb(remote_cb);
	local = tt_cb(local_cb);
	TT_REQUIRE(local->num_pages && remote->page_size % local->page_size == 0,
		   "a remote page is a whole number of local pages");
	local->front = remote->ring + remote->position;
	local->back = local->front;
	local->end = remote->ring + remote->usable;
	local->size = remote->usable;
	local->num_pages = remote->usable / local->page_size;
}

#if TT_IS_DATA_MOVEMENT

TT_INLINE struct tt_remote_cb_state *tt_remote_cb_sender(u32 cb)
{
	struct tt_remote_cb_state *state = tt_remote_cb(cb);

	TT_REQUIRE(state->num_receivers, "this tile is the remote buffer's sender");
	return state;
}

TT_INLINE struct tt_remote_cb_state *tt_remote_cb_receiver(u32 cb)
{
	struct tt_remote_cb_state *state = tt_remote_cb(cb);

	TT_REQUIRE(!state->num_receivers, "this tile is a receiver of the remote buffer");
	return state;
}

/* The units that the next @pages cost. Reaching the last page also costs the unused tail. */
TT_INLINE u32 tt_remote_cb_cost(const struct tt_remote_cb_state *state, u32 cb, u32 pages)
{
	u32 bytes = pages * state->page_size;

	if ((u64)pages * state->page_size > state->usable)
		tt_fault(TT_CORE_FAULT_CB_REQUEST, tt_here(), cb, pages,
			 state->usable / state->page_size);
	if (state->position + bytes >= state->usable)
		bytes += state->size - state->usable;
	return bytes / TT_REMOTE_CB_UNIT;
}

TT_INLINE void tt_remote_cb_advance(struct tt_remote_cb_state *state, u32 pages)
{
	u32 position = state->position + pages * state->page_size;

	state->position = position >= state->usable ? position - state->usable : position;
}

/* Change the page size, and return the units that are skipped to reach the start of a page. */
TT_INLINE u32 tt_remote_cb_resize(struct tt_remote_cb_state *state, u32 page_size)
{
	u32 old = state->position, next;

	TT_REQUIRE(page_size && page_size % TT_REMOTE_CB_UNIT == 0 && page_size <= state->size,
		   "a remote page is a multiple of 16 bytes and fits in the ring");
	state->page_size = page_size;
	state->usable = state->size - state->size % page_size;
	next = (old + page_size - 1) / page_size * page_size;
	state->position = next < state->usable ? next : 0;
	return ((next < state->usable ? next : state->size) - old) / TT_REMOTE_CB_UNIT;
}

TT_INLINE void tt_remote_cb_wait(const u32 *count, u32 value, enum tt_wait_kind kind)
{
	TT_WAIT_UNTIL((s32)(tt_l1_poll((u32)count) - value) >= 0, kind, (u32)count, value);
	__asm__ volatile("" : : : "memory");
}

/* Wait until every receiver has room for @units. */
TT_INLINE void tt_remote_cb_wait_for_room(const struct tt_remote_cb_state *state, u32 units)
{
	u32 must_be_acked = state->links[0].sent + units - state->size / TT_REMOTE_CB_UNIT;

	for (u32 i = 0; i < state->num_receivers; i++)
		tt_remote_cb_wait(&state->links[i].acked, must_be_acked, TT_WAIT_REMOTE_CB_SPACE);
}

TT_OUTLINE void tt_remote_cb_credit(u32 *count, u32 peer, u32 units, u32 noc)
{
	if (!units)
		return;
	tt_check_word(noc, NIU_ATOMIC, peer, (u32)count, 1);
	*count += units;
	tt_noc_atomic_add(noc, peer, (u32)count, units, tt_env->sink);
}

TT_INLINE void tt_remote_cb_announce(struct tt_remote_cb_state *state, u32 units, u32 noc)
{
	for (u32 i = 0; i < state->num_receivers; i++)
		tt_remote_cb_credit(&state->links[i].sent, state->links[i].peer, units, noc);
}

TT_INLINE void tt_remote_cb_acknowledge(struct tt_remote_cb_state *state, u32 units, u32 noc)
{
	struct tt_remote_cb_link *link = &state->links[state->link];

	/* Only what was sent is acknowledged. This load also ends after those from the pages. */
	tt_remote_cb_wait(&link->sent, link->acked + units, TT_WAIT_REMOTE_CB_DATA);
	tt_remote_cb_credit(&link->acked, link->peer, units, noc);
}

/* Write @rows pieces, @stride apart here, to the back of @peer's ring. */
TT_OUTLINE void tt_remote_cb_write(const struct tt_remote_cb_state *state, u32 peer, u32 src,
				   u32 rows, u32 row_size, u32 stride, u32 noc)
{
	u32 position = state->position;

	tt_noc_set_state(noc, TT_NOC_WRITES, NIU_WRITE_POSTED, tt_noc_addr(peer, 0), row_size);
	for (; rows; rows--, src += stride) {
		for (u32 done = 0, size; done < row_size; done += size) {
			size = row_size - done;
			if (size > state->usable - position)
				size = state->usable - position;
			tt_noc_with_state(noc, TT_NOC_WRITES, state->ring + position, src + done,
					  size);
			position = position + size < state->usable ? position + size : 0;
		}
	}
	tt_noc_chase_posted(noc, NIU_WRITE, peer, 1);
}

/**
 * remote_cb_reserve_back() - Wait for room at every receiver
 * @cb: the remote buffer
 * @pages: how many; more than it has ends the job
 */
TT_INLINE void remote_cb_reserve_back(u32 cb, u32 pages)
{
	const struct tt_remote_cb_state *state = tt_remote_cb_sender(cb);

	tt_remote_cb_wait_for_room(state, tt_remote_cb_cost(state, cb, pages));
}

/**
 * remote_cb_push_back_and_write_pages() - Send each receiver its columns of a block
 * @cb: the remote buffer
 * @src: the block, in L1. Each row has the first receiver's pieces, then the next one's
 * @pages: the remote pages that one receiver's share fills
 * @rows: in the block
 * @pieces: in a row, for each receiver
 * @piece_size: bytes, a multiple of 16
 * @noc: optional
 *
 * The block may be reused when this returns.
 */
TT_INLINE void remote_cb_push_back_and_write_pages(u32 cb, u32 src, u32 pages, u32 rows,
						   u32 pieces, u32 piece_size, u32 noc)
{
	struct tt_remote_cb_state *state = tt_remote_cb_sender(cb);
	u32 units = tt_remote_cb_cost(state, cb, pages), row_size = pieces * piece_size;
	struct tt_noc_state *nocs = &tt_noc_states[tt_noc_use(noc)];
	struct tt_noc_saved callers = nocs->saved[TT_NOC_WRITES];

	ASSERT(rows * row_size <= pages * state->page_size);
	for (u32 i = 0; i < state->num_receivers; i++)
		tt_remote_cb_write(state, state->links[i].peer, src + i * row_size, rows, row_size,
				   state->num_receivers * row_size, noc);
	nocs->saved[TT_NOC_WRITES] = callers;
	nocs->loaded[TT_NOC_WRITES] = false;

	/* The data lands before the credit that announces it. */
	noc_async_write_barrier(noc);
	tt_remote_cb_announce(state, units, noc);
	tt_remote_cb_advance(state, pages);
}

/**
 * remote_cb_sender_barrier() - Wait until every receiver has popped all that was sent
 * @cb: the remote buffer
 */
TT_INLINE void remote_cb_sender_barrier(u32 cb)
{
	const struct tt_remote_cb_state *state = tt_remote_cb_sender(cb);

	tt_remote_cb_wait_for_room(state, state->size / TT_REMOTE_CB_UNIT);
}

/**
 * resize_remote_sender_cb_interface() - Set the page size, at the same point as the receivers
 * @cb: the remote buffer
 * @page_size: bytes, a multiple of 16
 * @noc: optional
 */
TT_INLINE void resize_remote_sender_cb_interface(u32 cb, u32 page_size, u32 noc)
{
	struct tt_remote_cb_state *state = tt_remote_cb_sender(cb);

	tt_remote_cb_announce(state, tt_remote_cb_resize(state, page_size), tt_noc_use(noc));
}

/**
 * resize_remote_receiver_cb_interface() - Set the page size, at the same point as the sender
 * @cb: the remote buffer
 * @page_size: bytes, a multiple of 16
 * @noc: optional
 */
TT_INLINE void resize_remote_receiver_cb_interface(u32 cb, u32 page_size, u32 noc)
{
	struct tt_remote_cb_state *state = tt_remote_cb_receiver(cb);

	tt_remote_cb_acknowledge(state, tt_remote_cb_resize(state, page_size), tt_noc_use(noc));
}

/**
 * remote_cb_wait_front() - Wait for pages from the sender
 * @cb: the remote buffer
 * @pages: how many, counted from the front until the next pop; more than it has ends the job
 */
TT_INLINE void remote_cb_wait_front(u32 cb, u32 pages)
{
	const struct tt_remote_cb_state *state = tt_remote_cb_receiver(cb);
	const struct tt_remote_cb_link *link = &state->links[state->link];

	tt_remote_cb_wait(&link->sent, link->acked + tt_remote_cb_cost(state, cb, pages),
			  TT_WAIT_REMOTE_CB_DATA);
}

/**
 * get_remote_read_page_ptr() - Find a page that was waited for
 * @cb: the remote buffer
 * @page: counted from the front
 *
 * Return: its address in L1.
 */
TT_INLINE u32 get_remote_read_page_ptr(u32 cb, u32 page)
{
	const struct tt_remote_cb_state *state = tt_remote_cb_receiver(cb);

	return state->ring + (state->position + page * state->page_size) % state->usable;
}

/**
 * remote_cb_pop_front() - Give pages back to the sender
 * @cb: the remote buffer
 * @pages: how many
 * @noc: optional
 */
TT_INLINE void remote_cb_pop_front(u32 cb, u32 pages, u32 noc)
{
	struct tt_remote_cb_state *state = tt_remote_cb_receiver(cb);

	tt_remote_cb_acknowledge(state, tt_remote_cb_cost(state, cb, pages), tt_noc_use(noc));
	tt_remote_cb_advance(state, pages);
}

/**
 * update_remote_cb_config_in_l1() - Wait until this end's position is in L1
 * @cb: the remote buffer
 *
 * The position always lives there, so a kernel that leaves this out loses nothing.
 */
TT_INLINE void update_remote_cb_config_in_l1(u32 cb)
{
	tt_remote_cb(cb);
	tt_l1_settle();
}

#define remote_cb_push_back_and_write_pages(...) \
	TT_NOC_CALL(7, remote_cb_push_back_and_write_pages, __VA_ARGS__)
#define resize_remote_sender_cb_interface(...) \
	TT_NOC_CALL(3, resize_remote_sender_cb_interface, __VA_ARGS__)
#define resize_remote_receiver_cb_interface(...) \
	TT_NOC_CALL(3, resize_remote_receiver_cb_interface, __VA_ARGS__)
#define remote_cb_pop_front(...)	TT_NOC_CALL(3, remote_cb_pop_front, __VA_ARGS__)

#endif

#endif
