// SPDX-License-Identifier: GPL-2.0
/*
 * Transfers with so many records between their steps that the profiler must send there. A core's
 * half of the buffer has SLOTS pieces for each of: the source, what it reads back from the
 * source, what it writes, and what it multicasts. Tile 0 does the work, on the tiles after it.
 */
#include <tt/kernel.h>

#define PIECE	64
#define SLOTS	4
#define PART	(SLOTS * PIECE)

static void filler(void)
{
	DeviceZoneScopedN("filler");
}

static void fill_a_chunk(void)
{
	for (int i = 0; i < TT_RECORD_CHUNK_UNITS; i++)
		filler();
}

static void with_state(u32 base)
{
	u64 peer = get_worker_noc_addr(1, 0, base);

	noc_async_read_one_packet_set_state(peer, PIECE);
	noc_async_write_one_packet_set_state(peer, PIECE);
	for (u32 at = base; at < base + PART; at += PIECE) {
		fill_a_chunk();
		noc_async_read_one_packet_with_state(at, at + PART);
		fill_a_chunk();
		noc_async_write_one_packet_with_state(at, at + 2 * PART);
	}
	fill_a_chunk();
	noc_async_read_barrier();
	noc_async_write_barrier();
}

static void linked(u32 base)
{
	for (u32 i = 0; i < SLOTS; i++) {
		u32 at = base + i * PIECE;

		noc_async_write_multicast(at, get_worker_multicast_addr(1, 0, 2, 1, at + 3 * PART),
					  PIECE, 2, i % 2 == 0);
		fill_a_chunk();
	}
	noc_async_write_barrier();
}

void kernel_main(void)
{
	u32 base = get_common_arg_val(0) + TT_CORE * 4 * PART;

	if (get_tile_index())
		return;
	with_state(base);
	linked(base);
}
