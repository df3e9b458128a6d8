/* SPDX-License-Identifier: MIT */
/*
 * The programs of the service tiles, and what they share. There is one tile in each row:
 *
 *	every tile	TRISC1	relay		passes orders to the row's workers
 *	0		TRISC2	prefetcher	rings and recordings into the queues' buffers
 *	0		NCRISC	completer	records, interrupts and states for the driver
 *	0, or 1		BRISC	dispatcher	runs the commands
 *	the same	TRISC0	sequencer	sends orders, and sees launches end
 *	1		TRISC2	copier		cuts copies into pieces
 *	2		BRISC	feeder		commands and code into the workers' L1
 *	3 and up	BRISC	movers		move one piece each
 *
 * They run without the data cache, so a load always sees what has landed in L1.
 */
#ifndef TT_DISPATCH_SERVICE_H
#define TT_DISPATCH_SERVICE_H

#include <util.h>
#include <worker/order.h>

#include "channel.h"
#include "map.h"

#define HOST_TILE		0
#define COPIER_TILE		1
#define FEEDER_TILE		2
#define FIRST_MOVER_TILE	3
#define MIN_SERVICE_TILES	8
#define MAX_MOVERS		(NOC_GRID_HEIGHT - 2 - FIRST_MOVER_TILE)

/* Command buffers. Each has one user, so none needs a lock. */
#define RELAY_BUFFER(noc)	NIU_BUFFER(noc, 0)
#define SEQUENCER_BUFFER(noc)	NIU_BUFFER(noc, 1)
#define BRISC_BUFFER(noc)	NIU_BUFFER(noc, 2)
#define TRISC2_BUFFER		NIU_BUFFER(0, 3)
#define NCRISC_BUFFER		NIU_BUFFER(1, 3)

/*
 * Kernels have the other virtual channel for multicasts. Two that meet on one can hang the NoC, and
 * a kernel that hangs inside a chain would keep out the multicasts that reset it.
 */
#define DISPATCH_MULTICAST	(NIU_MULTICAST_ON(5) | NIU_CTRL_ACK)

/* Transaction ids. Posted writes that nobody waits for may have any. */
#define ID_FETCH		1
#define NUM_FETCH_IDS		8
#define ID_COMPLETE		9
#define ID_CHUNK		10
#define NUM_CHUNKS		4
#define ID_BLOCKING		14

/* A queue has a buffer in the dispatcher's L1 for each stream of commands. */
enum stream_id {
	RING_STREAM,
	REPLAY_STREAM,
	NUM_QUEUE_STREAMS,
};

#define STREAM_BUFFER_SIZE	TT_CMD_MAX_SIZE
#define STREAM_BUFFERS_SIZE	(TT_MAX_QUEUES * NUM_QUEUE_STREAMS * STREAM_BUFFER_SIZE)
/* From here on is for the tile's dispatcher or mover. The others have the end of L1. */
#define SERVICE_SCRATCH		(SERVICE_BUFFERS + STREAM_BUFFERS_SIZE)
#define COMPLETER_L1_SIZE	2048
#define COPIER_L1_SIZE		(16 * 1024)
#define FEEDER_L1_SIZE		(NUM_CHUNKS * CHUNK_BUFFER_SIZE)

/* The orders of the feeder's row wait while a chunk leaves. */
#define MAX_CHUNK_SIZE		(48 * 1024)
#define CHUNK_BUFFER_SIZE	(MAX_CHUNK_SIZE + NOC_READ_ALIGN)

/* A rectangle of workers is a mask of its columns | a mask of its rows << 16. */
static inline bool masks_overlap(u32 a, u32 b)
{
	return (u16)(a & b) && (a & b) >> 16;
}

static inline u32 stream_address(u32 queue, u32 stream, u32 position)
{
	return SERVICE_BUFFERS + (queue * NUM_QUEUE_STREAMS + stream) * STREAM_BUFFER_SIZE +
	       position % STREAM_BUFFER_SIZE;
}

/* How much of @size bytes at @addr in a stream's buffer comes before the buffer's end. */
static inline u32 stream_span(u32 addr, u32 size)
{
	return min(size, STREAM_BUFFER_SIZE - addr % STREAM_BUFFER_SIZE);
}

static inline u32 stream_start(u32 addr)
{
	return addr & -STREAM_BUFFER_SIZE;
}

