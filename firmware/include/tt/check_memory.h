/* SPDX-License-Identifier: MIT */
/* Which memory a checked kernel may write: its launch's own, and its device's buffers. */
#ifndef TT_CHECK_MEMORY_H
#define TT_CHECK_MEMORY_H

#include <abi/mailbox.h>
#include <hw/niu.h>
#include <tt/check.h>

#if TT_CHECK && TT_IS_DATA_MOVEMENT
/* In assembly, so that the compiler assumes nothing of the bytes and no launch clears them. */
__asm__(".pushsection " TT_CHECK_SECTION ", \"a\"\n"
	".balign 64\n"
	"tt_check_config: .zero 64\n"
	"tt_check_chunk: .zero 256\n"
	".popsection");
#endif

extern const struct tt_check_config tt_check_config;
/* The piece of the list of buffers that was fetched last. */
extern struct tt_check_chunk tt_check_chunk;

_Static_assert(sizeof(tt_check_config) <= 64 && sizeof(tt_check_chunk) == 256, "");

#define tt_noc_checker		(&tt_checker->noc)
#define TT_CHECK_DETAIL(name)	(tt_noc_checker->transfer[TT_NOC_DETAIL_##name])

static void tt_noc_send_packets(u32 noc, u32 ctrl, u64 addr, u32 node, u32 local, u32 size,
				u32 receivers);
static void tt_noc_wait_for_answers(u32 noc, u32 counter, u32 pc);

/* End the job, since the transfer that is being checked breaks @rule, or it with _WHAT_LOCAL. */
TT_OUTLINE __attribute__((noreturn, cold)) void tt_check_refuse(u32 rule, u32 figure)
{
	u32 noc = TT_NOC_WHAT_NOC(TT_CHECK_DETAIL(WHAT)), node = TT_CHECK_DETAIL(NODE);

	if (figure > TT_NOC_MAX_FIGURE)
		figure = TT_NOC_MAX_FIGURE;
	TT_CHECK_DETAIL(WHAT) |= TT_NOC_WHAT(rule, 0, 0, figure);
	if (node == CHIP_PCIE_NODE(noc)) {
		TT_CHECK_DETAIL(NODE) = TT_NODE_HOST;
		TT_CHECK_DETAIL(ADDR_HI) -= noc_host_addr(0) >> 32;
	}
	for (u32 bank = 0; bank < tt_env->num_dram_banks; bank++)
		if (node == tt_env->dram_node[noc][bank])
			TT_CHECK_DETAIL(NODE) = TT_NODE_BANK | bank;
	if (TT_CHECK_DETAIL(NODE) >> 16 == TT_NODE_BANK >> 16)
		TT_CHECK_DETAIL(ADDR) -= noc_dram_addr(TT_CHECK_DETAIL(NODE), 0);
	tt_env->fault(TT_CORE_FAULT_NOC, tt_noc_checker->pc, tt_noc_checker->transfer);
}

TT_INLINE bool tt_check_holds(u32 start, u32 length, u32 addr, u32 size)
{
	return tt_likely(addr - start < length) && tt_likely(size - 1 < length - (addr - start));
}

TT_INLINE bool tt_check_in_range(const struct tt_check_range *range, u32 where, u32 addr, u32 size)
{
	return tt_check_holds(range->addr, range->size, addr, size) &&
	       tt_likely(!(where & ~range->where));
}

TT_INLINE void tt_check_expect(const struct tt_check_range *range, u32 side)
{
	if (side) {
		tt_noc_checker->local = range->addr;
		tt_noc_checker->local_size = range->size;
	} else {
		tt_noc_checker->remote = *range;
	}
}

/* A search for the buffer that holds a transfer. */
struct tt_check_search {
	u64 addr;
	u32 size;
	u32 memory;
	u32 where;
	u32 side;		/* 0, or TT_NOC_WHAT_LOCAL */
	bool writes;
	u32 rule;		/* to give if there is none */
	u32 figure;
};

