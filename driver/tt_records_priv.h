/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_RECORDS_PRIV_H
#define TT_RECORDS_PRIV_H

/**
 * DOC: Records
 *
 * Each core writes a stream, as firmware/abi/record.h describes. While a job
 * that prints or is profiled is unfinished, and once after it, a work item
 * fetches what is new in every stream with the card's own copies. It checks
 * each record, names it through its program's source, adds it to that source's
 * totals for debugfs, and appends it to the sink that the program's client reads.
 *
 * The work allocates and waits for jobs, so nothing that ends a job waits for
 * it or takes its lock.
 */

#include <linux/idr.h>
#include <linux/kref.h>
#include <linux/llist.h>
#include <linux/xarray.h>

#include "firmware/abi/record.h"

#include "tt_device.h"
#include "tt_records.h"

enum tt_drop_kind {
	TT_DROP_PROFILE,
	TT_DROP_PRINT,
	TT_NUM_DROP_KINDS,
};

/* A client's records, from the card's writing them to its reading them. */
struct tt_sink {
	struct kref ref;
	struct tt_records *records;
	struct list_head link;		/* in records->sinks, until the file is closed */
	struct mem_cgroup *memcg;	/* pays for what the work allocates */
	struct ida names;
	bool closed;

	struct list_head chunks;
	size_t size;
	u64 dropped[TT_NUM_DROP_KINDS];	/* that no record has told of yet */
	bool holds_back;		/* it was full, so records stayed on the card */
	u64 sampled;			/* when its last CLOCK was taken */

	/* Counts of its jobs that record, and of its flushes. A pass notes what it will cover. */
	u32 jobs_begun;
	atomic_t jobs_ended;
	u32 jobs_in_pass;
	u32 jobs_drained;
	u32 tickets;
	u32 tickets_in_pass;
	u32 tickets_drained;
	u32 tickets_marked;

	/* Under records->wait_lock. */
	struct list_head waiters;
	bool readable;
	unsigned long last_read;	/* in jiffies */
};

/* What a record is about: a zone, a format, or something that the firmware records. */
struct tt_label {
	u8 type;			/* enum drm_tt_record_type */
	u8 core;
	u8 waits;
	u8 cb;
	u32 name;			/* as the sink knows it, or DRM_TT_RECORD_NO_NAME */
	u32 line;
	const char *file;

	/* For debugfs, in cycles. */
	u64 count;
	u64 total;
	u64 longest;
	u64 started;

	char text[];
};

#define TT_RECENT_LAUNCHES	8

struct tt_recent_launch {
	u32 number;
	u32 kernels;			/* that have ended */
	u64 records;			/* of other kinds */
	u64 start;
	u64 end;			/* 0 if this is unused */
};

/* A program that records. It stays for debugfs after its program and process have gone. */
struct tt_source {
	u32 id;
	char name[DRM_TT_PROGRAM_NAME_SIZE];
	char comm[TASK_COMM_LEN];
	pid_t pid;
	struct tt_sink *sink;		/* NULL once its last record has come */
	struct drm_tt_names *names;	/* likewise */
	u32 names_size;
	struct xarray labels;
	size_t labels_size;
	struct llist_node retired;

	struct list_head recent;	/* in records->history, or empty */
	struct tt_recent_launch launches[TT_RECENT_LAUNCHES];
	u64 dropped;
};

/* What the driver knows of one core's stream. Only the work touches it, but for used. */
struct tt_stream {
	u8 x;
	u8 y;
	u8 core;
	u8 stalls;			/* rounds in a row in which its next record was not there */
	u32 used;			/* units of its ring in DRAM that may hold records */
	u32 salt;
	u32 consumed;
	u32 target;			/* where this pass can end */
	u32 dropped;

	/* From its records. */
	u32 clock_hi;
	u32 program;
	u32 launch;
	u64 start;
	bool running;

	/* From the mailbox, checked. */
	struct tt_record_stream seen;
	u32 l1_addr;

	/* In this round: its units in the staging buffer, of which the first are from DRAM. */
	u32 staged_at;
	u32 staged;
	u32 from_dram;
};

struct tt_records {
	struct tt_device *tdev;
	struct tt_block *rings;
	u32 dram_addr;
	u32 dram_size;			/* in each bank */
	u32 generation;

	struct delayed_work work;
	atomic_t jobs;			/* that record and that the card has */
	struct llist_head retired;	/* sources whose program is gone */
	bool unseen;			/* a look was missed: all of the rings may be used */

	/* The work's own. */
	struct tt_stream *streams;
	unsigned int num_streams;
	unsigned int next_stream;	/* has the first turn at the staging buffer */
	struct tt_dma_buffer staging;
	u32 (*consumed)[8];		/* what each tile's mailbox is to be given */
	struct llist_node *retiring;	/* sources that this pass finishes */
	bool untold;			/* some mailbox has an old consumed position */
	bool in_pass;
	bool aimed;			/* the pass has its targets */
	bool resumed;			/* the pass has had to wait */
	bool pressed;			/* the pass has met a stream that may soon be full */
	bool hurry;			/* so the next one follows at once */
	bool paced;			/* the next two tell when the last was due */
	u64 pace_cycles;
	unsigned long pace_time;
	unsigned int failures;
	u64 moved;			/* grows with all progress */
	unsigned long pass_began;	/* in jiffies */
	unsigned long last_peek;
	u32 last_launch;

	/* Guards the rest, and all sinks and sources. Held around allocations. */
	struct mutex lock;
	bool stopped;
	struct list_head sinks;
	struct xarray sources;		/* by program id */
	struct list_head history;	/* of sources, the most recently profiled last */
	u32 syncs;			/* like a sink's tickets, for the driver itself */
	u32 syncs_in_pass;
	u32 syncs_drained;
	wait_queue_head_t synced;

	spinlock_t wait_lock;		/* guards the end of each sink */
};

/* tt_records.c */
void tt_records_kick(struct tt_records *records);
void tt_records_soon(struct tt_records *records);
void tt_records_begin_pass(struct tt_records *records);
void tt_records_end_pass(struct tt_records *records);
bool tt_records_awaited(struct tt_records *records, const struct tt_sink *except);
void tt_source_free(struct tt_source *source);

/* tt_records_drain.c */
void tt_records_drain(struct work_struct *work);

/* tt_records_decode.c */
int tt_stream_decode(struct tt_records *records, struct tt_stream *stream,
		     const struct tt_unit *units, u32 count);
void tt_stream_count_drops(struct tt_records *records, struct tt_stream *stream, u32 program,
			   u32 total);
void tt_records_count_lost(struct tt_records *records, u32 program, u32 count);

/* tt_records_names.c */
struct tt_label *tt_source_label(struct tt_source *source, u32 core, enum drm_tt_record_type type,
				 u32 id);

/* tt_records_read.c */
struct tt_sink *tt_sink_of(struct tt_client *client);
void tt_sink_put(struct tt_sink *sink);
int tt_sink_add(struct tt_source *source, struct tt_label *label, struct drm_tt_record *record,
		void **detail);
void tt_sink_sample_clock(struct tt_sink *sink, const struct drm_tt_clock *clock);
void tt_sink_publish(struct tt_sink *sink);

/* tt_profiler.c */
void tt_profiler_account(struct tt_records *records, struct tt_source *source,
			 struct tt_label *label, const struct drm_tt_record *record,
			 const struct drm_tt_record_sum *sum);
void tt_profiler_keep(struct tt_records *records, struct tt_source *source);

#endif
