// SPDX-License-Identifier: MIT
/*
 * Batch norm on every card at once. Channels are independent, in training too, so each card takes
 * some of them, and the result has the bits that one such card would give.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "batchnorm.h"

struct share {
	struct batchnorm *whole;
	struct card card;
	struct tt_range channels;
	struct batchnorm part;
	pthread_t thread;
};

/* Copy between the share's channels of @whole and all of @part. */
static void move_planes(const struct share *share, float *whole, float *part, bool to_whole)
{
	const struct batchnorm *bn = share->whole;
	size_t plane = (size_t)bn->height * bn->width, run = share->channels.count * plane;

	for (size_t n = 0; n < bn->batch_size; n++, part += run) {
		float *place = whole + (n * bn->channels + share->channels.first) * plane;

		memcpy(to_whole ? place : part, to_whole ? part : place, run * sizeof(float));
	}
}

static void *run_share(void *data)
{
	struct share *share = data;
	struct batchnorm *whole = share->whole, *part = &share->part;
	uint32_t first = share->channels.first;

	part->channels = share->channels.count;
	part->x = new_values(count_values(batchnorm_planes(part, NULL)));
	move_planes(share, whole->x, part->x, false);
	for (int p = 0; p < NUM_PARAMETERS; p++)
		if (whole->parameters[p])
			part->parameters[p] = whole->parameters[p] + first;

	batchnorm_run(&share->card, part);

	/* The card has rounded x. */
	move_planes(share, whole->x, part->x, true);
	move_planes(share, whole->y, part->y, true);
	for (int p = MEAN; p <= VAR; p++) {
		if (part->running[p])
			memcpy(whole->running[p] + first, part->running[p],
			       part->channels * sizeof(float));
		free(part->running[p]);
	}
	free(part->x);
	free(part->y);
	return NULL;
}

void batchnorm_run_split(struct card *cards, uint32_t count, struct batchnorm *bn)
{
	struct share *shares = must(calloc(count, sizeof(*shares)));
	const struct batchnorm settings = *bn;

	bn->y = new_values(count_values(batchnorm_planes(bn, NULL)));
	for (int p = MEAN; bn->training && p <= VAR; p++)
		if (bn->parameters[p])
			bn->running[p] = new_values(bn->channels);

	for (uint32_t i = 0; i < count; i++) {
		shares[i] = (struct share){ .whole = bn, .card = cards[i], .part = settings,
					    .channels = tt_split_work(bn->channels, count, i) };
		errno = pthread_create(&shares[i].thread, NULL, run_share, &shares[i]);
		if (errno)
			err(EXIT_FAILED, "cannot start a thread");
	}
	for (uint32_t i = 0; i < count; i++) {
		const struct batchnorm *part = &shares[i].part;

		pthread_join(shares[i].thread, NULL);
		bn->tiles += part->tiles;
		bn->workers += part->tiles < part->workers ? part->tiles : part->workers;
		bn->cycles = part->cycles > bn->cycles ? part->cycles : bn->cycles;
	}
	free(shares);
}
