// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

#define WORMHOLE_SCRATCH(n) (CARD_BAR0_BASE + 0x1ff30060 + 4ULL * (n))
#define WORMHOLE_ARC_IRQ (CARD_BAR0_BASE + 0x1ff30100)
#define WINDOW_CONFIG (CARD_BAR0_BASE + 0x1fc00000)
#define STRICT 1
#define SETTLE_CYCLES 50000000

extern const char for_blackhole[], for_wormhole[], programs_end[];

__asm__(".section .rodata\n"
	"for_blackhole: .incbin \"" PROGRAMS "-BLACKHOLE.bin\"\n"
	"for_wormhole: .incbin \"" PROGRAMS "-WORMHOLE.bin\"\n"
	"programs_end: .previous");

const struct rig_chip blackhole = {
	.name = "blackhole",
	.programs = for_blackhole,
	.programs_end = for_wormhole,
	.ids = 0xb1401e52,
	.subsystem = 0x00401e52,
	.busy_mhz = 1350,
	.idle_mhz = 800,
	.columns = 14,
	.rows = 10,
	.arc = XY(8, 0),
	.pcie = XY(19, 24),
	.dram0 = XY(17, 14),
	.dram0_noc1 = XY(17, 13),
	.host_end = 8ULL << 58,
	.dram_size = 0xff000000,
	.l1_size = 0x180000,
	.packet_size = 16384,
	.far_alignment = 64,
	.iatu = 0x1000,
	.niu_cmd_ctrl = 0x40,
	.niu_node_id = 0x44,
	.niu_logical_id = 0x148,
	.stream_load = 0x028,
	.stream_add = 0x438,
	.stream_count = 0x4a4,
	.trisc0_reset_pc = 0xffb12228,
};

const struct rig_chip wormhole = {
	.name = "wormhole",
	.programs = for_wormhole,
	.programs_end = programs_end,
	.ids = 0x401e1e52,
	.subsystem = 0x00181e52,
	.busy_mhz = 1000,
	.idle_mhz = 500,
	.columns = 8,
	.rows = 10,
	.arc = XY(0, 10),
	.pcie = XY(0, 3),
	.dram0 = XY(0, 11),
	.dram0_noc1 = XY(0, 1),
	.host_base = 0x800000000,
	.host_end = 0x8fffe0000,
	.dram_size = 0x80000000,
	.l1_size = 0x16e000,
	.packet_size = 8192,
	.far_alignment = 32,
	.iatu = 0x1200,
	.niu_cmd_ctrl = 0x28,
	.niu_node_id = 0x2c,
	.niu_logical_id = 0x138,
	.stream_load = 0x010,
	.stream_add = 0x088,
	.stream_count = 0x100,
	.trisc0_reset_pc = 0xffef0000 + 4 * 158,
};

const struct rig_chip *chip = &blackhole;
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

	card_set_option("chip", chip->name);
	card_set_option("fused-rows", "0");
	card_set_option("reorder", "0");
	for (; *options; options += 2)
		require(!card_set_option(options[0], options[1]), options[0]);
	libttsim_set_pci_dma_mem_callbacks(dma_read, dma_write);
	libttsim_init();
}

/* Whether the model has printed @words since the last call. */
static bool printed(const char *words)
{
	char text[4096] = "";

	require(pread(message_file, text, sizeof(text) - 1, 0) >= 0, "pread");
	require(!ftruncate(message_file, 0) && !lseek(message_file, 0, SEEK_SET), "ftruncate");
	if (strstr(text, words))
		return true;
	printf("# expected a refusal with \"%s\", and got \"%s\"\n", words, text);
	return false;
}

uint32_t tensix(unsigned int column, unsigned int row)
{
	if (chip == &wormhole)
		return XY(18 + column, 18 + row);
	return XY(column + (column < 7 ? 1 : 3), 2 + row);
}

uint32_t host_word(uint32_t addr)
{
	uint32_t value;

	memcpy(&value, &host_memory[addr], sizeof(value));
	return value;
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

bool read_is_fatal(uint64_t addr, const char *words)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(bar_read(addr) & 0);
	waitpid(child, &status, 0);
	return printed(words) && WIFEXITED(status) && WEXITSTATUS(status) == 1;
}

