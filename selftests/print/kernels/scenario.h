/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCENARIO_H
#define SCENARIO_H

/* The common arguments of print.c are one of these and a number. */
enum scenario {
	SILENT,
	FORMATS,	/* the number is printed */
	LINES,		/* that many, each in three pieces and in a zone */
	WIDE_LINES,	/* that many, each with WIDE_BYTES that it does not show */
	OWN_LINE,	/* each core by its own macro */
	TILE,		/* circular buffer 0, and a slice of it */
	UNFINISHED,
	HANG,
};

#define WIDE_BYTES	1200

#endif
