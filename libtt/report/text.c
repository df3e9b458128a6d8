// SPDX-License-Identifier: MIT
/* A report for people to read. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../records/stream.h"
#include "../text.h"
#include "report.h"

/* Print part of a line that holds others' text, which must not reach a terminal as it is. */
static __attribute__((format(printf, 2, 3))) void put(FILE *out, const char *format, ...)
{
	char *raw, *safe = NULL;
	va_list args;

	va_start(args, format);
	if (vasprintf(&raw, format, args) >= 0) {
		safe = tt_escape_text(raw, true);
		free(raw);
	}
	va_end(args);
	fputs(safe ?: "(out of memory)", out);
	free(safe);
}

static void write_heading(const struct drm_tt_dump *header, FILE *out)
{
	time_t seconds = (time_t)(header->time_ns / 1000000000);
	char when[32] = "";
	struct tm local;

	if (header->cause == DRM_TT_CAUSE_LIVE)
		fputs("Live state", out);
	else if (header->cause == DRM_TT_CAUSE_TIMEOUT)
		fprintf(out, "Report of a timeout after %u ms", header->timeout_ms);
	else if (header->cause == DRM_TT_CAUSE_DEADLOCK)
		fprintf(out, "Report of a deadlock on tile (%u,%u)", header->deadlock_x,
			header->deadlock_y);
	else
		fprintf(out, "Report of a %s fault",
			header->cause == DRM_TT_CAUSE_FAULT ? "kernel's" : "firmware");

	if (header->cause != DRM_TT_CAUSE_LIVE)
		put(out, ": job %llu of %s[%u]", header->seq, header->command, header->pid);
	if (localtime_r(&seconds, &local))
		strftime(when, sizeof(when), "%F %T", &local);
	put(out, ", card %s, %s", header->pci_address, when);
	fputc('\n', out);
}

static void write_range(FILE *out, unsigned int first, unsigned int last)
{
	fprintf(out, "%u", first);
	if (last != first)
		fprintf(out, "-%u", last);
}

static void write_rectangle(FILE *out, const struct drm_tt_dump_tile *first,
			    const struct drm_tt_dump_tile *last, bool noc)
{
	fputs(" (", out);
	write_range(out, noc ? first->noc_x : first->x, noc ? last->noc_x : last->x);
	fputc(',', out);
	write_range(out, noc ? first->noc_y : first->y, noc ? last->noc_y : last->y);
	fputc(')', out);
}

static bool has_all(const struct drm_tt_dump_tile *const *row, int first, int last)
{
	while (first <= last && row[first])
		first++;
	return first > last;
}

/* Cover the group with rectangles. */
static void write_tiles(FILE *out, const struct report_group *group, bool noc)
{
	const struct drm_tt_dump_tile *left[DRM_TT_MAX_GRID + 1][DRM_TT_MAX_GRID + 1] = {};

	for (const struct report_tile *tile = group->first; tile; tile = tile->next)
		left[tile->dump.y][tile->dump.x] = &tile->dump;

	for (int i = 0; i < REPORT_MAX_TILES; i++) {
		int x = i % DRM_TT_MAX_GRID, y = i / DRM_TT_MAX_GRID, right = x, bottom = y;

		if (!left[y][x])
			continue;
		while (left[y][right + 1])
			right++;
		while (has_all(left[bottom + 1], x, right))
			bottom++;
		write_rectangle(out, left[y][x], left[bottom][right], noc);
		for (; y <= bottom; y++) {
			for (int column = x; column <= right; column++)
				left[y][column] = NULL;
		}
	}
}

static void write_core(FILE *out, const struct report_core *core)
{
	const struct report_kernel *kernel = core->kernel;
	uint32_t pc = core->dump.pc;

	fprintf(out, "  %-7s", tt_record_core_name(core->dump.core));
	if (core->place.file)
		put(out, "%s:%d", core->place.file, core->place.line);
	else if (pc && core->dump.state != TT_CORE_IDLE)
		put(out, "%s+%#x", *kernel->name ? kernel->name : "L1", pc - kernel->entry);
	else
		put(out, "%s", *kernel->name ? kernel->name : "its kernel");
	if (core->place.call)
		put(out, " in %s()", core->place.call);
	if (*core->waypoint)
		put(out, " after waypoint %s", core->waypoint);
	put(out, " %s", core->doing);
	fputc('\n', out);
}

