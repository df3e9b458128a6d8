/* SPDX-License-Identifier: MIT */
/*
 * Semaphores, atomics and single words. On the NoC any of them can overtake the data that it
 * announces, even on one virtual channel. So each call that signals another tile first waits
 * until this core's earlier writes have landed: all acknowledged ones, and the posted ones that
 * went the same way as the signal.
 */
#ifndef TT_NOC_SEMAPHORE_H
#define TT_NOC_SEMAPHORE_H

#include <tt/noc/transfer.h>

/**
 * get_semaphore() - Find one of the program's semaphores
 * @id: its index
 *
 * Return: its address in L1, which is the same on every tile of the launch.
 */
TT_INLINE u32 get_semaphore(u32 id)
{
	if (id >= tt_env->num_semaphores)
		tt_fault(TT_CORE_FAULT_SEMAPHORE_INDEX, tt_here(), id, tt_env->num_semaphores, 0);
	return tt_env->semaphores + id * TT_SEMAPHORE_STRIDE;
}

TT_INLINE bool tt_semaphore_passes(u32 addr, u32 value, enum tt_wait_kind kind)
{
	u32 now = tt_l1_poll(addr);

	return kind == TT_WAIT_SEMAPHORE ? now == value : now >= value;
}

TT_INLINE void tt_semaphore_wait(u32 addr, u32 value, enum tt_wait_kind kind)
{
	TT_WAIT_UNTIL(tt_semaphore_passes(addr, value, kind), kind, addr, value);
	__asm__ volatile("" : : : "memory");
}

/**
 * noc_semaphore_wait() - Wait until a semaphore of this tile equals a value
 * @sem: its address, or a pointer to it
 * @value: the value
 */
#define noc_semaphore_wait(sem, value)	tt_semaphore_wait((u32)(sem), value, TT_WAIT_SEMAPHORE)

/**
 * noc_semaphore_wait_min() - Wait until a semaphore of this tile is at least a value
 * @sem: its address, or a pointer to it
 * @value: the value
 */
#define noc_semaphore_wait_min(sem, value) \
	tt_semaphore_wait((u32)(sem), value, TT_WAIT_SEMAPHORE_MIN)

TT_INLINE void tt_semaphore_set(u32 addr, u32 value)
{
	__asm__ volatile("" : : : "memory");
	*(volatile u32 *)addr = value;
	/* A later request may invite another tile to change it. */
	tt_l1_settle();
}

/**
 * noc_semaphore_set() - Set a semaphore of this tile
 * @sem: its address, or a pointer to it
 * @value: the value
 */
#define noc_semaphore_set(sem, value)	tt_semaphore_set((u32)(sem), value)

#if TT_IS_DATA_MOVEMENT

/* Put an acknowledged write behind the posted ones to @node, so that a barrier covers them. */
TT_INLINE void tt_noc_chase_posted(u32 noc, u32 ctrl, u32 node, u32 receivers)
{
	tt_noc_write_sink(noc, ctrl, node, receivers);
	tt_noc_states[noc].wrote_data = true;
	tt_check_waited(noc, TT_NOC_OP_POSTED_WRITE, ~0U);
}

/* With @words false, earlier single words may still be on their way. */
TT_INLINE void tt_noc_await_writes(bool words, u32 pc)
{
	tt_for_each_noc(noc) {
		const struct tt_noc_state *state = &tt_noc_states[noc];

		if (state->wrote_data || (words && state->wrote_words))
			tt_noc_barrier(noc, NIU_WRITE_ACKS, pc);
	}
}

/* Add to the word at @addr, with no regard for earlier writes. */
TT_INLINE void tt_noc_atomic_add(u32 noc, u32 node, u32 addr, u32 addend, u32 old)
{
	const struct tt_noc_request req = {
		.noc = noc, .use = TT_NOC_ATOMICS, .ctrl = NIU_ATOMIC, .remote = { node, addr },
		.local = old, .size = sizeof(u32), .receivers = 1, .value = addend,
	};

	if (tt_unlikely(tt_noc_states[noc].chain))
		tt_noc_close_chain(noc);
	tt_noc_issue(&req, 0);
}

TT_OUTLINE void tt_noc_signal_add(u64 dst, u32 addend, u32 old, u32 noc, u32 pc)
{
	u32 node = dst >> (32 + TT_ADDR_NODE_SHIFT);

	tt_check_word(noc, NIU_ATOMIC, tt_noc_place(noc, dst).node, tt_noc_place(noc, dst).addr, 1);
	TT_REQUIRE(dst >> 32 < TT_ADDR_DRAM && (u32)dst < L1_SIZE, "an atomic is aimed at L1");
	if (tt_noc_states[noc].posted)
		tt_noc_chase_posted(noc, NIU_WRITE, node, 1);
	tt_noc_await_writes(true, pc);
	tt_noc_atomic_add(noc, node, dst, addend, old);
}

/*
 * Send a word. An inline write to L1 can hang the NoC, so there the word is sent from a copy.
 * That also leaves the caller free to change its own at once.
 */
