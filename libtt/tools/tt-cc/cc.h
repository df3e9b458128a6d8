/* SPDX-License-Identifier: MIT */
#ifndef TT_CC_H
#define TT_CC_H

#include <libelf.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#include <abi/kernel.h>

#include "tool.h"

#define CROSS_GCC	"riscv64-unknown-elf-gcc"
#define CROSS_OBJCOPY	"riscv64-unknown-elf-objcopy"

struct chip {
	const char *name;
	uint32_t arch;
	uint32_t pci_device;
	const char *march;
	bool extensions;	/* it has more than RV32IM */
	bool loads_pass_stores;	/* see hw/wormhole/narrow.h */
	uint32_t private_ram[TT_NUM_CORES];
};

struct job {
	const char *source;
	const char *share;	/* the folder of the runtime */
	const char *firmware;	/* the folder of the device library */
	struct strings folders;	/* where headers are looked for: the source's, then each -I */
	struct strings flags;	/* for the compiler */
	uint32_t chips;		/* a bit for each of chips[] */
	uint32_t cores;		/* a bit for each core */
	bool plain;
	bool checked;
};

/* One compilation, which makes one ELF file. */
struct unit {
	const struct job *job;
	const struct chip *chip;
	enum tt_core_id core;
	bool checked;
	bool l1_stack;		/* private RAM may be too small for it */
	char *elf;
	char *deps;
	char *log;
	pid_t pid;
};

struct result {
	struct bytes file;
	struct bytes warnings;
	struct strings deps;
};

/* In bytes. What it may come to is UINT32_MAX if nothing bounds it. */
struct stack_need {
	uint32_t least;
	uint32_t most;
};

#define NUM_CHIPS 2
extern const struct chip chips[NUM_CHIPS];
extern const char *const core_names[TT_NUM_CORES];

/* build.c */
int build(const struct job *job, struct result *result);

/* image.c */
Elf *open_elf(const char *path);
Elf_Scn *find_section(Elf *elf, const char *name);
uint32_t symbol_value(Elf *elf, const char *name);
bool needs_preparing(const char *object, size_t *pointers);
void finish_image(const struct unit *unit, const char *path);
void print_sizes(const char *source, const struct bytes *file);

/* check.c */
void refuse_at(Elf *elf, uint32_t address, const char *reason) __attribute__((noreturn));
void check_instructions(const struct unit *unit, Elf *elf);

/* stack.c */
struct stack_need measure_stack(Elf *elf);

/* cache.c */
char *cache_path(const struct job *job);
bool cache_load(const struct job *job, const char *path, struct result *result);
void cache_store(const struct job *job, const char *path, const struct result *result,
		 const struct timespec *started);

#endif
