// SPDX-License-Identifier: MIT
/* Compile and link each unit in a process of its own, and gather the results. */
#include <ar.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <kernel/note.h>

#include "cc.h"

#define MAX_UNITS (NUM_CHIPS * TT_NUM_CORES * 2)

/* What checks take of private RAM, at the most. */
#define CHECKER_SIZE 512

static uint32_t private_stack_size(const struct chip *chip, enum tt_core_id core)
{
	return chip->private_ram[core] - TT_KERNEL_PRIVATE_SIZE - TT_FIRMWARE_PRIVATE_SIZE;
}

/* Every chip offers what the first has, so that the same sources serve all. */
static uint32_t stack_size(const struct unit *unit)
{
	return private_stack_size(&chips[0], unit->core);
}

static bool needs_l1_stack(const struct unit *unit, uint32_t bytes)
{
	uint32_t room = private_stack_size(unit->chip, unit->core);

	return room < stack_size(unit) && (uint64_t)bytes + unit->checked * CHECKER_SIZE > room;
}

static void compile(const struct unit *unit, const char *object)
{
	const struct job *job = unit->job;
	struct strings argv = {};

	strings_add(&argv, CROSS_GCC, format("-march=%s", unit->chip->march), "-mabi=ilp32",
		    "-mcmodel=medany", "-std=gnu11", "-O2", "-g1", "-pipe", "-fwhole-program",
		    "-ffreestanding", "-fbuiltin", "-fno-math-errno",
		    /* Kernels cast L1 addresses to any type, and L1 begins at 0. */
		    "-fno-strict-aliasing", "-fno-delete-null-pointer-checks",
		    "--param=min-pagesize=0", "-fmacro-prefix-map=./=", "-Wall",
		    "-Werror=implicit-function-declaration",
		    format("-Werror=frame-larger-than=%u", stack_size(unit)),
		    format("-DTT_CORE=%d", unit->core), format("-DTT_ARCH=%u", unit->chip->arch),
		    format("-DTT_CHIP=%#x", unit->chip->pci_device));
	if (unit->l1_stack)
		strings_add(&argv, "-DTT_L1_STACK=1");
	/* With -pg, each function lets the library measure the stack. */
	if (unit->checked)
		strings_add(&argv, "-DTT_CHECK=1", "-pg");
	strings_add_all(&argv, job->flags.items);
	for (size_t i = 1; i < job->folders.count; i++)
		strings_add(&argv, format("-I%s", job->folders.items[i]));
	strings_add(&argv, "-MMD", "-MT", "kernel", "-MF", unit->deps, "-include", job->source,
		    "-c", format("%s/kernel/start.c", job->firmware), "-o", object);
	if (!run_program(&argv))
		return;

	if (strstr(read_scratch(unit->log).data, "[-Werror=frame-larger-than="))
		warnx("region stack overflows: the limit on %s is %u bytes; make arrays static",
		      core_names[unit->core], stack_size(unit));
	exit(EXIT_USAGE);
}

static void link_image(const struct unit *unit, const char *object, const char *linked)
{
	uint32_t firmware_frames = TT_FIRMWARE_PRIVATE_SIZE - TT_FIRMWARE_VARIABLES_SIZE;
	struct strings argv = {};
	size_t pointers;

	/* Any longer -march would select the 64-bit libgcc. */
	strings_add(&argv, CROSS_GCC, "-march=rv32im", "-mabi=ilp32", "-nostdlib",
		    "-fno-use-linker-plugin",
		    "-Wl,--emit-relocs,--nmagic,--no-warn-rwx-segments,--build-id=md5");
	if (needs_preparing(object, &pointers))
		strings_add(&argv, "-Wl,--undefined=tt_kernel_prepare");
	strings_add(&argv, format("-Wl,--defsym=tt_pointers_size=%zu",
				  pointers * sizeof(struct tt_kernel_pointer)),
		    format("-Wl,--defsym=tt_stack_size=%u",
			   unit->l1_stack ? stack_size(unit) + firmware_frames : 0),
		    "-T", format("%s/kernel/kernel.ld", unit->job->firmware), object, "-lgcc",
		    format("%s/runtime.a", unit->job->share), "-o", linked);
	if (run_program(&argv))
		exit(EXIT_USAGE);
}

/* Returns how much stack it may need. */
static uint32_t make_image(const struct unit *unit, const char *object, const char *linked)
{
	struct stack_need need;
	Elf *elf;

	compile(unit, object);
	link_image(unit, object, linked);
	elf = open_elf(linked);
	need = measure_stack(elf);
	elf_end(elf);
	if (need.least > stack_size(unit))
		errx(EXIT_USAGE,
		     "%s: region stack overflows on %s: nested calls need %u bytes, and the limit is %u; make arrays static",
		     unit->job->source, core_names[unit->core], need.least, stack_size(unit));
	return need.most;
}

