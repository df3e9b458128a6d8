/* SPDX-License-Identifier: MIT */
/*
 * A NoC address is 64 bits, and a byte offset may be added to it. It means the same on both NoCs:
 * the endpoint of a DRAM bank, of which each NoC must use its own, is chosen as a request leaves.
 */
#ifndef TT_NOC_ADDRESS_H
#define TT_NOC_ADDRESS_H

#include <hw/niu.h>
#include <tt/check_noc.h>
#include <tt/debug.h>

/* The upper word has one of these flags, or else a node. */
#define TT_ADDR_HOST		(1U << 31)	/* the rest is a bus address */
#define TT_ADDR_DRAM		(1U << 30)	/* a bank stands in the node's place */
#define TT_ADDR_NODE_SHIFT	4

/* This kernel's NoC, and its position there, as my_x[noc_index]. */
#define noc_index		TT_NOC_INDEX
#define TT_ON_BOTH_NOCS(value)	((const u8 [NUM_NOCS]) { value, value })
#define my_x			TT_ON_BOTH_NOCS(NOC_NODE_X(tt_env->node))
#define my_y			TT_ON_BOTH_NOCS(NOC_NODE_Y(tt_env->node))

/* Optional arguments. */
#define TT_FIRST_1(a, ...)			a
#define TT_FIRST_2(a, b, ...)			a, b
#define TT_FIRST_3(a, b, c, ...)		a, b, c
#define TT_FIRST_4(a, b, c, d, ...)		a, b, c, d
#define TT_FIRST_5(a, b, c, d, e, ...)		a, b, c, d, e
#define TT_FIRST_6(a, b, c, d, e, f, ...)	a, b, c, d, e, f
#define TT_FIRST_7(a, b, c, d, e, f, g, ...)	a, b, c, d, e, f, g
#define TT_SECOND(a, b, ...)			b
#define TT_THIRD(a, b, c, ...)			c
#define TT_FIFTH(a, b, c, d, e, ...)		e
/* Call @f, which has @n parameters, letting the last, a NoC, be left out. */
#define TT_NOC_CALL(n, f, ...)	f(TT_FIRST_##n(__VA_ARGS__, noc_index))
#define TT_NOC_ONLY(f, ...)	f(__VA_OPT__(true ? (__VA_ARGS__) :) noc_index)
/* Complete the arguments receivers[, linked[, noc]]. */
#define TT_MULTICAST_ARGS(...)	TT_FIRST_1(__VA_ARGS__), TT_SECOND(__VA_ARGS__, false), \
				TT_THIRD(__VA_ARGS__, noc_index, noc_index)

/* Where a request goes, as the NIU wants it. */
struct tt_noc_place {
	u32 node;
	u64 addr;
};

TT_INLINE u64 tt_noc_addr(u32 node, u32 addr)
{
	return (u64)(node << TT_ADDR_NODE_SHIFT) << 32 | addr;
}

TT_INLINE struct tt_noc_place tt_noc_dram_place(u32 noc, u32 bank, u32 addr)
{
	addr = noc_dram_addr(bank, addr);
	if (TT_CHECKS_NOC)
		return (struct tt_noc_place){ tt_check_bank_node(noc, bank), addr };
	return (struct tt_noc_place){ tt_env->dram_node[noc][bank], addr };
}

/* The DRAM bank of @noc_addr, or 0 if it is not in one. */
TT_INLINE u32 tt_noc_bank(u64 noc_addr)
{
	u32 high = noc_addr >> 32;

	return high >= TT_ADDR_DRAM && high < TT_ADDR_HOST ? (u8)(high >> TT_ADDR_NODE_SHIFT) : 0;
}

TT_INLINE struct tt_noc_place tt_noc_place(u32 noc, u64 noc_addr)
{
	u32 high = noc_addr >> 32;

	if (high < TT_ADDR_DRAM)
		return (struct tt_noc_place){ high >> TT_ADDR_NODE_SHIFT, (u32)noc_addr };
	if (high < TT_ADDR_HOST)
		return tt_noc_dram_place(noc, tt_noc_bank(noc_addr), noc_addr);
	return (struct tt_noc_place){ CHIP_PCIE_NODE(noc), noc_host_addr(noc_addr << 1 >> 1) };
}

