// SPDX-License-Identifier: GPL-2.0
/*
 * Send chunks to DRAM by the profiler's own routines: posted, or acknowledged and waited for. The
 * arguments are which, how many, and an address in bank 0. Circular buffer 0 is the source.
 */
#include <tt/kernel.h>

#define CHUNK_SIZE	(TT_RECORD_CHUNK_UNITS * sizeof(struct tt_unit))

void kernel_main(void)
{
	u32 ctrl = get_common_arg_val(0) ? NIU_WRITE : NIU_WRITE_POSTED;
	u32 source = get_write_ptr(0), address = get_common_arg_val(2);

	for (u32 i = 0; i < get_common_arg_val(1); i++, address += CHUNK_SIZE) {
		DeviceZoneScopedSumN1("send");
		struct tt_borrowed borrowed;

		*(volatile u32 *)source = i + 1;
		l1_publish((void *)source);
		tt_send_begin(&borrowed, noc_index, TT_CORE, false);
		niu_transfer(borrowed.buffer, ctrl, tt_env->node, source,
			     tt_env->dram_node[noc_index][0], address, CHUNK_SIZE);
		tt_send_end(&borrowed, noc_index);
		while (ctrl & NIU_CTRL_ACK &&
		       niu_counter(noc_index, NIU_OUTSTANDING(NIU_ID_RECORDS)))
			;
	}
}
