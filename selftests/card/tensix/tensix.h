/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The Tensix coprocessor of one tile, as the rest of the card model sees it.
 *
 * The coprocessor keeps its own clock. Every call that takes a cycle first brings that clock up to
 * the cycle; a cycle that it has already passed counts as its present. Callbacks are made from
 * inside those calls, and must not call back into the same coprocessor.
 */
#ifndef CARD_TENSIX_H
#define CARD_TENSIX_H

#include <stdbool.h>
#include <stdint.h>

/* No event is due until a core makes another access. */
#define TENSIX_IDLE UINT64_MAX

struct tensix;

enum tensix_chip {
	TENSIX_BLACKHOLE,
	TENSIX_WORMHOLE,
	TENSIX_CHIPS
};

/* In the order of the bits in the instruction cache invalidation mask. */
enum tensix_core {
	TENSIX_CORE_B,
	TENSIX_CORE_T0,
	TENSIX_CORE_T1,
	TENSIX_CORE_T2,
	TENSIX_CORE_NC,
	TENSIX_CORES
};

/**
 * enum tensix_access - outcome of a core's load or store
 * @TENSIX_DONE: it took effect
 * @TENSIX_BLOCKED: it had no effect; stall the core, and repeat the access after its wake callback
 * @TENSIX_REFUSED: it had no effect, and the fault callback has said why; stop the core
 */
enum tensix_access {
	TENSIX_DONE,
	TENSIX_BLOCKED,
	TENSIX_REFUSED,
};

/**
 * struct tensix_ops - what the coprocessor needs from its tile
 * @l1_written: it has changed @size bytes of L1 at @addr
 * @wake: the access for which @core was told TENSIX_BLOCKED is worth repeating from @cycle on
 * @changed: a semaphore, GPR or configuration word has changed, so a core that sleeps in a loop of
 *	loads from the coprocessor must look again
 * @fault: the access or instruction that @core made or pushed at @pc is refused. Stop that core.
 *	@thread is the coprocessor thread, or -1. The thread drops what the core had queued.
 * @invalidate_icache: empty the instruction cache of each core in @cores (bit = enum tensix_core)
 * @reg_write: the scalar unit stores to a tile register (0xFFB00000 and up, such as a stream's
 *	counter). Returns false if there is none.
 */
struct tensix_ops {
	void (*l1_written)(void *tile, uint32_t addr, uint32_t size, uint64_t cycle);
	void (*wake)(void *tile, enum tensix_core core, uint64_t cycle);
	void (*changed)(void *tile, uint64_t cycle);
	void (*fault)(void *tile, enum tensix_core core, int thread, uint32_t pc, const char *why);
	void (*invalidate_icache)(void *tile, unsigned int cores);
	bool (*reg_write)(void *tile, uint32_t addr, uint32_t value, uint64_t cycle);
};

/**
 * struct tensix_params - a tile's description
 * @chip: which chip it is on
 * @l1: its L1
 * @l1_size: in bytes
 * @seed: decides what the registers hold at power-on
 * @ops: the callbacks, all required; must outlive the coprocessor
 * @tile: their first argument
 */
struct tensix_params {
	enum tensix_chip chip;
	uint8_t *l1;
	uint32_t l1_size;
	uint64_t seed;
	const struct tensix_ops *ops;
	void *tile;
};

/**
 * tensix_owns() - whether a core's access goes to the coprocessor
 * @addr: the address
 *
 * Return: true for the MOP configuration, GPRs, instruction push, sync and configuration words.
 */
static inline bool tensix_owns(uint32_t addr)
{
	return addr >> 12 == 0xffb80 || (addr >> 20 == 0xffe && addr >> 16 != 0xffec);
}

/**
 * tensix_create() - power on a coprocessor
 * @params: copied
 *
 * Quick: register files are filled with garbage only when first used.
 *
 * Return: the coprocessor, or NULL without memory.
 */
struct tensix *tensix_create(const struct tensix_params *params);

/**
 * tensix_destroy() - free a coprocessor
 * @tx: the coprocessor
 */
void tensix_destroy(struct tensix *tx);

/**
 * tensix_reset() - return to the power-on state, as a Tensix or chip reset does
 * @tx: the coprocessor
 */
void tensix_reset(struct tensix *tx);

/**
 * tensix_core_reset() - note that a core has been put into soft reset
 * @tx: the coprocessor
 * @core: the core
 * @cycle: when
 *
 * Its blocked access is forgotten. What it pushed, and all other state, stays.
 */
void tensix_core_reset(struct tensix *tx, enum tensix_core core, uint64_t cycle);

/**
 * tensix_reset_pc() - where a core starts, on a chip that keeps this in configuration words
 * @tx: the coprocessor
 * @core: the core
 * @pc: receives the address
 *
 * Return: false, with @pc unchanged, unless the words override the core's default.
 */
bool tensix_reset_pc(const struct tensix *tx, enum tensix_core core, uint32_t *pc);

/**
 * tensix_load() - a core's aligned 32-bit load from an address that tensix_owns()
 * @tx: the coprocessor
 * @core: the core
 * @pc: its program counter, for messages
 * @addr: the address
 * @value: receives the result
 * @cycle: the core's cycle
 *
 * Return: the outcome. In every case, tensix_next_event() may have changed.
 */
enum tensix_access tensix_load(struct tensix *tx, enum tensix_core core, uint32_t pc, uint32_t addr,
			       uint32_t *value, uint64_t cycle);

/**
 * tensix_store() - a core's aligned 32-bit store to an address that tensix_owns()
 * @tx: the coprocessor
 * @core: the core
 * @pc: its program counter, for messages
 * @addr: the address; 0xFFE40000 for an instruction that was embedded in the core's code
 * @value: the word
 * @cycle: the core's cycle
 *
 * Return: the outcome. In every case, tensix_next_event() may have changed.
 */
enum tensix_access tensix_store(struct tensix *tx, enum tensix_core core, uint32_t pc,
				uint32_t addr, uint32_t value, uint64_t cycle);

/**
 * tensix_run() - do everything that is due up to and including a cycle
 * @tx: the coprocessor
 * @cycle: the cycle
 *
 * Return: tensix_next_event(), which is later than @cycle.
 */
uint64_t tensix_run(struct tensix *tx, uint64_t cycle);

/**
 * tensix_next_event() - when tensix_run() must next be called
 * @tx: the coprocessor
 *
 * Return: a cycle, or TENSIX_IDLE.
 */
uint64_t tensix_next_event(const struct tensix *tx);

#endif
