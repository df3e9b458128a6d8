/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_DEBUGFS_H
#define TT_DEBUGFS_H

struct tt_device;

void tt_debugfs_init(struct tt_device *tdev);

#endif
