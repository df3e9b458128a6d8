// SPDX-License-Identifier: GPL-2.0
/* The registers of a tile that its cores and the NoC share. */
#include "tile.h"

#define CLOCK_GATE_ENABLE 0xffb11024U
#define SOFT_RESET 0xffb121b0U
#define TRISC_RESET_PC 0xffb12228U
#define TRISC_OVERRIDE 0xffb12234U
#define NCRISC_RESET_PC 0xffb12238U
#define NCRISC_OVERRIDE 0xffb1223cU
#define DST_CLOCK_GATE 0xffb12240U
#define PC_SNAPSHOTS 0xffb13138U
#define TRISCS 3

#define STREAM_BASE 0xffb40000U
#define STREAM_STRIDE 0x1000
#define STREAM_SOURCE_MASK 0xffffff
#define STREAM_COUNT_MASK 0x1ffff
#define STREAM_UPDATE_SHIFT 6

void tile_reset_registers(struct tile *tile)
{
	for (unsigned int noc = 0; noc < NOCS; noc++)
		niu_reset(&tile->nius[noc], tile, noc);
	garbage_fill(tile->reset_pc, sizeof(tile->reset_pc));
	tile->trisc_override = 0;
	tile->ncrisc_override = 0;
	garbage_fill(tile->code_ram.parameters, sizeof(tile->code_ram.parameters));
	memset(tile->outboxes, 0, sizeof(tile->outboxes));

	garbage_fill(tile->streams, sizeof(tile->streams));
	for (struct stream *stream = tile->streams; stream < tile->streams + STREAMS; stream++) {
		stream->remote_source &= STREAM_SOURCE_MASK;
		stream->buffer_start &= STREAM_COUNT_MASK;
		stream->buffer_size &= STREAM_COUNT_MASK;
		stream->space &= STREAM_COUNT_MASK;
	}
}

/* The value of the soft reset register that holds all five cores. */
uint32_t tile_all_cores_held(void)
{
	uint32_t value = 0;

	for (unsigned int i = 0; i < TENSIX_CORES; i++)
		value |= card.chip.cores[i].reset_bit;
	return value;
}

static uint32_t reset_pc(const struct tile *tile, enum tensix_core core)
{
	uint32_t overridden = bits(tile->trisc_override, TRISCS - 1, 0) << TENSIX_CORE_T0 |
			      (tile->ncrisc_override & 1) << TENSIX_CORE_NC;
	uint32_t pc;

	if (overridden & BIT(core))
		return tile->reset_pc[core];
	return tensix_reset_pc(tile->tensix, core, &pc) ? pc : card.chip.cores[core].reset_pc;
}

void tile_set_soft_reset(struct tile *tile, uint32_t value, uint64_t time)
{
	tile->soft_reset = value;
	for (unsigned int i = 0; i < TENSIX_CORES; i++) {
		struct core *core = &tile->cores[i];
		bool hold = value & card.chip.cores[i].reset_bit;

		if (hold && core->state != CORE_HELD)
			core_hold(core, time);
		else if (!hold && core->state == CORE_HELD)
			core_release(core, reset_pc(tile, i), time);
	}
}

static struct stream *find_stream(struct tile *tile, uint32_t addr)
{
	uint32_t index = (addr - STREAM_BASE) / STREAM_STRIDE;

	return index < STREAMS ? &tile->streams[index] : NULL;
}

static uint32_t *trisc_register(struct tile *tile, uint32_t addr)
{
	if (!card.chip.start_up_registers)
		return NULL;
	if (addr - TRISC_RESET_PC < 4 * TRISCS)
		return &tile->reset_pc[TENSIX_CORE_T0 + (addr - TRISC_RESET_PC) / 4];
	return addr == TRISC_OVERRIDE ? &tile->trisc_override : NULL;
}

/* Returns the word behind a readable register that time alone does not change, or NULL. */
const uint32_t *tile_register(struct tile *tile, uint32_t addr)
{
	const struct stream_facts *offsets = &card.chip.stream;
	const struct stream *stream = find_stream(tile, addr);
	struct niu *niu = tile_niu(tile, addr);
	uint32_t reg = addr % STREAM_STRIDE;

	if (niu)
		return niu_register(niu, addr % NIU_STRIDE);
	if (!stream)
		return addr == SOFT_RESET ? &tile->soft_reset : trisc_register(tile, addr);

	if (reg == offsets->space)
		return &stream->space;
	if (reg == offsets->buffer_size)
		return &stream->buffer_size;
	if (reg == offsets->buffer_start)
		return &stream->buffer_start;
	return reg == offsets->remote_source ? &stream->remote_source : NULL;
}

