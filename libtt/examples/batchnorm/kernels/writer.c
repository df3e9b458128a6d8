// SPDX-License-Identifier: MIT
/* Store y. In the other split, also fetch each plane's parameters. */
#include "planes.h"

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();
	struct TensorAccessor y = TensorAccessor((u32)&args->y);

	for_each_plane(plane, args) {
		if (args->fetch_in_writer) {
			DeviceZoneScopedN("fetch parameters");
			request_parameters(args, plane.channel);
			noc_async_read_barrier();
			push_parameters(args);
		}

		DeviceZoneScopedN("write plane");
		for (u32 i = 0; i < plane.count; i++) {
			cb_wait_front(CB_Y, 1);
			noc_async_write_tile(plane.first + i, &y, get_read_ptr(CB_Y));
			noc_async_writes_flushed();
			cb_pop_front(CB_Y, 1);
		}
	}
	noc_async_write_barrier();
}
