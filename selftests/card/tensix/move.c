// SPDX-License-Identifier: GPL-2.0
/* The matrix unit's instructions that move, transpose or clear data without arithmetic. */
#include "regs.h"

#define OP_MOVD2A 0x08
#define OP_MOVD2B 0x0a
#define OP_MOVB2A 0x0b
#define MOVE_CYCLES 4
#define BLOCK (TX_BLOCK_ROWS * TX_COLUMNS)

static uint32_t fpu_get(const struct tensix *tx, const uint32_t *config, enum tx_fpu_field field)
{
	return tx_get(config, tx->chip->fpu[field]);
}

static uint64_t apply_modifier(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	tx_step_rows(tx, th, tx_get(&insn, tx->chip->fpu_modifier), true);
	return 0;
}

/* Both the instruction's offset and its sum with the counter must be aligned. */
static unsigned int src_row(struct tensix *tx, const struct tx_thread *th, enum tx_source source,
			    unsigned int offset, unsigned int alignment, bool wraps)
{
	const char *name = source == TX_A ? "SrcA" : "SrcB";
	unsigned int row = offset + th->src_row[source].value;

	if (wraps)
		row %= TX_SRC_ROWS;
	tx_require_rows(tx, name, offset, source == TX_A ? alignment : 4, TX_SRC_ROWS);
	tx_require_rows(tx, name, row, alignment, TX_SRC_ROWS);
	return row;
}

static unsigned int dst_row(struct tensix *tx, const struct tx_thread *th, uint32_t insn,
			    unsigned int alignment)
{
	unsigned int row = tx_dst_row(tx, th, tx_bits(insn, 9, 0)) % TX_DST_ROWS;

	tx_require_rows(tx, "Dst", row, alignment, TX_DST_ROWS);
	return row;
}

/* These writes do not wait for the bank. */
static uint32_t *writable_rows(struct tensix *tx, enum tx_source source, unsigned int row)
{
	struct tx_bank *bank = tx_fpu_bank(tx, source);

	tx_require(tx, bank->written_at <= tx->now,
		   "Src%c is still being unpacked: a STALLWAIT is missing", 'A' + source);
	return (uint32_t *)&bank->rows + (size_t)row * TX_COLUMNS;
}

TX_VECTORISED static uint64_t move_from_dst(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum tx_source to = insn >> 24 == OP_MOVD2A ? TX_A : TX_B;
	const uint32_t *config = tx_config_for(tx, th, TX_FPU);
	unsigned int format = tx_src_format(tx, th, config, TX_A, to);
	bool wide = fpu_get(tx, config, FPU_DST_32) || fpu_get(tx, config, FPU_INTEGER);
	unsigned int rows = tx_bit(insn, 13) ? 4 : 1, row = dst_row(tx, th, insn, 4);
	uint32_t accepted = TX_WIDE_FLOATS | TX_FORMAT(FP16) | (to == TX_B ? TX_FORMAT(INT32) : 0);
	uint64_t readable = tx_dst_readable_at(tx, tx_dst_block(tx, wide, row));
	uint32_t kept = format == TX_TF32 ? TX_TF32_BITS : TX_BF16_BITS;
	uint32_t data[4 * TX_COLUMNS], *out;
	bool low_half = tx_bit(insn, 23);

	if (readable > tx->now)
		return readable;
	tx_require(tx, to == TX_B || rows == 4, "moving one row is not supported");
	tx_require(tx, to == TX_B || !fpu_get(tx, config, FPU_OVERRIDE_A),
		   "overriding the SrcA format is not supported here");
	tx_require_format(tx, wide ? "32-bit Dst" : "16-bit Dst", format,
			  accepted & ~(wide ? TX_FORMAT(FP16) : TX_FORMAT(TF32)));
	tx_require(tx, !low_half || (wide && format != TX_TF32),
		   "there is no low half of this format to move");
	out = writable_rows(tx, to, src_row(tx, th, to, tx_bits(insn, 22, 17), 4, to == TX_A));

	tx_dst_read(tx, (struct tx_view){ wide, format == TX_FP16 ? 5 : 8 }, row, 4, data);
	for (int i = 0; i < 4 * TX_COLUMNS; i++) {
		uint32_t x = tx_pick(low_half, tx_from_dst_order(data[i] << 16, 8), data[i]);

		data[i] = tx_pick(format == TX_FP16, tx_fp16_to_src(x), x & kept);
	}
	memcpy(out, data, sizeof(*data) * rows * TX_COLUMNS);

	if (to == TX_A)
		tx_reserve(tx, TX_FPU, 1, OP_MOVD2A, OP_MOVB2A);
	else
		tx_reserve(tx, TX_FPU, 3, OP_MOVD2B, OP_MOVD2B);
	return apply_modifier(tx, th, insn);
}