TT_INLINE u64 tt_host_noc_addr(u64 bus_addr)
{
	return (u64)TT_ADDR_HOST << 32 | bus_addr;
}

TT_INLINE u64 tt_local_noc_addr(u32 addr)
{
	return tt_noc_addr(tt_env->node, addr);
}

TT_INLINE u64 tt_xy_noc_addr(u32 x, u32 y, u32 addr)
{
	return tt_noc_addr(NOC_NODE(x, y), addr);
}

#define tt_xy_noc_addr_on(x, y, addr, noc)	((void)(noc), tt_xy_noc_addr(x, y, addr))

/**
 * get_noc_addr() - Make a NoC address
 * @...: (x, y, addr) for a tile by its NoC coordinates; (addr) for this tile; or
 *	(page, &accessor) for a page of a buffer
 */
#define get_noc_addr(...)								\
	TT_FIFTH(__VA_ARGS__, tt_xy_noc_addr_on, tt_xy_noc_addr, tt_page_noc_addr,	\
		 tt_local_noc_addr)(__VA_ARGS__)

TT_INLINE u32 tt_worker_node(u32 x, u32 y)
{
	if (tt_check_off_grid(x, y))
		return TT_NODE_LOGICAL | tt_check_logical_node(x, y);
	return NOC_NODE(tt_env->noc_x[x], tt_env->noc_y[y]);
}

/**
 * get_worker_noc_addr() - Make the NoC address of a worker tile's L1
 * @x: its logical column
 * @y: its logical row
 * @addr: in its L1
 *
 * Return: the address.
 */
TT_INLINE u64 get_worker_noc_addr(u32 x, u32 y, u32 addr)
{
	return tt_noc_addr(tt_worker_node(x, y), addr);
}

/**
 * get_noc_addr_from_bank_id() - Make the NoC address of a bank's memory
 * @dram: true for a DRAM bank; false for a worker tile, numbered row by row
 * @bank: which
 * @addr: within it
 *
 * Return: the address.
 */
TT_INLINE u64 get_noc_addr_from_bank_id(bool dram, u32 bank, u32 addr)
{
	if (dram)
		return (u64)TT_ADDR_DRAM << 32 | tt_noc_addr(bank, addr);
	return get_worker_noc_addr(bank % tt_env->grid_width, bank / tt_env->grid_width, addr);
}

/**
 * get_noc_multicast_addr() - Make the address of a rectangle, from NoC coordinates
 * @start_x: the corner that the NoC reaches first: the lesser on NoC 0, the greater on NoC 1
 * @start_y: likewise
 * @end_x: the opposite corner
 * @end_y: likewise
 * @addr: in each tile's L1
 *
 * Return: the address. With the corners the other way round, it wraps around the chip's edge.
 */
TT_INLINE u64 get_noc_multicast_addr(u32 start_x, u32 start_y, u32 end_x, u32 end_y, u32 addr)
{
	return tt_noc_addr(noc_rectangle(0, NOC_NODE(start_x, start_y), NOC_NODE(end_x, end_y)),
			   addr);
}

#define get_noc_multicast_addr(...) get_noc_multicast_addr(TT_FIRST_5(__VA_ARGS__))

/**
 * get_worker_multicast_addr() - Make the address of a rectangle of worker tiles
 * @x: its first logical column
 * @y: its first logical row
 * @width: columns
 * @height: rows
 * @addr: in each tile's L1
 * @noc: optional: the NoC that will carry the multicast
 *
 * Return: the address.
 */
TT_INLINE u64 get_worker_multicast_addr(u32 x, u32 y, u32 width, u32 height, u32 addr, u32 noc)
{
	if (tt_check_off_grid(x, y) || tt_check_off_grid(x + width - 1, y + height - 1))
		return tt_noc_addr(TT_NODE_LOGICAL | tt_check_logical_node(x, y) << 12 |
				   tt_check_logical_node(x + width - 1, y + height - 1), addr);
	return tt_noc_addr(noc_rectangle(noc, tt_worker_node(x, y),
					 tt_worker_node(x + width - 1, y + height - 1)), addr);
}

#define get_worker_multicast_addr(...) TT_NOC_CALL(6, get_worker_multicast_addr, __VA_ARGS__)

#endif
