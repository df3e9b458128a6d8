// SPDX-License-Identifier: GPL-2.0
/*
 * The first of two tiles sends a page and a signal, many times. The second looks at the page as
 * soon as it can. Arguments: whether it is posted, whether it is a multicast, the signal's NoC.
 */
#include <tt/kernel.h>

#define ROUNDS	100
#define SIZE	8192

void kernel_main(void)
{
	u32 posted = get_common_arg_val(0), multicast = get_common_arg_val(1);
	u32 noc = get_common_arg_val(2), page = get_write_ptr(0), sem = get_semaphore(0);
	u64 peer = get_worker_noc_addr(!get_tile_index(), 0, 0);
	u64 both = get_worker_multicast_addr(0, 0, 2, 1, 0);
	volatile u32 *first = (u32 *)page, *last = (u32 *)(page + SIZE) - 1;

	for (u32 round = 1; round <= ROUNDS && get_tile_index(); round++) {
		while (tt_l1_poll(sem) != round)
			;
		ASSERT(*first == round && *last == round);
		noc_semaphore_inc(peer + sem, 1);
	}
	for (u32 round = 1; round <= ROUNDS && !get_tile_index(); round++) {
		*first = round;
		*last = round;
		if (multicast && posted)
			noc_async_write_multicast_posted(page, both + page, SIZE, 1);
		else if (multicast)
			noc_async_write_multicast(page, both + page, SIZE, 1);
		else if (posted)
			noc_async_write_posted(page, peer + page, SIZE);
		else
			noc_async_write(page, peer + page, SIZE);
		if (multicast)
			noc_semaphore_set_multicast(first, both + sem, 1);
		else
			noc_semaphore_inc(peer + sem, 1, noc);
		noc_semaphore_wait(sem, round);
	}
}
