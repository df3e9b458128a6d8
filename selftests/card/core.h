/* SPDX-License-Identifier: GPL-2.0 */
/* One of a tile's five RV32 cores. */
#ifndef CARD_CORE_H
#define CARD_CORE_H

#include "card.h"
#include "decode.h"

#define RAM_BASE 0xffb00000U
#define CODE_RAM_BASE 0xffc00000U
#define RAM_SIZE_MAX 8192
#define ICACHE_LINES_MAX (2048 / LINE_BYTES)
#define DCACHE_LINES 4
#define DCACHE_LINE_BYTES 16
#define STORE_QUEUE 4
#define LOADS_IN_FLIGHT 4
#define WATCHES_MAX 512

#define CFG0_NO_DCACHE BIT(3)
#define CFG0_NO_FUSION BIT(18)

/* Matches no instruction and no cache line. */
#define NO_ADDRESS UINT32_MAX

enum core_state {
	CORE_HELD, /* in soft reset */
	CORE_RUNNING,
	CORE_ASLEEP,  /* in a loop that nothing but a change to a watched word can end */
	CORE_BLOCKED, /* in an access to the coprocessor or a mailbox */
	CORE_STOPPED, /* after a refusal, until it is reset */
};

/* A word that a loop read, what it held, and how far into the turn that was. */
struct watch {
	const void *word;
	uint32_t value;
	uint32_t phase;
};

/**
 * struct spin - the search for a loop that repeats exactly; see spin.c
 * @effect: since the mark, the core did something that it could not repeat unnoticed
 * @watches_registers: some watched word is not in L1
 * @repeats: how many turns have ended in the marked state
 * @pc: the marked loop head, or NO_ADDRESS
 * @watched: entries in core.watches, made since @start
 * @patience: for how many cycles the mark stays
 * @deadline: when the mark moves on
 * @start: when this turn began
 * @ram_hash: follows the contents of private RAM
 * @period: the length of the last turn
 * @differing: the register that last differed from the mark
 * @l1_first: the lowest watched address in L1, while asleep
 * @l1_end: and the end of the highest
 * @marked_ram_hash: @ram_hash at the mark
 * @marked_x: the registers at the mark
 */
struct spin {
	bool effect;
	bool watches_registers;
	uint8_t repeats;
	uint32_t pc;
	uint32_t watched;
	uint32_t patience;
	uint64_t deadline;
	uint64_t start;
	uint64_t ram_hash;
	uint32_t period;
	uint32_t differing;
	uint32_t l1_first, l1_end;
	uint64_t marked_ram_hash;
	uint32_t marked_x[32];
};

/**
 * struct store_queue - a core's latest stores to L1
 * @drained: when the last one leaves the queue
 * @landed: when all are certain to have reached L1
 * @merged: the bytes of its 16-byte unit that the last entry has gathered
 * @last: the index of the last one
 * @addr: their addresses
 * @lands: when each is certain to have reached L1
 */
struct store_queue {
	uint64_t drained;
	uint64_t landed;
	uint16_t merged;
	uint8_t last;
	uint32_t addr[STORE_QUEUE];
	uint64_t lands[STORE_QUEUE];
};

struct dcache {
	uint32_t addr[DCACHE_LINES];
	uint32_t victim;
	uint32_t stale_hits; /* since it was last emptied */
	uint8_t data[DCACHE_LINES][DCACHE_LINE_BYTES];
};

