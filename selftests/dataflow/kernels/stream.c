// SPDX-License-Identifier: GPL-2.0
/* NCRISC reads pages into a circular buffer and BRISC writes them out, perhaps through compute. */
#include <tt/kernel.h>

#include "stream.h"

#if TT_IS_DATA_MOVEMENT
#define READS TT_IS_NCRISC

static void move_page(const struct stream_end *end, u32 page, u32 local)
{
	struct TensorAccessor pages = TensorAccessor((u32)end->accessor);
	u32 size = pages.layout.page_size, half = size / 2;

	if (end->addressing == BY_GENERATOR)
		pages = InterleavedAddrGen(pages.layout.addr, size);
	if (end->addressing == BY_ADDRESS && READS) {
		noc_async_read(get_noc_addr(page, &pages), local, size);
	} else if (end->addressing == BY_ADDRESS) {
		noc_async_write(local, get_noc_addr(page, &pages), size);
	} else if (end->addressing == BY_BYTES && READS) {
		noc_async_read_bytes(0, &pages, page * size, local, half);
		noc_async_read_bytes(page, &pages, half, local + half, size - half);
	} else if (end->addressing == BY_BYTES) {
		noc_async_write_bytes(0, &pages, page * size, local, half);
		noc_async_write_bytes(page, &pages, half, local + half, size - half);
	} else if (READS) {
		noc_async_read_page(page, &pages, local);
	} else {
		noc_async_write_page(page, &pages, local);
	}
}

static void move_pages(const struct stream_args *args, u32 first, u32 count)
{
	const struct stream_end *end = READS ? &args->from : &args->to;

	if (READS) {
		cb_reserve_back(end->cb, count);
		for (u32 i = 0; i < count; i++)
			move_page(end, first + i, get_write_page_ptr(end->cb, i));
		noc_async_read_barrier();
		cb_push_back(end->cb, count);
	} else {
		for (u32 i = 0; i < count; i++) {
			cb_wait_front(end->cb, i + 1);
			move_page(end, first + i, get_read_page_ptr(end->cb, i));
		}
		noc_async_write_barrier();
		cb_pop_front(end->cb, count);
	}
}
#else
static void move_pages(const struct stream_args *args, u32 first __attribute__((unused)), u32 count)
{
	cb_wait_front(args->from.cb, count);
	tile_regs_acquire();
	for (u32 i = 0; i < count; i++)
		copy_tile(args->from.cb, i, i);
	tile_regs_commit();
	cb_pop_front(args->from.cb, count);
	cb_reserve_back(args->to.cb, count);
	tile_regs_wait();
	pack_tile_block(0, args->to.cb, count);
	tile_regs_release();
	cb_push_back(args->to.cb, count);
}
#endif

void kernel_main(void)
{
	const struct stream_args *args = (const void *)get_common_arg_addr(0);
	u32 step = TT_IS_NCRISC ? args->from.step :
		   TT_IS_BRISC ? args->to.step : args->compute_step;

	for (u32 page = get_arg_val(0), left = get_arg_val(1); left; page += step, left -= step) {
		if (step > left)
			step = left;
		move_pages(args, page, step);
	}
}
