// SPDX-License-Identifier: GPL-2.0
/* Real workloads, timed on the card from before a launch to after it, with their code resident. */
#include <err.h>
#include <stdlib.h>

#include "batchnorm/batchnorm.h"
#include "bench.h"
#include "matmul/matmul.h"

/* A product of two tiles at the default fidelity: 16 instructions in each pass. */
static const double tile_product_cycles[] = {
	[DRM_TT_ARCH_BLACKHOLE] = 16 * 4,
	[DRM_TT_ARCH_WORMHOLE] = 16 * 3,
};

/* Reads and writes together, in MB/s. */
static const double bank_bandwidth[] = {
	[DRM_TT_ARCH_BLACKHOLE] = 64000,
	[DRM_TT_ARCH_WORMHOLE] = 24000,
};

double bench_batchnorm_bandwidth(struct card *card)
{
	const struct drm_tt_device *info = tt_device_info(card->dev);
	struct batchnorm bn = {
		.batch_size = 1, .channels = 2, .height = 4104, .width = 4104,
		.format = TT_FORMAT_BF16, .eps = 0.00001f,
	};
	double peak = bank_bandwidth[info->arch] * info->dram_banks / info->max_clock_mhz;
	size_t compared;

	bn.x = batchnorm_random_x(&bn);
	for (int p = 0; p < NUM_PARAMETERS; p++)
		bn.parameters[p] = batchnorm_random_parameter(&bn, p);
	card->warm_up = true;
	batchnorm_run(card, &bn);
	if (!batchnorm_verify(&bn, &compared))
		errx(EXIT_FAILED, "batch norm gave a wrong result");
	for (int p = 0; p < NUM_PARAMETERS; p++)
		free(bn.parameters[p]);
	free(bn.x);
	free(bn.y);
	return 100.0 * 2 * bn.tiles * tt_tile_size(bn.format) / bn.cycles / peak;
}

double bench_matmul_peak(struct card *card)
{
	struct matmul mm = { .m = 3584, .n = 3072, .k = 768, .mode = MATMUL_MULTICAST };
	double products = (double)tt_tilized_count(mm.m, mm.n) * mm.k / TT_TILE_SIDE;
	double cycles = tile_product_cycles[tt_device_info(card->dev)->arch];
	struct agreement sums;

	card->warm_up = true;
	matmul_run(card, &mm);
	if (!matmul_verify(&mm, &sums))
		errx(EXIT_FAILED, "the matrix product is wrong");
	free(mm.a.values);
	free(mm.b.values);
	free(mm.c.values);
	return 100 * products * cycles / card_workers(card, 0) / mm.cycles;
}
