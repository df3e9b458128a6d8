// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "mistakes.h"

void kernel_main(void)
{
	u32 mistake = get_common_arg_val(0);

	ASSERT(mistake != FALSE_ASSERTION);
	cb_reserve_back(3, mistake == RESERVE_TOO_MANY ? 3 : 2);
	if (mistake == WAIT_FOR_TOO_MANY)
		cb_wait_front(3, 3);
	if (mistake == WAIT_ON_NO_BUFFER)
		cb_wait_front(4, 1);
	noc_semaphore_wait(get_semaphore(mistake == NO_SUCH_SEMAPHORE), 0);
	if (mistake == NO_SUCH_ARGUMENT)
		get_common_arg_val(1);
#if TT_IS_DATA_MOVEMENT
	noc_async_read_barrier(noc_index ^ (mistake == ANOTHER_CORES_NOC));
	if (mistake == ATOMIC_IN_DRAM)
		noc_semaphore_inc(get_noc_addr_from_bank_id(true, 0, 0), 1);
	if (mistake == NO_STATE)
		noc_async_read_with_state(0, get_write_ptr(3), 64);
#endif
}
