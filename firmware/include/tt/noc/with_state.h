/* SPDX-License-Identifier: MIT */
/*
 * Many transfers with one tile or bank. The state is also kept in software, and is loaded again
 * if another call has used its command buffer meanwhile.
 */
#ifndef TT_NOC_WITH_STATE_H
#define TT_NOC_WITH_STATE_H

#include <tt/noc/barrier.h>

TT_INLINE struct tt_noc_request tt_noc_saved_request(u32 noc, enum tt_noc_use use, u32 remote,
						     u32 local, u32 size)
{
	const struct tt_noc_saved *saved = &tt_noc_states[noc].saved[use];

	return (struct tt_noc_request){
		.noc = noc, .use = use,
		.ctrl = use == TT_NOC_READS ? NIU_READ :
					      NIU_WRITE_POSTED | (saved->ctrl & NIU_CTRL_ACK),
		.remote = { saved->node, (u64)saved->addr_hi << 32 | remote },
		.local = local, .size = size, .receivers = 1,
	};
}

TT_INLINE void tt_noc_set_state(u32 noc, enum tt_noc_use use, u32 ctrl, u64 addr, u32 size)
{
	struct tt_noc_state *state = &tt_noc_states[noc];
	struct tt_noc_place place = tt_noc_place(noc, addr);

	state->saved[use] = (struct tt_noc_saved){
		ctrl, tt_noc_bank(addr), place.node, place.addr >> 32, size
	};
	state->loaded[use] = false;
}

TT_OUTLINE void tt_noc_with_lost_state(u32 noc, enum tt_noc_use use, u32 remote, u32 local,
				       u32 size)
{
	struct tt_noc_state *state = &tt_noc_states[noc];
	const struct tt_noc_saved *saved = &state->saved[use];

	TT_REQUIRE(saved->ctrl, "a set_state call comes before a with_state call");
	tt_noc_send_packets(noc, saved->ctrl, (u64)saved->addr_hi << 32 | remote, saved->node,
			    local, size, 1);
	state->loaded[use] = size && size <= NOC_MAX_PACKET &&
			     !tt_noc_loses_id(noc, use, saved->node);
}

TT_INLINE void tt_noc_with_state(u32 noc, enum tt_noc_use use, u32 remote, u32 local, u32 size)
{
	struct tt_noc_state *state = &tt_noc_states[noc];
	u32 buffer = tt_noc_buffer(noc, use), id = state->id[use];

	remote = noc_dram_addr(state->saved[use].bank, remote);
	if (TT_CHECK && state->saved[use].ctrl) {
		struct tt_noc_request whole = tt_noc_saved_request(noc, use, remote, local, size);

		tt_check_transfer(noc, whole.ctrl, whole.remote.node, whole.remote.addr, local,
				  size, id);
	}
	if (tt_unlikely(!state->loaded[use] || size - 1 >= NOC_MAX_PACKET)) {
		tt_noc_with_lost_state(noc, use, remote, local, size);
		return;
	}

	const struct tt_noc_request req = tt_noc_saved_request(noc, use, remote, local, size);
	u32 settling = tt_noc_begin(&req);

	tt_noc_throttle(noc, id);
	if (use == TT_NOC_WRITES && id)
		state->other_ids |= 1 << id;
	reg_write(buffer + NIU_PACKET_TAG, NIU_TAG(id));
	reg_write(buffer + NIU_TARG_LO, use == TT_NOC_READS ? remote : local);
	reg_write(buffer + NIU_RET_LO, use == TT_NOC_READS ? local : remote);
	reg_write(buffer + NIU_LENGTH, size);
	tt_noc_fire(&req, settling);
}

/**
 * noc_async_read_one_packet_set_state() - Choose the source and size of with-state reads
 * @src: a NoC address, of which the upper half is kept
 * @size: bytes
 * @noc: optional
 *
 * noc_async_read_set_state() is the same without @size.
 */
