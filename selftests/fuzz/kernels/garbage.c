// SPDX-License-Identifier: GPL-2.0
/*
 * Writes garbage that passes for records, and then spoils what the driver knows its stream by.
 * The common arguments are a seed and the number of records.
 */
#include <abi/mailbox.h>
#include <tt/kernel.h>

static u32 below(u32 *state, u32 limit)
{
	*state ^= *state << 13;
	*state ^= *state >> 17;
	*state ^= *state << 5;
	return limit ? *state % limit : *state;
}

/* A small number, one at an edge, or any. */
static u32 number(u32 *state)
{
	u32 kind = below(state, 3);

	if (!kind)
		return below(state, 16);
	return kind == 1 ? (1U << below(state, 32)) - below(state, 3) : below(state, 0);
}

static void write_record(u32 *state, u32 program)
{
	u32 type = below(state, 16), is_long = below(state, 2), more[TT_UNIT_WORDS];
	u32 id = below(state, 4) ? 4 * below(state, 32) : number(state) & TT_HEAD_ID_MASK;
	bool names_program = type == TT_UNIT_PRINT || type >= TT_UNIT_START;

	for (u32 i = 0; i < TT_UNIT_WORDS; i++)
		more[i] = number(state);
	tt_recorder()->write(TT_HEAD(type, is_long) | id, number(state),
			     names_program && below(state, 8) ? program : number(state),
			     is_long ? more : NULL);
}

void kernel_main(void)
{
	struct tt_recorder *recorder = tt_recorder();
	volatile struct tt_mailbox *mailbox =
		(void *)((u32)recorder->wanted - offsetof(struct tt_mailbox, records.wanted));
	u32 state = (get_common_arg_val(0) + 5 * get_tile_index() + TT_CORE) * 2654435761U | 1;

	{
		DeviceZoneScopedN("sound");

		DeviceTimestampedData("seed", state);
		DPRINT("%u %s %f\n", state, "text", 1.5f);
		ASSERT(get_common_arg_val(1) < TT_RECORD_DRAM_UNITS);
	}
	for (u32 i = get_common_arg_val(1); i; i--)
		write_record(&state, mailbox->running.program_id);

	if (!below(&state, 8))
		mailbox->records.consumed[TT_CORE] = number(&state);
	if (!below(&state, 8))
		mailbox->records.streams[TT_CORE].program = number(&state);
	if (!below(&state, 8))
		recorder->tag += number(&state) & -TT_RECORD_L1_UNITS;
	if (!below(&state, 8))
		recorder->next[-1].word[TT_UNIT_HEAD] |= TT_HEAD(0, below(&state, 256));
}
