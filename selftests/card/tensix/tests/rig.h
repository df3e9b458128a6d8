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

#define UNPACKER TENSIX_CORE_T0
#define MATH TENSIX_CORE_T1
#define PACKER TENSIX_CORE_T2

/**
 * struct rig - the coprocessor, and what it has told its tile
 * @tx: the coprocessor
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
	uint64_t cycle;
	bool woken;
	char fault[256];
	enum tensix_core fault_core;
	uint32_t fault_pc;
	uint64_t signalled_at;
	uint16_t l1[RIG_L1_SIZE / 2];
};

void rig_power_on(struct rig *rig, uint64_t seed);
void rig_set_up_bf16(struct rig *rig);
void rig_settle(struct rig *rig);
enum tensix_access rig_store(struct rig *rig, enum tensix_core core, uint32_t addr, uint32_t value);
uint32_t rig_load(struct rig *rig, enum tensix_core core, uint32_t addr);
bool rig_drain(struct rig *rig, enum tensix_core core);
void rig_push_all(struct rig *rig, enum tensix_core core, const uint32_t *insns, size_t count);

#define rig_push(rig, core, ...)                                   \
	rig_push_all(rig, core, (const uint32_t[]){ __VA_ARGS__ }, \
		     sizeof((uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

#endif
