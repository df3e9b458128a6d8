// SPDX-License-Identifier: GPL-2.0
/*
 * Putting a spinning core to sleep.
 *
 * The core's state is marked at the target of a backward jump. If it comes back there with the same
 * registers and private RAM, has had no effect on anything else, and all that it read is unchanged,
 * then it will go round in the same way until one of those words changes. The mark moves on after
 * ever longer intervals (Brent's method), which finds loops of any length and nesting.
 */
#include "tile.h"

#define PATIENCE_MIN 24
#define PATIENCE_MAX 65536

static void begin_turn(struct spin *spin, uint64_t time)
{
	spin->start = time;
	spin->watched = 0;
}

static void mark(struct core *core, uint32_t pc, uint64_t time)
{
	struct spin *spin = &core->spin;

	spin->pc = pc;
	spin->patience = min64(max64(2 * (uint64_t)spin->patience, PATIENCE_MIN), PATIENCE_MAX);
	spin->deadline = time + spin->patience;
	spin->repeats = 0;
	spin->marked_ram_hash = spin->ram_hash;
	memcpy(spin->marked_x, core->x, sizeof(spin->marked_x));
	begin_turn(spin, time);
}

static bool state_recurs(struct core *core)
{
	struct spin *spin = &core->spin;

	if (core->x[spin->differing] != spin->marked_x[spin->differing] ||
	    spin->ram_hash != spin->marked_ram_hash)
		return false;
	if (!memcmp(core->x, spin->marked_x, sizeof(spin->marked_x)))
		return true;
	for (spin->differing = 1; core->x[spin->differing] == spin->marked_x[spin->differing];)
		spin->differing++;
	return false;
}

static bool watches_hold(const struct core *core)
{
	for (unsigned int i = 0; i < core->spin.watched; i++)
		if (get32(core->watches[i].word) != core->watches[i].value)
			return false;
	return true;
}

static void fall_asleep(struct core *core, uint64_t time)
{
	struct spin *spin = &core->spin;
	struct tile *tile = core->tile;

	spin->start = time;
	spin->watches_registers = false;
	spin->l1_first = UINT32_MAX;
	spin->l1_end = 0;
	for (unsigned int i = 0; i < spin->watched; i++) {
		uintptr_t addr = (uintptr_t)core->watches[i].word - (uintptr_t)tile->l1;

		if (addr < card.chip.l1_size) {
			spin->l1_first = min64(spin->l1_first, addr);
			spin->l1_end = max64(spin->l1_end, addr + 4);
		} else {
			spin->watches_registers = true;
		}
	}
	core->state = CORE_ASLEEP;
	core->time = NEVER;
	tile->sleepers |= BIT(core->id);
	card.stats[STAT_SLEEPS]++;
}

/* The core has jumped back to @pc, the mark or past its deadline. Returns true if it now sleeps. */
bool spin_check(struct core *core, uint32_t pc, uint64_t time)
{
	struct spin *spin = &core->spin;
	uint32_t period = time - spin->start;

	if (pc != spin->pc || !state_recurs(core)) {
		if (time >= spin->deadline)
			mark(core, pc, time);
		return false;
	}

	/* Cache misses and wrong guesses slow the first turns, so wait for a steady one. */
	if (watches_hold(core) && (period == spin->period || ++spin->repeats > 2)) {
		spin->period = period;
		fall_asleep(core, time);
		return true;
	}
	spin->period = period;
	spin->deadline = time + max64(spin->patience, 2 * (uint64_t)period);
	begin_turn(spin, time);
	return false;
}

/*
 * Something that a sleeping core may watch has changed at @time. It resumes at the head of the
 * first turn that would have seen a change, which may have begun already.
 */
void spin_rouse(struct core *core, uint64_t time)
{
	const struct spin *spin = &core->spin;

	for (unsigned int i = 0; i < spin->watched; i++) {
		const struct watch *watch = &core->watches[i];
		uint64_t read = spin->start + watch->phase, turns = 0;

		if (get32(watch->word) == watch->value)
			continue;
		if (time > read)
			turns = (time - read + spin->period - 1) / spin->period;
		if (spin->start + turns * spin->period < core->time) {
			core->time = spin->start + turns * spin->period;
			tile_wake(core->tile, core->id, core->time);
		}
	}
}
