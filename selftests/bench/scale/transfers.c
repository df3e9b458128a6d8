// SPDX-License-Identifier: GPL-2.0
/* Copies to the card and back. Figures are for one KiB, or for the whole of a smaller copy. */
#include <string.h>

#include "scale.h"

/* The card is timed on copies to and from a host buffer of at most this size. */
#define STAGE_SIZE	(4U << 20)
#define GUARD		0xa5

struct shape {
	uint32_t page_size;
	uint32_t offset;	/* into the buffer */
	uint32_t write_skew;	/* of the address in memory */
	uint32_t read_skew;
};

static uint64_t pattern(size_t at)
{
	return (at + 1) * 0x9e3779b97f4a7c15;
}

static void fill(uint8_t *data, size_t size)
{
	uint64_t word;
	size_t at;

	for (at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
		word = pattern(at);
		memcpy(data + at, &word, sizeof(word));
	}
	word = pattern(at);
	memcpy(data + at, &word, size - at);
}

static void verify(const struct trial *trial, const uint8_t *data, size_t size)
{
	uint64_t word;
	size_t at;

	for (at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
		memcpy(&word, data + at, sizeof(word));
		if (word != pattern(at))
			break;
	}
	word = pattern(at);
	if (memcmp(data + at, &word, MIN(size - at, sizeof(word))))
		errx(EXIT_FAILED, "%s: wrong data at byte %zu of %zu", trial->name, at, size);
}

/* tt_write() and tt_read() wait for the host between chunks, so they cannot time the card. */
static uint64_t time_card(struct trial *trial, const struct shape *shape, struct tt_buffer *buffer,
			  struct tt_buffer *stage, bool to_card)
{
	uint32_t skew = to_card ? shape->write_skew : shape->read_skew;

	card_hold(trial);
	for (uint32_t done = 0; done < trial->size; done += STAGE_SIZE) {
		uint32_t size = MIN(trial->size - done, STAGE_SIZE), offset = shape->offset + done;

		if (to_card)
			tt_batch_copy(trial->batch, buffer, offset, stage, skew, size, 0);
		else
			tt_batch_copy(trial->batch, stage, skew, buffer, offset, size, 0);
	}
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	return card_cycles(trial);
}

static void transfer(struct trial *trial, const struct shape *shape)
{
	size_t size = trial->size, staged = MIN(size, STAGE_SIZE), slack = 4096;
	uint8_t *memory = must(aligned_alloc(slack, roundup(size + slack, slack))), *map;
	double units = MAX((double)size / 1024, 1);
	struct tt_buffer *buffer, *stage;
	uint64_t write_cycles, read_cycles;

	check(tt_buffer_create(trial->dev, &(struct tt_buffer_config){
		.size = shape->offset + size, .page_size = shape->page_size,
	}, &buffer));
	check(tt_buffer_create(trial->dev, &(struct tt_buffer_config){
		.size = staged + slack, .memory = DRM_TT_MEMORY_HOST,
	}, &stage));
	check(tt_buffer_map(stage, (void **)&map));

	fill(map + shape->write_skew, staged);
	write_cycles = time_card(trial, shape, buffer, stage, true);
	memset(map, GUARD, staged + slack);
	read_cycles = time_card(trial, shape, buffer, stage, false);
	verify(trial, map + shape->read_skew, staged);

	/* Or a write that did nothing would find the same data there. */
	tt_batch_fill(trial->batch, buffer, shape->offset, 0, staged, 0);
	check(tt_submit_and_wait(trial->queue, trial->batch));
	fill(memory + shape->write_skew, size);
	measure_begin(trial);
	check(tt_write(trial->queue, buffer, shape->offset, memory + shape->write_skew, size));
	measure_end(trial);
	measure_print(trial, "write", units, write_cycles);

	memset(memory, GUARD, size + slack);
	measure_begin(trial);
	check(tt_read(trial->queue, buffer, shape->offset, memory + shape->read_skew, size));
	measure_end(trial);
	verify(trial, memory + shape->read_skew, size);
	if (memory[shape->read_skew + size] != GUARD ||
	    (shape->read_skew && memory[shape->read_skew - 1] != GUARD))
		errx(EXIT_FAILED, "%s: a read of %zu bytes changed others", trial->name, size);
	measure_print(trial, "read", units, read_cycles);
	free(memory);
}

void sweep_transfer(struct trial *trial)
{
	transfer(trial, &(struct shape){ .page_size = 2048 });
}

void sweep_unaligned(struct trial *trial)
{
	transfer(trial, &(struct shape){ 2048, .offset = 13, .write_skew = 3, .read_skew = 7 });
}

void sweep_odd_pages(struct trial *trial)
{
	transfer(trial, &(struct shape){ 1001, .offset = 13, .write_skew = 3, .read_skew = 7 });
}
