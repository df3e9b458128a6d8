// SPDX-License-Identifier: GPL-2.0
/* Write three pages with one transaction id, and spoil their source after its barrier. */
#include <tt/kernel.h>

#define PAGE_SIZE	64

static volatile u32 page[PAGE_SIZE / 4] __attribute__((aligned(64)));

static void fill(u32 value)
{
	for (u32 i = 0; i < PAGE_SIZE / 4; i++)
		page[i] = value + i;
}

void kernel_main(void)
{
	struct TensorAccessor out = TensorAccessor(get_common_arg_addr(0));

	fill(100);
	noc_async_write_set_trid(3);
	noc_async_write_page(0, &out, (u32)page);
	noc_async_write_one_packet_set_state(get_noc_addr(1, &out), PAGE_SIZE);
	noc_async_write_one_packet_with_state((u32)page, get_noc_addr(1, &out));
	noc_async_write_one_packet_with_state((u32)page, get_noc_addr(2, &out));
	noc_async_write_barrier_with_trid(3);
	fill(0);
}
