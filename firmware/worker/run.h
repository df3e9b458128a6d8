/* SPDX-License-Identifier: MIT */
/* Running a kernel. Every launch waits for this code, so it is inlined in each core's loop. */
#ifndef TT_WORKER_RUN_H
#define TT_WORKER_RUN_H

#include <hw/tensix_isa.h>

#include "records.h"

/*
 * Run the kernel at @entry, of the launch that was prepared and whose order is @order. If that is
 * @profiled, return the time to give records_kernel_end().
 */
HW_INLINE u32 core_run(u32 entry, const volatile struct tt_launch_order *order,
		       volatile struct tt_watch *watch, bool profiled, bool is_trisc)
{
	u32 returned = 0;

	watch->state = TT_CORE_RUNNING;
	if (unlikely(profiled))
		returned = records_run_kernel(entry, order);
	else
		call_kernel(entry);
	if (is_trisc) {
		watch->state = TT_CORE_DRAINING;
		tensix_wait_for(TENSIX_THREAD_DONE);
	}
	watch->state = TT_CORE_IDLE;
	return returned;
}

/* What can wait until the launch has been reported done. */
HW_INLINE void core_tidy(volatile struct tt_watch *watch)
{
	watch->pc = 0;
	watch->wait = TT_WAIT_NONE;
	watch->waypoint = 0;
	watch->pushed = 0;
}

#endif
