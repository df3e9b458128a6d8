// SPDX-License-Identifier: GPL-2.0
/*
 * Fetching the streams. A round is one job: it tells the tiles what has been
 * consumed, copies what the last look at their mailboxes showed to be new, and
 * looks again. A pass is as many rounds as it takes to reach its first look.
 */

#include <linux/dma-mapping.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "firmware/abi/mailbox.h"

#include "tt_cmd.h"
#include "tt_job.h"
#include "tt_query.h"
#include "tt_records_priv.h"

/* The staging buffer begins with the part of each tile's mailbox that says how things stand. */
#define TT_STAGING_SIZE		SZ_1M
#define TT_LOOK_SIZE		sizeof(struct tt_record_mailbox)

/* A running kernel's latest records are not yet counted in its mailbox. Ask this often. */
#define TT_PEEK_INTERVAL	msecs_to_jiffies(200)

/* A ring takes three times this to fill. A slow card is still visited now and then. */
#define TT_PASS_CYCLES		SZ_256K
#define TT_PASS_INTERVAL	HZ

/* A posted write lands within a round, so what is still missing after these is destroyed. */
#define TT_MAX_STALLS		8

/* Rounds that may fail in a row, as they do when dispatch restarts. */
#define TT_MAX_FAILURES		3

enum tt_round_flags {
	TT_ROUND_FETCH = BIT(0),
	TT_ROUND_PEEK = BIT(1),
};

static u32 tt_num_tiles(const struct tt_records *records)
{
	return records->num_streams / TT_NUM_CORES;
}

static s32 tt_stream_backlog(const struct tt_stream *stream)
{
	return stream->seen.head - stream->consumed;
}

/* The first @size bytes of the records' part of every mailbox. */
static struct tt_place tt_place_in_mailboxes(const struct tt_records *records, u32 size)
{
	const struct tt_device *tdev = records->tdev;

	return (struct tt_place){ .layout = {
		.memory = TT_LAYOUT_L1,
		.addr = tdev->fw.header.mailbox + offsetof(struct tt_mailbox, records),
		.page_size = size,
		.stride = size,
		.width = tdev->topology.grid_width,
		.num_banks = tt_num_tiles(records),
	} };
}

static struct tt_place tt_place_in_l1(const struct tt_stream *stream)
{
	return (struct tt_place){ .layout = {
		.memory = TT_LAYOUT_L1,
		.addr = stream->l1_addr,
		.page_size = TT_RECORD_L1_UNITS * sizeof(struct tt_unit),
		.stride = TT_RECORD_L1_UNITS * sizeof(struct tt_unit),
		.width = 1,
		.first = { stream->x, stream->y },
		.num_banks = 1,
	} };
}

/* Add copies of the stream's next @count units, from a ring of @ring_units at @ring. */
static int tt_stage(struct tt_records *records, struct tt_cmdbuf *cmds, struct tt_stream *stream,
		    struct tt_place ring, u32 ring_units, u32 count)
{
	u64 base = ring.offset;

	while (count) {
		u32 index = (stream->consumed + stream->staged) % ring_units;
		u32 to = stream->staged_at + stream->staged;
		u32 piece = min(count, ring_units - index);
		int err;

		ring.offset = base + index * sizeof(struct tt_unit);
		err = tt_cmd_copy_host(cmds, TT_CMD_INDEPENDENT, ring, &records->staging.map,
				       to * sizeof(struct tt_unit),
				       piece * sizeof(struct tt_unit), true);
		if (err)
			return err;
		stream->staged += piece;
		count -= piece;
	}
	return 0;
}

static int tt_stage_stream(struct tt_records *records, struct tt_cmdbuf *cmds,
			   struct tt_stream *stream, u32 room, bool peek)
{
	const struct tt_record_stream *seen = &stream->seen;
	u32 end = seen->head + (peek && seen->open ? TT_RECORD_CHUNK_UNITS : 0);
	u32 count = clamp_t(s32, end - stream->consumed, 0, room);

	if (!count || !stream->l1_addr)
		return 0;

	stream->from_dram = clamp_t(s32, seen->sent - stream->consumed, 0, count);
	return tt_stage(records, cmds, stream, tt_place_in_bank(seen->dram_bank, seen->dram_addr),
			TT_RECORD_DRAM_UNITS, stream->from_dram) ?:
	       tt_stage(records, cmds, stream, tt_place_in_l1(stream), TT_RECORD_L1_UNITS,
			min_t(u32, count - stream->from_dram, TT_RECORD_L1_UNITS));
}

