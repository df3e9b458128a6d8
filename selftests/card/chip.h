/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between chips, and the grid that results from a chip and its fuses. */
#ifndef CARD_CHIP_H
#define CARD_CHIP_H

#include "tensix/tensix.h"
#include "util.h"

#define NOCS 2
#define GRID_MAX 17
#define DRAM_CHANNELS_MAX 8
#define DRAM_ENDPOINTS 3
#define DRAM_BUSES_MAX 2
#define WINDOW_GROUPS 3
#define NO_FIELD 0xff

struct place {
	uint8_t x, y;
};

enum axis {
	ALONG_X,
	ALONG_Y,
	AXES
};

/* Columns or rows: a bit for each at its raw position, and for each translated number. */
struct line_set {
	uint32_t raw, numbers;
};

/**
 * struct grid_facts - where the tiles are, and how ARC firmware numbers them
 * @tensix: by axis, the lines with Tensix tiles; the working ones get the first numbers
 * @other: by axis, the other lines that have numbers
 * @fuse_axis: the axis whose Tensix lines can be fused off
 * @line_of_fuse: the raw position of each
 * @default_fuses: those that are fused off unless an option says otherwise
 * @raw_rows: in this many rows from the top, x is not translated
 * @raw_passes: raw coordinates are valid too, on each axis by itself
 * @pcie: the live PCIe tile
 * @pcie_translated: its name, if it has one beyond those of its lines
 * @arc: the ARC tile
 */
struct grid_facts {
	struct line_set tensix[AXES], other[AXES];
	enum axis fuse_axis;
	uint8_t line_of_fuse[GRID_MAX];
	uint32_t default_fuses;
	uint8_t raw_rows;
	bool raw_passes;
	struct place pcie, pcie_translated, arc;
};

/**
 * struct dram_facts - the DRAM tiles
 * @channels: how many memories there are, each behind three endpoints
 * @size: of each
 * @bus_shift: addresses that differ above this many bits use different buses
 * @endpoints: by channel
 * @translated: the name of the first endpoint, if they have names and a channel can be fused off
 * @endpoint_errata: each NoC must keep to an endpoint
 * @arc_endpoint: by channel, the one that ARC polls
 * @arc_endpoint_fused: the same for all, when a channel is fused off
 */
struct dram_facts {
	uint8_t channels;
	uint64_t size;
	uint8_t bus_shift;
	struct place endpoints[DRAM_CHANNELS_MAX][DRAM_ENDPOINTS];
	struct place translated;
	bool endpoint_errata;
	uint8_t arc_endpoint[DRAM_CHANNELS_MAX], arc_endpoint_fused;
};

/* TLB windows of one size, which follow each other from @base on. */
struct window_group {
	uint64_t base;
	uint8_t count, shift;
	bool multicast;
};

/**
 * struct bar_facts - what the host finds in the BARs. An offset of 0 stands for none.
 * @windows: in the order of their configurations
 * @window_words: the length of a configuration
 * @wide_config: it can be written 64 bits at a time
 * @multicast: a flag in a configuration, counted from the end of its address
 * @static_vc: another, or 0 if it must not be used
 * @ordering_shift: where the ordering mode is, counted likewise
 * @bar4_size: in bytes
 * @bar4_alias: the offset in BAR0 that the inbound iATU can show in BAR4
 * @niu: the offset in BAR0 of the PCIe tile's NIUs
 * @arc: the offset in BAR0 of ARC's memory, which its registers follow
 * @iatu: the offset in BAR2 of the iATU
 * @config_reset: the chip can be reset through configuration space
 */
struct bar_facts {
	struct window_group windows[WINDOW_GROUPS];
	uint8_t window_words;
	bool wide_config;
	uint32_t multicast, static_vc;
	uint8_t ordering_shift;
	uint64_t bar4_size;
	uint32_t bar4_alias;
	uint32_t niu, arc, iatu;
	bool config_reset;
};

/**
 * struct outbound_facts - the PCIe tile's windows from the NoC to the host
 * @base: the address of the first
 * @shift: they are this many bits apart
 * @size: how much of each can be used
 * @count: how many there are
 * @first_iatu: this one and all later go through the iATU
 * @region_flags: what a region may set in its second control word, without effect here
 * @large_regions: an iATU region can exceed 4 GiB
 * @controller: the NoC also reaches registers of the controller
 */
struct outbound_facts {
	uint64_t base;
	uint8_t shift;
	uint64_t size;
	uint8_t count, first_iatu;
	uint32_t region_flags;
	bool large_regions;
	bool controller;
};

/**
 * struct arc_facts - the ARC tile and its firmware
 * @base: the NoC address of ARC's address 0
 * @queues: messages go through queues in its memory, not through scratch registers
 * @gates_power: the Tensix clocks and DRAM are off until a message starts them
 * @messages: the codes that it knows, up to a 0
 * @absent_tags: a bit for each telemetry tag that it does not publish
 * @axi_mhz: a clock that it reports
 * @arc_mhz: another
 */
struct arc_facts {
	uint64_t base;
	bool queues;
	bool gates_power;
	uint8_t messages[16];
	uint64_t absent_tags;
	unsigned int axi_mhz, arc_mhz;
};

/* What a command buffer holds. */
enum niu_field {
	NIU_TARG_LO,
	NIU_TARG_MID,
	NIU_TARG_HI,
	NIU_RET_LO,
	NIU_RET_MID,
	NIU_RET_HI,
	NIU_PACKET_TAG,
	NIU_CTRL,
	NIU_AT_LEN_BE,
	NIU_AT_DATA,
	NIU_FIELDS
};

