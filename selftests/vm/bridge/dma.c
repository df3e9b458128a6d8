// SPDX-License-Identifier: GPL-2.0
/*
 * The card's way to guest memory and to the interrupt controller. QEMU's proxy bypasses its IOMMU,
 * so the VT-d tables are walked here, on every access: there is no IOTLB.
 */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bridge.h"

#define PAGE_BYTES		4096ULL
#define ADDRESS_MASK		0x000ffffffffff000ULL
#define REPORTED_FAULTS		8

#define VTD_STATUS		0xfed9001c
#define VTD_STATUS_TRANSLATING	(1U << 31)
#define VTD_STATUS_REMAPPING	(1U << 25)
#define VTD_ROOT_TABLE		0xfed90020
#define VTD_REMAP_TABLE		0xfed900b8
#define VTD_ENTRY_BYTES		16ULL

#define ENTRY_PRESENT		1
#define CONTEXT_PASS_THROUGH	8
#define PTE_READ		1
#define PTE_WRITE		2
#define PTE_LARGE		0x80

#define MSI_BASE		0xfee00000
#define MSI_REMAPPABLE		0x10
#define MSI_SUBHANDLE		0x08

static const struct card *card;
static struct card_state *state;
static uint8_t *memory;

/* Linux sets these before any driver binds; they are read again after a config write. */
static struct {
	bool known;
	uint32_t status;
	uint64_t root_table;
	uint64_t remap_table;
} iommu;

static __attribute__((format(printf, 1, 2))) uint64_t qtest(const char *format, ...)
{
	char line[64];
	ssize_t size;
	va_list args;

	va_start(args, format);
	size = vsnprintf(line, sizeof(line), format, args);
	va_end(args);

	if (pthread_mutex_lock(&card->shared->qtest_lock) == EOWNERDEAD)
		pthread_mutex_consistent(&card->shared->qtest_lock);
	size = write_all(card->qtest, line, size) ? read(card->qtest, line, sizeof(line) - 1) : 0;
	pthread_mutex_unlock(&card->shared->qtest_lock);

	/* QEMU writes each answer, "OK" or "OK VALUE", in one piece, until it has gone. */
	if (size < 3)
		return 0;
	line[size] = '\0';
	return strtoull(line + 2, NULL, 16);
}

static void read_iommu_registers(void)
{
	if (iommu.known || !card->options->iommu)
		return;
	iommu.status = qtest("readl %#x\n", VTD_STATUS);
	iommu.root_table = qtest("readq %#x\n", VTD_ROOT_TABLE);
	iommu.remap_table = qtest("readq %#x\n", VTD_REMAP_TABLE);
	iommu.known = true;
}

static uint8_t *guest_memory(uint64_t physical)
{
	uint64_t size = card->options->memory;
	uint64_t low = size < LOW_MEMORY ? size : LOW_MEMORY;

	if (physical < low)
		return memory + physical;
	if (physical - (1ULL << 32) < size - low)
		return memory + low + (physical - (1ULL << 32));
	return NULL;
}

static uint64_t table_word(uint64_t table, uint64_t offset)
{
	uint64_t *word = (uint64_t *)guest_memory((table & ADDRESS_MASK) + offset);

	/* Orders the entry before the table that it points to. */
	return word ? __atomic_load_n(word, __ATOMIC_ACQUIRE) : 0;
}

static unsigned int requester_id(void)
{
	return (FIRST_CARD_SLOT + card->index) << 3;
}

/* Returns NULL, having made @address physical, or the reason for a fault. */
static const char *translate(uint64_t *address, bool write)
{
	uint64_t offset = requester_id() * VTD_ENTRY_BYTES;
	uint64_t bus = table_word(iommu.root_table, 0);
	uint64_t entry = bus & ENTRY_PRESENT ? table_word(bus, offset) : 0;
	unsigned int shift;

	if (!(entry & ENTRY_PRESENT))
		return "the IOMMU blocks this card";
	if (entry & CONTEXT_PASS_THROUGH)
		return NULL;

	shift = 30 + 9 * (table_word(bus, offset + 8) & 3);
	if (*address >> shift)
		return "the address is not mapped";
	do {
		shift -= 9;
		entry = table_word(entry, (*address >> shift & 511) * sizeof(entry));
		if (!(entry & (PTE_READ | PTE_WRITE)))
			return "the address is not mapped";
		if (!(entry & (write ? PTE_WRITE : PTE_READ)))
			return write ? "the page is read-only" : "the page is write-only";
	} while (shift > 12 && !(entry & PTE_LARGE));

	*address = (entry & ADDRESS_MASK) + (*address & ((1ULL << shift) - 1));
	return NULL;
}

