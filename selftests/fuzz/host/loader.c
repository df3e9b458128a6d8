// SPDX-License-Identifier: GPL-2.0
/* libtt's loader of compiled kernels, on damaged files. */
#include "../fuzz.h"

TT_EMBED_KERNEL(brisc, "brisc.elf");
TT_EMBED_KERNEL(checked, "checked.elf");
TT_EMBED_KERNEL(compute, "compute.elf");

static size_t size_of(struct tt_kernel kernel)
{
	return kernel.end - kernel.data;
}

static size_t seed(void *data, size_t capacity)
{
	const struct tt_kernel kernels[] = { brisc, brisc, checked, compute };
	struct tt_kernel kernel = kernels[fuzz_below(ARRAY_SIZE(kernels))];

	memcpy(data, kernel.data, size_of(kernel));
	return size_of(kernel);
}

/* What the rest of libtt takes for granted. */
static void check_image(const struct tt_image *image)
{
	FUZZ_ASSERT(image->size && image->size <= image->mem_size);
	FUZZ_ASSERT(image->check_offset < image->size);
	FUZZ_ASSERT(image->build_id_size <= sizeof(image->build_id));
	FUZZ_ASSERT(!image->names == !image->names_size);
	FUZZ_ASSERT(image->note.core < DRM_TT_NUM_CORES && image->note.noc < 2);
}

static bool load(const void *data, size_t size, uint32_t first_core, uint32_t num_cores,
		 bool with_checks)
{
	static const struct tt_device dev = {
		.info = { .arch = DRM_TT_ARCH_BLACKHOLE, .kernel_abi = 1000 },
	};
	struct tt_kernel kernel = { .data = data, .end = data + size };
	struct tt_image images[DRM_TT_NUM_CORES] = {};
	int result = tt_image_load(&dev, &kernel, first_core, num_cores, with_checks, images);

	FUZZ_ASSERT(!result || (result == -ENOEXEC && !strncmp(tt_error(), "kernel ", 7)));
	for (uint32_t core = 0; core < DRM_TT_NUM_CORES; core++) {
		if (!result && core - first_core < num_cores)
			check_image(&images[core]);
		else if (!result)
			FUZZ_ASSERT(!images[core].data);
		tt_image_release(&images[core]);
	}
	return !result;
}

static bool consume(const void *data, size_t size)
{
	int loaded = load(data, size, DRM_TT_CORE_BRISC, 1, false);

	loaded += load(data, size, DRM_TT_CORE_BRISC, 1, true);
	loaded += load(data, size, DRM_TT_CORE_TRISC0, 3, false);
	return loaded;
}

TEST(damaged_kernels_are_loaded_or_refused)
{
	fuzz_run(&(struct fuzzer){
		seed, consume, size_of(brisc) + size_of(checked) + size_of(compute),
		.min_cases = 30000,
	});
}

TEST_HARNESS_MAIN