/* What may differ within a group is shown for its first tile. */
static void write_details(FILE *out, const struct report_tile *tile)
{
	char subject[16];

	snprintf(subject, sizeof(subject), "  On (%u,%u),", tile->dump.x, tile->dump.y);
	for (uint32_t i = 0; i < tile->num_cbs; i++) {
		const struct drm_tt_dump_cb *cb = &tile->cbs[i];

		fprintf(out, "%s circular buffer %u holds %u of %u pages: %u pushed, %u popped\n",
			subject, cb->index, (uint16_t)(cb->pushed - cb->popped), cb->capacity,
			cb->pushed, cb->popped);
	}
	if (tile->has_noc)
		fprintf(out,
			"%s NoC 0 and 1 have %u and %u requests unanswered, %u and %u unsent\n",
			subject, tile->noc.unanswered[0], tile->noc.unanswered[1],
			tile->noc.unsent[0], tile->noc.unsent[1]);
	for_each_core(tile, core) {
		if (!core->num_values)
			continue;
		fprintf(out, "%s %s's last %u of %u values, newest first:", subject,
			tt_record_core_name(core->dump.core), core->num_values, core->total_values);
		for (uint32_t i = 0; i < core->num_values; i++)
			fprintf(out, " %#x", core->values[i]);
		fputc('\n', out);
	}
}

static void write_group(FILE *out, const struct report_group *group)
{
	const struct report_tile *tile = group->first;

	if (group->count == 1)
		fputs("\nTile", out);
	else
		fprintf(out, "\n%u tiles", group->count);
	write_tiles(out, group, false);
	fputs(", NoC", out);
	write_tiles(out, group, true);
	put(out, ", program %s:", *tile->program->name ? tile->program->name : "unknown");
	fputc('\n', out);
	for_each_core(tile, core)
		write_core(out, core);
	write_details(out, tile);
}

static void write_stack(FILE *out, const struct report_kernel *kernel, int core)
{
	if (!kernel->stack_used)
		return;
	put(out, "  %-7s%s has used %u of %u bytes of stack", tt_record_core_name(core),
	    kernel->name, kernel->stack_used, kernel->stack_size);
	fputc('\n', out);
}

static void write_origin(FILE *out, const struct report_kernel *kernel, int core)
{
	if (!*kernel->name)
		return;
	put(out, "  %-7s%s%s, build %s", tt_record_core_name(core), kernel->name,
	    kernel->checked ? " with checks" : "",
	    *kernel->build_id ? kernel->build_id : "unknown");
	if (kernel->found)
		put(out, ", in %s", kernel->file);
	else if (*kernel->file)
		put(out, ", not found in %s, so without source lines", kernel->file);
	else
		fputs(", in no file, so without source lines", out);
	fputc('\n', out);
}

static void write_kernels(FILE *out, const struct report_program *program, bool only_stacks)
{
	for (int core = 0; core < DRM_TT_NUM_CORES && !only_stacks; core++)
		write_origin(out, &program->kernels[core], core);
	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		write_stack(out, &program->kernels[core], core);
}

static void write_text(const struct tt_report *report, FILE *out)
{
	write_heading(&report->header, out);
	if (report->header.flags & DRM_TT_DUMP_NO_EVIDENCE)
		fputs("There is no evidence: the firmware did not answer in time.\n", out);
	else if (!report->num_tiles && report->header.cause == DRM_TT_CAUSE_LIVE)
		fputs("No kernel is running.\n", out);
	else if (!report->num_tiles)
		fputs("No kernel was running: the job was copying, waiting or between launches.\n",
		      out);

	for (uint32_t i = 0; i < report->num_groups; i++)
		write_group(out, &report->groups[i]);
	for (uint32_t i = 0; i < report->num_programs; i++) {
		fputc('\n', out);
		put(out, "Kernels of program %s:", report->programs[i]->name);
		fputc('\n', out);
		write_kernels(out, report->programs[i], false);
	}
}

int tt_report_write(const struct tt_report *report, enum tt_report_format format, FILE *file)
{
	int ret = 0;

	switch (format) {
	case TT_REPORT_TEXT:
		write_text(report, file);
		break;
	case TT_REPORT_JSON:
		ret = tt_report_write_json(report, file);
		break;
	case TT_REPORT_STACKS:
		for (uint32_t i = 0; i < report->num_programs; i++)
			write_kernels(file, report->programs[i], true);
		break;
	default:
		return tt_fail(-EINVAL, "there is no report format %d", format);
	}
	return ret ?: tt_finish_writing(file, "report");
}
