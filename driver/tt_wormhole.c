// SPDX-License-Identifier: GPL-2.0
/* What is particular to Wormhole. */

#include <linux/bitfield.h>
#include <linux/iopoll.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include <drm/drm_print.h>

#include "tt_arc.h"
#include "tt_device.h"
#include "tt_noc.h"

#define WH_FIRMWARE		"tt_accel/wormhole.bin"

/* The last two windows of 2 MiB. */
#define WH_FIRST_WINDOW		164
#define WH_WINDOWS		0x0ac00000
#define WH_WINDOW_SHIFT		21
#define WH_REGS			0x1fc00000
#define WH_WINDOW_CONFIG(n)	(8 * (n))
#define   WH_WINDOW_ADDR	GENMASK_ULL(14, 0)
#define   WH_WINDOW_XY		GENMASK_ULL(26, 15)
#define   WH_WINDOW_STRICT	BIT_ULL(41)

/* ARC's memory and its reset unit are among the registers too, so they need no NoC. */
#define WH_ARC_MEMORY		0x280000
#define WH_ARC_SCRATCH(n)	(0x330060 + 4 * (n))
#define WH_ARC_POST_CODE	WH_ARC_SCRATCH(0)
#define   WH_ARC_RUNNING	0xc0de		/* in the high half */
#define WH_ARC_VALUE		WH_ARC_SCRATCH(3)
#define WH_ARC_MESSAGE		WH_ARC_SCRATCH(5)
#define   WH_ARC_REQUEST	0xaa00
#define WH_ARC_CONTROL		0x330100
#define   WH_ARC_INTERRUPT	BIT(16)
#define WH_ARC_TELEMETRY_DIR	0x3301d0
#define WH_ARC_TELEMETRY_DATA	0x3301d4

#define WH_MSG_GO_BUSY		0x52
#define WH_MSG_GO_IDLE		0x54
#define WH_MSG_RESET		0x56
#define WH_MSG_FUSED_ROWS	0x57
#define WH_MSG_ACTIVE		0xa0
#define WH_MSG_INACTIVE		0xa3

/* The card reaches the host through the outbound iATU, and only at these addresses. */
#define WH_LAST_BUS_ADDR	0xfffdffff
#define WH_IATU_BAR		2
#define WH_IATU_REGIONS		16
#define WH_IATU_REGION(n)	(0x1200 + 0x200 * (n))
#define WH_IATU_TYPE		0x00
#define WH_IATU_CONTROL		0x04
#define   WH_IATU_ENABLE	BIT(31)
#define   WH_IATU_BYPASSES	(BIT(27) | BIT(21) | BIT(19))
#define WH_IATU_BASE_LO		0x08
#define WH_IATU_BASE_HI		0x0c
#define WH_IATU_LIMIT		0x10
#define WH_IATU_TARGET_LO	0x14
#define WH_IATU_TARGET_HI	0x18

#define WH_GRID_WIDTH		10
#define WH_GRID_HEIGHT		12
#define WH_COLUMNS		8
#define WH_ROWS			10
#define WH_MIN_ROWS		8
/* Where translation puts the first column and the first working row. */
#define WH_FIRST_TRANSLATED	18
#define WH_TILE_POSITION	0xffb20138

MODULE_FIRMWARE(WH_FIRMWARE);

static int wh_init(struct tt_device *tdev)
{
	struct pci_dev *pdev = tdev->pdev;

	if (pci_resource_len(pdev, WH_IATU_BAR) < WH_IATU_REGION(WH_IATU_REGIONS))
		return dev_err_probe(&pdev->dev, -ENODEV, "BAR2 is missing or too small: %pR\n",
				     &pdev->resource[WH_IATU_BAR]);

	/* No mask can say this. */
	pdev->dev.bus_dma_limit = min_not_zero(pdev->dev.bus_dma_limit, (u64)WH_LAST_BUS_ADDR);
	tdev->noc.iatu = devm_ioremap_resource(&pdev->dev, &pdev->resource[WH_IATU_BAR]);
	return PTR_ERR_OR_ZERO(tdev->noc.iatu);
}

static void wh_aim_window(struct tt_device *tdev, unsigned int window, u32 xy, u64 base)
{
	void __iomem *config = tdev->noc.regs + WH_WINDOW_CONFIG(WH_FIRST_WINDOW + window);
	u64 target = FIELD_PREP(WH_WINDOW_ADDR, base >> WH_WINDOW_SHIFT) |
		     FIELD_PREP(WH_WINDOW_XY, xy) | WH_WINDOW_STRICT;

	writel(lower_32_bits(target), config);
	writel(upper_32_bits(target), config + 4);
}

