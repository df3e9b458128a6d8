// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Deadlock
 *
 * A tile is stuck if each of its cores is idle, waits for a circular buffer in
 * vain, or is held up by the coprocessor, whose queued pushes and pops have had
 * ample time to happen. Another tile of the job could still move that buffer, by
 * a write to its stream register, so all of those must be finished or waiting
 * too, and send nothing. Two samples must agree on this, in every word and count.
 */

#include <linux/jhash.h>
#include <linux/string.h>

#include "tt_sched.h"
#include "tt_watcher_priv.h"

#define TT_SLOW_JOB_MS		100
#define TT_SAMPLE_MS		200

/*
 * Samples are apart in cycles too, since the clock may be slow. A core needs little to start or to
 * leave a wait, and the coprocessor at most the second figure for all that the library can queue.
 */
#define TT_CORE_CYCLES		10000
#define TT_COPROCESSOR_CYCLES	100000
/* While nothing is suspect, the gap doubles up to this, so that a sound job is hardly slowed. */
#define TT_MAX_GAP_CYCLES	640000

/* Called on each of the watchdog's rounds, with the time of the user's job that has run longest. */
void tt_watcher_note_round(struct tt_device *tdev, u64 longest_ns)
{
	struct tt_watcher *watcher = tdev->watcher;

	if (longest_ns < TT_SLOW_JOB_MS * NSEC_PER_MSEC || xa_empty(&watcher->programs)) {
		watcher->sample_anew = true;
		return;
	}
	if (jiffies - watcher->sample_asked < msecs_to_jiffies(TT_SAMPLE_MS))
		return;

	watcher->sample_asked = jiffies;
	queue_work(tt_cleanup_wq, &watcher->sample);
}

/* Whether the core does nothing more unless another does. */
static bool tt_core_is_passive(const struct tt_watch *watch, u32 core)
{
	if (watch->state != TT_CORE_RUNNING)
		return watch->state == TT_CORE_IDLE || watch->state == TT_CORE_DRAINING;
	if (watch->wait == TT_WAIT_NONE)
		return core >= TT_TRISC0 && watch->operation;
	return watch->wait != TT_WAIT_PAUSE;
}

static bool tt_tile_is_waiting(const struct tt_tile_state *state)
{
	bool on_cb = false;

	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		const struct tt_watch *watch = &state->watch[core];

		if (!tt_core_is_passive(watch, core))
			return false;
		if (watch->state != TT_CORE_RUNNING || watch->wait == TT_WAIT_NONE)
			continue;
		if (!tt_waits_on_cb(watch->wait))
			return false;
		on_cb = true;
	}
	return on_cb;
}

static bool tt_queue_is_passive(const struct tt_watcher *watcher, u32 slot)
{
	for (u32 i = 0; i < watcher->num_tiles * TT_NUM_CORES; i++) {
		const struct tt_tile_state *state = &watcher->tiles[i / TT_NUM_CORES];

		if (state->running.queue == slot &&
		    !tt_core_is_passive(&state->watch[i % TT_NUM_CORES], i % TT_NUM_CORES))
			return false;
	}
	return true;
}

/* A hash of all that would change if any tile of the queue made progress. Never 0. */
static u32 tt_queue_progress(struct tt_watcher *watcher, u32 slot)
{
	u32 hash = 0;

	if (watcher->progress && watcher->progress_slot == slot)
		return watcher->progress;

	for (u32 tile = 0; tile < watcher->num_tiles; tile++) {
		const struct tt_tile_state *state = &watcher->tiles[tile];
		struct tt_tile_counts counts = {};
		struct tt_program *program;

		if (state->running.queue != slot || tt_tile_is_idle(state))
			continue;
		program = tt_watcher_get_program(watcher, state->running.program_id);
		if (program) {
			tt_look_counts(watcher, tile, program, &counts);
			tt_program_put(program);
		}
		hash = jhash(state, sizeof(*state), hash + tt_look_sent(watcher, tile));
		hash = jhash(&counts, sizeof(counts), hash);
	}
	watcher->progress_slot = slot;
	watcher->progress = hash ?: 1;
	return watcher->progress;
}

static bool tt_wait_is_in_vain(const struct tt_watch *watch, const struct tt_tile_counts *counts)
{
	u32 wanted = TT_CB_WAIT_PAGES(watch->wait_for);
	const struct drm_tt_dump_cb *cb;

	if (watch->wait_on >= TT_MAX_CBS)
		return false;

	cb = &counts->cbs[watch->wait_on];
	if (watch->wait == TT_WAIT_CB_DATA)
		return tt_pages_held(watch, cb) < wanted;
	return tt_pages_held(watch, cb) + wanted > cb->capacity;
}

