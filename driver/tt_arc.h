/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_ARC_H
#define TT_ARC_H

#include <linux/time64.h>
#include <linux/types.h>

struct tt_device;

#define TT_ARC_MEMORY		0x10000000
#define TT_ARC_BOOT_TIMEOUT_US	(20 * USEC_PER_SEC)
#define TT_ARC_REPLY_TIMEOUT_US	USEC_PER_SEC

enum tt_telemetry_tag {
	TT_TAG_BOARD_ID_HIGH = 1,
	TT_TAG_BOARD_ID_LOW = 2,
	TT_TAG_CORE_MV = 6,
	TT_TAG_POWER_W = 7,
	TT_TAG_CURRENT_A = 8,
	TT_TAG_DIE_TEMPERATURE = 11,
	TT_TAG_AICLK_MHZ = 14,
	TT_TAG_GDDR_STATUS = 22,
	TT_TAG_FIRMWARE_BUNDLE = 28,
	TT_TAG_TENSIX_COLUMNS = 34,
	TT_TAG_GDDR_ENABLED = 36,
	TT_TAG_NOC_TRANSLATION = 40,
	TT_TAG_FAN_RPM = 41,
	TT_TAG_THROTTLE_TEMPERATURE = 56,
	TT_TAG_POWER_LIMIT_W = 64,
};

int tt_arc_find_telemetry(struct tt_device *tdev, u32 directory, u32 data);
u32 tt_arc_telemetry(struct tt_device *tdev, enum tt_telemetry_tag tag, u32 if_absent);

/* For a board whose ARC is reached over the NoC, and takes messages in a queue. */
u32 tt_arc_read(struct tt_device *tdev, u32 addr);
int tt_arc_start(struct tt_device *tdev, u32 xy);
int tt_arc_post(struct tt_device *tdev, u32 header, u32 argument);
int tt_arc_call(struct tt_device *tdev, u32 header, u32 argument);

#endif
