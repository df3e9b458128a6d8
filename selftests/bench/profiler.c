// SPDX-License-Identifier: GPL-2.0
/* What the profiler costs, in cycles of the card. */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "bench.h"

TT_EMBED_KERNEL(zones, "zones.elf");
TT_EMBED_KERNEL(no_zones, "no_zones.elf");
TT_EMBED_KERNEL(send_chunks, "send_chunks.elf");
TT_EMBED_KERNEL(reader, "reader.elf");
TT_EMBED_KERNEL(writer, "writer.elf");
TT_EMBED_KERNEL(add, "add.elf");
TT_EMBED_KERNEL(read_one, "read_one.elf");
TT_EMBED_KERNEL(double_slowly, "double_slowly.elf");

#define NUM_ZONES	10000
#define NUM_CHUNKS	100
#define CHUNK_SIZE	2048
/* Each core sends a chunk for every 64 launches, so a multiple of that has its fair share. */
#define NUM_LAUNCHES	64
#define NUM_OPS		8

#define MAX_TILES	(DRM_TT_MAX_GRID * DRM_TT_MAX_GRID)

struct tally {
	uint64_t count[DRM_TT_RECORD_NOC + 1];
	uint64_t cycles[DRM_TT_RECORD_NOC + 1];
	/* The first start and the last end of each tile's kernels, for the first launches. */
	struct {
		uint64_t start;
		uint64_t end;
	} spans[MAX_TILES][NUM_OPS];
	uint32_t kernels[MAX_TILES][DRM_TT_NUM_CORES];
};

static int add_record(const struct tt_profile_record *record, void *data)
{
	const struct drm_tt_record *raw = record->raw;
	uint32_t tile = raw->y * DRM_TT_MAX_GRID + raw->x, launch;
	struct tally *tally = data;

	if (raw->type == DRM_TT_RECORD_DROPPED)
		errx(EXIT_FAILED, "%llu records were dropped", raw->value);
	if (raw->type > DRM_TT_RECORD_NOC)
		return 0;
	tally->count[raw->type]++;
	tally->cycles[raw->type] += raw->value;
	if (raw->type != DRM_TT_RECORD_KERNEL)
		return 0;

	launch = tally->kernels[tile][raw->core]++;
	if (launch >= NUM_OPS)
		return 0;
	if (!tally->spans[tile][launch].start || raw->cycles < tally->spans[tile][launch].start)
		tally->spans[tile][launch].start = raw->cycles;
	if (raw->cycles + raw->value > tally->spans[tile][launch].end)
		tally->spans[tile][launch].end = raw->cycles + raw->value;
	return 0;
}

/* Sum up the records since the last call, of which @count must have @type. */
static const struct tally *collect(struct card *card, enum drm_tt_record_type type, uint64_t count)
{
	static struct tally tally;
	struct tt_profile *profile;

	tally = (struct tally){};
	check(tt_profile_create(&profile));
	check(tt_profile_collect(profile, card->dev));
	check(tt_profile_for_each(profile, add_record, &tally));
	tt_profile_destroy(profile);
	if (tally.count[type] != count)
		errx(EXIT_FAILED, "%llu records of type %d came, not %llu",
		     (unsigned long long)tally.count[type], type, (unsigned long long)count);
	return &tally;
}

static struct tt_program *create(struct card *card, struct tt_program_config config)
{
	struct tt_program *program;

	check(tt_program_create(card->dev, &config, &program));
	return program;
}

/* The cycles of a recording of @count launches. */
static double replay(struct card *card, const struct tt_launch *launch, uint32_t count)
{
	struct tt_recording *recording;
	uint64_t cycles;

	tt_batch_clear(card->batch);
	while (count--)
		tt_batch_launch(card->batch, launch);
	check(tt_recording_create(card->batch, &recording));
	card_begin(card);
	tt_batch_replay(card->batch, recording);
	cycles = card_finish(card);
	tt_recording_destroy(recording);
	return (double)cycles;
}

