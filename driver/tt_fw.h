/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_FW_H
#define TT_FW_H

#include <linux/io.h>

#include "tt_device.h"

#define tt_fw_control_word(tdev, field) \
	((tdev)->fw.control + offsetof(struct tt_fw_control, field))

/* writel() orders the commands in host memory before the doorbell. */
static inline void tt_fw_doorbell(struct tt_device *tdev, unsigned int slot, u32 tail)
{
	writel(tail, tt_fw_control_word(tdev, tail[slot]));
}

/* Tell the firmware that a control word other than a doorbell has changed. */
static inline void tt_fw_attention(struct tt_device *tdev)
{
	lockdep_assert_held(&tdev->job_lock);
	writel(++tdev->fw.attention, tt_fw_control_word(tdev, attention));
}

struct tt_fw_asked {
	unsigned long jiffies;
	u64 cycles;	/* 0 until tt_fw_overdue() first looks */
};

int tt_fw_init(struct tt_device *tdev);
void tt_fw_fini(struct tt_device *tdev);
void tt_fw_halt(struct tt_device *tdev);
int tt_fw_boot(struct tt_device *tdev, bool wipe);
bool tt_fw_overdue(struct tt_device *tdev, struct tt_fw_asked *asked);
int tt_fw_await(struct tt_device *tdev, bool (*answered)(struct tt_device *tdev));
u64 tt_fw_cycles(struct tt_device *tdev);

#endif
