/* SPDX-License-Identifier: MIT */
#ifndef TT_REPORT_PRIVATE_H
#define TT_REPORT_PRIVATE_H

#include <abi/watch.h>

#include "../internal.h"

#define REPORT_MAX_TILES (DRM_TT_MAX_GRID * DRM_TT_MAX_GRID)

/* Text is as the dump or an ELF gave it, so it is escaped when it is written. */
struct report_kernel {
	const char *name;
	const char *build_id;
	const char *file;
	bool checked;
	bool found;		/* its ELF is still in that file */
	uint32_t entry;
	uint32_t stack_used;	/* the most on any tile */
	uint32_t stack_size;
};

struct report_program {
	uint32_t id;
	char name[DRM_TT_PROGRAM_NAME_SIZE + 1];
	char *origins;
	struct report_kernel kernels[DRM_TT_NUM_CORES];
};

/* A line of the kernel's author. */
struct report_place {
	char *file;		/* NULL if unknown */
	int line;
	char *call;		/* the library function called there, or NULL */
};

struct report_core {
	bool used;
	struct drm_tt_dump_core dump;
	const struct report_kernel *kernel;
	char waypoint[5];
	struct report_place place;
	const char *assert_file;	/* NULL if the dump lacks the text */
	const char *assert_expression;
	uint32_t total_values;
	uint32_t num_values;
	uint32_t values[TT_RECENT_VALUES];
	char *doing;			/* a phrase */
};

struct report_tile {
	struct drm_tt_dump_tile dump;
	struct report_program *program;
	struct report_core cores[DRM_TT_NUM_CORES];
	uint32_t num_cbs;
	struct drm_tt_dump_cb cbs[DRM_TT_MAX_CBS];
	bool has_noc;
	struct drm_tt_dump_noc noc;
	struct report_tile *next;	/* in the same state */
};

/* Tiles in the same state. */
struct report_group {
	struct report_tile *first;
	struct report_tile *last;
	uint32_t count;
	bool culprit;		/* it has a fault, or the proven deadlock */
};

struct report_text {
	uint32_t program;
	uint32_t address;
	char *text;
};

struct tt_report {
	void *data;
	struct drm_tt_dump header;
	struct report_program unknown;	/* for tiles that name none in the dump */
	uint32_t num_programs;
	uint32_t num_tiles;
	uint32_t num_texts;
	uint32_t num_groups;
	struct report_program *programs[REPORT_MAX_TILES];
	struct report_tile *tiles[REPORT_MAX_TILES];
	struct report_text texts[REPORT_MAX_TILES];
	struct report_group groups[REPORT_MAX_TILES];
};

#define for_each_core(tile, core)							\
	for (typeof(&(tile)->cores[0]) core = (tile)->cores;				\
	     (core) < (tile)->cores + DRM_TT_NUM_CORES; (core)++)			\
		if ((core)->used)

/* fetch.c */
void tt_report_remember(struct tt_queue *queue, int error);

/* origins.c */
int tt_origins_pack(const struct tt_program_config *config, const struct tt_image *images,
		    struct drm_tt_program_create *args);
void tt_origins_unpack(struct report_program *program, size_t size);

/* place.c */
void tt_report_find_places(struct tt_report *report);

/* waits.c and faults.c: a phrase that follows the core's name and place. */
void tt_word_core(FILE *out, const struct report_core *core);
void tt_word_fault(FILE *out, const struct report_core *core);

/* checks.c: likewise, or false if the fault is none of theirs. */
bool tt_word_check(FILE *out, uint32_t fault, const uint32_t *detail);

/* fold.c */
int tt_report_fold(struct tt_report *report);

/* json.c */
int tt_report_write_json(const struct tt_report *report, FILE *file);

#endif
