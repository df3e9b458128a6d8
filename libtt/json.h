/* SPDX-License-Identifier: MIT */
/* Building JSON, for the library and for ttctl. A call that adds a container returns it. */
#ifndef TT_JSON_H
#define TT_JSON_H

#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

#include "text.h"

#define JSON_ONE_LINE	JSON_C_TO_STRING_NOSLASHESCAPE
#define JSON_INDENTED	(JSON_ONE_LINE | JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED)

/* A string that is valid UTF-8, whatever @text holds. */
static inline json_object *new_text(const char *text)
{
	char *valid = tt_escape_text(text, false);
	json_object *string = valid ? json_object_new_string(valid) : NULL;

	free(valid);
	return string;
}

/* @object then owns @value, which is NULL for JSON's null. */
static inline json_object *put(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static inline json_object *put_object(json_object *object, const char *key)
{
	return put(object, key, json_object_new_object());
}

static inline json_object *put_array(json_object *object, const char *key)
{
	return put(object, key, json_object_new_array());
}

static inline void put_number(json_object *object, const char *key, uint64_t value)
{
	put(object, key, json_object_new_uint64(value));
}

static inline void put_text(json_object *object, const char *key, const char *text)
{
	put(object, key, new_text(text));
}

static inline void put_flag(json_object *object, const char *key, bool value)
{
	put(object, key, json_object_new_boolean(value));
}

static inline json_object *append_object(json_object *array)
{
	json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

static inline void append_number(json_object *array, uint64_t value)
{
	json_object_array_add(array, json_object_new_uint64(value));
}

/* Returns 0 or -ENOMEM, and leaves the file's errors in the file. */
static inline int print_json(FILE *file, json_object *object, int layout)
{
	const char *text = json_object_to_json_string_ext(object, layout);

	if (!text)
		return -ENOMEM;
	fprintf(file, "%s\n", text);
	return 0;
}

#endif
