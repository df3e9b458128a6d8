// SPDX-License-Identifier: GPL-2.0
/* The card as the host sees it: configuration space, the BARs and the TLB windows in them. */
#include "noc.h"
#include "tile.h"

#define PCI_VENDOR 0x1e52
#define PCI_CLASS 0x12000000
#define PCI_HEADER_WORDS 16
#define PCI_BAR_64BIT_PREFETCHABLE 0xc
#define CONFIG_RESET_CONTROL 0x930
#define CONFIG_RESET_TIMER 0x934
#define CONFIG_RESET_GO 0x11

#define BAR0_SIZE (512ULL << 20)
#define BAR2_SIZE (1ULL << 20)
#define BAR4_SIZE (32ULL << 30)

#define BAR0_WINDOW_CONFIG 0x1fc00000
#define BAR0_NIU 0x1fd04000
#define BAR0_NIU_STRIDE 0x10000
#define BAR2_IATU 0x1000

#define SMALL_WINDOWS 202
#define SMALL_SHIFT 21
#define LARGE_WINDOWS 8
#define LARGE_SHIFT 32
#define WINDOW_WORDS 3

/* The fields of a window's configuration that follow its address. */
#define WINDOW_MULTICAST BIT(26)
#define WINDOW_ORDERING_SHIFT 27
#define WINDOW_SUPPORTED (0xffffffU | WINDOW_MULTICAST | 3U << WINDOW_ORDERING_SHIFT)

enum ordering {
	ORDER_DEFAULT,
	ORDER_STRICT,
	ORDER_POSTED,
};

/* Where an access through a window goes. @start is NULL unless it is a multicast. */
struct aim {
	struct node *start, *end;
	uint64_t addr;
	enum ordering ordering;
};

/**
 * struct host_port - the inbound side of the PCIe tile
 * @config: the header of configuration space
 * @windows: each window's configuration
 * @link: carries the host's writes
 * @last_strict: when the latest write through a strict window lands
 * @last_awaited: when all writes that a read must wait for have landed
 */
static struct host_port {
	uint32_t config[PCI_HEADER_WORDS];
	uint32_t windows[SMALL_WINDOWS + LARGE_WINDOWS][WINDOW_WORDS];
	struct pipe link;
	uint64_t last_strict;
	uint64_t last_awaited;
} host;

void host_reset(void)
{
	uint32_t board = card.options.fused_dram < 0 ? card.chip.board : card.chip.board_fused_dram;

	host = (struct host_port){
		.config = {
			[0] = PCI_VENDOR | (uint32_t)card.chip.pci_device << 16,
			[2] = PCI_CLASS,
			[4] = PCI_BAR_64BIT_PREFETCHABLE,
			[5] = CARD_BAR0_BASE >> 32,
			[6] = (uint32_t)CARD_BAR2_BASE | PCI_BAR_64BIT_PREFETCHABLE,
			[7] = CARD_BAR2_BASE >> 32,
			[8] = PCI_BAR_64BIT_PREFETCHABLE,
			[9] = CARD_BAR4_BASE >> 32,
			[11] = PCI_VENDOR | board << 16,
		},
	};
}

/* Every access begins here. */
static bool card_answers(void)
{
	card_catch_up();
	return !arc_chip_is_away() && !card.faults[FAULT_DISAPPEAR];
}

uint32_t libttsim_pci_config_rd32(uint32_t bdf, uint32_t offset)
{
	if (bdf || !card_answers())
		return UINT32_MAX;
	if (offset % 4 || offset >= sizeof(host.config))
		refuse_host("read of configuration space at %#x", offset);
	return host.config[offset / 4];
}

void libttsim_pci_config_wr32(uint32_t bdf, uint32_t offset, uint32_t data)
{
	static const uint32_t writable[PCI_HEADER_WORDS] = {
		[1] = 0xffff,
		[3] = 0xffff,
		[4] = (uint32_t)-BAR0_SIZE,
		[5] = UINT32_MAX,
		[6] = (uint32_t)-BAR2_SIZE,
		[7] = UINT32_MAX,
		[9] = -BAR4_SIZE >> 32,
		[15] = 0xff,
	};

	if (bdf || !card_answers() || offset == CONFIG_RESET_TIMER)
		return;
	if (offset == CONFIG_RESET_CONTROL && data == CONFIG_RESET_GO) {
		arc_restart_chip();
		return;
	}
	if (offset % 4 || offset >= sizeof(host.config))
		refuse_host("write to configuration space at %#x", offset);
	host.config[offset / 4] ^= (host.config[offset / 4] ^ data) & writable[offset / 4];
}

static struct node *aim_at(unsigned int window, uint32_t coordinates)
{
	struct node *node = grid_translate(0, coordinates);

	if (!node)
		refuse_host("window %u aims at (%u,%u), where there is no tile", window,
			    bits(coordinates, 5, 0), bits(coordinates, 11, 6));
	return node;
}

