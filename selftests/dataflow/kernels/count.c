// SPDX-License-Identifier: GPL-2.0
/* NCRISC numbers pages and BRISC checks them. Arguments: pages, and how many at a time. */
#include <tt/kernel.h>

void kernel_main(void)
{
	u32 pages = get_common_arg_val(0), step = get_common_arg_val(1);

	for (u32 page = 0; page < pages; page += step) {
		if (step > pages - page)
			step = pages - page;
		if (TT_IS_NCRISC) {
			cb_reserve_back(7, step);
			for (u32 i = 0; i < step; i++)
				*(u32 *)get_write_page_ptr(7, i) = page + i;
			cb_push_back(7, step);
		} else {
			cb_wait_front(7, step);
			for (u32 i = 0; i < step; i++)
				ASSERT(*(u32 *)get_read_page_ptr(7, i) == page + i);
			cb_pop_front(7, step);
		}
	}
	ASSERT(TT_IS_NCRISC || !cb_pages_available_at_front(7, 1));
}