/**
 * struct niu_facts - an NIU's registers, by offset, and its errata
 * @buffer_shift: command buffers are this many bits apart
 * @field_at: for each of the first words of a buffer, its enum niu_field or NO_FIELD
 * @cmd_ctrl: in a buffer
 * @brcst_exclude: in a buffer, or 0 for none
 * @node_id: the raw coordinates
 * @clear_outstanding: clears the counts by transaction id
 * @logical_id: the translated coordinates
 * @inline_to_l1: an inline write to L1 is safe
 * @loses_host_ids: the PCIe and ARC tiles acknowledge every write with transaction id 0
 */
struct niu_facts {
	uint8_t buffer_shift;
	uint8_t field_at[11];
	uint16_t cmd_ctrl, brcst_exclude, node_id, clear_outstanding, logical_id;
	bool inline_to_l1;
	bool loses_host_ids;
};

/* The offsets of a stream's registers. */
struct stream_facts {
	uint16_t remote_source, buffer_start, buffer_size, space_update, space;
};

struct core_facts {
	const char *name;
	uint32_t ram_size;
	uint32_t icache_size;
	uint32_t reset_pc;
	uint32_t reset_bit;
};

/* Times are in cycles unless their names say otherwise. */
struct chip_timing {
	unsigned int multiply, mispredict, serialize;
	unsigned int multiply_stall; /* of the next instruction, even an independent one */
	unsigned int load_near, load_sync, load_config, load_register, load_l1, atomic;
	unsigned int store_l1;
	bool stores_merge, loads_are_limited;
	unsigned int leave_reset;

	unsigned int hop;
	unsigned int ends; /* from a request to its first router, and from the last to its target */
	unsigned int request_interval, request_interval_per_kib;
	unsigned int register_hold;

	unsigned int dram_latency, dram_read_interval;
	unsigned int dram_mb_per_s; /* of one bus */

	unsigned int pcie_read_ns, pcie_read_mb_per_s;
	unsigned int pcie_write_ns, pcie_write_mb_per_s, pcie_ack;
	unsigned int host_read_ns, host_write_ns;
	unsigned int host_write_mb_per_s[3]; /* by a window's ordering mode */
};

/**
 * struct chip - one kind of chip
 * @name: as the option "chip" takes it
 * @pci_device: its id
 * @board: the type of board that it is on
 * @lesser_board: the same, if a DRAM channel or more than the default rows are fused off
 * @busy_mhz: AICLK at full speed
 * @idle_mhz: and when lowered
 * @width: of the NoCs
 * @height: of the NoCs
 * @address_bits: of a NoC address; with fewer than 64, coordinates share its upper word
 * @flit_size: in bytes
 * @packet_size: the most that a request can move
 * @far_alignment: of reads from DRAM and the host
 * @l1_size: in bytes
 * @code_ram_size: of NCRISC's own instruction memory
 * @extended_cores: the cores have fence, Zicsr, Zba, Zbb, Zaamo and a data cache
 * @loads_pass_stores: a load waits only for stores that begin at its own address
 * @start_up_registers: reset PCs, PC snapshots and the gate of Dst's clock are tile registers
 * @tensix: its coprocessor
 * @grid: see there
 * @dram: see there
 * @bars: see there
 * @outbound: see there
 * @arc: see there
 * @niu: see there
 * @stream: see there
 * @cores: by id
 * @timing: see there
 */
struct chip {
	const char *name;
	uint16_t pci_device;
	uint16_t board, lesser_board;
	unsigned int busy_mhz, idle_mhz;

	uint8_t width, height;
	uint8_t address_bits;
	uint32_t flit_size, packet_size;
	uint32_t far_alignment;

	uint32_t l1_size, code_ram_size;
	bool extended_cores;
	bool loads_pass_stores;
	bool start_up_registers;
	enum tensix_chip tensix;

	struct grid_facts grid;
	struct dram_facts dram;
	struct bar_facts bars;
	struct outbound_facts outbound;
	struct arc_facts arc;
	struct niu_facts niu;
	struct stream_facts stream;
	struct core_facts cores[TENSIX_CORES];
	struct chip_timing timing;
};

enum node_kind {
	NODE_UNMODELLED,
	NODE_TENSIX,
	NODE_DRAM,
	NODE_PCIE,
	NODE_ARC,
	NODE_FUSED,
};

/* A position on the NoCs. */
struct node {
	enum node_kind kind;
	struct place raw[NOCS];
	struct place translated;
	uint8_t channel, endpoint;
	struct tile *tile;
	uint64_t host_vcs[2]; /* when the host's last unicast and multicast on a static VC land */
};

const struct chip *chip_find(const char *name);

/* A bit for each Tensix column or row that can be fused off. */
static inline uint32_t chip_all_fuses(const struct chip *chip)
{
	return BIT(__builtin_popcount(chip->grid.tensix[chip->grid.fuse_axis].raw)) - 1;
}

void grid_init(void);
struct node *grid_node(unsigned int x, unsigned int y);
struct node *grid_translate(unsigned int noc, uint32_t coordinates);
uint32_t grid_opt_outs(unsigned int noc, enum axis axis);
uint32_t grid_node_id(const struct node *node, unsigned int noc);
unsigned int grid_rectangle(unsigned int noc, const struct node *start, const struct node *end,
			    struct node **tiles);

#endif
