// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Recovery
 *
 * Recovery is a ladder. The watchdog first has the firmware reset the tiles of
 * the failed job, which costs nobody else anything. If the firmware does not
 * answer, the driver restarts it, and every unfinished job is lost. Next it has
 * the board reset all tiles, if it can, which loses L1, and last the chip, which
 * loses all card memory. A file that has lost memory gets ESTALE from then on. If
 * nothing helps, the card is wedged: its DMA is turned off, and calls return EIO
 * until an administrator's reset succeeds.
 */

#include <drm/drm_print.h>

#include "tt_arc.h"
#include "tt_call.h"
#include "tt_client.h"
#include "tt_control.h"
#include "tt_fw.h"
#include "tt_irq.h"
#include "tt_job.h"
#include "tt_noc.h"
#include "tt_queue.h"
#include "tt_reset.h"
#include "tt_sched.h"
#include "tt_watchdog.h"

static const char * const tt_reset_names[] = {
	[DRM_TT_RESET_DISPATCH] = "restarting dispatch",
	[DRM_TT_RESET_TENSIX] = "resetting all tiles",
	[DRM_TT_RESET_CHIP] = "resetting the chip",
};

static bool tt_client_loses_memory(struct tt_client *client, enum drm_tt_reset_level level)
{
	if (level == DRM_TT_RESET_CHIP)
		return atomic_read(&client->holds);
	return level == DRM_TT_RESET_TENSIX && atomic64_read(&client->memory[DRM_TT_MEMORY_L1]);
}

/* Doom every job with @error and halt every core, ahead of a reset at @level. */
static void tt_card_stop(struct tt_device *tdev, enum drm_tt_reset_level level, int error)
{
	bool was_running = tdev->state == TT_CARD_RUNNING;
	struct tt_client *client;
	struct tt_queue *queue;

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		tt_sched_poll(tdev);
		tdev->state = TT_CARD_STOPPED;
		tt_for_each_queue(tdev, queue) {
			queue->halted = true;
			queue->signals_lost = true;
			tt_sched_fail(queue, error);
		}
		list_for_each_entry(client, &tdev->clients, link) {
			if (tt_client_loses_memory(client, level))
				WRITE_ONCE(client->stale, true);
		}
	}

	if (!pci_device_is_present(tdev->pdev))
		return;

	/* If dispatch cannot end in order, halting it is all that is left anyway. */
	if (was_running)
		tt_control_terminate(tdev);
	tt_noc_forget_aim(tdev);
	if (tdev->power != TT_POWER_OFF)
		tt_fw_halt(tdev);
}

/* End the jobs of a stopped card that will not run again soon. */
static void tt_card_abandon(struct tt_device *tdev, enum tt_card_state state, int error)
{
	struct tt_queue *queue;

	/* Their memory is about to be released, and halting the cores may not have worked. */
	pci_clear_master(tdev->pdev);

	guard(spinlock_irqsave)(&tdev->job_lock);
	tdev->state = state;
	tt_for_each_queue(tdev, queue) {
		tt_sched_fail(queue, error);
		tt_sched_end_doomed(queue);
	}
	tt_cleanup_kick(tdev);
}

static int tt_card_boot(struct tt_device *tdev, bool wipe)
{
	struct tt_queue *queue;
	int err;

	pci_set_master(tdev->pdev);
	err = tt_fw_boot(tdev, wipe);
	if (err)
		return err;

	tt_irq_publish(tdev, true);
	tt_for_each_queue(tdev, queue) {
		err = tt_queue_restart(queue);
		if (err)
			return err;
	}

	guard(spinlock_irqsave)(&tdev->job_lock);
	tdev->state = TT_CARD_RUNNING;
	tdev->watching = false;
	tt_watchdog_start(tdev);
	return 0;
}

/* Clock-gated tiles hang whoever touches them, and those that were not may be running. */
static int tt_card_power_up(struct tt_device *tdev)
{
	int err = tdev->chip->set_power(tdev, TT_POWER_BUSY);

	if (err)
		return err;

	WRITE_ONCE(tdev->power, TT_POWER_BUSY);
	tt_fw_halt(tdev);
	return 0;
}

static int tt_card_wake(struct tt_device *tdev)
{
	tt_noc_forget_aim(tdev);
	return tdev->chip->start_board(tdev) ?: tt_card_power_up(tdev);
}

static int tt_card_reset(struct tt_device *tdev, enum drm_tt_reset_level level)
{
	int err;

	if (!pci_device_is_present(tdev->pdev))
		return -ENODEV;

	switch (level) {
	case DRM_TT_RESET_DISPATCH:
		return tdev->power == TT_POWER_OFF ? tt_card_wake(tdev) : 0;
	case DRM_TT_RESET_TENSIX:
		return tdev->chip->reset_tensix(tdev) ?: tt_card_power_up(tdev);
	default:
		WRITE_ONCE(tdev->power, TT_POWER_OFF);
		pci_save_state(tdev->pdev);
		err = tdev->chip->reset_chip(tdev);
		pci_restore_state(tdev->pdev);
		return err ?: tt_card_wake(tdev);
	}
}

