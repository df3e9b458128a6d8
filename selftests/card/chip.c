// SPDX-License-Identifier: GPL-2.0
/* The chips' facts. Documentation/model.rst says which timings are published and which assumed. */
#include "card.h"

#define LINES(first, last) ((2U << (last)) - BIT(first))
#define TAG(number) (1ULL << (number))

static const struct chip blackhole = {
	.name = "blackhole",
	.pci_device = 0xb140,
	.board = 0x40,	      /* p150a */
	.lesser_board = 0x43, /* p100a */
	.busy_mhz = 1350,
	.idle_mhz = 800,

	.width = 17,
	.height = 12,
	.address_bits = 64,
	.flit_size = 64,
	.packet_size = 16384,
	.far_alignment = 64,

	.l1_size = 1536 * 1024,
	.extended_cores = true,
	.start_up_registers = true,
	.tensix = TENSIX_BLACKHOLE,

	.grid = {
		.tensix = {
			[ALONG_X] = { LINES(1, 7) | LINES(10, 16), LINES(1, 7) | LINES(10, 16) },
			[ALONG_Y] = { LINES(2, 11), LINES(2, 11) },
		},
		.other = {
			[ALONG_X] = { LINES(8, 9), LINES(8, 9) },
			[ALONG_Y] = { LINES(0, 1), LINES(0, 1) },
		},
		.fuse_axis = ALONG_X,
		.line_of_fuse = { 1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10 },
		.raw_rows = 2,
		.pcie = { 2, 0 },
		.pcie_translated = { 19, 24 },
		.arc = { 8, 0 },
	},
	.dram = {
		.channels = 8,
		.size = 0xff000000,
		.bus_shift = 32,
		.endpoints = {
			{ { 0, 0 }, { 0, 1 }, { 0, 11 } },
			{ { 0, 2 }, { 0, 10 }, { 0, 3 } },
			{ { 0, 9 }, { 0, 4 }, { 0, 8 } },
			{ { 0, 5 }, { 0, 7 }, { 0, 6 } },
			{ { 9, 0 }, { 9, 1 }, { 9, 11 } },
			{ { 9, 2 }, { 9, 10 }, { 9, 3 } },
			{ { 9, 9 }, { 9, 4 }, { 9, 8 } },
			{ { 9, 5 }, { 9, 7 }, { 9, 6 } },
		},
		.translated = { 17, 12 },
		.endpoint_errata = true,
		.arc_endpoint = { 2, 0, 0, 0, 2, 2, 2, 2 },
		.arc_endpoint_fused = 2,
	},
	.bars = {
		.windows = { { CARD_BAR0_BASE, 202, 21, true }, { CARD_BAR4_BASE, 8, 32, false } },
		.window_words = 3,
		.multicast = BIT(26),
		.ordering_shift = 27,
		.bar4_size = 32ULL << 30,
		.niu = 0x1fd04000,
		.iatu = 0x1000,
		.config_reset = true,
	},
	.outbound = {
		.shift = 58,
		.size = 1ULL << 58,
		.count = 8,
		.first_iatu = 4,
		.large_regions = true,
		.controller = true,
	},
	.arc = {
		.queues = true,
		.gates_power = true,
		.messages = { 0x11, 0x20, 0x21, 0x52, 0x54, 0x56, 0x90, 0xa0, 0xa3, 0xaf, 0xc1 },
		.axi_mhz = 960,
		.arc_mhz = 800,
	},
	.niu = {
		.buffer_shift = 11,
		.field_at = { NIU_TARG_LO, NIU_TARG_MID, NIU_TARG_HI, NIU_RET_LO, NIU_RET_MID,
			      NIU_RET_HI, NIU_PACKET_TAG, NIU_CTRL, NIU_AT_LEN_BE, NO_FIELD,
			      NIU_AT_DATA },
		.cmd_ctrl = 0x40,
		.brcst_exclude = 0x2c,
		.node_id = 0x44,
		.clear_outstanding = 0x60,
		.logical_id = 0x148,
	},
	.stream = {
		.remote_source = 0x010,
		.buffer_start = 0x020,
		.buffer_size = 0x028,
		.space_update = 0x438,
		.space = 0x4a4,
	},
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
		.stores_merge = true,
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
};

