/* SPDX-License-Identifier: MIT */
/* Running a kernel. Every launch waits for this code, so it is inlined in each core's loop. */
#ifndef TT_WORKER_RUN_H
#define TT_WORKER_RUN_H

#include <hw/tensix_isa.h>

#include "records.h"

/* Run the kernel at @entry, of the launch that was prepared and whose order is @order. */
HW_INLINE void core_run(u32 entry, const volatile struct tt_launch_order *order, bool is_trisc)
{
	volatile struct tt_watch *watch = env.watch;
	u32 profiled = env.flags, returned = 0;

	watch->state = TT_CORE_RUNNING;
	if (unlikely(profiled)) {
		env.launch = order->number;
		records_kernel_begin(order->time);
	}
	((void (*)(const struct tt_kernel_env *))entry)(&env);
	if (unlikely(profiled))
		returned = reg_read(TILE_CLOCK_LO);
	if (is_trisc) {
		watch->state = TT_CORE_DRAINING;
		tensix_wait_for(TENSIX_THREAD_DONE);
	}
	if (unlikely(profiled))
		records_kernel_end(returned);
	watch->state = TT_CORE_IDLE;
}

/* What can wait until the launch has been reported done. */
HW_INLINE void core_tidy(void)
{
	volatile struct tt_watch *watch = env.watch;

	watch->pc = 0;
	watch->wait = TT_WAIT_NONE;
	watch->waypoint = 0;
	watch->pushed = 0;
}

#endif
