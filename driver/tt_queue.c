// SPDX-License-Identifier: GPL-2.0
/* Creating and destroying queues, and their side on the card. */

#include <linux/dma-fence.h>
#include <linux/slab.h>

#include "firmware/abi/ring.h"

#include "tt_call.h"
#include "tt_client.h"
#include "tt_control.h"
#include "tt_fw.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_owner.h"
#include "tt_queue.h"
#include "tt_reset.h"
#include "tt_sched.h"

static int tt_queue_reset_card(struct tt_queue *queue, bool on)
{
	union {
		u8 padded[TT_CMD_ALIGN];
		struct tt_cmd_queue_reset reset;
	} cmd = {};

	/* Nothing moves the ring or the completed count of a halted queue. */
	cmd.reset = (struct tt_cmd_queue_reset){
		.cmd = { .type = TT_CMD_QUEUE_RESET, .size = sizeof(cmd) },
		.queue = queue->slot,
		.ring_addr = queue->ring.buffer.map.addr,
		.ring_size = on ? queue->ring.size : 0,
		.position = queue->ring.tail,
		.seq = queue->seq_bias + queue->written,
		.clear_counter = queue->signals_lost,
	};
	tt_fw_doorbell(queue->tdev, queue->slot, queue->ring.tail);
	return tt_control_run(queue->tdev, &cmd, sizeof(cmd));
}

/* Stop what the card was doing for a halted queue, end its doomed jobs, and let it run. */
int tt_queue_restart(struct tt_queue *queue)
{
	int err = tt_queue_reset_card(queue, true);

	if (err)
		return err;

	guard(spinlock_irqsave)(&queue->tdev->job_lock);
	queue->signals_lost = false;
	tt_sched_resume(queue);
	return 0;
}

static void tt_queue_free(struct tt_queue *queue)
{
	tt_dma_free(queue->tdev, &queue->ring.buffer);
	tt_dump_put(queue->report.dump);
	kfree(queue);
}

static struct tt_queue *tt_queue_alloc(struct tt_device *tdev, unsigned int slot, u32 ring_size)
{
	struct tt_queue *queue = kzalloc(sizeof(*queue), GFP_KERNEL_ACCOUNT);
	int err;

	if (!queue)
		return ERR_PTR(-ENOMEM);

	kref_init(&queue->ref);
	queue->tdev = tdev;
	queue->slot = slot;
	queue->seq_bias = TT_FIRST_SEQ + tdev->slot_seq[slot];
	queue->fence_context = dma_fence_context_alloc(1);
	queue->halted = true;
	queue->signals_lost = true;
	INIT_LIST_HEAD(&queue->jobs);
	INIT_LIST_HEAD(&queue->doomed);
	INIT_LIST_HEAD(&queue->fenced);
	INIT_LIST_HEAD(&queue->waiters);
	INIT_LIST_HEAD(&queue->report.waiters);

	err = tt_ring_init(tdev, &queue->ring, ring_size);
	if (err) {
		kfree(queue);
		return ERR_PTR(err);
	}
	return queue;
}

/* The driver's own queues, which start when the card does. */
int tt_queues_init(struct tt_device *tdev)
{
	for (unsigned int slot = TT_SYSTEM_QUEUE; slot < TT_FIRST_USER_QUEUE; slot++) {
		struct tt_queue *queue = tt_queue_alloc(tdev, slot, TT_DEFAULT_RING_SIZE);

		if (IS_ERR(queue))
			return PTR_ERR(queue);
		tdev->queues[slot] = queue;
	}
	return 0;
}

void tt_queues_fini(struct tt_device *tdev)
{
	struct tt_queue *queue;

	tt_for_each_queue(tdev, queue)
		tt_queue_free(queue);
}

static void tt_queue_attach(struct tt_queue *queue)
{
	struct tt_device *tdev = queue->tdev;

	guard(mutex)(&tdev->reset_lock);

	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		tdev->queues[queue->slot] = queue;
	if (tdev->state == TT_CARD_RUNNING && tt_queue_restart(queue))
		tt_reset_recover(tdev);
}

