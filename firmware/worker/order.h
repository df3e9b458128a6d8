/* SPDX-License-Identifier: MIT */
/*
 * What the dispatch firmware and the workers say to each other.
 *
 * The dispatcher first stages a launch's command in the workers' L1. To start it, the sequencer
 * sends an order to the relay of each row, which passes it to the tiles. Each tile reports by
 * adding to a stream counter of the dispatcher's tile.
 */
#ifndef TT_WORKER_ORDER_H
#define TT_WORKER_ORDER_H

#include <abi/boot.h>
#include <abi/mailbox.h>
#include <abi/ring.h>
#include <hw/niu.h>

#include "map.h"

/* A launch holds a slot while it runs. That picks the stream that counts its tiles. */
#define NUM_SLOTS		31
#define NO_SLOT			NUM_SLOTS
#define LAUNCH_STREAM(slot)	(slot)
/* It counts workers that have started, and relays that have heard of that. */
#define ANSWER_STREAM		63

/* A counter starts as far below COUNT_DONE as there are tiles. A fault takes it past that. */
#define COUNT_DONE		256
#define COUNT_FAULT		512

/* struct tt_launch_order.what. A command is named by its offset in the staging area. */
#define ORDER_VALID		(1u << 0)
#define ORDER_FORETOLD		(1u << 1)	/* the order before named it as the next */
#define ORDER_PULL		(1u << 2)	/* its command is not staged: see where */
#define ORDER_COMMAND_MASK	0xffc0u
#define ORDER_SLOT_SHIFT	16
#define ORDER_QUEUE_SHIFT	24
#define ORDER_SLOT(what)	((what) >> ORDER_SLOT_SHIFT & 31)
#define ORDER_QUEUE(what)	((what) >> ORDER_QUEUE_SHIFT)

/*
 * struct tt_launch_order.where, which has ORDER_VALID too. It names the next command for the same
 * tiles, or 0: a command that follows another is never at offset 0. With ORDER_PULL it has instead
 * the command's size and its offset in its queue's buffers, from which each tile reads it.
 */
#define ORDER_RESTART		(1u << 1)	/* for relays only: these tiles start afresh */
#define MAX_PULL_SIZE		(4 * TT_CMD_ALIGN)
#define ORDER_PULL_SIZE(size)	(((size) / TT_CMD_ALIGN - 1) << 2)
#define ORDER_SIZE_TO_PULL(where) ((((where) >> 2 & 3) + 1) * TT_CMD_ALIGN)
#define QUEUE_BUFFERS_SIZE	(2 * TT_CMD_MAX_SIZE)
#define ORDER_TILES(x0, x1, y0, y1)	((x0) << 16 | (x1) << 20 | (y0) << 24 | (u32)(y1) << 28)
#define ORDER_FIRST_X(where)	((where) >> 16 & 15)
#define ORDER_LAST_X(where)	((where) >> 20 & 15)
#define ORDER_FIRST_Y(where)	((where) >> 24 & 15)
#define ORDER_LAST_Y(where)	((where) >> 28)

/* ORDER_TILES() of a struct tt_rect, read as one word. */
static inline u32 order_tiles(u32 rect)
{
	return (rect & 0x0f0f) << 16 | ((rect + (rect >> 16) - 0x0101) & 0x0f0f) << 20;
}

struct worker_config {
	struct tt_boot_params boot;
	u32 dispatcher;		/* its node */
	u32 buffers;		/* where the queues' are, in its L1 */
	u32 scrub;		/* only quieten the tile, answer, and wait to be loaded again */
};

/* Translation may leave out a few routers of a ring, so this is not exact. */
static inline u32 noc0_hops(u32 from, u32 to)
{
	return (NOC_NODE_X(to) + NOC_GRID_WIDTH - NOC_NODE_X(from)) % NOC_GRID_WIDTH +
	       (NOC_NODE_Y(to) + NOC_GRID_HEIGHT - NOC_NODE_Y(from)) % NOC_GRID_HEIGHT;
}

/*
 * The NoC that is the shorter way; NoC 1's way there is as long as NoC 0's way back. A near tie
 * goes to NoC 0, which evens out the workers' reports.
 */
static inline u32 noc_between(u32 from, u32 to)
{
	return noc0_hops(to, from) + 1 < noc0_hops(from, to);
}

#endif
