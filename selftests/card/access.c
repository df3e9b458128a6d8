// SPDX-License-Identifier: GPL-2.0
/* A core's loads and stores beyond its private RAM: their costs, their order and the data cache. */
#include "tile.h"

#define CSR_CFG0 0x7c0
#define CFG0_SUPPORTED (BIT(1) | CFG0_NO_DCACHE | CFG0_NO_FUSION | BIT(24))

#define TENSIX_PUSH 0xffe40000U
#define TENSIX_SYNC 0xffe80000U
#define TENSIX_SYNC_THREAD (TENSIX_SYNC + 4)
#define TENSIX_SYNC_MOP (TENSIX_SYNC + 8)
#define TENSIX_REPLAY 0x04
#define MAILBOX_BASE 0xffec0000U
#define MAILBOX_STRIDE 0x1000

/* For how long a store may wait at its L1 port, and one to CMD_CTRL in the store queue. */
#define STORE_IN_FLIGHT 32
#define FIRE_IN_QUEUE 4

/* Silicon would have emptied the cache by chance long before this, and so hidden the mistake. */
#define STALE_HITS_MAX 4096

/* Whether everything else in the tile has caught up with the core. */
static inline bool its_turn(const struct core *core)
{
	return core->time <= timeline.limit;
}

static bool block(struct core *core)
{
	core->state = CORE_BLOCKED;
	return false;
}

static bool refuse_access(struct core *core, const char *access, uint32_t addr, uint32_t size)
{
	if (addr % size)
		return refuse(core_origin(core), "misaligned %u-byte %s at %#x", size, access,
			      addr);
	if (addr >> 24 == 0xff && size < 4 && addr - RAM_BASE >= RAM_SIZE_MAX)
		return refuse(core_origin(core), "%u-byte %s at register %#x", size, access, addr);
	return tile_refuse_register(core_origin(core), access, addr);
}

static void empty_dcache(struct core *core)
{
	memset(core->dcache.addr, 0xff, sizeof(core->dcache.addr));
	core->dcache.stale_hits = 0;
}

static inline int find_in_dcache(const struct core *core, uint32_t addr)
{
	for (int i = 0; i < DCACHE_LINES; i++)
		if (core->dcache.addr[i] == (addr & ~(DCACHE_LINE_BYTES - 1)))
			return i;
	return -1;
}

/* Waits for earlier loads and for the store queue, as a fence or an atomic does. */
static void drain(struct core *core)
{
	core->time = max64(core->time, max64(core->loads_done, core->stores.drained));
	core->fire_queued = 0;
}

void core_fence(struct core *core)
{
	drain(core);
	empty_dcache(core);
	core->time += card.chip.timing.serialize - 1;
}

/* L1 serves a core in order, so a load's result proves that the stores sent before it landed. */
static void confirm_stores(struct core *core, uint32_t addr, unsigned int latency)
{
	struct store_queue *stores = &core->stores;

	for (unsigned int i = 0; i < STORE_QUEUE; i++)
		if ((stores->addr[i] ^ addr) < 4)
			core->time = max64(core->time, stores->drained);
	if (core->time < stores->drained)
		return;
	for (unsigned int i = 0; i < STORE_QUEUE; i++)
		stores->lands[i] = min64(stores->lands[i], core->time + latency);
	stores->landed = min64(stores->landed, core->time + latency);
}

/* The core fires a NoC write of the given part of L1. */
bool core_check_stores_landed(struct core *core, uint32_t addr, uint32_t size, uint64_t time)
{
	const struct store_queue *stores = &core->stores;

	for (unsigned int i = 0; time < stores->landed && i < STORE_QUEUE; i++)
		if (time < stores->lands[i] && stores->addr[i] - addr < size)
			return refuse(core_origin(core),
				      "NoC write of %#x may pass the store to it: load the word back and use the result first",
				      stores->addr[i]);
	return true;
}

/* These return the load's latency, or 0 if the core cannot go on. */

