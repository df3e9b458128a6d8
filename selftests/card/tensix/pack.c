// SPDX-License-Identifier: GPL-2.0
/*
 * The packers' addressing: which rows of Dst go where in L1, and when. In a PACR, a lone packer
 * takes one row through each of up to four interfaces, while each of four takes up to a face.
 */
#include "pack.h"

#define L1_UNIT 16
#define MOST_ROWS 16
#define RELATIVE_ADDRESSES BIT(31)

/* The rows of Dst that a packer takes in one PACR, and the data in all of them. */
struct selection {
	unsigned int rows;
	unsigned int count;
	unsigned int row[MOST_ROWS];
};

static const struct tx_feature refused_operands[] = {
	{ .bits = 0x60608c, .name = "choosing a context or thread in the instruction" },
	{ .bits = 0x001000, .name = "writing zeros" },
	{ .bits = 0x1c0000, .name = "padding rows" },
	{}
};

static unsigned int datum_bytes(const uint32_t *field)
{
	return (tx_format_bits(field[PCK_IN_FORMAT]) + 7) / 8;
}

static void decode_config(struct tensix *tx, const uint32_t *config)
{
	static const uint8_t alike[] = { PCK_IN_FORMAT, PCK_OUT_FORMAT, PCK_ACCUMULATE,
					 PCK_FACE_ROWS };
	const uint32_t *field = tx->packers[0].field;
	uint32_t strides = 0;

	tx->packers_decoded_from = NULL;
	for (const struct tx_feature *feature = tx->chip->refused_packing; feature->name; feature++)
		tx_require(tx, !(config[feature->word] & feature->bits), "%s is not supported",
			   feature->name);
	for (int n = 0; n < tx->chip->packers; n++) {
		uint32_t *own = tx->packers[n].field;

		for (int i = 0; i < PCK_FIELDS; i++)
			own[i] = tx_get(config, tx->chip->pack[n][i]);
		for (size_t i = 0; i < ARRAY_SIZE(alike); i++)
			tx_require(tx, own[alike[i]] == field[alike[i]],
				   "packer %d's word %u is not like packer 0's", n,
				   tx->chip->pack[n][alike[i]].word);
		tx_require(tx, !own[PCK_DST_Z_OFFSET], "a Z offset is not supported");
	}

	tx_pack_check_formats(tx, field);
	for (int i = PCK_X_STRIDE; i <= PCK_W_STRIDE; i++)
		strides |= field[i];
	tx_require(tx, strides % datum_bytes(field) == 0, "a stride is no multiple of %u bytes",
		   datum_bytes(field));
	tx_require(tx, field[PCK_FACE_ROWS] - 1 < 16, "a face of %u rows is not supported",
		   field[PCK_FACE_ROWS]);
	tx->packers_decoded_from = config;
}

static unsigned int first_row(struct tensix *tx, const struct tx_thread *th, const uint32_t *field)
{
	const struct tx_counter *adc = th->adc[TX_PACK][0];
	uint32_t at = adc[TX_Y].value * field[PCK_Y_STRIDE] +
		      adc[TX_Z].value * field[PCK_Z_STRIDE] + adc[TX_W].value * field[PCK_W_STRIDE];

	at >>= __builtin_ctz(datum_bytes(field));
	tx_require(tx, !adc[TX_X].value && at % TX_COLUMNS == 0, "the input starts inside a row");
	return (at / TX_COLUMNS + field[PCK_DST_OFFSET]) % TX_DST_ROWS;
}

static void select_by_interface(struct tensix *tx, const struct tx_thread *th, uint32_t insn,
				struct selection *in)
{
	uint32_t width = th->adc[TX_PACK][1][TX_X].value + 1, ports = tx_bits(insn, 11, 8);
	const uint32_t *field = tx->packers[0].field;
	unsigned int first = first_row(tx, th, field);
	bool strided = tx_bit(insn, 17);

	tx_require(tx, !tx_bit(insn, 1), "flushing is not supported");
	tx_require(tx, ports <= 1 || ports == 3 || (!strided && (ports == 5 || ports == 10)),
		   "read interfaces 0x%x are not supported", ports);
	tx_require(tx, !strided || field[PCK_DST_REMAP] == 3,
		   "strided reads need Dst remapped and swizzled");
	tx_require(tx, width == TX_COLUMNS || (width == 8 && ports == 1),
		   "packing %u columns is not supported", width);
	if (!ports)
		ports = 0xf;
	tx_require(tx, strided || ports << first % 4 <= 0xf,
		   "read interfaces 0x%x from row %u leave their group of four rows", ports, first);

