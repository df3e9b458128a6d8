// SPDX-License-Identifier: GPL-2.0
/* The PCIe tile as the NoC sees it: outbound windows, the iATU, and DMA to host memory. */
#include <stdlib.h>

#include "noc.h"

#define WINDOW_SHIFT 58
#define WINDOW_SIZE (1ULL << WINDOW_SHIFT)
#define WINDOW_RELAXED 1
#define WINDOW_IATU 4
#define HOST_WINDOWS 8

#define DBI_DEVICE_CONTROL 0xf800000000000078ULL
#define OWN_NIU_BASE 0xffffffffff000000ULL
#define NIU_NODE_ID 0x44
#define NIU_CFG_0 0x100
#define NIU_CFG_0_TRANSLATE BIT(14)

/* Transfers are cut where the bus address crosses this. */
#define BOUNDARY 4096

#define IATU_REGIONS 16
#define IATU_STRIDE 0x200
#define IATU_CTRL1_LARGE BIT(13)
#define IATU_CTRL2_ENABLE BIT(31)

enum iatu_register {
	IATU_CTRL1,
	IATU_CTRL2,
	IATU_BASE_LOW,
	IATU_BASE_HIGH,
	IATU_LIMIT_LOW,
	IATU_TARGET_LOW,
	IATU_TARGET_HIGH,
	IATU_CTRL3,
	IATU_LIMIT_HIGH,
	IATU_REGISTERS
};

static struct {
	uint32_t iatu[IATU_REGIONS][IATU_REGISTERS];
	uint32_t device_control;
	struct pipe to_host, from_host;
	uint64_t last_write; /* when the latest write that keeps its order lands */
} pcie;

void pcie_reset(void)
{
	memset(&pcie, 0, sizeof(pcie));
}

static uint64_t region_base(const uint32_t *region)
{
	return (uint64_t)region[IATU_BASE_HIGH] << 32 | region[IATU_BASE_LOW];
}

static uint64_t region_limit(const uint32_t *region)
{
	bool large = region[IATU_CTRL1] & IATU_CTRL1_LARGE;

	return (uint64_t)region[large ? IATU_LIMIT_HIGH : IATU_BASE_HIGH] << 32 |
	       region[IATU_LIMIT_LOW];
}

static uint32_t *iatu_register(uint32_t offset)
{
	if (offset >= IATU_REGIONS * IATU_STRIDE || offset % IATU_STRIDE / 4 >= IATU_REGISTERS)
		refuse_host("iATU offset %#x is no register of an outbound region", offset);
	return &pcie.iatu[offset / IATU_STRIDE][offset % IATU_STRIDE / 4];
}

uint32_t pcie_iatu_read(uint32_t offset)
{
	return *iatu_register(offset);
}

void pcie_iatu_write(uint32_t offset, uint32_t value)
{
	unsigned int index = offset / IATU_STRIDE;
	const uint32_t *region;

	*iatu_register(offset) = value;
	region = pcie.iatu[index];
	if (region[IATU_CTRL1] & ~IATU_CTRL1_LARGE || region[IATU_CTRL2] & ~IATU_CTRL2_ENABLE ||
	    region[IATU_CTRL3])
		refuse_host("control bits %#x of iATU region %u", value, index);
	if (region[IATU_CTRL2] &&
	    (region_base(region) > region_limit(region) || region_limit(region) >= WINDOW_SIZE))
		refuse_host("iATU region %u is enabled with base %#" PRIx64 " and limit %#" PRIx64,
			    index, region_base(region), region_limit(region));
}

bool pcie_is_host_memory(uint64_t addr)
{
	return addr >> WINDOW_SHIFT < HOST_WINDOWS;
}

static bool translate(struct origin origin, uint64_t addr, uint64_t *bus_addr)
{
	uint64_t offset = addr % WINDOW_SIZE;
	bool matched = false;

	*bus_addr = offset;
	for (unsigned int i = 0; addr >> WINDOW_SHIFT >= WINDOW_IATU && i < IATU_REGIONS; i++) {
		const uint32_t *region = pcie.iatu[i];

		if (!region[IATU_CTRL2] || offset < region_base(region) ||
		    offset > region_limit(region))
			continue;
		if (matched)
			return refuse(origin, "iATU regions overlap at %#" PRIx64, offset);
		matched = true;
		*bus_addr = ((uint64_t)region[IATU_TARGET_HIGH] << 32 | region[IATU_TARGET_LOW]) +
			    offset - region_base(region);
	}
	return true;
}

