// SPDX-License-Identifier: GPL-2.0
/* The decoder for RV32IM, fence, Zicsr, Zba, Zbb and Zaamo, and the table of decoded lines. */
#include <stdlib.h>

#include "tile.h"

#define BUCKET_BITS 16

/* Beyond this many lines, those in no core's cache are freed. */
#define LINES_MAX (2U << BUCKET_BITS)

enum opcode {
	OPCODE_LOAD = 0x03,
	OPCODE_FENCE = 0x0f,
	OPCODE_IMMEDIATE = 0x13,
	OPCODE_AUIPC = 0x17,
	OPCODE_STORE = 0x23,
	OPCODE_AMO = 0x2f,
	OPCODE_REGISTER = 0x33,
	OPCODE_LUI = 0x37,
	OPCODE_BRANCH = 0x63,
	OPCODE_JALR = 0x67,
	OPCODE_JAL = 0x6f,
	OPCODE_SYSTEM = 0x73,
};

#define INSN_ECALL 0x00000073
#define INSN_EBREAK 0x00100073

static struct line *buckets[1U << BUCKET_BITS];
static unsigned int lines;

/* By funct7 and funct3. */
static const uint8_t register_ops[128][8] = {
	[0x00] = { OP_ADD, OP_SLL, OP_SLT, OP_SLTU, OP_XOR, OP_SRL, OP_OR, OP_AND },
	[0x01] = { OP_MUL, OP_MULH, OP_MULHSU, OP_MULHU, OP_DIV, OP_DIVU, OP_REM, OP_REMU },
	[0x04] = { [4] = OP_ZEXT_H },
	[0x05] = { [4] = OP_MIN, OP_MINU, OP_MAX, OP_MAXU },
	[0x10] = { [2] = OP_SH1ADD, [4] = OP_SH2ADD, [6] = OP_SH3ADD },
	[0x20] = { OP_SUB, [4] = OP_XNOR, OP_SRA, OP_ORN, OP_ANDN },
	[0x30] = { [1] = OP_ROL, [5] = OP_ROR },
};

static enum op immediate_op(uint32_t word)
{
	static const uint8_t unary[32] = { OP_CLZ, OP_CTZ, OP_CPOP, [4] = OP_SEXT_B, OP_SEXT_H };
	unsigned int funct3 = bits(word, 14, 12), funct7 = bits(word, 31, 25);

	if ((funct3 != 1 && funct3 != 5) || !funct7)
		return register_ops[0][funct3];
	if (funct3 == 1)
		return funct7 == 0x30 ? unary[bits(word, 24, 20)] : OP_ILLEGAL;
	if (funct7 == 0x20 || funct7 == 0x30)
		return register_ops[funct7][funct3];
	if (word >> 20 == 0x287)
		return OP_ORC_B;
	return word >> 20 == 0x698 ? OP_REV8 : OP_ILLEGAL;
}

/* Full, "rw,rw", "r,rw" and "rw,w". */
static bool is_known_fence(uint32_t word)
{
	return word == 0x0ff0000f || word == 0x0330000f || word == 0x0230000f || word == 0x0310000f;
}

/* The sign bit of @word, in bit @position and all above it. */
static int32_t sign(uint32_t word, unsigned int position)
{
	return word >> 31 ? (int32_t)(~0U << position) : 0;
}

static struct insn decode(uint32_t word)
{
	static const uint8_t loads[8] = { OP_LB, OP_LH, OP_LW, [4] = OP_LBU, OP_LHU };
	static const uint8_t stores[8] = { OP_SB, OP_SH, OP_SW };
	static const uint8_t branches[8] = {
		OP_BEQ, OP_BNE, [4] = OP_BLT, OP_BGE, OP_BLTU, OP_BGEU
	};
	uint8_t rd = bits(word, 11, 7) ?: REG_DISCARD, rs1 = bits(word, 19, 15),
		rs2 = bits(word, 24, 20);
	unsigned int funct3 = bits(word, 14, 12);
	int32_t whole = (int32_t)word, imm = whole >> 20, upper = whole & ~0xfff;
	uint8_t op;

	/* What would be a compressed instruction is a Tensix instruction, rotated. */
	if (bits(word, 1, 0) != 3)
		return (struct insn){ OP_TTINSN, REG_DISCARD, 0, 0,
				      (int32_t)(word >> 2 | word << 30) };

