// SPDX-License-Identifier: MIT
/* A profile in sum: each program's zones by core, and which stage the others waited for. */
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "../json.h"
#include "profile.h"

/* Rows have this core too. */
#define DISPATCH	DRM_TT_NUM_CORES

struct program;

/* One zone on one type of core, over all tiles and launches. Times are in cycles. */
struct row {
	struct program *program;
	struct tt_profile_name name;
	uint32_t core;
	uint32_t type;
	uint64_t count;
	uint64_t total;
	uint64_t longest;
	uint64_t started;	/* of a kernel */
	uint64_t after;		/* a kernel's time to finish its queued instructions */
};

/* All programs of one name. */
struct program {
	const char *name;
	struct row **rows;
	size_t num_rows;
};

struct table {
	struct tt_pool pool;
	void *program_tree;
	void *row_tree;
	struct program **programs;
	size_t num_programs;
	uint64_t records;
	uint64_t dropped;
};

/* A data movement core, or the three compute cores together. */
struct stage {
	const char *role;
	const struct row *kernel;
	const struct row *longest_wait;
	uint64_t cycles;
	uint64_t for_data;
	uint64_t for_space;
	uint64_t waiting;	/* for other stages; a NoC barrier is the stage's own work */
};

struct verdict {
	struct stage stages[DRM_TT_NUM_KERNELS];
	const struct stage *bottleneck;	/* NULL if no stage waited for another */
};

static int compare_programs(const void *a, const void *b)
{
	return strcmp(((const struct program *)a)->name, ((const struct program *)b)->name);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->program != b->program)
		return compare_programs(a->program, b->program);
	if (a->core != b->core)
		return (int)a->core - (int)b->core;
	if (a->type != b->type)
		return (int)a->type - (int)b->type;
	return strverscmp(a->name.text, b->name.text);
}

/* Find @key in @tree, or put a copy there and at the end of @list. */
static void *intern(struct table *table, void **tree, const void *key, size_t size,
		    int (*compare)(const void *, const void *), void *list, size_t *count)
{
	void **found = tfind(key, tree, compare), **elements, *copy;

	if (found)
		return *found;
	copy = tt_pool_keep(&table->pool, malloc(size));
	if (!copy || tt_array_grow(list, *count, sizeof(copy)) ||
	    !tsearch(memcpy(copy, key, size), tree, compare))
		return NULL;
	memcpy(&elements, list, sizeof(elements));
	elements[(*count)++] = copy;
	return copy;
}

static struct row *find_row(struct table *table, const struct tt_profile_record *record)
{
	struct program program = { .name = record->name->program };
	uint32_t type = record->raw->type;
	struct row row = {
		.name = *record->name,
		.core = type == DRM_TT_RECORD_DISPATCH ? DISPATCH : record->raw->core,
		.type = type == DRM_TT_RECORD_START ? DRM_TT_RECORD_KERNEL : type,
	};

	row.program = intern(table, &table->program_tree, &program, sizeof(program),
			     compare_programs, &table->programs, &table->num_programs);
	if (!row.program)
		return NULL;
	return intern(table, &table->row_tree, &row, sizeof(row), compare_rows, &row.program->rows,
		      &row.program->num_rows);
}

static int add_record(const struct tt_profile_record *record, void *data)
{
	const struct drm_tt_record_kernel *kernel = tt_record_detail(record->raw);
	const struct drm_tt_record_sum *sum = tt_record_detail(record->raw);
	const struct drm_tt_record *raw = record->raw;
	void **cache = tt_profile_cache(record);
	uint64_t count = 1, longest = raw->value;
	struct table *table = data;
	struct row *row;

	if (raw->type == DRM_TT_RECORD_DROPPED)
		table->dropped += raw->value;
	if (!tt_record_is_profile(raw))
		return 0;
	if (!*cache)
		*cache = find_row(table, record);
	row = *cache;
	if (!row)
		return -ENOMEM;
	table->records++;
	if (raw->type == DRM_TT_RECORD_START) {
		row->started++;
		return 0;
	}
	if (raw->type == DRM_TT_RECORD_KERNEL)
		row->after += kernel->after;
	if (raw->type == DRM_TT_RECORD_SUM) {
		count = sum->repeats;
		longest = sum->longest;
	}
	row->count += count;
	if (raw->type <= DRM_TT_RECORD_SUM) {
		row->total += raw->value;
		row->longest = longest > row->longest ? longest : row->longest;
	}
	return 0;
}