uint32_t pcie_niu_read(struct origin origin, unsigned int noc, uint32_t offset)
{
	if (offset == NIU_NODE_ID)
		return grid_node_id(card.pcie, noc);
	if (offset == NIU_CFG_0)
		return NIU_CFG_0_TRANSLATE;
	return refuse(origin, "register %#x of the PCIe tile's NIU", offset);
}

static bool refuse_window(struct origin origin, uint64_t addr, uint32_t size)
{
	return refuse(origin, "%u bytes at %#" PRIx64 " in outbound PCIe window %u", size, addr,
		      (unsigned int)(addr >> WINDOW_SHIFT));
}

bool pcie_read(struct origin origin, uint64_t addr, void *buf, uint32_t size)
{
	uint64_t bus_addr;

	if (!pcie_is_host_memory(addr)) {
		if (size != 4 || (addr != DBI_DEVICE_CONTROL && addr < OWN_NIU_BASE))
			return refuse_window(origin, addr, size);
		put32(buf, addr < OWN_NIU_BASE ? pcie.device_control :
						 pcie_niu_read(origin, 0, addr - OWN_NIU_BASE));
		return true;
	}
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, BOUNDARY - addr % BOUNDARY);
		if (!translate(origin, addr, &bus_addr))
			return false;
		card.dma_read(bus_addr, (uint8_t *)buf + done, part);
	}
	return true;
}

static void write_host(uint64_t bus_addr, const void *buf, uint32_t size)
{
	/* Where x86 hosts take their MSIs. Only injected faults tell those from other writes. */
	bool interrupt = bus_addr >> 20 == 0xfee;

	if (interrupt && fault_strikes(FAULT_LOSE_IRQ))
		return;
	if (interrupt && fault_strikes(FAULT_REPEAT_IRQ))
		card.dma_write(bus_addr, buf, size);
	if (!interrupt && fault_strikes(FAULT_GARBAGE))
		buf = garbage_page(card_random());
	card.dma_write(bus_addr, buf, size);
}

bool pcie_write(struct origin origin, uint64_t addr, const void *buf, uint32_t size)
{
	uint64_t bus_addr;

	if (!pcie_is_host_memory(addr)) {
		if (size != 4 || addr != DBI_DEVICE_CONTROL)
			return refuse_window(origin, addr, size);
		pcie.device_control = get32(buf);
		return true;
	}
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, BOUNDARY - addr % BOUNDARY);
		if (!translate(origin, addr, &bus_addr))
			return false;
		write_host(bus_addr, (const uint8_t *)buf + done, part);
	}
	return true;
}

/* Returns when a write that its sender has ready at @time may leave. */
uint64_t pcie_admit_write(uint32_t size, uint64_t time)
{
	return max64(time, pipe_book(&pcie.to_host, timeline.now, size,
				     card.chip.timing.pcie_write_mb_per_s));
}

/*
 * Returns when a write that began to leave its tile at @sent, and reached this one at @time, lands.
 * The figures for PCIe are measured from a Tensix tile, so they include the NoC's share.
 */
uint64_t pcie_serve_write(uint64_t addr, uint32_t size, uint64_t sent, uint64_t time)
{
	const struct chip_timing *timing = &card.chip.timing;

	time = max64(time, sent + ns_to_cycles(timing->pcie_write_ns) +
				   size * card.mhz / timing->pcie_write_mb_per_s);
	if (addr >> WINDOW_SHIFT & WINDOW_RELAXED)
		return time + noc_jitter();
	pcie.last_write = max64(time, pcie.last_write + 1);
	return pcie.last_write;
}

/* Returns when the data for a read that arrived at @time is back. No read passes a write. */
uint64_t pcie_serve_read(uint32_t size, uint64_t round_trip, uint64_t time)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint64_t latency = ns_to_cycles(timing->pcie_read_ns);

	time = max64(time + latency - min64(latency, round_trip), pcie.last_write + 1);
	pipe_book(&pcie.from_host, time, size, timing->pcie_read_mb_per_s);
	return pcie.from_host.free - min64(noc_link_cycles(size), pcie.from_host.free - time);
}
