/* SPDX-License-Identifier: MIT */
/*
 * The low level: MOP templates, the replay buffer and address modifiers, for kernels that push
 * instructions of their own. Each call acts on the thread that makes it. The library notices, and
 * restores its own set-up at its next operation.
 */
#ifndef TT_COMPUTE_EXPAND_H
#define TT_COMPUTE_EXPAND_H

#include <tt/compute/state.h>

/**
 * struct tt_mop_loops - MOP template 1: two nested loops. TENSIX_NOP leaves an entry out.
 * @outer: passes
 * @inner: repeats in each pass
 * @start: begins each pass
 * @end0: ends each pass
 * @end1: follows @end0, unless that is left out
 * @loop0: is repeated
 * @loop1: alternates with @loop0, which makes the inner loop twice as long
 * @last0: replaces the inner loop's final instruction in the final pass, even with a NOP
 * @last1: does so in earlier passes
 */
struct tt_mop_loops {
	uint32_t outer, inner;
	uint32_t start, end0, end1;
	uint32_t loop0, loop1;
	uint32_t last0, last1;
};

/**
 * struct tt_mop_masked - MOP template 0: one of two sequences for each bit of a mask
 * @has_b: whether steps end with @b or @skip_b
 * @has_a123: whether all of @a is used, or only its first entry
 * @a: for a clear bit
 * @b: follows @a
 * @skip_a: for a set bit
 * @skip_b: follows @skip_a
 */
struct tt_mop_masked {
	bool has_b, has_a123;
	uint32_t a[4], b;
	uint32_t skip_a, skip_b;
};

/**
 * struct tt_addr_mod - What an FPU or SFPU instruction adds to the counters when it is done
 * @src_a: rows of SrcA, modulo 64
 * @src_b: rows of SrcB, modulo 64
 * @dst: rows of Dst, modulo 1024
 * @phase: fidelity phases, modulo 4
 * @rewind_src: whether both Src counters go back to zero instead
 */
struct tt_addr_mod {
	int src_a, src_b, dst, phase;
	bool rewind_src;
};

/* The address modifiers that an instruction can name on every chip. */
#define TT_ADDR_MODS 4

TT_INLINE void tt_mop_write(const uint32_t words[9])
{
	volatile uint32_t *config = (volatile uint32_t *)TENSIX_MOP_CONFIG_BASE;

	/* The expander reads these words as it goes. */
	tensix_wait_for(TENSIX_MOP_DONE);
#pragma GCC unroll 9
	for (int i = 0; i < 9; i++)
		config[i] = words[i];
	/* The next push must not overtake the stores. */
	tensix_wait_for(TENSIX_MOP_DONE);
	tt_compute.setup[0] = 0;
}

/**
 * tt_mop_set_loops() - Set template 1 up for tt_mop_run_loops()
 * @mop: the loops. Blackhole leaves an empty expansion undefined, so no count may be zero.
 */
TT_INLINE void tt_mop_set_loops(const struct tt_mop_loops *mop)
{
	const uint32_t words[] = {
		mop->outer, mop->inner, mop->start, mop->end0, mop->end1,
		mop->loop0, mop->loop1, mop->last0, mop->last1,
	};

	ASSERT(mop->outer >= 1 && mop->outer <= 127);
	ASSERT(mop->inner >= 1 && mop->inner <= 127);
	tt_mop_write(words);
}

/** tt_mop_run_loops() - Expand template 1 */
TT_INLINE void tt_mop_run_loops(void)
{
	tensix_push(TENSIX_MOP_LOOPS);
}

/**
 * tt_mop_set_masked() - Set template 0 up for tt_mop_run_masked()
 * @mop: the sequences
 */
TT_INLINE void tt_mop_set_masked(const struct tt_mop_masked *mop)
{
	const uint32_t words[] = {
		0, mop->has_a123 << 1 | mop->has_b, mop->b,
		mop->a[0], mop->a[1], mop->a[2], mop->a[3], mop->skip_a, mop->skip_b,
	};

	tt_mop_write(words);
}

/**
 * tt_mop_run_masked() - Expand template 0
 * @steps: 1 to 32
 * @mask: a bit for each step, lowest first
 */
TT_INLINE void tt_mop_run_masked(uint32_t steps, uint32_t mask)
{
	ASSERT(steps >= 1 && steps <= 32);
	tensix_push(TENSIX_MOP_MASK_HIGH(mask));
	tensix_push(TENSIX_MOP_MASKED(steps, mask));
}

/**
 * tt_replay_record() - Keep the next instructions that this thread pushes
 * @slot: where the first goes, 0 to 31; slots wrap
 * @count: how many, 1 to 32
 * @run: whether they also run now
 */
TT_INLINE void tt_replay_record(uint32_t slot, uint32_t count, bool run)
{
	ASSERT(slot < TENSIX_REPLAY_SLOTS && count >= 1 && count <= TENSIX_REPLAY_SLOTS);
	tensix_push(run ? TENSIX_RECORD_AND_RUN(slot, count) : TENSIX_RECORD(slot, count));
	tt_compute.setup[0] = 0;
}

/**
 * tt_replay() - Run recorded instructions
 * @slot: the first
 * @count: how many
 */
TT_INLINE void tt_replay(uint32_t slot, uint32_t count)
{
	ASSERT(slot < TENSIX_REPLAY_SLOTS && count >= 1 && count <= TENSIX_REPLAY_SLOTS);
	tensix_push(TENSIX_REPLAY(slot, count));
}

/* Code that names one of the other TT_ADDR_MODS must come after a modifier that @switches. */
TT_INLINE void tt_write_addr_mod(uint32_t mod, struct tt_addr_mod step, bool switches)
{
	uint32_t src = (step.src_b & 63) << 8 | (step.src_a & 63);

	tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_SRC(mod),
				  step.rewind_src ? TENSIX_MOD_SRC_REWIND : src));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_DST(mod),
				  (step.phase & 3) << 13 | (step.dst & 1023)));
	if (TENSIX_MODS_IN_SET < TENSIX_ADDR_MODS)
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_BIAS(mod), switches));
}

/**
 * tt_set_addr_mod() - Define an address modifier
 * @mod: the number by which instructions name it, 0 to 3
 * @step: what it does
 */
TT_INLINE void tt_set_addr_mod(uint32_t mod, struct tt_addr_mod step)
{
	ASSERT(mod < TT_ADDR_MODS);
	tt_write_addr_mod(mod, step, false);
	tt_compute.setup[0] = 0;
}

#endif
