// SPDX-License-Identifier: GPL-2.0
/* An NIU's registers, and the rules that a request must keep. */
#include "noc.h"
#include "tile.h"

enum {
	CONFIG_NIU,
	CONFIG_COLUMN_OPT_OUT = 2,
	CONFIG_ROW_OPT_OUT = 4
};

#define CTRL_BYTE_ENABLE BIT(2)
#define CTRL_INLINE BIT(3)
#define CTRL_ACKNOWLEDGE BIT(4)
#define CTRL_MULTICAST BIT(5)
#define CTRL_LINKED BIT(6)
#define CTRL_STATIC_VC BIT(7)
#define CTRL_RESERVE_PATH BIT(8)
#define CTRL_VC (7U << 13)
#define CTRL_INCLUDE_SENDER BIT(17)
#define CTRL_ACCUMULATE BIT(31)
#define CTRL_SUPPORTED (0x1ff | CTRL_VC | CTRL_INCLUDE_SENDER)

#define TAG_ID (15U << 10)
#define ATOMIC_ADD 0x107c
#define L1_ALIGNMENT 16
#define FIRST_MULTICAST_VC 4
#define MULTICAST_VCS 2

#define READABLE_COUNTERS                                                            \
	(BIT(NIU_ATOMIC_RESPONSES) | BIT(NIU_WRITE_ACKS) | BIT(NIU_READ_RESPONSES) | \
	 BIT(NIU_POSTED_ATOMICS_SENT) | BIT(NIU_NONPOSTED_WRITES_SENT) |             \
	 BIT(NIU_POSTED_WRITES_SENT))

void niu_reset(struct niu *niu, struct tile *tile, unsigned int noc)
{
	struct place place = tile->node->translated;

	*niu = (struct niu){
		.tile = tile,
		.noc = noc,
		.node_id = grid_node_id(tile->node, noc),
		.logical_id = place.x | place.y << 6,
		.config[CONFIG_NIU] = NIU_CONFIG_TRANSLATE,
		.config[CONFIG_COLUMN_OPT_OUT] = grid_opt_outs(noc, ALONG_X),
		.config[CONFIG_ROW_OPT_OUT] = grid_opt_outs(noc, ALONG_Y),
	};
	garbage_fill(niu->fields, sizeof(niu->fields));
	garbage_fill(niu->counters, NIU_OUTSTANDING * sizeof(niu->counters[0]));
	for (unsigned int i = 0; i < NIU_BUFFERS; i++)
		niu->fields[i][NIU_PACKET_TAG] &= TAG_ID;
}

/* Returns the word that a read of @offset gives, or NULL. */
const uint32_t *niu_register(struct niu *niu, uint32_t offset)
{
	uint32_t counter = (offset - NIU_REG_COUNTERS) / 4, config = (offset - NIU_REG_CONFIG) / 4;
	uint32_t buffer = niu_buffer(offset), field;

	if (counter < NIU_COUNTERS)
		return counter >= NIU_OUTSTANDING || READABLE_COUNTERS & BIT(counter) ?
			       &niu->counters[counter] :
			       NULL;
	if (niu_is_cmd_ctrl(offset))
		return &niu->busy[buffer];
	if (config < ARRAY_SIZE(niu->config))
		return &niu->config[config];
	if (offset == card.chip.niu.node_id)
		return &niu->node_id;
	if (offset == card.chip.niu.logical_id)
		return &niu->logical_id;
	field = niu_field_at(offset);
	return field == NO_FIELD ? NULL : &niu->fields[buffer][field];
}

