// SPDX-License-Identifier: GPL-2.0
/* The limits on a file's objects that uapi/limits has no time or memory for. */
#include <sys/param.h>

#include "../uapi/uapi_test.h"

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 7200

FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

TEST_F(uapi, programs)
{
	struct drm_tt_program_create args = raw_empty_program(self->rig->dev);

	expect_count_limited(_metadata, self, (struct counted){
		"programs", self->limits->programs, DRM_IOCTL_TT_PROGRAM_CREATE, &args,
		&args.handle, DRM_IOCTL_TT_PROGRAM_DESTROY,
	});
}

TEST_F(uapi, buffers)
{
	struct drm_tt_bo_create args = { .size = 64, .page_size = 64, .num_banks = 1 };
	struct drm_tt_status before = rig_status(self->rig);

	expect_count_limited(_metadata, self, (struct counted){
		"buffers", self->limits->buffers, DRM_IOCTL_TT_BO_CREATE, &args, &args.handle, 0,
	});

	/* The card clears each, and the next test must not have to wait for that. */
	while (rig_status(self->rig).dram_free < before.dram_free)
		usleep(100000);
}

/* Pass a word from the end of @from to the end of @to. One of them is on the card. */
static void copy_last_word(struct rig *rig, struct tt_buffer *to, struct tt_buffer *from)
{
	rig_must(tt_batch_copy(rig->batch, to, tt_buffer_info(to)->size - 4, from,
			       tt_buffer_info(from)->size - 4, 4, 0));
	rig_must(rig_wait(rig->queue, rig_submit(rig, rig->queue)));
}

/* Where one host buffer may be larger than all together, the lower limit is the one to reach. */
TEST_F(uapi, the_largest_host_buffer_and_the_largest_page)
{
	const struct drm_tt_limits *limits = self->limits;
	const uint64_t limit = MIN(limits->host_buffer_size, limits->host_memory);
	struct tt_buffer_config config = { .size = limit + 1, .memory = DRM_TT_MEMORY_HOST };
	/* A Wormhole's banks are smaller than the largest page. */
	uint32_t page_size = test_by_chip(limits->page_size, limits->page_size / 2), *last;
	struct rig *rig = self->rig;
	struct tt_buffer *host, *page;

	EXPECT_ERROR(-ENOSPC, test_format("limit of %ju", (uintmax_t)limit),
		     tt_buffer_create(rig->dev, &config, &host));

	/* Under tt-vm, a Wormhole's window has no piece of that size. */
	config.size = limit;
	if (tt_device_info(rig->dev)->arch == DRM_TT_ARCH_WORMHOLE) {
		EXPECT_ERROR(-ENOMEM, "window", tt_buffer_create(rig->dev, &config, &host));
		config.size /= 4;
	}
	host = test_buffer(rig->dev, config);
	page = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = page_size, .page_size = page_size, .num_banks = 1,
	});

	ASSERT_OK(tt_buffer_map(host, (void **)&last));
	last += config.size / sizeof(*last) - 1;
	*last = 0x1a57;
	copy_last_word(rig, page, host);
	*last = 0;
	copy_last_word(rig, host, page);
	EXPECT_EQ(0x1a57, *last);
}

/* On a Blackhole the limit is the machine's memory, and more than that is no user memory at all. */
TEST_F(uapi, a_copy_of_more_user_memory_than_a_host_buffer_holds)
{
	const uint64_t size = self->limits->host_buffer_size + 1;
	struct drm_tt_bo_create buffer = { .size = size, .page_size = 1 << 20 };
	void *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool wormhole = tt_device_info(self->rig->dev)->arch == DRM_TT_ARCH_WORMHOLE;

	ASSERT_NE(MAP_FAILED, memory);
	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &buffer);
	EXPECT_OP_REFUSED(wormhole ? -ENOMEM : -EFAULT, test_format("%ju bytes", (uintmax_t)size),
			  COPY, .copy = { buffer.handle, 0, 0, POINTER(memory), size });
}

TEST_HARNESS_MAIN
