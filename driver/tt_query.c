// SPDX-License-Identifier: GPL-2.0
/* Answers about the card, for anyone who can open it. */

#include <linux/uaccess.h>

#include "firmware/abi/ring.h"

#include "tt_arc.h"
#include "tt_call.h"
#include "tt_client.h"
#include "tt_fw.h"
#include "tt_heap.h"
#include "tt_limits.h"
#include "tt_owner.h"
#include "tt_program.h"
#include "tt_query.h"
#include "tt_reset.h"
#include "tt_sched.h"

static void tt_query_device(struct tt_call *call, struct drm_tt_device *device)
{
	struct tt_device *tdev = call->tdev;
	const struct tt_topology *topology = &tdev->topology;

	static_assert(DRM_TT_MAX_GRID == TT_MAX_GRID);

	device->arch = tdev->chip->arch;
	device->flags = (tdev->irq.number ? DRM_TT_DEVICE_MSI : 0) |
			(tdev->chip->reset_tensix ? DRM_TT_DEVICE_TILE_RESET : 0) |
			(tt_owner_may_run(call->client) ? DRM_TT_DEVICE_MAY_RUN : 0);
	device->board_id = topology->board_id;
	strscpy(device->pci_address, pci_name(tdev->pdev));
	device->board_firmware = topology->board_firmware;
	device->firmware_abi = tdev->fw.header.abi_version;
	device->kernel_abi = tdev->fw.header.kernel_abi;
	device->unconfined = tdev->owner.unconfined;
	device->grid_width = topology->grid_width;
	device->grid_height = topology->grid_height;
	device->dram_banks = topology->num_dram_banks;
	device->dram_align = tdev->chip->dram_align;
	memcpy(device->noc_x, topology->noc_x, topology->grid_width);
	memcpy(device->noc_y, topology->noc_y, topology->grid_height);
	device->fused_columns = topology->fused_columns;
	device->fused_rows = topology->fused_rows;
	device->fused_dram = topology->fused_dram;
	device->dispatch_tiles = topology->num_service;
	device->max_clock_mhz = tdev->chip->max_clock_mhz;
	device->dram_size = (u64)(tdev->dram.end - tdev->dram.start) * topology->num_dram_banks;
	device->l1_size = tdev->l1.end - tdev->l1.start;
}

static void tt_query_limits(struct tt_device *tdev, struct drm_tt_limits *limits)
{
	*limits = (struct drm_tt_limits){
		.queues = TT_MAX_FILE_QUEUES,
		.card_queues = TT_MAX_QUEUES - TT_FIRST_USER_QUEUE,
		.programs = TT_MAX_PROGRAMS,
		.recordings = TT_MAX_RECORDINGS,
		.ops = TT_MAX_OPS,
		.syncs = TT_MAX_SYNCS,
		.args = TT_MAX_ARGS,
		.common_args = TT_MAX_COMMON_ARGS,
		.program_size = tt_max_program_size(tdev),
		.names_size = TT_MAX_NAMES_SIZE,
		.group = TT_MAX_GROUP,
		.page_size = TT_MAX_PAGE_SIZE,
		.queued_size = TT_MAX_QUEUED_SIZE,
		.min_ring_size = TT_MIN_RING_SIZE,
		.max_ring_size = TT_MAX_RING_SIZE,
		.default_timeout_ms = READ_ONCE(tt_timeout_ms),
		.fence_timeout_ms = TT_FENCE_TIMEOUT_MS,
		.buffers = TT_MAX_BUFFERS,
		.waits = TT_MAX_WAITS,
		.host_memory = tt_max_host_memory(),
		.spin_ns = TT_MAX_SPIN_NS,
		.host_buffer_size = tt_max_host_buffer_size(tdev),
	};
}

static void tt_query_status(struct tt_call *call, struct drm_tt_status *status)
{
	struct tt_device *tdev = call->tdev;

	if (!tt_card_lock(tdev)) {
		status->clock_mhz = tt_arc_telemetry(tdev, TT_TAG_AICLK_MHZ, 0);
		mutex_unlock(&tdev->reset_lock);
	}

	status->dram_free = tt_heap_dram_free(tdev);
	status->l1_free = tt_heap_l1_free(tdev);
	if (atomic_read(&tdev->owner.holds)) {
		status->flags |= DRM_TT_STATUS_OWNED;
		status->owner_uid = from_kuid_munged(current_user_ns(), READ_ONCE(tdev->owner.uid));
	}
	if (READ_ONCE(tdev->owner.claimant))
		status->flags |= DRM_TT_STATUS_CLAIMED;

	guard(spinlock_irqsave)(&tdev->job_lock);

	tt_sched_poll(tdev);
	if (tdev->state == TT_CARD_WEDGED)
		status->flags |= DRM_TT_STATUS_WEDGED;
	if (call->client->stale)
		status->flags |= DRM_TT_STATUS_STALE;
	status->last_error = tdev->stats.last_error;
	status->last_error_pid = pid_vnr(tdev->stats.last_error_pid);
	status->last_error_ns = tdev->stats.last_error_time;
	status->jobs = tdev->stats.jobs;
	status->hangs = tdev->stats.hangs;
	status->resets = tdev->stats.resets;
	status->interrupts = tdev->stats.interrupts;
}

int tt_sample_clock(struct tt_device *tdev, struct drm_tt_clock *clock)
{
	int err = tt_card_lock(tdev);

	if (err)
		return err;

	clock->before_ns = ktime_get_ns();
	clock->cycles = tt_fw_cycles(tdev);
	clock->after_ns = ktime_get_ns();
	mutex_unlock(&tdev->reset_lock);
	return clock->cycles == U64_MAX ? -EIO : 0;
}

int tt_query_call(struct tt_call *call, void *data)
{
	const struct drm_tt_query *args = data;
	void __user *to = u64_to_user_ptr(args->data);
	union {
		struct drm_tt_device device;
		struct drm_tt_limits limits;
		struct drm_tt_status status;
		struct drm_tt_clock clock;
	} answer;
	size_t size = min_t(size_t, args->size, sizeof(answer));
	int err = 0;

	if (args->size > PAGE_SIZE)
		return tt_refuse(call, -EINVAL,
				 "an answer of %u bytes is more than the limit of %lu",
				 args->size, PAGE_SIZE);

	memset(&answer, 0, sizeof(answer));
	switch (args->type) {
	case DRM_TT_QUERY_DEVICE:
		tt_query_device(call, &answer.device);
		break;
	case DRM_TT_QUERY_LIMITS:
		tt_query_limits(call->tdev, &answer.limits);
		break;
	case DRM_TT_QUERY_STATUS:
		tt_query_status(call, &answer.status);
		break;
	case DRM_TT_QUERY_CLOCK:
		err = tt_sample_clock(call->tdev, &answer.clock);
		break;
	default:
		err = tt_refuse(call, -EINVAL, "there is no query %u", args->type);
	}

	if (!err && (copy_to_user(to, &answer, size) || clear_user(to + size, args->size - size)))
		err = tt_refuse(call, -EFAULT, "cannot write %u bytes at %#llx", args->size,
				args->data);
	return err;
}