static const char *control_mistake(uint32_t ctrl)
{
	unsigned int kind = bits(ctrl, 1, 0), vc = bits(ctrl, 15, 13);
	bool multicast = ctrl & CTRL_MULTICAST;

	if (ctrl & CTRL_ACCUMULATE)
		return "erratum: accumulation is broken";
	if (ctrl & ~CTRL_SUPPORTED || kind > PACKET_WRITE)
		return "a reserved type or bit, a priority, or y-first multicast";
	if (ctrl & CTRL_BYTE_ENABLE)
		return "byte-enable write";
	if (ctrl & CTRL_INLINE && kind != PACKET_WRITE)
		return "only writes can be inline";
	if (kind == PACKET_READ && !(ctrl & CTRL_ACKNOWLEDGE))
		return "a read must ask for its response";
	if (multicast && (kind != PACKET_WRITE || ctrl & CTRL_INLINE))
		return "only ordinary writes can be multicast";
	if (multicast && !(ctrl & CTRL_RESERVE_PATH))
		return "multicast without path reservation";
	if (!multicast && ctrl & (CTRL_RESERVE_PATH | CTRL_INCLUDE_SENDER))
		return "a unicast with multicast options";
	if (ctrl & CTRL_STATIC_VC &&
	    (multicast ? vc - FIRST_MULTICAST_VC >= MULTICAST_VCS : vc >= FIRST_MULTICAST_VC))
		return "unicasts use VCs 0 to 3, multicasts 4 and 5";
	return NULL;
}

static struct node *find_node(const struct packet *packet, uint32_t coordinates)
{
	struct node *node = grid_translate(packet->niu->noc, coordinates);

	if (!node)
		refuse(packet->origin, "NoC coordinates %#x, or (%u,%u), name no tile", coordinates,
		       bits(coordinates, 5, 0), bits(coordinates, 11, 6));
	return node;
}

/* One end of a request, from the low, middle and high words of its address. */
struct end {
	uint64_t addr;
	uint32_t coordinates;
};

static struct end read_end(const uint32_t *words)
{
	unsigned int high_bits = card.chip.address_bits - 32;

	if (high_bits == 32)
		return (struct end){ (uint64_t)words[1] << 32 | words[0], words[2] };
	return (struct end){ (uint64_t)bits(words[1], high_bits - 1, 0) << 32 | words[0],
			     words[1] >> high_bits };
}

/* Where coordinates share a word with the address, firing replaces them with raw ones. */
static void write_back(uint32_t *words, unsigned int noc, const struct node *start,
		       const struct node *end)
{
	unsigned int high_bits = card.chip.address_bits - 32;
	uint32_t raw;

	if (high_bits == 32)
		return;
	raw = bits(grid_node_id(end, noc), 11, 0);
	if (start)
		raw |= bits(grid_node_id(start, noc), 11, 0) << 12;
	words[1] = bits(words[1], high_bits - 1, 0) | raw << high_bits;
}

static bool find_ends(struct packet *packet, struct end remote, struct end own, bool multicast)
{
	struct niu *niu = packet->niu;

	if (grid_translate(niu->noc, own.coordinates) != niu->tile->node)
		return refuse(packet->origin,
			      "NoC request whose own coordinates are %#x, not this tile's",
			      own.coordinates);
	packet->local = own.addr;
	if (packet->kind != PACKET_INLINE && !fits(own.addr, packet->size, card.chip.l1_size))
		return refuse(packet->origin,
			      "NoC request for %u bytes at local address %#" PRIx64 ", outside L1",
			      packet->size, own.addr);

	packet->addr = remote.addr;
	packet->target =
		find_node(packet, multicast ? bits(remote.coordinates, 11, 0) : remote.coordinates);
	if (!packet->target)
		return false;
	if (multicast) {
		packet->start = find_node(packet, remote.coordinates >> 12);
		if (!packet->start)
			return false;
		if (packet->start->kind != NODE_TENSIX || packet->target->kind != NODE_TENSIX)
			return refuse(packet->origin,
				      "multicast to %#x, whose corners are not both working Tensix tiles",
				      remote.coordinates);
	}
	return noc_check_target(packet->origin, packet->target, packet->addr, packet->size);
}

