// SPDX-License-Identifier: GPL-2.0
/*
 * A thread's FIFO, MOP expander and replay expander. Expanding at the push gives what silicon's
 * gradual expansion gives, because a change of the MOP words during that time is refused.
 */
#include "state.h"

enum { OP_MOP = 1, OP_NOP, OP_MOP_CFG, OP_REPLAY };

/* The MOP words, as each template uses them. */
enum { MASKED_FLAGS = 1, MASKED_B, MASKED_A0, MASKED_A1, MASKED_A2, MASKED_A3, SKIP_A, SKIP_B };
enum { OUTER, INNER, START, END0, END1, LOOP0, LOOP1, LAST_OF_ALL, LAST_OF_PASS };

#define MAX_GAP UINT16_MAX

struct expansion {
	struct tensix *tx;
	struct tx_thread *th;
	enum tensix_core core;
	uint32_t pc;
	uint64_t tail;
	uint64_t last_word;
};

static bool is_nop(uint32_t insn)
{
	return insn >> 24 == OP_NOP;
}

static void idle_cycle(struct tx_frontend *front)
{
	front->clock++;
	front->gap += front->gap < MAX_GAP;
}

static struct tx_op make_op(struct tx_frontend *front, enum tensix_core core, uint32_t pc,
			    uint32_t insn)
{
	struct tx_op op = { insn, pc, ++front->clock, front->gap, core };

	front->gap = 0;
	return op;
}

static __always_inline void enqueue(struct expansion *ex, uint32_t insn)
{
	struct tx_frontend *front = &ex->th->front;

	if (insn == OP_NOP << 24) {
		idle_cycle(front);
		return;
	}
	tx_require(ex->tx, ex->tail - ex->th->tail < TX_MAX_EXPANSION,
		   "a MOP of more than %d instructions is not supported", TX_MAX_EXPANSION);
	*tx_op_at(ex->th, ex->tail++) = make_op(front, ex->core, ex->pc, insn);
}

static void start_replay(struct expansion *ex, uint32_t insn)
{
	unsigned int slot = tx_bits(insn, 23, 14), length = tx_bits(insn, 13, 4);
	struct tx_frontend *front = &ex->th->front;
	unsigned int mode = tx_bits(insn, 3, 0);

	tx_require(ex->tx, mode <= 1 || mode == 3, "REPLAY mode %u is not supported", mode);
	tx_require(ex->tx, slot < TX_REPLAY_SLOTS && length >= 1 && length <= TX_REPLAY_SLOTS,
		   "REPLAY of %u instructions from slot %u: there are %d slots", length, slot,
		   TX_REPLAY_SLOTS);
	if (mode) {
		front->record_slot = slot;
		front->record_left = length;
		front->record_runs = mode == 3;
		idle_cycle(front);
		return;
	}
	while (length--)
		enqueue(ex, front->replay[slot++ % TX_REPLAY_SLOTS]);
}

/* Hands a word to the replay expander. */
static void emit(struct expansion *ex, uint32_t insn)
{
	struct tx_frontend *front = &ex->th->front;

	ex->last_word = ex->tail;
	if (front->record_left) {
		front->record_left--;
		front->replay[front->record_slot++ % TX_REPLAY_SLOTS] = insn;
		enqueue(ex, front->record_runs ? insn : OP_NOP << 24);
	} else if (insn >> 24 == OP_REPLAY) {
		start_replay(ex, insn);
	} else {
		enqueue(ex, insn);
	}
}

static void expand_masked(struct expansion *ex, uint32_t insn)
{
	const uint32_t *word = ex->th->front.mop;
	uint32_t mask = ex->th->front.mask_high << 16 | tx_bits(insn, 15, 0);
	unsigned int steps = tx_bits(insn, 22, 16) + 1;
	uint32_t flags = word[MASKED_FLAGS];

	tx_require(ex->tx, steps <= 32, "MOP template 0 of %u steps: at most 32", steps);
	tx_require(ex->tx, flags <= 3, "MOP template 0 has unknown flags 0x%x", flags);
	for (unsigned int step = 0; step < steps; step++) {
		bool skip = tx_bit(mask, step);
		unsigned int first = skip ? SKIP_A : MASKED_A0;
		unsigned int last = !skip && tx_bit(flags, 1) ? MASKED_A3 : first;

		for (unsigned int i = first; i <= last; i++)
			emit(ex, word[i]);
		if (tx_bit(flags, 0))
			emit(ex, word[skip ? SKIP_B : MASKED_B]);
	}
}

