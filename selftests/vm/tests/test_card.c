// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <string.h>

#include "../../card/card_abi.h"
#include "test_card.h"

static void (*dma_read)(uint64_t bus_addr, void *buf, uint32_t size);
static void (*dma_write)(uint64_t bus_addr, const void *buf, uint32_t size);
static uint32_t registers[TEST_DIE / 4];

void libttsim_set_pci_dma_mem_callbacks(typeof(dma_read) read, typeof(dma_write) write)
{
	dma_read = read;
	dma_write = write;
}

void libttsim_init(void)
{
}

void libttsim_exit(void)
{
}

void libttsim_clock(uint32_t cycles)
{
}

const char *card_set_option(const char *name, const char *value)
{
	return strcmp(name, "chip") == 0 ? NULL : "there is no such option";
}

bool card_run(uint64_t wall_ns)
{
	return false;
}

uint32_t libttsim_pci_config_rd32(uint32_t bdf, uint32_t offset)
{
	if (offset == 0)
		return (uint32_t)TEST_CARD_DEVICE << 16 | TEST_CARD_VENDOR;
	return offset == 8 ? 0x12000000 : 0;
}

void libttsim_pci_mem_rd_bytes(uint64_t addr, void *buf, uint32_t size)
{
	if (addr - CARD_BAR0_BASE >= TEST_DIE)
		errx(3, "the test card was told to die");
	memcpy(buf, &registers[(addr - CARD_BAR0_BASE) / 4], 4);
}

void libttsim_pci_mem_wr_bytes(uint64_t addr, const void *buf, uint32_t size)
{
	uint64_t offset = addr - CARD_BAR0_BASE, address;

	memcpy(&address, registers, sizeof(address));
	if (offset == TEST_READ)
		dma_read(address, &registers[TEST_DATA / 4], 4);
	else if (offset == TEST_WRITE)
		dma_write(address, &registers[TEST_DATA / 4], 4);
	else if (offset <= TEST_DATA)
		memcpy(&registers[offset / 4], buf, 4);
}
