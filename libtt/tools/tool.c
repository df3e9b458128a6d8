// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool.h"

void *must(void *allocation)
{
	if (!allocation)
		errx(EXIT_FAILED, "out of memory");
	return allocation;
}

char *format_list(const char *fmt, va_list args)
{
	char *text;

	return must(vasprintf(&text, fmt, args) < 0 ? NULL : text);
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = format_list(fmt, args);
	va_end(args);
	return text;
}

void strings_add_all(struct strings *list, const char *const *items)
{
	for (; items && *items; items++) {
		list->items = must(reallocarray(list->items, list->count + 2, sizeof(char *)));
		list->items[list->count++] = *items;
		list->items[list->count] = NULL;
	}
}

/* Decimal or 0x hexadecimal: a leading zero does not mean octal. */
static int base_of(const char *text)
{
	return strpbrk(text, "xX") ? 16 : 10;
}

uint32_t parse_number(const char *what, const char *text, uint32_t min, uint32_t max)
{
	char *end;
	unsigned long long value = strtoull(text, &end, base_of(text));

	if (!isdigit((unsigned char)*text) || *end || value < min || value > max)
		errx(EXIT_USAGE, "%s must be a number from %u to %u, not \"%s\"", what, min, max,
		     text);
	return value;
}

uint32_t parse_word(const char *what, const char *text)
{
	long long value;
	char *end;

	if (strchr(text, '.')) {
		float real = strtof(text, &end);
		uint32_t bits;

		memcpy(&bits, &real, sizeof(bits));
		if (!*end && isfinite(real))
			return bits;
	} else {
		value = strtoll(text, &end, base_of(text));
		if (*text && !*end && value >= INT32_MIN && value <= UINT32_MAX)
			return value;
	}
	errx(EXIT_USAGE, "%s must be a 32-bit integer or a float such as 1.5, not \"%s\"", what,
	     text);
}

char *install_prefix(void)
{
	char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		err(EXIT_FAILED, "/proc/self/exe");
	return dirname(dirname(self));
}

char *cache_folder(const char *name)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char *folder;

	if (base && *base == '/')
		folder = format("%s/tt_accel/%s/", base, name);
	else if (home)
		folder = format("%s/.cache/tt_accel/%s/", home, name);
	else
		return NULL;

	for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(folder, 0700);
		*slash = '/';
	}
	return folder;
}

char *scratch_file(void)
{
	int fd = memfd_create(program_invocation_short_name, 0);

	if (fd < 0)
		err(EXIT_FAILED, "cannot create a scratch file");
	return format("/proc/self/fd/%d", fd);
}

int read_file(const char *path, struct bytes *bytes)
{
	FILE *file = fopen(path, "re");
	struct stat status;
	int ret;

	if (!file)
		return -1;
	ret = fstat(fileno(file), &status);
	if (!ret) {
		bytes->data = must(calloc(1, status.st_size + 1));
		bytes->size = fread(bytes->data, 1, status.st_size, file);
		if (ferror(file)) {
			free(bytes->data);
			ret = -1;
		}
	}
	fclose(file);
	return ret;
}

struct bytes read_scratch(const char *path)
{
	struct bytes bytes;

	if (read_file(path, &bytes))
		err(EXIT_FAILED, "%s", path);
	return bytes;
}

int spawn_program(pid_t *pid, const char **argv)
{
	/* If our parent left this ignored, Linux would discard the child's status. */
	signal(SIGCHLD, SIG_DFL);
	return posix_spawnp(pid, argv[0], NULL, NULL, (char *const *)argv, environ);
}

pid_t start_program(const struct strings *argv)
{
	pid_t pid;

	errno = spawn_program(&pid, argv->items);
	if (errno)
		err(EXIT_FAILED, "cannot run %s", argv->items[0]);
	return pid;
}

int wait_program(pid_t pid, const char *name)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
		err(EXIT_FAILED, "cannot wait for %s", name);
	if (WIFSIGNALED(status))
		errx(EXIT_FAILED, "%s: %s", name, strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status);
}

int run_program(const struct strings *argv)
{
	return wait_program(start_program(argv), argv->items[0]);
}
