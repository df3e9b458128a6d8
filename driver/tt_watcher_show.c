// SPDX-License-Identifier: GPL-2.0
/* debugfs "watcher": a live dump as text. */

#include <linux/ctype.h>
#include <linux/seq_file.h>

#include "tt_debugfs.h"
#include "tt_tile.h"
#include "tt_watcher_priv.h"

static const char *tt_name_in(const char * const *names, size_t count, u32 index)
{
	return index < count ? names[index] : "?";
}

static void tt_show_core(struct seq_file *seq, const struct drm_tt_dump_tile *tile,
			 const struct drm_tt_dump_core *core)
{
	static const char * const states[] = { "finished", "running", "draining", "faulted" };
	static const char * const waits[] = {
		[TT_WAIT_CB_DATA] = "pages in circular buffer",
		[TT_WAIT_CB_SPACE] = "space in circular buffer",
		[TT_WAIT_SEMAPHORE] = "semaphore",
		[TT_WAIT_SEMAPHORE_MIN] = "semaphore",
		[TT_WAIT_NOC] = "NoC barrier",
		[TT_WAIT_REMOTE_CB_DATA] = "pages in remote circular buffer",
		[TT_WAIT_REMOTE_CB_SPACE] = "space in remote circular buffer",
		[TT_WAIT_TENSIX] = "the coprocessor",
		[TT_WAIT_PAUSE] = "the end of a pause",
	};
	const char *wait = tt_name_in(waits, ARRAY_SIZE(waits), core->wait);
	char waypoint[5] = "-";

	for (u32 i = 0, rest = core->waypoint; rest; rest >>= BITS_PER_BYTE)
		waypoint[i++] = isascii(rest) && isgraph(rest) ? rest : '?';

	seq_printf(seq, "%2u,%-2u %2u,%-2u %5u %7u %-6s %-8s %#8x %-8s", tile->x, tile->y,
		   tile->noc_x, tile->noc_y, tile->queue, tile->program, tt_core_name(core->core),
		   tt_name_in(states, ARRAY_SIZE(states), core->state), core->pc, waypoint);

	if (!(core->flags & DRM_TT_DUMP_CORE_HAS_VALUE))
		seq_printf(seq, " %s\n", wait ?: "-");
	else if (tt_waits_on_cb(core->wait))
		seq_printf(seq, " %s %u: wanted %u, held %u, capacity %u\n", wait, core->wait_on,
			   core->wait_for, core->value, core->limit);
	else if (core->limit)
		seq_printf(seq, " %s %u: wanted %u, value %u\n", wait, core->limit - 1,
			   core->wait_for, core->value);
	else
		seq_printf(seq, " %s at %#x: wanted %u, value %u\n", wait, core->wait_on,
			   core->wait_for, core->value);
}

/* The section after @section, the first if that is NULL, or NULL after the last. */
static const struct drm_tt_section *tt_next_section(const struct tt_dump *dump,
						    const struct drm_tt_section *section)
{
	const void *next = section ? (const void *)(section + 1) + section->size : dump + 1;

	return next < tt_dump_bytes(dump) + dump->header.size ? next : NULL;
}

static void tt_show_dump(struct seq_file *seq, const struct tt_dump *dump)
{
	const struct drm_tt_section *section = NULL;
	const struct drm_tt_dump_tile *tile = NULL;

	while ((section = tt_next_section(dump, section))) {
		const struct drm_tt_dump_program *program = (const void *)(section + 1);

		if (section->type != DRM_TT_SECTION_PROGRAM)
			continue;
		seq_printf(seq, "program %u: ", program->id);
		tt_seq_text(seq, program->name);
		seq_putc(seq, '\n');
	}

	seq_printf(seq, "%-5s %-5s %5s %7s %-6s %-8s %8s %-8s %s\n", "tile", "noc", "queue",
		   "program", "core", "state", "pc", "waypoint", "waits_for");
	while ((section = tt_next_section(dump, section))) {
		if (section->type == DRM_TT_SECTION_TILE)
			tile = (const void *)(section + 1);
		if (section->type == DRM_TT_SECTION_CORE)
			tt_show_core(seq, tile, (const void *)(section + 1));
	}
}

int tt_watcher_show(struct seq_file *seq, void *unused)
{
	struct tt_dump *dump __free(tt_dump) = tt_dump_live(tt_seq_device(seq), 0, INVALID_UID);

	if (IS_ERR(dump))
		return PTR_ERR(dump);

	tt_show_dump(seq, dump);
	return 0;
}
