// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

#define THREAD_DRAIN 0xffe80004

static void l1_written(void *tile, uint32_t addr, uint32_t size, uint64_t cycle)
{
}

static void wake(void *tile, enum tensix_core core, uint64_t cycle)
{
	((struct rig *)tile)->woken = true;
}

static void changed(void *tile, uint64_t cycle)
{
}

static void fault(void *tile, enum tensix_core core, int thread, uint32_t pc, const char *why)
{
	struct rig *rig = tile;

	snprintf(rig->fault, sizeof(rig->fault), "%s", why);
	rig->fault_core = core;
	rig->fault_pc = pc;
}

static void invalidate_icache(void *tile, unsigned int cores)
{
}

static bool reg_write(void *tile, uint32_t addr, uint32_t value, uint64_t cycle)
{
	((struct rig *)tile)->signalled_at = cycle;
	return true;
}

void rig_power_on(struct rig *rig, uint64_t seed)
{
	static const struct tensix_ops ops = {
		.l1_written = l1_written,
		.wake = wake,
		.changed = changed,
		.fault = fault,
		.invalidate_icache = invalidate_icache,
		.reg_write = reg_write,
	};
	struct tensix_params params = {
		.chip = TENSIX_BLACKHOLE,
		.l1 = (uint8_t *)rig->l1,
		.l1_size = RIG_L1_SIZE,
		.seed = seed,
		.ops = &ops,
		.tile = rig,
	};

	memset(rig, 0, sizeof(*rig));
	rig->tx = tensix_create(&params);
	if (!rig->tx)
		abort();
}

static bool next_event(struct rig *rig)
{
	uint64_t event = tensix_next_event(rig->tx);

	if (event == TENSIX_IDLE)
		return false;
	if (event > rig->cycle)
		rig->cycle = event;
	tensix_run(rig->tx, rig->cycle);
	return true;
}

/* Runs until nothing more can happen, and every unit has long been idle. */
void rig_settle(struct rig *rig)
{
	while (next_event(rig))
		continue;
	rig->cycle += 1000;
}

/* Returns TENSIX_BLOCKED only if the core would hang. */
static enum tensix_access make_access(struct rig *rig, enum tensix_core core, uint32_t addr,
				      uint32_t *value, bool write)
{
	rig->cycle++;
	for (;;) {
		uint32_t pc = rig->cycle;
		enum tensix_access outcome =
			write ? tensix_store(rig->tx, core, pc, addr, *value, rig->cycle) :
				tensix_load(rig->tx, core, pc, addr, value, rig->cycle);

		if (outcome != TENSIX_BLOCKED)
			return outcome;
		for (rig->woken = false; !rig->woken;)
			if (!next_event(rig))
				return TENSIX_BLOCKED;
	}
}

enum tensix_access rig_store(struct rig *rig, enum tensix_core core, uint32_t addr, uint32_t value)
{
	return make_access(rig, core, addr, &value, true);
}

uint32_t rig_load(struct rig *rig, enum tensix_core core, uint32_t addr)
{
	uint32_t value;

	make_access(rig, core, addr, &value, false);
	return value;
}

bool rig_drain(struct rig *rig, enum tensix_core core)
{
	uint32_t value;

	return make_access(rig, core, THREAD_DRAIN, &value, false) == TENSIX_DONE;
}

void rig_push_all(struct rig *rig, enum tensix_core core, const uint32_t *insns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		rig_store(rig, core, RIG_PUSH, insns[i]);
}

/*
 * An UNPACR moves a tile of bf16, modifier 0 steps the FPU by eight rows and modifier 1 not at all,
 * and a MOP of the packer's thread packs the first tile of Dst.
 */
void rig_set_up_bf16(struct rig *rig)
{
	static const uint32_t config[][2] = {
		{ 1, 5 << 25 },	    { 12, 32 << 16 },	 { 24, 0xffff },
		{ 28, 0x1000 },	    { 70, 0x551 },	 { 69, RIG_TILE_OUT / 16 - 1 },
		{ 64, 0x15 },	    { 65, 0x40001 },	 { 72, 0x25 },
		{ 73, 0xf },	    { 84, 0x40 },	 { 76, RIG_TILE_A / 16 - 1 },
		{ 86, 0x100 },	    { 112, 0x1000015 },	 { 113, 0x40001 },
		{ 120, 0x25 },	    { 121, 0xf },	 { 124, RIG_TILE_B / 16 - 1 },
	};
	static const uint32_t pack_loop[] = {
		1, 16, 0x02000000, 0x02000000, 0x02000000, 0x41000000, 0x02000000, 0x41008001, 0,
	};

	for (size_t i = 0; i < sizeof(config) / sizeof(*config); i++)
		rig_store(rig, TENSIX_CORE_B, RIG_CONFIG(config[i][0]), config[i][1]);
	for (size_t i = 0; i < sizeof(pack_loop) / sizeof(*pack_loop); i++)
		rig_store(rig, PACKER, RIG_MOP(i), pack_loop[i]);
	rig_push(rig, UNPACKER, 0xb2050004, 0x5e6ffc00);
	rig_push(rig, MATH, 0xb20c0808, 0xb21c0008, 0x10180000, 0xa3100004);
	rig_push(rig, PACKER, 0xb2250004, 0xb2260020, 0x5e803c00);
	rig_settle(rig);
}
