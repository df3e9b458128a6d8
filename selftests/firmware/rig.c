// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <card_abi.h>

#include "rig.h"

#define ALIGN(x, unit)	(((x) + (unit) - 1) / (unit) * (unit))

#define HOST_SIZE	(512 << 20)
#define MSI_ADDR	0xfee00004
#define MSI_DATA	0x41

#define WINDOW_SIZE	(2 << 20)
#define WINDOW_CONFIG	(CARD_BAR0_BASE + 0x1fc00000)
#define SOFT_RESET	0xffb121b0
#define ALL_HELD	0x47800
#define BRISC_HELD	0x800

#define FIRST_POSITION	(-4096u)
#define FIRST_SEQ	0xfffffffcULL

struct chip {
	const char *name;
	u32 pci_device;
	u64 host_base;
	u8 width;
	u8 banks;
	u8 first_x;
	u8 first_y;
	/* Aim a window, strictly ordered, at a page of @node. Returns where the window is. */
	u64 (*aim)(u32 node, u32 page);
	u32 (*dram_node)(u32 noc, u32 bank);
	void (*start)(void);
};

struct rig rig;

static const struct chip *chip;

static typeof(libttsim_pci_mem_rd_bytes) *card_read;
static typeof(libttsim_pci_mem_wr_bytes) *card_write;
static typeof(libttsim_clock) *card_clock;

static u8 *host;
static size_t host_used;
static u32 dram_used = 1 << 28, programs;

void *rig_alloc(size_t size)
{
	void *cpu = host + host_used;

	host_used += ALIGN(size, 4096);
	assert(host_used <= HOST_SIZE);
	return cpu;
}

u64 rig_bus(const volatile void *cpu)
{
	return chip->host_base + ((const volatile u8 *)cpu - host);
}

static u8 *host_memory(u64 bus_addr, u32 size)
{
	if (bus_addr < chip->host_base || bus_addr + size > chip->host_base + host_used)
		errx(1, "the card reached for %u bytes at %#lx", size, bus_addr);
	rig.accesses++;
	return host + (bus_addr - chip->host_base);
}

static void dma_read(u64 bus_addr, void *buf, u32 size)
{
	memcpy(buf, host_memory(bus_addr, size), size);
}

static void dma_write(u64 bus_addr, const void *buf, u32 size)
{
	if (bus_addr == MSI_ADDR && size == 4 && *(const u32 *)buf == MSI_DATA)
		rig.interrupts++;
	else
		memcpy(host_memory(bus_addr, size), buf, size);
}

void rig_run(u32 cycles)
{
	card_clock(cycles);
	rig.cycles += cycles;
}

static void write_words(u64 addr, const u32 *words, u32 count)
{
	for (u32 i = 0; i < count; i++)
		card_write(addr + 4 * i, &words[i], 4);
}

static u64 blackhole_aim(u32 node, u32 page)
{
	write_words(WINDOW_CONFIG, (u32[]){ page, node << 11, 1 << 6 }, 3);
	return CARD_BAR0_BASE;
}

static u32 blackhole_dram_node(u32 noc, u32 bank)
{
	u32 endpoint = noc ? 1 : bank >= 1 && bank <= 3 ? 0 : 2;

	return (17 + bank / 4) | (12 + 3 * (bank % 4) + endpoint) << 6;
}

/* Its windows of 2 MiB come after 156 smaller ones. */
static u64 wormhole_aim(u32 node, u32 page)
{
	write_words(WINDOW_CONFIG + 8 * 156, (u32[]){ page | node << 15, 1 << 9 }, 2);
	return CARD_BAR0_BASE + (156 << 20);
}

static u32 wormhole_dram_node(u32 noc, u32 bank)
{
	static const u8 x[] = { 0, 0, 5, 5, 0, 0, 5, 5, 5, 5, 5, 5 };
	static const u8 y[] = { 0, 1, 2, 9, 5, 6, 11, 0, 3, 8, 7, 6 };

	return noc ? (9 - x[bank]) | (11 - y[bank]) << 6 : x[bank] | y[bank] << 6;
}

/* The first region of the iATU passes every address to the host unchanged. */
static void wormhole_start(void)
{
	const u64 region = CARD_BAR2_BASE + 0x1200;

	write_words(region + 8, (u32[]){ 0, 0, 0xfffdffff, 0, 0 }, 5);
	write_words(region, (u32[]){ 0, 0x88280000 }, 2);
}

static const struct chip chips[] = {
	/* Its host memory spans a multiple of 4 GiB. */
	{ "blackhole", 0xb140, 0x7ffe000000, 13, 8, 1, 2, blackhole_aim, blackhole_dram_node,
	  NULL },
	{ "wormhole", 0x401e, 0x7e000000, 7, 12, 18, 18, wormhole_aim, wormhole_dram_node,
	  wormhole_start },
};

