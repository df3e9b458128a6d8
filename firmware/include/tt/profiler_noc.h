/* SPDX-License-Identifier: MIT */
/* Where the data movement library and the records meet. Kernels need none of this. */
#ifndef TT_PROFILER_NOC_H
#define TT_PROFILER_NOC_H

#include <abi/record.h>
#include <hw/niu.h>
#include <tt/core.h>

/* The transaction id of records. */
#define NIU_ID_RECORDS		14

HW_INLINE struct tt_recorder *tt_recorder(void)
{
	return (struct tt_recorder *)&tt_env->recorder;
}

/* Keep records off @noc, where they would break a linked chain. Call before firing a link. */
HW_INLINE void tt_records_hold(u32 noc)
{
	volatile struct tt_record_mailbox *mailbox = tt_recorder()->mailbox;
	u32 core = TT_CORE == TT_NCRISC;

	mailbox->held[noc][core] = 1;
	if (noc == core)
		return;
	/* The other core sets sending and then tests held, so one of us sees the other. */
	l1_publish(&mailbox->held[noc][core]);
	while (mailbox->sending[noc])
		dcache_invalidate();
}

/* Call after firing a request that may have closed a chain. */
HW_INLINE void tt_records_release(u32 noc)
{
	/* A sender waits for busy command buffers, so this one must be busy by then. */
	if (noc != (TT_CORE == TT_NCRISC))
		__asm__ volatile("" : : "r"(reg_read(NIU_BASE(noc) + NIU_CMD_CTRL)));
	tt_recorder()->mailbox->held[noc][TT_CORE == TT_NCRISC] = 0;
}

/* With TT_TRACE_NOC, record the request that @buffer, an NIU_BUFFER(), has just been given. */
HW_INLINE void tt_profile_noc(u32 buffer)
{
#if defined(TT_TRACE_NOC) && !defined(TT_NO_PROFILE)
	struct tt_recorder *recorder = tt_recorder();
	u32 time, ctrl, remote, local, size, more[TT_UNIT_WORDS];

	if (!recorder->profiling)
		return;
	time = reg_read(TILE_CLOCK_LO);
	ctrl = reg_read(buffer + NIU_CTRL) & 0xff;
	remote = (ctrl & (NIU_CTRL_WRITE | NIU_CTRL_INLINE)) == NIU_CTRL_WRITE ? NIU_RET_LO :
										 NIU_TARG_LO;
	local = NIU_RET_LO + NIU_TARG_LO - remote;
	size = ctrl & (NIU_CTRL_ATOMIC | NIU_CTRL_INLINE) ? 4 : reg_read(buffer + NIU_LENGTH);
	more[0] = reg_read(buffer + remote + NIU_TARG_HI);
	more[1] = reg_read(buffer + remote);
	more[2] = reg_read(buffer + local);
	recorder->write(TT_HEAD(TT_UNIT_NOC, 1) | (buffer >= NIU_BASE(1)) << 8 | ctrl, time, size,
			more);
#else
	(void)buffer;
#endif
}

#endif
