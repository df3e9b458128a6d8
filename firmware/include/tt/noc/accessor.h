/* SPDX-License-Identifier: MIT */
/* Reaching a buffer by page number, wherever its pages are. */
#ifndef TT_NOC_ACCESSOR_H
#define TT_NOC_ACCESSOR_H

#include <abi/layout.h>
#include <tt/noc/barrier.h>

/* How many arguments tt_buffer_accessor() makes on the host. */
#define TT_ACCESSOR_WORDS	(sizeof(struct tt_layout) / sizeof(u32))

struct TensorAccessor {
	union {
		struct tt_layout layout;
		u32 words[TT_ACCESSOR_WORDS];
	};
	/* 2^32 / banks, less a little, for pages that are interleaved in DRAM. Otherwise 0. */
	u32 reciprocal;
};

TT_INLINE void tt_accessor_prepare(struct TensorAccessor *accessor)
{
	const struct tt_layout *layout = &accessor->layout;
	bool plain = layout->memory == TT_LAYOUT_DRAM && !layout->row_pages;

	accessor->reciprocal = plain ? UINT32_MAX / layout->num_banks : 0;
}

/**
 * TensorAccessor() - Describe a buffer of any kind
 * @args: where its TT_ACCESSOR_WORDS arguments are: get_arg_addr() or get_common_arg_addr()
 *
 * Return: the accessor.
 */
TT_INLINE struct TensorAccessor TensorAccessor(u32 args)
{
	struct TensorAccessor accessor;

#pragma GCC unroll 8
	for (u32 i = 0; i < TT_ACCESSOR_WORDS; i++)
		accessor.words[i] = ((const u32 *)args)[i];
	tt_accessor_prepare(&accessor);
	return accessor;
}

/**
 * InterleavedAddrGen() - Describe a buffer that is interleaved over all DRAM banks
 * @addr: its address
 * @page_size: bytes
 *
 * Return: the accessor.
 */
TT_INLINE struct TensorAccessor InterleavedAddrGen(u32 addr, u32 page_size)
{
	struct TensorAccessor accessor = {
		.layout = {
			.addr = addr,
			.page_size = page_size,
			.stride = (page_size + NOC_READ_ALIGN - 1) & -NOC_READ_ALIGN,
			.memory = TT_LAYOUT_DRAM,
			.num_banks = tt_env->num_dram_banks,
		},
	};

	tt_accessor_prepare(&accessor);
	return accessor;
}

/* What tt_layout_locate() gives for interleaved pages, without its divisions. */
TT_INLINE u32 tt_accessor_locate(const struct TensorAccessor *accessor, u32 page, u32 *bank)
{
	const struct tt_layout *layout = &accessor->layout;
	u32 row;

	/* In C, a loop over pages would be given a 64-bit counter. */
	__asm__("mulhu %0, %1, %2" : "=r"(row) : "r"(page + 1), "r"(accessor->reciprocal));
	*bank = layout->first.x + page - row * layout->num_banks;
	return layout->addr + row * layout->stride;
}

/* The entries of a host buffer's table that were fetched last. */
static struct {
	u64 entries[NOC_READ_ALIGN / sizeof(u64)];
	u64 source;
} tt_host_table __attribute__((aligned(NOC_READ_ALIGN), unused));

TT_INLINE u64 tt_host_table_look_up(const struct tt_layout *layout, u64 offset, u32 pc)
{
	u32 entry = layout->addr + offset / TT_HOST_PAGE_SIZE * sizeof(u64);
	u32 bank = layout->first.x, line = entry & -NOC_READ_ALIGN, noc = tt_noc_use(noc_index);
	u64 source = get_noc_addr_from_bank_id(true, bank, line);

	if (tt_host_table.source != source) {
		tt_noc_send_packets(noc, NIU_READ, noc_dram_addr(bank, line),
				    tt_env->dram_node[noc][bank], (u32)tt_host_table.entries,
				    NOC_READ_ALIGN, 1);
		tt_noc_barrier(noc, NIU_READ_RESPONSES, pc);
		tt_host_table.source = source;
	}
	return tt_host_table.entries[(entry - line) / sizeof(u64)] + offset % TT_HOST_PAGE_SIZE;
}

/* The NoC address of a byte, and in @run how many follow it in one piece. */
TT_OUTLINE u64 tt_accessor_find(const struct tt_layout *layout, u32 page, u32 offset, u32 *run,
				u32 pc)
{
	u32 addr, bank;

	if (layout->memory >= TT_LAYOUT_HOST) {
		u64 byte = (u64)page * layout->page_size + offset;

		if (layout->memory == TT_LAYOUT_HOST) {
			*run = UINT32_MAX;
			return tt_host_noc_addr(((u64)layout->addr_hi << 32 | layout->addr) + byte);
		}
		*run = TT_HOST_PAGE_SIZE - byte % TT_HOST_PAGE_SIZE;
		return tt_host_noc_addr(tt_host_table_look_up(layout, byte, pc));
	}

	ASSERT(layout->page_size);
	if (offset >= layout->page_size) {
		page += offset / layout->page_size;
		offset %= layout->page_size;
	}
	*run = layout->page_size - offset;
	addr = tt_layout_locate(layout, page, &bank) + offset;
	if (layout->memory == TT_LAYOUT_DRAM)
		return get_noc_addr_from_bank_id(true, layout->first.x + bank, addr);
	return get_worker_noc_addr(layout->first.x + bank % layout->width,
				   layout->first.y + bank / layout->width, addr);
}