/* Streams take turns, so that one with much to say keeps no other waiting. */
static int tt_stage_streams(struct tt_records *records, struct tt_cmdbuf *cmds, bool peek)
{
	u32 next = tt_num_tiles(records) * TT_LOOK_SIZE / sizeof(struct tt_unit);
	unsigned int first = records->next_stream;

	for (unsigned int i = 0; i < records->num_streams; i++) {
		struct tt_stream *stream = &records->streams[(first + i) % records->num_streams];
		u32 room = TT_STAGING_SIZE / sizeof(struct tt_unit) - next;
		int err;

		if (room < TT_RECORD_L1_UNITS) {
			records->next_stream = stream - records->streams;
			break;
		}
		stream->staged_at = next;
		err = tt_stage_stream(records, cmds, stream, room, peek);
		if (err)
			return err;
		next += stream->staged;
	}
	return 0;
}

static int tt_tell_consumed(struct tt_records *records, struct tt_cmdbuf *cmds)
{
	if (!records->untold)
		return 0;

	for (unsigned int i = 0; i < records->num_streams; i++) {
		const struct tt_stream *stream = &records->streams[i];

		records->consumed[i / TT_NUM_CORES][stream->core] = stream->consumed;
	}
	return tt_cmd_write(cmds, 0, tt_place_in_mailboxes(records, sizeof(*records->consumed)),
			    records->consumed, tt_num_tiles(records) * sizeof(*records->consumed));
}

static int tt_run_round(struct tt_records *records, unsigned int flags)
{
	struct tt_device *tdev = records->tdev;
	struct tt_job *job = tt_job_create(tdev->queues[TT_RECORDS_QUEUE], NULL);
	int err = 0;

	if (!job)
		return -ENOMEM;

	for (unsigned int i = 0; i < records->num_streams; i++)
		records->streams[i].staged = 0;
	if (flags & TT_ROUND_FETCH)
		err = tt_tell_consumed(records, &job->cmds) ?:
		      tt_stage_streams(records, &job->cmds, flags & TT_ROUND_PEEK);
	/* The look is not independent: it must show how things stood after the other copies. */
	err = err ?: tt_cmd_copy_host(&job->cmds, 0, tt_place_in_mailboxes(records, TT_LOOK_SIZE),
				      &records->staging.map, 0,
				      tt_num_tiles(records) * TT_LOOK_SIZE, true);

	dma_sync_sgtable_for_device(tdev->drm.dev, &records->staging.sgt, DMA_FROM_DEVICE);
	err = tt_job_run(job, err);
	if (!err)
		dma_sync_sgtable_for_cpu(tdev->drm.dev, &records->staging.sgt, DMA_FROM_DEVICE);
	return err;
}

static void tt_stream_skip(struct tt_records *records, struct tt_stream *stream, u64 cycles)
{
	tt_records_count_lost(records, stream->seen.program,
			      clamp_t(s32, tt_stream_backlog(stream), 1, TT_RECORD_DRAM_UNITS));
	stream->consumed = stream->seen.head;
	stream->target = stream->consumed;
	stream->clock_hi = upper_32_bits(cycles);
	stream->running = false;
	stream->stalls = 0;
}

/* Decode what the round fetched. @sent is from the look after it. */
static void tt_stream_consume(struct tt_records *records, struct tt_stream *stream, u32 sent,
			      u64 cycles)
{
	const struct tt_unit *units = records->staging.cpu;
	u32 before = stream->consumed, count = stream->staged;
	bool overtaken = (s32)(sent - before - stream->from_dram) > 0;
	int err;

	/* A core reuses its L1 once that has been sent, so the copy may be torn. DRAM has it. */
	if (overtaken)
		count = stream->from_dram;

	guard(mutex)(&records->lock);
	err = tt_stream_decode(records, stream, units + stream->staged_at, count);
	if (err || stream->consumed != before || !count || tt_stream_backlog(stream) <= 0)
		stream->stalls = 0;
	else if (++stream->stalls == TT_MAX_STALLS)
		tt_stream_skip(records, stream, cycles);

	/* Much has come, or a core whose records nobody sends has filled its L1. */
	records->pressed |= stream->from_dram >= TT_RECORD_DRAM_UNITS / 16 ||
			    stream->staged - stream->from_dram > TT_RECORD_L1_UNITS / 3;
	records->moved += stream->consumed - before + (overtaken && !count);
}

static bool tt_stream_is_placed(const struct tt_records *records,
				const struct tt_record_stream *seen, u32 l1_addr)
{
	const struct tt_device *tdev = records->tdev;

	return seen->dram_bank < tdev->topology.num_dram_banks &&
	       IS_ALIGNED(seen->dram_addr | l1_addr, sizeof(struct tt_unit)) &&
	       seen->dram_addr - records->dram_addr <=
	       records->dram_size - TT_RECORD_DRAM_UNITS * sizeof(struct tt_unit) &&
	       l1_addr <= tdev->chip->l1_size - TT_RECORD_L1_UNITS * sizeof(struct tt_unit);
}

