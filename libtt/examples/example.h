/* SPDX-License-Identifier: MIT */
/* What the examples share. Each exits 0 on success, 1 on failure and 2 on bad usage or input. */
#ifndef TT_EXAMPLE_H
#define TT_EXAMPLE_H

#include <stdbool.h>
#include <tt/tt.h>

#include "tool.h"

void *example_alloc(size_t size);
/* The next of a fixed sequence of floats. */
float example_random(float low, float high);
/* Write a file, unless @path is NULL. */
void example_save(const char *path, const void *data, size_t size);

struct example_options {
	const char *out;	/* --out FILE */
	uint32_t flags;		/* TT_PROGRAM_CHECK, for --check */
	uint32_t tiles;		/* --tiles N */
};

/* Parse the command line of an example that has no other options. @tiles is the default. */
struct example_options example_options(int argc, char **argv, const char *summary, uint32_t tiles);

/* For the other examples. These end the program if @text will not do. */
double parse_real(const char *option, const char *text, double min, double max);
/* The index of @text among @words, which end with NULL. */
int parse_choice(const char *option, const char *text, const char *const *words);
/* Print @usage: as help, or as an error. */
void exit_with_usage(const char *usage, bool asked) __attribute__((noreturn));

#define PARSE_CHOICE(option, text, ...) \
	parse_choice(option, text, (const char *const[]){ __VA_ARGS__, NULL })

#endif
