// SPDX-License-Identifier: GPL-2.0
/*
 * The CPU time of calls, in libtt and in Linux together. Under tt-vm --icount a nanosecond is an
 * instruction. Each figure is a median, and every job is waited for and must succeed.
 */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

#define NUM_SAMPLES	21
#define NUM_COMMON	8
#define BATCH_SIZE	64
#define NUM_RECORDED	1000
#define PIN_SIZE	(4 << 20)

struct call {
	struct card *card;
	struct tt_launch launch[2];	/* in turn */
	uint32_t launches;
	struct tt_recording *recording;
	struct tt_buffer *buffer;
	void *memory;
	struct card opened;
};

static int64_t cpu_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

static double median(void (*timed)(struct call *call), struct call *call)
{
	int64_t samples[NUM_SAMPLES], middle;

	for (size_t i = 0; i < NUM_SAMPLES; i++) {
		/* The first interval is what it costs to read the clock. */
		int64_t before = cpu_time(), start = cpu_time();

		timed(call);
		samples[i] = cpu_time() - start - (start - before);
		check(tt_wait(call->opened.dev ? call->opened.queue : call->card->queue, 0,
			      TT_FOREVER));
		if (call->opened.dev)
			tt_close(call->opened.dev);
	}
	qsort(samples, NUM_SAMPLES, sizeof(samples[0]), compare);
	middle = samples[NUM_SAMPLES / 2];
	return (double)middle;
}

static void submit(struct call *call)
{
	struct tt_batch *batch = call->card->batch;

	tt_batch_clear(batch);
	for (uint32_t i = 0; i < call->launches; i++)
		tt_batch_launch(batch, &call->launch[i % 2]);
	if (call->recording)
		tt_batch_replay(batch, call->recording);
	if (call->buffer)
		tt_batch_write(batch, call->buffer, 0, call->memory, PIN_SIZE, 0);
	check(tt_submit(call->card->queue, batch, NULL));
}

static double submit_launches(struct card *card, uint32_t count, bool alike)
{
	static const uint32_t common[NUM_COMMON] = { 1, 2, 3, 4, 5, 6, 7, 8 };
	struct call call = { .card = card, .launches = count };

	for (int i = 0; i < 2; i++) {
		call.launch[i] = i && alike ? call.launch[0] : bench_empty_launch(card);
		call.launch[i].brisc.common = common;
		call.launch[i].brisc.num_common = NUM_COMMON;
	}
	return median(submit, &call) / count;
}

double bench_host_submit_one(struct card *card)
{
	return submit_launches(card, 1, true);
}

double bench_host_submit_batch(struct card *card)
{
	return submit_launches(card, BATCH_SIZE, true);
}

double bench_host_submit_mixed(struct card *card)
{
	return submit_launches(card, BATCH_SIZE, false);
}

double bench_host_replay(struct card *card)
{
	struct tt_launch launch = bench_empty_launch(card);
	struct call call = { .card = card };

	/* The host's cost is the same on any tiles, and a virtual card runs one the soonest. */
	launch.tiles = tt_tiles(0, 0, 1, 1);
	tt_batch_clear(card->batch);
	for (uint32_t i = 0; i < NUM_RECORDED; i++)
		tt_batch_launch(card->batch, &launch);
	check(tt_recording_create(card->batch, &call.recording));
	return median(submit, &call);
}

static void open_and_submit(struct call *call)
{
	struct card *card = &call->opened;
	struct tt_launch launch;

	check(tt_open(NULL, 0, &card->dev));
	check(tt_queue_create(card->dev, NULL, &card->queue));
	check(tt_batch_create(card->dev, &card->batch));
	launch = bench_empty_launch(card);
	tt_batch_launch(card->batch, &launch);
	check(tt_submit(card->queue, card->batch, NULL));
}

double bench_host_open(struct card *card)
{
	return median(open_and_submit, &(struct call){ .card = card });
}

double bench_host_pin(struct card *card)
{
	struct call call = { .card = card, .memory = memset(example_alloc(PIN_SIZE), 1, PIN_SIZE) };
	double time;

	check(tt_buffer_create(card->dev, &(struct tt_buffer_config){
		.size = PIN_SIZE, .page_size = 2048,
	}, &call.buffer));
	time = median(submit, &call);
	free(call.memory);
	return time / (PIN_SIZE >> 20);
}
