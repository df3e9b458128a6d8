// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"

#define WINDOW_SIZE (2 << 20)
#define WINDOW_CONFIG (CARD_BAR0_BASE + 0x1fc00000)
#define STRICT 1
#define SETTLE_CYCLES 50000000

extern const char programs[], programs_end[];

__asm__(".section .rodata\n"
	"programs: .incbin \"" PROGRAMS "\"\n"
	"programs_end: .previous");

uint8_t host_memory[1 << 20];
uint64_t last_dma_write_cycle;
unsigned int interrupts;

static int message_file;

static void require(bool condition, const char *what)
{
	if (!condition) {
		printf("# the test itself is wrong: %s\n", what);
		fflush(stdout);
		abort();
	}
}

static void dma_read(uint64_t addr, void *buf, uint32_t size)
{
	require(addr + size <= sizeof(host_memory), "DMA outside host memory");
	memcpy(buf, &host_memory[addr], size);
}

static void dma_write(uint64_t addr, const void *buf, uint32_t size)
{
	last_dma_write_cycle = now();
	if (addr == MSI_ADDRESS) {
		interrupts++;
		return;
	}
	require(addr + size <= sizeof(host_memory), "DMA outside host memory");
	memcpy(&host_memory[addr], buf, size);
}

void rig_power_on(const char *const *options)
{
	message_file = memfd_create("messages", 0);
	dup2(message_file, STDERR_FILENO);

	card_set_option("reorder", "0");
	for (; *options; options += 2)
		require(!card_set_option(options[0], options[1]), options[0]);
	libttsim_set_pci_dma_mem_callbacks(dma_read, dma_write);
	libttsim_init();
}

const char *messages(void)
{
	static char text[4096];
	ssize_t length = pread(message_file, text, sizeof(text) - 1, 0);

	text[length < 0 ? 0 : length] = '\0';
	return text;
}

uint64_t now(void)
{
	return card_statistic("cycles");
}

uint32_t bar_read(uint64_t addr)
{
	uint32_t value;

	libttsim_pci_mem_rd_bytes(addr, &value, sizeof(value));
	return value;
}

void bar_write(uint64_t addr, uint32_t value)
{
	libttsim_pci_mem_wr_bytes(addr, &value, sizeof(value));
}

/* Aims window 0 at a tile or a rectangle, and returns where @addr then is. */
uint64_t aim(uint32_t tile, uint64_t addr, unsigned int ordering)
{
	uint64_t fields = tile | (tile >> 12 ? 1 << 26 : 0) | ordering << 27;

	bar_write(WINDOW_CONFIG, addr >> 21);
	bar_write(WINDOW_CONFIG + 4, addr >> 53 | fields << 11);
	bar_write(WINDOW_CONFIG + 8, fields >> 21);
	return CARD_BAR0_BASE + addr % WINDOW_SIZE;
}

void noc_read(uint32_t tile, uint64_t addr, void *buf, uint32_t size)
{
	libttsim_pci_mem_rd_bytes(aim(tile, addr, STRICT), buf, size);
}

void noc_write(uint32_t tile, uint64_t addr, const void *buf, uint32_t size)
{
	libttsim_pci_mem_wr_bytes(aim(tile, addr, STRICT), buf, size);
}

uint32_t peek(uint32_t tile, uint64_t addr)
{
	return bar_read(aim(tile, addr, STRICT));
}

void poke(uint32_t tile, uint64_t addr, uint32_t value)
{
	bar_write(aim(tile, addr, STRICT), value);
}

int64_t arc_message(uint32_t word0, uint32_t word1)
{
	uint32_t control = peek(ARC, 0x8003042c), queue = peek(ARC, control);
	uint32_t entries = peek(ARC, control + 4) & 0xff, index = peek(ARC, queue);
	uint32_t slot = queue + 32 + 32 * (index % entries), next = (index + 1) % (2 * entries);
	uint32_t response;

	poke(ARC, slot, word0);
	poke(ARC, slot + 4, word1);
	poke(ARC, queue, next);
	poke(ARC, 0x800b0000, 0);
	libttsim_clock(100000);
	if (peek(ARC, queue + 0x14) != next || peek(ARC, slot + 32 * entries))
		return -1;
	response = peek(ARC, slot + 32 * entries + 4);
	poke(ARC, queue + 4, next);
	libttsim_clock(1000);
	return response;
}

