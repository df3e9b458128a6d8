/* SPDX-License-Identifier: MIT */
/* The one path by which a kernel's requests reach an NIU, and the counts that barriers wait on. */
#ifndef TT_NOC_REQUEST_H
#define TT_NOC_REQUEST_H

#include <tt/noc/address.h>

/* In the order of the command buffers in dedicated mode. */
enum tt_noc_use {
	TT_NOC_WRITES,
	TT_NOC_READS,
	TT_NOC_WORDS,		/* registers and semaphores */
	TT_NOC_ATOMICS,
};

/* The command buffer that this core uses, in this NoC mode. Nothing else decides that. */
TT_INLINE u32 tt_noc_buffer(u32 noc, enum tt_noc_use use)
{
	return NIU_BUFFER(noc, TT_DYNAMIC_NOC ? 2 * TT_CORE + use % 2 : use);
}

/* One packet. */
struct tt_noc_request {
	u32 noc;
	enum tt_noc_use use;
	u32 ctrl;
	struct tt_noc_place remote;
	u32 local;		/* address in this tile's L1 */
	u32 size;
	u32 receivers;		/* 1 unless it is a multicast */
	u32 value;		/* of an inline write or an atomic */
};

/* What a set_state call was given. */
struct tt_noc_saved {
	u16 ctrl;
	u16 bank;		/* 0 outside DRAM */
	u32 node;
	u32 addr_hi;
	u32 size;
};

/* One core's view of a NoC. Arrays of two are for TT_NOC_WRITES and TT_NOC_READS. */
struct tt_noc_state {
	u32 due[3];		/* dedicated mode: what each TT_NOC_DUE() counter will come to */
	u32 chain;		/* the rectangle of an open chain of linked multicasts, or 0 */
	u16 inline_limit;	/* the largest transfer that needs no care; 0 if all do */
	u16 other_ids;		/* mask of the transaction ids, but for 0, that writes have had */
	u8 id[2];		/* for the next transfers */
	bool loaded[2];		/* the command buffer still holds saved[] */
	bool wrote_data;	/* acknowledged writes, since the last barrier */
	bool wrote_words;	/* noc_inline_dw_write(), likewise */
	bool posted;		/* posted writes, ever */
	bool untagged;		/* writes that had to lose their id, since the last barrier */
	struct tt_noc_saved saved[2];
};

#define tt_noc_states		((struct tt_noc_state *)TT_PRIVATE_NOCS)
#define TT_NOC_DUE(counter)	(((counter) - NIU_ATOMIC_RESPONSES) / 4)

_Static_assert(NUM_NOCS * sizeof(struct tt_noc_state) <= TT_PRIVATE_END - TT_PRIVATE_NOCS,
	       "the NoCs overflow their share of private RAM");

/* The NoCs that this core may use. */
#define tt_for_each_noc(noc) \
	for (u32 noc = TT_DYNAMIC_NOC ? 0 : noc_index; noc <= (TT_DYNAMIC_NOC | noc_index); noc++)

/* The profiler and multicasts own the ids from here up, so a kernel's are sent as 0. */
#define TT_NOC_SHARED_IDS	NIU_ID_RECORDS
/* The count of an id's unanswered requests has 8 bits, and two cores may raise it at once. */
#define TT_NOC_MAX_TAGGED	128

static void tt_noc_teardown(void);

TT_OUTLINE void tt_noc_setup(void)
{
	tt_check_noc_setup();
	tt_for_each_noc(noc) {
		struct tt_noc_state *state = &tt_noc_states[noc];

		__builtin_memset(&state->chain, 0, offsetof(struct tt_noc_state, saved) -
				 offsetof(struct tt_noc_state, chain));
		state->inline_limit = NOC_MAX_PACKET;
		state->saved[TT_NOC_WRITES].ctrl = 0;
		state->saved[TT_NOC_READS].ctrl = 0;
		if (TT_DYNAMIC_NOC)
			continue;

		u32 atomics = niu_counter(noc, NIU_ATOMIC_RESPONSES);
		u32 writes = niu_counter(noc, NIU_WRITE_ACKS);
		u32 reads = niu_counter(noc, NIU_READ_RESPONSES);

		state->due[TT_NOC_DUE(NIU_ATOMIC_RESPONSES)] = atomics;
		state->due[TT_NOC_DUE(NIU_WRITE_ACKS)] = writes;
		state->due[TT_NOC_DUE(NIU_READ_RESPONSES)] = reads;
	}
}

/* Every call that a kernel makes passes its NoC through this first. */
TT_INLINE u32 tt_noc_use(u32 noc)
{
	TT_ADD_HOOK(tt_setup, tt_noc_setup);
	TT_ADD_HOOK(tt_teardown, tt_noc_teardown);
	tt_check_at(tt_here());
	if (TT_DYNAMIC_NOC) {
		ASSERT(noc < NUM_NOCS);
		return noc;
	}
	TT_REQUIRE(noc == noc_index, "noc == noc_index, in a kernel built without --dynamic-noc");
	return noc_index;
}