/* Returns false if no readable register is there. */
bool tile_read_register(struct tile *tile, uint32_t addr, uint32_t *value, uint64_t time)
{
	static const enum tensix_core snapshots[] = { TENSIX_CORE_B, TENSIX_CORE_NC, TENSIX_CORE_T0,
						      TENSIX_CORE_T1, TENSIX_CORE_T2 };
	uint32_t snapshot = (addr - PC_SNAPSHOTS) / 4;
	uint64_t clock = time - card.clock_zero;

	if (addr == TILE_CLOCK_LOW) {
		*value = clock;
		tile->latched_clock = clock >> 32;
	} else if (addr == TILE_CLOCK_HIGH) {
		*value = clock >> 32;
	} else if (addr == TILE_CLOCK_LATCHED) {
		*value = tile->latched_clock;
	} else if (snapshot < TENSIX_CORES && card.options.pc_snapshots &&
		   card.chip.start_up_registers) {
		*value = tile->cores[snapshots[snapshot]].pc;
	} else {
		const uint32_t *reg = tile_register(tile, addr);

		if (!reg)
			return mover_read(tile, addr, value, time);
		*value = *reg;
	}
	return true;
}

/* Returns false if no stream register there takes @value. */
bool tile_write_stream(struct tile *tile, uint32_t addr, uint32_t value, uint64_t time)
{
	const struct stream_facts *offsets = &card.chip.stream;
	struct stream *stream = find_stream(tile, addr);
	uint32_t reg = addr % STREAM_STRIDE;

	if (!stream)
		return false;
	if (reg == offsets->buffer_size)
		stream->space = value & STREAM_COUNT_MASK;

	if (reg == offsets->remote_source && value <= STREAM_SOURCE_MASK)
		stream->remote_source = value;
	else if (reg == offsets->buffer_start)
		stream->buffer_start = value & STREAM_COUNT_MASK;
	else if (reg == offsets->buffer_size)
		stream->buffer_size = value & STREAM_COUNT_MASK;
	else if (reg == offsets->space_update && value % BIT(STREAM_UPDATE_SHIFT) == 0)
		stream->space =
			(stream->space + (value >> STREAM_UPDATE_SHIFT)) & STREAM_COUNT_MASK;
	else
		return false;
	tile_registers_changed(tile, time);
	return true;
}

static bool write_start_up_register(struct tile *tile, uint32_t addr, uint32_t value)
{
	if (!card.chip.start_up_registers)
		return false;
	if (trisc_register(tile, addr))
		*trisc_register(tile, addr) = value;
	else if (addr == NCRISC_RESET_PC)
		tile->reset_pc[TENSIX_CORE_NC] = value;
	else if (addr == NCRISC_OVERRIDE)
		tile->ncrisc_override = value;
	else
		return addr == DST_CLOCK_GATE;
	return true;
}

bool tile_write_register(struct tile *tile, struct origin origin, uint32_t addr, uint32_t value,
			 uint64_t time)
{
	struct niu *niu = tile_niu(tile, addr);

	if (tile_write_stream(tile, addr, value, time))
		return true;
	if (niu) {
		if (!niu_write(niu, origin, addr % NIU_STRIDE, value, time))
			return false;
	} else if (addr == SOFT_RESET) {
		if (value & ~tile_all_cores_held())
			return refuse(origin,
				      "soft reset value %#x has bits other than the five cores'",
				      value);
		tile_set_soft_reset(tile, value, time);
	} else if (mover_owns(addr)) {
		return mover_write(tile, origin, addr, value, time);
	} else if (addr != CLOCK_GATE_ENABLE && !write_start_up_register(tile, addr, value)) {
		return tile_refuse_register(origin, "write", addr);
	}
	tile_registers_changed(tile, time);
	return true;
}

bool tile_refuse_register(struct origin origin, const char *access, uint32_t addr)
{
	static const struct {
		uint32_t first, last;
		const char *what;
	} regions[] = {
		{ 0xffb00000, 0xffb01fff, "private RAM that is out of reach" },
		{ 0xffb11000, 0xffb12fff, "an unsupported control or debug register" },
		{ 0xffb13138, 0xffb1314b, "a PC snapshot" },
		{ 0xffb13000, 0xffb13fff, "the interrupt controller" },
		{ 0xffb14000, 0xffb1dfff, "an alias of private RAM" },
		{ 0xffb20000, 0xffb3ffff, "an unsupported NIU register" },
		{ 0xffb40000, 0xffb7ffff, "an unsupported stream register or value" },
		{ 0xffc00000, 0xffc0ffff, "code RAM, which no load or store reaches" },
		{ 0xffec0000, 0xffecffff, "an unsupported use of a mailbox" },
		{ 0xffb80000, 0xffefffff, "a part of the coprocessor that is out of reach" },
		{ 0, UINT32_MAX, "an unmapped address" },
	};
	unsigned int i = 0;

	while (addr < regions[i].first || addr > regions[i].last)
		i++;
	return refuse(origin, "%s at %#x, %s", access, addr, regions[i].what);
}