static inline unsigned int load_l1(struct core *core, uint32_t addr, uint32_t *value)
{
	const uint8_t *word = core->tile->l1 + addr;
	struct dcache *dcache = &core->dcache;
	int way = find_in_dcache(core, addr);

	if (way >= 0) {
		*value = get32(&dcache->data[way][addr % DCACHE_LINE_BYTES]);
		if (unlikely(*value != get32(word)) && ++dcache->stale_hits > STALE_HITS_MAX)
			return refuse(core_origin(core),
				      "it keeps reading %#x from a stale data cache line: a fence is missing",
				      addr);
		spin_watch(core, word, *value);
		return card.chip.timing.load_near;
	}

	if (!its_turn(core))
		return 0;
	if (core->time < core->stores.landed)
		confirm_stores(core, addr, card.chip.timing.load_l1);
	if (!(core->cfg0 & CFG0_NO_DCACHE)) {
		unsigned int victim = dcache->victim++ % DCACHE_LINES;

		dcache->addr[victim] = addr & ~(DCACHE_LINE_BYTES - 1);
		memcpy(dcache->data[victim], word - addr % DCACHE_LINE_BYTES, DCACHE_LINE_BYTES);
	}
	*value = get32(word);
	spin_watch(core, word, *value);
	return card.chip.timing.load_l1;
}

static bool tensix_outcome(struct core *core, enum tensix_access outcome)
{
	tile_follow_tensix(core->tile);
	if (core->state != CORE_RUNNING)
		return false;
	return outcome == TENSIX_DONE || block(core);
}

static unsigned int load_tensix(struct core *core, uint32_t addr, uint32_t *value)
{
	const struct chip_timing *timing = &card.chip.timing;
	struct tile *tile = core->tile;
	bool sync = addr >> 16 == TENSIX_SYNC >> 16;

	if (sync && core->time < core->sync_pending)
		return refuse(core_origin(core),
			      "erratum: load from %#x before the result of the wait for the coprocessor was used",
			      addr);
	if (!tensix_outcome(core,
			    tensix_load(tile->tensix, core->id, core->pc, addr, value, core->time)))
		return 0;
	if (addr == TENSIX_SYNC_THREAD || addr == TENSIX_SYNC_MOP) {
		core->sync_pending = core->time + timing->load_sync;
		core->spin.effect = true;
	}
	spin_watch(core, &tile->tensix_changes, tile->tensix_changes);
	return sync ? timing->load_sync : timing->load_config;
}

/* Returns the core at the other end of the mailbox at @addr, or NULL if there is none. */
static struct core *mailbox_peer(struct core *core, uint32_t addr)
{
	uint32_t peer = (addr - MAILBOX_BASE) / MAILBOX_STRIDE;

	if (peer >= MAILBOX_CORES || core->id >= MAILBOX_CORES || addr % MAILBOX_STRIDE)
		return NULL;
	return &core->tile->cores[peer];
}

static unsigned int load_mailbox(struct core *core, struct core *sender, uint32_t *value)
{
	struct outbox *outbox = &core->tile->outboxes[sender->id];

	for (unsigned int i = 0; i < outbox->count; i++) {
		if (outbox->letters[i].to != core->id)
			continue;
		*value = outbox->letters[i].value;
		memmove(&outbox->letters[i], &outbox->letters[i + 1],
			(--outbox->count - i) * sizeof(outbox->letters[0]));
		core->spin.effect = true;
		core_unblock(sender, core->time);
		return card.chip.timing.load_sync;
	}
	return block(core);
}

static bool store_mailbox(struct core *core, struct core *receiver, uint32_t value)
{
	struct outbox *outbox = &core->tile->outboxes[core->id];

	if (outbox->count == ARRAY_SIZE(outbox->letters))
		return block(core);
	outbox->letters[outbox->count].to = receiver->id;
	outbox->letters[outbox->count++].value = value;
	core_unblock(receiver, core->time + 1);
	return true;
}

