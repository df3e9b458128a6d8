// SPDX-License-Identifier: GPL-2.0
/*
 * Leaves the virtio devices out of system sleep, so that tests can suspend the card. Resuming
 * would reset them, and the 9p transport, which carries the root file system, cannot recover.
 */
#include <linux/module.h>
#include <linux/pci.h>

static int __init stay_awake_init(void)
{
	struct pci_dev *pdev = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_REDHAT_QUMRANET, PCI_ANY_ID, pdev)))
		dev_pm_syscore_device(&pdev->dev, true);
	return 0;
}
module_init(stay_awake_init);

MODULE_DESCRIPTION("Keeps tt-vm's virtio devices out of system sleep");
MODULE_LICENSE("GPL");
