/* SPDX-License-Identifier: MIT */
/* What the command-line programs share. */
#ifndef TT_TOOL_H
#define TT_TOOL_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Exit statuses, beside 0. */
#define EXIT_FAILED	1
#define EXIT_USAGE	2

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct strings {
	const char **items;	/* ends with NULL */
	size_t count;
};

struct bytes {
	char *data;		/* followed by a NUL */
	size_t size;
};

/* Return -1, with errno set, if a regular file cannot be read. */
int read_file(const char *path, struct bytes *bytes);
/* Start a program from the PATH, and return 0 or an errno. */
int spawn_program(pid_t *pid, const char **argv);

/* In check.c: if a call has failed, show libtt's message and any report. Give an exit status. */
int complain(int ret);
/* Likewise, but a failure ends the program. */
void check(int ret);

/*
 * In progress.c: if standard error is a terminal, say there what the program has been doing for
 * over a second. Call progress_init() before any output. @what must last, and @total may be 0.
 */
void progress_init(void);
void progress(const char *what, uint64_t done, uint64_t total);
void progress_end(void);

/* This user's cache folder @name, made if need be, with a final slash; or NULL. */
char *cache_folder(const char *name);

/* These end the program if they fail. */
void *must(void *allocation);
char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
char *format_list(const char *fmt, va_list args);
void strings_add_all(struct strings *list, const char *const *items);
uint32_t parse_number(const char *what, const char *text, uint32_t min, uint32_t max);
/* A kernel's argument: unsigned, negative, or a float if it has a decimal point. */
uint32_t parse_word(const char *what, const char *text);
/* The folder above the one that holds this program. */
char *install_prefix(void);
/* A path to a new file in memory, which child processes can open too. */
char *scratch_file(void);
struct bytes read_scratch(const char *path);
pid_t start_program(const struct strings *argv);
/* These return the program's exit status. */
int wait_program(pid_t pid, const char *name);
int run_program(const struct strings *argv);

#define strings_add(list, ...) strings_add_all(list, (const char *const[]){ __VA_ARGS__, NULL })

#endif
