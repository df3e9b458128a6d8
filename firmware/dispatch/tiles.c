// SPDX-License-Identifier: MIT
/*
 * Who gets which tiles. A tile runs one queue's launches at a time.
 *
 * Queues that cannot start wait in the order of their coming. While the launches that first stood
 * in a waiter's way still run, others may use the rest of its tiles: so one hung tile does not idle
 * the grid. From then on nobody who came later gets any of them, so it waits for one launch more at
 * the most.
 */
#include "dispatcher.h"

struct queue *first_waiter;

static bool overlaps_mask(struct tiles tiles, u32 mask)
{
	if (!tiles.members)
		return masks_overlap(tiles.mask, mask);
	for (const u32 *member = tiles.members; *member; member++)
		if (masks_overlap(*member, mask))
			return true;
	return false;
}

noinline bool members_overlap(struct tiles a, struct tiles b)
{
	if (!b.members)
		return overlaps_mask(a, b.mask);
	for (const u32 *member = b.members; *member; member++)
		if (overlaps_mask(a, *member))
			return true;
	return false;
}

/* Those of the slots @among that hold any of @tiles. */
u32 tiles_holders(struct tiles tiles, u32 among)
{
	u32 holders = 0;

	for_each_bit(index, among)
		if (tiles_overlap(tiles, slots[index].tiles))
			holders |= BIT(index);
	return holders;
}

/* Whether a queue other than @queue waits for any of @tiles. */
bool tiles_wanted(const struct queue *queue, struct tiles tiles)
{
	for (const struct queue *waiter = first_waiter; waiter; waiter = waiter->next_waiter)
		if (waiter != queue && tiles_overlap(tiles, queue_tiles(waiter)))
			return true;
	return false;
}

/* Whether it is the turn of the queue's next launch. */
bool tiles_are_free(const struct queue *queue)
{
	struct tiles tiles = queue_tiles(queue);

	for (const struct queue *waiter = first_waiter; waiter && waiter != queue;
	     waiter = waiter->next_waiter)
		if (!waiter->blockers && tiles_overlap(tiles, queue_tiles(waiter)))
			return false;
	return !tiles_holders(tiles, busy_slots);
}

void tiles_wait(struct queue *queue)
{
	struct queue **end = &first_waiter;

	if (queue->waiting)
		return;
	while (*end)
		end = &(*end)->next_waiter;
	*end = queue;
	queue->next_waiter = NULL;
	queue->waiting = true;
	queue->blockers = busy_slots ? tiles_holders(queue_tiles(queue), busy_slots) : 0;
	launch_withdraw(queue->blockers);
}

void tiles_stop_waiting(struct queue *queue)
{
	struct queue **link = &first_waiter;

	if (!queue->waiting)
		return;
	while (*link != queue)
		link = &(*link)->next_waiter;
	*link = queue->next_waiter;
	queue->waiting = false;
}

/* Wake those whose turn it is, now that the slots in @slot_bits are free or a waiter has left. */
void tiles_released(u32 slot_bits)
{
	for (struct queue *waiter = first_waiter; waiter; waiter = waiter->next_waiter) {
		waiter->blockers &= ~slot_bits;
		if (!waiter->blockers && tiles_are_free(waiter))
			queue_wake(waiter);
	}
}
