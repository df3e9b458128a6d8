/* SPDX-License-Identifier: MIT */
/* A compute kernel's settings, and what its three threads have in common. */
#ifndef TT_COMPUTE_STATE_H
#define TT_COMPUTE_STATE_H

#include <hw/tensix_sfpu.h>
#include <tt/cb.h>
#include <tt/compute/sync.h>
#include <tt/debug.h>

#ifndef TT_FP32_DEST
#define TT_FP32_DEST 0
#endif

/* Passes for a product, and for a sum of them, where the fourth can do more harm than good. */
#ifdef TT_MATH_FIDELITY
#define TT_SUM_FIDELITY TT_MATH_FIDELITY
#else
#define TT_MATH_FIDELITY 4
#define TT_SUM_FIDELITY (TT_FP32_DEST && TENSIX_FPU_MISNORMALISES ? 3 : 4)
#endif

_Static_assert(TT_MATH_FIDELITY >= 1 && TT_MATH_FIDELITY <= 4, "TT_MATH_FIDELITY must be 1 to 4");
_Static_assert(TT_FP32_DEST == 0 || TT_FP32_DEST == 1, "TT_FP32_DEST must be 0 or 1");

/* The tiles between tile_regs_acquire() and tile_regs_commit(): half of the register. */
#define DST_TILES		(TT_FP32_DEST ? 4u : 8u)

/* Dst and Src hold a tile as rows of 16 values, face after face. */
#define TT_FACE_ROWS		16
#define TT_TILE_ROWS		64
#define TT_TILE_VALUES		1024
#define TT_DST_HALF_ROWS	512

/* What the FPU takes its operands for. A bf16 is a valid tf32, so it serves for both. */
#define TT_SRC_FORMAT		(TT_FP32_DEST ? TENSIX_TF32 : TENSIX_BF16)

enum tt_semaphore {
	TT_SEM_STARTED,		/* threads yet to see that math has set the rest up; else 0 */
	TT_SEM_COMMITTED,	/* halves of Dst that the packer owns */
	TT_SEM_LENT,		/* math waits, and the unpacker may write Dst */
	TT_SEM_RETURNED,	/* the unpacker has done so */
};

/* What the math thread's address modifiers and replay buffer are set up for. */
enum tt_math_mode {
	TT_MODE_NONE,
	TT_MODE_PLAIN,
	TT_MODE_REDUCE_FACES,
	TT_MODE_REDUCE_ROWS,
	TT_MODE_MATMUL,
	TT_MODE_MATMUL_TRANSPOSED,
	TT_MODE_ELTWISE,	/* plus the kind of broadcast */
};

/* The instruction after this must not depend on the word, which takes two cycles to change. */
TT_INLINE void tt_set_config(uint32_t word, uint32_t value)
{
	tensix_set_config(word, TT_GPR, value);
}

/* Set each of a list of words to zero. */
#define tt_clear_config(...)								\
	do {										\
		const uint32_t words_[] = { __VA_ARGS__ };				\
											\
		tt_set_config(words_[0], 0);						\
		_Pragma("GCC unroll 16")						\
		for (uint32_t i_ = 1; i_ < sizeof(words_) / sizeof(*words_); i_++)	\
			tensix_push(TENSIX_WRCFG(words_[i_], TT_GPR));			\
	} while (0)

/* Wait at the gate for a semaphore, and take it. */
TT_INLINE void tt_take(enum tt_semaphore sem)
{
	tensix_push(TENSIX_SEMWAIT_NONZERO(TENSIX_BLOCK_ALL, sem));
	tensix_push(TENSIX_SEMGET(sem));
}

/* Hold back everything until this thread's work has left these units. */
TT_INLINE void tt_finish(uint32_t units)
{
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_ALL, units));
}

/* Nothing computes on an int32 but typecast_tile(), so it travels as the bits of an fp32. */
TT_INLINE uint32_t tt_wire_format(uint32_t format)
{
	return format == TENSIX_INT32 ? TENSIX_FP32 : format;
}

static inline bool tt_format_is_supported(uint32_t format)
{
	return format == TENSIX_FP32 || format == TENSIX_BF16 || format == TENSIX_BFP8 ||
	       (format == TENSIX_INT32 && TT_FP32_DEST);
}

static inline uint32_t tt_value_bytes(uint32_t format)
{
	return format == TENSIX_BF16 ? 2 : format == TENSIX_BFP8 ? 1 : 4;
}

#endif
