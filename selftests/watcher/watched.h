/* SPDX-License-Identifier: GPL-2.0 */
/* Jobs that hang in the ways of kernels/cases.h, and their reports. */
#ifndef TT_TEST_WATCHED_H
#define TT_TEST_WATCHED_H

#include <err.h>

#include "kernels/cases.h"
#include "rig.h"
#include "tt_test.h"

TT_EMBED_KERNEL(brisc_kernel, "brisc.elf");
TT_EMBED_KERNEL(ncrisc_kernel, "ncrisc.elf");
TT_EMBED_KERNEL(compute_kernel, "compute.elf");
TT_EMBED_KERNEL(cases_source, "selftests/watcher/kernels/cases.c");

struct job {
	enum which which;
	uint32_t number;
	struct drm_tt_tiles tiles;	/* by default, the first */
	uint32_t timeout_ms;
	uint32_t flags;			/* TT_PROGRAM_*; with checks there is only BRISC */
	const struct tt_kernel *brisc;	/* instead of the usual one */
	const struct tt_cb *remote;
	const char *name;		/* by default, "cases" */
};

static inline void submit(struct tt_device *dev, struct tt_queue *queue, struct job job)
{
	uint32_t words[] = { job.which, job.number };
	struct tt_args args = { .common = words, .num_common = 2 }, others = {};
	struct tt_cb cbs[NUM_CBS + 1];
	struct tt_program_config config = {
		.name = job.name ?: "cases",
		.brisc = job.brisc ? *job.brisc : brisc_kernel,
		.cbs = cbs,
		.num_semaphores = 2,
		.flags = job.flags,
	};
	struct tt_batch *batch;

	for (; config.num_cbs < NUM_CBS; config.num_cbs++)
		cbs[config.num_cbs] = (struct tt_cb){ .index = config.num_cbs,
						      .format = TT_FORMAT_BF16, .num_pages = 2 };
	if (job.remote)
		cbs[config.num_cbs++] = *job.remote;
	if (!job.flags && job.which != SCRIBBLE) {
		config.ncrisc = ncrisc_kernel;
		config.compute = compute_kernel;
		others = args;
	}

	rig_must(tt_batch_create(dev, &batch));
	tt_batch_set_timeout(batch, job.timeout_ms);
	tt_batch_launch(batch, &(struct tt_launch){
		.program = test_program(dev, config),
		.tiles = job.tiles.width ? job.tiles : tt_tiles(0, 0, 1, 1),
		.brisc = args, .ncrisc = others, .compute = others,
	});
	rig_must(tt_submit(queue, batch, NULL));
	tt_batch_destroy(batch);
}

static inline int run(struct tt_device *dev, struct tt_queue *queue, struct job job)
{
	submit(dev, queue, job);
	return tt_wait(queue, 0, TT_FOREVER);
}

static inline char *report_of(struct tt_queue *queue, enum tt_report_format format)
{
	struct tt_report *report;

	rig_must(tt_report_get(queue, &report));
	return test_report_text(report, format);
}

static inline char *live(struct tt_device *dev, uint32_t flags)
{
	return test_live_report(dev, flags, TT_REPORT_TEXT);
}

/* Returns the first live report that has @words. */
static inline char *await_live(struct tt_device *dev, const char *words)
{
	int64_t deadline = tt_deadline(RIG_PATIENCE_MS);
	char *text;

	while (!strstr(text = live(dev, 0), words)) {
		if (tt_deadline(0) > deadline)
			errx(1, "no \"%s\" in: %s", words, text);
		usleep(10000);
	}
	return text;
}

/* "cases.c:LINE @rest", for the line that has @comment. */
static inline char *at(const char *comment, const char *rest)
{
	return test_format("cases.c:%d %s", test_marked_line(cases_source, comment), rest);
}

#endif
