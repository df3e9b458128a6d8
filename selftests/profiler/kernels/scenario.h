/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCENARIO_H
#define SCENARIO_H

/* The common arguments of zones.c are one of these, a count, and the address of a gate in L1. */
enum scenario {
	NOTHING,
	NESTED,		/* count times: "outer" holds two of "inner" and a numbered "step" */
	KINDS,		/* sums of count repeats, an event and data */
	GATED,		/* five of "early" inside "held", which ends when the gate is not 0 */
	BUSY,		/* for count cycles, outside the library */
	UNLANDED,	/* NESTED, which is said to be sent but never reaches DRAM */
	ODD_NAMES,
	MANY_NAMES,
	SCRIBBLE,	/* count seeds the garbage */
};

#define RECORDS_PER_STEP	4
#define NUM_MANY_NAMES		512

#define ODD_NAME_QUOTES		"say \"a,b\" 100% \\ caf\xc3\xa9"
#define ODD_NAME_CONTROLS	"red\x1b[31m\nline\xc2\x9b\xff"
#define ODD_NAME_FORMULA	"=SUM(A1)"

/* A step's value tells it from that of any other step, core or tile. */
#define STEP_BITS		20
#define STEP_VALUE(step, core, tile) \
	((step) | (((step) + 5 * (tile) + (core)) * 2654435761U) >> STEP_BITS << STEP_BITS)

#endif
