// SPDX-License-Identifier: GPL-2.0
/* The unpackers: from L1 to SrcA or Dst (unpacker 0), and to SrcB (unpacker 1). */
#include "regs.h"

#define ADDRESS_CYCLES 2
#define BYTES_PER_CYCLE 64
/* Unpacker 0 counts its output from four rows before the first. */
#define OUTPUT_BIAS (4 * TX_COLUMNS)
#define BATCH 256

struct transfer {
	enum tx_source source;
	const struct tx_field *fields;
	const uint32_t *config;
	unsigned int context;
	unsigned int in_format;
	unsigned int out_format;
	unsigned int bits;
	bool to_dst;
	bool transpose;
	bool tilize;
	bool reads_exponents;
	uint32_t speed; /* bytes a cycle */
	uint32_t count;
	uint32_t first; /* the index in the tile of the first datum */
	uint64_t exponents; /* byte address */
	uint64_t data; /* bit address of the first datum */
	uint32_t run; /* how many data lie together in L1 */
	uint32_t run_stride; /* in bytes */
	uint32_t out_row;
};

static const struct tx_feature refused_operands[] = {
	{ .bits = 0x000006, .name = "searching compressed rows" },
	{ .bits = 0x003f08, .name = "choosing a context in the instruction" },
	{ .bits = 0x000010, .name = "writing zeros" },
	{ .bits = 0x000020, .name = "broadcasting while unpacking" },
	{}
};

static __always_inline uint32_t get(const struct transfer *t, enum tx_unpack_field field)
{
	return tx_get(t->config, t->fields[field]);
}

static void choose_speed(struct tensix *tx, struct transfer *t)
{
	bool wide = tx->chip->wide_unpackers;
	unsigned int throttle = get(t, UNP_THROTTLE);

	tx_require(tx, wide || throttle <= 2, "throttle mode %u is undefined", throttle);
	if (t->bits == 2)
		throttle = 0;
	else if (t->tilize)
		throttle = 2;
	else if (wide && !get(t, UNP_OWN_THROTTLE))
		throttle = t->bits == 8 ? 3 : 2;
	t->speed = wide && throttle == 2 && t->bits >= 16 ? 128 : 16 << throttle;
}

static void choose_modes(struct tensix *tx, const struct tx_thread *th, struct transfer *t)
{
	uint32_t from_fp32 = TX_FORMAT(TF32) | TX_FORMAT(BF16) | TX_FORMAT(FP16);
	uint32_t plain = TX_NARROW_FLOATS | TX_BLOCK_FLOATS | TX_FORMAT(BF16) | TX_FORMAT(INT16) |
			 TX_FORMAT(INT8);

	t->context = tx_thread_get(tx, th, THR_CONTEXT0 + t->source);
	tx_require(tx, t->context <= 1, "context %u is not supported", t->context);
	t->in_format = get(t, UNP_IN_FORMAT);
	t->out_format = get(t, UNP_OUT_FORMAT);
	t->bits = tx_format_bits(t->in_format);
	t->to_dst = get(t, UNP_TO_DST0 + t->context);
	t->transpose = get(t, UNP_TRANSPOSE);
	t->tilize = get(t, UNP_TILIZE);
	t->reads_exponents = tx_bit(TX_BLOCK_FLOATS, t->in_format) && !get(t, UNP_FORCE_EXPONENT);

	if (t->to_dst) {
		from_fp32 = TX_FORMAT(FP32) | TX_FORMAT(TF32);
		plain = TX_FORMAT(INT32);
	}
	tx_require(tx,
		   tx_bit(t->in_format == TX_FP32 ? from_fp32 : plain & BIT(t->in_format),
			  t->out_format),
		   "unpacking %s as %s to %s is not supported", tx_format_name(t->in_format),
		   tx_format_name(t->out_format), t->to_dst ? "Dst" : "Src");
	tx_require(tx, get(t, UNP_UNCOMPRESSED0 + t->context), "compression is not supported");
	tx_require(tx, !get(t, UNP_FORMAT_OVERRIDE), "a format per context is not supported");
	tx_require(tx, !get(t, UNP_UPSAMPLE) && !get(t, UNP_INTERLEAVE),
		   "upsampling is not supported");
	tx_require(tx, t->tilize || !get(t, UNP_SHIFT0 + t->context),
		   "shifting columns is not supported");
	tx_require(tx, !t->reads_exponents || !get(t, UNP_NO_EXPONENTS),
		   "a tile without exponents is not supported");
	tx_require(tx, !t->transpose || (t->source == TX_A && !t->to_dst),
		   "only SrcA can be transposed");
	tx_require(tx, !t->tilize || (t->source == TX_A && t->bits >= 8),
		   "only unpacker 0 can tilize, and only whole bytes");
	tx_require(tx, t->to_dst != tx_thread_get(tx, th, THR_SRCA_ROW_FROM_ADDRESS),
		   "the thread must take SrcA's row from the address for Src, and not for Dst");
}

