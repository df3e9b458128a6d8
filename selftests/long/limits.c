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
	struct rig *rig = self->rig;
	struct tt_buffer_config config = {
		.size = MIN(limits->host_buffer_size, limits->host_memory),
		.memory = DRM_TT_MEMORY_HOST,
	};
	struct tt_buffer *host = test_buffer(rig->dev, config), *none;
	struct tt_buffer *page = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = limits->page_size, .page_size = limits->page_size, .num_banks = 1,
	});
	uint32_t *last;

	ASSERT_OK(tt_buffer_map(host, (void **)&last));
	last += config.size / sizeof(*last) - 1;
	*last = 0x1a57;
	copy_last_word(rig, page, host);
	*last = 0;
	copy_last_word(rig, host, page);
	EXPECT_EQ(0x1a57, *last);

	tt_buffer_destroy(host);
	config.size++;
	EXPECT_ERROR(-ENOSPC, test_format("limit of %ju", (uintmax_t)config.size - 1),
		     tt_buffer_create(rig->dev, &config, &none));
}

TEST_HARNESS_MAIN