/* Returns whether @tile looks deadlocked, and if so fills in @suspect. */
static bool tt_examine(struct tt_watcher *watcher, u32 tile, struct tt_suspect *suspect)
{
	const struct tt_tile_state *state = &watcher->tiles[tile];
	struct tt_program *program;

	if (!tt_tile_is_waiting(state) || !tt_queue_is_passive(watcher, state->running.queue))
		return false;

	program = tt_watcher_get_program(watcher, state->running.program_id);
	if (!program)
		return false;

	suspect->tile = tile;
	suspect->state = *state;
	tt_look_counts(watcher, tile, program, &suspect->counts);
	tt_program_put(program);

	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		const struct tt_watch *watch = &state->watch[core];

		if (watch->state == TT_CORE_RUNNING && tt_waits_on_cb(watch->wait) &&
		    !tt_wait_is_in_vain(watch, &suspect->counts))
			return false;
	}
	if (!mem_is_zero(&suspect->counts.noc, sizeof(suspect->counts.noc)))
		return false;

	suspect->progress = tt_queue_progress(watcher, state->running.queue);
	return !watcher->error;
}

static void tt_convict(struct tt_device *tdev, const struct tt_suspect *suspect)
{
	u32 slot = suspect->state.running.queue;
	struct tt_queue *queue;

	if (slot < TT_FIRST_USER_QUEUE || slot >= TT_MAX_QUEUES)
		return;

	guard(spinlock_irqsave)(&tdev->job_lock);

	/* A queue that was restarted since the look runs another job. */
	queue = tdev->queues[slot];
	if (!queue || !queue->report.sampled)
		return;

	tt_sched_poll_queue(queue);
	if (queue->halted || !tt_sched_running(queue))
		return;

	queue->report.deadlocked_tile = suspect->tile;
	tt_sched_hang(queue, -EDEADLK);
}

static void tt_judge_suspects(struct tt_watcher *watcher)
{
	for (u32 i = 0; i < watcher->num_suspects; i++) {
		const struct tt_suspect *before = &watcher->suspects[i];
		struct tt_suspect now;

		if (!memcmp(&before->state, &watcher->tiles[before->tile], sizeof(before->state)) &&
		    tt_examine(watcher, before->tile, &now) && before->progress == now.progress &&
		    !memcmp(&before->counts, &now.counts, sizeof(now.counts)))
			tt_convict(watcher->tdev, before);
	}
}

/* Counts are read by MMIO, which is slow, so tiles take turns at being examined. */
static void tt_find_suspects(struct tt_watcher *watcher)
{
	u32 first = watcher->next_suspect, examined = 0;

	watcher->num_suspects = 0;
	for (u32 i = 0; i < watcher->num_tiles && examined < TT_MAX_SUSPECTS; i++) {
		u32 tile = (first + i) % watcher->num_tiles;

		if (!tt_tile_is_waiting(&watcher->tiles[tile]))
			continue;

		examined++;
		watcher->next_suspect = tile + 1;
		if (tt_examine(watcher, tile, &watcher->suspects[watcher->num_suspects]))
			watcher->num_suspects++;
	}
}

static bool tt_queue_computes(const struct tt_watcher *watcher, u32 slot)
{
	for (u32 tile = 0; tile < watcher->num_tiles; tile++) {
		const struct tt_tile_state *state = &watcher->tiles[tile];

		for (u32 core = TT_TRISC0; core < TT_NUM_CORES; core++) {
			if (state->running.queue == slot &&
			    state->watch[core].state != TT_CORE_IDLE)
				return true;
		}
	}
	return false;
}

static u32 tt_next_gap(const struct tt_watcher *watcher)
{
	if (!watcher->num_suspects)
		return min(2 * watcher->gap_cycles, TT_MAX_GAP_CYCLES);

	for (u32 i = 0; i < watcher->num_suspects; i++) {
		if (tt_queue_computes(watcher, watcher->suspects[i].state.running.queue))
			return TT_COPROCESSOR_CYCLES;
	}
	return TT_CORE_CYCLES;
}

void tt_watcher_sample(struct work_struct *work)
{
	struct tt_watcher *watcher = container_of(work, struct tt_watcher, sample);
	struct tt_device *tdev = watcher->tdev;
	struct tt_queue *queue;
	bool anew = false;
	u64 cycles;

	guard(mutex)(&watcher->lock);

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		swap(anew, watcher->sample_anew);
		tt_for_each_queue(tdev, queue)
			queue->report.sampled = true;
	}

	watcher->error = 0;
	cycles = tt_look_cycles(watcher);
	if (anew || watcher->error || cycles < watcher->sampled_cycles) {
		watcher->num_suspects = 0;
		watcher->next_suspect = 0;
		watcher->sampled_cycles = cycles;
		watcher->gap_cycles = TT_CORE_CYCLES;
	}
	if (cycles - watcher->sampled_cycles < watcher->gap_cycles || tt_look(watcher))
		return;

	watcher->progress = 0;
	tt_judge_suspects(watcher);
	tt_find_suspects(watcher);
	watcher->sampled_cycles = tt_look_cycles(watcher);
	watcher->gap_cycles = tt_next_gap(watcher);
}