static uint64_t datum_address(const struct transfer *t, uint32_t index)
{
	return t->data + 8ULL * t->run_stride * (index / t->run) + index % t->run * t->bits;
}

static void require_in_l1(struct tensix *tx, unsigned long long last_byte)
{
	tx_require(tx, last_byte < tx->params.l1_size, "it reads up to 0x%llx, past the end of L1",
		   last_byte);
}

static void locate_input(struct tensix *tx, const struct tx_thread *th, struct transfer *t)
{
	const struct tx_counter *in = th->adc[t->source][0];
	uint32_t last_x = th->adc[t->source][1][TX_X].value;
	uint32_t x_dim = get(t, UNP_X_DIM0 + t->context), y_dim = get(t, UNP_Y_DIM);
	uint32_t z_dim = max64(get(t, UNP_Z_DIM), 1);
	uint32_t offset = get(t, UNP_OFFSET0 + t->context);
	uint32_t base = (get(t, UNP_BASE0 + t->context) + offset + 1) * 16;
	uint64_t data = base, last;

	tx_require(tx, in[TX_X].value <= last_x, "X runs backwards, from %u to %u", in[TX_X].value,
		   last_x);
	t->count = last_x - in[TX_X].value + 1;
	t->first = ((in[TX_W].value * z_dim + in[TX_Z].value) * y_dim + in[TX_Y].value) * x_dim +
		   in[TX_X].value;
	t->exponents = base;
	/* One exponent for 16 data, padded to 16 bytes. */
	if (t->reads_exponents)
		data += ((uint64_t)x_dim * y_dim * z_dim + 255) / 256 * 16;
	t->data = data * 8 + (uint64_t)t->first * t->bits;
	t->run = !t->tilize ? BATCH : t->bits > 8 && tx->chip->wide_unpackers ? 32 : 16;
	t->run_stride = t->tilize ? get(t, UNP_ROW_STRIDE) * 16 : BATCH * t->bits / 8;
	tx_require(tx, !(t->transpose || t->tilize) || t->data % 128 == 0,
		   "the input of a transpose or tilize is not aligned to 16 bytes");

	/* Runs may overlap, and then the last whole one can reach furthest. */
	last = datum_address(t, t->count - 1);
	if (t->count > t->run)
		last = max64(last, datum_address(t, t->count - t->count % t->run - 1));
	require_in_l1(tx, (last + t->bits - 1) / 8);
	if (t->reads_exponents)
		require_in_l1(tx, t->exponents + ((uint64_t)t->first + t->count - 1) / TX_COLUMNS);
}

/* SrcA is written in bursts of rows, and silicon drops those of a burst that cross a face. */
static unsigned int burst_rows(const struct transfer *t)
{
	return min64(max64(t->speed / (2 * t->bits), 1), 8);
}

static void locate_output(struct tensix *tx, const struct tx_thread *th, struct transfer *t)
{
	const struct tx_counter *out = th->adc[t->source][1];
	uint32_t y_stride = get(t, UNP_Y_STRIDE), z_stride = get(t, UNP_Z_STRIDE);
	uint32_t size = (tx_format_bits(t->out_format) + 7) / 8, at, last_row;

	tx_require(tx, !((y_stride | z_stride | get(t, UNP_W_STRIDE)) & (size - 1)),
		   "an output stride is no multiple of %u bytes", size);
	tx_require(tx, !out[TX_W].value, "an output W counter is not supported");
	at = (out[TX_Y].value * y_stride + out[TX_Z].value * z_stride) / size;
	if (t->source == TX_A) {
		if (!t->to_dst && !get(t, UNP_DEST_ADDS_COUNTERS))
			at = 0;
		at += get(t, UNP_DEST0 + t->context);
		tx_require(tx, at >= OUTPUT_BIAS, "output address %u is before the first row", at);
		at -= OUTPUT_BIAS;
	}
	tx_require(tx, at % TX_COLUMNS == 0, "the output starts inside a row");
	t->out_row = at / TX_COLUMNS;
	last_row = (at + t->count - 1) / TX_COLUMNS;

	if (t->to_dst)
		tx_require_rows(tx, "Dst", last_row, 1, TX_DST_ROWS);
	else if (t->source == TX_B || !tx->chip->wide_unpackers)
		tx_require_rows(tx, t->source == TX_B ? "SrcB" : "SrcA", last_row, 1, TX_SRC_ROWS);
	if (!t->to_dst && t->source == TX_A && t->count > TX_COLUMNS)
		tx_require_rows(tx, "SrcA", t->out_row % TX_SRC_ROWS, burst_rows(t), TX_SRC_ROWS);
}

