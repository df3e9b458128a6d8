// SPDX-License-Identifier: MIT
/* Make sure that a linked kernel runs at any address, and fits. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <abi/check.h>
#include <kernel/note.h>

#include "cc.h"

#define IMAGE_ALIGN 64

struct relocation {
	Elf32_Shdr *section;	/* the loaded section that it changes */
	uint32_t type;
	uint32_t place;
	uint32_t target;
	const char *symbol;
	bool moves;		/* its target is in the image */
};

struct sizes {
	uint32_t code, constants, data, zeroed, total;
};

Elf *open_elf(const char *path)
{
	Elf *elf = elf_begin(open(path, O_RDONLY | O_CLOEXEC), ELF_C_READ, NULL);

	if (!elf || !elf32_getehdr(elf))
		errx(EXIT_FAILED, "cannot read the compiler's output: %s", elf_errmsg(-1));
	return elf;
}

static const char *section_name(Elf *elf, Elf_Scn *section)
{
	return elf_strptr(elf, elf32_getehdr(elf)->e_shstrndx, elf32_getshdr(section)->sh_name);
}

Elf_Scn *find_section(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;

	do {
		section = elf_nextscn(elf, section);
	} while (section && strcmp(section_name(elf, section), name));
	return section;
}

/* Of a symbol that the linker script defines. */
uint32_t symbol_value(Elf *elf, const char *name)
{
	const Elf_Data *table = elf_getdata(find_section(elf, ".symtab"), NULL);
	const char *names = elf_getdata(find_section(elf, ".strtab"), NULL)->d_buf;
	const Elf32_Sym *symbols = table->d_buf;

	for (size_t i = 0; i < table->d_size / sizeof(*symbols); i++) {
		if (!strcmp(names + symbols[i].st_name, name))
			return symbols[i].st_value;
	}
	errx(EXIT_FAILED, "the linker script does not define %s", name);
}

static bool is_loaded(Elf *elf, uint32_t index)
{
	return index != SHN_UNDEF && index < SHN_LORESERVE &&
	       elf32_getshdr(elf_getscn(elf, index))->sh_flags & SHF_ALLOC;
}

typedef void (*visit_fn)(const struct relocation *relocation, void *context);

static void visit_relocations(Elf *elf, void *context, visit_fn visit)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf32_Shdr *header = elf32_getshdr(section);
		const Elf32_Rela *entries;
		const Elf32_Sym *symbols;
		Elf_Scn *table;

		if (header->sh_type != SHT_RELA || !is_loaded(elf, header->sh_info))
			continue;
		table = elf_getscn(elf, header->sh_link);
		symbols = elf_getdata(table, NULL)->d_buf;
		entries = elf_getdata(section, NULL)->d_buf;
		for (size_t i = 0; i < header->sh_size / sizeof(*entries); i++) {
			const Elf32_Sym *symbol = &symbols[ELF32_R_SYM(entries[i].r_info)];

			visit(&(struct relocation){
				.section = elf32_getshdr(elf_getscn(elf, header->sh_info)),
				.type = ELF32_R_TYPE(entries[i].r_info),
				.place = entries[i].r_offset,
				.target = symbol->st_value + entries[i].r_addend,
				.symbol = elf_strptr(elf, elf32_getshdr(table)->sh_link,
						     symbol->st_name),
				.moves = is_loaded(elf, symbol->st_shndx),
			}, context);
		}
	}
}

static void count_pointer(const struct relocation *relocation, void *count)
{
	*(size_t *)count += relocation->type == R_RISCV_32;
}

/* Tell whether an object has variables or pointers, and give a bound for the latter. */
bool needs_preparing(const char *object, size_t *pointers)
{
	Elf *elf = open_elf(object);
	bool variables = false;

	*pointers = 0;
	visit_relocations(elf, pointers, count_pointer);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf32_Shdr *header = elf32_getshdr(section);

		variables |= header->sh_flags & SHF_WRITE && header->sh_size;
	}
	elf_end(elf);
	return variables || *pointers;
}

struct pointer_table {
	Elf *elf;
	struct tt_kernel_pointer *next;
	struct tt_kernel_pointer *end;
};

static void add_pointer(struct pointer_table *table, const struct relocation *relocation)
{
	uint32_t base = elf32_getehdr(table->elf)->e_entry;

	if (relocation->place % 4)
		errx(EXIT_USAGE, "a pointer to %s is not aligned, so it cannot be relocated",
		     relocation->symbol);
	if (table->next == table->end)
		errx(EXIT_FAILED, "the runtime library holds a pointer to %s", relocation->symbol);
	*table->next++ = (struct tt_kernel_pointer){ relocation->place - base,
						     relocation->target - base };
}

