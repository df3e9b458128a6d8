// SPDX-License-Identifier: GPL-2.0
/* The vector unit: its lane flags, its configuration, and moving data. */
#include "sfpu.h"

#define MINUS_ONE (TX_SIGN | TX_ONE)
#define ACCESS_ROWS 4
#define ROW_LANES (TX_LANES / ACCESS_ROWS)

static const struct tx_view views[16] = {
	[AS_FP16] = { false, 5 },
	[AS_BF16] = { false, 8 },
	[AS_FP32] = { true, 8 },
	[AS_INT32] = { true, 8 },
	[AS_RAW32] = { true, 0 },
	[AS_RAW32_SWAPPED] = { true, 0 },
	[AS_SIGN_MAGNITUDE] = { true, 8 },
};

static void fill(uint32_t *lanes, uint32_t value)
{
	for (int i = 0; i < TX_LANES; i++)
		lanes[i] = value;
}

void tx_sfpu_init(struct tx_sfpu *sfpu)
{
	static const float constants[] = {
		0.8373F, 0, 1, -1, 1.0F / 512, -0.67487759F, -0.34484843F,
	};

	for (int i = 0; i < 7; i++)
		fill(sfpu->lreg[SFPU_WRITABLE_REGS + i], tx_float_bits(constants[i]));
	for (int i = 0; i < TX_LANES; i++)
		sfpu->lreg[15][i] = 2 * i;
	fill(sfpu->flags.lane, ~0U);
	sfpu->flags.used = true;
	sfpu_flags_changed(sfpu);
}

/* The seed runs through the lanes from the last to the first. */
void tx_sfpu_seed(struct tx_sfpu *sfpu, uint32_t seed)
{
	for (int i = 0; i < 32; i++)
		seed = sfpu_next_random(seed);
	for (int lane = TX_LANES - 1; lane >= 0; lane--) {
		seed = sfpu_next_random(sfpu_next_random(seed));
		sfpu->random[lane] = seed;
	}
}

static enum access_mode resolve_mode(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t accepted = (TX_WIDE_FLOATS & ~TX_FORMAT(TF32)) | TX_FORMAT(INT16) |
			    TX_FORMAT(FP16);
	const uint32_t *config;
	unsigned int format;

	if (sfpu_mode(insn) != AS_CONFIGURED)
		return sfpu_mode(insn);
	config = tx_config_for(tx, th, TX_SFPU);
	if (tx_get(config, tx->chip->sfpu[SFPU_DST_32]))
		return AS_FP32;
	format = tx_get(config, tx->chip->sfpu[SFPU_FORMAT]);
	tx_require_format(tx, "Dst", format,
			  accepted | (insn >> 24 == OP_SFPSTORE ? TX_FORMAT(BFP2) : 0));
	return format == TX_FP16 ? AS_FP16 : AS_BF16;
}

/* Bit 1 of an address chooses the odd columns, and the bits above it four rows. */
static unsigned int dst_address(struct tensix *tx, const struct tx_thread *th, uint32_t insn)
{
	unsigned int address = tx_dst_row(tx, th, tx_bits(insn, 9, 0)) % TX_DST_ROWS;

	tx_require(tx, address % 2 == 0, "Dst address %u is odd", address);
	return address;
}

TX_VECTORISED static uint64_t sfpload(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum access_mode mode = resolve_mode(tx, th, insn);
	unsigned int address = dst_address(tx, th, insn), row = address & ~3U, vd = sfpu_vd(insn);
	const struct tx_dst_block *block = tx_dst_block(tx, views[mode].wide, row);
	uint32_t kept = mode == AS_LOW_HALF ? TX_BF16_BITS : mode == AS_HIGH_HALF ? 0xffff : 0;
	unsigned int shift = mode == AS_UINT16 || mode == AS_LOW_HALF ? 16 : 0;
	uint32_t rows[ACCESS_ROWS * TX_COLUMNS], out[TX_LANES];
	bool odd = tx_bit(address, 1);

	tx_dst_readable_at(tx, block);
	tx_require(tx, block->loadable <= tx->now,
		   "the FPU is still writing Dst row %u: three instructions must lie between", row);
	tx_dst_read(tx, views[mode], row, ACCESS_ROWS, rows);
	for (int i = 0; i < TX_LANES; i++)
		out[i] = tx_pick(odd, rows[2 * i + 1], rows[2 * i]) >> shift |
			 (tx->sfpu.lreg[vd][i] & kept);
	if (mode == AS_FP16)
		for (int i = 0; i < TX_LANES; i++)
			out[i] = tx_fp16_to_fp32(out[i]);
	if (mode == AS_SIGN_MAGNITUDE && !tx->chip->sfpu_raw_integers)
		for (int i = 0; i < TX_LANES; i++)
			out[i] = tx_signed(out[i], tx_magnitude(out[i]));
	if (vd < SFPU_WRITABLE_REGS)
		sfpu_merge(&tx->sfpu, vd, out);
	tx_step_rows(tx, th, tx_get(&insn, tx->chip->sfpu_modifier), false);
	return 0;
}