/* Take in the latest look at the stream's mailbox. */
static void tt_stream_look(struct tt_records *records, struct tt_stream *stream,
			   const struct tt_record_mailbox *mailbox, u64 cycles)
{
	u32 salt = READ_ONCE(mailbox->salt), l1_addr = READ_ONCE(mailbox->l1_addr);
	s32 backlog;

	if (stream->salt != salt)
		*stream = (struct tt_stream){
			.x = stream->x,
			.y = stream->y,
			.core = stream->core,
			.used = stream->used,
			.salt = salt,
			.consumed = TT_RECORD_FIRST_POSITION,
			.target = TT_RECORD_FIRST_POSITION,
		};
	stream->seen = mailbox->streams[stream->core];
	/* Only the copy is checked and used. */
	barrier();

	if (TT_RECORD_FIRST_POSITION - stream->seen.sent >= TT_RECORD_CHUNK_UNITS)
		stream->used = clamp(stream->seen.sent - TT_RECORD_FIRST_POSITION, stream->used,
				     TT_RECORD_DRAM_UNITS);
	l1_addr += stream->core * TT_RECORD_L1_UNITS * sizeof(struct tt_unit);
	stream->l1_addr = tt_stream_is_placed(records, &stream->seen, l1_addr) ? l1_addr : 0;
	backlog = tt_stream_backlog(stream);
	if (backlog < -TT_RECORD_CHUNK_UNITS || backlog > TT_RECORD_DRAM_UNITS ||
	    (backlog > 0 && !stream->l1_addr))
		tt_stream_skip(records, stream, cycles);

	/* A look is newer than any record read, so a higher total came from a damaged one. */
	if ((s32)(stream->seen.dropped - stream->dropped) < 0)
		stream->dropped = stream->seen.dropped;

	/* With records left to read, a DROPPED among them may know the program better. */
	if (tt_stream_backlog(stream) <= 0)
		tt_stream_count_drops(records, stream, stream->seen.program, stream->seen.dropped);
	records->untold |= READ_ONCE(mailbox->consumed[stream->core]) != stream->consumed;
}

static int tt_round(struct tt_records *records, unsigned int flags)
{
	const struct tt_record_mailbox *mailboxes = records->staging.cpu;
	struct drm_tt_clock clock;
	struct tt_sink *sink;
	int err;

	err = tt_run_round(records, flags) ?: tt_sample_clock(records->tdev, &clock);
	if (err)
		return err;

	/* The sample goes first, so that a reader has one on each side of every record. */
	scoped_guard(mutex, &records->lock) {
		list_for_each_entry(sink, &records->sinks, link) {
			if (sink->jobs_begun != sink->jobs_drained)
				tt_sink_sample_clock(sink, &clock);
		}
	}

	for (unsigned int i = 0; i < records->num_streams; i++) {
		const struct tt_record_mailbox *mailbox = &mailboxes[i / TT_NUM_CORES];
		struct tt_stream *stream = &records->streams[i];

		if (stream->staged)
			tt_stream_consume(records, stream,
					  READ_ONCE(mailbox->streams[stream->core].sent),
					  clock.cycles);
		cond_resched();
	}

	guard(mutex)(&records->lock);
	records->untold = false;
	for (unsigned int i = 0; i < records->num_streams; i++)
		tt_stream_look(records, &records->streams[i], &mailboxes[i / TT_NUM_CORES],
			       clock.cycles);
	list_for_each_entry(sink, &records->sinks, link)
		tt_sink_publish(sink);
	return 0;
}

static int tt_prepare(struct tt_records *records)
{
	u32 width = records->tdev->topology.grid_width;

	if (!records->streams)
		records->streams = kvcalloc(records->num_streams, sizeof(*records->streams),
					    GFP_KERNEL);
	if (!records->consumed)
		records->consumed = kcalloc(tt_num_tiles(records), sizeof(*records->consumed),
					    GFP_KERNEL);
	if (!records->streams || !records->consumed)
		return -ENOMEM;
	if (records->staging.cpu)
		return 0;

	for (unsigned int i = 0; i < records->num_streams; i++) {
		records->streams[i].x = i / TT_NUM_CORES % width;
		records->streams[i].y = i / TT_NUM_CORES / width;
		records->streams[i].core = i % TT_NUM_CORES;
	}
	return tt_dma_alloc(records->tdev, &records->staging, TT_STAGING_SIZE, DMA_FROM_DEVICE);
}

static bool tt_targets_reached(const struct tt_records *records)
{
	for (unsigned int i = 0; i < records->num_streams; i++) {
		if ((s32)(records->streams[i].target - records->streams[i].consumed) > 0)
			return false;
	}
	return true;
}

