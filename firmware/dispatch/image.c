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

static void evict(u32 index)
{
	scratch->resident_counts[(u8)scratch->residents[index].program_id]--;
	scratch->residents[index] = scratch->residents[--num_residents];
	image_at_hand.mask = 0;
}

static void evict_overlapping(u32 keep_id, u32 mask, u32 start, u32 end)
{
	for (u32 i = num_residents; i--;) {
		const struct resident *resident = &scratch->residents[i];

		if (resident->start < end && start < resident->end &&
		    masks_overlap(resident->mask, mask) && resident->program_id != keep_id)
			evict(i);
	}
}

void images_forget(u32 mask)
{
	evict_overlapping(0, mask, 0, ~0u);
}

static void load(const struct tt_cmd_launch *cmd, u32 mask)
{
	u32 program_id = cmd->program_id, start = cmd->image_l1, size = cmd->image_size;

	feed_add(FEED_FROM_DRAM | cmd->image_bank, cmd->image_dram, start, size, mask);
	evict_overlapping(program_id, mask, start, start + size);
	if (num_residents == MAX_RESIDENTS)
		evict(victim++ % MAX_RESIDENTS);

	*hint_for(program_id, mask) = num_residents;
	scratch->resident_counts[(u8)program_id]++;
	scratch->residents[num_residents++] =
		(struct resident){ program_id, mask, start, start + size, feed_ticket() };
}

static bool is_valid(const struct tt_cmd_launch *cmd)
{
	return cmd->program_id && cmd->image_l1 - WORKER_CODE_BASE < WORKER_CODE_SIZE &&
	       cmd->image_size - 1 < WORKER_HEAP_BASE - cmd->image_l1 &&
	       !((cmd->image_l1 | cmd->image_dram | cmd->image_size) % NOC_READ_ALIGN) &&
	       cmd->image_bank < params->num_dram_banks;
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
noinline bool image_look_up(struct queue *queue, u32 program_id, u32 mask)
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

/* Send the image of @cmd, which is missing, to the tiles in @mask. */
noinline enum staging image_load(struct queue *queue, const struct tt_cmd_launch *cmd, u32 mask,
				 bool granted)
{
	if (!is_valid(cmd)) {
		if (queue_is_idle(queue))
			queue_fault(queue, TT_FAULT_COMMAND);
		return STAGE_REFUSED;
	}
	if (!granted && !may_load_early(queue, cmd, mask))
		return STAGE_LATER;
	load(cmd, mask);
	queue_needs(queue, feed_ticket());
	return STAGED;
}