static uint64_t busy_cycles(const struct stage *stage)
{
	return stage->cycles > stage->waiting ? stage->cycles - stage->waiting : 0;
}

static void add_to_stage(struct stage *stage, const struct row *row)
{
	uint32_t waits = row->name.waits;

	if (row->type == DRM_TT_RECORD_KERNEL && row->total + row->after > stage->cycles) {
		stage->kernel = row;
		stage->cycles = row->total + row->after;
	}
	if (waits < DRM_TT_WAITS_CB_DATA || waits > DRM_TT_WAITS_PEER)
		return;
	stage->waiting += row->total;
	stage->for_data += waits == DRM_TT_WAITS_CB_DATA ? row->total : 0;
	stage->for_space += waits == DRM_TT_WAITS_CB_SPACE ? row->total : 0;
	if (!stage->longest_wait || row->total > stage->longest_wait->total)
		stage->longest_wait = row;
}

/* The bottleneck is the stage that spends most cycles on anything but waiting for the others. */
static void judge(const struct program *program, struct verdict *verdict)
{
	const struct stage *busiest = NULL;
	unsigned int count = 0;
	bool waits = false;

	*verdict = (struct verdict){};
	for (size_t i = 0; i < program->num_rows; i++) {
		const struct row *row = program->rows[i];
		uint32_t stage = row->core < DRM_TT_CORE_TRISC0 ? row->core : DRM_TT_KERNEL_COMPUTE;

		if (row->core != DISPATCH)
			add_to_stage(&verdict->stages[stage], row);
	}
	for (int i = 0; i < DRM_TT_NUM_KERNELS; i++) {
		struct stage *stage = &verdict->stages[i];

		if (!stage->kernel)
			continue;
		stage->role = i == DRM_TT_KERNEL_COMPUTE ? "compute" :
			      stage->for_data > stage->for_space ? "writer" : "reader";
		if (!busiest || busy_cycles(stage) > busy_cycles(busiest))
			busiest = stage;
		waits |= stage->for_data || stage->for_space;
		count++;
	}
	if (count > 1 && waits)
		verdict->bottleneck = busiest;
}

static const char *core_name(const struct row *row)
{
	return row->core == DISPATCH ? "dispatch" : tt_record_core_name(row->core);
}

static const char *stage_cores(const struct stage *stage)
{
	return stage->kernel->core >= DRM_TT_CORE_TRISC0 ? "TRISC" : core_name(stage->kernel);
}

static double percent(uint64_t part, uint64_t whole)
{
	return 100.0 * (double)part / (double)whole;
}

static uint64_t mean(const struct row *row)
{
	return row->count ? (row->total + row->count / 2) / row->count : 0;
}

static int print_text(FILE *file, const char *before, const char *text, const char *after)
{
	char *safe = tt_escape_text(text, true);

	if (!safe)
		return -ENOMEM;
	fprintf(file, "%s%s%s", before, safe, after);
	free(safe);
	return 0;
}

static int print_stage(FILE *file, const struct stage *stage)
{
	const char *source = basename(stage->kernel->name.file);

	fprintf(file, "%s (%s", stage->role, stage_cores(stage));
	return print_text(file, *source ? ", " : "", source, ")");
}

static void print_wait(FILE *file, const struct stage *stage)
{
	const struct tt_profile_name *name = &stage->longest_wait->name;

	fprintf(file, " waits %.0f%% of its time, mostly for ",
		100 - percent(busy_cycles(stage), stage->cycles));
	if (name->waits == DRM_TT_WAITS_CB_DATA)
		fprintf(file, "data in its input CB %u\n", name->cb);
	else if (name->waits == DRM_TT_WAITS_CB_SPACE)
		fprintf(file, "space in its output CB %u\n", name->cb);
	else
		fputs("a semaphore or a remote CB\n", file);
}

static int print_verdict(FILE *file, const struct program *program)
{
	struct verdict verdict;
	int err;

	judge(program, &verdict);
	if (!verdict.bottleneck)
		return 0;
	fputs("  Bottleneck: ", file);
	err = print_stage(file, verdict.bottleneck);
	fprintf(file, ", busy %.0f%% of its time\n",
		percent(busy_cycles(verdict.bottleneck), verdict.bottleneck->cycles));
	for (int i = 0; !err && i < DRM_TT_NUM_KERNELS; i++) {
		const struct stage *stage = &verdict.stages[i];

		if (stage == verdict.bottleneck || !stage->kernel || !stage->longest_wait)
			continue;
		fputs("    ", file);
		err = print_stage(file, stage);
		print_wait(file, stage);
	}
	return err;
}

