// SPDX-License-Identifier: GPL-2.0
/* Building a dump from a look at the tiles. */

#include <linux/jhash.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "firmware/abi/ring.h"

#include "tt_watcher_priv.h"

/* These bound the time that a dump takes, whatever the tiles say. */
#define TT_MAX_STATES		16	/* that get their counts and values read */
#define TT_MAX_TEXTS		16
#define TT_MAX_TEXT_SIZE	1024

static_assert(sizeof_field(struct drm_tt_dump_core, detail) ==
	      sizeof_field(struct tt_watch, detail));

struct tt_dumper {
	struct tt_watcher *watcher;
	struct tt_dump *dump;
	DECLARE_BITMAP(chosen, TT_MAX_GRID * TT_MAX_GRID);

	u32 tile;			/* the one that is being dumped */
	const struct tt_tile_state *state;
	struct tt_program *program;	/* NULL if the tile names none that exists */

	u32 num_states;
	u32 states[TT_MAX_STATES];	/* hashes */
	u32 num_texts;
	u64 texts[TT_MAX_TEXTS];	/* program and address */
	struct tt_tile_counts counts;
	u32 words[1 + TT_MAX_TEXT_SIZE / 4];
};

static void tt_dump_release(struct kref *ref)
{
	kvfree(container_of(ref, struct tt_dump, ref));
}

void tt_dump_put(struct tt_dump *dump)
{
	if (!IS_ERR_OR_NULL(dump))
		kref_put(&dump->ref, tt_dump_release);
}

/* A live dump of no tiles. */
struct tt_dump *tt_dump_create(struct tt_device *tdev)
{
	struct tt_dump *dump = kvmalloc(sizeof(*dump), GFP_KERNEL);

	if (!dump)
		return NULL;

	kref_init(&dump->ref);
	dump->capacity = sizeof(*dump);
	dump->header = (struct drm_tt_dump){
		.magic = DRM_TT_DUMP_MAGIC,
		.version = DRM_TT_DUMP_VERSION,
		.size = sizeof(dump->header),
		.sections = sizeof(dump->header),
		.arch = tdev->chip->arch,
		.time_ns = ktime_get_real_ns(),
	};
	strscpy(dump->header.pci_address, pci_name(tdev->pdev));
	return dump;
}

/* Returns the section's zeroed body, or NULL with an error left in the watcher. */
static void *tt_add_section(struct tt_dumper *dumper, u32 type, size_t size)
{
	struct drm_tt_section section = { .type = type, .size = ALIGN(size, 4) };
	size_t at = offsetof(struct tt_dump, header) + dumper->dump->header.size;
	size_t end = at + sizeof(section) + section.size;
	struct tt_dump *dump = dumper->dump;

	if (end > dump->capacity) {
		dump = kvrealloc(dump, 2 * end, GFP_KERNEL);
		if (!dump) {
			dumper->watcher->error = -ENOMEM;
			return NULL;
		}
		dump->capacity = 2 * end;
		dumper->dump = dump;
	}
	dump->header.size += end - at;
	memcpy((void *)dump + at, &section, sizeof(section));
	return memset((void *)dump + at + sizeof(section), 0, section.size);
}

static void tt_put_section(struct tt_dumper *dumper, u32 type, const void *data, size_t size)
{
	void *body = tt_add_section(dumper, type, size);

	if (body)
		memcpy(body, data, size);
}

static void tt_dump_program(struct tt_dumper *dumper)
{
	const struct tt_program *program = dumper->program;
	struct drm_tt_dump_program *out;
	u32 earlier;

	for_each_set_bit(earlier, dumper->chosen, dumper->tile) {
		if (dumper->watcher->tiles[earlier].running.program_id ==
		    program->launch.program_id)
			return;
	}

	out = tt_add_section(dumper, DRM_TT_SECTION_PROGRAM,
			     struct_size(out, origins, program->origins_size));
	if (!out)
		return;

	out->id = program->launch.program_id;
	memcpy(out->entry, program->entry, sizeof(out->entry));
	memcpy(out->name, program->name, sizeof(out->name));
	memcpy(out->origins, program->origins, program->origins_size);
}

static bool tt_is_in_image(const struct tt_dumper *dumper, u32 addr)
{
	const struct tt_program *program = dumper->program;

	return program && addr - program->launch.image_l1 < program->launch.image_size;
}

static void tt_dump_text(struct tt_dumper *dumper, u32 addr)
{
	u64 key = (u64)dumper->state->running.program_id << 32 | addr;
	char *text = (char *)&dumper->words[1];
	u32 size = 0, ends = 0, word = 0;

	for (u32 i = 0; i < dumper->num_texts; i++) {
		if (dumper->texts[i] == key)
			return;
	}
	if (dumper->num_texts == TT_MAX_TEXTS)
		return;

	dumper->texts[dumper->num_texts++] = key;
	dumper->words[0] = addr;
	for (; ends < 2 && size < TT_MAX_TEXT_SIZE && tt_is_in_image(dumper, addr); addr++) {
		if (!size || IS_ALIGNED(addr, 4))
			word = tt_look_word(dumper->watcher, dumper->tile, round_down(addr, 4));
		text[size] = word >> addr % 4 * BITS_PER_BYTE;
		ends += !text[size++];
	}
	tt_put_section(dumper, DRM_TT_SECTION_TEXT, dumper->words, sizeof(u32) + size);
}

