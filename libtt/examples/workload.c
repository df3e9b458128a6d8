// SPDX-License-Identifier: MIT
#include <endian.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "workload.h"

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "files of floats are read as they are");

struct card card_open(struct tt_device *dev, uint32_t timeout_ms)
{
	const struct tt_buffer_config clock = { .size = 64, .page_size = 64 };
	struct card card = { .dev = dev };

	if (!dev)
		check(tt_open(NULL, 0, &card.dev));
	check(tt_queue_create(card.dev, NULL, &card.queue));
	check(tt_batch_create(card.dev, &card.batch));
	check(tt_buffer_create(card.dev, &clock, &card.clock));
	card.timeout_ms = timeout_ms;
	return card;
}

uint32_t card_workers(const struct card *card, uint32_t wanted)
{
	uint32_t all = tt_tiles_count(tt_all_tiles(card->dev));

	if (wanted > all)
		errx(EXIT_USAGE, "--cores is %u, but the card has %u worker tiles", wanted, all);
	return wanted ?: all;
}

void card_begin(struct card *card)
{
	tt_batch_clear(card->batch);
	tt_batch_set_timeout(card->batch, card->timeout_ms);
	tt_batch_timestamp(card->batch, card->clock, 0);
}

uint64_t card_finish(struct card *card)
{
	uint64_t times[2];

	tt_batch_timestamp(card->batch, card->clock, sizeof(times[0]));
	tt_batch_read(card->batch, card->clock, 0, times, sizeof(times), 0);
	for (int runs = 1 + card->warm_up; runs; runs--)
		check(tt_submit_and_wait(card->queue, card->batch));
	return times[1] - times[0];
}

struct tt_buffer *card_create(const struct card *card, enum tt_format format, size_t tiles,
			      const struct tt_buffer_config *placement)
{
	struct tt_buffer_config config = placement ? *placement : (struct tt_buffer_config){ 0 };
	struct tt_buffer *buffer;

	config.size = tiles * tt_tile_size(format);
	config.page_size = config.page_size ?: tt_tile_size(format);
	check(tt_buffer_create(card->dev, &config, &buffer));
	return buffer;
}

static size_t count_tiles(struct matrices matrices)
{
	return matrices.planes * tt_tilized_count(matrices.rows, matrices.columns);
}

struct tt_buffer *card_upload(const struct card *card, enum tt_format format, struct matrices from,
			      const struct tt_buffer_config *placement)
{
	struct tt_buffer *buffer = card_create(card, format, count_tiles(from), placement);
	size_t size = tt_buffer_info(buffer)->size;
	void *tiles = must(malloc(size));

	check(tt_tilize(tiles, format, from.values, from.planes, from.rows, from.columns));
	check(tt_write(card->queue, buffer, 0, tiles, size));
	check(tt_untilize(from.values, format, tiles, from.planes, from.rows, from.columns));
	free(tiles);
	return buffer;
}

void card_download(const struct card *card, enum tt_format format, struct tt_buffer *buffer,
		   struct matrices to)
{
	size_t size = count_tiles(to) * tt_tile_size(format);
	void *tiles = must(malloc(size));

	check(tt_read(card->queue, buffer, 0, tiles, size));
	check(tt_untilize(to.values, format, tiles, to.planes, to.rows, to.columns));
	free(tiles);
}

float *new_values(size_t count)
{
	return example_alloc(count * sizeof(float));
}

float *random_values(size_t count, float low, float high, uint64_t seed)
{
	float *values = new_values(count);
	/* Whole steps of a power of two add exactly, whether or not the compiler fuses. */
	const float step = 1.0f / 65536;
	int32_t first = lrintf(low / step);
	uint64_t steps = lrintf(high / step) - first, state = seed * 0x9e3779b97f4a7c15;

	for (size_t i = 0; i < count; i++) {
		state = state * 6364136223846793005 + 1442695040888963407;
		values[i] = (first + (int32_t)((state >> 32) * steps >> 32)) * step;
	}
	return values;
}

struct matrices random_matrices(size_t planes, size_t rows, size_t columns, float bound,
				uint64_t seed)
{
	return (struct matrices){ random_values(planes * rows * columns, -bound, bound, seed),
				  planes, rows, columns };
}

float *read_values(const char *option, const char *path, size_t count)
{
	size_t wanted = count * sizeof(float), size;
	FILE *file = fopen(path, "rb");
	struct stat status;
	float *values;

	if (!file || fstat(fileno(file), &status))
		err(EXIT_USAGE, "%s %s", option, path);
	size = status.st_size;
	if (size == wanted || !S_ISREG(status.st_mode)) {
		values = new_values(count);
		size = fread(values, 1, wanted, file);
		if (ferror(file))
			err(EXIT_USAGE, "%s %s", option, path);
		if (getc(file) != EOF)
			errx(EXIT_USAGE, "%s %s has more than the %zu bytes of %zu float32 values",
			     option, path, wanted, count);
		if (size == wanted && !fclose(file))
			return values;
	}
	errx(EXIT_USAGE, "%s %s has %zu bytes, but %zu float32 values take %zu", option, path, size,
	     count, wanted);
}
