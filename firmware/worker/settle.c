// SPDX-License-Identifier: MIT
/* Waiting for the transfers that kernels have left under way, whether they returned or not. */
#include "worker.h"

/* An NIU that has counted nothing for this long has no answer coming. */
#define NIU_QUIET_CYCLES	200000

/*
 * Wait for the command buffers. A core that was stopped inside a linked multicast has left the NIU
 * unable to send anything else, so end that chain with a word for the receivers' sinks.
 */
void niu_close_chain(u32 noc)
{
	for (u32 n = 0; n < NIU_NUM_BUFFERS; n++) {
		u32 buffer = NIU_BUFFER(noc, n), ctrl;

		niu_wait(buffer);
		ctrl = reg_read(buffer + NIU_CTRL) & ~(NIU_CTRL_ACK | NIU_CTRL_LOOPBACK);
		if (likely((ctrl & ~NIU_CTRL_RESERVED) != (NIU_MULTICAST_POSTED | NIU_CTRL_LINKED)))
			continue;
		/* A power-on value can look like that, but a multicast's addresses are in L1. */
		if ((reg_read(buffer + NIU_TARG_MID) | reg_read(buffer + NIU_RET_MID)) &
		    NIU_MID_ADDRESS || reg_read(buffer + NIU_TARG_LO) >= L1_SIZE)
			continue;
		reg_write(buffer + NIU_CTRL, NIU_MULTICAST_POSTED);
		niu_set_targ(buffer, env.node, env.sink);
		reg_write(buffer + NIU_RET_LO, env.sink);
		reg_write(buffer + NIU_LENGTH, 4);
		niu_fire(buffer);
		niu_wait(buffer);
	}
}

HW_INLINE u32 niu_unfinished(u32 noc)
{
	u32 any = niu_counter(noc, NIU_OUTGOING(NIU_ID_MULTICAST));

	/* Ten at a time, so that no load is waited for. */
#pragma GCC unroll 3
	for (u32 id = 0; id < NIU_ID_MULTICAST; id += 5) {
		u32 counts[10];

#pragma GCC unroll 5
		for (u32 i = 0; i < 5; i++) {
			counts[2 * i] = niu_counter(noc, NIU_OUTSTANDING(id + i));
			counts[2 * i + 1] = niu_counter(noc, NIU_OUTGOING(id + i));
		}
#pragma GCC unroll 10
		for (u32 i = 0; i < 10; i++)
			any = in_register(any) | counts[i];
	}
	return any;
}

/* Whether niu_close_chain() may have anything to do. */
HW_INLINE bool niu_is_busy_or_linked(u32 noc)
{
	u32 busy[NIU_NUM_BUFFERS], ctrl[NIU_NUM_BUFFERS], any = 0;

#pragma GCC unroll 4
	for (u32 n = 0; n < NIU_NUM_BUFFERS; n++) {
		busy[n] = reg_read(NIU_BUFFER(noc, n) + NIU_CMD_CTRL);
		ctrl[n] = reg_read(NIU_BUFFER(noc, n) + NIU_CTRL);
	}
#pragma GCC unroll 4
	for (u32 n = 0; n < NIU_NUM_BUFFERS; n++)
		any = in_register(any) | (busy[n] & 1) | (ctrl[n] & NIU_CTRL_LINKED);
	return any;
}

static u32 niu_answers(u32 noc)
{
	return niu_counter(noc, NIU_READ_RESPONSES) + niu_counter(noc, NIU_WRITE_ACKS) +
	       niu_counter(noc, NIU_ATOMIC_RESPONSES);
}

static void __cold niu_await_quiet(u32 noc)
{
	u32 answers = niu_answers(noc), since = reg_read(TILE_CLOCK_LO);

	while (niu_unfinished(noc)) {
		u32 now = reg_read(TILE_CLOCK_LO);

		if (answers != niu_answers(noc)) {
			answers = niu_answers(noc);
			since = now;
		} else if (now - since > NIU_QUIET_CYCLES) {
			/* A multicast with the wrong id has spoilt the count. */
			reg_write(NIU_BASE(noc) + NIU_CLEAR_OUTSTANDING, BIT(NIU_NUM_IDS) - 1);
			since = now;
		}
	}
}

/* Wait until every transfer that the tile has issued on @noc has ended. */
void niu_settle(u32 noc)
{
	if (unlikely(niu_is_busy_or_linked(noc)))
		niu_close_chain(noc);
	if (unlikely(niu_unfinished(noc)))
		niu_await_quiet(noc);
}
