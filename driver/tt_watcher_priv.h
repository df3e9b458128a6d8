/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_WATCHER_PRIV_H
#define TT_WATCHER_PRIV_H

#include <linux/kref.h>
#include <linux/xarray.h>

#include "firmware/abi/mailbox.h"

#include "tt_program.h"
#include "tt_queue.h"

#define TT_MAX_SUSPECTS		8

/* The start of a tile's mailbox, which is all that the watcher fetches. */
struct tt_tile_state {
	struct tt_watch watch[TT_NUM_CORES];
	struct tt_running_launch running;
};

struct tt_tile_counts {
	struct drm_tt_dump_cb cbs[TT_MAX_CBS];	/* zero where the program has none */
	struct drm_tt_dump_noc noc;
};

/* A tile that looked deadlocked at the last sample. */
struct tt_suspect {
	u32 tile;
	struct tt_tile_state state;
	struct tt_tile_counts counts;
	u32 progress;			/* of its whole queue */
};

struct tt_watcher {
	struct tt_device *tdev;
	struct xarray programs;		/* by id; it holds no references */
	struct work_struct save;
	struct work_struct sample;
	unsigned long sample_asked;	/* jiffies; under job_lock */
	bool sample_anew;		/* likewise: a round has since found no slow job */

	struct mutex lock;		/* guards the rest */
	struct tt_dma_buffer staging;
	u32 num_tiles;
	struct tt_tile_state *tiles;	/* the last look, where the card cannot change it */
	int error;			/* of the first step of that look that failed */

	u64 sampled_cycles;
	u32 gap_cycles;			/* from then until the next sample, at least */
	u32 next_suspect;		/* the tile at which the search for more goes on */
	u32 progress;			/* of the next one's queue in this sample, or 0 */
	u32 progress_slot;
	u32 num_suspects;
	struct tt_suspect suspects[TT_MAX_SUSPECTS];
};

struct tt_dump {
	struct kref ref;
	size_t capacity;
	struct drm_tt_dump header;	/* the sections follow */
};

DEFINE_FREE(tt_dump, struct tt_dump *, tt_dump_put(_T))

/* Not &dump->header, whose size would bound a copy. */
static inline const void *tt_dump_bytes(const struct tt_dump *dump)
{
	return (const void *)dump + offsetof(struct tt_dump, header);
}

static inline bool tt_tile_is_idle(const struct tt_tile_state *state)
{
	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		if (state->watch[core].state != TT_CORE_IDLE)
			return false;
	}
	return true;
}

static inline bool tt_waits_on_cb(u32 wait)
{
	return wait == TT_WAIT_CB_DATA || wait == TT_WAIT_CB_SPACE;
}

/* The pages in @cb, as the core that waits for it counts them. */
static inline u16 tt_pages_held(const struct tt_watch *watch, const struct drm_tt_dump_cb *cb)
{
	u16 own = TT_CB_WAIT_COUNT(watch->wait_for);

	return watch->wait == TT_WAIT_CB_DATA ? cb->pushed - own : own - cb->popped;
}

/* tt_watcher.c */
struct tt_program *tt_watcher_get_program(struct tt_watcher *watcher, u32 id);

/* tt_watcher_look.c. These need the watcher's lock, and all but the first leave errors in it. */
int tt_look(struct tt_watcher *watcher);
u32 tt_look_word(struct tt_watcher *watcher, u32 tile, u32 addr);
u64 tt_look_cycles(struct tt_watcher *watcher);
struct drm_tt_dump_cb tt_look_cb(struct tt_watcher *watcher, u32 tile,
				 const struct tt_program *program, u32 index);
void tt_look_counts(struct tt_watcher *watcher, u32 tile, const struct tt_program *program,
		    struct tt_tile_counts *counts);
u32 tt_look_sent(struct tt_watcher *watcher, u32 tile);
void tt_look_resume(struct tt_watcher *watcher);
bool tt_is_l1(const struct tt_watcher *watcher, u32 addr, u32 size);
bool tt_is_niu_counter(u32 addr);

/* tt_watcher_dump.c */
struct tt_dump *tt_dump_create(struct tt_device *tdev);
struct tt_dump *tt_dump_tiles(struct tt_watcher *watcher, const struct tt_queue *queue, bool idle);

/* tt_watcher_call.c */
struct tt_dump *tt_dump_live(struct tt_device *tdev, u32 flags, kuid_t uid);

/* tt_watcher_deadlock.c */
void tt_watcher_sample(struct work_struct *work);

#endif
