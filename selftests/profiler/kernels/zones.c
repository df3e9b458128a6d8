// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "scenario.h"

static void inner(void)
{
	DeviceZoneScopedN("inner");
}

static void nested(u32 count)
{
	u32 tile = get_tile_index();

	for (u32 i = 0; i < count; i++) {
		DeviceZoneScopedN("outer");

		inner();
		inner();
		DeviceTimestampedData("step", STEP_VALUE(i, TT_CORE, tile));
	}
}

static void spend(u32 cycles)
{
	for (u64 end = tile_clock() + cycles; tile_clock() < end;)
		;
}

static void kinds(u32 count)
{
	for (u32 i = 0; i < count; i++) {
		DeviceZoneScopedSumN1("sum");
		DeviceZoneScopedSumN2("second sum");

		spend(i == 1 ? 3000 : 100);
	}
	{
		DeviceZoneScopedSumN1("later sum");
	}
	DeviceRecordEvent(77);
	DeviceTimestampedData("wide", 0x123456789abcdef0);
}

static void early(void)
{
	DeviceZoneScopedN("early");
}

static void gated(u32 gate)
{
	DeviceZoneScopedN("held");

	for (int i = 0; i < 5; i++)
		early();
	noc_semaphore_wait_min(gate, 1);
}

static void odd_names(void)
{
	DeviceZoneScopedN(ODD_NAME_QUOTES);
	DeviceZoneScopedN(ODD_NAME_CONTROLS);
	DeviceZoneScopedN(ODD_NAME_FORMULA);
}

#define NAMES_2(n)	(DeviceTimestampedData(n "0", 0), DeviceTimestampedData(n "1", 0))
#define NAMES_8(n)	(NAMES_2(n "a"), NAMES_2(n "b"), NAMES_2(n "c"), NAMES_2(n "d"))
#define NAMES_32(n)	(NAMES_8(n "a"), NAMES_8(n "b"), NAMES_8(n "c"), NAMES_8(n "d"))
#define NAMES_128(n)	(NAMES_32(n "a"), NAMES_32(n "b"), NAMES_32(n "c"), NAMES_32(n "d"))

static void many_names(void)
{
#ifdef WITH_MANY_NAMES
	NAMES_128("a");
	NAMES_128("b");
	NAMES_128("c");
	NAMES_128("d");
#endif
}

static u32 shuffle(u32 *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 17;
	*state ^= *state << 5;
	return *state;
}

static volatile struct tt_record_mailbox *mailbox(void)
{
	return (void *)((u32)tt_recorder()->wanted - offsetof(struct tt_record_mailbox, wanted));
}

/* To the driver, this is a posted write that is still on its way. */
static void unlanded(u32 count)
{
	tt_records_hold();
	nested(count);
	DeviceTimestampedData("publishes the head", 1ULL << 32);
	mailbox()->streams[TT_CORE].sent = mailbox()->streams[TT_CORE].head;
	tt_records_release();
}

/* Garbage that passes for records, and then garbage for positions, as a stray pointer might. */
static void scribble(u32 seed)
{
	struct tt_recorder *recorder = tt_recorder();

	seed += get_tile_index() * 5 + TT_CORE + 1;
	for (int i = 0; i < 200; i++) {
		u32 head = shuffle(&seed) & (i % 2 ? 0xf00fffff : 0xf00000fc);

		recorder->write(head, shuffle(&seed), shuffle(&seed), NULL);
	}
	if (shuffle(&seed) & 1)
		mailbox()->consumed[TT_CORE] = shuffle(&seed);
	if (shuffle(&seed) & 1)
		recorder->tag += shuffle(&seed) & -TT_RECORD_L1_UNITS;
	if (shuffle(&seed) & 1)
		recorder->next[-1].tag = 0;
}

void kernel_main(void)
{
	u32 count = get_common_arg_val(1);

	switch (get_common_arg_val(0)) {
	case NESTED:
		return nested(count);
	case KINDS:
		return kinds(count);
	case GATED:
		return gated(get_common_arg_val(2));
	case BUSY:
		return spend(count);
	case UNLANDED:
		return unlanded(count);
	case ODD_NAMES:
		return odd_names();
	case MANY_NAMES:
		return many_names();
	case SCRIBBLE:
		return scribble(count);
	default:
		return;
	}
}
