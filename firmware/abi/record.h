/* SPDX-License-Identifier: MIT */
/*
 * Profiler and print records, on their way from a core to the driver.
 *
 * Each core writes one stream of 16-byte units. Positions in it count units and
 * run freely through 2^32. A unit is written to a small ring in L1, and a full
 * chunk of that goes on to a large ring in DRAM by a posted write. So:
 *
 *	consumed .. sent	is in DRAM, or still on its way there
 *	sent .. head		is in L1, and an open stream may have more after it
 *
 * Nothing acknowledges a posted write, and its units land in any order. So every
 * unit has a tag that tells it from whatever lay there before.
 *
 * Compiled kernels write units and use struct tt_recorder, so those never change.
 */
#ifndef TT_ABI_RECORD_H
#define TT_ABI_RECORD_H

#include "types.h"

#define TT_RECORD_L1_UNITS	512
#define TT_RECORD_CHUNK_UNITS	128
#define TT_RECORD_DRAM_UNITS	65536
#define TT_RECORD_MAX_UNITS	128	/* in one record */

/* One lap below the wrap, so that mistakes in comparing positions show early. */
#define TT_RECORD_FIRST_POSITION	((u32)-TT_RECORD_DRAM_UNITS)

/* A record's first unit has these words. Each further unit has three of its own. */
enum {
	TT_UNIT_HEAD,
	TT_UNIT_TIME,		/* the low half of the cycle counter */
	TT_UNIT_VALUE,
	TT_UNIT_WORDS,
};

struct tt_unit {
	u32 word[TT_UNIT_WORDS];
	u32 tag;		/* stored last */
};

/* The salt is odd and new with each stream, so neither zeros nor old rings pass for records. */
static inline u32 tt_unit_tag(u32 salt, u32 position)
{
	return salt + (position & -TT_RECORD_L1_UNITS);
}

/* Streams are numbered by tile and then core. Stream n has its ring in bank n mod @banks, here. */
static inline u32 tt_record_ring(u32 records_addr, u32 stream, u32 banks)
{
	return records_addr + stream / banks * TT_RECORD_DRAM_UNITS * sizeof(struct tt_unit);
}

/* A head holds the type, how many units follow, and an id. */
#define TT_HEAD(type, more)	((u32)(type) << 28 | (u32)(more) << 20)
#define TT_HEAD_TYPE(head)	((head) >> 28)
#define TT_HEAD_MORE(head)	((head) >> 20 & 0xff)
#define TT_HEAD_ID_MASK		0xfffff

/*
 * With the meaning of the id, the value and further words. A name is the offset
 * of an entry in the kernel's name table. A span is written when it ends; its
 * value is the low half of its start, and a further word is the high half of its
 * length.
 */
enum tt_unit_type {
	TT_UNIT_ZONE,		/* name; a span */
	TT_UNIT_WAIT,		/* TT_WAIT_ID(); a span */
	TT_UNIT_EVENT,		/* name, number */
	TT_UNIT_DATA,		/* name, low half; high half */
	TT_UNIT_SUM,		/* name, repeats; cycles in all, low and high, and at most */
	TT_UNIT_NOC,		/* NoC << 8 | low byte of NIU_CTRL, bytes; node, remote, local */
	TT_UNIT_PRINT,		/* name, program; arguments, as struct tt_print_arg says */
	TT_UNIT_CLOCK,		/* 0, the high half of all later times */
	TT_UNIT_START,		/* launch number, program */
	TT_UNIT_END,		/* cycles of firmware before the kernel, time when it returned */
	TT_UNIT_DISPATCH,	/* 0; a span */
	TT_UNIT_DROPPED,	/* 0, program; in place of the time, the stream's dropped */
};

/* From an enum tt_wait_kind, and the circular buffer or the NIU's counter. */
#define TT_WAIT_ID(kind, on)	((kind) << 12 | ((on) & 0xfff))

enum tt_print_kind {
	TT_PRINT_INT32,
	TT_PRINT_INT64,
	TT_PRINT_FLOAT,
	TT_PRINT_DOUBLE,
	/* A kernel gives an address and a count. In a record, low counts bytes that follow. */
	TT_PRINT_STRING,
	TT_PRINT_INT32S,
	TT_PRINT_FLOATS,
};

/* One unit of a record. In a record, high is 1 if the bytes were cut short. */
struct tt_print_arg {
	u32 kind;
	u32 low;
	u32 high;
};

#define TT_PRINT_MAX_ARGS	16

struct tt_record_stream {
	u32 head;
	u32 sent;
	u32 open;		/* a profiled kernel runs, and may be up to a chunk past head */
	u32 program;		/* the last that recorded */
	u32 dropped;		/* profiler records, in all; a print waits instead */
	u32 dram_bank;
	u32 dram_addr;
	u32 pad;
};

/* Part of the mailbox. It outlives a restart of the firmware, so that no record is lost then. */
struct tt_record_mailbox {
	/* The driver writes these two units. */
	u32 consumed[TT_NUM_CORES];
	u32 pad[3];

	struct tt_record_stream streams[TT_NUM_CORES];
	u32 l1_addr;		/* the five rings, one after another */
	u32 salt;
	u32 generation;		/* as in the boot parameters, or else all this is garbage */
	u32 wanted;		/* a TRISC has a chunk for BRISC to send */
	u32 due;		/* a core has a chunk that can wait until its launch has ended */
	u32 pad2[11];
};

#define TT_NUM_SUMS		2

struct tt_sum {
	u64 cycles;
	u32 head;
	u32 repeats;
	u32 longest;
	u32 pad;
};

/* Each core has its own, in private RAM. */
struct tt_recorder {
	/* A kernel may write one unit at next if that is below limit and clock_hi is right. */
	volatile struct tt_unit *next;
	volatile struct tt_unit *limit;	/* NULL unless the launch is profiled */
	u32 tag;
	u32 clock_hi;
	u32 linked;		/* the kernel has a chain open, which a record would break */
	const volatile u32 *wanted;	/* in the mailbox */
	struct tt_sum sums[TT_NUM_SUMS];

	/* Write any profiler record, or count it as dropped. @time is in the recent past. */
	void (*write)(u32 head, u32 time, u32 value, const u32 *more);
	/*
	 * End a span, or add it to a sum if @sum is not NULL. The high half of @start was read
	 * just after the low.
	 */
	void (*span)(u32 head, u32 end, u64 start, struct tt_sum *sum);
	/* Write a print record, waiting for room. */
	void (*print)(u32 name, const struct tt_print_arg *args, u32 count);
	/* BRISC only: send what the TRISCs have written. */
	void (*relay)(void);
};

#endif
