// SPDX-License-Identifier: GPL-2.0
/* DRAM: its contents, of which only pages with data take host memory, its timing and its errata. */
#include <stdlib.h>

#include "noc.h"

#define PAGE 4096U
#define TABLE_PAGES 1024U
#define TABLES 1024U

/* For how long after a request NoC 1 counts as still using an endpoint. */
#define ENDPOINT_IN_USE 2048

/**
 * struct channel - one DRAM channel
 * @tables: its pages: NULL if never written, or @zeros, or allocated
 * @buses: each shared by reads and writes
 * @writes: the writes alone, which hold their senders back
 * @next_read: when each endpoint takes another read from each NoC
 * @noc1_endpoint: the one that NoC 1 last used
 * @noc1_until: and until when
 */
struct channel {
	uint8_t **tables[TABLES];
	struct pipe buses[DRAM_BUSES_MAX];
	struct pipe writes[DRAM_BUSES_MAX];
	uint64_t next_read[DRAM_ENDPOINTS][NOCS];
	unsigned int noc1_endpoint;
	uint64_t noc1_until;
};

static struct channel channels[DRAM_CHANNELS_MAX];
static uint8_t zeros[PAGE];

void dram_reset(void)
{
	for (unsigned int i = 0; i < DRAM_CHANNELS_MAX * TABLES; i++) {
		uint8_t **table = channels[i / TABLES].tables[i % TABLES];

		for (unsigned int page = 0; table && page < TABLE_PAGES; page++)
			if (table[page] != zeros)
				free(table[page]);
		free(table);
	}
	memset(channels, 0, sizeof(channels));
}

static const uint8_t *page_contents(unsigned int channel, uint64_t page)
{
	uint8_t **table = channels[channel].tables[page / TABLE_PAGES];

	if (table && table[page % TABLE_PAGES])
		return table[page % TABLE_PAGES];
	return garbage_page(page * DRAM_CHANNELS_MAX + channel + card.clock_zero);
}

void dram_read(unsigned int channel, uint64_t addr, void *buf, uint32_t size)
{
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, PAGE - addr % PAGE);
		memcpy((uint8_t *)buf + done, page_contents(channel, addr / PAGE) + addr % PAGE,
		       part);
	}
}

static void write_page(unsigned int channel, uint64_t page, uint32_t offset, const uint8_t *buf,
		       uint32_t size)
{
	uint8_t ***table = &channels[channel].tables[page / TABLE_PAGES], **entry;
	bool clears = !memcmp(buf, zeros, size);

	if (!*table)
		*table = must(calloc(TABLE_PAGES, sizeof(**table)));
	entry = &(*table)[page % TABLE_PAGES];

	if (clears && (*entry == zeros || (!*entry && size == PAGE))) {
		*entry = zeros;
		return;
	}
	if (!*entry || *entry == zeros) {
		uint8_t *data = must(malloc(PAGE));

		if (size < PAGE)
			memcpy(data, page_contents(channel, page), PAGE);
		*entry = data;
	}
	memcpy(*entry + offset, buf, size);
	if (clears && !get32(*entry + PAGE - 4) && !memcmp(*entry, zeros, PAGE)) {
		free(*entry);
		*entry = zeros;
	}
}

void dram_write(unsigned int channel, uint64_t addr, const void *buf, uint32_t size)
{
	for (uint32_t done = 0, part; done < size; done += part, addr += part) {
		part = min64(size - done, PAGE - addr % PAGE);
		write_page(channel, addr / PAGE, addr % PAGE, (const uint8_t *)buf + done, part);
	}
}

/* Each NoC must keep to one endpoint of a channel, and NoC 0 to the one that ARC polls. */
bool dram_check_endpoint(struct origin origin, const struct node *node, unsigned int noc,
			 uint64_t time)
{
	struct channel *channel = &channels[node->channel];
	unsigned int arc = card.options.fused_dram < 0 ?
				   card.chip.dram.arc_endpoint[node->channel] :
				   card.chip.dram.arc_endpoint_fused;

	if (!card.chip.dram.endpoint_errata)
		return true;
	if (!noc)
		return node->endpoint == arc ||
		       refuse(origin,
			      "erratum BH-76: NoC 0 uses endpoint %u of DRAM channel %u, where ARC uses %u",
			      node->endpoint, node->channel, arc);
	if (node->endpoint == arc)
		return refuse(origin,
			      "erratum SYS-1419: NoC 1 uses endpoint %u of DRAM channel %u, which is NoC 0's",
			      arc, node->channel);
	if (node->endpoint != channel->noc1_endpoint && time < channel->noc1_until)
		return refuse(origin,
			      "erratum BH-76: NoC 1 uses endpoints %u and %u of DRAM channel %u at once",
			      channel->noc1_endpoint, node->endpoint, node->channel);
	channel->noc1_endpoint = node->endpoint;
	channel->noc1_until = time + ENDPOINT_IN_USE;
	return true;
}

/* Returns when a write that its sender has ready at @time may leave. */
uint64_t dram_admit_write(const struct node *node, uint64_t addr, uint32_t size, uint64_t time)
{
	struct pipe *writes = &channels[node->channel].writes[addr >> card.chip.dram.bus_shift];

	return max64(time, pipe_book(writes, timeline.now, size, card.chip.timing.dram_mb_per_s));
}

/*
 * Returns when a request that has arrived whole at @time takes effect. The bus works while the
 * NoC carries the data, so only its excess over the NoC's time shows.
 */
uint64_t dram_serve(const struct node *node, unsigned int noc, bool read, uint64_t addr,
		    uint32_t size, uint64_t time)
{
	const struct chip_timing *timing = &card.chip.timing;
	struct channel *channel = &channels[node->channel];
	struct pipe *bus = &channel->buses[addr >> card.chip.dram.bus_shift];
	uint64_t *next_read = &channel->next_read[node->endpoint][noc];

	if (read) {
		time = max64(time, *next_read);
		*next_read = time + timing->dram_read_interval;
	} else {
		time -= min64(time, noc_link_cycles(size));
	}
	size = max64(size, card.chip.flit_size);
	time = pipe_book(bus, time, size, timing->dram_mb_per_s);
	return (read ? time : bus->free) + timing->dram_latency;
}