TT_INLINE volatile u32 *tt_noc_shared_count(u32 noc, u32 core, u32 counter)
{
	volatile struct tt_noc_counts *counts = &tt_env->noc_counts[noc][core];

	if (counter == NIU_READ_RESPONSES)
		return &counts->reads;
	return counter == NIU_WRITE_ACKS ? &counts->write_acks : &counts->atomics;
}

/* What @counter will read when all that has been issued is answered. */
TT_INLINE u32 tt_noc_due(u32 noc, u32 counter)
{
	if (!TT_DYNAMIC_NOC)
		return tt_noc_states[noc].due[TT_NOC_DUE(counter)];
	dcache_invalidate();
	return *tt_noc_shared_count(noc, TT_BRISC, counter) +
	       *tt_noc_shared_count(noc, TT_NCRISC, counter);
}

TT_INLINE void tt_noc_count(const struct tt_noc_request *req)
{
	u32 counter = req->ctrl & NIU_CTRL_WRITE ? NIU_WRITE_ACKS :
		      req->ctrl & NIU_CTRL_ATOMIC ? NIU_ATOMIC_RESPONSES : NIU_READ_RESPONSES;
	struct tt_noc_state *state = &tt_noc_states[req->noc];

	if (!(req->ctrl & NIU_CTRL_ACK)) {
		state->posted = true;
		return;
	}
	if (req->use == TT_NOC_WRITES)
		state->wrote_data = true;
	if (TT_DYNAMIC_NOC)
		*tt_noc_shared_count(req->noc, TT_CORE, counter) += req->receivers;
	else
		state->due[TT_NOC_DUE(counter)] += req->receivers;
}

/* Neither a payload nor a shared count may still be on its way to L1 when a request leaves. */
TT_INLINE bool tt_noc_follows_stores(const struct tt_noc_request *req)
{
	return TT_DYNAMIC_NOC || req->ctrl & NIU_CTRL_WRITE;
}

/*
 * Every request of a kernel passes here: it is counted, and its command buffer becomes free. Give
 * the result to tt_noc_fire().
 */
TT_INLINE u32 tt_noc_begin(const struct tt_noc_request *req)
{
	u32 settling = 0;

	tt_noc_count(req);
	if (tt_noc_follows_stores(req))
		settling = tt_l1_settle_begin();
	niu_wait(tt_noc_buffer(req->noc, req->use));
	return settling;
}

TT_INLINE void tt_noc_fire(const struct tt_noc_request *req, u32 settling)
{
	u32 buffer = tt_noc_buffer(req->noc, req->use);

	if (tt_noc_follows_stores(req))
		tt_l1_settle_end(settling);
	niu_fire(buffer);
	tt_profile_noc(buffer, req->remote.node);
}

/* Send @req, filling all of its command buffer. */
TT_INLINE void tt_noc_issue(const struct tt_noc_request *req, u32 id)
{
	u32 buffer = tt_noc_buffer(req->noc, req->use), own = tt_env->node;
	bool outward = (req->ctrl & (NIU_CTRL_WRITE | NIU_CTRL_INLINE)) == NIU_CTRL_WRITE;
	u32 settling = tt_noc_begin(req);

	if (TT_DYNAMIC_NOC || req->use <= TT_NOC_READS)
		tt_noc_states[req->noc].loaded[req->use % 2] = false;
	reg_write(buffer + NIU_CTRL, req->ctrl);
	reg_write(buffer + NIU_PACKET_TAG, NIU_TAG(id));
	if (outward) {
		niu_set_targ(buffer, own, req->local);
		niu_set_ret(buffer, req->remote.node, req->remote.addr);
	} else {
		niu_set_targ(buffer, req->remote.node, req->remote.addr);
		niu_set_ret(buffer, own, req->local);
	}
	reg_write(buffer + NIU_LENGTH,
		  req->ctrl & NIU_CTRL_ATOMIC ? NIU_ATOMIC_ADD((u32)req->remote.addr) : req->size);
	if (req->ctrl & (NIU_CTRL_ATOMIC | NIU_CTRL_INLINE))
		reg_write(buffer + NIU_DATA, req->value);
	tt_noc_fire(req, settling);
}

TT_INLINE void tt_noc_update_limit(struct tt_noc_state *state)
{
	bool careful = state->chain || state->id[TT_NOC_WRITES] || state->id[TT_NOC_READS];

	state->inline_limit = careful ? 0 : NOC_MAX_PACKET;
}

