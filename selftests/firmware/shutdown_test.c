// SPDX-License-Identifier: GPL-2.0
/*
 * Shutting down with either of the prefetcher and the dispatcher finishing first. The tests watch
 * the two credit words, so that each proves which order it has tried.
 */
#include <kselftest_harness.h>

#include <dispatch/channel.h>
#include <dispatch/map.h>

#include "rig.h"

/* The rig limits the card's time, so this need only outlast a loaded machine. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 600

#define NUM_QUEUES	8
#define COPY_SIZE	(32 << 20)

FIXTURE(shutdown) {
	struct rig_queue queues[NUM_QUEUES];
	u32 dispatcher;
	u32 prefetcher;
};

FIXTURE_VARIANT(shutdown) {
	u32 flags;
};

FIXTURE_VARIANT_ADD(shutdown, together) {
	.flags = 0,
};

FIXTURE_VARIANT_ADD(shutdown, split) {
	.flags = TT_BOOT_SPLIT,
};

FIXTURE_SETUP(shutdown)
{
	ASSERT_TRUE(rig_boot("blackhole", variant->flags));
	for (u32 i = 0; i < NUM_QUEUES; i++)
		ASSERT_TRUE(rig_reset(&self->queues[i], 1 + i));
	self->prefetcher = rig.params->service[0];
	self->dispatcher = rig.params->service[variant->flags & TT_BOOT_SPLIT ? 1 : 0];
}

FIXTURE_TEARDOWN(shutdown)
{
}

/* The credit word of the link's end @sender, which is on the tile at @node. */
static u32 credit(u32 node, enum link_end sender)
{
	return rig_read(node, SERVICE_SHARED + CHANNEL_OFFSET(LINK_PREFETCHER, sender) +
			      offsetof(struct channel, credit));
}

static void terminate(void)
{
	rig_put(&rig.control, &(struct tt_cmd){ TT_CMD_TERMINATE, 0, 0 }, sizeof(struct tt_cmd));
	rig_ring(&rig.control);
}

/* Once it has stopped, the card must leave the host's memory alone. */
static bool stops_for_good(void)
{
	u64 accesses;

	if (!RIG_AWAIT(rig.status->state == TT_FW_STOPPED))
		return false;
	rig_run(2000);
	accesses = rig.accesses;
	rig_run(100000);
	return accesses == rig.accesses;
}

TEST_F(shutdown, dispatcher_first)
{
	struct tt_cmd_event wait = { { TT_CMD_WAIT, 0, 0 }, TT_CONTROL_QUEUE, 1 };
	u32 before;

	/* Begin at the start of each ring and buffer, so that one read fills a whole buffer. */
	for (u32 i = 0; i < NUM_QUEUES; i++) {
		self->queues[i].tail = 0;
		ASSERT_TRUE(rig_reset(&self->queues[i], self->queues[i].id));
	}
	/* These keep the prefetcher's reads on the link while the dispatcher ends. */
	for (u32 i = 0; i < NUM_QUEUES; i++)
		for (u32 size = 0; size < TT_CMD_MAX_SIZE; size += TT_CMD_ALIGN)
			rig_put(&self->queues[i], &wait, sizeof(wait));
	terminate();
	/* Less than it takes the command to cross the link. */
	rig_run(900);
	for (u32 i = 0; i < NUM_QUEUES; i++)
		rig_ring(&self->queues[i]);

	ASSERT_TRUE(RIG_AWAIT((before = credit(self->prefetcher, LINK_SERVANT)) &
			      CREDIT_TERMINATED));

	ASSERT_TRUE(stops_for_good());
	/* The prefetcher was still owed credit when the bit was already set, so it ended second. */
	EXPECT_NE(before, credit(self->prefetcher, LINK_SERVANT));
	EXPECT_TRUE(credit(self->prefetcher, LINK_SERVANT) & CREDIT_TERMINATED);
	EXPECT_TRUE(credit(self->dispatcher, LINK_MASTER) & CREDIT_TERMINATED);
}

TEST_F(shutdown, prefetcher_first)
{
	u8 *host = rig_alloc(COPY_SIZE);

	/* The dispatcher has to wait for the pieces of this that have begun. */
	rig_copy(self->queues, rig_host(host), rig_dram(0, 2048, 0, RIG_BANKS), COPY_SIZE);
	rig_end(self->queues);
	rig_ring(self->queues);
	rig_run(20000);
	terminate();

	ASSERT_TRUE(RIG_AWAIT(credit(self->dispatcher, LINK_MASTER) & CREDIT_TERMINATED));
	ASSERT_FALSE(credit(self->prefetcher, LINK_SERVANT) & CREDIT_TERMINATED);

	ASSERT_TRUE(stops_for_good());
	EXPECT_TRUE(credit(self->prefetcher, LINK_SERVANT) & CREDIT_TERMINATED);
	EXPECT_FALSE(rig_has_ended(self->queues));
}

TEST_HARNESS_MAIN