/* Whether it is the one of @size bytes at @addr, in the banks or tiles @where. */
TT_OUTLINE bool tt_check_try(struct tt_check_search *search, u64 addr, u64 size, u32 where)
{
	u64 offset = search->addr - addr;

	if (offset >= size || search->where & ~where)
		return false;
	if (search->size > size - offset) {
		search->rule = TT_NOC_RULE_OVERRUN;
		search->figure = search->size - (size - offset);
		return false;
	}
	if (search->memory <= TT_LAYOUT_L1) {
		struct tt_check_range range = { addr, size, where };

		tt_noc_checker->ranges[tt_noc_checker->victim++ % TT_CHECK_RANGES] = range;
		tt_check_expect(&range, search->side);
	}
	return true;
}

TT_INLINE u32 tt_check_launch_tiles(void)
{
	struct tt_rect tiles = tt_env->tiles;

	return TT_CHECK_TILES(tiles.x, tiles.y, tiles.width, tiles.height);
}

TT_INLINE bool tt_check_try_program(struct tt_check_search *search)
{
	const struct tt_cb_config *cbs = tt_env->program->cbs;
	u32 tiles = tt_check_launch_tiles(), addr = search->addr;

	if (addr < tt_env->heap_base)
		return tt_check_try(search, tt_env->semaphores,
				    tt_env->num_semaphores * TT_SEMAPHORE_STRIDE, tiles) ||
		       tt_check_try(search, (u32)tt_data, tt_bss_end - tt_data, tiles) ||
		       tt_check_try(search, tt_env->sink, TT_SINK_SIZE, ~0U);

	for (u32 mask = tt_env->program->cb_mask; mask; mask >>= 1, cbs++) {
		if (!(mask & 1))
			continue;

		/* The padding after a small one belongs to nothing else. */
		u32 size = (cbs->page_size * cbs->num_pages + NOC_WRITE_ALIGN - 1) &
			   -NOC_WRITE_ALIGN;

		if (addr - cbs->addr < size && tt_check_try(search, cbs->addr, size, tiles))
			return true;
	}
	return false;
}

TT_INLINE bool tt_check_try_chunk(struct tt_check_search *search)
{
	for (u32 i = 0; i < TT_CHECK_CHUNK_BUFFERS; i++) {
		const struct tt_check_buffer *buffer = &tt_check_chunk.buffers[i];
		u32 memory = buffer->memory, flags = buffer->flags;
		u64 addr = buffer->addr;

		if (!(flags & TT_CHECK_LIVE))
			continue;
		/* Only the driver knows where the pages of a scattered buffer are. */
		if (memory == TT_LAYOUT_HOST_TABLE && search->memory == TT_LAYOUT_HOST)
			return true;
		if (memory != search->memory)
			continue;
		if (memory == TT_LAYOUT_HOST)
			addr = noc_host_addr((u64)buffer->where << 32 | addr);
		else if ((u32)search->addr - buffer->addr >= buffer->size)
			continue;
		if (!tt_check_try(search, addr, (u64)buffer->size_hi << 32 | buffer->size,
				  buffer->where))
			continue;
		if (!search->writes || !(flags & TT_CHECK_READ_ONLY))
			return true;
		search->rule = TT_NOC_RULE_READ_ONLY;
	}
	return false;
}

TT_OUTLINE void tt_check_fetch(u64 chunk)
{
	tt_noc_send_packets(TT_NOC_INDEX, NIU_READ, noc_host_addr(chunk),
			    CHIP_PCIE_NODE(TT_NOC_INDEX), (u32)&tt_check_chunk,
			    sizeof(tt_check_chunk), 1);
	tt_noc_checker->fetch = TT_CHECK_FETCHING;
}

/* A kernel that can write asks for the list as it starts, and has it by the time that it does. */
TT_OUTLINE void tt_check_prefetch(void)
{
	if (tt_check_config.buffers)
		tt_check_fetch(tt_check_config.buffers);
}

