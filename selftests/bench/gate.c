// SPDX-License-Identifier: GPL-2.0
/* Timing work on the card's own counter, with all of it queued before any of it starts. */
#include "bench.h"

/* Hold the card's queue, and begin a job for gate_release() to finish. */
struct tt_queue *gate_hold(struct card *card)
{
	struct tt_queue *gate;

	check(tt_queue_create(card->dev, NULL, &gate));
	tt_batch_clear(card->batch);
	tt_batch_wait(card->batch, gate, 1);
	tt_batch_timestamp(card->batch, card->clock, 0);
	return gate;
}

/* Returns the cycles that the work since gate_hold() took. */
double gate_release(struct card *card, struct tt_queue *gate)
{
	uint64_t times[2], seq;

	tt_batch_timestamp(card->batch, card->clock, sizeof(times[0]));
	check(tt_submit(card->queue, card->batch, &seq));
	tt_batch_clear(card->batch);
	tt_batch_signal(card->batch, 1);
	check(tt_submit_and_wait(gate, card->batch));
	check(tt_wait(card->queue, seq, TT_FOREVER));
	check(tt_read(card->queue, card->clock, 0, times, sizeof(times)));
	tt_queue_destroy(gate);
	return (double)(times[1] - times[0]);
}
