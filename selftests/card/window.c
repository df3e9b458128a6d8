// SPDX-License-Identifier: GPL-2.0
/* The TLB windows, through which the host reaches the NoC. */
#include "noc.h"

#define CONFIG_WORDS_MAX (210 * 3)

/* The first of the fields that follow the address in a window's configuration. */
#define COORDINATES 0xffffffU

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
	bool static_vc;
};

/**
 * struct windows - the inbound side of the PCIe tile
 * @config: the windows' configurations, one after the other
 * @link: carries the host's writes
 * @last_strict: when the latest write through a strict window lands
 * @last_awaited: when all writes that a read must wait for have landed
 */
static struct windows {
	uint32_t config[CONFIG_WORDS_MAX];
	struct pipe link;
	uint64_t last_strict;
	uint64_t last_awaited;
} windows;

void windows_reset(void)
{
	windows = (struct windows){};
}

/* Returns false if @offset is beyond the configurations, or they take no such write. */
bool window_configure(uint64_t offset, const void *buf, uint32_t size)
{
	const struct bar_facts *bars = &card.chip.bars;
	uint64_t count = 0;

	for (unsigned int i = 0; i < WINDOW_GROUPS; i++)
		count += bars->windows[i].count;
	if (offset / 4 >= count * bars->window_words ||
	    (size != 4 && (size != 8 || !bars->wide_config)) || offset % size)
		return false;
	memcpy(&windows.config[offset / 4], buf, size);
	return true;
}

static struct node *aim_at(unsigned int window, uint32_t coordinates)
{
	struct node *node = grid_translate(0, coordinates);

	if (!node)
		refuse_host("window %u aims at (%u,%u), where there is no tile", window,
			    bits(coordinates, 5, 0), bits(coordinates, 11, 6));
	return node;
}

static struct aim read_aim(const struct window_group *group, unsigned int window, uint64_t offset)
{
	const struct bar_facts *bars = &card.chip.bars;
	uint64_t supported =
		COORDINATES | bars->multicast | bars->static_vc | 3U << bars->ordering_shift;
	unsigned int address_bits = card.chip.address_bits - group->shift;
	size_t words = bars->window_words;
	__uint128_t config = 0;
	uint64_t fields;
	struct aim aim;

	memcpy(&config, &windows.config[window * words], words * sizeof(windows.config[0]));
	fields = config >> address_bits;
	if (fields & ~supported)
		refuse_host("window %u selects NoC 1, linking, a static VC or a reserved bit",
			    window);
	aim = (struct aim){
		.end = aim_at(window, bits(fields, 11, 0)),
		.addr = ((uint64_t)config & ((1ULL << address_bits) - 1)) << group->shift | offset,
		.ordering = fields >> bars->ordering_shift & 3,
		.static_vc = fields & bars->static_vc,
	};
	if (aim.ordering > ORDER_POSTED)
		refuse_host("window %u has ordering mode %u", window, aim.ordering);

	if (fields & bars->multicast) {
		aim.start = aim_at(window, bits(fields, 23, 12));
		if (!group->multicast || aim.start->kind != NODE_TENSIX ||
		    aim.end->kind != NODE_TENSIX)
			refuse_host("window %u: multicast needs BAR0 and working Tensix corners",
				    window);
	} else if (bits(fields, 23, 12)) {
		refuse_host("window %u has start coordinates without multicast", window);
	}
	return aim;
}

/* Returns false if @addr is in no window. */
static bool find_aim(uint64_t addr, uint32_t size, struct aim *aim)
{
	unsigned int first = 0;

	for (unsigned int i = 0; i < WINDOW_GROUPS; i++) {
		const struct window_group *group = &card.chip.bars.windows[i];
		uint64_t index = (addr - group->base) >> group->shift;
		uint64_t offset = addr - group->base - (index << group->shift);

		if (index >= group->count) {
			first += group->count;
			continue;
		}
		if (!fits(offset, size, 1ULL << group->shift))
			refuse_host("%u bytes at %#" PRIx64 " cross the end of window %" PRIu64,
				    size, offset, first + index);
		*aim = read_aim(group, first + index, offset);
		return true;
	}
	return false;
}

/* These return false if @addr is in no window. */

bool window_read(uint64_t addr, void *buf, uint32_t size)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint64_t time = timeline.now + ns_to_cycles(timing->host_write_ns);
	uint64_t way_back = ns_to_cycles(timing->host_read_ns - timing->host_write_ns);
	struct aim aim;

	if (!find_aim(addr, size, &aim))
		return false;
	if (card.faults[FAULT_HANG_NOC])
		return true;
	if (aim.start)
		refuse_host("read through a multicast window");

	events_run_until(max64(time, windows.last_awaited));
	noc_check_target(HOST, aim.end, aim.addr, size);
	noc_read_target(HOST, aim.end, aim.addr, buf, size, timeline.now);
	events_run_until(timeline.now + way_back);
	if (fault_strikes(FAULT_GARBAGE))
		garbage_fill(buf, size);
	return true;
}

/* Returns when a write lands. A static VC keeps order only along one path. */
static uint64_t book_write(const struct aim *aim, uint32_t size)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint64_t time, *path = &aim->end->host_vcs[!!aim->start];

	pipe_book(&windows.link, timeline.now, size, timing->host_write_mb_per_s[aim->ordering]);
	time = windows.link.free + ns_to_cycles(timing->host_write_ns);
	if (aim->ordering == ORDER_STRICT) {
		time = max64(time, windows.last_strict + 1);
		windows.last_strict = time;
	} else {
		time += noc_jitter();
	}
	if (aim->static_vc) {
		time = max64(time, *path + 1);
		*path = time;
	}
	if (aim->ordering != ORDER_POSTED)
		windows.last_awaited = max64(windows.last_awaited, time);
	return time;
}

bool window_write(uint64_t addr, const void *buf, uint32_t size)
{
	struct node *targets[GRID_MAX * GRID_MAX];
	unsigned int count = 1;
	struct aim aim;
	uint64_t time;

	if (!find_aim(addr, size, &aim))
		return false;
	if (card.faults[FAULT_HANG_NOC])
		return true;

	time = book_write(&aim, size);
	targets[0] = aim.end;
	if (aim.start) {
		count = grid_rectangle(0, aim.start, aim.end, targets);
		route_multicast(0, card.pcie, aim.start, aim.end, noc_link_cycles(size),
				timeline.now, 0);
	}
	for (unsigned int i = 0; i < count; i++) {
		noc_check_target(HOST, targets[i], aim.addr, size);
		noc_host_write(targets[i], aim.addr, buf, size, time);
	}
	return true;
}
