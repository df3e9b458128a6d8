// SPDX-License-Identifier: GPL-2.0
/* The PCIe tile as the NoC sees it: outbound windows, and DMA to host memory. */
#include "noc.h"

#define WINDOW_RELAXED 1

#define DBI_DEVICE_CONTROL 0xf800000000000078ULL
#define OWN_NIU_BASE 0xffffffffff000000ULL

/* Transfers are cut where the bus address crosses this. */
#define BOUNDARY 4096

static struct {
	uint32_t device_control;
	struct pipe to_host, from_host;
	uint64_t last_write; /* when the latest write that keeps its order lands */
} pcie;

void pcie_reset(void)
{
	memset(&pcie, 0, sizeof(pcie));
}

static uint64_t window_of(uint64_t addr)
{
	return (addr - card.chip.outbound.base) >> card.chip.outbound.shift;
}

static bool refuse_window(struct origin origin, uint64_t addr, uint32_t size)
{
	return refuse(origin, "%u bytes at %#" PRIx64 " of the PCIe tile, in no window to the host",
		      size, addr);
}

/* Turns a NoC address into a bus address. */
static bool translate(struct origin origin, uint64_t *addr, uint32_t size)
{
	const struct outbound_facts *facts = &card.chip.outbound;
	uint64_t window = window_of(*addr), offset = *addr & ((1ULL << facts->shift) - 1);

	if (window >= facts->count || !fits(offset, size, facts->size))
		return refuse_window(origin, *addr, size);
	*addr = offset;
	return window < facts->first_iatu || iatu_translate(origin, addr, size);
}

uint32_t pcie_niu_read(struct origin origin, unsigned int noc, uint32_t offset)
{
	if (offset == card.chip.niu.node_id)
		return grid_node_id(card.pcie, noc);
	if (offset == NIU_REG_CONFIG)
		return NIU_CONFIG_TRANSLATE;
	return refuse(origin, "register %#x of the PCIe tile's NIU", offset);
}

bool pcie_read(struct origin origin, uint64_t addr, void *buf, uint32_t size)
{
	if (card.chip.outbound.controller && size == 4 &&
	    (addr == DBI_DEVICE_CONTROL || addr >= OWN_NIU_BASE)) {
		put32(buf, addr < OWN_NIU_BASE ? pcie.device_control :
						 pcie_niu_read(origin, 0, addr - OWN_NIU_BASE));
		return true;
	}
	if (!translate(origin, &addr, size))
		return false;
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, BOUNDARY - addr % BOUNDARY);
		card.dma_read(addr, (uint8_t *)buf + done, part);
	}
	return true;
}

static void write_host(uint64_t bus_addr, const void *buf, uint32_t size)
{
	/* Where x86 hosts take their MSIs. Only options and faults tell those from other writes. */
	bool interrupt = bus_addr >> 20 == 0xfee;

	if (interrupt && (!card.options.msi || fault_strikes(FAULT_LOSE_IRQ)))
		return;
	if (interrupt && fault_strikes(FAULT_REPEAT_IRQ))
		card.dma_write(bus_addr, buf, size);
	if (!interrupt && fault_strikes(FAULT_GARBAGE))
		buf = garbage_page(card_random());
	card.dma_write(bus_addr, buf, size);
}

bool pcie_write(struct origin origin, uint64_t addr, const void *buf, uint32_t size)
{
	if (card.chip.outbound.controller && size == 4 && addr == DBI_DEVICE_CONTROL) {
		pcie.device_control = get32(buf);
		return true;
	}
	if (!translate(origin, &addr, size))
		return false;
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, BOUNDARY - addr % BOUNDARY);
		write_host(addr, (const uint8_t *)buf + done, part);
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
	if (window_of(addr) & WINDOW_RELAXED)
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
