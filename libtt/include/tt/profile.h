/* SPDX-License-Identifier: MIT */
/* Prints and profiles. <tt/tt.h> includes this. */
#ifndef TT_PROFILE_H
#define TT_PROFILE_H

#include <stdint.h>
#include <stdio.h>

#include "tt_accel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tt_device;
struct tt_profile;

/**
 * DOC: Prints
 *
 * Kernels' prints go to standard output, a whole line at a time, each after its
 * tile and core. They are there before a wait for their job returns. A thread
 * of the library's writes them, from the first program that prints.
 */

/**
 * struct tt_print_config - Where prints go, and whose
 * @file: or NULL for standard output; it must stay open as long as it is in use
 * @tiles: or all zero for every tile. TT_PRINT_TILES=X,Y[,WxH] sets the default
 * @cores: a bit for each &enum drm_tt_core, or 0 for all. TT_PRINT_CORES sets
 *	the default, as a list such as "brisc,trisc0"
 */
struct tt_print_config {
	FILE *file;
	struct drm_tt_tiles tiles;
	uint32_t cores;
};

/**
 * tt_print_configure() - Redirect or filter a device's prints from now on
 * @dev: the device
 * @config: the new settings
 *
 * Return: 0 or -ENOMEM.
 */
int tt_print_configure(struct tt_device *dev, const struct tt_print_config *config);

/**
 * tt_print_dropped() - Count the prints that were lost because nothing took them
 * @dev: the device
 *
 * Return: how many, since the device was opened. Standard error is told too.
 */
uint64_t tt_print_dropped(struct tt_device *dev);

/**
 * DOC: Profiles
 *
 * Launch with DRM_TT_OP_PROFILE, wait, and call tt_profile_collect(). With
 * TT_PROFILE_DIR=FOLDER in the environment, a device writes its records to a new
 * file there instead, for tt_profile_load().
 */

/* Bytes of records that a device holds between two calls of tt_profile_collect(). */
#define TT_PROFILE_MAX_SIZE	(256 << 20)

/**
 * tt_profile_start() - Read records as they come, and note each submit and wait
 * @dev: the device
 *
 * Without this, or an earlier tt_profile_collect(), records wait in the driver,
 * which holds only DRM_TT_RECORDS_BUFFER_SIZE bytes.
 *
 * Return: 0 or a negative errno.
 */
int tt_profile_start(struct tt_device *dev);

/**
 * tt_profile_create() - Create an empty profile
 * @profile: receives it; it is used by one thread at a time, and outlives any device
 *
 * Return: 0 or -ENOMEM.
 */
int tt_profile_create(struct tt_profile **profile);

/**
 * tt_profile_destroy() - Destroy a profile
 * @profile: the profile
 */
void tt_profile_destroy(struct tt_profile *profile);

/**
 * tt_profile_collect() - Move what a device has recorded so far into a profile
 * @profile: the profile
 * @dev: the device, whose kernels may still be running
 *
 * Return: 0 or a negative errno.
 */
int tt_profile_collect(struct tt_profile *profile, struct tt_device *dev);

/**
 * tt_profile_load() - Add a file from TT_PROFILE_DIR to a profile
 * @profile: the profile
 * @path: the file; if its process died while writing a record, that record is ignored
 *
 * Return: 0, -EBADMSG if it is damaged or too new, or another negative errno.
 */
int tt_profile_load(struct tt_profile *profile, const char *path);

/**
 * struct tt_profile_name - What a record is about, as in &struct drm_tt_record_name
 * @program: the program's name
 * @text: the zone's
 * @file: the source file, or ""
 * @line: in it, or 0
 * @waits: &enum drm_tt_wait_reason
 * @cb: the circular buffer that is waited for
 */
struct tt_profile_name {
	const char *program;
	const char *text;
	const char *file;
	uint32_t line;
	uint32_t waits;
	uint32_t cb;
};

/* A call in the profiled process. The value is the job's number, and the launch the thread. */
#define TT_RECORD_HOST_SUBMIT	(DRM_TT_RECORD_USER + 1)
#define TT_RECORD_HOST_WAIT	(DRM_TT_RECORD_USER + 2)

/**
 * struct tt_profile_record - A record, with its name and host time
 * @raw: as the uapi has it, followed by whatever its type has
 * @name: never NULL
 * @card: where it ran
 * @pid: for which process
 * @start_ns: CLOCK_MONOTONIC
 * @end_ns: the same, unless it is a span
 */
struct tt_profile_record {
	const struct drm_tt_record *raw;
	const struct tt_profile_name *name;
	const struct drm_tt_device *card;
	uint32_t pid;
	int64_t start_ns;
	int64_t end_ns;
};

/**
 * tt_profile_for_each() - Visit a profile's records, each core's in order
 * @profile: the profile
 * @visit: gets DRM_TT_RECORD_DROPPED, the types from DRM_TT_RECORD_START to
 *	DRM_TT_RECORD_NOC, and TT_RECORD_*. It returns 0 to go on. The record
 *	and its name last until then, and their strings as long as the profile
 * @data: for @visit
 *
 * Return: 0, what @visit returned, -EBADMSG for a damaged name, or -ENOMEM.
 */
int tt_profile_for_each(const struct tt_profile *profile,
			int (*visit)(const struct tt_profile_record *record, void *data),
			void *data);

/**
 * enum tt_profile_format - How to write a profile
 * @TT_PROFILE_TABLE: for people: zones by core, dropped records, and the bottleneck
 * @TT_PROFILE_TABLE_JSON: the same, as one JSON object
 * @TT_PROFILE_TRACE_JSON: a timeline of host and card, which Perfetto opens
 * @TT_PROFILE_CSV: tt-metal's profile_log_device.csv
 */
enum tt_profile_format {
	TT_PROFILE_TABLE,
	TT_PROFILE_TABLE_JSON,
	TT_PROFILE_TRACE_JSON,
	TT_PROFILE_CSV,
};

/**
 * tt_profile_write() - Write a profile, and flush the file
 * @profile: the profile
 * @format: how
 * @file: where
 *
 * Return: 0 or a negative errno.
 */
int tt_profile_write(const struct tt_profile *profile, enum tt_profile_format format, FILE *file);

#ifdef __cplusplus
}
#endif

#endif
