// SPDX-License-Identifier: GPL-2.0
/* Writing commands to a ring. */

#include <linux/dma-mapping.h>

#include "firmware/abi/ring.h"

#include "tt_device.h"
#include "tt_fw.h"
#include "tt_limits.h"
#include "tt_trace.h"

int tt_ring_init(struct tt_device *tdev, struct tt_ring *ring, u32 size)
{
	ring->size = size;
	ring->tail = TT_FIRST_POSITION;
	tt_ring_empty(ring);
	return tt_dma_alloc(tdev, &ring->buffer, size, DMA_TO_DEVICE);
}

void tt_ring_empty(struct tt_ring *ring)
{
	ring->head = ring->tail;
	ring->reported = ring->tail;
	ring->announced = ring->tail;
}

/* @head is the card's word, and is ignored unless it makes sense. */
void tt_ring_set_head(struct tt_ring *ring, u32 head)
{
	if (head - ring->head <= ring->tail - ring->head && IS_ALIGNED(head, TT_CMD_ALIGN))
		ring->head = head;
}

/* The caller knows that there is room. */
void tt_ring_write(struct tt_ring *ring, const void *cmds, u32 size)
{
	u32 offset = ring->tail & (ring->size - 1);
	u32 first = min(size, ring->size - offset);

	memcpy(ring->buffer.cpu + offset, cmds, first);
	if (first < size)
		memcpy(ring->buffer.cpu, cmds + first, size - first);
	ring->tail += size;
}

/*
 * Write as many whole commands as fit, and return their size. Every half ring
 * carries a request for a progress interrupt. So when a command does not fit,
 * one of those is still to come, and writing can resume then.
 */
u32 tt_ring_stream(struct tt_ring *ring, const void *cmds, u32 size)
{
	static const struct tt_cmd progress[TT_CMD_ALIGN / sizeof(struct tt_cmd)] = {
		{ .type = TT_CMD_PROGRESS, .size = TT_CMD_ALIGN },
	};
	u32 done = 0;

	static_assert(TT_CMD_MAX_SIZE + sizeof(progress) <= TT_MIN_RING_SIZE / 2);

	while (done < size) {
		u32 until_report = ring->size / 2 - (ring->tail - ring->reported);
		u32 room = ring->size - (ring->tail - ring->head);
		const struct tt_cmd *cmd = cmds + done;
		u32 piece = size - done;

		if (piece > until_report || piece + sizeof(progress) > room)
			piece = cmd->size;
		if (piece + sizeof(progress) > room)
			break;

		tt_ring_write(ring, cmd, piece);
		done += piece;
		if (piece >= until_report) {
			tt_ring_write(ring, progress, sizeof(progress));
			ring->reported = ring->tail;
		}
	}
	return done;
}

/* Ring the doorbell, if there is anything new. */
void tt_ring_announce(struct tt_device *tdev, struct tt_ring *ring, unsigned int slot)
{
	u32 offset = ring->announced & (ring->size - 1), size = ring->tail - ring->announced;

	if (!size)
		return;

	if (offset + size > ring->size) {
		offset = 0;
		size = ring->size;
	}
	dma_sync_single_range_for_device(tdev->drm.dev, ring->buffer.map.addr, offset, size,
					 DMA_TO_DEVICE);
	ring->announced = ring->tail;
	trace_tt_doorbell(tdev, slot, ring->tail);
	tt_fw_doorbell(tdev, slot, ring->tail);
}