/* Copies data out of Src, where a zero exponent means zero unless that is turned off. */
static __always_inline void read_src(struct tensix *tx, const uint32_t *config,
				     enum tx_source source, unsigned int row, unsigned int rows,
				     uint32_t *restrict out)
{
	const uint32_t *in = (uint32_t *)&tx_fpu_bank(tx, source)->rows + (size_t)row * TX_COLUMNS;
	bool keep = fpu_get(tx, config, FPU_KEEP_DENORMALS);

	for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
		out[i] = tx_pick(keep, in[i], tx_flush_to_zero(in[i]));
}

/* The format alone decides between 16 and 32 bits here, whatever the width of Dst is set to. */
static __always_inline uint64_t move_to_dst(struct tensix *tx, struct tx_thread *th, uint32_t insn,
					    unsigned int format, unsigned int rows, uint32_t *data)
{
	bool narrow = tx_bit(TX_NARROW_FLOATS, format), low_half = tx_bit(insn, 23);
	struct tx_view view = { low_half || format == TX_TF32, narrow ? 5 : 8 };
	unsigned int row = dst_row(tx, th, insn, rows);

	tx_require(tx, !low_half || !(narrow || format == TX_TF32),
		   "%s cannot be moved to a low half", tx_format_name(format));
	tx_dst_claim(tx, th, tx_dst_block(tx, view.wide, row), TX_FPU, tx->now + MOVE_CYCLES);
	if (low_half) {
		uint32_t old[BLOCK];

		tx_dst_read(tx, view, row, rows, old);
		for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
			data[i] = (old[i] & TX_BF16_BITS) | tx_to_dst_order(data[i], 8) >> 16;
	} else if (narrow) {
		for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
			data[i] = tx_src_to_fp16(data[i]);
	}
	tx_dst_write(tx, view, row, rows, data);
	return apply_modifier(tx, th, insn);
}

TX_VECTORISED static uint64_t mova2d(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *config = tx_config_for(tx, th, TX_FPU);
	unsigned int format = tx_src_format(tx, th, config, TX_A, TX_A);
	uint32_t data[BLOCK];

	tx_require(tx, tx_bit(insn, 13), "moving one row is not supported");
	tx_require_format(tx, "SrcA", format,
			  TX_WIDE_FLOATS | TX_NARROW_FLOATS | TX_FORMAT(INT32) | TX_FORMAT(INT16) |
				  TX_FORMAT(BFP2));
	read_src(tx, config, TX_A, src_row(tx, th, TX_A, tx_bits(insn, 22, 17), 8, false), 8, data);
	return move_to_dst(tx, th, insn, format, 8, data);
}