/* Reads data that lie together, from bit address @at on, and left-aligns them. */
static __always_inline void fetch_run(const uint8_t *l1, uint64_t at, unsigned int bits,
				      size_t count, uint32_t *restrict out)
{
	const uint8_t *in = l1 + at / 8;

	if (bits == 32) {
		memcpy(out, in, count * sizeof(*out));
	} else if (bits == 16) {
		for (size_t i = 0; i < count; i++) {
			uint16_t half;

			memcpy(&half, in + 2 * i, sizeof(half));
			out[i] = (uint32_t)half << 16;
		}
	} else if (bits == 8) {
		for (size_t i = 0; i < count; i++)
			out[i] = (uint32_t)in[i] << 24;
	} else {
		for (size_t i = 0; i < count; i++, at += bits)
			out[i] = (uint32_t)(l1[at / 8] >> at % 8) << (32 - bits);
	}
}

static __always_inline uint32_t from_block_float(uint32_t x, uint32_t shared_exponent)
{
	uint32_t digits = tx_bits(x, 30, 24), normal = tx_float_bits((float)(int32_t)digits);
	/* The exponent wraps when it would go below zero. */
	uint32_t exponent = (tx_exponent(normal) + shared_exponent - (127 + 6)) << 23 & TX_EXPONENT;

	return tx_pick(digits, (x & TX_SIGN) | exponent | (normal & TX_MANTISSA),
		       tx_pick(x, TX_SIGN | TX_EXPONENT, 0));
}

static __always_inline void expand_block_floats(const struct tensix *tx, const struct transfer *t,
						uint32_t done, unsigned int count,
						uint32_t *restrict data)
{
	uint64_t first = (uint64_t)t->first + done;
	unsigned int skew = first % TX_COLUMNS;
	uint32_t exponents[BATCH + TX_COLUMNS];

	for (unsigned int at = 0; at < skew + count; at += TX_COLUMNS) {
		uint32_t shared = t->reads_exponents ?
					  tx->params.l1[t->exponents + (first + at) / TX_COLUMNS] :
					  get(t, UNP_FORCED_EXPONENT);

		for (size_t i = 0; i < TX_COLUMNS; i++)
			exponents[at + i] = shared;
	}
	for (size_t i = 0; i < count; i++)
		data[i] = from_block_float(data[i], exponents[skew + i]);
}

/* If @widen, the greatest value of fp8 becomes the greatest of its binade. */
static __always_inline uint32_t fp8_to_fp16(uint32_t x, bool e4m3, bool widen)
{
	uint32_t size = tx_magnitude(x), fill = tx_pick(widen & (size == 0x7f000000), 0xff0000, 0);
	uint32_t rebiased = (size >> 1) + (tx_mask_if(size >> 27) & 8 << 26);

	return (x & TX_SIGN) | tx_pick(e4m3, rebiased, size) | fill;
}

/* Small integers look like fp16 with a fixed exponent. */
static __always_inline uint32_t int8_to_fp16(uint32_t x, bool is_unsigned)
{
	uint32_t sign = tx_pick(is_unsigned, 0, x & TX_SIGN), size = (x ^ sign) >> 8;

	return sign | size | (tx_mask_if(size) & 16 << 26);
}

