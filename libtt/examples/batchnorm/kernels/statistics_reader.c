// SPDX-License-Identifier: MIT
/* Stream each of this tile's channels twice: once for the mean, and once for the variance. */
#include "planes.h"

static void read_channel(const struct batchnorm_args *args, const struct TensorAccessor *x,
			 u32 channel)
{
	DeviceZoneScopedN("read channel");

	for (u32 n = 0; n < args->batch_size; n++) {
		u32 first = (n * args->channels + channel) * args->plane_tiles;

		for (u32 i = 0; i < args->plane_tiles; i++) {
			cb_reserve_back(CB_X, 1);
			noc_async_read_tile(first + i, x, get_write_ptr(CB_X));
			noc_async_read_barrier();
			cb_push_back(CB_X, 1);
		}
	}
}

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();
	struct TensorAccessor x = TensorAccessor((u32)&args->x);
	struct TensorAccessor masks = TensorAccessor((u32)&args->masks);
	struct tt_range run = get_tile_share(args->units, args->workers);

	if (!run.count)
		return;
	cb_reserve_back(CB_MASKS, NUM_MASKS);
	for (u32 i = 0; i < NUM_MASKS; i++)
		noc_async_read_tile(i, &masks, get_write_page_ptr(CB_MASKS, i));
	noc_async_read_barrier();
	cb_push_back(CB_MASKS, NUM_MASKS);

	for (u32 channel = run.first; channel < run.first + run.count; channel++) {
		request_parameters(args, channel);
		for (int pass = 0; pass < 2; pass++)
			read_channel(args, &x, channel);
		push_parameters(args);
	}
}
