// SPDX-License-Identifier: GPL-2.0
/*
 * The control queue carries the driver's own short commands, one call at a
 * time. It needs no memory, so recovery can always use it.
 */

#include "firmware/abi/ring.h"

#include "tt_control.h"
#include "tt_fw.h"
#include "tt_limits.h"

int tt_control_init(struct tt_device *tdev)
{
	tdev->control_seq = TT_FIRST_SEQ;
	return tt_ring_init(tdev, &tdev->control_ring, TT_MIN_RING_SIZE);
}

void tt_control_fini(struct tt_device *tdev)
{
	tt_dma_free(tdev, &tdev->control_ring.buffer);
}

static void tt_control_write(struct tt_device *tdev, const void *cmd, size_t size)
{
	u8 padded[TT_CMD_ALIGN];

	memcpy_and_pad(padded, sizeof(padded), cmd, size, 0);
	tt_ring_write(&tdev->control_ring, padded, sizeof(padded));
}

static bool tt_control_ended(struct tt_device *tdev)
{
	return READ_ONCE(tdev->fw.status->queues[TT_CONTROL_QUEUE].seq) == tdev->control_seq;
}

/*
 * Run at most TT_CMD_MAX_SIZE bytes of commands and wait for them. After a
 * failure the caller must restart the firmware.
 */
int tt_control_run(struct tt_device *tdev, const void *cmds, u32 size)
{
	struct tt_cmd_end end = {
		.cmd = { .type = TT_CMD_END, .flags = TT_CMD_IRQ, .size = TT_CMD_ALIGN },
		.seq = ++tdev->control_seq,
	};
	int err;

	lockdep_assert_held(&tdev->reset_lock);

	tt_ring_write(&tdev->control_ring, cmds, size);
	tt_control_write(tdev, &end, sizeof(end));
	tt_ring_announce(tdev, &tdev->control_ring, TT_CONTROL_QUEUE);

	err = tt_fw_await(tdev, tt_control_ended);
	tdev->control_failed = err;
	/* Read what the commands wrote only after the record that says so. */
	dma_rmb();
	return err;
}

static bool tt_control_stopped(struct tt_device *tdev)
{
	return READ_ONCE(tdev->fw.status->state) == TT_FW_STOPPED;
}

/* Shut dispatch down in order, so that halting its cores cuts no transfer short. */
int tt_control_terminate(struct tt_device *tdev)
{
	struct tt_cmd terminate = { .type = TT_CMD_TERMINATE, .size = TT_CMD_ALIGN };

	lockdep_assert_held(&tdev->reset_lock);

	/* Firmware that has left the last command unanswered is not worth a second wait. */
	if (tdev->control_failed)
		return -ETIMEDOUT;

	tt_control_write(tdev, &terminate, sizeof(terminate));
	tt_ring_announce(tdev, &tdev->control_ring, TT_CONTROL_QUEUE);
	return tt_fw_await(tdev, tt_control_stopped);
}
