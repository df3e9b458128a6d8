/* SPDX-License-Identifier: GPL-2.0 */
/* The card as a whole, and the parts of it that are not Tensix tiles. */
#ifndef CARD_H
#define CARD_H

#include <inttypes.h>

#pragma GCC visibility push(default)
#include "card_abi.h"
#pragma GCC visibility pop

#include "chip.h"
#include "event.h"

struct core;

/* Who asked for an access: a core at an instruction, or the host if @core is NULL. */
struct origin {
	struct core *core;
	uint32_t pc;
};

#define HOST ((struct origin){})

struct options {
	const struct chip *chip;
	uint64_t seed;
	int fuses; /* Tensix columns or rows; negative for the chip's default */
	int fused_dram;
	unsigned int reorder_percent;
	bool msi;
	bool powered;
	bool pc_snapshots;
	bool statistics;
};

enum statistic {
	STAT_TURNS,
	STAT_SLEEPS,
	STAT_PACKETS,
	STAT_MULTICASTS,
	STAT_CROSSED_MULTICASTS,
	STAT_REFUSALS,
	STAT_HOST_READS,
	STAT_HOST_WRITES,
	STATS
};

enum fault {
	FAULT_LOSE_IRQ,
	FAULT_REPEAT_IRQ,
	FAULT_ALL_ONES,
	FAULT_HANG_NOC,
	FAULT_SILENT_ARC,
	FAULT_STALL_DMA,
	FAULT_DISAPPEAR,
	FAULT_GARBAGE,
	FAULTS
};

/**
 * struct card - state that all parts share
 * @chip: a copy of the chip's facts, one load away
 * @options: as given before power-on
 * @fuses: the Tensix columns or rows that are fused off
 * @board: its type
 * @pcie: the PCIe tile
 * @mhz: AICLK
 * @tensix_clocked: the Tensix tiles' clocks run
 * @tensix_routed: ARC has set up their NIUs since their last reset
 * @dram_awake: the GDDR PHYs are awake
 * @resets: counts Tensix and chip resets; older packets are dropped
 * @clock_zero: the cycle at which the tiles' counters read 0
 * @random: the generator's state
 * @faults: for each injected fault, how many more times it strikes
 * @stats: counts of things that happened
 * @dma_read: reads host memory
 * @dma_write: writes host memory
 */
struct card {
	struct chip chip;
	struct options options;
	uint32_t fuses;
	uint16_t board;
	struct node *pcie;
	unsigned int mhz;
	bool tensix_clocked;
	bool tensix_routed;
	bool dram_awake;
	uint32_t resets;
	uint64_t clock_zero;
	uint64_t random;
	uint64_t faults[FAULTS];
	uint64_t stats[STATS];
	void (*dma_read)(uint64_t bus_addr, void *buf, uint32_t size);
	void (*dma_write)(uint64_t bus_addr, const void *buf, uint32_t size);
};

extern struct card card;

static inline uint64_t card_random(void)
{
	card.random += 0x9e3779b97f4a7c15ULL;
	return scramble(card.random);
}

static inline uint64_t ns_to_cycles(uint64_t ns)
{
	return ns * card.mhz / 1000;
}

/* Something that moves one transfer at a time. It counts in fractions of a cycle. */
struct pipe {
	uint64_t free;
	uint32_t fraction;
};

/* Returns when a transfer that could begin at @time does begin. It ends at @pipe->free. */
static inline uint64_t pipe_book(struct pipe *pipe, uint64_t time, uint32_t bytes,
				 uint32_t mb_per_s)
{
	uint64_t begin = max64(pipe->free, time),
		 work = pipe->fraction + (uint64_t)bytes * card.mhz;

	pipe->free = begin + work / mb_per_s;
	pipe->fraction = work % mb_per_s;
	return begin;
}

/* Stops whoever asked for an access, saying why. It is false, for the caller to pass on. */
#define refuse(...)                       \
	({                                \
		stop_origin(__VA_ARGS__); \
		false;                    \
	})

/* card.c */
void stop_origin(struct origin origin, const char *format, ...) __printf(2, 3) __cold;
_Noreturn void refuse_host(const char *format, ...) __printf(1, 2) __cold;
void *must(void *allocation);
uint64_t wall_clock_ns(void);
void card_reset_tensix(void);
void card_reset_chip(void);
void card_catch_up(void);

/* options.c */
bool fault_strikes(enum fault fault);
void statistics_print(void);

/* garbage.c */
void garbage_init(void);
void garbage_exit(void);
void garbage_fill(void *buf, size_t size);
const uint8_t *garbage_page(uint64_t key);
uint8_t *garbage_map(uint8_t *old, size_t size);

/* dram.c */
void dram_reset(void);
void dram_read(unsigned int channel, uint64_t addr, void *buf, uint32_t size);
void dram_write(unsigned int channel, uint64_t addr, const void *buf, uint32_t size);
bool dram_check_endpoint(struct origin origin, const struct node *node, unsigned int noc,
			 uint64_t time);
uint64_t dram_admit_write(const struct node *node, uint64_t addr, uint32_t size, uint64_t time);
uint64_t dram_serve(const struct node *node, unsigned int noc, bool read, uint64_t addr,
		    uint32_t size, uint64_t time);

/* pcie.c */
void pcie_reset(void);
bool pcie_read(struct origin origin, uint64_t addr, void *buf, uint32_t size);
bool pcie_write(struct origin origin, uint64_t addr, const void *buf, uint32_t size);
uint32_t pcie_niu_read(struct origin origin, unsigned int noc, uint32_t offset);
uint64_t pcie_admit_write(uint32_t size, uint64_t time);
uint64_t pcie_serve_write(uint64_t addr, uint32_t size, uint64_t sent, uint64_t time);
uint64_t pcie_serve_read(uint32_t size, uint64_t round_trip, uint64_t time);

/* iatu.c */
void iatu_reset(void);
uint32_t iatu_read(uint32_t offset);
void iatu_write(uint32_t offset, uint32_t value);
bool iatu_translate(struct origin origin, uint64_t *addr, uint32_t size);
bool iatu_maps_bar4(void);

/* arc.c */
#define ARC_MEMORY 0x10000000U
#define ARC_MEMORY_SIZE 0x80000U
#define ARC_REGISTERS 0x80000000U
#define ARC_REGISTERS_SIZE 0x100000U

void arc_reset(void);
bool arc_read(struct origin origin, uint64_t addr, void *buf, uint32_t size);
bool arc_write(struct origin origin, uint64_t addr, const void *buf, uint32_t size, uint64_t time);
bool arc_chip_is_away(void);
void arc_restart_chip(void);

/* window.c */
void windows_reset(void);
bool window_configure(uint64_t offset, const void *buf, uint32_t size);
bool window_read(uint64_t addr, void *buf, uint32_t size);
bool window_write(uint64_t addr, const void *buf, uint32_t size);

/* host.c */
void host_reset(void);

#endif
