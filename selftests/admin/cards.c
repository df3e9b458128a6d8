// SPDX-License-Identifier: GPL-2.0
/* Two cards in one machine. */
#include <xf86drm.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

RIG_FIXTURE(cards);

TEST_F(cards, one_writes_a_dma_buf_and_the_other_reads_it_after_a_fence)
{
	struct rig *first = self->rig, *second = rig_open("1", variant->flags);
	struct tt_buffer *exported, *imported;
	uint32_t signalled, awaited;
	int fd;

	ASSERT_STRNE(tt_device_info(first->dev)->pci_address,
		     tt_device_info(second->dev)->pci_address);
	exported = test_buffer(first->dev, (struct tt_buffer_config){
		.size = 16384, .page_size = sizeof(struct rig_entry), .memory = DRM_TT_MEMORY_HOST,
	});
	fd = tt_buffer_export(exported);
	ASSERT_OK(fd);
	ASSERT_OK(tt_buffer_import(second->dev, fd, &imported));

	ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(first->dev), 0, &signalled));
	ASSERT_EQ(0, drmSyncobjHandleToFD(tt_device_fd(first->dev), signalled, &fd));
	ASSERT_EQ(0, drmSyncobjFDToHandle(tt_device_fd(second->dev), fd, &awaited));

	ASSERT_OK(tt_batch_sync(first->batch, signalled, 1, DRM_TT_SYNC_SIGNAL));
	rig_submit_step(first, first->queue, (struct rig_step){
		.log = exported, .entry = 200, .value = 31, .gate = 1,
	});
	ASSERT_OK(tt_batch_sync(second->batch, awaited, 1, 0));
	ASSERT_OK(tt_batch_copy(second->batch, second->log, 0, imported, 0, 16384, 0));
	rig_submit(second, second->queue);
	EXPECT_EQ(-ETIME, tt_wait(second->queue, 0, tt_deadline(100)));

	rig_open_gate(first, 1);
	ASSERT_OK(rig_wait(second->queue, 0));
	EXPECT_EQ(31, rig_entry(second, 200).value);
	tt_close(second->dev);
}

TEST_F_TIMEOUT(cards, ones_hang_and_removal_leave_the_other_running, 120)
{
	struct rig *first = self->rig, *second = rig_open("1", variant->flags);
	const char *address = test_format("%s", tt_device_info(second->dev)->pci_address);

	rig_submit_step(first, first->queue, (struct rig_step){ .gate = 1, .value = 8 });
	tt_batch_set_timeout(second->batch, 100);
	rig_submit_step(second, second->queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIMEDOUT, rig_wait(second->queue, 0));
	admin_unbind(address);

	rig_open_gate(first, 1);
	EXPECT_EQ(0, rig_wait(first->queue, 0));
	EXPECT_EQ(8, rig_entry(first, 0).value);
	tt_close(second->dev);
	admin_bind(address);
}

TEST_HARNESS_MAIN
