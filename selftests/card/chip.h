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

struct place {
	uint8_t x, y;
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
	unsigned int load_near, load_sync, load_config, load_register, load_l1, atomic;
	unsigned int store_l1;
	unsigned int leave_reset;

	unsigned int hop;
	unsigned int ends; /* from a request to its first router, and from the last to its target */
	unsigned int request_interval;
	unsigned int register_hold;

	unsigned int dram_latency, dram_read_interval;
	unsigned int dram_mb_per_s;

	unsigned int pcie_read_ns, pcie_read_mb_per_s;
	unsigned int pcie_write_ns, pcie_write_mb_per_s, pcie_ack;
	unsigned int host_read_ns, host_write_ns;
	unsigned int host_write_mb_per_s[3]; /* by a window's ordering mode */
};

struct chip {
	const char *name;
	uint16_t pci_device;
	uint16_t board, board_fused_dram;
	unsigned int busy_mhz, idle_mhz;

	uint8_t width, height;
	struct place pcie, pcie_translated, arc;
	uint8_t columns;
	uint8_t column_of_fuse[GRID_MAX];
	uint8_t first_row, rows;

	uint8_t dram_channels;
	uint64_t dram_size;
	struct place dram[DRAM_CHANNELS_MAX][DRAM_ENDPOINTS];
	struct place dram_translated;
	uint8_t dram_arc_endpoint[DRAM_CHANNELS_MAX], dram_arc_endpoint_fused;

	uint32_t flit_size, packet_size;
	uint32_t far_alignment; /* of reads from DRAM and the host */

	uint32_t l1_size;
	enum tensix_chip tensix;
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
};

const struct chip *chip_find(const char *name);

void grid_init(void);
struct node *grid_node(unsigned int x, unsigned int y);
struct node *grid_translate(unsigned int noc, uint32_t coordinates);
uint32_t grid_node_id(const struct node *node, unsigned int noc);
unsigned int grid_rectangle(unsigned int noc, const struct node *start, const struct node *end,
			    struct node **tiles);

#endif