TX_VECTORISED static uint64_t movb2d(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *config = tx_config_for(tx, th, TX_FPU);
	unsigned int format = tx_src_format(tx, th, config, TX_A, TX_B);
	unsigned int own_format = tx_src_format(tx, th, config, TX_B, TX_B);
	uint32_t kept = own_format == TX_TF32 ? TX_TF32_BITS : TX_BF16_BITS;
	unsigned int mode = tx_get(&insn, tx->chip->movb2d_mode);
	bool one_column = tx_bit(mode, 0), one_row = tx_bit(mode, 1);
	unsigned int rows = one_row ? 8 : 4;
	uint32_t in[4 * TX_COLUMNS], data[BLOCK];

	tx_require(tx, one_row != tx_bit(mode, 2), "mode %u is not supported", mode);
	tx_require_format(tx, "SrcB", format,
			  TX_WIDE_FLOATS | TX_FORMAT(FP16) | TX_FORMAT(INT32) | TX_FORMAT(INT16));
	if (own_format == TX_FP16)
		kept = tx_fp16_to_src(~0U);
	read_src(tx, config, TX_B, src_row(tx, th, TX_B, tx_bits(insn, 22, 17), rows, false), 4,
		 in);
	for (size_t row = 0; row < rows; row++) {
		const uint32_t *from = in + (one_row ? 0 : row * TX_COLUMNS);

		for (int i = 0; i < TX_COLUMNS; i++)
			data[row * TX_COLUMNS + i] = tx_pick(one_column, from[0], from[i]) & kept;
	}
	return move_to_dst(tx, th, insn, format, rows, data);
}

static uint64_t movb2a(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int from = src_row(tx, th, TX_B, tx_bits(insn, 5, 0), 4, false);
	unsigned int to = src_row(tx, th, TX_A, tx_bits(insn, 22, 17), 4, false);

	tx_require(tx, tx_bit(insn, 13), "moving one row is not supported");
	read_src(tx, tx_config_for(tx, th, TX_FPU), TX_B, from, 4, writable_rows(tx, TX_A, to));
	return apply_modifier(tx, th, insn);
}

/* Transposes rows 16 to 31. */
static uint64_t trnspsrcb(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	struct tx_bank *bank = tx_fpu_bank(tx, TX_B);
	uint32_t face[TX_COLUMNS][TX_COLUMNS];

	memcpy(face, &bank->rows[16], sizeof(face));
	for (int row = 0; row < TX_COLUMNS; row++)
		for (int column = 0; column < TX_COLUMNS; column++)
			bank->rows[16 + row][column] = face[column][row];
	return 0;
}

static void mark_rows(struct tensix *tx, unsigned int first, unsigned int count, bool cleared)
{
	if (max64(tx->units[TX_PACK].idle_at, tx->units[TX_UNPACK0].idle_at) > tx->now)
		for (unsigned int row = first; row < first + count; row += TX_BLOCK_ROWS)
			tx_dst_require_idle(tx, tx_dst_block(tx, false, row), TX_FPU);
	memset(&tx->dst.cleared[first], cleared, count);
}

static void zero_face(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	bool absolute = fpu_get(tx, tx_config_for(tx, th, TX_FPU), FPU_ZEROACC_ABSOLUTE);
	bool has_halves = tx->chip->fpu[FPU_ZEROACC_ABSOLUTE].width;
	bool wide = tx_get(&insn, tx->chip->zeroacc_wide);
	unsigned int rows = wide ? TX_DST_ROWS / 2 : TX_DST_ROWS, row = 16 * tx_bits(insn, 9, 0);

	tx_require(tx, has_halves || !wide, "clearing a 32-bit face is not supported");
	/* Faces can count from the half of Dst that the thread is working in. */
	if (has_halves && !absolute && tx_dst_row(tx, th, 0) % TX_DST_ROWS >= rows / 2)
		row += rows / 2;
	tx_require_rows(tx, "Dst", row, 16, rows);
	for (unsigned int at = row; at < row + 16; at += TX_BLOCK_ROWS)
		mark_rows(tx, tx_dst_storage_row(wide, at), TX_BLOCK_ROWS, !tx_bit(insn, 17));
}