/* @mask has a bit for each byte of a 16-byte unit, in either of its halves. */
static bool check_inline_to_l1(const struct packet *packet, uint32_t mask)
{
	uint32_t word = 0xfU << packet->addr % L1_ALIGNMENT;

	if (!card.chip.niu.inline_to_l1)
		return refuse(packet->origin,
			      "erratum: inline write to L1 (%#" PRIx64 ") can hang the NoC",
			      packet->addr);
	return (packet->addr % 4 == 0 && (mask == word || mask == word << 16)) ||
	       refuse(packet->origin,
		      "inline write to %#" PRIx64 " whose byte mask %#x is not that aligned word",
		      packet->addr, mask);
}

static bool check_addresses(const struct packet *packet, uint32_t length)
{
	const struct node *target = packet->target;
	bool reg = noc_target_is_register(target, packet->addr);
	uint32_t alignment = L1_ALIGNMENT;

	switch (packet->kind) {
	case PACKET_INLINE:
		if (target->kind != NODE_TENSIX)
			return refuse(packet->origin, "inline write to a tile that is not Tensix");
		return reg || check_inline_to_l1(packet, length);
	case PACKET_ATOMIC:
		if (target->kind != NODE_TENSIX || reg)
			return refuse(packet->origin,
				      "NoC atomic on something other than Tensix L1");
		return (packet->addr % L1_ALIGNMENT == 0 && packet->local % 4 == 0) ||
		       refuse(packet->origin,
			      "misaligned NoC atomic at %#" PRIx64 ", returning to %#x",
			      packet->addr, packet->local);
	case PACKET_READ:
		if (target->kind == NODE_DRAM || target->kind == NODE_PCIE)
			alignment = card.chip.far_alignment;
		else if (reg)
			alignment = 4;
		break;
	default:
		if (card.chip.niu.loses_host_ids && packet->acknowledged && packet->id &&
		    (target->kind == NODE_PCIE || target->kind == NODE_ARC))
			return refuse(packet->origin,
				      "erratum: the PCIe and ARC tiles would acknowledge transaction id %u as 0",
				      packet->id);
	}
	return !((packet->addr ^ packet->local) & (alignment - 1)) ||
	       refuse(packet->origin,
		      "NoC addresses %#" PRIx64 " and %#x are not congruent modulo %u",
		      packet->addr, packet->local, alignment);
}

/* All requests of a linked chain take one route and VC, up to and including the one to close it. */
static bool follow_chain(struct packet *packet, uint32_t ctrl)
{
	struct place end = packet->target->translated;
	struct place start = packet->start ? packet->start->translated : (struct place){};
	uint32_t coordinates = end.x | end.y << 6 | start.x << 12 | start.y << 18;
	uint64_t route = (uint64_t)(ctrl & (CTRL_MULTICAST | CTRL_STATIC_VC | CTRL_VC)) << 32 |
			 BIT(31) | coordinates;
	struct niu *niu = packet->niu;

	if (niu->chain && niu->chain != route)
		return refuse(packet->origin,
			      "erratum: a linked chain to %#x is open, and this request to %#x has another destination or VC",
			      bits(niu->chain, 23, 0), coordinates);
	packet->reserves_path = !niu->chain;
	packet->static_vc = ctrl & (CTRL_STATIC_VC | CTRL_LINKED) || niu->chain;
	niu->chain = ctrl & CTRL_LINKED ? route : 0;
	return true;
}

