/* SPDX-License-Identifier: MIT */
/* Where the data movement library and the records meet. Kernels need none of this. */
#ifndef TT_PROFILER_NOC_H
#define TT_PROFILER_NOC_H

#include <abi/record.h>
#include <tt/core.h>
#include <tt/profiler_send.h>

HW_INLINE struct tt_recorder *tt_recorder(void)
{
	return (struct tt_recorder *)&tt_env->recorder;
}

HW_INLINE bool tt_profiling(void)
{
	return tt_recorder()->limit;
}

/* Keep this core's records off its NoC, from before a chain's first link until after its last. */
HW_INLINE void tt_records_hold(void)
{
	tt_recorder()->linked = 1;
}

HW_INLINE void tt_records_release(void)
{
	tt_recorder()->linked = 0;
}

/* With TT_TRACE_NOC, record the request that @buffer, an NIU_BUFFER(), has just sent to @node. */
HW_INLINE void tt_profile_noc(u32 buffer, u32 node)
{
#if defined(TT_TRACE_NOC) && !defined(TT_NO_PROFILE)
	struct tt_recorder *recorder = tt_recorder();
	u32 time, ctrl, remote, local, size, more[TT_UNIT_WORDS];

	if (!tt_profiling())
		return;
	time = reg_read(TILE_CLOCK_LO);
	ctrl = reg_read(buffer + NIU_CTRL) & 0xff;
	remote = (ctrl & (NIU_CTRL_WRITE | NIU_CTRL_INLINE)) == NIU_CTRL_WRITE ? NIU_RET_LO :
										 NIU_TARG_LO;
	local = NIU_RET_LO + NIU_TARG_LO - remote;
	size = ctrl & (NIU_CTRL_ATOMIC | NIU_CTRL_INLINE) ? 4 : reg_read(buffer + NIU_LENGTH);
	more[0] = node;
	more[1] = reg_read(buffer + remote);
	more[2] = reg_read(buffer + local);
	recorder->write(TT_HEAD(TT_UNIT_NOC, 1) | (buffer >= NIU_BASE(1)) << 8 | ctrl, time, size,
			more);
#else
	(void)buffer;
	(void)node;
#endif
}

#endif
