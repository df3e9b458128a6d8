/* SPDX-License-Identifier: MIT */
/*
 * A tile's two NoC interfaces. These helpers only program a command buffer: they count nothing,
 * split nothing and check nothing. A node is a translated position, x | y << 6.
 */
#ifndef TT_HW_NIU_H
#define TT_HW_NIU_H

#include "tile.h"

#define NUM_NOCS		2
#define NIU_NUM_BUFFERS		4

#define NIU_BASE(noc)		(0xffb20000 + 0x10000 * (noc))
#define NIU_BUFFER(noc, n)	(NIU_BASE(noc) + NIU_BUFFER_STRIDE * (n))

/* From L1, both addresses of a transfer have the same offset within this many bytes. */
#define NOC_WRITE_ALIGN		16

#define NOC_NODE(x, y)		((x) | (y) << 6)
#define NOC_NODE_X(node)	((node) & 63)
#define NOC_NODE_Y(node)	((node) >> 6 & 63)

/* NIU_CTRL. Hardware changes its reserved bits, so never write back what was read. */
#define NIU_CTRL_ATOMIC		(1 << 0)
#define NIU_CTRL_WRITE		(1 << 1)
#define NIU_CTRL_INLINE		(1 << 3)	/* to registers only: to L1 it can hang */
#define NIU_CTRL_ACK		(1 << 4)
#define NIU_CTRL_MULTICAST	(1 << 5)
#define NIU_CTRL_LINKED		(1 << 6)
#define NIU_CTRL_RESERVE_PATH	(1 << 8)
#define NIU_CTRL_VC(n)		(1 << 7 | (n) << 13)
#define NIU_CTRL_LOOPBACK	(1 << 17)
#define NIU_CTRL_RESERVED	(7 << 10 | 0x1ff << 18 | 1U << 31)

/* Whole values of NIU_CTRL. Add NIU_CTRL_ACK to a posted one to have it acknowledged. */
#define NIU_READ		(NIU_CTRL_VC(1) | NIU_CTRL_ACK)
#define NIU_WRITE_POSTED	(NIU_CTRL_VC(1) | NIU_CTRL_WRITE)
#define NIU_WRITE		(NIU_WRITE_POSTED | NIU_CTRL_ACK)
#define NIU_INLINE_POSTED	(NIU_WRITE_POSTED | NIU_CTRL_INLINE)
#define NIU_INLINE		(NIU_INLINE_POSTED | NIU_CTRL_ACK)
#define NIU_ATOMIC_POSTED	(NIU_CTRL_VC(1) | NIU_CTRL_ATOMIC)
#define NIU_ATOMIC		(NIU_ATOMIC_POSTED | NIU_CTRL_ACK)
#define NIU_MULTICAST_ON(vc) \
	(NIU_CTRL_VC(vc) | NIU_CTRL_WRITE | NIU_CTRL_MULTICAST | NIU_CTRL_RESERVE_PATH)
#define NIU_MULTICAST_POSTED	NIU_MULTICAST_ON(4)
#define NIU_MULTICAST		(NIU_MULTICAST_POSTED | NIU_CTRL_ACK)

/* NIU_LENGTH of an atomic 32-bit add. */
#define NIU_ATOMIC_ADD(addr)	(0x107c | ((addr) >> 2 & 3))

#define NIU_NUM_IDS		16
#define NIU_TAG(id)		((id) << 10)
/*
 * An acknowledged multicast leaves NIU_OUTSTANDING wrong. So all of them carry this transaction
 * id, and the count of every other id can be trusted.
 */
#define NIU_ID_MULTICAST	15

/* Counters, which wrap and which the five cores share. */
#define NIU_ATOMIC_RESPONSES	0x200
#define NIU_WRITE_ACKS		0x204	/* one for each receiver */
#define NIU_READ_RESPONSES	0x208
#define NIU_OUTSTANDING(id)	(0x240 + 4 * (id))	/* 8 bits: not yet answered */
#define NIU_OUTGOING(id)	(0x280 + 4 * (id))	/* writes still reading their source */

#ifndef __ASSEMBLER__

HW_INLINE uint32_t niu_counter(uint32_t noc, uint32_t counter)
{
	return reg_read(NIU_BASE(noc) + counter);
}

