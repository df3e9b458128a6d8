// SPDX-License-Identifier: GPL-2.0
/* Options, injected faults and statistics: all that is reached by name. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "noc.h"

static const char *const fault_names[FAULTS] = {
	[FAULT_LOSE_IRQ] = "lose-irq",	   [FAULT_REPEAT_IRQ] = "repeat-irq",
	[FAULT_ALL_ONES] = "all-ones",	   [FAULT_HANG_NOC] = "hang-noc",
	[FAULT_SILENT_ARC] = "silent-arc", [FAULT_STALL_DMA] = "stall-dma",
	[FAULT_DISAPPEAR] = "disappear",   [FAULT_GARBAGE] = "garbage",
};

static const char *const statistic_names[STATS] = {
	[STAT_TURNS] = "turns",
	[STAT_SLEEPS] = "sleeps",
	[STAT_PACKETS] = "packets",
	[STAT_MULTICASTS] = "multicasts",
	[STAT_CROSSED_MULTICASTS] = "crossed-multicasts",
	[STAT_REFUSALS] = "refusals",
	[STAT_HOST_READS] = "host-reads",
	[STAT_HOST_WRITES] = "host-writes",
};

static bool parse(const char *text, uint64_t max, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno && *value <= max;
}

/* For the faults that can be limited to a number of occasions: uses one up. */
bool fault_strikes(enum fault fault)
{
	if (likely(!card.faults[fault]))
		return false;
	card.faults[fault]--;
	return true;
}

static const char *inject(const char *text)
{
	size_t length = strcspn(text, ":");
	uint64_t count = UINT64_MAX;

	if (!strcmp(text, "none")) {
		memset(card.faults, 0, sizeof(card.faults));
		if (card.pcie) {
			card_catch_up();
			noc_release_stalled();
		}
		return NULL;
	}
	for (unsigned int i = 0; i < FAULTS; i++) {
		bool counted = i == FAULT_LOSE_IRQ || i == FAULT_REPEAT_IRQ || i == FAULT_GARBAGE;

		if (strncmp(text, fault_names[i], length) || fault_names[i][length])
			continue;
		if (text[length] && (!counted || !parse(text + length + 1, UINT64_MAX, &count)))
			return "only lose-irq, repeat-irq and garbage take a number after a colon";
		card.faults[i] = count;
		return NULL;
	}
	return "no such fault: Documentation/model.rst lists them";
}

static const char *set_flag(bool *flag, const char *text)
{
	uint64_t value;

	if (!parse(text, 1, &value))
		return "the value must be 0 or 1";
	*flag = value;
	return NULL;
}

static const char *set_fuses(const struct chip *chip, enum axis axis, const char *text)
{
	uint64_t mask;

	if (axis != chip->grid.fuse_axis)
		return "a Blackhole has fused-columns, and a Wormhole fused-rows";
	if (!parse(text, chip_all_fuses(chip) - 1, &mask))
		return "the value must be a mask that leaves some Tensix tiles working";
	card.options.fuses = (int)mask;
	return NULL;
}

const char *card_set_option(const char *name, const char *value)
{
	struct options *options = &card.options;
	const struct chip *chip = options->chip ?: chip_find("blackhole");
	uint64_t number;

	if (!strcmp(name, "fault"))
		return inject(value);
	if (card.pcie)
		return "only the option fault can be set on a running card";

	if (!strcmp(name, "chip")) {
		if (!chip_find(value))
			return "chip must be blackhole or wormhole";
		if (chip_find(value) != chip && (options->fuses >= 0 || options->fused_dram >= 0))
			return "the chip must be chosen before its fuses";
		options->chip = chip_find(value);
	} else if (!strcmp(name, "seed")) {
		if (!parse(value, UINT64_MAX, &number))
			return "seed must be a number of at most 64 bits";
		options->seed = number;
	} else if (!strcmp(name, "fused-columns")) {
		return set_fuses(chip, ALONG_X, value);
	} else if (!strcmp(name, "fused-rows")) {
		return set_fuses(chip, ALONG_Y, value);
	} else if (!strcmp(name, "fused-dram")) {
		if (!chip->dram.translated.x)
			return "this chip always has all its DRAM";
		if (!parse(value, chip->dram.channels - 1, &number))
			return "fused-dram must be the number of a DRAM channel, counted from 0";
		options->fused_dram = (int)number;
	} else if (!strcmp(name, "reorder")) {
		if (!parse(value, 100, &number))
			return "reorder must be a percentage";
		options->reorder_percent = number;
	} else if (!strcmp(name, "msi")) {
		return set_flag(&options->msi, value);
	} else if (!strcmp(name, "powered")) {
		return set_flag(&options->powered, value);
	} else if (!strcmp(name, "pc-snapshots")) {
		return set_flag(&options->pc_snapshots, value);
	} else if (!strcmp(name, "statistics")) {
		return set_flag(&options->statistics, value);
	} else {
		return "no such option: Documentation/model.rst lists them";
	}
	return NULL;
}

uint64_t card_statistic(const char *name)
{
	if (!strcmp(name, "cycles"))
		return timeline.now;
	for (unsigned int i = 0; i < STATS; i++)
		if (!strcmp(name, statistic_names[i]))
			return card.stats[i];
	return UINT64_MAX;
}

void statistics_print(void)
{
	fprintf(stderr, "card: cycles %" PRIu64, timeline.now);
	for (unsigned int i = 0; i < STATS; i++)
		fprintf(stderr, ", %s %" PRIu64, statistic_names[i], card.stats[i]);
	fputc('\n', stderr);
}
