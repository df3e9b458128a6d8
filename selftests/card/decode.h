/* SPDX-License-Identifier: GPL-2.0 */
/* RV32 instructions, decoded a cache line at a time. */
#ifndef CARD_DECODE_H
#define CARD_DECODE_H

#include "util.h"

#define LINE_WORDS 8
#define LINE_BYTES (4 * LINE_WORDS)

/* Results for x0 go to this register instead. */
#define REG_DISCARD 32

/*
 * An operation's second operand is x[rs2] + imm, with x0 or 0 for the part that it lacks, so one
 * operation serves both forms.
 */
enum op {
	OP_ILLEGAL,
	OP_NEXT_LINE,
	OP_ADD,
	OP_SUB,
	OP_SLL,
	OP_SRL,
	OP_SRA,
	OP_SLT,
	OP_SLTU,
	OP_XOR,
	OP_OR,
	OP_AND,
	OP_AUIPC,
	OP_MUL,
	OP_MULH,
	OP_MULHSU,
	OP_MULHU,
	OP_DIV,
	OP_DIVU,
	OP_REM,
	OP_REMU,
	OP_SH1ADD,
	OP_SH2ADD,
	OP_SH3ADD,
	OP_ANDN,
	OP_ORN,
	OP_XNOR,
	OP_MIN,
	OP_MINU,
	OP_MAX,
	OP_MAXU,
	OP_ROL,
	OP_ROR,
	OP_CLZ,
	OP_CTZ,
	OP_CPOP,
	OP_SEXT_B,
	OP_SEXT_H,
	OP_ZEXT_H,
	OP_ORC_B,
	OP_REV8,
	OP_JAL,
	OP_JALR,
	OP_BEQ,
	OP_BNE,
	OP_BLT,
	OP_BGE,
	OP_BLTU,
	OP_BGEU,
	OP_LB,
	OP_LH,
	OP_LW,
	OP_LBU,
	OP_LHU,
	OP_SB,
	OP_SH,
	OP_SW,
	OP_FENCE,
	OP_TTINSN,
	/* These keep the whole instruction in imm, as OP_ILLEGAL does. */
	OP_AMO,
	OP_CSR,
};

struct insn {
	uint8_t op, rd, rs1, rs2;
	int32_t imm;
};

/* Lines with equal contents are one object, whichever cores hold them, at whatever address. */
struct line {
	struct insn insns[LINE_WORDS + 1];
	uint32_t words[LINE_WORDS];
	struct line *next;
};

const struct line *decode_line(const void *code);
const char *decode_explain(uint32_t word);
void decoder_collect(void);
void decoder_exit(void);

#endif