/* Returns false if @addr is in no window. */
static bool find_aim(uint64_t addr, uint32_t size, struct aim *aim)
{
	bool large = addr - CARD_BAR4_BASE < BAR4_SIZE;
	unsigned int shift = large ? LARGE_SHIFT : SMALL_SHIFT;
	uint64_t offset = addr - (large ? CARD_BAR4_BASE : CARD_BAR0_BASE);
	unsigned int window = (offset >> shift) + (large ? SMALL_WINDOWS : 0);
	__uint128_t config = 0;
	uint64_t fields;

	if (!large && offset >> shift >= SMALL_WINDOWS)
		return false;
	memcpy(&config, host.windows[window], sizeof(host.windows[window]));
	fields = config >> (64 - shift);
	offset &= (1ULL << shift) - 1;

	if (!fits(offset, size, 1ULL << shift))
		refuse_host("%u bytes at %#" PRIx64 " cross the end of window %u", size, offset,
			    window);
	if (fields & ~(uint64_t)WINDOW_SUPPORTED)
		refuse_host("window %u selects NoC 1, linking, a static VC or a reserved bit",
			    window);
	*aim = (struct aim){
		.end = aim_at(window, bits(fields, 11, 0)),
		.addr = (uint64_t)config << shift | offset,
		.ordering = fields >> WINDOW_ORDERING_SHIFT,
	};
	if (aim->ordering > ORDER_POSTED)
		refuse_host("window %u has ordering mode %u", window, aim->ordering);

	if (fields & WINDOW_MULTICAST) {
		aim->start = aim_at(window, bits(fields, 23, 12));
		if (large || aim->start->kind != NODE_TENSIX || aim->end->kind != NODE_TENSIX)
			refuse_host("window %u: multicast needs 2 MiB and working Tensix corners",
				    window);
	} else if (bits(fields, 23, 12)) {
		refuse_host("window %u has start coordinates without multicast", window);
	}
	return true;
}

static void window_read(const struct aim *aim, void *buf, uint32_t size)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint64_t time = timeline.now + ns_to_cycles(timing->host_write_ns);
	uint64_t way_back = ns_to_cycles(timing->host_read_ns - timing->host_write_ns);

	if (aim->start)
		refuse_host("read through a multicast window");
	events_run_until(max64(time, host.last_awaited));
	noc_check_target(HOST, aim->end, aim->addr, size);
	noc_read_target(HOST, aim->end, aim->addr, buf, size, timeline.now);
	events_run_until(timeline.now + way_back);
}

static void window_write(const struct aim *aim, const void *buf, uint32_t size)
{
	const struct chip_timing *timing = &card.chip.timing;
	struct node *targets[GRID_MAX * GRID_MAX] = { aim->end };
	unsigned int count = aim->start ? grid_rectangle(0, aim->start, aim->end, targets) : 1;
	uint64_t time;

	pipe_book(&host.link, timeline.now, size, timing->host_write_mb_per_s[aim->ordering]);
	time = host.link.free + ns_to_cycles(timing->host_write_ns);
	if (aim->ordering == ORDER_STRICT) {
		time = max64(time, host.last_strict + 1);
		host.last_strict = time;
	} else {
		time += noc_jitter();
	}
	if (aim->ordering != ORDER_POSTED)
		host.last_awaited = max64(host.last_awaited, time);

	if (aim->start)
		route_multicast(0, card.pcie, aim->start, aim->end, noc_link_cycles(size),
				timeline.now, 0);
	for (unsigned int i = 0; i < count; i++) {
		noc_check_target(HOST, targets[i], aim->addr, size);
		noc_host_write(targets[i], aim->addr, buf, size, time);
	}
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
	uint64_t niu = addr - CARD_BAR0_BASE - BAR0_NIU, iatu = addr - CARD_BAR2_BASE - BAR2_IATU;

	if (niu / BAR0_NIU_STRIDE < NOCS)
		return pcie_niu_read(HOST, niu / BAR0_NIU_STRIDE, niu % BAR0_NIU_STRIDE);
	if (iatu < BAR2_SIZE)
		return pcie_iatu_read(iatu);
	refuse_register("read", addr);
}

static void register_write(uint64_t addr, uint32_t value)
{
	uint64_t word = (addr - CARD_BAR0_BASE - BAR0_WINDOW_CONFIG) / 4;
	uint64_t iatu = addr - CARD_BAR2_BASE - BAR2_IATU;

	if (word / WINDOW_WORDS < ARRAY_SIZE(host.windows))
		host.windows[word / WINDOW_WORDS][word % WINDOW_WORDS] = value;
	else if (iatu < BAR2_SIZE)
		pcie_iatu_write(iatu, value);
	else
		refuse_register("write", addr);
}

void libttsim_pci_mem_rd_bytes(uint64_t addr, void *buf, uint32_t size)
{
	struct aim aim;

	card.stats[STAT_HOST_READS]++;
	memset(buf, 0xff, size);
	if (!card_answers() || card.faults[FAULT_ALL_ONES])
		return;
	if (!find_aim(addr, size, &aim)) {
		check_register(addr, size);
		put32(buf, register_read(addr));
	} else if (!card.faults[FAULT_HANG_NOC]) {
		window_read(&aim, buf, size);
		if (fault_strikes(FAULT_GARBAGE))
			garbage_fill(buf, size);
	}
}

void libttsim_pci_mem_wr_bytes(uint64_t addr, const void *buf, uint32_t size)
{
	struct aim aim;

	card.stats[STAT_HOST_WRITES]++;
	if (!card_answers())
		return;
	if (!find_aim(addr, size, &aim)) {
		check_register(addr, size);
		register_write(addr, get32(buf));
	} else if (!card.faults[FAULT_HANG_NOC]) {
		window_write(&aim, buf, size);
	}
}
