/* SPDX-License-Identifier: GPL-2.0 */
/* SrcA, SrcB and Dst: their contents, who may touch them, and when. */
#ifndef CARD_TENSIX_REGS_H
#define CARD_TENSIX_REGS_H

#include "formats.h"

/**
 * struct tx_view - how an instruction sees Dst
 * @wide: as 32-bit data, each row of which takes two rows of storage
 * @exponent_bits: 8 or 5 for floats, 0 for the bits as they are stored
 */
struct tx_view {
	bool wide;
	uint8_t exponent_bits;
};

#define TX_LOW_HALF_ROWS 8

static __always_inline unsigned int tx_dst_storage_row(bool wide, unsigned int row)
{
	return wide ? (row & 0x1f8) << 1 | (row & 0x207) : row;
}

static __always_inline struct tx_dst_block *tx_dst_block(struct tensix *tx, bool wide,
							 unsigned int row)
{
	return &tx->dst.blocks[tx_dst_storage_row(wide, row) / TX_BLOCK_ROWS];
}

/* What is stored for @rows rows of one block, whether or not they are marked as cleared. */
static __always_inline void tx_dst_peek(const struct tensix *tx, struct tx_view view,
					unsigned int row, unsigned int rows, uint32_t *restrict out)
{
	const uint16_t *high = (const uint16_t *)&tx->dst.rows +
			       (size_t)tx_dst_storage_row(view.wide, row) * TX_COLUMNS;
	const uint16_t *low = view.wide ? high + (size_t)TX_LOW_HALF_ROWS * TX_COLUMNS : high;
	uint32_t kept = view.wide ? ~0U : TX_BF16_BITS;

	for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
		out[i] = tx_from_dst_order(((uint32_t)high[i] << 16 | low[i]) & kept,
					   view.exponent_bits);
}

static __always_inline void tx_dst_read(const struct tensix *tx, struct tx_view view,
					unsigned int row, unsigned int rows, uint32_t *restrict out)
{
	const bool *cleared = &tx->dst.cleared[tx_dst_storage_row(view.wide, row)];

	tx_dst_peek(tx, view, row, rows, out);
	for (size_t i = 0; i < rows; i++)
		if (cleared[i])
			memset(out + i * TX_COLUMNS, 0, TX_COLUMNS * sizeof(*out));
}

/* Changes what is stored, but not which rows are marked as cleared. */
static __always_inline void tx_dst_poke(struct tensix *tx, struct tx_view view, unsigned int row,
					unsigned int rows, const uint32_t *restrict in)
{
	uint16_t *high = (uint16_t *)&tx->dst.rows +
			 (size_t)tx_dst_storage_row(view.wide, row) * TX_COLUMNS;

	for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
		high[i] = tx_to_dst_order(in[i], view.exponent_bits) >> 16;
	if (view.wide)
		for (unsigned int i = 0; i < rows * TX_COLUMNS; i++)
			high[TX_LOW_HALF_ROWS * TX_COLUMNS + i] = in[i];
}

static __always_inline void tx_dst_write(struct tensix *tx, struct tx_view view, unsigned int row,
					 unsigned int rows, const uint32_t *restrict in)
{
	tx_dst_poke(tx, view, row, rows, in);
	memset(&tx->dst.cleared[tx_dst_storage_row(view.wide, row)], false, rows);
}

/* The row of Dst that a math instruction's offset stands for. */
static __always_inline unsigned int tx_dst_row(const struct tensix *tx, const struct tx_thread *th,
					       uint32_t offset)
{
	return offset + th->dst_row.value + tx_thread_get(tx, th, THR_DST_OFFSET);
}

static __always_inline struct tx_bank *tx_fpu_bank(struct tensix *tx, enum tx_source source)
{
	return &tx->src[source].banks[tx->src[source].fpu_bank];
}

static __always_inline struct tx_bank *tx_unpacker_bank(struct tensix *tx, enum tx_source source)
{
	return &tx->src[source].banks[tx->src[source].unpacker_bank];
}

static __always_inline uint64_t tx_src_valid_at(struct tensix *tx, enum tx_source source)
{
	const struct tx_bank *bank = tx_fpu_bank(tx, source);

	return bank->valid ? bank->written_at : TENSIX_IDLE;
}

void tx_src_release(struct tensix *tx, enum tx_source source);
void tx_src_finish(struct tensix *tx, struct tx_thread *th, uint32_t insn);
unsigned int tx_src_format(struct tensix *tx, const struct tx_thread *th, const uint32_t *config,
			   enum tx_source source, enum tx_source implied_by);
void tx_require_format(struct tensix *tx, const char *of, unsigned int format, uint32_t accepted);
void tx_require_rows(struct tensix *tx, const char *of, unsigned int row, unsigned int alignment,
		     unsigned int limit);
uint64_t tx_dst_readable_at(struct tensix *tx, const struct tx_dst_block *block);
void tx_dst_require_idle(struct tensix *tx, const struct tx_dst_block *block, enum tx_unit writer);
void tx_dst_claim(struct tensix *tx, struct tx_thread *th, struct tx_dst_block *block,
		  enum tx_unit unit, uint64_t until);

#endif
