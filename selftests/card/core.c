// SPDX-License-Identifier: GPL-2.0
/*
 * The interpreter. A core runs ahead of the card for as long as it touches only its registers and
 * its private RAM; access.c makes it wait for its turn before anything that others can see.
 */
#include "tile.h"

/* How far past its tile's horizon a core may compute in one go. */
#define RUN_AHEAD 4096

static void halt(struct core *core, enum core_state state)
{
	core->state = state;
	core->tile->due[core->id] = NEVER;
	core->tile->sleepers &= ~BIT(core->id);
}

void core_empty_icache(struct core *core)
{
	for (unsigned int i = 0; i <= core->icache_mask; i++)
		core->icache[i].addr = NO_ADDRESS;
	/* It may be asleep in a loop whose code has changed. */
	core->spin.effect = true;
	if (core->state == CORE_ASLEEP) {
		core->time = min64(core->time, max64(core->spin.start, core->tile->time));
		tile_wake(core->tile, core->id, core->time);
	}
}

/* Silicon zeroes the registers, and Blackhole private RAM, but the vendor's simulator does not. */
void core_release(struct core *core, uint32_t pc, uint64_t time)
{
	garbage_fill(&core->x[1], 31 * sizeof(core->x[0]));
	garbage_fill(core->ram, core->ram_size);
	core->pc = pc;
	core->time = time + card.chip.timing.leave_reset;
	core->cfg0 = card.chip.extended_cores ? 0 : CFG0_NO_DCACHE | CFG0_NO_FUSION;
	core->recording = 0;
	core->narrow_queued = 0;
	memset(core->ready, 0, sizeof(core->ready));
	memset(core->load_slots, 0, sizeof(core->load_slots));
	memset(core->dcache.addr, 0xff, sizeof(core->dcache.addr));
	core->dcache.stale_hits = 0;
	core->stores = (struct store_queue){};
	core->state = CORE_RUNNING;
	core_empty_icache(core);
	tile_wake(core->tile, core->id, core->time);
}

void core_hold(struct core *core, uint64_t time)
{
	halt(core, CORE_HELD);
	tensix_core_reset(core->tile->tensix, core->id, time);
	tile_follow_tensix(core->tile);
}

void core_stop(struct core *core)
{
	if (core->state != CORE_HELD)
		halt(core, CORE_STOPPED);
}

void core_unblock(struct core *core, uint64_t time)
{
	if (core->state != CORE_BLOCKED)
		return;
	core->state = CORE_RUNNING;
	core->time = max64(core->time, time);
	tile_wake(core->tile, core->id, core->time);
}

static bool fill_icache(struct core *core, unsigned int slot, uint32_t pc, uint64_t time)
{
	uint32_t addr = pc & ~(LINE_BYTES - 1);
	const uint8_t *code;

	if (pc % 4)
		return refuse(core_origin(core), "jump to %#x, which is misaligned", pc);
	code = pc < card.chip.l1_size ? core->tile->l1 + addr : code_ram_fetch(core, pc, time);
	if (!code)
		return false;
	core->icache[slot].addr = addr;
	core->icache[slot].line = decode_line(code);
	return true;
}

/* Two cycles for the trivial cases, else 6 to 33 by the size of the dividend. */
static unsigned int divide_cycles(uint32_t dividend, uint32_t divisor, bool is_signed)
{
	if (divisor <= 1 || (is_signed && dividend == BIT(31) && divisor == UINT32_MAX))
		return 2;
	if (is_signed && dividend >> 31)
		dividend = -dividend;
	return max64(6, 33 - __builtin_clz(dividend | 1));
}

static uint32_t divide(enum op op, uint32_t a, uint32_t b)
{
	bool remainder = op == OP_REM || op == OP_REMU;

	if (!b)
		return remainder ? a : UINT32_MAX;
	if (op == OP_DIVU || op == OP_REMU)
		return remainder ? a % b : a / b;
	return remainder ? (int64_t)(int32_t)a % (int32_t)b : (int64_t)(int32_t)a / (int32_t)b;
}

static uint32_t or_combine(uint32_t value)
{
	uint32_t result = 0;

	for (uint32_t byte = 0xff; byte; byte <<= 8)
		if (value & byte)
			result |= byte;
	return result;
}

static inline bool in_ram(const struct core *core, uint32_t addr, uint32_t size)
{
	return addr - RAM_BASE < core->ram_size && addr % size == 0;
}

