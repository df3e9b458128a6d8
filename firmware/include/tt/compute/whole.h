/* SPDX-License-Identifier: MIT */
/* One value for a whole tile of Dst, in the full precision that a trip through Src would lose. */
#ifndef TT_COMPUTE_WHOLE_H
#define TT_COMPUTE_WHOLE_H

#include <tt/compute/arithmetic.h>

/* Fill the selected tile with the sum of L0's lanes, which are four rows of eight. */
static inline void tt_sfpu_fill_with_sum(void)
{
	/* L0 may have only just been added to. */
	struct tt_sfpu s = { .previous = SFPMAD(TT_L0, 0, 0, 0) };

	tt_sfpu_emit(&s, SFPMOV(TT_L1, TT_L0));
#pragma GCC unroll 7
	for (int lane = 1; lane < 8; lane++) {
		tt_sfpu_emit(&s, SFPROTATE(TT_L1, TT_L1));
		tt_sfpu_add(&s, TT_L0, TT_L0, TT_L1);
	}
	tt_sfpu_emit(&s, SFPMOV(TT_L1, TT_L0));
	tt_sfpu_emit(&s, SFPMOV(TT_L2, TT_L0));
	tt_sfpu_emit(&s, SFPMOV(TT_L3, TT_L0));
	tt_sfpu_emit(&s, SFPTRANSP);
	tt_sfpu_add(&s, TT_L0, TT_L0, TT_L1);
	tt_sfpu_add(&s, TT_L2, TT_L2, TT_L3);
	tt_sfpu_add(&s, TT_L0, TT_L0, TT_L2);
	tt_sfpu_settle(&s, TT_L0);
	tt_sfpu_round(&s, TT_L0);
	tt_sfpu_fill(TT_L0);
}

/**
 * sum_tile() - Set every value of a tile to the sum of them all
 * @idst: the tile
 *
 * Columns add in different orders, so their sums may differ in the last bits.
 */
static inline void sum_tile(uint32_t idst)
{
	TT_OPERATION(TT_IS_MATH);
	struct tt_sfpu s = { 0 };

	if (!TT_IS_MATH)
		return;
	tt_math_select(idst);
	tt_math_plain_mode();
	tt_sfpu_after_fpu();
	tt_sfpu_load(&s, TT_L0, 0);
	for (uint32_t vector = 1; vector < TT_TILE_VECTORS; vector++) {
		tt_sfpu_load(&s, TT_L1, 2 * vector);
		tt_sfpu_add(&s, TT_L0, TT_L0, TT_L1);
	}
	tt_sfpu_fill_with_sum();
}

/**
 * spread_tile() - Set every value of a tile to its first; a zero loses its sign
 * @idst: the tile
 */
static inline void spread_tile(uint32_t idst)
{
	TT_OPERATION(TT_IS_MATH);
	struct tt_sfpu s = { 0 };

	if (!TT_IS_MATH)
		return;
	tt_math_select(idst);
	tt_math_plain_mode();
	tt_sfpu_after_fpu();
	tt_sfpu_load(&s, TT_L1, 0);
	tt_sfpu_emit(&s, SFPMOV(TT_L0, SFP_ZERO));
	tt_sfpu_put(&s, SFPSETCC_ZERO(SFP_LANE_TIMES_2));
	tt_sfpu_emit(&s, SFPMOV(TT_L0, TT_L1));
	tt_sfpu_emit(&s, SFPENCC_ALL);
	tt_sfpu_fill_with_sum();
}

#endif
