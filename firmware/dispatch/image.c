// SPDX-License-Identifier: MIT
/*
 * Which programs' images lie in the workers' L1. An image is sent only when it is missing, and it
 * displaces those that it overlaps. A launch looks for its image each time that it tries to start,
 * so nothing needs to be pinned but what runs.
 */
#include "dispatcher.h"

static u32 num_residents, victim;

struct image_at_hand image_at_hand;

static u8 *hint_for(u32 program_id, u32 mask)
{
	return &scratch->resident_hints[(program_id + (mask * 0x9e3779b1 >> 24)) % 256];
}

static bool matches(const struct resident *resident, u32 program_id, u32 mask)
{
	return resident->program_id == program_id && mask_covers(resident->mask, mask);
}

static const struct resident *find(u32 program_id, u32 mask)
{
	u8 *hint = hint_for(program_id, mask);

	if (*hint < num_residents && matches(&scratch->residents[*hint], program_id, mask))
		return &scratch->residents[*hint];
	if (!scratch->resident_counts[(u8)program_id])
		return NULL;
	for (u32 i = 0; i < num_residents; i++) {
		if (matches(&scratch->residents[i], program_id, mask)) {
			*hint = i;
			return &scratch->residents[i];
		}
	}
	return NULL;
}

/* Returns CHUNK_FENCE if it is still on its way. */
static u32 evict(u32 index)
{
	u32 fence = feed_is_pending(scratch->residents[index].ticket) ? CHUNK_FENCE : 0;

	scratch->resident_counts[(u8)scratch->residents[index].program_id]--;
	scratch->residents[index] = scratch->residents[--num_residents];
	image_at_hand.mask = 0;
	return fence;
}

static u32 evict_overlapping(u32 keep_id, u32 mask, u32 start, u32 end)
{
	u32 fence = 0;

	for (u32 i = num_residents; i--;) {
		const struct resident *resident = &scratch->residents[i];

		if (resident->start < end && start < resident->end &&
		    masks_overlap(resident->mask, mask) && resident->program_id != keep_id)
			fence |= evict(i);
	}
	return fence;
}

void images_forget(u32 mask)
{
	evict_overlapping(0, mask, 0, ~0u);
}

/* Returns the ticket of its last chunk. */
static u32 load(const struct tt_cmd_launch *cmd, u32 mask)
{
	u32 start = cmd->image_l1, size = cmd->image_size;
	u32 fence = evict_overlapping(cmd->program_id, mask, start, start + size);

	if (num_residents == MAX_RESIDENTS)
		fence |= evict(victim++ % MAX_RESIDENTS);
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET, fence = 0)
		feed_add(CHUNK_DRAM | cmd->image_bank | fence, cmd->image_dram + done, start + done,
			 min(NOC_MAX_PACKET, size - done), mask);

	*hint_for(cmd->program_id, mask) = num_residents;
	scratch->resident_counts[(u8)cmd->program_id]++;
	scratch->residents[num_residents++] =
		(struct resident){ cmd->program_id, mask, start, start + size, feed_queued };
	return feed_queued;
}

static bool is_valid(const struct tt_cmd_launch *cmd)
{
	return cmd->program_id && cmd->image_l1 - WORKER_CODE_BASE < WORKER_CODE_SIZE &&
	       cmd->image_size - 1 < WORKER_HEAP_BASE - cmd->image_l1 &&
	       !((cmd->image_l1 | cmd->image_dram) % NOC_READ_ALIGN) &&
	       cmd->image_bank < params->num_dram_banks;
}

static bool has_room(struct queue *queue, const struct tt_cmd_launch *cmd)
{
	return feed_has_room(queue, DIV_ROUND_UP(cmd->image_size, NOC_MAX_PACKET));
}

/*
 * A queue that has not been granted the tiles may load only where no other has a claim to them, and
 * not over code that runs. Nor while a copy of its own runs, which may be the image's upload.
 */
static bool may_load_early(const struct queue *queue, const struct tt_cmd_launch *cmd, u32 mask)
{
	struct tiles tiles = { mask, NULL };
	u32 holders = tiles_holders(tiles, busy_slots);

	if (queue->copies || holders & ~queue->slots || tiles_wanted(queue, tiles))
		return false;
	for_each_bit(index, holders)
		if (slots[index].image_start < cmd->image_l1 + cmd->image_size &&
		    cmd->image_l1 < slots[index].image_end)
			return false;
	return true;
}

/* Whether the image is on the tiles in @mask, or is on its way and the queue now waits for it. */
static bool look_up(struct queue *queue, u32 program_id, u32 mask)
{
	const struct resident *resident = find(program_id, mask);

	if (!resident)
		return false;
	if (feed_is_pending(resident->ticket))
		queue_needs(queue, resident->ticket);
	else
		image_at_hand = (struct image_at_hand){ program_id, resident->mask };
	return true;
}

noinline bool image_is_there(struct queue *queue, u32 program_id, u32 mask)
{
	return look_up(queue, program_id, mask) && !feed_is_pending(queue->ticket);
}

/* See to it that the image of @cmd gets to the tiles in @mask. */
enum staging image_stage(struct queue *queue, const struct tt_cmd_launch *cmd, u32 mask,
			 bool granted)
{
	if (image_is_at_hand(cmd->program_id, mask) || look_up(queue, cmd->program_id, mask))
		return STAGED;
	if (!is_valid(cmd)) {
		if (queue_is_idle(queue))
			queue_fault(queue, TT_FAULT_COMMAND);
		return STAGE_REFUSED;
	}
	if (!(granted || may_load_early(queue, cmd, mask)) || !has_room(queue, cmd))
		return STAGE_LATER;
	queue->ticket = load(cmd, mask);
	return STAGED;
}

/* Begin to load the image of @next, unless that would displace the one of @cmd. */
void image_look_ahead(struct queue *queue, const struct tt_cmd_launch *cmd,
		      const struct tt_cmd_launch *next)
{
	u32 mask = queue->mask;

	if (!is_valid(next) || find(next->program_id, mask) ||
	    (cmd->image_l1 < next->image_l1 + next->image_size &&
	     next->image_l1 < cmd->image_l1 + cmd->image_size)) {
		queue->looked_ahead = true;
	} else if (may_load_early(queue, next, mask) && has_room(queue, next)) {
		load(next, mask);
		feed_poll();
		queue->looked_ahead = true;
	}
}
