// SPDX-License-Identifier: GPL-2.0
/*
 * The packer's data path: an early conversion from Dst to an intermediate format, ReLU, a late
 * conversion to the format of L1, the edge mask, and then sharing exponents or accumulating.
 */
#include "pack.h"

#define COUNT (TX_PACK_ROWS * TX_COLUMNS)

enum { RELU_OFF, RELU_ZERO, RELU_MIN_THRESHOLD, RELU_MAX_THRESHOLD };

/* By width of Dst and intermediate format, the formats that can be written. */
static const uint16_t outputs[2][16] = {
	{
		[TX_FP16] = TX_FORMAT(FP32) | TX_FORMAT(BF16) | TX_NARROW_FLOATS,
		[TX_BFP8A] = TX_FORMAT(BFP8),
		[TX_BF16] = TX_FORMAT(FP32) | TX_FORMAT(BF16) | TX_BLOCK_FLOATS,
		[TX_BFP8] = TX_FORMAT(FP32) | TX_FORMAT(BF16) | TX_FORMAT(BFP8) | TX_FORMAT(BFP4),
		[TX_INT16] = TX_FORMAT(INT16),
	},
	{
		[TX_FP32] = TX_FORMAT(FP32) | TX_FORMAT(FP16) | TX_BLOCK_FLOATS,
		[TX_FP16] = TX_NARROW_FLOATS,
		[TX_BF16] = TX_FORMAT(BF16),
		[TX_BFP8] = TX_FORMAT(BFP8) | TX_FORMAT(BFP4),
		[TX_INT32] = TX_FORMAT(INT32),
		[TX_INT16] = TX_FORMAT(INT16),
		[TX_INT8] = TX_FORMAT(INT8),
	},
};

void tx_pack_check_formats(struct tensix *tx, const uint32_t *field)
{
	unsigned int middle = field[PCK_IN_FORMAT], out = field[PCK_OUT_FORMAT];
	bool wide = field[PCK_READ_32], to_tf32 = wide && middle == TX_FP16;
	uint32_t unrounded = TX_FORMAT(FP32) | TX_FORMAT(INT32) | TX_FORMAT(INT16);
	bool has_fp8 = tx->chip->pack[0][PCK_FP8_E4M3].width;
	unsigned int relu = field[PCK_RELU];

	tx_require(tx, field[PCK_EARLY_FORMAT] == middle,
		   "the early conversion gives %s but the late one takes %s",
		   tx_format_name(field[PCK_EARLY_FORMAT]), tx_format_name(middle));
	tx_require(tx, tx_bit(outputs[wide][middle], out) && (has_fp8 || !to_tf32),
		   "packing %d-bit Dst through %s to %s is not supported", wide ? 32 : 16,
		   tx_format_name(middle), tx_format_name(out));
	tx_require(tx, field[PCK_ROUND_10] == to_tf32 || (!wide && out == TX_FP8),
		   "rounding to ten bits must be %s for these formats", to_tf32 ? "on" : "off");
	tx_require(tx, !field[PCK_READ_RAW] || field[PCK_ROUND_10] || tx_bit(unrounded, middle),
		   "reading %s without rounding is not supported", tx_format_name(middle));
	tx_require(tx, out != TX_FP8 || field[PCK_FP8_E4M3], "only E4M3 is supported for fp8");
	tx_require(tx, !field[PCK_ACCUMULATE] || out == TX_FP32 || out == TX_FP16 || out == TX_BF16,
		   "accumulating %s in L1 is not supported", tx_format_name(out));
	if (relu == RELU_OFF)
		return;
	tx_require(tx,
		   relu <= (middle == TX_INT32 ? RELU_ZERO : RELU_MAX_THRESHOLD) &&
			   middle != TX_INT16 && middle != TX_INT8,
		   "ReLU mode %u on %s is not supported", relu, tx_format_name(middle));
	tx_require(tx, !tx_bit(field[PCK_RELU_THRESHOLD], 15), "the ReLU threshold is negative");
}

/* Rounds halves away from zero, to the bits in @kept. NaN becomes infinity. */
static __always_inline uint32_t round_float(uint32_t x, uint32_t kept)
{
	uint32_t size = tx_min(tx_magnitude(x), TX_EXPONENT);

	return (x & TX_SIGN) | ((size + (~kept + 1) / 2) & kept);
}

static __always_inline uint32_t to_int8(uint32_t x, bool is_unsigned)
{
	return tx_pick(is_unsigned, (uint32_t)tx_min(tx_max((int32_t)x, 0), 255) << 24,
		       (x & TX_SIGN) | tx_min(tx_magnitude(x), 127) << 24);
}