static const struct chip wormhole = {
	.name = "wormhole",
	.pci_device = 0x401e,
	.board = 0x18,	      /* n150 */
	.lesser_board = 0x14, /* n300 */
	.busy_mhz = 1000,
	.idle_mhz = 500,

	.width = 10,
	.height = 12,
	.address_bits = 36,
	.flit_size = 32,
	.packet_size = 8192,
	.far_alignment = 32,

	.l1_size = 1464 * 1024,
	.code_ram_size = 16384,
	.loads_pass_stores = true,
	.tensix = TENSIX_WORMHOLE,

	.grid = {
		.tensix = {
			[ALONG_X] = { LINES(1, 4) | LINES(6, 9), LINES(18, 25) },
			[ALONG_Y] = { LINES(1, 5) | LINES(7, 11), LINES(18, 27) },
		},
		/* Silicon also numbers columns 0 and 5, but the vendor's simulator does not. */
		.other = { [ALONG_Y] = { BIT(0) | BIT(6), LINES(16, 17) } },
		.fuse_axis = ALONG_Y,
		.line_of_fuse = { 11, 1, 10, 2, 9, 3, 8, 4, 7, 5 },
		.default_fuses = BIT(7),
		.raw_passes = true,
		.pcie = { 0, 3 },
		.arc = { 0, 10 },
	},
	.dram = {
		.channels = 6,
		.size = 2ULL << 30,
		.bus_shift = 30,
		.endpoints = {
			{ { 0, 0 }, { 0, 1 }, { 0, 11 } },
			{ { 0, 5 }, { 0, 6 }, { 0, 7 } },
			{ { 5, 0 }, { 5, 1 }, { 5, 11 } },
			{ { 5, 2 }, { 5, 9 }, { 5, 10 } },
			{ { 5, 3 }, { 5, 4 }, { 5, 8 } },
			{ { 5, 5 }, { 5, 6 }, { 5, 7 } },
		},
	},
	.bars = {
		.windows = {
			{ CARD_BAR0_BASE, 156, 20, true },
			{ CARD_BAR0_BASE + 0x09c00000, 10, 21, true },
			{ CARD_BAR0_BASE + 0x0b000000, 20, 24, true },
		},
		.window_words = 2,
		.wide_config = true,
		.multicast = BIT(25),
		.static_vc = BIT(29),
		.ordering_shift = 26,
		.bar4_size = 32 << 20,
		.bar4_alias = 0x1e000000,
		.arc = 0x1fe80000,
		.iatu = 0x1200,
	},
	.outbound = {
		.base = 0x800000000,
		.shift = 32,
		.size = 0xfffe0000,
		.count = 1,
		.region_flags = BIT(27) | BIT(21) | BIT(19), /* as the vendor's driver sets */
	},
	.arc = {
		.base = 0x800000000,
		.messages = { 0x11, 0x34, 0x51, 0x52, 0x53, 0x54, 0x56, 0x57, 0x90, 0xa0, 0xa3,
			      0xb7, 0xba, 0xbc },
		.absent_tags = TAG(34) | TAG(35) | TAG(36) | TAG(37) | TAG(38) | TAG(40) | TAG(63),
		.axi_mhz = 900,
		.arc_mhz = 540,
	},
	.niu = {
		.buffer_shift = 10,
		.field_at = { NIU_TARG_LO, NIU_TARG_MID, NO_FIELD, NIU_RET_LO, NIU_RET_MID,
			      NO_FIELD, NIU_PACKET_TAG, NIU_CTRL, NIU_AT_LEN_BE, NIU_AT_DATA,
			      NO_FIELD },
		.cmd_ctrl = 0x28,
		.node_id = 0x2c,
		.clear_outstanding = 0x50,
		.logical_id = 0x138,
		.inline_to_l1 = true,
		.loses_host_ids = true,
	},
	.stream = {
		.remote_source = 0x000,
		.buffer_start = 0x00c,
		.buffer_size = 0x010,
		.space_update = 0x088,
		.space = 0x100,
	},
	.cores = {
		[TENSIX_CORE_B] = { "BRISC", 4096, 2048, 0, BIT(11) },
		[TENSIX_CORE_T0] = { "TRISC0", 2048, 2048, 0x6000, BIT(12) },
		[TENSIX_CORE_T1] = { "TRISC1", 2048, 512, 0xa000, BIT(13) },
		[TENSIX_CORE_T2] = { "TRISC2", 2048, 2048, 0xe000, BIT(14) },
		[TENSIX_CORE_NC] = { "NCRISC", 4096, 512, 0x12000, BIT(18) },
	},
	.timing = {
		.multiply = 2,
		.multiply_stall = 1,
		.mispredict = 3,
		.load_near = 2,
		.load_sync = 3,
		.load_config = 4,
		.load_register = 7,
		.load_l1 = 8,
		.loads_are_limited = true,
		.store_l1 = 5,
		.leave_reset = 16,

		.hop = 9,
		.ends = 32,
		.request_interval = 22,
		.request_interval_per_kib = 13,
		.register_hold = 2,

		.dram_latency = 90,
		.dram_read_interval = 16,
		.dram_mb_per_s = 22200,

		.pcie_read_ns = 800,
		.pcie_read_mb_per_s = 24500,
		.pcie_write_ns = 350,
		.pcie_write_mb_per_s = 26400,
		.pcie_ack = 100,
		.host_read_ns = 770,
		.host_write_ns = 185,
		.host_write_mb_per_s = { 14400, 9500, 22700 },
	},
};

const struct chip *chip_find(const char *name)
{
	static const struct chip *const chips[] = { &blackhole, &wormhole };

	for (unsigned int i = 0; i < ARRAY_SIZE(chips); i++)
		if (!strcmp(chips[i]->name, name))
			return chips[i];
	return NULL;
}
