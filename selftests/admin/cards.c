// SPDX-License-Identifier: GPL-2.0
/* Four cards in one machine. */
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

TEST_F(cards, ones_hang_and_removal_leave_the_others_running)
{
	struct rig *others[] = { self->rig, rig_open("2", variant->flags),
				 rig_open("3", variant->flags) };
	struct rig *victim = rig_open("1", variant->flags);
	const char *address = test_format("%s", tt_device_info(victim->dev)->pci_address);

	for (uint32_t i = 0; i < ARRAY_SIZE(others); i++)
		rig_submit_step(others[i], others[i]->queue,
				(struct rig_step){ .gate = 1, .value = 8 + i });
	tt_batch_set_timeout(victim->batch, 100);
	rig_submit_step(victim, victim->queue, (struct rig_step){ .gate = 1 });
	EXPECT_EQ(-ETIMEDOUT, rig_wait(victim->queue, 0));
	admin_write(test_format("/sys/bus/pci/devices/%s/remove", address), "1");
	EXPECT_EQ(3, tt_device_count());

	for (uint32_t i = 0; i < ARRAY_SIZE(others); i++) {
		rig_open_gate(others[i], 1);
		EXPECT_EQ(0, rig_wait(others[i]->queue, 0));
		EXPECT_EQ(8 + i, rig_entry(others[i], 0).value);
	}
	tt_close(victim->dev);
	admin_write("/sys/bus/pci/rescan", "1");
	admin_await_card(address);
}

static uint64_t jobs_of(unsigned int card)
{
	struct drm_tt_status status;
	struct tt_device *dev;

	rig_must(tt_open(test_format("%u", card), 0, &dev));
	rig_must(tt_device_status(dev, &status));
	tt_close(dev);
	return status.jobs;
}

TEST(batchnorm_gives_the_same_bits_on_all_cards_as_on_one)
{
	const char *batchnorm = test_built("examples/batchnorm");
	struct test_output output;
	uint64_t before[4];

	test_enter_scratch_folder();
	EXPECT_EQ(0, test_run(batchnorm, "--shape=2,6,40,33", "--training", "--out=y1",
			      "--out-var=var1").status);
	for (unsigned int i = 0; i < ARRAY_SIZE(before); i++)
		before[i] = jobs_of(i);
	output = test_run(batchnorm, "--shape=2,6,40,33", "--training", "--out=y4",
			  "--out-var=var4", "--all-cards");
	EXPECT_EQ(0, output.status);
	EXPECT_CONTAINS(output.out, "cards: 4\n");
	for (unsigned int i = 0; i < ARRAY_SIZE(before); i++)
		EXPECT_LT(before[i], jobs_of(i));
	EXPECT_EQ(0, test_run("cmp", "y1", "y4").status);
	EXPECT_EQ(0, test_run("cmp", "var1", "var4").status);

	/* Fewer channels than cards. */
	EXPECT_EQ(0, test_run(batchnorm, "--shape=1,2,32,32", "--all-cards").status);
}

TEST_HARNESS_MAIN
