// SPDX-License-Identifier: GPL-2.0
/*
 * Many buffers and programs. Every second one is destroyed, and as many are created among the
 * holes before the device is closed on them all. Figures are for one object.
 */
#include <sys/resource.h>
#include <unistd.h>

#include "scale.h"

#define BUFFER_SIZE		4096
#define CHECKED_LAUNCHES	20

TT_EMBED_KERNEL(mark_kernel, "mark.elf");

static const struct tt_buffer_config in_host = {
	.size = BUFFER_SIZE,
	.memory = DRM_TT_MEMORY_HOST,
};

static void close_all(struct trial *trial)
{
	measure_begin(trial);
	trial_close(trial);
	measure_end_and_print(trial, "close", trial->size);
}

/* Pass a different word through each buffer: into all of them first, and then out. */
static void use_buffers(struct trial *trial, struct tt_buffer **buffers)
{
	size_t word = sizeof(uint32_t), size = trial->size * word;
	uint32_t *words = must(malloc(size));
	struct tt_buffer *table;

	check(tt_buffer_create(trial->dev, &(struct tt_buffer_config){
		.size = 2 * size, .page_size = 2048,
	}, &table));
	for (uint32_t i = 0; i < trial->size; i++)
		words[i] = ~i;
	check(tt_write(trial->queue, table, 0, words, size));

	card_hold(trial);
	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++)
		tt_batch_copy(trial->batch, buffers[i], 0, table, i * word, word, 0);
	for (uint32_t i = 0; i < trial->size; i++)
		tt_batch_copy(trial->batch, table, size + i * word, buffers[i], 0, word, 0);
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	measure_end(trial);

	check(tt_read(trial->queue, table, size, words, size));
	for (uint32_t i = 0; i < trial->size; i++)
		if (words[i] != ~i)
			errx(EXIT_FAILED, "buffer %u holds %#x, not %#x", i, words[i], ~i);
	measure_print(trial, "use", trial->size, card_cycles(trial));
	free(words);
}

static void many_buffers(struct trial *trial, struct tt_buffer_config config)
{
	struct tt_buffer **buffers = must(calloc(trial->size, sizeof(struct tt_buffer *)));
	uint32_t half = howmany(trial->size, 2);

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++)
		check(tt_buffer_create(trial->dev, &config, &buffers[i]));
	measure_end_and_print(trial, "create", trial->size);

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i += 2)
		tt_buffer_destroy(buffers[i]);
	measure_end_and_print(trial, "destroy", half);

	/* In DRAM these are too large for the holes. */
	config.size *= 2;
	config.page_size *= 2;
	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i += 2)
		check(tt_buffer_create(trial->dev, &config, &buffers[i]));
	measure_end_and_print(trial, "recreate", half);

	use_buffers(trial, buffers);
	close_all(trial);
	free((void *)buffers);
}

void sweep_buffers(struct trial *trial)
{
	many_buffers(trial, (struct tt_buffer_config){ .size = BUFFER_SIZE, .page_size = 512 });
}

void sweep_host_buffers(struct trial *trial)
{
	many_buffers(trial, in_host);
}

/* Each import keeps a descriptor. */
static void allow_descriptors(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

/* Export buffers from a second device, and import them into the trial's. */
void sweep_shared_buffers(struct trial *trial)
{
	struct tt_buffer **buffers = must(calloc(trial->size, sizeof(struct tt_buffer *)));
	struct tt_device *exporter;

	allow_descriptors();
	check(tt_open(NULL, trial->open_flags, &exporter));
	for (uint32_t i = 0; i < trial->size; i++)
		check(tt_buffer_create(exporter, &in_host, &buffers[i]));

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++) {
		int fd = tt_buffer_export(buffers[i]);

		check(fd);
		check(tt_buffer_import(trial->dev, fd, &buffers[i]));
		close(fd);
	}
	measure_end_and_print(trial, "share", trial->size);

	tt_close(exporter);
	use_buffers(trial, buffers);
	close_all(trial);
	free((void *)buffers);
}

/* Launches that each write to one buffer, chosen evenly. Figures are for one launch. */
void sweep_checked(struct trial *trial)
{
	struct tt_buffer **buffers = must(calloc(trial->size, sizeof(struct tt_buffer *)));
	struct tt_buffer_config config = { .size = BUFFER_SIZE, .page_size = BUFFER_SIZE };
	uint32_t args[1 + DRM_TT_ACCESSOR_WORDS], count = MIN(trial->size, CHECKED_LAUNCHES);
	struct tt_launch launch = {
		.tiles = tt_tiles(0, 0, 1, 1),
		.brisc = { .common = args, .num_common = ARRAY_SIZE(args) },
	};
	size_t step = trial->size / count;

	check(tt_program_create(trial->dev, &(struct tt_program_config){
		.brisc = mark_kernel,
		.cbs = &(struct tt_cb){ .num_pages = 1, .page_size = 64 },
		.num_cbs = 1,
		.flags = TT_PROGRAM_CHECK,
	}, &launch.program));
	for (uint32_t i = 0; i < trial->size; i++)
		check(tt_buffer_create(trial->dev, &config, &buffers[i]));

	card_hold(trial);
	measure_begin(trial);
	for (uint32_t i = 0; i < count; i++) {
		args[0] = ~i;
		tt_buffer_accessor(buffers[i * step], args + 1);
		tt_batch_launch(trial->batch, &launch);
	}
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	measure_end(trial);

	for (uint32_t i = 0, word; i < count; i++) {
		check(tt_read(trial->queue, buffers[i * step], 0, &word, sizeof(word)));
		if (word != ~i)
			errx(EXIT_FAILED, "checked launch %u wrote %#x, not %#x", i, word, ~i);
	}
	measure_print(trial, "launch", count, card_cycles(trial));
	free((void *)buffers);
}

void sweep_programs(struct trial *trial)
{
	struct tt_program **programs = must(calloc(trial->size, sizeof(struct tt_program *)));
	struct tally tally = tally_create(trial, tt_tiles(0, 0, 1, 1));
	uint32_t half = howmany(trial->size, 2);

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++)
		programs[i] = tally_program(trial, i);
	measure_end_and_print(trial, "create", trial->size);

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i += 2)
		tt_program_destroy(programs[i]);
	measure_end_and_print(trial, "destroy", half);

	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i += 2)
		programs[i] = tally_program(trial, i);
	measure_end_and_print(trial, "recreate", half);

	card_hold(trial);
	measure_begin(trial);
	for (uint32_t i = 0; i < trial->size; i++)
		tally_launch(trial, &tally, programs[i], i);
	check(tt_submit(trial->queue, trial->batch, NULL));
	card_release(trial);
	measure_end(trial);
	tally_check(trial, &tally);
	measure_print(trial, "use", trial->size, card_cycles(trial));

	close_all(trial);
	free((void *)programs);
}