/* Keep the count of @id from overflowing. */
TT_INLINE void tt_noc_throttle(u32 noc, u32 id)
{
	while (id && niu_counter(noc, NIU_OUTSTANDING(id)) >= TT_NOC_MAX_TAGGED)
		;
}

/* Whether the answers to a transfer would be counted for id 0, whatever its own. */
TT_INLINE bool tt_noc_loses_id(u32 noc, enum tt_noc_use use, u32 node)
{
	return CHIP_PCIE_LOSES_IDS && use == TT_NOC_WRITES && node == CHIP_PCIE_NODE(noc);
}

static void tt_noc_close_chain(u32 noc);

/* Send one packet of any kind. */
TT_OUTLINE void tt_noc_send(const struct tt_noc_request *req)
{
	struct tt_noc_state *state = &tt_noc_states[req->noc];
	bool multicast = req->ctrl & NIU_CTRL_MULTICAST;
	u32 id = req->use <= TT_NOC_READS ? state->id[req->use] : 0;

	if (state->chain && !(multicast && req->remote.node == state->chain))
		tt_noc_close_chain(req->noc);
	if (id && tt_noc_loses_id(req->noc, req->use, req->remote.node)) {
		state->untagged = true;
		id = 0;
	}
	if (multicast)
		id = NIU_ID_MULTICAST;
	else
		tt_noc_throttle(req->noc, id);
	if (req->ctrl & NIU_CTRL_WRITE)
		state->other_ids |= 1 << id & ~1;

	if (req->ctrl & NIU_CTRL_LINKED) {
		tt_records_hold();
		state->chain = req->remote.node;
		/* With-state calls must come this way too, while the chain is open. */
		state->loaded[TT_NOC_READS] = false;
		state->loaded[TT_NOC_WRITES] = false;
		state->inline_limit = 0;
	}
	tt_noc_issue(req, id);
	if (state->chain && !(req->ctrl & NIU_CTRL_LINKED)) {
		state->chain = 0;
		tt_noc_update_limit(state);
		tt_records_release();
	}
}

/*
 * Write to the sink of @node, one tile or a rectangle. The write is as wide as a flit, so it
 * follows earlier ones on its virtual channel through all of the receiver's paths into L1.
 */
TT_INLINE void tt_noc_write_sink(u32 noc, u32 ctrl, u32 node, u32 receivers)
{
	tt_noc_send(&(struct tt_noc_request){
		.noc = noc, .use = TT_NOC_WORDS, .ctrl = ctrl, .remote = { node, tt_env->sink },
		.local = tt_env->sink, .size = TT_SINK_SIZE, .receivers = receivers,
	});
}

/* Any other request inside a chain, or a chain left open, would hang the NoC. */
TT_OUTLINE void tt_noc_close_chain(u32 noc)
{
	tt_noc_write_sink(noc, NIU_MULTICAST_POSTED, tt_noc_states[noc].chain, 0);
}

/* Send a read, write or multicast of any length. */
TT_OUTLINE void tt_noc_send_packets(u32 noc, u32 ctrl, u64 addr, u32 node, u32 local, u32 size,
				    u32 receivers)
{
	struct tt_noc_request req = {
		.noc = noc, .use = ctrl & NIU_CTRL_WRITE ? TT_NOC_WRITES : TT_NOC_READS,
		.remote = { node, addr }, .local = local, .receivers = receivers, .value = 0,
	};

	for (; size; size -= req.size, req.local += req.size, req.remote.addr += req.size) {
		req.size = size < NOC_MAX_PACKET ? size : NOC_MAX_PACKET;
		req.ctrl = ctrl;
		/* A chain reserves its path once, but the other core's requests would break it. */
		if (TT_DYNAMIC_NOC)
			req.ctrl &= ~NIU_CTRL_LINKED;
		else if (ctrl & NIU_CTRL_MULTICAST && size > req.size)
			req.ctrl |= NIU_CTRL_LINKED;
		tt_noc_send(&req);
	}
}

/* A read or a unicast write of any length. The usual case is inline. */
TT_INLINE void tt_noc_transfer(u32 noc, u32 ctrl, struct tt_noc_place remote, u32 local, u32 size)
{
	const struct tt_noc_request req = {
		.noc = noc, .use = ctrl & NIU_CTRL_WRITE ? TT_NOC_WRITES : TT_NOC_READS,
		.ctrl = ctrl, .remote = remote, .local = local, .size = size, .receivers = 1,
	};

	tt_check_transfer(noc, ctrl, remote.node, remote.addr, local, size,
			  tt_noc_states[noc].id[req.use]);
	if (tt_likely(size - 1 < tt_noc_states[noc].inline_limit))
		tt_noc_issue(&req, 0);
	else
		tt_noc_send_packets(noc, ctrl, remote.addr, remote.node, local, size, 1);
}

#endif