TT_OUTLINE void tt_noc_signal_word(u64 dst, u32 value, u32 ctrl, u32 receivers, bool semaphore,
				   u32 noc, u32 pc)
{
	static volatile u32 copies[NUM_NOCS][NOC_WRITE_ALIGN / 4] __attribute__((aligned(16)));
	volatile u32 *copy = &copies[noc][(u32)dst / 4 % (NOC_WRITE_ALIGN / 4)];
	struct tt_noc_request req = {
		.noc = noc, .use = TT_NOC_WORDS, .ctrl = ctrl, .remote = tt_noc_place(noc, dst),
		.local = (u32)copy, .size = sizeof(u32), .receivers = receivers, .value = value,
	};
	bool to_tile = dst >> 32 < TT_ADDR_DRAM;

	tt_check_word(noc, ctrl, req.remote.node, req.remote.addr, receivers);
	if (!receivers)
		return;
	if (to_tile && tt_noc_states[noc].posted)
		tt_noc_chase_posted(noc, ctrl, req.remote.node, receivers);
	tt_noc_await_writes(semaphore, pc);
	if (to_tile && (u32)dst >= L1_SIZE && ctrl == NIU_WRITE) {
		req.ctrl = NIU_INLINE;
	} else {
		tt_noc_flush(noc, pc);
		*copy = value;
	}
	tt_noc_send(&req);
	tt_noc_states[noc].wrote_words |= !semaphore;
}

/**
 * noc_semaphore_inc() - Add to a semaphore of any tile, atomically
 * @dst: its NoC address, a multiple of 16
 * @addend: what to add
 * @noc: optional
 */
TT_INLINE void noc_semaphore_inc(u64 dst, u32 addend, u32 noc)
{
	tt_noc_signal_add(dst, addend, tt_env->sink, tt_noc_use(noc), tt_here());
}

/**
 * noc_atomic_fetch_add() - Add to a word in any tile's L1, and wait for what it held
 * @dst: its NoC address, a multiple of 16
 * @addend: what to add
 * @noc: optional
 *
 * Return: the old value.
 */
TT_INLINE u32 noc_atomic_fetch_add(u64 dst, u32 addend, u32 noc)
{
	static volatile u32 old __attribute__((aligned(16)));

	tt_noc_signal_add(dst, addend, (u32)&old, tt_noc_use(noc), tt_here());
	noc_async_atomic_barrier(noc);
	return old;
}

/**
 * noc_semaphore_set_remote() - Copy a semaphore's present value to another tile
 * @src: its address here
 * @dst: a NoC address
 * @noc: optional
 */
TT_INLINE void noc_semaphore_set_remote(u32 src, u64 dst, u32 noc)
{
	tt_noc_signal_word(dst, tt_l1_poll(src), NIU_WRITE, 1, true, tt_noc_use(noc), tt_here());
}

/**
 * noc_inline_dw_write() - Start a write of one word, to memory or to a register
 * @dst: a NoC address, a multiple of 4
 * @value: the word
 * @noc: optional
 */
TT_INLINE void noc_inline_dw_write(u64 dst, u32 value, u32 noc)
{
	tt_noc_signal_word(dst, value, NIU_WRITE, 1, false, tt_noc_use(noc), tt_here());
}

#define noc_semaphore_inc(...)		TT_NOC_CALL(3, noc_semaphore_inc, __VA_ARGS__)
#define noc_atomic_fetch_add(...)	TT_NOC_CALL(3, noc_atomic_fetch_add, __VA_ARGS__)
#define noc_semaphore_set_remote(...)	TT_NOC_CALL(3, noc_semaphore_set_remote, __VA_ARGS__)
#define noc_inline_dw_write(...)	TT_NOC_CALL(3, noc_inline_dw_write, __VA_ARGS__)

/* A semaphore always ends a chain, so it has no use for @linked. */
TT_INLINE void tt_semaphore_multicast(u32 ctrl, u32 src, u64 dst, u32 receivers,
				      bool linked __attribute__((unused)), u32 noc)
{
	tt_noc_signal_word(dst, tt_l1_poll(src), ctrl, receivers, true, tt_noc_use(noc), tt_here());
}

#define TT_SEMAPHORE_MULTICAST(ctrl, src, dst, ...) \
	tt_semaphore_multicast(ctrl, (u32)(src), dst, TT_MULTICAST_ARGS(__VA_ARGS__))

/**
 * noc_semaphore_set_multicast() - Copy a semaphore's present value to a rectangle of other tiles
 * @src: its address here
 * @dst: a multicast address
 * @receivers: how many tiles, without this one
 * @...: optional: linked; noc
 */
#define noc_semaphore_set_multicast(src, dst, receivers, ...) \
	TT_SEMAPHORE_MULTICAST(NIU_MULTICAST, src, dst, receivers, ##__VA_ARGS__)

/**
 * noc_semaphore_set_multicast_loopback_src() - The same, to this tile too
 * @src: its address here
 * @dst: a multicast address
 * @receivers: how many tiles
 * @...: optional: linked; noc
 */
#define noc_semaphore_set_multicast_loopback_src(src, dst, receivers, ...) \
	TT_SEMAPHORE_MULTICAST(NIU_MULTICAST | NIU_CTRL_LOOPBACK, src, dst, receivers, \
			       ##__VA_ARGS__)

#endif

#endif
