// SPDX-License-Identifier: MIT
/* Cores print at once and in pieces, so each has a line of its own until that is whole. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../internal.h"
#include "print.h"

/* A longer line is broken, so that a kernel that never ends one cannot use up memory. */
#define MAX_LINE	65536

struct tt_line {
	char prefix[24];
	uint32_t program;
	size_t length;
	char text[];
};

static int parse_tiles(const char *text, struct drm_tt_tiles *tiles)
{
	unsigned long numbers[] = { 0, 0, 1, 1 };
	const char *rest = text;

	for (int i = 0; i < 4 && *rest >= '0' && *rest <= '9'; i++) {
		numbers[i] = strtoul(rest, (char **)&rest, 10);
		if (numbers[i] > DRM_TT_MAX_GRID || (i >= 2 && !numbers[i]))
			break;
		if (!*rest && i % 2) {
			*tiles = tt_tiles(numbers[0], numbers[1], numbers[2], numbers[3]);
			return 0;
		}
		if (*rest++ != (i == 2 ? 'x' : ','))
			break;
	}
	return tt_fail(-EINVAL, "TT_PRINT_TILES must be X,Y or X,Y,WxH, such as 0,0,2x1");
}

static bool is_core(const char *text, size_t length, uint32_t core)
{
	const char *name = tt_record_core_name(core);

	return length == strlen(name) && !strncasecmp(text, name, length);
}

static int parse_cores(const char *text, uint32_t *cores)
{
	do {
		size_t length = strcspn(text, ",");
		uint32_t core = 0;

		while (core < DRM_TT_NUM_CORES && !is_core(text, length, core))
			core++;
		if (core == DRM_TT_NUM_CORES)
			return tt_fail(-EINVAL, "TT_PRINT_CORES must list some of %s",
				       "brisc,ncrisc,trisc0,trisc1,trisc2");
		*cores |= 1U << core;
		text += length;
	} while (*text++);
	return 0;
}

int tt_print_config_from_environment(struct tt_print_config *config)
{
	const char *tiles = secure_getenv("TT_PRINT_TILES");
	const char *cores = secure_getenv("TT_PRINT_CORES");
	int err = 0;

	if (tiles && *tiles)
		err = parse_tiles(tiles, &config->tiles);
	if (!err && cores && *cores)
		err = parse_cores(cores, &config->cores);
	return err;
}

static FILE *output(const struct tt_printer *printer)
{
	return printer->config.file ? printer->config.file : stdout;
}

static bool is_wanted(const struct tt_print_config *config, const struct drm_tt_record *record)
{
	if (config->cores && !(config->cores >> record->core & 1))
		return false;
	return !config->tiles.width ||
	       ((uint32_t)(record->x - config->tiles.x) < config->tiles.width &&
		(uint32_t)(record->y - config->tiles.y) < config->tiles.height);
}

static void write_line(struct tt_printer *printer, const char *prefix, const char *text,
		       size_t length)
{
	fprintf(output(printer), "%s%.*s\n", prefix, (int)length, text);
	printer->written = true;
}

static void end_line(struct tt_printer *printer, struct tt_line **line)
{
	write_line(printer, (*line)->prefix, (*line)->text, (*line)->length);
	free(*line);
	*line = NULL;
	printer->unfinished--;
}

static int extend_line(struct tt_printer *printer, struct tt_line **line,
		       const struct tt_line *start, const char *text, size_t length)
{
	struct tt_line *longer = realloc(*line, sizeof(*longer) + length +
					 (*line ? (*line)->length : 0));

	if (!longer)
		return -ENOMEM;
	if (!*line) {
		*longer = *start;
		printer->unfinished++;
	}
	memcpy(longer->text + longer->length, text, length);
	longer->length += length;
	*line = longer;
	return 0;
}

static int add_text(struct tt_printer *printer, const struct drm_tt_record *record,
		    uint32_t program, const char *text)
{
	struct tt_line **line = &printer->lines[tt_record_stream(record)];
	struct tt_line start = { .program = program };

	sprintf(start.prefix, "(%u,%u) %s: ", record->x, record->y,
		tt_record_core_name(record->core));
	if (*line && (*line)->program != program)
		end_line(printer, line);
	while (*text) {
		const char *end = strchrnul(text, '\n');

		if (!*line && *end)
			write_line(printer, start.prefix, text, end - text);
		else if (extend_line(printer, line, &start, text, end - text))
			return -ENOMEM;
		else if (*end || (*line)->length >= MAX_LINE)
			end_line(printer, line);
		text = *end ? end + 1 : end;
	}
	return 0;
}

int tt_printer_add(struct tt_printer *printer, const struct drm_tt_record *record,
		   const struct tt_name *name)
{
	const struct drm_tt_record_name *detail = tt_record_detail(name->record);
	char *text = NULL;
	size_t length;
	FILE *memory;
	int err;

	if (!is_wanted(&printer->config, record))
		return 0;
	if (!printer->lines)
		printer->lines = calloc((size_t)TT_NUM_STREAMS, sizeof(struct tt_line *));
	memory = printer->lines ? open_memstream(&text, &length) : NULL;
	if (!memory)
		return -ENOMEM;
	tt_print_format(memory, name->name.text, tt_record_detail(record), record->value);
	err = fclose(memory) ? -ENOMEM : add_text(printer, record, detail->program, text);
	free(text);
	return err;
}

/* No kernel is left that could finish its line. */
void tt_printer_end_lines(struct tt_printer *printer)
{
	for (struct tt_line **line = printer->lines; printer->unfinished; line++) {
		if (*line)
			end_line(printer, line);
	}
}

void tt_printer_flush(struct tt_printer *printer)
{
	if (printer->written)
		fflush(output(printer));
	printer->written = false;
}

void tt_printer_fini(struct tt_printer *printer)
{
	tt_printer_end_lines(printer);
	tt_printer_flush(printer);
	free(printer->lines);
}
