// SPDX-License-Identifier: GPL-2.0
/* The host's way onto the NoC: two TLB windows, both in strict order. */

#include <linux/delay.h>
#include <linux/io.h>
#include <linux/iopoll.h>

#include "tt_device.h"
#include "tt_noc.h"

#define TT_AIMED_NOWHERE	U32_MAX
#define TT_RESET_MS		2000
#define TT_LINK_TIMEOUT_US	(10 * USEC_PER_SEC)

int tt_noc_init(struct tt_device *tdev)
{
	const struct tt_chip *chip = tdev->chip;
	struct pci_dev *pdev = tdev->pdev;
	resource_size_t bar = pci_resource_start(pdev, 0);
	int err;

	if (pci_resource_len(pdev, 0) < chip->regs_offset + chip->regs_size)
		return dev_err_probe(&pdev->dev, -ENODEV, "BAR0 is missing or too small: %pR\n",
				     &pdev->resource[0]);

	err = pcim_request_region(pdev, 0, KBUILD_MODNAME);
	if (err)
		return err;

	tdev->noc.regs = devm_ioremap(&pdev->dev, bar + chip->regs_offset, chip->regs_size);
	tdev->noc.windows = devm_ioremap(&pdev->dev, bar + chip->windows_offset,
					 TT_NUM_WINDOWS * chip->window_size);
	if (!tdev->noc.regs || !tdev->noc.windows)
		return -ENOMEM;

	tdev->noc.xy = TT_AIMED_NOWHERE;
	return 0;
}

/* A reset, or any kernel, can change a window's registers. */
void tt_noc_forget_aim(struct tt_device *tdev)
{
	tdev->noc.xy = TT_AIMED_NOWHERE;
}

static void __iomem *tt_window_addr(struct tt_device *tdev, enum tt_window window, u64 addr)
{
	u32 size = tdev->chip->window_size;

	return tdev->noc.windows + window * size + (addr & (size - 1));
}

void __iomem *tt_noc_aim_doorbell(struct tt_device *tdev, u32 xy, u32 addr)
{
	tdev->chip->aim_window(tdev, TT_WINDOW_DOORBELL, xy,
			       round_down(addr, tdev->chip->window_size));
	return tt_window_addr(tdev, TT_WINDOW_DOORBELL, addr);
}

static void __iomem *tt_noc_reach(struct tt_device *tdev, u32 xy, u64 addr)
{
	u64 base = round_down(addr, tdev->chip->window_size);

	lockdep_assert_held(&tdev->reset_lock);

	if (tdev->noc.xy != xy || tdev->noc.base != base) {
		tdev->chip->aim_window(tdev, TT_WINDOW_ROAMING, xy, base);
		tdev->noc.xy = xy;
		tdev->noc.base = base;
	}
	return tt_window_addr(tdev, TT_WINDOW_ROAMING, addr);
}

/* Returns all ones if the link is down or the NoC is hung. */
u32 tt_noc_read32(struct tt_device *tdev, u32 xy, u64 addr)
{
	return readl(tt_noc_reach(tdev, xy, addr));
}

void tt_noc_write32(struct tt_device *tdev, u32 xy, u64 addr, u32 value)
{
	writel(value, tt_noc_reach(tdev, xy, addr));
}

/* After a chip reset. A window must not be used meanwhile: that can be fatal to the root port. */
int tt_noc_await_link(struct tt_device *tdev)
{
	bool present;

	msleep(TT_RESET_MS);
	return read_poll_timeout(pci_device_is_present, present, present, 100 * USEC_PER_MSEC,
				 TT_LINK_TIMEOUT_US, false, tdev->pdev);
}
