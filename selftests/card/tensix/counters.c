// SPDX-License-Identifier: GPL-2.0
/* The address counters of unpackers and packer (ADCs), and the row counters of the math units. */
#include "regs.h"

#define OP_SETADCXY 0x51
#define OP_SETADCZW 0x54

static const uint32_t adc_limit[TX_AXES] = { 1 << 18, 1 << 13, 1 << 8, 1 << 8 };

static void set(struct tx_counter *counter, uint32_t value, uint32_t limit)
{
	counter->value = value & (limit - 1);
	counter->start = counter->value;
}

static void step(struct tx_counter *counter, uint32_t by, bool from_start, bool clear,
		 uint32_t limit)
{
	if (clear)
		set(counter, 0, limit);
	else if (from_start)
		set(counter, counter->start + by, limit);
	else
		counter->value = (counter->value + by) & (limit - 1);
}

void tx_step_adc(struct tx_counter *channel, enum tx_axis axis, uint32_t by, bool from_start,
		 bool clear)
{
	step(&channel[axis], by, from_start, clear, adc_limit[axis]);
}

/* Applies an address modifier; the vector unit leaves the fidelity phase alone. */
void tx_step_rows(struct tensix *tx, struct tx_thread *th, unsigned int modifier, bool phase)
{
	const struct tx_chip *chip = tx->chip;
	uint32_t src, dst, bias;

	if (th->upper_modifiers || tx_thread_get(tx, th, THR_UPPER_MODIFIERS))
		modifier += 4;
	src = th->words[chip->src_modifiers + modifier * chip->src_modifier_stride];
	dst = th->words[chip->dst_modifiers + modifier];
	bias = tx_bits(th->words[chip->bias_modifiers + modifier], 4, 0);

	/* Only a chip with two sets of modifiers has a use for the bias. */
	tx_require(tx, bias <= chip->thread[THR_UPPER_MODIFIERS].width,
		   "the bias of address modifier %u is not supported", modifier);
	th->upper_modifiers ^= bias;
	for (int source = TX_A; source <= TX_B; source++, src >>= 8)
		step(&th->src_row[source], tx_bits(src, 5, 0), tx_bit(src, 6), tx_bit(src, 7),
		     TX_SRC_ROWS);

	if (tx_bit(dst, 12)) {
		tx_require(tx, !tx_bits(dst, 11, 10), "address modifier %u mixes Dst modes",
			   modifier);
		set(&th->dst_row, th->dst_row.value + tx_bits(dst, 9, 0), TX_DST_ROWS);
	} else {
		step(&th->dst_row, tx_bits(dst, 9, 0), tx_bit(dst, 10), tx_bit(dst, 11),
		     TX_DST_ROWS);
	}
	if (phase)
		th->phase = tx_bit(dst, 15) ? 0 : (th->phase + tx_bits(dst, 14, 13)) % 4;
}

static uint64_t setrwc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	struct tx_counter *counters[] = { &th->src_row[TX_A], &th->src_row[TX_B], &th->dst_row };
	uint32_t relative = tx_bits(insn, 20, 18);

	tx_require(tx, !(relative & ~insn & 3), "it steps a Src counter that it does not select");
	for (unsigned int i = 0; i < 3; i++) {
		uint32_t base = tx_bit(relative, i) ? counters[i]->start : 0;

		if (tx_bit(insn, i))
			set(counters[i], base + tx_bits(insn, 9 + 4 * i, 6 + 4 * i),
			    i == 2 ? TX_DST_ROWS : TX_SRC_ROWS);
	}
	if (tx_bit(insn, 3))
		th->phase = 0;
	tx_src_finish(tx, th, insn);
	return 0;
}

static uint64_t incrwc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	step(&th->src_row[TX_A], tx_bits(insn, 9, 6), false, false, TX_SRC_ROWS);
	step(&th->src_row[TX_B], tx_bits(insn, 13, 10), false, false, TX_SRC_ROWS);
	step(&th->dst_row, tx_bits(insn, 17, 14), tx_bit(insn, 20), false, TX_DST_ROWS);
	return 0;
}

static uint32_t selected_units(struct tensix *tx, uint32_t insn)
{
	tx_require(tx, tx_bits(insn, 23, 21), "it selects no unpacker or packer");
	return tx_bits(insn, 23, 21);
}

static uint64_t setadc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int axis = tx_bits(insn, 19, 18);

	for (uint32_t units = selected_units(tx, insn); units; units &= units - 1)
		set(&th->adc[__builtin_ctz(units)][tx_bit(insn, 20)][axis], tx_bits(insn, 15, 0),
		    adc_limit[axis]);
	return 0;
}

static uint64_t setadcxx(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	for (uint32_t units = selected_units(tx, insn); units; units &= units - 1)
		for (unsigned int channel = 0; channel < 2; channel++)
			set(&th->adc[__builtin_ctz(units)][channel][TX_X],
			    tx_bits(insn >> 10 * channel, 9, 0), adc_limit[TX_X]);
	return 0;
}

/* Six opcodes in a row: set, increment and carriage return, for X and Y and then for Z and W. */
static uint64_t adc_pair(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { SET, INCREMENT, RETURN } action = ((insn >> 24) - OP_SETADCXY) % 3;
	unsigned int first_axis = insn >> 24 < OP_SETADCZW ? TX_X : TX_Z;
	uint32_t chosen = action == INCREMENT ? 0xf : tx_bits(insn, 3, 0);

	tx_require(tx, chosen, "it selects no counter");
	for (uint32_t units = selected_units(tx, insn); units; units &= units - 1) {
		for (uint32_t left = chosen; left; left &= left - 1) {
			unsigned int i = __builtin_ctz(left), axis = first_axis + i % 2;
			struct tx_counter *channel = th->adc[__builtin_ctz(units)][i / 2];
			uint32_t operand = tx_bits(insn >> 3 * i, 8, 6);

			if (action == SET)
				set(&channel[axis], operand, adc_limit[axis]);
			else
				tx_step_adc(channel, axis, operand, action == RETURN, false);
		}
	}
	return 0;
}

const struct tx_insn tx_counter_insns[] = {
	{ 0x37, "SETRWC", setrwc, 0xdfffcf, TX_FPU, 1 },
	{ 0x38, "INCRWC", incrwc, 0x13ffc0, TX_FPU, 1 },
	{ 0x50, "SETADC", setadc, 0xfcffff, TX_MISC, 1 },
	{ OP_SETADCXY, "SETADCXY", adc_pair, 0xe3ffcf, TX_MISC, 1 },
	{ 0x52, "INCADCXY", adc_pair, 0xe3ffc0, TX_MISC, 1 },
	{ 0x53, "ADDRCRXY", adc_pair, 0xe3ffcf, TX_MISC, 1 },
	{ OP_SETADCZW, "SETADCZW", adc_pair, 0xe3ffcf, TX_MISC, 1 },
	{ 0x55, "INCADCZW", adc_pair, 0xe3ffc0, TX_MISC, 1 },
	{ 0x56, "ADDRCRZW", adc_pair, 0xe3ffcf, TX_MISC, 1 },
	{ 0x5e, "SETADCXX", setadcxx, 0xefffff, TX_MISC, 1 },
	{}
};
