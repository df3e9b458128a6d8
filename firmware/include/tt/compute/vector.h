/* SPDX-License-Identifier: MIT */
/*
 * An assembler for the SFPU that the compiler folds away. A program is a function that emits the
 * instructions for one vector. A dry run measures it, so that the replay buffer can repeat it if
 * it fits, and the NOPs that hazards demand are put in here.
 */
#ifndef TT_COMPUTE_VECTOR_H
#define TT_COMPUTE_VECTOR_H

#include <tt/compute/dst.h>

#define TT_TILE_VECTORS		32
#define TT_SFPU_DST_FORMAT	(TT_FP32_DEST ? SFP_AS_FP32 : SFP_AS_BF16)

/* The last is for arithmetic.h alone. */
enum tt_lreg { TT_L0, TT_L1, TT_L2, TT_L3, TT_L4, TT_L5, TT_L6, TT_SCRATCH };

struct tt_sfpu {
	bool dry;
	uint32_t length;
	uint32_t previous;
};

/* For an instruction that has no part in any hazard, and so need not be a constant. */
TT_INLINE void tt_sfpu_put(struct tt_sfpu *s, uint32_t insn)
{
	if (!s->dry)
		tensix_push(insn);
	s->length++;
	s->previous = SFPNOP;
}

TT_INLINE void tt_sfpu_emit(struct tt_sfpu *s, uint32_t insn)
{
	if (sfp_needs_gap(s->previous, insn))
		tt_sfpu_put(s, SFPNOP);
	tt_sfpu_put(s, insn);
	s->previous = insn;
}

TT_INLINE uint32_t tt_float_bits(float value)
{
	union {
		float value;
		uint32_t bits;
	} pun = { value };

	return pun.bits;
}

TT_INLINE void tt_sfpu_set_bits(struct tt_sfpu *s, uint32_t vd, uint32_t bits)
{
	tt_sfpu_put(s, SFPLOADI(vd, SFPLOADI_BF16, bits >> 16));
	if (bits & 0xffff)
		tt_sfpu_put(s, SFPLOADI(vd, SFPLOADI_LOW_HALF, bits & 0xffff));
}

TT_INLINE void tt_sfpu_set(struct tt_sfpu *s, uint32_t vd, float value)
{
	tt_sfpu_set_bits(s, vd, tt_float_bits(value));
}

/* For results in bf16, a coefficient is rounded to fp16 and then loads in one instruction. */
TT_INLINE void tt_sfpu_set_coefficient(struct tt_sfpu *s, uint32_t vd, float value)
{
	uint32_t bits = tt_float_bits(value);
	uint32_t magnitude = ((bits & 0x7fffffff) - ((127 - 15) << 23) + (1 << 12)) >> 13;

	if (TT_FP32_DEST)
		tt_sfpu_set_bits(s, vd, bits);
	else
		tt_sfpu_put(s, SFPLOADI(vd, SFPLOADI_FP16, bits >> 31 << 15 | magnitude));
}

TT_INLINE void tt_sfpu_load(struct tt_sfpu *s, uint32_t vd, uint32_t row)
{
	tt_sfpu_put(s, SFPLOAD(vd, TT_SFPU_DST_FORMAT, row, TT_MOD_HOLD));
}

/* A store cuts to bf16. The hardware's own rounding would turn a NaN into infinity. */
TT_INLINE void tt_sfpu_round(struct tt_sfpu *s, uint32_t vd)
{
	if (!TT_FP32_DEST)
		tt_sfpu_emit(s, SFPIADD(vd, TT_SFPU_HALF_BF16_ULP, SFPIADD_ALWAYS));
}

TT_INLINE void tt_sfpu_store(struct tt_sfpu *s, uint32_t vd, uint32_t row, uint32_t mod)
{
	if (sfp_needs_gap(s->previous, SFPMOV(vd, vd)))
		tt_sfpu_put(s, SFPNOP);
	tt_sfpu_put(s, SFPSTORE(vd, TT_SFPU_DST_FORMAT, row, mod));
}

/* Neither unit waits for the other's writes to Dst. */
TT_INLINE void tt_sfpu_after_fpu(void)
{
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_SFPU | TENSIX_BLOCK_FPU, TENSIX_WAIT_FPU));
}

TT_INLINE void tt_fpu_after_sfpu(void)
{
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_SFPU | TENSIX_BLOCK_FPU, TENSIX_WAIT_SFPU));
}

/* Return whether the program's first run goes into the replay buffer, for the others. */
TT_INLINE bool tt_sfpu_begin(uint32_t length)
{
	tt_math_plain_mode();
	tt_sfpu_after_fpu();
	if (length > TENSIX_REPLAY_SLOTS)
		return false;
	tensix_push(TENSIX_RECORD_AND_RUN(0, length));
	return true;
}

TT_INLINE void tt_sfpu_end(bool recorded, uint32_t length)
{
	for (int i = 1; recorded && i < TT_TILE_VECTORS; i++)
		tensix_push(TENSIX_REPLAY(0, length));
	tt_fpu_after_sfpu();
	tensix_push(TENSIX_REWIND(0));
}

/*
 * Run @program, a statement that emits to @s, for each vector of a tile. It must end with a store
 * that names TT_MOD_NEXT_VECTOR.
 */
#define TT_SFPU_FOR_TILE(s, program)						\
	do {									\
		struct tt_sfpu s = { .dry = true };				\
										\
		program;							\
		const uint32_t length_ = s.length;				\
		const bool recorded_ = tt_sfpu_begin(length_);			\
										\
		for (int i_ = 0; i_ < (recorded_ ? 1 : TT_TILE_VECTORS); i_++) { \
			s = (struct tt_sfpu){ 0 };				\
			program;						\
		}								\
		tt_sfpu_end(recorded_, length_);				\
	} while (0)

/* Fill the selected tile from a register. */
TT_INLINE void tt_sfpu_fill(uint32_t vd)
{
	TT_SFPU_FOR_TILE(s, tt_sfpu_store(&s, vd, 0, TT_MOD_NEXT_VECTOR));
}

#endif
