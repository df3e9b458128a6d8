/* SPDX-License-Identifier: MIT */
/* Building the JSON that commands print. */
#ifndef TT_TTCTL_JSON_H
#define TT_TTCTL_JSON_H

#include <json-c/json.h>
#include <stdbool.h>
#include <stdio.h>

/* These two return @value, which its container then owns. */
static inline json_object *put(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static inline json_object *append(json_object *array, json_object *value)
{
	json_object_array_add(array, value);
	return value;
}

static inline void put_number(json_object *object, const char *key, uint64_t value)
{
	put(object, key, json_object_new_uint64(value));
}

static inline void put_text(json_object *object, const char *key, const char *text)
{
	put(object, key, json_object_new_string(text));
}

static inline void put_flag(json_object *object, const char *key, bool value)
{
	put(object, key, json_object_new_boolean(value));
}

static inline void print_json(json_object *object, bool one_line)
{
	int layout = one_line ? 0 : JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;

	puts(json_object_to_json_string_ext(object, layout | JSON_C_TO_STRING_NOSLASHESCAPE));
}

#endif
