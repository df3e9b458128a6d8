// SPDX-License-Identifier: MIT
/*
 * printf for a kernel's arguments. Neither the format nor the arguments can be trusted, so each
 * conversion is taken apart and built anew for the type that its argument really has.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "print.h"

#define MAX_WIDTH	4096

struct arguments {
	const struct drm_tt_print_arg *next;
	const struct drm_tt_print_arg *end;
};

struct conversion {
	char flags[8];
	int width;		/* negative to pad on the right */
	int precision;		/* negative if there is none */
	unsigned int bits;	/* 8 or 16 after hh or h */
	char type;
};

/* Take an argument and the bytes after it, or return NULL if they are not all there. */
static const struct drm_tt_print_arg *take(struct arguments *args)
{
	const struct drm_tt_print_arg *arg = args->next;
	size_t units = 1;

	if (arg == args->end || arg->kind > DRM_TT_PRINT_FLOATS)
		return NULL;
	if (arg->kind >= DRM_TT_PRINT_STRING)
		units += ((size_t)arg->low + sizeof(*arg) - 1) / sizeof(*arg);
	if (units > (size_t)(args->end - arg))
		return NULL;
	args->next += units;
	return arg;
}

static int parse_width(const char **format, struct arguments *args)
{
	long width = 0;

	if (**format == '*') {
		const struct drm_tt_print_arg *arg = take(args);

		width = arg ? (int32_t)arg->low : 0;
		++*format;
	} else if (isdigit((unsigned char)**format)) {
		width = strtol(*format, (char **)format, 10);
	}
	return width > MAX_WIDTH ? MAX_WIDTH : width < -MAX_WIDTH ? -MAX_WIDTH : (int)width;
}

/* Parse what follows a '%', and return where its type stands. */
static const char *parse(const char *format, struct arguments *args, struct conversion *how)
{
	*how = (struct conversion){ .precision = -1 };
	for (; *format && strchr("-+ #0", *format); format++) {
		if (!strchr(how->flags, *format))
			how->flags[strlen(how->flags)] = *format;
	}
	how->width = parse_width(&format, args);
	if (*format == '.') {
		format++;
		how->precision = parse_width(&format, args);
	}
	if (*format == 'h')
		how->bits = format[1] == 'h' ? 8 : 16;
	format += strspn(format, "hlLjzt");
	how->type = *format;
	return format;
}

static const char *build(char spec[static 16], const struct conversion *how, const char *length,
			 char type)
{
	sprintf(spec, "%%%s*.*%s%c", how->flags, length, type);
	return spec;
}

static void put_text(FILE *out, const struct conversion *how, const char *text, int length)
{
	fprintf(out, strchr(how->flags, '-') ? "%-*.*s" : "%*.*s", how->width, length, text);
}

static bool wants_float(const struct conversion *how)
{
	return strchr("fFeEgGaA", how->type);
}

static void put_float(FILE *out, const struct conversion *how, double value)
{
	char spec[16];

	fprintf(out, build(spec, how, "", (char)(wants_float(how) ? how->type : 'g')), how->width,
		how->precision, value);
}

static void put_integer(FILE *out, const struct conversion *how, uint64_t value, unsigned int bits)
{
	unsigned int unused = 64 - (how->bits ? how->bits : bits);
	long long with_sign = (int64_t)(value << unused) >> unused;
	unsigned long long without = value << unused >> unused;
	char spec[16], text[24];

	if (wants_float(how)) {
		put_float(out, how, (double)with_sign);
	} else if (how->type == 'c') {
		text[0] = (char)value;
		put_text(out, how, text, 1);
	} else if (how->type == 'p' || how->type == 's') {
		put_text(out, how, text, sprintf(text, "0x%llx", without));
	} else if (how->type == 'd' || how->type == 'i') {
		fprintf(out, build(spec, how, "ll", 'd'), how->width, how->precision, with_sign);
	} else {
		fprintf(out, build(spec, how, "ll", how->type), how->width, how->precision,
			without);
	}
}

static void put_word(FILE *out, const struct conversion *how, uint32_t word, bool is_float)
{
	float value;

	memcpy(&value, &word, sizeof(value));
	if (is_float)
		put_float(out, how, value);
	else
		put_integer(out, how, word, 32);
}

static void put_string(FILE *out, const struct conversion *how, const struct drm_tt_print_arg *arg)
{
	bool limited = how->precision >= 0 && (uint32_t)how->precision <= arg->low;

	put_text(out, how, (const char *)(arg + 1), limited ? how->precision : (int)arg->low);
	if (arg->high && !limited)
		fputs("...", out);
}

static void put_array(FILE *out, const struct conversion *how, const struct drm_tt_print_arg *arg)
{
	const uint32_t *words = (const uint32_t *)(arg + 1);

	for (uint32_t i = 0; i < arg->low / sizeof(*words); i++) {
		if (i)
			fputc(' ', out);
		put_word(out, how, words[i], arg->kind == DRM_TT_PRINT_FLOATS);
	}
	if (arg->high)
		fputs(" ...", out);
}

static void put_argument(FILE *out, const struct conversion *how,
			 const struct drm_tt_print_arg *arg)
{
	uint64_t bits = (uint64_t)arg->high << 32 | arg->low;
	double value;

	switch (arg->kind) {
	case DRM_TT_PRINT_INT32:
	case DRM_TT_PRINT_FLOAT:
		put_word(out, how, arg->low, arg->kind == DRM_TT_PRINT_FLOAT);
		break;
	case DRM_TT_PRINT_INT64:
		put_integer(out, how, bits, 64);
		break;
	case DRM_TT_PRINT_DOUBLE:
		memcpy(&value, &bits, sizeof(value));
		put_float(out, how, value);
		break;
	case DRM_TT_PRINT_STRING:
		put_string(out, how, arg);
		break;
	default:
		put_array(out, how, arg);
	}
}

/* A conversion that is unknown, or has no argument, is written as it stands. */
void tt_print_format(FILE *out, const char *format, const void *args, size_t size)
{
	struct arguments rest = { args, args };

	rest.end += size / sizeof(*rest.end);
	for (;;) {
		const char *percent = strchrnul(format, '%');
		const struct drm_tt_print_arg *arg = NULL;
		struct conversion how;

		fwrite(format, 1, percent - format, out);
		if (!*percent)
			return;
		format = parse(percent + 1, &rest, &how);
		if (how.type) {
			format++;
			if (strchr("diuoxXbcpsfFeEgGaA", how.type))
				arg = take(&rest);
		}
		if (arg)
			put_argument(out, &how, arg);
		else if (how.type == '%')
			fputc('%', out);
		else
			fwrite(percent, 1, format - percent, out);
	}
}