static void report_fault(const char *access, uint64_t address, const char *reason)
{
	if (state->dma_faults++ < REPORTED_FAULTS)
		warnx("card %u: DMA fault: %s 0x%" PRIx64 ": %s", card->index, access, address,
		      reason);
}

static uint8_t *resolve(uint64_t address, bool write)
{
	uint64_t physical = address;
	const char *reason = NULL;
	uint8_t *host;

	if (iommu.status & VTD_STATUS_TRANSLATING)
		reason = translate(&physical, write);
	host = reason ? NULL : guest_memory(physical);
	if (!host)
		report_fault(write ? "write to" : "read from", address,
			     reason ?: "no memory is there");
	return host;
}

/* Returns NULL, having made the message one of the plain format, or the reason for a fault. */
static const char *remap_interrupt(uint64_t *address, uint32_t *data)
{
	uint64_t index = (*address >> 5 & 0x7fff) | (*address & 4) << 13;
	uint64_t entry, source;

	if (!(*address & MSI_REMAPPABLE))
		return "the interrupt is not a remapped one";
	if (*address & MSI_SUBHANDLE)
		index += *data & 0xffff;
	if (index >= 2U << (iommu.remap_table & 15))
		return "the interrupt is beyond the remapping table";

	entry = table_word(iommu.remap_table, index * VTD_ENTRY_BYTES);
	source = table_word(iommu.remap_table, index * VTD_ENTRY_BYTES + 8);
	if (!(entry & ENTRY_PRESENT) || (source & 0xffff) != requester_id())
		return "the interrupt is not this card's";

	/* Destination, its mode and the redirection hint; then the vector and the delivery mode. */
	*address = MSI_BASE | (entry >> 40 & 0xff) << 12 | (entry & 0xc);
	*data = (entry >> 16 & 0xff) | (entry >> 5 & 7) << 8;
	return NULL;
}

static void send_interrupt(uint64_t address, const void *buf, uint32_t size)
{
	const char *reason = NULL;
	uint32_t data = 0;

	if (size == sizeof(data))
		memcpy(&data, buf, size);
	else
		reason = "an interrupt is a write of 4 bytes";
	if (!reason && (iommu.status & VTD_STATUS_REMAPPING))
		reason = remap_interrupt(&address, &data);
	if (reason)
		report_fault("write to", address, reason);
	else
		qtest("writel 0x%" PRIx64 " 0x%x\n", address, data);
}

/* A store of one word must not tear under a guest that polls it, which memcpy() cannot promise. */
static void store(uint8_t *to, const void *from, uint32_t size)
{
	uint64_t word;

	if (((uintptr_t)to | size) % sizeof(word)) {
		memcpy(to, from, size);
		return;
	}
	for (uint32_t done = 0; done < size; done += sizeof(word)) {
		memcpy(&word, from + done, sizeof(word));
		/* Writes land in the order of their addresses, as on PCIe. */
		__atomic_store_n((uint64_t *)(to + done), word, __ATOMIC_RELEASE);
	}
}

static uint32_t within_page(uint64_t address, uint32_t size)
{
	uint32_t rest = PAGE_BYTES - address % PAGE_BYTES;

	return size < rest ? size : rest;
}

void dma_read(uint64_t address, void *buf, uint32_t size)
{
	read_iommu_registers();
	for (uint32_t done = 0, part; done < size; done += part) {
		uint8_t *host = NULL;

		if (config_bus_master(&state->config))
			host = resolve(address + done, false);
		part = within_page(address + done, size - done);
		if (host)
			memcpy(buf + done, host, part);
		else
			memset(buf + done, 0xff, part);
	}
}

void dma_write(uint64_t address, const void *buf, uint32_t size)
{
	if (!config_bus_master(&state->config))
		return;
	read_iommu_registers();
	if (address >> 20 == MSI_BASE >> 20) {
		send_interrupt(address, buf, size);
		return;
	}
	for (uint32_t done = 0, part; done < size; done += part) {
		uint8_t *host = resolve(address + done, true);

		part = within_page(address + done, size - done);
		if (host)
			store(host, buf + done, part);
	}
}

void dma_config_changed(void)
{
	iommu.known = false;
}

void dma_init(const struct card *our_card)
{
	card = our_card;
	state = &card->shared->cards[card->index];
	memory = mmap(NULL, card->options->memory, PROT_READ | PROT_WRITE, MAP_SHARED, card->memory,
		      0);
	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the guest's memory");
}