/* Only the counts by transaction id change at the very moment of firing. */
static bool check_fire_not_overtaken(struct core *core, uint32_t addr)
{
	uint32_t offset = addr % NIU_STRIDE;

	if (!tile_niu(core->tile, addr))
		return true;
	if (niu_is_cmd_ctrl(offset))
		core->fire_queued = 0;
	return (offset - NIU_REG_COUNTERS) / 4 - NIU_OUTSTANDING >= 2 * NIU_IDS ||
	       refuse(core_origin(core),
		      "load of NIU counter %#x may overtake the store to CMD_CTRL: read that back first",
		      offset);
}

static unsigned int load_register(struct core *core, uint32_t addr, uint32_t *value)
{
	struct tile *tile = core->tile;
	const uint32_t *reg;
	struct core *peer;

	if (!tile_is_clock(addr) && !its_turn(core))
		return 0;
	if (unlikely(core->time < core->fire_queued) && !check_fire_not_overtaken(core, addr))
		return 0;

	reg = tile_register(tile, addr);
	if (reg) {
		*value = *reg;
		spin_watch(core, reg, *value);
		return card.chip.timing.load_register;
	}
	if (tensix_owns(addr))
		return load_tensix(core, addr, value);
	if (tile_read_register(tile, addr, value, core->time)) {
		core->spin.effect = true;
		return card.chip.timing.load_register;
	}
	peer = mailbox_peer(core, addr);
	return peer ? load_mailbox(core, peer, value) : refuse_access(core, "load", addr, 4);
}

/* Waits until fewer than LOADS_IN_FLIGHT loads from beyond private RAM are unanswered. */
static void limit_loads(struct core *core, unsigned int latency)
{
	uint64_t *slot = &core->load_slots[core->loads++ % LOADS_IN_FLIGHT];

	core->time = max64(core->time, *slot);
	*slot = core->time + latency - 1;
}

static bool check_narrow_store_not_passed(struct core *core, uint32_t addr, uint32_t size)
{
	if (addr == core->narrow_addr)
		core->narrow_queued = 0;
	else if (addr < core->narrow_addr + core->narrow_size && core->narrow_addr < addr + size)
		return refuse(core_origin(core),
			      "erratum: the load at %#x may pass the store to %#x: load from there first",
			      addr, core->narrow_addr);
	return true;
}

bool core_load(struct core *core, const struct insn *insn, uint32_t addr)
{
	uint32_t size = insn->op == OP_LW ? 4 : insn->op == OP_LH || insn->op == OP_LHU ? 2 : 1;
	unsigned int latency;
	uint32_t value = 0;

	if (unlikely(addr & (size - 1)))
		return refuse_access(core, "load", addr, size);
	if (unlikely(core->time < core->narrow_queued) &&
	    !check_narrow_store_not_passed(core, addr, size))
		return false;
	if (addr < card.chip.l1_size) {
		latency = load_l1(core, addr & ~3, &value);
	} else if (addr - RAM_BASE < core->ram_size) {
		value = get32(&core->ram[(addr - RAM_BASE) & ~3]);
		latency = card.chip.timing.load_near;
	} else {
		latency = size == 4 ? load_register(core, addr, &value) :
				      refuse_access(core, "load", addr, size);
	}
	if (!latency)
		return false;
	if (card.chip.timing.loads_are_limited && latency > card.chip.timing.load_near)
		limit_loads(core, latency);

	if (size < 4) {
		value = value >> 8 * (addr % 4) << (32 - 8 * size);
		if (insn->op == OP_LB || insn->op == OP_LH)
			value = (int32_t)value >> (32 - 8 * size);
		else
			value >>= 32 - 8 * size;
	}
	core->x[insn->rd] = value;
	core->ready[insn->rd] = core->time + latency;
	core->loads_done = max64(core->loads_done, core->time + latency);
	return true;
}

