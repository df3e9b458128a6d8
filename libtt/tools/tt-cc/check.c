// SPDX-License-Identifier: MIT
/*
 * The cores have no traps: an instruction that they lack does something else, or hangs. And on
 * Wormhole, one that they have can miss a store.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <err.h>
#include <stdlib.h>

#include "cc.h"

/* An instruction is allowed if (word & mask) == match. */
struct encoding {
	uint32_t mask;
	uint32_t match;
};

#define OPCODE(op)		{ 0x7f, op }
#define FUNCT3(op, f3)		{ 0x707f, (f3) << 12 | (op) }
/* Every funct3 that has the bits of @mask as in @f3. */
#define FUNCT3S(op, mask, f3)	{ (mask) << 12 | 0x7f, (f3) << 12 | (op) }
#define FUNCT7S(op, mask, f3, f7) \
	{ 0xfe00007f | (mask) << 12, (uint32_t)(f7) << 25 | (f3) << 12 | (op) }
#define FUNCT7(op, f3, f7)	FUNCT7S(op, 7, f3, f7)
#define FUNCT12(op, f3, f12)	{ 0xfff0707f, (uint32_t)(f12) << 20 | (f3) << 12 | (op) }
#define ATOMIC(mask, f5)	{ (uint32_t)(mask) << 27 | 0x707f, (uint32_t)(f5) << 27 | 0x202f }
/* Single or half precision. */
#define FLOAT(f5)		{ 0xfa00007f, (uint32_t)(f5) << 27 | 0x53 }

static const struct encoding rv32im[] = {
	OPCODE(0x37), OPCODE(0x17), OPCODE(0x6f), FUNCT3(0x67, 0),		/* lui ... jalr */
	FUNCT3S(0x63, 6, 0), FUNCT3S(0x63, 4, 4),				/* branches */
	FUNCT3S(0x03, 2, 0), FUNCT3(0x03, 2),					/* loads */
	FUNCT3S(0x23, 6, 0), FUNCT3(0x23, 2),					/* stores */
	FUNCT3S(0x13, 1, 0), FUNCT3S(0x13, 3, 3),				/* immediates */
	FUNCT7S(0x13, 3, 1, 0), FUNCT7(0x13, 5, 0x20),				/* shifts */
	FUNCT7S(0x33, 0, 0, 0), FUNCT7(0x33, 0, 0x20), FUNCT7(0x33, 5, 0x20),	/* registers */
	FUNCT7S(0x33, 0, 0, 1),							/* M */
	{ 0xffefffff, 0x73 },							/* ecall, ebreak */
};

static const struct encoding extensions[] = {
	FUNCT3(0x0f, 0),							/* fence */
	FUNCT3S(0x73, 1, 1), FUNCT3S(0x73, 2, 2),				/* Zicsr */
	ATOMIC(0x03, 0), ATOMIC(0x1f, 1),					/* Zaamo */
	FUNCT7(0x33, 2, 0x10), FUNCT7S(0x33, 5, 4, 0x10),			/* Zba */
	FUNCT7(0x33, 4, 0x20), FUNCT7S(0x33, 6, 6, 0x20), FUNCT7S(0x33, 4, 4, 5), /* Zbb */
	FUNCT7S(0x33, 3, 1, 0x30), FUNCT7(0x13, 5, 0x30), FUNCT12(0x33, 4, 0x080),
	FUNCT12(0x13, 1, 0x600), FUNCT12(0x13, 1, 0x601), FUNCT12(0x13, 1, 0x602),
	FUNCT12(0x13, 1, 0x604), FUNCT12(0x13, 1, 0x605), FUNCT12(0x13, 5, 0x287),
	FUNCT12(0x13, 5, 0x698),
	/* F and Zfh, without division and square roots. */
	FUNCT3(0x07, 1), FUNCT3(0x07, 2), FUNCT3(0x27, 1), FUNCT3(0x27, 2), { 0x02000073, 0x43 },
	FLOAT(0), FLOAT(1), FLOAT(2), FLOAT(4), FLOAT(5), FLOAT(8), FLOAT(0x14), FLOAT(0x18),
	FLOAT(0x1a), FLOAT(0x1c), FLOAT(0x1e),
};

static bool matches(uint32_t word, const struct encoding *encodings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if ((word & encodings[i].mask) == encodings[i].match)
			return true;
	}
	return false;
}

static bool core_has(const struct unit *unit, uint32_t word)
{
	/* What would be a compressed instruction goes to the coprocessor. */
	if ((word & 3) != 3)
		return unit->core != TT_NCRISC;
	return matches(word, rv32im, ARRAY_SIZE(rv32im)) ||
	       (unit->chip->extensions && matches(word, extensions, ARRAY_SIZE(extensions)));
}

