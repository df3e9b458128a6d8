// SPDX-License-Identifier: GPL-2.0
/* The packer's addressing: which rows of Dst go where in L1, and when. */
#include "pack.h"

#define BYTES_PER_CYCLE 64
#define L1_UNIT 16

static const struct tx_feature refused_operands[] = {
	{ .bits = 0x000002, .name = "flushing" },
	{ .bits = 0x60608c, .name = "choosing a context or thread in the instruction" },
	{ .bits = 0x001000, .name = "writing zeros" },
	{ .bits = 0x1c0000, .name = "padding rows" },
	{}
};

static unsigned int datum_bytes(const struct tx_packer *packer)
{
	return (tx_format_bits(packer->field[PCK_IN_FORMAT]) + 7) / 8;
}

static void decode_config(struct tensix *tx, const uint32_t *config)
{
	struct tx_packer *packer = &tx->packer;
	uint32_t *field = packer->field, strides = 0;

	packer->decoded_from = NULL;
	for (const struct tx_feature *feature = tx->chip->refused_packing; feature->name; feature++)
		tx_require(tx, !(config[feature->word] & feature->bits), "%s is not supported",
			   feature->name);
	for (int i = 0; i < PCK_FIELDS; i++)
		field[i] = tx_get(config, tx->chip->pack[i]);

	tx_pack_check_formats(tx);
	for (int i = PCK_X_STRIDE; i <= PCK_W_STRIDE; i++)
		strides |= field[i];
	tx_require(tx, strides % datum_bytes(packer) == 0, "a stride is no multiple of %u bytes",
		   datum_bytes(packer));
	tx_require(tx, field[PCK_FACE_ROWS] - 1 < 16, "a face of %u rows is not supported",
		   field[PCK_FACE_ROWS]);
	tx_require(tx, !field[PCK_DST_Z_OFFSET], "a Z offset is not supported");
	tx_require(tx, field[PCK_EDGE_SET] <= 1, "only two sets of edge rows are supported");
	packer->decoded_from = config;
}

static void select_rows(struct tensix *tx, const struct tx_thread *th, uint32_t insn,
			struct tx_pack_rows *in)
{
	const struct tx_counter *adc = th->adc[TX_PACK][0];
	const uint32_t *field = tx->packer.field;
	uint32_t width = th->adc[TX_PACK][1][TX_X].value + 1, ports = tx_bits(insn, 11, 8);
	uint32_t at = adc[TX_Y].value * field[PCK_Y_STRIDE] +
		      adc[TX_Z].value * field[PCK_Z_STRIDE] + adc[TX_W].value * field[PCK_W_STRIDE];
	bool strided = tx_bit(insn, 17);
	unsigned int first;

	tx_require(tx, ports <= 1 || ports == 3 || (!strided && (ports == 5 || ports == 10)),
		   "read interfaces 0x%x are not supported", ports);
	tx_require(tx, !strided || field[PCK_DST_REMAP] == 3,
		   "strided reads need Dst remapped and swizzled");
	tx_require(tx, !adc[TX_X].value && (width == TX_COLUMNS || (width == 8 && ports == 1)),
		   "packing columns %u to %u is not supported", adc[TX_X].value, width - 1);
	at >>= __builtin_ctz(datum_bytes(&tx->packer));
	tx_require(tx, at % TX_COLUMNS == 0, "the input starts inside a row");
	first = (at / TX_COLUMNS + field[PCK_DST_OFFSET]) % TX_DST_ROWS;
	if (!ports)
		ports = 0xf;
	tx_require(tx, strided || ports << first % 4 <= 0xf,
		   "read interfaces 0x%x from row %u leave their group of four rows", ports, first);

	for (in->rows = 0; ports; ports &= ports - 1)
		in->row[in->rows++] = first + __builtin_ctz(ports) * (strided ? 16 : 1);
	in->count = in->rows * width;
	tx_require(tx, tx_later(in->row[in->rows - 1], first + in->rows - 1) < TX_DST_ROWS,
		   "it reads past the end of Dst");
}

static uint32_t edge_mask(struct tensix *tx, uint32_t row)
{
	const uint32_t *field = tx->packer.field;
	uint32_t choice = field[PCK_EDGE_ROWS0 + field[PCK_EDGE_SET]] >> row % 16 * 2 & 3;
	uint32_t mask;

	tx_require(tx, choice <= 1, "only two edge masks are supported");
	mask = field[PCK_EDGE_MASK0 + choice];
	tx_require(tx, mask <= 1 || mask == 0xffff, "edge mask 0x%04x is not supported", mask);
	return mask;
}

/* The edge mask follows the position in the output face, which half a row can put out of step. */
static void mask_edges(struct tensix *tx, struct tx_pack_rows *in)
{
	struct tx_packer *packer = &tx->packer;
	unsigned int width = tx_sooner(in->count, TX_COLUMNS), end = packer->column + width;
	uint32_t row = packer->row;

	for (unsigned int i = 0; i < in->rows; i++) {
		in->columns[i] = edge_mask(tx, row);
		if (end >= TX_COLUMNS && ++row == packer->field[PCK_FACE_ROWS])
			row = 0;
		if (end > TX_COLUMNS)
			in->columns[i] = (in->columns[i] & 0xff) | (edge_mask(tx, row) & 0xff00);
	}
	packer->row = row;
	packer->column = end % TX_COLUMNS;
}

