// SPDX-License-Identifier: MIT
/* Stream x. A plane's parameters travel with its first tile, behind one barrier. */
#include "planes.h"

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();
	struct TensorAccessor x = TensorAccessor((u32)&args->x);

	for_each_plane(plane, args) {
		DeviceZoneScopedN("read plane");
		bool fetch = !args->fetch_in_writer;

		if (fetch)
			request_parameters(args, plane.channel);
		for (u32 i = 0; i < plane.count; i++, fetch = false) {
			cb_reserve_back(CB_X, 1);
			noc_async_read_tile(plane.first + i, &x, get_write_ptr(CB_X));
			noc_async_read_barrier();
			if (fetch)
				push_parameters(args);
			cb_push_back(CB_X, 1);
		}
	}
}
