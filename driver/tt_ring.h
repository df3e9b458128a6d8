/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_RING_H
#define TT_RING_H

#include "tt_dma.h"

/*
 * Positions and sequence numbers start just below the point where their low 32
 * bits wrap, so that mistakes in comparing them show at once.
 */
#define TT_FIRST_POSITION	0xfffff000U
#define TT_FIRST_SEQ		0xfffffff0ULL

/* A ring of commands, which the card can only read. Its user serializes access. */
struct tt_ring {
	struct tt_dma_buffer buffer;
	u32 size;
	u32 head;		/* the card has no more need of what is before this */
	u32 tail;
	u32 reported;		/* just after the last command that reports progress */
	u32 announced;		/* the tail that the card knows */
};

int tt_ring_init(struct tt_device *tdev, struct tt_ring *ring, u32 size);
void tt_ring_empty(struct tt_ring *ring);
void tt_ring_set_head(struct tt_ring *ring, u32 head);
void tt_ring_write(struct tt_ring *ring, const void *cmds, u32 size);
u32 tt_ring_stream(struct tt_ring *ring, const void *cmds, u32 size);
void tt_ring_announce(struct tt_device *tdev, struct tt_ring *ring, unsigned int slot);

#endif
