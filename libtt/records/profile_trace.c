// SPDX-License-Identifier: MIT
/*
 * A profile in the Trace Event Format, which Perfetto opens. A tile is shown as a process and its
 * cores as threads. There may be millions of events, so json-c writes only each name, once.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../json.h"
#include "profile.h"

/* Above any of Linux's. A card has a process for each tile, then one for dispatch. */
#define FIRST_PID	10000000
#define NUM_TILES	(DRM_TT_MAX_GRID * DRM_TT_MAX_GRID)
#define PIDS_PER_CARD	1000
#define TIDS_PER_PID	8

struct card {
	bool named[NUM_TILES + 1];
	struct {
		const char *unfinished;	/* the name of a kernel that has only started */
		int64_t start_ns;
		bool named;
	} cores[NUM_TILES][DRM_TT_NUM_CORES];
};

struct trace {
	FILE *file;
	struct tt_pool pool;
	struct card **cards;
	uint32_t num_cards;
	uint32_t host_pid;	/* the last that was named */
	uint64_t events;
	uint64_t dropped;
};

/* Begin an event, and leave it open for more members. */
static void begin(struct trace *trace, char phase, uint32_t pid, uint32_t tid)
{
	fprintf(trace->file, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u", trace->events++ ? "," : "",
		phase, pid, tid);
}

static void put_time(struct trace *trace, const char *key, int64_t ns)
{
	if (ns < 0)
		ns = 0;
	fprintf(trace->file, ",\"%s\":%" PRId64 ".%03d", key, ns / 1000, (int)(ns % 1000));
}

static void put_label(struct trace *trace, const char *what, uint32_t pid, uint32_t tid,
		      const char *label)
{
	begin(trace, 'M', pid, tid);
	fprintf(trace->file, ",\"name\":\"%s_name\",\"args\":{\"name\":\"%s\"}}", what, label);
}

/* The members that all events of one name share, ending inside their "args". */
static char *describe(struct trace *trace, const struct tt_profile_name *name)
{
	struct json_object *strings[] = {
		new_text(name->text), new_text(name->program), new_text(name->file),
	};
	const char *quoted[3];
	char *text = NULL;

	for (int i = 0; i < 3; i++)
		quoted[i] = strings[i] ? json_object_to_json_string_ext(strings[i], JSON_ONE_LINE) :
					 NULL;
	if (quoted[0] && quoted[1] && quoted[2] &&
	    asprintf(&text, ",\"name\":%s,\"args\":{\"program\":%s,\"file\":%s,\"line\":%u",
		     quoted[0], quoted[1], quoted[2], name->line) < 0)
		text = NULL;
	for (int i = 0; i < 3; i++)
		json_object_put(strings[i]);
	return tt_pool_keep(&trace->pool, text);
}

static void put_call(struct trace *trace, const struct tt_profile_record *record)
{
	if (trace->host_pid != record->pid)
		put_label(trace, "process", record->pid, record->pid, "host");
	trace->host_pid = record->pid;
	begin(trace, 'X', record->pid, record->raw->launch);
	put_time(trace, "ts", record->start_ns);
	put_time(trace, "dur", record->end_ns - record->start_ns);
	fprintf(trace->file, ",\"name\":\"%s\",\"args\":{\"job\":%llu}}",
		record->raw->type == TT_RECORD_HOST_SUBMIT ? "submit" : "wait", record->raw->value);
}

static uint32_t tile_pid(uint32_t card, uint32_t tile)
{
	return FIRST_PID + card * PIDS_PER_CARD + tile;
}

static struct card *find_card(struct trace *trace, uint32_t index)
{
	while (trace->num_cards <= index) {
		struct card *card = tt_pool_keep(&trace->pool, calloc(1, sizeof(*card)));

		if (!card || tt_array_grow(&trace->cards, trace->num_cards, sizeof(struct card *)))
			return NULL;
		trace->cards[trace->num_cards++] = card;
	}
	return trace->cards[index];
}

static void name_tile(struct trace *trace, uint32_t card, uint32_t tile)
{
	char label[48];

	if (trace->cards[card]->named[tile])
		return;
	trace->cards[card]->named[tile] = true;
	if (tile == NUM_TILES)
		sprintf(label, "card %u dispatch", card);
	else
		sprintf(label, "card %u tile (%u,%u)", card, tile % DRM_TT_MAX_GRID,
			tile / DRM_TT_MAX_GRID);
	put_label(trace, "process", tile_pid(card, tile), tile_pid(card, tile), label);
}

static void begin_on_core(struct trace *trace, char phase, uint32_t card, uint32_t tile,
			  uint32_t core)
{
	uint32_t pid = tile_pid(card, tile), tid = pid * TIDS_PER_PID + core;
	bool *named = &trace->cards[card]->cores[tile][core].named;

	name_tile(trace, card, tile);
	if (!*named)
		put_label(trace, "thread", pid, tid, tt_record_core_name(core));
	*named = true;
	begin(trace, phase, pid, tid);
}

