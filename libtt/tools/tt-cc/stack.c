// SPDX-License-Identifier: MIT
/*
 * The stack that a linked kernel needs for its deepest chain of calls. Nothing stops a core that
 * overflows its stack, so tt-cc must know.
 */
#include <stdlib.h>
#include <string.h>

#include "cc.h"

#define OP_BRANCH	0x63
#define OP_JALR		0x67
#define OP_JAL		0x6f
/* Whole but for their immediates. The compiler makes a large frame through t0. */
#define ADDI_SP_SP	0x10113
#define ADDI_T0_T0	0x28293
#define LUI_T0		0x2b7
#define ADD_SP_SP_T0	0x00510133
/* These set the stack pointer anew, or make a frame whose size is a variable. */
#define LUI_SP		0x137
#define AUIPC_SP	0x117
#define SUB_SP_SP	0x40010133
#define SUB_MASK	0xfe0fffff

struct function {
	uint32_t start;
	uint32_t size;
	uint32_t depth;		/* with what it calls */
	bool in_library;
	enum { UNSEEN, ENTERED, MEASURED } state;
};

struct code {
	const uint32_t *words;
	uint32_t start;
	struct function *functions;
	size_t count;
	bool unbounded;
};

static uint32_t frame_size(struct code *code, const uint32_t *words, size_t count)
{
	int32_t run = 0, most = 0, t0 = 0;

	for (const uint32_t *word = words; word < words + count; word++) {
		uint32_t opcode = *word & 0x7f;

		if ((*word & 0xfff) == LUI_SP || (*word & 0xfff) == AUIPC_SP)
			break;
		if ((*word & SUB_MASK) == SUB_SP_SP)
			code->unbounded = true;
		else if ((*word & 0xfff) == LUI_T0)
			t0 = (int32_t)(*word & ~0xfffU);
		else if ((*word & 0xfffff) == ADDI_T0_T0)
			t0 = (int32_t)((uint32_t)t0 + ((int32_t)*word >> 20));
		else if ((*word & 0xfffff) == ADDI_SP_SP)
			run -= (int32_t)*word >> 20;
		else if (*word == ADD_SP_SP_T0)
			run -= t0;
		else if (opcode == OP_BRANCH || opcode == OP_JAL || opcode == OP_JALR)
			run = 0;
		most = run > most ? run : most;
	}
	return most;
}

static uint32_t jump_offset(uint32_t word)
{
	return ((int32_t)word >> 31 & ~0xfffff) | (word & 0xff000) | (word >> 9 & 0x800) |
	       (word >> 20 & 0x7fe);
}

static int compare_starts(const void *a, const void *b)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;

	return (left > right) - (left < right);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's own calls */
static uint32_t depth_at(struct code *code, uint32_t address)
{
	struct function *function = bsearch(&address, code->functions, code->count,
					    sizeof(*function), compare_starts);
	const uint32_t *words = code->words + (address - code->start) / 4;
	uint32_t frame, depth;

	if (!function)
		return 0;
	/* The library enters a function of its own again only once, to close a chain. */
	code->unbounded |= function->state == ENTERED && !function->in_library;
	if (function->state != UNSEEN)
		return function->depth;

	frame = frame_size(code, words, function->size / 4);
	depth = frame;
	function->depth = frame;
	function->state = ENTERED;
	for (uint32_t i = 0; i < function->size / 4; i++) {
		bool returns = words[i] >> 7 & 31;
		uint32_t target = address + 4 * i + jump_offset(words[i]), below;

		if ((words[i] & 0x7f) != OP_JAL || (!returns && target == address))
			continue;
		below = depth_at(code, target);
		below += returns ? frame : 0;
		depth = below > depth ? below : depth;
	}
	function->depth = depth;
	function->state = MEASURED;
	return depth;
}

struct stack_need measure_stack(Elf *elf)
{
	Elf_Scn *text = find_section(elf, ".text");
	const Elf_Data *table = elf_getdata(find_section(elf, ".symtab"), NULL);
	const char *names = elf_getdata(find_section(elf, ".strtab"), NULL)->d_buf;
	const Elf32_Sym *symbols = table->d_buf;
	size_t num_symbols = table->d_size / sizeof(*symbols);
	struct code code = {
		.words = elf_getdata(text, NULL)->d_buf,
		.start = elf32_getshdr(text)->sh_addr,
		.functions = must(calloc(num_symbols, sizeof(*code.functions))),
	};
	struct stack_need need = {};

	for (const Elf32_Sym *symbol = symbols; symbol < symbols + num_symbols; symbol++) {
		if (ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
		    symbol->st_shndx == elf_ndxscn(text) &&
		    symbol->st_value - code.start + (uint64_t)symbol->st_size <=
		    elf32_getshdr(text)->sh_size)
			code.functions[code.count++] = (struct function){
				.start = symbol->st_value,
				.size = symbol->st_size,
				.in_library = !strncmp(names + symbol->st_name, "tt_", 3),
			};
	}
	qsort(code.functions, code.count, sizeof(*code.functions), compare_starts);
	need.least = depth_at(&code, code.start);
	/* The rest are called through pointers, perhaps by each other. */
	need.most = need.least;
	for (size_t i = 0; i < code.count; i++) {
		if (code.functions[i].state == UNSEEN)
			need.most += depth_at(&code, code.functions[i].start);
	}
	if (code.unbounded)
		need.most = UINT32_MAX;
	free(code.functions);
	return need;
}
