// SPDX-License-Identifier: MIT
/* Decoding a dump, of which nothing is trusted. */
#include <stdlib.h>
#include <string.h>

#include "report.h"

#define MAX_DUMP_SIZE (64 << 20)

struct parser {
	struct tt_report *report;
	struct report_tile *tile;	/* the last ones, or NULL */
	struct report_core *core;
	const char *body;		/* of the section */
	size_t size;
};

static int refuse_broken(const char *how)
{
	return tt_fail(-EINVAL, "the dump is damaged: %s", how);
}

/* Take the section's fixed part into @to, which is zero, and leave the rest. */
static void take(struct parser *parser, void *to, size_t size)
{
	size = MIN(size, parser->size);
	memcpy(to, parser->body, size);
	parser->body += size;
	parser->size -= size;
}

/* Two NULs follow, so that there are two strings even in text that was cut short. */
static char *take_text(const struct parser *parser)
{
	char *text = calloc(1, parser->size + 2);

	return text ? memcpy(text, parser->body, parser->size) : NULL;
}

static int parse_program(struct parser *parser)
{
	struct tt_report *report = parser->report;
	struct drm_tt_dump_program dump = {};
	struct report_program *program;

	if (report->num_programs == REPORT_MAX_TILES)
		return refuse_broken("it has more programs than a card has tiles");
	program = calloc(1, sizeof(*program));
	if (!program)
		return tt_fail_memory();
	report->programs[report->num_programs++] = program;

	take(parser, &dump, sizeof(dump));
	program->id = dump.id;
	memcpy(program->name, dump.name, sizeof(dump.name));
	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		program->kernels[core].entry = dump.entry[core];
	program->origins = take_text(parser);
	if (!program->origins)
		return tt_fail_memory();
	tt_origins_unpack(program, parser->size);
	return 0;
}

static int parse_tile(struct parser *parser)
{
	struct tt_report *report = parser->report;
	struct report_tile *tile;

	if (report->num_tiles == REPORT_MAX_TILES)
		return refuse_broken("it has more tiles than any card");
	tile = calloc(1, sizeof(*tile));
	if (!tile)
		return tt_fail_memory();
	report->tiles[report->num_tiles++] = tile;
	parser->tile = tile;
	parser->core = NULL;

	take(parser, &tile->dump, sizeof(tile->dump));
	if (tile->dump.x >= DRM_TT_MAX_GRID || tile->dump.y >= DRM_TT_MAX_GRID)
		return refuse_broken("a tile is outside any grid");
	tile->program = &report->unknown;
	for (uint32_t i = 0; i < report->num_programs; i++) {
		if (report->programs[i]->id == tile->dump.program)
			tile->program = report->programs[i];
	}
	return 0;
}

static int parse_core(struct parser *parser)
{
	struct drm_tt_dump_core dump = {};
	struct report_kernel *kernel;

	take(parser, &dump, sizeof(dump));
	if (dump.core >= DRM_TT_NUM_CORES)
		return refuse_broken("it names a core that no tile has");

	/* Only a kernel with checks writes these words. */
	kernel = &parser->tile->program->kernels[dump.core];
	if (kernel->checked) {
		kernel->stack_used = MAX(kernel->stack_used, dump.stack_used);
		kernel->stack_size = MAX(kernel->stack_size, dump.stack_size);
	}

	parser->core = &parser->tile->cores[dump.core];
	*parser->core = (struct report_core){ .used = true, .dump = dump, .kernel = kernel };
	memcpy(parser->core->waypoint, &dump.waypoint, sizeof(dump.waypoint));
	return 0;
}

static int parse_text(struct parser *parser)
{
	struct tt_report *report = parser->report;
	struct report_text *text;

	if (report->num_texts == REPORT_MAX_TILES)
		return 0;
	text = &report->texts[report->num_texts++];
	text->program = parser->tile->dump.program;
	take(parser, &text->address, sizeof(text->address));
	text->text = take_text(parser);
	return text->text ? 0 : tt_fail_memory();
}

static void parse_values(struct parser *parser, struct report_core *core)
{
	if (!core)
		return;
	take(parser, &core->total_values, sizeof(core->total_values));
	core->num_values = MIN(parser->size / sizeof(uint32_t), TT_RECENT_VALUES);
	take(parser, core->values, sizeof(core->values));
}

