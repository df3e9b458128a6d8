// SPDX-License-Identifier: MIT
/* Record on a tile which instructions reach the matrix unit. Arguments: a count, then trials. */
#include <tt/kernel.h>

#include "../trial.h"

static uint32_t instruction(struct trial trial, enum trial_entry entry)
{
	switch (trial_code(trial, entry)) {
	case CODE_ADD:
		return TENSIX_ELWADD(0, trial.addr_mod);
	case CODE_SUBTRACT:
		return TENSIX_ELWSUB(0, trial.addr_mod);
	case CODE_MULTIPLY:
		return TENSIX_ELWMUL(0, trial.addr_mod);
	default:
		return TENSIX_NOP;
	}
}

static void run_trial(struct trial trial)
{
	tt_math_select(0);
	tt_set_addr_mod(trial.addr_mod, (struct tt_addr_mod){ .dst = trial.addr_mod ? 0 : 8 });
	if (trial.mode == MODE_TEMPLATE) {
		tt_mop_set_loops(&(struct tt_mop_loops){
			.outer = trial.outer,
			.inner = trial.inner,
			.start = instruction(trial, START),
			.end0 = instruction(trial, END0),
			.end1 = instruction(trial, END1),
			.loop0 = instruction(trial, LOOP0),
			.loop1 = instruction(trial, LOOP1),
			.last0 = instruction(trial, LAST0),
			.last1 = instruction(trial, LAST1),
		});
		tt_mop_run_loops();
	}
	for (uint32_t i = 0; i < trial_rungs(trial); i++)
		tensix_push(instruction(trial, trial_rung(trial, i)));

	/* A trial that emits nothing has not waited for the banks that it is about to release. */
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_FPU,
				     TENSIX_WAIT_SRCA_VALID | TENSIX_WAIT_SRCB_VALID));
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A | TENSIX_RELEASE_B));
}

/* Commit Dst, and pack its first tile to a new page of @cb. */
static void emit(uint32_t cb)
{
	tile_regs_commit();
	cb_reserve_back(cb, 1);
	tile_regs_wait();
	pack_tile(0, cb);
	tile_regs_release();
	cb_push_back(cb, 1);
}

static void make_operand(uint32_t cb, float value)
{
	tile_regs_acquire();
	fill_tile(0, value);
	emit(cb);
	cb_wait_front(cb, 1);
}

void kernel_main(void)
{
	const struct trial *trials = (const struct trial *)get_arg_addr(1);

	make_operand(CB_FIVES, 5);
	make_operand(CB_TWOS, 2);
	for (uint32_t i = 0; i < get_arg_val(0); i++) {
		tile_regs_acquire();
		UNPACK(tt_unpack_tile(TENSIX_SRCA, CB_FIVES, 0));
		UNPACK(tt_unpack_tile(TENSIX_SRCB, CB_TWOS, 0));
		MATH(run_trial(trials[i]));
		emit(CB_TAPES);

		/* A long trial runs on into the other half of Dst, so that half holds no tape. */
		tile_regs_acquire();
		tile_regs_commit();
		tile_regs_wait();
		tile_regs_release();
	}
}
