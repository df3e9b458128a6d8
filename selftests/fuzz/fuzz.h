/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Mutation fuzzing. Inputs that are accepted are mutated further, so damage builds up. A run
 * depends only on TT_TEST_SEED, and TT_FUZZ_SECONDS lengthens it.
 */
#ifndef TT_TEST_FUZZ_H
#define TT_TEST_FUZZ_H

#include <err.h>
#include <json-c/json.h>

#include "internal.h"
#include "tt_test.h"

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 7200

#define ROUND_UP(size, unit) (((size) + (unit) - 1) / (unit) * (unit))

#define FUZZ_POOL	16
#define FUZZ_GROWTH	4096

#define FUZZ_ASSERT(condition) do {							\
	if (!(condition))								\
		errx(1, "%s:%d: not %s (%s)", __FILE__, __LINE__, #condition, tt_error()); \
} while (0)

struct fuzz_input {
	uint8_t *data;
	size_t size;
	size_t capacity;
};

struct fuzzer {
	/* Write a sound input. Returns its size. */
	size_t (*seed)(void *data, size_t capacity);
	/* Returns whether the input was accepted. */
	bool (*consume)(const void *data, size_t size);
	size_t max_seed_size;
	unsigned long min_cases;
};

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
#define fuzz_allocated() __sanitizer_get_current_allocated_bytes()
#else
#define fuzz_allocated() 0UL
#endif

static inline uint32_t fuzz_below(uint64_t limit)
{
	return limit ? test_between(0, limit - 1) : 0;
}

/* A small number, or one near a power of two. */
static inline uint64_t fuzz_number(void)
{
	if (fuzz_below(2))
		return fuzz_below(40);
	return (fuzz_below(8) ? 1ULL << fuzz_below(64) : 0) + fuzz_below(9) - 4;
}

static inline void fuzz_change_field(struct fuzz_input *input, size_t at)
{
	size_t width = 1U << fuzz_below(4);
	uint64_t value = 0;

	at -= at % width;
	width = MIN(width, input->size - at);
	memcpy(&value, input->data + at, width);
	switch (fuzz_below(4)) {
	case 0:
		value ^= 1ULL << fuzz_below(8 * width);
		break;
	case 1:
		value += fuzz_below(33) - 16ULL;
		break;
	case 2:
		value = fuzz_below(4) ? test_random() : input->size - fuzz_below(64);
		break;
	default:
		value = fuzz_number();
	}
	memcpy(input->data + at, &value, width);
}

static inline void fuzz_mutate(struct fuzz_input *input)
{
	/* Headers are at the start, and an ELF's section table is at the end. */
	size_t near = MIN(input->size, 1024), at = fuzz_below(fuzz_below(2) ? input->size : near);
	size_t from = fuzz_below(input->size) & -8UL, size = 8UL * (1 + fuzz_below(24));
	uint8_t *data = input->data;

	if (!input->size)
		return;
	if (fuzz_below(2))
		at = input->size - 1 - at;
	if (fuzz_below(5)) {
		fuzz_change_field(input, at);
		return;
	}

	at &= -8UL;
	size = MIN(size, input->size - MAX(at, from));
	switch (fuzz_below(8)) {
	case 0:
		input->size = at + fuzz_below(size);
		break;
	case 1:
		memmove(data + at, data + at + size, input->size - at - size);
		input->size -= size;
		break;
	case 2:
		size = MIN(size, input->capacity - input->size);
		memmove(data + at + size, data + at, input->size - at);
		input->size += size;
		break;
	case 3:
		memset(data + at, (int)fuzz_number(), size);
		break;
	default:
		memmove(data + at, data + from, size);
	}
}

