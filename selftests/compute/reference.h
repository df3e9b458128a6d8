/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a script should give: each value in double precision, with the error that the manual
 * allows it. The bounds here are the manual's.
 */
#ifndef COMPUTE_REFERENCE_H
#define COMPUTE_REFERENCE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <tt/tt.h>

#include "script.h"

#define MAX_PAGES	64
#define SIDE		TT_TILE_SIDE
#define VALUES		TT_TILE_VALUES
#define HALVED(times)	(1.0 / (1 << (times)))
#define PPM		0.000001

/* Results up to this size are only known to be that small. */
#define TINY		(2.0 * FLT_MIN)

struct estimate {
	double value, error;
};

struct reference {
	bool fp32_dest;
	int phases, sum_phases;
	enum tt_format formats[SCRIPT_CBS];
	float in[CB_OUT][MAX_PAGES][VALUES];
	struct estimate dst[8][VALUES];
	bool written[8];
	struct estimate out[MAX_PAGES][VALUES];
	int packed;
};

static double rsqrt(double x)
{
	return 1 / sqrt(x);
}

static double recip(double x)
{
	return 1 / x;
}

static double square(double x)
{
	return x * x;
}

static double relu(double x)
{
	return x < 0 ? 0 : x + 0.0;
}

static double gelu(double x)
{
	return x < -40 ? 0 : x * erfc(-x * M_SQRT1_2) / 2;
}

static double sigmoid(double x)
{
	return 1 / (1 + exp(-x));
}

/* Relative errors, with 16-bit and with 32-bit Dst. */
static const struct function {
	const char *name;
	double (*exact)(double x);
	double bound[2];
} functions[SCRIPT_FUNCTIONS] = {
	[F_EXP] = { "exp", exp, { 4000 * PPM, 0.15 * PPM } },
	[F_LOG] = { "log", log, { 4000 * PPM, 0.15 * PPM } },
	[F_SQRT] = { "sqrt", sqrt, { 4000 * PPM, 0.15 * PPM } },
	[F_RSQRT] = { "rsqrt", rsqrt, { 4000 * PPM, 0.15 * PPM } },
	[F_RECIP] = { "recip", recip, { 4000 * PPM, 0.15 * PPM } },
	[F_SQUARE] = { "square", square, { HALVED(8), HALVED(24) } },
	[F_ABS] = { "abs", fabs, { 0, 0 } },
	[F_RELU] = { "relu", relu, { 0, 0 } },
	[F_GELU] = { "gelu", gelu, { 4000 * PPM, 6 * PPM } },
	[F_SIGMOID] = { "sigmoid", sigmoid, { 4000 * PPM, 0.3 * PPM } },
	[F_TANH] = { "tanh", tanh, { 4000 * PPM, 0.3 * PPM } },
};

static const double division_bound[2] = { 4000 * PPM, 0.2 * PPM };

