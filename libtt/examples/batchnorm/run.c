// SPDX-License-Identifier: MIT
/* Batch norm on the card: one launch, after another for the batch's statistics when training. */
#include <stdlib.h>
#include <string.h>

#include "batchnorm.h"

TT_EMBED_KERNEL(bn_reader, "reader.elf");
TT_EMBED_KERNEL(bn_writer, "writer.elf");
TT_EMBED_KERNEL(bn_compute, "compute.elf");
TT_EMBED_KERNEL(bn_compute_sfpu, "compute_sfpu.elf");
TT_EMBED_KERNEL(bn_compute_deadlock, "compute_deadlock.elf");
TT_EMBED_KERNEL(bn_statistics_reader, "statistics_reader.elf");
TT_EMBED_KERNEL(bn_statistics_writer, "statistics_writer.elf");
TT_EMBED_KERNEL(bn_statistics_compute, "statistics_compute.elf");

#define CB_DEPTH 2

struct buffers {
	struct tt_buffer *x;
	struct tt_buffer *y;
	struct tt_buffer *masks;
	struct tt_buffer *parameters[NUM_PARAMETERS];
	struct tt_buffer *batch[VAR + 1];
};

static uint32_t bits_of(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

static struct matrices per_channel(const struct batchnorm *bn, float *values)
{
	return (struct matrices){ values, bn->channels, 1, 1 };
}

/* Ones, in a plane of 2 x 2 tiles that is padded like those of x. */
static struct tt_buffer *upload_masks(const struct card *card, const struct batchnorm *bn)
{
	struct matrices ones = { NULL, 1, TT_TILE_SIDE + (bn->height - 1) % TT_TILE_SIDE + 1,
				 TT_TILE_SIDE + (bn->width - 1) % TT_TILE_SIDE + 1 };
	struct tt_buffer *masks;

	ones.values = new_values(count_values(ones));
	for (size_t i = 0; i < count_values(ones); i++)
		ones.values[i] = 1;
	masks = card_upload(card, TT_FORMAT_BF16, ones, NULL);
	free(ones.values);
	return masks;
}

static struct buffers create_buffers(const struct card *card, const struct batchnorm *bn)
{
	struct buffers buffers = {
		.y = card_create(card, bn->format, bn->tiles, NULL),
		.x = card_upload(card, bn->format, batchnorm_planes(bn, bn->x), NULL),
	};

	for (int p = 0; p < NUM_PARAMETERS; p++)
		if (bn->parameters[p])
			buffers.parameters[p] =
				card_upload(card, bn->format, per_channel(bn, bn->parameters[p]),
					    NULL);
	if (bn->training) {
		buffers.masks = upload_masks(card, bn);
		/* In bf16, a mean could be off by much of a small spread. */
		for (int p = MEAN; p <= VAR; p++)
			buffers.batch[p] = card_create(card, TT_FORMAT_FP32, bn->channels, NULL);
	}
	return buffers;
}

static void describe(struct accessor_words *words, const struct tt_buffer *buffer)
{
	if (buffer)
		tt_buffer_accessor(buffer, words->words);
}

static struct batchnorm_args make_args(const struct batchnorm *bn, const struct buffers *buffers)
{
	double m = (double)bn->batch_size * bn->height * bn->width;
	struct batchnorm_args args = {
		.batch_size = bn->batch_size,
		.channels = bn->channels,
		.tile_columns = divide_up(bn->width, TT_TILE_SIDE),
		.plane_tiles = tt_tilized_count(bn->height, bn->width),
		.fetch_in_writer = bn->fetch_in_writer,
		.eps = bits_of(bn->eps),
		.per_value = bits_of(1 / m),
		.keep = bits_of(1 - bn->momentum),
		.take[MEAN] = bits_of(bn->momentum),
		.take[VAR] = bits_of(bn->momentum * (m > 1 ? m / (m - 1) : 1)),
	};

	describe(&args.x, buffers->x);
	describe(&args.y, buffers->y);
	describe(&args.masks, buffers->masks);
	for (int p = MEAN; p <= VAR; p++)
		describe(&args.batch[p], buffers->batch[p]);
	for (int p = 0; p < NUM_PARAMETERS; p++) {
		describe(&args.parameters[p], buffers->parameters[p]);
		args.present |= !!buffers->parameters[p] << p;
	}
	return args;
}

/* Add a launch that deals @units among the workers. */
static struct tt_program *launch(struct card *card, const struct batchnorm *bn,
				 struct tt_program_config config, const struct buffers *buffers,
				 uint32_t units)
{
	uint32_t workers = units < bn->workers ? units : bn->workers;
	struct tt_launch launch = { .tiles = tt_tiles_for(card->dev, workers) };
	struct batchnorm_args args = make_args(bn, buffers);

	args.units = units;
	args.workers = workers;
	config.flags = bn->check ? TT_PROGRAM_CHECK : 0;
	check(tt_program_create(card->dev, &config, &launch.program));
	launch.brisc = (struct tt_args){ &args.units, NULL, sizeof(args) / 4, 0 };
	launch.ncrisc = launch.brisc;
	launch.compute = launch.brisc;
	launch.compute.num_common = offsetof(struct batchnorm_args, x) / 4;
	check(tt_batch_launch(card->batch, &launch));
	return launch.program;
}

static struct tt_program *launch_statistics(struct card *card, const struct batchnorm *bn,
					    struct buffers buffers)
{
	const struct tt_cb cbs[] = {
		{ .index = MEAN, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = VAR, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = CB_X, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = CB_MASKS, .format = TT_FORMAT_BF16, .num_pages = NUM_MASKS },
		{ .index = CB_SCRATCH, .format = TT_FORMAT_FP32, .num_pages = CB_DEPTH },
		{ .index = CB_BATCH, .format = TT_FORMAT_FP32, .num_pages = CB_DEPTH },
		{ .index = CB_Y, .format = bn->format, .num_pages = CB_DEPTH },
	};

	buffers.parameters[WEIGHT] = NULL;
	buffers.parameters[BIAS] = NULL;
	return launch(card, bn, (struct tt_program_config){
		.name = "batchnorm statistics",
		.ncrisc = bn_statistics_reader,
		.compute = bn_statistics_compute,
		.brisc = bn_statistics_writer,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs),
	}, &buffers, bn->channels);
}

