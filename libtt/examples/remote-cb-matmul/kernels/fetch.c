// SPDX-License-Identifier: MIT
/* Sender: read the weights, with the next block in flight while waiting for the last. */
#include "common.h"

#define PACKET_SIZE 8192

static u32 trid_of(u32 block)
{
	return 1 + block % STAGED_BLOCKS;
}

static void read_block(u32 from, u32 to, u32 size, u32 trid)
{
	u32 done = 0;

	noc_async_read_set_trid(trid);
	for (; size - done >= PACKET_SIZE; done += PACKET_SIZE)
		noc_async_read_one_packet_with_state_with_trid(from, done, to + done, trid);
	if (done < size)
		noc_async_read_with_state(from + done, to + done, size - done);
}

void kernel_main(void)
{
	const struct layer_args *args = common_args();
	u32 tiles = share_tiles(args) * args->receivers, size = tiles * get_tile_size(CB_STAGE);
	u32 blocks = args->layers * args->blocks;

	DeviceZoneScopedN("fetch weights");
	noc_async_read_one_packet_set_state(get_noc_addr_from_bank_id(true, 0, 0), PACKET_SIZE);
	for (u32 block = 0; block <= blocks; block++) {
		u32 unpushed = block ? tiles : 0;

		if (block < blocks) {
			cb_reserve_back(CB_STAGE, unpushed + tiles);
			read_block(args->weights + block * size,
				   get_write_page_ptr(CB_STAGE, unpushed), size, trid_of(block));
		}
		if (block) {
			noc_async_read_barrier_with_trid(trid_of(block - 1));
			cb_push_back(CB_STAGE, tiles);
		}
	}
}
