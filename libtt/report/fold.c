// SPDX-License-Identifier: MIT
/* Grouping the tiles that are in the same state, with the odd ones out first. */
#include <stdlib.h>
#include <string.h>

#include "report.h"

static int word_tile(struct report_tile *tile)
{
	for_each_core(tile, core) {
		size_t size;
		FILE *out = open_memstream(&core->doing, &size);

		if (!out)
			return tt_fail_memory();
		tt_word_core(out, core);
		if (fclose(out) || !core->doing)
			return tt_fail_memory();
	}
	return 0;
}

static bool same_place(const struct report_core *a, const struct report_core *b)
{
	if (!a->place.file || !b->place.file)
		return a->dump.pc == b->dump.pc;
	return a->place.line == b->place.line && !strcmp(a->place.file, b->place.file);
}

static bool same_state(const struct report_tile *a, const struct report_tile *b)
{
	for (int i = 0; i < DRM_TT_NUM_CORES; i++) {
		const struct report_core *one = &a->cores[i], *other = &b->cores[i];

		if (one->used != other->used ||
		    (one->used && strcmp(one->doing, other->doing) != 0) ||
		    one->dump.waypoint != other->dump.waypoint ||
		    (one->dump.state != TT_CORE_IDLE && !same_place(one, other)))
			return false;
	}
	return a->program == b->program && a->dump.queue == b->dump.queue;
}

static bool is_culprit(const struct drm_tt_dump *header, const struct report_tile *tile)
{
	for_each_core(tile, core) {
		if (core->dump.state == TT_CORE_FAULTED)
			return true;
	}
	return header->cause == DRM_TT_CAUSE_DEADLOCK && tile->dump.x == header->deadlock_x &&
	       tile->dump.y == header->deadlock_y;
}

static int compare_groups(const void *left, const void *right)
{
	const struct report_group *a = left, *b = right;

	return b->culprit - a->culprit ?: (int)a->count - (int)b->count ?:
	       a->first->dump.y - b->first->dump.y ?: a->first->dump.x - b->first->dump.x;
}

int tt_report_fold(struct tt_report *report)
{
	for (uint32_t i = 0; i < report->num_tiles; i++) {
		struct report_group *group = report->groups, *end = group + report->num_groups;
		struct report_tile *tile = report->tiles[i];
		int ret = word_tile(tile);

		if (ret)
			return ret;
		while (group < end && !same_state(group->first, tile))
			group++;
		if (group == end) {
			report->num_groups++;
			group->first = tile;
		} else {
			group->last->next = tile;
		}
		group->last = tile;
		group->count++;
		group->culprit |= is_culprit(&report->header, tile);
	}
	qsort(report->groups, report->num_groups, sizeof(*report->groups), compare_groups);
	return 0;
}