static int parse_section(struct parser *parser, uint32_t type)
{
	struct report_tile *tile = parser->tile;

	if (!tile && type >= DRM_TT_SECTION_CORE && type <= DRM_TT_SECTION_NOC)
		return refuse_broken("a part of a tile comes before any tile");

	switch (type) {
	case DRM_TT_SECTION_PROGRAM:
		return parse_program(parser);
	case DRM_TT_SECTION_TILE:
		return parse_tile(parser);
	case DRM_TT_SECTION_CORE:
		return parse_core(parser);
	case DRM_TT_SECTION_TEXT:
		return parse_text(parser);
	case DRM_TT_SECTION_VALUES:
		parse_values(parser, parser->core);
		return 0;
	case DRM_TT_SECTION_CB:
		if (tile->num_cbs < DRM_TT_MAX_CBS)
			take(parser, &tile->cbs[tile->num_cbs++], sizeof(tile->cbs[0]));
		return 0;
	case DRM_TT_SECTION_NOC:
		tile->has_noc = true;
		take(parser, &tile->noc, sizeof(tile->noc));
		return 0;
	default:
		return 0;
	}
}

static int parse_sections(struct tt_report *report)
{
	struct parser parser = { .report = report };
	const char *data = report->data;
	struct drm_tt_section section;
	int ret = 0;

	for (size_t at = report->header.sections; !ret && at < report->header.size;
	     at += section.size) {
		if (report->header.size - at < sizeof(section))
			return refuse_broken("it ends inside a section's header");
		memcpy(&section, data + at, sizeof(section));
		at += sizeof(section);
		if (section.size > report->header.size - at)
			return refuse_broken("a section passes its end");
		parser.body = data + at;
		parser.size = section.size;
		ret = parse_section(&parser, section.type);
	}
	return ret;
}

static void find_assertion(const struct tt_report *report, const struct report_tile *tile,
			   struct report_core *core)
{
	for (uint32_t i = 0; i < report->num_texts; i++) {
		const struct report_text *text = &report->texts[i];

		if (text->program == tile->dump.program && text->address == core->dump.detail[0]) {
			core->assert_file = text->text;
			core->assert_expression = text->text + strlen(text->text) + 1;
		}
	}
}

static int check_header(const void *data, size_t size, struct drm_tt_dump *header)
{
	if (size < sizeof(header->magic) || memcmp(data, DRM_TT_DUMP_MAGIC, sizeof(header->magic)))
		return tt_fail(-EINVAL, "this is not a dump of tt_accel");
	if (size < sizeof(*header))
		return tt_fail(-EINVAL, "the dump is truncated: it has only %zu bytes", size);
	memcpy(header, data, sizeof(*header));
	if (header->version > DRM_TT_DUMP_VERSION)
		return tt_fail(-EINVAL, "the dump has version %u, newer than this library's %d",
			       header->version, DRM_TT_DUMP_VERSION);
	if (header->size > size)
		return tt_fail(-EINVAL, "the dump is truncated: it has %zu of its %u bytes", size,
			       header->size);
	if (!header->version || header->sections < sizeof(*header) ||
	    header->sections > header->size || header->size > MAX_DUMP_SIZE)
		return refuse_broken("its header makes no sense");
	header->pci_address[sizeof(header->pci_address) - 1] = '\0';
	header->command[sizeof(header->command) - 1] = '\0';
	return 0;
}

static int decode(struct tt_report *report, const void *data, size_t size)
{
	int ret = check_header(data, size, &report->header);

	if (ret)
		return ret;
	report->data = malloc(report->header.size);
	if (!report->data)
		return tt_fail_memory();
	memcpy(report->data, data, report->header.size);
	tt_origins_unpack(&report->unknown, 0);
	ret = parse_sections(report);
	if (ret)
		return ret;

	for (uint32_t i = 0; i < report->num_tiles; i++) {
		for_each_core(report->tiles[i], core) {
			if (core->dump.fault == TT_CORE_FAULT_ASSERT)
				find_assertion(report, report->tiles[i], core);
		}
	}
	tt_report_find_places(report);
	return tt_report_fold(report);
}

int tt_report_parse(const void *data, size_t size, struct tt_report **out)
{
	struct tt_report *report = calloc(1, sizeof(*report));
	int ret;

	*out = NULL;
	if (!report)
		return tt_fail_memory();
	ret = decode(report, data, size);
	if (ret)
		tt_report_destroy(report);
	else
		*out = report;
	return ret;
}

const struct drm_tt_dump *tt_report_dump(const struct tt_report *report)
{
	return report->data;
}

uint32_t tt_report_paused(const struct tt_report *report)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < report->num_tiles; i++) {
		for_each_core(report->tiles[i], core)
			count += core->dump.wait == TT_WAIT_PAUSE;
	}
	return count;
}

void tt_report_destroy(struct tt_report *report)
{
	if (!report)
		return;
	for (uint32_t i = 0; i < report->num_tiles; i++) {
		for_each_core(report->tiles[i], core) {
			free(core->place.file);
			free(core->place.call);
			free(core->doing);
		}
		free(report->tiles[i]);
	}
	for (uint32_t i = 0; i < report->num_programs; i++) {
		free(report->programs[i]->origins);
		free(report->programs[i]);
	}
	for (uint32_t i = 0; i < report->num_texts; i++)
		free(report->texts[i].text);
	free(report->data);
	free(report);
}
