// SPDX-License-Identifier: GPL-2.0
/* Reading the tiles' state. A read of an address that nothing answers hangs the NoC. */

#include <linux/dma-mapping.h>

#include "tt_job.h"
#include "tt_noc.h"
#include "tt_reset.h"
#include "tt_tile.h"
#include "tt_watcher_priv.h"

static_assert(offsetof(struct tt_tile_state, running) == offsetof(struct tt_mailbox, running));

bool tt_is_l1(const struct tt_watcher *watcher, u32 addr, u32 size)
{
	return IS_ALIGNED(addr, 4) && addr <= watcher->tdev->chip->l1_size - size;
}

/* One that a barrier can wait on. */
bool tt_is_niu_counter(u32 addr)
{
	u32 reg = addr - NIU_BASE(addr >= NIU_BASE(1));

	return IS_ALIGNED(reg, 4) &&
	       ((reg >= NIU_ATOMIC_RESPONSES && reg <= NIU_READ_RESPONSES) ||
		(reg >= NIU_OUTSTANDING && reg < NIU_COUNTERS_END));
}

static int tt_fetch_mailboxes(struct tt_watcher *watcher)
{
	struct tt_dma_buffer *staging = &watcher->staging;
	size_t size = watcher->num_tiles * sizeof(*watcher->tiles);
	struct tt_device *tdev = watcher->tdev;
	struct tt_place mailboxes = { .layout = {
		.memory = TT_LAYOUT_L1,
		.addr = tdev->fw.header.mailbox,
		.page_size = sizeof(*watcher->tiles),
		.stride = sizeof(*watcher->tiles),
		.width = tdev->topology.grid_width,
		.num_banks = watcher->num_tiles,
	} };
	struct tt_job *job;
	int err;

	if (!staging->cpu)
		return -ENODEV;

	job = tt_job_create(tdev->queues[TT_RECORDS_QUEUE], NULL);
	if (!job)
		return -ENOMEM;

	dma_sync_sgtable_for_device(tdev->drm.dev, &staging->sgt, DMA_FROM_DEVICE);
	err = tt_job_run(job, tt_cmd_copy_host(&job->cmds, 0, mailboxes, &staging->map, 0, size,
					       true));
	if (err)
		return err;

	dma_sync_sgtable_for_cpu(tdev->drm.dev, &staging->sgt, DMA_FROM_DEVICE);
	memcpy(watcher->tiles, staging->cpu, size);
	return 0;
}

/* Begin a look, by fetching every tile's state. */
int tt_look(struct tt_watcher *watcher)
{
	lockdep_assert_held(&watcher->lock);

	watcher->error = tt_fetch_mailboxes(watcher);
	return watcher->error;
}

/* Taken for each word, so that the watchdog is never kept waiting. */
static bool tt_look_lock(struct tt_watcher *watcher)
{
	watcher->error = watcher->error ?: tt_card_lock(watcher->tdev);
	return !watcher->error;
}

static u32 tt_tile_xy(const struct tt_device *tdev, u32 tile)
{
	const struct tt_topology *topology = &tdev->topology;

	return TT_NOC_XY(topology->noc_x[tile % topology->grid_width],
			 topology->noc_y[tile / topology->grid_width]);
}

/* The caller has checked @addr. */
u32 tt_look_word(struct tt_watcher *watcher, u32 tile, u32 addr)
{
	struct tt_device *tdev = watcher->tdev;
	u32 word;

	if (!tt_look_lock(watcher))
		return 0;

	word = tt_noc_read32(tdev, tt_tile_xy(tdev, tile), addr);
	mutex_unlock(&tdev->reset_lock);
	return word;
}

u64 tt_look_cycles(struct tt_watcher *watcher)
{
	u64 cycles;

	if (!tt_look_lock(watcher))
		return 0;

	cycles = tt_fw_cycles(watcher->tdev);
	mutex_unlock(&watcher->tdev->reset_lock);
	return cycles;
}

/* Pops are read first, so that a buffer in use never seems to hold less than nothing. */
struct drm_tt_dump_cb tt_look_cb(struct tt_watcher *watcher, u32 tile,
				 const struct tt_program *program, u32 index)
{
	const struct tt_chip *chip = watcher->tdev->chip;
	struct drm_tt_dump_cb cb = {};

	if (index >= TT_MAX_CBS || !program->cb_pages[index])
		return cb;

	cb.index = index;
	cb.capacity = program->cb_pages[index];
	cb.popped = tt_look_word(watcher, tile, STREAM_BASE(index) + chip->stream_popped);
	cb.pushed = tt_look_word(watcher, tile, STREAM_BASE(index) + chip->stream_pushed);
	return cb;
}

void tt_look_counts(struct tt_watcher *watcher, u32 tile, const struct tt_program *program,
		    struct tt_tile_counts *counts)
{
	struct drm_tt_dump_noc *nocs = &counts->noc;

	for (u32 index = 0; index < TT_MAX_CBS; index++)
		counts->cbs[index] = tt_look_cb(watcher, tile, program, index);

	for (u32 noc = 0; noc < ARRAY_SIZE(nocs->unsent); noc++) {
		nocs->unanswered[noc] = tt_look_word(watcher, tile,
						     NIU_BASE(noc) + NIU_OUTSTANDING);
		nocs->unsent[noc] = tt_look_word(watcher, tile, NIU_BASE(noc) + NIU_OUTGOING);
	}
}

/* The sum of the tile's counts of writes and atomics. */
u32 tt_look_sent(struct tt_watcher *watcher, u32 tile)
{
	u32 sum = 0;

	for (u32 noc = 0; noc < 2; noc++)
		sum += tt_look_word(watcher, tile, NIU_BASE(noc) + NIU_ATOMIC_RESPONSES) +
		       tt_look_word(watcher, tile, NIU_BASE(noc) + NIU_WRITES_SENT) +
		       tt_look_word(watcher, tile, NIU_BASE(noc) + NIU_POSTED_WRITES_SENT);
	return sum;
}

/* Release the cores that this look found in PAUSE(). */
void tt_look_resume(struct tt_watcher *watcher)
{
	struct tt_device *tdev = watcher->tdev;

	for (u32 i = 0; i < watcher->num_tiles * TT_NUM_CORES; i++) {
		u32 tile = i / TT_NUM_CORES, core = i % TT_NUM_CORES;
		u32 addr = tdev->fw.header.mailbox + offsetof(struct tt_mailbox, watch[core].wait);

		if (watcher->tiles[tile].watch[core].wait != TT_WAIT_PAUSE ||
		    !tt_look_lock(watcher))
			continue;

		tt_noc_write32(tdev, tt_tile_xy(tdev, tile), addr, TT_WAIT_NONE);
		/* The write is posted, and the next look must not overtake it. */
		tt_noc_read32(tdev, tt_tile_xy(tdev, tile), addr);
		mutex_unlock(&tdev->reset_lock);
	}
}
