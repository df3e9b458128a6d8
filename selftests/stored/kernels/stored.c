// SPDX-License-Identifier: GPL-2.0
/* y = (x + x)^2, using as much of the firmware's interface as a short kernel can. */
#include <tt/kernel.h>

void kernel_main(void)
{
	u32 page = get_arg_val(0);

	DeviceZoneScopedN("whole");
#if TT_CORE == 1
	struct TensorAccessor x = TensorAccessor(get_common_arg_addr(1));

	cb_reserve_back(0, 1);
	noc_async_read_tile(page, &x, get_write_ptr(0));
	noc_async_read_barrier();
	cb_push_back(0, 1);
	noc_semaphore_inc(get_noc_addr(get_semaphore(1)), 2);
	noc_async_atomic_barrier();
#elif TT_CORE == 0
	struct TensorAccessor y = TensorAccessor(get_common_arg_addr(1));
	u32 refused = get_common_arg_val(0);

	WAYPOINT("WAIT");
	WATCHER_RING_BUFFER_PUSH(0xbeef);
	ASSERT(page != refused);
	noc_semaphore_wait(get_semaphore(1), 42);
	cb_wait_front(16, 1);
	noc_async_write_tile(page, &y, get_read_ptr(16));
	noc_async_write_barrier();
	cb_pop_front(16, 1);
	DeviceTimestampedData("page", 0x100000000ULL + page);
	DPRINT("page %u on tile %u of row %u\n", page, get_tile_index(), get_absolute_logical_y());
#else
	do {
		DeviceZoneScopedSumN1("sum");
	} while (page--);
	cb_wait_front(0, 1);
	tile_regs_acquire();
	add_tiles(0, 0, 0, 0, 0);
	square_tile(0);
	tile_regs_commit();
	cb_pop_front(0, 1);

	cb_reserve_back(16, 1);
	tile_regs_wait();
	pack_tile(0, 16);
	tile_regs_release();
	cb_push_back(16, 1);
#endif
}
