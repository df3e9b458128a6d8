// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: The matrix unit's arithmetic
 *
 * It is not IEEE 754. Each result is the sum of what Dst held and up to two terms, which are fixed
 * point numbers with an exponent: a sum of two operands, a product, or eight products aligned to
 * the largest. There are no denormals and no NaN, and exponent 255 is an ordinary one on input.
 */
#include "regs.h"

enum { OP_MVMUL = 0x26, OP_ELWMUL, OP_ELWADD, OP_ELWSUB = 0x30, OP_GMPOOL = 0x33, OP_GAPOOL };

#define LATENCY 5
#define BLOCK (TX_BLOCK_ROWS * TX_COLUMNS)
#define FACE (TX_COLUMNS * TX_COLUMNS)
#define GROUP 8
/* Makes any product's exponent negative. */
#define EXPONENT_OF_ZERO (-1024)
/* A term has its binary point where fp32 has; sums and products have 13 bits fewer. */
#define TERM_SHIFT 13

struct job {
	unsigned int format[2];
	unsigned int phase;
	unsigned int dst_row;
	struct tx_view view;
	bool integer;
	bool narrow; /* the operands have 5-bit exponents */
	bool keep_denormals;
};

struct terms {
	int32_t value[BLOCK];
	int32_t exponent[BLOCK];
};

/* The part of each operand that one fidelity phase multiplies. */
struct factors {
	uint32_t sign[FACE];
	int32_t exponent[FACE];
	uint32_t digits[FACE];
};

static const struct terms no_terms;

static void check_formats(struct tensix *tx, const struct job *job, unsigned int opcode)
{
	uint32_t a = TX_WIDE_FLOATS, b = TX_WIDE_FLOATS;
	bool elementwise = opcode != OP_MVMUL && opcode != OP_GAPOOL;

	if (opcode == OP_GMPOOL) {
		tx_require(tx, !job->integer, "integer data is not supported");
	} else if (job->integer) {
		a = TX_FORMAT(INT8);
		b = a | (elementwise ? TX_FORMAT(BFP2) : 0);
	} else if (job->narrow) {
		a = TX_NARROW_FLOATS;
		b = BIT(job->format[TX_A]);
	} else {
		a |= elementwise ? TX_FORMAT(BFP2) : 0;
		b = a | TX_FORMAT(INT16) | (elementwise ? TX_FORMAT(INT32) : 0);
	}
	tx_require_format(tx, "SrcA", job->format[TX_A], a);
	tx_require_format(tx, "SrcB", job->format[TX_B], b);
}

/* Decodes and checks an instruction. Returns 0, or the cycle until which it must wait for Dst. */
static uint64_t begin(struct tensix *tx, struct tx_thread *th, uint32_t insn, bool reads_dst,
		      struct job *job)
{
	const uint32_t *config = tx_config_for(tx, th, TX_FPU);
	const struct tx_field *fields = tx->chip->fpu;
	unsigned int opcode = insn >> 24;
	bool product = opcode == OP_MVMUL || opcode == OP_GAPOOL, pool = opcode >= OP_GMPOOL;
	struct tx_dst_block *block;

	job->integer = tx_get(config, fields[FPU_INTEGER]);
	job->view.wide = job->integer || tx_get(config, fields[FPU_DST_32]);
	job->dst_row = tx_dst_row(tx, th, tx_bits(insn, 9, 0));
	if (product)
		job->dst_row %= TX_DST_ROWS;
	tx_require_rows(tx, "Dst", job->dst_row, pool ? 4 : 8, TX_DST_ROWS);
	block = tx_dst_block(tx, job->view.wide, job->dst_row);
	if (reads_dst && tx_dst_readable_at(tx, block) > tx->now)
		return block->readable;

	job->format[TX_A] = tx_src_format(tx, th, config, TX_A, TX_A);
	job->format[TX_B] = tx_src_format(tx, th, config, TX_B, TX_B);
	job->narrow = tx_bit(TX_NARROW_FLOATS, job->format[TX_A]);
	job->view.exponent_bits = job->narrow && !job->view.wide ? 5 : 8;
	job->keep_denormals = tx_get(config, fields[FPU_KEEP_DENORMALS]);
	job->phase = (th->phase + tx_thread_get(tx, th, THR_PHASE_BASE)) % 4;
	tx_require(tx, !tx_get(config, fields[FPU_OVERRIDE_A]),
		   "overriding the SrcA format is not supported here");
	tx_require(tx, !product || !job->keep_denormals, "keeping denormals is not supported here");
	tx_require(tx, !pool || tx_bit(insn, 19), "only pooling 16 by 16 is supported");
	check_formats(tx, job, opcode);
	tx_require_rows(tx, "SrcA", th->src_row[TX_A].value, product || pool ? 16 : 8, TX_SRC_ROWS);
	tx_require_rows(tx, "SrcB", th->src_row[TX_B].value, 8, TX_SRC_ROWS);
	tx_dst_claim(tx, th, block, TX_FPU, tx->now + LATENCY);
	return 0;
}

