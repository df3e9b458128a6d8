// SPDX-License-Identifier: MIT
/* Reading what tt-cc makes, which firmware/kernel/note.h describes. None of it is trusted. */
#include <elfutils/libdwelf.h>
#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <abi/check.h>

#include "internal.h"

#define MAX_FILE_SIZE	(256 << 20)
/* Above any chip's L1. The driver applies the exact limit. */
#define MAX_IMAGE_SIZE	(16 << 20)

struct loader {
	const struct tt_device *dev;
	const char *name;
	uint32_t first_core;
	uint32_t num_cores;
	bool checked;
	struct tt_image *images;	/* indexed by core */
	struct tt_kernel_note other;	/* of an image that was passed over */
};

const char *tt_kernel_name(const struct tt_kernel *kernel)
{
	return kernel->path ?: "kernel";
}

static int refuse_broken(const struct loader *loader, const char *how)
{
	return tt_fail(-ENOEXEC, "%s is truncated or damaged: %s", loader->name, how);
}

static int read_note(const struct loader *loader, Elf *elf, struct tt_kernel_note *note)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		size_t next = 0, owner, body;
		GElf_Shdr header;
		GElf_Nhdr entry;
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
			continue;
		data = elf_getdata(section, NULL);
		while ((next = gelf_getnote(data, next, &entry, &owner, &body))) {
			if (entry.n_namesz != sizeof(TT_NOTE_OWNER) ||
			    memcmp(data->d_buf + owner, TT_NOTE_OWNER, entry.n_namesz) != 0)
				continue;
			if (entry.n_type > TT_NOTE_VERSION)
				return tt_fail(-ENOEXEC,
					       "%s has format version %u, newer than this library's %d",
					       loader->name, entry.n_type, TT_NOTE_VERSION);
			if (entry.n_descsz < sizeof(*note))
				return refuse_broken(loader, "its note is too short");
			memcpy(note, data->d_buf + body, sizeof(*note));
			return note->arch && note->core < DRM_TT_NUM_CORES && note->noc < 2 ?
				       0 : refuse_broken(loader, "its note makes no sense");
		}
	}
	return tt_fail(-ENOEXEC, "%s was not made by tt-cc: it has no " TT_NOTE_OWNER " note",
		       loader->name);
}

static int read_segments(const struct loader *loader, Elf *elf, const GElf_Ehdr *header,
			 struct tt_image *image)
{
	size_t file_size;
	const char *file = elf_rawfile(elf, &file_size);

	for (int i = 0; i < header->e_phnum; i++) {
		uint64_t at, end, mem_end;
		GElf_Phdr segment;
		void *grown;

		if (!gelf_getphdr(elf, i, &segment))
			return refuse_broken(loader, "a program header is missing");
		if (segment.p_type != PT_LOAD || !segment.p_memsz)
			continue;
		if (segment.p_vaddr < header->e_entry || segment.p_filesz > segment.p_memsz)
			return refuse_broken(loader, "a segment is out of place");
		mem_end = segment.p_vaddr - header->e_entry + segment.p_memsz;
		if (mem_end > MAX_IMAGE_SIZE)
			return refuse_broken(loader, "a segment is far larger than L1");
		image->mem_size = MAX(image->mem_size, mem_end);
		if (!segment.p_filesz)
			continue;

		at = segment.p_paddr - header->e_entry;
		end = at + segment.p_filesz;
		if (segment.p_paddr < header->e_entry + image->size || end > mem_end ||
		    (at && !image->size))
			return refuse_broken(loader, "a segment is out of place");
		if (segment.p_offset + segment.p_filesz > file_size)
			return refuse_broken(loader, "a segment passes the end of the file");

		grown = realloc(image->data, end);
		if (!grown)
			return tt_fail_memory();
		memset(grown + image->size, 0, at - image->size);
		memcpy(grown + at, file + segment.p_offset, segment.p_filesz);
		image->data = grown;
		image->size = end;
	}
	return image->size ? 0 : refuse_broken(loader, "it has no code");
}

static int read_sections(const struct loader *loader, Elf *elf, const GElf_Ehdr *header,
			 struct tt_image *image)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		const Elf_Data *data;
		const char *name;
		GElf_Shdr entry;

		name = gelf_getshdr(section, &entry) ?
			       elf_strptr(elf, header->e_shstrndx, entry.sh_name) : NULL;
		if (name && !strcmp(name, TT_CHECK_SECTION) && entry.sh_size) {
			image->check_offset = entry.sh_addr - header->e_entry;
			if (image->check_offset + sizeof(struct tt_check_config) > image->size)
				return refuse_broken(loader, "a section is out of place");
		}
		if (!name || strcmp(name, ".tt_names") != 0 || !entry.sh_size || image->names)
			continue;
		data = elf_rawdata(section, NULL);
		if (!data || !data->d_buf)
			return refuse_broken(loader, "its names are missing");
		image->names = malloc(data->d_size);
		if (!image->names)
			return tt_fail_memory();
		memcpy(image->names, data->d_buf, data->d_size);
		image->names_size = data->d_size;
	}
	return 0;
}

static void read_build_id(Elf *elf, struct tt_image *image)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	if (size > 0 && (size_t)size <= sizeof(image->build_id)) {
		memcpy(image->build_id, id, size);
		image->build_id_size = size;
	}
}

void tt_image_release(struct tt_image *image)
{
	/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it misses that consider_image() swaps them. */
	free(image->data);
	free(image->names);
	/* NOLINTEND(clang-analyzer-unix.Malloc) */
}

