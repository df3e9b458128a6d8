// SPDX-License-Identifier: GPL-2.0
/* Ownership of the Src banks, and the accesses in flight to Dst. */
#include "regs.h"

/* A block cannot be read in the four cycles after a write, nor loaded in three after the FPU's. */
#define READ_AFTER_WRITE 5
#define LOAD_AFTER_FPU 4

const char *tx_format_name(unsigned int format)
{
	static const char *const names[16] = {
		"fp32",	 "fp16",  "bfp8a", "bfp4a", "tf32",	 "bf16",      "bfp8", "bfp4",
		"int32", "int16", "fp8",   "bfp2a", "format 12", "format 13", "int8", "bfp2",
	};

	return names[format];
}

void tx_require_format(struct tensix *tx, const char *of, unsigned int format, uint32_t accepted)
{
	tx_require(tx, tx_bit(accepted, format), "%s in %s is not supported here",
		   tx_format_name(format), of);
}

void tx_require_rows(struct tensix *tx, const char *of, unsigned int row, unsigned int alignment,
		     unsigned int limit)
{
	tx_require(tx, !(row & (alignment - 1)) && row < limit,
		   "%s row %u is not a multiple of %u below %u", of, row, alignment, limit);
}

/* Hands the FPU's bank back to the unpacker. */
void tx_src_release(struct tensix *tx, enum tx_source source)
{
	tx_require(tx, tx_src_valid_at(tx, source) <= tx->now,
		   "it releases Src%c before the unpacker has handed it over", 'A' + source);
	tx_conditions_changed(tx);
	tx_fpu_bank(tx, source)->valid = false;
	tx->src[source].fpu_bank ^= 1;
}

/* Moves on to the other bank of each source that bits 23:22 of a matrix instruction name. */
void tx_src_finish(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	for (int source = TX_A; source <= TX_B; source++) {
		if (!tx_bit(insn, 22 + source))
			continue;
		if (tx_thread_get(tx, th, THR_KEEP_VALID_A + source)) {
			tx_conditions_changed(tx);
			tx->src[source].fpu_bank ^= 1;
		} else {
			tx_src_release(tx, source);
		}
	}
}

/* The format of @source: as configured or, on some chips, as last unpacked into @implied_by. */
unsigned int tx_src_format(struct tensix *tx, const struct tx_thread *th, const uint32_t *config,
			   enum tx_source source, enum tx_source implied_by)
{
	const struct tx_field *fields = tx->chip->fpu;

	if (tx->chip->thread[THR_EXPLICIT_FORMAT_A].width &&
	    !tx_thread_get(tx, th, THR_EXPLICIT_FORMAT_A + source))
		return tx_fpu_bank(tx, implied_by)->format;
	if (source == TX_A && tx_get(config, fields[FPU_OVERRIDE_A]))
		return tx_get(config, fields[FPU_OVERRIDE_A_FORMAT]);
	return tx_get(config, fields[FPU_FORMAT_A + source]);
}

static unsigned int first_row(const struct tensix *tx, const struct tx_dst_block *block)
{
	return (block - tx->dst.blocks) * TX_BLOCK_ROWS;
}

/* The FPU and the packer wait for the math units' writes, but nothing waits for the unpacker's. */
uint64_t tx_dst_readable_at(struct tensix *tx, const struct tx_dst_block *block)
{
	tx_require(tx, block->unpacked <= tx->now,
		   "Dst row %u is still being unpacked: a STALLWAIT is missing",
		   first_row(tx, block));
	return block->readable;
}

void tx_dst_require_idle(struct tensix *tx, const struct tx_dst_block *block, enum tx_unit writer)
{
	if (writer != TX_UNPACK0)
		tx_dst_readable_at(tx, block);
	tx_require(tx, block->packed <= tx->now,
		   "Dst row %u is still being packed: a STALLWAIT is missing",
		   first_row(tx, block));
}

/* Notes that the packer reads the block, or another unit writes it, up to cycle @until. */
void tx_dst_claim(struct tensix *tx, struct tx_thread *th, struct tx_dst_block *block,
		  enum tx_unit unit, uint64_t until)
{
	th->dst_busy_until = max64(th->dst_busy_until, until);
	if (unit == TX_PACK) {
		block->packed = until;
		return;
	}
	tx_dst_require_idle(tx, block, unit);
	if (unit == TX_UNPACK0)
		block->unpacked = until;
	else
		block->readable = tx->now + READ_AFTER_WRITE;
	if (unit == TX_FPU)
		block->loadable = tx->now + LOAD_AFTER_FPU;
}