static const char *describe(uint32_t word)
{
	switch (word & 0x7f) {
	case 0x0f:
		return word & 0x7000 ? "fence.i" : "a fence";
	case 0x2f:
		return "an atomic operation";
	case 0x53:
		return "a floating-point operation";
	case 0x57:
		return "a vector operation";
	case 0x73:
		return "a system instruction";
	default:
		return (word & 3) == 3 ? "of an unknown extension" : "a Tensix instruction";
	}
}

static const char *function_at(Dwarf_Die *unit, uint32_t address)
{
	Dwarf_Die *scopes;
	int count = dwarf_getscopes(unit, address, &scopes);

	for (int i = 0; i < count; i++) {
		int tag = dwarf_tag(&scopes[i]);

		if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
			return dwarf_diename(&scopes[i]);
	}
	return NULL;
}

/* End the unit with an error about the code at @address. */
void refuse_at(Elf *elf, uint32_t address, const char *reason)
{
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	Dwarf_Line *line = NULL;
	Dwarf_Die unit;
	int number;

	if (dwarf_addrdie(dwarf, address, &unit))
		line = dwarf_getsrc_die(&unit, address);
	if (!line || dwarf_lineno(line, &number))
		errx(EXIT_USAGE, "the code at %#x %s", address, reason);
	errx(EXIT_USAGE, "%s:%d: %s() %s", dwarf_linesrc(line, NULL, NULL), number,
	     function_at(&unit, address) ?: "code", reason);
}

#define OP_LOAD		0x03
#define OP_AUIPC	0x17
#define OP_STORE	0x23
#define RD(word)	((word) >> 7 & 31)
/* sw zero, -4(sp) and lw zero, -4(sp) */
#define STORE_BELOW_SP	0xfe012e23
#define LOAD_BELOW_SP	0xffc12003

/* Whether it has @opcode, and is for a byte or a halfword. */
static bool is_narrow(uint32_t word, uint32_t opcode)
{
	return (word & 0x207f) == opcode;
}

/* The load to x0 of what @store has stored. */
static uint32_t load_back(uint32_t store)
{
	return (store & 0xfe0ff000) | RD(store) << 20 | OP_LOAD;
}

/* Whether the load at @index comes just after a wait for all stores. */
static bool follows_wait(const uint32_t *words, size_t index)
{
	index -= index && (words[index - 1] & 0x7f) == OP_AUIPC;
	return index >= 2 && words[index - 2] == STORE_BELOW_SP &&
	       words[index - 1] == LOAD_BELOW_SP;
}

/* libgcc was not assembled with narrow.h, but loads bytes only from a constant table. */
static bool is_in_libgcc(Elf *elf, uint32_t address)
{
	return address >= symbol_value(elf, "tt_libgcc") &&
	       address < symbol_value(elf, "tt_libgcc_end");
}

/* Refuse what has got round the macros of hw/wormhole/narrow.h. */
static void check_narrow_accesses(const struct unit *unit, Elf *elf, uint32_t start,
				  const uint32_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t address = start + 4 * i;

		if (is_narrow(words[i], OP_STORE) &&
		    (i + 1 == count || words[i + 1] != load_back(words[i]))) {
			if (is_in_libgcc(elf, address))
				errx(EXIT_USAGE, "%s: long double is not supported on %s",
				     unit->job->source, unit->chip->name);
			refuse_at(elf, address,
				  format("has a store that a load can pass on %s: use sb or sh",
					 unit->chip->name));
		}
		if (is_narrow(words[i], OP_LOAD) && RD(words[i]) && !follows_wait(words, i) &&
		    !is_in_libgcc(elf, address))
			refuse_at(elf, address,
				  format("has a load that can pass a store on %s: use lb or lh",
					 unit->chip->name));
	}
}

void check_instructions(const struct unit *unit, Elf *elf)
{
	Elf_Scn *text = find_section(elf, ".text");
	const Elf_Data *data = elf_getdata(text, NULL);
	const uint32_t *words = data->d_buf;
	uint32_t start = elf32_getshdr(text)->sh_addr;

	if (elf32_getehdr(elf)->e_flags & EF_RISCV_RVC)
		errx(EXIT_USAGE, "%s enables compressed instructions, which the cores lack",
		     unit->job->source);
	for (size_t i = 0; i < data->d_size / 4; i++) {
		/* The linker pads with zeros. */
		if (words[i] && !core_has(unit, words[i]))
			refuse_at(elf, start + 4 * i,
				  format("has instruction %#010x (%s), which %s lacks on %s",
					 words[i], describe(words[i]), core_names[unit->core],
					 unit->chip->name));
	}
	if (unit->chip->loads_pass_stores)
		check_narrow_accesses(unit, elf, start, words, data->d_size / 4);
}