/* Aims a window of 2 MiB at a tile or a rectangle, and returns where @addr then is. */
uint64_t aim(uint32_t tile, uint64_t addr, unsigned int ordering)
{
	uint64_t multicast = tile >> 12 != 0, fields;

	if (chip == &wormhole) {
		fields = addr >> 21 | (tile | multicast << 25 | ordering << 26) << 15;
		libttsim_pci_mem_wr_bytes(WINDOW_CONFIG + 156 * sizeof(fields), &fields,
					  sizeof(fields));
		return CARD_BAR0_BASE + 0x09c00000 + addr % (2 << 20);
	}
	fields = tile | multicast << 26 | ordering << 27;
	bar_write(WINDOW_CONFIG, addr >> 21);
	bar_write(WINDOW_CONFIG + 4, addr >> 53 | fields << 11);
	bar_write(WINDOW_CONFIG + 8, fields >> 21);
	return CARD_BAR0_BASE + addr % (2 << 20);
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

static int64_t scratch_message(uint32_t code, uint32_t argument)
{
	uint32_t response;

	bar_write(WORMHOLE_SCRATCH(3), argument);
	bar_write(WORMHOLE_SCRATCH(5), 0xaa00 | code);
	bar_write(WORMHOLE_ARC_IRQ, 1 << 16);
	libttsim_clock(100000);
	response = bar_read(WORMHOLE_SCRATCH(3));
	return bar_read(WORMHOLE_SCRATCH(5)) == code ? (int64_t)response : -1;
}

static int64_t queue_message(uint32_t word0, uint32_t word1)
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

int64_t arc_message(uint32_t request, uint32_t argument)
{
	return (chip == &wormhole ? scratch_message : queue_message)(request, argument);
}

uint32_t telemetry(uint32_t tag)
{
	uint64_t base = chip == &wormhole ? 0x800000000 : 0;
	uint64_t directory = base + peek(ARC, base ? base + 0x800301d0 : 0x80030434);
	uint64_t values = base + peek(ARC, base ? base + 0x800301d4 : 0x80030430);

	for (uint64_t i = 0; i < peek(ARC, directory + 4); i++) {
		uint64_t entry = peek(ARC, directory + 8 + 4 * i);

		if ((entry & 0xffff) == tag)
			return peek(ARC, values + 4 * (entry >> 16));
	}
	return UINT32_MAX;
}

void start_on(uint32_t tile, enum rig_core core, const char *program, const uint32_t *args)
{
	static const struct {
		uint32_t pc, bit;
	} resets[] = {
		[BRISC] = { 0, 1 << 11 },	[TRISC0] = { 0x6000, 1 << 12 },
		[TRISC1] = { 0xa000, 1 << 13 }, [TRISC2] = { 0xe000, 1 << 14 },
		[NCRISC] = { 0x12000, 1 << 18 },
	};
	const char *programs = chip->programs;
	size_t size = chip->programs_end - programs;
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
	noc_write(tile, resets[core].pc, jump, sizeof(jump));
	noc_write(tile, ARGS, args, 8 * sizeof(*args));
	poke(tile, DONE, 0);
	poke(tile, SOFT_RESET, ALL_HELD & ~resets[core].bit);
}

void run_instruction(uint32_t instruction, uint32_t a0, uint32_t a1)
{
	poke(TILE, FUNCTION, instruction);
	poke(TILE, FUNCTION + 4, RET);
	start(TILE, "one_instruction", a0, a1, FUNCTION);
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
	uint32_t fields[11] = { [6] = request.id << 10, request.ctrl, request.length };
	uint32_t remote[] = { request.addr, request.addr >> 32, request.remote };
	uint32_t own[] = { request.local, 0, tile };
	bool from_own = (request.ctrl & 0xb) == 2;

	fields[chip == &wormhole ? 9 : 10] = request.data;
	if (chip == &wormhole) {
		remote[1] |= request.remote << 4;
		own[1] |= tile << 4;
	}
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

bool transfer(struct request request)
{
	start_requests(TILE, NIU0, request, 1, 0);
	return finished(TILE);
}

bool refused(uint32_t tile, const char *words)
{
	bool stopped = !finished(tile);

	return printed(words) && stopped;
}
