// SPDX-License-Identifier: MIT
/* From a core's address to the line that the kernel's author wrote. */
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

/* Every kernel is compiled as part of this file, which lies in the device library's folder. */
#define UNIT_NAME "kernel/start.c"

#define RV32_ELF_MAGIC ELFMAG "\1\1\1"

struct debug_info {
	Dwarf *dwarf;
	Dwarf_Addr base;	/* the address that the entry was linked at */
	Dwarf_Die unit;
	const char *library;	/* how the paths of its files begin */
	size_t library_length;
};

static bool has_build_id(Elf *elf, const char *hex)
{
	const uint8_t *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&id);

	if (size <= 0 || strlen(hex) != 2 * (size_t)size)
		return false;
	for (ssize_t i = 0; i < size; i++) {
		char digits[3];

		snprintf(digits, sizeof(digits), "%02x", id[i]);
		if (memcmp(digits, hex + 2 * i, 2) != 0)
			return false;
	}
	return true;
}

/* The ELF may be the whole file, a member of an archive, or embedded in a host program. */
static Elf *find_elf(char *bytes, size_t size, const char *build_id)
{
	char *end = bytes + size, *at = bytes;

	for (; (at = memmem(at, end - at, RV32_ELF_MAGIC, strlen(RV32_ELF_MAGIC))); at++) {
		Elf *elf = elf_memory(at, end - at);

		if (elf && has_build_id(elf, build_id))
			return elf;
		elf_end(elf);
	}
	return NULL;
}

/* The path is another process's word, and merely opening a device can do harm. */
static char *map_regular_file(const char *path, size_t *size)
{
	struct stat status;
	void *bytes;
	int fd;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return NULL;
	*size = status.st_size;
	bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	close(fd);
	return bytes == MAP_FAILED ? NULL : bytes;
}

static bool find_unit(struct debug_info *info)
{
	Dwarf_CU *cu = NULL;

	while (!dwarf_get_units(info->dwarf, cu, &cu, NULL, NULL, &info->unit, NULL)) {
		const char *name = dwarf_diename(&info->unit) ?: "";
		size_t length = strlen(name) - strlen(UNIT_NAME);

		if (strlen(name) > strlen(UNIT_NAME) && !strcmp(name + length, UNIT_NAME)) {
			info->library = name;
			info->library_length = length;
			return true;
		}
	}
	return false;
}

static bool is_authors(const struct debug_info *info, const char *file)
{
	return file && strncmp(file, info->library, info->library_length) != 0;
}

static void set_place(struct report_place *place, const char *file, int line, const char *call)
{
	if (!file)
		return;
	while (!strncmp(file, "./", 2))
		file += 2;
	place->file = strdup(file);
	place->line = line;
	/* Names that begin like this are the library's own, behind a macro. */
	place->call = call && strncmp(call, "tt_", 3) != 0 ? strdup(call) : NULL;
}

static Dwarf_Word attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute found;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(die, name, &found), &value);
	return value;
}

/* Find the innermost inlined call around @address that the author wrote, or return false. */
static bool place_call(struct debug_info *info, Dwarf_Addr address, struct report_place *place)
{
	const char *call_file = NULL;
	Dwarf_Die scope, call;
	Dwarf_Files *files;
	int end;

	/* dwarf_getscopes() would give the abstract function's scopes, and it leaks on damage. */
	end = dwarf_getsrcfiles(&info->unit, &files, NULL) ?: dwarf_child(&info->unit, &scope);
	while (!end) {
		const char *file;

		if (dwarf_haspc(&scope, address) <= 0) {
			end = dwarf_siblingof(&scope, &scope);
			continue;
		}
		file = dwarf_filesrc(files, attribute(&scope, DW_AT_call_file), NULL, NULL);
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && is_authors(info, file)) {
			call = scope;
			call_file = file;
		}
		end = dwarf_child(&scope, &scope);
	}
	if (call_file)
		set_place(place, call_file, (int)attribute(&call, DW_AT_call_line),
			  dwarf_diename(&call));
	return call_file;
}

static void place_address(struct debug_info *info, Dwarf_Addr address, struct report_place *place)
{
	Dwarf_Line *row = dwarf_getsrc_die(&info->unit, address);
	const char *file = dwarf_linesrc(row, NULL, NULL);
	int line = 0;

	dwarf_lineno(row, &line);
	if (is_authors(info, file) || !place_call(info, address, place))
		set_place(place, file, line, NULL);
}

/* For a core that has not been seen since it started. */
static void place_start(struct debug_info *info, struct report_place *place)
{
	Dwarf_Die die;
	int line;

	for (int end = dwarf_child(&info->unit, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (!strcmp(dwarf_diename(&die) ?: "", "kernel_main") &&
		    !dwarf_decl_line(&die, &line) && is_authors(info, dwarf_decl_file(&die))) {
			set_place(place, dwarf_decl_file(&die), line, NULL);
			return;
		}
	}
}

static void place_cores(struct tt_report *report, const struct report_kernel *kernel,
			struct debug_info *info)
{
	const struct report_core *last = NULL;

	for (uint32_t i = 0; i < report->num_tiles; i++) {
		for_each_core(report->tiles[i], core) {
			if (core->kernel != kernel || core->dump.state == TT_CORE_IDLE)
				continue;
			if (last && last->dump.pc == core->dump.pc)
				set_place(&core->place, last->place.file, last->place.line,
					  last->place.call);
			else if (core->dump.pc)
				place_address(info, core->dump.pc - kernel->entry + info->base,
					      &core->place);
			else
				place_start(info, &core->place);
			last = core;
		}
	}
}

static void place_kernel(struct tt_report *report, struct report_kernel *kernel)
{
	struct debug_info info = {};
	GElf_Ehdr header;
	size_t size;
	char *bytes;
	Elf *elf;

	bytes = *kernel->build_id ? map_regular_file(kernel->file, &size) : NULL;
	if (!bytes)
		return;
	elf = find_elf(bytes, size, kernel->build_id);
	kernel->found = elf;
	info.dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
	if (info.dwarf && gelf_getehdr(elf, &header) && find_unit(&info)) {
		info.base = header.e_entry;
		place_cores(report, kernel, &info);
	}
	dwarf_end(info.dwarf);
	elf_end(elf);
	munmap(bytes, size);
}

/* A place that cannot be found, for whatever reason, stays unknown. */
void tt_report_find_places(struct tt_report *report)
{
	tt_start_libelf();
	for (uint32_t i = 0; i < report->num_programs; i++) {
		for (int core = 0; core < DRM_TT_NUM_CORES; core++)
			place_kernel(report, &report->programs[i]->kernels[core]);
	}
}
