// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helpers.h"
#include "rig.h"

#define GATE_STRIDE	16
#define BF16_ONE	0x3f80

TT_EMBED_KERNEL(rig_stepper, "rig_stepper.elf");
TT_EMBED_KERNEL(rig_feeder, "rig_feeder.elf");
TT_EMBED_KERNEL(rig_adder, "rig_adder.elf");
TT_EMBED_KERNEL(rig_checker, "rig_checker.elf");

static int ready_pipe[2];

int rig_check(const char *what, int result)
{
	if (result < 0)
		errx(1, "%s: %s", what, tt_error());
	return result;
}

struct tt_queue *rig_queue(struct rig *rig, uint32_t ring_size)
{
	struct tt_queue *queue;

	rig_must(tt_queue_create(rig->dev, &(struct tt_queue_config){ .ring_size = ring_size },
				 &queue));
	return queue;
}

static void create_programs(struct rig *rig)
{
	static const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 1 },
		{ .index = 1, .format = TT_FORMAT_BF16, .num_pages = 1 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};

	rig->step = test_program(rig->dev, (struct tt_program_config){
		.name = "step", .brisc = rig_stepper, .cbs = cbs, .num_cbs = 1,
	});
	rig->sum = test_program(rig->dev, (struct tt_program_config){
		.name = "sum", .brisc = rig_checker, .ncrisc = rig_feeder, .compute = rig_adder,
		.cbs = cbs, .num_cbs = 3,
	});
}

struct rig *rig_open(const char *name, uint32_t flags)
{
	struct rig *rig = test_alloc(sizeof(*rig));

	rig_must(tt_open(name, flags, &rig->dev));
	rig_must(tt_batch_create(rig->dev, &rig->batch));
	rig->queue = rig_queue(rig, 0);
	rig->side = rig_queue(rig, 0);
	rig->log = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = RIG_ENTRIES * sizeof(struct rig_entry),
		.page_size = sizeof(struct rig_entry),
	});
	rig->gates = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = (uint64_t)RIG_GATES * tt_tiles_count(tt_all_tiles(rig->dev)) * GATE_STRIDE,
		.page_size = GATE_STRIDE,
		.memory = DRM_TT_MEMORY_L1,
		.tiles = tt_all_tiles(rig->dev),
	});
	create_programs(rig);
	return rig;
}

struct drm_tt_status rig_status(struct rig *rig)
{
	struct drm_tt_status status;

	rig_must(tt_device_status(rig->dev, &status));
	return status;
}

uint64_t rig_usage(struct rig *rig, const char *key)
{
	char *path = test_format("/proc/%d/fdinfo/%d", getpid(), tt_device_fd(rig->dev));
	char *found = strstr(test_run("cat", path).out, key);
	uint64_t value;

	if (!found)
		errx(1, "%s has no %s", path, key);
	value = strtoull(found + strlen(key), &found, 10);
	if (strncmp(found, " MiB", 4) == 0)
		return value << 20;
	return strncmp(found, " KiB", 4) == 0 ? value << 10 : value;
}

static void add_launch(struct rig *rig, struct tt_program *program, const struct rig_step *step)
{
	const struct drm_tt_device *info = tt_device_info(rig->dev);
	uint32_t last_x = info->noc_x[info->grid_width - 1];
	struct rig_args args = {
		.entry = step->entry,
		.value = step->value,
		.delay = step->delay,
		.mischief = step->mischief,
		.service_x = last_x == 7 ? 10 : last_x + 1,
		.target = { step->target, step->target >> 32 },
		.hang_mask = step->hang_mask,
	};
	struct tt_args words = {
		.common = args.log, .num_common = sizeof(args) / sizeof(uint32_t),
	};
	struct tt_launch launch = {
		.program = program,
		.tiles = step->tiles.width ? step->tiles : tt_tiles(0, 0, 1, 1),
		.brisc = words,
		.flags = step->flags,
	};

	if (program == rig->sum) {
		launch.ncrisc = words;
		launch.compute = words;
	}
	if (step->gate)
		args.gate = tt_buffer_info(rig->gates)->address + (step->gate - 1) * GATE_STRIDE;
	tt_buffer_accessor(step->log ?: rig->log, args.log);
	rig_must(tt_batch_launch(rig->batch, &launch));
}

void rig_add(struct rig *rig, struct rig_step step)
{
	add_launch(rig, step.hang_mask ? rig->sum : rig->step, &step);
}

