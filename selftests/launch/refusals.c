// SPDX-License-Identifier: GPL-2.0
/* A program or launch that cannot work is refused, with the reason. */
#include <elf.h>

#include "../../firmware/kernel/note.h"
#include "job.h"

TT_EMBED_KERNEL(report_brisc, "report_brisc.elf");
TT_EMBED_KERNEL(report_ncrisc, "report_ncrisc.elf");
TT_EMBED_KERNEL(report_compute, "report_compute.elf");
TT_EMBED_KERNEL(brisc_noc1, "brisc_noc1.elf");
TT_EMBED_KERNEL(brisc_dynamic, "brisc_dynamic.elf");
TT_EMBED_KERNEL(ncrisc_noc0, "ncrisc_noc0.elf");
TT_EMBED_KERNEL(ncrisc_dynamic, "ncrisc_dynamic.elf");
TT_EMBED_KERNEL(blackhole_brisc, "blackhole_brisc.elf");
TT_EMBED_KERNEL(blackhole_compute, "blackhole_compute.elf");
TT_EMBED_KERNEL(wormhole_brisc, "wormhole_brisc.elf");
TT_EMBED_KERNEL(wormhole_compute, "wormhole_compute.elf");

/* Kernels that were built for one chip alone. */
static const struct {
	const struct tt_kernel *brisc;
	const struct tt_kernel *compute;
} only_for[] = {
	[DRM_TT_ARCH_BLACKHOLE] = { &blackhole_brisc, &blackhole_compute },
	[DRM_TT_ARCH_WORMHOLE] = { &wormhole_brisc, &wormhole_compute },
};

#define OWN(core) (*only_for[tt_device_info(self->dev)->arch].core)

TT_FIXTURE(refusals);

static int create(struct tt_device *dev, struct tt_program_config config)
{
	struct tt_program *program;
	int ret = tt_program_create(dev, &config, &program);

	tt_program_destroy(program);
	return ret;
}

#define CREATE(...) create(self->dev, (struct tt_program_config){ __VA_ARGS__ })

static size_t size_of(struct tt_kernel kernel)
{
	return kernel.end - kernel.data;
}

static struct tt_kernel copy_of(struct tt_kernel kernel, size_t size)
{
	char *copy = memcpy(test_alloc(size), kernel.data, size);

	return (struct tt_kernel){ "changed.elf", copy, copy + size, NULL };
}

/* The note's type is the word before its owner, which is padded to 12 bytes. */
static uint32_t *note_words(struct tt_kernel kernel)
{
	const uint32_t sizes[] = { sizeof(TT_NOTE_OWNER), sizeof(struct tt_kernel_note),
				   TT_NOTE_VERSION };

	return memmem(kernel.data, size_of(kernel), sizes, sizeof(sizes));
}

TEST_F(refusals, not_a_kernel)
{
	static const char source[] = "void kernel_main(void) {}\n";

	EXPECT_ERROR(-EINVAL, "at least one kernel", CREATE());
	EXPECT_ERROR(-ENOENT, "/no/such.elf", CREATE(.brisc.path = "/no/such.elf"));
	EXPECT_ERROR(-ENOEXEC, "regular file", CREATE(.brisc.path = "/dev/zero"));
	EXPECT_ERROR(-ENOEXEC, "RISC-V", CREATE(.brisc.path = "/proc/self/exe"));
	EXPECT_ERROR(-ENOEXEC, "k.c is not a whole ELF file",
		     CREATE(.brisc = { "k.c", source, source + sizeof(source) }));
}

TEST_F(refusals, truncated_anywhere)
{
	for (int i = 0; i < 40; i++) {
		size_t one = i < 2 ? (size_of(OWN(brisc)) - 1) * i :
				     test_random() % size_of(OWN(brisc));
		size_t three = test_random() % (size_of(OWN(compute)) - 1);
		/* Members end at even offsets, and a file cut there is a whole one. */
		size_t both = test_random() % (size_of(report_brisc) - 2) | 1;

		EXPECT_ERROR(-ENOEXEC, "changed.elf", CREATE(.brisc = copy_of(OWN(brisc), one)));
		EXPECT_ERROR(-ENOEXEC, "changed.elf", CREATE(.brisc = copy_of(report_brisc, both)));
		EXPECT_ERROR(-ENOEXEC, "changed.elf",
			     CREATE(.compute = copy_of(OWN(compute), three)));
	}
}

