/* SPDX-License-Identifier: MIT */
/* An operand that the first of a line of workers reads, and multicasts to the others. */
#ifndef MATMUL_SHARE_H
#define MATMUL_SHARE_H

#include "common.h"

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

/* Lines past the matrix repeat its last. Their products are never stored. */
static inline void read_block(const struct operand *op, u32 line, u32 k, u32 depth, u32 to)
{
	u32 tile_size = get_tile_size(op->cb);

	for (u32 end = k + depth; k < end; k++) {
		for (u32 i = 0; i < UNIT; i++, to += tile_size)
			noc_async_read_tile(min(line + i, op->lines - 1) * op->line_stride +
					    k * op->k_stride, &op->tiles, to);
	}
	noc_async_read_barrier();
}

/* Give compute the blocks of the UNIT lines from @line. */
static inline void share_unit(const struct matmul_args *args, struct operand *op, u32 line)
{
	u32 ready = get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_READY);
	u32 sent = get_semaphore(op->cb * SEMS_PER_OPERAND + SEM_SENT);

	for (u32 k = 0; k < args->k; k += args->block_depth) {
		u32 depth = min(args->block_depth, args->k - k), block;

		cb_reserve_back(op->cb, UNIT * args->block_depth);
		block = get_write_ptr(op->cb);
		op->blocks++;
		if (op->sends) {
			DeviceZoneScopedSumN1("send block");

			read_block(op, line, k, depth, block);
			noc_semaphore_wait_min(ready, op->blocks * op->receivers);
			noc_async_write_multicast(block, op->rectangle + block,
						  UNIT * depth * get_tile_size(op->cb),
						  op->receivers, true);
			noc_semaphore_set(sent, op->blocks);
			noc_semaphore_set_multicast(sent, op->rectangle + sent, op->receivers);
		} else {
			noc_semaphore_inc(op->sender + ready, 1);
			noc_semaphore_wait_min(sent, op->blocks);
		}
		cb_push_back(op->cb, UNIT * args->block_depth);
	}
}

#endif
