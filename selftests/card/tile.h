/* SPDX-License-Identifier: GPL-2.0 */
/* A Tensix tile: L1, five cores, the coprocessor, two NIUs and the registers that they share. */
#ifndef CARD_TILE_H
#define CARD_TILE_H

#include "core.h"
#include "noc.h"

#define TILE_CLOCK_LOW 0xffb121f0U
#define TILE_CLOCK_HIGH 0xffb121f4U
#define TILE_CLOCK_LATCHED 0xffb121f8U
#define NIU_BASE 0xffb20000U
#define NIU_STRIDE 0x10000U

#define STREAMS 64

/* NCRISC has no mailboxes. */
#define MAILBOX_CORES 4

/* What acts in a tile: the cores, by their ids, and these. */
enum {
	ACTOR_TENSIX = TENSIX_CORES,
	ACTOR_NOC,
	ACTORS
};

struct stream {
	uint32_t remote_source;
	uint32_t buffer_start;
	uint32_t buffer_size;
	uint32_t space;
};

/* The words that a core has sent to mailboxes and that have not been read yet. */
struct outbox {
	unsigned int count;
	struct {
		enum tensix_core to;
		uint32_t value;
	} letters[4];
};

/**
 * struct code_ram - NCRISC's own instruction memory, and the mover that alone can fill it
 * @bytes: its contents, or NULL if the chip has none
 * @parameters: of the next move
 * @moved: when the last one ends
 */
struct code_ram {
	uint8_t *bytes;
	uint32_t parameters[4];
	uint64_t moved;
};

/**
 * struct tile - one working Tensix tile
 * @turn: on the card's timeline, at the earliest of @due
 * @time: when the actor that ran last began
 * @due: when each actor must next run
 * @packets: steps of packets, in order of time
 * @l1: its L1
 * @tensix: its coprocessor
 * @node: its position
 * @sleepers: a bit for each core that is asleep
 * @tensix_changes: counts changes to what cores can load from the coprocessor
 * @soft_reset: a register
 * @latched_clock: a register
 * @reset_pc: registers, by core
 * @trisc_override: a register; which of TRISC0 to TRISC2 start at their @reset_pc
 * @ncrisc_override: the same for NCRISC
 * @code_ram: see there
 * @nius: by NoC
 * @streams: the overlay streams' registers, as far as they serve as counters
 * @outboxes: by sender
 * @cores: by id
 */
struct tile {
	struct event turn;
	uint64_t time;
	uint64_t due[ACTORS];
	struct event packets;
	uint8_t *l1;
	struct tensix *tensix;
	struct node *node;
	uint32_t sleepers;
	uint32_t tensix_changes;
	uint32_t soft_reset;
	uint32_t latched_clock;
	uint32_t reset_pc[TENSIX_CORES];
	uint32_t trisc_override;
	uint32_t ncrisc_override;
	struct code_ram code_ram;
	struct niu nius[NOCS];
	struct stream streams[STREAMS];
	struct outbox outboxes[MAILBOX_CORES];
	struct core cores[TENSIX_CORES];
};

extern struct tile *tiles;
extern unsigned int tile_count;

/* tile.c */
void tiles_create(void);
void tiles_destroy(void);
void tiles_reset(void);
void tiles_lose_l1(void);
void tiles_hold_cores(void);
void tile_wake(struct tile *tile, unsigned int actor, uint64_t time);
void tile_schedule(struct tile *tile, struct event *event, uint64_t time);
void tile_follow_tensix(struct tile *tile);

/* registers.c */
void tile_reset_registers(struct tile *tile);
void tile_set_soft_reset(struct tile *tile, uint32_t value, uint64_t time);
uint32_t tile_all_cores_held(void);
const uint32_t *tile_register(struct tile *tile, uint32_t addr);
bool tile_read_register(struct tile *tile, uint32_t addr, uint32_t *value, uint64_t time);
bool tile_write_stream(struct tile *tile, uint32_t addr, uint32_t value, uint64_t time);
bool tile_write_register(struct tile *tile, struct origin origin, uint32_t addr, uint32_t value,
			 uint64_t time);
bool tile_refuse_register(struct origin origin, const char *access, uint32_t addr);

/* code_ram.c */
const uint8_t *code_ram_fetch(struct core *core, uint32_t pc, uint64_t time);
bool mover_read(const struct tile *tile, uint32_t addr, uint32_t *value, uint64_t time);
bool mover_owns(uint32_t addr);
bool mover_write(struct tile *tile, struct origin origin, uint32_t addr, uint32_t value,
		 uint64_t time);

static inline bool tile_is_clock(uint32_t addr)
{
	return addr == TILE_CLOCK_LOW || addr == TILE_CLOCK_HIGH;
}

/* Returns the NIU that has a register at @addr, or NULL. */
static inline struct niu *tile_niu(struct tile *tile, uint32_t addr)
{
	uint32_t noc = (addr - NIU_BASE) / NIU_STRIDE;

	return noc < NOCS ? &tile->nius[noc] : NULL;
}

static inline void tile_l1_changed(struct tile *tile, uint32_t addr, uint32_t size, uint64_t time)
{
	for (uint32_t left = tile->sleepers; left; left &= left - 1) {
		struct core *core = &tile->cores[__builtin_ctz(left)];

		if (addr < core->spin.l1_end && addr + size > core->spin.l1_first)
			spin_rouse(core, time);
	}
}

static inline void tile_registers_changed(struct tile *tile, uint64_t time)
{
	for (uint32_t left = tile->sleepers; left; left &= left - 1) {
		struct core *core = &tile->cores[__builtin_ctz(left)];

		if (core->spin.watches_registers)
			spin_rouse(core, time);
	}
}

#endif
