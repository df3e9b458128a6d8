// SPDX-License-Identifier: MIT
/* Store each channel's mean and variance, and whichever running values were given. */
#include "planes.h"

static void store_value(u32 cb, const struct accessor_words *buffer, u32 channel)
{
	struct TensorAccessor values = TensorAccessor((u32)buffer);

	cb_wait_front(cb, 1);
	noc_async_write(get_read_ptr(cb), get_noc_addr(channel, &values),
			get_tile_size(cb) / (32 * 32));
	noc_async_writes_flushed();
	cb_pop_front(cb, 1);
}

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();
	struct tt_range run = get_tile_share(args->units, args->workers);

	for (u32 channel = run.first; channel < run.first + run.count; channel++) {
		DeviceZoneScopedN("write statistics");

		for (enum parameter p = MEAN; p <= VAR; p++) {
			store_value(CB_BATCH, &args->batch[p], channel);
			if (has(args, p))
				store_value(CB_Y, &args->parameters[p], channel);
		}
	}
	noc_async_write_barrier();
}
