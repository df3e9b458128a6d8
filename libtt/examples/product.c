// SPDX-License-Identifier: MIT
#include <err.h>
#include <math.h>
#include <sys/param.h>

#include "product.h"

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
