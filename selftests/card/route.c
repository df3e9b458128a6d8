// SPDX-License-Identifier: GPL-2.0
/*
 * Routes, and contention for their links.
 *
 * Each link has a backlog. A packet adds to the backlog of every link on its route at once, and
 * waits for the longest that it finds. So no link carries more than it can, and no packet books a
 * link for a later time and shuts out those that would have fitted in before.
 *
 * In its own raw coordinates each NoC runs towards +x and +y. NoC 0 goes along x first, NoC 1
 * along y.
 */
#include "noc.h"

/* The multicast that last used a link. */
struct claim {
	const struct node *sender;
	uint64_t until;
};

/* The links of one NoC, with the time at which each one's backlog ends. */
struct links {
	uint64_t ring[AXES][GRID_MAX][GRID_MAX];
	uint64_t inject[GRID_MAX][GRID_MAX];
	uint64_t eject[GRID_MAX][GRID_MAX];
	struct claim claims[AXES][GRID_MAX][GRID_MAX];
};

static struct links nocs[NOCS];

void route_reset(void)
{
	memset(nocs, 0, sizeof(nocs));
}

static unsigned int ring_size(enum axis axis)
{
	return axis == ALONG_X ? card.chip.width : card.chip.height;
}

static unsigned int along(enum axis axis, struct place place)
{
	return axis == ALONG_X ? place.x : place.y;
}

static unsigned int following(enum axis axis, unsigned int position)
{
	return position + 1 == ring_size(axis) ? 0 : position + 1;
}

static unsigned int distance(unsigned int from, unsigned int to, unsigned int size)
{
	return to >= from ? to - from : to + size - from;
}

unsigned int route_hops(unsigned int noc, const struct node *from, const struct node *to)
{
	return distance(from->raw[noc].x, to->raw[noc].x, card.chip.width) +
	       distance(from->raw[noc].y, to->raw[noc].y, card.chip.height);
}

/* Of a short request and its response, which returns on the same NoC, so on either. */
uint64_t route_round_trip(const struct node *from, const struct node *to)
{
	const struct chip_timing *timing = &card.chip.timing;

	return 2 * timing->ends + noc_link_cycles(0) + noc_link_cycles(1) +
	       timing->hop * (route_hops(0, from, to) + route_hops(0, to, from));
}

/* Backlogs grow from the card's present, since the sender may have run ahead of other tiles. */
static inline uint64_t book(uint64_t *link, uint32_t cycles, uint64_t now, uint64_t time)
{
	uint64_t free = *link;

	*link = max64(free, now) + cycles;
	return max64(free, time);
}

static inline uint64_t book_ring(uint64_t *ring, unsigned int size, unsigned int from,
				 unsigned int to, uint32_t cycles, uint64_t time)
{
	uint64_t now = timeline.now;

	for (unsigned int i = from; i != to; i = i + 1 == size ? 0 : i + 1)
		time = book(&ring[i], cycles, now, time);
	return time;
}

/*
 * Returns when a packet that is ready at @time can start. It holds each link for @cycles, and its
 * receiver for @hold.
 */
uint64_t route_unicast(unsigned int noc, const struct node *from, const struct node *to,
		       uint32_t cycles, uint32_t hold, uint64_t time)
{
	struct place a = from->raw[noc], b = to->raw[noc];
	struct links *links = &nocs[noc];

	time = book(&links->inject[a.y][a.x], cycles, timeline.now, time);
	time = book_ring(links->ring[ALONG_X][noc ? b.y : a.y], card.chip.width, a.x, b.x, cycles,
			 time);
	time = book_ring(links->ring[ALONG_Y][noc ? a.x : b.x], card.chip.height, a.y, b.y, cycles,
			 time);
	return book(&links->eject[b.y][b.x], hold, timeline.now, time);
}

/* A multicast that is being routed. */
struct tree {
	struct links *links;
	struct claim claim;
	uint32_t cycles;
	uint64_t begin, start;
	bool crossed;
};

static void grow(struct tree *tree, enum axis axis, unsigned int line, unsigned int from,
		 unsigned int to)
{
	tree->start = book_ring(tree->links->ring[axis][line], ring_size(axis), from, to,
				tree->cycles, tree->start);
	for (unsigned int i = from; i != to; i = following(axis, i)) {
		struct claim *claim = &tree->links->claims[axis][line][i];

		if (claim->until > tree->begin && claim->sender != tree->claim.sender)
			tree->crossed = true;
		*claim = tree->claim;
	}
}

/* The last position of a span that something moving on from @from passes. */
static unsigned int farthest(enum axis axis, unsigned int from, unsigned int start,
			     unsigned int end)
{
	unsigned int size = ring_size(axis);

	if (distance(from, start, size) <= distance(from, end, size))
		return end;
	return (from + size - 1) % size;
}

/*
 * A multicast has a trunk along the NoC's first axis, and a branch from it for each line of the
 * rectangle. Returns when its data can start, which is at least @setup cycles after @time.
 */
uint64_t route_multicast(unsigned int noc, const struct node *from, const struct node *start,
			 const struct node *end, uint32_t cycles, uint64_t time, uint64_t setup)
{
	enum axis trunk = noc ? ALONG_Y : ALONG_X, branch = noc ? ALONG_X : ALONG_Y;
	struct place source = from->raw[noc], first = start->raw[noc], last = end->raw[noc];
	unsigned int root = along(trunk, source), fork = along(branch, source);
	unsigned int tip = farthest(branch, fork, along(branch, first), along(branch, last));
	struct tree tree = {
		.links = &nocs[noc],
		.claim = { from, time + setup + cycles +
					 card.chip.timing.hop * route_hops(noc, from, end) },
		.cycles = cycles,
		.begin = time,
		.start = time + setup,
	};

	grow(&tree, trunk, fork, root,
	     farthest(trunk, root, along(trunk, first), along(trunk, last)));
	for (unsigned int line = along(trunk, first);; line = following(trunk, line)) {
		grow(&tree, branch, line, fork, tip);
		if (line == along(trunk, last))
			break;
	}
	card.stats[STAT_MULTICASTS]++;
	card.stats[STAT_CROSSED_MULTICASTS] += tree.crossed;
	return book(&tree.links->inject[source.y][source.x], cycles, timeline.now, tree.start);
}
