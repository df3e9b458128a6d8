// SPDX-License-Identifier: GPL-2.0
/* Power-on, resets, running, and how the model refuses what it is asked to do. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "noc.h"
#include "tile.h"

/* Reading the wall clock costs as much as a few events. */
#define EVENTS_PER_LOOK 32

/* When many tiles make one mistake within this many cycles, it is printed once. */
#define REPEAT_CYCLES 100000

struct card card = {
	.options = { .fuses = -1, .fused_dram = -1, .reorder_percent = 6, .msi = true },
};

/* The wall clock when the card fell idle, or 0. */
static uint64_t idle_since;

static void report(const struct core *core, uint32_t pc, const char *why)
{
	static struct {
		char why[256];
		uint32_t pc;
		uint64_t until;
	} last;
	struct place place = core->tile->node->translated;

	if (timeline.now < last.until && pc == last.pc && !strcmp(why, last.why))
		return;
	snprintf(last.why, sizeof(last.why), "%s", why);
	last.pc = pc;
	last.until = timeline.now + REPEAT_CYCLES;
	fprintf(stderr, "card: tile (%u,%u) %s stopped at PC %#x: %s\n", place.x, place.y,
		card.chip.cores[core->id].name, pc, why);
}

/* The host has done what would hang a real card or end the vendor's simulator: the card dies. */
void refuse_host(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("card: host access refused: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
	_exit(EXIT_FAILURE);
}

/* A core stops alone, as in a hang. */
void stop_origin(struct origin origin, const char *format, ...)
{
	char why[256];
	va_list args;

	va_start(args, format);
	vsnprintf(why, sizeof(why), format, args);
	va_end(args);

	if (!origin.core)
		refuse_host("%s", why);
	card.stats[STAT_REFUSALS]++;
	report(origin.core, origin.pc, why);
	core_stop(origin.core);
}

void *must(void *allocation)
{
	if (!allocation) {
		fprintf(stderr, "card: no memory for the model: %s\n", strerror(errno));
		_exit(EXIT_FAILURE);
	}
	return allocation;
}

uint64_t wall_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

void card_reset_tensix(void)
{
	card.resets++;
	card.tensix_routed = false;
	noc_reset();
	tiles_reset();
}

void card_reset_chip(void)
{
	card_reset_tensix();
	card.tensix_routed = true;
	card.tensix_clocked = card.options.powered || !card.chip.arc.gates_power;
	card.dram_awake = card.tensix_clocked;
	card.mhz = card.options.powered ? card.chip.busy_mhz : card.chip.idle_mhz;
	card.clock_zero = timeline.now;
	tiles_lose_l1();
	dram_reset();
	pcie_reset();
	iatu_reset();
	arc_reset();
	windows_reset();
	host_reset();
}

/* An idle card's counter follows elapsed time. This ends the idleness: card_run() must follow. */
void card_catch_up(void)
{
	if (idle_since)
		events_run_until(timeline.now + ns_to_cycles(wall_clock_ns() - idle_since));
	idle_since = 0;
}

void libttsim_set_pci_dma_mem_callbacks(void (*read)(uint64_t bus_addr, void *buf, uint32_t size),
					void (*write)(uint64_t bus_addr, const void *buf,
						      uint32_t size))
{
	card.dma_read = read;
	card.dma_write = write;
}

static void choose_board(void)
{
	const struct options *options = &card.options;
	uint32_t usual = card.chip.grid.default_fuses;
	bool lesser;

	card.fuses = options->fuses < 0 ? usual : (uint32_t)options->fuses;
	lesser = options->fused_dram >= 0 ||
		 (usual && __builtin_popcount(card.fuses) > __builtin_popcount(usual));
	card.board = lesser ? card.chip.lesser_board : card.chip.board;
}

void libttsim_init(void)
{
	card.chip = *(card.options.chip ?: chip_find("blackhole"));
	choose_board();
	card.random = scramble(card.options.seed);
	memset(card.stats, 0, sizeof(card.stats));
	idle_since = 0;
	events_init();
	garbage_init();
	grid_init();
	tiles_create();
	card_reset_chip();
}

void libttsim_exit(void)
{
	if (card.options.statistics)
		statistics_print();
	arc_reset();
	noc_exit();
	tiles_destroy();
	decoder_exit();
	dram_reset();
	garbage_exit();
	card.pcie = NULL;
}

void libttsim_clock(uint32_t cycles)
{
	idle_since = 0;
	events_run_until(timeline.now + cycles);
}

bool card_run(uint64_t wall_ns)
{
	uint64_t start = wall_clock_ns();

	if (events_pending())
		card_catch_up();
	do {
		for (unsigned int i = 0; i < EVENTS_PER_LOOK; i++) {
			if (!event_run_next(NEVER - 1)) {
				idle_since = idle_since ?: wall_clock_ns();
				return false;
			}
		}
	} while (wall_clock_ns() - start < wall_ns);
	return true;
}