static void expand_loops(struct expansion *ex, uint32_t insn)
{
	const uint32_t *word = ex->th->front.mop;
	unsigned int period = is_nop(word[LOOP1]) ? 1 : 2;

	tx_require(ex->tx, !tx_bits(insn, 22, 0), "MOP template 1 takes no count or mask");
	tx_require(ex->tx, word[OUTER] - 1 < 32 && word[INNER] - 1 < 64,
		   "MOP template 1 with outer count %u and inner count %u: use 1-32 and 1-64",
		   word[OUTER], word[INNER]);
	for (unsigned int passes = word[OUTER]; passes; passes--) {
		if (!is_nop(word[START]))
			emit(ex, word[START]);
		for (unsigned int i = 0; i < word[INNER] * period - 1; i++)
			emit(ex, word[LOOP0 + (i & (period - 1))]);
		emit(ex, word[passes == 1 ? LAST_OF_ALL : LAST_OF_PASS]);
		for (unsigned int end = END0; end <= END1 && !is_nop(word[end]); end++)
			emit(ex, word[end]);
	}
}

/* The position that the head must have reached before another push fits. */
uint64_t tx_room_position(const struct tx_thread *th)
{
	uint64_t oldest = th->front.push_start[th->front.fifo_slot];
	uint64_t slots = TX_QUEUE_SLOTS - TX_MAX_EXPANSION;

	return max64(oldest, th->tail > slots ? th->tail - slots : 0);
}

static void accept(struct tx_thread *th, uint64_t cycle)
{
	struct tx_frontend *front = &th->front;

	/* Reuse the slots that are in the host's cache. */
	if (th->head == th->tail)
		th->origin = th->tail;
	front->clock = max64(front->clock, cycle);
	front->push_start[front->fifo_slot] = th->tail;
	if (++front->fifo_slot == TX_FIFO_DEPTH)
		front->fifo_slot = 0;
}

/*
 * Most pushes concern neither expander and find room. Those are queued without first catching up
 * with the core, so that they issue in batches. Returns false for any other.
 */
bool tx_pass_through(struct tensix *tx, struct tx_thread *th, enum tensix_core core, uint32_t pc,
		     uint32_t insn, uint64_t cycle)
{
	bool was_empty = th->head == th->tail;

	if (insn >> 24 <= OP_REPLAY || th->front.record_left || th->head < tx_room_position(th))
		return false;
	accept(th, max64(cycle, tx->now));
	*tx_op_at(th, th->tail++) = make_op(&th->front, core, pc, insn);
	if (was_empty)
		tx_schedule_head(tx, th);
	if (was_empty || tx_is_visible(tx, insn))
		tx_plan_next_event(tx);
	return true;
}

void tx_expand(struct tensix *tx, struct tx_thread *th, enum tensix_core core, uint32_t pc,
	       uint32_t insn)
{
	struct expansion ex = { tx, th, core, pc, th->tail, 0 };
	/* BRISC's pushes enter behind the MOP expander. */
	unsigned int opcode = core == TENSIX_CORE_B ? 0 : insn >> 24;
	struct tx_frontend *front = &th->front;
	bool was_empty = th->head == th->tail;

	accept(th, tx->now);
	if (opcode == OP_MOP) {
		if (tx_bit(insn, 23))
			expand_loops(&ex, insn);
		else
			expand_masked(&ex, insn);
		front->mop_end = ex.last_word;
		idle_cycle(front);
	} else if (opcode == OP_MOP_CFG) {
		tx_require(tx, !tx_bits(insn, 23, 16), "MOP_CFG 0x%08x sets reserved bits", insn);
		front->mask_high = tx_bits(insn, 15, 0);
		idle_cycle(front);
	} else {
		emit(&ex, insn);
	}

	th->tail = ex.tail;
	if (was_empty)
		tx_schedule_head(tx, th);
}