static u32 wh_read_arc(struct tt_device *tdev, u32 addr)
{
	return readl(tdev->noc.regs + WH_ARC_MEMORY + addr - TT_ARC_MEMORY);
}

static int wh_arc_post(struct tt_device *tdev, u8 code)
{
	void __iomem *regs = tdev->noc.regs;
	u32 control;

	lockdep_assert_held(&tdev->reset_lock);

	/* ARC clears the bit when it has taken the last message. */
	if (readl_poll_timeout(regs + WH_ARC_CONTROL, control, !(control & WH_ARC_INTERRUPT), 100,
			       TT_ARC_REPLY_TIMEOUT_US))
		return -ETIMEDOUT;

	writel(0, regs + WH_ARC_VALUE);
	writel(WH_ARC_REQUEST | code, regs + WH_ARC_MESSAGE);
	writel(control | WH_ARC_INTERRUPT, regs + WH_ARC_CONTROL);
	return 0;
}

/* A result is left in WH_ARC_VALUE. */
static int wh_arc_call(struct tt_device *tdev, u8 code)
{
	u32 reply;
	int err;

	err = wh_arc_post(tdev, code) ?:
	      readl_poll_timeout(tdev->noc.regs + WH_ARC_MESSAGE, reply,
				 lower_16_bits(reply) == code || reply == U32_MAX, 100,
				 TT_ARC_REPLY_TIMEOUT_US);
	if (err)
		return err;
	return upper_16_bits(reply) ? -EIO : 0;
}

/* One region passes every address unchanged. Another driver may have left others. */
static void wh_open_host_window(struct tt_device *tdev)
{
	void __iomem *region = tdev->noc.iatu + WH_IATU_REGION(0);

	for (unsigned int i = 0; i < WH_IATU_REGIONS; i++)
		writel(0, tdev->noc.iatu + WH_IATU_REGION(i) + WH_IATU_CONTROL);

	writel(0, region + WH_IATU_BASE_LO);
	writel(0, region + WH_IATU_BASE_HI);
	writel(0, region + WH_IATU_TARGET_LO);
	writel(0, region + WH_IATU_TARGET_HI);
	writel(WH_LAST_BUS_ADDR, region + WH_IATU_LIMIT);
	writel(0, region + WH_IATU_TYPE);
	writel(WH_IATU_ENABLE | WH_IATU_BYPASSES, region + WH_IATU_CONTROL);
}

static int wh_start_board(struct tt_device *tdev)
{
	void __iomem *regs = tdev->noc.regs;
	u32 code;
	int err;

	err = readl_poll_timeout(regs + WH_ARC_POST_CODE, code,
				 code == U32_MAX || upper_16_bits(code) == WH_ARC_RUNNING,
				 10 * USEC_PER_MSEC, TT_ARC_BOOT_TIMEOUT_US);
	if (code == U32_MAX) {
		drm_err(&tdev->drm, "the card reads as all ones\n");
		return -ENODEV;
	}
	if (err) {
		drm_err(&tdev->drm, "the board's firmware did not start: status %#x\n", code);
		return err;
	}

	err = wh_arc_call(tdev, WH_MSG_ACTIVE);
	if (err)
		return err;

	/* Nothing that the driver depends on is there, and older firmware has none. */
	if (tt_arc_find_telemetry(tdev, readl(regs + WH_ARC_TELEMETRY_DIR),
				  readl(regs + WH_ARC_TELEMETRY_DATA)))
		drm_info(&tdev->drm, "no telemetry: update the board's firmware\n");
	wh_open_host_window(tdev);
	return 0;
}