/* What libraries allocate on first use is no leak, so only a second loss counts. */
static inline bool fuzz_consume(const struct fuzzer *fuzzer, const void *data, size_t size)
{
	for (int attempt = 0; attempt < 2; attempt++) {
		size_t before = fuzz_allocated();
		bool accepted = fuzzer->consume(data, size);
		size_t after = fuzz_allocated();

		if (after <= before)
			return accepted;
	}
	errx(1, "an input of %zu bytes leaks memory", size);
}

static inline int64_t fuzz_deadline(void)
{
	return tt_deadline(1000 * strtoul(getenv("TT_FUZZ_SECONDS") ?: "0", NULL, 10));
}

/* Ends the test unless some inputs are accepted and some refused. */
static inline void fuzz_run(const struct fuzzer *fuzzer)
{
	size_t page = getpagesize(), capacity = ROUND_UP(fuzzer->max_seed_size + FUZZ_GROWTH, page);
	struct fuzz_input pool[FUZZ_POOL] = {}, next = { test_alloc(capacity), 0, capacity };
	uint8_t *fenced = mmap(NULL, capacity + page, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	unsigned long cases = 0, accepted = 0;
	int64_t until = fuzz_deadline();

	/* An input ends at a hole, which also stops libraries that no sanitizer sees into. */
	FUZZ_ASSERT(!mprotect(fenced + capacity, page, PROT_NONE));
	for (; cases < fuzzer->min_cases || tt_deadline(0) < until; cases++) {
		struct fuzz_input *parent = &pool[fuzz_below(FUZZ_POOL)];
		void *copy;

		if (!parent->data)
			parent->data = test_alloc(capacity);
		if (!parent->size || !fuzz_below(16)) {
			parent->size = fuzzer->seed(parent->data, fuzzer->max_seed_size);
			FUZZ_ASSERT(fuzzer->consume(parent->data, parent->size));
		}
		next.size = parent->size;
		memcpy(next.data, parent->data, next.size);
		for (uint32_t changes = 1U << fuzz_below(4); changes; changes--)
			fuzz_mutate(&next);

		copy = memcpy(fenced + capacity - ROUND_UP(next.size, 8), next.data, next.size);
		if (!fuzz_consume(fuzzer, copy, next.size))
			continue;
		accepted++;
		parent->size = next.size;
		memcpy(parent->data, next.data, next.size);
	}
	printf("# %lu cases, of which %lu were accepted\n", cases, accepted);
	fflush(stdout);
	FUZZ_ASSERT(accepted > cases / 20 && accepted < cases);
}

/* Memory for a writer's output. */
struct fuzz_output {
	FILE *file;
	char *text;
	size_t size;
};

static inline FILE *fuzz_output_open(struct fuzz_output *output)
{
	output->file = open_memstream(&output->text, &output->size);
	FUZZ_ASSERT(output->file);
	return output->file;
}

/* Check that the output is JSON, or else text that is safe on a terminal, and free it. */
static inline void fuzz_output_close(struct fuzz_output *output, bool is_json)
{
	FUZZ_ASSERT(!fclose(output->file));
	for (size_t i = 0; i < output->size; i++)
		FUZZ_ASSERT((uint8_t)output->text[i] >= ' ' || output->text[i] == '\n');
	if (is_json) {
		struct json_tokener *tokener = json_tokener_new();

		json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
		json_object_put(json_tokener_parse_ex(tokener, output->text, output->size + 1));
		if (json_tokener_get_error(tokener))
			errx(1, "not JSON: %s", output->text);
		json_tokener_free(tokener);
	}
	free(output->text);
}

static inline void fuzz_write_profile(const struct tt_profile *profile)
{
	for (int format = TT_PROFILE_TABLE; format <= TT_PROFILE_CSV; format++) {
		struct fuzz_output output;
		int result = tt_profile_write(profile, format, fuzz_output_open(&output));

		FUZZ_ASSERT(!result || result == -EBADMSG);
		fuzz_output_close(&output, !result && (format == TT_PROFILE_TABLE_JSON ||
						       format == TT_PROFILE_TRACE_JSON));
	}
}

#endif
