/* SPDX-License-Identifier: MIT */
/* Waiting for transfers. In dynamic NoC mode a wait covers the other core's as well. */
#ifndef TT_NOC_BARRIER_H
#define TT_NOC_BARRIER_H

#include <tt/noc/request.h>

TT_INLINE bool tt_noc_answered(u32 noc, u32 counter)
{
	u32 answers = niu_counter(noc, counter);

	/* The other core may issue more, so the counter must not be the newer of the two. */
	if (TT_DYNAMIC_NOC)
		load_complete(answers);
	return answers == tt_noc_due(noc, counter);
}

TT_OUTLINE void tt_noc_wait_for_answers(u32 noc, u32 counter, u32 pc)
{
	TT_SPIN_UNTIL(tt_noc_answered(noc, counter), pc, TT_WAIT_NOC, NIU_BASE(noc) + counter,
		      tt_noc_due(noc, counter));
}

TT_OUTLINE void tt_noc_wait_for_zero(u32 counter_addr, u32 pc)
{
	TT_SPIN_UNTIL(!reg_read(counter_addr), pc, TT_WAIT_NOC, counter_addr, 0);
}

TT_INLINE void tt_noc_await_answers(u32 noc, u32 counter, u32 pc)
{
	if (!tt_noc_answered(noc, counter))
		tt_noc_wait_for_answers(noc, counter, pc);
}

/* Every barrier ends up here or in tt_noc_drain(). */
TT_INLINE void tt_noc_barrier(u32 noc, u32 counter, u32 pc)
{
	tt_noc_await_answers(noc, counter, pc);
	tt_check_barrier(noc, counter, ~0U);
	if (counter == NIU_WRITE_ACKS) {
		tt_noc_states[noc].wrote_data = false;
		tt_noc_states[noc].wrote_words = false;
		if (CHIP_PCIE_LOSES_IDS)
			tt_noc_states[noc].untagged = false;
	}
	/* Reads have changed L1, and so may writes and atomics that were aimed at this tile. */
	dcache_invalidate();
}

/* Wait for a transaction id's counter to fall to zero. */
TT_INLINE void tt_noc_drain(u32 noc, enum tt_noc_use use, u32 counter, u32 pc)
{
	/* Otherwise the load could overtake the store that raises the counter. */
	niu_wait(tt_noc_buffer(noc, use));
	if (niu_counter(noc, counter))
		tt_noc_wait_for_zero(NIU_BASE(noc) + counter, pc);
	__asm__ volatile("" : : : "memory");
}

TT_OUTLINE void tt_noc_flush_other_ids(u32 noc, u32 pc)
{
	u32 ids = tt_noc_states[noc].other_ids;

	tt_noc_states[noc].other_ids = 0;
	for (u32 id = 0; ids; ids >>= 1, id++)
		if (ids & 1)
			tt_noc_drain(noc, TT_NOC_WRITES, NIU_OUTGOING(id), pc);
}

/* The counters of writes sent rise before the source has been read, so they will not do. */
TT_INLINE void tt_noc_flush(u32 noc, u32 pc)
{
	if (!TT_DYNAMIC_NOC)
		niu_wait(tt_noc_buffer(noc, TT_NOC_WORDS));
	tt_noc_drain(noc, TT_NOC_WRITES, NIU_OUTGOING(0), pc);
	if (tt_unlikely(tt_noc_states[noc].other_ids))
		tt_noc_flush_other_ids(noc, pc);
	tt_check_waited(noc, TT_NOC_OP_POSTED_WRITE, ~0U);
}

TT_OUTLINE void tt_noc_full_barrier(u32 noc, u32 pc)
{
	tt_noc_barrier(noc, NIU_READ_RESPONSES, pc);
	tt_noc_barrier(noc, NIU_WRITE_ACKS, pc);
	tt_noc_barrier(noc, NIU_ATOMIC_RESPONSES, pc);
	if (tt_noc_states[noc].posted)
		tt_noc_flush(noc, pc);
}

/* A kernel leaves nothing in flight, or the next would start from wrong counts. */
TT_OUTLINE void tt_noc_teardown(void)
{
	tt_for_each_noc(noc) {
		if (tt_noc_states[noc].chain)
			tt_noc_close_chain(noc);
		tt_check_nothing_owed(noc);
		tt_noc_full_barrier(noc, tt_here());
	}
}

/**
 * noc_async_read_barrier() - Wait until all reads have arrived in L1
 * @noc: optional
 */
TT_INLINE void noc_async_read_barrier(u32 noc)
{
	tt_noc_barrier(tt_noc_use(noc), NIU_READ_RESPONSES, tt_here());
}

/**
 * noc_async_write_barrier() - Wait until all writes, but for posted ones, have landed
 * @noc: optional
 */
TT_INLINE void noc_async_write_barrier(u32 noc)
{
	tt_noc_barrier(tt_noc_use(noc), NIU_WRITE_ACKS, tt_here());
}

/**
 * noc_async_atomic_barrier() - Wait until all atomics have been done
 * @noc: optional
 */