static u64 aim(u32 node, u32 addr)
{
	return chip->aim(node, addr / WINDOW_SIZE) + addr % WINDOW_SIZE;
}

u32 rig_read(u32 node, u32 addr)
{
	u32 value;

	card_read(aim(node, addr), &value, sizeof(value));
	return value;
}

void rig_write(u32 node, u32 addr, u32 value)
{
	card_write(aim(node, addr), &value, sizeof(value));
}

u32 rig_node(u32 x, u32 y)
{
	x += chip->first_x;
	/* Columns 8 and 9 are not Tensix tiles. */
	return (chip->first_x < 8 && x >= 8 ? x + 2 : x) | (chip->first_y + y) << 6;
}

struct probe_log rig_log(u32 x, u32 y, u32 core)
{
	struct probe_log log;

	card_read(aim(rig_node(x, y), rig.header.heap_base + core * sizeof(log)), &log,
		  sizeof(log));
	return log;
}

static void write_control(size_t offset, u32 value)
{
	rig_write(rig.params->service[0], rig.header.control + offset, value);
}

/* The chip's file in @folder. */
static void *load(const char *folder, size_t *size)
{
	void *data = rig_alloc(1 << 20);
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), BUILD_DIR "/%s/%s.bin", folder, chip->name);
	file = fopen(path, "r");
	if (!file)
		err(1, "%s", path);
	*size = fread(data, 1, 1 << 20, file);
	fclose(file);
	return data;
}

#define CARD_FUNCTION(library, name) ((typeof(name) *)dlsym(library, #name))

static void power_on(const char *name)
{
	void *library =
		dlopen(getenv("TT_CARD_LIBRARY") ?: BUILD_DIR "/lib/libttcard.so", RTLD_NOW);

	if (!library)
		errx(1, "%s", dlerror());
	if (CARD_FUNCTION(library, card_set_option)) {
		CARD_FUNCTION(library, card_set_option)("chip", name);
		/* The rig has every row. */
		if (!strcmp(name, "wormhole"))
			CARD_FUNCTION(library, card_set_option)("fused-rows", "0");
		CARD_FUNCTION(library, card_set_option)("powered", "1");
		CARD_FUNCTION(library, card_set_option)("seed", getenv("TT_SEED") ?: "1");
	}
	card_read = CARD_FUNCTION(library, libttsim_pci_mem_rd_bytes);
	card_write = CARD_FUNCTION(library, libttsim_pci_mem_wr_bytes);
	card_clock = CARD_FUNCTION(library, libttsim_clock);
	CARD_FUNCTION(library, libttsim_set_pci_dma_mem_callbacks)(dma_read, dma_write);
	CARD_FUNCTION(library, libttsim_init)();

	chip = &chips[CARD_FUNCTION(library, libttsim_pci_config_rd32)(0, 0) >> 16 ==
		      chips[1].pci_device];
	if (chip->start)
		chip->start();
}

static void describe_card(struct tt_boot_params *params)
{
	params->grid_width = chip->width;
	params->grid_height = RIG_HEIGHT;
	params->num_service = RIG_HEIGHT;
	params->num_dram_banks = chip->banks;
	for (u32 x = 0; x < RIG_WIDTH; x++)
		params->noc_x[x] = rig_node(x, 0) & 63;
	for (u32 y = 0; y < RIG_HEIGHT; y++) {
		params->noc_y[y] = rig_node(0, y) >> 6;
		params->service[y] = rig_node(RIG_WIDTH, y);
	}
	for (u32 noc = 0; noc < 2; noc++)
		for (u32 bank = 0; bank < RIG_BANKS; bank++)
			params->dram[noc][bank] = chip->dram_node(noc, bank);
}

