// SPDX-License-Identifier: GPL-2.0
/* libtt's decoders of profiler and print records, on damaged streams. */
#include "../fuzz.h"
#include "records/print.h"
#include "records/profile.h"

#define NAMES		6
#define MAX_RECORDS	40
#define MAX_DETAIL	256

struct writer {
	uint8_t *at;
	uint64_t cycles;
};

static void put(struct writer *writer, uint8_t type, uint32_t name, uint64_t value,
		const void *detail, size_t size)
{
	struct drm_tt_record record = {
		.size = sizeof(record) + ROUND_UP(size, 8),
		.type = type,
		.core = fuzz_below(DRM_TT_NUM_CORES),
		.x = fuzz_below(2),
		.name = name,
		.launch = 1 + fuzz_below(2),
		.cycles = writer->cycles,
		.value = value,
	};

	writer->cycles += fuzz_below(1000);
	memset(writer->at, 0, record.size);
	memcpy(mempcpy(writer->at, &record, sizeof(record)), detail ?: "", size);
	writer->at += record.size;
}

static char *put_text(char *to)
{
	static const char *const pieces[] = {
		"%", "%", "%", "%%", "-", "+", " ", "#", "0", "9", "*", ".", ".*", "h", "hh", "ll",
		"d", "u", "x", "b", "c", "p", "s", "f", "g", "a", "n", "\n", "\"", ",", "=", "\\",
		"\033[", "\xc3\xa9", "\xe2\x80\xae", "\xf0\x9f", "%s", "%d", "%f", "zone",
	};

	for (uint32_t count = fuzz_below(16); count; count--)
		to = stpcpy(to, pieces[fuzz_below(ARRAY_SIZE(pieces))]);
	*to = '\0';
	return to + 1;
}

static void put_name(struct writer *writer, uint32_t id)
{
	uint32_t detail[MAX_DETAIL / 4] = {
		fuzz_below(2), fuzz_below(99), fuzz_below(DRM_TT_WAITS_OTHER + 1), fuzz_below(3),
	};
	char *end = put_text(put_text(put_text(((struct drm_tt_record_name *)detail)->text)));

	put(writer, DRM_TT_RECORD_NAME, id, 0, detail, end - (char *)detail);
}

static void put_print(struct writer *writer)
{
	struct drm_tt_print_arg args[8];
	size_t size = fuzz_below(ARRAY_SIZE(args) + 1) * sizeof(*args);

	for (size_t i = 0; i < ARRAY_SIZE(args); i++)
		args[i] = (struct drm_tt_print_arg){
			fuzz_below(DRM_TT_PRINT_FLOATS + 1), fuzz_number(), fuzz_number(),
		};
	put(writer, DRM_TT_RECORD_PRINT, fuzz_below(NAMES), size, args, size);
}

static struct writer begin_stream(void *data)
{
	struct drm_tt_device card = {
		.arch = 1 + fuzz_below(2), .grid_width = 2, .grid_height = 1, .max_clock_mhz = 1350,
	};
	struct writer writer = { .at = data };

	put(&writer, DRM_TT_RECORD_VERSION, 0, DRM_TT_RECORDS_VERSION, NULL, 0);
	put(&writer, TT_RECORD_DEVICE, 0, 1, &card, sizeof(card));
	for (uint32_t id = 0; id < NAMES; id++)
		put_name(&writer, id);
	return writer;
}

static size_t seed_profile(void *data, size_t capacity)
{
	static const uint8_t types[] = {
		DRM_TT_RECORD_DROPPED, DRM_TT_RECORD_START, DRM_TT_RECORD_KERNEL,
		DRM_TT_RECORD_KERNEL, DRM_TT_RECORD_DISPATCH, DRM_TT_RECORD_ZONE,
		DRM_TT_RECORD_WAIT, DRM_TT_RECORD_WAIT, DRM_TT_RECORD_SUM, DRM_TT_RECORD_EVENT,
		DRM_TT_RECORD_DATA, DRM_TT_RECORD_NOC, TT_RECORD_HOST_SUBMIT, TT_RECORD_HOST_WAIT,
	};
	struct writer writer = begin_stream(data);

	for (uint32_t count = fuzz_below(MAX_RECORDS); count; count--) {
		uint64_t detail[] = { fuzz_number(), fuzz_number() };

		if (!fuzz_below(5))
			put(&writer, DRM_TT_RECORD_CLOCK, 0, 3 * writer.cycles, NULL, 0);
		else if (!fuzz_below(20))
			put_name(&writer, fuzz_below(NAMES));
		else
			put(&writer, types[fuzz_below(ARRAY_SIZE(types))], fuzz_below(NAMES),
			    fuzz_below(4) ? fuzz_below(2000) : fuzz_number(), detail,
			    sizeof(detail));
	}
	return writer.at - (uint8_t *)data;
}

static size_t seed_prints(void *data, size_t capacity)
{
	struct writer writer = begin_stream(data);

	for (uint32_t count = fuzz_below(MAX_RECORDS); count; count--)
		put_print(&writer);
	return writer.at - (uint8_t *)data;
}

/* As two captures, which makes them two processes on one card. */
static bool consume_profile(const void *data, size_t size)
{
	struct tt_profile *profile;
	int result = 0;

	FUZZ_ASSERT(!tt_profile_create(&profile));
	for (int i = 0; i < 2 && !result; i++)
		result = tt_profile_adopt(profile, memcpy(malloc(size ?: 1), data, size), size);
	FUZZ_ASSERT(!result || result == -EBADMSG);
	fuzz_write_profile(profile);
	tt_profile_destroy(profile);
	return !result;
}

static bool consume_prints(const void *data, size_t size)
{
	const struct drm_tt_record *record = data;
	struct tt_printer printer = {};
	struct tt_names names = {};
	struct fuzz_output output;

	printer.config.file = fuzz_output_open(&output);
	for (; !tt_record_check(record, size); record = tt_record_next(record)) {
		const struct tt_name *name = tt_names_find(&names, record->name);

		if (record->type == DRM_TT_RECORD_NAME && tt_names_define(&names, record))
			break;
		if (record->type == DRM_TT_RECORD_PRINT && name)
			FUZZ_ASSERT(!tt_printer_add(&printer, record, name));
		size -= record->size;
	}
	tt_printer_fini(&printer);
	tt_names_free(&names, false);

	/* No kernel can write a line that does not say whose it is. */
	FUZZ_ASSERT(!fclose(output.file));
	for (const char *line = output.text; *line; line = strchr(line, '\n') + 1)
		FUZZ_ASSERT(*line == '(' && strchr(line, '\n'));
	free(output.text);
	return !size;
}

#define MAX_SIZE ((2 + NAMES + MAX_RECORDS) * (sizeof(struct drm_tt_record) + MAX_DETAIL))

TEST(damaged_profiles_are_written_out_or_refused)
{
	fuzz_run(&(struct fuzzer){ seed_profile, consume_profile, MAX_SIZE, .min_cases = 1500 });
}

TEST(damaged_prints_make_whole_lines)
{
	fuzz_run(&(struct fuzzer){ seed_prints, consume_prints, MAX_SIZE, .min_cases = 5000 });
}

TEST_HARNESS_MAIN
