// SPDX-License-Identifier: GPL-2.0
/* Follow a script. The circular buffers lie on L1 buffers that the host fills and reads. */
#include <tt/kernel.h>

#include "../script.h"

static void eltwise(struct step s)
{
	switch (s.how) {
	case WHOLE:
		if (s.kind == ADD)
			add_tiles(CB_A, CB_B, s.a, s.b, s.idst);
		else if (s.kind == SUBTRACT)
			sub_tiles(CB_A, CB_B, s.a, s.b, s.idst);
		else
			mul_tiles(CB_A, CB_B, s.a, s.b, s.idst);
		break;
	default:
		binary_tiles(s.kind, s.how, CB_A, CB_B, s.a, s.b, s.idst);
	}
}

static void unary(struct step s)
{
	switch (s.kind) {
	case F_EXP:
		return exp_tile(s.idst);
	case F_LOG:
		return log_tile(s.idst);
	case F_SQRT:
		return sqrt_tile(s.idst);
	case F_RSQRT:
		return rsqrt_tile(s.idst);
	case F_RECIP:
		return recip_tile(s.idst);
	case F_SQUARE:
		return square_tile(s.idst);
	case F_ABS:
		return abs_tile(s.idst);
	case F_RELU:
		return relu_tile(s.idst);
	case F_GELU:
		return gelu_tile(s.idst);
	case F_SIGMOID:
		return sigmoid_tile(s.idst);
	case F_TANH:
		return tanh_tile(s.idst);
	}
}

static void binary(struct step s)
{
	switch (s.kind) {
	case ADD:
		return add_binary_tile(s.a, s.b, s.idst);
	case SUBTRACT:
		return sub_binary_tile(s.a, s.b, s.idst);
	case MULTIPLY:
		return mul_binary_tile(s.a, s.b, s.idst);
	case DIVIDE:
		return div_binary_tile(s.a, s.b, s.idst);
	}
}

/* Spoil the library's set-up: add in four steps of template 0, whose set bits take a replay. */
static void own_replay(struct step s)
{
	const uint32_t add = TENSIX_ELWADD(0, 0);

	if (TT_IS_UNPACK) {
		tt_unpack_tile(TENSIX_SRCA, CB_A, s.a);
		tt_unpack_tile(TENSIX_SRCB, CB_B, s.b);
	}
	if (!TT_IS_MATH)
		return;
	tt_math_select(s.idst);
	tt_set_addr_mod(0, (struct tt_addr_mod){ .src_a = 8, .src_b = 8, .dst = 8 });
	tt_replay_record(31, 2, false);
	tensix_push(add);
	tensix_push(add);
	tt_mop_set_masked(&(struct tt_mop_masked){
		.has_b = true,
		.a = { TENSIX_NOP },
		.b = add,
		.skip_a = TENSIX_REPLAY(31, 2),
		.skip_b = add,
	});
	tt_mop_run_masked(4, 0x9);
	tensix_push(TENSIX_REWIND(TENSIX_RELEASE_A | TENSIX_RELEASE_B));
}

static void abandon(enum script_mess mess)
{
	if (TT_IS_UNPACK && mess >= MATH_LACKS_ONE && mess <= UNPACKER_LACKS_A_BANK)
		for (int i = 0; i < (mess == MATH_LACKS_ONE ? 1 : 3); i++)
			tt_unpack_tile(TENSIX_SRCA, CB_A, 0);
	if (TT_IS_MATH && mess != UNPACKER_LACKS_A_BANK && mess < WITHIN_A_PRODUCT)
		tensix_push(TENSIX_ELWADD(0, 0));
	if (TT_IS_UNPACK && mess == WITHIN_A_PRODUCT) {
		tt_unpack_tile(TENSIX_SRCA, CB_A, 0);
		tt_unpack_tile(TENSIX_SRCB, CB_B, 0);
	}
	if (TT_IS_MATH && mess == WITHIN_A_PRODUCT) {
		tt_matmul_configure(false);
		tt_replay(0, 9);
	}
	if (TT_IS_PACK && mess == WITHIN_AN_OUTPUT) {
		tt_pack_aim(0, CB_OUT, get_write_ptr(CB_OUT));
		tensix_push(TENSIX_PACR(TT_PACK_NEXT_ROWS, TENSIX_PACR_ALL_ROWS));
	}
	/* Give the other cores the time to get there. */
	for (uint32_t start = reg_read(TILE_CLOCK_LO); reg_read(TILE_CLOCK_LO) - start < 3000;)
		;
	ASSERT(mess == SCRIPT_MESSES);
}

static void follow(struct step s)
{
	switch (s.op) {
	case OP_ACQUIRE:
		return tile_regs_acquire();
	case OP_PACK:
		tile_regs_commit();
		tile_regs_wait();
		pack_tile_block(0, CB_OUT, s.a);
		return tile_regs_release();
	case OP_COPY:
		return copy_tile(s.kind, s.a, s.idst);
	case OP_TRANSPOSE:
		return transpose_wh_tile(s.kind, s.a, s.idst);
	case OP_ELTWISE:
		return eltwise(s);
	case OP_REUSE_FIRST:
		return binary_dest_reuse_tiles_bcast(s.kind, s.how, CB_B, s.b, s.idst);
	case OP_REUSE_SECOND:
		return binary_dest_reuse_tiles(s.kind, DEST_TO_SRCB, CB_A, s.a, s.idst);
	case OP_MATMUL_TILES:
		mm_init(CB_A, CB_B, CB_OUT, s.how);
		return matmul_tiles(CB_A, CB_B, s.a, s.b, s.idst);
	case OP_MATMUL_BLOCK:
		return matmul_block(CB_A, CB_B, s.a, s.b, s.idst, s.how, s.kind, s.value,
				    SCRIPT_BLOCK_STRIDE);
	case OP_REDUCE:
		return reduce_tile(s.kind, s.how, CB_A, CB_SCALERS, s.a, 0, s.idst);
	case OP_UNARY:
		return unary(s);
	case OP_BINARY:
		return binary(s);
	case OP_WITH_SCALAR:
		if (s.kind == ADD)
			return add_unary_tile(s.idst, s.value);
		return mul_unary_tile(s.idst, s.value);
	case OP_FILL:
		return fill_tile_bitcast(s.idst, s.value);
	case OP_SUM_TILE:
		return sum_tile(s.idst);
	case OP_SPREAD_TILE:
		return spread_tile(s.idst);
	case OP_TYPECAST:
		return typecast_tile(s.idst, s.kind, s.how);
	case OP_TILIZE:
		return tilize_block(CB_A, s.a, CB_OUT);
	case OP_UNTILIZE:
		return untilize_block(CB_A, s.a, CB_OUT);
	case OP_OWN_REPLAY:
		return own_replay(s);
	case OP_ABANDON:
		return abandon(s.kind);
	}
}

void kernel_main(void)
{
	const struct script *script = (const struct script *)get_arg_addr(0);

	for (uint32_t cb = 0; cb < CB_OUT; cb++) {
		cb_reserve_back(cb, script->pages[cb]);
		cb_push_back(cb, script->pages[cb]);
		cb_wait_front(cb, script->pages[cb]);
	}
	cb_reserve_back(CB_OUT, script->pages[CB_OUT]);
	for (uint32_t i = 0; i < script->num_steps; i++)
		follow(script->steps[i]);
	cb_push_back(CB_OUT, script->pages[CB_OUT]);
}