static uint64_t finish(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	bool pool = insn >> 24 >= OP_GMPOOL;

	tx_step_rows(tx, th, pool ? tx_bits(insn, 17, 15) : tx_get(&insn, tx->chip->fpu_modifier),
		     true);
	tx_src_finish(tx, th, insn);
	return 0;
}

static __always_inline const uint32_t *current_rows(struct tensix *tx, const struct tx_thread *th,
						    enum tx_source source)
{
	return (const uint32_t *)&tx_fpu_bank(tx, source)->rows +
	       (size_t)th->src_row[source].value * TX_COLUMNS;
}

/* Cuts operands to their format, and makes zero of those without an exponent. */
static __always_inline void read_operands(struct tensix *tx, const struct job *job,
					  enum tx_source source, const uint32_t *in, int count,
					  uint32_t *restrict out)
{
	bool short_exponent = job->narrow || job->integer;
	uint32_t kept = short_exponent || job->format[source] == TX_TF32 ? ~0U : TX_BF16_BITS;
	bool keep_denormals = source == TX_B && job->keep_denormals;
	uint32_t seen = 0;

	for (int i = 0; i < count; i++) {
		seen |= in[i];
		out[i] = tx_pick(keep_denormals, in[i], tx_flush_to_zero(in[i])) & kept;
	}
	tx_require(tx, !short_exponent || !(seen & 0x70000000),
		   "Src%c holds data that was not unpacked as %s", 'A' + source,
		   tx_format_name(job->format[source]));
}

/* A phase takes the high 5 or next 5 significant bits of SrcA, and the high 7 or last 4 of SrcB. */
static __always_inline void split(const struct job *job, enum tx_source source, const uint32_t *in,
				  int count, struct factors *restrict out)
{
	bool low = tx_bit(job->phase, source), never_zero = source == TX_B && job->keep_denormals;
	unsigned int shift = source == TX_A ? (low ? 14 : 19) : (low ? 10 : 17);
	uint32_t mask = source == TX_A ? 0x1f : 0x7f;

	for (int i = 0; i < count; i++) {
		bool zero = !never_zero & !in[i];

		out->sign[i] = (int32_t)in[i] >> 31;
		out->exponent[i] = (int32_t)tx_pick(zero, EXPONENT_OF_ZERO, tx_exponent(in[i]));
		out->digits[i] = tx_pick(zero, 0, (in[i] | TX_HIDDEN_BIT) >> shift & mask);
	}
}

/* What turns the sum of two operands' exponents into their product's. */
static __always_inline int32_t product_bias(const struct job *job)
{
	int32_t bias = !job->narrow ? -127 : job->view.wide ? TX_REBIAS - 15 : -15;

	return bias - 5 * (int32_t)tx_bit(job->phase, TX_A) - 7 * (int32_t)tx_bit(job->phase, TX_B);
}

/* Shifts right, rounding halves towards plus infinity. */
static __always_inline int32_t align(int32_t value, int32_t places)
{
	places = tx_min(places, 30);
	return ((value * 2 >> places) + 1) >> 1;
}

