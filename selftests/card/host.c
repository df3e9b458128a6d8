// SPDX-License-Identifier: GPL-2.0
/* The card as the host sees it: configuration space, and what is where in the BARs. */
#include "noc.h"

#define PCI_VENDOR 0x1e52
#define PCI_CLASS 0x12000000
#define PCI_HEADER_WORDS 16
#define PCI_BAR_64BIT_PREFETCHABLE 0xc
#define CONFIG_RESET_CONTROL 0x930
#define CONFIG_RESET_TIMER 0x934
#define CONFIG_RESET_GO 0x11

#define BAR0_SIZE (512ULL << 20)
#define BAR2_SIZE (1ULL << 20)

#define BAR0_WINDOW_CONFIG 0x1fc00000
#define BAR0_NIU_STRIDE 0x10000

/* The header of configuration space. */
static uint32_t config[PCI_HEADER_WORDS];

void host_reset(void)
{
	const uint32_t initial[PCI_HEADER_WORDS] = {
		[0] = PCI_VENDOR | (uint32_t)card.chip.pci_device << 16,
		[2] = PCI_CLASS,
		[4] = PCI_BAR_64BIT_PREFETCHABLE,
		[5] = CARD_BAR0_BASE >> 32,
		[6] = (uint32_t)CARD_BAR2_BASE | PCI_BAR_64BIT_PREFETCHABLE,
		[7] = CARD_BAR2_BASE >> 32,
		[8] = PCI_BAR_64BIT_PREFETCHABLE,
		[9] = CARD_BAR4_BASE >> 32,
		[11] = PCI_VENDOR | (uint32_t)card.board << 16,
	};

	memcpy(config, initial, sizeof(config));
}

static bool card_answers(void)
{
	return !arc_chip_is_away() && !card.faults[FAULT_DISAPPEAR];
}

uint32_t libttsim_pci_config_rd32(uint32_t bdf, uint32_t offset)
{
	if (bdf || !card_answers())
		return UINT32_MAX;
	if (offset % 4 || offset >= sizeof(config))
		refuse_host("read of configuration space at %#x", offset);
	return config[offset / 4];
}

void libttsim_pci_config_wr32(uint32_t bdf, uint32_t offset, uint32_t data)
{
	const struct bar_facts *bars = &card.chip.bars;
	const uint32_t writable[PCI_HEADER_WORDS] = {
		[1] = 0xffff,
		[3] = 0xffff,
		[4] = (uint32_t)-BAR0_SIZE,
		[5] = UINT32_MAX,
		[6] = (uint32_t)-BAR2_SIZE,
		[7] = UINT32_MAX,
		[8] = (uint32_t)-bars->bar4_size,
		[9] = -bars->bar4_size >> 32,
		[15] = 0xff,
	};

	if (bdf || !card_answers() || (bars->config_reset && offset == CONFIG_RESET_TIMER))
		return;
	if (bars->config_reset && offset == CONFIG_RESET_CONTROL && data == CONFIG_RESET_GO) {
		arc_restart_chip();
		return;
	}
	if (offset % 4 || offset >= sizeof(config))
		refuse_host("write to configuration space at %#x", offset);
	config[offset / 4] ^= (config[offset / 4] ^ data) & writable[offset / 4];
}

/* Returns the address in BAR0 for one in a BAR4 that is an alias. */
static uint64_t resolve_alias(uint64_t addr)
{
	const struct bar_facts *bars = &card.chip.bars;
	uint64_t offset = addr - CARD_BAR4_BASE;

	if (!bars->bar4_alias || offset >= bars->bar4_size)
		return addr;
	if (!iatu_maps_bar4())
		refuse_host("BAR4 is used before inbound iATU region 1 maps it");
	return CARD_BAR0_BASE + bars->bar4_alias + offset;
}

/* Returns the address in the ARC tile that @addr reaches without the NoC, or 0. */
static uint64_t find_in_arc(uint64_t addr)
{
	uint64_t offset = addr - CARD_BAR0_BASE - card.chip.bars.arc;

	if (!card.chip.bars.arc || offset >= ARC_MEMORY_SIZE + ARC_REGISTERS_SIZE)
		return 0;
	if (offset < ARC_MEMORY_SIZE)
		return card.chip.arc.base + ARC_MEMORY + offset;
	return card.chip.arc.base + ARC_REGISTERS + offset - ARC_MEMORY_SIZE;
}

static void check_register(uint64_t addr, uint32_t size)
{
	if (size != 4 || addr % 4)
		refuse_host("%u bytes at %#" PRIx64 ": registers take aligned 32-bit accesses",
			    size, addr);
}

static _Noreturn void refuse_register(const char *access, uint64_t addr)
{
	uint64_t base = addr >= CARD_BAR2_BASE ? CARD_BAR2_BASE : CARD_BAR0_BASE;

	refuse_host("%s of offset %#" PRIx64 " in BAR%d", access, addr - base,
		    base == CARD_BAR2_BASE ? 2 : 0);
}

static uint32_t register_read(uint64_t addr)
{
	const struct bar_facts *bars = &card.chip.bars;
	uint64_t niu = addr - CARD_BAR0_BASE - bars->niu, iatu = addr - CARD_BAR2_BASE - bars->iatu;

	if (bars->niu && niu / BAR0_NIU_STRIDE < NOCS)
		return pcie_niu_read(HOST, niu / BAR0_NIU_STRIDE, niu % BAR0_NIU_STRIDE);
	if (iatu < BAR2_SIZE)
		return iatu_read(iatu);
	refuse_register("read", addr);
}

static void register_write(uint64_t addr, uint32_t value)
{
	uint64_t iatu = addr - CARD_BAR2_BASE - card.chip.bars.iatu;

	if (iatu >= BAR2_SIZE)
		refuse_register("write", addr);
	iatu_write(iatu, value);
}

void libttsim_pci_mem_rd_bytes(uint64_t addr, void *buf, uint32_t size)
{
	card.stats[STAT_HOST_READS]++;
	memset(buf, 0xff, size);
	card_catch_up();
	if (!card_answers() || card.faults[FAULT_ALL_ONES])
		return;
	addr = resolve_alias(addr);
	if (find_in_arc(addr)) {
		events_run_until(timeline.now + ns_to_cycles(card.chip.timing.host_read_ns));
		arc_read(HOST, find_in_arc(addr), buf, size);
	} else if (!window_read(addr, buf, size)) {
		check_register(addr, size);
		put32(buf, register_read(addr));
	}
}

void libttsim_pci_mem_wr_bytes(uint64_t addr, const void *buf, uint32_t size)
{
	card.stats[STAT_HOST_WRITES]++;
	card_catch_up();
	if (!card_answers())
		return;
	addr = resolve_alias(addr);
	if (find_in_arc(addr)) {
		arc_write(HOST, find_in_arc(addr), buf, size, timeline.now);
	} else if (!window_write(addr, buf, size) &&
		   !window_configure(addr - CARD_BAR0_BASE - BAR0_WINDOW_CONFIG, buf, size)) {
		check_register(addr, size);
		register_write(addr, get32(buf));
	}
}