static void zero_row(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *config = tx_config_for(tx, th, TX_FPU);
	unsigned int row = tx_dst_row(tx, th, tx_bits(insn, 9, 0));

	tx_require(tx, !tx_get(&insn, tx->chip->zeroacc_wide) && !fpu_get(tx, config, FPU_INTEGER),
		   "clearing one row in this mode is not supported");
	tx_require_rows(tx, "Dst", row, 1, TX_DST_ROWS);
	mark_rows(tx, tx_dst_storage_row(fpu_get(tx, config, FPU_DST_32), row), 1, true);
}

static uint64_t zeroacc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { ROW, FACE, HALF, ALL } extent = tx_bits(insn, 20, 19);
	unsigned int rows = extent == HALF ? TX_DST_ROWS / 2 : TX_DST_ROWS;

	tx_require(tx, !tx_bit(insn, 17) || (extent == FACE && tx_bit(insn, 18)),
		   "only a 32-bit face can be marked as not cleared");
	if (extent == ROW) {
		zero_row(tx, th, insn);
	} else if (extent == FACE) {
		zero_face(tx, th, insn);
	} else {
		tx_require_rows(tx, "Dst", tx_bits(insn, 9, 0) * rows, rows, TX_DST_ROWS);
		mark_rows(tx, tx_bits(insn, 9, 0) * rows, rows, true);
		return 0;
	}
	return apply_modifier(tx, th, insn);
}

static uint64_t zerosrc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	bool everything = tx_bits(insn, 3, 0) == 7;

	tx_require(tx, everything || (tx_bits(insn, 3, 2) == 2 && tx_bits(insn, 1, 0)),
		   "only clearing the FPU's banks, or all four, is supported");
	for (int source = TX_A; source <= TX_B; source++) {
		struct tx_src *src = &tx->src[source];

		for (unsigned int i = 0; i < 2; i++)
			if (everything || (tx_bit(insn, source) && i == src->fpu_bank))
				memset(src->banks[i].rows, 0, sizeof(src->banks[i].rows));
	}
	return 0;
}

static uint64_t cleardvalid(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	tx_require(tx, !tx_bits(insn, 1, 0), "resetting or keeping the banks is not supported");
	tx_require(tx, tx_bits(insn, 23, 22), "it selects no source");
	for (int source = TX_A; source <= TX_B; source++)
		if (tx_bit(insn, 22 + source))
			tx_src_release(tx, source);
	return 0;
}

/* It only affects power use. */
static uint64_t gatesrcrst(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	return 0;
}

const struct tx_insn tx_move_insns[] = {
	{ OP_MOVD2A, "MOVD2A", move_from_dst, 0x7fe3fc, TX_FPU, 2 },
	{ OP_MOVD2B, "MOVD2B", move_from_dst, 0xffe3fc, TX_FPU, MOVE_CYCLES },
	{ OP_MOVB2A, "MOVB2A", movb2a, 0x7fe03f, TX_FPU, MOVE_CYCLES, TX_NEEDS_B },
	{ 0x10, "ZEROACC", zeroacc, 0x1fc3ff, TX_FPU, 1 },
	{ 0x11, "ZEROSRC", zerosrc, 0x00000f, TX_FPU, 1 },
	{ 0x12, "MOVA2D", mova2d, 0xffe3f8, TX_FPU, MOVE_CYCLES, TX_NEEDS_A },
	{ 0x13, "MOVB2D", movb2d, 0xfffbfc, TX_FPU, MOVE_CYCLES, TX_NEEDS_B },
	{ 0x16, "TRNSPSRCB", trnspsrcb, 0, TX_FPU, 1, TX_NEEDS_B },
	{ 0x35, "GATESRCRST", gatesrcrst, 0x000003, TX_FPU, 1 },
	{ 0x36, "CLEARDVALID", cleardvalid, 0xc00003, TX_FPU, 1 },
	{}
};
