// SPDX-License-Identifier: GPL-2.0
/* Loading, starting and halting the dispatch and worker firmware. */

#include <linux/dma-mapping.h>
#include <linux/firmware.h>
#include <linux/sizes.h>

#include <drm/drm_print.h>

#include "tt_fw.h"
#include "tt_irq.h"
#include "tt_noc.h"
#include "tt_records.h"
#include "tt_tile.h"

#define TT_FW_MAX_SIZE		SZ_1M
#define TT_FW_MIN_CODE_SIZE	SZ_4K	/* of the region for programs in L1 */

/* Firmware that has had this long by both clocks to answer is dead. */
#define TT_FW_ANSWER_MS		250
#define TT_FW_ANSWER_CYCLES	20000000

static bool tt_fw_fits(u32 start, u32 size, u32 limit)
{
	return IS_ALIGNED(start | size, 4) && (u64)start + size <= limit;
}

static int tt_fw_check(struct tt_device *tdev, const struct firmware *file)
{
	const struct tt_fw_header *header = (const void *)file->data;
	const char *name = tdev->chip->firmware;
	struct device *dev = tdev->drm.dev;
	u32 l1_size = tdev->chip->l1_size;

	if (file->size < sizeof(*header) || header->magic != TT_FW_MAGIC)
		return dev_err_probe(dev, -EINVAL, "%s is not tt_accel firmware\n", name);
	if (header->abi_version != TT_FW_ABI_VERSION)
		return dev_err_probe(dev, -EINVAL,
				     "%s has interface version %u, but the driver needs %u\n",
				     name, header->abi_version, TT_FW_ABI_VERSION);
	if (header->pci_device != tdev->pdev->device)
		return dev_err_probe(dev, -EINVAL, "%s is for device %04x, not %04x\n",
				     name, header->pci_device, tdev->pdev->device);
	if (header->file_size != file->size || file->size > TT_FW_MAX_SIZE)
		return dev_err_probe(dev, -EINVAL, "%s has %zu bytes, but its header says %u\n",
				     name, file->size, header->file_size);
	if (!tt_fw_fits(header->loader_offset, header->loader_size, file->size) ||
	    !tt_fw_fits(header->params_ptr, sizeof(u64), l1_size) ||
	    !tt_fw_fits(header->control, sizeof(struct tt_fw_control), l1_size) ||
	    !IS_ALIGNED(header->code_base | header->heap_base, 64) ||
	    header->mailbox >= header->code_base || header->heap_base >= l1_size ||
	    (u64)header->code_base + TT_FW_MIN_CODE_SIZE > header->heap_base)
		return dev_err_probe(dev, -EINVAL, "%s has a damaged header\n", name);
	return 0;
}

/* A copy is kept, so that recovery needs neither the file system nor new memory. */
int tt_fw_init(struct tt_device *tdev)
{
	const struct firmware *file __free(firmware) = NULL;
	struct device *dev = tdev->drm.dev;
	int err;

	err = request_firmware_direct(&file, tdev->chip->firmware, dev);
	if (err)
		return dev_err_probe(dev, err, "cannot load firmware %s\n", tdev->chip->firmware);

	err = tt_fw_check(tdev, file);
	if (err)
		return err;
	memcpy(&tdev->fw.header, file->data, sizeof(tdev->fw.header));

	tdev->fw.status = dmam_alloc_coherent(dev, sizeof(*tdev->fw.status), &tdev->fw.status_addr,
					      GFP_KERNEL);
	if (!tdev->fw.status)
		return -ENOMEM;

	err = tt_dma_alloc(tdev, &tdev->fw.params, sizeof(struct tt_boot_params), DMA_TO_DEVICE) ?:
	      tt_dma_alloc(tdev, &tdev->fw.file, file->size, DMA_TO_DEVICE);
	if (err)
		return err;

	memcpy(tdev->fw.file.cpu, file->data, file->size);
	dma_sync_sgtable_for_device(dev, &tdev->fw.file.sgt, DMA_TO_DEVICE);
	return 0;
}

void tt_fw_fini(struct tt_device *tdev)
{
	tt_dma_free(tdev, &tdev->fw.file);
	tt_dma_free(tdev, &tdev->fw.params);
}

/*
 * Hold every core in reset: dispatch first, since it releases the others. One
 * multicast would do it, but can hang the NoC if it meets one of the card's.
 */
void tt_fw_halt(struct tt_device *tdev)
{
	const struct tt_topology *topology = &tdev->topology;

	for (unsigned int i = 0; i < topology->num_service; i++)
		tt_noc_write32(tdev, topology->service[i], TENSIX_SOFT_RESET, SOFT_RESET_ALL_CORES);

	for (unsigned int y = 0; y < topology->grid_height; y++) {
		for (unsigned int x = 0; x < topology->grid_width; x++)
			tt_noc_write32(tdev, TT_NOC_XY(topology->noc_x[x], topology->noc_y[y]),
				       TENSIX_SOFT_RESET, SOFT_RESET_ALL_CORES);
	}

	/* In a strict window, a read returns only after the writes before it. */
	tt_noc_read32(tdev, topology->service[0], TENSIX_SOFT_RESET);
}