/* Take the pass's first look. Returns the flags for its next round, or 0 if none is needed. */
static int tt_aim(struct tt_records *records, bool awaited)
{
	bool peek = awaited || time_after(jiffies, records->last_peek + TT_PEEK_INTERVAL);
	int flags = 0, err = tt_prepare(records) ?: tt_round(records, 0);

	if (err)
		return err;

	for (unsigned int i = 0; i < records->num_streams; i++) {
		struct tt_stream *stream = &records->streams[i];

		stream->target = stream->seen.head;
		if (peek && stream->seen.open)
			flags |= TT_ROUND_FETCH | TT_ROUND_PEEK;
		else if (tt_stream_backlog(stream) > 0)
			flags |= TT_ROUND_FETCH;
	}
	if (peek)
		records->last_peek = jiffies;
	records->aimed = true;
	return flags;
}

/* Returns 0 at the end of the pass, or -EBUSY if some stream cannot be read now. */
static int tt_run_pass(struct tt_records *records, bool awaited)
{
	int flags = records->aimed ? TT_ROUND_FETCH : tt_aim(records, awaited);

	for (; flags > 0; flags = TT_ROUND_FETCH) {
		u64 moved = records->moved;
		int err = tt_round(records, flags);

		if (err)
			return err;
		if (tt_targets_reached(records))
			return 0;
		if (records->moved == moved)
			return -EBUSY;
	}
	return flags;
}

/* Whether running jobs have had time to record enough for a pass. */
static bool tt_pass_is_due(struct tt_records *records)
{
	struct drm_tt_clock clock;

	if (tt_sample_clock(records->tdev, &clock))
		return true;
	if (records->paced && clock.cycles - records->pace_cycles < TT_PASS_CYCLES &&
	    time_before(jiffies, records->pace_time + TT_PASS_INTERVAL))
		return false;

	records->pace_cycles = clock.cycles;
	records->pace_time = jiffies;
	if (records->paced)
		return true;
	records->paced = true;
	return false;
}

void tt_records_drain(struct work_struct *work)
{
	struct tt_records *records = container_of(work, struct tt_records, work.work);
	bool awaited;
	int err;

	scoped_guard(mutex, &records->lock)
		awaited = tt_records_awaited(records, NULL);

	if (!atomic_read(&records->jobs)) {
		records->paced = false;
	} else if (!awaited && !records->in_pass && !records->hurry && !tt_pass_is_due(records)) {
		tt_records_soon(records);
		return;
	}

	if (!records->in_pass) {
		guard(mutex)(&records->lock);
		awaited = tt_records_awaited(records, NULL);
		tt_records_begin_pass(records);
		records->aimed = false;
		records->failures = 0;
	}

	err = tt_run_pass(records, awaited);
	if (err == -EBUSY || (err && ++records->failures < TT_MAX_FAILURES)) {
		records->resumed = true;
		tt_records_soon(records);
		return;
	}

	if (err)
		WRITE_ONCE(records->unseen, true);
	scoped_guard(mutex, &records->lock) {
		tt_records_end_pass(records);
		awaited = tt_records_awaited(records, NULL);
	}

	/* Cores may be waiting to print, or about to drop: give them their room back now. */
	records->hurry = records->pressed && atomic_read(&records->jobs);
	records->pressed = false;
	if (!err && records->untold)
		tt_round(records, TT_ROUND_FETCH);

	/* What asked for a pass while this one was unfinished still needs its own. */
	if (awaited || records->hurry)
		tt_records_kick(records);
	else if (atomic_read(&records->jobs) || records->resumed)
		tt_records_soon(records);
	records->resumed = false;
}

/* The next user's kernels could read the last one's records. */
int tt_records_clear_rings(struct tt_device *tdev)
{
	static const struct tt_place zeros = { .layout.memory = TT_LAYOUT_PATTERN };
	unsigned int banks = tdev->topology.num_dram_banks;
	struct tt_job *job = tt_system_job_create(tdev);
	struct tt_records *records = tdev->records;
	int err = 0;

	if (!job)
		return -ENOMEM;

	guard(mutex)(&records->lock);
	for (unsigned int i = 0; !err && i < records->num_streams; i++) {
		u32 ring = tt_record_ring(records->dram_addr, i, banks);
		u32 units = READ_ONCE(records->unseen) ? TT_RECORD_DRAM_UNITS :
			    records->streams ? records->streams[i].used : 0;

		err = tt_cmd_copy(&job->cmds, TT_CMD_INDEPENDENT, tt_place_in_bank(i % banks, ring),
				  zeros, units * sizeof(struct tt_unit));
	}
	err = tt_job_run(job, err);
	if (err)
		return err;

	WRITE_ONCE(records->unseen, false);
	for (unsigned int i = 0; records->streams && i < records->num_streams; i++)
		records->streams[i].used = 0;
	return 0;
}
