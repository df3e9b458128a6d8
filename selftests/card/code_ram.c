// SPDX-License-Identifier: GPL-2.0
/* Wormhole's instruction memory for NCRISC, and as much of the mover as it takes to fill it. */
#include "tile.h"

#define MOVER_PARAMETERS 0xffb11000U
#define MOVER_COMMAND 0xffb11010U
#define MOVER_STATUS 0xffb11014U

#define COMMAND_MOVE 0x40
#define STATUS_BUSY BIT(0)
#define STATUS_QUEUE_EMPTY BIT(3)

/* Addresses and sizes count units. It copies eight of them in eleven cycles. */
#define UNIT 16
#define BURST_UNITS 8
#define BURST_CYCLES 11

#define DESTINATION_CODE_RAM 0x4000
#define DIRECTION_FROM_L1 1

enum {
	SOURCE,
	DESTINATION,
	SIZE,
	DIRECTION
};

/* Returns the line of code that holds @pc, which is not in L1, or stops the core. */
const uint8_t *code_ram_fetch(struct core *core, uint32_t pc, uint64_t time)
{
	const struct code_ram *ram = &core->tile->code_ram;
	uint32_t offset = pc - CODE_RAM_BASE;

	if (core->id != TENSIX_CORE_NC || offset >= card.chip.code_ram_size)
		refuse(core_origin(core), "jump to %#x, which is outside L1", pc);
	else if (time < ram->moved)
		refuse(core_origin(core), "fetch from %#x while the mover fills the code RAM", pc);
	else
		return ram->bytes + (offset & ~(LINE_BYTES - 1));
	return NULL;
}

/* Returns false if it has no readable register there. */
bool mover_read(const struct tile *tile, uint32_t addr, uint32_t *value, uint64_t time)
{
	if (addr != MOVER_STATUS || !card.chip.code_ram_size)
		return false;
	*value = STATUS_QUEUE_EMPTY | (time < tile->code_ram.moved ? STATUS_BUSY : 0);
	return true;
}

/* Whether @addr is one of its writable registers. */
bool mover_owns(uint32_t addr)
{
	return card.chip.code_ram_size && addr >= MOVER_PARAMETERS && addr <= MOVER_COMMAND;
}

static bool start_copy(struct tile *tile, struct origin origin, uint64_t time)
{
	struct code_ram *ram = &tile->code_ram;
	struct core *ncrisc = &tile->cores[TENSIX_CORE_NC];
	uint64_t source = (uint64_t)ram->parameters[SOURCE] * UNIT;
	uint64_t size = (uint64_t)ram->parameters[SIZE] * UNIT;

	if (ram->parameters[DESTINATION] != DESTINATION_CODE_RAM ||
	    ram->parameters[DIRECTION] != DIRECTION_FROM_L1 || size > card.chip.code_ram_size ||
	    !fits(source, size, card.chip.l1_size))
		return refuse(origin, "a move other than from L1 to the start of the code RAM");
	if (ncrisc->state != CORE_HELD && ncrisc->pc >= CODE_RAM_BASE)
		return refuse(origin, "a move to the code RAM while NCRISC runs from it");

	memcpy(ram->bytes, tile->l1 + source, size);
	ram->moved = max64(ram->moved, time) + ram->parameters[SIZE] * BURST_CYCLES / BURST_UNITS;
	/* Only the model passes this memory through the cache. */
	for (unsigned int i = 0; i <= ncrisc->icache_mask; i++)
		if (ncrisc->icache[i].addr >= CODE_RAM_BASE)
			ncrisc->icache[i].addr = NO_ADDRESS;
	return true;
}

bool mover_write(struct tile *tile, struct origin origin, uint32_t addr, uint32_t value,
		 uint64_t time)
{
	if (addr != MOVER_COMMAND) {
		tile->code_ram.parameters[(addr - MOVER_PARAMETERS) / 4] = value;
		return true;
	}
	if (value != COMMAND_MOVE)
		return refuse(origin, "mover command %#x", value);
	return start_copy(tile, origin, time);
}