/* Returns U64_MAX if the card does not answer. */
u64 tt_fw_cycles(struct tt_device *tdev)
{
	u32 xy = tdev->topology.service[0];
	u32 high = tt_noc_read32(tdev, xy, TENSIX_CYCLES_HIGH);
	u32 low = tt_noc_read32(tdev, xy, TENSIX_CYCLES_LOW);

	/* If the low half wrapped meanwhile, then its wrap is itself a valid sample. */
	if (tt_noc_read32(tdev, xy, TENSIX_CYCLES_HIGH) != high)
		return (u64)(high + 1) << 32;
	return (u64)high << 32 | low;
}

/* Ask now and then whether firmware that was given work at @asked->jiffies is dead. */
bool tt_fw_overdue(struct tt_device *tdev, struct tt_fw_asked *asked)
{
	u64 now;

	if (time_after(jiffies, asked->jiffies + msecs_to_jiffies(tt_boot_timeout_ms)))
		return true;
	if (!asked->cycles) {
		asked->cycles = tt_fw_cycles(tdev);
		return false;
	}
	if (!time_after(jiffies, asked->jiffies + msecs_to_jiffies(TT_FW_ANSWER_MS)))
		return false;

	now = tt_fw_cycles(tdev);
	return now == U64_MAX || now - asked->cycles > TT_FW_ANSWER_CYCLES;
}

/* Wait for something that live firmware does at once. */
int tt_fw_await(struct tt_device *tdev, bool (*answered)(struct tt_device *tdev))
{
	struct tt_fw_asked asked = { .jiffies = jiffies };

	for (u32 ns = TT_POLL_MIN_NS; wait_event_hrtimeout(tdev->control_done, answered(tdev), ns);
	     ns = tt_irq_next_poll(ns)) {
		if (tt_fw_overdue(tdev, &asked))
			return answered(tdev) ? 0 : -ETIMEDOUT;
	}
	return 0;
}

static void tt_fw_write_params(struct tt_device *tdev, bool wipe)
{
	const struct tt_topology *topology = &tdev->topology;
	struct tt_boot_params *params = tdev->fw.params.cpu;

	*params = (struct tt_boot_params){
		.file_addr = tdev->fw.file.map.addr,
		.status_addr = tdev->fw.status_addr,
		.control_ring_addr = tdev->control_ring.buffer.map.addr,
		.control_ring_size = tdev->control_ring.size,
		.control_position = tdev->control_ring.tail,
		.control_seq = tdev->control_seq,
		.flags = (wipe ? TT_BOOT_WIPE : 0) | (tt_split_dispatch ? TT_BOOT_SPLIT : 0),
		.grid_width = topology->grid_width,
		.grid_height = topology->grid_height,
		.num_service = topology->num_service,
		.num_dram_banks = topology->num_dram_banks,
	};
	tt_records_boot_params(tdev, params);
	memcpy(params->noc_x, topology->noc_x, sizeof(params->noc_x));
	memcpy(params->noc_y, topology->noc_y, sizeof(params->noc_y));
	memcpy(params->service, topology->service, sizeof(params->service));
	memcpy(params->dram, topology->dram, sizeof(params->dram));
	dma_sync_sgtable_for_device(tdev->drm.dev, &tdev->fw.params.sgt, DMA_TO_DEVICE);
}

static bool tt_fw_ready(struct tt_device *tdev)
{
	return READ_ONCE(tdev->fw.status->state) == TT_FW_READY;
}

/* Every core must be halted. With @wipe, the firmware clears all L1 first. */
int tt_fw_boot(struct tt_device *tdev, bool wipe)
{
	const struct tt_fw_header *header = &tdev->fw.header;
	const u32 *loader = tdev->fw.file.cpu + header->loader_offset;
	dma_addr_t params = tdev->fw.params.map.addr;
	u32 xy = tdev->topology.service[0];

	lockdep_assert_held(&tdev->reset_lock);

	memset(tdev->fw.status, 0, sizeof(*tdev->fw.status));
	tt_ring_empty(&tdev->control_ring);
	tt_fw_write_params(tdev, wipe);
	tdev->fw.control = tt_noc_aim_doorbell(tdev, xy, header->control);

	for (u32 i = 0; i < header->loader_size / 4; i++)
		tt_noc_write32(tdev, xy, 4 * i, loader[i]);
	tt_noc_write32(tdev, xy, header->params_ptr, lower_32_bits(params));
	tt_noc_write32(tdev, xy, header->params_ptr + 4, upper_32_bits(params));
	tt_noc_write32(tdev, xy, TENSIX_SOFT_RESET, SOFT_RESET_ALL_CORES & ~SOFT_RESET_BRISC);

	return tt_fw_await(tdev, tt_fw_ready);
}