/* Adds the terms to @data, which is fp32 or fp16 as Src holds it, rounding to @digits bits. */
static __always_inline void sum_terms(const struct terms *first, const struct terms *second,
				      int count, unsigned int digits, bool misnormalises,
				      uint32_t *restrict data)
{
	/* For a 16-bit Dst the adder is narrower too. */
	int32_t half = digits == 24 ? 0 : 1 << (TERM_SHIFT - 1), kept = half ? -2 * half : -1;
	int32_t overflow = digits == 11 ? 32 : 255;
	uint32_t saturated = digits == 11 ? tx_fp16_to_src(~TX_SIGN) : TX_EXPONENT;

	for (int i = 0; i < count; i++) {
		int32_t was = tx_exponent(data[i]);
		int32_t common = tx_max(tx_max(first->exponent[i], second->exponent[i]), was);
		int32_t old = align((int32_t)tx_digits(data[i]), common - was);
		int32_t a = align(first->value[i], common - first->exponent[i]);
		int32_t b = align(second->value[i], common - second->exponent[i]);
		int32_t sum = tx_signed(data[i], (old + half) & kept) + ((a + half) & kept) +
			      ((b + half) & kept);
		/* With all of its bits set, such a sum is taken for one that has carried out. */
		uint32_t size = tx_pick(misnormalises & (sum == -1), BIT(27), tx_signed(sum, sum));
		int32_t top = tx_top_bit(size | 1);
		uint32_t rounded = ((size << (30 - top) >> (30 - digits)) + 1) >> 1;
		int32_t exponent = common + top - 23 + (int32_t)(rounded >> digits);
		uint32_t mantissa = rounded << (24 - digits) & TX_MANTISSA;
		uint32_t result = (uint32_t)exponent << 23 | mantissa;

		result = tx_pick(exponent >= overflow, saturated, result) | (sum & TX_SIGN);
		data[i] = tx_pick((sum != 0) & (common > 0) & (exponent > 0), result, 0);
	}
}

static __always_inline void accumulate(struct tensix *tx, const struct job *job,
				       const struct terms *first, const struct terms *second,
				       int rows, bool onto_dst)
{
	bool fp16 = job->view.exponent_bits == 5;
	int count = rows * TX_COLUMNS;
	uint32_t data[BLOCK];

	if (onto_dst)
		tx_dst_read(tx, job->view, job->dst_row, rows, data);
	else
		memset(data, 0, sizeof(data));
	for (int i = 0; i < count && fp16; i++)
		data[i] = tx_fp16_to_src(data[i]);
	sum_terms(first, second, count, job->view.wide ? 24 : fp16 ? 11 : 8,
		  tx->chip->misnormalises, data);
	for (int i = 0; i < count && fp16; i++)
		data[i] = tx_src_to_fp16(data[i]);
	tx_dst_write(tx, job->view, job->dst_row, rows, data);
}

/* Integers are ten bits and a sign. A phase takes 3 or 5 of SrcA's, and 6 or 4 of SrcB's. */
static int32_t integer_factor(const struct job *job, enum tx_source source, uint32_t x)
{
	static const uint32_t masks[2][2] = { { 0x0e0, 0x01f }, { 0x3f0, 0x00f } };

	return tx_signed(x, x >> TERM_SHIFT & masks[source][tx_bit(job->phase, source)]);
}

static void accumulate_integers(struct tensix *tx, const struct job *job, const int32_t *terms,
				int rows, bool onto_dst)
{
	uint32_t data[BLOCK] = {};

	if (onto_dst)
		tx_dst_read(tx, job->view, job->dst_row, rows, data);
	for (int i = 0; i < rows * TX_COLUMNS; i++) {
		int64_t sum = (int64_t)tx_signed(data[i], tx_magnitude(data[i])) + terms[i];

		data[i] = (sum < 0 ? TX_SIGN : 0) | min64(sum < 0 ? -sum : sum, INT32_MAX);
	}
	tx_dst_write(tx, job->view, job->dst_row, rows, data);
}

static __always_inline void add_pairs(const struct job *job, const uint32_t *a, const uint32_t *b,
				      struct terms *restrict out)
{
	bool rebias = job->narrow && job->view.wide;

	for (int i = 0; i < BLOCK; i++) {
		int32_t exponent_a = tx_exponent(a[i]), exponent_b = tx_exponent(b[i]);
		int32_t common = tx_max(exponent_a, exponent_b);
		int32_t digits_a = (int32_t)tx_pick(a[i], tx_bits(a[i], 22, 13) | 0x400, 0);
		int32_t digits_b = (int32_t)tx_pick(b[i], tx_bits(b[i], 22, 13) | 0x400, 0);
		int32_t sum = tx_signed(a[i], align(digits_a, common - exponent_a)) +
			      tx_signed(b[i], align(digits_b, common - exponent_b));

		out->value[i] = sum * (1 << TERM_SHIFT);
		out->exponent[i] = (int32_t)tx_pick(rebias, common + TX_REBIAS - 15 * !common,
						    common);
	}
}

