// SPDX-License-Identifier: GPL-2.0
/* A DRM accel driver for Tenstorrent's cards: the module, and binding to a card. */

#include <linux/module.h>

#include <drm/drm_accel.h>
#include <drm/drm_drv.h>
#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_compat.h"
#include "tt_control.h"
#include "tt_debugfs.h"
#include "tt_fw.h"
#include "tt_gem.h"
#include "tt_heap.h"
#include "tt_hwmon.h"
#include "tt_irq.h"
#include "tt_job.h"
#include "tt_noc.h"
#include "tt_owner.h"
#include "tt_queue.h"
#include "tt_records.h"
#include "tt_reset.h"
#include "tt_sysfs.h"
#include "tt_watchdog.h"

#define CREATE_TRACE_POINTS
#include "tt_trace.h"

#define PCI_VENDOR_ID_TENSTORRENT		0x1e52
#define PCI_DEVICE_ID_TENSTORRENT_BLACKHOLE	0xb140
#define PCI_DEVICE_ID_TENSTORRENT_WORMHOLE	0x401e

static int tt_set_timeout(const char *value, const struct kernel_param *param)
{
	return param_set_uint_minmax(value, param, 1, 24 * 60 * 60 * MSEC_PER_SEC);
}

static const struct kernel_param_ops tt_timeout_ops = {
	.set = tt_set_timeout,
	.get = param_get_uint,
};

unsigned int tt_timeout_ms = 10000;
module_param_cb(timeout_ms, &tt_timeout_ops, &tt_timeout_ms, 0644);
MODULE_PARM_DESC(timeout_ms, "Time limit of a job that names none (default 10000)");

unsigned int tt_boot_timeout_ms = 1000;
module_param_cb(boot_timeout_ms, &tt_timeout_ops, &tt_boot_timeout_ms, 0644);
MODULE_PARM_DESC(boot_timeout_ms, "Longest wait for the firmware to start or answer (default 1000)");

bool tt_allow_untranslated;
module_param_named(allow_untranslated, tt_allow_untranslated, bool, 0644);
MODULE_PARM_DESC(allow_untranslated, "Let anyone run programs on a card that no IOMMU confines, and so take over the machine");

bool tt_use_msi = true;
module_param_named(msi, tt_use_msi, bool, 0644);
MODULE_PARM_DESC(msi, "Use MSI on cards bound from now on, rather than a timer (default on)");

bool tt_split_dispatch;
module_param_named(split_dispatch, tt_split_dispatch, bool, 0644);
MODULE_PARM_DESC(split_dispatch, "Run prefetcher and dispatcher on two tiles, from the next start of the firmware");

/* Cleanup can wait for recovery, so they do not share a workqueue. */
struct workqueue_struct *tt_watchdog_wq;
struct workqueue_struct *tt_cleanup_wq;

static const struct file_operations tt_fops = {
	.owner = THIS_MODULE,
	DRM_ACCEL_FOPS,
	.uring_cmd = tt_uring_cmd,
	.show_fdinfo = drm_show_fdinfo,
};

static const struct drm_driver tt_drm_driver = {
	.driver_features = DRIVER_COMPUTE_ACCEL | DRIVER_GEM | DRIVER_SYNCOBJ |
			   DRIVER_SYNCOBJ_TIMELINE,
	.open = tt_client_open,
	.postclose = tt_client_close,
	.show_fdinfo = tt_client_show_fdinfo,
	.gem_create_object = tt_host_bo_alloc,
	.gem_prime_import = tt_host_bo_import,
	.ioctls = tt_ioctls,
	.num_ioctls = ARRAY_SIZE(tt_ioctls),
	.fops = &tt_fops,
	.name = KBUILD_MODNAME,
	.desc = "Tenstorrent Tensix accelerators",
	.major = 1,
};

/* When the last file, buffer and job are gone, which can be long after unbind. */
static void tt_device_release(struct drm_device *drm, void *unused)
{
	struct tt_device *tdev = to_tt_device(drm);

	tt_queues_fini(tdev);
	tt_control_fini(tdev);
	tt_fw_fini(tdev);
	tt_heaps_fini(tdev);
	ida_destroy(&tdev->slots);
	put_pid(tdev->stats.last_error_pid);
}

static int tt_device_init(struct tt_device *tdev)
{
	mutex_init(&tdev->reset_lock);
	mutex_init(&tdev->dma_lock);
	mutex_init(&tdev->dram.lock);
	mutex_init(&tdev->sysmem.lock);
	mutex_init(&tdev->l1.lock);
	mutex_init(&tdev->owner.takeover_lock);
	spin_lock_init(&tdev->job_lock);
	init_waitqueue_head(&tdev->control_done);
	init_waitqueue_head(&tdev->owner.released);
	INIT_LIST_HEAD(&tdev->done_jobs);
	INIT_LIST_HEAD(&tdev->clients);
	INIT_LIST_HEAD(&tdev->dma_maps);
	INIT_DELAYED_WORK(&tdev->watchdog, tt_watchdog_work);
	INIT_WORK(&tdev->cleanup, tt_cleanup_work);
	INIT_WORK(&tdev->notify, tt_sysfs_notify_work);
	ida_init(&tdev->slots);
	tdev->owner.uid = INVALID_UID;
	return drmm_add_action_or_reset(&tdev->drm, tt_device_release, NULL);
}