static inline void store_ram(struct core *core, uint32_t addr, uint32_t value, uint32_t size)
{
	uint8_t *word = &core->ram[(addr - RAM_BASE) & ~3];
	uint64_t weight = (addr & ~3) * 0x9e3779b97f4a7c15ULL, old = get32(word);

	memcpy(word + addr % 4, &value, size);
	core->spin.ram_hash += (get32(word) - old) * ((weight ^ weight >> 29) | 1);
}

/* Returns the cycles lost to a wrong guess. */
static inline unsigned int predict(struct core *core, uint32_t pc, bool taken)
{
	static const uint8_t next[2][4] = { { 0, 0, 1, 2 }, { 1, 2, 3, 3 } };
	uint8_t *counter = &core->taken[pc / 4 % ARRAY_SIZE(core->taken)];
	bool guess = *counter >> 1;

	*counter = next[taken][*counter];
	return guess == taken ? 0 : card.chip.timing.mispredict - 1;
}

static inline unsigned int predict_target(struct core *core, uint32_t pc, uint32_t target)
{
	uint32_t *last = &core->targets[pc / 4 % ARRAY_SIZE(core->targets)];

	if (*last == target)
		return 0;
	*last = target;
	return card.chip.timing.mispredict - 1;
}

/* Runs a core whose turn has come, until it must wait. */
void core_run(struct core *core)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint64_t time = core->time, *ready = core->ready;
	uint32_t pc = core->pc, *x = core->x, a, b, target;
	unsigned int slot, miss = 0;
	const struct insn *insn;
	bool taken, done;

	if (core->state == CORE_ASLEEP) {
		core->state = CORE_RUNNING;
		core->tile->sleepers &= ~BIT(core->id);
		spin_forget(&core->spin);
	}

