// SPDX-License-Identifier: MIT
/*
 * y = (x - mean) * gain + bias, where gain = weight / sqrt(var + eps).
 *
 * ON_SFPU	use the vector unit, which keeps all of an fp32, instead of the matrix unit
 * DEADLOCK	make a classic mistake, to see how it is reported
 */
#include "planes.h"

static void prepare_plane(const struct batchnorm_args *args)
{
	DeviceZoneScopedN("prepare plane");

	tile_regs_acquire();
	take_tile(MEAN, PLANE_MEAN);
	take_tile(VAR, PLANE_GAIN);
	add_unary_tile(PLANE_GAIN, args->eps);
	rsqrt_tile(PLANE_GAIN);
	if (has(args, WEIGHT)) {
		take_tile(WEIGHT, PLANE_BIAS);
		mul_binary_tile(PLANE_GAIN, PLANE_BIAS, PLANE_GAIN);
	}
	if (has(args, BIAS))
		take_tile(BIAS, PLANE_BIAS);
	else
		fill_tile(PLANE_BIAS, 0);
	for (u32 tile = 0; tile < PLANE_TILES; tile++)
		spread_tile(tile);
	emit(CB_PLANE, PLANE_TILES);
}

static void normalize_tile(u32 out)
{
	cb_wait_front(CB_X, 1);
	tile_regs_acquire();
#ifdef ON_SFPU
	copy_tile(CB_X, 0, 0);
	cb_pop_front(CB_X, 1);
	for (u32 tile = 0; tile < PLANE_TILES; tile++)
		copy_tile(CB_PLANE, tile, 1 + tile);
	sub_binary_tile(0, 1 + PLANE_MEAN, 0);
	mul_binary_tile(0, 1 + PLANE_GAIN, 0);
	add_binary_tile(0, 1 + PLANE_BIAS, 0);
#else
	sub_tiles(CB_X, CB_PLANE, 0, PLANE_MEAN, 0);
	cb_pop_front(CB_X, 1);
	binary_dest_reuse_tiles(ELWMUL, DEST_TO_SRCB, CB_PLANE, PLANE_GAIN, 0);
	binary_dest_reuse_tiles(ELWADD, DEST_TO_SRCB, CB_PLANE, PLANE_BIAS, 0);
#endif
	emit(out, 1);
}

static void normalize_plane(u32 tiles)
{
	DeviceZoneScopedN("normalize plane");

	cb_wait_front(CB_PLANE, PLANE_TILES);
#ifdef DEADLOCK
	/* The scratch buffer holds two tiles, and nothing drains it until all are in. */
	for (u32 i = 0; i < tiles; i++)
		normalize_tile(CB_SCRATCH);
	for (u32 i = 0; i < tiles; i++) {
		tile_regs_acquire();
		take_tile(CB_SCRATCH, 0);
		emit(CB_Y, 1);
	}
#else
	for (u32 i = 0; i < tiles; i++)
		normalize_tile(CB_Y);
#endif
	cb_pop_front(CB_PLANE, PLANE_TILES);
}

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();

	for_each_plane(plane, args) {
		prepare_plane(args);
		normalize_plane(plane.count);
	}
}