	switch (bits(word, 6, 0)) {
	case OPCODE_LUI:
		return (struct insn){ OP_ADD, rd, 0, 0, upper };
	case OPCODE_AUIPC:
		return (struct insn){ OP_AUIPC, rd, 0, 0, upper };
	case OPCODE_IMMEDIATE:
		return (struct insn){ immediate_op(word), rd, rs1, 0, imm };
	case OPCODE_REGISTER:
		op = register_ops[bits(word, 31, 25)][funct3];
		return (struct insn){ op == OP_ZEXT_H && rs2 ? OP_ILLEGAL : op, rd, rs1, rs2, 0 };
	case OPCODE_LOAD:
		return (struct insn){ loads[funct3], rd, rs1, 0, imm };
	case OPCODE_STORE:
		imm = (imm & ~31) | (int32_t)bits(word, 11, 7);
		return (struct insn){ stores[funct3], REG_DISCARD, rs1, rs2, imm };
	case OPCODE_BRANCH:
		imm = sign(word, 12) | (int32_t)(bits(word, 7, 7) << 11 | bits(word, 30, 25) << 5 |
						 bits(word, 11, 8) << 1);
		return (struct insn){ branches[funct3], REG_DISCARD, rs1, rs2, imm };
	case OPCODE_JAL:
		imm = sign(word, 20) |
		      (int32_t)(bits(word, 19, 12) << 12 | bits(word, 20, 20) << 11 |
				bits(word, 30, 21) << 1);
		return (struct insn){ OP_JAL, rd, 0, 0, imm };
	case OPCODE_JALR:
		return (struct insn){ funct3 ? OP_ILLEGAL : OP_JALR, rd, rs1, 0, imm };
	case OPCODE_FENCE:
		return (struct insn){ is_known_fence(word) ? OP_FENCE : OP_ILLEGAL, REG_DISCARD, 0,
				      0, 0 };
	case OPCODE_AMO:
		return (struct insn){ funct3 == 2 ? OP_AMO : OP_ILLEGAL, rd, rs1, rs2, whole };
	case OPCODE_SYSTEM:
		return (struct insn){ funct3 % 4 ? OP_CSR : OP_ILLEGAL, rd, funct3 < 4 ? rs1 : 0, 0,
				      whole };
	default:
		return (struct insn){ .op = OP_ILLEGAL };
	}
}

static bool chip_has(enum op op)
{
	return card.chip.extended_cores ||
	       !((op >= OP_SH1ADD && op <= OP_REV8) || op == OP_FENCE || op == OP_AMO ||
		 op == OP_CSR);
}

/* What to call an instruction that is refused. */
const char *decode_explain(uint32_t word)
{
	if (word == INSN_EBREAK)
		return "ebreak";
	if (word == INSN_ECALL)
		return "ecall";
	if (!chip_has(decode(word).op))
		return bits(word, 6, 0) == OPCODE_FENCE ?
			       "fence, which orders nothing on this chip" :
			       "an instruction beyond this chip's RV32IM";
	if (bits(word, 6, 0) == OPCODE_FENCE)
		return bits(word, 14, 12) == 1 ?
			       "fence.i, which does not empty the instruction cache" :
			       "unsupported kind of fence";
	return "illegal or unsupported instruction";
}

static struct line **bucket_of(const void *code)
{
	uint64_t part[LINE_BYTES / 8];

	memcpy(part, code, sizeof(part));
	return &buckets[(part[0] * 0x9e3779b97f4a7c15ULL + part[1] * 0xbf58476d1ce4e5b9ULL +
			 part[2] * 0x94d049bb133111ebULL + part[3] * 0xd6e8feb86659fd93ULL) >>
			(64 - BUCKET_BITS)];
}

const struct line *decode_line(const void *code)
{
	struct line **bucket = bucket_of(code), *line;

	for (line = *bucket; line; line = line->next)
		if (!memcmp(line->words, code, sizeof(line->words)))
			return line;

	line = must(malloc(sizeof(*line)));
	memcpy(line->words, code, sizeof(line->words));
	for (unsigned int i = 0; i < LINE_WORDS; i++) {
		line->insns[i] = decode(line->words[i]);
		if (!chip_has(line->insns[i].op))
			line->insns[i].op = OP_ILLEGAL;
		if (line->insns[i].op == OP_ILLEGAL)
			line->insns[i].imm = (int32_t)line->words[i];
	}
	line->insns[LINE_WORDS] = (struct insn){ .op = OP_NEXT_LINE };
	line->next = *bucket;
	*bucket = line;
	lines++;
	return line;
}

/* Empties the table, and returns what it held as one list. */
static struct line *take_all(void)
{
	struct line *all = NULL;

	for (unsigned int i = 0; lines; i++) {
		while (buckets[i]) {
			struct line *line = buckets[i];

			buckets[i] = line->next;
			line->next = all;
			all = line;
			lines--;
		}
	}
	return all;
}

static void free_all(struct line *all)
{
	for (struct line *line; (line = all); free(line))
		all = line->next;
}

/* Keeps the table's size bounded. No core may be running. */
void decoder_collect(void)
{
	struct line *old;

	if (likely(lines < LINES_MAX))
		return;
	old = take_all();
	for (unsigned int i = 0; i < tile_count * TENSIX_CORES; i++) {
		struct core *core = &tiles[i / TENSIX_CORES].cores[i % TENSIX_CORES];

		for (unsigned int slot = 0; slot <= core->icache_mask; slot++)
			if (core->icache[slot].addr != NO_ADDRESS)
				core->icache[slot].line =
					decode_line(core->icache[slot].line->words);
	}
	free_all(old);
}

void decoder_exit(void)
{
	free_all(take_all());
}
