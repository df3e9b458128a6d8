// SPDX-License-Identifier: GPL-2.0
/* What a NoC request can reach in each kind of tile. */
#include "noc.h"
#include "tile.h"

bool noc_target_is_register(const struct node *node, uint64_t addr)
{
	return node->kind == NODE_TENSIX && addr >= card.chip.l1_size;
}

static const char *obstacle(const struct node *node, uint64_t addr, uint32_t size)
{
	switch (node->kind) {
	case NODE_TENSIX:
		if (!card.tensix_clocked)
			return "the Tensix clocks are off (ARC message 0x21)";
		if (!card.tensix_routed)
			return "the NoC was not set up after the Tensix reset (ARC message 0x20)";
		if (fits(addr, size, card.chip.l1_size))
			return NULL;
		if (addr >> 24 != 0xff)
			return "that is past the end of L1";
		return size == 4 && addr % 4 == 0 ? NULL : "registers take one aligned word";
	case NODE_DRAM:
		if (!card.dram_awake)
			return "the GDDR PHY is asleep (ARC message 0x21)";
		return fits(addr, size, card.chip.dram.size) ? NULL :
							       "that is past the end of DRAM";
	case NODE_PCIE:
	case NODE_ARC:
		return NULL;
	case NODE_FUSED:
		return "the tile is fused off";
	default:
		return "the tile is not Tensix, DRAM, ARC or the live PCIe tile";
	}
}

bool noc_check_target(struct origin origin, const struct node *node, uint64_t addr, uint32_t size)
{
	const char *why = obstacle(node, addr, size);

	return !why || refuse(origin, "NoC access to %u bytes at %#" PRIx64 " of (%u,%u): %s", size,
			      addr, node->translated.x, node->translated.y, why);
}

/* The access has passed noc_check_target(), but may still name no register. */
bool noc_read_target(struct origin origin, struct node *node, uint64_t addr, void *buf,
		     uint32_t size, uint64_t time)
{
	uint32_t value;

	switch (node->kind) {
	case NODE_TENSIX:
		if (!noc_target_is_register(node, addr)) {
			memcpy(buf, node->tile->l1 + addr, size);
			return true;
		}
		if (!tile_read_register(node->tile, addr, &value, time))
			return tile_refuse_register(origin, "NoC read", addr);
		put32(buf, value);
		return true;
	case NODE_DRAM:
		dram_read(node->channel, addr, buf, size);
		return true;
	case NODE_PCIE:
		return pcie_read(origin, addr, buf, size);
	default:
		return arc_read(origin, addr, buf, size);
	}
}

bool noc_write_target(struct origin origin, struct node *node, uint64_t addr, const void *buf,
		      uint32_t size, uint64_t time)
{
	switch (node->kind) {
	case NODE_TENSIX:
		if (noc_target_is_register(node, addr))
			return tile_write_register(node->tile, origin, addr, get32(buf), time);
		memcpy(node->tile->l1 + addr, buf, size);
		tile_l1_changed(node->tile, addr, size, time);
		return true;
	case NODE_DRAM:
		dram_write(node->channel, addr, buf, size);
		return true;
	case NODE_PCIE:
		return pcie_write(origin, addr, buf, size);
	default:
		return arc_write(origin, addr, buf, size, time);
	}
}