static int tt_pci_init(struct tt_device *tdev)
{
	int err = pcim_enable_device(tdev->pdev) ?: tt_noc_init(tdev);

	if (!err && tdev->chip->init)
		err = tdev->chip->init(tdev);
	return err ?: tt_dma_init(tdev) ?: tt_irq_init(tdev);
}

/* Stop the card, end every job and wait, and leave nothing mapped. */
static void tt_device_unbind(struct tt_device *tdev)
{
	tt_owner_remove_card(tdev);
	tt_records_stop(tdev);
	tt_watcher_stop(tdev);
	disable_delayed_work_sync(&tdev->watchdog);
	disable_work_sync(&tdev->notify);
	tt_dma_unplug(tdev);
}

static int tt_device_bind(struct tt_device *tdev)
{
	int err = tt_fw_init(tdev) ?: tt_control_init(tdev) ?: tt_queues_init(tdev);

	if (err)
		return err;

	tt_heaps_init(tdev);
	tt_owner_init(tdev);
	err = tt_card_identify(tdev) ?: tt_records_init(tdev) ?: tt_watcher_init(tdev) ?:
	      tt_card_start(tdev);
	if (err)
		return dev_err_probe(tdev->drm.dev, err, "cannot start the card\n");

	tt_debugfs_init(tdev);
	return tt_hwmon_init(tdev) ?: drm_dev_register(&tdev->drm, 0);
}

static int tt_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct tt_device *tdev;
	int err;

	tdev = devm_drm_dev_alloc(&pdev->dev, &tt_drm_driver, struct tt_device, drm);
	if (IS_ERR(tdev))
		return PTR_ERR(tdev);

	tdev->pdev = pdev;
	tdev->chip = (const struct tt_chip *)id->driver_data;
	pci_set_drvdata(pdev, tdev);

	err = tt_device_init(tdev) ?: tt_pci_init(tdev);
	if (err)
		return err;

	err = tt_device_bind(tdev);
	if (err) {
		tt_device_unbind(tdev);
		return err;
	}

	drm_info(&tdev->drm, "%s with %ux%u worker tiles and %u DRAM banks%s\n", tdev->chip->name,
		 tdev->topology.grid_width, tdev->topology.grid_height,
		 tdev->topology.num_dram_banks,
		 tdev->owner.unconfined ? ", not confined by an IOMMU" : "");
	return 0;
}

static void tt_remove(struct pci_dev *pdev)
{
	struct tt_device *tdev = pci_get_drvdata(pdev);

	tt_device_unbind(tdev);
	drm_dev_unplug(&tdev->drm);
}

static void tt_shutdown(struct pci_dev *pdev)
{
	tt_owner_remove_card(pci_get_drvdata(pdev));
}

static int tt_suspend(struct device *dev)
{
	tt_card_suspend(dev_get_drvdata(dev));
	return 0;
}

static int tt_resume(struct device *dev)
{
	return tt_card_resume(dev_get_drvdata(dev));
}

static DEFINE_SIMPLE_DEV_PM_OPS(tt_pm_ops, tt_suspend, tt_resume);

static const struct pci_device_id tt_pci_ids[] = {
	{ PCI_DEVICE_DATA(TENSTORRENT, BLACKHOLE, &tt_blackhole) },
	{ PCI_DEVICE_DATA(TENSTORRENT, WORMHOLE, &tt_wormhole) },
	{ }
};
MODULE_DEVICE_TABLE(pci, tt_pci_ids);

static struct pci_driver tt_pci_driver = {
	.name = KBUILD_MODNAME,
	.id_table = tt_pci_ids,
	.probe = tt_probe,
	.remove = tt_remove,
	.shutdown = tt_shutdown,
	.dev_groups = tt_sysfs_groups,
	.driver.pm = pm_sleep_ptr(&tt_pm_ops),
};

static int __init tt_init(void)
{
	int err = -ENOMEM;

	tt_watchdog_wq = alloc_workqueue("tt_watchdog", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	if (!tt_watchdog_wq)
		return err;

	tt_cleanup_wq = alloc_workqueue("tt_cleanup", WQ_UNBOUND, 0);
	if (!tt_cleanup_wq)
		goto destroy_watchdog_wq;

	err = pci_register_driver(&tt_pci_driver);
	if (!err)
		return 0;

	destroy_workqueue(tt_cleanup_wq);
destroy_watchdog_wq:
	destroy_workqueue(tt_watchdog_wq);
	return err;
}
module_init(tt_init);

static void __exit tt_exit(void)
{
	pci_unregister_driver(&tt_pci_driver);
	destroy_workqueue(tt_cleanup_wq);
	destroy_workqueue(tt_watchdog_wq);
}
module_exit(tt_exit);

MODULE_DESCRIPTION("Driver for Tenstorrent Tensix accelerators");
MODULE_LICENSE("GPL");
MODULE_IMPORT_NS("DMA_BUF");
