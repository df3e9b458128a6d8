/* SPDX-License-Identifier: MIT */
/*
 * What the dispatch firmware and the workers say to each other.
 *
 * The dispatcher first stages a launch's command in the workers' L1. To start it, it sends an
 * order to the relay of each row, which passes it to the tiles. Each tile answers by adding to a
 * stream counter of its relay, and each relay adds to one of the dispatcher's tile.
 */
#ifndef TT_WORKER_ORDER_H
#define TT_WORKER_ORDER_H

#include <abi/boot.h>
#include <abi/mailbox.h>
#include <abi/ring.h>
#include <hw/niu.h>

#include "map.h"

/* A launch holds a slot while it runs. That picks the streams that count its tiles. */
#define NUM_SLOTS		31
#define ROW_STREAM(slot)	(slot)
#define LAUNCH_STREAM(slot)	(32 + (slot))
/* On the dispatcher's tile: workers that have started, and relays that have dropped a launch. */
#define ANSWER_STREAM		63

/* A counter starts as far below COUNT_DONE as there are tiles. A fault takes it past that. */
#define COUNT_DONE		256
#define COUNT_FAULT		512

/*
 * A launch that starts on idle tiles comes in the head lane. Those that are sent while it runs
 * take the other lanes in turn, from 0.
 */
#define PIPELINE_LANES		4
#define HEAD_LANE		PIPELINE_LANES

/* struct tt_launch_order.what. A command is named by its offset in the staging area. */
#define ORDER_VALID		(1u << 0)
#define ORDER_FORETOLD		(1u << 1)	/* the order before named it as the next */
#define ORDER_CANCEL		(1u << 2)	/* for relays only: forget the slot */
#define ORDER_COMMAND_MASK	0xffc0u
#define ORDER_LANE_SHIFT	3
#define ORDER_SLOT_SHIFT	16
#define ORDER_QUEUE_SHIFT	24
#define ORDER_LANE(what)	((what) >> ORDER_LANE_SHIFT & 7)
#define ORDER_SLOT(what)	((what) >> ORDER_SLOT_SHIFT & 31)
#define ORDER_QUEUE(what)	((what) >> ORDER_QUEUE_SHIFT)

/*
 * struct tt_launch_order.where. The low half names the next command for the same tiles, or is 0:
 * a command that follows another is never at offset 0.
 */
#define ORDER_TILES(x0, x1, y0, y1)	((x0) << 16 | (x1) << 20 | (y0) << 24 | (u32)(y1) << 28)
#define ORDER_FIRST_X(where)	((where) >> 16 & 15)
#define ORDER_LAST_X(where)	((where) >> 20 & 15)
#define ORDER_FIRST_Y(where)	((where) >> 24 & 15)
#define ORDER_LAST_Y(where)	((where) >> 28)

struct worker_config {
	struct tt_boot_params boot;
	u32 dispatcher;		/* its node */
	u32 scrub;		/* only quieten the tile, answer, and wait to be loaded again */
};

/*
 * The NoC that is the shorter way along a ring of @size routers. Translation may leave out a few
 * of them and begin above @size, so only differences count, and only roughly.
 */
static inline u32 nearer_noc(u32 from, u32 to, u32 size)
{
	return (to + size - from) % size > size / 2;
}

/* The same for two nodes in one row, or else in one column. */
static inline u32 noc_between(u32 from, u32 to)
{
	if (NOC_NODE_Y(from) == NOC_NODE_Y(to))
		return nearer_noc(NOC_NODE_X(from), NOC_NODE_X(to), NOC_GRID_WIDTH);
	return nearer_noc(NOC_NODE_Y(from), NOC_NODE_Y(to), NOC_GRID_HEIGHT);
}

#endif
