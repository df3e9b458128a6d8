// SPDX-License-Identifier: MIT
/* Receiver: offer the resident activations to each layer, and save that layer's output. */
#include "common.h"

void kernel_main(void)
{
	const struct layer_args *args = common_args();
	struct TensorAccessor results = TensorAccessor((u32)args->results);
	u32 activations = get_num_pages(CB_ACTIVATIONS), tiles = args->rows * args->columns;

	for (u32 layer = 0; layer < args->layers; layer++) {
		DeviceZoneScopedN("collect layer");

		cb_reserve_back(CB_ACTIVATIONS, activations);
		cb_push_back(CB_ACTIVATIONS, activations);
		cb_wait_front(CB_OUT, tiles);
		for (u32 i = 0; i < tiles; i++) {
			u32 row = layer * args->rows + i / args->columns;
			u32 page = (row * args->receivers + get_tile_index()) * args->columns +
				   i % args->columns;

			noc_async_write_tile(page, &results, get_read_page_ptr(CB_OUT, i));
		}
		noc_async_write_barrier();
		cb_pop_front(CB_OUT, tiles);
	}
}
