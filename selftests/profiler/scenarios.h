/* SPDX-License-Identifier: GPL-2.0 */
/* Launching kernels/zones.c. */
#ifndef SCENARIOS_H
#define SCENARIOS_H

#include "profiles.h"

TT_EMBED_KERNEL(brisc, "brisc.elf");
TT_EMBED_KERNEL(ncrisc, "ncrisc.elf");
TT_EMBED_KERNEL(compute, "compute.elf");

#define ONE_TILE	tt_tiles(0, 0, 1, 1)

static inline struct tt_program *on_all_cores(struct tt_device *dev, const char *name)
{
	return test_program(dev, (struct tt_program_config){
		.name = name, .brisc = brisc, .ncrisc = ncrisc, .compute = compute,
	});
}

static inline struct tt_program *on_brisc(struct tt_device *dev, struct tt_kernel kernel)
{
	return test_program(dev, (struct tt_program_config){ .brisc = kernel });
}

/* A profiled launch, whose arguments last until the next call. */
static inline struct tt_launch *scenario(struct tt_program *program, struct drm_tt_tiles tiles,
					 enum scenario which, uint32_t number)
{
	static struct tt_launch launch;
	static uint32_t words[3];
	struct tt_args args = { .common = words, .num_common = 3 };

	words[0] = which;
	words[1] = number;
	words[2] = number;
	launch = (struct tt_launch){ program, tiles, args, args, args, DRM_TT_OP_PROFILE };
	return &launch;
}

/* Start GATED on one tile, and return the gate. */
static inline struct tt_buffer *start_gated(struct tt_device *dev, struct tt_queue *queue,
					    struct tt_batch *batch, struct tt_program *program)
{
	struct tt_buffer *gate = test_buffer(dev, (struct tt_buffer_config){
		.size = 16, .page_size = 16, .memory = DRM_TT_MEMORY_L1, .tiles = ONE_TILE,
	});

	tt_batch_launch(batch, scenario(program, ONE_TILE, GATED, tt_buffer_info(gate)->address));
	rig_must(tt_submit(queue, batch, NULL));
	return gate;
}

static inline void open_gate(struct tt_device *dev, struct tt_buffer *gate)
{
	struct tt_queue *queue;

	rig_must(tt_queue_create(dev, NULL, &queue));
	rig_must(tt_write(queue, gate, 0, &(uint32_t){ 1 }, sizeof(uint32_t)));
}

/* The records of NESTED's own that were kept. */
static inline size_t count_nested(const struct entries *entries, uint32_t core)
{
	return count(entries, DRM_TT_RECORD_ZONE, core, NULL) +
	       count(entries, DRM_TT_RECORD_DATA, core, NULL);
}

#endif