static __always_inline void multiply_pairs(const struct job *job, const uint32_t *in_a,
					   const uint32_t *in_b, struct terms *restrict out)
{
	int32_t bias = product_bias(job);
	struct factors a, b;

	split(job, TX_A, in_a, BLOCK, &a);
	split(job, TX_B, in_b, BLOCK, &b);
	for (int i = 0; i < BLOCK; i++) {
		int32_t exponent = a.exponent[i] + b.exponent[i] + bias;
		uint32_t product = tx_pick(exponent > 0, a.digits[i] * b.digits[i], 0);

		out->value[i] = tx_signed(a.sign[i] ^ b.sign[i], product << TERM_SHIFT);
		out->exponent[i] = tx_max(exponent, tx_max(bias, 0));
	}
}

static void combine_integers(const struct job *job, bool multiply, const uint32_t *a,
			     const uint32_t *b, int32_t *out)
{
	for (int i = 0; i < BLOCK; i++) {
		if (multiply)
			out[i] = integer_factor(job, TX_A, a[i]) * integer_factor(job, TX_B, b[i]);
		else
			out[i] = tx_signed(a[i], tx_bits(a[i], 22, 13)) +
				 tx_signed(b[i], tx_bits(b[i], 22, 13));
	}
}

TX_VECTORISED static uint64_t elementwise(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	bool multiply = insn >> 24 == OP_ELWMUL, onto_dst = multiply || tx_bit(insn, 21);
	bool one_column = tx_bit(insn, 19), one_row = tx_bit(insn, 20);
	uint32_t negate = insn >> 24 == OP_ELWSUB ? TX_SIGN : 0;
	uint32_t a[BLOCK], b[BLOCK], spread[BLOCK];
	const uint32_t *rows_b;
	struct terms terms;
	struct job job = {};
	uint64_t wait;

	wait = begin(tx, th, insn, onto_dst, &job);
	if (wait)
		return wait;
	tx_require(tx, multiply || !job.phase, "adding in fidelity phase %u is not supported",
		   job.phase);

	rows_b = current_rows(tx, th, TX_B);
	for (size_t row = 0; row < TX_BLOCK_ROWS; row++) {
		const uint32_t *from = rows_b + (one_row ? 0 : row * TX_COLUMNS);
		uint32_t *to = spread + row * TX_COLUMNS;

		for (int i = 0; i < TX_COLUMNS; i++)
			to[i] = tx_pick(one_column, from[0], from[i]) ^ negate;
	}
	read_operands(tx, &job, TX_A, current_rows(tx, th, TX_A), BLOCK, a);
	read_operands(tx, &job, TX_B, spread, BLOCK, b);

	if (job.integer) {
		combine_integers(&job, multiply, a, b, terms.value);
		accumulate_integers(tx, &job, terms.value, TX_BLOCK_ROWS, onto_dst);
	} else {
		if (multiply)
			multiply_pairs(&job, a, b, &terms);
		else
			add_pairs(&job, a, b, &terms);
		accumulate(tx, &job, &terms, &no_terms, TX_BLOCK_ROWS, onto_dst);
	}
	return finish(tx, th, insn);
}

/* For one row of SrcB and each column of SrcA, the sum of eight products from @first on. */
static __always_inline void sum_group(const struct factors *a, const struct factors *b,
				      int32_t bias, int row, int first, struct terms *restrict out)
{
	int32_t floor = tx_max(bias, 0) - bias;
	int at_b = row * TX_COLUMNS + first;

	for (int column = 0; column < TX_COLUMNS; column++) {
		int at_a = first * TX_COLUMNS + column;
		int32_t common = floor, sum = 0;

#pragma GCC unroll 8
		for (int k = 0; k < GROUP; k++)
			common = tx_max(common,
					a->exponent[at_a + k * TX_COLUMNS] + b->exponent[at_b + k]);
#pragma GCC unroll 8
		for (int k = 0; k < GROUP; k++) {
			int i = at_a + k * TX_COLUMNS, j = at_b + k;
			uint32_t sign = a->sign[i] ^ b->sign[j];
			uint32_t product = align((int32_t)(a->digits[i] * b->digits[j]),
						 common - a->exponent[i] - b->exponent[j]);

			sum += (int32_t)((product ^ sign) - sign);
		}
		out->exponent[row * TX_COLUMNS + column] = common + bias;
		out->value[row * TX_COLUMNS + column] =
			(int32_t)tx_pick(common + bias > 0, (uint32_t)sum << TERM_SHIFT, 0);
	}
}