static void tt_queue_detach(struct tt_queue *queue)
{
	struct tt_device *tdev = queue->tdev;

	guard(mutex)(&tdev->reset_lock);

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		tdev->queues[queue->slot] = NULL;
		tdev->slot_seq[queue->slot] += queue->submitted;
		__clear_bit(queue->slot, tdev->busy);
	}
	if (tdev->state == TT_CARD_RUNNING && tt_queue_reset_card(queue, false))
		tt_reset_recover(tdev);
}

static void tt_queue_release(struct kref *ref)
{
	struct tt_queue *queue = container_of(ref, struct tt_queue, ref);
	struct tt_client *client = queue->client;

	tt_queue_detach(queue);
	ida_free(&queue->tdev->slots, queue->slot);
	tt_queue_free(queue);
	tt_owner_release(client);
}

/* May sleep. Jobs and waiters hold references, so a queue that is released has none. */
void tt_queue_put(void *data)
{
	struct tt_queue *queue = data;

	kref_put(&queue->ref, tt_queue_release);
}

struct tt_queue *tt_queue_lookup(struct tt_call *call, u32 handle)
{
	struct xarray *queues = &call->client->queues;
	struct tt_queue *queue;

	xa_lock(queues);
	queue = xa_load(queues, handle);
	if (queue)
		tt_queue_get(queue);
	xa_unlock(queues);

	return queue ?: ERR_PTR(tt_client_unknown(call, "queue", handle));
}

static int tt_queue_take_slot(struct tt_call *call)
{
	struct ida *slots = &call->tdev->slots;
	int slot;

	slot = ida_alloc_range(slots, TT_FIRST_USER_QUEUE, TT_MAX_QUEUES - 1, GFP_KERNEL);
	if (slot != -ENOSPC)
		return slot;

	tt_reclaim(call->tdev);
	slot = ida_alloc_range(slots, TT_FIRST_USER_QUEUE, TT_MAX_QUEUES - 1, GFP_KERNEL);
	if (slot == -ENOSPC)
		tt_explain(call, "all %u queues of the card are in use",
			   TT_MAX_QUEUES - TT_FIRST_USER_QUEUE);
	return slot;
}

static void *tt_queue_create(struct tt_call *call, const void *ring_size)
{
	struct tt_queue *queue;
	int slot, err;

	err = tt_owner_hold(call);
	if (err)
		return ERR_PTR(err);

	slot = tt_queue_take_slot(call);
	if (slot < 0) {
		queue = ERR_PTR(slot);
		goto release_card;
	}

	queue = tt_queue_alloc(call->tdev, slot, *(const u32 *)ring_size);
	if (IS_ERR(queue))
		goto free_slot;

	queue->client = call->client;
	tt_queue_attach(queue);
	return queue;

free_slot:
	ida_free(&call->tdev->slots, slot);
release_card:
	tt_owner_release(call->client);
	return queue;
}

int tt_queue_create_call(struct tt_call *call, void *data)
{
	struct drm_tt_queue_create *args = data;
	u32 size = args->ring_size ?: TT_DEFAULT_RING_SIZE;

	if (!is_power_of_2(size) || size < TT_MIN_RING_SIZE || size > TT_MAX_RING_SIZE)
		return tt_refuse(call, -EINVAL, "ring size %u is not a power of two from %u to %u",
				 size, TT_MIN_RING_SIZE, TT_MAX_RING_SIZE);

	return tt_client_add(call, &call->client->queues, TT_MAX_FILE_QUEUES, "queue",
			     tt_queue_create, &size, &args->handle);
}

void tt_queue_close(struct tt_queue *queue)
{
	guard(spinlock_irqsave)(&queue->tdev->job_lock);
	queue->closed = true;
	tt_sched_cancel(queue);
}

int tt_queue_destroy_call(struct tt_call *call, void *data)
{
	struct tt_queue *queue = tt_client_remove(call, &call->client->queues, data, "queue");

	if (IS_ERR(queue))
		return PTR_ERR(queue);

	tt_queue_close(queue);
	tt_queue_put(queue);
	return 0;
}

int tt_queue_cancel_call(struct tt_call *call, void *data)
{
	const struct drm_tt_object *args = data;
	struct tt_queue *queue;
	int err;

	err = tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	queue = tt_queue_lookup(call, args->handle);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	scoped_guard(spinlock_irqsave, &call->tdev->job_lock)
		tt_sched_cancel(queue);
	tt_queue_put(queue);
	return 0;
}