static void check_relocation(const struct relocation *relocation, void *context)
{
	struct pointer_table *table = context;
	const char *symbol = relocation->symbol;

	switch (relocation->type) {
	case R_RISCV_32:
		if (!relocation->moves)
			break;
		if (!(relocation->section->sh_flags & SHF_EXECINSTR)) {
			add_pointer(table, relocation);
			break;
		}
		__attribute__((fallthrough));
	case R_RISCV_HI20:
	case R_RISCV_LO12_I:
	case R_RISCV_LO12_S:
		if (relocation->moves)
			refuse_at(table->elf, relocation->place,
				  format("uses the absolute address of %s, which can move; use lla",
					 symbol));
		break;
	case R_RISCV_PCREL_HI20:
	case R_RISCV_CALL:
	case R_RISCV_CALL_PLT:
	case R_RISCV_JAL:
		if (!relocation->moves)
			refuse_at(table->elf, relocation->place,
				  format("reaches %s, outside the kernel, by a relative address",
					 symbol));
		break;
	default:
		break;
	}
}

/* Fill the table that tt_kernel_prepare() reads. Entries left over change the spare word. */
static void relocate(Elf *elf, const char *path)
{
	const Elf32_Shdr *header = elf32_getshdr(find_section(elf, ".pointers"));
	size_t count = header->sh_size / sizeof(struct tt_kernel_pointer);
	struct tt_kernel_pointer *entries = must(calloc(count + 1, sizeof(*entries)));
	struct pointer_table table = { elf, entries, entries + count };
	size_t size = count * sizeof(*entries);
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	visit_relocations(elf, &table, check_relocation);
	while (table.next < table.end)
		table.next++->place = header->sh_addr + size - elf32_getehdr(elf)->e_entry;
	if (fd < 0 || pwrite(fd, entries, size, header->sh_offset) != (ssize_t)size)
		err(EXIT_FAILED, "%s", path);
	close(fd);
	free(entries);
}

static struct sizes measure(Elf *elf)
{
	struct sizes sizes = {};

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf32_Shdr *header = elf32_getshdr(section);
		uint32_t end = header->sh_addr + header->sh_size - elf32_getehdr(elf)->e_entry;
		const char *name = section_name(elf, section);

		if (!(header->sh_flags & SHF_ALLOC) || !header->sh_size)
			continue;
		if (!strcmp(name, ".text"))
			sizes.code = header->sh_size;
		else if (!strcmp(name, ".rodata") || !strcmp(name, ".pointers") ||
			 !strcmp(name, TT_CHECK_SECTION))
			sizes.constants += header->sh_size;
		else if (!strcmp(name, ".data"))
			sizes.data = header->sh_size;
		else if (!strcmp(name, ".bss"))
			sizes.zeroed = header->sh_size;
		else
			errx(EXIT_USAGE,
			     "section %s is not supported: a kernel has no constructors, thread-local variables or sections of its own",
			     name);
		if (header->sh_addralign > IMAGE_ALIGN)
			errx(EXIT_USAGE, "%s needs alignment to %u bytes, but a kernel has only %d",
			     name, header->sh_addralign, IMAGE_ALIGN);
		if (end > sizes.total)
			sizes.total = end;
	}
	return sizes;
}

void finish_image(const struct unit *unit, const char *path)
{
	Elf *elf = open_elf(path);
	struct sizes sizes = measure(elf);

	if (sizes.total > TT_KERNEL_CODE_SIZE)
		errx(EXIT_USAGE,
		     "%s: region L1 code overflows on %s: %u bytes (code %u, constants %u, data 2 x %u, zeroed %u), and the limit is %u",
		     unit->job->source, core_names[unit->core], sizes.total, sizes.code,
		     sizes.constants, sizes.data, sizes.zeroed, TT_KERNEL_CODE_SIZE);
	check_instructions(unit, elf);
	relocate(elf, path);
	elf_end(elf);
}

static void print_image_sizes(const char *source, Elf *elf)
{
	const Elf32_Nhdr *first = elf_getdata(find_section(elf, ".note.tt_accel"), NULL)->d_buf;
	const struct tt_kernel_note *note = (void *)(first + 1) + ((first->n_namesz + 3) & ~3U);
	struct sizes sizes = measure(elf);
	const struct chip *chip = chips;

	while (chip->arch != note->arch)
		chip++;
	printf("%s: %s %s%s: code %u, constants %u, data %u, zeroed %u; %u of %u bytes\n", source,
	       chip->name, core_names[note->core], note->flags & TT_NOTE_CHECK ? " checked" : "",
	       sizes.code, sizes.constants, sizes.data, sizes.zeroed, sizes.total,
	       TT_KERNEL_CODE_SIZE);
}

void print_sizes(const char *source, const struct bytes *file)
{
	Elf *whole = elf_memory(file->data, file->size), *member;
	Elf_Cmd next = ELF_C_READ_MMAP;

	while ((member = elf_begin(-1, next, whole))) {
		print_image_sizes(source, member);
		next = elf_next(member);
		elf_end(member);
	}
	elf_end(whole);
}