static double time_zones(struct card *card, struct tt_kernel kernel, uint32_t flags)
{
	const uint32_t count = NUM_ZONES;
	struct tt_launch launch = {
		.program = create(card, (struct tt_program_config){ .brisc = kernel }),
		.tiles = tt_tiles(0, 0, 1, 1),
		.brisc = { .common = &count, .num_common = 1 },
		.flags = flags,
	};
	double cycles = replay(card, &launch, 1);

	collect(card, DRM_TT_RECORD_ZONE, flags ? NUM_ZONES : 0);
	return cycles / NUM_ZONES;
}

double bench_profiler_zone(struct card *card)
{
	return time_zones(card, zones, DRM_TT_OP_PROFILE) - time_zones(card, no_zones, 0);
}

double bench_profiler_zone_off(struct card *card)
{
	return time_zones(card, zones, 0) - time_zones(card, no_zones, 0);
}

/* The best of several, since a visit of the driver's may fall into a run on a slow card. */
static double time_launches(struct card *card, const struct tt_launch *launch, uint32_t count)
{
	uint64_t kernels = (uint64_t)count * DRM_TT_NUM_CORES * tt_tiles_count(launch->tiles);
	double best = INFINITY;

	for (int run = 0; run < 3; run++) {
		best = fmin(best, replay(card, launch, count));
		collect(card, DRM_TT_RECORD_KERNEL, launch->flags ? kernels : 0);
	}
	return best;
}

static double steady_launch(struct card *card, const struct tt_launch *launch)
{
	double once;

	time_launches(card, launch, 1);
	once = time_launches(card, launch, NUM_LAUNCHES);
	return (time_launches(card, launch, 2 * NUM_LAUNCHES) - once) / NUM_LAUNCHES;
}

double bench_profiler_launch(struct card *card)
{
	struct tt_launch launch = bench_empty_launch(card);
	double without = steady_launch(card, &launch);

	launch.flags = DRM_TT_OP_PROFILE;
	return steady_launch(card, &launch) - without;
}

static int compare(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* To each tile's next start: from its own end, or from that of the @slowest tile. */
static double median_gap(const struct tally *tally, bool slowest)
{
	static uint64_t gaps[MAX_TILES * NUM_OPS];
	size_t count = 0;

	for (int op = 1; op < NUM_OPS; op++) {
		uint64_t last = 0;

		for (int tile = 0; tile < MAX_TILES; tile++) {
			if (tally->spans[tile][op - 1].end > last)
				last = tally->spans[tile][op - 1].end;
		}
		for (int tile = 0; tile < MAX_TILES; tile++) {
			if (tally->spans[tile][op].start)
				gaps[count++] = tally->spans[tile][op].start -
						(slowest ? last : tally->spans[tile][op - 1].end);
		}
	}
	qsort(gaps, count, sizeof(*gaps), compare);
	count /= 2;
	return (double)gaps[count];
}

/* An operation whose last input is its output, which begins as ones. A first input is all ones. */
struct op {
	struct tt_kernel reader;
	struct tt_kernel compute;
	uint32_t inputs;
	uint32_t tiles_each;
	float result;		/* which shows that all launches ran, one after another */
};

static const struct tally *run_ops(struct card *card, struct op op)
{
	const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 1, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};
	struct drm_tt_tiles tiles = tt_all_tiles(card->dev);
	uint32_t workers = tt_tiles_count(tiles), where[2][DRM_TT_ACCESSOR_WORDS];
	struct tt_range *runs = must(calloc(workers, sizeof(*runs)));
	const uint32_t *work = &runs->first;
	struct matrices ones = {
		NULL, (size_t)workers * op.tiles_each, TT_TILE_SIDE, TT_TILE_SIDE
	};
	struct tt_launch launch = {
		.program = create(card, (struct tt_program_config){
			.brisc = writer, .ncrisc = op.reader, .compute = op.compute,
			.cbs = cbs, .num_cbs = 3,
		}),
		.tiles = tiles,
		.brisc = { where[1], work, DRM_TT_ACCESSOR_WORDS, 2 },
		.ncrisc = { where[2 - op.inputs], work, op.inputs * DRM_TT_ACCESSOR_WORDS, 2 },
		.compute = { NULL, work, 0, 2 },
		.flags = DRM_TT_OP_PROFILE,
	};
	struct tt_buffer *sums;

	for (uint32_t i = 0; i < workers; i++)
		runs[i] = tt_split_work(ones.planes, workers, i);
	ones.values = new_values(count_values(ones));
	for (size_t i = 0; i < count_values(ones); i++)
		ones.values[i] = 1;
	tt_buffer_accessor(card_upload(card, TT_FORMAT_BF16, ones, NULL), where[0]);
	sums = card_upload(card, TT_FORMAT_BF16, ones, NULL);
	tt_buffer_accessor(sums, where[1]);
	replay(card, &launch, NUM_OPS);

	card_download(card, TT_FORMAT_BF16, sums, ones);
	for (size_t i = 0; i < count_values(ones); i++) {
		if (ones.values[i] != op.result)
			errx(EXIT_FAILED, "sum %zu is %g, not %g", i, ones.values[i], op.result);
	}
	free(ones.values);
	free(runs);
	return collect(card, DRM_TT_RECORD_KERNEL, (uint64_t)workers * DRM_TT_NUM_CORES * NUM_OPS);
}