TT_INLINE void noc_async_read_one_packet_set_state(u64 src, u32 size, u32 noc)
{
	tt_noc_set_state(tt_noc_use(noc), TT_NOC_READS, NIU_READ, src, size);
}

/**
 * noc_async_read_with_state() - Start a read of any length from the chosen source
 * @src: the lower half of its NoC address
 * @dst: in L1
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_read_with_state(u32 src, u32 dst, u32 size, u32 noc)
{
	tt_noc_with_state(tt_noc_use(noc), TT_NOC_READS, src, dst, size);
}

/**
 * noc_async_read_one_packet_with_state() - Start a read of the chosen source and size
 * @src: the lower half of its NoC address
 * @dst: in L1
 * @noc: optional
 */
TT_INLINE void noc_async_read_one_packet_with_state(u32 src, u32 dst, u32 noc)
{
	noc = tt_noc_use(noc);
	tt_noc_with_state(noc, TT_NOC_READS, src, dst, tt_noc_states[noc].saved[TT_NOC_READS].size);
}

/**
 * noc_async_read_one_packet_with_state_with_trid() - The same, with a tag that then stays
 * @src_base: the lower half of a NoC address
 * @src_offset: added to it
 * @dst: in L1
 * @trid: a transaction id, below 16
 * @noc: optional
 */
TT_INLINE void noc_async_read_one_packet_with_state_with_trid(u32 src_base, u32 src_offset,
							      u32 dst, u32 trid, u32 noc)
{
	noc_async_read_set_trid(trid, noc);
	noc_async_read_one_packet_with_state(src_base + src_offset, dst, noc);
}

/**
 * noc_async_write_one_packet_set_state() - Choose the destination and size of with-state writes
 * @dst: a NoC address, of which the upper half is kept
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_write_one_packet_set_state(u64 dst, u32 size, u32 noc)
{
	tt_noc_set_state(tt_noc_use(noc), TT_NOC_WRITES, NIU_WRITE, dst, size);
}

/**
 * noc_async_write_one_packet_set_state_posted() - The same, for posted writes
 * @dst: a NoC address, of which the upper half is kept
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_write_one_packet_set_state_posted(u64 dst, u32 size, u32 noc)
{
	tt_noc_set_state(tt_noc_use(noc), TT_NOC_WRITES, NIU_WRITE_POSTED, dst, size);
}

/**
 * noc_async_write_one_packet_with_state() - Start a write of the chosen destination and size
 * @src: in L1
 * @dst: the lower half of its NoC address
 * @noc: optional
 */
TT_INLINE void noc_async_write_one_packet_with_state(u32 src, u32 dst, u32 noc)
{
	noc = tt_noc_use(noc);
	tt_noc_with_state(noc, TT_NOC_WRITES, dst, src,
			  tt_noc_states[noc].saved[TT_NOC_WRITES].size);
}

#define noc_async_read_one_packet_set_state(...) \
	TT_NOC_CALL(3, noc_async_read_one_packet_set_state, __VA_ARGS__)
#define noc_async_read_set_state(src, ...) \
	noc_async_read_one_packet_set_state(src, 0, ##__VA_ARGS__)
#define noc_async_read_with_state(...) \
	TT_NOC_CALL(4, noc_async_read_with_state, __VA_ARGS__)
#define noc_async_read_one_packet_with_state(...) \
	TT_NOC_CALL(3, noc_async_read_one_packet_with_state, __VA_ARGS__)
#define noc_async_read_one_packet_with_state_with_trid(...) \
	TT_NOC_CALL(5, noc_async_read_one_packet_with_state_with_trid, __VA_ARGS__)
#define noc_async_write_one_packet_set_state(...) \
	TT_NOC_CALL(3, noc_async_write_one_packet_set_state, __VA_ARGS__)
#define noc_async_write_one_packet_set_state_posted(...) \
	TT_NOC_CALL(3, noc_async_write_one_packet_set_state_posted, __VA_ARGS__)
#define noc_async_write_one_packet_with_state(...) \
	TT_NOC_CALL(3, noc_async_write_one_packet_with_state, __VA_ARGS__)

#endif