TT_INLINE void noc_async_atomic_barrier(u32 noc)
{
	tt_noc_barrier(tt_noc_use(noc), NIU_ATOMIC_RESPONSES, tt_here());
}

/**
 * noc_async_full_barrier() - Pass all three barriers, and flush posted writes
 * @noc: optional
 */
TT_INLINE void noc_async_full_barrier(u32 noc)
{
	tt_noc_full_barrier(tt_noc_use(noc), tt_here());
}

/**
 * noc_async_writes_flushed() - Wait until the source of every write may be reused
 * @noc: optional
 *
 * It covers posted writes too, so noc_async_posted_writes_flushed() is the same call.
 */
TT_INLINE void noc_async_writes_flushed(u32 noc)
{
	tt_noc_flush(tt_noc_use(noc), tt_here());
}

/* The id that the NIU is given for a kernel's @trid. */
TT_INLINE u32 tt_noc_id(u32 trid)
{
	ASSERT(trid < NIU_NUM_IDS);
	return trid < TT_NOC_SHARED_IDS ? trid : 0;
}

TT_INLINE void tt_noc_set_id(u32 noc, enum tt_noc_use use, u32 trid)
{
	tt_noc_states[noc].id[use] = tt_noc_id(trid);
	tt_noc_update_limit(&tt_noc_states[noc]);
}

TT_INLINE void tt_noc_id_barrier(u32 noc, enum tt_noc_use use, u32 counter, u32 trid)
{
	u32 id = tt_noc_id(trid);

	/* Nothing keeps the count of id 0 within its 8 bits. */
	if (!id) {
		tt_noc_barrier(noc, counter, tt_here());
		return;
	}
	if (CHIP_PCIE_LOSES_IDS && use == TT_NOC_WRITES && tt_noc_states[noc].untagged) {
		tt_noc_await_answers(noc, counter, tt_here());
		tt_noc_states[noc].untagged = false;
	}
	tt_noc_drain(noc, use, NIU_OUTSTANDING(id), tt_here());
	tt_check_barrier(noc, counter, 1 << id);
	dcache_invalidate();
}

/**
 * noc_async_read_set_trid() - Tag all later reads
 * @trid: a transaction id, below 16; a kernel starts with 0
 * @noc: optional
 */
TT_INLINE void noc_async_read_set_trid(u32 trid, u32 noc)
{
	tt_noc_set_id(tt_noc_use(noc), TT_NOC_READS, trid);
}

/**
 * noc_async_write_set_trid() - Tag all later writes, but for multicasts
 * @trid: a transaction id, below 16; a kernel starts with 0
 * @noc: optional
 */
TT_INLINE void noc_async_write_set_trid(u32 trid, u32 noc)
{
	tt_noc_set_id(tt_noc_use(noc), TT_NOC_WRITES, trid);
}

/**
 * noc_async_read_barrier_with_trid() - Wait for the reads with one tag
 * @trid: their transaction id; 0, 14 and 15 wait for all reads
 * @noc: optional
 */
TT_INLINE void noc_async_read_barrier_with_trid(u32 trid, u32 noc)
{
	tt_noc_id_barrier(tt_noc_use(noc), TT_NOC_READS, NIU_READ_RESPONSES, trid);
}

/**
 * noc_async_write_barrier_with_trid() - Wait for the writes with one tag
 * @trid: their transaction id; 0, 14 and 15 wait for all writes
 * @noc: optional
 */
TT_INLINE void noc_async_write_barrier_with_trid(u32 trid, u32 noc)
{
	tt_noc_id_barrier(tt_noc_use(noc), TT_NOC_WRITES, NIU_WRITE_ACKS, trid);
}

#define noc_async_read_barrier(...)	TT_NOC_ONLY(noc_async_read_barrier, __VA_ARGS__)
#define noc_async_write_barrier(...)	TT_NOC_ONLY(noc_async_write_barrier, __VA_ARGS__)
#define noc_async_atomic_barrier(...)	TT_NOC_ONLY(noc_async_atomic_barrier, __VA_ARGS__)
#define noc_async_full_barrier(...)	TT_NOC_ONLY(noc_async_full_barrier, __VA_ARGS__)
#define noc_async_writes_flushed(...)	TT_NOC_ONLY(noc_async_writes_flushed, __VA_ARGS__)
#define noc_async_posted_writes_flushed	noc_async_writes_flushed
#define noc_async_read_set_trid(...)	TT_NOC_CALL(2, noc_async_read_set_trid, __VA_ARGS__)
#define noc_async_write_set_trid(...)	TT_NOC_CALL(2, noc_async_write_set_trid, __VA_ARGS__)
#define noc_async_read_barrier_with_trid(...) \
	TT_NOC_CALL(2, noc_async_read_barrier_with_trid, __VA_ARGS__)
#define noc_async_write_barrier_with_trid(...) \
	TT_NOC_CALL(2, noc_async_write_barrier_with_trid, __VA_ARGS__)

#endif
