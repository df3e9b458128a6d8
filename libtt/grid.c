// SPDX-License-Identifier: MIT
/* Choosing tiles, and dealing work to them. */
#include "internal.h"

struct drm_tt_tiles tt_tiles(uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
	return (struct drm_tt_tiles){
		.x = MIN(x, UINT8_MAX),
		.y = MIN(y, UINT8_MAX),
		.width = MIN(width, UINT8_MAX),
		.height = MIN(height, UINT8_MAX),
	};
}

struct drm_tt_tiles tt_all_tiles(const struct tt_device *dev)
{
	return tt_tiles(0, 0, dev->info.grid_width, dev->info.grid_height);
}

struct drm_tt_tiles tt_tiles_for(const struct tt_device *dev, uint64_t count)
{
	struct drm_tt_tiles best = tt_all_tiles(dev);

	for (uint32_t height = 1; height <= dev->info.grid_height; height++) {
		uint64_t width = (MAX(count, 1) - 1) / height + 1;

		if (width <= dev->info.grid_width && width * height < tt_tiles_count(best))
			best = tt_tiles(0, 0, width, height);
	}
	return best;
}

struct tt_range tt_split_work(uint32_t units, uint32_t workers, uint32_t worker)
{
	uint32_t share, extra;

	if (worker >= workers)
		return (struct tt_range){ units, 0 };
	share = units / workers;
	extra = units % workers;
	return (struct tt_range){ worker * share + MIN(worker, extra), share + (worker < extra) };
}