HW_INLINE uint32_t niu_own_node(void)
{
	return reg_read(NIU_BASE(0) + NIU_POSITION) & 0xfff;
}

/* What the endpoint of DRAM bank @bank calls its byte @addr. */
HW_INLINE uint32_t noc_dram_addr(uint32_t bank, uint32_t addr)
{
	return addr + bank % 2 * DRAM_ODD_BANK_BASE;
}

/* The node of a multicast to the tiles from @first to @last, which has the greater x and y. */
HW_INLINE uint32_t noc_rectangle(uint32_t noc, uint32_t first, uint32_t last)
{
	return noc ? last << 12 | first : first << 12 | last;
}

/*
 * Wait until @buffer, an NIU_BUFFER(), may be changed. This also keeps later loads of counters
 * behind the store that fired it.
 */
HW_INLINE void niu_wait(uint32_t buffer)
{
	while (reg_read(buffer + NIU_CMD_CTRL) & 1)
		;
}

HW_INLINE void niu_fire(uint32_t buffer)
{
	/* The compiler must not move stores of the payload past this. */
	__asm__ volatile("" : : : "memory");
	reg_write(buffer + NIU_CMD_CTRL, 1);
}

/* The source of a read or write, or the word that an inline write or an atomic changes. */
HW_INLINE void niu_set_targ(uint32_t buffer, uint32_t node, uint64_t addr)
{
	reg_write(buffer + NIU_TARG_LO, addr);
	niu_set_node((volatile uint32_t *)(buffer + NIU_TARG_LO), node, addr >> 32);
}

/* The destination of a read or write, or where an atomic returns the old value. */
HW_INLINE void niu_set_ret(uint32_t buffer, uint32_t node, uint64_t addr)
{
	reg_write(buffer + NIU_RET_LO, addr);
	niu_set_node((volatile uint32_t *)(buffer + NIU_RET_LO), node, addr >> 32);
}

/* Change only the node, where the address was and stays below 4 GiB. */
HW_INLINE void niu_move_ret(uint32_t buffer, uint32_t node)
{
	niu_move_node((volatile uint32_t *)(buffer + NIU_RET_LO), node);
}

/* Issue a read, write or multicast of one packet. It keeps the buffer's NIU_PACKET_TAG. */
HW_INLINE void niu_transfer(uint32_t buffer, uint32_t ctrl, uint32_t src_node, uint64_t src,
			    uint32_t dst_node, uint64_t dst, uint32_t size)
{
	niu_wait(buffer);
	reg_write(buffer + NIU_CTRL, ctrl);
	niu_set_targ(buffer, src_node, src);
	niu_set_ret(buffer, dst_node, dst);
	reg_write(buffer + NIU_LENGTH, size);
	niu_fire(buffer);
}

/* Make an idle @buffer ready for niu_inline_write()'s request, without firing it. */
HW_INLINE void niu_fill_inline(uint32_t buffer, uint32_t ctrl, uint32_t own_node, uint32_t node,
			       uint32_t reg, uint32_t value)
{
	reg_write(buffer + NIU_CTRL, ctrl);
	niu_set_targ(buffer, node, reg);
	niu_set_ret(buffer, own_node, 0);
	reg_write(buffer + NIU_DATA, value);
}

/* Write a register of tile @node; @ctrl is NIU_INLINE or NIU_INLINE_POSTED. */
HW_INLINE void niu_inline_write(uint32_t buffer, uint32_t ctrl, uint32_t own_node, uint32_t node,
				uint32_t reg, uint32_t value)
{
	niu_wait(buffer);
	niu_fill_inline(buffer, ctrl, own_node, node, reg, value);
	niu_fire(buffer);
}

/* Add to a word in the L1 of @node; with NIU_ATOMIC, its old value comes to @old in ours. */
HW_INLINE void niu_atomic_add(uint32_t buffer, uint32_t ctrl, uint32_t own_node, uint32_t old,
			      uint32_t node, uint32_t addr, uint32_t addend)
{
	niu_wait(buffer);
	reg_write(buffer + NIU_CTRL, ctrl);
	niu_set_targ(buffer, node, addr);
	niu_set_ret(buffer, own_node, old);
	reg_write(buffer + NIU_LENGTH, NIU_ATOMIC_ADD(addr));
	reg_write(buffer + NIU_DATA, addend);
	niu_fire(buffer);
}

#endif

#endif