static struct tt_program *launch_normalize(struct card *card, const struct batchnorm *bn,
					   struct buffers buffers)
{
	enum tt_format statistics = bn->training ? TT_FORMAT_FP32 : bn->format;
	const struct tt_cb cbs[] = {
		{ .index = MEAN, .format = statistics, .num_pages = CB_DEPTH },
		{ .index = VAR, .format = statistics, .num_pages = CB_DEPTH },
		{ .index = WEIGHT, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = BIAS, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = CB_X, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = CB_PLANE, .format = TT_FORMAT_FP32, .num_pages = PLANE_TILES },
		{ .index = CB_Y, .format = bn->format, .num_pages = CB_DEPTH },
		{ .index = CB_SCRATCH, .format = bn->format, .num_pages = CB_DEPTH },
	};

	for (int p = MEAN; bn->training && p <= VAR; p++)
		buffers.parameters[p] = buffers.batch[p];
	return launch(card, bn, (struct tt_program_config){
		.name = "batchnorm",
		.ncrisc = bn_reader,
		.compute = bn->deadlock ? bn_compute_deadlock :
			   statistics == TT_FORMAT_FP32 ? bn_compute_sfpu : bn_compute,
		.brisc = bn_writer,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs) - !bn->deadlock,
	}, &buffers, bn->tiles);
}

static void destroy_buffers(const struct buffers *buffers)
{
	tt_buffer_destroy(buffers->x);
	tt_buffer_destroy(buffers->y);
	tt_buffer_destroy(buffers->masks);
	for (int p = 0; p < NUM_PARAMETERS; p++)
		tt_buffer_destroy(buffers->parameters[p]);
	for (int p = MEAN; p <= VAR; p++)
		tt_buffer_destroy(buffers->batch[p]);
}

void batchnorm_run(struct card *card, struct batchnorm *bn)
{
	struct matrices y = batchnorm_planes(bn, NULL);
	struct tt_program *statistics = NULL, *normalize;
	struct buffers buffers;

	bn->tiles = y.planes * tt_tilized_count(y.rows, y.columns);
	bn->workers = card_workers(card, bn->cores);
	y.values = new_values(count_values(y));
	bn->y = y.values;
	for (int p = MEAN; bn->training && p <= VAR; p++)
		if (bn->parameters[p])
			bn->running[p] = memcpy(new_values(bn->channels), bn->parameters[p],
						bn->channels * sizeof(float));
	if (!bn->tiles)
		return;

	buffers = create_buffers(card, bn);
	card_begin(card);
	if (bn->training)
		statistics = launch_statistics(card, bn, buffers);
	normalize = launch_normalize(card, bn, buffers);
	bn->cycles = card_finish(card);

	card_download(card, bn->format, buffers.y, y);
	for (int p = MEAN; p <= VAR; p++)
		if (bn->running[p])
			card_download(card, bn->format, buffers.parameters[p],
				      per_channel(bn, bn->running[p]));
	tt_program_destroy(statistics);
	tt_program_destroy(normalize);
	destroy_buffers(&buffers);
}