static void __attribute__((noreturn)) build_unit(struct unit *unit)
{
	char *object = scratch_file(), *linked = scratch_file();
	struct strings strip = {};

	if (dup2(open(unit->log, O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO) < 0)
		err(EXIT_FAILED, "%s", unit->log);
	unit->l1_stack = needs_l1_stack(unit, 0);
	if (needs_l1_stack(unit, make_image(unit, object, linked)) && !unit->l1_stack) {
		unit->l1_stack = true;
		/* The compiler will say it all again. */
		if (ftruncate(STDERR_FILENO, 0))
			err(EXIT_FAILED, "%s", unit->log);
		make_image(unit, object, linked);
	}
	finish_image(unit, linked);
	strings_add(&strip, CROSS_OBJCOPY, "--remove-relocations=*", linked, unit->elf);
	exit(run_program(&strip) ? EXIT_FAILED : 0);
}

static size_t list_units(const struct job *job, struct unit *units)
{
	size_t count = 0;

	for (int i = 0; i < MAX_UNITS; i++) {
		int core = i % TT_NUM_CORES, chip = i / TT_NUM_CORES / 2;
		bool checked = i / TT_NUM_CORES % 2;

		if (!(job->chips & 1 << chip) || !(job->cores & 1 << core) ||
		    !(checked ? job->checked : job->plain))
			continue;
		units[count++] = (struct unit){
			.job = job,
			.chip = &chips[chip],
			.core = core,
			.checked = checked,
			.elf = scratch_file(),
			.deps = scratch_file(),
			.log = scratch_file(),
		};
	}
	return count;
}

static void add_dep(struct strings *deps, const char *path)
{
	for (size_t i = 0; i < deps->count; i++) {
		if (!strcmp(deps->items[i], path))
			return;
	}
	strings_add(deps, path);
}

/* Split the compiler's make rule into paths, in place. */
static void add_rule_deps(struct strings *deps, char *rule)
{
	char *word = rule, *out = rule;

	for (const char *in = strchr(rule, ':') + 1; *in; in++) {
		if ((*in == '\\' && in[1] && strchr(" \t#", in[1])) || !strncmp(in, "$$", 2)) {
			*out++ = *++in;
		} else if (*in == ' ' || *in == '\n' || (*in == '\\' && in[1] == '\n')) {
			*out++ = '\0';
			if (*word)
				add_dep(deps, word);
			word = out;
		} else {
			*out++ = *in;
		}
	}
}

static struct bytes archive(const struct unit *units, size_t count)
{
	struct bytes bytes;
	FILE *file = must(open_memstream(&bytes.data, &bytes.size));

	fputs(ARMAG, file);
	for (const struct unit *unit = units; unit < units + count; unit++) {
		struct bytes elf = read_scratch(unit->elf);
		char *name = format("%.5s-%s%s/", unit->chip->name, core_names[unit->core],
				    unit->checked ? "-c" : "");

		fprintf(file, "%-16s%-12d%-6d%-6d%-8o%-10zu" ARFMAG, name, 0, 0, 0, 0644, elf.size);
		/* The NUL after the bytes pads them to an even size. */
		fwrite(elf.data, 1, elf.size + elf.size % 2, file);
		free(elf.data);
		free(name);
	}
	fclose(file);
	return bytes;
}

/* Wait for all units. They mostly say the same, so keep each distinct message once. */
static int wait_for_units(const struct unit *units, size_t count, struct bytes *warnings)
{
	FILE *all = must(open_memstream(&warnings->data, &warnings->size));
	int worst = 0;

	for (const struct unit *unit = units; unit < units + count; unit++) {
		struct bytes log;
		int status;

		if (waitpid(unit->pid, &status, 0) < 0)
			err(EXIT_FAILED, "waitpid");
		if (worst)
			continue;
		worst = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
		log = read_scratch(unit->log);
		fflush(all);
		if (!strstr(warnings->data, log.data))
			fputs(log.data, all);
		if (WIFSIGNALED(status))
			fprintf(all, "tt-cc: %s\n", strsignal(WTERMSIG(status)));
		free(log.data);
	}
	fclose(all);
	return worst;
}

int build(const struct job *job, struct result *result)
{
	struct unit units[MAX_UNITS];
	size_t count = list_units(job, units);
	int status;

	for (struct unit *unit = units; unit < units + count; unit++) {
		unit->pid = fork();
		if (unit->pid < 0)
			err(EXIT_FAILED, "fork");
		if (!unit->pid)
			build_unit(unit);
	}
	status = wait_for_units(units, count, &result->warnings);
	if (status)
		return status;

	result->file = count == 1 ? read_scratch(units->elf) : archive(units, count);
	for (size_t i = 0; i < count; i++)
		add_rule_deps(&result->deps, read_scratch(units[i].deps).data);
	add_dep(&result->deps, format("%s/kernel/kernel.ld", job->firmware));
	add_dep(&result->deps, format("%s/runtime.a", job->share));
	return 0;
}
