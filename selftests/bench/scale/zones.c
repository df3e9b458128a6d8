// SPDX-License-Identifier: GPL-2.0
/* Many profiler records: collecting them, and writing each format. Figures are for one record. */
#include <stdio.h>

#include "scale.h"

#define ZONES_PER_RUN	1000	/* on each tile */

TT_EMBED_KERNEL(zones_kernel, "zones.elf");

struct counts {
	uint64_t kept;
	uint64_t dropped;
};

static int count_record(const struct tt_profile_record *record, void *data)
{
	struct counts *counts = data;

	counts->kept += record->raw->type == DRM_TT_RECORD_ZONE;
	if (record->raw->type == DRM_TT_RECORD_DROPPED)
		counts->dropped += record->raw->value;
	return 0;
}

static void write_profile(struct trial *trial, const struct tt_profile *profile,
			  enum tt_profile_format format, const char *step)
{
	FILE *file = fopen("/dev/null", "we");

	if (!file)
		err(EXIT_FAILED, "/dev/null");
	measure_begin(trial);
	check(tt_profile_write(profile, format, file));
	measure_end_and_print(trial, step, trial->size);
	fclose(file);
}

static struct counts collect(struct trial *trial, struct drm_tt_tiles tiles,
			     struct tt_profile *profile)
{
	uint32_t per_tile = howmany(trial->size, tt_tiles_count(tiles)), zones;
	struct tt_launch launch = {
		.tiles = tiles,
		.brisc = { .common = &zones, .num_common = 1 },
		.flags = DRM_TT_OP_PROFILE,
	};
	struct counts counts = {};

	trial->size = per_tile * tt_tiles_count(tiles);
	check(tt_program_create(trial->dev, &(struct tt_program_config){ .brisc = zones_kernel },
				&launch.program));
	check(tt_profile_start(trial->dev));

	card_hold(trial);
	measure_begin(trial);
	for (uint32_t left = per_tile; left; left -= zones) {
		zones = MIN(left, ZONES_PER_RUN);
		tt_batch_launch(trial->batch, &launch);
	}
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	check(tt_profile_collect(profile, trial->dev));
	measure_end(trial);
	check(tt_profile_for_each(profile, count_record, &counts));
	measure_print(trial, "collect", (double)counts.kept, card_cycles(trial));
	return counts;
}

void sweep_zones(struct trial *trial)
{
	struct tt_profile *profile;
	struct counts counts;

	check(tt_profile_create(&profile));
	counts = collect(trial, tt_tiles_for(trial->dev, howmany(trial->size, ZONES_PER_RUN)),
			 profile);
	if (counts.kept != trial->size)
		errx(EXIT_FAILED, "%ju zones arrived of %u", (uintmax_t)counts.kept, trial->size);

	/* Writing takes long and does not use the driver, so once is enough. */
	if (trial->open_flags == TT_OPEN_IO_URING) {
		write_profile(trial, profile, TT_PROFILE_TABLE, "table");
		write_profile(trial, profile, TT_PROFILE_TRACE_JSON, "trace");
		write_profile(trial, profile, TT_PROFILE_CSV, "csv");
	}
	tt_profile_destroy(profile);
}

/* Each core outruns the host and fills its ring. What it then loses must be counted. */
void sweep_zone_flood(struct trial *trial)
{
	struct tt_profile *profile;
	struct counts counts;

	check(tt_profile_create(&profile));
	counts = collect(trial, tt_tiles(0, 0, 5, 2), profile);
	printf("# %ju zones were kept, and %ju records dropped\n", (uintmax_t)counts.kept,
	       (uintmax_t)counts.dropped);
	if (counts.kept > trial->size || counts.kept + counts.dropped < trial->size)
		errx(EXIT_FAILED, "that does not account for %u zones", trial->size);
	tt_profile_destroy(profile);
}