uint64_t rig_submit(struct rig *rig, struct tt_queue *queue)
{
	uint64_t seq;

	rig_must(tt_submit(queue, rig->batch, &seq));
	tt_batch_clear(rig->batch);
	return seq;
}

uint64_t rig_submit_step(struct rig *rig, struct tt_queue *queue, struct rig_step step)
{
	rig_add(rig, step);
	return rig_submit(rig, queue);
}

int rig_wait(struct tt_queue *queue, uint64_t seq)
{
	return tt_wait(queue, seq, tt_deadline(RIG_PATIENCE_MS));
}

uint64_t rig_dram_target(uint32_t bank, uint32_t addr)
{
	return (uint64_t)(RIG_IN_DRAM << 24 | bank) << 32 | addr;
}

uint64_t rig_l1_target(uint32_t x, uint32_t y, uint32_t addr)
{
	return (uint64_t)(RIG_IN_L1 << 24 | y << 8 | x) << 32 | addr;
}

uint64_t rig_host_target(uint64_t bus_addr)
{
	return (uint64_t)RIG_IN_HOST << 56 | bus_addr;
}

struct rig_entry rig_entry(struct rig *rig, uint32_t entry)
{
	struct rig_entry result;

	rig_must(tt_read(rig->side, rig->log, entry * sizeof(result), &result, sizeof(result)));
	return result;
}

void rig_await_start(struct rig *rig, uint32_t entry)
{
	int64_t deadline = tt_deadline(RIG_PATIENCE_MS);

	while (!rig_entry(rig, entry).start) {
		if (tt_deadline(0) > deadline)
			errx(1, "step %u never started", entry);
		usleep(RIG_POLL_US);
	}
}

void rig_open_gate(struct rig *rig, uint32_t gate)
{
	uint64_t size = (uint64_t)tt_tiles_count(tt_all_tiles(rig->dev)) * GATE_STRIDE;
	struct tt_batch *batch;

	rig_must(tt_batch_create(rig->dev, &batch));
	rig_must(tt_batch_fill(batch, rig->gates, (gate - 1) * size, 1, size, 0));
	rig_must(tt_submit_and_wait(rig->side, batch));
	tt_batch_destroy(batch);
}

bool rig_computes(struct rig *rig, struct drm_tt_tiles tiles)
{
	uint32_t count = tt_tiles_count(tiles), first = RIG_ENTRIES - count;
	struct rig_entry *entries = test_alloc(count * sizeof(*entries));
	struct rig_step step = { .tiles = tiles, .entry = first };

	/* A new value each time, so that what an earlier sum left in L1 cannot pass. */
	step.value = BF16_ONE + ++rig->sums % 128;
	rig_must(tt_write(rig->queue, rig->log, first * sizeof(*entries), entries,
			  count * sizeof(*entries)));
	add_launch(rig, rig->sum, &step);
	rig_must(rig_wait(rig->queue, rig_submit(rig, rig->queue)));
	rig_must(tt_read(rig->queue, rig->log, first * sizeof(*entries), entries,
			 count * sizeof(*entries)));

	for (uint32_t i = 0; i < count; i++) {
		if (entries[i].value != TT_TILE_VALUES)
			return false;
	}
	return true;
}

bool rig_memory_returns(struct rig *rig, const struct drm_tt_status *before)
{
	int64_t deadline = tt_deadline(RIG_PATIENCE_MS);

	do {
		struct drm_tt_status now = rig_status(rig);

		if (now.dram_free >= before->dram_free && now.l1_free >= before->l1_free)
			return true;
		usleep(RIG_POLL_US);
	} while (tt_deadline(0) < deadline);
	return false;
}

pid_t rig_spawn(void (*body)(uint32_t flags, void *data), uint32_t flags, void *data)
{
	pid_t child;
	char byte;

	fflush(NULL);
	if (pipe(ready_pipe))
		err(1, "pipe");
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		body(flags, data);
		_exit(0);
	}

	close(ready_pipe[1]);
	if (read(ready_pipe[0], &byte, 1) != 1)
		errx(1, "the child ended with %d before it was ready", rig_reap(child));
	close(ready_pipe[0]);
	return child;
}

void rig_child_ready(void)
{
	if (write(ready_pipe[1], "", 1) != 1)
		err(1, "write");
}

int rig_reap(pid_t child)
{
	int status;

	if (waitpid(child, &status, 0) != child)
		err(1, "waitpid");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
