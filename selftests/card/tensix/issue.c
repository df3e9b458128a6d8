// SPDX-License-Identifier: GPL-2.0
/* The wait gates: which instruction issues when, and when the tile next needs to know. */
#include <stdio.h>

#include "regs.h"

/*
 * Work that only shows in L1 is put off by up to this many cycles and then done in one go. Whoever
 * is entitled to see it has made an access, or seen a signal, that caught up first.
 */
#define BATCH_CYCLES 128
/*
 * A core that a full FIFO has stalled resumes this long after there is room, and so refills several
 * entries at once. That saves the host an event per instruction, and errs on the slow side.
 */
#define REFILL_CYCLES 8

static const struct tx_insn refused_insns[] = {
	{ 0x01, "MOP" },	{ 0x02, "NOP with operands" }, { 0x03, "MOP_CFG" },
	{ 0x04, "REPLAY" },	{ 0x05, "RESOURCEDECL" },      { 0x09, "MOVDBGA2D" },
	{ 0x0c, "MOVDBGB2D" },	{ 0x14, "TRNSPSRCA" },	       { 0x15, "RAREB" },
	{ 0x17, "SHIFTXA" },	{ 0x18, "SHIFTXB" },	       { 0x1a, "SETASHRMH0" },
	{ 0x1b, "SETASHRMH1" }, { 0x1c, "SETASHRMV" },	       { 0x1d, "SETPKEDGOF" },
	{ 0x1e, "SETASHRMH" },	{ 0x21, "CLREXPHIST" },	       { 0x22, "CONV3S1" },
	{ 0x23, "CONV3S2" },	{ 0x24, "MPOOL3S1" },	       { 0x25, "APOOL3S1" },
	{ 0x29, "DOTPV" },	{ 0x31, "MPOOL3S2" },	       { 0x32, "APOOL3S2" },
	{ 0x39, "SETIBRWC" },	{ 0x3a, "MFCONV3S1" },	       { 0x40, "XMOV" },
	{ 0x44, "RSTDMA" },	{ 0x46, "FLUSHDMA" },	       { 0x49, "LOADIND" },
	{ 0x4a, "PACR_SETREG" }, { 0x4b, "TBUFCMD" },	       { 0x59, "SUBDMAREG" },
	{ 0x5b, "BITWOPDMAREG" }, { 0x5c, "SHIFTDMAREG" },     { 0x5d, "CMPDMAREG" },
	{ 0x61, "ATINCGET" },	{ 0x62, "ATINCGETPTR" },       { 0x63, "ATSWAP" },
	{ 0x64, "ATCAS" },	{ 0x66, "STOREIND" },	       { 0x68, "LOADREG" },
	{ 0x93, "SFPLOADMACRO" }, { 0xa7, "STREAMWAIT" },      { 0xb7, "STREAMWRCFG" },
	{}
};

/* The bits of a wait's block mask that hold back each unit's instructions. */
static const uint16_t blocked_by[TX_UNITS] = {
	[TX_MISC] = BIT(0),
	[TX_SYNC] = BIT(1),
	[TX_PACK] = BIT(0) | BIT(2),
	[TX_UNPACK0] = BIT(0) | BIT(3),
	[TX_UNPACK1] = BIT(0) | BIT(3),
	[TX_SCALAR] = BIT(0) | BIT(5),
	[TX_FPU] = BIT(6),
	[TX_CONFIG] = BIT(7),
	[TX_SFPU] = BIT(8),
};

static struct tx_insn instruction_sets[TENSIX_CHIPS][256];