static __always_inline void convert_for_store(enum access_mode mode, const uint32_t *in,
					      uint32_t *restrict out)
{
	if (mode == AS_BF16 || mode == AS_FP32) {
		for (int i = 0; i < TX_LANES; i++)
			out[i] = tx_flush_keeping_sign(in[i]);
	} else if (mode == AS_FP16) {
		for (int i = 0; i < TX_LANES; i++)
			out[i] = tx_pick(tx_exponent(in[i]) > TX_REBIAS, tx_fp32_to_fp16(in[i]),
					 in[i] & TX_SIGN);
	} else if (mode == AS_UINT16 || mode == AS_LOW_HALF || mode == AS_RAW32_SWAPPED) {
		for (int i = 0; i < TX_LANES; i++)
			out[i] = in[i] << 16 | in[i] >> 16;
	} else {
		memcpy(out, in, TX_LANES * sizeof(*out));
	}
}

/* A store to a cleared row brings back what its other columns held before. */
TX_VECTORISED static uint64_t sfpstore(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum access_mode mode = resolve_mode(tx, th, insn);
	unsigned int address = dst_address(tx, th, insn), row = address & ~3U;
	uint32_t rows[ACCESS_ROWS * TX_COLUMNS], value[TX_LANES];
	uint32_t odd = tx_mask_if(tx_bit(address, 1));
	const uint32_t *enabled = tx->sfpu.enabled;
	struct tx_view view = views[mode];
	bool *cleared = &tx->dst.cleared[tx_dst_storage_row(view.wide, row)];

	tx_dst_claim(tx, th, tx_dst_block(tx, view.wide, row), TX_SFPU, tx->now + 1);
	convert_for_store(mode, tx->sfpu.lreg[sfpu_vd(insn)], value);
	if (mode == AS_SIGN_MAGNITUDE && !tx->chip->sfpu_raw_integers)
		for (int i = 0; i < TX_LANES; i++)
			value[i] = (value[i] & TX_SIGN) | tx_signed(value[i], value[i]);
	tx_dst_peek(tx, view, row, ACCESS_ROWS, rows);
	for (int i = 0; i < TX_LANES; i++) {
		rows[2 * i] ^= (rows[2 * i] ^ value[i]) & enabled[i] & ~odd;
		rows[2 * i + 1] ^= (rows[2 * i + 1] ^ value[i]) & enabled[i] & odd;
	}
	tx_dst_poke(tx, view, row, ACCESS_ROWS, rows);
	for (int i = 0; i < ACCESS_ROWS; i++)
		for (int lane = 0; lane < ROW_LANES && cleared[i]; lane++)
			cleared[i] = !enabled[i * ROW_LANES + lane];
	tx_step_rows(tx, th, tx_get(&insn, tx->chip->sfpu_modifier), false);
	return 0;
}

TX_VECTORISED static uint64_t sfploadi(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { BF16, FP16, UNSIGNED, SIGNED = 4, UPPER = 8, LOWER = 10 } mode = sfpu_mode(insn);
	uint32_t kept = mode == UPPER ? 0xffff : mode == LOWER ? TX_BF16_BITS : 0;
	uint32_t value = insn << 16, out[TX_LANES];

	if (mode == FP16)
		value = tx_fp16_to_src(value) + (TX_REBIAS << 23);
	else if (mode == SIGNED)
		value = (int32_t)value >> 16;
	else if (mode == UNSIGNED || mode == LOWER)
		value >>= 16;
	for (int i = 0; i < TX_LANES; i++)
		out[i] = (tx->sfpu.lreg[sfpu_vd(insn)][i] & kept) | value;
	return sfpu_result(tx, insn, out);
}

