// SPDX-License-Identifier: GPL-2.0
/* The chips' facts. Documentation/model.rst says which timings are published and which assumed. */
#include "chip.h"

static const struct chip chips[] = {
	{
		.name = "blackhole",
		.pci_device = 0xb140,
		.board = 0x40,
		.board_fused_dram = 0x43,
		.busy_mhz = 1350,
		.idle_mhz = 800,

		.width = 17,
		.height = 12,
		.pcie = { 2, 0 },
		.pcie_translated = { 19, 24 },
		.arc = { 8, 0 },
		.columns = 14,
		.column_of_fuse = { 1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10 },
		.first_row = 2,
		.rows = 10,

		.dram_channels = 8,
		.dram_size = 0xff000000,
		.dram = {
			{ { 0, 0 }, { 0, 1 }, { 0, 11 } },
			{ { 0, 2 }, { 0, 10 }, { 0, 3 } },
			{ { 0, 9 }, { 0, 4 }, { 0, 8 } },
			{ { 0, 5 }, { 0, 7 }, { 0, 6 } },
			{ { 9, 0 }, { 9, 1 }, { 9, 11 } },
			{ { 9, 2 }, { 9, 10 }, { 9, 3 } },
			{ { 9, 9 }, { 9, 4 }, { 9, 8 } },
			{ { 9, 5 }, { 9, 7 }, { 9, 6 } },
		},
		.dram_translated = { 17, 12 },
		.dram_arc_endpoint = { 2, 0, 0, 0, 2, 2, 2, 2 },
		.dram_arc_endpoint_fused = 2,

		.flit_size = 64,
		.packet_size = 16384,
		.far_alignment = 64,

		.l1_size = 1536 * 1024,
		.tensix = TENSIX_BLACKHOLE,
		.cores = {
			[TENSIX_CORE_B] = { "BRISC", 8192, 2048, 0, BIT(11) },
			[TENSIX_CORE_T0] = { "TRISC0", 4096, 2048, 0x6000, BIT(12) },
			[TENSIX_CORE_T1] = { "TRISC1", 4096, 512, 0xa000, BIT(13) },
			[TENSIX_CORE_T2] = { "TRISC2", 4096, 2048, 0xe000, BIT(14) },
			[TENSIX_CORE_NC] = { "NCRISC", 8192, 512, 0x12000, BIT(18) },
		},

		.timing = {
			.multiply = 2,
			.mispredict = 5,
			.serialize = 3,
			.load_near = 2,
			.load_sync = 3,
			.load_config = 4,
			.load_register = 7,
			.load_l1 = 8,
			.atomic = 12,
			.store_l1 = 5,
			.leave_reset = 2048,

			.hop = 9,
			.ends = 30,
			.request_interval = 21,
			.register_hold = 2,

			.dram_latency = 120,
			.dram_read_interval = 16,
			.dram_mb_per_s = 64000,

			.pcie_read_ns = 800,
			.pcie_read_mb_per_s = 24500,
			.pcie_write_ns = 350,
			.pcie_write_mb_per_s = 26400,
			.pcie_ack = 100,
			.host_read_ns = 770,
			.host_write_ns = 185,
			.host_write_mb_per_s = { 14400, 9500, 22700 },
		},
	},
};

const struct chip *chip_find(const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(chips); i++)
		if (!strcmp(chips[i].name, name))
			return &chips[i];
	return NULL;
}
