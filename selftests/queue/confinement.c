// SPDX-License-Identifier: GPL-2.0
/* What a kernel cannot do to host memory. Its attempts are DMA faults. */
#include <sys/ioctl.h>

#include "rig.h"
#include "tt_test.h"

#define SIZE	4096

RIG_FIXTURE(confinement);

/* An IOMMU makes every buffer one range, whose address leads its accessor. */
static uint64_t bus_address(struct tt_buffer *buffer)
{
	const uint32_t *accessor = tt_buffer_info(buffer)->accessor;

	return (uint64_t)accessor[1] << 32 | accessor[0];
}

static void poke(struct rig *rig, uint64_t bus_addr, uint32_t value)
{
	rig_submit_step(rig, rig->queue, (struct rig_step){
		.mischief = RIG_POKE, .target = rig_host_target(bus_addr), .value = value,
	});
	rig_must(rig_wait(rig->queue, 0));
}

TEST_F(confinement, a_freed_buffers_pages_are_out_of_reach)
{
	struct rig *rig = self->rig;
	volatile uint32_t *words;
	struct tt_buffer *buffer;
	uint64_t addr;

	ASSERT_OK(tt_buffer_import(rig->dev, test_udmabuf(SIZE, (void **)&words), &buffer));
	addr = bus_address(buffer);
	poke(rig, addr, 1);
	ASSERT_EQ(1, words[0]);
	ASSERT_EQ(SIZE, rig_usage(rig, "drm-total-system:"));

	/* Freeing waits for clean-up of the jobs before it. */
	tt_buffer_destroy(buffer);
	ASSERT_EVENTUALLY(!rig_usage(rig, "drm-total-system:"));
	poke(rig, addr, 2);
	EXPECT_EQ(1, words[0]);
}

TEST_F(confinement, a_read_only_import_is_mapped_read_only)
{
	struct rig *rig = self->rig;
	struct tt_buffer *exported, *imported;
	struct rig *other = rig_open("1", variant->flags);
	struct drm_prime_handle prime = {};
	volatile uint32_t *words;

	exported = test_buffer(other->dev, (struct tt_buffer_config){
		.size = SIZE, .memory = DRM_TT_MEMORY_HOST,
	});
	ASSERT_OK(tt_buffer_map(exported, (void **)&words));
	words[0] = 6;
	prime.handle = tt_buffer_info(exported)->handle;
	ASSERT_EQ(0, ioctl(tt_device_fd(other->dev), DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime));
	ASSERT_OK(tt_buffer_import(rig->dev, prime.fd, &imported));

	ASSERT_OK(tt_batch_fill(rig->batch, imported, 0, 0, SIZE, 0));
	EXPECT_ERROR(-EACCES, "read-only", tt_submit(rig->queue, rig->batch, NULL));
	tt_batch_clear(rig->batch);

	poke(rig, bus_address(imported), 7);
	EXPECT_EQ(6, words[0]);
	rig_submit_step(rig, rig->queue, (struct rig_step){
		.mischief = RIG_PEEK, .target = rig_host_target(bus_address(imported)),
	});
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_EQ(6, rig_entry(rig, 0).value);
	tt_close(other->dev);
}

TEST_HARNESS_MAIN