static __always_inline void convert_for_src(const struct tensix *tx, const struct transfer *t,
					    uint32_t done, unsigned int count,
					    uint32_t *restrict data)
{
	bool e4m3 = get(t, UNP_FP8_E4M3), is_unsigned = get(t, UNP_UNSIGNED);
	bool widen = tx->chip->wide_unpackers;

	switch (t->out_format) {
	case TX_TF32:
		for (size_t i = 0; i < count; i++)
			data[i] &= TX_TF32_BITS;
		break;
	case TX_BF16:
		for (size_t i = 0; i < count && t->in_format == TX_FP32; i++)
			data[i] = tx_flush_keeping_sign(data[i]) & TX_BF16_BITS;
		break;
	case TX_FP16:
		for (size_t i = 0; i < count; i++)
			data[i] = tx_fp16_to_src(tx_pick(t->in_format == TX_FP32,
							 tx_fp32_to_fp16(data[i]), data[i]));
		break;
	case TX_FP8:
		for (size_t i = 0; i < count; i++)
			data[i] = tx_fp16_to_src(fp8_to_fp16(data[i], e4m3, widen));
		break;
	case TX_INT8:
		for (size_t i = 0; i < count; i++)
			data[i] = tx_fp16_to_src(int8_to_fp16(data[i], is_unsigned));
		break;
	case TX_INT16:
		/* So that a move leaves the same bits in Dst. */
		for (size_t i = 0; i < count; i++)
			data[i] = tx_from_dst_order(data[i], 8);
		break;
	default:
		expand_block_floats(tx, t, done, count, data);
	}
}

static __always_inline void store_row(struct tensix *tx, const struct transfer *t, unsigned int row,
				      const uint32_t *data, unsigned int count)
{
	struct tx_bank *bank = tx_unpacker_bank(tx, t->source);

	if (t->to_dst) {
		struct tx_view view = { true, 8 };
		uint32_t merged[TX_COLUMNS];

		if (count < TX_COLUMNS) {
			tx_dst_peek(tx, view, row, 1, merged);
			data = memcpy(merged, data, count * sizeof(*data));
		}
		tx_dst_write(tx, view, row, 1, data);
		return;
	}
	row %= TX_SRC_ROWS;
	if (t->transpose)
		for (unsigned int i = 0; i < count; i++)
			bank->rows[row - row % TX_COLUMNS + i][row % TX_COLUMNS] = data[i];
	else if (count == TX_COLUMNS)
		memcpy(bank->rows[row], data, sizeof(bank->rows[row]));
	else
		memcpy(bank->rows[row], data, count * sizeof(*data));
}

TX_VECTORISED static void move_data(struct tensix *tx, const struct transfer *t)
{
	uint32_t data[BATCH] __attribute__((aligned(64)));
	uint64_t at = t->data;

	for (uint32_t done = 0; done < t->count; done += BATCH) {
		unsigned int count = min64(t->count - done, BATCH);

		for (unsigned int i = 0; i < count; i += t->run, at += 8ULL * t->run_stride)
			fetch_run(tx->params.l1, at, t->bits, min64(count - i, t->run), data + i);
		if (!t->to_dst)
			convert_for_src(tx, t, done, count, data);
		for (unsigned int i = 0; i < count; i += TX_COLUMNS)
			store_row(tx, t, t->out_row + (done + i) / TX_COLUMNS, data + i,
				  min64(count - i, TX_COLUMNS));
	}
}

/* Both unpackers share the address stage and the port to L1. Returns when the data has landed. */
static uint64_t take_time(struct tensix *tx, struct tx_thread *th, const struct transfer *t)
{
	uint32_t bytes = t->count * t->bits / 8 + (t->reads_exponents ? t->count / TX_COLUMNS : 0);
	struct tx_unit_state *other = &tx->units[!t->source];
	uint64_t start, landed;

	th->resume = tx->now + ADDRESS_CYCLES;
	other->accepts_at = max64(other->accepts_at, th->resume);
	start = max64(max64(th->resume, tx->l1_read_free), tx->units[t->source].idle_at);
	tx->units[t->source].accepts_at = start;
	tx->l1_read_free = start + max64((bytes + BYTES_PER_CYCLE - 1) / BYTES_PER_CYCLE, 1);
	/* A throttled unpacker leaves the port to the other for some of its time. */
	landed = max64(tx->l1_read_free, start + bytes / t->speed);
	tx_occupy(tx, th, (enum tx_unit)t->source, landed);
	return landed;
}

static void hand_over(struct tensix *tx, struct tx_thread *th, enum tx_source source,
		      unsigned int format)
{
	struct tx_bank *bank = tx_unpacker_bank(tx, source);

	tx_require(tx, !bank->valid, "the FPU still holds this bank of Src%c", 'A' + source);
	tx_require(tx, source == TX_B || !tx_thread_get(tx, th, THR_SRCA_BASE),
		   "a base row for SrcA is not supported");
	tx_require(tx, !tx->src[source].bypassed || tx->chip->wide_unpackers,
		   "erratum: after unpacking to Dst, only an UNPACR to SrcA can hand SrcA over");
	if (tx->chip->wait_free[source])
		tx_conditions_changed(tx);
	bank->valid = true;
	bank->format = format;
	bank->written_at = tx->units[source].idle_at;
	tx->src[source].unpacker_bank ^= 1;
	tx_retry_blocked(tx);
}

