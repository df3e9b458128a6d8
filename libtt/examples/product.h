/* SPDX-License-Identifier: MIT */
/* Judging the card's product of two matrices by the host's. */
#ifndef TT_PRODUCT_H
#define TT_PRODUCT_H

#include "workload.h"

/* Sums from comparing a product of matrices with the host's. */
struct agreement {
	double count;
	double got;
	double want;
	double got2;
	double want2;
	double both;
	size_t wrong;
};

/*
 * Compare @c with the product of @a and @b, and add to @sums. Rows of @b and of @c are @stride
 * values apart. An element is wrong if it is off by more than its rounding to bf16 plus @tolerance
 * times the sum of its terms' magnitudes. Past about @max_terms, take a sample from every tile.
 */
void compare_product(struct agreement *sums, struct matrices a, struct matrices b, const float *c,
		     size_t stride, double tolerance, size_t max_terms);
/* Pearson's correlation; 1 if there is nothing to correlate. */
double correlation(const struct agreement *sums);
/* Whether no element was wrong and the correlation is high enough. If not, say why. */
bool product_agrees(const struct agreement *sums, double min_correlation);

#endif
