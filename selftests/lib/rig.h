/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A client with small jobs whose order and overlap can be seen. A step logs a value and its
 * times. It can be held at a gate until the test opens it, so tests need not guess at timing.
 * Each call ends the test, with a message, if it cannot do its job.
 */
#ifndef TT_TEST_RIG_H
#define TT_TEST_RIG_H

#include <stdbool.h>
#include <sys/types.h>
#include <tt/tt.h>

#include "helpers.h"
#include "rig_args.h"

#define RIG_ENTRIES	4096
#define RIG_GATES	4

/* Long enough for anything that must happen; reached only if the test fails. */
#define RIG_PATIENCE_MS	60000
#define RIG_POLL_US	2000

/* Stop the test unless @condition comes true. */
#define ASSERT_EVENTUALLY(condition) do {						\
	int64_t deadline_ = tt_deadline(RIG_PATIENCE_MS);				\
											\
	while (!(condition)) {								\
		ASSERT_LT(tt_deadline(0), deadline_)					\
			TH_LOG("it never came true: %s", #condition);			\
		usleep(RIG_POLL_US);							\
	}										\
} while (0)

/*
 * Time limits for a job that must get somewhere before its limit. Leave the loop once it has: only
 * a busy host needs the longer ones. There are no more of them than gates.
 */
#define for_each_time_limit(ms) for (uint32_t (ms) = 150; (ms) < RIG_PATIENCE_MS; (ms) *= 6)

struct rig {
	struct tt_device *dev;
	struct tt_queue *queue;
	struct tt_queue *side;		/* for the rig's own reads and writes */
	struct tt_batch *batch;
	struct tt_buffer *log;
	struct tt_buffer *gates;
	struct tt_program *step;
	struct tt_program *sum;
	uint32_t sums;
};

struct rig_step {
	struct drm_tt_tiles tiles;	/* by default, the first */
	uint32_t entry;
	uint32_t value;
	uint32_t gate;			/* 1 to RIG_GATES, or 0 for none */
	uint32_t delay;
	uint32_t flags;
	uint32_t hang_mask;		/* run the sum instead, and hang these cores */
	enum rig_mischief mischief;
	uint64_t target;
	struct tt_buffer *log;		/* by default, the rig's */
};

/* A fixture with self->rig, whose tests each run over io_uring and over ioctls. */
#define RIG_FIXTURE(name)								\
	FIXTURE(name) {									\
		struct rig *rig;							\
	};										\
	TT_TRANSPORT_VARIANTS(name);							\
	FIXTURE_SETUP(name)								\
	{										\
		test_await_empty_card();						\
		self->rig = rig_open(NULL, variant->flags);				\
	}										\
	FIXTURE_TEARDOWN(name)								\
	{										\
		tt_close(self->rig->dev);						\
	}										\
	struct rig

#define rig_must(call) rig_check(#call, call)
int rig_check(const char *what, int result);

struct rig *rig_open(const char *name, uint32_t flags);
struct tt_queue *rig_queue(struct rig *rig, uint32_t ring_size);
struct drm_tt_status rig_status(struct rig *rig);
/* The bytes or nanoseconds after @key in the fdinfo of the rig's file. */
uint64_t rig_usage(struct rig *rig, const char *key);

/* Add a step to the rig's batch. */
void rig_add(struct rig *rig, struct rig_step step);
/* Submit the rig's batch and empty it. Returns the job's number. */
uint64_t rig_submit(struct rig *rig, struct tt_queue *queue);
uint64_t rig_submit_step(struct rig *rig, struct tt_queue *queue, struct rig_step step);
/* Like tt_wait(), with RIG_PATIENCE_MS. */
int rig_wait(struct tt_queue *queue, uint64_t seq);

/* Targets for RIG_PEEK and RIG_POKE. Addresses are multiples of 64. */
uint64_t rig_dram_target(uint32_t bank, uint32_t addr);
uint64_t rig_l1_target(uint32_t x, uint32_t y, uint32_t addr);
uint64_t rig_host_target(uint64_t bus_addr);

struct rig_entry rig_entry(struct rig *rig, uint32_t entry);
void rig_await_start(struct rig *rig, uint32_t entry);
void rig_open_gate(struct rig *rig, uint32_t gate);
/* Whether a job that uses all five cores and the coprocessor is right on each of @tiles. */
bool rig_computes(struct rig *rig, struct drm_tt_tiles tiles);
/* Whether the card's free memory comes back to what it was in @before. */
bool rig_memory_returns(struct rig *rig, const struct drm_tt_status *before);

/* Run @body in a child, and return once it has called rig_child_ready(). */
pid_t rig_spawn(void (*body)(uint32_t flags, void *data), uint32_t flags, void *data);
void rig_child_ready(void);
/* The child's exit status, or 128 plus the signal that ended it. */
int rig_reap(pid_t child);

#endif
