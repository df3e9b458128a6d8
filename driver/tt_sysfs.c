// SPDX-License-Identifier: GPL-2.0
/* Counters in the PCI device's folder, and events for monitors. */

#include <linux/sysfs.h>

#include <drm/drm_file.h>

#include "tt_device.h"
#include "tt_sysfs.h"

static ssize_t jobs_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tt_device *tdev = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%llu\n", READ_ONCE(tdev->stats.jobs));
}
static DEVICE_ATTR_RO(jobs);

static ssize_t hangs_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tt_device *tdev = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%llu\n", READ_ONCE(tdev->stats.hangs));
}
static DEVICE_ATTR_RO(hangs);

static ssize_t resets_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tt_device *tdev = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%llu\n", READ_ONCE(tdev->stats.resets));
}
static DEVICE_ATTR_RO(resets);

static struct attribute *tt_sysfs_attrs[] = {
	&dev_attr_jobs.attr,
	&dev_attr_hangs.attr,
	&dev_attr_resets.attr,
	NULL,
};

static const struct attribute_group tt_sysfs_group = {
	.attrs = tt_sysfs_attrs,
};

const struct attribute_group *tt_sysfs_groups[] = {
	&tt_sysfs_group,
	NULL,
};

/* Apart from recovery, because a uevent allocates. */
void tt_sysfs_notify_work(struct work_struct *work)
{
	struct tt_device *tdev = container_of(work, struct tt_device, notify);
	char event[] = "WEDGED=bus-reset", *wedged[] = { event, NULL };

	sysfs_notify(&tdev->drm.dev->kobj, NULL, "hangs");
	sysfs_notify(&tdev->drm.dev->kobj, NULL, "resets");
	if (READ_ONCE(tdev->state) == TT_CARD_WEDGED)
		kobject_uevent_env(&tdev->drm.accel->kdev->kobj, KOBJ_CHANGE, wedged);
}
