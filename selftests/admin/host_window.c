// SPDX-License-Identifier: GPL-2.0
/* A card may reach less than 4 GiB of host memory at a time. Only root can pin that much. */
#include <stdlib.h>

#include "rig.h"
#include "tt_test.h"

#define CHUNK		(32 << 20)
#define CHUNKS_IN_4_GIB	128

RIG_FIXTURE(host_window);

/* Queues copies of the same memory, which each map it anew. Returns how many were taken. */
static unsigned int queue_copies(struct rig *rig, struct tt_buffer *buffer, const void *data)
{
	unsigned int taken;

	/* Nobody signals, so none of them runs. */
	rig_must(tt_batch_wait(rig->batch, rig->side, UINT32_MAX / 2));
	rig_submit(rig, rig->queue);
	rig_must(tt_batch_write(rig->batch, buffer, 0, data, CHUNK, 0));
	for (taken = 0; taken < CHUNKS_IN_4_GIB; taken++)
		if (tt_submit(rig->queue, rig->batch, NULL))
			break;
	tt_batch_clear(rig->batch);
	return taken;
}

TEST_F(host_window, filling_it_is_explained_and_does_no_lasting_harm)
{
	struct rig *rig = self->rig;
	struct tt_buffer *buffer = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = CHUNK, .page_size = 8192,
	});
	uint8_t *data = aligned_alloc(getpagesize(), CHUNK);

	ASSERT_NE(NULL, data);
	test_randomize(data, CHUNK);
	for (int round = 0; round < 2; round++) {
		unsigned int taken = queue_copies(rig, buffer, data);

		/* An IOMMU avoids the addresses of PCI windows, which can leave just 1 GiB. */
		EXPECT_GE(taken, CHUNKS_IN_4_GIB / 8);
		if (taken < CHUNKS_IN_4_GIB)
			EXPECT_CONTAINS(tt_error(), "the card's window on host memory");
		ASSERT_OK(tt_cancel(rig->queue));
		EXPECT_EQ(-ECANCELED, rig_wait(rig->queue, 0));
	}

	ASSERT_OK(tt_write(rig->queue, buffer, 0, data, CHUNK));
	ASSERT_SAME(data, test_contents(rig->queue, buffer), CHUNK);
}

TEST_HARNESS_MAIN