static float float_of(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static uint32_t bits_of(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

static int at(int row, int col)
{
	return row / 16 * 512 + col / 16 * 256 + row % 16 * 16 + col % 16;
}

/* Keep the leading @bits of the significand. */
static float cut(float value, int bits)
{
	return float_of(bits_of(value) & ~0u << (24 - bits));
}

static float flushed(float value)
{
	return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static double rounding(const struct reference *ref)
{
	return ref->fp32_dest ? HALVED(24) : HALVED(8);
}

/* What one step of the FPU's accumulator loses, relative to the largest value that it sees. */
static double accumulation(const struct reference *ref)
{
	return ref->fp32_dest ? HALVED(22) : HALVED(8) + HALVED(9);
}

/* A value as the matrix unit gets it. */
static struct estimate operand(const struct reference *ref, int cb, int tile, int i)
{
	float value = cut(ref->in[cb][tile][i], ref->fp32_dest ? 11 : 8);

	return (struct estimate){ fabsf(value) < FLT_MIN ? 0 : value, 0 };
}

static struct estimate copied(const struct reference *ref, int cb, int tile, int i)
{
	return (struct estimate){ cut(ref->in[cb][tile][i], ref->fp32_dest ? 24 : 8), 0 };
}

static struct estimate reused(const struct reference *ref, struct estimate x)
{
	if (ref->fp32_dest)
		x.error += HALVED(10) * (fabs(x.value) + x.error);
	return x;
}

/* The partial products that this fidelity takes. */
static double phases(int count, float src_a, float src_b)
{
	double a_high = cut(src_a, 5), a_low = cut(src_a, 10) - a_high;
	double b_high = cut(src_b, 7), b_low = src_b - b_high;

	return a_high * b_high + (count > 1 ? a_low * b_high : 0) +
	       (count > 2 ? a_high * b_low : 0) + (count > 3 ? a_low * b_low : 0);
}

static struct estimate exactly(int kind, struct estimate a, struct estimate b)
{
	switch (kind) {
	case ADD:
		return (struct estimate){ a.value + b.value, a.error + b.error };
	case SUBTRACT:
		return (struct estimate){ a.value - b.value, a.error + b.error };
	case MULTIPLY:
		if (!a.error && !b.error)
			return (struct estimate){ a.value * b.value, 0 };
		return (struct estimate){ a.value * b.value, fabs(a.value) * b.error +
					  (fabs(b.value) + b.error) * a.error };
	default:
		return (struct estimate){ a.value / b.value, 0 };
	}
}

static struct estimate within(struct estimate x, double relative)
{
	if (isfinite(x.value))
		x.error += relative * (fabs(x.value) + x.error);
	return x;
}

static struct estimate fpu_eltwise(const struct reference *ref, int kind, struct estimate a,
				   struct estimate b)
{
	static const double dropped[] = {
		0, HALVED(4) + HALVED(6), HALVED(6) + HALVED(9), HALVED(8), HALVED(9),
	};
	struct estimate result = exactly(kind, a, b);

	if (kind != MULTIPLY) {
		result.error += HALVED(11) * fmax(fabs(a.value) + a.error, fabs(b.value) + b.error);
		return within(result, rounding(ref));
	}
	if (a.error || b.error)
		result = within(result, dropped[ref->phases]);
	else
		result.value = phases(ref->phases, a.value, b.value);
	return within(result, ref->phases * accumulation(ref));
}

/* Add 16 products, as one instruction does in each phase. */
static void fpu_dot(const struct reference *ref, struct estimate *sum, const float *src_a,
		    const float *src_b)
{
	double size = fabs(sum->value) + sum->error, largest = 0;

	for (int k = 0; k < 16; k++) {
		double product = fabs((double)src_a[k] * src_b[k]);

		sum->value += phases(ref->sum_phases, src_a[k], src_b[k]);
		size += product;
		largest = product > largest ? product : largest;
	}
	sum->error += HALVED(7) * largest + ref->sum_phases * accumulation(ref) * size;
}

static int broadcast(int how, int row, int col)
{
	return at(how == ROW_0 || how == ELEMENT_0 ? 0 : row,
		  how == COLUMN_0 || how == ELEMENT_0 ? 0 : col);
}

static void expect_matmul(struct reference *ref, int idst, int tile_a, int tile_b, bool transpose)
{
	float left[SIDE][SIDE], right[SIDE][SIDE];

	for (int i = 0; i < SIDE; i++) {
		for (int k = 0; k < SIDE; k++) {
			left[i][k] = operand(ref, CB_A, tile_a, at(i, k)).value;
			right[i][k] = operand(ref, CB_B, tile_b,
					      transpose ? at(i, k) : at(k, i)).value;
		}
	}
	for (int row = 0; row < SIDE; row++) {
		for (int col = 0; col < SIDE; col++) {
			struct estimate *sum = &ref->dst[idst][at(row, col)];

			fpu_dot(ref, sum, right[col], left[row]);
			fpu_dot(ref, sum, right[col] + 16, left[row] + 16);
		}
	}
	ref->written[idst] = true;
}

static void expect_reduce(struct reference *ref, struct step s)
{
	float scalers[16], values[16];

	for (int k = 0; k < 16; k++)
		scalers[k] = operand(ref, CB_SCALERS, 0, k).value;
	for (int line = 0; line < SIDE; line++) {
		struct estimate *result = &ref->dst[s.idst][s.how == EACH_ROW ? at(line, 0) :
							    s.how == EACH_COLUMN ? at(0, line) : 0];

		if (s.kind == MAXIMUM && !ref->written[s.idst] && (s.how != EVERYTHING || !line))
			result->value = -INFINITY;
		for (int half = 0; half < SIDE; half += 16) {
			for (int k = 0; k < 16; k++) {
				int i = s.how == EACH_ROW ? at(line, half + k) : at(half + k, line);

				values[k] = operand(ref, CB_A, s.a, i).value;
				if (s.kind == MAXIMUM)
					result->value = fmax(result->value, values[k]);
			}
			if (s.kind == MAXIMUM)
				continue;
			if (s.how == EACH_ROW) {
				fpu_dot(ref, result, scalers, values);
			} else if (s.how == EACH_COLUMN) {
				fpu_dot(ref, result, values, scalers);
			} else {
				struct estimate part = { 0, 0 };

				fpu_dot(ref, &part, values, scalers);
				*result = exactly(ADD, *result, part);
			}
		}
	}
	if (s.kind == SUM && s.how == EVERYTHING)
		ref->dst[s.idst][0] = within(ref->dst[s.idst][0], 2 * rounding(ref));
}

/* The new value of one element of Dst. */
static struct estimate expect_element(const struct reference *ref, struct step s, int row, int col)
{
	int i = at(row, col);
	struct estimate old = ref->dst[s.idst][i], scalar = { float_of(s.value), 0 }, a, b;

	switch (s.op) {
	case OP_COPY:
		return copied(ref, s.kind, s.a, i);
	case OP_TRANSPOSE:
		return copied(ref, s.kind, s.a, at(col, row));
	case OP_ELTWISE:
	case OP_OWN_REPLAY:
		return fpu_eltwise(ref, s.kind, operand(ref, CB_A, s.a, i),
				   operand(ref, CB_B, s.b, broadcast(s.how, row, col)));
	case OP_REUSE_FIRST:
		return fpu_eltwise(ref, s.kind, reused(ref, old),
				   operand(ref, CB_B, s.b, broadcast(s.how, row, col)));
	case OP_REUSE_SECOND:
		return fpu_eltwise(ref, s.kind, operand(ref, CB_A, s.a, i), reused(ref, old));
	case OP_UNARY:
		old.value = functions[s.kind].exact(flushed(old.value));
		return within(old, functions[s.kind].bound[ref->fp32_dest]);
	case OP_BINARY:
		a = ref->dst[s.a][i];
		b = ref->dst[s.b][i];
		a.value = fabs(a.value) < FLT_MIN ? copysign(0, a.value) : a.value;
		b.value = fabs(b.value) < FLT_MIN ? copysign(0, b.value) : b.value;
		return within(exactly(s.kind, a, b),
			      s.kind == DIVIDE ? division_bound[ref->fp32_dest] : rounding(ref));
	case OP_WITH_SCALAR:
		return within(exactly(s.kind, old, scalar), rounding(ref) * (1 + HALVED(15)));
	default:
		return within(scalar, ref->fp32_dest ? 0 : rounding(ref));
	}
}

static void expect_whole(struct reference *ref, struct step s)
{
	struct estimate *tile = ref->dst[s.idst], result = tile[0];
	double size = fabs(result.value);

	if (s.op == OP_SUM_TILE) {
		for (int i = 1; i < VALUES; i++) {
			result = exactly(ADD, result, tile[i]);
			size += fabs(tile[i].value);
		}
		result.error += 2.5 * PPM * size;
		result = within(result, rounding(ref));
	}
	for (int i = 0; i < VALUES; i++)
		tile[i] = result;
}

static void expect_relayout(struct reference *ref, struct step s)
{
	for (int row = 0; row < SIDE; row++) {
		for (int col = 0; col < SIDE * s.a; col++) {
			int tiled = col / SIDE * VALUES + at(row, col % SIDE);
			int linear = row * SIDE * s.a + col;
			int from = s.op == OP_TILIZE ? linear : tiled;
			int to = s.op == OP_TILIZE ? tiled : linear;

			ref->out[to / VALUES][to % VALUES] =
				copied(ref, CB_A, from / VALUES, from % VALUES);
		}
	}
	ref->packed = s.a;
}

static void expect_step(struct reference *ref, struct step s)
{
	switch (s.op) {
	case OP_ACQUIRE:
		memset(ref->dst, 0, sizeof(ref->dst));
		memset(ref->written, 0, sizeof(ref->written));
		return;
	case OP_PACK:
		memcpy(ref->out[ref->packed], ref->dst, s.a * sizeof(ref->dst[0]));
		ref->packed += s.a;
		return;
	case OP_TILIZE:
	case OP_UNTILIZE:
		return expect_relayout(ref, s);
	case OP_MATMUL_TILES:
		return expect_matmul(ref, s.idst, s.a, s.b, s.how);
	case OP_MATMUL_BLOCK:
		for (uint32_t i = 0; i < s.kind * s.value; i++)
			expect_matmul(ref, s.idst + i, s.a + i / s.kind * SCRIPT_BLOCK_STRIDE,
				      s.b + i % s.kind, s.how);
		return;
	case OP_SUM_TILE:
	case OP_SPREAD_TILE:
		return expect_whole(ref, s);
	case OP_REDUCE:
		expect_reduce(ref, s);
		break;
	default:
		for (int row = 0; row < SIDE; row++)
			for (int col = 0; col < SIDE; col++)
				ref->dst[s.idst][at(row, col)] = expect_element(ref, s, row, col);
	}
	ref->written[s.idst] = true;
}

/* What the packer adds to the error of value @i of a page. */
static double packing_error(const struct reference *ref, const struct estimate *page, int i)
{
	double largest = 0;

	if (ref->formats[CB_OUT] == TT_FORMAT_BF16 && ref->fp32_dest)
		return HALVED(8) * (fabs(page[i].value) + page[i].error);
	if (ref->formats[CB_OUT] != TT_FORMAT_BFP8)
		return 0;
	for (int j = i & ~15; j <= (i | 15); j++)
		largest = fmax(largest, fabs(page[j].value) + page[j].error);
	return HALVED(7) * largest;
}

static bool is_acceptable(const struct reference *ref, int page, int i, float got)
{
	bool rounded = !ref->fp32_dest || ref->formats[CB_OUT] != TT_FORMAT_FP32;
	struct estimate want = ref->out[page][i];

	/* Wherever the packer rounds, it makes a NaN infinite and every zero positive. */
	if (isnan(want.value))
		return rounded ? isinf(got) : isnan(got);
	if (isinf(want.value))
		return got == want.value;
	want.error += packing_error(ref, ref->out[page], i);
	if (isinf(got))
		return fabs(want.value) + want.error > FLT_MAX && (got < 0) == (want.value < 0);
	if (fabsf(got) <= TINY && fabs(want.value) <= TINY)
		return true;
	return fabs(got - want.value) <= want.error;
}

#endif