/* Climb the ladder from @level until the card runs. */
static int tt_reset_from(struct tt_device *tdev, enum drm_tt_reset_level level, bool wipe)
{
	int err = 0;

	lockdep_assert_held(&tdev->reset_lock);

	if (tdev->state == TT_CARD_GONE)
		return -ENODEV;

	for (; level <= DRM_TT_RESET_CHIP; level++) {
		if (level == DRM_TT_RESET_TENSIX && !tdev->chip->reset_tensix)
			continue;
		drm_info(&tdev->drm, "%s\n", tt_reset_names[level]);
		tt_card_stop(tdev, level, -EIO);
		err = tt_card_reset(tdev, level) ?: tt_card_boot(tdev, wipe);
		if (!err)
			break;
	}

	if (err) {
		drm_err(&tdev->drm, "the card is wedged: even a chip reset failed (%pe)\n",
			ERR_PTR(err));
		tt_card_stop(tdev, DRM_TT_RESET_CHIP, -EIO);
		tt_card_abandon(tdev, TT_CARD_WEDGED, -EIO);
	}

	scoped_guard(spinlock_irqsave, &tdev->job_lock)
		tdev->stats.resets++;
	schedule_work(&tdev->notify);
	return err ? -EIO : 0;
}

/* The firmware has stopped answering. Needs reset_lock. */
void tt_reset_recover(struct tt_device *tdev)
{
	tt_reset_from(tdev, DRM_TT_RESET_DISPATCH, false);
}

int tt_reset_for_new_user(struct tt_device *tdev)
{
	guard(mutex)(&tdev->reset_lock);
	return tt_reset_from(tdev, DRM_TT_RESET_CHIP, true);
}

/* The card is about to be given up. Take every file's memory and clear L1, but keep dispatch. */
int tt_reset_for_unbind(struct tt_device *tdev)
{
	guard(mutex)(&tdev->reset_lock);

	if (tdev->state != TT_CARD_RUNNING || !pci_device_is_present(tdev->pdev))
		return -ENODEV;

	tt_card_stop(tdev, DRM_TT_RESET_CHIP, -ENODEV);
	return tt_reset_from(tdev, DRM_TT_RESET_DISPATCH, true);
}

int tt_reset_call(struct tt_call *call, void *data)
{
	const struct drm_tt_reset *args = data;
	int err;

	if (!capable(CAP_SYS_ADMIN))
		return tt_refuse(call, -EPERM, "resetting the card needs CAP_SYS_ADMIN");
	if (args->level > DRM_TT_RESET_CHIP)
		return tt_refuse(call, -EINVAL, "there is no reset level %u", args->level);

	err = tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	guard(mutex)(&call->tdev->reset_lock);
	return tt_reset_from(call->tdev, args->level, false);
}

/* On success reset_lock is held and the card is running, so its NoC can be used. */
int tt_card_lock(struct tt_device *tdev)
{
	int err;

	if (mutex_lock_interruptible(&tdev->reset_lock))
		return -ERESTARTSYS;
	if (tdev->state == TT_CARD_RUNNING)
		return 0;

	err = tdev->state == TT_CARD_GONE ? -ENODEV : -EIO;
	mutex_unlock(&tdev->reset_lock);
	return err;
}

/* Learn from the board's firmware which parts of the card work. */
int tt_card_identify(struct tt_device *tdev)
{
	struct tt_topology *topology = &tdev->topology;
	int err;

	guard(mutex)(&tdev->reset_lock);

	err = tdev->chip->start_board(tdev);
	if (err)
		return err;

	topology->board_id = (u64)tt_arc_telemetry(tdev, TT_TAG_BOARD_ID_HIGH, 0) << 32 |
			     tt_arc_telemetry(tdev, TT_TAG_BOARD_ID_LOW, 0);
	topology->board_firmware = tt_arc_telemetry(tdev, TT_TAG_FIRMWARE_BUNDLE, 0);
	return tdev->chip->read_topology(tdev);
}

/* Nothing is assumed of the state in which the last driver left the card. */
int tt_card_start(struct tt_device *tdev)
{
	int err;

	guard(mutex)(&tdev->reset_lock);

	err = tt_card_power_up(tdev);
	if (err)
		return err;

	if (!tt_card_boot(tdev, false))
		return 0;
	return tt_reset_from(tdev, DRM_TT_RESET_CHIP, false);
}

static void tt_card_power_down(struct tt_device *tdev, enum tt_card_state state, int error)
{
	guard(mutex)(&tdev->reset_lock);

	if (tdev->state == TT_CARD_GONE)
		return;

	tt_card_stop(tdev, DRM_TT_RESET_CHIP, error);
	tt_card_abandon(tdev, state, error);
	if (tdev->power != TT_POWER_OFF && pci_device_is_present(tdev->pdev))
		tdev->chip->set_power(tdev, TT_POWER_OFF);
	WRITE_ONCE(tdev->power, TT_POWER_OFF);
}

/* Whether card memory survives depends on the host, so it is always given up as lost. */
void tt_card_suspend(struct tt_device *tdev)
{
	tt_card_power_down(tdev, TT_CARD_STOPPED, -EIO);
}

int tt_card_resume(struct tt_device *tdev)
{
	guard(mutex)(&tdev->reset_lock);
	return tt_reset_from(tdev, DRM_TT_RESET_DISPATCH, false);
}

void tt_card_remove(struct tt_device *tdev)
{
	tt_card_power_down(tdev, TT_CARD_GONE, -ENODEV);
}
