/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_CONTROL_H
#define TT_CONTROL_H

#include <linux/types.h>

struct tt_device;

int tt_control_init(struct tt_device *tdev);
void tt_control_fini(struct tt_device *tdev);
int tt_control_run(struct tt_device *tdev, const void *cmds, u32 size);
int tt_control_terminate(struct tt_device *tdev);

#endif
