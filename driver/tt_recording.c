// SPDX-License-Identifier: GPL-2.0
/* Recordings: operations that are checked once and kept in DRAM as commands. */

#include <linux/slab.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_op.h"
#include "tt_owner.h"
#include "tt_recording.h"

/* Its handle is its only reference. */
void tt_recording_put(void *data)
{
	struct tt_recording *recording = data;
	struct tt_client *client = recording->client;

	tt_sysmem_free(recording->block);
	tt_resources_put(&recording->resources);
	kvfree(recording);
	tt_owner_release(client);
}

static int tt_recording_build(struct tt_call *call, struct tt_recording *recording,
			      const struct drm_tt_array *ops)
{
	struct tt_device *tdev = call->tdev;
	struct tt_block *block;
	struct tt_cmdbuf cmds;
	struct tt_job *job;
	int err;

	/* This job uploads the argument tables, and keeps what the operations name alive. */
	job = tt_job_create(tdev->queues[TT_SYSTEM_QUEUE], call->client);
	if (!job)
		return -ENOMEM;

	tt_cmdbuf_init(&cmds);
	recording->cmds = &cmds;
	err = tt_ops_encode(call, job, recording, ops, NULL);
	recording->cmds = NULL;
	if (job->cmds.size)
		err = tt_job_run(job, err);
	else
		tt_job_free(job);

	if (!err && cmds.size) {
		recording->size = cmds.size;
		block = tt_sysmem_upload(call, recording->bank, cmds.data, cmds.size);
		err = PTR_ERR_OR_ZERO(block);
		recording->block = err ? NULL : block;
	}
	tt_cmdbuf_fini(&cmds);
	return err;
}

static void *tt_recording_create(struct tt_call *call, const void *data)
{
	const struct drm_tt_array *ops = data;
	struct tt_recording *recording;
	int err;

	recording = kvzalloc(struct_size(recording, ops, ops->count), GFP_KERNEL_ACCOUNT);
	if (!recording)
		return ERR_PTR(-ENOMEM);

	err = tt_owner_hold(call);
	if (err) {
		kvfree(recording);
		return ERR_PTR(err);
	}

	recording->client = call->client;
	recording->num_ops = ops->count;
	recording->bank = call->tdev->topology.num_dram_banks - 1;
	INIT_LIST_HEAD(&recording->resources);

	err = tt_recording_build(call, recording, ops);
	if (!err)
		return recording;

	tt_recording_put(recording);
	return ERR_PTR(err);
}

int tt_recording_create_call(struct tt_call *call, void *data)
{
	struct drm_tt_recording_create *args = data;

	return tt_check_zero(call, args->pad, "padding") ?: tt_ops_check(call, &args->ops) ?:
	       tt_client_add(call, &call->client->recordings, TT_MAX_RECORDINGS, "recording",
			     tt_recording_create, &args->ops, &args->handle);
}

int tt_recording_destroy_call(struct tt_call *call, void *data)
{
	struct tt_recording *recording;

	recording = tt_client_remove(call, &call->client->recordings, data, "recording");
	if (IS_ERR(recording))
		return PTR_ERR(recording);

	tt_defer_put(call->client, tt_recording_put, recording);
	return 0;
}
