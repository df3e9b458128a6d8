// SPDX-License-Identifier: GPL-2.0
#include <linux/pci_regs.h>
#include <string.h>

#include "../../card/card_abi.h"
#include "bridge.h"

#define MSI_CAP		0x50
#define EXPRESS_CAP	0x70

#define BOARD_P150A	0x40
#define BOARD_N150	0x18

/* QEMU's proxy has 32-bit BARs only, which leaves no room for Blackhole's BAR4. */
static const struct {
	uint32_t offset;
	uint32_t size;
	uint64_t card_base;
	bool wormhole_only;
} bars[] = {
	{ PCI_BASE_ADDRESS_0, 512 << 20, CARD_BAR0_BASE, false },
	{ PCI_BASE_ADDRESS_2, 1 << 20, CARD_BAR2_BASE, false },
	{ PCI_BASE_ADDRESS_4, 32 << 20, CARD_BAR4_BASE, true },
};

static void define(struct config_space *config, uint32_t offset, uint32_t size, uint32_t value,
		   uint32_t writable)
{
	memcpy(&config->bytes[offset], &value, size);
	memcpy(&config->writable[offset], &writable, size);
}

void config_init(struct config_space *config, uint32_t ids, uint32_t class, uint32_t subsystem)
{
	bool wormhole = ids >> 16 != BLACKHOLE_DEVICE_ID;
	uint32_t board = wormhole ? BOARD_N150 : BOARD_P150A;

	if (!subsystem)
		subsystem = board << 16 | (ids & 0xffff);

	define(config, PCI_VENDOR_ID, 4, ids, 0);
	define(config, PCI_COMMAND, 2, 0, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER |
	       PCI_COMMAND_PARITY | PCI_COMMAND_SERR | PCI_COMMAND_INTX_DISABLE);
	define(config, PCI_STATUS, 2, PCI_STATUS_CAP_LIST, 0);
	define(config, PCI_CLASS_REVISION, 4, class, 0);
	define(config, PCI_CACHE_LINE_SIZE, 1, 0, 0xff);
	for (size_t i = 0; i < ARRAY_SIZE(bars); i++)
		if (wormhole || !bars[i].wormhole_only)
			define(config, bars[i].offset, 4, 0, ~(bars[i].size - 1));
	define(config, PCI_SUBSYSTEM_VENDOR_ID, 4, subsystem, 0);
	define(config, PCI_CAPABILITY_LIST, 1, MSI_CAP, 0);
	define(config, PCI_INTERRUPT_LINE, 1, 0, 0xff);

	define(config, MSI_CAP, 2, EXPRESS_CAP << 8 | PCI_CAP_ID_MSI, 0);
	define(config, MSI_CAP + PCI_MSI_FLAGS, 2, PCI_MSI_FLAGS_64BIT, PCI_MSI_FLAGS_ENABLE);
	define(config, MSI_CAP + PCI_MSI_ADDRESS_LO, 4, 0, ~3U);
	define(config, MSI_CAP + PCI_MSI_ADDRESS_HI, 4, 0, ~0U);
	define(config, MSI_CAP + PCI_MSI_DATA_64, 2, 0, 0xffff);

	define(config, EXPRESS_CAP, 2, PCI_CAP_ID_EXP, 0);
	define(config, EXPRESS_CAP + PCI_EXP_FLAGS, 2, PCI_EXP_TYPE_RC_END << 4 | 2, 0);
	define(config, EXPRESS_CAP + PCI_EXP_DEVCTL, 2, PCI_EXP_DEVCTL_READRQ_512B, 0x7fff);

	memset(&config->writable[CONFIG_OPTION_WINDOW], 0xff,
	       sizeof(config->writable) - CONFIG_OPTION_WINDOW);
}

static bool in_range(const struct config_space *config, uint32_t offset, uint32_t size)
{
	return size <= sizeof(uint32_t) && offset <= sizeof(config->bytes) - size;
}

uint32_t config_read(const struct config_space *config, uint32_t offset, uint32_t size)
{
	uint32_t value = 0;

	if (!in_range(config, offset, size))
		return ~0U;
	memcpy(&value, &config->bytes[offset], size);
	return value;
}

void config_write(struct config_space *config, uint32_t offset, uint32_t size, uint32_t value)
{
	if (!in_range(config, offset, size))
		return;
	for (uint32_t i = offset; i < offset + size; i++, value >>= 8)
		config->bytes[i] ^= (config->bytes[i] ^ value) & config->writable[i];
}

bool config_decode(const struct config_space *config, uint64_t address, uint64_t *card_address)
{
	for (size_t i = 0; i < ARRAY_SIZE(bars); i++) {
		uint64_t offset = address - config_read(config, bars[i].offset, 4);

		if (offset < bars[i].size) {
			*card_address = bars[i].card_base + offset;
			return true;
		}
	}
	return false;
}

bool config_bus_master(const struct config_space *config)
{
	return config->bytes[PCI_COMMAND] & PCI_COMMAND_MASTER;
}