/* In a host buffer, which may be scattered, it holds only up to a multiple of 4 KiB. */
TT_INLINE u64 tt_page_noc_addr(u32 page, const struct TensorAccessor *accessor)
{
	u32 addr, bank, run;

	tt_check_pages(&accessor->layout, page, 0, tt_here());
	if (tt_unlikely(!accessor->reciprocal))
		return tt_accessor_find(&accessor->layout, page, 0, &run, tt_here());
	addr = tt_accessor_locate(accessor, page, &bank);
	return get_noc_addr_from_bank_id(true, bank, addr);
}

TT_OUTLINE void tt_accessor_transfer(const struct tt_layout *layout, u32 page, u32 offset,
				     u32 local, u32 size, u32 ctrl, u32 noc, u32 pc)
{
	if (size)
		tt_check_pages(layout, page, offset + size, pc);
	for (u32 run; size; size -= run, offset += run, local += run) {
		struct tt_noc_place place =
			tt_noc_place(noc, tt_accessor_find(layout, page, offset, &run, pc));

		run = run < size ? run : size;
		tt_check_at(pc);
		tt_noc_transfer(noc, ctrl, place, local, run);
	}
}

TT_INLINE void tt_accessor_move_page(const struct TensorAccessor *accessor, u32 page, u32 local,
				     u32 ctrl, u32 noc)
{
	u32 size = accessor->layout.page_size, addr, bank;

	if (tt_unlikely(!accessor->reciprocal)) {
		TT_REQUIRE(size, "a buffer that is used by page has a page size");
		tt_accessor_transfer(&accessor->layout, page, 0, local, size, ctrl, noc, tt_here());
		return;
	}
	tt_check_pages(&accessor->layout, page, 0, tt_here());
	addr = tt_accessor_locate(accessor, page, &bank);
	tt_noc_transfer(noc, ctrl, tt_noc_dram_place(noc, bank, addr), local, size);
}

/**
 * noc_async_read_page() - Start a read of one page of a buffer
 * @page: its number
 * @accessor: the buffer
 * @dst: in L1
 * @noc: optional
 */
TT_INLINE void noc_async_read_page(u32 page, const struct TensorAccessor *accessor, u32 dst,
				   u32 noc)
{
	tt_accessor_move_page(accessor, page, dst, NIU_READ, tt_noc_use(noc));
}

/**
 * noc_async_write_page() - Start a write of one page of a buffer
 * @page: its number
 * @accessor: the buffer
 * @src: in L1
 * @noc: optional
 */
TT_INLINE void noc_async_write_page(u32 page, const struct TensorAccessor *accessor, u32 src,
				    u32 noc)
{
	tt_accessor_move_page(accessor, page, src, NIU_WRITE, tt_noc_use(noc));
}

/**
 * noc_async_read_bytes() - Start a read of part of a page, or of several pages
 * @page: where to begin
 * @accessor: the buffer
 * @offset: bytes past that page's start
 * @dst: in L1, where the bytes arrive without the padding of their pages
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_read_bytes(u32 page, const struct TensorAccessor *accessor, u32 offset,
				    u32 dst, u32 size, u32 noc)
{
	tt_accessor_transfer(&accessor->layout, page, offset, dst, size, NIU_READ, tt_noc_use(noc),
			     tt_here());
}

/**
 * noc_async_write_bytes() - Start a write of part of a page, or of several pages
 * @page: where to begin
 * @accessor: the buffer
 * @offset: bytes past that page's start
 * @src: in L1
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_write_bytes(u32 page, const struct TensorAccessor *accessor, u32 offset,
				     u32 src, u32 size, u32 noc)
{
	tt_accessor_transfer(&accessor->layout, page, offset, src, size, NIU_WRITE, tt_noc_use(noc),
			     tt_here());
}

#define noc_async_read_page(...)	TT_NOC_CALL(4, noc_async_read_page, __VA_ARGS__)
#define noc_async_write_page(...)	TT_NOC_CALL(4, noc_async_write_page, __VA_ARGS__)
#define noc_async_read_bytes(...)	TT_NOC_CALL(6, noc_async_read_bytes, __VA_ARGS__)
#define noc_async_write_bytes(...)	TT_NOC_CALL(6, noc_async_write_bytes, __VA_ARGS__)
#define noc_async_read_tile		noc_async_read_page
#define noc_async_write_tile		noc_async_write_page

#endif