uint32_t telemetry(uint32_t tag)
{
	uint32_t directory = peek(ARC, 0x80030434), values = peek(ARC, 0x80030430);

	for (uint32_t i = 0; i < peek(ARC, directory + 4); i++) {
		uint32_t entry = peek(ARC, directory + 8 + 4 * i);

		if ((entry & 0xffff) == tag)
			return peek(ARC, values + 4 * (entry >> 16));
	}
	return UINT32_MAX;
}

void start_on(uint32_t tile, enum rig_core core, const char *program, const uint32_t *args)
{
	size_t size = programs_end - programs;
	uint32_t entry, jump[2];
	const char *found;
	char name[32];

	snprintf(name, sizeof(name), "@%s", program);
	found = memmem(programs, size, name, strlen(name) + 1);
	require(found, program);
	entry = CODE + (found - programs) + 32;

	/* lui t0, entry; jr entry(t0) */
	jump[0] = ((entry + 0x800) & ~0xfffU) | 0x2b7;
	jump[1] = entry << 20 | 0x28067;

	poke(tile, SOFT_RESET, ALL_HELD);
	noc_write(tile, CODE, programs, size);
	noc_write(tile, 0, jump, sizeof(jump));
	noc_write(tile, ARGS, args, 8 * sizeof(*args));
	poke(tile, DONE, 0);
	poke(tile, 0xffb12228, entry);
	poke(tile, 0xffb12234, 1);
	poke(tile, SOFT_RESET, ALL_HELD & ~(0x800 << core));
}

bool settle(void)
{
	uint64_t deadline = now() + SETTLE_CYCLES;
	bool busy;

	do
		busy = card_run(100000);
	while (busy && now() < deadline);
	/* Elapsed time must not move the counter, or the tests would not repeat. */
	libttsim_clock(0);
	return !busy;
}

bool finished(uint32_t tile)
{
	return settle() && peek(tile, DONE) == 1;
}

uint32_t result(uint32_t tile, unsigned int index)
{
	return peek(tile, RESULTS + 4 * index);
}

void set_request(uint32_t tile, unsigned int index, struct request request)
{
	uint32_t fields[11] = { [7] = request.ctrl, request.length, [10] = request.data };
	uint32_t remote[] = { request.addr, request.addr >> 32, request.remote };
	uint32_t own[] = { request.local, 0, tile };
	bool from_own = (request.ctrl & 0xb) == 2;

	memcpy(&fields[from_own ? 3 : 0], remote, sizeof(remote));
	memcpy(&fields[from_own ? 0 : 3], own, sizeof(own));
	noc_write(tile, REQUESTS + index * REQUEST_SIZE, fields, sizeof(fields));
}

uint32_t receivers(uint32_t rectangle)
{
	int width = (int)(rectangle & 63) - (int)(rectangle >> 12 & 63);
	int height = (int)(rectangle >> 6 & 63) - (int)(rectangle >> 18);

	return rectangle >> 12 ? (abs(width) + 1) * (abs(height) + 1) : 1;
}

void start_requests(uint32_t tile, uint32_t niu, struct request request, uint32_t count,
		    uint32_t at)
{
	static const uint32_t counters[4] = { NIU_READ_RESPONSES, NIU_ATOMIC_RESPONSES,
					      NIU_WRITE_ACKS };
	uint32_t counter =
		request.ctrl == CTRL_POSTED ? NIU_POSTED_SENT : counters[request.ctrl & 3];

	set_request(tile, 0, request);
	start(tile, "requests", niu, 1, count, counter, count * receivers(request.remote), at);
}

bool refused(uint32_t tile, const char *words)
{
	if (!finished(tile) && strstr(messages(), words))
		return true;
	printf("# expected a refusal with \"%s\", and got \"%s\"\n", words, messages());
	return false;
}
