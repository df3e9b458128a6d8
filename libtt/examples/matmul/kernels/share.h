/* SPDX-License-Identifier: MIT */
/* An operand that the first of a line of workers reads, and multicasts to the others. */
#ifndef MATMUL_SHARE_H
#define MATMUL_SHARE_H

#include "common.h"

#define UNKNOWN_LINE UINT32_MAX

struct operand {
	struct TensorAccessor tiles;
	u32 cb;
	u32 lines;		/* rows of A, or columns of B */
	u32 line_stride;	/* in tiles */
	u32 k_stride;
	bool sends;
	u32 receivers;
	u64 sender;		/* NoC addresses, of L1 address 0 */
	u64 rectangle;
	u32 blocks;		/* so far */
	bool requested;		/* the next block is being read */
};

/*
 * The first column of a worker's @unit. Workers take turns across the matrix. With a range each,
 * they would often all want the same DRAM banks at once.
 */
static inline u32 column_of(u32 unit)
{
	return (unit * tt_env->tiles.width + get_relative_logical_x()) * UNIT;
}

/* The line of workers begins at (@x, @y) within the launch, and has @width x @height. */
static inline void operand_place(struct operand *op, u32 x, u32 y, u32 width, u32 height)
{
	op->sends = x == get_relative_logical_x() && y == get_relative_logical_y();
	x += tt_env->tiles.x;
	y += tt_env->tiles.y;
	op->receivers = width * height - 1;
	op->sender = get_worker_noc_addr(x, y, 0);
	op->rectangle = get_worker_multicast_addr(x, y, width, height, 0);
}

/* Start reading a block into the @page-th reserved page. Lines past the matrix repeat its last. */
static void request_block(const struct matmul_args *args, const struct operand *op, u32 line,
			  u32 k, u32 page)
{
	const struct TensorAccessor tiles = op->tiles;
	u32 depth = min(args->block_depth, args->k - k), k_stride = op->k_stride;
	u32 block = get_write_page_ptr(op->cb, page), tile_size = get_tile_size(op->cb);

	for (u32 i = 0; i < UNIT; i++) {
		u32 tile = min(line + i, op->lines - 1) * op->line_stride + k * k_stride;
		u32 to = block + i * tile_size;

		for (u32 left = depth; left; left--, tile += k_stride, to += UNIT * tile_size)
			noc_async_read_tile(tile, &tiles, to);
	}
}

/* While the block at @k is on its way to the others, start reading the next if there is room. */
static inline void send_block(const struct matmul_args *args, struct operand *op, u32 line, u32 k,
			      u32 next_line)
{
	u32 ready = get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_READY);
	u32 sent = get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_SENT);
	u32 pages = UNIT * args->block_depth, block = get_write_ptr(op->cb);
	u32 size = UNIT * min(args->block_depth, args->k - k) * get_tile_size(op->cb);

	DeviceZoneScopedSumN1("send block");
	if (!op->requested)
		request_block(args, op, line, k, 0);
	noc_async_read_barrier();
	noc_semaphore_wait_min(ready, op->blocks * op->receivers);
	noc_async_write_multicast(block, op->rectangle + block, size, op->receivers);

	k += args->block_depth;
	if (k >= args->k) {
		line = next_line;
		k = 0;
	}
	op->requested = line != UNKNOWN_LINE && cb_pages_reservable_at_back(op->cb, 2 * pages);
	if (op->requested)
		request_block(args, op, line, k, pages);

	noc_semaphore_set(sent, op->blocks);
	noc_semaphore_set_multicast(sent, op->rectangle + sent, op->receivers);
}

static inline void receive_block(const struct operand *op)
{
	noc_semaphore_inc(op->sender + get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_READY), 1);
	noc_semaphore_wait_min(get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_SENT), op->blocks);
}

/* Give compute the blocks of the UNIT lines from @line. Those from @next_line will follow. */
static inline void share_unit(const struct matmul_args *args, struct operand *op, u32 line,
			      u32 next_line)
{
	for (u32 k = 0; k < args->k; k += args->block_depth) {
		cb_reserve_back(op->cb, UNIT * args->block_depth);
		op->blocks++;
		if (op->sends)
			send_block(args, op, line, k, next_line);
		else
			receive_block(op);
		cb_push_back(op->cb, UNIT * args->block_depth);
	}
}

#endif
