// SPDX-License-Identifier: GPL-2.0
/* The driver's decoder of records, on a kernel's garbage and on damaged name tables. */
#include <xf86drm.h>

#include "fuzz.h"
#include "records/records.h"
#include "rig.h"

#define MIN_LAUNCHES	6
#define RECORDS		150
#define TILES		tt_tiles(0, 0, 2, 2)
#define STREAMS		(4 * 4)

TT_EMBED_KERNEL(brisc, "brisc.elf");
TT_EMBED_KERNEL(compute, "compute.elf");

/* Load the kernels as libtt would, with damage to the names that their records refer to. */
static int create_program(struct tt_device *dev, struct tt_program *program)
{
	struct tt_program_config config = { .brisc = brisc, .compute = compute };
	struct drm_tt_program_create args = { .arch = tt_device_info(dev)->arch, .name = "fuzzed" };
	struct tt_image images[DRM_TT_NUM_CORES] = {};
	struct fuzz_input names;
	int result;

	FUZZ_ASSERT(!tt_image_load(dev, &brisc, DRM_TT_CORE_BRISC, 1, false, images) &&
		    !tt_image_load(dev, &compute, DRM_TT_CORE_TRISC0, 3, false, images) &&
		    !tt_names_pack(dev, &config, images, &args));
	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		args.segments[core] = (struct drm_tt_segment){
			(uintptr_t)images[core].data, images[core].size, images[core].mem_size,
		};
	args.kernel_abi = images[DRM_TT_CORE_BRISC].note.kernel_abi;

	names = (struct fuzz_input){ (void *)(uintptr_t)args.names, args.names_size,
				     args.names_size };
	for (uint32_t changes = fuzz_below(12); changes; changes--)
		fuzz_mutate(&names);
	args.names_size = names.size;
	result = drmIoctl(tt_device_fd(dev), DRM_IOCTL_TT_PROGRAM_CREATE, &args) ? -errno : 0;

	free(names.data);
	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		tt_image_release(&images[core]);
	*program = (struct tt_program){ { .object.dev = dev, .id = args.handle } };
	return result;
}

static int count_record(const struct tt_profile_record *record, void *count)
{
	++*(unsigned long *)count;
	return 0;
}

RIG_FIXTURE(garbage);

TEST_F(garbage, records_harm_nothing)
{
	struct tt_print_config prints = { .file = fopen("/dev/null", "w") };
	unsigned long tables = 0, launches = 0, delivered = 0;
	struct drm_tt_status before = rig_status(self->rig);
	struct tt_device *dev = self->rig->dev;
	int64_t until = fuzz_deadline();

	/* libtt tells of each print that has lost its format. */
	stderr = prints.file;
	ASSERT_OK(tt_print_configure(dev, &prints));
	for (; launches < MIN_LAUNCHES || tt_deadline(0) < until; tables++) {
		uint32_t words[] = { test_random(), RECORDS };
		struct tt_args args = { .common = words, .num_common = ARRAY_SIZE(words) };
		struct tt_profile *profile;
		struct tt_program program;
		int result = create_program(dev, &program);

		if (result == -EINVAL)
			continue;
		ASSERT_EQ(0, result);
		ASSERT_OK(tt_run(self->rig->queue, &(struct tt_launch){
			&program, TILES, .brisc = args, .compute = args, .flags = DRM_TT_OP_PROFILE,
		}));
		launches++;
		ASSERT_EQ(0, drmIoctl(tt_device_fd(dev), DRM_IOCTL_TT_PROGRAM_DESTROY,
				      &(struct drm_tt_object){ .handle = program.handle.id }));

		ASSERT_OK(tt_profile_create(&profile));
		ASSERT_OK(tt_profile_collect(profile, dev));
		ASSERT_OK(tt_profile_for_each(profile, count_record, &delivered));
		fuzz_write_profile(profile);
		tt_profile_destroy(profile);
	}
	printf("# %lu name tables, %lu launches, %lu records written and %lu delivered\n", tables,
	       launches, launches * STREAMS * RECORDS, delivered);
	fflush(stdout);

	EXPECT_GT(delivered, launches * STREAMS * RECORDS / 20);
	EXPECT_EQ(before.resets, rig_status(self->rig).resets);
	EXPECT_TRUE(rig_computes(self->rig, TILES));
}

TEST_HARNESS_MAIN
