/* SPDX-License-Identifier: GPL-2.0 */
/* What the packer's addressing needs from its format conversion. */
#ifndef CARD_TENSIX_PACK_H
#define CARD_TENSIX_PACK_H

#include "regs.h"

#define TX_PACK_ROWS 4

/**
 * struct tx_pack_rows - what a packer reads in one go
 * @skip: the rows that this PACR has already written
 * @rows: how many rows
 * @count: how many data
 * @row: each row's place in Dst
 * @columns: each row's edge mask
 */
struct tx_pack_rows {
	unsigned int skip;
	unsigned int rows;
	unsigned int count;
	unsigned int row[TX_PACK_ROWS];
	uint32_t columns[TX_PACK_ROWS];
};

void tx_pack_check_formats(struct tensix *tx, const uint32_t *field);
void tx_pack_data(struct tensix *tx, const struct tx_packer *packer, const struct tx_pack_rows *in);

#endif
