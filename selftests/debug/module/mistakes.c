// SPDX-License-Identifier: GPL-2.0
/* Makes one harmless mistake for each of the debug kernel's checkers to find. */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/sizes.h>
#include <linux/slab.h>

/* Variables, so that the compiler does not see the mistakes. */
static unsigned int size = 40;
module_param(size, uint, 0444);
static unsigned int result;
module_param(result, uint, 0444);

static DEFINE_MUTEX(first);
static DEFINE_MUTEX(second);

static void lock_both(struct mutex *outer, struct mutex *inner)
{
	guard(mutex)(outer);
	guard(mutex)(inner);
}

static void sleep_while_atomic(void)
{
	guard(preempt)();
	might_sleep();
}

static void sync_unmapped_memory(void)
{
	struct pci_dev *pdev = pci_get_device(PCI_ANY_ID, PCI_ANY_ID, NULL);

	dma_sync_single_for_cpu(&pdev->dev, SZ_1M, size, DMA_FROM_DEVICE);
	pci_dev_put(pdev);
}

/* It takes several, since a stale copy of one's address may hide it. */
static void read_past_the_end_and_leak(void)
{
	for (int i = 0; i < 16; i++) {
		char *bytes = kzalloc(size, GFP_KERNEL);

		OPTIMIZER_HIDE_VAR(bytes);
		if (bytes)
			result += bytes[size];
	}
}

static int __init mistakes_init(void)
{
	/* Lockdep comes first, because KASAN's report turns it off. */
	lock_both(&first, &second);
	lock_both(&second, &first);
	sleep_while_atomic();
	sync_unmapped_memory();
	result = 1U << size;
	read_past_the_end_and_leak();
	return 0;
}
module_init(mistakes_init);

MODULE_DESCRIPTION("Mistakes for the debug kernel to report");
MODULE_LICENSE("GPL");