static int consider_image(struct loader *loader, Elf *elf)
{
	const struct drm_tt_device *info = &loader->dev->info;
	struct tt_kernel_note note = {};
	struct tt_image *image, found = {};
	GElf_Ehdr header;
	size_t size = 0;
	int ret;

	if (!gelf_getehdr(elf, &header))
		return tt_fail(-ENOEXEC, "%s is not a whole ELF file: compile it with tt-cc",
			       loader->name);
	if (header.e_machine != EM_RISCV || header.e_type != ET_EXEC ||
	    header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_ident[EI_DATA] != ELFDATA2LSB)
		return tt_fail(-ENOEXEC, "%s is not an RV32 RISC-V program: compile it with tt-cc",
			       loader->name);
	if (!elf_rawfile(elf, &size) || header.e_shoff + header.e_shnum * sizeof(Elf32_Shdr) > size)
		return refuse_broken(loader, "its section headers pass the end of the file");
	ret = read_note(loader, elf, &note);
	if (ret)
		return ret;

	if (note.arch != info->arch || note.core - loader->first_core >= loader->num_cores) {
		if (loader->other.arch != info->arch)
			loader->other = note;
		return 0;
	}
	if (note.kernel_abi > info->kernel_abi)
		return tt_fail(-ENOEXEC,
			       "%s needs kernel ABI %u, but the card's firmware has only %u: update the driver",
			       loader->name, note.kernel_abi, info->kernel_abi);

	image = &loader->images[note.core];
	if (image->data && !!(note.flags & TT_NOTE_CHECK) != loader->checked)
		return 0;
	ret = read_segments(loader, elf, &header, &found) ?:
	      read_sections(loader, elf, &header, &found);
	if (!ret) {
		struct tt_image earlier = *image;

		*image = found;
		image->note = note;
		read_build_id(elf, image);
		found = earlier;
	}
	tt_image_release(&found);
	return ret;
}

static int check_complete(const struct loader *loader)
{
	const struct tt_kernel_note *other = &loader->other;
	const char *role = tt_core_role(loader->first_core);
	uint32_t arch = loader->dev->info.arch;

	for (uint32_t i = 0; i < loader->num_cores; i++) {
		const struct tt_image *image = &loader->images[loader->first_core + i];

		if (!image->data && (i || !other->arch))
			return refuse_broken(loader, "a core's image is missing");
		if (!image->data && other->arch != arch)
			return tt_fail(-ENOEXEC,
				       "%s was built for %s, but the card is %s: use tt-cc --chip %s",
				       loader->name, tt_arch_name(other->arch), tt_arch_name(arch),
				       tt_arch_name(arch));
		if (!image->data)
			return tt_fail(-ENOEXEC,
				       "%s was built for %s, but is given to %s: use tt-cc --core %s",
				       loader->name, tt_core_role(other->core), role, role);
		if (loader->checked && !(image->note.flags & TT_NOTE_CHECK))
			return tt_fail(-ENOEXEC,
				       "%s has no checks: use tt-cc --check or --with-check",
				       loader->name);
	}
	return 0;
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

void tt_start_libelf(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, start_libelf);
}

static int load_bytes(struct loader *loader, const void *data, size_t size)
{
	Elf_Cmd next = ELF_C_READ_MMAP;
	Elf *whole, *member;
	int ret = 0;

	tt_start_libelf();
	whole = elf_memory((char *)data, size);
	if (elf_kind(whole) != ELF_K_AR) {
		ret = consider_image(loader, whole);
	} else {
		size_t end = SARMAG;

		while (!ret && (member = elf_begin(-1, next, whole))) {
			size_t length = 0;

			elf_rawfile(member, &length);
			end = elf_getbase(member) + length;
			ret = consider_image(loader, member);
			next = elf_next(member);
			elf_end(member);
		}
		/* Or else a file that was cut short could pass for one built for another chip. */
		if (!ret && end != size && end + end % 2 != size)
			ret = refuse_broken(loader, "it does not end with a whole image");
	}
	elf_end(whole);
	return ret ?: check_complete(loader);
}

static int load_file(struct loader *loader, int fd)
{
	struct stat status;
	ssize_t size;
	void *data;
	int ret;

	if (fstat(fd, &status))
		return tt_fail_errno("%s", loader->name);
	if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_SIZE)
		return tt_fail(-ENOEXEC, "%s is not a regular file of at most %d MiB", loader->name,
			       MAX_FILE_SIZE >> 20);
	data = malloc(status.st_size + 1);
	if (!data)
		return tt_fail_memory();
	size = TEMP_FAILURE_RETRY(read(fd, data, status.st_size));
	ret = size < 0 ? tt_fail_errno("%s", loader->name) : load_bytes(loader, data, size);
	free(data);
	return ret;
}

/* Fill in @images for the kernel's cores. The caller releases them, even after a failure. */
int tt_image_load(const struct tt_device *dev, const struct tt_kernel *kernel, uint32_t first_core,
		  uint32_t num_cores, bool checked, struct tt_image *images)
{
	struct loader loader = {
		.dev = dev,
		.name = tt_kernel_name(kernel),
		.first_core = first_core,
		.num_cores = num_cores,
		.checked = checked,
		.images = images,
	};
	int fd, ret;

	if (kernel->data && kernel->end < kernel->data)
		return tt_fail(-EINVAL, "%s ends before it begins", loader.name);
	if (kernel->data)
		return load_bytes(&loader, kernel->data, kernel->end - kernel->data);
	if (!kernel->path)
		return 0;

	fd = open(kernel->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return tt_fail_errno("%s", loader.name);
	ret = load_file(&loader, fd);
	close(fd);
	return ret;
}