/* A process can boot a card once. The probes' logs start at zero. */
bool rig_boot_after(void (*prepare)(void), const char *name, u32 flags)
{
	struct tt_boot_params *params;
	const u32 *file;
	size_t size;

	host = calloc(1, HOST_SIZE);
	assert(host);
	power_on(name);
	if (prepare)
		prepare();
	file = load("firmware/tt_accel", &size);
	memcpy(&rig.header, file, sizeof(rig.header));

	rig.status = rig_alloc(sizeof(*rig.status));
	rig.control = (struct rig_queue){ 0, rig_alloc(RIG_RING_SIZE), FIRST_POSITION, FIRST_SEQ };
	params = rig_alloc(sizeof(*params));
	*params = (struct tt_boot_params){
		.file_addr = rig_bus(file),
		.status_addr = rig_bus(rig.status),
		.control_ring_addr = rig_bus(rig.control.ring),
		.control_ring_size = RIG_RING_SIZE,
		.control_position = FIRST_POSITION,
		.control_seq = FIRST_SEQ,
		.flags = flags,
	};
	rig.params = params;
	describe_card(params);

	for (u32 tile = 0; tile < (RIG_WIDTH + 1) * RIG_HEIGHT; tile++) {
		u32 node = rig_node(tile / RIG_HEIGHT, tile % RIG_HEIGHT);

		rig_write(node, SOFT_RESET, ALL_HELD);
		for (u32 i = 0; i < TT_NUM_CORES * sizeof(struct probe_log); i += 4)
			rig_write(node, rig.header.heap_base + i, 0);
	}
	for (u32 i = 0; i < rig.header.loader_size / 4; i++)
		rig_write(params->service[0], 4 * i, file[rig.header.loader_offset / 4 + i]);
	rig_write(params->service[0], rig.header.params_ptr, rig_bus(params));
	rig_write(params->service[0], rig.header.params_ptr + 4, rig_bus(params) >> 32);
	rig_write(params->service[0], SOFT_RESET, ALL_HELD & ~BRISC_HELD);
	if (!RIG_AWAIT(rig.status->state == TT_FW_READY))
		return false;

	write_control(offsetof(struct tt_fw_control, msi_addr_lo), MSI_ADDR);
	write_control(offsetof(struct tt_fw_control, msi_data), MSI_DATA);
	write_control(offsetof(struct tt_fw_control, attention), 1);
	return true;
}

bool rig_boot(const char *name, u32 flags)
{
	return rig_boot_after(NULL, name, flags);
}

/* Append a command, padded. Its header's size is filled in. */
void rig_put(struct rig_queue *queue, const void *cmd, size_t size)
{
	u8 padded[TT_CMD_MAX_SIZE] = {};

	memcpy(padded, cmd, size);
	size = ALIGN(size, TT_CMD_ALIGN);
	memcpy(padded + offsetof(struct tt_cmd, size), &(u16){ size }, sizeof(u16));
	for (size_t i = 0; i < size; i += TT_CMD_ALIGN, queue->tail += TT_CMD_ALIGN)
		memcpy(queue->ring + queue->tail % RIG_RING_SIZE, padded + i, TT_CMD_ALIGN);
}

u64 rig_end(struct rig_queue *queue)
{
	struct tt_cmd_end end = { { TT_CMD_END, TT_CMD_IRQ, 0 }, 0, ++queue->seq };

	rig_put(queue, &end, sizeof(end));
	return end.seq;
}

void rig_ring(struct rig_queue *queue)
{
	write_control(offsetof(struct tt_fw_control, tail[queue->id]), queue->tail);
}

bool rig_has_ended(const struct rig_queue *queue)
{
	return rig.status->queues[queue->id].seq == queue->seq;
}

/* End the job, and wait for it. */
bool rig_finish(struct rig_queue *queue)
{
	rig_end(queue);
	rig_ring(queue);
	return RIG_AWAIT(rig_has_ended(queue));
}

/* Turn a queue on, or drop its work. */
bool rig_reset(struct rig_queue *queue, u32 id)
{
	struct tt_cmd_queue_reset reset = { .cmd.type = TT_CMD_QUEUE_RESET, .queue = id };

	if (!queue->ring)
		*queue = (struct rig_queue){
			id, rig_alloc(RIG_RING_SIZE), FIRST_POSITION, FIRST_SEQ
		};
	reset.ring_addr = rig_bus(queue->ring);
	reset.ring_size = RIG_RING_SIZE;
	reset.position = queue->tail;
	reset.seq = queue->seq;
	rig_put(&rig.control, &reset, sizeof(reset));
	return rig_finish(&rig.control);
}

struct tt_copy_side rig_host(const void *cpu)
{
	return (struct tt_copy_side){
		.layout = { .memory = TT_LAYOUT_HOST, .addr = rig_bus(cpu),
			    .addr_hi = rig_bus(cpu) >> 32 },
	};
}

struct tt_copy_side rig_dram(u32 addr, u32 page_size, u32 first_bank, u32 banks)
{
	return (struct tt_copy_side){
		.layout = { .memory = TT_LAYOUT_DRAM, .addr = addr, .page_size = page_size,
			    .stride = ALIGN(page_size, 64), .first.x = first_bank,
			    .num_banks = banks },
	};
}

void rig_copy(struct rig_queue *queue, struct tt_copy_side dst, struct tt_copy_side src, u32 size)
{
	struct tt_cmd_copy copy = { .cmd.type = TT_CMD_COPY, .size = size, .src = src, .dst = dst };

	rig_put(queue, &copy, sizeof(copy));
}