/* A kernel that hung or still runs has no length, so its start is shown as an instant. */
static void put_unfinished(struct trace *trace, uint32_t card, uint32_t tile, uint32_t core)
{
	const char *name = trace->cards[card]->cores[tile][core].unfinished;

	if (!name)
		return;
	begin_on_core(trace, 'i', card, tile, core);
	put_time(trace, "ts", trace->cards[card]->cores[tile][core].start_ns);
	fprintf(trace->file, "%s,\"unfinished\":true}}", name);
}

static void put_details(FILE *file, const struct drm_tt_record *raw)
{
	const struct drm_tt_record_sum *sum = tt_record_detail(raw);
	const struct drm_tt_record_noc *noc = tt_record_detail(raw);

	fprintf(file, ",\"launch\":%u,\"%s\":%llu", raw->launch,
		raw->type <= DRM_TT_RECORD_SUM ? "cycles" :
		raw->type == DRM_TT_RECORD_NOC ? "bytes" : "value", raw->value);
	if (raw->type == DRM_TT_RECORD_SUM)
		fprintf(file, ",\"repeats\":%u,\"longest\":%u", sum->repeats, sum->longest);
	if (raw->type == DRM_TT_RECORD_NOC)
		fprintf(file,
			",\"noc\":%u,\"x\":%u,\"y\":%u,\"first_x\":%u,\"first_y\":%u,\"remote\":%u,\"local\":%u",
			noc->noc, noc->x, noc->y, noc->first_x, noc->first_y, noc->remote,
			noc->local);
	fputs("}}", file);
}

/* A launch is staged while earlier ones run, so these spans overlap without nesting. */
static void put_dispatch(struct trace *trace, const struct tt_profile_record *record,
			 const char *name)
{
	uint32_t card = tt_profile_card_index(record), pid = tile_pid(card, NUM_TILES);
	uint64_t id = trace->events;

	name_tile(trace, card, NUM_TILES);
	for (int end = 0; end < 2; end++) {
		begin(trace, end ? 'e' : 'b', pid, pid);
		put_time(trace, "ts", end ? record->end_ns : record->start_ns);
		fprintf(trace->file, ",\"cat\":\"dispatch\",\"id\":%" PRIu64 "%s", id, name);
		put_details(trace->file, record->raw);
	}
}

static int put_record(const struct tt_profile_record *record, void *data)
{
	const struct drm_tt_record *raw = record->raw;
	uint32_t index = tt_profile_card_index(record), tile = raw->y * DRM_TT_MAX_GRID + raw->x;
	void **name = tt_profile_cache(record);
	struct trace *trace = data;
	struct card *card;

	if (raw->type == DRM_TT_RECORD_DROPPED)
		trace->dropped += raw->value;
	if (tt_record_is_call(raw))
		put_call(trace, record);
	if (!tt_record_is_profile(raw))
		return 0;
	card = find_card(trace, index);
	if (!*name)
		*name = describe(trace, record->name);
	if (!card || !*name)
		return -ENOMEM;
	if (raw->type == DRM_TT_RECORD_DISPATCH) {
		put_dispatch(trace, record, *name);
		return 0;
	}
	if (raw->type == DRM_TT_RECORD_START) {
		put_unfinished(trace, index, tile, raw->core);
		card->cores[tile][raw->core].unfinished = *name;
		card->cores[tile][raw->core].start_ns = record->start_ns;
		return 0;
	}
	if (raw->type == DRM_TT_RECORD_KERNEL)
		card->cores[tile][raw->core].unfinished = NULL;
	begin_on_core(trace, tt_record_is_span(raw) ? 'X' : 'i', index, tile, raw->core);
	put_time(trace, "ts", record->start_ns);
	if (tt_record_is_span(raw))
		put_time(trace, "dur", record->end_ns - record->start_ns);
	fputs(*name, trace->file);
	put_details(trace->file, raw);
	return 0;
}

int tt_profile_write_trace(const struct tt_profile *profile, FILE *file)
{
	struct trace trace = { .file = file };
	int err;

	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
	err = tt_profile_for_each(profile, put_record, &trace);
	for (uint32_t card = 0; card < trace.num_cards; card++) {
		for (uint32_t i = 0; i < TT_NUM_STREAMS; i++)
			put_unfinished(&trace, card, i / DRM_TT_NUM_CORES, i % DRM_TT_NUM_CORES);
	}
	fprintf(file, "\n],\"otherData\":{\"version\":%u,\"dropped\":%" PRIu64 "}}\n",
		TT_PROFILE_JSON_VERSION, trace.dropped);
	free(trace.cards);
	tt_pool_free(&trace.pool);
	return err;
}