static bool fire(struct niu *niu, struct origin origin, unsigned int buffer, uint64_t time)
{
	uint32_t *field = niu->fields[buffer], *remote, *own;
	uint32_t ctrl = field[NIU_CTRL], length = field[NIU_AT_LEN_BE];
	const char *mistake = control_mistake(ctrl);
	struct packet packet = {
		.niu = niu,
		.origin = origin,
		.kind = ctrl & CTRL_INLINE ? PACKET_INLINE : bits(ctrl, 1, 0),
		.size = 4,
		.value = field[NIU_AT_DATA],
		.buffer = buffer,
		.id = bits(field[NIU_PACKET_TAG], 13, 10),
		.vc = bits(ctrl, 15, 13),
		.acknowledged = ctrl & CTRL_ACKNOWLEDGE,
		.includes_sender = ctrl & CTRL_INCLUDE_SENDER,
	};
	uint32_t *outstanding = &niu->counters[NIU_OUTSTANDING + packet.id];

	if (mistake)
		return refuse(origin, "NoC request with CTRL %#x: %s", ctrl, mistake);
	if (packet.kind == PACKET_ATOMIC && length != ATOMIC_ADD)
		return refuse(origin,
			      "NoC atomic operation %#x; only %#x, the 32-bit add, is allowed",
			      length, ATOMIC_ADD);
	if (packet.kind == PACKET_READ || packet.kind == PACKET_WRITE)
		packet.size = length;
	if (!packet.size || packet.size > card.chip.packet_size)
		return refuse(origin, "NoC request of %u bytes, not 1 to %u", length,
			      card.chip.packet_size);

	remote = &field[packet.kind == PACKET_WRITE ? NIU_RET_LO : NIU_TARG_LO];
	own = &field[packet.kind == PACKET_WRITE ? NIU_TARG_LO : NIU_RET_LO];
	if (!find_ends(&packet, read_end(remote), read_end(own), ctrl & CTRL_MULTICAST) ||
	    !check_addresses(&packet, length))
		return false;
	if (packet.target->kind == NODE_DRAM &&
	    !dram_check_endpoint(origin, packet.target, niu->noc, time))
		return false;
	if (packet.kind == PACKET_WRITE && origin.core && origin.core->tile == niu->tile &&
	    !core_check_stores_landed(origin.core, packet.local, packet.size, time))
		return false;
	if (!follow_chain(&packet, ctrl))
		return false;

	write_back(remote, niu->noc, packet.start, packet.target);
	write_back(own, niu->noc, NULL, niu->tile->node);
	*outstanding = (uint8_t)(*outstanding + packet.acknowledged);
	niu->counters[NIU_OUTGOING + packet.id] += packet.kind == PACKET_WRITE;
	noc_send(&packet, time);
	return true;
}

static bool write_config(struct niu *niu, struct origin origin, unsigned int index, uint32_t value)
{
	bool fixed = index == CONFIG_COLUMN_OPT_OUT || index == CONFIG_ROW_OPT_OUT;

	if (fixed ? value != niu->config[index] :
		    index == CONFIG_NIU && !(value & NIU_CONFIG_TRANSLATE))
		return refuse(origin,
			      "change to an NIU's coordinate translation or multicast opt-outs");
	niu->config[index] = value;
	return true;
}

bool niu_write(struct niu *niu, struct origin origin, uint32_t offset, uint32_t value,
	       uint64_t time)
{
	const struct niu_facts *facts = &card.chip.niu;
	uint32_t buffer = niu_buffer(offset), field = niu_field_at(offset);
	uint32_t config = (offset - NIU_REG_CONFIG) / 4;
	bool fires = niu_is_cmd_ctrl(offset) && value == 1;

	if ((field != NO_FIELD || fires) && niu->busy[buffer])
		return refuse(origin, "write to command buffer %u of NIU %u while it is busy",
			      buffer, niu->noc);
	if (fires)
		return fire(niu, origin, buffer, time);
	if (field != NO_FIELD && (field != NIU_PACKET_TAG || !(value & ~TAG_ID))) {
		niu->fields[buffer][field] = value;
		return true;
	}
	if (buffer < NIU_BUFFERS && facts->brcst_exclude &&
	    niu_offset_in_buffer(offset) == facts->brcst_exclude && !value)
		return true;
	if (config < ARRAY_SIZE(niu->config))
		return write_config(niu, origin, config, value);
	if (offset == facts->clear_outstanding && value == BIT(NIU_IDS) - 1) {
		memset(&niu->counters[NIU_OUTSTANDING], 0, NIU_IDS * sizeof(niu->counters[0]));
		return true;
	}
	return refuse(origin, "write of %#x to NIU register %#x", value, offset);
}