static uint64_t unpacr(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum tx_source source = tx_bit(insn, 23);
	struct tx_bank *bank = tx_unpacker_bank(tx, source);
	struct transfer t = { source, tx->chip->unpack[source] };
	uint64_t landed;

	tx_refuse_features(tx, insn, refused_operands);
	tx_require(tx, tx_bit(insn, 0) && tx_bit(insn, 7),
		   "only the form with Last and the thread's context is supported");
	if (bank->valid)
		return TENSIX_IDLE;
	t.config = tx_config_for(tx, th, (enum tx_unit)source);
	choose_modes(tx, th, &t);
	choose_speed(tx, &t);
	locate_input(tx, th, &t);
	locate_output(tx, th, &t);
	for (int i = 0; i < 2 && !tx_bit(insn, 6); i++)
		tx_require(tx, !tx_get(t.config, tx->chip->unpack[i][UNP_ADVANCE_ROW]),
			   "advancing the Src row after each UNPACR is not supported");

	landed = take_time(tx, th, &t);
	if (t.to_dst)
		for (uint32_t row = 0; row * TX_COLUMNS < t.count; row++)
			tx_dst_claim(tx, th, tx_dst_block(tx, true, t.out_row + row), TX_UNPACK0,
				     landed);
	else
		bank->written_at = landed;
	tx->src[source].bypassed = t.to_dst;
	move_data(tx, &t);

	for (unsigned int i = 0; i < 4; i++)
		tx_step_adc(th->adc[source][i / 2], i % 2 ? TX_Y : TX_Z,
			    tx_bits(insn >> 2 * i, 16, 15), false, false);
	if (tx_bit(insn, 6))
		hand_over(tx, th, source, t.out_format);
	return 0;
}

/*
 * Fills a bank with zero or with the least value, hands it over, or both, in order with the
 * unpacker's other work. Unless told otherwise, filling waits for the FPU's bank, not its own.
 */
static uint64_t unpacr_nop(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum tx_source source = tx_bit(insn, 23);
	struct tx_bank *bank = tx_unpacker_bank(tx, source);
	bool only_gives = !tx->chip->wide_unpackers && tx_bits(insn, 4, 0) == 7;
	uint32_t fill = tx_bit(insn, 2) ? TX_TF32_BITS : 0;
	enum tx_unit unit = (enum tx_unit)source;

	if (!only_gives) {
		tx_require(tx, (insn & 0x1b) == 1, "only clearing or giving one bank is supported");
		tx_require(tx, !fill || source == TX_A, "SrcB can only be cleared to zero");
		if ((tx_bit(insn, 5) ? bank : tx_fpu_bank(tx, source))->valid)
			return TENSIX_IDLE;
		for (int row = 0; row < TX_SRC_ROWS; row++)
			for (int i = 0; i < TX_COLUMNS; i++)
				bank->rows[row][i] = fill;
	}
	bank->written_at = max64(tx->now, tx->units[unit].idle_at) + 1;
	tx_occupy(tx, th, unit, bank->written_at);
	if (only_gives || tx_bit(insn, 8))
		hand_over(tx, th, source,
			  tx_get(tx->config[tx_thread_get(tx, th, THR_CONFIG_BANK)],
				 tx->chip->unpack[source][UNP_OUT_FORMAT]));
	return 0;
}

/* Unlike UNPACR_NOP, this is not in order with the unpackers' work. */
static uint64_t setdvalid(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	tx_require(tx, tx_bit(insn, TX_B), "only giving SrcB, or both, is supported");
	for (int source = TX_A; source <= TX_B; source++) {
		if (!tx_bit(insn, source))
			continue;
		tx_require(tx, tx->units[source].idle_at <= tx->now,
			   "Src%c is still being unpacked: a STALLWAIT is missing", 'A' + source);
		hand_over(tx, th, source, 0);
	}
	return 0;
}

const struct tx_insn tx_unpack_insns[] = {
	{ 0x42, "UNPACR", unpacr, 0xffbfff, TX_UNPACK0, ADDRESS_CYCLES },
	{ 0x43, "UNPACR_NOP", unpacr_nop, 0x800127, TX_UNPACK0, 1 },
	{ 0x57, "SETDVALID", setdvalid, 0x000003, TX_MISC, 1 },
	{}
};