/* More than all slots' groups together, and ORDERS_IN_FLIGHT besides. */
#define RELAY_ORDERS		((SERVICE_SHARED - SERVICE_ORDERS) / sizeof(struct tt_launch_order))
#define FIRST_RELAY_ORDER	(-8u)

/* On every service tile: it counts the orders that the relay has passed on. */
#define RELAYED_STREAM		(ANSWER_STREAM - 1)

/* Zero at boot. */
struct service_shared {
	struct channel channels[LINK_MOVER + MAX_MOVERS][2];
	struct tt_fw_control control;
	/*
	 * The feeder makes the first odd to borrow its tile's NIUs, and even again after. The
	 * relay answers with that odd number once it has stopped using them.
	 */
	u32 nius_wanted;
	u32 nius_lent;
	/* On the dispatcher's tile: an order for each member of the launch in a slot. */
	struct tt_launch_order slot_orders[NO_SLOT + 1][TT_MAX_GROUP] __aligned(64);
};

_Static_assert(sizeof(struct service_shared) <= SERVICE_BUFFERS - SERVICE_SHARED, "");
_Static_assert(FILE_BASE + PART_WORKER <= SERVICE_ORDERS, "");
_Static_assert(NUM_QUEUE_STREAMS * STREAM_BUFFER_SIZE == QUEUE_BUFFERS_SIZE, "");
_Static_assert(SERVICE_BUFFERS % STREAM_BUFFER_SIZE == 0, "");

#define shared		((volatile struct service_shared *)SERVICE_SHARED)
#define relay_orders	((volatile struct tt_launch_order *)SERVICE_ORDERS)
#define params		((const struct tt_boot_params *)SERVICE_PARAMS)
#define file_header	((const struct tt_fw_header *)FILE_BASE)

extern u32 own_node;

static inline u32 dispatcher_tile(void)
{
	return params->flags & TT_BOOT_SPLIT ? HOST_TILE + 1 : HOST_TILE;
}

static inline u32 dispatcher_node(void)
{
	return params->service[dispatcher_tile()];
}

/* The PCIe tile, as the NoC of @buffer names it. */
HW_INLINE u32 pcie_node(u32 buffer)
{
	return CHIP_PCIE_NODE(buffer >= NIU_BASE(1));
}

/* Each program has one of these. */
void __noreturn serve(void);

HW_INLINE void noc_read(u32 buffer, u32 node, u64 addr, u32 dst, u32 size)
{
	niu_transfer(buffer, NIU_READ, node, addr, own_node, dst, size);
}

HW_INLINE void noc_write(u32 buffer, u32 ctrl, u32 src, u32 node, u64 addr, u32 size)
{
	niu_transfer(buffer, ctrl, own_node, src, node, addr, size);
}

/* Give later requests of @buffer the transaction id @id. */
HW_INLINE void noc_use_id(u32 buffer, u32 id)
{
	niu_wait(buffer);
	reg_write(buffer + NIU_PACKET_TAG, NIU_TAG(id));
}

/* A counter of the NIU that has @buffer. */
HW_INLINE u32 noc_counter(u32 buffer, u32 counter)
{
	return reg_read((buffer & -(NIU_BASE(1) - NIU_BASE(0))) + counter);
}

/* Wait for the answers to all requests with @id. */
HW_INLINE void noc_await(u32 buffer, u32 id)
{
	niu_wait(buffer);
	while (noc_counter(buffer, NIU_OUTSTANDING(id)))
		;
}

/* Read any amount of host memory, and wait for it. */
HW_INLINE void host_fetch(u32 buffer, u64 bus_addr, u32 dst, u32 size)
{
	noc_use_id(buffer, ID_BLOCKING);
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET)
		noc_read(buffer, pcie_node(buffer), noc_host_addr(bus_addr + done), dst + done,
			 min(size - done, NOC_MAX_PACKET));
	noc_await(buffer, ID_BLOCKING);
	barrier();
}

HW_INLINE u32 stream_count(u32 stream)
{
	return reg_read(STREAM_REG(stream, STREAM_COUNT));
}

HW_INLINE void stream_set(u32 stream, u32 count)
{
	reg_write(STREAM_REG(stream, STREAM_RECEIVED), count);
}

#endif
