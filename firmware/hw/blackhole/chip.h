/* SPDX-License-Identifier: MIT */
/* Blackhole: what differs from other chips in the NoC and in a tile's registers. */
#ifndef TT_HW_BLACKHOLE_CHIP_H
#define TT_HW_BLACKHOLE_CHIP_H

#define CHIP_PCI_DEVICE		0xb140

/* The live PCIe tile, in translated coordinates. */
#define CHIP_PCIE_NODE		(19 | 24 << 6)

#define L1_SIZE			0x180000
/* What may be used of a DRAM bank. */
#define DRAM_BANK_SIZE		0xff000000U
/* Private RAM. The TRISCs have the smaller size. */
#define PRIVATE_RAM_LARGE	8192
#define PRIVATE_RAM_SMALL	4096

/* Routers in a row and in a column. Each NoC is a one-way ring of them. */
#define NOC_GRID_WIDTH		17
#define NOC_GRID_HEIGHT		12

#define NOC_MAX_PACKET		16384
/* A read from DRAM or the host lands at the same offset within this many bytes. */
#define NOC_READ_ALIGN		64

/* A command buffer. */
#define NIU_BUFFER_STRIDE	0x800
#define NIU_TARG_LO		0x00
#define NIU_TARG_MID		0x04
#define NIU_TARG_HI		0x08
#define NIU_RET_LO		0x0c
#define NIU_RET_MID		0x10
#define NIU_RET_HI		0x14
#define NIU_PACKET_TAG		0x18
#define NIU_CTRL		0x1c
#define NIU_LENGTH		0x20
#define NIU_DATA		0x28
#define NIU_MULTICAST_EXCLUDE	0x2c
#define NIU_CMD_CTRL		0x40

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

/* Make later loads see what the NoC or another core has written to L1. */
static inline __attribute__((always_inline)) void dcache_invalidate(void)
{
	__asm__ volatile("fence" : : : "memory");
}

/* Of all the tile's cores that call this on a word of L1 that was 0, one gets 0. */
static inline uint32_t l1_test_and_set(volatile uint32_t *word)
{
	uint32_t old;

	/* amoswap.w, which the assembler takes only with all of the A extension. */
	__asm__ volatile(".insn r 0x2f, 2, 4, %0, %1, %2"
			 : "=r"(old) : "r"(word), "r"(1) : "memory");
	return old;
}

/* Set this core's CSR_CONFIG_* bits. */
static inline void core_configure(uint32_t bits)
{
	__asm__ volatile(".insn i 0x73, 1, zero, %0, %1" : : "r"(bits), "i"(CSR_CONFIG) : "memory");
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
#endif

#endif
