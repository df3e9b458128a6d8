// SPDX-License-Identifier: MIT
#include <endian.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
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
	return must(calloc(count ?: 1, sizeof(float)));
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

double parse_real(const char *option, const char *text, double min, double max)
{
	char *end;
	double value = strtod(text, &end);

	if (!*text || *end || !(value >= min && value <= max))
		errx(EXIT_USAGE, "%s must be a number from %g to %g, not \"%s\"", option, min, max,
		     text);
	return value;
}

int parse_choice(const char *option, const char *text, const char *const *words)
{
	const char *all = words[0];

	for (int i = 0; words[i]; i++) {
		if (!strcmp(text, words[i]))
			return i;
		if (i)
			all = format("%s%s%s", all, words[i + 1] ? ", " : " or ", words[i]);
	}
	errx(EXIT_USAGE, "%s must be %s, not \"%s\"", option, all, text);
}

void exit_with_usage(const char *usage, bool asked)
{
	fputs(usage, asked ? stdout : stderr);
	exit(asked ? 0 : EXIT_USAGE);
}

/* Return the right value. */
static double compare_element(struct agreement *sums, const float *row, const float *column,
			      size_t depth, size_t stride, double got, double tolerance)
{
	double want = 0, magnitude = 0;

	for (size_t k = 0; k < depth; k++) {
		double term = (double)row[k] * column[k * stride];

		want += term;
		magnitude += fabs(term);
	}
	sums->wrong += !(fabs(got - want) <= tolerance * magnitude + fabs(want) / 256);
	sums->count++;
	sums->got += got;
	sums->want += want;
	sums->got2 += got * got;
	sums->want2 += want * want;
	sums->both += got * want;
	return want;
}

void compare_product(struct agreement *sums, struct matrices a, struct matrices b, const float *c,
		     size_t stride, double tolerance, size_t max_terms)
{
	/* An odd step visits every place in a tile, over many tiles. */
	size_t step = MIN(count_values(a) * b.columns / max_terms, TT_TILE_VALUES - 1) | 1;
	size_t tile_columns = divide_up(b.columns, TT_TILE_SIDE);
	size_t places = tt_tilized_count(a.rows, b.columns) * TT_TILE_VALUES;

	for (size_t place = 0; place < places; place += step) {
		size_t tile = place / TT_TILE_VALUES, wrong = sums->wrong;
		size_t row = tile / tile_columns * TT_TILE_SIDE +
			     place / TT_TILE_SIDE % TT_TILE_SIDE;
		size_t column = tile % tile_columns * TT_TILE_SIDE + place % TT_TILE_SIDE;
		double got, want;

		if (row >= a.rows || column >= b.columns)
			continue;
		got = c[row * stride + column];
		want = compare_element(sums, a.values + row * a.columns, b.values + column,
				       a.columns, stride, got, tolerance);
		if (sums->wrong && !wrong)
			warnx("row %zu, column %zu is %.9g, not %.9g", row, column, got, want);
	}
}

double correlation(const struct agreement *sums)
{
	double n = sums->count, spread = n * sums->want2 - sums->want * sums->want;

	if (n < 2)
		return 1;
	return (n * sums->both - sums->got * sums->want) /
	       sqrt(spread * (n * sums->got2 - sums->got * sums->got));
}

bool product_agrees(const struct agreement *sums, double min_correlation)
{
	if (!sums->wrong && correlation(sums) >= min_correlation)
		return true;
	warnx("%zu of %.0f values are wrong; the correlation is %.6f, and must be %g", sums->wrong,
	      sums->count, correlation(sums), min_correlation);
	return false;
}