TT_OUTLINE bool tt_check_try_fetched(struct tt_check_search *search)
{
	if (tt_noc_checker->fetch == TT_CHECK_FETCHING) {
		tt_noc_wait_for_answers(TT_NOC_INDEX, NIU_READ_RESPONSES, tt_noc_checker->pc);
		dcache_invalidate();
		tt_noc_checker->fetch = TT_CHECK_FETCHED;
	}
	return tt_noc_checker->fetch && tt_check_try_chunk(search);
}

/* The list may have grown since its last chunk was fetched, so a miss begins at the root. */
TT_INLINE bool tt_check_try_buffers(struct tt_check_search *search)
{
	u64 node = tt_check_config.buffers;

	if (tt_check_try_fetched(search))
		return true;
	for (u32 key = search->addr; node; key <<= TT_CHECK_DIGIT_BITS) {
		u64 child = 0;

		for (u64 chunk = node; chunk; chunk = tt_check_chunk.next) {
			tt_check_fetch(chunk);
			if (tt_check_try_fetched(search))
				return true;
			child |= tt_check_chunk.children[TT_CHECK_DIGIT(key)];
		}
		node = child;
	}
	return false;
}

/* The rule that a write to @addr in L1 breaks, if it is in no buffer. */
TT_INLINE u32 tt_check_l1_rule(u32 addr)
{
	if (addr - (u32)(tt_env->watch - TT_CORE) < sizeof(struct tt_mailbox))
		return TT_NOC_RULE_MAILBOX;
	return addr < tt_env->heap_base ? TT_NOC_RULE_FIRMWARE : TT_NOC_RULE_OUTSIDE;
}

/* Refuse the transfer unless its end at @addr is in one buffer. @side is 0 or _WHAT_LOCAL. */
TT_OUTLINE void tt_check_find_buffer(u64 addr, u32 memory, u32 where, u32 side)
{
	bool reads = TT_NOC_WHAT_OP(TT_CHECK_DETAIL(WHAT)) == TT_NOC_OP_READ, l1;
	struct tt_check_search search;

	l1 = memory == TT_LAYOUT_L1;
	search.addr = addr;
	search.size = TT_CHECK_DETAIL(SIZE);
	search.memory = memory;
	search.where = where;
	search.side = side;
	search.writes = side || !reads;
	search.rule = l1 ? tt_check_l1_rule(addr) : TT_NOC_RULE_OUTSIDE;
	search.figure = 0;

	if (l1 && tt_check_try_program(&search))
		return;
	if ((!l1 || addr >= tt_env->heap_base) && tt_check_try_buffers(&search))
		return;
	tt_check_refuse(search.rule | side, search.figure);
}

/* The same for card memory, where most transfers go to a buffer that was met before. */
TT_INLINE void tt_check_owned(u32 where, u32 addr, u32 size, u32 side)
{
	for (u32 i = 0; i < TT_CHECK_RANGES; i++) {
		if (tt_check_in_range(&tt_noc_checker->ranges[i], where, addr, size)) {
			tt_check_expect(&tt_noc_checker->ranges[i], side);
			return;
		}
	}
	tt_check_find_buffer(addr, where & TT_CHECK_DRAM ? TT_LAYOUT_DRAM : TT_LAYOUT_L1, where,
			     side);
}

/* Before the use of @bytes from the start of @page on. */
TT_INLINE void tt_check_pages_at(const struct tt_layout *layout, u32 page, u32 bytes, u32 pc)
{
	u32 pages = TT_LAYOUT_PAGES(layout);

	if (bytes && bytes > layout->page_size && page < pages)
		page += (bytes - 1) / layout->page_size;
	if (tt_unlikely(page >= pages) && pages)
		tt_fault(TT_CORE_FAULT_PAGE, pc, page, pages, layout->addr);
}

/* tt_here() is never optimised away, so an unchecked build must not evaluate it. */
#define tt_check_pages(...) (TT_CHECK ? tt_check_pages_at(__VA_ARGS__) : (void)0)

#endif