/* Translation puts the working rows first. The last column dispatches. */
static int wh_read_grid(struct tt_device *tdev)
{
	static const u8 die_row[WH_ROWS] = { 11, 1, 10, 2, 9, 3, 8, 4, 7, 5 };
	const u32 corner = TT_NOC_XY(WH_FIRST_TRANSLATED, WH_FIRST_TRANSLATED);
	struct tt_topology *topology = &tdev->topology;
	u32 fused, working = 0;
	unsigned int rows;
	int err;

	err = wh_arc_call(tdev, WH_MSG_FUSED_ROWS);
	if (err)
		return err;

	fused = readl(tdev->noc.regs + WH_ARC_VALUE);
	if (fused >> WH_ROWS || WH_ROWS - hweight32(fused) < WH_MIN_ROWS) {
		drm_err(&tdev->drm, "unusable mask of fused Tensix rows %#x\n", fused);
		return -ENODEV;
	}
	for (unsigned int i = 0; i < WH_ROWS; i++) {
		if (fused & BIT(i))
			topology->fused_rows |= BIT(die_row[i]);
		else
			working |= BIT(die_row[i]);
	}

	/* Until that is known, a translated position could name a tile that hangs the NoC. */
	if ((tt_noc_read32(tdev, TT_NOC_XY(1, __ffs(working)), WH_TILE_POSITION) & 0xfff) !=
	    corner) {
		drm_err(&tdev->drm, "NoC translation is off: update the board's firmware\n");
		return -ENODEV;
	}

	rows = hweight32(working);
	for (unsigned int x = 0; x < WH_COLUMNS; x++)
		topology->noc_x[x] = WH_FIRST_TRANSLATED + x;
	for (unsigned int y = 0; y < rows; y++) {
		topology->noc_y[y] = WH_FIRST_TRANSLATED + y;
		topology->service[y] = corner + TT_NOC_XY(WH_COLUMNS - 1, y);
	}
	topology->grid_width = WH_COLUMNS - 1;
	topology->grid_height = rows;
	topology->num_service = rows;
	return 0;
}

/*
 * A bank is one channel. Two channels share three endpoints, and the firmware
 * adds the odd one's offset. Each bank has an endpoint to itself, in as many
 * rows as can be. They are not translated, and NoC 1 counts from the far corner.
 */
static void wh_list_dram(struct tt_topology *topology)
{
	static const u16 endpoints[] = {
		TT_NOC_XY(0, 0), TT_NOC_XY(0, 1), TT_NOC_XY(5, 2), TT_NOC_XY(5, 9),
		TT_NOC_XY(0, 5), TT_NOC_XY(0, 6), TT_NOC_XY(5, 11), TT_NOC_XY(5, 0),
		TT_NOC_XY(5, 3), TT_NOC_XY(5, 8), TT_NOC_XY(5, 7), TT_NOC_XY(5, 6),
	};

	for (unsigned int bank = 0; bank < ARRAY_SIZE(endpoints); bank++) {
		topology->dram[0][bank] = endpoints[bank];
		topology->dram[1][bank] = TT_NOC_XY(WH_GRID_WIDTH - 1, WH_GRID_HEIGHT - 1) -
					  endpoints[bank];
	}
	topology->num_dram_banks = ARRAY_SIZE(endpoints);
}

static int wh_read_topology(struct tt_device *tdev)
{
	wh_list_dram(&tdev->topology);
	return wh_read_grid(tdev);
}

static int wh_set_power(struct tt_device *tdev, enum tt_power power)
{
	int err = wh_arc_call(tdev, power == TT_POWER_BUSY ? WH_MSG_GO_BUSY : WH_MSG_GO_IDLE);

	if (!err && power == TT_POWER_OFF)
		err = wh_arc_call(tdev, WH_MSG_INACTIVE);
	return err;
}

static int wh_reset_chip(struct tt_device *tdev)
{
	return wh_arc_post(tdev, WH_MSG_RESET) ?: tt_noc_await_link(tdev);
}

/* Nothing confirms that it can raise MSI, and its board cannot reset the tiles alone. */
const struct tt_chip tt_wormhole = {
	.arch = DRM_TT_ARCH_WORMHOLE,
	.name = "Wormhole",
	.firmware = WH_FIRMWARE,
	.dma_bits = 32,
	/* An IOMMU aligns a mapping to its size, and the window has holes in both halves. */
	.max_mapping = SZ_1G,
	.l1_size = 1464 * SZ_1K,
	.dram_bank_size = SZ_1G,
	.dram_align = 32,
	.max_clock_mhz = 1000,
	.window_size = BIT(WH_WINDOW_SHIFT),
	.windows_offset = WH_WINDOWS,
	.regs_offset = WH_REGS,
	.regs_size = SZ_4M,
	.stream_pushed = 0x10,
	.stream_popped = 0x0c,
	.init = wh_init,
	.aim_window = wh_aim_window,
	.read_arc = wh_read_arc,
	.start_board = wh_start_board,
	.read_topology = wh_read_topology,
	.set_power = wh_set_power,
	.reset_chip = wh_reset_chip,
};
