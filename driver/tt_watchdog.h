/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_WATCHDOG_H
#define TT_WATCHDOG_H

struct tt_device;
struct work_struct;

void tt_watchdog_work(struct work_struct *work);
void tt_watchdog_start(struct tt_device *tdev);
void tt_watchdog_kick(struct tt_device *tdev);

#endif
