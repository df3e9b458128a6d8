/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_NOC_H
#define TT_NOC_H

#include <linux/types.h>

struct tt_device;

enum tt_window {
	TT_WINDOW_DOORBELL,	/* stays on the first service tile */
	TT_WINDOW_ROAMING,
	TT_NUM_WINDOWS,
};

int tt_noc_init(struct tt_device *tdev);
void tt_noc_forget_aim(struct tt_device *tdev);
void __iomem *tt_noc_aim_doorbell(struct tt_device *tdev, u32 xy, u32 addr);
u32 tt_noc_read32(struct tt_device *tdev, u32 xy, u64 addr);
void tt_noc_write32(struct tt_device *tdev, u32 xy, u64 addr, u32 value);
int tt_noc_await_link(struct tt_device *tdev);

#endif
