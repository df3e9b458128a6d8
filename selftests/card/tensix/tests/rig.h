/* SPDX-License-Identifier: GPL-2.0 */
/* A coprocessor on its own, with cores that make one access a cycle. */
#ifndef CARD_TENSIX_RIG_H
#define CARD_TENSIX_RIG_H

#include <stddef.h>

#include "../tensix.h"

#define RIG_L1_SIZE 0x10000
#define RIG_TILE_A 0x1000
#define RIG_TILE_B 0x2000
#define RIG_TILE_OUT 0x3000
#define RIG_TILE_VALUES 1024

#define RIG_PUSH 0xffe40000
#define RIG_MOP(word) (0xffb80000 + 4 * (word))
#define RIG_GPR(n) (0xffe00000 + 4 * (n))
#define RIG_SEMAPHORE(n) (0xffe80020 + 4 * (n))
#define RIG_CONFIG(word) (0xffef0000 + 4 * (word))

/* Instructions that are the same on each chip. */
#define NOP 0x02000000
#define RUN_MOP 0x01800000
#define UNPACK_A 0x420000c1
#define UNPACK_B 0x428000c1
#define ELWADD 0x28000000
#define ZEROACC_ALL 0x10180000
#define RELEASE_SOURCES 0x37c0000f
#define STOREREG 0x67010000
#define WRCFG_GPR0(word) (0xb0000000 | (word))
#define SETC16(word, value) (0xb2000000 | (word) << 16 | (value))
#define SEMPOST 0xa4000004
#define SEMGET 0xa5000004
#define WAIT_FOR_POST(blocks) (0xa6000005 | (blocks) << 15)
#define STALL_FOR(condition) (0xa2ff8000 | 1 << (condition))
#define SFPNOP 0x8f000000
#define SFPMAD_TO_L0 0x84012300
#define SFPIADD_TO_L0 0x79000104
#define SFPMOV_FROM_L0 0x7c000010

enum { BLOCK_PACK = 1 << 2, BLOCK_FPU = 1 << 6, BLOCK_ALL = 0x1ff };

#define UNPACKER TENSIX_CORE_T0
#define MATH TENSIX_CORE_T1
#define PACKER TENSIX_CORE_T2

/**
 * struct rig - the coprocessor, and what it has told its tile
 * @tx: the coprocessor
 * @chip: its kind
 * @cycle: the cores' common clock
 * @woken: a blocked access may be repeated
 * @fault: the last fault's message, or empty
 * @fault_core: its core
 * @fault_pc: its PC; each access has the cycle in which it was made as its PC
 * @signalled_at: the cycle of the last STOREREG
 * @l1: the tile's memory
 */
struct rig {
	struct tensix *tx;
	enum tensix_chip chip;
	uint64_t cycle;
	bool woken;
	char fault[256];
	enum tensix_core fault_core;
	uint32_t fault_pc;
	uint64_t signalled_at;
	uint16_t l1[RIG_L1_SIZE / 2];
};

/* @first and then @second race, unless @remedy stands between them. */
struct rig_race {
	enum tensix_core core;
	uint32_t first;
	uint32_t remedy;
	uint32_t second;
	const char *words;
};

void rig_power_on(struct rig *rig, enum tensix_chip chip, uint64_t seed);
void rig_set_up_bf16(struct rig *rig);
void rig_settle(struct rig *rig);
enum tensix_access rig_store(struct rig *rig, enum tensix_core core, uint32_t addr, uint32_t value);
uint32_t rig_load(struct rig *rig, enum tensix_core core, uint32_t addr);
bool rig_drain(struct rig *rig, enum tensix_core core);
void rig_push_all(struct rig *rig, enum tensix_core core, const uint32_t *insns, size_t count);
void rig_configure(struct rig *rig, unsigned int word, uint32_t value);
void rig_fill_sources(struct rig *rig);
bool rig_outcome_is(struct rig *rig, const char *words);
bool rig_catches(struct rig *rig, const struct rig_race *race);
uint64_t rig_cycles_since(struct rig *rig, enum tensix_core core, uint64_t start);
uint16_t rig_bf16(int value);

#define rig_push(rig, core, ...)                                   \
	rig_push_all(rig, core, (const uint32_t[]){ __VA_ARGS__ }, \
		     sizeof((uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

#endif
