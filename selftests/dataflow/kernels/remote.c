// SPDX-License-Identifier: GPL-2.0
/*
 * One end of a remote circular buffer. The sender numbers each 16 bytes that it sends, and a
 * receiver checks them. Arguments: page size, pages, pages at a time, the first number, receivers.
 */
#include <tt/kernel.h>

#define REMOTE	31
#define STAGE	0
#define SENDER	get_compile_time_arg_val(0)

static u32 number(u32 receiver, u32 unit)
{
	return (get_common_arg_val(3) + unit) << 8 | receiver;
}

/* Every 16 bytes are a row, or else all is one row. */
static void send(u32 first_unit, u32 pages, u32 units)
{
	u32 receivers = get_common_arg_val(4), rows = first_unit % 2 ? 1 : units;
	u32 *block = (u32 *)get_write_ptr(STAGE), *next = block, width = rows == 1 ? units : 1;

	for (u32 row = 0; row < rows; row++)
		for (u32 receiver = 0; receiver < receivers; receiver++)
			for (u32 i = 0; i < width; i++, next += 4)
				*next = number(receiver, first_unit + row + i);
	remote_cb_reserve_back(REMOTE, pages);
	remote_cb_push_back_and_write_pages(REMOTE, (u32)block, pages, rows, width, 16);
}

/* Here @units is the size of one page. */
static void receive(u32 first_unit, u32 pages, u32 units)
{
	remote_cb_wait_front(REMOTE, pages);
	for (u32 page = pages; page--;) {
		u32 *words = (u32 *)get_remote_read_page_ptr(REMOTE, page);

		for (u32 i = units; i--;)
			ASSERT(words[4 * i] ==
			       number(get_tile_index(), first_unit + page * units + i));
	}
	remote_cb_pop_front(REMOTE, pages);
}

void kernel_main(void)
{
	u32 page_size = get_common_arg_val(0), pages = get_common_arg_val(1);
	u32 step = get_common_arg_val(2), units = page_size / 16;

	if (SENDER)
		resize_remote_sender_cb_interface(REMOTE, page_size);
	else
		resize_remote_receiver_cb_interface(REMOTE, page_size);
	for (u32 page = 0; page < pages; page += step) {
		if (step > pages - page)
			step = pages - page;
		if (SENDER)
			send(page * units, step, step * units);
		else
			receive(page * units, step, units);
	}
}
