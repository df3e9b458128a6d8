// SPDX-License-Identifier: GPL-2.0
/* What is particular to Blackhole. */

#include <linux/bitfield.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include <drm/drm_print.h>

#include "tt_arc.h"
#include "tt_device.h"
#include "tt_noc.h"

#define BH_FIRMWARE		"tt_accel/blackhole.bin"

#define BH_FIRST_WINDOW		200
#define BH_WINDOW_SHIFT		21
#define BH_REGS			0x1fc00000
#define BH_WINDOW_CONFIG(n)	(12 * (n))
#define   BH_WINDOW_ADDR	GENMASK_ULL(42, 0)
#define   BH_WINDOW_XY		GENMASK_ULL(54, 43)
#define   BH_WINDOW_STRICT	BIT(6)		/* in the third word */
#define BH_PCIE_NODE_ID		0x104044

#define BH_ARC_XY		TT_NOC_XY(8, 0)
#define BH_COLUMNS		14
#define BH_ROWS			10
#define BH_FIRST_ROW		2
#define BH_DRAM_CHANNELS	8
#define BH_GDDR_TRAINED		1

#define BH_MSG_NOC_INIT		0x20
#define BH_MSG_POWER		0x21
#define   BH_POWER_THREE_FLAGS	(3 << 8)
#define   BH_POWER_MAX_AICLK	BIT(16)
#define   BH_POWER_GDDR		BIT(17)
#define   BH_POWER_TENSIX	BIT(18)
#define BH_MSG_GO_BUSY		0x52
#define BH_MSG_GO_IDLE		0x54
#define BH_MSG_RESET		0x56
#define BH_MSG_ACTIVE		0xa0
#define BH_MSG_INACTIVE		0xa3
#define BH_MSG_RESET_TENSIX	0xaf

/* In config space: a timer whose expiry makes the board reset the chip. */
#define BH_RESET_TIMER_CONTROL	0x930
#define   BH_RESET_TIMER_FIRE	0x11
#define BH_RESET_TIMER_TARGET	0x934

MODULE_FIRMWARE(BH_FIRMWARE);

static void bh_aim_window(struct tt_device *tdev, unsigned int window, u32 xy, u64 base)
{
	void __iomem *config = tdev->noc.regs + BH_WINDOW_CONFIG(BH_FIRST_WINDOW + window);
	u64 target = FIELD_PREP(BH_WINDOW_ADDR, base >> BH_WINDOW_SHIFT) |
		     FIELD_PREP(BH_WINDOW_XY, xy);

	writel(lower_32_bits(target), config);
	writel(upper_32_bits(target), config + 4);
	writel(BH_WINDOW_STRICT, config + 8);
}

static int bh_start_board(struct tt_device *tdev)
{
	if (readl(tdev->noc.regs + BH_PCIE_NODE_ID) == U32_MAX) {
		drm_err(&tdev->drm, "the card reads as all ones\n");
		return -ENODEV;
	}
	/* As the vendor does: longer reads of host memory need fewer requests. */
	pcie_set_readrq(tdev->pdev, SZ_4K);
	return tt_arc_start(tdev, BH_ARC_XY) ?: tt_arc_call(tdev, BH_MSG_ACTIVE, 0);
}

/* Translation puts the working columns first, at 1-7 and 10-16. The last one dispatches. */
static int bh_read_grid(struct tt_device *tdev)
{
	static const u8 die_column[BH_COLUMNS] = {
		1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10
	};
	u32 enabled = tt_arc_telemetry(tdev, TT_TAG_TENSIX_COLUMNS, GENMASK(BH_COLUMNS - 1, 0));
	struct tt_topology *topology = &tdev->topology;
	unsigned int columns = hweight32(enabled);

	if (enabled >> BH_COLUMNS || columns < 2) {
		drm_err(&tdev->drm, "unusable mask of Tensix columns %#x\n", enabled);
		return -ENODEV;
	}

	for (unsigned int i = 0; i < BH_COLUMNS; i++) {
		if (!(enabled & BIT(i)))
			topology->fused_columns |= BIT(die_column[i]);
	}
	for (unsigned int x = 0; x < columns; x++)
		topology->noc_x[x] = x < 7 ? x + 1 : x + 3;
	for (unsigned int y = 0; y < BH_ROWS; y++) {
		topology->noc_y[y] = BH_FIRST_ROW + y;
		topology->service[y] = TT_NOC_XY(topology->noc_x[columns - 1], BH_FIRST_ROW + y);
	}
	topology->grid_width = columns - 1;
	topology->grid_height = BH_ROWS;
	topology->num_service = BH_ROWS;
	return 0;
}

/*
 * Translation moves a fused channel to the last place. A channel can deadlock
 * or drop requests unless each NoC keeps to an endpoint of its own, and NoC 0's
 * must be the one that ARC polls.
 */
