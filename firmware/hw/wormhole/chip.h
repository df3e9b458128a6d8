/* SPDX-License-Identifier: MIT */
/* Wormhole: what differs from other chips in the NoC and in a tile's registers. */
#ifndef TT_HW_WORMHOLE_CHIP_H
#define TT_HW_WORMHOLE_CHIP_H

#define CHIP_TENSIX_FIELDS	"wormhole/tensix_fields.h"

/* Translation does not cover the PCIe tile, so each NoC has its own name for it. */
#define CHIP_PCIE_NODE(noc)	((noc) ? 9 | 8 << 6 : 0 | 3 << 6)
/* Erratum: the PCIe tile acknowledges every write with transaction id 0. */
#define CHIP_PCIE_LOSES_IDS	1

#define L1_SIZE			0x16e000
/* A DRAM bank is one channel. An endpoint shows two, of which an odd bank is the second. */
#define DRAM_BANK_SIZE		0x40000000U
#define DRAM_ODD_BANK_BASE	0x40000000U
/* Private RAM. The TRISCs have the smaller size. */
#define PRIVATE_RAM_LARGE	4096
#define PRIVATE_RAM_SMALL	2048

/* Routers in a row and in a column. Each NoC is a one-way ring of them. */
#define NOC_GRID_WIDTH		10
#define NOC_GRID_HEIGHT		12
/* The most Tensix tiles in a row or in a column. */
#define CHIP_MAX_LINE		10

#define NOC_MAX_PACKET		8192
/* A read from DRAM or the host lands at the same offset within this many bytes. */
#define NOC_READ_ALIGN		32

/* A command buffer. Firing it replaces its nodes with untranslated ones, which mean the same. */
#define NIU_BUFFER_STRIDE	0x400
#define NIU_TARG_LO		0x00
#define NIU_TARG_MID		0x04
#define NIU_RET_LO		0x0c
#define NIU_RET_MID		0x10
#define NIU_PACKET_TAG		0x18
#define NIU_CTRL		0x1c
#define NIU_LENGTH		0x20
#define NIU_DATA		0x24
#define NIU_CMD_CTRL		0x28
/* The registers of an address, and the bits of its second that are not the node. */
#define NIU_ADDRESS_WORDS	2
#define NIU_MID_ADDRESS		0xf
#define NIU_MID_NODE_SHIFT	4

#define NIU_CLEAR_OUTSTANDING	0x50
#define NIU_POSITION		0x138	/* this tile's, translated */

#define STREAM_SCRATCH		0x00	/* 24 bits */
#define STREAM_ACKED		0x0c
#define STREAM_RECEIVED		0x10	/* a store also loads STREAM_COUNT */
#define STREAM_ADD		0x88
#define STREAM_COUNT		0x100

#define TILE_CONFIG(word)	(0xffef0000 + 4 * (word))
#define TILE_ICACHE_INVALIDATE	TILE_CONFIG(157)
#define TILE_TRISC_RESET_PC(n)	TILE_CONFIG(158 + (n))
#define TILE_TRISC_PC_ENABLE	TILE_CONFIG(161)
#define TILE_NCRISC_RESET_PC	TILE_CONFIG(162)
#define TILE_NCRISC_PC_ENABLE	TILE_CONFIG(163)

/* There is no data cache, and no fusing. */
#define CSR_CONFIG_NO_DCACHE	0
#define CSR_CONFIG_NO_FUSING	0

#ifndef __ASSEMBLER__
#include <stdint.h>

#include "narrow.h"

/* For small numbers on a busy path. A word takes fewer instructions here. */
typedef uint32_t fast8;
typedef uint32_t fast16;

/* For a variable of a service tile that private RAM has no room for. It still begins as zero. */
#define __bulky			__attribute__((__section__(".bulky")))

/* A fence orders nothing here. */
static inline __attribute__((always_inline)) void dcache_invalidate(void)
{
	__asm__ volatile("" : : : "memory");
}

static inline void core_configure(uint32_t bits __attribute__((unused)))
{
}

/*
 * Make the reset PCs arrive before a store that releases a core. Three more stores push them out
 * of the store queue, and a load from their region is then answered after them.
 */
static inline void reset_pcs_publish(void)
{
	for (uint32_t i = 0; i < 3; i++)
		*(volatile uint32_t *)TILE_NCRISC_PC_ENABLE = 1;
	__asm__ volatile("addi zero, %0, 0" : : "r"(*(volatile uint32_t *)TILE_CONFIG(0)));
}

static inline void tile_ungate_dst(void)
{
}

/* The NoC address, on the PCIe tile, of a bus address. The driver keeps all below 4 GiB. */
static inline uint64_t noc_host_addr(uint64_t bus_addr)
{
	return 0x800000000ULL + bus_addr;
}

/* Fill in the upper words of the TARG or RET address that begins at @lo. */
static inline __attribute__((always_inline)) void niu_set_node(volatile uint32_t *lo,
							       uint32_t node, uint32_t addr_hi)
{
	lo[1] = node << NIU_MID_NODE_SHIFT | addr_hi;
}

/* The same for an address below 4 GiB, when the last one was too. */
static inline __attribute__((always_inline)) void niu_move_node(volatile uint32_t *lo,
								uint32_t node)
{
	lo[1] = node << NIU_MID_NODE_SHIFT;
}

/* Clear what no request of ours sets, in the command buffer at @buffer. */
static inline void niu_clear_extras(uint32_t buffer __attribute__((unused)))
{
}

/* RV32IM counts no bits, and libgcc's routines cost a call and several branches. */
static inline __attribute__((always_inline)) uint32_t bit_index(uint32_t single_bit)
{
	/* Each 5-bit window of the multiplier, a de Bruijn sequence, is different. */
	static const uint8_t index[32] = {
		0, 1, 28, 2, 29, 14, 24, 3, 30, 22, 20, 15, 25, 17, 4, 8,
		31, 27, 13, 23, 21, 19, 16, 7, 26, 12, 18, 6, 11, 5, 10, 9,
	};
	uint32_t multiplier = 0x077cb531;

	/* The compiler would multiply by shifts, which takes longer. */
	__asm__("" : "+r"(multiplier));
	return index[single_bit * multiplier >> 27];
}

/* The index of the lowest and of the highest set bit of @bits, which is not 0. */
static inline __attribute__((always_inline)) uint32_t lowest_bit(uint32_t bits)
{
	return bit_index(bits & -bits);
}

static inline uint32_t highest_bit(uint32_t bits)
{
	bits |= bits >> 1;
	bits |= bits >> 2;
	bits |= bits >> 4;
	bits |= bits >> 8;
	bits |= bits >> 16;
	return bit_index(bits ^ bits >> 1);
}

static inline uint32_t count_bits(uint32_t bits)
{
	bits -= bits >> 1 & 0x55555555;
	bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
	return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}
#endif

#endif
