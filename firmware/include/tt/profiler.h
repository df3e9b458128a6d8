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

/* The cycle counter. If it wraps between the two reads, the firmware sees to that. */
struct tt_stopwatch {
	u32 lo;
	u32 hi;
};

struct tt_zone {
	struct tt_stopwatch start;
	u32 head;
	u32 slot;		/* of a sum */
};

HW_INLINE struct tt_stopwatch tt_stopwatch_read(void)
{
	struct tt_stopwatch now;

	now.lo = reg_read(TILE_CLOCK_LO);
	now.hi = reg_read(TILE_CLOCK_HI);
	return now;
}

/* The clock takes long to answer, so keep other loads after these, where they fill that time. */
HW_INLINE struct tt_stopwatch tt_stopwatch_stop(void)
{
	struct tt_stopwatch now = tt_stopwatch_read();

	__asm__ volatile("" : "+m"(*tt_recorder()));
	return now;
}

/* Volatile, so that it is loaded before the test for profiling and in that test's shadow. */
HW_INLINE volatile struct tt_unit *tt_next_unit(void)
{
	return ((volatile struct tt_recorder *)tt_recorder())->next;
}

/* Write a record of one unit if that is quick. Both halves given must be the stream's. */
HW_INLINE bool tt_record_quickly(volatile struct tt_unit *unit, u32 head, u32 time, u32 value,
				 u32 first_hi, u32 last_hi)
{
	u32 clock_hi = tt_recorder()->clock_hi, tag = tt_recorder()->tag;

	if (tt_unlikely(unit >= tt_recorder()->limit || first_hi != clock_hi))
		return false;
	if (tt_unlikely(last_hi != clock_hi))
		return false;
	tt_recorder()->next = unit + 1;
	unit->word[TT_UNIT_HEAD] = head;
	unit->word[TT_UNIT_TIME] = time;
	unit->word[TT_UNIT_VALUE] = value;
	unit->tag = tag;
	return true;
}

/* Out of line, so that the quick path prepares nothing for it. */
TT_OUTLINE void tt_record_span_slowly(u32 head, u32 end, u32 start_lo, u32 start_hi,
				      struct tt_sum *sum)
{
	tt_recorder()->span(head, end, (u64)start_hi << 32 | start_lo, sum);
}

HW_INLINE void tt_record_span(u32 head, struct tt_stopwatch start)
{
	struct tt_stopwatch end = tt_stopwatch_stop();
	volatile struct tt_unit *unit = tt_next_unit();

	if (tt_likely(tt_profiling()) &&
	    !tt_record_quickly(unit, head, end.lo, start.lo, start.hi, end.hi))
		tt_record_span_slowly(head, end.lo, start.lo, start.hi, NULL);
}

HW_INLINE void tt_record_point(u32 head, u64 value)
{
	struct tt_stopwatch now = tt_stopwatch_stop();
	volatile struct tt_unit *unit = tt_next_unit();

	if (!tt_profiling())
		return;
	if (value >> 32) {
		u32 more[TT_UNIT_WORDS] = { value >> 32 };

		tt_recorder()->write(head | TT_HEAD(0, 1), now.lo, value, more);
	} else if (!tt_record_quickly(unit, head, now.lo, value, now.hi, now.hi)) {
		tt_recorder()->write(head, now.lo, value, NULL);
	}
}

HW_INLINE void tt_zone_end(const struct tt_zone *zone)
{
	tt_record_span(zone->head, zone->start);
}

HW_INLINE void tt_sum_end(const struct tt_zone *zone)
{
	struct tt_stopwatch end = tt_stopwatch_stop();
	struct tt_sum *sum = &tt_recorder()->sums[zone->slot];
	u32 cycles = end.lo - zone->start.lo;

	if (!tt_profiling())
		return;
	if (tt_unlikely(sum->head != zone->head || end.hi != zone->start.hi ||
			cycles > sum->longest)) {
		tt_record_span_slowly(zone->head, end.lo, zone->start.lo, zone->start.hi, sum);
		return;
	}
	sum->cycles += cycles;
	sum->repeats++;
}

#ifndef TT_NO_PROFILE

#define TT_ZONE_VARIABLE(n)	TT_ZONE_PASTE(tt_zone_, n)
#define TT_ZONE_PASTE(a, b)	a##b

#define TT_ZONE(name, type, sum, end)						\
	const struct tt_zone TT_ZONE_VARIABLE(__COUNTER__)			\
	__attribute__((cleanup(end), unused)) = {				\
		.start = tt_stopwatch_read(),					\
		.head = TT_NAME(TT_NAME_PROFILE, name, type),			\
		.slot = sum,							\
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
	return tt_stopwatch_read();
}

/* TRISCs have no command buffer of their own, so BRISC sends their records while it waits. */
HW_INLINE void tt_wait_poll(void)
{
	struct tt_recorder *recorder = tt_recorder();

	if (TT_CORE != 0 || !tt_profiling())
		return;
	dcache_invalidate();
	if (*recorder->wanted)
		recorder->relay();
}

HW_INLINE void tt_wait_end(struct tt_stopwatch start, u32 kind, u32 on)
{
	if (tt_profiling())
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