TX_VECTORISED static uint64_t sfpmov(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { NEGATED = 1, ALL_LANES = 2, SPECIAL = 8 };
	struct tx_sfpu *sfpu = &tx->sfpu;
	unsigned int mode = sfpu_mode(insn);
	const uint32_t *in = mode == SPECIAL ? sfpu->random : sfpu->lreg[sfpu_vc(insn)];
	uint32_t out[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		out[i] = in[i] ^ (mode == NEGATED ? TX_SIGN : 0);
	if (mode == SPECIAL) {
		tx_require(tx, sfpu_vc(insn) == 9, "only the random number source is supported");
		sfpu_step_random(sfpu);
	}
	sfpu_result(tx, insn, out);
	if (mode == ALL_LANES)
		memcpy(sfpu->lreg[sfpu_vd(insn)], out, sizeof(out));
	return 0;
}

/* Within L0-L3 and within L4-L7, exchanges the register's number with the lane's row. */
static uint64_t sfptransp(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t out[SFPU_WRITABLE_REGS][TX_LANES];

	tx_require(tx, !sfpu_vd(insn), "it takes no register");
	for (size_t reg = 0; reg < SFPU_WRITABLE_REGS; reg++)
		for (size_t row = 0; row < ACCESS_ROWS; row++)
			memcpy(&out[reg][row * ROW_LANES],
			       &tx->sfpu.lreg[reg - reg % 4 + row][reg % 4 * ROW_LANES],
			       ROW_LANES * sizeof(uint32_t));
	for (int reg = 0; reg < SFPU_WRITABLE_REGS; reg++)
		sfpu_merge(&tx->sfpu, reg, out[reg]);
	return 0;
}

static __always_inline void exchange(struct tx_sfpu *sfpu, unsigned int c, unsigned int d,
				     const uint32_t *swap)
{
	uint32_t new_c[TX_LANES], new_d[TX_LANES];

	for (int i = 0; i < TX_LANES; i++) {
		new_c[i] = tx_pick(swap[i], sfpu->lreg[d][i], sfpu->lreg[c][i]);
		new_d[i] = tx_pick(swap[i], sfpu->lreg[c][i], sfpu->lreg[d][i]);
	}
	if (c < SFPU_WRITABLE_REGS)
		sfpu_merge(sfpu, c, new_c);
	if (d < SFPU_WRITABLE_REGS)
		sfpu_merge(sfpu, d, new_d);
}

TX_VECTORISED static uint64_t sfpswap(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	/* By mode, the lanes in which VD gets the lesser value. Mode 0 always swaps. */
	static const uint32_t lesser_in_vd[16] = { [1] = ~0U, [2] = 0x0000ffff, [3] = 0x00ff00ff };
	unsigned int c = sfpu_vc(insn), d = sfpu_vd(insn), mode = sfpu_mode(insn);
	struct tx_sfpu *sfpu = &tx->sfpu;
	uint32_t lesser = lesser_in_vd[mode] ^ tx_mask_if(sfpu->lane_config & SFPU_SWAP_REVERSED);
	uint32_t swap[TX_LANES];

	for (int i = 0; i < TX_LANES; i++)
		swap[i] = !mode | ((tx_rank(sfpu->lreg[c][i]) < tx_rank(sfpu->lreg[d][i])) ==
				   tx_bit(lesser, i));
	if (sfpu->lane_config & SFPU_SWAP_INDICES) {
		tx_require(tx, c < 4 && d < 4, "only L0 to L3 have indices");
		exchange(sfpu, c + 4, d + 4, swap);
	}
	exchange(sfpu, c, d, swap);
	tx_reserve(tx, TX_SFPU, 1, OP_SFPNOP, OP_SFPNOP);
	return 0;
}

static uint64_t sfpconfig(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { SEQUENCES = 4, MACRO_MISC = 8, CONSTANTS = 11, LANE_CONFIG = 15 };
	unsigned int target = sfpu_vd(insn);
	struct tx_sfpu *sfpu = &tx->sfpu;
	uint32_t value = tx_bits(insn, 23, 8);
	bool immediate = sfpu_mode(insn);

	sfpu_require_all_lanes(tx);
	if (!immediate) {
		tx_require(tx, !value, "this mode takes no immediate");
		value = sfpu->lreg[0][0];
		for (int i = 0; i < TX_LANES; i++)
			tx_require(tx, sfpu->lreg[0][i] == value, "the lanes of L0 differ");
	}

	if (target == LANE_CONFIG) {
		tx_require(tx, !(value & ~(SFPU_SWAP_INDICES | SFPU_SWAP_REVERSED)),
			   "lane configuration 0x%x is not supported", value);
		sfpu->lane_config = value;
	} else if (target >= CONSTANTS) {
		tx_require(tx, !immediate || (target == CONSTANTS && !value),
			   "only L11 can be set to its default");
		fill(sfpu->lreg[target], immediate ? MINUS_ONE : value);
	} else {
		/* The rest only matters to SFPLOADMACRO, which is refused. */
		bool misc = target == MACRO_MISC && immediate && value < 4096;

		tx_require(tx, target < SEQUENCES ? !immediate : target < MACRO_MISC || misc,
			   "this way to set target %u is not supported", target);
	}
	return 0;
}

static void require_flags_used(struct tensix *tx, const struct tx_flags *flags)
{
	tx_require(tx, flags->used, "lane flags are turned off");
}

TX_VECTORISED static uint64_t sfpsetcc(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	const uint32_t *in = tx->sfpu.lreg[sfpu_vc(insn)];
	uint32_t test[TX_LANES];

	tx_require(tx, !sfpu_vd(insn), "it takes no destination");
	require_flags_used(tx, &tx->sfpu.flags);
	for (int i = 0; i < TX_LANES; i++)
		test[i] = tx_pick(tx_bit(insn, 1), tx_mask_if(in[i]), in[i]);
	sfpu_set_flags(&tx->sfpu, test, tx_bit(insn, 2));
	return 0;
}

TX_VECTORISED static uint64_t change_flags(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	enum { PUSH = 0x87, POP = 0x88, ENABLE = 0x8a, COMPLEMENT = 0x8b };
	struct tx_sfpu *sfpu = &tx->sfpu;
	struct tx_flags *flags = &sfpu->flags;

	tx_require(tx, !sfpu_vd(insn), "it takes no destination");
	switch (insn >> 24) {
	case PUSH:
		tx_require(tx, sfpu->depth < TX_FLAG_STACK, "the flag stack is full");
		sfpu->stack[sfpu->depth++] = *flags;
		break;
	case POP:
		tx_require(tx, sfpu->depth, "the flag stack is empty");
		*flags = sfpu->stack[--sfpu->depth];
		break;
	case ENABLE:
		if (sfpu_mode(insn))
			flags->used = tx_bit(insn, 12);
		else
			sfpu_require_no_immediate(tx, insn);
		for (int i = 0; i < TX_LANES; i++)
			flags->lane[i] = tx_mask_if(!sfpu_mode(insn) || tx_bit(insn, 13));
		break;
	case COMPLEMENT:
		require_flags_used(tx, flags);
		for (int i = 0; i < TX_LANES; i++)
			flags->lane[i] = ~flags->lane[i];
		if (!sfpu->depth)
			break;
		require_flags_used(tx, &sfpu->stack[sfpu->depth - 1]);
		for (int i = 0; i < TX_LANES; i++)
			flags->lane[i] &= sfpu->stack[sfpu->depth - 1].lane[i];
		break;
	}
	sfpu_flags_changed(sfpu);
	return 0;
}

static uint64_t sfpnop(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	return 0;
}

const struct tx_insn tx_sfpu_insns[] = {
	{ OP_SFPLOAD, "SFPLOAD", sfpload, 0xffe3fe, TX_SFPU, 1, 0, 0xd05d },
	{ OP_SFPLOADI, "SFPLOADI", sfploadi, 0xffffff, TX_SFPU, 1, 0, 0x0517 },
	{ OP_SFPSTORE, "SFPSTORE", sfpstore, 0xffe3fe, TX_SFPU, 1, TX_READS_VD, 0xd2dd },
	{ 0x7b, "SFPSETCC", sfpsetcc, 0x000fff, TX_SFPU, 1, TX_READS_VC, 0x0055 },
	{ OP_SFPMOV, "SFPMOV", sfpmov, 0x000fff, TX_SFPU, 1, TX_READS_VC, 0x0107 },
	{ 0x87, "SFPPUSHC", change_flags, 0x0000ff, TX_SFPU, 1, 0, 0x0001 },
	{ 0x88, "SFPPOPC", change_flags, 0x0000ff, TX_SFPU, 1, 0, 0x0001 },
	{ 0x8a, "SFPENCC", change_flags, 0x0030ff, TX_SFPU, 1, 0, 0x0401 },
	{ 0x8b, "SFPCOMPC", change_flags, 0x0000f0, TX_SFPU, 1, 0, 0x0001 },
	{ OP_SFPTRANSP, "SFPTRANSP", sfptransp, 0x0000f0, TX_SFPU, 1, 0, 0x0001 },
	{ OP_SFPNOP, "SFPNOP", sfpnop, 0, TX_SFPU, 1, 0, 0x0001 },
	{ OP_SFPCONFIG, "SFPCONFIG", sfpconfig, 0xffffff, TX_SFPU, 1, 0, 0x0003 },
	{ OP_SFPSWAP, "SFPSWAP", sfpswap, 0x000fff, TX_SFPU, 2, TX_READS_VC | TX_READS_VD, 0x020f },
	{}
};
