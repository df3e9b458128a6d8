// SPDX-License-Identifier: GPL-2.0
/* Each core stores a hash of all its arguments in the page of circular buffer 0. */
#include <tt/kernel.h>

void kernel_main(void)
{
	u32 hash = get_compile_time_arg_val(0) * get_compile_time_arg_val(2) + get_tile_index();

	for (u32 i = 0; i < get_common_arg_val(0); i++)
		hash = hash * 31 + get_common_arg_val(i);
	for (u32 i = 0; i < get_common_arg_val(1); i++)
		hash = hash * 31 + get_arg_val(i);
	((volatile u32 *)get_write_ptr(0))[TT_CORE] = hash;
	tt_l1_settle();
}
