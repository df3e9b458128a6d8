// SPDX-License-Identifier: MIT
/*
 * Each channel's mean, and then the mean of its squared deviations. The mean of squares less the
 * squared mean would cancel when the spread is small.
 */
#include "planes.h"

/* Tiles of Dst. */
enum { SUM, CENTRE, VALUE, MASK };

/* Leave the mean of x all over SUM. Padding is zero, and adds nothing. */
static void find_mean(const struct batchnorm_args *args)
{
	DeviceZoneScopedN("find mean");

	fill_tile(SUM, 0);
	for (u32 i = args->batch_size * args->plane_tiles; i; i--) {
		take_tile(CB_X, VALUE);
		add_binary_tile(SUM, VALUE, SUM);
	}
	sum_tile(SUM);
	mul_unary_tile(SUM, args->per_value);
	spread_tile(SUM);
}

static void find_variance(const struct batchnorm_args *args)
{
	DeviceZoneScopedN("find variance");

	fill_tile(SUM, 0);
	for (u32 n = 0; n < args->batch_size; n++) {
		for (u32 i = 1; i <= args->plane_tiles; i++) {
			u32 mask = (i % args->tile_columns ? 0 : MASK_LAST_COLUMN) +
				   (i + args->tile_columns > args->plane_tiles ? MASK_LAST_ROW : 0);

			take_tile(CB_X, VALUE);
			sub_binary_tile(VALUE, CENTRE, VALUE);
			if (mask) {
				copy_tile(CB_MASKS, mask, MASK);
				mul_binary_tile(VALUE, MASK, VALUE);
			}
			square_tile(VALUE);
			add_binary_tile(SUM, VALUE, SUM);
		}
	}
	sum_tile(SUM);
	mul_unary_tile(SUM, args->per_value);
}

/* Pass on a statistic that is in CB_SCRATCH, and blend it into its running value. */
static void publish(const struct batchnorm_args *args, enum parameter p)
{
	tile_regs_acquire();
	copy_tile(CB_SCRATCH, p, 0);
	emit(CB_BATCH, 1);
	if (!has(args, p))
		return;
	tile_regs_acquire();
	take_tile(p, 0);
	copy_tile(CB_SCRATCH, p, 1);
	mul_unary_tile(0, args->keep);
	mul_unary_tile(1, args->take[p]);
	add_binary_tile(0, 1, 0);
	emit(CB_Y, 1);
}

void kernel_main(void)
{
	const struct batchnorm_args *args = common_args();

	for (u32 count = get_tile_share(args->units, args->workers).count; count; count--) {
		tile_regs_acquire();
		find_mean(args);
		emit(CB_SCRATCH, 1);

		cb_wait_front(CB_MASKS, NUM_MASKS);
		cb_wait_front(CB_SCRATCH, 1);
		tile_regs_acquire();
		copy_tile(CB_SCRATCH, MEAN, CENTRE);
		find_variance(args);
		emit(CB_SCRATCH, 1);

		cb_wait_front(CB_SCRATCH, 2);
		for (enum parameter p = MEAN; p <= VAR; p++)
			publish(args, p);
		cb_pop_front(CB_SCRATCH, 2);
	}
}
