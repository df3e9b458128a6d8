/* SPDX-License-Identifier: MIT */
/*
 * The state of a remote circular buffer, at one address in the L1 of its sender and its receivers.
 * libtt sets it up and compiled kernels keep it, so it never changes.
 */
#ifndef TT_ABI_REMOTE_CB_H
#define TT_ABI_REMOTE_CB_H

#include "types.h"

#define TT_REMOTE_CB_MAGIC	0x31424352	/* "RCB1" */
/* Bytes in a unit of the counts. */
#define TT_REMOTE_CB_UNIT	16

/* The counts run freely. Each end adds to its own here, and at the other end by a NoC atomic. */
struct tt_remote_cb_link {
	u32 sent;
	u32 peer;		/* the other end's node */
	u32 pad0[2];
	u32 acked;
	u32 pad1[3];
};

struct tt_remote_cb_state {
	u32 magic;
	u32 ring;		/* address, on each receiver */
	u32 size;		/* bytes */
	u32 page_size;
	u32 usable;		/* bytes: a whole number of pages */
	u32 position;		/* bytes into the ring: the sender's back, or a receiver's front */
	u32 num_receivers;	/* 0 on a receiver */
	u32 link;		/* on a receiver, which is its own */
	struct tt_remote_cb_link links[];
};

#endif
