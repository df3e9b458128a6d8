// SPDX-License-Identifier: GPL-2.0
/* The limit on all host buffers together, in a machine that is quick to fill. */
#include <sys/param.h>

#include "uapi_test.h"

/* A Wormhole's window on so small a machine has no room for one buffer of it all. */
#define PIECE_SIZE	(8 << 20)

FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

TEST_F(uapi, host_memory_is_shared_by_all_files)
{
	const uint64_t limit = self->limits->host_memory;
	const char *words = test_format("limit of %llu", self->limits->host_memory);
	struct drm_tt_bo_create page = { .size = getpagesize(), .memory = DRM_TT_MEMORY_HOST };
	struct tt_buffer_config piece = { .memory = DRM_TT_MEMORY_HOST };
	struct tt_device *other;
	uint32_t last;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	for (uint64_t left = limit - page.size; left; left -= piece.size) {
		piece.size = MIN(left, PIECE_SIZE);
		test_buffer(other, piece);
	}
	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &page);
	last = page.handle;
	EXPECT_REFUSED(-ENOSPC, words, DRM_IOCTL_TT_BO_CREATE, &page);

	rig_must(drmCloseBufferHandle(self->raw.fd, last));
	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &page);
	EXPECT_REFUSED(-ENOSPC, words, DRM_IOCTL_TT_BO_CREATE, &page);

	page.size = self->limits->host_buffer_size + 1;
	EXPECT_REFUSED(-ENOSPC, test_format("limit of %llu", self->limits->host_buffer_size),
		       DRM_IOCTL_TT_BO_CREATE, &page);
	tt_close(other);
}

TEST_HARNESS_MAIN
