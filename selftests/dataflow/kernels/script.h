/* SPDX-License-Identifier: GPL-2.0 */
/* A list of library calls, which a test writes and the script kernel makes. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include <stdint.h>

enum opcode {
	END,

	/* These repeat, each time @size further on at both ends. */
	READ,
	WRITE,
	WRITE_POSTED,
	READ_WITH_STATE,
	READ_PACKET_WITH_STATE,
	READ_PACKET_WITH_TRID,		/* @value */
	WRITE_PACKET_WITH_STATE,
	INLINE_WRITE,			/* @value, then one more each time */

	READ_SET_STATE,
	READ_PACKET_SET_STATE,
	WRITE_SET_STATE,
	WRITE_SET_STATE_POSTED,
	READ_SET_TRID,			/* @value */
	WRITE_SET_TRID,

	READ_BARRIER,
	WRITE_BARRIER,
	ATOMIC_BARRIER,
	FULL_BARRIER,
	READ_BARRIER_TRID,		/* @value */
	WRITE_BARRIER_TRID,
	FLUSH,
	POSTED_FLUSH,

	/* To all tiles of the launch; @value says whether it is linked. */
	MULTICAST,
	MULTICAST_LOOPBACK,
	MULTICAST_POSTED,

	/* On semaphore @remote, with @value. Those that copy one take semaphore @local. */
	SEM_SET,
	SEM_WAIT,
	SEM_WAIT_MIN,
	SEM_INC,
	SEM_SET_REMOTE,
	SEM_MULTICAST,
	SEM_MULTICAST_LOOPBACK,
	FETCH_ADD,			/* the old values go to @local */

	/* By the core itself, last word first. */
	COPY,				/* from @local to @remote, both here */
	FILL,				/* @local with @value */
};

/* A step's @place is a tile's number in the launch, or this plus a DRAM bank. */
#define IN_DRAM 0x8000

struct step {
	uint8_t op;
	uint8_t noc;
	uint16_t place;
	uint32_t local;
	uint32_t remote;
	uint32_t size;
	uint32_t value;
	uint32_t repeats;	/* 0 means 1 */
};

#endif