static void tt_dump_values(struct tt_dumper *dumper, u32 core)
{
	u32 total = dumper->state->watch[core].pushed, count = min(total, TT_RECENT_VALUES);
	struct tt_watcher *watcher = dumper->watcher;

	dumper->words[0] = total;
	for (u32 age = 1; age <= count; age++) {
		u32 index = (total - age) % TT_RECENT_VALUES;
		u32 at = offsetof(struct tt_mailbox, recent[core][index]);

		dumper->words[age] = tt_look_word(watcher, dumper->tile,
						  watcher->tdev->fw.header.mailbox + at);
	}
	if (count)
		tt_put_section(dumper, DRM_TT_SECTION_VALUES, dumper->words,
			       (1 + count) * sizeof(u32));
}

/* Returns 1 + the index of the launch's semaphore at @addr, or 0. */
static u32 tt_semaphore_number(const struct tt_dumper *dumper, u32 addr)
{
	u32 offset = addr - dumper->state->running.command - sizeof(struct tt_cmd_launch);

	if (!dumper->program || offset % TT_SEMAPHORE_STRIDE ||
	    offset / TT_SEMAPHORE_STRIDE >= dumper->program->launch.num_semaphores)
		return 0;
	return 1 + offset / TT_SEMAPHORE_STRIDE;
}

/* Returns whether what the core waits on could be read. */
static bool tt_read_operand(struct tt_dumper *dumper, struct drm_tt_dump_core *core)
{
	const struct tt_watch *watch = &dumper->state->watch[core->core];
	struct tt_watcher *watcher = dumper->watcher;
	struct drm_tt_dump_cb cb;

	switch (core->wait) {
	case TT_WAIT_CB_DATA:
	case TT_WAIT_CB_SPACE:
		core->wait_for = TT_CB_WAIT_PAGES(watch->wait_for);
		if (!dumper->program)
			return false;
		cb = tt_look_cb(watcher, dumper->tile, dumper->program, core->wait_on);
		core->value = tt_pages_held(watch, &cb);
		core->deferred = (u16)(TT_CB_WAIT_COUNT(watch->wait_for) -
				       (core->wait == TT_WAIT_CB_DATA ? cb.popped : cb.pushed));
		/* A core that has moved on since the look is past the count that it noted. */
		if (core->core < TT_TRISC0 || core->deferred > cb.capacity) {
			core->value = (u16)(cb.pushed - cb.popped);
			core->deferred = 0;
		}
		core->limit = cb.capacity;
		return cb.capacity;
	case TT_WAIT_SEMAPHORE:
	case TT_WAIT_SEMAPHORE_MIN:
	case TT_WAIT_REMOTE_CB_DATA:
	case TT_WAIT_REMOTE_CB_SPACE:
		if (!tt_is_l1(watcher, core->wait_on, sizeof(u32)))
			return false;
		core->limit = tt_semaphore_number(dumper, core->wait_on);
		break;
	case TT_WAIT_NOC:
		if (!tt_is_niu_counter(core->wait_on))
			return false;
		break;
	default:
		return false;
	}
	core->value = tt_look_word(watcher, dumper->tile, core->wait_on);
	return true;
}

static void tt_describe_core(struct tt_dumper *dumper, u32 index, struct drm_tt_dump_core *core)
{
	const struct tt_watch *watch = &dumper->state->watch[index];

	*core = (struct drm_tt_dump_core){
		.core = index,
		.state = watch->state,
		.pc = watch->pc,
		.waypoint = watch->waypoint,
		.stack_used = watch->state == TT_CORE_IDLE ? watch->stack_last : watch->stack_used,
		.stack_size = watch->stack_size,
	};
	if (watch->state == TT_CORE_FAULTED) {
		core->fault = watch->fault;
		memcpy(core->detail, watch->detail, sizeof(core->detail));
	} else if (watch->state == TT_CORE_RUNNING && watch->wait) {
		core->wait = watch->wait;
		core->wait_on = watch->wait_on;
		core->wait_for = watch->wait_for;
		if (tt_read_operand(dumper, core))
			core->flags = DRM_TT_DUMP_CORE_HAS_VALUE;
	} else if (watch->operation) {
		core->flags = DRM_TT_DUMP_CORE_IN_OPERATION;
	}
}

static bool tt_is_new_state(struct tt_dumper *dumper, const struct drm_tt_dump_core *cores)
{
	u32 hash = jhash(cores, TT_NUM_CORES * sizeof(*cores), dumper->state->running.program_id);

	for (u32 i = 0; i < dumper->num_states; i++) {
		if (dumper->states[i] == hash)
			return false;
	}
	if (dumper->num_states == TT_MAX_STATES)
		return false;

	dumper->states[dumper->num_states++] = hash;
	return true;
}