/* An entry takes five cycles to leave, unless neighbouring stores merge into a whole unit. */
static void queue_store(struct core *core, uint32_t addr, uint32_t size)
{
	struct store_queue *stores = &core->stores;
	uint32_t last = stores->addr[stores->last], cost = card.chip.timing.store_l1;
	uint16_t bytes = (BIT(size) - 1) << addr % 16;

	if (card.chip.timing.stores_merge && core->time <= stores->drained + 1 &&
	    (addr ^ last) < 16 && addr - last + 4 <= 8 && stores->merged != UINT16_MAX) {
		stores->merged |= bytes;
		if (stores->merged == UINT16_MAX)
			stores->drained -= cost - 1;
		stores->drained = max64(stores->drained, core->time + 1);
	} else {
		stores->merged = bytes;
		stores->drained = max64(stores->drained + cost, core->time + 1);
		if (stores->drained > core->time + STORE_QUEUE * cost)
			core->time = stores->drained - STORE_QUEUE * cost;
	}
	stores->last = (stores->last + 1) % STORE_QUEUE;
	stores->addr[stores->last] = addr;
	stores->landed = stores->drained + STORE_IN_FLIGHT;
	stores->lands[stores->last] = stores->landed;
}

static inline void write_l1(struct core *core, uint32_t addr, uint32_t value, uint32_t size)
{
	uint32_t shift = 8 * (addr % 4), mask = UINT32_MAX >> (32 - 8 * size) << shift;
	uint8_t *word = core->tile->l1 + (addr & ~3);
	uint32_t old = get32(word);

	value = (old & ~mask) | (value << shift & mask);
	if (value == old) {
		spin_watch(core, word, old);
		return;
	}
	put32(word, value);
	core->spin.effect = true;
	tile_l1_changed(core->tile, addr, size, core->time);
}

/* Embedded instructions that follow each other are fused, unless CSR 0x7C0 forbids it. */
static bool push(struct core *core, uint32_t instruction, bool embedded)
{
	bool fused =
		embedded && core->pc == core->last_ttinsn + 4 && !(core->cfg0 & CFG0_NO_FUSION);

	if (unlikely(core->recording && fused))
		return refuse(core_origin(core),
			      "erratum: fused Tensix instructions break replay loading: set bit 18 of CSR 0x7c0");
	if (!tensix_outcome(core, tensix_store(core->tile->tensix, core->id, core->pc, TENSIX_PUSH,
					       instruction, core->time)))
		return false;

	core->last_ttinsn = embedded ? core->pc : NO_ADDRESS;
	if (core->recording)
		core->recording--;
	else if (instruction >> 24 == TENSIX_REPLAY && instruction & 1 && core->id != TENSIX_CORE_B)
		core->recording = bits(instruction, 9, 4);
	return true;
}

bool core_push(struct core *core, uint32_t instruction)
{
	core->spin.effect = true;
	return its_turn(core) && push(core, instruction, true);
}

static bool store_register(struct core *core, uint32_t addr, uint32_t value)
{
	struct tile *tile = core->tile;
	uint32_t offset = addr % NIU_STRIDE;
	struct core *peer;

	/* Nobody looks at an idle command buffer, so filling it in need not wait for a turn. */
	if (addr - NIU_BASE < NOCS * NIU_STRIDE) {
		struct niu *niu = tile_niu(tile, addr);
		uint32_t buffer = niu_buffer(offset), field = niu_field_at(offset);

		if (field != NO_FIELD && field != NIU_PACKET_TAG && !niu->busy[buffer]) {
			core->spin.effect |= niu->fields[buffer][field] != value;
			niu->fields[buffer][field] = value;
			return true;
		}
	}

	if (!its_turn(core))
		return false;
	core->spin.effect = true;
	if (addr == TENSIX_PUSH)
		return push(core, value, false);
	if (tensix_owns(addr))
		return tensix_outcome(core, tensix_store(tile->tensix, core->id, core->pc, addr,
							 value, core->time));
	peer = mailbox_peer(core, addr);
	if (peer)
		return store_mailbox(core, peer, value);
	if (tile_niu(tile, addr) && niu_is_cmd_ctrl(offset))
		core->fire_queued = core->time + FIRE_IN_QUEUE;
	return tile_write_register(tile, core_origin(core), addr, value, core->time) &&
	       core->state == CORE_RUNNING;
}