/**
 * struct core - one core
 * @time: when its next instruction can issue
 * @pc: that instruction
 * @state: whether it runs
 * @id: which of the five it is
 * @tile: its tile
 * @ram_size: of its private RAM
 * @icache_mask: lines in its instruction cache, less one
 * @cfg0: CSR 0x7C0
 * @loads_done: when all its loads so far have their results
 * @loads: counts those that took one of @load_slots
 * @load_slots: when each is free again
 * @fire_queued: until when its last store to CMD_CTRL can be overtaken by a load
 * @narrow_queued: the same for its last store of a byte or a halfword
 * @narrow_addr: where that began
 * @narrow_size: and its size
 * @sync_pending: until when its last load that waited for the coprocessor has no result
 * @recording: how many more of its pushes go into the replay buffer
 * @last_ttinsn: the address of its last push, if that was embedded in its code
 * @x: the registers
 * @ready: when each register's value is known
 * @spin: see there
 * @stores: see there
 * @dcache: the data cache
 * @taken: two-bit counters that predict branches
 * @targets: the last targets of indirect jumps
 * @icache: the instruction cache, direct-mapped
 * @watches: what it has read since the mark
 * @ram: its private RAM
 */
struct core {
	uint64_t time;
	uint32_t pc;
	enum core_state state;
	enum tensix_core id;
	struct tile *tile;
	uint32_t ram_size;
	uint32_t icache_mask;
	uint32_t cfg0;
	uint64_t loads_done;
	uint32_t loads;
	uint64_t load_slots[LOADS_IN_FLIGHT];
	uint64_t fire_queued;
	uint64_t narrow_queued;
	uint32_t narrow_addr, narrow_size;
	uint64_t sync_pending;
	uint32_t recording;
	uint32_t last_ttinsn;
	uint32_t x[REG_DISCARD + 1];
	uint64_t ready[REG_DISCARD + 1];
	struct spin spin;
	struct store_queue stores;
	struct dcache dcache;
	uint8_t taken[128];
	uint32_t targets[16];
	struct {
		uint32_t addr;
		const struct line *line;
	} icache[ICACHE_LINES_MAX];
	struct watch watches[WATCHES_MAX];
	uint8_t ram[RAM_SIZE_MAX];
};

static inline struct origin core_origin(struct core *core)
{
	return (struct origin){ core, core->pc };
}

static inline void spin_forget(struct spin *spin)
{
	spin->effect = false;
	spin->pc = NO_ADDRESS;
	spin->patience = 0;
	spin->deadline = 0;
}

/* Notes that the running core has read @value from @word, or would put it back there. */
static inline void spin_watch(struct core *core, const void *word, uint32_t value)
{
	struct spin *spin = &core->spin;

	if (spin->effect || spin->pc == NO_ADDRESS)
		return;
	if (unlikely(spin->watched == WATCHES_MAX))
		spin->effect = true;
	else
		core->watches[spin->watched++] =
			(struct watch){ word, value, core->time - spin->start };
}

/* Notes a store of a byte or a halfword, which leaves the queue after those before it. */
static inline void core_note_narrow_store(struct core *core, uint32_t addr, uint32_t size,
					  uint64_t time)
{
	if (!card.chip.loads_pass_stores)
		return;
	core->narrow_queued = max64(core->stores.drained, time + 1) + 1;
	core->narrow_addr = addr;
	core->narrow_size = size;
}

/* core.c */
void core_release(struct core *core, uint32_t pc, uint64_t time);
void core_hold(struct core *core, uint64_t time);
void core_stop(struct core *core);
void core_unblock(struct core *core, uint64_t time);
void core_empty_icache(struct core *core);
void core_run(struct core *core);

/*
 * access.c. These carry out the instruction at core->pc, at core->time, which they advance if it
 * stalls. They return false if the core cannot go on: it has stopped or is blocked, or it is ahead
 * of its tile and must repeat the instruction when its turn comes.
 */
bool core_load(struct core *core, const struct insn *insn, uint32_t addr);
bool core_store(struct core *core, uint32_t addr, uint32_t value, uint32_t size);
bool core_push(struct core *core, uint32_t instruction);
bool core_atomic(struct core *core, const struct insn *insn);
bool core_csr(struct core *core, const struct insn *insn);
void core_fence(struct core *core);
bool core_check_stores_landed(struct core *core, uint32_t addr, uint32_t size, uint64_t time);

/* spin.c */
bool spin_check(struct core *core, uint32_t pc, uint64_t time);
void spin_rouse(struct core *core, uint64_t time);

#endif
