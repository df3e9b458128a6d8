// SPDX-License-Identifier: GPL-2.0
/* One transfer of any kind, which the host may have got wrong. */
#include <tt/kernel.h>

#include "order.h"

static __attribute__((noinline)) u32 descend(u32 depth)
{
	volatile u32 frame[64];

	frame[0] = depth;
	return depth ? descend(depth - 1) + frame[0] : 0;
}

static u64 column(const struct order *order, u32 addr)
{
	u32 x = my_x[0];

	return get_noc_multicast_addr(x, tt_env->noc_y[order->first], x, tt_env->noc_y[order->last],
				      addr);
}

static void transfer(const struct order *order, u32 offset, u32 local, u32 size)
{
	struct TensorAccessor far = TensorAccessor((u32)order->accessor);
	u32 noc = TT_DYNAMIC_NOC ? order->noc : noc_index;
	u64 base = get_noc_addr(order->deed == WRITE_PAGE ? 0 : order->page, &far);
	u64 remote = base + offset;

	switch (order->deed) {
	case READ:
		noc_async_read(remote, local, size, noc);
		break;
	case PAUSE_THEN_WRITE:
		PAUSE();
		noc_async_write(local, remote, size, noc);
		break;
	case WRITE:
		noc_async_write(local, remote, size, noc);
		break;
	case READ_WITH_STATE:
		/* The state of the other direction must not be mistaken for this one's. */
		noc_async_read_one_packet_set_state(base, size, noc);
		noc_async_write_one_packet_set_state(get_noc_addr(8, 0, 0), 0, noc);
		noc_async_read_one_packet_with_state(remote, local, noc);
		break;
	case WRITE_WITH_STATE:
		noc_async_write_one_packet_set_state(base, size, noc);
		noc_async_read_one_packet_set_state(get_noc_addr(8, 0, 0), 0, noc);
		noc_async_write_one_packet_with_state(local, remote, noc);
		break;
	case ADD:
		noc_semaphore_inc(remote, 1, noc);
		break;
	case MULTICAST:
		noc_async_write_multicast(local, column(order, remote), size, order->receivers,
					  false, noc);
		break;
	case WRITE_PAGE:
		noc_async_write_bytes(order->page, &far, offset, local, size, noc);
		break;
	case RECURSE:
		descend(size);
		break;
	}
}

void kernel_main(void)
{
	const struct order *order = (const struct order *)get_common_arg_addr(0);
	u32 noc = TT_DYNAMIC_NOC ? order->noc : noc_index;

	if (order->warm_up)
		transfer(order, 0, order->warm_up, WARM_UP_SIZE);
	transfer(order, order->offset, order->local, order->size);
	if (!order->no_barrier)
		noc_async_full_barrier(noc);
	clock_wait(order->idle_cycles);
}
