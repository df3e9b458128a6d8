/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SYSFS_H
#define TT_SYSFS_H

struct attribute_group;
struct work_struct;

extern const struct attribute_group *tt_sysfs_groups[];

void tt_sysfs_notify_work(struct work_struct *work);

#endif
