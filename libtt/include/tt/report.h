/* SPDX-License-Identifier: MIT */
/* Reports: why a job failed, or what the tiles are doing. <tt/tt.h> includes this. */
#ifndef TT_REPORT_H
#define TT_REPORT_H

#include <stdint.h>
#include <stdio.h>

#include "tt_accel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tt_device;
struct tt_queue;
struct tt_report;

/**
 * tt_report_get() - Get the report of a queue's last job that timed out, deadlocked or faulted
 * @queue: the queue
 * @report: receives it
 *
 * Return: 0, or -ENODATA if there has been no such job.
 */
int tt_report_get(struct tt_queue *queue, struct tt_report **report);

/**
 * tt_report_last() - Get the report behind this thread's last ETIMEDOUT, EDEADLK or EREMOTEIO
 * @report: receives it
 *
 * Like tt_error(), this serves code that handles every error in one place.
 *
 * Return: 0, or -ENODATA if there is none.
 */
int tt_report_last(struct tt_report **report);

/**
 * tt_report_watch() - See what the tiles are doing now, without stopping them
 * @dev: the card
 * @flags: DRM_TT_WATCH_*; DRM_TT_WATCH_RESUME lets the cores that it shows in PAUSE() go on
 * @report: receives it
 *
 * Return: 0, or -EPERM if the card serves another user.
 */
int tt_report_watch(struct tt_device *dev, uint32_t flags, struct tt_report **report);

/**
 * tt_report_parse() - Decode a dump, from devcoredump or tt_report_dump()
 * @data: its bytes, which are copied
 * @size: how many
 * @report: receives it
 *
 * Source lines come from the files that held the kernels, if those still hold the same builds.
 *
 * Return: 0, or -EINVAL if it is no dump, is damaged or is too new.
 */
int tt_report_parse(const void *data, size_t size, struct tt_report **report);

/**
 * tt_report_dump() - Get the dump that a report was made from
 * @report: the report, which owns it
 *
 * Return: its header. To save it, write as many bytes from there as its size says.
 */
const struct drm_tt_dump *tt_report_dump(const struct tt_report *report);

/**
 * tt_report_paused() - Count the cores that a report shows in PAUSE()
 * @report: the report
 *
 * Return: how many.
 */
uint32_t tt_report_paused(const struct tt_report *report);

/**
 * enum tt_report_format - How to write a report
 * @TT_REPORT_TEXT: for people
 * @TT_REPORT_JSON: one object, on one line
 * @TT_REPORT_STACKS: only the most stack that each kernel with checks has used
 */
enum tt_report_format {
	TT_REPORT_TEXT,
	TT_REPORT_JSON,
	TT_REPORT_STACKS,
};

/**
 * tt_report_write() - Write a report, and flush the file
 * @report: the report
 * @format: how
 * @file: where
 *
 * Return: 0 or a negative errno.
 */
int tt_report_write(const struct tt_report *report, enum tt_report_format format, FILE *file);

/**
 * tt_report_destroy() - Free a report
 * @report: the report, or NULL
 */
void tt_report_destroy(struct tt_report *report);

#ifdef __cplusplus
}
#endif

#endif
