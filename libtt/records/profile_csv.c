// SPDX-License-Identifier: MIT
/*
 * A profile as tt-metal's profile_log_device.csv. It has a row for each end of a zone, and its
 * readers pair those with a stack, so each core's rows are sorted by time.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../text.h"
#include "profile.h"

#define COLUMNS "PCIe slot, core_x, core_y, RISC processor type, timer_id, "			\
	"time[cycles since reset], data, run host ID, trace id, trace id counter, zone name, "	\
	"type, source line, source file, meta data\n"

/* At equal times, in the order that keeps zones nested. */
enum edge {
	ZONE_END,
	FIRMWARE_START,
	ZONE_START,
	POINT,
	EMPTY_ZONE_END,
	KERNEL_END,
	FIRMWARE_END,
};

/* The fields that all rows of one name share, quoted. */
struct label {
	const char *name;
	const char *file;
	uint32_t line;
	uint16_t timer_id;
};

struct marker {
	uint64_t cycles;
	const struct drm_tt_record *raw;
	const struct label *label;
	uint16_t card;
	uint8_t noc_x;
	uint8_t noc_y;
	uint8_t edge;
};

struct csv {
	struct tt_pool pool;
	struct marker *markers;
	size_t count;
};

/* Quote as RFC 4180 asks, and put ' before what a spreadsheet would take for a formula. */
static const char *quote(struct csv *csv, const char *text)
{
	char *safe = tt_escape_text(text, true);
	char *field = safe ? malloc(2 * strlen(safe) + 4) : NULL, *to = field;
	bool quoted = strpbrk(text, ",\"");

	if (field) {
		if (quoted)
			*to++ = '"';
		if (strspn(safe + strspn(safe, " "), "=+-@"))
			*to++ = '\'';
		for (const char *from = safe; *from; *to++ = *from++) {
			if (*from == '"')
				*to++ = '"';
		}
		if (quoted)
			*to++ = '"';
		*to = '\0';
	}
	free(safe);
	return tt_pool_keep(&csv->pool, field);
}

/* Readers only expect that both ends of a zone have the same. */
static uint16_t timer_id(const struct tt_profile_name *name)
{
	uint32_t hash = name->line;

	for (const char *text = name->text; *text; text++)
		hash = hash * 31 + (unsigned char)*text;
	return hash ^ hash >> 16;
}

static struct label *make_label(struct csv *csv, const struct tt_profile_name *name)
{
	struct label *label = tt_pool_keep(&csv->pool, malloc(sizeof(*label)));

	if (!label)
		return NULL;
	*label = (struct label){ quote(csv, name->text), quote(csv, name->file), name->line,
				 timer_id(name) };
	return label->name && label->file ? label : NULL;
}

static int add_marker(struct csv *csv, const struct tt_profile_record *record, enum edge edge,
		      uint64_t cycles)
{
	if (tt_array_grow(&csv->markers, csv->count, sizeof(struct marker)))
		return -ENOMEM;
	csv->markers[csv->count++] = (struct marker){
		.cycles = cycles,
		.raw = record->raw,
		.label = *tt_profile_cache(record),
		.card = tt_profile_card_index(record),
		.noc_x = record->card->noc_x[record->raw->x],
		.noc_y = record->card->noc_y[record->raw->y],
		.edge = edge,
	};
	return 0;
}

static int add_record(const struct tt_profile_record *record, void *data)
{
	const struct drm_tt_record_kernel *firmware = tt_record_detail(record->raw);
	const struct drm_tt_record *raw = record->raw;
	uint64_t end = raw->cycles + raw->value;
	void **label = tt_profile_cache(record);
	struct csv *csv = data;

	/* A lone start, or a dispatch that overlaps earlier kernels, would break the stack. */
	if (!tt_record_is_profile(raw) || raw->type == DRM_TT_RECORD_START ||
	    raw->type == DRM_TT_RECORD_DISPATCH)
		return 0;
	if (!*label)
		*label = make_label(csv, record->name);
	if (!*label)
		return -ENOMEM;
	if (!tt_record_is_span(raw))
		return add_marker(csv, record, POINT, raw->cycles);
	if (add_marker(csv, record, ZONE_START, raw->cycles))
		return -ENOMEM;
	if (raw->type != DRM_TT_RECORD_KERNEL)
		return add_marker(csv, record, raw->value ? ZONE_END : EMPTY_ZONE_END, end);
	if (add_marker(csv, record, KERNEL_END, end) ||
	    add_marker(csv, record, FIRMWARE_START, raw->cycles - firmware->before))
		return -ENOMEM;
	return add_marker(csv, record, FIRMWARE_END, end + firmware->after);
}

