// SPDX-License-Identifier: GPL-2.0
/* One process uses all cards of a machine whose neighbouring cards have different chips. */
#include "rig.h"
#include "tt_test.h"

#define MAX_CARDS	4
#define SIZE		(1 << 20)

FIXTURE(chips) {
	struct rig *rigs[MAX_CARDS];
	unsigned int count;
};

TT_TRANSPORT_VARIANTS(chips);

FIXTURE_SETUP(chips)
{
	self->count = tt_device_count();
	ASSERT_TRUE(self->count >= 2 && self->count <= MAX_CARDS);
	for (unsigned int i = 0; i < self->count; i++)
		self->rigs[i] = rig_open(test_format("%u", i), variant->flags);
	for (unsigned int i = 1; i < self->count; i++)
		ASSERT_NE(tt_device_info(self->rigs[i - 1]->dev)->arch,
			  tt_device_info(self->rigs[i]->dev)->arch);
}

FIXTURE_TEARDOWN(chips)
{
	for (unsigned int i = 0; i < self->count; i++)
		tt_close(self->rigs[i]->dev);
}

TEST_F(chips, the_same_kernels_run_on_all_at_once)
{
	for (unsigned int i = 0; i < self->count; i++) {
		struct rig *rig = self->rigs[i];

		rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .value = 70 + i });
		rig_await_start(rig, 0);
	}
	for (unsigned int i = 0; i < self->count; i++) {
		struct rig *rig = self->rigs[i];

		rig_open_gate(rig, 1);
		ASSERT_OK(rig_wait(rig->queue, 0));
		EXPECT_EQ(70 + i, rig_entry(rig, 0).value);
		EXPECT_TRUE(rig_computes(rig, tt_all_tiles(rig->dev)));
	}
}

static struct tt_buffer *buffer_in(struct rig *rig, uint32_t memory)
{
	return test_buffer(rig->dev, (struct tt_buffer_config){
		.size = SIZE, .page_size = 2048, .memory = memory,
	});
}

static void copy(struct rig *rig, struct tt_buffer *to, struct tt_buffer *from)
{
	rig_must(tt_batch_copy(rig->batch, to, 0, from, 0, SIZE, 0));
	rig_must(rig_wait(rig->queue, rig_submit(rig, rig->queue)));
}

TEST_F(chips, data_passes_round_their_dram_through_dma_bufs)
{
	struct tt_buffer *dram = buffer_in(self->rigs[0], DRM_TT_MEMORY_DRAM);
	uint8_t *data = test_random_bytes(SIZE);

	ASSERT_OK(tt_write(self->rigs[0]->queue, dram, 0, data, SIZE));
	for (unsigned int i = 0; i < self->count; i++) {
		struct rig *from = self->rigs[i], *to = self->rigs[(i + 1) % self->count];
		struct tt_buffer *exported = buffer_in(from, DRM_TT_MEMORY_HOST), *imported;

		copy(from, exported, dram);
		ASSERT_OK(tt_buffer_import(to->dev, rig_must(tt_buffer_export(exported)),
					   &imported));
		dram = buffer_in(to, DRM_TT_MEMORY_DRAM);
		copy(to, dram, imported);
	}
	ASSERT_SAME(data, test_contents(self->rigs[0]->queue, dram), SIZE);
}

TEST_HARNESS_MAIN