static u32 upload(const void *data, u32 size, u32 page_size, u32 banks)
{
	void *bounce = memcpy(rig_alloc(size), data, size);
	u32 addr = dram_used;

	dram_used += ALIGN(size / page_size * ALIGN(page_size, 64), 4096);
	rig_copy(&rig.control, rig_dram(addr, page_size, 0, banks), rig_host(bounce), size);
	if (!rig_finish(&rig.control))
		errx(1, "a copy to DRAM did not end");
	return addr;
}

/* Returns its address in bank 0. */
u32 rig_upload(const void *data, u32 size)
{
	return upload(data, size, size, 1);
}

/* The probe on all five cores. Returns the fields of a launch that name it. */
/* What follows each kernel's code is rig_arg() of the program's id and the word's index. */
struct tt_cmd_launch rig_program(u32 code_offset, u32 kernel_size, u32 cb_mask)
{
	static size_t probe_size;
	static void *probe;
	struct tt_cmd_launch cmd = {
		.program_id = ++programs,
		.image_l1 = rig.header.code_base + code_offset,
		.core_mask = RIG_ALL_CORES,
	};
	struct tt_program_image *image;
	u32 offset = ALIGN(sizeof(*image), 64);

	probe = probe ?: load("obj/selftests/firmware/probe", &probe_size);
	kernel_size = ALIGN(kernel_size > probe_size ? kernel_size : probe_size, 64);
	cmd.image_size = offset + TT_NUM_CORES * kernel_size;
	image = calloc(1, cmd.image_size);
	assert(image);
	for (u32 word = offset / 4; word < cmd.image_size / 4; word++)
		((u32 *)image)[word] = rig_arg(cmd.program_id, 0, word);
	image->cb_mask = cb_mask;
	for (u32 core = 0; core < TT_NUM_CORES; core++, offset += kernel_size) {
		image->entry[core] = cmd.image_l1 + offset;
		memcpy((u8 *)image + offset, probe, probe_size);
	}
	cmd.image_dram = rig_upload(image, cmd.image_size);
	free(image);
	return cmd;
}

u32 rig_arg(u32 value, u32 tile, u32 word)
{
	return value * 1000003 + tile * 4099 + word;
}

static u32 *write_rows(u32 *words, u32 value, u32 tiles, u32 num_args)
{
	for (u32 tile = 0; tile < tiles; tile++)
		for (u32 i = 0; i < TT_NUM_ARG_SETS * num_args; i++)
			*words++ = rig_arg(value, tile, i);
	return words;
}

u32 rig_table(u32 value, u32 tiles, u32 num_args)
{
	u32 row = 4 * TT_NUM_ARG_SETS * num_args, *words = malloc((size_t)tiles * row), addr;

	assert(words);
	write_rows(words, value, tiles, num_args);
	addr = upload(words, tiles * row, row, RIG_BANKS);
	free(words);
	return addr;
}

/* @buf is zeroed, and has room for any command. Returns the size. */
size_t rig_encode(void *buf, const struct rig_launch *launch)
{
	struct tt_cmd_launch *cmd = buf;
	u32 *words = (u32 *)(cmd + 1);

	*cmd = *launch->program;
	cmd->tiles = launch->tiles;
	cmd->num_semaphores = launch->num_semaphores;
	cmd->table_addr = launch->table_addr;
	cmd->table_stride = ALIGN(4 * TT_NUM_ARG_SETS * launch->num_args, 64);
	for (u32 i = 0; i < launch->num_semaphores; i++, words += TT_SEMAPHORE_STRIDE / 4)
		*words = launch->value;
	for (u32 set = 0; set < TT_NUM_ARG_SETS; set++) {
		cmd->num_args[set] = launch->num_args;
		if (launch->bare)
			continue;
		cmd->num_common[set] = PROBE_ARGS;
		*words++ = launch->action;
		*words++ = launch->actors;
		*words++ = launch->value;
	}
	if (!launch->table_addr)
		words = write_rows(words, launch->value, launch->tiles.width * launch->tiles.height,
				   launch->num_args);
	cmd->cmd = (struct tt_cmd){ TT_CMD_LAUNCH, launch->flags,
				    ALIGN((u8 *)words - (u8 *)buf, TT_CMD_ALIGN) };
	return cmd->cmd.size;
}

void rig_launch(struct rig_queue *queue, const struct rig_launch *launch)
{
	u32 buf[TT_CMD_MAX_SIZE / 4] = {};

	rig_put(queue, buf, rig_encode(buf, launch));
}