static void open_output(struct tensix *tx, const struct tx_thread *th)
{
	const struct tx_counter *adc = th->adc[TX_PACK][1];
	struct tx_packer *packer = &tx->packer;
	const uint32_t *field = packer->field;
	uint32_t offset = adc[TX_Y].value * field[PCK_L1_Y_STRIDE];
	uint32_t at = field[PCK_L1_ADDRESS] + 1 + offset / L1_UNIT;

	tx_require(tx, !adc[TX_Z].value && !adc[TX_W].value && !field[PCK_L1_BASE],
		   "an output base, or Z or W counter, is not supported");
	packer->exponent_addr = at * L1_UNIT;
	if (tx_format_bits(field[PCK_OUT_FORMAT]) <= 8)
		at += field[PCK_EXPONENT_SECTION];
	packer->data_addr = at * L1_UNIT;
	packer->column = 0;
	packer->row = 0;
}

static void require_in_l1(struct tensix *tx, uint32_t addr, uint32_t size)
{
	tx_require(tx, (uint64_t)addr + size <= tx->params.l1_size,
		   "it writes at 0x%x, past the end of L1", addr);
}

/* Moves an output stream past what was just written. Its last unit is padded with zeros. */
static void advance_output(struct tensix *tx, uint32_t *addr, uint32_t size, bool last)
{
	uint32_t padding = last ? -(*addr + size) % L1_UNIT : 0;

	if (padding)
		memset(tx->params.l1 + *addr + size, 0, padding);
	tx->params.ops->l1_written(tx->params.tile, *addr, size + padding,
				   tx->units[TX_PACK].idle_at);
	*addr += size;
}

static void apply_modifier(struct tensix *tx, struct tx_thread *th, unsigned int modifier)
{
	uint32_t word = th->words[tx->chip->pack_modifiers + modifier];

	tx_require(tx, !tx_bit(word, 10), "a carriage return of the output Y is not supported");
	for (unsigned int channel = 0; channel < 2; channel++) {
		uint32_t y = word >> 6 * channel, z = word >> (12 + 2 * channel);
		struct tx_counter *adc = th->adc[TX_PACK][channel];

		tx_step_adc(adc, TX_Y, tx_bits(y, 3, 0), tx_bit(y, 4), tx_bit(y, 5));
		tx_step_adc(adc, TX_Z, tx_bit(z, 0), false, tx_bit(z, 1));
	}
}

static struct tx_dst_block *block_of(struct tensix *tx, const struct tx_pack_rows *in,
				     unsigned int index)
{
	return tx_dst_block(tx, tx->packer.field[PCK_READ_32], in->row[index]);
}

/* Returns when the data has been written. */
static uint64_t take_time(struct tensix *tx, struct tx_thread *th, uint32_t bytes)
{
	struct tx_unit_state *unit = &tx->units[TX_PACK];
	uint64_t start = tx_later(tx->now + 1, unit->idle_at);
	uint64_t end = start + (bytes + BYTES_PER_CYCLE - 1) / BYTES_PER_CYCLE;

	unit->accepts_at = start;
	tx_occupy(tx, th, TX_PACK, end);
	return end;
}

static uint64_t pacr(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *config = tx_config_for(tx, th, TX_PACK);
	struct tx_packer *packer = &tx->packer;
	bool last = tx_bit(insn, 0), exponents;
	uint64_t readable = 0, written;
	struct tx_pack_rows in;
	unsigned int bits, blocks;

	tx_refuse_features(tx, insn, refused_operands);
	if (packer->decoded_from != config)
		decode_config(tx, config);
	select_rows(tx, th, insn, &in);
	blocks = tx_bit(insn, 17) ? in.rows : 1;
	for (unsigned int i = 0; i < blocks; i++)
		readable = tx_later(readable, tx_dst_readable_at(tx, block_of(tx, &in, i)));
	if (readable > tx->now)
		return readable;

	if (!packer->open)
		open_output(tx, th);
	/* A refusal from here on must not leave the packer aimed at a bad address. */
	packer->open = false;
	bits = tx_format_bits(packer->field[PCK_OUT_FORMAT]);
	exponents = tx_bit(TX_BLOCK_FLOATS, packer->field[PCK_OUT_FORMAT]);
	tx_require(tx, bits > 8 || in.count >= TX_COLUMNS, "half a row of %u-bit data", bits);
	require_in_l1(tx, packer->data_addr, in.count * bits / 8);
	tx_require(tx, !exponents || packer->exponent_addr + in.rows <= packer->data_addr,
		   "the exponents run into the data");
	mask_edges(tx, &in);
	apply_modifier(tx, th, tx_bits(insn, 16, 15));

	written = take_time(tx, th, in.count * bits / 8);
	for (unsigned int i = 0; i < blocks; i++)
		tx_dst_claim(tx, th, block_of(tx, &in, i), TX_PACK, written);
	tx_pack_data(tx, &in);
	advance_output(tx, &packer->data_addr, in.count * bits / 8, last);
	if (exponents)
		advance_output(tx, &packer->exponent_addr, in.rows, last);
	else
		packer->exponent_addr += in.count / TX_COLUMNS;
	packer->open = !last;
	return 0;
}

const struct tx_insn tx_pack_insns[] = {
	{ 0x41, "PACR", pacr, 0x7fff9f, TX_PACK, 1 },
	{}
};
