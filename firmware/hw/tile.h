/* SPDX-License-Identifier: MIT */
/* A Tensix tile's registers and memory ordering, for firmware and kernels alike. */
#ifndef TT_HW_TILE_H
#define TT_HW_TILE_H

#include "chip.h"

#define PRIVATE_RAM_BASE	0xffb00000

#define TILE_SOFT_RESET		0xffb121b0	/* a set bit holds the core */
#define TILE_RESET_BRISC	(1 << 11)
#define TILE_RESET_TRISC(n)	(1 << (12 + (n)))
#define TILE_RESET_TRISCS	(7 << 12)
#define TILE_RESET_NCRISC	(1 << 18)
#define TILE_RESET_ALL		(TILE_RESET_BRISC | TILE_RESET_TRISCS | TILE_RESET_NCRISC)

#define TILE_CLOCK_LO		0xffb121f0
#define TILE_CLOCK_HI		0xffb121f4

#define TILE_ICACHE_ALL		0x1f

/* Streams serve as counters that no data cache holds. Circular buffer n has stream n. */
#define NUM_STREAMS		64
#define STREAM_REG(n, reg)	(0xffb40000 + 0x1000 * (n) + (reg))
#define STREAM_COUNT_BITS	17
#define STREAM_COUNT_MASK	((1 << STREAM_COUNT_BITS) - 1)
/* What to write to STREAM_ADD. Many senders can add at once. */
#define STREAM_ADDEND(n)	((n) << 6)

#ifndef __ASSEMBLER__

#define HW_INLINE static inline __attribute__((always_inline))

HW_INLINE uint32_t reg_read(uint32_t addr)
{
	return *(volatile uint32_t *)addr;
}

HW_INLINE void reg_write(uint32_t addr, uint32_t value)
{
	*(volatile uint32_t *)addr = value;
}

/* Keep later volatile accesses, to whatever region, behind the load that gave @loaded. */
HW_INLINE void load_complete(uint32_t loaded)
{
	__asm__ volatile("addi zero, %0, 0" : : "r"(loaded));
}

/*
 * Wait until this core's stores to L1 have arrived, given the whole word that it stored last.
 * Without this, a store to a register, such as the one that fires a NoC write, can overtake them.
 */
HW_INLINE void l1_publish(const volatile void *last_word)
{
	uint32_t scratch;

	dcache_invalidate();
	__asm__ volatile("lw %0, 0(%1)\n\tandi %0, %0, 0"
			 : "=&r"(scratch) : "r"(last_word) : "memory");
}

/* Choose where the cores other than BRISC begin when they are released. Only BRISC can. */
static inline void tile_set_reset_pcs(uint32_t trisc0, uint32_t trisc1, uint32_t trisc2,
				      uint32_t ncrisc)
{
	reg_write(TILE_TRISC_RESET_PC(0), trisc0);
	reg_write(TILE_TRISC_RESET_PC(1), trisc1);
	reg_write(TILE_TRISC_RESET_PC(2), trisc2);
	reg_write(TILE_TRISC_PC_ENABLE, 7);
	reg_write(TILE_NCRISC_RESET_PC, ncrisc);
	reg_write(TILE_NCRISC_PC_ENABLE, 1);
	reset_pcs_publish();
}

static inline void clock_wait(uint32_t cycles)
{
	uint32_t start = reg_read(TILE_CLOCK_LO);

	while (reg_read(TILE_CLOCK_LO) - start < cycles)
		;
}

/* The cycle counter. Its latched high word is no use with five readers. */
static inline uint64_t tile_clock(void)
{
	uint32_t high, low;

	do {
		high = reg_read(TILE_CLOCK_HI);
		low = reg_read(TILE_CLOCK_LO);
	} while (high != reg_read(TILE_CLOCK_HI));
	return (uint64_t)high << 32 | low;
}

#endif

#endif