static const struct tally *run_eltwise(struct card *card)
{
	return run_ops(card, (struct op){ reader, add, 2, 1, 1 + NUM_OPS });
}

double bench_op_to_op(struct card *card)
{
	return median_gap(run_eltwise(card), false);
}

double bench_op_to_op_dispatch(struct card *card)
{
	return median_gap(run_eltwise(card), true);
}

/* As behind tt-metal's figure: each worker takes four tiles from DRAM, and long over each. */
double bench_op_to_op_long(struct card *card)
{
	return median_gap(run_ops(card, (struct op){ read_one, double_slowly, 1, 4, 1 << NUM_OPS }),
			  false);
}

/* The mean over all tiles, taken one after another so that they do not compete for the bank. */
static double time_sends(struct card *card, bool acknowledged)
{
	static uint32_t chunks[NUM_CHUNKS][CHUNK_SIZE / 4];
	const struct drm_tt_device *info = tt_device_info(card->dev);
	const struct tt_cb source = { .num_pages = 1, .page_size = CHUNK_SIZE };
	uint32_t args[] = { acknowledged, NUM_CHUNKS, 0 }, count = 0;
	struct tt_launch launch = {
		.program = create(card, (struct tt_program_config){
			.brisc = send_chunks, .cbs = &source, .num_cbs = 1,
		}),
		.brisc = { .common = args, .num_common = ARRAY_SIZE(args) },
		.flags = DRM_TT_OP_PROFILE,
	};
	struct tt_buffer_config config = { .size = sizeof(chunks), .page_size = CHUNK_SIZE,
					   .num_banks = 1 };
	struct tt_buffer *buffer;

	check(tt_buffer_create(card->dev, &config, &buffer));
	args[2] = tt_buffer_info(buffer)->address;
	card_begin(card);
	for (; count < info->grid_width * info->grid_height; count++) {
		launch.tiles = tt_tiles(count % info->grid_width, count / info->grid_width, 1, 1);
		tt_batch_launch(card->batch, &launch);
	}
	card_finish(card);

	check(tt_read(card->queue, buffer, 0, chunks, sizeof(chunks)));
	for (uint32_t i = 0; i < NUM_CHUNKS; i++) {
		if (chunks[i][0] != i + 1)
			errx(EXIT_FAILED, "chunk %u holds %u", i + 1, chunks[i][0]);
	}
	return (double)collect(card, DRM_TT_RECORD_SUM, count)->cycles[DRM_TT_RECORD_SUM] / count /
	       NUM_CHUNKS;
}

double bench_profiler_send_posted(struct card *card)
{
	return time_sends(card, false);
}

double bench_profiler_send_acknowledged(struct card *card)
{
	return time_sends(card, true);
}
