// SPDX-License-Identifier: GPL-2.0
/* Copies between a host buffer and DRAM. The data goes there and back, and is compared. */
#include <err.h>
#include <string.h>

#include "bench.h"

#define LARGE_SIZE	(64 << 20)
#define LARGE_PAGE	2048
#define SMALL_SIZE	(2 << 20)
#define SMALL_PAGE	32

/* The link of Documentation/model.rst, in bytes a microsecond. */
#define LINK_TO_CARD	24500
#define LINK_FROM_CARD	26400

struct cycles {
	double to_card;
	double from_card;
};

static double time_copy(struct card *card, struct tt_buffer *dst, struct tt_buffer *src,
			size_t size)
{
	struct tt_queue *gate = gate_hold(card);

	tt_batch_copy(card->batch, dst, 0, src, 0, size, 0);
	return gate_release(card, gate);
}

static struct cycles there_and_back(struct card *card, size_t size, uint32_t page_size)
{
	struct tt_buffer_config on_host = { .size = size, .memory = DRM_TT_MEMORY_HOST };
	struct tt_buffer_config on_card = { .size = size, .page_size = page_size };
	struct tt_buffer *in, *dram, *out;
	struct cycles cycles;
	void *sent, *received;

	check(tt_buffer_create(card->dev, &on_host, &in));
	check(tt_buffer_create(card->dev, &on_card, &dram));
	check(tt_buffer_create(card->dev, &on_host, &out));
	check(tt_buffer_map(in, &sent));
	check(tt_buffer_map(out, &received));
	for (uint32_t i = 0; i < size / sizeof(uint32_t); i++)
		((uint32_t *)sent)[i] = i * 2654435761U + 1;

	cycles.to_card = time_copy(card, dram, in, size);
	cycles.from_card = time_copy(card, out, dram, size);
	if (memcmp(sent, received, size))
		errx(EXIT_FAILED, "the data came back changed");
	return cycles;
}

static double percent_of_link(const struct card *card, double cycles, double link)
{
	return 100.0 * LARGE_SIZE / (cycles / tt_device_info(card->dev)->max_clock_mhz * link);
}

double bench_copy_to_card(struct card *card)
{
	return percent_of_link(card, there_and_back(card, LARGE_SIZE, LARGE_PAGE).to_card,
			       LINK_TO_CARD);
}

double bench_copy_from_card(struct card *card)
{
	return percent_of_link(card, there_and_back(card, LARGE_SIZE, LARGE_PAGE).from_card,
			       LINK_FROM_CARD);
}

double bench_copy_small_pages(struct card *card)
{
	return there_and_back(card, SMALL_SIZE, SMALL_PAGE).to_card * SMALL_PAGE / SMALL_SIZE;
}
