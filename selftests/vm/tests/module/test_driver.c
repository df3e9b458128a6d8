// SPDX-License-Identifier: GPL-2.0
/* Drives the test card. Probing does what the parameter "action" names, and fails if that did. */
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/msi.h>
#include <linux/pci.h>

#include "test_card.h"

#define PATTERN	0x12345678

static char *action = "";
module_param(action, charp, 0444);

static DECLARE_COMPLETION(interrupted);

static u32 card_access(void __iomem *bar, enum test_card_register what, u64 address, u32 data)
{
	writel(lower_32_bits(address), bar + TEST_ADDRESS_LOW);
	writel(upper_32_bits(address), bar + TEST_ADDRESS_HIGH);
	writel(data, bar + TEST_DATA);
	writel(1, bar + what);
	return readl(bar + TEST_DATA);
}

static irqreturn_t handle_interrupt(int irq, void *data)
{
	complete(&interrupted);
	return IRQ_HANDLED;
}

static bool interrupt_arrives(struct pci_dev *pdev, void __iomem *bar)
{
	struct msi_msg message;

	if (pci_alloc_irq_vectors(pdev, 1, 1, PCI_IRQ_MSI) < 0 ||
	    devm_request_irq(&pdev->dev, pdev->irq, handle_interrupt, 0, KBUILD_MODNAME, pdev))
		return false;
	get_cached_msi_msg(pdev->irq, &message);
	card_access(bar, TEST_WRITE, (u64)message.address_hi << 32 | message.address_lo,
		    message.data);
	return wait_for_completion_timeout(&interrupted, 10 * HZ);
}

/* The card must read the page, and must change it only if @direction allows that. */
static bool dma_obeys(struct device *dev, void __iomem *bar, enum dma_data_direction direction)
{
	u32 *word = (u32 *)devm_get_free_pages(dev, GFP_KERNEL, 0);
	dma_addr_t address;
	u32 seen;

	if (!word || virt_to_phys(word) < SZ_4G)
		return false;
	*word = PATTERN;
	address = dma_map_single(dev, word, PAGE_SIZE, direction);
	if (dma_mapping_error(dev, address))
		return false;
	seen = card_access(bar, TEST_READ, address, 0);
	card_access(bar, TEST_WRITE, address, ~PATTERN);
	dma_unmap_single(dev, address, PAGE_SIZE, direction);
	return seen == PATTERN && *word == (direction == DMA_TO_DEVICE ? PATTERN : ~PATTERN);
}

static bool act(struct pci_dev *pdev, void __iomem *bar)
{
	if (!strcmp(action, "warn"))
		return WARN(1, "the test driver was told to warn\n");
	if (!strcmp(action, "die"))
		return PCI_POSSIBLE_ERROR(readl(bar + TEST_DIE));
	if (!strcmp(action, "unmapped"))
		return PCI_POSSIBLE_ERROR(card_access(bar, TEST_READ, SZ_1M, 0));
	if (!strcmp(action, "read-only"))
		return dma_obeys(&pdev->dev, bar, DMA_TO_DEVICE);
	return dma_obeys(&pdev->dev, bar, DMA_BIDIRECTIONAL) && interrupt_arrives(pdev, bar);
}

static int test_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	void __iomem *bar;

	if (pcim_enable_device(pdev) || dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(64)))
		return -EIO;
	pci_set_master(pdev);
	bar = pcim_iomap(pdev, 0, PAGE_SIZE);
	return bar && act(pdev, bar) ? 0 : -EIO;
}

static const struct pci_device_id test_ids[] = {
	{ PCI_DEVICE(TEST_CARD_VENDOR, TEST_CARD_DEVICE) },
	{ }
};

static struct pci_driver test_driver = {
	.name = KBUILD_MODNAME,
	.id_table = test_ids,
	.probe = test_probe,
};
module_pci_driver(test_driver);

MODULE_DESCRIPTION("Exercises tt-vm's bridge");
MODULE_LICENSE("GPL");