fetch:
	/* A misaligned address keeps its low bits, and so misses. */
	slot = pc / LINE_BYTES & core->icache_mask;
	if (unlikely(core->icache[slot].addr != (pc & ~(LINE_BYTES - 4)))) {
		if (!fill_icache(core, slot, pc, time))
			return;
		time += pc < CODE_RAM_BASE ? miss : 0;
	}
	insn = &core->icache[slot].line->insns[pc / 4 % LINE_WORDS];

	for (;; insn++, pc += 4, time++) {
		time = max64(time, max64(ready[insn->rs1], ready[insn->rs2]));
		a = x[insn->rs1];
		b = x[insn->rs2] + insn->imm;

		switch ((enum op)insn->op) {
		case OP_NEXT_LINE:
			/* Straight-line code is prefetched. */
			miss = 0;
			goto fetch;
		case OP_ADD:
			a += b;
			break;
		case OP_SUB:
			a -= b;
			break;
		case OP_SLL:
			a <<= b % 32;
			break;
		case OP_SRL:
			a >>= b % 32;
			break;
		case OP_SRA:
			a = (int32_t)a >> b % 32;
			break;
		case OP_SLT:
			a = (int32_t)a < (int32_t)b;
			break;
		case OP_SLTU:
			a = a < b;
			break;
		case OP_XOR:
			a ^= b;
			break;
		case OP_OR:
			a |= b;
			break;
		case OP_AND:
			a &= b;
			break;
		case OP_AUIPC:
			a = pc + b;
			break;
		case OP_MUL:
			a *= b;
			goto multiplied;
		case OP_MULH:
			a = (int64_t)(int32_t)a * (int32_t)b >> 32;
			goto multiplied;
		case OP_MULHSU:
			a = (int64_t)(int32_t)a * b >> 32;
			goto multiplied;
		case OP_MULHU:
			a = (uint64_t)a * b >> 32;
multiplied:
			ready[insn->rd] = time + timing->multiply;
			time += timing->multiply_stall;
			break;
		case OP_DIV:
		case OP_DIVU:
		case OP_REM:
		case OP_REMU:
			time += divide_cycles(a, b, insn->op == OP_DIV || insn->op == OP_REM) - 1;
			a = divide(insn->op, a, b);
			break;
		case OP_SH1ADD:
			a = (a << 1) + b;
			break;
		case OP_SH2ADD:
			a = (a << 2) + b;
			break;
		case OP_SH3ADD:
			a = (a << 3) + b;
			break;
		case OP_ANDN:
			a &= ~b;
			break;
		case OP_ORN:
			a |= ~b;
			break;
		case OP_XNOR:
			a ^= ~b;
			break;
		case OP_MIN:
			a = (int32_t)a < (int32_t)b ? a : b;
			break;
		case OP_MINU:
			a = a < b ? a : b;
			break;
		case OP_MAX:
			a = (int32_t)a > (int32_t)b ? a : b;
			break;
		case OP_MAXU:
			a = a > b ? a : b;
			break;
		case OP_ROL:
			a = a << b % 32 | a >> -b % 32;
			break;
		case OP_ROR:
			a = a >> b % 32 | a << -b % 32;
			break;
		case OP_CLZ:
			a = a ? __builtin_clz(a) : 32;
			break;
		case OP_CTZ:
			a = a ? __builtin_ctz(a) : 32;
			break;
		case OP_CPOP:
			a = __builtin_popcount(a);
			break;
		case OP_SEXT_B:
			a = (int32_t)(a << 24) >> 24;
			break;
		case OP_SEXT_H:
			a = (int32_t)(a << 16) >> 16;
			break;
		case OP_ZEXT_H:
			a &= 0xffff;
			break;
		case OP_ORC_B:
			a = or_combine(a);
			break;
		case OP_REV8:
			a = __builtin_bswap32(a);
			break;

		case OP_JAL:
			target = pc + b;
			x[insn->rd] = pc + 4;
			goto jump;
		case OP_JALR:
			target = (a + b) & ~1;
			x[insn->rd] = pc + 4;
			time += predict_target(core, pc, target);
			goto jump;
		case OP_BEQ:
			taken = a == x[insn->rs2];
			goto branch;
		case OP_BNE:
			taken = a != x[insn->rs2];
			goto branch;
		case OP_BLT:
			taken = (int32_t)a < (int32_t)x[insn->rs2];
			goto branch;
		case OP_BGE:
			taken = (int32_t)a >= (int32_t)x[insn->rs2];
			goto branch;
		case OP_BLTU:
			taken = a < x[insn->rs2];
			goto branch;
		case OP_BGEU:
			taken = a >= x[insn->rs2];
branch:
			time += predict(core, pc, taken);
			if (!taken)
				continue;
			target = pc + insn->imm;
			goto jump;

		case OP_LW:
			a += b;
			if (!in_ram(core, a, 4) || unlikely(time < core->narrow_queued))
				goto load;
			a = get32(&core->ram[a - RAM_BASE]);
			ready[insn->rd] = time + timing->load_near;
			break;
		case OP_LB:
		case OP_LH:
		case OP_LBU:
		case OP_LHU:
			a += b;
load:
			core->time = time;
			core->pc = pc;
			done = core_load(core, insn, a);
			goto accessed;
		case OP_SW:
			b = 4;
			if (!in_ram(core, a + insn->imm, 4))
				goto store;
			store_ram(core, a + insn->imm, x[insn->rs2], 4);
			continue;
		case OP_SB:
		case OP_SH:
			b = insn->op == OP_SB ? 1 : 2;
			if (in_ram(core, a + insn->imm, b)) {
				store_ram(core, a + insn->imm, x[insn->rs2], b);
				core_note_narrow_store(core, a + insn->imm, b, time);
				continue;
			}
store:
			core->time = time;
			core->pc = pc;
			done = core_store(core, a + insn->imm, x[insn->rs2], b);
			goto accessed;
		case OP_TTINSN:
			core->time = time;
			core->pc = pc;
			done = core_push(core, b);
			goto accessed;
		case OP_AMO:
		case OP_CSR:
			core->time = time;
			core->pc = pc;
			done = insn->op == OP_AMO ? core_atomic(core, insn) : core_csr(core, insn);
accessed:
			if (!done)
				goto wait;
			time = core->time;
			continue;
		case OP_FENCE:
			core->time = time;
			core_fence(core);
			time = core->time;
			continue;
		case OP_ILLEGAL:
			core->pc = pc;
			refuse(core_origin(core), "%s (%#010x)", decode_explain(insn->imm),
			       insn->imm);
			return;
		default:
			__builtin_unreachable();
		}
		x[insn->rd] = a;
	}

jump:
	time++;
	miss = timing->load_l1;
	core->pc = pc;
	pc = target;
	if (target > core->pc)
		goto fetch;

	/* Every loop has a jump backwards. */
	if (core->spin.effect) {
		spin_forget(&core->spin);
	} else if ((pc == core->spin.pc || time >= core->spin.deadline) &&
		   spin_check(core, pc, time)) {
		core->pc = pc;
		return;
	}
	if (time <= timeline.horizon + RUN_AHEAD)
		goto fetch;
	core->time = time;
	core->pc = pc;
wait:
	if (core->state == CORE_RUNNING)
		core->tile->due[core->id] = core->time;
}
