/* SPDX-License-Identifier: MIT */
/* Blackhole: what differs from other chips in the NoC and in a tile's registers. */
#ifndef TT_HW_BLACKHOLE_CHIP_H
#define TT_HW_BLACKHOLE_CHIP_H

#define CHIP_TENSIX_FIELDS	"blackhole/tensix_fields.h"

/* The live PCIe tile, in translated coordinates. */
#define CHIP_PCIE_NODE(noc)	((void)(noc), 19 | 24 << 6)
#define CHIP_PCIE_LOSES_IDS	0

#define L1_SIZE			0x180000
/* What may be used of a DRAM bank, and where an odd one begins at its endpoint. */
#define DRAM_BANK_SIZE		0xff000000U
#define DRAM_ODD_BANK_BASE	0U
/* Private RAM. The TRISCs have the smaller size. */
#define PRIVATE_RAM_LARGE	8192
#define PRIVATE_RAM_SMALL	4096

/* Routers in a row and in a column. Each NoC is a one-way ring of them. */
#define NOC_GRID_WIDTH		17
#define NOC_GRID_HEIGHT		12
/* The most Tensix tiles in a row or in a column. */
#define CHIP_MAX_LINE		14

#define NOC_MAX_PACKET		16384
/* A read from DRAM or the host lands at the same offset within this many bytes. */
#define NOC_READ_ALIGN		64

/* A command buffer. */
#define NIU_BUFFER_STRIDE	0x800
#define NIU_TARG_LO		0x00
#define NIU_TARG_MID		0x04
#define NIU_RET_LO		0x0c
#define NIU_RET_MID		0x10
#define NIU_PACKET_TAG		0x18
#define NIU_CTRL		0x1c
#define NIU_LENGTH		0x20
#define NIU_DATA		0x28
#define NIU_MULTICAST_EXCLUDE	0x2c
#define NIU_CMD_CTRL		0x40
/* The registers of an address, and the bits of its second that are not the node. */
#define NIU_ADDRESS_WORDS	3
#define NIU_MID_ADDRESS		0xffffffff

#define NIU_CLEAR_OUTSTANDING	0x60
#define NIU_POSITION		0x148	/* this tile's, translated */

#define STREAM_SCRATCH		0x10	/* 24 bits */
#define STREAM_ACKED		0x20
#define STREAM_RECEIVED		0x28	/* a store also loads STREAM_COUNT */
#define STREAM_ADD		0x438
#define STREAM_COUNT		0x4a4

#define TILE_TRISC_RESET_PC(n)	(0xffb12228 + 4 * (n))
#define TILE_TRISC_PC_ENABLE	0xffb12234
#define TILE_NCRISC_RESET_PC	0xffb12238
#define TILE_NCRISC_PC_ENABLE	0xffb1223c
#define TILE_DST_CLOCK_GATING	0xffb12240
#define TILE_ICACHE_INVALIDATE	0xffef02e4

#define CSR_CONFIG		0x7c0
#define CSR_CONFIG_NO_DCACHE	(1 << 3)
#define CSR_CONFIG_NO_FUSING	(1 << 18)	/* of Tensix pushes; it breaks replay loading */

#ifndef __ASSEMBLER__
#include <stdint.h>

/* For small numbers on a busy path. They may be wider on other chips. */
typedef uint8_t fast8;
typedef uint16_t fast16;

/* Private RAM has room for every variable of a service tile. */
#define __bulky

/* Make later loads see what the NoC or another core has written to L1. */
static inline __attribute__((always_inline)) void dcache_invalidate(void)
{
	__asm__ volatile("fence" : : : "memory");
}

/* Set CSR_CONFIG_* bits of this core, by csrrs: its timer for merging stores is not 0 at reset. */
static inline void core_configure(uint32_t bits)
{
	__asm__ volatile(".insn i 0x73, 2, zero, %0, %1" : : "r"(bits), "i"(CSR_CONFIG) : "memory");
}

/* The reset PCs are in one region with the soft reset, so stores to them keep their order. */
static inline void reset_pcs_publish(void)
{
}

static inline void tile_ungate_dst(void)
{
	*(volatile uint32_t *)TILE_DST_CLOCK_GATING = 0;
}

/* The NoC address, on the PCIe tile, of a bus address. Window 0 passes it straight through. */
static inline uint64_t noc_host_addr(uint64_t bus_addr)
{
	return bus_addr;
}

/* Fill in the upper words of the TARG or RET address that begins at @lo. */
static inline __attribute__((always_inline)) void niu_set_node(volatile uint32_t *lo,
							       uint32_t node, uint32_t addr_hi)
{
	lo[1] = addr_hi;
	lo[2] = node;
}

/* The same for an address below 4 GiB, when the last one was too. */
static inline __attribute__((always_inline)) void niu_move_node(volatile uint32_t *lo,
								uint32_t node)
{
	lo[2] = node;
}

/* Clear what no request of ours sets, in the command buffer at @buffer. */
static inline void niu_clear_extras(uint32_t buffer)
{
	*(volatile uint32_t *)(buffer + NIU_MULTICAST_EXCLUDE) = 0;
}

/* The index of the lowest and of the highest set bit of @bits, which is not 0. */
#define lowest_bit(bits)	((uint32_t)__builtin_ctz(bits))
#define highest_bit(bits)	(31 - (uint32_t)__builtin_clz(bits))
#define count_bits(bits)	((uint32_t)__builtin_popcount(bits))
#endif

#endif