	for (in->rows = 0; ports; ports &= ports - 1)
		in->row[in->rows++] = first + __builtin_ctz(ports) * (strided ? 16 : 1);
	in->count = in->rows * width;
}

static void select_run(struct tensix *tx, const struct tx_thread *th, uint32_t insn,
		       const uint32_t *field, struct selection *in)
{
	unsigned int first = first_row(tx, th, field);

	in->count = tx_bit(insn, 1) ? 0 : th->adc[TX_PACK][1][TX_X].value + 1;
	tx_require(tx, in->count <= MOST_ROWS * TX_COLUMNS && !(in->count & (in->count - 1)),
		   "packing %u data is not supported: use a power of two up to 256", in->count);
	for (in->rows = 0; in->rows * TX_COLUMNS < in->count; in->rows++)
		in->row[in->rows] = first + in->rows;
}

/* Returns how many packers take part, from the first on. */
static unsigned int select_rows(struct tensix *tx, const struct tx_thread *th, uint32_t insn,
				struct selection *in)
{
	uint32_t mask = tx_bits(insn, 11, 8);
	unsigned int packers = 1;

	if (tx->chip->packers == 1) {
		select_by_interface(tx, th, insn, in);
	} else {
		tx_require(tx, mask == 1 || mask == 3 || mask == 15,
			   "packers 0x%x are not supported", mask);
		packers = mask == 15 ? 4 : mask == 3 ? 2 : 1;
		for (unsigned int n = 0; n < packers; n++)
			select_run(tx, th, insn, tx->packers[n].field, &in[n]);
	}
	for (unsigned int n = 0; n < packers; n++) {
		tx_require(tx, !in[n].rows || in[n].row[in[n].rows - 1] < TX_DST_ROWS,
			   "it reads past the end of Dst");
		tx_require(tx, tx->packers[n].field[PCK_EDGE_SET] <= 1,
			   "only two sets of edge rows are supported");
	}
	return packers;
}

static uint32_t edge_mask(struct tensix *tx, const uint32_t *field, uint32_t row)
{
	uint32_t choice = field[PCK_EDGE_ROWS0 + field[PCK_EDGE_SET]] >> row % 16 * 2 & 3;
	uint32_t mask;

	tx_require(tx, choice <= 1, "only two edge masks are supported");
	mask = field[PCK_EDGE_MASK0 + choice];
	tx_require(tx, mask <= 1 || mask == 0xffff, "edge mask 0x%04x is not supported", mask);
	return mask;
}

/* The edge mask follows the position in the output face, which part of a row puts out of step. */
static void mask_edges(struct tensix *tx, struct tx_packer *packer, struct tx_pack_rows *in)
{
	unsigned int width = min64(in->count, TX_COLUMNS), end = packer->column + width;
	uint32_t row = packer->row, same_row = 0xffff >> packer->column;

	for (unsigned int i = 0; i < in->rows; i++) {
		in->columns[i] = edge_mask(tx, packer->field, row);
		if (end >= TX_COLUMNS && ++row == packer->field[PCK_FACE_ROWS])
			row = 0;
		if (end > TX_COLUMNS)
			in->columns[i] = (in->columns[i] & same_row) |
					 (edge_mask(tx, packer->field, row) & ~same_row);
	}
	packer->row = row;
	packer->column = end % TX_COLUMNS;
}

static void open_output(struct tensix *tx, const struct tx_thread *th, struct tx_packer *packer)
{
	const struct tx_counter *adc = th->adc[TX_PACK][1];
	const uint32_t *field = packer->field;
	uint32_t offset = adc[TX_Y].value * field[PCK_L1_Y_STRIDE];
	uint32_t at = field[PCK_L1_ADDRESS] + 1 + offset / L1_UNIT;
	uint32_t base = tx->packers[0].field[PCK_L1_ADDRESS] + 1;

	tx_require(tx, !adc[TX_Z].value && !adc[TX_W].value && !field[PCK_L1_BASE],
		   "an output base, or Z or W counter, is not supported");
	tx_require(tx, !adc[TX_Y].value || tx->chip->pack[0][PCK_L1_Y_STRIDE].width,
		   "an output Y counter is not supported");
	if (packer != tx->packers && base & RELATIVE_ADDRESSES)
		at += base;
	packer->exponent_addr = at * L1_UNIT;
	if (tx_format_bits(field[PCK_OUT_FORMAT]) <= 8)
		at += field[PCK_EXPONENT_SECTION];
	packer->data_addr = at * L1_UNIT;
	packer->column = 0;
	packer->row = 0;
}

static void require_in_l1(struct tensix *tx, uint32_t addr, uint32_t size)
{
	tx_require(tx, !size || (uint64_t)addr + size <= tx->params.l1_size,
		   "it writes at 0x%x, past the end of L1", addr);
}