static void multiply_integer_matrices(const struct job *job, const uint32_t *a, const uint32_t *b,
				      int rows, int32_t *out)
{
	for (int i = 0; i < rows * TX_COLUMNS; i++) {
		int column = i % TX_COLUMNS;

		out[i] = 0;
		for (int k = 0; k < TX_COLUMNS; k++)
			out[i] += integer_factor(job, TX_B, b[i - column + k]) *
				  integer_factor(job, TX_A, a[k * TX_COLUMNS + column]);
	}
}

/* Dst += SrcB x SrcA, on eight rows for MVMUL and four for GAPOOL. */
TX_VECTORISED static uint64_t matrix_product(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	int rows = insn >> 24 == OP_MVMUL ? TX_BLOCK_ROWS : 4;
	uint32_t in_a[FACE], in_b[BLOCK];
	struct terms groups[2];
	struct factors a, b;
	struct job job = {};
	uint64_t wait;

	wait = begin(tx, th, insn, true, &job);
	if (wait)
		return wait;
	read_operands(tx, &job, TX_A, current_rows(tx, th, TX_A), FACE, in_a);
	read_operands(tx, &job, TX_B, current_rows(tx, th, TX_B), rows * TX_COLUMNS, in_b);

	if (job.integer) {
		multiply_integer_matrices(&job, in_a, in_b, rows, groups[0].value);
		accumulate_integers(tx, &job, groups[0].value, rows, true);
		return finish(tx, th, insn);
	}
	split(&job, TX_A, in_a, FACE, &a);
	split(&job, TX_B, in_b, rows * TX_COLUMNS, &b);
	for (int group = 0; group < 2; group++)
		for (int row = 0; row < rows; row++)
			sum_group(&a, &b, product_bias(&job), row, group * GROUP, &groups[group]);
	accumulate(tx, &job, &groups[0], &groups[1], rows, true);
	return finish(tx, th, insn);
}

/* The greatest of each column of SrcA and one row of Dst; the next three rows become zero. */
TX_VECTORISED static uint64_t gmpool(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t a[FACE], best[4 * TX_COLUMNS] = {};
	struct job job = {};
	uint64_t wait;
	bool cleared;

	wait = begin(tx, th, insn, true, &job);
	if (wait)
		return wait;
	for (int i = 0; i < TX_COLUMNS; i++)
		tx_require(tx, current_rows(tx, th, TX_B)[i] == TX_ONE,
			   "scaling by a SrcB other than 1.0 is not supported");
	read_operands(tx, &job, TX_A, current_rows(tx, th, TX_A), FACE, a);

	/* Here a cleared row counts as the least of all values. */
	tx_dst_peek(tx, job.view, job.dst_row, 1, best);
	cleared = tx->dst.cleared[tx_dst_storage_row(job.view.wide, job.dst_row)];
	for (int i = 0; i < TX_COLUMNS; i++)
		best[i] = tx_pick(cleared, ~0U, best[i]) &
			  (job.view.wide ? TX_TF32_BITS : TX_BF16_BITS);
	for (int row = 0; row < FACE; row += TX_COLUMNS)
		for (int i = 0; i < TX_COLUMNS; i++)
			best[i] = tx_pick(tx_rank(a[row + i]) > tx_rank(best[i]), a[row + i],
					  best[i]);
	tx_dst_write(tx, job.view, job.dst_row, 4, best);
	return finish(tx, th, insn);
}

#define BOTH (TX_NEEDS_A | TX_NEEDS_B)

const struct tx_insn tx_matrix_insns[] = {
	{ OP_MVMUL, "MVMUL", matrix_product, 0xc1c3f8, TX_FPU, LATENCY, BOTH },
	{ OP_ELWMUL, "ELWMUL", elementwise, 0xd9c3f8, TX_FPU, LATENCY, BOTH },
	{ OP_ELWADD, "ELWADD", elementwise, 0xf9c3f8, TX_FPU, LATENCY, BOTH },
	{ OP_ELWSUB, "ELWSUB", elementwise, 0xf9c3f8, TX_FPU, LATENCY, BOTH },
	{ OP_GMPOOL, "GMPOOL", gmpool, 0xcb83fc, TX_FPU, LATENCY, BOTH },
	{ OP_GAPOOL, "GAPOOL", matrix_product, 0xcb83fc, TX_FPU, LATENCY, BOTH },
	{}
};
