/* SPDX-License-Identifier: GPL-2.0 */
/* A Tensix tile's cores, and those of its registers that both chips share. */
#ifndef TT_TILE_H
#define TT_TILE_H

#include <linux/bits.h>
#include <linux/types.h>

#define TENSIX_SOFT_RESET	0xffb121b0
#define   SOFT_RESET_BRISC	BIT(11)
#define   SOFT_RESET_ALL_CORES	0x47800
#define TENSIX_CYCLES_LOW	0xffb121f0
#define TENSIX_CYCLES_HIGH	0xffb121f4

#define STREAM_BASE(n)		(0xffb40000 + 0x1000 * (n))

#define NIU_BASE(noc)		(0xffb20000 + 0x10000 * (noc))
#define NIU_ATOMIC_RESPONSES	0x200
#define NIU_WRITE_ACKS		0x204
#define NIU_READ_RESPONSES	0x208
#define NIU_WRITES_SENT		0x228
#define NIU_POSTED_WRITES_SENT	0x22c
#define NIU_OUTSTANDING		0x240	/* this and the next have a word per transaction id */
#define NIU_OUTGOING		0x280
#define NIU_COUNTERS_END	0x2c0

/* In a request's control word. */
#define NIU_CTRL_ATOMIC		BIT(0)
#define NIU_CTRL_WRITE		BIT(1)
#define NIU_CTRL_INLINE		BIT(3)
#define NIU_CTRL_ACK		BIT(4)
#define NIU_CTRL_MULTICAST	BIT(5)

static inline const char *tt_core_name(u32 core)
{
	static const char * const names[] = { "BRISC", "NCRISC", "TRISC0", "TRISC1", "TRISC2" };

	return names[core];
}

#endif