static uint64_t unfinished(const struct row *row)
{
	return row->started > row->count ? row->started - row->count : 0;
}

static int print_row(FILE *file, const struct row *row)
{
	int err;

	fprintf(file, "  %-8s %10" PRIu64, core_name(row), row->count);
	if (row->type <= DRM_TT_RECORD_SUM)
		fprintf(file, " %14" PRIu64 " %11" PRIu64 " %11" PRIu64, row->total, mean(row),
			row->longest);
	else
		fprintf(file, " %14s %11s %11s", "-", "-", "-");
	err = print_text(file, "  ", row->name.text, "");
	if (unfinished(row))
		fprintf(file, " (%" PRIu64 " more did not end)", unfinished(row));
	fputc('\n', file);
	return err;
}

static int print_table(FILE *file, const struct table *table)
{
	int err = 0;

	for (size_t i = 0; !err && i < table->num_programs; i++) {
		const struct program *program = table->programs[i];

		err = print_text(file, "Program ", program->name, ", in cycles\n");
		fprintf(file, "  %-8s %10s %14s %11s %11s  zone\n",
			"core", "count", "total", "mean", "max");
		for (size_t j = 0; !err && j < program->num_rows; j++)
			err = print_row(file, program->rows[j]);
		if (!err)
			err = print_verdict(file, program);
		fputc('\n', file);
	}
	fprintf(file, "%" PRIu64 " records kept, %" PRIu64 " dropped%s\n", table->records,
		table->dropped, table->dropped ? ": counts, totals and waits are too low" : "");
	return err;
}

static void describe_row(json_object *object, const struct row *row)
{
	put_text(object, "core", core_name(row));
	put_text(object, "name", row->name.text);
	put_number(object, "count", row->count);
	if (row->type <= DRM_TT_RECORD_SUM) {
		put_number(object, "total", row->total);
		put_number(object, "mean", mean(row));
		put_number(object, "max", row->longest);
	}
	if (row->type == DRM_TT_RECORD_KERNEL)
		put_number(object, "unfinished", unfinished(row));
}

static void describe_program(json_object *object, const struct program *program)
{
	json_object *zones, *stages;
	struct verdict verdict;

	put_text(object, "name", program->name);
	zones = put_array(object, "zones");
	for (size_t i = 0; i < program->num_rows; i++)
		describe_row(append_object(zones), program->rows[i]);
	judge(program, &verdict);
	if (!verdict.bottleneck)
		return;
	put_text(object, "bottleneck", verdict.bottleneck->role);
	stages = put_array(object, "stages");
	for (int i = 0; i < DRM_TT_NUM_KERNELS; i++) {
		const struct stage *stage = &verdict.stages[i];
		json_object *entry;

		if (!stage->kernel)
			continue;
		entry = append_object(stages);
		put_text(entry, "role", stage->role);
		put_text(entry, "core", stage_cores(stage));
		put_number(entry, "total", stage->cycles);
		put_number(entry, "busy", busy_cycles(stage));
	}
}

static int describe_table(FILE *file, const struct table *table)
{
	json_object *root = json_object_new_object(), *programs;
	int err;

	put_number(root, "version", TT_PROFILE_JSON_VERSION);
	put_number(root, "records", table->records);
	put_number(root, "dropped", table->dropped);
	programs = put_array(root, "programs");
	for (size_t i = 0; i < table->num_programs; i++)
		describe_program(append_object(programs), table->programs[i]);
	err = print_json(file, root, JSON_ONE_LINE);
	json_object_put(root);
	return err;
}

static int order_rows(const void *a, const void *b)
{
	return compare_rows(*(const struct row *const *)a, *(const struct row *const *)b);
}

static void keep_node(void *node)
{
	(void)node;
}

int tt_profile_write_table(const struct tt_profile *profile, FILE *file, bool json)
{
	struct table table = {};
	int err = tt_profile_for_each(profile, add_record, &table);

	for (size_t i = 0; !err && i < table.num_programs; i++)
		qsort(table.programs[i]->rows, table.programs[i]->num_rows, sizeof(struct row *),
		      order_rows);
	if (!err)
		err = json ? describe_table(file, &table) : print_table(file, &table);
	for (size_t i = 0; i < table.num_programs; i++)
		free(table.programs[i]->rows);
	free(table.programs);
	tdestroy(table.program_tree, keep_node);
	tdestroy(table.row_tree, keep_node);
	tt_pool_free(&table.pool);
	return err;
}