/* Moves an output stream past what was just written. Its last unit is padded with zeros. */
static void advance_output(struct tensix *tx, uint32_t *addr, uint32_t size, bool last)
{
	uint32_t padding = last ? -(*addr + size) % L1_UNIT : 0;

	require_in_l1(tx, *addr, size + padding);
	if (padding)
		memset(tx->params.l1 + *addr + size, 0, padding);
	if (size + padding)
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

static struct tx_dst_block *block_of(struct tensix *tx, unsigned int row)
{
	return tx_dst_block(tx, tx->packers[0].field[PCK_READ_32], row);
}

/* The packers work side by side. Returns when each has written its @bytes. */
static uint64_t take_time(struct tensix *tx, struct tx_thread *th, unsigned int packers,
			  uint32_t bytes)
{
	const struct tx_chip *chip = tx->chip;
	struct tx_unit_state *unit = &tx->units[TX_PACK];
	uint64_t start = max64(tx->now + 1, unit->idle_at);
	uint64_t cycles = (bytes + chip->pack_bytes - 1) / chip->pack_bytes;

	if (tx->packers[0].field[PCK_ACCUMULATE])
		cycles *= chip->accumulate_cycles;
	if (th->busy_until[TX_PACK] <= tx->now)
		th->busy_packers = 0;
	th->busy_packers |= BIT(packers) - 1;
	unit->accepts_at = start;
	tx_occupy(tx, th, TX_PACK, start + cycles);
	return start + cycles;
}

static void write_rows(struct tensix *tx, struct tx_packer *packer, const struct selection *all,
		       bool last)
{
	unsigned int bits = tx_format_bits(packer->field[PCK_OUT_FORMAT]);
	bool exponents = tx_bit(TX_BLOCK_FLOATS, packer->field[PCK_OUT_FORMAT]);

	tx_require(tx, bits > 8 || all->count % TX_COLUMNS == 0, "part of a row of %u-bit data",
		   bits);
	require_in_l1(tx, packer->data_addr, all->count * bits / 8);
	require_in_l1(tx, packer->exponent_addr, exponents ? all->rows : 0);
	tx_require(tx, !exponents || packer->exponent_addr + all->rows <= packer->data_addr,
		   "the exponents run into the data");
	for (unsigned int done = 0; done < all->rows; done += TX_PACK_ROWS) {
		struct tx_pack_rows in = {
			.skip = done,
			.rows = min64(all->rows, TX_PACK_ROWS),
			.count = min64(all->count, TX_PACK_ROWS * TX_COLUMNS),
		};

		memcpy(in.row, all->row + done, in.rows * sizeof(*in.row));
		mask_edges(tx, packer, &in);
		tx_pack_data(tx, packer, &in);
	}
	advance_output(tx, &packer->data_addr, all->count * bits / 8, last);
	if (exponents)
		advance_output(tx, &packer->exponent_addr, all->rows, last);
	else
		packer->exponent_addr += all->count / TX_COLUMNS;
}

static uint64_t pacr(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *config = tx_config_for(tx, th, TX_PACK);
	bool last = tx_bits(insn, 1, 0);
	struct selection in[TX_PACKERS];
	uint64_t readable = 0, written;
	unsigned int packers, bits;

	tx_refuse_features(tx, insn, refused_operands);
	if (tx->packers_decoded_from != config)
		decode_config(tx, config);
	packers = select_rows(tx, th, insn, in);
	for (unsigned int n = 0; n < packers; n++)
		for (unsigned int i = 0; i < in[n].rows; i++)
			readable = max64(readable,
					 tx_dst_readable_at(tx, block_of(tx, in[n].row[i])));
	if (readable > tx->now)
		return readable;

	bits = tx_format_bits(tx->packers[0].field[PCK_OUT_FORMAT]);
	written = take_time(tx, th, packers, in->count * bits / 8);
	for (unsigned int n = 0; n < packers; n++) {
		struct tx_packer *packer = &tx->packers[n];

		if (!packer->open)
			open_output(tx, th, packer);
		/* A refusal from here on must not leave the packer aimed at a bad address. */
		packer->open = false;
		for (unsigned int i = 0; i < in[n].rows; i++)
			tx_dst_claim(tx, th, block_of(tx, in[n].row[i]), TX_PACK, written);
		write_rows(tx, packer, &in[n], last);
		packer->open = !last;
	}
	apply_modifier(tx, th, tx_bits(insn, 16, 15));
	return 0;
}

const struct tx_insn tx_pack_insns[] = {
	{ 0x41, "PACR", pacr, 0x7fff9f, TX_PACK, 1 },
	{}
};