static int bh_read_dram(struct tt_device *tdev)
{
	const u32 all = GENMASK(BH_DRAM_CHANNELS - 1, 0);
	unsigned long enabled = tt_arc_telemetry(tdev, TT_TAG_GDDR_ENABLED, all);
	u32 status = tt_arc_telemetry(tdev, TT_TAG_GDDR_STATUS, 0x5555);
	struct tt_topology *topology = &tdev->topology;
	unsigned int banks = hweight_long(enabled), channel;

	if (enabled & ~all || banks < BH_DRAM_CHANNELS - 1) {
		drm_err(&tdev->drm, "unusable mask of DRAM channels %#lx\n", enabled);
		return -ENODEV;
	}
	for_each_set_bit(channel, &enabled, BH_DRAM_CHANNELS) {
		if ((status >> 2 * channel & 3) != BH_GDDR_TRAINED) {
			drm_err(&tdev->drm, "DRAM channel %u is not trained: status %#x\n",
				channel, status);
			return -ENODEV;
		}
	}

	for (unsigned int bank = 0; bank < banks; bank++) {
		unsigned int x = 17 + bank / 4, y = 12 + 3 * (bank % 4);
		bool first = enabled == all && bank >= 1 && bank <= 3;

		topology->dram[0][bank] = TT_NOC_XY(x, y + (first ? 0 : 2));
		topology->dram[1][bank] = TT_NOC_XY(x, y + 1);
	}
	topology->num_dram_banks = banks;
	topology->fused_dram = all & ~enabled;
	return 0;
}

static int bh_read_topology(struct tt_device *tdev)
{
	if (!tt_arc_telemetry(tdev, TT_TAG_NOC_TRANSLATION, 1)) {
		drm_err(&tdev->drm, "NoC translation is off: update the board's firmware\n");
		return -ENODEV;
	}

	return bh_read_grid(tdev) ?: bh_read_dram(tdev);
}

static int bh_set_power(struct tt_device *tdev, enum tt_power power)
{
	u32 message = BH_MSG_POWER | BH_POWER_THREE_FLAGS;
	bool busy = power == TT_POWER_BUSY;
	int err;

	if (power != TT_POWER_OFF)
		message |= BH_POWER_GDDR | BH_POWER_TENSIX;
	if (busy)
		message |= BH_POWER_MAX_AICLK;

	/* Older board firmware gates nothing, and only takes requests for the clock. */
	err = tt_arc_call(tdev, message, 0);
	if (err == -EOPNOTSUPP)
		err = tt_arc_call(tdev, busy ? BH_MSG_GO_BUSY : BH_MSG_GO_IDLE, 0);

	if (!err && power == TT_POWER_OFF)
		err = tt_arc_call(tdev, BH_MSG_INACTIVE, 0);
	return err;
}

static int bh_reset_tensix(struct tt_device *tdev)
{
	return tt_arc_call(tdev, BH_MSG_RESET_TENSIX, 0) ?: tt_arc_call(tdev, BH_MSG_NOC_INIT, 0);
}

/* This way needs no NoC. A bit of the command register shows whether it happened. */
static bool bh_reset_by_config(struct tt_device *tdev)
{
	struct pci_dev *pdev = tdev->pdev;
	u16 command;

	if (pdev->cfg_size <= BH_RESET_TIMER_TARGET)
		return false;

	pci_read_config_word(pdev, PCI_COMMAND, &command);
	pci_write_config_word(pdev, PCI_COMMAND, command | PCI_COMMAND_PARITY);
	pci_write_config_dword(pdev, BH_RESET_TIMER_TARGET, 1);
	pci_write_config_dword(pdev, BH_RESET_TIMER_CONTROL, BH_RESET_TIMER_FIRE);
	if (tt_noc_await_link(tdev))
		return false;

	pci_read_config_word(pdev, PCI_COMMAND, &command);
	return !(command & PCI_COMMAND_PARITY);
}

static int bh_reset_chip(struct tt_device *tdev)
{
	if (bh_reset_by_config(tdev))
		return 0;
	return tt_arc_post(tdev, BH_MSG_RESET, 0) ?: tt_noc_await_link(tdev);
}

const struct tt_chip tt_blackhole = {
	.arch = DRM_TT_ARCH_BLACKHOLE,
	.name = "Blackhole",
	.firmware = BH_FIRMWARE,
	.has_msi = true,
	.dma_bits = 58,
	.max_mapping = 64ULL * SZ_1G,
	.l1_size = 1536 * SZ_1K,
	.dram_bank_size = 0xff000000,
	.dram_align = 64,
	.max_clock_mhz = 1350,
	.window_size = BIT(BH_WINDOW_SHIFT),
	.windows_offset = BH_FIRST_WINDOW << BH_WINDOW_SHIFT,
	.regs_offset = BH_REGS,
	.regs_size = SZ_2M,
	.stream_pushed = 0x28,
	.stream_popped = 0x20,
	.aim_window = bh_aim_window,
	.read_arc = tt_arc_read,
	.start_board = bh_start_board,
	.read_topology = bh_read_topology,
	.set_power = bh_set_power,
	.reset_tensix = bh_reset_tensix,
	.reset_chip = bh_reset_chip,
};
