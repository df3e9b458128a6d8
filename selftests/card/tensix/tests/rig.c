// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../util.h"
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

void rig_power_on(struct rig *rig, enum tensix_chip chip, uint64_t seed)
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
		.chip = chip,
		.l1 = (uint8_t *)rig->l1,
		.l1_size = RIG_L1_SIZE,
		.seed = seed,
		.ops = &ops,
		.tile = rig,
	};

	memset(rig, 0, sizeof(*rig));
	rig->chip = chip;
	rig->tx = tensix_create(&params);
	if (!rig->tx)
		abort();
}

static bool next_event(struct rig *rig)
{
	uint64_t event = tensix_next_event(rig->tx);

	if (event == TENSIX_IDLE)
		return false;
	rig->cycle = max64(rig->cycle, event);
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

void rig_configure(struct rig *rig, unsigned int word, uint32_t value)
{
	rig_store(rig, TENSIX_CORE_B, RIG_CONFIG(word), value);
	rig_settle(rig);
}

static void store_config(struct rig *rig, const uint32_t (*config)[2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		rig_store(rig, TENSIX_CORE_B, RIG_CONFIG(config[i][0]), config[i][1]);
}

static void store_pack_loop(struct rig *rig, uint32_t count, uint32_t step, uint32_t last)
{
	const uint32_t words[] = { 1, count, NOP, NOP, NOP, step, NOP, last, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		rig_store(rig, PACKER, RIG_MOP(i), words[i]);
}

static void set_up_blackhole(struct rig *rig)
{
	static const uint32_t config[][2] = {
		{ 1, 5 << 25 },	    { 12, 32 << 16 },	 { 24, 0xffff },
		{ 28, 0x1000 },	    { 70, 0x551 },	 { 69, RIG_TILE_OUT / 16 - 1 },
		{ 64, 0x15 },	    { 65, 0x40001 },	 { 72, 0x25 },
		{ 73, 0xf },	    { 84, 0x40 },	 { 76, RIG_TILE_A / 16 - 1 },
		{ 86, 0x100 },	    { 112, 0x1000015 },	 { 113, 0x40001 },
		{ 120, 0x25 },	    { 121, 0xf },	 { 124, RIG_TILE_B / 16 - 1 },
	};

	store_config(rig, config, ARRAY_SIZE(config));
	store_pack_loop(rig, 16, 0x41000000, 0x41008001);
	rig_push(rig, UNPACKER, SETC16(5, 4));
	rig_push(rig, MATH, SETC16(12, 0x0808), SETC16(28, 8));
	rig_push(rig, PACKER, SETC16(37, 4), SETC16(38, 0x20), 0x5e803c00);
}

static void set_up_wormhole(struct rig *rig)
{
	static const uint32_t config[][2] = {
		{ 1, 5 << 25 | 5 << 21 | 5 << 17 },	{ 8, 32 << 12 }, { 20, 0xffff },
		{ 52, 0x15 },	    { 53, 0x40001 },	{ 60, 0x25 },
		{ 61, 0xf },	    { 72, 0x40 },	{ 64, RIG_TILE_A / 16 - 1 },
		{ 74, 0x100 },	    { 92, 0x1000015 },	{ 93, 0x40001 },
		{ 100, 0x25 },	    { 101, 0xf },	{ 104, RIG_TILE_B / 16 - 1 },
	};
	static const uint32_t packer_words[] = { 56, 84, 96, 124 };

	store_config(rig, config, ARRAY_SIZE(config));
	for (uint32_t n = 0; n < ARRAY_SIZE(packer_words); n++) {
		/* The others' addresses count from the first one's. */
		uint32_t address = n ? n * 512 / 16 : 1U << 31 | RIG_TILE_OUT / 16;
		const uint32_t own[][2] = {
			{ 24 + n, 0x1000 },		{ 152 + n, 16 * n },
			{ packer_words[n] + 2, 0x551 },	{ packer_words[n] + 1, address - 1 },
		};

		store_config(rig, own, ARRAY_SIZE(own));
	}
	store_pack_loop(rig, 1, NOP, 0x41000f01);
	rig_push(rig, UNPACKER, SETC16(3, 4));
	rig_push(rig, MATH, SETC16(7, 0x0808), SETC16(23, 8));
	rig_push(rig, PACKER, 0x5e83fc00);
}

/*
 * An UNPACR moves a tile of bf16, modifier 0 steps the FPU by eight rows and modifier 1 not at all,
 * and a MOP of the packer's thread packs the first tile of Dst.
 */
void rig_set_up_bf16(struct rig *rig)
{
	if (rig->chip == TENSIX_WORMHOLE)
		set_up_wormhole(rig);
	else
		set_up_blackhole(rig);
	rig_push(rig, UNPACKER, 0x5e6ffc00);
	rig_push(rig, MATH, ZEROACC_ALL, 0xa3100004);
	rig_settle(rig);
}

void rig_fill_sources(struct rig *rig)
{
	rig_push(rig, UNPACKER, UNPACK_A, UNPACK_B);
	rig_settle(rig);
}

/* Runs on, and says whether the fault since the last call has @words in it. "" means no fault. */
bool rig_outcome_is(struct rig *rig, const char *words)
{
	bool matches;

	rig_settle(rig);
	matches = *words ? !!strstr(rig->fault, words) : !*rig->fault;
	if (!matches)
		printf("# fault: \"%s\"\n", rig->fault);
	*rig->fault = 0;
	return matches;
}

/* Whether the race is refused, and passes with its remedy. */
bool rig_catches(struct rig *rig, const struct rig_race *race)
{
	for (int remedied = 0; remedied < 2; remedied++) {
		tensix_reset(rig->tx);
		rig_set_up_bf16(rig);
		rig_fill_sources(rig);
		rig_store(rig, race->core, RIG_GPR(0), 1);
		if (remedied)
			rig_push(rig, race->core, race->first, race->remedy, race->second);
		else
			rig_push(rig, race->core, race->first, race->second);
		if (!rig_outcome_is(rig, remedied ? "" : race->words))
			return false;
	}
	return true;
}

/* From the first push of what the caller pushed since @start until the thread is idle. */
uint64_t rig_cycles_since(struct rig *rig, enum tensix_core core, uint64_t start)
{
	return rig_drain(rig, core) ? rig->cycle - (start + 1) : TENSIX_IDLE;
}

uint16_t rig_bf16(int value)
{
	float real = (float)value;
	uint32_t bits;

	memcpy(&bits, &real, sizeof(bits));
	return bits >> 16;
}