static void tt_dump_counts(struct tt_dumper *dumper)
{
	struct tt_tile_counts *counts = &dumper->counts;

	tt_look_counts(dumper->watcher, dumper->tile, dumper->program, counts);
	for (u32 i = 0; i < TT_MAX_CBS; i++) {
		if (counts->cbs[i].capacity)
			tt_put_section(dumper, DRM_TT_SECTION_CB, &counts->cbs[i],
				       sizeof(counts->cbs[i]));
	}
	tt_put_section(dumper, DRM_TT_SECTION_NOC, &counts->noc, sizeof(counts->noc));
}

static void tt_dump_tile(struct tt_dumper *dumper)
{
	const struct tt_topology *topology = &dumper->watcher->tdev->topology;
	u32 x = dumper->tile % topology->grid_width, y = dumper->tile / topology->grid_width;
	const struct tt_tile_state *state = dumper->state;
	const struct tt_program *program = dumper->program;
	struct drm_tt_dump_core cores[TT_NUM_CORES] = {};
	struct drm_tt_dump_tile tile = {
		.x = x,
		.y = y,
		.noc_x = topology->noc_x[x],
		.noc_y = topology->noc_y[y],
		.program = state->running.program_id,
		.queue = state->running.queue,
	};
	unsigned long used = 0;
	bool in_full;
	u32 core;

	for (core = 0; core < TT_NUM_CORES; core++) {
		if (state->watch[core].state != TT_CORE_IDLE || (program && program->entry[core])) {
			__set_bit(core, &used);
			tt_describe_core(dumper, core, &cores[core]);
		}
	}
	in_full = program && tt_is_new_state(dumper, cores);

	tt_put_section(dumper, DRM_TT_SECTION_TILE, &tile, sizeof(tile));
	for_each_set_bit(core, &used, TT_NUM_CORES) {
		tt_put_section(dumper, DRM_TT_SECTION_CORE, &cores[core], sizeof(cores[core]));
		if (cores[core].fault == TT_CORE_FAULT_ASSERT)
			tt_dump_text(dumper, cores[core].detail[0]);
		if (in_full)
			tt_dump_values(dumper, core);
	}
	if (in_full && !tt_tile_is_idle(state))
		tt_dump_counts(dumper);
}

/* Choose a busy tile, and those of its launch that have finished: one of them is often at fault. */
static void tt_choose_launch(struct tt_dumper *dumper, u32 busy)
{
	struct tt_watcher *watcher = dumper->watcher;
	const struct tt_running_launch *running = &watcher->tiles[busy].running;
	u32 width = watcher->tdev->topology.grid_width;
	union {
		u32 word;
		struct tt_rect rect;
	} tiles;

	__set_bit(busy, dumper->chosen);
	if (!tt_is_l1(watcher, running->command, sizeof(struct tt_cmd_launch)))
		return;

	tiles.word = tt_look_word(watcher, busy,
				  running->command + offsetof(struct tt_cmd_launch, tiles));
	for (u32 tile = 0; tile < watcher->num_tiles; tile++) {
		if (tile % width - tiles.rect.x < tiles.rect.width &&
		    tile / width - tiles.rect.y < tiles.rect.height &&
		    !memcmp(&watcher->tiles[tile].running, running, sizeof(*running)))
			__set_bit(tile, dumper->chosen);
	}
}

static void tt_choose_tiles(struct tt_dumper *dumper, const struct tt_queue *queue, bool idle)
{
	struct tt_watcher *watcher = dumper->watcher;

	for (u32 tile = 0; tile < watcher->num_tiles; tile++) {
		const struct tt_tile_state *state = &watcher->tiles[tile];

		if (test_bit(tile, dumper->chosen) ||
		    (queue && state->running.queue != queue->slot))
			continue;
		if (!tt_tile_is_idle(state))
			tt_choose_launch(dumper, tile);
		else if (idle && xa_load(&watcher->programs, state->running.program_id))
			__set_bit(tile, dumper->chosen);
	}
}

/* Look at the tiles, and dump those that work for @queue, or for anyone if it is NULL. */
struct tt_dump *tt_dump_tiles(struct tt_watcher *watcher, const struct tt_queue *queue, bool idle)
{
	struct tt_dumper *dumper __free(kfree) = kzalloc(sizeof(*dumper), GFP_KERNEL);

	if (!dumper)
		return ERR_PTR(-ENOMEM);
	if (tt_look(watcher))
		return ERR_PTR(watcher->error);

	dumper->watcher = watcher;
	dumper->dump = tt_dump_create(watcher->tdev);
	if (!dumper->dump)
		return ERR_PTR(-ENOMEM);

	tt_choose_tiles(dumper, queue, idle);
	for_each_set_bit(dumper->tile, dumper->chosen, watcher->num_tiles) {
		dumper->state = &watcher->tiles[dumper->tile];
		dumper->program = tt_watcher_get_program(watcher,
							 dumper->state->running.program_id);
		if (dumper->program)
			tt_dump_program(dumper);
		tt_dump_tile(dumper);
		if (dumper->program)
			tt_program_put(dumper->program);
	}

	if (!watcher->error)
		return dumper->dump;
	tt_dump_put(dumper->dump);
	return ERR_PTR(watcher->error);
}
