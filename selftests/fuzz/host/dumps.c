// SPDX-License-Identifier: GPL-2.0
/* libtt's decoder of dumps, on damaged dumps and on damaged files that they name. */
#include "../fuzz.h"
#include "report/report.h"

#define MAX_TILES	4
#define MAX_DUMP_SIZE	8192
#define ENTRY		0x8000

TT_EMBED_KERNEL(checked, "checked.elf");

static struct tt_image image;
static int kernel_file;

static void write_kernel_file(const void *data, size_t size)
{
	FUZZ_ASSERT(!ftruncate(kernel_file, size) &&
		    pwrite(kernel_file, data, size, 0) == (ssize_t)size);
}

static void set_up(void)
{
	static const struct tt_device dev = {
		.info = { .arch = DRM_TT_ARCH_BLACKHOLE, .kernel_abi = 1000 },
	};

	FUZZ_ASSERT(!tt_image_load(&dev, &checked, DRM_TT_CORE_BRISC, 1, true, &image));
	kernel_file = memfd_create("kernel", 0);
	write_kernel_file(checked.data, checked.end - checked.data);
}

static void put(struct drm_tt_dump *dump, uint32_t type, const void *body, size_t size)
{
	struct drm_tt_section section = { type, ROUND_UP(size, 4) };
	void *to = memset((void *)dump + dump->size, 0, sizeof(section) + section.size);

	memcpy(mempcpy(to, &section, sizeof(section)), body, size);
	dump->size += sizeof(section) + section.size;
}

static void put_program(struct drm_tt_dump *dump)
{
	uint32_t body[128] = {};
	struct drm_tt_dump_program *program = (void *)body;
	char *to = program->origins;

	*program = (struct drm_tt_dump_program){ .id = 1, .entry = { ENTRY }, .name = "fuzzed" };
	to += sprintf(to, "garbage.c") + 1;
	for (size_t i = 0; i < image.build_id_size; i++)
		to += sprintf(to, "%02x", image.build_id[i]);
	to += sprintf(to, "%c/proc/self/fd/%d%cc", 0, kernel_file, 0) + 1;
	put(dump, DRM_TT_SECTION_PROGRAM, body, to - (char *)body);
}

static void put_core(struct drm_tt_dump *dump, uint32_t which)
{
	uint32_t values[] = { fuzz_number(), test_random(), fuzz_number() };
	struct drm_tt_dump_core core = {
		.core = which,
		.flags = fuzz_below(4),
		.state = fuzz_below(8),
		.pc = fuzz_below(8) ? ENTRY + fuzz_below(image.size) : 0,
		.waypoint = fuzz_below(2) ? test_random() : 0,
		.wait = fuzz_below(16),
		.wait_on = fuzz_below(2) ? fuzz_number() : 0xffb20200 + 4 * fuzz_below(64),
		.wait_for = fuzz_number(),
		.value = fuzz_number(),
		.limit = fuzz_number(),
		.stack_used = fuzz_number(),
		.stack_size = fuzz_number(),
		.fault = fuzz_below(2) ? fuzz_below(4) : fuzz_below(64),
		.deferred = fuzz_below(2),
	};

	for (size_t i = 0; i < ARRAY_SIZE(core.detail); i++)
		core.detail[i] = fuzz_below(2) ? fuzz_below(4) : fuzz_number();
	put(dump, DRM_TT_SECTION_CORE, &core, sizeof(core));
	if (!fuzz_below(4))
		put(dump, DRM_TT_SECTION_VALUES, values, sizeof(values));
}

static void put_tile(struct drm_tt_dump *dump, uint8_t index)
{
	static const char assertion[] = "\1\0\0\0garbage.c\0a < \"b\"";
	struct drm_tt_dump_tile tile = { .x = index % 2, .y = index / 2, .program = 1 };
	uint16_t counts[] = { fuzz_below(32), fuzz_number(), fuzz_number(), fuzz_number() };
	bool idle = !fuzz_below(3);

	put(dump, DRM_TT_SECTION_TILE, &tile, sizeof(tile));
	for (uint32_t core = 0; !idle && core < DRM_TT_NUM_CORES; core++)
		put_core(dump, core);
	put(dump, DRM_TT_SECTION_TEXT, assertion, sizeof(assertion));
	put(dump, DRM_TT_SECTION_CB, counts, sizeof(counts));
	put(dump, DRM_TT_SECTION_NOC, counts, sizeof(counts));
}

static size_t seed_dump(void *data, size_t capacity)
{
	struct drm_tt_dump *dump = data;

	*dump = (struct drm_tt_dump){
		.magic = DRM_TT_DUMP_MAGIC,
		.version = DRM_TT_DUMP_VERSION,
		.size = sizeof(*dump),
		.sections = sizeof(*dump),
		.arch = 1 + fuzz_below(2),
		.cause = fuzz_below(DRM_TT_CAUSE_FIRMWARE + 1),
		.time_ns = fuzz_number(),
	};
	put_program(dump);
	for (uint32_t i = 0, count = 1 + fuzz_below(MAX_TILES); i < count; i++)
		put_tile(dump, i);
	return dump->size;
}

/* Returns a negative errno, or whether the kernel's file was found. */
static int decode(const void *data, size_t size)
{
	struct tt_report *report;
	int result = tt_report_parse(data, size, &report);

	if (result)
		return result;
	for (int format = TT_REPORT_TEXT; format <= TT_REPORT_STACKS; format++) {
		struct fuzz_output output;

		FUZZ_ASSERT(!tt_report_write(report, format, fuzz_output_open(&output)));
		fuzz_output_close(&output, format == TT_REPORT_JSON);
	}
	result = report->num_programs && report->programs[0]->kernels[0].found;
	tt_report_destroy(report);
	return result;
}

static bool consume_dump(const void *data, size_t size)
{
	int result = decode(data, size);

	FUZZ_ASSERT(result >= 0 || result == -EINVAL);
	return result >= 0;
}

static uint64_t sound_dump[MAX_DUMP_SIZE / sizeof(uint64_t)];

static size_t seed_kernel(void *data, size_t capacity)
{
	seed_dump(sound_dump, sizeof(sound_dump));
	memcpy(data, checked.data, capacity);
	return capacity;
}

static bool consume_kernel(const void *data, size_t size)
{
	int result;

	write_kernel_file(data, size);
	result = decode(sound_dump, sizeof(sound_dump));
	FUZZ_ASSERT(result >= 0);
	return result;
}

TEST(damaged_dumps_give_an_error_or_clean_text)
{
	set_up();
	fuzz_run(&(struct fuzzer){ seed_dump, consume_dump, MAX_DUMP_SIZE, .min_cases = 3000 });
}

TEST(damaged_debug_information_gives_clean_text)
{
	set_up();
	fuzz_run(&(struct fuzzer){
		seed_kernel, consume_kernel, checked.end - checked.data, .min_cases = 1000,
	});
}

TEST_HARNESS_MAIN
