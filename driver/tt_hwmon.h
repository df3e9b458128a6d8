/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_HWMON_H
#define TT_HWMON_H

struct tt_device;

int tt_hwmon_init(struct tt_device *tdev);

#endif
