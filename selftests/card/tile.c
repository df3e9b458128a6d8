// SPDX-License-Identifier: GPL-2.0
/*
 * The tiles, and the order in which things happen inside one. A tile is a single event of the card.
 * In its turn it runs its actors in exact order, up to the horizon beyond which a packet that
 * another tile has yet to send could reach it.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "tile.h"

struct tile *tiles;
unsigned int tile_count;

/* The tile whose turn it is. */
static struct tile *running;

/* Makes @actor due at @time. */
void tile_wake(struct tile *tile, unsigned int actor, uint64_t time)
{
	tile->due[actor] = time;
	if (tile == running) {
		timeline.limit = min64(timeline.limit, time);
	} else if (!tile->turn.next || time < tile->turn.time) {
		event_cancel(&tile->turn);
		event_schedule(&tile->turn, time);
	}
}

void tile_schedule(struct tile *tile, struct event *event, uint64_t time)
{
	struct event *prev = &tile->packets;

	event->time = time;
	if (time < tile->due[ACTOR_NOC])
		tile_wake(tile, ACTOR_NOC, time);
	else
		for (prev = prev->prev; prev->time > time;)
			prev = prev->prev;
	event_link_after(event, prev);
}

/* After each call into the coprocessor. */
void tile_follow_tensix(struct tile *tile)
{
	uint64_t time = tensix_next_event(tile->tensix);

	if (time < tile->due[ACTOR_TENSIX])
		tile_wake(tile, ACTOR_TENSIX, time);
	else
		tile->due[ACTOR_TENSIX] = time;
}

static void run_packet(struct tile *tile)
{
	struct event *event = event_pop(&tile->packets);

	tile->due[ACTOR_NOC] = tile->packets.next->time;
	event->run(event);
}

static void take_turn(struct event *event)
{
	struct tile *tile = container_of(event, struct tile, turn);
	uint64_t first, second;

	card.stats[STAT_TURNS]++;
	decoder_collect();
	running = tile;
	for (;;) {
		unsigned int actor = ACTOR_NOC;

		first = tile->due[ACTOR_NOC];
		second = NEVER;
		for (int i = ACTOR_TENSIX; i >= 0; i--) {
			uint64_t due = tile->due[i];

			second = min64(second, max64(first, due));
			actor = due < first ? (unsigned int)i : actor;
			first = min64(first, due);
		}
		if (first > timeline.horizon)
			break;

		tile->time = first;
		timeline.limit = min64(second, timeline.horizon);
		if (actor == ACTOR_NOC) {
			run_packet(tile);
		} else if (actor == ACTOR_TENSIX) {
			tile->due[actor] = tensix_run(tile->tensix, first);
		} else {
			tile->due[actor] = NEVER;
			core_run(&tile->cores[actor]);
		}
	}
	running = NULL;
	if (first != NEVER)
		event_schedule(&tile->turn, first);
}

static void on_l1_written(void *tile, uint32_t addr, uint32_t size, uint64_t cycle)
{
	tile_l1_changed(tile, addr, size, cycle);
}

static void on_wake(void *context, enum tensix_core core, uint64_t cycle)
{
	struct tile *tile = context;

	core_unblock(&tile->cores[core], cycle);
}

static void on_changed(void *context, uint64_t cycle)
{
	struct tile *tile = context;

	tile->tensix_changes++;
	tile_registers_changed(tile, cycle);
}

static void on_fault(void *context, enum tensix_core core, int thread, uint32_t pc, const char *why)
{
	struct tile *tile = context;
	struct origin origin = { &tile->cores[core], pc };

	if (thread < 0)
		refuse(origin, "coprocessor: %s", why);
	else
		refuse(origin, "coprocessor thread %d: %s", thread, why);
}

static void on_invalidate_icache(void *context, unsigned int cores)
{
	struct tile *tile = context;

	for (unsigned int i = 0; i < TENSIX_CORES; i++)
		if (cores & BIT(i))
			core_empty_icache(&tile->cores[i]);
}

static bool on_reg_write(void *tile, uint32_t addr, uint32_t value, uint64_t cycle)
{
	return tile_write_stream(tile, addr, value, cycle);
}

static const struct tensix_ops tensix_ops = {
	.l1_written = on_l1_written,
	.wake = on_wake,
	.changed = on_changed,
	.fault = on_fault,
	.invalidate_icache = on_invalidate_icache,
	.reg_write = on_reg_write,
};

static void tile_create(struct tile *tile, struct node *node)
{
	node->tile = tile;
	tile->node = node;
	tile->turn.run = take_turn;
	event_list_init(&tile->packets);
	tile->packets.time = NEVER;
	memset(tile->due, 0xff, sizeof(tile->due));
	tile->l1 = garbage_map(NULL, card.chip.l1_size);
	if (card.chip.code_ram_size)
		tile->code_ram.bytes = garbage_map(NULL, card.chip.code_ram_size);
	tile->tensix = must(tensix_create(&(struct tensix_params){
		.chip = card.chip.tensix,
		.l1 = tile->l1,
		.l1_size = card.chip.l1_size,
		.seed = card_random(),
		.ops = &tensix_ops,
		.tile = tile,
	}));

	for (unsigned int i = 0; i < TENSIX_CORES; i++) {
		struct core *core = &tile->cores[i];

		core->tile = tile;
		core->id = i;
		core->ram_size = card.chip.cores[i].ram_size;
		core->icache_mask = card.chip.cores[i].icache_size / LINE_BYTES - 1;
		core_empty_icache(core);
	}
}

void tiles_create(void)
{
	tiles = must(calloc((size_t)card.chip.width * card.chip.height, sizeof(*tiles)));
	for (unsigned int y = 0; y < card.chip.height; y++)
		for (unsigned int x = 0; x < card.chip.width; x++)
			if (grid_node(x, y)->kind == NODE_TENSIX)
				tile_create(&tiles[tile_count++], grid_node(x, y));
}

void tiles_destroy(void)
{
	for (struct tile *tile = tiles; tile < tiles + tile_count; tile++) {
		tensix_destroy(tile->tensix);
		munmap(tile->l1, card.chip.l1_size);
		if (tile->code_ram.bytes)
			munmap(tile->code_ram.bytes, card.chip.code_ram_size);
	}
	free(tiles);
	tile_count = 0;
}

void tiles_hold_cores(void)
{
	for (struct tile *tile = tiles; tile < tiles + tile_count; tile++)
		tile_set_soft_reset(tile, tile_all_cores_held(), timeline.now);
}

/* Everything but L1 returns to its state at power-on. */
void tiles_reset(void)
{
	tiles_hold_cores();
	for (struct tile *tile = tiles; tile < tiles + tile_count; tile++) {
		tensix_reset(tile->tensix);
		tile_follow_tensix(tile);
		tile_reset_registers(tile);
	}
}

void tiles_lose_l1(void)
{
	for (struct tile *tile = tiles; tile < tiles + tile_count; tile++) {
		garbage_map(tile->l1, card.chip.l1_size);
		if (tile->code_ram.bytes)
			garbage_map(tile->code_ram.bytes, card.chip.code_ram_size);
	}
}
