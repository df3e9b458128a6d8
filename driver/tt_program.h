/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_PROGRAM_H
#define TT_PROGRAM_H

#include <linux/kref.h>

#include "firmware/abi/program.h"

#include "tt_heap.h"
#include "uapi/tt_accel.h"

struct tt_program {
	struct kref ref;
	struct tt_client *client;	/* holds the card for it */
	char name[DRM_TT_PROGRAM_NAME_SIZE];
	void *names;
	u32 names_size;
	bool prints;
	struct tt_source *source;	/* once it has had a launch that records */

	/* The part of its launch commands that never changes. */
	struct tt_cmd_launch launch;
	u32 semaphores[TT_MAX_SEMAPHORES];
	u32 entry[TT_NUM_CORES];	/* L1 address of each kernel, or 0 */

	/* For dumps. */
	u16 cb_pages[TT_MAX_CBS];
	void *origins;
	u32 origins_size;

	struct tt_block *image;
	struct tt_cb_space cb_space;
	struct list_head buffers;	/* struct tt_resource: those that circular buffers lie on */
};

u32 tt_max_program_size(const struct tt_device *tdev);
void tt_program_put(void *program);
int tt_program_create_call(struct tt_call *call, void *data);
int tt_program_destroy_call(struct tt_call *call, void *data);

static inline struct tt_program *tt_program_get(struct tt_program *program)
{
	kref_get(&program->ref);
	return program;
}

#endif