#define ORDER(a, b)	(((a) > (b)) - ((a) < (b)))

static uint64_t place(const struct marker *marker)
{
	return (uint64_t)marker->card * DRM_TT_MAX_GRID * DRM_TT_MAX_GRID * DRM_TT_NUM_CORES +
	       tt_record_stream(marker->raw);
}

static int compare_markers(const void *left, const void *right)
{
	const struct marker *a = left, *b = right;

	if (place(a) != place(b))
		return ORDER(place(a), place(b));
	if (a->cycles != b->cycles)
		return ORDER(a->cycles, b->cycles);
	if (a->edge != b->edge)
		return ORDER(a->edge, b->edge);
	/* An outer zone is written after the inner one. */
	return a->edge == ZONE_START ? ORDER(b->raw, a->raw) : ORDER(a->raw, b->raw);
}

static const char *marker_type(const struct marker *marker)
{
	if (marker->edge == ZONE_START || marker->edge == FIRMWARE_START)
		return "ZONE_START";
	if (marker->edge != POINT)
		return "ZONE_END";
	return marker->raw->type == DRM_TT_RECORD_SUM ? "ZONE_TOTAL" :
	       marker->raw->type == DRM_TT_RECORD_EVENT ? "TS_EVENT" : "TS_DATA";
}

static void write_marker(FILE *file, const struct marker *marker)
{
	static const char *const cores[] = { "BRISC", "NCRISC", "TRISC_0", "TRISC_1", "TRISC_2" };
	static const char *const firmware[] = { "BRISC-FW", "NCRISC-FW", "TRISC-FW", "TRISC-FW",
						"TRISC-FW" };
	const struct drm_tt_record *raw = marker->raw;
	const struct drm_tt_record_noc *noc = tt_record_detail(raw);
	struct label label = *marker->label;

	if (marker->edge == FIRMWARE_START || marker->edge == FIRMWARE_END)
		label = (struct label){ firmware[raw->core], "", 0, label.timer_id + 1 };
	fprintf(file, "%u,%u,%u,%s,%u,%" PRIu64 ",%llu,%u,,,%s,%s,%u,%s,", marker->card,
		marker->noc_x, marker->noc_y, cores[raw->core], label.timer_id, marker->cycles,
		marker->edge == POINT ? raw->value : 0, raw->launch, label.name,
		marker_type(marker), label.line, label.file);
	if (raw->type == DRM_TT_RECORD_NOC)
		fprintf(file, "{\"noc\":\"NOC_%u\";\"dst_x\":%u;\"dst_y\":%u;\"num_bytes\":%llu}",
			noc->noc, noc->x, noc->y, raw->value);
	fputc('\n', file);
}

int tt_profile_write_csv(const struct tt_profile *profile, FILE *file)
{
	static const struct drm_tt_device no_card;
	const struct drm_tt_device *card = tt_profile_card(profile);
	struct csv csv = {};
	int err = tt_profile_for_each(profile, add_record, &csv);

	if (!card)
		card = &no_card;
	fprintf(file, "ARCH: %s, CHIP_FREQ[MHz]: %u, Max Compute Cores: %u\n",
		card->arch == DRM_TT_ARCH_WORMHOLE ? "wormhole_b0" : tt_arch_name(card->arch),
		card->max_clock_mhz, card->grid_width * card->grid_height);
	fputs(COLUMNS, file);
	if (csv.count)
		qsort(csv.markers, csv.count, sizeof(struct marker), compare_markers);
	for (size_t i = 0; !err && i < csv.count; i++)
		write_marker(file, &csv.markers[i]);
	free(csv.markers);
	tt_pool_free(&csv.pool);
	return err;
}