bool core_store(struct core *core, uint32_t addr, uint32_t value, uint32_t size)
{
	int way;

	if (unlikely(addr & (size - 1)))
		return refuse_access(core, "store", addr, size);
	if (addr >= card.chip.l1_size)
		return size == 4 ? store_register(core, addr, value) :
				   refuse_access(core, "store", addr, size);

	if (!its_turn(core))
		return false;
	write_l1(core, addr, value, size);
	queue_store(core, addr, size);
	if (size < 4)
		core_note_narrow_store(core, addr, size, core->time);
	way = find_in_dcache(core, addr);
	if (way >= 0)
		core->dcache.addr[way] = NO_ADDRESS;
	return true;
}

static bool combine(unsigned int operation, uint32_t old, uint32_t *value)
{
	switch (operation) {
	case 0x00:
		*value += old;
		return true;
	case 0x01: /* swap */
		return true;
	case 0x04:
		*value ^= old;
		return true;
	case 0x08:
		*value |= old;
		return true;
	case 0x0c:
		*value &= old;
		return true;
	case 0x10:
		*value = (int32_t)old < (int32_t)*value ? old : *value;
		return true;
	case 0x14:
		*value = (int32_t)old > (int32_t)*value ? old : *value;
		return true;
	case 0x18:
		*value = min64(old, *value);
		return true;
	case 0x1c:
		*value = max64(old, *value);
		return true;
	default:
		return false;
	}
}

bool core_atomic(struct core *core, const struct insn *insn)
{
	uint32_t addr = core->x[insn->rs1], value = core->x[insn->rs2], old;

	if (addr >= card.chip.l1_size || addr % 4)
		return refuse(core_origin(core), "atomic at %#x, which is no aligned word of L1",
			      addr);
	drain(core);
	if (!its_turn(core))
		return false;
	old = get32(core->tile->l1 + addr);
	if (!combine(bits((uint32_t)insn->imm, 31, 27), old, &value))
		return refuse(core_origin(core), "%s (%#010x)", decode_explain(insn->imm),
			      insn->imm);

	empty_dcache(core);
	confirm_stores(core, addr, card.chip.timing.atomic);
	write_l1(core, addr, value, 4);
	core->x[insn->rd] = old;
	core->loads_done = core->time + card.chip.timing.atomic;
	core->ready[insn->rd] = core->loads_done;
	return true;
}

bool core_csr(struct core *core, const struct insn *insn)
{
	enum {
		WRITE = 1,
		SET,
		CLEAR
	};
	uint32_t word = insn->imm, old = core->cfg0, operation = bits(word, 13, 12);
	uint32_t value = word & BIT(14) ? bits(word, 19, 15) : core->x[insn->rs1];

	if (word >> 20 != CSR_CFG0)
		return refuse(core_origin(core), "CSR %#x; only %#x is allowed", word >> 20,
			      CSR_CFG0);
	if (operation != WRITE && word & BIT(14))
		return refuse(core_origin(core), "csrrsi or csrrci: use the form with a register");
	if (operation != SET && insn->rd != REG_DISCARD)
		return refuse(core_origin(core), "csrrw or csrrc that keeps the old value");
	if (operation != WRITE)
		value = operation == SET ? old | value : old & ~value;
	if (value & ~CFG0_SUPPORTED)
		return refuse(core_origin(core), "bits %#x of CSR %#x", value & ~CFG0_SUPPORTED,
			      CSR_CFG0);

	if (value & CFG0_NO_DCACHE)
		empty_dcache(core);
	core->spin.effect |= value != old;
	core->cfg0 = value;
	core->x[insn->rd] = old;
	core->time += card.chip.timing.serialize - 1;
	return true;
}
