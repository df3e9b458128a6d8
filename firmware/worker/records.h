/* SPDX-License-Identifier: MIT */
/* The firmware's side of abi/record.h. */
#ifndef TT_WORKER_RECORDS_H
#define TT_WORKER_RECORDS_H

#include "worker.h"

/* BRISC, before it starts the other cores. */
void records_start_tile(void);
/* Each of the others, once its env is filled in. */
void records_start_core(void);

/* Once env describes a profiled launch, which need never start. */
void records_prepare(void);
/* Run a kernel of a profiled launch. Returns the time when it did, for records_kernel_end(). */
u32 records_run_kernel(u32 entry, const volatile struct tt_launch_order *order);
void records_kernel_end(u32 returned);

/* BRISC: send what the TRISCs write, until the other kernels have returned. */
void records_relay(void);
void records_send_all(void);

/* BRISC, when the launch has been reported and sending delays nothing. */
HW_INLINE void records_after_launch(void)
{
	dcache_invalidate();
	if (unlikely(tile_mailbox->records.due | tile_mailbox->records.wanted))
		records_send_all();
}

#endif