static void index_instructions(struct tx_insn *by_opcode, const struct tx_variant *variant)
{
	static const struct tx_insn *const lists[] = {
		refused_insns,	  tx_sync_insns,   tx_config_insns,	tx_scalar_insns,
		tx_counter_insns, tx_unpack_insns, tx_pack_insns,	tx_matrix_insns,
		tx_move_insns,	  tx_sfpu_insns,   tx_sfpu_float_insns, tx_sfpu_integer_insns,
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (const struct tx_insn *kind = lists[i]; kind->name; kind++)
			by_opcode[kind->opcode] = *kind;
	for (; variant->opcode; variant++) {
		struct tx_insn *kind = &by_opcode[variant->opcode];

		if (variant->operands)
			kind->operands = variant->operands;
		if (variant->modes)
			kind->modes = variant->modes;
		if (variant->refused)
			*kind = (struct tx_insn){ kind->opcode, kind->name };
	}
}

static void __attribute__((constructor)) index_instruction_sets(void)
{
	for (int chip = 0; chip < TENSIX_CHIPS; chip++)
		index_instructions(instruction_sets[chip], tx_chips[chip]->variants);
}

const struct tx_insn *tx_instruction_set(enum tensix_chip chip)
{
	return instruction_sets[chip];
}

static const char *insn_name(const struct tensix *tx, uint32_t insn)
{
	const char *name = tx->insns[insn >> 24].name;

	return name ? name : "undefined opcode";
}

void tx_occupy(struct tensix *tx, struct tx_thread *th, enum tx_unit unit, uint64_t until)
{
	th->busy_until[unit] = max64(th->busy_until[unit], until);
	tx->units[unit].idle_at = max64(tx->units[unit].idle_at, until);
}

/* For @cycles after this one, the unit accepts the two opcodes only. */
void tx_reserve(struct tensix *tx, enum tx_unit unit, unsigned int cycles, uint8_t opcode_a,
		uint8_t opcode_b)
{
	struct tx_unit_state *state = &tx->units[unit];

	state->reserved_until = tx->now + 1 + cycles;
	state->reserved_for[0] = opcode_a;
	state->reserved_for[1] = opcode_b;
}

void tx_schedule_head(struct tensix *tx, struct tx_thread *th)
{
	const struct tx_op *op = tx_op_at(th, th->head);

	if (th->head == th->tail)
		th->next = TENSIX_IDLE;
	else
		th->next = max64(op->arrival, th->resume + op->gap);
}

void tx_retry_blocked(struct tensix *tx)
{
	for (struct tx_thread *th = tx->threads; th < tx->threads + TX_THREADS; th++)
		if (th->next == TENSIX_IDLE && th->head != th->tail)
			th->next = tx->now + 1;
}

static uint64_t wake_delay(const struct tx_waiter *waiter)
{
	return waiter->reason == TX_WAIT_ROOM ? REFILL_CYCLES : 0;
}

/* Fixes the time of waking for each core whose thread has come far enough. */
void tx_check_waiters(struct tensix *tx)
{
	for (unsigned int cores = tx->waiting; cores; cores &= cores - 1) {
		struct tx_waiter *waiter = &tx->waiters[__builtin_ctz(cores)];
		const struct tx_thread *th = waiter->thread;

		if (waiter->wake_at != TENSIX_IDLE || th->head < waiter->position)
			continue;
		waiter->wake_at = tx->now + wake_delay(waiter);
		if (waiter->reason != TX_WAIT_IDLE)
			continue;
		waiter->wake_at = max64(tx->now, th->stores_land);
		for (int unit = 0; unit < TX_UNITS; unit++)
			waiter->wake_at = max64(waiter->wake_at, th->busy_until[unit]);
	}
}

void tx_drop_queue(struct tensix *tx, struct tx_thread *th)
{
	th->head = th->tail;
	th->next = TENSIX_IDLE;
	th->latch.blocks = 0;
	th->front.record_left = 0;
	tx_check_waiters(tx);
}

/* The first cycle in which the gate, the unit and the operands all let the instruction pass. */
static uint64_t passes_at(struct tensix *tx, struct tx_thread *th, const struct tx_insn *kind,
			  enum tx_unit unit)
{
	const struct tx_unit_state *state = &tx->units[unit];
	uint64_t at = state->accepts_at;

	if (th->latch.blocks) {
		uint64_t opens = tx_latch_opens(tx, th);

		if (opens <= tx->now)
			th->latch.blocks = 0;
		else if (th->latch.blocks & blocked_by[unit] || kind->flags & TX_IS_WAIT)
			return opens;
	}
	if (state->reserved_until > tx->now && kind->opcode != state->reserved_for[0] &&
	    kind->opcode != state->reserved_for[1])
		at = max64(at, state->reserved_until);
	if (kind->flags & TX_NEEDS_A)
		at = max64(at, tx_src_valid_at(tx, TX_A));
	if (kind->flags & TX_NEEDS_B)
		at = max64(at, tx_src_valid_at(tx, TX_B));
	return at;
}

static void issue(struct tensix *tx, struct tx_thread *th)
{
	uint32_t insn = tx_op_at(th, th->head)->insn;
	const struct tx_insn *kind = &tx->insns[insn >> 24];
	enum tx_unit unit = kind->unit == TX_UNPACK0 ? tx_bit(insn, 23) : kind->unit;
	uint32_t reserved = tx_bits(insn, 23, 0) & ~kind->operands;
	uint64_t now = tx->now, retry;

	tx_require(tx, kind->run, "the instruction is not supported");
	retry = passes_at(tx, th, kind, unit);
	if (retry <= now) {
		tx_require(tx, !reserved, "operand bits 0x%06x are not supported", reserved);
		th->resume = now + (unit == TX_SCALAR ? kind->latency : 1);
		retry = unit == TX_SFPU ? tx_sfpu_issue(tx, th, kind, insn) :
					  kind->run(tx, th, insn);
	}
	if (retry > now) {
		th->next = retry;
		return;
	}

	tx_occupy(tx, th, unit, now + kind->latency);
	if (unit <= TX_SCALAR)
		tx->units[unit].accepts_at = max64(tx->units[unit].accepts_at, th->resume);
	if (kind->flags & TX_POLLED)
		tx_notify_pollers(tx);
	th->head++;
	tx_schedule_head(tx, th);
	if (tx->waiting)
		tx_check_waiters(tx);
}

static struct tx_thread *first_due(struct tensix *tx)
{
	struct tx_thread *first = &tx->threads[0];

	for (int i = 1; i < TX_THREADS; i++)
		if (tx->threads[i].next < first->next)
			first = &tx->threads[i];
	return first;
}

static void report_refusal(struct tensix *tx)
{
	struct tx_thread *th = tx->issuing;
	struct tx_op op = *tx_op_at(th, th->head);
	char message[sizeof(tx->why) + 48];

	snprintf(message, sizeof(message), "%s (0x%08x): %s", insn_name(tx, op.insn), op.insn,
		 tx->why);
	tx->waiting &= ~BIT(op.core);
	tx_drop_queue(tx, th);
	tx->params.ops->fault(tx->params.tile, op.core, (int)(th - tx->threads), op.pc, message);
}

static void __attribute__((noinline)) issue_until(struct tensix *tx, uint64_t cycle)
{
	for (struct tx_thread *th = first_due(tx); th->next <= cycle; th = first_due(tx)) {
		tx->now = max64(tx->now, th->next);
		tx->issuing = th;
		issue(tx, th);
	}
}

static void issue_and_catch(struct tensix *tx, uint64_t cycle)
{
	jmp_buf refusal;

	tx->refusal = &refusal;
	if (_setjmp(refusal))
		report_refusal(tx);
	issue_until(tx, cycle);
}

void tx_advance(struct tensix *tx, uint64_t cycle)
{
	cycle = max64(cycle, tx->now);
	if (first_due(tx)->next <= cycle)
		issue_and_catch(tx, cycle);
	tx->now = cycle;

	for (unsigned int cores = tx->waiting; cores; cores &= cores - 1) {
		enum tensix_core core = __builtin_ctz(cores);

		if (tx->waiters[core].wake_at > cycle)
			continue;
		tx->waiting &= ~BIT(core);
		tx->params.ops->wake(tx->params.tile, core, tx->waiters[core].wake_at);
	}
}

bool tx_is_visible(const struct tensix *tx, uint32_t insn)
{
	return tx->insns[insn >> 24].flags & (TX_SIGNALS | (tx->watched ? TX_POLLED : 0));
}

/* The earliest that the tile can notice a thread which goes on at @start, or a batch from then. */
static uint64_t noticed_at(struct tensix *tx, struct tx_thread *th, uint64_t start)
{
	uint64_t at = max64(th->scanned, th->head);

	while (at < th->tail && !tx_is_visible(tx, tx_op_at(th, at)->insn))
		at++;
	th->scanned = at;
	if (at == th->tail)
		return start + BATCH_CYCLES;
	return max64(start + (at - th->head), tx_op_at(th, at)->arrival);
}

/*
 * A thread issues at most one instruction a cycle, and a blocked one goes on only after another has
 * issued. That gives a time before which nothing can be noticed.
 */
void tx_plan_next_event(struct tensix *tx)
{
	uint64_t first = first_due(tx)->next, event = TENSIX_IDLE;
	uint64_t start[TX_THREADS];

	for (int i = 0; i < TX_THREADS && first != TENSIX_IDLE; i++) {
		struct tx_thread *th = &tx->threads[i];

		start[i] = th->next == TENSIX_IDLE ? first + 1 : th->next;
		if (th->head != th->tail)
			event = min64(event, noticed_at(tx, th, start[i]));
	}
	for (unsigned int cores = tx->waiting; cores; cores &= cores - 1) {
		const struct tx_waiter *waiter = &tx->waiters[__builtin_ctz(cores)];
		const struct tx_thread *th = waiter->thread;
		uint64_t at = waiter->wake_at;

		if (at == TENSIX_IDLE && first != TENSIX_IDLE)
			at = start[th - tx->threads] + (waiter->position - th->head - 1) +
			     wake_delay(waiter);
		event = min64(event, at);
	}
	tx->next_event = max64(event, tx->now + 1);
}