static __always_inline void convert_early(const uint32_t *field, uint32_t *restrict data)
{
	unsigned int middle = field[PCK_IN_FORMAT];
	uint32_t kept = middle == TX_BFP8 ? TX_BF16_BITS << 1 : TX_BF16_BITS;

	if (middle == TX_INT8) {
		for (int i = 0; i < COUNT; i++)
			data[i] = to_int8(data[i], field[PCK_READ_UNSIGNED]);
	} else if (middle == TX_FP32 || middle == TX_INT32 || middle == TX_INT16) {
		return;
	} else if (field[PCK_READ_32]) {
		if (middle == TX_FP16)
			kept = TX_TF32_BITS;
		for (int i = 0; i < COUNT; i++)
			data[i] = tx_flush_to_zero(round_float(data[i], kept));
	} else if (field[PCK_ROUND_10]) {
		for (int i = 0; i < COUNT; i++)
			data[i] = tx_fp32_to_fp16(data[i]);
	} else if (middle == TX_FP16 || middle == TX_BFP8A) {
		kept = middle == TX_FP16 ? TX_BF16_BITS : TX_BF16_BITS << 4;
		for (int i = 0; i < COUNT; i++) {
			uint32_t size = tx_min(tx_magnitude(data[i]), tx_magnitude(kept));

			size = (size + (~kept + 1) / 2) & kept;
			data[i] = tx_pick(size & TX_FP16_EXPONENT, (data[i] & TX_SIGN) | size, 0);
		}
	} else {
		for (int i = 0; i < COUNT; i++)
			data[i] = round_float(tx_flush_to_zero(data[i]), kept);
	}
}

static __always_inline void apply_relu(const uint32_t *field, uint32_t *restrict data)
{
	int32_t threshold = (int32_t)(field[PCK_RELU_THRESHOLD] << 16);
	int32_t floor = field[PCK_RELU] == RELU_MIN_THRESHOLD ? threshold : 0;
	/* This comparison does not see the low 13 bits. */
	int32_t ceiling = field[PCK_RELU] == RELU_MAX_THRESHOLD ? threshold | 0x1fff : INT32_MAX;

	for (int i = 0; i < COUNT; i++) {
		int32_t x = (int32_t)data[i];

		data[i] = tx_pick(x > ceiling, threshold, tx_pick(x > floor, x, 0));
	}
}

static __always_inline uint32_t fp16_to_e4m3(uint32_t x)
{
	int32_t rebiased = tx_magnitude(x) - (8 << 26);

	return (x & TX_SIGN) | tx_pick(rebiased >= 1 << 26, tx_min(rebiased, 0x3fffffff) << 1, 0);
}

static __always_inline void convert_late(const uint32_t *field, uint32_t *restrict data)
{
	unsigned int middle = field[PCK_IN_FORMAT], out = field[PCK_OUT_FORMAT];
	bool narrow = middle == TX_FP16 || middle == TX_BFP8A;

	if (field[PCK_READ_32] && tx_bit(TX_NARROW_FLOATS, out))
		for (int i = 0; i < COUNT; i++)
			data[i] = tx_fp32_to_fp16(data[i]);

	if (out == TX_FP8)
		for (int i = 0; i < COUNT; i++)
			data[i] = fp16_to_e4m3(data[i]);
	else if (narrow && out != TX_FP16)
		for (int i = 0; i < COUNT; i++)
			data[i] = tx_fp16_to_fp32(data[i]);

	if (tx_bit(TX_FORMAT(BF16) | TX_BLOCK_FLOATS, out) && (narrow || middle == TX_FP32))
		for (int i = 0; i < COUNT; i++)
			data[i] = tx_flush_to_zero(data[i]);
}

/* Returns the row's exponent, and leaves a sign and @bits - 1 digits for each datum. */
static __always_inline uint8_t share_exponent(uint32_t *restrict row, unsigned int bits)
{
	int32_t shared = 0;

	for (int i = 0; i < TX_COLUMNS; i++)
		shared = tx_max(shared, tx_exponent(row[i]));
	for (int i = 0; i < TX_COLUMNS; i++) {
		int32_t exponent = tx_exponent(row[i]);
		uint32_t digits = tx_bits(row[i], 22, 16) | tx_pick(exponent, 0x80, 0);

		digits = tx_min((int32_t)((digits >> tx_min(shared - exponent, 8)) + 1) >> 1, 127);
		digits = digits >> (8 - bits) << (32 - bits);
		/* A negative zero would read back as minus infinity. */
		row[i] = digits | (row[i] & TX_SIGN & tx_mask_if(digits));
	}
	return shared;
}

static __always_inline uint32_t add_fp32(uint32_t old, uint32_t x)
{
	uint32_t sum = tx_float_bits(tx_float(tx_flush_keeping_sign(old)) +
				     tx_float(tx_flush_keeping_sign(x)));

	return tx_pick(tx_magnitude(sum) > (int32_t)TX_EXPONENT, TX_NAN,
		       tx_flush_keeping_sign(sum));
}

/* Rounds to nearest, ties to even, dropping @places bits. */
static __always_inline uint32_t round_even(uint32_t x, unsigned int places)
{
	return (x + (BIT(places - 1) - 1) + tx_bit(x, places)) >> places << places;
}

/*
 * Only opposite infinities give NaN here. A NaN in L1 counts as larger than any number, and one
 * from the packer cannot occur, since the early conversion has made it infinite.
 */
