/* SPDX-License-Identifier: MIT */
/* What the kernels share. A tile's run of data tiles may begin and end inside a plane. */
#ifndef BATCHNORM_PLANES_H
#define BATCHNORM_PLANES_H

#include <tt/kernel.h>

#include "args.h"

/* The part of the run that lies in one plane. */
struct plane {
	u32 channel;
	u32 first;
	u32 count;	/* 0 after the last */
	u32 left;	/* in later planes */
};

static inline const struct batchnorm_args *common_args(void)
{
	return (const struct batchnorm_args *)get_common_arg_addr(0);
}

static inline bool has(const struct batchnorm_args *args, enum parameter parameter)
{
	return args->present >> parameter & 1;
}

static inline void take_tiles(struct plane *plane, u32 most)
{
	plane->count = plane->left < most ? plane->left : most;
	plane->left -= plane->count;
}

static inline struct plane first_plane(const struct batchnorm_args *args)
{
	struct tt_range run = get_tile_share(args->units, args->workers);
	struct plane plane = { .first = run.first, .left = run.count };

	plane.channel = plane.first / args->plane_tiles % args->channels;
	take_tiles(&plane, args->plane_tiles - plane.first % args->plane_tiles);
	return plane;
}

static inline void next_plane(const struct batchnorm_args *args, struct plane *plane)
{
	plane->first += plane->count;
	plane->channel = plane->channel + 1 < args->channels ? plane->channel + 1 : 0;
	take_tiles(plane, args->plane_tiles);
}

#define for_each_plane(plane, args) \
	for (struct plane plane = first_plane(args); plane.count; next_plane(args, &plane))

#if TT_IS_DATA_MOVEMENT

/* Start reading a channel's parameters. Only element 0 matters, so the rest stays in DRAM. */
static inline void request_parameters(const struct batchnorm_args *args, u32 channel)
{
	for (enum parameter p = MEAN; p < NUM_PARAMETERS; p++) {
		if (!has(args, p))
			continue;

		struct TensorAccessor values = TensorAccessor((u32)&args->parameters[p]);

		cb_reserve_back(p, 1);
		noc_async_read(get_noc_addr(channel, &values), get_write_ptr(p), sizeof(float));
	}
}

/* Call this after a read barrier. */
static inline void push_parameters(const struct batchnorm_args *args)
{
	for (enum parameter p = MEAN; p < NUM_PARAMETERS; p++)
		if (has(args, p))
			cb_push_back(p, 1);
}

#else

static inline void take_tile(u32 cb, u32 idst)
{
	cb_wait_front(cb, 1);
	copy_tile(cb, 0, idst);
	cb_pop_front(cb, 1);
}

/* Send the first tiles of Dst to a circular buffer. */
static inline void emit(u32 cb, u32 tiles)
{
	tile_regs_commit();
	cb_reserve_back(cb, tiles);
	tile_regs_wait();
	pack_tile_block(0, cb, tiles);
	tile_regs_release();
	cb_push_back(cb, tiles);
}

#endif

#endif
