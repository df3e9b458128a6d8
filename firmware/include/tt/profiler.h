/* SPDX-License-Identifier: MIT */
/*
 * Timing a kernel. Nothing is recorded unless the launch is profiled, and TT_NO_PROFILE compiles
 * it all out. A name is a string literal.
 *
 * DeviceZoneScopedN(name)		time the rest of the enclosing block
 * DeviceZoneScopedSumN1(name)		the same, but add all repeats up into one record
 * DeviceZoneScopedSumN2(name)		a second such sum, to use beside the first
 * DeviceTimestampedData(name, value)	note the time and an integer of up to 64 bits
 * DeviceRecordEvent(number)		note the time and a 32-bit number
 */
#ifndef TT_PROFILER_H
#define TT_PROFILER_H

#include <stddef.h>
#include <tt/profiler_names.h>
#include <tt/profiler_noc.h>

/* When something began. The clock's high half is read on both sides of the low. */
struct tt_stopwatch {
	u32 hi_before;
	u32 lo;
	u32 hi_after;
};

struct tt_zone {
	struct tt_stopwatch start;
	u32 head;
	struct tt_sum *sum;
};

HW_INLINE struct tt_stopwatch tt_stopwatch_start(void)
{
	struct tt_stopwatch start;

	start.hi_before = reg_read(TILE_CLOCK_HI);
	start.lo = reg_read(TILE_CLOCK_LO);
	start.hi_after = reg_read(TILE_CLOCK_HI);
	return start;
}

HW_INLINE u64 tt_stopwatch_time(struct tt_stopwatch start)
{
	return (u64)(start.lo >> 31 ? start.hi_before : start.hi_after) << 32 | start.lo;
}

/* Write a record of one unit if that is quick. Both halves given must be the stream's. */
HW_INLINE bool tt_record_quickly(struct tt_recorder *recorder, u32 head, u32 time, u32 value,
				 u32 first_hi, u32 last_hi)
{
	volatile struct tt_unit *unit = recorder->next;
	u32 clock_hi = recorder->clock_hi, tag = recorder->tag;

	if (__builtin_expect(unit >= recorder->limit || first_hi != clock_hi, 0))
		return false;
	if (__builtin_expect(last_hi != clock_hi, 0))
		return false;
	recorder->next = unit + 1;
	unit->word[TT_UNIT_HEAD] = head;
	unit->word[TT_UNIT_TIME] = time;
	unit->word[TT_UNIT_VALUE] = value;
	unit->tag = tag;
	return true;
}

HW_INLINE void tt_record_span(u32 head, struct tt_stopwatch start)
{
	u32 end = reg_read(TILE_CLOCK_LO), end_hi = reg_read(TILE_CLOCK_HI);
	struct tt_recorder *recorder = tt_recorder();

	if (!tt_record_quickly(recorder, head, end, start.lo, start.hi_before, end_hi) &&
	    recorder->profiling)
		recorder->span(head, end, tt_stopwatch_time(start), NULL);
}

HW_INLINE void tt_record_point(u32 head, u64 value)
{
	u32 time = reg_read(TILE_CLOCK_LO), time_hi = reg_read(TILE_CLOCK_HI);
	struct tt_recorder *recorder = tt_recorder();

	if (value >> 32) {
		u32 more[TT_UNIT_WORDS] = { value >> 32 };

		if (recorder->profiling)
			recorder->write(head | TT_HEAD(0, 1), time, value, more);
	} else if (!tt_record_quickly(recorder, head, time, value, time_hi, time_hi) &&
		   recorder->profiling) {
		recorder->write(head, time, value, NULL);
	}
}

HW_INLINE void tt_zone_end(const struct tt_zone *zone)
{
	tt_record_span(zone->head, zone->start);
}

HW_INLINE void tt_sum_end(const struct tt_zone *zone)
{
	u32 end = reg_read(TILE_CLOCK_LO), end_hi = reg_read(TILE_CLOCK_HI);
	struct tt_recorder *recorder = tt_recorder();
	u32 cycles = end - zone->start.lo;
	struct tt_sum *sum = zone->sum;

	if (!recorder->profiling)
		return;
	if (__builtin_expect(sum->head != zone->head || end_hi != zone->start.hi_before ||
			     cycles > sum->longest, 0)) {
		recorder->span(zone->head, end, tt_stopwatch_time(zone->start), sum);
		return;
	}
	sum->cycles += cycles;
	sum->repeats++;
}

#ifndef TT_NO_PROFILE

#define TT_ZONE_VARIABLE(n)	TT_ZONE_PASTE(tt_zone_, n)
#define TT_ZONE_PASTE(a, b)	a##b

#define TT_ZONE(name, type, slot, end)						\
	const struct tt_zone TT_ZONE_VARIABLE(__COUNTER__)			\
	__attribute__((cleanup(end), unused)) = {				\
		.start = tt_stopwatch_start(),					\
		.head = TT_NAME(TT_NAME_PROFILE, name, type),			\
		.sum = &tt_recorder()->sums[slot],				\
	}

#define DeviceZoneScopedN(name)		TT_ZONE(name, TT_HEAD(TT_UNIT_ZONE, 0), 0, tt_zone_end)
#define DeviceZoneScopedSumN1(name)	TT_ZONE(name, TT_HEAD(TT_UNIT_SUM, 1), 0, tt_sum_end)
#define DeviceZoneScopedSumN2(name)	TT_ZONE(name, TT_HEAD(TT_UNIT_SUM, 1), 1, tt_sum_end)
#define DeviceTimestampedData(name, value) \
	tt_record_point(TT_NAME(TT_NAME_PROFILE, name, TT_HEAD(TT_UNIT_DATA, 0)), value)
#define DeviceRecordEvent(number) \
	tt_record_point(TT_NAME(TT_NAME_PROFILE, "event", TT_HEAD(TT_UNIT_EVENT, 0)), (u32)(number))

/* A blocking call that must wait calls these before, in and after its loop. */
HW_INLINE struct tt_stopwatch tt_wait_begin(void)
{
	return tt_stopwatch_start();
}

/* TRISCs have no command buffer of their own, so BRISC sends their records while it waits. */
HW_INLINE void tt_wait_poll(void)
{
	struct tt_recorder *recorder = tt_recorder();

	if (TT_CORE != 0 || !recorder->profiling)
		return;
	dcache_invalidate();
	if (*recorder->wanted)
		recorder->relay();
}

HW_INLINE void tt_wait_end(struct tt_stopwatch start, u32 kind, u32 on)
{
	if (tt_recorder()->profiling)
		tt_record_span(TT_HEAD(TT_UNIT_WAIT, 0) | TT_WAIT_ID(kind, on), start);
}

#else

#define DeviceZoneScopedN(name)			((void)sizeof(name))
#define DeviceZoneScopedSumN1(name)		((void)sizeof(name))
#define DeviceZoneScopedSumN2(name)		((void)sizeof(name))
#define DeviceTimestampedData(name, value)	((void)sizeof(name), (void)(value))
#define DeviceRecordEvent(number)		((void)(number))

HW_INLINE struct tt_stopwatch tt_wait_begin(void)
{
	return (struct tt_stopwatch){};
}

HW_INLINE void tt_wait_poll(void)
{
}

HW_INLINE void tt_wait_end(struct tt_stopwatch start, u32 kind, u32 on)
{
	(void)start;
	(void)kind;
	(void)on;
}

#endif

#endif