static __always_inline uint32_t add_bf16(uint32_t old, uint32_t x)
{
	bool old_nan = tx_magnitude(old) > (int32_t)TX_EXPONENT;
	bool x_infinite = tx_magnitude(x) == (int32_t)TX_EXPONENT;
	uint32_t overflow = tx_pick(x_infinite, x, old & (TX_SIGN | TX_EXPONENT));

	return tx_pick(old_nan, overflow, round_even(add_fp32(old, x), 16));
}

/* This adder saturates on overflow, on underflow, and when two large values cancel. */
static __always_inline uint32_t add_fp16(uint32_t old, uint32_t x)
{
	uint32_t sum = add_fp32(tx_fp16_to_fp32(old), tx_fp16_to_fp32(x));
	int32_t exponent = tx_exponent(sum) - TX_REBIAS;
	bool saturates = tx_pick(tx_magnitude(sum), exponent < 0, tx_bits(old, 30, 26) >= 30);

	return tx_pick(exponent > 0, tx_fp32_to_fp16(round_even(sum, 13)),
		       (sum & TX_SIGN) | tx_pick(saturates, ~TX_SIGN, 0));
}

static __always_inline void write_words(uint8_t *out, uint32_t *restrict data, size_t count,
					bool accumulate)
{
	uint32_t old[COUNT];

	if (accumulate) {
		memcpy(old, out, count * sizeof(*old));
		for (size_t i = 0; i < count; i++)
			data[i] = add_fp32(old[i], data[i]);
	}
	memcpy(out, data, count * sizeof(*data));
}

static __always_inline void write_halves(uint8_t *out, uint32_t *restrict data, size_t count,
					 bool accumulate, unsigned int format)
{
	uint16_t halves[COUNT];

	if (accumulate) {
		memcpy(halves, out, count * sizeof(*halves));
		for (size_t i = 0; i < count && format == TX_BF16; i++)
			data[i] = add_bf16((uint32_t)halves[i] << 16, data[i] & TX_BF16_BITS);
		for (size_t i = 0; i < count && format == TX_FP16; i++)
			data[i] = add_fp16((uint32_t)halves[i] << 16, data[i]);
	}
	for (size_t i = 0; i < COUNT; i++)
		halves[i] = data[i] >> 16;
	memcpy(out, halves, count * sizeof(*halves));
}

static __always_inline void write_bytes(uint8_t *restrict out, const uint32_t *data, size_t count,
					unsigned int bits)
{
	if (bits == 8) {
		for (size_t i = 0; i < count; i++)
			out[i] = data[i] >> 24;
		return;
	}
	memset(out, 0, count * bits / 8);
	for (size_t i = 0; i < count; i++)
		out[i * bits / 8] |= data[i] >> (32 - bits) << i * bits % 8;
}

TX_VECTORISED static void pack_data(struct tensix *tx, const struct tx_packer *packer,
				    const struct tx_pack_rows *in)
{
	const uint32_t *field = packer->field;
	unsigned int middle = field[PCK_IN_FORMAT], format = field[PCK_OUT_FORMAT];
	struct tx_view view = { field[PCK_READ_32], middle == TX_INT16 ? 0 : 8 };
	unsigned int bits = tx_format_bits(format);
	uint8_t *out = tx->params.l1 + packer->data_addr + in->skip * TX_COLUMNS * bits / 8;
	uint32_t exponents = packer->exponent_addr + in->skip;
	uint32_t data[COUNT] __attribute__((aligned(64)));

	if ((middle == TX_FP16 || middle == TX_BFP8A) && !field[PCK_ROUND_10])
		view.exponent_bits = 5;
	if (in->rows == TX_PACK_ROWS && in->row[1] == in->row[0] + 1 && in->row[0] % 4 == 0)
		tx_dst_read(tx, view, in->row[0], TX_PACK_ROWS, data);
	else
		for (size_t i = 0; i < TX_PACK_ROWS; i++)
			tx_dst_read(tx, view, in->row[i < in->rows ? i : 0], 1,
				    data + i * TX_COLUMNS);

	convert_early(field, data);
	if (field[PCK_RELU])
		apply_relu(field, data);
	convert_late(field, data);
	for (size_t row = 0; row < in->rows; row++) {
		uint32_t *datum = data + row * TX_COLUMNS, columns = in->columns[row];

		for (unsigned int i = 0; i < TX_COLUMNS && columns != 0xffff; i++)
			datum[i] &= tx_mask_if(tx_bit(columns, i));
		if (tx_bit(TX_BLOCK_FLOATS, format))
			tx->params.l1[exponents + row] = share_exponent(datum, bits);
	}

	if (bits == 32)
		write_words(out, data, in->count, field[PCK_ACCUMULATE]);
	else if (bits == 16)
		write_halves(out, data, in->count, field[PCK_ACCUMULATE], format);
	else
		write_bytes(out, data, in->count, bits);
}

/* GCC would export the clones' dispatcher of a function that is not static. */
void tx_pack_data(struct tensix *tx, const struct tx_packer *packer, const struct tx_pack_rows *in)
{
	pack_data(tx, packer, in);
}