TEST_F(refusals, segment_out_of_bounds)
{
	struct tt_kernel kernel = copy_of(OWN(brisc), size_of(OWN(brisc)));
	Elf32_Phdr *segment = (void *)kernel.data + ((Elf32_Ehdr *)kernel.data)->e_phoff;
	Elf32_Phdr good = *segment;

	segment->p_offset = UINT32_MAX - 3;
	EXPECT_ERROR(-ENOEXEC, "passes the end", CREATE(.brisc = kernel));
	*segment = good;
	segment->p_paddr -= 4;
	EXPECT_ERROR(-ENOEXEC, "out of place", CREATE(.brisc = kernel));
	*segment = good;
	segment->p_memsz = UINT32_MAX;
	EXPECT_ERROR(-ENOEXEC, "larger than L1", CREATE(.brisc = kernel));
	segment->p_memsz = tt_device_limits(self->dev)->program_size + 64;
	EXPECT_ERROR(-ENOSPC, test_format("%u", tt_device_limits(self->dev)->program_size),
		     CREATE(.brisc = kernel));
	*segment = good;
	ASSERT_OK(CREATE(.brisc = kernel));
}

TEST_F(refusals, built_for_something_else)
{
	struct tt_kernel kernel = copy_of(OWN(brisc), size_of(OWN(brisc)));
	const struct drm_tt_device *info = tt_device_info(self->dev);
	uint32_t other = DRM_TT_ARCH_BLACKHOLE + DRM_TT_ARCH_WORMHOLE - info->arch;
	uint32_t *words = note_words(kernel);
	struct tt_kernel_note *note = (void *)(words + 6);

	EXPECT_ERROR(-ENOEXEC, "built for brisc, but is given to ncrisc", CREATE(.ncrisc = kernel));
	EXPECT_ERROR(-ENOEXEC, "built for compute", CREATE(.brisc = report_compute));
	EXPECT_ERROR(-ENOEXEC, "--check", CREATE(.brisc = kernel, .flags = TT_PROGRAM_CHECK));

	note->kernel_abi = info->kernel_abi + 1;
	EXPECT_ERROR(-ENOEXEC, test_format("needs kernel ABI %u", note->kernel_abi),
		     CREATE(.brisc = kernel));
	EXPECT_ERROR(-ENOEXEC, test_format("built for %s, but the card is %s", tt_arch_name(other),
					   tt_arch_name(info->arch)),
		     CREATE(.brisc = *only_for[other].brisc));
	words[2]++;
	EXPECT_ERROR(-ENOEXEC, "format version 2", CREATE(.brisc = kernel));
	words[3]++;
	EXPECT_ERROR(-ENOEXEC, "not made by tt-cc", CREATE(.brisc = kernel));
}

TEST_F(refusals, kernels_that_cannot_share_the_nocs)
{
	EXPECT_ERROR(-EINVAL, "both use NoC 1",
		     CREATE(.brisc = brisc_noc1, .ncrisc = report_ncrisc));
	EXPECT_ERROR(-EINVAL, "both use NoC 0",
		     CREATE(.brisc = report_brisc, .ncrisc = ncrisc_noc0));
	EXPECT_ERROR(-EINVAL, "ncrisc_dynamic.elf uses dynamic NoC mode and report_brisc.elf",
		     CREATE(.brisc = report_brisc, .ncrisc = ncrisc_dynamic));
	EXPECT_ERROR(-EINVAL, "brisc_dynamic.elf uses dynamic",
		     CREATE(.brisc = brisc_dynamic, .ncrisc = report_ncrisc));

	ASSERT_OK(CREATE(.brisc = brisc_noc1, .ncrisc = ncrisc_noc0));
	ASSERT_OK(CREATE(.brisc = brisc_dynamic, .ncrisc = ncrisc_dynamic));
}

TEST_F(refusals, circular_buffers_one_page_over_l1)
{
	struct tt_cb cb = { .format = TT_FORMAT_BF16 };

	cb.num_pages = tt_device_info(self->dev)->l1_size / 2048;
	ASSERT_OK(CREATE(.brisc = report_brisc, .cbs = &cb, .num_cbs = 1));
	cb.num_pages++;
	EXPECT_ERROR(-ENOSPC, test_format("%u", cb.num_pages * 2048),
		     CREATE(.brisc = report_brisc, .cbs = &cb, .num_cbs = 1));
	EXPECT_CONTAINS(tt_error(), "free");
}

TEST_F(refusals, tiles_outside_the_grid)
{
	struct job job = make_job(self->dev, tt_tiles(0, 0, 1, 1), PROGRAM(report));
	struct drm_tt_tiles all = tt_all_tiles(self->dev);
	struct tt_launch launch = job.launch;
	char *grid = test_format("%ux%u", all.width, all.height);

	launch.tiles = tt_tiles(1, 0, all.width, 1);
	EXPECT_ERROR(-EINVAL, grid, tt_run(self->queue, &launch));
	launch.tiles = tt_tiles(0, 0, 1, 257);
	launch.brisc = random_args(job.launch.tiles, 0, 1);
	EXPECT_ERROR(-EINVAL, grid, tt_run(self->queue, &launch));

	ASSERT_OK(tt_run(self->queue, &job.launch));
	check_reports(_metadata, self->queue, &job, 1);
}

TEST_HARNESS_MAIN
